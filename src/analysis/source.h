/* Swizzles and source modifiers: an operand as a machine that has them reads it. */
#ifndef BURIN_ANALYSIS_SOURCE_H
#define BURIN_ANALYSIS_SOURCE_H

#include "ir/types.h"

typedef struct burin_source {
    burin_ref value;
    uint32_t count; /* 0 unless the operand is a scalar or a vector. */
    uint32_t
        components[BURIN_MAX_COMPONENTS]; /* For each of the operand's components, the value's. */
    bool is_negated, is_absolute;         /* The absolute value is taken first. */
} burin_source;

/* Returns `operand` as a swizzle of another value. It looks through extracts, shuffles of one
 * vector and splats, and also through fneg and fabs if `with_modifiers`. */
burin_source burin_read_source(const burin_module *m, burin_ref operand, bool with_modifiers);

/* Builds and returns the swizzled value, without its modifiers, just before `before`. */
burin_ref burin_build_swizzled_source(burin_module *m, burin_ref before,
                                      const burin_source *source);

#endif
