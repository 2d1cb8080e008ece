/* An operand as a machine with swizzles and modifiers reads it. */
#ifndef BURIN_ANALYSIS_SOURCE_H
#define BURIN_ANALYSIS_SOURCE_H

#include "ir/types.h"

typedef struct burin_source {
    burin_ref value;
    uint32_t count;                       /* 0 unless the operand is a scalar or a vector. */
    uint32_t lanes[BURIN_MAX_COMPONENTS]; /* For each of the operand's components, the value's. */
    bool is_negated, is_absolute;         /* The absolute value is taken first. */
} burin_source;

/* Sees through extracts, shuffles of one vector and repeats of one scalar; and, if asked, through
 * fneg and fabs. */
burin_source burin_read_source(const burin_module *m, burin_ref operand, bool with_modifiers);

/* The operand again, without modifiers, just ahead of `before`. */
burin_ref burin_emit_source(burin_module *m, burin_ref before, const burin_source *source);

#endif
