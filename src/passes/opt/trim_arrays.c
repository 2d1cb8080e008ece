/* Dead component elimination for local arrays of vectors: removes the components that no load's
 * users demand. An array that is ever loaded or stored whole keeps its type, since the other side
 * of that copy has the same type. */
#include "analysis/alias.h"
#include "analysis/demand.h"
#include "analysis/locals.h"
#include "ir/builder.h"
#include "ir/ir.h"
#include "passes/opt/parts.h"

static bool are_all_elements(const burin_module *m, const burin_refs *accesses, burin_ref element)
{
    burin_for_items(i, *accesses) {
        burin_ref pointer = burin_arg(m, accesses->items[i], 0);
        if (burin_op_of(m, pointer) != BURIN_OP_DEREF ||
            burin_op_of(m, burin_arg(m, pointer, 0)) != BURIN_OP_VAR ||
            burin_pointee_of(m, pointer) != element)
            return false;
    }
    return true;
}

static bool is_candidate(const burin_module *m, const burin_local *local)
{
    const burin_ref type = burin_pointee_of(m, local->var);
    const burin_ref element = burin_arg(m, type, 0);
    return !local->has_other_uses && !burin_arg_count(m, local->var) &&
           burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY && burin_is_vector(burin_info(m, element)) &&
           are_all_elements(m, &local->loads, element) &&
           are_all_elements(m, &local->stores, element);
}

/* Points an access at the same element of `var`, and moves the builder to just before it. */
static void redirect(burin_builder *b, burin_ref access, burin_ref var)
{
    burin_module *m = b->m;
    burin_move_builder(b, access);
    burin_set_arg(m, access, 0, burin_deref(b, var, burin_arg(m, burin_arg(m, access, 0), 1)));
    burin_truncate(m, access, burin_op_of(m, access) == BURIN_OP_LOAD ? 1 : 2);
}

static bool trim(burin_module *m, const burin_local *local)
{
    const burin_ref type = burin_pointee_of(m, local->var);
    unsigned demanded = 0;
    burin_for_items(i, local->loads)
        demanded |= burin_demanded_components(m, local->loads.items[i]);
    burin_narrowing plan = {0};
    const uint32_t components = burin_info(m, burin_arg(m, type, 0)).rows;
    for (uint32_t component = 0; component < components; component++) {
        plan.source[component] = demanded >> component & 1 ? plan.count : 0;
        if (demanded >> component & 1)
            plan.kept[plan.count++] = component;
    }
    if (!plan.count || plan.count == components)
        return false;

    const burin_ref element =
        burin_vector_type(m, burin_member_type(m, burin_arg(m, type, 0), 0), plan.count);
    const burin_ref pointer = burin_pointer_type(
        m, BURIN_STORAGE_CLASS_FUNCTION, burin_array_type(m, element, burin_arg(m, type, 1)));
    const burin_ref var = burin_duplicate(m, local->var);
    burin_at(m, var)->type = pointer;
    burin_insert_before(m, var, local->var);
    burin_builder builder = burin_builder_before(m, var), *b = &builder;
    burin_for_items(i, local->stores) {
        burin_ref store = local->stores.items[i];
        redirect(b, store, var);
        burin_set_arg(m, store, 1, burin_swizzle(b, burin_arg(m, store, 1), plan.kept, plan.count));
    }
    burin_for_items(i, local->loads) {
        burin_ref load = local->loads.items[i];
        redirect(b, load, var);
        burin_widen_narrowed(m, load, burin_load(b, burin_arg(m, load, 0)), &plan);
    }
    return true;
}

bool burin_trim_arrays(burin_module *m)
{
    burin_locals candidates = {0};
    burin_for_functions(func, m) {
        const burin_locals locals = burin_list_locals(m, func);
        burin_for_items(i, locals)
            if (is_candidate(m, &locals.items[i]))
                burin_push(m->scratch, candidates, locals.items[i]);
    }
    if (!candidates.count)
        return false;

    burin_demand d;
    burin_start_demand(&d, m);
    burin_demand_everything(&d);
    bool changed = false;
    burin_for_items(i, candidates)
        changed |= !burin_failed(m) && trim(m, &candidates.items[i]);
    return changed;
}
