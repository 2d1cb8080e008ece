/* Lets gen/trials.py run the library's own arithmetic on many values at once. */
#include "ir/arith/evaluate.h"

#include <stddef.h>
#include <string.h>

enum { UNDEFINED = 1, UNSPECIFIED = 2, OUT_OF_RANGE = 4 }; /* As in trials.py. */

/* An operand or a result: an array of samples for each component. */
typedef struct samples {
    uint32_t is_float, bits, components;
    uint64_t *values[BURIN_MAX_ROWS];
} samples;

static burin_value shape_of(const samples *given)
{
    const burin_format integer = {.bits = (uint8_t)given->bits};
    return (burin_value){.format = given->is_float ? burin_ieee_format(given->bits) : integer,
                         .rows = (uint8_t)given->components,
                         .columns = 1};
}

static uint64_t flushed(burin_format format, uint64_t a, bool flushes)
{
    const bool is_tiny =
        format.fraction_bits && !(burin_float_abs(format, a) >> format.fraction_bits);
    return flushes && is_tiny ? a ^ burin_float_abs(format, a) : a;
}

/* `parts` are the result and then the operands. */
__attribute__((visibility("default"))) void evaluate_many(const char *name, const samples *parts,
                                                          uint8_t *doubts, size_t count,
                                                          bool toward_zero, bool flushes);

void evaluate_many(const char *name, const samples *parts, uint8_t *doubts, size_t count,
                   bool toward_zero, bool flushes)
{
    burin_op op = BURIN_OP_NONE;
    while (op + 1 < BURIN_OP_COUNT && strcmp(burin_op_table[op].name, name) != 0)
        op++;
    const unsigned last = burin_operand_count(op);
    burin_value values[1 + BURIN_MAX_OPERANDS];
    for (unsigned i = 0; i <= last; i++)
        values[i] = shape_of(&parts[i]);
    for (size_t k = 0; k < count; k++) {
        for (unsigned i = 1; i <= last; i++)
            for (unsigned row = 0; row < values[i].rows; row++)
                values[i].components[0][row] =
                    flushed(values[i].format, parts[i].values[row][k], flushes);
        const burin_eval_status outcome = burin_evaluate(
            op, values + 1, values, toward_zero ? BURIN_TOWARD_ZERO : BURIN_TO_NEAREST_EVEN);
        for (unsigned row = 0; row < values[0].rows; row++)
            parts[0].values[row][k] =
                flushed(values[0].format, values[0].components[0][row], flushes);
        doubts[k] =
            (outcome.undefined ? UNDEFINED : 0) | (outcome.unspecified ? UNSPECIFIED : 0) |
            (outcome.made_nan || outcome.denormals || outcome.left_range ? OUT_OF_RANGE : 0);
    }
}
