/* A forward data-flow analysis from the specialization constants. For globals it is exact, since a
 * global that it missed would keep an operand that is gone. For instructions it says only where
 * optimising again is worthwhile. */
#include "analysis/constant_reach.h"

#include "analysis/pointers.h"
#include "ir/ir.h"

/* A global mostly comes after those that it refers to, so few sweeps are needed. */
enum { MAX_SWEEPS = 16 };

static bool is_reached(const uint32_t *reach, burin_ref ref)
{
    return reach[ref] != BURIN_NOT_REACHED;
}

static bool refers_to_reached_global(const burin_module *m, const uint32_t *reach, burin_ref ref)
{
    const burin_inst *inst = burin_at(m, ref);
    bool found = is_reached(reach, inst->decorations) || is_reached(reach, inst->location) ||
                 (burin_is(m, ref, BURIN_HAS_TYPE) && is_reached(reach, inst->type));
    burin_for_args(arg, m, ref)
        found |= burin_has_flag(m, *arg, BURIN_GLOBAL) && is_reached(reach, *arg);
    return found;
}

static bool spread_among_globals(const burin_module *m, uint32_t *reach)
{
    bool changed = false;
    for (burin_ref ref = BURIN_DECLARATIONS + 1; ref < m->count; ref++) {
        if (is_reached(reach, ref) || !burin_has_flag(m, ref, BURIN_GLOBAL))
            continue;
        if (burin_is(m, ref, BURIN_IS_SPECIALIZABLE) || refers_to_reached_global(m, reach, ref)) {
            reach[ref] = BURIN_REACHED_DIRECTLY;
            changed = true;
        }
    }
    return changed;
}

static bool uses_reached_value(const burin_module *m, const uint32_t *reach, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        if (is_reached(reach, *arg))
            return true;
    return false;
}

/* True if the instruction can simplify through what is known of branches or of memory. */
static bool depends_on_path(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return op == BURIN_OP_PARAM || op == BURIN_OP_SELECT ||
           (op == BURIN_OP_LOAD && !burin_loads_fixed_state(m, ref));
}

static void spread_in_function(const burin_module *m, uint32_t *reach, burin_ref func)
{
    /* A branch or an effect that is reached may have run. In a loop, a later one may have. */
    bool is_path_reached = false;
    burin_for_body(ref, m, func) {
        if (refers_to_reached_global(m, reach, ref))
            reach[ref] = BURIN_REACHED_DIRECTLY;
        else if (uses_reached_value(m, reach, ref) || (is_path_reached && depends_on_path(m, ref)))
            reach[ref] = BURIN_REACHED_INDIRECTLY;
        is_path_reached |= burin_op_of(m, ref) == BURIN_OP_LOOP ||
                           (is_reached(reach, ref) && !burin_is(m, ref, BURIN_ELIMINABLE));
    }
}

burin_side_table burin_find_constant_reach(const burin_module *m)
{
    uint32_t *reach = burin_arena_allocate(m->scratch, m->count, sizeof *reach);
    if (!reach)
        return (burin_side_table){0};
    for (burin_ref ref = 0; ref < m->count; ref++)
        reach[ref] = BURIN_NOT_REACHED;
    for (unsigned sweeps = 1; spread_among_globals(m, reach); sweeps++)
        if (sweeps == MAX_SWEEPS)
            return (burin_side_table){0};
    burin_for_functions(func, m)
        spread_in_function(m, reach, func);
    return (burin_side_table){.items = reach, .count = m->count, .capacity = m->count};
}
