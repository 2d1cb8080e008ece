/* Takes random shaders through random pipelines, and holds the SPIR-V that comes out to what the
 * shader did before. docs/testing.md has the flags. */
#include "generator.h"
#include "pipelines.h"

#include "ir/validate.h"
#include "pipeline/equivalence.h"
#include "pipeline/pipeline.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum { USUAL_SIZE = 24, USUAL_SEEDS = 20000, TRIALS = 2, MAX_REPORTS = 20, BUFFER_WORDS = 256 };

typedef struct soak {
    uint64_t first, end;
    double minutes;
    unsigned size;
    uint32_t subgroup_size; /* If not 0, shaders are only written out, with what they compute. */
    const burin_pass *only; /* The pass that --pass names, or NULL. */
    const char *folder;
    bool keeps_all;

    burin_context *original, *working, *reread;
    pipeline chosen;
    burin_verify_options how;
    uint64_t seeds, failures, unchecked, compared;
    uint64_t *changes; /* For each pass. */
} soak;

static void save(const soak *self, uint64_t seed, const char *suffix, const void *bytes,
                 size_t size)
{
    char path[1024];
    mkdir(self->folder, 0777);
    snprintf(path, sizeof path, "%s/%" PRIu64 "%s", self->folder, seed, suffix);
    FILE *file = fopen(path, "wb");
    if (file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0)
        return;
    perror(path);
    exit(EXIT_FAILURE);
}

static void report(soak *self, uint64_t seed, const char *text)
{
    if (self->failures++ >= MAX_REPORTS)
        return;
    const char *source = NULL;
    size_t length = 0;
    burin_report_clear(burin_module_of(self->original)->report);
    if (burin_store_text(self->original, &source, &length) == BURIN_OK)
        save(self, seed, ".bir", source, length);
    printf("seed %" PRIu64 ": %s\n    burin opt --verify ", seed, text);
    print_pipeline(&self->chosen);
    printf(" %s/%" PRIu64 ".bir -o /dev/null\n", self->folder, seed);
    fflush(stdout);
}

static void after_pass(void *user, const burin_pass_run *run, bool changed)
{
    soak *self = user;
    burin_ref culprit = 0;
    self->changes[run->pass - burin_pass_at(0)] += changed;
    burin_allow_for(&self->how, run);
    if (changed)
        burin_validate(burin_module_of(self->working), &culprit);
}

static burin_status transform(soak *self)
{
    const pipeline *chosen = &self->chosen;
    burin_options *options = burin_options_create(NULL);
    burin_options_set(options, BURIN_OPTION_SMALL, chosen->small);
    burin_options_set(options, BURIN_OPTION_EXACT_FLOATS, chosen->exact);
    burin_options_set(options, BURIN_OPTION_FREEZE, chosen->freezes);
    burin_options_set_passes(options, chosen->has_passes ? chosen->passes : NULL);
    if (chosen->length)
        burin_options_set_constant(options, 0, &chosen->length, sizeof chosen->length);
    burin_observer observer = {.after = after_pass, .user = self};
    burin_status status = burin_transform(self->working, options, &observer);
    burin_options_destroy(options);
    return status;
}

static bool make_shader(soak *self, uint64_t seed)
{
    burin_module *m = burin_module_of(self->original);
    burin_module *copy = burin_module_of(self->working);
    burin_ref culprit = 0;
    burin_report_clear(m->report);
    burin_report_clear(copy->report);
    generate_shader(m, (shader_options){seed, self->size, self->subgroup_size != 0});
    if (burin_validate(m, &culprit) && burin_module_clone(copy, m))
        return true;
    burin_report fault = *m->report;
    report(self, seed, fault.message);
    return false;
}

static void check(soak *self, uint64_t seed)
{
    const burin_module *m = burin_module_of(self->original);
    const uint32_t *words = NULL;
    size_t count = 0;
    self->chosen = choose_pipeline(seed, self->only ? self->only->name : NULL);
    self->chosen.length *= burin_may_contain(m, BURIN_OP_SPEC_CONST);
    burin_specialization fixed = {0, self->chosen.length};
    /* `burin opt --verify` always tries these seeds too. */
    self->how = (burin_verify_options){.equivalence =
                                           self->chosen.exact ? BURIN_SAME_BITS : BURIN_SAME_FLOATS,
                                       .seed = burin_mix(seed, 0) % 7,
                                       .trials = TRIALS,
                                       .keeps_constants = !self->chosen.freezes,
                                       .fixed = &fixed,
                                       .fixed_count = fixed.bits != 0};
    if (transform(self) != BURIN_OK ||
        burin_store_spirv(self->working, &words, &count) != BURIN_OK) {
        report(self, seed, burin_context_message(self->working));
        return;
    }
    if (self->keeps_all)
        save(self, seed, ".spv", words, count * sizeof *words);
    if (burin_load_spirv(self->reread, words, count) != BURIN_OK) {
        report(self, seed, burin_context_message(self->reread));
        return;
    }
    burin_verdict verdict = burin_verify_modules(m, burin_module_of(self->reread), &self->how);
    if (verdict.answer == BURIN_DIFFERENT)
        report(self, seed, verdict.text);
    self->unchecked += verdict.answer == BURIN_NOT_CHECKED;
    self->compared += verdict.compared;
}

/* Writes SEED.spv, and in SEED.words the source, and the result before, after, and where it is
 * undefined. */
static void predict(soak *self, uint64_t seed)
{
    burin_entry_shader shader = {burin_module_of(self->original), 0, NULL};
    burin_for_declarations(ref, shader.m)
        shader.entry = burin_op_of(shader.m, ref) == BURIN_OP_ENTRY_POINT ? ref : shader.entry;
    burin_arena *arena = shader.m->scratch;
    burin_arena_mark mark = arena->top;
    burin_inputs world = {.arena = arena,
                          .invents = true,
                          .seed = seed,
                          .subgroup_size = self->subgroup_size,
                          .groups = {1, 1, 1}};
    burin_run_options manner = {.max_steps = UINT32_MAX,
                                .undef_policy = BURIN_UNDEF_CHOICES | BURIN_UNDEF_SPECIALS |
                                                BURIN_UNDEF_INEXACT};
    burin_trace trace;
    const uint32_t *code = NULL;
    size_t count = 0;
    uint32_t words[4][BUFFER_WORDS];
    bool ran = burin_interpret(&world, &shader, 1, &manner, &trace);
    for (uint32_t i = 0; ran && i < BUFFER_WORDS; i++) {
        burin_place place = {{BURIN_SPACE_BUFFER, 0, 0, 0}, UINT64_C(4) * i, BURIN_U32};
        words[0][i] = (uint32_t)burin_observe(&world, &(burin_trace){0}, place).bits;
        place.space.binding = 1;
        words[1][i] = (uint32_t)burin_observe(&world, &(burin_trace){0}, place).bits;
        burin_cell after = burin_observe(&world, &trace, place);
        words[2][i] = (uint32_t)after.bits;
        words[3][i] = trace.has_severe_fault ? UINT32_MAX : (uint32_t)after.unknown;
    }
    burin_arena_release(arena, mark);
    if (!ran || burin_store_spirv(self->working, &code, &count) != BURIN_OK) {
        report(self, seed, burin_context_message(ran ? self->working : self->original));
        return;
    }
    self->unchecked += trace.has_severe_fault;
    save(self, seed, ".spv", code, count * sizeof *code);
    save(self, seed, ".words", words, sizeof words);
}

static bool read_flag(soak *self, const char *flag, const char *value)
{
    char *end = NULL;
    uint64_t whole = strtoull(value, &end, 10);
    if (strcmp(flag, "--seeds") == 0) {
        self->first = whole;
        self->end = *end == ':' ? strtoull(end + 1, &end, 10) : whole + 1;
    } else if (strcmp(flag, "--minutes") == 0) {
        self->minutes = strtod(value, &end);
    } else if (strcmp(flag, "--size") == 0) {
        self->size = (unsigned)whole;
    } else if (strcmp(flag, "--predict") == 0) {
        self->subgroup_size = (uint32_t)whole;
    } else if (strcmp(flag, "--pass") == 0) {
        self->only = burin_find_pass(value, strlen(value));
        return self->only;
    } else {
        self->folder = value;
        self->keeps_all = strcmp(flag, "--keep-all") == 0;
        return self->keeps_all || strcmp(flag, "--keep") == 0;
    }
    return end != value && !*end;
}

static void summarise(const soak *self, double seconds)
{
    printf("%" PRIu64 " seeds in %.0f s of CPU: %" PRIu64 " failed, %" PRIu64
           " not checked; %" PRIu64 " values compared\n",
           self->seeds, seconds, self->failures, self->unchecked, self->compared);
    printf("passes that never changed a shader:");
    for (size_t i = 0; i < burin_pass_count(); i++)
        if (!self->changes[i])
            printf(" %s", burin_pass_at(i)->name);
    putchar('\n');
}

/* A soak that checks next to nothing has not passed, even if it found no difference. */
static bool has_tested_enough(const soak *self)
{
    if (self->only && !self->changes[self->only - burin_pass_at(0)]) {
        fprintf(stderr, "burin-soak: %s never changed a shader, so it was not tested\n",
                self->only->name);
        if (self->only->level == BURIN_LEVEL_MACHINE)
            fprintf(stderr, "burin-soak: burin-machine-soak tests the machine-level passes\n");
        return false;
    }
    if (self->seeds > 10 && 4 * self->unchecked > self->seeds) {
        fprintf(stderr, "burin-soak: over a quarter of the shaders could not be checked\n");
        return false;
    }
    return true;
}

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

int main(int count, char **arguments)
{
    soak self = {.size = USUAL_SIZE, .folder = SOAK_FOLDER};
    for (int i = 1; i < count; i += 2)
        if (i + 1 == count || !read_flag(&self, arguments[i], arguments[i + 1])) {
            fprintf(stderr, "burin-soak: cannot make sense of %s; see docs/testing.md\n",
                    arguments[i]);
            return 2;
        }
    if (!self.end)
        self.end = self.minutes > 0 ? UINT64_MAX : USUAL_SEEDS;
    self.original = burin_context_create(NULL);
    self.working = burin_context_create(NULL);
    self.reread = burin_context_create(NULL);
    self.changes = calloc(burin_pass_count(), sizeof *self.changes);
    for (uint64_t seed = self.first; seed < self.end; seed++, self.seeds++) {
        if (self.minutes > 0 && cpu_seconds() > 60 * self.minutes)
            break;
        if (make_shader(&self, seed))
            (self.subgroup_size ? predict : check)(&self, seed);
    }
    summarise(&self, cpu_seconds());
    const bool passed = has_tested_enough(&self) && !self.failures;
    free(self.changes);
    burin_context_destroy(self.original);
    burin_context_destroy(self.working);
    burin_context_destroy(self.reread);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
