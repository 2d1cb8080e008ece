/* What passes between the evaluator and the code that is generated from gen/arithmetic.txt. */
#ifndef BURIN_IR_ARITH_MEANING_H
#define BURIN_IR_ARITH_MEANING_H

#include "ir/arith/evaluate.h"
#include "ir/arith/transcendental.h"

/* The section that a definition stands in: how closely Vulkan holds a driver to it. */
typedef enum burin_precision {
    BURIN_PRECISION_EXACT, /* Computes no float, though it may move one. */
    BURIN_PRECISION_CORRECTLY_ROUNDED,
    BURIN_PRECISION_BOUNDED_ERROR,
    BURIN_PRECISION_FORMULA, /* Several steps, which a driver may rearrange. */
    BURIN_PRECISION_TRANSCENDENTAL,
} burin_precision;

/* The work on one component of a result. */
typedef struct burin_evaluation {
    const burin_value *operands;
    const burin_value *result;
    uint64_t row, column;
    bool undefined, unspecified;
    burin_float_state floats;
} burin_evaluation;

typedef struct burin_meaning {
    burin_precision precision;
    unsigned operand_count;
    uint64_t (*compute[BURIN_MAX_RESULTS])(burin_evaluation *e);
} burin_meaning;

extern const burin_meaning burin_meanings[];
extern const uint16_t burin_meaning_rows[BURIN_OP_COUNT];

/* All zeros for an operation that has no signature. */
static inline burin_meaning burin_meaning_of(burin_op op)
{
    return burin_meanings[burin_meaning_rows[op]];
}

static inline uint64_t burin_component(const burin_value *value, uint64_t row, uint64_t column)
{
    return row < value->rows && column < value->columns ? value->components[column][row] : 0;
}

/* The one that lines up with the result's. A scalar lines up with all. */
uint64_t burin_matching_component(const burin_evaluation *e, const burin_value *value);

#endif
