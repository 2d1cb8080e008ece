/* The match prefilter. A decision tree tests only the operations of a root's operands, and most
 * variants in its leaf fail on something else that is cheap to test. Each such property has a bit.
 * A variant lists the bits that it needs, and is matched only if the instruction may have them
 * all. */
#ifndef BURIN_PASSES_OPT_ALGEBRA_PREFILTER_H
#define BURIN_PASSES_OPT_ALGEBRA_PREFILTER_H

#include "ir/module.h"

enum { BURIN_PREFILTER_OPERANDS = 3, BURIN_PREFILTER_KEYS = 15 };

enum burin_number { BURIN_ZERO, BURIN_ONE, BURIN_MINUS_ONE, BURIN_OTHER_NUMBER, BURIN_NUMBERS };

/* Operand i is such a number. Zero has either sign. */
#define BURIN_PREFILTER_NUMBER(i, number) (UINT64_C(1) << (BURIN_NUMBERS * (i) + (number)))

/* An operand of operand i has a key that hashes like this one. Constants have their own bit. */
#define BURIN_PREFILTER_KEY(i, key)                                                                \
    (UINT64_C(1) << (BURIN_NUMBERS * BURIN_PREFILTER_OPERANDS + BURIN_PREFILTER_KEYS * (i) +       \
                     ((key) == BURIN_OP_CONST ? 0 : 1 + (key) % (BURIN_PREFILTER_KEYS - 1))))

/* One value occurs twice, at depths that add up to this: from 2, for two operands of the root, to
 * 4. */
#define BURIN_PREFILTER_REPEAT(depths) (UINT64_C(1) << (56 + (depths)))

/* Returns the prefilter bits that the instruction may have. */
uint64_t burin_prefilter_bits(const burin_module *m, burin_ref ref);

/* Returns an operand's decision tree key: the operation of its source, or CONST. */
burin_op burin_key_of(const burin_module *m, burin_ref value);

#endif
