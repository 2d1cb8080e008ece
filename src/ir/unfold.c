/* Turns a conditional jump into an `if`. */
#include "ir/unfold.h"

#include "ir/builder.h"

burin_ref burin_unfold_jump(burin_module *m, burin_ref jump)
{
    burin_builder b = burin_builder_before(m, jump);
    burin_begin_if(&b, burin_arg(m, jump, 1));
    if (burin_has_flag(m, jump, BURIN_NEGATED))
        burin_else(&b);
    const burin_ref taken = burin_build(&b, BURIN_OP_JUMP, 0, burin_arg(m, jump, 0));
    burin_append_from(m, taken, jump, 2);
    burin_end_if(&b);
    burin_remove(m, jump);
    return taken;
}
