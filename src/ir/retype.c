#include "ir/retype.h"

#include "ir/control.h"
#include "ir/types.h"

burin_ref burin_with_element(burin_module *m, burin_ref type, burin_ref element)
{
    const bool is_pointer = burin_op_of(m, type) == BURIN_OP_TYPE_POINTER;
    if (!is_pointer && burin_without_arrays(m, type) == type)
        return element;
    const burin_ref inner = burin_with_element(m, burin_arg(m, type, is_pointer), element);
    const burin_ref copy = burin_duplicate(m, type);
    burin_set_arg(m, copy, is_pointer, inner);
    return burin_finish_type(m, copy);
}

void burin_update_signature(burin_module *m, burin_ref func)
{
    const burin_ref signature = burin_duplicate(m, burin_arg(m, func, 1));
    if (burin_failed(m))
        return;
    burin_truncate(m, signature, 1);
    burin_for_params(param, m, burin_body(m, func))
        burin_append(m, signature, burin_type_of(m, param));
    burin_set_arg(m, func, 1, burin_finish_type(m, signature));
}
