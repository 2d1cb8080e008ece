/* `burin verify`: differential testing of two modules, or of two directories file by file. */
#include "constants.h"
#include "numbers.h"
#include "pairs.h"
#include "paths.h"
#include "progress.h"
#include "subcommand.h"
#include "worker.h"

#include <stdlib.h>

enum { STATUS_NOT_CHECKED = 3, MAX_TRIALS = 1000000 };

typedef struct comparison {
    const request *request;
    burin_verify_options how;
    bool has_directories;
    pairing files;
    char **lines; /* For each pair, what to print; or NULL. */
    atomic_size_t next;
    tally totals;
} comparison;

static bool read_verify_options(const request *asked, burin_verify_options *how)
{
    uint64_t trials = 0;
    *how = (burin_verify_options){.equivalence = equivalence_asked(asked)};
    bool is_read = read_count("--seed", asked->values[FLAG_SEED], 0, INT64_MAX, &how->seed) &&
                   read_count("--trials", asked->values[FLAG_TRIALS], 1, MAX_TRIALS, &trials) &&
                   read_count("--max-steps", asked->values[FLAG_MAX_STEPS], 1, UINT64_C(1) << 56,
                              &how->max_steps) &&
                   read_subgroup_size(asked->values[FLAG_SUBGROUP_SIZE], &how->subgroup_size);
    how->trials = (uint32_t)trials;
    return is_read;
}

/* The interpreter is given the values of --set, so the check does not rest on burin's specialiser.
 * The caller frees `*fixed`, even after a failure. */
static bool fix_constants(const comparison *self, const worker sides[SIDES],
                          burin_specialization **fixed, uint32_t *count)
{
    for_arguments(given, self->request, FLAG_SET) {
        burin_specialization value = {0};
        bool is_found = false;
        for (const worker *side = sides; side < sides + SIDES && !is_found; side++) {
            is_found = resolve_constant(side->context, given->value, &value);
            if (burin_failed(burin_module_of(side->context)))
                return complain("%s: %s", side->name, burin_context_message(side->context));
        }
        if (!is_found && !self->has_directories)
            return complain_of_constant(given->value);
        if (!is_found)
            continue;
        *fixed = with_room(*fixed, *count, sizeof **fixed);
        (*fixed)[(*count)++] = value;
    }
    return true;
}

static bool compare_modules(const comparison *self, worker sides[SIDES], const file_pair *pair,
                            burin_verdict *verdict)
{
    burin_verify_options how = self->how;
    burin_specialization *fixed = NULL;
    const bool is_ready = worker_load(&sides[BEFORE], pair->paths[BEFORE]) &&
                          worker_load(&sides[AFTER], pair->paths[AFTER]) &&
                          fix_constants(self, sides, &fixed, &how.fixed_count);
    how.fixed = fixed;
    if (is_ready)
        *verdict = burin_verify_modules(burin_module_of(sides[BEFORE].context),
                                        burin_module_of(sides[AFTER].context), &how);
    free(fixed);
    return is_ready;
}

/* Returns the line to print, or NULL. Of directories, modules that are the same are only counted.
 */
static char *compare_pair(comparison *self, worker sides[SIDES], const file_pair *pair)
{
    burin_verdict verdict = {.answer = BURIN_NOT_CHECKED};
    if (!pair->paths[BEFORE] || !pair->paths[AFTER]) {
        snprintf(verdict.text, sizeof verdict.text, "%s has no module of that name",
                 input_at(self->request, pair->paths[BEFORE] ? AFTER : BEFORE));
    } else if (!compare_modules(self, sides, pair, &verdict)) {
        self->totals.failed++;
        return NULL;
    }
    self->totals.verdicts[verdict.answer]++;
    char text[LONGEST_VERDICT];
    spell_verdict(&verdict, text, sizeof text);
    if (!self->has_directories)
        return copy_text(text);
    return verdict.answer == BURIN_SAME ? NULL : format_text("%s: %s", pair->name, text);
}

static void compare_pairs(void *user)
{
    comparison *self = user;
    worker sides[SIDES] = {worker_create(self->request, NULL), worker_create(self->request, NULL)};
    for (size_t i = self->next++; i < self->files.count; i = self->next++) {
        self->lines[i] = compare_pair(self, sides, &self->files.pairs[i]);
        progress_step();
    }
    worker_destroy(&sides[BEFORE]);
    worker_destroy(&sides[AFTER]);
}

static bool check_directories(const comparison *self)
{
    const char **paths = or_exit(calloc(SIDES * self->files.count + 1, sizeof *paths));
    size_t count = 0;
    for (const file_pair *pair = self->files.pairs; pair < self->files.pairs + self->files.count;
         pair++)
        for (size_t side = 0; side < SIDES && pair->paths[BEFORE] && pair->paths[AFTER]; side++)
            paths[count++] = pair->paths[side];
    const bool is_valid =
        count ? check_constants_exist(self->request, paths, count)
              : complain("%s and %s have no module of the same name",
                         input_at(self->request, BEFORE), input_at(self->request, AFTER));
    free(paths);
    return is_valid;
}

/* The lines are printed last, so that their order does not depend on the threads. */
static int compare_all(comparison *self)
{
    const tally *totals = &self->totals;
    self->lines = or_exit(calloc(self->files.count, sizeof *self->lines));
    if (self->has_directories)
        progress_start(self->files.count, "files");
    run_workers(self->request, self->files.count, compare_pairs, self);
    progress_erase();
    for (size_t i = 0; i < self->files.count; i++) {
        if (self->lines[i]) {
            print_escaped(self->lines[i]);
            putchar('\n');
        }
        free(self->lines[i]);
    }
    free(self->lines);
    const size_t failed = totals->failed + self->files.failed;
    if (self->has_directories)
        printf("%zu same, %zu different, %zu not checked, %zu failed\n",
               (size_t)totals->verdicts[BURIN_SAME], (size_t)totals->verdicts[BURIN_DIFFERENT],
               (size_t)totals->verdicts[BURIN_NOT_CHECKED], failed);
    if (!finish_printing() || failed || totals->verdicts[BURIN_DIFFERENT])
        return STATUS_FAILED;
    return totals->verdicts[BURIN_NOT_CHECKED] ? STATUS_NOT_CHECKED : STATUS_OK;
}

static bool check_verify(request *parsed)
{
    return parsed->input_count == SIDES ||
           complain("'burin verify' takes two modules or two directories, as in 'burin verify "
                    "before.spv after.spv'");
}

static int run_verify(const request *asked)
{
    comparison self = {.request = asked, .has_directories = is_directory(asked->input)};
    if (!read_verify_options(asked, &self.how))
        return STATUS_USAGE;
    const bool is_ready = pair_inputs(asked->input, input_at(asked, AFTER), &self.files) &&
                          (!self.has_directories || check_directories(&self));
    const int status = is_ready ? compare_all(&self) : STATUS_FAILED;
    pairing_destroy(&self.files);
    return status;
}

const subcommand verify_command = {
    .usage = "[FLAGS] A B",
    .summary = "check that B behaves as A does",
    .details = "Runs two modules on the same invented inputs, and compares what they write. Two "
               "directories\n"
               "are compared file by file. Give --set the values that B was specialised with.\n"
               "The exit status is 0 for same, 1 for different, and 3 for not checked.\n",
    .examples = "  burin verify shader.spv shader.opt.spv\n"
                "  burin verify shaders release/shaders\n"
                "  burin opt --set LIGHTS=2 lit.spv -o lit2.spv\n"
                "  burin verify --set LIGHTS=2 lit.spv lit2.spv\n",
    .check = check_verify,
    .run = run_verify,
};
