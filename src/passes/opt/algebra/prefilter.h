/* The match prefilter. A decision tree tests only the keys of a root's operands, and most variants
 * in its leaf fail on something else that is cheap to test. Each such property has a bit. A variant
 * lists the bits that it needs, and is matched only if the instruction may have them all.
 *
 * A key is a small number for an operation that some pattern has below its root, and 0 for any
 * other. */
#ifndef BURIN_PASSES_OPT_ALGEBRA_PREFILTER_H
#define BURIN_PASSES_OPT_ALGEBRA_PREFILTER_H

#include "ir/module.h"

enum { BURIN_PREFILTER_OPERANDS = 3, BURIN_PREFILTER_KEYS = 15 };

enum burin_number { BURIN_ZERO, BURIN_ONE, BURIN_MINUS_ONE, BURIN_OTHER_NUMBER, BURIN_NUMBERS };

/* Returns the burin_number of a scalar constant's bits. `kind` is its burin_class. */
unsigned burin_number_of(unsigned kind, unsigned width, uint64_t bits);

/* The root's own operands have keys with these of burin_key_bits. A tree does not test them all. */
#define BURIN_PREFILTER_OWN_KEYS(bits) ((uint64_t)(bits))

/* An operand's traits are a bit for the number that it is, and above those the burin_key_bits of
 * its own operands. The last operand has room only for the number. */
enum { BURIN_TRAIT_BITS = BURIN_NUMBERS + BURIN_PREFILTER_KEYS };
#define BURIN_PREFILTER_TRAITS(i, traits)                                                          \
    ((uint64_t)(traits) << (BURIN_PREFILTER_KEYS + BURIN_TRAIT_BITS * (i)))

/* Operand i is such a number. Zero has either sign. */
#define BURIN_PREFILTER_NUMBER(i, number) BURIN_PREFILTER_TRAITS(i, 1U << (number))

/* The operands of operand i, one of the first two, have keys with these bits. */
#define BURIN_PREFILTER_KEYS_IN(i, bits) BURIN_PREFILTER_TRAITS(i, (bits) << BURIN_NUMBERS)

/* One value occurs twice, at depths that add up to this: from 2, for two operands of the root, to
 * 4. The second says that the value is no constant. */
#define BURIN_PREFILTER_REPEAT(depths) (UINT64_C(1) << (55 + (depths)))
#define BURIN_PREFILTER_VARYING_REPEAT(depths) (UINT64_C(1) << (58 + (depths)))

/* What the tree and the prefilter need to know of a value, as patterns see it. Most values are the
 * operand of several roots, so a walk keeps this. */
typedef struct burin_outline {
    uint32_t value;        /* One bit, which is the same for equal views; 0 if not outlined. */
    uint32_t inner_values; /* Those of its operands, as a Bloom filter. */
    uint32_t traits;
    uint16_t key_bits;
    uint16_t key;
} burin_outline;

typedef struct burin_outlines {
    burin_outline *items; /* By ref, and all zeros at first. */
    uint32_t count;       /* Later nodes are outlined each time. */
} burin_outlines;

/* The outlines of an instruction's first operands. The rest are zeros. */
typedef struct burin_operand_outlines {
    burin_outline of[BURIN_PREFILTER_OPERANDS];
} burin_operand_outlines;

void burin_outline_operands(const burin_module *m, burin_outlines kept, burin_ref ref,
                            burin_operand_outlines *operands);

/* Records the outline of an instruction that no rule has changed. That is cheaper now, while its
 * operands' outlines are at hand, than at its first use. */
void burin_keep_outline(const burin_module *m, burin_outlines kept, burin_ref ref,
                        const burin_operand_outlines *operands);

/* Returns a value's key alone, which seldom needs its outline. */
unsigned burin_key_of(const burin_module *m, burin_outlines kept, burin_ref value);

/* Returns the prefilter bits that an instruction with such operands may have. */
uint64_t burin_prefilter_bits(const burin_operand_outlines *operands);

#endif
