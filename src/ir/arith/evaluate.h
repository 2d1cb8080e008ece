/* Constant evaluation. Computes any operation that has a signature, as gen/arithmetic.txt defines
 * it. The bits are the same on every host. Beside them comes all that a caller needs to decide how
 * far to trust them. */
#ifndef BURIN_IR_ARITH_EVALUATE_H
#define BURIN_IR_ARITH_EVALUATE_H

#include "ir/arith/ieee.h"
#include "ir/ops.h"

enum { BURIN_MAX_OPERANDS = 4, BURIN_MAX_RESULTS = 2, BURIN_MAX_ROWS = 4 };

/* A scalar, vector or matrix. */
typedef struct burin_value {
    burin_format format;
    uint8_t rows, columns; /* At least 1. */
    /* By column, then row, and zero-extended. Those beyond its size are never read. */
    uint64_t components[BURIN_MAX_ROWS][BURIN_MAX_ROWS];
} burin_value;

typedef struct burin_eval_status {
    /* Sets of components, in which one is bit number column * BURIN_MAX_ROWS + row. */
    uint16_t undefined;   /* SPIR-V gives it no value. */
    uint16_t unspecified; /* A driver has a choice of values, of which ours is one. */

    uint8_t rounded, denormals; /* As in burin_float_state. */
    bool made_nan;              /* Its payload is ours, and no driver's. */
    bool left_range;            /* A step overflowed or underflowed. */

    /* Each step was correctly rounded, or exact in whatever order a driver takes the steps. */
    bool reproducible;
} burin_eval_status;

/* How many values an operation takes; 0 if it is not arithmetic. */
unsigned burin_operand_count(burin_op op);

/* 2 if the result is a struct, and otherwise 1. */
unsigned burin_result_count(burin_op op);

/* Fills in the components of `results`, whose formats and sizes the caller has set. They and the
 * operands must be types that the operation allows. */
burin_eval_status burin_evaluate(burin_op op, const burin_value *operands, burin_value *results,
                                 burin_rounding rounding);

/* For one result that is no matrix. False unless every driver would agree, and no step left the
 * range of normal floats. */
bool burin_try_evaluate(burin_op op, const burin_value *operands, burin_value *result);

#endif
