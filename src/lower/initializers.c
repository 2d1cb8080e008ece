/* Turns initialisers into stores: a local's where it stands, and a Private variable's or an
 * output's at the start of each entry point that can use it. Outputs that invocations share keep
 * theirs, since one's store could land on what another has already written. A workgroup's memory is
 * zeroed by all together, and a barrier follows.
 *
 * A global's mark says whether it is lowered. */
#include "analysis/alias.h"
#include "ir/ir.h"
#include "lower/zero_shared.h"
#include "opt/passes.h"

static bool has_initialiser(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_VAR && burin_arg_count(m, ref);
}

static bool has_own_outputs(const burin_module *m, burin_ref entry)
{
    uint32_t model = burin_literal_arg(m, entry, BURIN_ENTRY_MODEL);
    return model <= BURIN_EXECUTION_MODEL_FRAGMENT &&
           model != BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL;
}

/* False if some code may start anywhere but at an entry point with a function of its own. */
static bool choose_globals(burin_module *m, unsigned modes)
{
    burin_for_declarations(ref, m) {
        burin_at(m, ref)->mark =
            has_initialiser(m, ref) &&
            burin_mode_of(m, ref) & modes & (BURIN_MODE_PRIVATE | BURIN_MODE_OUTPUT);
    }
    burin_for_declarations(entry, m) {
        if (burin_op_of(m, entry) != BURIN_OP_ENTRY_POINT)
            continue;
        if (burin_at(m, burin_arg(m, entry, BURIN_ENTRY_FUNCTION))->mark++)
            return false;
        burin_for_args(var, m, entry)
            if (has_initialiser(m, *var) && !has_own_outputs(m, entry) &&
                burin_storage_of(m, *var) == BURIN_STORAGE_CLASS_OUTPUT)
                burin_at(m, *var)->mark = false;
    }
    return burin_may_contain(m, BURIN_OP_ENTRY_POINT) &&
           !burin_may_be_decorated(m, BURIN_DECORATION_LINKAGE_ATTRIBUTES);
}

static bool is_chosen(const burin_module *m, burin_ref ref)
{
    return has_initialiser(m, ref) && burin_at(m, ref)->mark;
}

static void store_initialiser(burin_module *m, burin_ref var, burin_ref before)
{
    burin_emit(m, before, BURIN_OP_STORE, 0, var, burin_arg(m, var, 0));
}

static void initialise_globals(burin_module *m, burin_ref entry, const burin_refs *unlisted)
{
    burin_ref start =
        burin_after_params(m, burin_body(m, burin_arg(m, entry, BURIN_ENTRY_FUNCTION)));
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++)
        if (is_chosen(m, burin_arg(m, entry, i)))
            store_initialiser(m, burin_arg(m, entry, i), start);
    burin_for_items(i, *unlisted)
        store_initialiser(m, unlisted->items[i], start);
}

static bool lower_globals(burin_module *m, unsigned modes)
{
    if (!choose_globals(m, modes))
        return false;
    burin_refs unlisted = {0};
    burin_for_declarations(ref, m)
        if (m->version < BURIN_LISTS_ALL_GLOBALS && is_chosen(m, ref) &&
            burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_PRIVATE)
            burin_push(m->scratch, unlisted, ref);
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
            initialise_globals(m, ref, &unlisted);
    bool changed = false;
    burin_for_declarations(ref, m) {
        changed |= is_chosen(m, ref);
        if (is_chosen(m, ref))
            burin_truncate(m, ref, 0);
    }
    return changed;
}

bool burin_lower_initializers(burin_module *m)
{
    const unsigned modes = burin_pass_option(m, "modes", BURIN_ALL_MODES);
    bool changed = lower_globals(m, modes);
    changed |= modes & BURIN_MODE_SHARED && burin_zero_shared_memory(m);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            if (!has_initialiser(m, ref) || !(modes & BURIN_MODE_LOCAL))
                continue;
            store_initialiser(m, ref, burin_next(m, ref));
            burin_truncate(m, ref, 0);
            changed = true;
        }
    return changed;
}
