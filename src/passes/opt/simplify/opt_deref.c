/* Access chain merging: makes each pointer a single deref of its root, so that GVN can find equal
 * addresses. */
#include "passes/opt/simplify/simplify.h"

burin_ref burin_shorten_deref(burin_module *m, burin_ref deref)
{
    burin_ref base = burin_arg(m, deref, 0);
    if (burin_arg_count(m, deref) == 1)
        return burin_type_of(m, base) == burin_type_of(m, deref) ? base : 0;
    if (burin_op_of(m, base) != BURIN_OP_DEREF)
        return 0;

    burin_ref old = burin_duplicate(m, deref);
    burin_truncate(m, deref, 0);
    burin_append_from(m, deref, base, 0);
    burin_append_from(m, deref, old, 1);
    burin_set_flag(m, deref, burin_at(m, base)->flags & BURIN_NON_UNIFORM);
    if (!burin_has_flag(m, base, BURIN_IN_BOUNDS))
        burin_at(m, deref)->flags &= (uint16_t)~BURIN_IN_BOUNDS;
    return deref;
}
