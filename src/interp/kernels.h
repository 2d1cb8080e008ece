/* The fast path of arithmetic. A kernel runs one operation's definition for many lanes, on the
 * host's floats. It takes only the lanes in which every float is a zero or a normal number, and no
 * condition of the definition holds. It declines the others, which the general path then computes.
 *
 * gen/arithmetic_to_kernels.py makes the kernels from gen/arithmetic.txt and these helpers. */
#ifndef BURIN_INTERP_KERNELS_H
#define BURIN_INTERP_KERNELS_H

#include "interp/host_floats.h"
#include "interp/lanes.h"
#include "ir/arith/evaluate.h"

#if defined(__GNUC__)
#define BURIN_FLATTEN __attribute__((__flatten__))
#else
#define BURIN_FLATTEN
#endif

#define BURIN_BOOLEAN ((burin_format){1, 0})
#define BURIN_INTEGER32 ((burin_format){32, 0})

/* The registers of one instruction. */
typedef struct burin_batch {
    const burin_register *operands[BURIN_MAX_OPERANDS], *result;
    bool drops_zero_sign; /* A result of zero has an undefined sign, and so an operand may too. */
} burin_batch;

/* Masks of lanes. */
typedef struct burin_kernel_status {
    uint64_t declined; /* Their results hold anything. */
    uint64_t doubtful; /* An operand has undefined bits, which the result does not show yet. */
    uint64_t rounded;  /* As the primitives of host_floats.h tell it. */
} burin_kernel_status;

/* Adds to the masks in `status`. `slot` is lane 0's. */
typedef void burin_kernel(const burin_batch *batch, uint64_t slot, uint64_t lanes,
                          burin_kernel_status *status);

/* The two kernels of an operation. Either may be NULL. */
typedef struct burin_kernel_row {
    burin_kernel *of_words; /* For booleans and 32-bit numbers. It does not tell what is rounded. */
    burin_kernel *of_any_width;
    bool is_componentwise; /* They compute only the first component, from the operands' first. */
} burin_kernel_row;

extern const burin_kernel_row burin_kernels[BURIN_OP_COUNT];

/* The work on one component of one lane's result: the kernels' form of burin_evaluation. */
typedef struct burin_kernel_evaluation {
    const burin_batch *batch;
    const burin_register *operands, *result;
    uint64_t slot, row, column;
    uint64_t matching[BURIN_MAX_OPERANDS];
    uint64_t unknown; /* Of the operands that have been read. */
    bool undefined, unspecified;
    burin_float_state floats;
} burin_kernel_evaluation;

/* Returns the format of an integer that is as wide as the value's scalars. */
static inline burin_format burin_kernel_integer(const burin_register *value)
{
    return (burin_format){value->format.bits, 0};
}

static inline uint32_t burin_kernel_size(const burin_register *value)
{
    return (uint32_t)value->rows * value->columns;
}

static inline uint64_t burin_kernel_component(const burin_kernel_evaluation *e,
                                              const burin_register *value, uint64_t row,
                                              uint64_t column)
{
    return row < value->rows && column < value->columns
               ? burin_slot_cells(value, e->slot)[column * value->rows + row].bits
               : 0;
}

static inline uint64_t burin_kernel_matching_component(const burin_kernel_evaluation *e,
                                                       const burin_register *value)
{
    return value->rows == 1 ? burin_slot_cells(value, e->slot)->bits
                            : burin_kernel_component(e, value, e->row, e->column);
}

/* Returns the undefined bits of a float that is zero. */
static inline uint64_t burin_kernel_zero_sign(const burin_kernel_evaluation *e, burin_format format)
{
    return e->batch->drops_zero_sign ? burin_float_negate(format, 0) : 0;
}

/* Can a kernel take this as an operand? */
static inline bool burin_kernel_takes(burin_kernel_evaluation *e, burin_format format,
                                      burin_cell cell)
{
    if (format.fraction_bits && BURIN_RARELY(!burin_is_in_range(format, cell.bits))) {
        e->unknown |= cell.unknown & ~burin_kernel_zero_sign(e, format);
        return !burin_float_abs(format, cell.bits);
    }
    e->unknown |= cell.unknown;
    return true;
}

/* Can it take all of an operand? */
static inline bool burin_kernel_takes_all(burin_kernel_evaluation *e, unsigned index,
                                          burin_format format)
{
    const burin_cell *cells = burin_slot_cells(&e->operands[index], e->slot);
    for (uint32_t k = 0; k < burin_kernel_size(&e->operands[index]); k++)
        if (!burin_kernel_takes(e, format, cells[k]))
            return false;
    return true;
}

/* Reads the first cell of an operand, if it can take that. */
static inline bool burin_kernel_read(burin_kernel_evaluation *e, unsigned index,
                                     burin_format format)
{
    const burin_cell cell = *burin_slot_cells(&e->operands[index], e->slot);
    e->matching[index] = cell.bits;
    return burin_kernel_takes(e, format, cell);
}

/* Writes cell `k` of the result. Returns false if the lane is to be declined. */
static inline bool burin_kernel_write(const burin_kernel_evaluation *e, burin_format format,
                                      uint32_t k, uint64_t bits)
{
    burin_cell cell = burin_known(bits & UINT64_MAX >> (64 - format.bits));
    if (format.fraction_bits && BURIN_RARELY(!burin_is_in_range(format, cell.bits))) {
        if (burin_float_abs(format, cell.bits))
            return false;
        cell.unknown = burin_kernel_zero_sign(e, format);
    }
    burin_slot_cells(e->result, e->slot)[k] = cell;
    return !e->undefined && !e->unspecified && !e->floats.left_range;
}

#endif
