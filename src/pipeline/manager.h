/* The pass manager: what happens round every pass, however it is called. */
#ifndef BURIN_PIPELINE_MANAGER_H
#define BURIN_PIPELINE_MANAGER_H

#include "passes/context.h"
#include "pipeline/rows.h"

/* One run of a pass. */
typedef struct burin_pass_run {
    const burin_pass *pass;
    const void *options; /* The pass's own options struct, or NULL if it has none. */
    burin_arena_mark scratch;
} burin_pass_run;

/* Either function may be NULL. */
struct burin_observer {
    void (*before)(void *user, const burin_pass_run *run);
    void (*after)(void *user, const burin_pass_run *run, bool changed);
    void *user;
};

/* Fills in `run`. False if the pass must not run: something has failed, or it is out of order. */
bool burin_begin_pass(burin_pass_context *c, burin_pass_run *run, const burin_pass *pass,
                      const void *options);

/* Frees the pass's scratch memory, checks the module, and returns `changed`. */
bool burin_end_pass(burin_pass_context *c, const burin_pass_run *run, bool changed);

/* With assertions on, a module that no longer validates is an internal error. False on failure. */
bool burin_check_after(burin_module *m, const char *step);

#endif
