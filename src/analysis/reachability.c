/* Reachability over operands, types and decorations, by breadth-first search. */
#include "analysis/reachability.h"

#include "ir/control.h"

burin_reach burin_start_reach(burin_module *m)
{
    bool *is_found = burin_arena_zeroed(m->scratch, m->count, sizeof *is_found);
    return (burin_reach){.m = m, .is_found = is_found, .size = is_found ? m->count : 0};
}

static void find(burin_reach *reach, burin_ref ref)
{
    const burin_module *m = reach->m;
    if (!ref || ref >= reach->size || reach->is_found[ref] ||
        (reach->skips_debug && burin_is(m, ref, BURIN_IS_DEBUG)))
        return;
    reach->is_found[ref] = burin_push(m->scratch, reach->found, ref);
}

void burin_reach_from(burin_reach *reach, burin_ref root)
{
    const burin_module *m = reach->m;
    uint32_t next = reach->found.count;
    for (find(reach, root); next < reach->found.count; next++) {
        const burin_ref ref = reach->found.items[next];
        find(reach, burin_at(m, ref)->decorations);
        if (burin_is(m, ref, BURIN_HAS_TYPE))
            find(reach, burin_type_of(m, ref));
        burin_for_args(arg, m, ref)
            find(reach, *arg);
        if (burin_op_of(m, ref) == BURIN_OP_FUNC)
            burin_for_body(inst, m, ref)
                find(reach, inst);
    }
}

void burin_forget_reach(burin_reach *reach)
{
    while (reach->found.count)
        reach->is_found[burin_pop(reach->found)] = false;
}
