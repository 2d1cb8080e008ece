/* Converts in doubles, by the formulas of Vulkan's specification. */
#include "interp/texels.h"

#include "interp/host_floats.h"
#include "ir/arith/transcendental.h"

#include <math.h>

#define HALF BURIN_SCALAR(BURIN_CLASS_FLOAT, 2)

enum { SMALL_EXPONENT_BITS = 5, LEAST_EXPONENT = -14, HALF_SIGN = 0x8000 };

burin_scalar burin_texel_scalar(const burin_texel_layout *layout)
{
    return layout->numeric == BURIN_SINT   ? BURIN_SCALAR(BURIN_CLASS_SINT, 4)
           : layout->numeric == BURIN_UINT ? BURIN_U32
                                           : BURIN_F32;
}

static double largest_code(burin_numeric_format numeric, unsigned bits)
{
    return ldexp(1, (int)bits - burin_is_twos_complement(numeric)) - 1;
}

static double nearest(double real)
{
    return real - remainder(real, 1);
}

/* The C library's pow() differs between hosts. */
static double raised(double base, double exponent)
{
    const double log = burin_double_of_bits(burin_binary_log(burin_bits_of_double(base)));
    return burin_double_of_bits(burin_power_of_two(burin_bits_of_double(log * exponent)));
}

static double small_float_code(double real, unsigned bits)
{
    const int digits = (int)bits - SMALL_EXPONENT_BITS;
    const double infinity = ldexp(31, digits);
    if (isnan(real) || real == INFINITY)
        return infinity + (isnan(real) != 0);
    if (real <= 0)
        return 0;
    int power = LEAST_EXPONENT;
    while (real >= ldexp(2, power))
        power++;
    return fmin(ldexp(power - LEAST_EXPONENT, digits) + nearest(ldexp(real, digits - power)),
                infinity - 1);
}

static double code_of_real(burin_numeric_format numeric, unsigned bits, double real)
{
    const double largest = largest_code(numeric, bits);
    if (numeric == BURIN_SFLOAT)
        return (double)burin_from_real(HALF, real);
    if (numeric == BURIN_UFLOAT)
        return small_float_code(real, bits);
    real = isnan(real) ? 0 : real;
    if (!burin_is_normalized(numeric))
        return nearest(
            fmin(fmax(real, burin_is_twos_complement(numeric) ? -largest - 1 : 0), largest));
    real = fmin(fmax(real, numeric == BURIN_SNORM ? -1 : 0), 1);
    if (numeric == BURIN_SRGB)
        real = real <= 0.0031308 ? real * 12.92 : 1.055 * raised(real, 1 / 2.4) - 0.055;
    /* The product is rounded to a float first, as a shader's is. */
    return nearest(burin_to_real(BURIN_F32, burin_from_real(BURIN_F32, real * largest)));
}

burin_cell burin_code_of(const burin_texel_layout *layout, unsigned channel, burin_scalar scalar,
                         burin_cell cell)
{
    const burin_numeric_format numeric = burin_numeric_of_channel(layout, channel);
    const unsigned bits = layout->widths[channel];
    const uint64_t mask = burin_truncate_bits(UINT64_MAX, bits);
    const bool is_float = burin_scalar_class(scalar) == BURIN_CLASS_FLOAT;
    if (is_float == burin_holds_integers(numeric))
        return (burin_cell){0, mask};
    if (bits == 32 && burin_scalar_bytes(scalar) == 4)
        return (burin_cell){cell.bits & mask, cell.unknown & mask};
    if (is_float && cell.unknown && burin_is_some_zero(scalar, cell))
        return (burin_cell){0, numeric == BURIN_SFLOAT ? mask / 2 + 1 : 0};
    if (cell.unknown & burin_scalar_mask(scalar))
        return (burin_cell){0, mask};

    /* An integer is widened by its own sign, and then has the format's. */
    const burin_scalar wide = burin_texel_scalar(layout);
    const uint64_t word =
        burin_from_real(is_float ? wide : BURIN_SCALAR(burin_scalar_class(scalar), 4),
                        burin_to_real(scalar, cell.bits));
    return burin_known(
        bits == 32
            ? word
            : (uint64_t)(int64_t)code_of_real(numeric, bits, burin_to_real(wide, word)) & mask);
}

static double real_of_code(burin_numeric_format numeric, unsigned bits, uint64_t code)
{
    if (numeric == BURIN_SFLOAT || numeric == BURIN_UFLOAT)
        return burin_to_real(HALF, numeric == BURIN_SFLOAT ? code : code << (15 - bits));
    const double whole = burin_is_twos_complement(numeric)
                             ? (double)(int64_t)burin_sign_extend(code, bits)
                             : (double)code;
    if (!burin_is_normalized(numeric))
        return whole;
    const double real = fmax(whole / largest_code(numeric, bits), -1);
    return numeric != BURIN_SRGB ? real
           : real <= 0.04045     ? real / 12.92
                                 : raised((real + 0.055) / 1.055, 2.4);
}

burin_cell burin_value_of_code(const burin_texel_layout *layout, unsigned channel, burin_cell code)
{
    const burin_numeric_format numeric = burin_numeric_of_channel(layout, channel);
    const burin_scalar scalar = burin_texel_scalar(layout);
    const unsigned bits = layout->widths[channel];
    if (!bits)
        return burin_known(burin_from_real(scalar, channel == BURIN_ALPHA));
    if (bits == 32)
        return code;
    const bool lacks_only_sign = numeric == BURIN_SFLOAT && code.unknown == HALF_SIGN;
    return (burin_cell){burin_from_real(scalar, real_of_code(numeric, bits, code.bits)),
                        lacks_only_sign ? code.unknown << 16
                        : code.unknown  ? UINT64_MAX
                                        : 0};
}

burin_cell burin_read_code(const burin_machine *x, const burin_texel_layout *layout,
                           unsigned channel, burin_cell code)
{
    burin_cell cell = burin_value_of_code(layout, channel, code);
    const double real = burin_to_real(BURIN_F32, cell.bits);
    if (burin_is_normalized(layout->numeric) && fabs(real) != 1)
        cell.bits = burin_from_real(BURIN_F32, burin_jittered(x, channel, real));
    return cell;
}

burin_cell burin_word_of_codes(const burin_texel_layout *layout, const burin_cell codes[4],
                               unsigned word)
{
    burin_cell cell = {0};
    for (unsigned k = 0; k < BURIN_CHANNELS; k++) {
        if (!layout->widths[k] || layout->offsets[k] / 32U != word)
            continue;
        cell.bits |= codes[k].bits << layout->offsets[k] % 32;
        cell.unknown |= codes[k].unknown << layout->offsets[k] % 32;
    }
    return cell;
}

burin_cell burin_code_in_words(const burin_texel_layout *layout, const burin_cell words[4],
                               unsigned channel)
{
    const burin_cell word = words[layout->offsets[channel] / 32];
    const unsigned shift = layout->offsets[channel] % 32U;
    return (burin_cell){burin_truncate_bits(word.bits >> shift, layout->widths[channel]),
                        burin_truncate_bits(word.unknown >> shift, layout->widths[channel])};
}
