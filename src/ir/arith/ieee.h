/* IEEE 754 arithmetic in integers, for every format. It never touches the host's floating-point
 * unit, so neither the host nor the caller's modes can change a result. Floats are passed as their
 * bits. Each primitive rounds once, keeps denormals, and returns one NaN for all. */
#ifndef BURIN_IR_ARITH_IEEE_H
#define BURIN_IR_ARITH_IEEE_H

#include "ir/arith/integer.h"

/* How a scalar is stored. A boolean is an integer of one bit. */
typedef struct burin_format {
    uint8_t bits;
    uint8_t fraction_bits; /* 0 unless it is a float. */
} burin_format;

#define BURIN_FLOAT16 ((burin_format){16, 10})
#define BURIN_FLOAT32 ((burin_format){32, 23})
#define BURIN_FLOAT64 ((burin_format){64, 52})
#define BURIN_BFLOAT16 ((burin_format){16, 7})
#define BURIN_FLOAT8_E5M2 ((burin_format){8, 2})
#define BURIN_FLOAT8_E4M3 ((burin_format){8, 3}) /* Has no infinity: it overflows to NaN. */

/* In a set of formats, IEEE's are their widths, 16, 32 and 64, and the others share this bit. */
enum { BURIN_ENCODED_FORMATS = 1 };

typedef enum burin_rounding { BURIN_TO_NEAREST_EVEN, BURIN_TOWARD_ZERO } burin_rounding;

/* The rounding mode, and the exception flags that the primitives have raised. */
typedef struct burin_float_state {
    burin_rounding rounding;
    uint8_t rounded;   /* The set of formats in which a result was not exact. */
    uint8_t denormals; /* The set in which an operand or a result was denormal. */
    bool made_nan;
    bool left_range; /* A result overflowed, or lost bits by underflow. */

    /* The weights of the highest and lowest bits set in any result, as powers of two. */
    bool has_span;
    int highest, lowest;
} burin_float_state;

/* IEEE's format of 16, 32 or 64 bits. */
static inline burin_format burin_ieee_format(unsigned bits)
{
    return bits == 16 ? BURIN_FLOAT16 : bits == 32 ? BURIN_FLOAT32 : BURIN_FLOAT64;
}

/* Returns the bit that stands for a format in a set of formats, or 0 for an integer. */
static inline uint8_t burin_format_set(burin_format format)
{
    if (!format.fraction_bits)
        return 0;
    return format.fraction_bits >= BURIN_FLOAT16.fraction_bits ? format.bits
                                                               : BURIN_ENCODED_FORMATS;
}

/* Returns the format's exponent bias. */
static inline int burin_float_bias(burin_format format)
{
    return (1 << (format.bits - format.fraction_bits - 2)) - 1;
}

static inline uint64_t burin_float_negate(burin_format format, uint64_t a)
{
    return a ^ UINT64_C(1) << (format.bits - 1);
}

static inline uint64_t burin_float_abs(burin_format format, uint64_t a)
{
    return burin_truncate_bits(a, format.bits - 1U);
}

bool burin_float_is_nan(burin_format format, uint64_t a);

/* Records a number that no primitive has computed as if one had. A NaN is not recorded. */
void burin_float_observe(burin_float_state *state, burin_format format, uint64_t a);

/* Returns the burin_order of `a` to `b`. */
unsigned burin_float_compare(burin_float_state *state, burin_format format, uint64_t a, uint64_t b);

/* The basic operations of IEEE 754. Each returns the bits of its rounded result, and raises flags
 * in `state`. */
uint64_t burin_float_add(burin_float_state *state, burin_format format, uint64_t a, uint64_t b);
uint64_t burin_float_subtract(burin_float_state *state, burin_format format, uint64_t a,
                              uint64_t b);
uint64_t burin_float_multiply(burin_float_state *state, burin_format format, uint64_t a,
                              uint64_t b);
uint64_t burin_float_divide(burin_float_state *state, burin_format format, uint64_t a, uint64_t b);
uint64_t burin_float_square_root(burin_float_state *state, burin_format format, uint64_t a);

/* Returns a * b + c, rounded once. */
uint64_t burin_float_fused(burin_float_state *state, burin_format format, uint64_t a, uint64_t b,
                           uint64_t c);

/* Whole numbers, as floats. The nearest is even on a tie. These do not count as rounding. */
uint64_t burin_float_whole_below(burin_float_state *state, burin_format format, uint64_t a);
uint64_t burin_float_whole_nearest(burin_float_state *state, burin_format format, uint64_t a);

/* a * 2^power, for a signed power. */
uint64_t burin_float_scale(burin_float_state *state, burin_format format, uint64_t a,
                           uint64_t power);

/* The signed power of two that divides `a` into [0.5, 1); 0 if there is none. */
uint64_t burin_float_exponent(burin_float_state *state, burin_format format, uint64_t a);

/* Returns `a`, a float of format `from`, rounded to format `to`. */
uint64_t burin_float_convert(burin_float_state *state, burin_format to, burin_format from,
                             uint64_t a);

/* These two return a 64-bit integer, rounded to the format. */
uint64_t burin_float_from_unsigned(burin_float_state *state, burin_format format, uint64_t a);
uint64_t burin_float_from_signed(burin_float_state *state, burin_format format, uint64_t a);

/* The low 64 bits of the whole part; 0 if `a` is not finite. */
uint64_t burin_float_to_integer(burin_float_state *state, burin_format format, uint64_t a);

/* The number nearest to a 64-bit float. */
uint64_t burin_float_literal(burin_format format, uint64_t a);

#endif
