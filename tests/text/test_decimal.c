/* Decimals against the C library's, which glibc rounds correctly. */
#include "support/decimal.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { TRIALS = 3000 };

static const burin_float_format f16 = {5, 10, false};
static const burin_float_format f32 = {8, 23, false};
static const burin_float_format f64 = {11, 52, false};
static const burin_float_format bf16 = {8, 7, false};
static const burin_float_format f8e4m3 = {4, 3, true};
static const burin_float_format f8e5m2 = {5, 2, false};

static uint64_t random_bits(uint64_t *seed)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return *seed ^ *seed >> 32;
}

static uint64_t bits_of(burin_float_format format, const char *text)
{
    uint64_t bits = 0;
    if (!burin_read_decimal(format, text, strlen(text), &bits))
        fail_msg("%s is refused", text);
    return bits;
}

static bool is_refused(burin_float_format format, const char *text)
{
    uint64_t bits = 0;
    return !burin_read_decimal(format, text, strlen(text), &bits);
}

static void check_against_library(const char *text)
{
    union {
        float value;
        uint32_t bits;
    } narrow = {strtof(text, NULL)};
    union {
        double value;
        uint64_t bits;
    } wide = {strtod(text, NULL)};
    if (isinf(narrow.value) ? !is_refused(f32, text) : bits_of(f32, text) != narrow.bits)
        fail_msg("%s as f32", text);
    if (isinf(wide.value) ? !is_refused(f64, text) : bits_of(f64, text) != wide.bits)
        fail_msg("%s as f64", text);
}

/* False for a NaN that has no decimal. */
static bool check_round_trip(burin_float_format format, uint64_t bits)
{
    char text[BURIN_DECIMAL_SIZE];
    if (!burin_write_decimal(format, bits, text))
        return false;
    assert_int_equal(bits_of(format, text), bits);
    return true;
}

static unsigned count_decimals(burin_float_format format)
{
    unsigned count = 0;
    for (uint64_t bits = 0; bits >> (1 + format.exponent_bits + format.fraction_bits) == 0; bits++)
        count += check_round_trip(format, bits);
    return count;
}

static void test_every_narrow_float(void **state)
{
    (void)state;
    /* All but the NaNs, of which one of each sign is `nan`. */
    assert_int_equal(count_decimals(f16), 65536 - 2 * 1022);
    assert_int_equal(count_decimals(bf16), 65536 - 2 * 126);
    assert_int_equal(count_decimals(f8e5m2), 256 - 2 * 2);
    assert_int_equal(count_decimals(f8e4m3), 256);
}

static void test_random_floats(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        check_round_trip(f32, random_bits(&seed) & UINT32_MAX);
        check_round_trip(f64, random_bits(&seed));
        char text[64];
        int range = i % 2 ? 70 : 350;
        int power = (int)(random_bits(&seed) % (uint64_t)(2 * range)) - range;
        snprintf(text, sizeof text, "%llue%d", (unsigned long long)(random_bits(&seed) >> i % 64),
                 power);
        check_against_library(text);
    }
}

/* Halfway between two floats, and past it by a digit beyond those that are kept. */
static void test_ties(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS / 10; i++) {
        float below = ldexpf((float)(random_bits(&seed) & 0xFFFFFF), i % 250 - 149);
        char text[1000];
        int length = snprintf(text, sizeof text, "%.900f",
                              ((double)below + nextafterf(below, INFINITY)) / 2);
        check_against_library(text);
        text[length - 1] = '1';
        check_against_library(text);
    }
    /* By way of a wider float, the second would be rounded twice, to the first. */
    assert_int_equal(bits_of(f16, "1.00048828125"), 0x3c00);
    assert_int_equal(bits_of(f16, "1.00048828125000000000000001"), 0x3c01);
}

static void test_limits(void **state)
{
    (void)state;
    const char *const edges[] = {"1.7976931348623158e308",
                                 "1.7976931348623159e308",
                                 "2.4703282292062327e-324",
                                 "2.4703282292062328e-324",
                                 "3.4028235e38",
                                 "3.4028236e38",
                                 "1e99999999999999999999",
                                 "-1e-99999999999999999999",
                                 "0e99999999999999999999",
                                 "007."};
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++)
        check_against_library(edges[i]);
    assert_int_equal(bits_of(f16, "65519"), 0x7bff);
    assert_true(is_refused(f16, "65520"));
    assert_int_equal(bits_of(f8e4m3, "448"), 0x7e);
    assert_true(is_refused(f8e4m3, "480"));
    assert_true(is_refused(f8e4m3, "inf"));
    const char *const malformed[] = {"", "-", "1e", "1e+", "1.2.3", "1,5", "1f", "infinity"};
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++)
        assert_true(is_refused(f32, malformed[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_narrow_float),
        cmocka_unit_test(test_random_floats),
        cmocka_unit_test(test_ties),
        cmocka_unit_test(test_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
