/* Moves the descriptors of one set to another. */
#include "ir/edit_decorations.h"
#include "ir/ir.h"
#include "passes/passes.h"

static bool switch_set(burin_module *m, burin_ref note, const void *user)
{
    const uint32_t *sets = user;
    if (burin_op_of(m, note) == BURIN_OP_DECORATE &&
        burin_decoration_kind(m, note) == BURIN_DECORATION_DESCRIPTOR_SET &&
        burin_literal_arg(m, note, 2) == sets[0])
        burin_set_arg(m, note, 2, burin_literal(m, sets[1]));
    return true;
}

bool burin_switch_descriptor_set(burin_pass_context *c,
                                 const burin_switch_descriptor_set_options *options)
{
    burin_module *m = c->m;
    const uint32_t sets[] = {options->from, options->to};
    bool changed = false;
    burin_for_declarations(ref, m)
        if (burin_is_decorated(m, ref, BURIN_DECORATION_DESCRIPTOR_SET))
            changed |= burin_edit_decorations(m, ref, switch_set, sets);
    return changed;
}
