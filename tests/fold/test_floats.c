/* Float operations at every width, against the host's C library. */
#include "host.h"

enum { TRIALS = 8000 };

static const burin_format formats[] = {{16, 10}, {32, 23}, {64, 52}};
static const double pi = 3.14159265358979323846;

/* Half a unit in the last place, and a little for the steps before the last. */
static const double nearly_rounded = 0.501;

static bool is_within(burin_format format, uint64_t bits, double expected, double ulps)
{
    if (same_float(format, bits, encode(format, expected)))
        return true;
    uint64_t magnitude = encode(format, fabs(expected));
    double ulp = decode(format, magnitude + 1) - decode(format, magnitude);
    return expected != 0 && fabs(decode(format, bits) - expected) < ulps * ulp;
}

static bool has_value(burin_eval_status outcome)
{
    return !outcome.undefined && !outcome.unspecified;
}

/* An operation must have a value exactly where it is `defined`. */
#define EXPECT_NEAR(op, defined, result, ulps) check(BURIN_OP_##op, operands, defined, result, ulps)
#define EXPECT_IF(op, defined, result) EXPECT_NEAR(op, defined, result, 0)
#define EXPECT(op, result) EXPECT_IF(op, true, result)
#define APPROXIMATE(op, defined, result) EXPECT_NEAR(op, defined, result, nearly_rounded)

static void check(burin_op op, const burin_value *operands, bool defined, double expected,
                  double ulps)
{
    burin_format format = operands->format;
    bool is_test = burin_op_table[op].signature[0] == 'b';
    burin_value result = scalar(is_test ? (burin_format){.bits = 1} : format, 0);
    burin_eval_status outcome = burin_evaluate(op, operands, &result, BURIN_TO_NEAREST_EVEN);
    uint64_t bits = result.components[0][0];
    bool right =
        is_test ? bits == (expected != 0)
                : is_within(format, bits, expected, ulps) && (outcome.made_nan || !isnan(expected));
    if (has_value(outcome) != defined || (defined && !right))
        fail_msg("%s at %d bits of %a, %a gives %" PRIx64 " (has a value: %d), not %a",
                 burin_op_table[op].name, format.bits, decode(format, operands[0].components[0][0]),
                 decode(format, operands[1].components[0][0]), bits, has_value(outcome), expected);
}

static bool are_opposite_zeros(double a, double b)
{
    return a == b && !signbit(a) != !signbit(b);
}

static void check_exact(const burin_value *operands, double a, double b, double c)
{
    burin_format format = operands->format;
    EXPECT(FNEG, -a);
    EXPECT(FABS, fabs(a));
    EXPECT(FADD, a + b);
    EXPECT(FSUB, a - b);
    EXPECT(FMUL, a * b);
    EXPECT_IF(FDIV, b != 0, a / b);
    EXPECT_IF(SQRT, !(a < 0), sqrt(a));
    APPROXIMATE(FFMA, true, fma(a, b, c));
    EXPECT_NEAR(RSQRT, !(a <= 0), 1 / sqrt(a), nearly_rounded);

    EXPECT(FLOOR, floor(a));
    EXPECT(CEIL, ceil(a));
    EXPECT(TRUNC, trunc(a));
    EXPECT(ROUND_EVEN, nearbyint(a));
    EXPECT_IF(ROUND, fabs(fmod(a, 1)) != 0.5, round(a));
    EXPECT_IF(FRACT, encode(format, a - floor(a)) != encode(format, 1), a - floor(a));
    EXPECT_IF(FSIGN, !isnan(a) && !are_opposite_zeros(a, 0), (a > 0) - (a < 0));
    EXPECT(STEP, !(b < a));

    bool clear = !are_opposite_zeros(a, b);
    EXPECT_IF(FMIN, clear && !isunordered(a, b), fmin(a, b));
    EXPECT_IF(FMAX, clear && !isunordered(a, b), fmax(a, b));
    EXPECT_IF(NMIN, clear, fmin(a, b));
    EXPECT_IF(NMAX, clear, fmax(a, b));
    clear = clear && !are_opposite_zeros(fmax(a, b), c);
    EXPECT_IF(FCLAMP, clear && b <= c && !isnan(a), fmin(fmax(a, b), c));
    EXPECT_IF(NCLAMP, clear && !(b > c), fmin(fmax(a, b), c));

    bool unordered = isunordered(a, b);
    EXPECT(FEQ, a == b);
    EXPECT(FNE, islessgreater(a, b));
    EXPECT(FLT, a < b);
    EXPECT(FLE, a <= b);
    EXPECT(FGT, a > b);
    EXPECT(FGE, a >= b);
    EXPECT(FUEQ, unordered || a == b);
    EXPECT(FUNE, a != b);
    EXPECT(FULT, unordered || a < b);
    EXPECT(FULE, unordered || a <= b);
    EXPECT(FUGT, unordered || a > b);
    EXPECT(FUGE, unordered || a >= b);
    EXPECT(IS_NAN, isnan(a) != 0);
    EXPECT(IS_INF, isinf(a) != 0);
}

static void check_transcendentals(const burin_value *operands, double a, double b)
{
    APPROXIMATE(RADIANS, true, a * pi / 180);
    APPROXIMATE(DEGREES, true, a * 180 / pi);
    bool reducible = !(fabs(a) > 0x1p40);
    APPROXIMATE(SIN, reducible, sin(a));
    APPROXIMATE(COS, reducible, cos(a));
    APPROXIMATE(TAN, reducible, tan(a));
    APPROXIMATE(ASIN, !(fabs(a) > 1), asin(a));
    APPROXIMATE(ACOS, !(fabs(a) > 1), acos(a));
    APPROXIMATE(ATAN, true, atan(a));
    APPROXIMATE(SINH, true, sinh(a));
    APPROXIMATE(COSH, true, cosh(a));
    APPROXIMATE(TANH, true, tanh(a));
    APPROXIMATE(ASINH, true, asinh(a));
    APPROXIMATE(ACOSH, !(a < 1), acosh(a));
    APPROXIMATE(ATANH, !(fabs(a) >= 1), atanh(a));
    APPROXIMATE(EXP, true, exp(a));
    APPROXIMATE(EXP2, true, exp2(a));
    APPROXIMATE(LOG, !(a <= 0), log(a));
    APPROXIMATE(LOG2, !(a <= 0), log2(a));
    /* C gives values to some cases of these, such as pow(1, NaN), that Vulkan leaves as NaN. */
    if (!isfinite(a) || !isfinite(b))
        return;
    APPROXIMATE(ATAN2, a != 0 || b > 0 || (b < 0 && !signbit(a)), atan2(a, b));
    APPROXIMATE(POW, !signbit(a) && (a > 0 || b > 0), pow(a, b));
}

static void check_to_integer(const burin_value *operand, double a, uint8_t width)
{
    burin_value result = scalar((burin_format){.bits = width}, 0);
    bool fits = trunc(a) >= 0 && a < ldexp(1, width);
    assert_int_equal(has_value(burin_evaluate(BURIN_OP_F2U, operand, &result, 0)), fits);
    assert_true(!fits || result.components[0][0] == (uint64_t)a);
    fits = trunc(a) >= -ldexp(1, width - 1) && a < ldexp(1, width - 1);
    assert_int_equal(has_value(burin_evaluate(BURIN_OP_F2S, operand, &result, 0)), fits);
    assert_true(!fits || result.components[0][0] == low_bits((uint64_t)(int64_t)a, width));
}

static void check_splitting(const burin_value *operand, double a)
{
    burin_format format = operand->format;
    burin_value parts[] = {*operand, *operand};
    double whole = 0;
    assert_true(has_value(burin_evaluate(BURIN_OP_MODF, operand, parts, 0)));
    assert_int_equal(parts[0].components[0][0], encode(format, modf(a, &whole)));
    assert_int_equal(parts[1].components[0][0], encode(format, whole));

    int exponent = 0;
    parts[1].format = (burin_format){.bits = 32};
    assert_true(has_value(burin_evaluate(BURIN_OP_FREXP, operand, parts, 0)));
    assert_int_equal(parts[0].components[0][0], encode(format, frexp(a, &exponent)));
    assert_int_equal(parts[1].components[0][0], (uint32_t)exponent);
    check(BURIN_OP_LDEXP, parts,
          exponent >= ilogb(decode(format, UINT64_C(1) << format.fraction_bits)), a, 0);
}

/* Wherever they have a value, it is the true remainder. */
static unsigned check_remainders(const burin_value *operands, double a, double b)
{
    burin_format format = operands->format;
    double rest = fmod(a, b);
    const double expected[] = {rest, rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest};
    const burin_op ops[] = {BURIN_OP_FREM, BURIN_OP_FMOD};
    unsigned checked = 0;
    for (size_t i = 0; i < COUNT(ops); i++) {
        burin_value result = *operands;
        burin_eval_status outcome = burin_evaluate(ops[i], operands, &result, 0);
        if (!has_value(outcome) || outcome.made_nan)
            continue;
        assert_true(decode(format, result.components[0][0]) ==
                    decode(format, encode(format, expected[i])));
        checked++;
    }
    return checked;
}

static void scalars_agree(void **unused)
{
    (void)unused;
    unsigned remainders = 0;
    for (unsigned trial = 0; trial < COUNT(formats) * TRIALS; trial++) {
        burin_format format = formats[trial % COUNT(formats)];
        burin_value operands[3];
        double x[COUNT(operands)];
        for (size_t i = 0; i < COUNT(operands); i++) {
            operands[i] =
                i && random_bits() % 16 == 0 ? operands[0] : scalar(format, random_float(format));
            x[i] = decode(format, operands[i].components[0][0]);
        }
        check_exact(operands, x[0], x[1], x[2]);
        if (format.bits < 64)
            check_transcendentals(operands, x[0], x[1]);
        for (unsigned width = 8; width <= 64; width *= 2)
            check_to_integer(operands, x[0], (uint8_t)width);
        if (isfinite(x[0]))
            check_splitting(operands, x[0]);
        remainders += check_remainders(operands, x[0], x[1]);
    }
    assert_true(remainders > COUNT(formats) * TRIALS);
}

static void angles_reduce_near_multiples_of_half_pi(void **unused)
{
    (void)unused;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        double quarters = (double)(random_bits() >> (25 + trial % 39));
        burin_value operands[2] = {scalar(BURIN_FLOAT32, encode(BURIN_FLOAT32, quarters * pi / 2))};
        double a = decode(BURIN_FLOAT32, operands->components[0][0]);
        APPROXIMATE(SIN, true, sin(a));
        APPROXIMATE(COS, true, cos(a));
    }
}

/* The diagonal outweighs the rest, so it is far from singular. */
static burin_value random_matrix(burin_format format, uint8_t size)
{
    burin_value matrix = {.format = format, .rows = size, .columns = size};
    for (unsigned column = 0; column < size; column++)
        for (unsigned row = 0; row < size; row++)
            matrix.components[column][row] =
                encode(format, (double)(random_bits() % 2001) / 1000 - 1 + (row == column ? 5 : 0));
    return matrix;
}

static void inverses_give_the_identity(void **unused)
{
    (void)unused;
    for (unsigned trial = 0; trial < 300; trial++) {
        burin_format format = formats[1 + trial % 2];
        uint8_t size = (uint8_t)(2 + trial % 3);
        burin_value matrix = random_matrix(format, size);
        burin_value inverse = matrix;
        assert_true(has_value(burin_evaluate(BURIN_OP_MATRIX_INVERSE, &matrix, &inverse, 0)));
        for (unsigned at = 0; at < size * size; at++) {
            double error = at / size == at % size ? -1 : 0;
            for (unsigned k = 0; k < size; k++)
                error += decode(format, matrix.components[k][at % size]) *
                         decode(format, inverse.components[at / size][k]);
            assert_true(fabs(error) < ldexp(8, -format.fraction_bits));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_agree),
        cmocka_unit_test(angles_reduce_near_multiples_of_half_pi),
        cmocka_unit_test(inverses_give_the_identity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
