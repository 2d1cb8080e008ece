/* The fast path of arithmetic. A kernel runs one operation's definition for many lanes, on booleans
 * and 32-bit numbers. It takes only the lanes in which nothing needs tracking: all operands are
 * defined, every float is a zero or a normal number, and no condition of the definition holds. It
 * declines the others, which the general path then computes.
 *
 * gen/arithmetic_to_kernels.py makes the kernels from gen/arithmetic.txt and these helpers. */
#ifndef BURIN_INTERP_KERNELS_H
#define BURIN_INTERP_KERNELS_H

#include "interp/host_floats.h"
#include "interp/lanes.h"
#include "interp/shadow_memory.h"
#include "ir/arith/evaluate.h"
#include "ir/arith/transcendental.h"

#if defined(__GNUC__)
#define BURIN_FLATTEN __attribute__((__flatten__))
#else
#define BURIN_FLATTEN
#endif

#define BURIN_BOOLEAN ((burin_format){1, 0})
#define BURIN_INTEGER32 ((burin_format){32, 0})

/* An operand or a result, in every lane. */
typedef struct burin_kernel_value {
    burin_cell *cells; /* Lane 0's. */
    uint32_t stride;   /* From one lane's cells to the next's; 0 for a constant. */
    uint32_t rows, columns;
} burin_kernel_value;

typedef struct burin_batch {
    burin_kernel_value operands[BURIN_MAX_OPERANDS], result;
    /* The sign bit if a result of zero has an undefined sign, and so an operand may too; or 0. */
    uint64_t zero_sign;
} burin_batch;

typedef struct burin_kernel {
    /* Returns the lanes that it declines. Their results hold anything. */
    uint64_t (*run)(const burin_batch *batch, uint64_t lanes);
    bool is_componentwise; /* Each operand must be a scalar, or have the result's shape. */
} burin_kernel;

/* All zeros for an operation that has none. */
extern const burin_kernel burin_kernels[BURIN_OP_COUNT];

/* The work on one component of one lane's result: the kernels' form of burin_evaluation. */
typedef struct burin_kernel_evaluation {
    const burin_kernel_value *operands, *result;
    uint64_t lane, row, column;
    uint64_t matching[BURIN_MAX_OPERANDS];
    bool undefined, unspecified;
    burin_float_state floats;
} burin_kernel_evaluation;

static inline uint32_t burin_kernel_size(const burin_kernel_value *value)
{
    return value->rows * value->columns;
}

static inline burin_cell *burin_kernel_cells(const burin_kernel_value *value, uint64_t lane)
{
    return value->cells + lane * value->stride;
}

static inline uint64_t burin_kernel_component(const burin_kernel_evaluation *e,
                                              const burin_kernel_value *value, uint64_t row,
                                              uint64_t column)
{
    return row < value->rows && column < value->columns
               ? burin_kernel_cells(value, e->lane)[column * value->rows + row].bits
               : 0;
}

static inline uint64_t burin_kernel_matching_component(const burin_kernel_evaluation *e,
                                                       const burin_kernel_value *value)
{
    return value->rows == 1 ? burin_kernel_cells(value, e->lane)->bits
                            : burin_kernel_component(e, value, e->row, e->column);
}

/* Can a kernel take this as an operand? */
static inline bool burin_kernel_takes(const burin_batch *batch, burin_format format,
                                      burin_cell cell)
{
    if (format.fraction_bits && BURIN_RARELY(!burin_is_in_range(format, cell.bits)))
        return !(burin_float_abs(format, cell.bits) | (cell.unknown & ~batch->zero_sign));
    return !cell.unknown;
}

/* Can it take all of an operand, in one lane? */
static inline bool burin_kernel_takes_all(const burin_batch *batch, unsigned index,
                                          burin_format format, uint64_t lane)
{
    const burin_cell *cells = burin_kernel_cells(&batch->operands[index], lane);
    for (uint32_t k = 0; k < burin_kernel_size(&batch->operands[index]); k++)
        if (!burin_kernel_takes(batch, format, cells[k]))
            return false;
    return true;
}

/* Reads the cell of an operand that lines up with cell `k` of the result, if it can take that. */
static inline bool burin_kernel_read(const burin_batch *batch, burin_kernel_evaluation *e,
                                     unsigned index, burin_format format, uint32_t k)
{
    const burin_kernel_value *operand = &batch->operands[index];
    const burin_cell cell = burin_kernel_cells(operand, e->lane)[operand->rows == 1 ? 0 : k];
    e->matching[index] = cell.bits;
    return burin_kernel_takes(batch, format, cell);
}

/* Writes cell `k` of the result. Returns false if the lane is to be declined. */
static inline bool burin_kernel_write(const burin_batch *batch, const burin_kernel_evaluation *e,
                                      burin_format format, uint32_t k, uint64_t bits)
{
    burin_cell cell = burin_known(burin_truncate_bits(bits, format.bits));
    if (format.fraction_bits && BURIN_RARELY(!burin_is_in_range(format, cell.bits))) {
        if (burin_float_abs(format, cell.bits))
            return false;
        cell.unknown = batch->zero_sign;
    }
    burin_kernel_cells(&batch->result, e->lane)[k] = cell;
    return !e->undefined && !e->unspecified && !e->floats.left_range;
}

#endif
