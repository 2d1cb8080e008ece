/* A module's place in the pipeline that is being linked. A pass of this folder finds it in
 * `c->stage`, which is NULL for a module on its own, and may change the consumer as well. */
#ifndef BURIN_PASSES_LINK_STAGE_H
#define BURIN_PASSES_LINK_STAGE_H

#include "passes/context.h"

typedef struct burin_history burin_history;

struct burin_link_stage {
    burin_module module;
    burin_pass_context context; /* For that module. */
    burin_stage kind;
    burin_ref entry;  /* The module's only entry point; 0 if the pipeline has no such stage. */
    const char *name; /* For messages. */
    burin_link_stage *producer, *consumer; /* Its neighbours, if they were given. */
    const burin_state *state;
    burin_history *history; /* Of its outputs; NULL unless the user asked for it. */
};

/* Returns the module that reads this one's outputs, or NULL if that is not known. */
static inline burin_module *burin_consumer_of(const burin_pass_context *c)
{
    return c->stage && c->stage->consumer ? &c->stage->consumer->module : NULL;
}

/* Reports that two stages do not match, and returns false. */
#define burin_mismatch(m, ...)                                                                     \
    burin_report_failure((m)->report, BURIN_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

#endif
