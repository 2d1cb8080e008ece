/* burin-machine-soak FIRST END takes the random shader of each seed to machine level, through text
 * and back, and compares it with its source. Most seeds use a built-in target with some keys
 * changed. The rest run the passes in any order, which may be refused, but must never be wrong.
 * Given one seed alone, it prints that shader as text IR. */
#include "generator.h"
#include "pipeline/equivalence.h"
#include "pipeline/pipeline.h"
#include "target/target.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 40, TRIALS = 2, MAX_SETTINGS_LENGTH = 1000, MAX_PASSES = 8, MAX_FEATURES = 10 };

typedef struct run {
    burin_context *original, *working, *reread;
    char settings[MAX_SETTINGS_LENGTH]; /* The target's settings, or the passes. */
    burin_verify_options how;
    bool prints;
    uint64_t failures, refusals, unchecked;
} run;

static const char *const settings[][2] = {
    {"buffer_addresses", "global32"},
    {"buffer_addresses", "global64"},
    {"buffer_addresses", "global2x32"},
    {"buffer_addresses", "base-offset"},
    {"buffer_addresses", "bounded"},
    {"buffer_addresses", "index2-offset"},
    {"buffer_addresses", "packed"},
    {"buffer_addresses", "generic"},
    {"largest_register_array", "0"},
    {"largest_register_array", "1000"},
    {"largest_buffer_offset", "0"},
    {"largest_shared_offset", "8"},
    {"wrapping_offsets", "shared+local+storage"},
    {"buffer_granule", "16"},
    {"word_bounds", "on"},
    {"storage_accesses", "32+x2+x4"},
    {"storage_accesses", "16+32+64+x2+x3+unaligned"},
    {"shared_accesses", "32+x2"},
    {"scratch_accesses", "32"},
    {"only_uniform_rows", "on"},
    {"typed_memory", "on"},
    {"scalar_io", "input+output+storage+shared+local"},
    {"undefined_values", "off"},
    {"subgroup_size", "8"},
    {"lacks_subgroup", "elect+votes+relative+quads+reductions+sum-scans+scans+ids"},
    {"terminate", "off"},
    {"helpers_write", "on"},
    {"booleans", "int32"},
    {"booleans", "float"},
    {"optimizations", BURIN_OPTIMIZATION_NAMES},
    {"preamble_size", "12"},
    {"largest_unrolled_loop", "0"},
    {"largest_flattened_if", "64"},
    {"rounded_conversions", "on"},
    {"uniform_rows", "on"},
    {"barycentrics", "off"},
    {"lacks_texturing", "implicit-lod+gradients+fwidth"},
    {"varying_built_ins", "position+facing+point-coord"},
    {"unchecked", "buffers+images+texels"},
    {"vector_size", "2"},
    {"indirect", "uniform+storage+global"},
    {"integer_division", "on"},
    {"lacks_math", "tan+atan2+exp+pow+mod+exponent+modf+carry+packing+matrix"},
    {"lacks_math", "sqrt+divide+fma+round+negate+sign+bounds+clamp+bit-count+find-bits+bit-fields"},
    {"integer_widths", "32"},
    {"float_widths", "32"},
    {"lacks_int64", "add+multiply+multiply-high+divide+logic+shift+compare+bounds+bits+convert"},
    {"lacks_float64", "reciprocal+divide+sqrt+rsqrt+trunc+floor+ceil+fract+round+mod"},
};

static const char *const passes[] = {
    "inline(all)",
    "lower-copies",
    "lower-initializers",
    "simplify",
    "sweep",
    "-",
    "explicit-layout",
    "explicit-layout(layout=vector)",
    "explicit-layout(layout=padded,modes=local+private)",
    "lower-explicit-io",
    "lower-explicit-io(format=generic)",
    "lower-explicit-io(format=offset64,modes=shared+local)",
    "lower-explicit-io(modes=storage,format=bounded)",
    "vars-to-scratch(above=0)",
    "assign-io-locations,lower-io",
    "lower-io",
    "lower-descriptors",
    "lower-tex(lacks=implicit-lod+gradients+fwidth)",
    "built-ins-to-varyings",
    "fold-offsets(buffer=99,shared=99,scratch=99)",
    "lower-global-access(largest=64)",
    "infer-access",
    "merge-accesses(word-bounds)",
    "merge-accesses(granule=8)",
    "legalize-accesses",
    "legalize-accesses(rows,storage=32+x2+x3)",
    "scalarize-io-intrinsics(modes=input+output+uniform+storage)",
    "undef-to-zero",
    "lower-math",
    "lower-image-formats",
    "reassociate-offsets",
    "hoist-uniform-loads",
    "make-copy-loops",
    "extract-preamble",
    "lower-bools",
    "global-code-motion",
    "opt-barriers",
    "opt-uniform-subgroup",
    "fix-subgroup-size(size=16)",
    "peephole-select(switches,limit=40)",
    "opt-if(exits)",
};

static void add_setting(run *self, const char *first, const char *between, const char *second)
{
    const size_t used = strlen(self->settings);
    snprintf(self->settings + used, sizeof self->settings - used, "%s%s%s%s", used ? "," : "",
             first, between, second);
}

static void choose_target(run *self, burin_options *options, uint64_t *dice)
{
    static const char *const names[] = {"scalar", "vec4", "desktop", "minimal"};
    const char *name = names[roll(dice, COUNT(names))];
    burin_target *target = NULL;
    burin_target_create(NULL, name, &target);
    add_setting(self, name, "", "");
    for (uint32_t i = roll(dice, 4); i > 0; i--) {
        const char *const *setting = settings[roll(dice, COUNT(settings))];
        if (burin_target_set(target, setting[0], setting[1]) != BURIN_OK)
            abort();
        add_setting(self, setting[0], "=", setting[1]);
    }
    for (uint32_t i = roll(dice, 2) * MAX_FEATURES; i > 0; i--) {
        const char *feature = burin_feature_names[roll(dice, BURIN_FEATURE_COUNT)];
        const bool is_on = roll(dice, 3) && strcmp(feature, "loose-conversions") != 0;
        burin_target_set_feature(target, feature, is_on);
        add_setting(self, feature, "=", is_on ? "on" : "off");
    }
    burin_allow_for_features(&self->how, target->features);
    burin_options_set_target(options, target);
    burin_target_destroy(target);
}

static void choose_passes(run *self, burin_options *options, uint64_t *dice)
{
    for (uint32_t i = 1 + roll(dice, MAX_PASSES); i > 0; i--) {
        const char *pass = passes[roll(dice, COUNT(passes))];
        add_setting(self,
                    *pass == '-' ? "inline(all),lower-copies,explicit-layout,lower-explicit-io"
                                 : pass,
                    "", "");
    }
    burin_options_set(options, BURIN_OPTION_FREEZE, true);
    burin_options_set_passes(options, self->settings);
}

static void after_pass(void *user, const burin_pass_run *pass, bool changed)
{
    run *self = user;
    if (changed)
        burin_allow_for(&self->how, pass);
}

static void fail(run *self, uint64_t seed, const char *text)
{
    printf("seed %" PRIu64 " (%s): %s\n", seed, self->settings, text);
    self->failures++;
}

static void compare(run *self, uint64_t seed)
{
    const char *text = NULL;
    size_t length = 0;
    if (burin_store_text(self->working, &text, &length) != BURIN_OK ||
        burin_load_text(self->reread, text, length) != BURIN_OK) {
        fail(self, seed, burin_context_message(self->reread));
        return;
    }
    const burin_verdict verdict = burin_verify_modules(burin_module_of(self->original),
                                                       burin_module_of(self->reread), &self->how);
    if (verdict.answer == BURIN_DIFFERENT)
        fail(self, seed, verdict.text);
    self->unchecked += verdict.answer == BURIN_NOT_CHECKED;
}

static void check(run *self, uint64_t seed)
{
    uint64_t dice = ~seed;
    const bool has_target = seed % 4 != 3;
    const bool is_exact = roll(&dice, 2);
    burin_options *options = burin_options_create(NULL);
    *self->settings = '\0';
    self->how =
        (burin_verify_options){.equivalence = is_exact ? BURIN_SAME_BITS : BURIN_SAME_FLOATS,
                               .seed = seed % 7,
                               .trials = TRIALS};
    burin_options_set(options, BURIN_OPTION_EXACT_FLOATS, is_exact);
    (has_target ? choose_target : choose_passes)(self, options, &dice);

    generate_shader(burin_module_of(self->original), (shader_options){seed, SIZE, false});
    const char *text = NULL;
    size_t length = 0;
    if (self->prints && burin_store_text(self->original, &text, &length) == BURIN_OK)
        printf("%s; ", text);
    burin_report_clear(burin_module_of(self->working)->report);
    burin_module_clone(burin_module_of(self->working), burin_module_of(self->original));
    const burin_status status = burin_transform(
        self->working, options, &(burin_observer){.after = after_pass, .user = self});
    burin_options_destroy(options);
    if (status == BURIN_OK)
        compare(self, seed);
    else if (has_target || status == BURIN_ERROR_INTERNAL)
        fail(self, seed, burin_context_message(self->working));
    else
        self->refusals++;
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("usage: burin-machine-soak FIRST END\n", stderr);
        return 2;
    }
    const uint64_t first = strtoull(arguments[1], NULL, 10);
    const uint64_t end = strtoull(arguments[2], NULL, 10);
    run self = {.original = burin_context_create(NULL),
                .working = burin_context_create(NULL),
                .reread = burin_context_create(NULL),
                .prints = end == first + 1};
    for (uint64_t seed = first; seed < end; seed++)
        check(&self, seed);
    printf("%" PRIu64 " seeds: %" PRIu64 " failed, %" PRIu64 " orders refused, %" PRIu64
           " not checked\n",
           end - first, self.failures, self.refusals, self.unchecked);
    burin_context_destroy(self.original);
    burin_context_destroy(self.working);
    burin_context_destroy(self.reread);
    /* A soak that checks next to nothing has not passed. */
    return self.failures || 3 * (self.unchecked + self.refusals) > end - first + 3 ? EXIT_FAILURE
                                                                                   : EXIT_SUCCESS;
}
