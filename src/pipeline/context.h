/* The definitions of the public handles burin_options and burin_context. */
#ifndef BURIN_PIPELINE_CONTEXT_H
#define BURIN_PIPELINE_CONTEXT_H

#include "analysis/descriptors.h"
#include "burin/reflect.h"
#include "ir/module.h"
#include "passes/opt/specialize.h"
#include "pipeline/no_larger.h"
#include "target/target.h"

/* Hooks through which options add steps to plain -O. */
typedef struct burin_optional_steps {
    void (*start)(burin_pass_context *c, const burin_options *options);
    void (*after_inlining)(burin_pass_context *c, const burin_options *options);
    void (*end)(burin_pass_context *c, const burin_options *options);
    burin_status (*store)(burin_context *context, const burin_options *options,
                          burin_spirv_span input, const uint32_t **out, size_t *out_count);
} burin_optional_steps;

extern const burin_optional_steps burin_steps_for_options;

struct burin_options {
    burin_allocator allocator;
    bool small, trim, strip_debug, exact_floats, freeze;
    bool flips_y, narrows_depth, widens_depth;
    bool keeps_clip_space; /* Overrides those and the target: it is converted elsewhere. */
    /* It lowers even after a list of passes, and its bindings are planned already. */
    bool translates;
    char *passes;            /* NULL for -O. */
    burin_setting *settings; /* These own their texts. */
    size_t setting_count, setting_capacity;
    bool has_target;
    burin_target target;
    const burin_state *state;             /* Or NULL. */
    const burin_binding_map *binding_map; /* Or NULL. */

    /* The setters fill these in, so that a program that links statically holds only the code for
     * the setters that it calls. */
    const burin_optional_steps *steps; /* NULL until any is called. */
    bool (*run_list)(burin_pass_context *c, const char *list);
    void (*prepare_for_machine)(burin_pass_context *c);
    void (*lower)(burin_pass_context *c);
    void (*adapt)(burin_pass_context *c, const burin_options *options);
    const struct burin_binding_steps *binding_steps;
};

/* Where burin_reflect_output() finds what the last call made. */
typedef enum burin_output_kind {
    BURIN_OUTPUT_NONE,
    BURIN_OUTPUT_MODULE,
    BURIN_OUTPUT_WORDS, /* The module is no longer the one that they were written from. */
    BURIN_OUTPUT_STAGES,
    BURIN_OUTPUT_TRANSLATED, /* A back end has left only its own keys in `reflection`. */
    BURIN_OUTPUT_DXIL,       /* `dxil` has all that is needed to reflect it. */
    BURIN_OUTPUT_REFLECTED,  /* The rest has since been added to those. */
} burin_output_kind;

struct burin_context {
    burin_report report;
    burin_arena scratch;
    burin_arena output; /* Outlives a call, since the next may read it. */
    burin_module module;
    burin_pass_context passes;   /* For that module. */
    struct burin_linker *linker; /* NULL until it links. */

    burin_arena plans;
    burin_binding_plan bindings; /* In that arena, for the module or for the stages. */
    burin_arena reflections;
    burin_reflection *reflection; /* In that arena, or NULL. */
    burin_output_kind last_output;
    uint32_t translated_stages; /* How many of the linker's modules; 0 for the context's own. */
    burin_spirv_span last_words;
    /* The last built-in target that a translation used, since making one parses its settings. */
    const char *language_target_name;
    burin_target language_target;
    struct burin_dxil_translation *dxil; /* NULL until it writes DXIL. */
};

/* True if the specialisation constants that are not set get their defaults. Machine level has none,
 * and so always freezes them. */
static inline bool burin_freezes(const burin_options *options)
{
    return options->freeze || (options->has_target && options->target.machine &&
                               (!options->passes || options->translates));
}

static inline bool burin_lowers(const burin_options *options)
{
    return options->has_target && (!options->passes || options->translates);
}

/* An API other than Vulkan needs its resources moved, even if the user asks for nothing. */
static inline bool burin_maps_bindings(const burin_options *options)
{
    return options->binding_map ||
           (burin_lowers(options) && options->target.api && !options->target.machine);
}

/* Readies the context for a new module. */
static inline void burin_start_module(burin_context *context)
{
    burin_report_clear(&context->report);
    context->passes = burin_pass_context_for(&context->module);
    context->passes.bindings = &context->bindings;
    context->bindings.is_made = false;
    context->last_output = BURIN_OUTPUT_NONE;
}

/* Runs what the options ask for on the module, and leaves any failure in its report. */
void burin_run_passes(burin_pass_context *c, const burin_options *options,
                      const burin_observer *observer);

/* True if the module can be written as SPIR-V with nothing lowered first. */
bool burin_is_writable(burin_module *m);

/* burin_store_spirv() for any module. The words come from `output`. */
void burin_store_module(burin_pass_context *c, burin_arena *output, const uint32_t **words,
                        size_t *count);

#endif
