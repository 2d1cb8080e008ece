/* Registers become local variables, and those become values again. */
#include "passes/machine/registers/return_to_ssa.h"
#include "ir/builder.h"
#include "ir/registers.h"
#include "passes/passes.h"

/* What the register holds after a masked store. */
static burin_ref merged(burin_module *m, burin_ref store)
{
    const burin_ref var = burin_arg(m, store, 0);
    const burin_ref value = burin_arg(m, store, 1);
    burin_builder builder = burin_builder_before(m, store), *b = &builder;
    const uint32_t mask = burin_write_mask(m, store);
    burin_ref whole = burin_load(b, var);
    for (uint32_t component = 0, from = 0; mask >> component; component++) {
        if (!(mask >> component & 1))
            continue;
        const burin_ref scalar =
            burin_is_scalar(burin_value_info(m, value)) ? value : burin_swizzle(b, value, &from, 1);
        whole = burin_insert(b, scalar, whole, component);
        from++;
    }
    return whole;
}

static void rewrite(burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_REGISTER) {
        burin_change_op(m, ref, BURIN_OP_VAR);
        burin_at(m, ref)->decorations = 0;
    } else if (op == BURIN_OP_LOAD_REGISTER) {
        burin_change_op(m, ref, BURIN_OP_LOAD);
    } else if (op == BURIN_OP_STORE_REGISTER) {
        if (burin_write_mask(m, ref) != BURIN_WHOLE_REGISTER)
            burin_set_arg(m, ref, 1, merged(m, ref));
        burin_truncate(m, ref, 2);
        burin_change_op(m, ref, BURIN_OP_STORE);
    }
}

void burin_return_to_ssa(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!burin_may_contain(m, BURIN_OP_REGISTER))
        return;
    const burin_arena_mark mark = m->scratch->top;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            rewrite(m, ref);
    if (!burin_failed(m))
        burin_vars_to_ssa(c);
    burin_arena_release(m->scratch, mark);
}
