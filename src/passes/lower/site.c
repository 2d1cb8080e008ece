#include "passes/lower/site.h"

#include "analysis/components.h"
#include "ir/arith/ieee.h"

#include <string.h>

burin_site burin_site_of(burin_module *m, burin_ref ref)
{
    return (burin_site){m, ref, burin_at(m, ref)->flags & (BURIN_EXACT | BURIN_RELAXED),
                        burin_find_decoration(m, ref, BURIN_DECORATION_FP_FAST_MATH_MODE)};
}

burin_site burin_site_of_edge(burin_module *m, burin_ref edge)
{
    /* Finding its switch takes a step for each later case, and most cases have no values. */
    if (burin_op_of(m, edge) == BURIN_OP_CASE && burin_arg_count(m, edge) > 1)
        return burin_site_before(m, burin_peer(m, burin_end_of(m, edge)));
    const burin_ref last = burin_prev(m, edge);
    const bool follows_exit =
        burin_is_back_edge(m, edge) && burin_op_of(m, last) == BURIN_OP_JUMP_IF;
    return burin_site_before(m, follows_exit ? last : edge);
}

burin_ref burin_site_op(const burin_site *s, burin_op op, burin_ref type, burin_ref a, burin_ref b)
{
    burin_module *m = s->m;
    const burin_ref ref = burin_emit(m, s->before, op, type, a, b);
    const bool computes = burin_is_arithmetic(op);
    burin_set_flag(m, ref, computes ? s->flags : s->flags & BURIN_RELAXED);
    if (s->fast_math && computes && burin_value_info(m, a).kind == BURIN_CLASS_FLOAT)
        burin_decorate_with(m, ref, BURIN_DECORATION_FP_FAST_MATH_MODE,
                            burin_literal_arg(m, s->fast_math, 2));
    return ref;
}

burin_ref burin_site_math(const burin_site *s, burin_op op, burin_ref a, burin_ref b)
{
    return burin_site_op(s, op, burin_type_of(s->m, a), a, b);
}

burin_ref burin_site_math3(const burin_site *s, burin_op op, burin_ref a, burin_ref b, burin_ref c)
{
    const burin_ref ref = burin_site_math(s, op, a, b);
    burin_append(s->m, ref, c);
    return ref;
}

burin_ref burin_site_test(const burin_site *s, burin_op op, burin_ref a, burin_ref b)
{
    const burin_ref truth = burin_scalar_type(s->m, BURIN_CLASS_BOOL, 1);
    const uint32_t lanes = burin_value_info(s->m, a).rows;
    return burin_site_op(s, op, burin_vector_type(s->m, truth, lanes), a, b);
}

burin_ref burin_site_select(const burin_site *s, burin_ref condition, burin_ref a, burin_ref b)
{
    if (burin_is_scalar(burin_value_info(s->m, condition)))
        condition = burin_site_splat(s, condition, burin_value_info(s->m, a).rows);
    const burin_ref ref = burin_site_op(s, BURIN_OP_SELECT, burin_type_of(s->m, a), condition, a);
    burin_append(s->m, ref, b);
    return ref;
}

static burin_ref extract(const burin_site *s, burin_ref composite, uint32_t index)
{
    const burin_ref type = burin_member_type(s->m, burin_type_of(s->m, composite), index);
    const burin_ref ref =
        burin_emit(s->m, s->before, BURIN_OP_EXTRACT, type, composite, burin_literal(s->m, index));
    burin_set_flag(s->m, ref, burin_at(s->m, composite)->flags & BURIN_RELAXED);
    return ref;
}

burin_ref burin_site_part(const burin_site *s, burin_ref composite, uint32_t index)
{
    burin_module *m = s->m;
    if (burin_failed(m))
        return BURIN_POISON;
    const burin_ref known = burin_const_member(m, composite, index);
    if (known)
        return known;
    if (!burin_is_vector(burin_value_info(m, composite)))
        return burin_op_of(m, composite) == BURIN_OP_CONSTRUCT ? burin_arg(m, composite, index)
                                                               : extract(s, composite, index);
    const burin_component_source lane = burin_trace_component(m, composite, index);
    if (lane.scalar)
        return lane.scalar;
    return lane.vector ? extract(s, lane.vector, lane.index) : extract(s, composite, index);
}

/* The operand of a construct that is just these components, or 0. */
static burin_ref find_run(const burin_module *m, burin_ref vector, uint32_t first, uint32_t count)
{
    uint32_t lane = 0;
    if (burin_op_of(m, vector) == BURIN_OP_CONSTRUCT)
        burin_for_args(run, m, vector) {
            if (lane == first && burin_value_info(m, *run).rows == count)
                return *run;
            lane += burin_value_info(m, *run).rows;
        }
    return 0;
}

burin_ref burin_site_slice(const burin_site *s, burin_ref vector, uint32_t first, uint32_t count)
{
    const uint32_t lanes = burin_value_info(s->m, vector).rows;
    if (lanes <= 1 || lanes == count || burin_failed(s->m))
        return vector;
    if (count == 1)
        return burin_site_part(s, vector, first);
    const burin_ref run = find_run(s->m, vector, first, count);
    return run ? run
               : burin_emit_swizzle(s->m, s->before, vector, BURIN_COMPONENTS_IN_ORDER + first,
                                    count);
}

burin_ref burin_site_join(const burin_site *s, burin_ref type, const burin_ref *parts,
                          uint32_t count)
{
    if (count == 1 && burin_type_of(s->m, parts[0]) == type)
        return parts[0];
    const burin_ref ref = burin_site_op(s, BURIN_OP_CONSTRUCT, type, 0, 0);
    for (uint32_t i = 0; i < count; i++)
        burin_append(s->m, ref, parts[i]);
    return ref;
}

burin_ref burin_site_splat(const burin_site *s, burin_ref scalar, uint32_t lanes)
{
    if (lanes <= 1 || burin_failed(s->m))
        return scalar;
    const burin_ref copies[BURIN_MAX_COMPONENTS] = {scalar, scalar, scalar, scalar};
    const burin_ref type = burin_vector_type(s->m, burin_type_of(s->m, scalar), lanes);
    return burin_op_of(s->m, scalar) == BURIN_OP_CONST
               ? burin_const_composite(s->m, type, copies, lanes)
               : burin_site_join(s, type, copies, lanes);
}

burin_ref burin_site_cast(const burin_site *s, burin_ref type, burin_ref value)
{
    return burin_type_of(s->m, value) == type ? value
                                              : burin_site_op(s, BURIN_OP_BITCAST, type, value, 0);
}

burin_ref burin_site_load(const burin_site *s, burin_ref pointer)
{
    if (burin_failed(s->m))
        return BURIN_POISON;
    return burin_site_op(s, BURIN_OP_LOAD, burin_pointee_of(s->m, pointer), pointer, 0);
}

burin_ref burin_site_reduce(const burin_site *s, burin_op op, burin_ref vector)
{
    burin_ref total = burin_site_slice(s, vector, 0, 1);
    for (uint32_t i = 1; i < burin_value_info(s->m, vector).rows && !burin_failed(s->m); i++)
        total = burin_site_math(s, op, total, burin_site_part(s, vector, i));
    return total;
}

burin_ref burin_float_constant(burin_module *m, burin_ref type, float value)
{
    if (burin_failed(m))
        return BURIN_POISON;
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    burin_float_state state = {0};
    const burin_format format = burin_ieee_format(burin_info(m, type).bits);
    return burin_const(m, type, burin_float_convert(&state, format, BURIN_FLOAT32, bits));
}

burin_ref burin_type_with_components(burin_module *m, burin_ref type, uint32_t lanes)
{
    const bool is_vector = burin_op_of(m, type) == BURIN_OP_TYPE_VECTOR;
    return burin_vector_type(m, is_vector ? burin_arg(m, type, 0) : type, lanes);
}

void burin_replace_keeping_name(burin_module *m, burin_ref old, burin_ref value)
{
    if (!burin_has_flag(m, value, BURIN_GLOBAL) && !burin_at(m, value)->name)
        burin_at(m, value)->name = burin_at(m, old)->name;
    burin_replace(m, old, value);
}

bool burin_lower_each(burin_module *m, bool (*lower)(void *state, burin_ref ref), void *state)
{
    bool changed = false;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            burin_resolve_args(m, ref);
            changed |= lower(state, ref);
        }
    return changed;
}
