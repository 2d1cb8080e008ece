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
    const uint8_t key = burin_rule_keys[burin_op_of(m, source)];
    return (burin_outline){.value = UINT32_C(1)
                                    << (CONSTANT_BITS + (source + 7 * component) % VARYING_BITS),
                           .key_bits = burin_key_bits[key],
                           .key = key};
}

static burin_outline of_view(const burin_module *m, const burin_view *view)
{
    if (view->source)
        return of_component(m, view->source, view->components[0]);
    return (burin_outline){.value = UINT32_C(1) << view->values[0] % CONSTANT_BITS,
                           .traits = 1U << burin_number_of(view->kind, view->bits, view->values[0]),
                           .key_bits = burin_key_bits[BURIN_CONSTANT_KEY],
                           .key = BURIN_CONSTANT_KEY};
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
    const bool is_picked_from = user && burin_is_vector(burin_value_info(m, operand));
    if (!is_picked_from && operand < kept.count && kept.items[operand].value)
        return kept.items[operand];
    if (!needs_view(m, operand))
        return of_component(m, operand, is_picked_from ? user->components[0] : 0);
    burin_view view;
    if (is_picked_from)
        burin_view_components(m, operand, user->components, user->count, &view);
    else
        burin_view_whole(m, operand, &view);
    return of_view(m, &view);
}

static void add_inner(burin_outline *outline, const burin_outline *inner)
{
    outline->traits |= (uint32_t)inner->key_bits << BURIN_NUMBERS;
    outline->inner_values |= inner->value;
}

static bool has_inside(const burin_module *m, burin_ref source, const burin_outline *outline)
{
    return outline->key && burin_op_table[burin_op_of(m, source)].signature;
}

static void look_inside(const burin_module *m, burin_outlines kept, burin_ref source,
                        const burin_view *user, burin_outline *outline)
{
    const uint32_t count = has_inside(m, source, outline) ? burin_arg_count(m, source) : 0;
    for (unsigned i = 0; i < count && i < BURIN_PREFILTER_OPERANDS; i++) {
        const burin_outline inner = of_inner(m, kept, burin_at(m, source)->args[i], user);
        add_inner(outline, &inner);
    }
}

/* True for a component of a vector that rules cannot look into, such as a load's. Most operands in
 * scalar code are such. */
static bool is_opaque_component(const burin_module *m, burin_ref value)
{
    if (!BURIN_HAS_ALL_FAST_PATHS || burin_op_of(m, value) != BURIN_OP_EXTRACT)
        return false;
    const burin_ref vector = burin_arg(m, value, 0);
    return burin_is(m, vector, BURIN_IS_INTRINSIC | BURIN_IS_TEXTURE | BURIN_READS_POINTEE) &&
           burin_is_vector(burin_value_info(m, vector)) &&
           burin_is_viewable(burin_value_info(m, vector)) &&
           !burin_rule_keys[burin_op_of(m, vector)];
}

static burin_outline outline_of(const burin_module *m, burin_outlines kept, burin_ref value)
{
    if (is_opaque_component(m, value))
        return of_component(m, burin_arg(m, value, 0), burin_literal_arg(m, value, 1));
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

static inline burin_outline outline_of_operand(const burin_module *m, burin_outlines kept,
                                               burin_ref value)
{
    if (BURIN_RARELY(value - 1 >= kept.count - 1))
        return burin_is_ref(value) ? outline_of(m, kept, value) : (burin_outline){0};
    if (!kept.items[value].value)
        kept.items[value] = outline_of(m, kept, value);
    return kept.items[value];
}

void burin_outline_operands(const burin_module *m, burin_outlines kept, burin_ref ref,
                            burin_operand_outlines *operands)
{
    const burin_ref *args = burin_args(m, ref);
    operands->of[0] = outline_of_operand(m, kept, args[0]);
    operands->of[1] = outline_of_operand(m, kept, args[1]);
    operands->of[2] = outline_of_operand(m, kept, args[2]);
}

void burin_keep_outline(const burin_module *m, burin_outlines kept, burin_ref ref,
                        const burin_operand_outlines *operands)
{
    burin_outline outline = of_component(m, ref, 0);
    if (ref >= kept.count || !has_inside(m, ref, &outline) ||
        burin_op_of(m, ref) == BURIN_OP_BITCAST)
        return;
    add_inner(&outline, &operands->of[0]);
    add_inner(&outline, &operands->of[1]);
    add_inner(&outline, &operands->of[2]);
    kept.items[ref] = outline;
}

unsigned burin_key_of(const burin_module *m, burin_outlines kept, burin_ref value)
{
    return needs_view(m, value) ? outline_of_operand(m, kept, value).key
                                : burin_rule_keys[burin_op_of(m, value)];
}

/* Returns the bits that at least two of the three have. */
static uint32_t shared_bits(uint32_t a, uint32_t b, uint32_t c)
{
    return (a & b) | ((a | b) & c);
}

static uint64_t repeats(uint32_t shared, unsigned depths)
{
    return BURIN_PREFILTER_REPEAT(depths) * (shared != 0) |
           BURIN_PREFILTER_VARYING_REPEAT(depths) * (shared >> CONSTANT_BITS != 0);
}

uint64_t burin_prefilter_bits(const burin_operand_outlines *operands)
{
    const burin_outline *a = &operands->of[0], *b = &operands->of[1], *c = &operands->of[2];
    const uint32_t outer = a->value | b->value | c->value;
    const uint32_t inner = a->inner_values | b->inner_values | c->inner_values;
    return BURIN_PREFILTER_OWN_KEYS(a->key_bits | b->key_bits | c->key_bits) |
           BURIN_PREFILTER_TRAITS(0, a->traits) | BURIN_PREFILTER_TRAITS(1, b->traits) |
           BURIN_PREFILTER_TRAITS(2, c->traits % (1U << BURIN_NUMBERS)) |
           repeats(shared_bits(a->value, b->value, c->value), 2) | repeats(outer & inner, 3) |
           repeats(shared_bits(a->inner_values, b->inner_values, c->inner_values), 4);
}
