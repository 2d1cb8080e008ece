/* Range and known-bits analysis of integers. Upper bounds and clear bits of integers. An operation
 * that may be undefined gives no bound: a clamp that guards an address must not go because a shift
 * was expected to behave. */
#include "analysis/range_search.h"
#include "analysis/ranges.h"
#include "ir/arith/integer.h"
#include "ir/built_ins.h"
#include "ir/constants.h"
#include "ir/custom_ops.h"
#include "ir/intrinsics.h"

static const burin_bounds unbounded = {UINT64_MAX, UINT64_MAX};

static burin_bounds bounds_of(burin_range_search *s, burin_ref value, unsigned component);

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t greatest(uint64_t a, uint64_t b)
{
    return a < b ? b : a;
}

static uint64_t bits_up_to(uint64_t most)
{
    return most ? UINT64_MAX >> burin_leading_zeros(most) : 0;
}

/* The lowest bit that may be set, and all above it. */
static uint64_t bits_from(uint64_t may_set)
{
    return may_set | (0 - may_set);
}

static burin_bounds up_to(uint64_t most)
{
    return (burin_bounds){most, UINT64_MAX};
}

static burin_bounds within(uint64_t may_set)
{
    return (burin_bounds){UINT64_MAX, may_set};
}

static burin_bounds either(burin_bounds a, burin_bounds b)
{
    return (burin_bounds){greatest(a.most, b.most), a.may_set | b.may_set};
}

static burin_bounds operand(burin_range_search *s, burin_ref ref, uint32_t index,
                            unsigned component)
{
    return bounds_of(s, burin_arg(s->m, ref, index), component);
}

static bool constant_operand(burin_range_search *s, burin_ref ref, uint32_t index,
                             unsigned component, uint64_t *bits)
{
    burin_ref origin = burin_component_origin(s, burin_arg(s->m, ref, index), &component);
    *bits = burin_const_bits(s->m, origin);
    return burin_op_of(s->m, origin) == BURIN_OP_CONST;
}

static bool is_signless(burin_bounds bounds, unsigned width)
{
    return !(bounds.most >> (width - 1));
}

static burin_bounds of_shift(burin_range_search *s, burin_ref ref, unsigned component,
                             unsigned width)
{
    const burin_op op = burin_op_of(s->m, ref);
    uint64_t count = 0;
    const bool is_fixed = constant_operand(s, ref, 1, component, &count);
    if ((is_fixed ? count : operand(s, ref, 1, component).most) >= width)
        return unbounded;
    const burin_bounds a = operand(s, ref, 0, component);
    if (op == BURIN_OP_SSHR && !is_signless(a, width))
        return unbounded;
    if (op != BURIN_OP_SHL)
        return is_fixed ? (burin_bounds){a.most >> count, a.may_set >> count} : up_to(a.most);
    if (!is_fixed)
        return within(bits_from(a.may_set));
    bool fits = !burin_unsigned_shift_right(a.most, width - count);
    return (burin_bounds){fits ? a.most << count : UINT64_MAX, a.may_set << count};
}

static burin_bounds of_division(burin_range_search *s, burin_ref ref, unsigned component,
                                unsigned width)
{
    const burin_op op = burin_op_of(s->m, ref);
    uint64_t divisor = 0;
    if (!constant_operand(s, ref, 1, component, &divisor) || !divisor)
        return unbounded;
    const burin_bounds a = operand(s, ref, 0, component);
    /* Vulkan leaves the signed remainders of negative numbers undefined. */
    if (op != BURIN_OP_UDIV && op != BURIN_OP_UMOD && (a.most | divisor) >> (width - 1))
        return unbounded;
    bool is_quotient = op == BURIN_OP_UDIV || op == BURIN_OP_SDIV;
    return up_to(is_quotient ? a.most / divisor : least(a.most, divisor - 1));
}

static burin_bounds of_field(burin_range_search *s, burin_ref ref, unsigned component,
                             unsigned width)
{
    const uint64_t count = operand(s, ref, 2, component).most;
    if (burin_op_of(s->m, ref) == BURIN_OP_UBFE)
        return within(burin_truncate_bits(UINT64_MAX, least(count, width - 1)));
    bool is_defined = count <= width && operand(s, ref, 1, component).most <= width - count;
    return is_defined ? within(burin_truncate_bits(UINT64_MAX, count)) : unbounded;
}

/* A bound that is beyond the width stands for none, since the result has wrapped. */
static burin_bounds of_pair(burin_op op, burin_bounds a, burin_bounds b, unsigned width)
{
    const uint64_t any = a.may_set | b.may_set;
    const uint64_t sum = a.most + b.most < a.most ? UINT64_MAX : a.most + b.most;
    switch (op) {
    case BURIN_OP_IAND:
        return (burin_bounds){least(a.most, b.most), a.may_set & b.may_set};
    case BURIN_OP_IOR:
    case BURIN_OP_IXOR:
        return (burin_bounds){sum, any};
    case BURIN_OP_IADD:
        return (burin_bounds){sum, a.may_set & b.may_set ? bits_from(any) : any};
    case BURIN_OP_IMUL:
        return (burin_bounds){burin_high_product(a.most, b.most) ? UINT64_MAX : a.most * b.most,
                              0 - bits_from(a.may_set) * bits_from(b.may_set)};
    case BURIN_OP_UMIN:
        return (burin_bounds){least(a.most, b.most), any};
    case BURIN_OP_SMIN:
        return is_signless(either(a, b), width) ? (burin_bounds){least(a.most, b.most), any}
                                                : either(a, b);
    default:
        return either(a, b);
    }
}

static burin_bounds of_clamp(burin_range_search *s, burin_ref ref, unsigned component,
                             unsigned width)
{
    uint64_t low = 0;
    uint64_t high = 0;
    bool is_ordered = constant_operand(s, ref, 1, component, &low) &&
                      constant_operand(s, ref, 2, component, &high) && low <= high;
    return is_ordered && !(high >> (width - 1)) ? up_to(high) : unbounded;
}

static burin_bounds of_conversion(burin_range_search *s, burin_ref ref, unsigned component,
                                  unsigned width)
{
    const burin_op op = burin_op_of(s->m, ref);
    const burin_type_info from = burin_value_info(s->m, burin_arg(s->m, ref, 0));
    if (!burin_is_integer(from) || (op == BURIN_OP_BITCAST && from.bits != width))
        return unbounded;
    const burin_bounds a = operand(s, ref, 0, component);
    return op != BURIN_OP_S2S || from.bits > width || is_signless(a, from.bits) ? a : unbounded;
}

unsigned burin_components_reached(burin_range_search *s, burin_ref extract)
{
    uint64_t most = operand(s, extract, 1, 0).most;
    return most < burin_value_info(s->m, burin_arg(s->m, extract, 0)).rows ? (unsigned)most + 1 : 0;
}

static burin_bounds of_any_component(burin_range_search *s, burin_ref extract)
{
    const unsigned count = burin_components_reached(s, extract);
    burin_bounds all = count ? (burin_bounds){0} : unbounded;
    for (unsigned component = 0; component < count; component++)
        all = either(all, operand(s, extract, 0, component));
    return all;
}

/* The budget makes the order of the two searches matter, so it is not left to the compiler. */
static burin_bounds of_operands(burin_range_search *s, burin_ref ref, unsigned component,
                                unsigned width)
{
    const uint32_t last = burin_arg_count(s->m, ref) - 1;
    const burin_bounds b = operand(s, ref, last, component);
    const burin_op op = burin_op_of(s->m, ref);
    const bool only_grows = op == BURIN_OP_IADD || op == BURIN_OP_IOR || op == BURIN_OP_IXOR;
    if (only_grows && b.most == burin_truncate_bits(UINT64_MAX, width))
        return unbounded;
    return of_pair(op, operand(s, ref, last - 1, component), b, width);
}

static burin_bounds of_foreign(burin_range_search *s, burin_ref ref, unsigned component)
{
    uint64_t facts[BURIN_MAX_CALLBACK_INPUTS];
    uint64_t most = 0;
    const burin_custom foreign = burin_custom_of(s->m, ref);
    for (uint32_t i = 0; i < foreign.source_count; i++) {
        const burin_type_info info = burin_value_info(s->m, burin_arg(s->m, ref, i + 1));
        const bool is_number = burin_is_integer(info) && burin_is_scalar(info);
        facts[i] = is_number ? operand(s, ref, i + 1, component).most : UINT64_MAX;
    }
    return burin_ask_hook(s->m, ref, BURIN_CALLBACK_UPPER_BOUND, facts, &most) ? up_to(most)
                                                                               : unbounded;
}

/* The limits of Vulkan's devices. */
enum { MAX_SUBGROUP_SIZE = 128, MAX_SAMPLES = 64 };

static burin_bounds of_place_in_workgroup(const burin_module *m, uint32_t built_in,
                                          unsigned component)
{
    uint32_t sides[3];
    if (component >= 3 || !burin_largest_workgroup(m, sides))
        return unbounded;
    const uint64_t invocations = least((uint64_t)sides[0] * sides[1], UINT32_MAX) * sides[2];
    switch (built_in) {
    case BURIN_BUILT_IN_LOCAL_INVOCATION_ID:
        return up_to(sides[component] - 1);
    case BURIN_BUILT_IN_WORKGROUP_SIZE:
        return up_to(sides[component]);
    case BURIN_BUILT_IN_NUM_SUBGROUPS:
        return up_to(invocations);
    default:
        return up_to(invocations - 1);
    }
}

static burin_bounds of_system_value(const burin_module *m, uint32_t built_in, unsigned component)
{
    switch (built_in) {
    case BURIN_BUILT_IN_LOCAL_INVOCATION_ID:
    case BURIN_BUILT_IN_LOCAL_INVOCATION_INDEX:
    case BURIN_BUILT_IN_WORKGROUP_SIZE:
    case BURIN_BUILT_IN_NUM_SUBGROUPS:
    case BURIN_BUILT_IN_SUBGROUP_ID:
        return of_place_in_workgroup(m, built_in, component);
    case BURIN_BUILT_IN_SUBGROUP_SIZE:
        return up_to(MAX_SUBGROUP_SIZE);
    case BURIN_BUILT_IN_SUBGROUP_LOCAL_INVOCATION_ID: {
        const uint32_t size = burin_declared_number(m, BURIN_OP_SUBGROUP_SIZE);
        return up_to((size ? size : MAX_SUBGROUP_SIZE) - 1);
    }
    case BURIN_BUILT_IN_SAMPLE_ID:
        return up_to(MAX_SAMPLES - 1);
    default:
        return unbounded;
    }
}

static burin_bounds of_intrinsic(const burin_module *m, burin_ref ref, unsigned component)
{
    const burin_intrinsic_row *row = burin_intrinsic_row_of(burin_op_of(m, ref));
    if (burin_has_index(burin_op_of(m, ref), BURIN_KIND_BUILT_IN))
        return of_system_value(m, burin_index(m, ref, BURIN_KIND_BUILT_IN), component);
    return row->has_range ? up_to(row->max) : unbounded;
}

static burin_bounds of_instruction(burin_range_search *s, burin_ref ref, unsigned component,
                                   unsigned width)
{
    switch (burin_op_of(s->m, ref)) {
    case BURIN_OP_CONST:
        return (burin_bounds){burin_const_bits(s->m, ref), burin_const_bits(s->m, ref)};
    case BURIN_OP_IAND:
    case BURIN_OP_IOR:
    case BURIN_OP_IXOR:
    case BURIN_OP_IADD:
    case BURIN_OP_IMUL:
    case BURIN_OP_UMIN:
    case BURIN_OP_UMAX:
    case BURIN_OP_SMIN:
    case BURIN_OP_SMAX:
    case BURIN_OP_SELECT:
        return of_operands(s, ref, component, width);
    case BURIN_OP_SHL:
    case BURIN_OP_USHR:
    case BURIN_OP_SSHR:
        return of_shift(s, ref, component, width);
    case BURIN_OP_UDIV:
    case BURIN_OP_UMOD:
    case BURIN_OP_SDIV:
    case BURIN_OP_SREM:
    case BURIN_OP_SMOD:
        return of_division(s, ref, component, width);
    case BURIN_OP_UCLAMP:
    case BURIN_OP_SCLAMP:
        return of_clamp(s, ref, component, width);
    case BURIN_OP_U2U:
    case BURIN_OP_S2S:
    case BURIN_OP_BITCAST:
        return of_conversion(s, ref, component, width);
    case BURIN_OP_UBFE:
    case BURIN_OP_BITFIELD_UEXTRACT:
        return of_field(s, ref, component, width);
    case BURIN_OP_EXTRACT_DYNAMIC:
        return of_any_component(s, ref);
    case BURIN_OP_BIT_COUNT:
        return up_to(burin_value_info(s->m, burin_arg(s->m, ref, 0)).bits);
    case BURIN_OP_B2I:
        return up_to(1);
    default:
        if (burin_is_intrinsic(burin_op_of(s->m, ref)))
            return of_intrinsic(s->m, ref, component);
        return burin_is_custom(burin_op_of(s->m, ref)) ? of_foreign(s, ref, component) : unbounded;
    }
}

static burin_bounds bounds_of(burin_range_search *s, burin_ref value, unsigned component)
{
    if (s->known && value < s->known->count && s->known->items[value].may_set)
        return s->known->items[value];
    const unsigned width = burin_value_info(s->m, value).bits;
    const burin_ref origin = burin_component_origin(s, value, &component);
    /* At reduced precision the upper bits are the driver's. */
    burin_bounds bounds = origin && !burin_has_flag(s->m, origin, BURIN_RELAXED)
                              ? of_instruction(s, origin, component, width)
                              : unbounded;
    bounds.may_set = burin_truncate_bits(bounds.may_set & bits_up_to(bounds.most), width);
    bounds.most = least(bounds.most, bounds.may_set);
    return bounds;
}

burin_bounds burin_bounds_of(const burin_module *m, burin_ref value, unsigned component)
{
    return bounds_of(&(burin_range_search){m, BURIN_RANGE_BUDGET, NULL}, value, component);
}

burin_bounds burin_learn_bounds(const burin_module *m, burin_known_bounds known, burin_ref value,
                                unsigned component)
{
    const burin_bounds bounds =
        bounds_of(&(burin_range_search){m, BURIN_RANGE_BUDGET, &known}, value, component);
    if (value < known.count && burin_is_scalar(burin_value_info(m, value)))
        known.items[value] = bounds;
    return bounds;
}
