/* The pass manager: what happens before and after every pass, however it is called. */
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

/* Starts a pass, and fills in `run`. Returns false if the pass must not run, because something has
 * failed or it is out of order. */
bool burin_begin_pass(burin_pass_context *c, burin_pass_run *run, const burin_pass *pass,
                      const void *options);

/* Frees the pass's scratch memory, checks the module, and returns `changed`. */
bool burin_end_pass(burin_pass_context *c, const burin_pass_run *run, bool changed);

/* In a debug build, validates the module and reports a fault as a bug in `step`. Returns false
 * after any failure. */
bool burin_check_after(burin_module *m, const char *step);

#endif
