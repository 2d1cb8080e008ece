/* Computes specialisation expressions with ordinary instructions, at the start of each function
 * that uses them, so that a back end needs only scalar constants that the application sets. */
#include "ir/validate.h"
#include "passes/lower/legalize/legalize.h"

typedef struct computed {
    burin_ref func, value;
} computed;

typedef struct lowering {
    burin_builder builder;
    burin_ref func;
    computed *known;
    burin_refs stack;
} lowering;

static bool is_expression(const burin_module *m, burin_ref operand)
{
    return burin_is_ref(operand) && (burin_op_of(m, operand) == BURIN_OP_SPEC_OP ||
                                     burin_op_of(m, operand) == BURIN_OP_SPEC_COMPOSITE);
}

static void build(lowering *l, burin_ref expression)
{
    burin_module *m = l->builder.m;
    const bool is_operation = burin_op_of(m, expression) == BURIN_OP_SPEC_OP;
    const burin_op op =
        is_operation ? (burin_op)burin_literal_arg(m, expression, 0) : BURIN_OP_CONSTRUCT;
    const burin_ref value = burin_build(&l->builder, op, burin_type_of(m, expression), 0);
    for (uint32_t i = is_operation; i < burin_arg_count(m, expression); i++) {
        const burin_ref operand = burin_arg(m, expression, i);
        burin_append(m, value, is_expression(m, operand) ? l->known[operand].value : operand);
    }
    /* Nothing has looked into the expression until now. */
    if (!burin_failed(m))
        burin_check_types(m, value);
    burin_at(m, value)->name = burin_at(m, expression)->name;
    l->known[expression] = (computed){l->func, value};
}

static burin_ref compute(lowering *l, burin_ref wanted)
{
    burin_module *m = l->builder.m;
    burin_push(m->scratch, l->stack, wanted);
    while (l->stack.count && !burin_failed(m)) {
        const burin_ref expression = burin_top(l->stack);
        const uint32_t height = l->stack.count;
        if (l->known[expression].func != l->func)
            burin_for_args(arg, m, expression)
                if (is_expression(m, *arg) && l->known[*arg].func != l->func)
                    burin_push(m->scratch, l->stack, *arg);
        if (l->stack.count > height)
            continue;
        l->stack.count--;
        if (l->known[expression].func != l->func)
            build(l, expression);
    }
    return burin_failed(m) ? BURIN_POISON : l->known[wanted].value;
}

/* Scopes, semantics, a gather's component and the like have to be constants. */
static bool may_be_computed(const burin_module *m, burin_ref inst, uint32_t index)
{
    const burin_op op = burin_op_of(m, inst);
    const burin_category category = burin_category_of(op);
    if (category == BURIN_CATEGORY_ATOMIC)
        return index >= (op == BURIN_OP_ATOMIC_COMPARE_EXCHANGE ? 4U : 3U);
    if (burin_is_core_subgroup_op(op))
        return index > 0;
    return category != BURIN_CATEGORY_BARRIER && !burin_is(m, inst, BURIN_IS_DEBUG) &&
           !(op == BURIN_OP_IMAGE_GATHER && index == 3);
}

static void store_initializer(lowering *l, burin_ref var)
{
    burin_module *m = l->builder.m;
    const burin_ref value = compute(l, burin_arg(m, var, 0));
    burin_builder after = burin_builder_after(m, var);
    burin_truncate(m, var, 0);
    burin_store(&after, var, value);
}

bool burin_lower_spec_ops(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!burin_may_contain(m, BURIN_OP_SPEC_OP) && !burin_may_contain(m, BURIN_OP_SPEC_COMPOSITE))
        return false;
    lowering l = {.known = burin_arena_zeroed(m->scratch, m->count, sizeof *l.known)};
    bool changed = false;
    burin_for_functions(func, m) {
        l.func = func;
        l.builder = burin_builder_at_start(m, func);
        burin_for_body(ref, m, func)
            for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
                if (!is_expression(m, burin_arg(m, ref, i)) || !may_be_computed(m, ref, i))
                    continue;
                changed = true;
                if (burin_op_of(m, ref) == BURIN_OP_VAR)
                    store_initializer(&l, ref);
                else
                    burin_set_arg(m, ref, i, compute(&l, burin_arg(m, ref, i)));
            }
    }
    return changed;
}
