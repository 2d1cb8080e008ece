/* Global dead code elimination: removes declarations, and entries of interface lists, that nothing
 * refers to. Function bodies do not change, so whatever dead code refers to stays. */
#include "analysis/alias.h"
#include "analysis/reachability.h"
#include "ir/ir.h"
#include "passes/passes.h"

typedef struct removable {
    unsigned modes;
    bool constants, functions;
} removable;

static bool may_go(const burin_module *m, burin_ref ref, removable chosen)
{
    if (burin_is_decorated(m, ref, BURIN_DECORATION_LINKAGE_ATTRIBUTES))
        return false;
    if (burin_op_of(m, ref) == BURIN_OP_VAR)
        return burin_mode_of(m, ref) & chosen.modes;
    if (burin_op_of(m, ref) == BURIN_OP_FUNC)
        return chosen.functions && burin_may_contain(m, BURIN_OP_ENTRY_POINT);
    /* The WorkgroupSize built-in has an effect even when unused. */
    return chosen.constants && burin_is(m, ref, BURIN_IS_SPECIALIZABLE) &&
           burin_built_in_of(m, ref) == BURIN_NO_DECORATION;
}

bool burin_remove_unreferenced(burin_pass_context *c,
                               const burin_remove_unreferenced_options *options)
{
    burin_module *m = c->m;
    const removable chosen = {options->modes, options->constants, options->functions};
    burin_reach reach = burin_start_reach(m);
    burin_for_declarations(ref, m)
        if (!may_go(m, ref, chosen))
            burin_reach_from(&reach, ref);
    if (burin_failed(m))
        return false;

    bool changed = false;
    burin_for_declarations(ref, m) {
        if (burin_is_reached(&reach, ref))
            continue;
        burin_undeclare(m, ref);
        changed = true;
    }
    return changed;
}

static bool trim_entry_point(burin_reach *reach, burin_ref entry)
{
    burin_module *m = reach->m;
    const uint32_t count = burin_arg_count(m, entry);
    uint32_t kept = BURIN_ENTRY_INTERFACE;
    burin_reach_from(reach, burin_entry_function(m, entry));
    for (uint32_t i = kept; i < count; i++)
        if (burin_is_reached(reach, burin_arg(m, entry, i)))
            burin_set_arg(m, entry, kept++, burin_arg(m, entry, i));
    burin_truncate(m, entry, kept);
    burin_forget_reach(reach);
    return kept < count;
}

bool burin_trim_entry_points(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_reach reach = burin_start_reach(m);
    reach.skips_debug = true;
    bool changed = false;
    burin_for_entry_points(entry, m)
        changed |= trim_entry_point(&reach, entry);
    return changed;
}
