#include "passes/lower/variables.h"

#include "ir/built_ins.h"
#include "ir/entry_points.h"
#include "ir/rewrite.h"

void burin_substitute_variables(burin_module *m, const burin_ref *substitutes, uint32_t count)
{
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            burin_for_args(arg, m, ref)
                if (*arg < count && substitutes[*arg])
                    *arg = substitutes[*arg];
}

void burin_forget_variables(burin_module *m, const burin_refs *vars)
{
    for (uint32_t i = 0; i < vars->count && !burin_failed(m); i++)
        if (burin_has_flag(m, vars->items[i], BURIN_DECLARED))
            burin_undeclare(m, vars->items[i]);
    burin_forget_undeclared(m);
}

/* Entry points may each have a variable of their own for the built-in. They all come to use one. */
burin_ref burin_require_stage_input(burin_module *m, uint32_t model, uint32_t built_in,
                                    burin_ref type)
{
    burin_ref var = 0;
    burin_refs others = {0};
    burin_for_entry_points(entry, m) {
        if (burin_entry_model(m, entry) != model && model != BURIN_ANY_MODEL)
            continue;
        const burin_ref own =
            burin_built_in_variable(m, entry, BURIN_STORAGE_CLASS_INPUT, built_in);
        if (var && own && own != var && burin_type_of(m, own) == burin_type_of(m, var))
            burin_push(m->scratch, others, own);
        if (var)
            burin_add_to_interface(m, entry, var);
        else
            var = burin_require_built_in_input(m, entry, built_in, type);
    }
    burin_ref *substitutes =
        others.count ? burin_arena_zeroed(m->scratch, m->count, sizeof *substitutes) : NULL;
    if (!substitutes)
        return var;
    burin_for_items(i, others)
        substitutes[others.items[i]] = var;
    burin_substitute_variables(m, substitutes, m->count);
    burin_forget_variables(m, &others);
    return var;
}
