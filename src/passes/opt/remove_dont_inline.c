/* Takes DontInline off every function. */
#include "ir/ir.h"
#include "passes/passes.h"

bool burin_remove_dont_inline(burin_pass_context *c)
{
    burin_module *m = c->m;
    bool changed = false;
    burin_for_functions(func, m) {
        const uint32_t control = burin_literal_arg(m, func, 0);
        const uint32_t hint = control & BURIN_FUNCTION_CONTROL_DONT_INLINE;
        burin_set_arg(m, func, 0, burin_literal(m, control ^ hint));
        changed |= hint != 0;
    }
    return changed;
}
