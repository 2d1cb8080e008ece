/* What the public handles hold. */
#ifndef BURIN_PIPELINE_CONTEXT_H
#define BURIN_PIPELINE_CONTEXT_H

#include "ir/module.h"
#include "pipeline/pipeline.h"

struct burin_options {
    burin_allocator allocator;
    bool small, trim, strip_debug, exact_floats;
    char *passes; /* NULL for -O. */
};

struct burin_context {
    burin_report report;
    burin_arena scratch;
    burin_arena output; /* Outlives a call, since the next may read it. */
    burin_module module;
};

/* Runs what the options ask for on the module, and leaves any failure in its report. */
void burin_run_passes(burin_module *m, const burin_options *options,
                      const burin_observer *observer);

/* With assertions on, a module that no longer validates is an internal error. False on failure. */
bool burin_check_after(burin_module *m, const char *step);

#endif
