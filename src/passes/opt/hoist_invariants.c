/* Loop-invariant code motion (LICM): moves each value to just before the outermost loop in which it
 * is invariant. Only speculatable instructions move. That excludes subgroup operations and
 * derivatives, whose results depend on which invocations are still looping. */
#include "analysis/pointers.h"
#include "ir/ir.h"
#include "ir/side_table.h"
#include "passes/opt/placement.h"
#include "passes/passes.h"

static uint32_t operand_depth(const burin_module *m, const burin_side_table *depths, burin_ref ref)
{
    uint32_t depth = 0;
    burin_for_args(arg, m, ref)
        if (burin_side_get(depths, *arg) > depth)
            depth = burin_side_get(depths, *arg);
    return depth;
}

bool burin_hoist_admitted(burin_module *m, burin_hoist_filter *admits, void *state)
{
    if (!burin_may_contain(m, BURIN_OP_LOOP))
        return false;
    bool changed = false;
    burin_refs loops = {0};
    burin_side_table depths = {0}; /* How many of the open loops contain each value. */
    burin_for_functions(func, m) {
        for (burin_ref ref = burin_body(m, func), next = 0; ref && !burin_failed(m); ref = next) {
            next = burin_next(m, ref);
            if (burin_op_of(m, ref) == BURIN_OP_LOOP && !burin_push(m->scratch, loops, ref))
                break;
            if (burin_op_of(m, ref) == BURIN_OP_END &&
                burin_op_of(m, burin_peer(m, ref)) == BURIN_OP_LOOP)
                (void)burin_pop(loops);
            uint32_t depth = loops.count && burin_can_speculate(m, ref)
                                 ? operand_depth(m, &depths, ref)
                                 : loops.count;
            while (admits && depth < loops.count && !admits(state, ref, loops.items[depth]))
                depth++;
            burin_side_set(m, &depths, ref, depth);
            if (depth < loops.count) {
                burin_move_range(m, ref, ref, loops.items[depth]);
                changed = true;
            }
        }
    }
    return changed;
}

bool burin_hoist_invariants(burin_pass_context *c)
{
    return burin_hoist_admitted(c->m, NULL, NULL);
}
