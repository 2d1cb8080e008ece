/* The IEEE primitives against the host's arithmetic, bit for bit, in both rounding modes. */
#include "host.h"

#include <fenv.h>

enum { TRIALS = 30000 };

typedef enum primitive {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    SQUARE_ROOT,
    FUSED,
    WHOLE_BELOW,
    PRIMITIVE_COUNT
} primitive;

static const int host_modes[] = {
    [BURIN_TO_NEAREST_EVEN] = FE_TONEAREST, [BURIN_TOWARD_ZERO] = FE_TOWARDZERO};

static const burin_format formats[] = {{64, 52}, {32, 23}, {16, 10}, {16, 7}, {8, 2}, {8, 3}};
enum { IEEE_FORMATS = 3 };

static uint64_t ours(primitive which, burin_float_state *state, burin_format format,
                     const uint64_t *x)
{
    switch (which) {
    case ADD:
        return burin_float_add(state, format, x[0], x[1]);
    case SUBTRACT:
        return burin_float_subtract(state, format, x[0], x[1]);
    case MULTIPLY:
        return burin_float_multiply(state, format, x[0], x[1]);
    case DIVIDE:
        return burin_float_divide(state, format, x[0], x[1]);
    case SQUARE_ROOT:
        return burin_float_square_root(state, format, x[0]);
    case FUSED:
        return burin_float_fused(state, format, x[0], x[1], x[2]);
    default:
        return burin_float_whole_below(state, format, x[0]);
    }
}

static double in_double(primitive which, const volatile double *x)
{
    switch (which) {
    case ADD:
        return x[0] + x[1];
    case SUBTRACT:
        return x[0] - x[1];
    case MULTIPLY:
        return x[0] * x[1];
    case DIVIDE:
        return x[0] / x[1];
    case SQUARE_ROOT:
        return sqrt(x[0]);
    case FUSED:
        return fma(x[0], x[1], x[2]);
    default:
        return floor(x[0]);
    }
}

/* For a narrower format, a double is rounded to odd, which makes rounding it again harmless. */
static uint64_t hosts(primitive which, int mode, burin_format format, const uint64_t *x,
                      bool *inexact)
{
    volatile double operands[] = {decode(format, x[0]), decode(format, x[1]), decode(format, x[2])};
    fesetround(format.bits == 64 ? mode : FE_TOWARDZERO);
    feclearexcept(FE_INEXACT);
    volatile double wide = in_double(which, operands);
    *inexact = which != WHOLE_BELOW && fetestexcept(FE_INEXACT);
    if (format.bits < 64 && *inexact)
        wide = decode(BURIN_FLOAT64, encode(BURIN_FLOAT64, wide) | 1);
    fesetround(mode);
    uint64_t bits = encode(format, wide);
    fesetround(FE_TONEAREST);
    *inexact |= !isnan(wide) && decode(format, bits) != wide;
    return bits;
}

static void check_arithmetic(primitive which, burin_rounding rounding, burin_format format)
{
    uint64_t x[] = {random_float(format), random_float(format), random_float(format)};
    if (which == FUSED && random_bits() % 2) /* Cancel all but the product's error. */
        x[2] = encode(format, -decode(format, x[0]) * decode(format, x[1]));
    bool inexact = false;
    uint64_t expected = hosts(which, host_modes[rounding], format, x, &inexact);
    burin_float_state state = {.rounding = rounding};
    uint64_t got = ours(which, &state, format, x);
    if (!same_float(format, got, expected) || state.rounded != (inexact ? format.bits : 0) ||
        state.made_nan != (isnan(decode(format, expected)) != 0))
        fail_msg("primitive %d, rounding %d, f%d: %" PRIx64 " %" PRIx64 " %" PRIx64
                 " gives %" PRIx64 ", not %" PRIx64 ", or the wrong record",
                 which, rounding, format.bits, x[0], x[1], x[2], got, expected);
}

static void arithmetic_rounds_once(void **unused)
{
    (void)unused;
    for (primitive which = ADD; which < PRIMITIVE_COUNT; which++)
        for (unsigned trial = 0; trial < 2 * IEEE_FORMATS * TRIALS; trial++)
            check_arithmetic(which, trial % 2, formats[trial / 2 % IEEE_FORMATS]);
}

static void check_conversion(burin_format to, burin_format from, uint64_t a)
{
    double x = decode(from, a);
    for (burin_rounding rounding = 0; rounding < COUNT(host_modes); rounding++) {
        fesetround(host_modes[rounding]);
        uint64_t expected = encode(to, x);
        fesetround(FE_TONEAREST);
        burin_float_state state = {.rounding = rounding};
        uint64_t got = burin_float_convert(&state, to, from, a);
        if (!same_float(to, got, expected))
            fail_msg("%a becomes %" PRIx64 ", not %" PRIx64, x, got, expected);
        assert_int_equal(state.rounded != 0, isfinite(x) && decode(to, got) != x);
    }
}

static void formats_convert_to_each_other(void **unused)
{
    (void)unused;
    for (size_t to = 0; to < COUNT(formats); to++)
        for (size_t from = 0; from < COUNT(formats); from++) {
            bool exhaustive = formats[from].bits <= 16;
            uint64_t count = exhaustive ? UINT64_C(1) << formats[from].bits : TRIALS;
            for (uint64_t i = 0; i < count; i++)
                check_conversion(formats[to], formats[from],
                                 exhaustive ? i : random_float(formats[from]));
        }
}

static void integers_convert_to_floats(void **unused)
{
    (void)unused;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        burin_float_state state = {.rounding = trial % 2};
        volatile uint64_t a = random_integer(64);
        fesetround(host_modes[state.rounding]);
        volatile float single[] = {(float)a, (float)(int64_t)a};
        volatile double wide[] = {(double)a, (double)(int64_t)a};
        fesetround(FE_TONEAREST);
        assert_int_equal(burin_float_from_unsigned(&state, BURIN_FLOAT32, a),
                         encode(BURIN_FLOAT32, single[0]));
        assert_int_equal(burin_float_from_signed(&state, BURIN_FLOAT32, a),
                         encode(BURIN_FLOAT32, single[1]));
        assert_int_equal(burin_float_from_unsigned(&state, BURIN_FLOAT64, a),
                         encode(BURIN_FLOAT64, wide[0]));
        assert_int_equal(burin_float_from_signed(&state, BURIN_FLOAT64, a),
                         encode(BURIN_FLOAT64, wide[1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_rounds_once),
        cmocka_unit_test(formats_convert_to_each_other),
        cmocka_unit_test(integers_convert_to_floats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
