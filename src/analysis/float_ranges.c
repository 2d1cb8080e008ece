/* Range analysis of floats. Facts about floats. None of them excludes zero, so all survive
 * underflow and the flushing of denormals. Operations that a driver only approximates, such as sin,
 * give none. */
#include "analysis/range_search.h"
#include "analysis/ranges.h"
#include "ir/arith/ieee.h"
#include "ir/constants.h"

enum {
    LOWER_BOUNDS = BURIN_NOT_NEGATIVE | BURIN_AT_LEAST_MINUS_ONE,
    UPPER_BOUNDS = BURIN_NOT_POSITIVE | BURIN_AT_MOST_ONE,
    SIGNS = BURIN_NOT_NEGATIVE | BURIN_NOT_POSITIVE,
    SMALL = BURIN_AT_MOST_ONE | BURIN_AT_LEAST_MINUS_ONE,
    UNIT = LOWER_BOUNDS | BURIN_AT_MOST_ONE,
    ORDINARY = BURIN_NUMBER | BURIN_FINITE,
};

static unsigned facts_of(burin_range_search *s, burin_ref value, unsigned component);

static bool has_all(unsigned facts, unsigned wanted)
{
    return (facts & wanted) == wanted;
}

static unsigned provided(bool condition, unsigned facts)
{
    return condition ? facts : 0;
}

static unsigned negated(unsigned a)
{
    return (a & (BURIN_INTEGRAL | ORDINARY)) | (a & (BURIN_NOT_NEGATIVE | BURIN_AT_MOST_ONE)) << 1 |
           (a & (BURIN_NOT_POSITIVE | BURIN_AT_LEAST_MINUS_ONE)) >> 1;
}

static unsigned magnitude(unsigned a)
{
    return LOWER_BOUNDS | (a & (BURIN_INTEGRAL | ORDINARY)) |
           provided(has_all(a, SMALL), BURIN_AT_MOST_ONE);
}

/* Beside a NaN, the result may be either operand. */
static unsigned of_maximum(unsigned a, unsigned b, bool drops_nan)
{
    unsigned numbers = provided(a & BURIN_NUMBER, a) | provided(b & BURIN_NUMBER, b);
    return (a & b) | (numbers & LOWER_BOUNDS) | provided(drops_nan, numbers & BURIN_NUMBER);
}

static unsigned of_minimum(unsigned a, unsigned b, bool drops_nan)
{
    return negated(of_maximum(negated(a), negated(b), drops_nan));
}

static unsigned of_sum(unsigned a, unsigned b)
{
    return (a & b & (SIGNS | BURIN_INTEGRAL)) | provided(a & b & BURIN_FINITE, BURIN_NUMBER) |
           provided(a & BURIN_NOT_POSITIVE, b & UPPER_BOUNDS) |
           provided(b & BURIN_NOT_POSITIVE, a & UPPER_BOUNDS) |
           provided(a & BURIN_NOT_NEGATIVE, b & LOWER_BOUNDS) |
           provided(b & BURIN_NOT_NEGATIVE, a & LOWER_BOUNDS);
}

static unsigned of_product(unsigned a, unsigned b)
{
    return provided(a & b & SIGNS, BURIN_NOT_NEGATIVE) |
           provided(a & negated(b) & SIGNS, BURIN_NOT_POSITIVE) |
           provided(has_all(a & b, SMALL), SMALL) | (a & b & BURIN_INTEGRAL) |
           provided(a & b & BURIN_FINITE, BURIN_NUMBER);
}

static unsigned operand(burin_range_search *s, burin_ref ref, uint32_t index, unsigned component)
{
    return facts_of(s, burin_arg(s->m, ref, index), component);
}

static unsigned of_operands(burin_range_search *s, burin_ref ref, unsigned component)
{
    const burin_op op = burin_op_of(s->m, ref);
    const uint32_t last = burin_arg_count(s->m, ref) - 1;
    const bool are_same = burin_arg(s->m, ref, last - 1) == burin_arg(s->m, ref, last);
    const unsigned b = operand(s, ref, last, component);
    const unsigned a = are_same ? b : operand(s, ref, last - 1, component);
    switch (op) {
    case BURIN_OP_FADD:
        return of_sum(a, b);
    case BURIN_OP_FSUB:
        return of_sum(a, negated(b));
    case BURIN_OP_FMUL:
    case BURIN_OP_VECTOR_TIMES_SCALAR:
        return of_product(a, b) | provided(are_same, BURIN_NOT_NEGATIVE);
    case BURIN_OP_SELECT:
        return a & b;
    case BURIN_OP_FMIN:
    case BURIN_OP_NMIN:
    case BURIN_OP_MIN_NUM:
        return of_minimum(a, b, op != BURIN_OP_FMIN);
    default:
        return of_maximum(a, b, op != BURIN_OP_FMAX);
    }
}

/* A clamp is undefined unless its bounds are in order, which their signs must show. */
static unsigned of_clamp(burin_range_search *s, burin_ref ref, unsigned component)
{
    const bool drops_nan = burin_op_of(s->m, ref) == BURIN_OP_NCLAMP;
    const unsigned low = operand(s, ref, 1, component);
    const unsigned high = operand(s, ref, 2, component);
    if (!(low & BURIN_NOT_POSITIVE) || !(high & BURIN_NOT_NEGATIVE))
        return 0;
    return of_minimum(of_maximum(operand(s, ref, 0, component), low, drops_nan), high, drops_nan);
}

static unsigned of_any_component(burin_range_search *s, burin_ref extract)
{
    const unsigned count = burin_components_reached(s, extract);
    unsigned all = count ? ~0U : 0;
    for (unsigned component = 0; component < count; component++)
        all &= operand(s, extract, 0, component);
    return all;
}

static unsigned of_conversion(burin_range_search *s, burin_ref ref, unsigned component)
{
    const burin_op op = burin_op_of(s->m, ref);
    const burin_type_info from = burin_value_info(s->m, burin_arg(s->m, ref, 0));
    const unsigned width = burin_value_info(s->m, ref).bits;
    if (op == BURIN_OP_U2F || op == BURIN_OP_S2F)
        return BURIN_INTEGRAL | BURIN_NUMBER | provided(op == BURIN_OP_U2F, BURIN_NOT_NEGATIVE) |
               provided(width > 16 || from.bits == 8, BURIN_FINITE);
    return operand(s, ref, 0, component) & ~provided(width < from.bits, BURIN_FINITE);
}

static unsigned of_instruction(burin_range_search *s, burin_ref ref, unsigned component)
{
    const burin_module *m = s->m;
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_CONST:
        return burin_facts_of_bits(burin_value_info(m, ref).bits, burin_const_bits(m, ref));
    case BURIN_OP_FNEG:
        return negated(operand(s, ref, 0, component));
    case BURIN_OP_FABS:
        return magnitude(operand(s, ref, 0, component));
    case BURIN_OP_FADD:
    case BURIN_OP_FSUB:
    case BURIN_OP_FMUL:
    case BURIN_OP_VECTOR_TIMES_SCALAR:
    case BURIN_OP_SELECT:
    case BURIN_OP_FMIN:
    case BURIN_OP_NMIN:
    case BURIN_OP_MIN_NUM:
    case BURIN_OP_FMAX:
    case BURIN_OP_NMAX:
    case BURIN_OP_MAX_NUM:
        return of_operands(s, ref, component);
    case BURIN_OP_FCLAMP:
    case BURIN_OP_NCLAMP:
        return of_clamp(s, ref, component);
    case BURIN_OP_FLOOR:
    case BURIN_OP_CEIL:
    case BURIN_OP_TRUNC:
    case BURIN_OP_ROUND:
    case BURIN_OP_ROUND_EVEN:
        return operand(s, ref, 0, component) | BURIN_INTEGRAL;
    case BURIN_OP_U2F:
    case BURIN_OP_S2F:
    case BURIN_OP_F2F:
        return of_conversion(s, ref, component);
    case BURIN_OP_EXTRACT_DYNAMIC:
        return of_any_component(s, ref);
    case BURIN_OP_DOT:
        return provided(burin_arg(m, ref, 0) == burin_arg(m, ref, 1), BURIN_NOT_NEGATIVE);
    case BURIN_OP_SQRT:
        return operand(s, ref, 0, component) & BURIN_NOT_NEGATIVE;
    case BURIN_OP_LENGTH:
    case BURIN_OP_DISTANCE:
    case BURIN_OP_EXP:
    case BURIN_OP_EXP2:
        return BURIN_NOT_NEGATIVE;
    case BURIN_OP_FRACT:
        return UNIT;
    case BURIN_OP_FSAT:
        return UNIT | ORDINARY;
    case BURIN_OP_STEP:
    case BURIN_OP_B2F:
        return UNIT | ORDINARY | BURIN_INTEGRAL;
    case BURIN_OP_SIGNUM:
        return SMALL | ORDINARY | BURIN_INTEGRAL | (operand(s, ref, 0, component) & SIGNS);
    default:
        return 0;
    }
}

static unsigned facts_of(burin_range_search *s, burin_ref value, unsigned component)
{
    const burin_ref origin = burin_component_origin(s, value, &component);
    if (!origin || burin_value_info(s->m, origin).kind != BURIN_CLASS_FLOAT)
        return 0;
    unsigned facts = of_instruction(s, origin, component);
    /* At reduced precision an operand may overflow, and then make a NaN. */
    if (burin_has_flag(s->m, origin, BURIN_RELAXED))
        facts &= ~(unsigned)ORDINARY;
    facts |= provided(facts & BURIN_NOT_NEGATIVE, BURIN_AT_LEAST_MINUS_ONE);
    facts |= provided(facts & BURIN_NOT_POSITIVE, BURIN_AT_MOST_ONE);
    return facts | provided(has_all(facts, SMALL | BURIN_NUMBER), BURIN_FINITE);
}

unsigned burin_float_facts_of(const burin_module *m, burin_ref value, unsigned component)
{
    return facts_of(&(burin_range_search){m, BURIN_RANGE_BUDGET, NULL}, value, component);
}

unsigned burin_facts_of_bits(unsigned width, uint64_t bits)
{
    const burin_format format = burin_ieee_format(width);
    const uint64_t size = burin_float_abs(format, bits);
    const uint64_t bias = (uint64_t)burin_float_bias(format);
    const uint64_t exponent = size >> format.fraction_bits;
    if (burin_float_is_nan(format, bits))
        return SIGNS | SMALL | BURIN_INTEGRAL;
    const bool is_whole =
        exponent >= bias && !burin_shift_left(size, 64 - format.fraction_bits + exponent - bias);
    const unsigned facts = LOWER_BOUNDS | BURIN_NUMBER | provided(is_whole, BURIN_INTEGRAL) |
                           provided(!size, BURIN_NOT_POSITIVE | BURIN_INTEGRAL) |
                           provided(size <= bias << format.fraction_bits, BURIN_AT_MOST_ONE) |
                           provided(exponent <= 2 * bias, BURIN_FINITE);
    return size == bits ? facts : negated(facts);
}
