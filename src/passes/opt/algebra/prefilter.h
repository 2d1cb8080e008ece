/* A decision tree sees only the operations of a root's operands, and most variants in its leaf fail
 * on something else that is cheap to see. Clues are such things, a bit for each. A variant lists
 * those that it needs, and is matched only if the instruction may have them all. */
#ifndef BURIN_PASSES_OPT_ALGEBRA_PREFILTER_H
#define BURIN_PASSES_OPT_ALGEBRA_PREFILTER_H

#include "ir/module.h"

enum { BURIN_CLUE_OPERANDS = 3, BURIN_CLUE_KEYS = 15 };

enum burin_number { BURIN_ZERO, BURIN_ONE, BURIN_MINUS_ONE, BURIN_OTHER_NUMBER, BURIN_NUMBERS };

/* Operand i is such a number. Zero has either sign. */
#define BURIN_CLUE_NUMBER(i, number) (UINT64_C(1) << (BURIN_NUMBERS * (i) + (number)))

/* An operand of operand i has a key like this one. Constants have a bit to themselves. */
#define BURIN_CLUE_KEY(i, key)                                                                     \
    (UINT64_C(1) << (BURIN_NUMBERS * BURIN_CLUE_OPERANDS + BURIN_CLUE_KEYS * (i) +                 \
                     ((key) == BURIN_OP_CONST ? 0 : 1 + (key) % (BURIN_CLUE_KEYS - 1))))

/* One value stands in two places, at depths that add up to this: 2 for two operands, up to 4. */
#define BURIN_CLUE_REPEAT(depths) (UINT64_C(1) << (56 + (depths)))

/* Those that it may have. */
uint64_t burin_prefilter_bits(const burin_module *m, burin_ref ref);

/* What a decision tree asks of an operand: the operation of its source, or CONST. */
burin_op burin_key_of(const burin_module *m, burin_ref value);

#endif
