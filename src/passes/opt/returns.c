/* Return merging: gives each function a single return, at its end. The others become jumps out of a
 * block around the body, which passes/lower/exits.c turns into if/else or flags when SPIR-V is
 * written. */
#include "passes/opt/returns.h"

#include "ir/builder.h"
#include "ir/ir.h"
#include "passes/passes.h"

bool burin_can_merge_returns(const burin_module *m, burin_ref func)
{
    burin_for_insts(ref, m, burin_after_params(m, burin_body(m, func)), 0)
        if (burin_op_of(m, ref) == BURIN_OP_PARAM && !burin_is_plain_data(m, burin_type_of(m, ref)))
            return false;
    const burin_ref type = burin_type_of(m, func);
    return burin_op_of(m, type) == BURIN_OP_TYPE_VOID || burin_is_plain_data(m, type);
}

burin_ref burin_return_through(burin_module *m, burin_ref block, burin_ref type)
{
    burin_ref end = burin_peer(m, block);
    burin_for_insts(ref, m, block, end) {
        if (burin_op_of(m, ref) != BURIN_OP_RETURN)
            continue;
        burin_ref value = burin_arg(m, ref, 0);
        burin_morph(m, ref, BURIN_OP_JUMP);
        burin_append(m, ref, end);
        if (value)
            burin_append(m, ref, value);
    }
    return burin_op_of(m, type) == BURIN_OP_TYPE_VOID ? 0 : burin_add_param(m, end, type);
}

static bool returns_early(const burin_module *m, burin_ref func)
{
    burin_ref body = burin_body(m, func);
    burin_for_insts(ref, m, body, burin_prev(m, burin_peer(m, body)))
        if (burin_op_of(m, ref) == BURIN_OP_RETURN)
            return true;
    return false;
}

/* Returns the first instruction after the leading variables and debug instructions, which debug
 * info requires in the entry block. */
static burin_ref first_of_code(const burin_module *m, burin_ref body)
{
    burin_ref ref = burin_after_params(m, body);
    while (burin_op_of(m, ref) == BURIN_OP_VAR || burin_op_of(m, ref) == BURIN_OP_DEBUG)
        ref = burin_next(m, ref);
    return ref;
}

bool burin_lower_returns(burin_pass_context *c)
{
    burin_module *m = c->m;
    bool changed = false;
    burin_for_functions(func, m) {
        burin_ref type = burin_type_of(m, func);
        if (!returns_early(m, func) || !burin_can_merge_returns(m, func))
            continue;
        burin_ref finish = burin_peer(m, burin_body(m, func));
        burin_ref first = first_of_code(m, burin_body(m, func));
        burin_ref last = burin_prev(m, finish);
        burin_builder builder = burin_builder_before(m, finish), *b = &builder;
        burin_ref block = burin_empty_construct(b, BURIN_OP_BLOCK, 0);
        if (burin_failed(m))
            break;
        burin_move_range(m, first, last, burin_peer(m, block));
        burin_return(b, burin_return_through(m, block, type));
        changed = true;
    }
    return changed;
}
