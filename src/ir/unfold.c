/* Turns a conditional jump into an `if`. */
#include "ir/unfold.h"

#include "ir/ir.h"

burin_ref burin_unfold_jump(burin_module *m, burin_ref jump)
{
    const burin_ref opener = burin_emit_construct(m, jump, BURIN_OP_IF, burin_arg(m, jump, 1));
    const burin_ref otherwise = burin_peer(m, opener);
    const burin_ref end = burin_peer(m, otherwise);
    const bool negated = burin_has_flag(m, jump, BURIN_NEGATED);
    const burin_ref taken =
        burin_emit(m, negated ? end : otherwise, BURIN_OP_JUMP, 0, burin_arg(m, jump, 0), 0);
    burin_append_from(m, taken, jump, 2);
    burin_emit(m, negated ? otherwise : end, BURIN_OP_JUMP, 0, end, 0);
    burin_remove(m, jump);
    return taken;
}
