/* Integer operations at every width, against 128-bit arithmetic in which nothing wraps. */
#include "host.h"

__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 unsigned_wide;

enum { TRIALS = 4000 };

static const uint8_t widths[] = {8, 16, 32, 64};

static wide power(unsigned exponent)
{
    return (wide)1 << exponent;
}

static wide as_signed(uint64_t bits, unsigned width)
{
    return bits >= power(width - 1) ? bits - power(width) : bits;
}

static wide floor_divide(wide a, wide b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static wide clamp(wide x, wide low, wide high)
{
    return x < low ? low : x > high ? high : x;
}

static int highest_bit(uint64_t bits)
{
    return bits ? 63 - __builtin_clzll(bits) : -1;
}

static uint64_t reversed(uint64_t bits, unsigned width)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < width; i++, bits /= 2)
        result = result * 2 + bits % 2;
    return result;
}

static uint64_t field(uint64_t base, uint64_t offset, uint64_t count)
{
    return (uint64_t)(base / power(offset) % power(count));
}

/* `result` and `second` are evaluated only if the operation is `defined`. */
#define EXPECT_PAIR(op, defined, result, second)                                                   \
    check(BURIN_OP_##op, operands, width, defined, (defined) ? (uint64_t)(result) : 0,             \
          (uint64_t)(second))
#define EXPECT_IF(op, defined, result) EXPECT_PAIR(op, defined, result, 0)
#define EXPECT(op, result) EXPECT_IF(op, true, result)

static void check(burin_op op, const burin_value *operands, unsigned width, bool defined,
                  uint64_t first, uint64_t second)
{
    burin_format format = {.bits = burin_op_table[op].signature[0] == 'b' ? 1 : (uint8_t)width};
    burin_value results[] = {scalar(format, 0), scalar(format, 0)};
    burin_eval_status outcome = burin_evaluate(op, operands, results, BURIN_TO_NEAREST_EVEN);
    bool right = results[0].components[0][0] == low_bits(first, width) &&
                 results[1].components[0][0] == low_bits(second, width);
    if (outcome.undefined == defined || outcome.unspecified || (defined && !right))
        fail_msg("%s at %u bits is wrong for %" PRIx64 " %" PRIx64 " %" PRIx64,
                 burin_op_table[op].name, width, operands[0].components[0][0],
                 operands[1].components[0][0], operands[2].components[0][0]);
}

static void check_scalars(unsigned width)
{
    burin_value operands[BURIN_MAX_OPERANDS];
    for (size_t i = 0; i < COUNT(operands); i++)
        operands[i] = scalar((burin_format){.bits = (uint8_t)width}, random_integer(width));
    uint64_t a = operands[0].components[0][0];
    uint64_t b = operands[1].components[0][0];
    uint64_t c = operands[2].components[0][0];
    uint64_t d = operands[3].components[0][0];
    wide x = as_signed(a, width);
    wide y = as_signed(b, width);
    wide z = as_signed(c, width);

    EXPECT(INEG, -x);
    EXPECT(INOT, -x - 1);
    EXPECT(IADD, x + y);
    EXPECT(ISUB, x - y);
    EXPECT(IMUL, x * y);
    EXPECT(IAND, a & b);
    EXPECT(IOR, a | b);
    EXPECT(IXOR, a ^ b);
    bool divisible = y != 0 && x / y < power(width - 1);
    EXPECT_IF(UDIV, b != 0, a / b);
    EXPECT_IF(UMOD, b != 0, a % b);
    EXPECT_IF(SDIV, divisible, x / y);
    EXPECT_IF(SREM, divisible, x % y);
    EXPECT_IF(SMOD, divisible, x - y * floor_divide(x, y));
    EXPECT_IF(SHL, b < width, x * power(b));
    EXPECT_IF(USHR, b < width, a / power(b));
    EXPECT_IF(SSHR, b < width, floor_divide(x, power(b)));

    EXPECT_PAIR(IADD_CARRY, true, x + y, ((wide)a + b) / power(width));
    EXPECT_PAIR(ISUB_BORROW, true, x - y, (wide)a - b < 0);
    EXPECT_PAIR(UMUL_EXTENDED, true, x * y, (unsigned_wide)a * b >> width);
    EXPECT_PAIR(SMUL_EXTENDED, true, x * y, floor_divide(x * y, power(width)));

    EXPECT_IF(BITFIELD_UEXTRACT, (wide)b + c <= width, field(a, b, c));
    EXPECT_IF(BITFIELD_SEXTRACT, (wide)b + c <= width, c ? as_signed(field(a, b, c), c) : 0);
    EXPECT_IF(BITFIELD_INSERT, (wide)c + d <= width,
              a + ((wide)field(b, 0, d) - field(a, c, d)) * power(c));
    EXPECT(BIT_REVERSE, reversed(a, width));
    EXPECT(BIT_COUNT, __builtin_popcountll(a));
    EXPECT(FIND_LSB, a ? __builtin_ctzll(a) : -1);
    EXPECT(FIND_UMSB, highest_bit(a));
    EXPECT(FIND_SMSB, highest_bit((uint64_t)(x < 0 ? -x - 1 : x)));

    EXPECT(IABS, x < 0 ? -x : x);
    EXPECT(ISIGN, clamp(x, -1, 1));
    EXPECT(UMIN, a < b ? a : b);
    EXPECT(UMAX, a > b ? a : b);
    EXPECT(SMIN, x < y ? x : y);
    EXPECT(SMAX, x > y ? x : y);
    EXPECT_IF(UCLAMP, b <= c, clamp(a, b, c));
    EXPECT_IF(SCLAMP, y <= z, clamp(x, y, z));

    EXPECT(IEQ, a == b);
    EXPECT(INE, a != b);
    EXPECT(ULT, a < b);
    EXPECT(ULE, a <= b);
    EXPECT(UGT, a > b);
    EXPECT(UGE, a >= b);
    EXPECT(SLT, x < y);
    EXPECT(SLE, x <= y);
    EXPECT(SGT, x > y);
    EXPECT(SGE, x >= y);

    width = widths[random_bits() % COUNT(widths)];
    EXPECT(U2U, a);
    EXPECT(S2S, x);
}

static void scalars_agree(void **unused)
{
    (void)unused;
    for (unsigned trial = 0; trial < COUNT(widths) * TRIALS; trial++)
        check_scalars(widths[trial % COUNT(widths)]);
}

/* `size` is the width of a factor; 0 rows mean four bytes in a scalar. */
static void check_dot(burin_op plain, burin_op saturating, const bool is_signed[2], unsigned size,
                      unsigned rows, unsigned width)
{
    burin_value operands[3] = {[2] = scalar((burin_format){.bits = (uint8_t)width}, 0)};
    for (int side = 0; side < 2; side++)
        operands[side] = (burin_value){.format.bits = (uint8_t)(rows ? size : 32),
                                       .rows = (uint8_t)(rows ? rows : 1),
                                       .columns = 1};
    uint64_t wrapped = 0;
    wide gains = 0;
    wide losses = 0;
    for (unsigned k = 0; k < (rows ? rows : 4); k++) {
        wide factors[2];
        for (int side = 0; side < 2; side++) {
            uint64_t bits = random_integer(size);
            operands[side].components[0][rows ? k : 0] |= bits << (rows ? 0 : 8 * k);
            factors[side] = is_signed[side] ? as_signed(bits, size) : bits;
        }
        wrapped += (uint64_t)factors[0] * (uint64_t)factors[1];
        wide term = 0;
        if (__builtin_mul_overflow(factors[0], factors[1], &term))
            term = power(100);
        *(term < 0 ? &losses : &gains) += clamp(term, -power(100), power(100));
    }
    uint64_t start = operands[2].components[0][0] = random_integer(width);
    wide least = is_signed[0] ? -power(width - 1) : 0;
    wide most = least + power(width) - 1;
    wide total = gains + losses + (is_signed[0] ? as_signed(start, width) : start);
    check(plain, operands, width, true, wrapped, 0);
    check(saturating, operands, width, gains <= most && losses >= least,
          (uint64_t)clamp(total, least, most), 0);
}

static void dot_products_agree(void **unused)
{
    (void)unused;
    for (unsigned trial = 0; trial < 4 * TRIALS; trial++) {
        unsigned rows = trial % 4 ? trial % 4 + 1 : 0;
        unsigned narrow = rows ? random_bits() % COUNT(widths) : 0;
        unsigned size = widths[narrow];
        unsigned width = widths[narrow + random_bits() % (COUNT(widths) - narrow)];
        check_dot(BURIN_OP_UDOT, BURIN_OP_UDOT_ACC_SAT, (bool[]){false, false}, size, rows, width);
        check_dot(BURIN_OP_SDOT, BURIN_OP_SDOT_ACC_SAT, (bool[]){true, true}, size, rows, width);
        check_dot(BURIN_OP_SUDOT, BURIN_OP_SUDOT_ACC_SAT, (bool[]){true, false}, size, rows, width);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_agree),
        cmocka_unit_test(dot_products_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
