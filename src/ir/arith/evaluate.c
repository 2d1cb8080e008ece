/* The evaluator: runs an operation's definition for each component, and collects the exceptions
 * that arose. */
#include "ir/arith/evaluate.h"

#include "ir/arith/meaning.h"

/* A float can reach the result without passing through a primitive, as in negation. */
static void observe(burin_float_state *floats, const burin_value *value, bool is_result)
{
    if (!value->format.fraction_bits)
        return;
    for (unsigned column = 0; column < value->columns; column++)
        for (unsigned row = 0; row < value->rows; row++) {
            uint64_t bits = value->components[column][row];
            burin_float_observe(floats, value->format, bits);
            floats->made_nan |= is_result && burin_float_is_nan(value->format, bits);
        }
}

/* If every number in a formula fits one window of bits, with room for the carries of four terms,
 * no other order of its steps would have rounded either. */
static bool is_exact_in_any_order(const burin_float_state *floats, burin_format format)
{
    return !floats->rounded && floats->highest - floats->lowest + 2 <= format.fraction_bits;
}

static bool is_reproducible(burin_precision precision, const burin_float_state *floats,
                            burin_format format)
{
    switch (precision) {
    case BURIN_PRECISION_EXACT:
    case BURIN_PRECISION_CORRECTLY_ROUNDED:
        return true;
    case BURIN_PRECISION_BOUNDED_ERROR:
        return !floats->rounded;
    case BURIN_PRECISION_FORMULA:
        return is_exact_in_any_order(floats, format);
    default:
        return false;
    }
}

static void compute_result(burin_evaluation *e, uint64_t (*compute)(burin_evaluation *),
                           burin_value *result, burin_eval_status *outcome)
{
    e->result = result;
    for (e->column = 0; e->column < result->columns; e->column++)
        for (e->row = 0; e->row < result->rows; e->row++) {
            e->undefined = e->unspecified = false;
            result->components[e->column][e->row] =
                burin_truncate_bits(compute(e), result->format.bits);
            uint16_t component = (uint16_t)(1U << (e->column * BURIN_MAX_ROWS + e->row));
            outcome->undefined |= e->undefined ? component : 0;
            outcome->unspecified |= e->unspecified ? component : 0;
        }
}

unsigned burin_operand_count(burin_op op)
{
    return burin_meaning_of(op).operand_count;
}

unsigned burin_result_count(burin_op op)
{
    return burin_meaning_of(op).compute[1] ? 2 : 1;
}

burin_eval_status burin_evaluate(burin_op op, const burin_value *operands, burin_value *results,
                                 burin_rounding rounding)
{
    burin_meaning meaning = burin_meaning_of(op);
    burin_evaluation e = {.operands = operands, .floats.rounding = rounding};
    burin_eval_status outcome = {0};
    bool computes_floats = meaning.precision != BURIN_PRECISION_EXACT;

    for (unsigned i = 0; computes_floats && i < meaning.operand_count; i++)
        observe(&e.floats, &operands[i], false);
    for (unsigned i = 0; i < BURIN_MAX_RESULTS && meaning.compute[i]; i++) {
        compute_result(&e, meaning.compute[i], &results[i], &outcome);
        if (computes_floats)
            observe(&e.floats, &results[i], true);
    }

    /* A driver that works in a wider format, or in another order, may stay in range. */
    if (meaning.precision == BURIN_PRECISION_FORMULA && e.floats.left_range)
        outcome.unspecified = UINT16_MAX;
    /* Float controls do not reach these formats, so nothing settles which way they round. */
    if (e.floats.rounded & BURIN_ENCODED_FORMATS)
        outcome.unspecified = UINT16_MAX;
    if (meaning.precision == BURIN_PRECISION_TRANSCENDENTAL && results[0].format.bits > 32)
        outcome.undefined = UINT16_MAX;

    outcome.rounded = e.floats.rounded;
    outcome.denormals = e.floats.denormals;
    outcome.left_range = e.floats.left_range;
    outcome.made_nan = e.floats.made_nan;
    outcome.reproducible = is_reproducible(meaning.precision, &e.floats, results[0].format);
    return outcome;
}

bool burin_try_evaluate(burin_op op, const burin_value *operands, burin_value *result)
{
    const burin_meaning meaning = burin_meaning_of(op);
    if (meaning.precision == BURIN_PRECISION_EXACT && result->rows == 1) {
        burin_evaluation e = {.operands = operands, .result = result};
        result->components[0][0] = burin_truncate_bits(meaning.compute[0](&e), result->format.bits);
        return !(e.undefined || e.unspecified || e.floats.made_nan || e.floats.denormals ||
                 e.floats.left_range);
    }
    const burin_eval_status outcome = burin_evaluate(op, operands, result, BURIN_TO_NEAREST_EVEN);
    return !(outcome.undefined || outcome.unspecified || outcome.made_nan || outcome.denormals ||
             outcome.left_range);
}

/* Not inline: the generated meanings call it in hundreds of places. */
uint64_t burin_matching_component(const burin_evaluation *e, const burin_value *value)
{
    return value->rows == 1 ? value->components[0][0] : burin_component(value, e->row, e->column);
}
