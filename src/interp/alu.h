/* Shared by the parts of arithmetic: arithmetic.c computes one lane at a time, batches.c gives
 * lanes to kernels, definedness.c tracks undefined bits, and jitter.c adds errors. */
#ifndef BURIN_INTERP_ALU_H
#define BURIN_INTERP_ALU_H

#include "interp/machine.h"
#include "ir/arith/meaning.h"

/* The state of one arithmetic instruction, which is reused from lane to lane. */
typedef struct burin_alu {
    burin_machine *x;
    const burin_fact *f;
    burin_op op;
    burin_rounding rounding;
    bool is_free; /* It is not exact, so a driver may round it otherwise. */
    unsigned operand_count, result_count;
    burin_scalar scalars[BURIN_MAX_OPERANDS], result_scalars[BURIN_MAX_RESULTS];
    const burin_cell *cells[BURIN_MAX_OPERANDS];
    burin_value operands[BURIN_MAX_OPERANDS], results[BURIN_MAX_RESULTS];
} burin_alu;

#define burin_for_components(row, column, value)                                                   \
    for (unsigned column = 0; (column) < (value)->columns; (column)++)                             \
        for (unsigned row = 0; (row) < (value)->rows; (row)++)

static inline bool burin_is_float_scalar(burin_scalar scalar)
{
    return burin_scalar_class(scalar) == BURIN_CLASS_FLOAT;
}

static inline bool burin_is_special(burin_format format, uint64_t bits)
{
    uint64_t exponent = burin_float_abs(format, UINT64_MAX) >> format.fraction_bits;
    return burin_float_abs(format, bits) >> format.fraction_bits == exponent;
}

static inline uint64_t burin_flushed(burin_format format, uint64_t bits)
{
    uint64_t magnitude = burin_float_abs(format, bits);
    return magnitude >> format.fraction_bits ? bits : bits ^ magnitude;
}

static inline uint32_t burin_value_size(const burin_value *value)
{
    return (uint32_t)value->rows * value->columns;
}

static inline bool burin_is_relaxed(const burin_machine *x, const burin_fact *f)
{
    return x->run_options->relaxes && burin_has_flag(x->m, f->ref, BURIN_RELAXED);
}

/* arithmetic.c */

/* Sets up `s` for an instruction. */
void burin_prepare_alu(burin_alu *s, burin_machine *x, const burin_fact *f);

/* The general path: computes an instruction in these lanes, with burin_evaluate(). In the
 * `doubtful` ones a kernel has computed the bits, but not which of them the operands leave
 * undefined. */
void burin_compute_lanes(burin_machine *x, const burin_fact *f, uint64_t lanes, uint64_t doubtful);

/* batches.c */

/* Returns a handler that uses a kernel, or NULL if none suits the instruction. */
burin_handler *burin_batch_handler(const burin_alu *s);

/* Computes `s` from its `cells`, which are scalars. Returns false if no kernel can. */
bool burin_try_kernel(const burin_alu *s, burin_cell *result);

/* definedness.c */

/* Returns how many leading operands have their bits only moved by the operation, as in a shift. */
unsigned burin_moved_operands(burin_op op);

/* True if the run need not keep the operation's infinities, NaNs and signs of zero. */
bool burin_drops_specials(const burin_alu *s);

/* Returns the bits of a result in which a driver, or an optimiser, may differ from the
 * interpreter. */
uint64_t burin_unspecified_bits(const burin_alu *s, burin_eval_status outcome, bool is_choice,
                                unsigned result, uint32_t cell, uint64_t bits);

/* Adds the undefined bits that come from the operands to the `size` cells of the result. */
void burin_propagate_unknown(burin_alu *s, burin_cell *out, uint32_t size);

/* jitter.c */

/* Adds errors to the results in `s`, whose evaluation had this outcome. */
void burin_add_errors(burin_alu *s, burin_eval_status outcome);

/* Adds errors to a float register in these lanes, from `slot` on. `salt` is 0 for a result, and
 * otherwise the operand's number from 1. `rounded` holds the lanes whose value is not exact. */
void burin_perturb_lanes(const burin_machine *x, const burin_fact *f, const burin_register *value,
                         uint64_t slot, uint64_t lanes, unsigned salt, uint64_t rounded);

/* True for an addition or a subtraction. */
static inline bool burin_is_sum(burin_op op)
{
    return op == BURIN_OP_FADD || op == BURIN_OP_FSUB;
}

/* Has a float such low bits set that most sums with it would be rounded? */
static inline bool burin_has_low_bits(burin_format format, uint64_t bits)
{
    return burin_truncate_bits(bits, format.fraction_bits / 2U) != 0;
}

#endif
