/* Undef folding: an undefined value may be replaced by any value. It is not poison, though: `undef
 * & 0` is 0, so arithmetic is left alone. */
#include "analysis/pointers.h"
#include "passes/opt/simplify/simplify.h"

burin_ref burin_exploit_undef(burin_module *m, burin_ref ref)
{
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_SELECT:
        if (burin_is_undef(m, burin_arg(m, ref, 1)))
            return burin_arg(m, ref, 2);
        return burin_is_undef(m, burin_arg(m, ref, 2)) ? burin_arg(m, ref, 1) : 0;
    case BURIN_OP_INSERT:
        return burin_is_undef(m, burin_arg(m, ref, 0)) ? burin_arg(m, ref, 1) : 0;
    case BURIN_OP_CONSTRUCT:
    case BURIN_OP_SHUFFLE:
    case BURIN_OP_EXTRACT:
        burin_for_args(arg, m, ref)
            if (!burin_is_undef(m, *arg))
                return 0;
        return burin_is_plain_data(m, burin_type_of(m, ref)) ? burin_undef(m, burin_type_of(m, ref))
                                                             : 0;
    default:
        return 0;
    }
}

bool burin_stores_nothing(const burin_module *m, burin_ref store)
{
    return burin_is_undef(m, burin_arg(m, store, 1)) && !burin_is_volatile(m, store) &&
           !(burin_access_mask(m, store) & BURIN_MEMORY_ACCESS_MAKE_POINTER_AVAILABLE);
}
