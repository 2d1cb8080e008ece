/* The proofs take range analysis at its word, so here each thing that it says of random expressions
 * is held against their values. An undefined result is random too. */
#include "analysis/ranges.h"
#include "straight_line.h"

#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PICK(state, array) (array)[next_random(state) % COUNT(array)]

enum { EXPRESSIONS = 6000, LENGTH = 8, INPUTS = 16 };

typedef struct family {
    const char *type;
    const char *const *steps; /* A stands for an earlier value, and K for a constant. */
    size_t step_count;
    const char *const *constants;
    size_t constant_count;
} family;

static const char *const integer_steps[] = {
    "iand A, A",      "iand A, K",   "ior A, A",        "ixor A, K",
    "iadd A, A",      "iadd A, K",   "imul A, A",       "imul A, K",
    "shl A, K",       "shl A, A",    "ushr A, K",       "ushr A, A",
    "sshr A, K",      "udiv A, K",   "umod A, K",       "sdiv A, K",
    "srem A, K",      "smod A, K",   "umin A, K",       "umax A, A",
    "smin A, A",      "smin A, K",   "smax A, K",       "uclamp A, K, K",
    "sclamp A, K, K", "bit_count A", "select %p, A, K", "bitfield_uextract A, K, K",
    "b2i %p",         "u2u %narrow", "s2s %narrow",     "isub A, K"};
static const char *const integers[] = {"0",  "1",  "2",  "3",   "4",  "7",  "8",
                                       "12", "31", "64", "127", "-1", "-8", "-128"};

static const char *const float_steps[] = {
    "fneg A",    "fabs A",    "fadd A, A",   "fadd A, K",    "fsub K, A",      "fsub A, A",
    "fmul A, A", "fmul A, K", "fmin A, K",   "fmax A, K",    "fmax A, A",      "nmin A, A",
    "nmax A, K", "floor A",   "ceil A",      "round_even A", "fclamp A, K, K", "nclamp A, K, K",
    "fsat A",    "fract A",   "signum A",    "step A, A",    "sqrt A",         "exp2 A",
    "b2f %p",    "length A",  "u2f %narrow", "s2f %narrow",  "min_num A, K",   "select %p, A, K"};
static const char *const floats[] = {"0.0",  "-0.0", "1.0",   "-1.0", "0.5",  "-0.25", "2.0",
                                     "-3.5", "3e38", "1e-44", "inf",  "-inf", "nan",   "8388607.5"};
static const uint32_t float_inputs[] = {0,          0x80000000, 0x3f800000, 0xbf800000, 0x3f800001,
                                        0x3e000000, 0xbe000000, 0x7f800000, 0xff800000, 0x7fc00000,
                                        1,          0x80000001, 0x7f7fffff, 0x40200000, 0xc0200000};

static burin_module *random_function(burin_context *context, const family *of, uint64_t *state)
{
    char body[2048];
    int length = 0;
    for (unsigned i = 2; i < LENGTH + 2; i++) {
        length += snprintf(body + length, 64, "%%%u: %s = ", i, of->type);
        for (const char *c = of->steps[next_random(state) % of->step_count]; *c; c++) {
            const uint64_t dice = next_random(state);
            if (*c == 'A')
                length += snprintf(body + length, 8, "%%%u", i - 1 - (unsigned)(dice % 5 % 3 % i));
            else if (*c == 'K')
                length += snprintf(body + length, 32, "%s %s", of->type,
                                   of->constants[dice % of->constant_count]);
            else
                body[length++] = *c;
        }
        body[length++] = '\n';
    }
    return parse(context, "func @f(%%0: %s, %%1: %s, %%p: bool, %%narrow: u16) {\n%.*s}", of->type,
                 of->type, length, body);
}

static unsigned true_facts(uint64_t bits)
{
    const uint32_t word = (uint32_t)bits;
    float x = 0;
    memcpy(&x, &word, sizeof x);
    return (x < 0 ? 0 : BURIN_NOT_NEGATIVE) | (x > 0 ? 0 : BURIN_NOT_POSITIVE) |
           (x > 1 ? 0 : BURIN_AT_MOST_ONE) | (x < -1 ? 0 : BURIN_AT_LEAST_MINUS_ONE) |
           (floorf(x) < x ? 0 : BURIN_INTEGRAL) | (isnan(x) ? 0 : BURIN_NUMBER) |
           (isfinite(x) ? BURIN_FINITE : 0);
}

/* Returns whether the analysis said anything. */
static bool check_value(const burin_module *m, burin_ref ref, uint64_t bits)
{
    const burin_type_info info = burin_value_info(m, ref);
    const unsigned facts = info.kind == BURIN_CLASS_FLOAT ? burin_float_facts_of(m, ref, 0) : 0;
    if (facts & ~true_facts(bits))
        fail_msg("%s gave 0x%" PRIx64 " against the facts 0x%x", burin_op_name(m, ref), bits,
                 facts);
    if (!burin_is_integer(info))
        return facts;
    const burin_bounds bounds = burin_bounds_of(m, ref, 0);
    if (bits > bounds.most || bits & ~bounds.may_set)
        fail_msg("%s gave 0x%" PRIx64 " against the bounds 0x%" PRIx64 " and 0x%" PRIx64,
                 burin_op_name(m, ref), bits, bounds.most, bounds.may_set);
    return bounds.most < burin_truncate_bits(UINT64_MAX, info.bits);
}

static unsigned check_function(const burin_module *m, bool of_floats, uint64_t *state)
{
    static run result;
    uint64_t arguments[5];
    for (unsigned i = 0; i < COUNT(arguments); i++) {
        const uint64_t dice = next_random(state);
        arguments[i] = dice & 1    ? next_random(state)
                       : of_floats ? PICK(state, float_inputs)
                                   : (dice >> 8) % 5 - 2;
    }
    run_function(m, arguments, arguments[4], &result);
    unsigned known = 0;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (burin_operand_count(burin_op_of(m, ref)))
                known += check_value(m, ref, result.values[ref].components[0][0]);
    return known;
}

static void check_family(family of)
{
    burin_context *context = burin_context_create(NULL);
    uint64_t state = 0;
    unsigned known = 0;
    for (unsigned i = 0; i < EXPRESSIONS; i++) {
        const burin_module *m = random_function(context, &of, &state);
        assert_non_null(m);
        for (unsigned k = 0; k < INPUTS; k++)
            known += check_function(m, of.type[0] == 'f', &state);
    }
    /* An analysis that knew nothing would never be wrong. */
    assert_true(known > EXPRESSIONS * LENGTH * INPUTS / 3);
    burin_context_destroy(context);
}

static void bounds_hold(void **unused)
{
    (void)unused;
    const char *const types[] = {"u8", "i32", "u64"};
    for (size_t i = 0; i < COUNT(types); i++)
        check_family(
            (family){types[i], integer_steps, COUNT(integer_steps), integers, COUNT(integers)});
}

static void facts_hold(void **unused)
{
    (void)unused;
    check_family((family){"f32", float_steps, COUNT(float_steps), floats, COUNT(floats)});
}

static void all_is_known_of_a_constant(void **unused)
{
    (void)unused;
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 1 << 13) {
        assert_int_equal(burin_facts_of_bits(32, bits), true_facts(bits));
        assert_int_equal(burin_facts_of_bits(32, bits + 1), true_facts(bits + 1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(bounds_hold), cmocka_unit_test(facts_hold),
                                       cmocka_unit_test(all_is_known_of_a_constant)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
