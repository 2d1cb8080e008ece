/* Adds or removes the execution mode MaximallyReconvergesKHR. The writer's control flow always
 * meets that mode's rules, so no code changes. */
#include "ir/capabilities.h"
#include "ir/entry_points.h"
#include "ir/ir.h"
#include "ir/side_table.h"
#include "passes/passes.h"

#define EXTENSION "SPV_KHR_maximal_reconvergence"

static bool is_the_mode(const burin_module *m, burin_ref ref)
{
    return burin_is_execution_mode(m, ref) &&
           burin_literal_arg(m, ref, 1) == BURIN_EXECUTION_MODE_MAXIMALLY_RECONVERGES_KHR;
}

static bool add_modes(burin_module *m)
{
    burin_side_table has_mode = {0}; /* By function, which entry points may share. */
    burin_for_declarations(ref, m)
        if (is_the_mode(m, ref))
            burin_side_set(m, &has_mode, burin_arg(m, ref, 0), true);
    bool changed = false;
    burin_for_entry_points(entry, m) {
        const burin_ref func = burin_entry_function(m, entry);
        if (burin_side_get(&has_mode, func))
            continue;
        const burin_ref mode = burin_create(m, BURIN_OP_EXECUTION_MODE, 0);
        burin_append(m, mode, func);
        burin_append(m, mode, burin_literal(m, BURIN_EXECUTION_MODE_MAXIMALLY_RECONVERGES_KHR));
        burin_declare(m, mode, burin_next(m, entry));
        burin_side_set(m, &has_mode, func, true);
        changed = true;
    }
    if (changed)
        burin_require_extension(m, EXTENSION);
    return changed;
}

static bool remove_modes(burin_module *m)
{
    bool changed = burin_remove_extension(m, EXTENSION);
    burin_for_declarations(ref, m)
        if (is_the_mode(m, ref)) {
            burin_undeclare(m, ref);
            changed = true;
        }
    return changed;
}

bool burin_set_maximal_reconvergence(burin_pass_context *c,
                                     const burin_set_maximal_reconvergence_options *options)
{
    return options->mode == BURIN_SET_MAXIMAL_RECONVERGENCE_MODE_ADD ? add_modes(c->m)
                                                                     : remove_modes(c->m);
}
