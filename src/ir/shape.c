/* Iteration over the operand kinds of a shape. */
#include "ir/shape.h"

#include "ir/ops.h"

#include <stddef.h>

const burin_enumerant *burin_find_enumerant(const burin_enumeration *enumeration, uint32_t value)
{
    const burin_enumerant *values = enumeration->values;
    /* Small values have few gaps, so step back from `value` by as many as come before there. */
    if (value < enumeration->count) {
        const uint32_t guess = value - (values[value].value - value);
        if (guess <= value && values[guess].value == value)
            return &values[guess];
    }
    uint32_t low = 0;
    uint32_t high = enumeration->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (values[middle].value == value)
            return &values[middle];
        if (values[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static uint32_t lowest_bit(uint32_t bits)
{
    return bits & (0 - bits);
}

static bool has_parameter(burin_shape *shape)
{
    while (!shape->parameters || !*shape->parameters) {
        if (!shape->bits)
            return false;
        const burin_enumeration *mask = burin_enumeration_of(shape->mask_kind);
        shape->parameters = burin_find_enumerant(mask, lowest_bit(shape->bits))->parameters;
        shape->bits &= shape->bits - 1;
    }
    return true;
}

int burin_shape_next(burin_shape *shape)
{
    if (has_parameter(shape))
        return (unsigned char)*shape->parameters++;
    if (*shape->rest == '?') {
        shape->optional = true;
        shape->rest++;
    }
    int kind = (unsigned char)*shape->rest;
    if (kind && shape->rest[1] == '*')
        shape->repeating = true;
    else if (kind)
        shape->rest++;
    return kind;
}

bool burin_shape_may_end(burin_shape *shape)
{
    return !has_parameter(shape) &&
           (shape->optional || shape->repeating || *shape->rest == '?' || !*shape->rest);
}

bool burin_shape_choose(burin_shape *shape, int kind, uint32_t value)
{
    if (kind == 'o') {
        const uint32_t wanted = BURIN_HAS_TYPE | BURIN_REORDERABLE;
        if (value >= BURIN_OP_COUNT || (burin_op_table[value].properties & wanted) != wanted)
            return false;
        shape->rest = burin_op_table[value].shape;
        return true;
    }
    const burin_enumeration *enumeration = burin_enumeration_of(kind);
    if (!enumeration || !enumeration->has_parameters)
        return true;
    if (!enumeration->is_mask) {
        const burin_enumerant *chosen = burin_find_enumerant(enumeration, value);
        if (chosen)
            shape->parameters = chosen->parameters;
        return chosen != NULL;
    }
    for (uint32_t bits = value; bits; bits &= bits - 1)
        if (!burin_find_enumerant(enumeration, lowest_bit(bits)))
            return false;
    shape->bits = value;
    shape->mask_kind = kind;
    return true;
}
