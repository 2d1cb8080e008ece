/* Invariance propagation: flags the backward slice of every Invariant output. Flagging too much is
 * safe, so anything that might pass a value on unseen, such as a call, counts as part of the slice.
 *
 * `mark-invariant` is for SPIR-V output, where a driver guarantees equal results only for equal
 * code: other passes leave flagged instructions alone. `propagate-invariant` is for a back end,
 * which only needs to be told not to change their rounding. */
#include "analysis/demand.h"
#include "ir/ir.h"
#include "passes/passes.h"

/* True if it, or a member, is a built-in that decides where a primitive lies. */
static bool affects_geometry(const burin_module *m, burin_ref ref)
{
    burin_for_decorations(decoration, m, ref) {
        if (burin_decoration_kind(m, decoration) != BURIN_DECORATION_BUILT_IN)
            continue;
        uint32_t built_in = burin_literal_arg(m, decoration, burin_arg_count(m, decoration) - 1);
        if (built_in <= BURIN_BUILT_IN_CULL_DISTANCE ||
            built_in == BURIN_BUILT_IN_TESS_LEVEL_OUTER ||
            built_in == BURIN_BUILT_IN_TESS_LEVEL_INNER)
            return true;
    }
    return false;
}

static bool is_invariant_output(const burin_module *m, burin_ref ref, bool geometry)
{
    if (burin_op_of(m, ref) != BURIN_OP_VAR ||
        burin_storage_of(m, ref) != BURIN_STORAGE_CLASS_OUTPUT)
        return false;
    burin_ref type = burin_without_arrays(m, burin_pointee_of(m, ref));
    return (geometry && (affects_geometry(m, ref) || affects_geometry(m, type))) ||
           burin_is_decorated_anywhere(m, ref, BURIN_DECORATION_INVARIANT);
}

static bool may_pass_values_on(const burin_module *m, burin_ref effect)
{
    burin_for_args(arg, m, effect)
        if (burin_is_pointer(m, *arg))
            return true;
    return burin_op_of(m, effect) == BURIN_OP_CALL || burin_op_of(m, effect) == BURIN_OP_RETURN;
}

static bool is_float(const burin_module *m, burin_ref value)
{
    return burin_value_info(m, value).kind == BURIN_CLASS_FLOAT;
}

static bool is_float_arithmetic(const burin_module *m, burin_ref ref)
{
    burin_op op = burin_op_of(m, ref);
    bool only_moves = op == BURIN_OP_SELECT || op == BURIN_OP_BITCAST ||
                      op == BURIN_OP_EXTRACT_DYNAMIC || op == BURIN_OP_INSERT_DYNAMIC;
    return burin_op_table[op].signature && !only_moves &&
           (is_float(m, ref) || is_float(m, burin_arg(m, ref, 0)));
}

static bool is_arithmetic_or_construct(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return burin_op_table[op].signature || op == BURIN_OP_IF || op == BURIN_OP_LOOP;
}

static bool flag_sources(burin_module *m, bool geometry, unsigned flag,
                         bool (*takes_flag)(const burin_module *m, burin_ref ref))
{
    burin_refs outputs = {0};
    if (geometry || burin_may_be_decorated(m, BURIN_DECORATION_INVARIANT))
        burin_for_declarations(ref, m)
            if (is_invariant_output(m, ref, geometry))
                burin_push(m->scratch, outputs, ref);
    if (!outputs.count)
        return false;

    burin_demand d;
    burin_start_demand(&d, m);
    burin_demand_all(&d, &outputs);
    burin_for_items(i, d.effects)
        if (may_pass_values_on(m, d.effects.items[i]))
            burin_demand_components(&d, d.effects.items[i], BURIN_ALL_COMPONENTS);
    burin_finish_demand(&d);

    bool changed = false;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            if (!burin_demanded_components(m, ref) || !takes_flag(m, ref))
                continue;
            changed |= !burin_has_flag(m, ref, flag);
            burin_set_flag(m, ref, flag);
        }
    return changed;
}

bool burin_mark_invariant(burin_pass_context *c)
{
    burin_module *m = c->m;
    return flag_sources(m, false, BURIN_INVARIANT, is_arithmetic_or_construct);
}

bool burin_propagate_invariant(burin_pass_context *c,
                               const burin_propagate_invariant_options *options)
{
    burin_module *m = c->m;
    const bool geometry = options->geometry;
    return flag_sources(m, geometry, BURIN_EXACT, is_float_arithmetic);
}
