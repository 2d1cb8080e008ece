/* Turns OpExtInstWithForwardRefsKHR into OpExtInst where every operand is declared before it. The
 * two mean the same, and the second needs no extension. */
#include "ir/capabilities.h"
#include "ir/ir.h"
#include "ir/side_table.h"
#include "passes/passes.h"

static bool refers_forward(const burin_module *m, burin_ref inst, const burin_side_table *is_seen)
{
    burin_for_args(arg, m, inst)
        if (burin_has_flag(m, *arg, BURIN_DECLARED) && !burin_side_get(is_seen, *arg))
            return true;
    return burin_op_of(m, burin_arg(m, inst, 0)) != BURIN_OP_IMPORT;
}

static burin_op plain_form_of(const burin_module *m, burin_ref inst)
{
    return burin_is_debug_set(m, burin_arg(m, inst, 0)) ? BURIN_OP_DEBUG : BURIN_OP_EXT_INST;
}

static bool is_used_in_functions(const burin_module *m)
{
    burin_for_functions(func, m)
        burin_for_body(inst, m, func)
            if (burin_op_of(m, inst) == BURIN_OP_EXT_INST_FORWARD)
                return true;
    return false;
}

bool burin_trim_forward_references(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_side_table is_seen = {0};
    bool changed = false;
    bool is_needed = false;
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) == BURIN_OP_EXT_INST_FORWARD && refers_forward(m, ref, &is_seen)) {
            is_needed = true;
        } else if (burin_op_of(m, ref) == BURIN_OP_EXT_INST_FORWARD) {
            burin_change_op(m, ref, plain_form_of(m, ref));
            changed = true;
        }
        burin_side_set(m, &is_seen, ref, true);
    }
    if (is_needed || is_used_in_functions(m))
        return changed;
    return burin_remove_extension(m, BURIN_FORWARD_REFERENCES_EXTENSION) || changed;
}
