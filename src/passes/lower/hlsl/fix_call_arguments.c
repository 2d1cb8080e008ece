/* Copy-in, copy-out for arguments that point into a local. SPIR-V wants a pointer argument to be a
 * whole variable, and HLSL defines `inout` as copying, so a temporary is right for it. */
#include "passes/lower/hlsl/hlsl.h"

static burin_ref pass_temporaries(burin_builder *b, burin_ref call, void *state)
{
    burin_module *m = b->m;
    bool changed = false;
    burin_builder after = burin_builder_after(m, call);
    (void)state;
    for (uint32_t i = 1; i < burin_arg_count(m, call); i++) {
        const burin_ref pointer = burin_arg(m, call, i);
        if (burin_op_of(m, pointer) != BURIN_OP_DEREF ||
            burin_storage_of(m, pointer) != BURIN_STORAGE_CLASS_FUNCTION ||
            burin_info(m, burin_pointee_of(m, pointer)).traits & BURIN_HOLDS_HANDLE)
            continue;
        const burin_ref temporary = burin_var(b, burin_type_of(m, pointer));
        burin_store(b, temporary, burin_load(b, pointer));
        burin_set_arg(m, call, i, temporary);
        burin_store(&after, pointer, burin_load(&after, temporary));
        changed = true;
    }
    return changed ? call : 0;
}

bool burin_fix_call_arguments(burin_pass_context *c)
{
    return burin_replace_each_op(c->m, BURIN_OP_CALL, pass_temporaries, NULL);
}
