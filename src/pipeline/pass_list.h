/* A user's list of passes, such as "inline,sink(classes=copies),dce". A program that calls any of
 * this links every pass. */
#ifndef BURIN_PIPELINE_PASS_LIST_H
#define BURIN_PIPELINE_PASS_LIST_H

#include "pipeline/manager.h"

/* One item of a list. */
typedef struct burin_pass_call {
    const char *name; /* As typed. */
    size_t length;
    const burin_pass *pass; /* NULL if there is none of that name. */
    burin_pass_options options;
} burin_pass_call;

/* Has room for any pass's options struct. pipeline/run.h defines it. */
typedef union burin_any_options burin_any_options;

/* Parses the first item of the list into `call`, and advances `*list`. Returns false at the end of
 * the list, or after reporting a syntax error. */
bool burin_next_pass(const char **list, burin_pass_call *call, burin_report *report);

/* Fills in `options` with the values that the call gives, and the defaults of the rest. */
void burin_options_of_call(const burin_pass_context *c, const burin_pass_call *call,
                           burin_any_options *options);

/* These run one item, or a whole list. They return whether the module changed. */
bool burin_run_call(burin_pass_context *c, const burin_pass_call *call);
bool burin_run_list(burin_pass_context *c, const char *list);

/* Generated. The second calls the pass's function, and no more. */
void burin_default_options(const burin_pass_context *c, const burin_pass *pass,
                           burin_any_options *options);
bool burin_dispatch_pass(burin_pass_context *c, const burin_pass *pass, const void *options);

#endif
