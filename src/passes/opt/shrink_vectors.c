/* Vector narrowing by demanded components: computes and loads only the components that are used,
 * and equal ones only once. A shuffle widens the result back to its old type, and the next forward
 * walk folds that into the shuffles that narrow the users' operands. */
#include "analysis/alias.h"
#include "analysis/demand.h"
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/components.h"
#include "ir/ir.h"
#include "passes/opt/parts.h"

static uint32_t component_count_of(const burin_module *m, burin_ref value)
{
    burin_type_info info = burin_value_info(m, value);
    return burin_is_vector(info) && burin_is_plain_data(m, burin_type_of(m, value)) ? info.rows : 0;
}

static bool are_same_component(burin_component_source a, burin_component_source b)
{
    return (a.scalar && a.scalar == b.scalar) ||
           (a.vector && a.vector == b.vector && a.index == b.index);
}

static bool are_equal_components(const burin_module *m, burin_ref ref, uint32_t a, uint32_t b)
{
    burin_for_args(arg, m, ref)
        if (component_count_of(m, *arg) && !are_same_component(burin_trace_component(m, *arg, a),
                                                               burin_trace_component(m, *arg, b)))
            return false;
    return true;
}

static burin_narrowing plan_narrowing(const burin_module *m, burin_ref ref, bool merges_equals)
{
    burin_narrowing plan = {0};
    for (uint32_t component = 0; component < component_count_of(m, ref); component++) {
        if (!(burin_demanded_components(m, ref) >> component & 1))
            continue;
        uint32_t to = merges_equals ? 0 : plan.count;
        while (to < plan.count && !are_equal_components(m, ref, plan.kept[to], component))
            to++;
        if (to == plan.count)
            plan.kept[plan.count++] = component;
        plan.source[component] = to;
    }
    return plan;
}

static bool narrow_arithmetic(burin_module *m, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        if (!burin_is_scalar(burin_value_info(m, *arg)) &&
            component_count_of(m, *arg) != component_count_of(m, ref))
            return false;
    const burin_narrowing plan = plan_narrowing(m, ref, true);
    if (!plan.count || plan.count == component_count_of(m, ref) ||
        burin_is_only_for_storing(m, ref))
        return false;

    burin_builder builder = burin_builder_before(m, ref), *b = &builder;
    burin_ref narrow = burin_duplicate(m, ref);
    for (uint32_t i = 0; i < burin_arg_count(m, narrow); i++)
        if (component_count_of(m, burin_arg(m, ref, i)))
            burin_set_arg(m, narrow, i,
                          burin_swizzle(b, burin_arg(m, ref, i), plan.kept, plan.count));
    burin_ref type = burin_resized_type(m, burin_type_of(m, ref), plan.count);
    burin_at(m, narrow)->type = type;
    if (plan.count == 1 && burin_op_of(m, narrow) == BURIN_OP_VECTOR_TIMES_SCALAR)
        burin_change_op(m, narrow, BURIN_OP_FMUL);
    burin_insert_before(m, narrow, ref);
    burin_widen_narrowed(m, ref, narrow, &plan);
    return true;
}

/* A logical pointer reaches one component or all of them. */
static bool narrow_load(burin_module *m, burin_ref load)
{
    const burin_ref pointer = burin_arg(m, load, 0);
    const burin_narrowing plan = plan_narrowing(m, load, false);
    if (plan.count != 1 || burin_arg_count(m, load) > 1 || burin_is_volatile(m, load) ||
        burin_op_of(m, burin_type_of(m, pointer)) != BURIN_OP_TYPE_POINTER)
        return false;
    burin_ref type = burin_resized_type(m, burin_type_of(m, load), 1);
    burin_builder builder = burin_builder_before(m, load), *b = &builder;
    burin_ref narrow = burin_duplicate(m, load);
    burin_set_arg(m, narrow, 0, burin_deref_member(b, pointer, plan.kept[0]));
    burin_at(m, narrow)->type = type;
    burin_insert_before(m, narrow, load);
    burin_widen_narrowed(m, load, narrow, &plan);
    return true;
}

bool burin_narrow_vector(burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_LOAD)
        return component_count_of(m, ref) && narrow_load(m, ref);
    return (burin_is(m, ref, BURIN_COMPONENTWISE) || op == BURIN_OP_BITCAST) &&
           op != BURIN_OP_COPY && !burin_has_flag(m, ref, BURIN_INVARIANT) &&
           component_count_of(m, ref) &&
           (op != BURIN_OP_BITCAST || component_count_of(m, burin_arg(m, ref, 0))) &&
           narrow_arithmetic(m, ref);
}
