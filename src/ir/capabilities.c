/* Finds and adds the module's capabilities and extensions. */
#include "ir/capabilities.h"

#include "ir/ir.h"

#include <string.h>

burin_ref burin_find_capability(const burin_module *m, uint32_t capability)
{
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_CAPABILITY &&
            burin_literal_arg(m, ref, 0) == capability)
            return ref;
    return 0;
}

/* These come first in the text form. */
static burin_ref after_capabilities(const burin_module *m)
{
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) != BURIN_OP_CAPABILITY)
            return ref;
    return BURIN_DECLARATIONS;
}

void burin_require_capability(burin_module *m, uint32_t capability)
{
    if (burin_find_capability(m, capability))
        return;
    const burin_ref declaration = burin_create(m, BURIN_OP_CAPABILITY, 0);
    burin_append(m, declaration, burin_literal(m, capability));
    burin_declare(m, declaration, after_capabilities(m));
}

static burin_ref find_extension(const burin_module *m, const char *name)
{
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_EXTENSION &&
            strcmp(burin_text_of(m, burin_arg(m, ref, 0)), name) == 0)
            return ref;
    return 0;
}

bool burin_remove_extension(burin_module *m, const char *name)
{
    bool was_declared = false;
    for (burin_ref ref = find_extension(m, name); ref; ref = find_extension(m, name)) {
        burin_undeclare(m, ref);
        was_declared = true;
    }
    return was_declared;
}

void burin_require_extension(burin_module *m, const char *name)
{
    if (find_extension(m, name))
        return;
    const burin_ref extension = burin_create(m, BURIN_OP_EXTENSION, 0);
    burin_append(m, extension, burin_text(m, name, strlen(name)));
    burin_ref before = after_capabilities(m);
    while (burin_op_of(m, before) == BURIN_OP_EXTENSION)
        before = burin_next(m, before);
    burin_declare(m, extension, before);
}

void burin_require_demote(burin_module *m)
{
    enum { DEMOTE_IN_CORE = 0x10600 };
    burin_require_capability(m, BURIN_CAPABILITY_DEMOTE_TO_HELPER_INVOCATION);
    if (m->version < DEMOTE_IN_CORE)
        burin_require_extension(m, "SPV_EXT_demote_to_helper_invocation");
}
