/* Converts between cells and doubles, whatever the host's modes are, and classifies floats. */
#include "interp/cells.h"

static burin_format format_of(burin_scalar scalar)
{
    unsigned bytes = burin_scalar_bytes(scalar);
    return bytes == 2 ? BURIN_FLOAT16 : bytes == 4 ? BURIN_FLOAT32 : BURIN_FLOAT64;
}

double burin_widen_scalar(burin_scalar scalar, uint64_t bits)
{
    if (burin_scalar_class(scalar) == BURIN_CLASS_SINT)
        return (double)(int64_t)burin_sign_extend(bits, UINT64_C(8) * burin_scalar_bytes(scalar));
    if (burin_scalar_class(scalar) != BURIN_CLASS_FLOAT)
        return (double)bits;
    const burin_format format = format_of(scalar);
    if (burin_is_in_range(format, bits) || !burin_float_abs(format, bits))
        return burin_host_widen(format, bits);
    return burin_double_of_bits(
        burin_float_convert(&(burin_float_state){0}, BURIN_FLOAT64, format, bits));
}

uint64_t burin_round_to_scalar(burin_scalar scalar, double real)
{
    const uint64_t bits = burin_bits_of_double(real);
    const burin_format format = format_of(scalar);
    burin_float_state state = {0};
    if (!bits)
        return 0;
    if (burin_scalar_class(scalar) != BURIN_CLASS_FLOAT)
        return burin_float_to_integer(&state, BURIN_FLOAT64, bits) & burin_scalar_mask(scalar);
    if (format.bits == 16)
        return burin_round_to_half(real);
    return format.bits == 64 && burin_is_in_range(format, bits)
               ? bits
               : burin_float_convert(&state, format, BURIN_FLOAT64, bits);
}

uint64_t burin_nan_payload(burin_scalar scalar)
{
    burin_format format = format_of(scalar);
    return burin_float_negate(format, burin_truncate_bits(UINT64_MAX, format.fraction_bits));
}

bool burin_is_some_nan(burin_scalar scalar, burin_cell cell)
{
    return burin_scalar_class(scalar) == BURIN_CLASS_FLOAT &&
           !(cell.unknown & ~burin_nan_payload(scalar)) &&
           burin_float_is_nan(format_of(scalar), cell.bits);
}

bool burin_is_some_zero(burin_scalar scalar, burin_cell cell)
{
    return burin_scalar_class(scalar) == BURIN_CLASS_FLOAT &&
           !burin_float_abs(format_of(scalar), cell.bits | cell.unknown);
}
