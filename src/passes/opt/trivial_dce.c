/* Trivial dead code elimination: removes the values that have neither uses nor effects. Every use
 * follows its definition, so one backward walk finds them all. dce.c takes three, since it also
 * follows params, components, variables and branches. */
#include "analysis/demand.h"
#include "analysis/pointers.h"
#include "ir/debug_info.h"
#include "passes/opt/simplify/debug_values.h"
#include "passes/passes.h"

static bool may_remove(const burin_module *m, burin_ref ref)
{
    return burin_is(m, ref, BURIN_ELIMINABLE) && !burin_is(m, ref, BURIN_IS_CONTROL) &&
           burin_op_of(m, ref) != BURIN_OP_VAR &&
           (burin_always_reorders(burin_op_of(m, ref)) || !burin_read_has_effect(m, ref));
}

/* Debug info is salvaged from the dead code while that is still in place, by the marks that
 * analysis/demand.h would have left. */
static bool remove_with_debug(burin_module *m, burin_ref func, const bool *is_live)
{
    bool changed = false;
    burin_for_declarations(ref, m)
        burin_at(m, ref)->mark = BURIN_ALL_COMPONENTS;
    burin_for_body(ref, m, func)
        burin_at(m, ref)->mark = is_live[ref] ? BURIN_ALL_COMPONENTS : 0;
    burin_for_body(ref, m, func) {
        if (burin_op_of(m, ref) == BURIN_OP_DEBUG) {
            changed |= burin_sweep_debug(m, ref);
        } else if (!burin_demanded_components(m, ref)) {
            burin_remove(m, ref);
            changed = true;
        }
    }
    return changed;
}

static bool remove_unused(burin_module *m, burin_ref func, bool *is_live)
{
    const bool has_debug = burin_may_contain(m, BURIN_OP_DEBUG);
    bool changed = false;
    for (burin_ref ref = burin_peer(m, burin_body(m, func)); ref; ref = burin_prev(m, ref)) {
        if (burin_op_of(m, ref) == BURIN_OP_DEBUG)
            continue;
        if (is_live[ref] || !may_remove(m, ref)) {
            is_live[ref] = true;
            burin_for_args(arg, m, ref)
                is_live[*arg] = true;
        } else if (!has_debug) {
            burin_remove(m, ref);
            changed = true;
        }
    }
    return has_debug ? remove_with_debug(m, func, is_live) : changed;
}

bool burin_trivial_dce(burin_pass_context *c)
{
    burin_module *m = c->m;
    /* Salvaging makes nodes, but only in the function that it is done with. */
    bool *is_live = burin_arena_zeroed(m->scratch, m->count, sizeof *is_live);
    bool changed = false;
    burin_for_functions(func, m)
        changed |= remove_unused(m, func, is_live);
    return changed;
}
