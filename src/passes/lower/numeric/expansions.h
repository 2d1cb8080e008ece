/* An expansion is the straight-line arithmetic that replaces an operation. Expansions are written
 * in expansions/, and gen/expansions_to_c.py compiles them into these tables. */
#ifndef BURIN_PASSES_LOWER_NUMERIC_EXPANSIONS_H
#define BURIN_PASSES_LOWER_NUMERIC_EXPANSIONS_H

#include "passes/context.h"
#include "passes/lower/numeric/numeric.h"

typedef enum burin_step_type {
    BURIN_STEP_BOOL,
    BURIN_STEP_U32,   /* As a parameter or result, any integer of up to 32 bits. */
    BURIN_STEP_I32,   /* The same, and a narrow one is sign-extended. */
    BURIN_STEP_COUNT, /* The same, of any width. */
    BURIN_STEP_U64,
    BURIN_STEP_F16,
    BURIN_STEP_F32,
    BURIN_STEP_F64,
    BURIN_STEP_FIRST, /* That of the first operand. */
    BURIN_STEP_TYPE_COUNT
} burin_step_type;

typedef struct burin_step {
    uint16_t op;
    uint8_t type;
    uint8_t operand_count;
    uint16_t detail;      /* Which constant, or which shared expansion to call. */
    uint16_t operands[3]; /* Earlier steps of the same expansion. */
} burin_step;

enum { BURIN_MAX_EXPANSION_RESULTS = 2, BURIN_MAX_SHARED_EXPANSIONS = 12 };

typedef struct burin_expansion {
    const char *name;        /* In a table, its class of operations. */
    const burin_step *steps; /* The parameters come first. */
    uint16_t op, step_count;
    uint8_t parameter_count, result_count;
    uint16_t results[BURIN_MAX_EXPANSION_RESULTS];
    uint8_t result_types[BURIN_MAX_EXPANSION_RESULTS];
} burin_expansion;

extern const uint64_t burin_expansion_constants[];
extern const burin_expansion burin_shared_expansions[];

/* The tables. Each ends with an expansion that has no name. */
extern const burin_expansion burin_idiv_expansions[], burin_int64_expansions[],
    burin_fp64_expansions[], burin_math_expansions[], burin_soft_expansions[];

extern const burin_expansion burin_expansion_nearest_half, burin_expansion_rounded_to_odd,
    burin_expansion_fma_to_odd, burin_expansion_half_from_bits, burin_expansion_bits_of_half,
    burin_expansion_half_toward_zero, burin_expansion_from_srgb, burin_expansion_to_srgb,
    burin_expansion_bits_of_small_float, burin_expansion_half_below, burin_expansion_half_above,
    burin_expansion_truncated_half;

/* Builds expansions during one run of a pass. Set `c` and `m`, and zero the rest. */
typedef struct burin_expander {
    burin_pass_context *c;
    burin_module *m;
    burin_ref scalars[BURIN_STEP_TYPE_COUNT];
    burin_ref functions[BURIN_MAX_SHARED_EXPANSIONS];
} burin_expander;

/* Returns the first expansion, from `expansion` on in its table, that matches the instruction; or
 * NULL. */
const burin_expansion *burin_find_expansion(const burin_module *m, const burin_expansion *expansion,
                                            burin_ref ref);

/* True if its class is in `set`, which is a value of an option of this `kind`. */
bool burin_expansion_is_in(const burin_expansion *expansion, const char *kind, uint32_t set);

/* Builds the expansion for each component of the instruction, and returns the replacement. */
burin_ref burin_expand_instruction(burin_expander *expander, burin_builder *b,
                                   const burin_expansion *expansion, burin_ref ref);

/* Builds the expansion once, on scalars or whole vectors of exactly its parameters' types. Returns
 * its first result. */
burin_ref burin_build_expansion(burin_expander *expander, burin_builder *b,
                                const burin_expansion *expansion, const burin_ref *operands);

#endif
