/* The instruction visitor. Every use follows its definition, so one forward walk both replaces
 * values and resolves their uses. */
#include "ir/rewrite.h"

#include "ir/ops_seen.h"

void burin_replace_with_name(burin_module *m, burin_ref old, burin_ref value)
{
    if (!burin_has_flag(m, value, BURIN_GLOBAL) && !burin_at(m, value)->name)
        burin_at(m, value)->name = burin_at(m, old)->name;
    burin_replace(m, old, value);
}

/* Which instructions are visited, and how. */
typedef struct visitor {
    burin_replacer *replace;
    void *state;
    unsigned options;
    burin_op op;             /* The only one, or BURIN_OP_NONE. */
    burin_category category; /* The only one, or BURIN_CATEGORY_OTHER. */
} visitor;

static inline bool is_wanted(const burin_module *m, visitor v, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    if (v.category != BURIN_CATEGORY_OTHER)
        return burin_category_of(op) == v.category;
    if (v.options & BURIN_ONLY_INTRINSICS)
        return burin_op_is(op, BURIN_IS_INTRINSIC | BURIN_IS_MARKER);
    if (v.options & BURIN_SKIP_SCALARS)
        return burin_op_is(op, BURIN_COMPONENTWISE) ? burin_value_info(m, inst).rows != 1
                                                    : op != BURIN_OP_EXTRACT;
    if (v.options & BURIN_SKIP_ARITHMETIC)
        return !burin_is_arithmetic(op);
    return v.op == BURIN_OP_NONE || op == v.op;
}

static bool visit_function(burin_builder *b, burin_ref func, visitor v)
{
    burin_module *m = b->m;
    const unsigned options = v.options;
    bool changed = false;
    burin_for_body(inst, m, func) {
        burin_resolve_args(m, inst);
        if (!is_wanted(m, v, inst))
            continue;
        burin_move_builder(b, inst);
        if (!(options & BURIN_INHERIT_NO_FLAGS))
            burin_inherit_from(b, inst);
        const burin_ref previous = burin_prev(m, inst);
        const burin_ref value = v.replace(b, inst, v.state);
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

static bool visit(burin_module *m, visitor v)
{
    bool changed = false;
    burin_builder b = burin_builder_before(m, 0);
    burin_for_functions(func, m)
        changed |= visit_function(&b, func, v);
    return changed;
}

bool burin_replace_each_in(burin_module *m, burin_ref func, burin_replacer *replace, void *state,
                           unsigned options)
{
    burin_builder b = burin_builder_before(m, 0);
    return visit_function(&b, func,
                          (visitor){.replace = replace, .state = state, .options = options});
}

bool burin_replace_each(burin_module *m, burin_replacer *replace, void *state, unsigned options)
{
    return visit(m, (visitor){.replace = replace, .state = state, .options = options});
}

bool burin_replace_each_op(burin_module *m, burin_op op, burin_replacer *replace, void *state)
{
    return burin_may_contain(m, op) &&
           visit(m, (visitor){.replace = replace, .state = state, .op = op});
}

bool burin_replace_each_of(burin_module *m, burin_category category, burin_replacer *replace,
                           void *state, unsigned options)
{
    return burin_may_contain_category(m, category) &&
           visit(m,
                 (visitor){
                     .replace = replace, .state = state, .options = options, .category = category});
}
