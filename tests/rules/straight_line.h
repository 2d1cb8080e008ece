/* Small functions of arithmetic alone: made from text, and worked out an instruction at a time. */
#ifndef TESTS_RULES_STRAIGHT_LINE_H
#define TESTS_RULES_STRAIGHT_LINE_H

#include "ir/arith/evaluate.h"
#include "ir/ir.h"
#include "pipeline/pipeline.h"

enum { MAX_RECORDS = 512 };

typedef struct run {
    burin_value values[MAX_RECORDS];
    burin_ref returned;
} run;

/* The module that the context then holds, or NULL if the text is at fault. */
__attribute__((format(printf, 2, 3))) burin_module *parse(burin_context *context,
                                                          const char *format, ...);

/* Runs the module's one function. Each parameter in turn gives an argument to all its lanes. What
 * is undefined gets the bits of `junk`. */
void run_function(const burin_module *m, const uint64_t *arguments, uint64_t junk, run *result);

uint64_t next_random(uint64_t *state);

#endif
