/* Replaces OpUnreachable in loops, which some drivers miscompile. Control never gets there, so any
 * other terminator is legal, and a jump to the end of the enclosing construct is always valid. */
#include "ir/ir.h"
#include "passes/lower/exits.h"
#include "passes/passes.h"

/* A handle may pass a label only while every edge gives the same one. */
static bool can_gain_an_edge(const burin_module *m, burin_ref label)
{
    burin_for_params(param, m, label)
        if (!burin_is_plain_data(m, burin_type_of(m, param)))
            return false;
    return true;
}

static bool jump_instead(burin_module *m, burin_ref unreachable, burin_ref end)
{
    if (!can_gain_an_edge(m, end))
        return false;
    burin_morph(m, unreachable, BURIN_OP_JUMP);
    burin_append(m, unreachable, end);
    burin_append_undefs(m, unreachable, end);
    return true;
}

static bool lower_in(burin_module *m, burin_ref func)
{
    burin_refs ends = {0};
    uint32_t loops = 0;
    bool changed = false;
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        if (burin_opens_construct(op)) {
            burin_push(m->scratch, ends, burin_end_of(m, ref));
            loops += op == BURIN_OP_LOOP;
        } else if (op == BURIN_OP_END) {
            ends.count--;
            loops -= burin_op_of(m, burin_peer(m, ref)) == BURIN_OP_LOOP;
        } else if (op == BURIN_OP_UNREACHABLE && loops) {
            changed |= jump_instead(m, ref, burin_top(ends));
        }
    }
    return changed;
}

bool burin_lower_unreachable(burin_pass_context *c)
{
    burin_module *m = c->m;
    bool changed = false;
    burin_for_functions(func, m)
        changed |= lower_in(m, func);
    return changed;
}
