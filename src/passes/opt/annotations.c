/* Passes that change one kind of annotation, and no code. */
#include "ir/edit_decorations.h"
#include "ir/ir.h"
#include "passes/resources/passes.h"

static bool switch_set(burin_module *m, burin_ref note, const void *user)
{
    const uint32_t *sets = user;
    if (burin_op_of(m, note) == BURIN_OP_DECORATE &&
        burin_decoration_kind(m, note) == BURIN_DECORATION_DESCRIPTOR_SET &&
        burin_literal_arg(m, note, 2) == sets[0])
        burin_set_arg(m, note, 2, burin_literal(m, sets[1]));
    return true;
}

bool burin_switch_descriptor_set(burin_module *m)
{
    const uint32_t sets[] = {burin_pass_option(m, "from", 0), burin_pass_option(m, "to", 0)};
    bool changed = false;
    burin_for_declarations(ref, m)
        if (burin_is_decorated(m, ref, BURIN_DECORATION_DESCRIPTOR_SET))
            changed |= burin_edit_decorations(m, ref, switch_set, sets);
    return changed;
}

bool burin_remove_dont_inline(burin_module *m)
{
    bool changed = false;
    burin_for_functions(func, m) {
        const uint32_t control = burin_literal_arg(m, func, 0);
        const uint32_t hint = control & BURIN_FUNCTION_CONTROL_DONT_INLINE;
        burin_set_arg(m, func, 0, burin_literal(m, control ^ hint));
        changed |= hint != 0;
    }
    return changed;
}
