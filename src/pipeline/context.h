/* What the public handles hold. */
#ifndef BURIN_PIPELINE_CONTEXT_H
#define BURIN_PIPELINE_CONTEXT_H

#include "ir/module.h"
#include "ir/op_index.h"
#include "passes/opt/specialize.h"
#include "pipeline/pipeline.h"
#include "target/target.h"

struct burin_options {
    burin_allocator allocator;
    bool small, trim, strip_debug, exact_floats, freeze;
    char *passes;            /* NULL for -O. */
    burin_setting *settings; /* These own their texts. */
    size_t setting_count, setting_capacity;
    bool has_target;
    burin_target target;
    const burin_state *state; /* Or NULL. */
};

struct burin_context {
    burin_report report;
    burin_arena scratch;
    burin_arena output; /* Outlives a call, since the next may read it. */
    burin_module module;
    struct burin_linker *linker; /* NULL until it links. */
    burin_op_index ops;
};

/* Machine level has no specialisation constants. */
static inline bool burin_freezes(const burin_options *options)
{
    return options->freeze || (options->has_target && options->target.machine && !options->passes);
}

/* Starts a public call. False, and reported if there is a context, unless its arguments are sound.
 */
bool burin_begin_call(burin_context *context, bool has_arguments, const char *function);

/* False if either is NULL. */
bool burin_clear_output(const uint32_t **out, size_t *out_count);

/* Runs what the options ask for on the module, and leaves any failure in its report. */
void burin_run_passes(burin_module *m, const burin_options *options,
                      const burin_observer *observer);

/* burin_store_spirv() for any module. The words come from `output`. */
void burin_store_module(burin_module *m, burin_arena *output, const uint32_t **words,
                        size_t *count);

/* With assertions on, a module that no longer validates is an internal error. False on failure. */
bool burin_check_after(burin_module *m, const char *step);

#endif
