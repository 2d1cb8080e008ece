/* The instruction visitor. Every use follows its definition, so one forward walk both replaces
 * values and resolves their uses. */
#include "ir/rewrite.h"

#include "ir/intrinsics.h"

void burin_replace_with_name(burin_module *m, burin_ref old, burin_ref value)
{
    if (!burin_has_flag(m, value, BURIN_GLOBAL) && !burin_at(m, value)->name)
        burin_at(m, value)->name = burin_at(m, old)->name;
    burin_replace(m, old, value);
}

/* A `filter` of BURIN_OP_NONE admits every operation that the options do. */
static bool is_wanted(burin_op op, burin_op filter, unsigned options)
{
    if (options & BURIN_ONLY_INTRINSICS)
        return burin_is_intrinsic(op) || burin_op_is(op, BURIN_IS_MARKER);
    if (options & BURIN_SKIP_ARITHMETIC)
        return !burin_is_arithmetic(op);
    return filter == BURIN_OP_NONE || op == filter;
}

static bool visit_function(burin_builder *b, burin_ref func, burin_op filter,
                           burin_replacer *replace, void *state, unsigned options)
{
    burin_module *m = b->m;
    bool changed = false;
    burin_for_body(inst, m, func) {
        burin_resolve_args(m, inst);
        if (!is_wanted(burin_op_of(m, inst), filter, options))
            continue;
        burin_move_builder(b, inst);
        if (!(options & BURIN_INHERIT_NO_FLAGS))
            burin_inherit_from(b, inst);
        const burin_ref previous = burin_prev(m, inst);
        const burin_ref value = replace(b, inst, state);
        if (!value)
            continue;
        changed = true;
        if (value != inst)
            (options & BURIN_INHERIT_NO_NAME ? burin_replace : burin_replace_with_name)(m, inst,
                                                                                        value);
        if (options & BURIN_REVISIT && previous)
            inst = previous;
    }
    return changed;
}

static bool visit(burin_module *m, burin_op filter, burin_replacer *replace, void *state,
                  unsigned options)
{
    bool changed = false;
    burin_builder b = burin_builder_before(m, 0);
    burin_for_functions(func, m)
        changed |= visit_function(&b, func, filter, replace, state, options);
    return changed;
}

bool burin_replace_each_in(burin_module *m, burin_ref func, burin_replacer *replace, void *state,
                           unsigned options)
{
    burin_builder b = burin_builder_before(m, 0);
    return visit_function(&b, func, BURIN_OP_NONE, replace, state, options);
}

bool burin_replace_each(burin_module *m, burin_replacer *replace, void *state, unsigned options)
{
    return visit(m, BURIN_OP_NONE, replace, state, options);
}

bool burin_replace_each_op(burin_module *m, burin_op op, burin_replacer *replace, void *state)
{
    return burin_may_contain(m, op) && visit(m, op, replace, state, 0);
}
