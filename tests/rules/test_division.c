/* div-by-constant against the division that it replaces: for every 8-bit pair of numbers, and at
 * greater widths for awkward and random ones. The two lanes have different divisors. */
#include "passes/passes.h"
#include "straight_line.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const burin_op divisions[] = {BURIN_OP_UDIV, BURIN_OP_UMOD, BURIN_OP_SDIV, BURIN_OP_SREM,
                                     BURIN_OP_SMOD};

static uint64_t awkward(uint64_t *state, unsigned width)
{
    const uint64_t dice = next_random(state);
    const uint64_t shift = dice % width;
    const uint64_t near = dice >> 8 & 1 ? (UINT64_C(1) << shift) + (dice >> 16) % 3 - 1
                                        : next_random(state) >> (64 - width + shift);
    return burin_truncate_bits(burin_negate_if(dice >> 9 & 1, near), width);
}

/* A multiplier that is too coarse first fails next to the largest multiples of the divisor. */
static uint64_t dividend_for(uint64_t *state, unsigned width, uint64_t divisor, unsigned index)
{
    const uint64_t most = burin_truncate_bits(UINT64_MAX, width - (index & 1));
    if (width == 8)
        return index;
    if (index >= 12 || !divisor)
        return awkward(state, width);
    return burin_negate_if(index & 2, most - most % divisor + index / 4 - 1);
}

static void check(burin_context *context, burin_op op, unsigned width, uint64_t first,
                  uint64_t second)
{
    static run after;
    burin_module *m = parse(context,
                            "$T = vector<u%u, 2>\nfunc @f(%%a: $T) -> $T {\n"
                            "%%q = %s %%a, $T(0x%" PRIx64 ", 0x%" PRIx64 ")\nreturn %%q\n}",
                            width, burin_op_table[op].name, first, second);
    assert_non_null(m);
    burin_pass_context *c = burin_pass_context_of(context);
    assert_int_equal(burin_div_by_constant(c, burin_div_by_constant_defaults(c)), first && second);
    uint64_t state = first;
    for (unsigned i = 0; i < (width == 8 ? 256 : 48); i++) {
        const uint64_t a = burin_truncate_bits(dividend_for(&state, width, first, i), width);
        const burin_format format = {.bits = (uint8_t)width};
        const burin_value operands[] = {{format, 2, 1, {{a, a}}},
                                        {format, 2, 1, {{first, second}}}};
        burin_value wanted = operands[0];
        if (burin_evaluate(op, operands, &wanted, BURIN_TO_NEAREST_EVEN).undefined)
            continue;
        run_function(m, &a, 0xbad, &after);
        assert_memory_equal(after.values[after.returned].components[0], wanted.components[0],
                            2 * sizeof(uint64_t));
    }
}

static void quotients_and_remainders_are_kept(void **unused)
{
    (void)unused;
    burin_context *context = burin_context_create(NULL);
    uint64_t state = 1;
    for (unsigned width = 8; width <= 64; width *= 2)
        for (unsigned i = 0; i < 256 * 5; i++) {
            const uint64_t divisor = width == 8 || i < 100 ? i / 5 : awkward(&state, width);
            check(context, divisions[i % 5], width, divisor, divisor);
            check(context, divisions[i % 5], width, divisor, awkward(&state, width));
        }
    burin_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(quotients_and_remainders_are_kept)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
