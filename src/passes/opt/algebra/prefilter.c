/* Computes the outlines of values, and the prefilter bits of an instruction. prefilter.h explains
 * them. */
#include "passes/opt/algebra/prefilter.h"

#include "ir/arith/ieee.h"
#include "ir/constants.h"
#include "passes/opt/algebra/rules.h"
#include "passes/opt/algebra/view.h"

/* Constants have the low bits of a Bloom filter to themselves. */
enum { CONSTANT_BITS = 3, VARYING_BITS = 32 - CONSTANT_BITS };

unsigned burin_number_of(unsigned kind, unsigned width, uint64_t bits)
{
    uint64_t one = 1;
    uint64_t minus_one = burin_truncate_bits(UINT64_MAX, width);
    if (kind == BURIN_CLASS_FLOAT) {
        const burin_format format = burin_ieee_format(width);
        one = (uint64_t)burin_float_bias(format) << format.fraction_bits;
        minus_one = burin_float_negate(format, one);
        bits = burin_float_abs(format, bits) ? bits : 0;
    }
    return !bits               ? BURIN_ZERO
           : bits == one       ? BURIN_ONE
           : bits == minus_one ? BURIN_MINUS_ONE
                               : BURIN_OTHER_NUMBER;
}

/* These three leave out what is inside the value. Equal views have equal first components, so only
 * that is looked at. */
static burin_outline of_component(const burin_module *m, burin_ref source, unsigned component)
{
    return (burin_outline){.key = burin_rule_keys[burin_op_of(m, source)],
                           .value_bit = CONSTANT_BITS + (source + 7 * component) % VARYING_BITS,
                           .is_known = true};
}

static burin_outline of_view(const burin_module *m, const burin_view *view)
{
    if (view->source)
        return of_component(m, view->source, view->components[0]);
    return (burin_outline){.key = BURIN_CONSTANT_KEY,
                           .value_bit = view->values[0] % CONSTANT_BITS,
                           .number = burin_number_of(view->kind, view->bits, view->values[0]),
                           .is_known = true};
}

static bool needs_view(const burin_module *m, burin_ref value)
{
    const burin_op op = burin_op_of(m, value);
    return (burin_moves_components(op) || op == BURIN_OP_BITCAST || op == BURIN_OP_CONST) &&
           burin_is_viewable(burin_value_info(m, value));
}

/* `user` views the instruction that has this operand, or is NULL if all of that is used. */
static burin_outline of_inner(const burin_module *m, burin_outlines kept, burin_ref operand,
                              const burin_view *user)
{
    burin_view view;
    if (user && burin_is_vector(burin_value_info(m, operand))) {
        burin_view_components(m, operand, user->components, user->count, &view);
        return of_view(m, &view);
    }
    if (operand < kept.count && kept.items[operand].is_known)
        return kept.items[operand];
    if (!needs_view(m, operand))
        return of_component(m, operand, 0);
    burin_view_whole(m, operand, &view);
    return of_view(m, &view);
}

static void look_inside(const burin_module *m, burin_outlines kept, burin_ref source,
                        const burin_view *user, burin_outline *outline)
{
    const burin_ref *args = burin_args(m, source);
    const uint32_t count = burin_op_table[burin_op_of(m, source)].signature && outline->key
                               ? burin_arg_count(m, source)
                               : 0;
    for (unsigned i = 0; i < count && i < BURIN_PREFILTER_OPERANDS; i++) {
        const burin_outline inner = of_inner(m, kept, args[i], user);
        outline->inner_keys |= burin_key_bits[inner.key];
        outline->inner_values |= UINT32_C(1) << inner.value_bit;
    }
}

static burin_outline outline_of(const burin_module *m, burin_outlines kept, burin_ref value)
{
    if (!needs_view(m, value)) {
        burin_outline outline = of_component(m, value, 0);
        look_inside(m, kept, value, NULL, &outline);
        return outline;
    }
    burin_view view;
    burin_view_whole(m, value, &view);
    burin_outline outline = of_view(m, &view);
    if (outline.key && view.source) {
        const bool is_swizzled =
            burin_keeps_components(m, view.source) && !burin_views_whole_source(m, &view);
        look_inside(m, kept, view.source, is_swizzled ? &view : NULL, &outline);
    }
    return outline;
}

static burin_outline outline_of_operand(const burin_module *m, burin_outlines kept, burin_ref value)
{
    if (BURIN_RARELY(value - 1 >= kept.count - 1))
        return burin_is_ref(value) ? outline_of(m, kept, value) : (burin_outline){0};
    if (!kept.items[value].is_known)
        kept.items[value] = outline_of(m, kept, value);
    return kept.items[value];
}

void burin_outline_operands(const burin_module *m, burin_outlines kept, burin_ref ref,
                            burin_outline operands[BURIN_PREFILTER_OPERANDS])
{
    const burin_ref *args = burin_args(m, ref);
    const uint32_t count = burin_arg_count(m, ref);
    operands[0] = count ? outline_of_operand(m, kept, args[0]) : (burin_outline){0};
    operands[1] = count > 1 ? outline_of_operand(m, kept, args[1]) : (burin_outline){0};
    operands[2] = count > 2 ? outline_of_operand(m, kept, args[2]) : (burin_outline){0};
}

void burin_keep_outline(const burin_module *m, burin_outlines kept, burin_ref ref,
                        const burin_outline operands[BURIN_PREFILTER_OPERANDS])
{
    burin_outline outline = of_component(m, ref, 0);
    if (ref >= kept.count || !burin_op_table[burin_op_of(m, ref)].signature ||
        burin_op_of(m, ref) == BURIN_OP_BITCAST)
        return;
    for (unsigned i = 0; i < BURIN_PREFILTER_OPERANDS && outline.key; i++) {
        outline.inner_keys |= burin_key_bits[operands[i].key];
        outline.inner_values |= (uint32_t)operands[i].is_known << operands[i].value_bit;
    }
    kept.items[ref] = outline;
}

unsigned burin_key_of(const burin_module *m, burin_outlines kept, burin_ref value)
{
    return needs_view(m, value) ? outline_of_operand(m, kept, value).key
                                : burin_rule_keys[burin_op_of(m, value)];
}

static uint64_t repeats(uint32_t shared, unsigned depths)
{
    return BURIN_PREFILTER_REPEAT(depths) * (shared != 0) |
           BURIN_PREFILTER_VARYING_REPEAT(depths) * (shared >> CONSTANT_BITS != 0);
}

uint64_t burin_prefilter_bits(const burin_outline operands[BURIN_PREFILTER_OPERANDS])
{
    uint64_t bits = 0;
    uint32_t outer = 0, inner = 0, outer_twice = 0, inner_twice = 0;
    for (unsigned i = 0; i < BURIN_PREFILTER_OPERANDS && operands[i].is_known; i++) {
        const uint32_t value = UINT32_C(1) << operands[i].value_bit;
        bits |= BURIN_PREFILTER_OWN_KEYS(burin_key_bits[operands[i].key]);
        if (i < BURIN_KEYED_OPERANDS)
            bits |= BURIN_PREFILTER_KEYS_IN(i, operands[i].inner_keys);
        bits |=
            BURIN_PREFILTER_NUMBER(i, operands[i].number) * (operands[i].key == BURIN_CONSTANT_KEY);
        outer_twice |= outer & value;
        inner_twice |= inner & operands[i].inner_values;
        outer |= value;
        inner |= operands[i].inner_values;
    }
    return bits | repeats(outer_twice, 2) | repeats(outer & inner, 3) | repeats(inner_twice, 4);
}
