/* lower-patch-initializers: turns the initializers of a tessellation control shader's outputs into
 * stores. The invocations of a patch share those outputs, so each stores only its own vertex, the
 * first also stores what belongs to the patch, and a barrier follows. */
#include "ir/scopes.h"
#include "passes/machine/slots.h"
#include "passes/passes.h"

enum { MAX_PATCH_VERTICES = 1024 };

static void store_if_invocation(burin_builder *b, burin_ref id, uint32_t number, burin_ref pointer,
                                burin_ref value)
{
    burin_begin_if(b, burin_ieq(b, id, burin_u32(b, number)));
    burin_store(b, pointer, value);
    burin_end_if(b);
}

static void store_initializer(burin_builder *b, const burin_slot *slot, burin_ref id)
{
    burin_module *m = b->m;
    const burin_ref initializer = burin_arg(m, slot->var, 0);
    if (!slot->wants_vertex) {
        store_if_invocation(b, id, 0, slot->var, initializer);
        return;
    }
    const burin_ref own = burin_deref(b, slot->var, id);
    if (burin_op_of(m, initializer) == BURIN_OP_CONST_NULL) {
        burin_store(b, own, burin_const_null(m, burin_member_type(m, slot->type, 0)));
        return;
    }
    for (uint32_t i = 0; i < burin_member_count(m, slot->type) && i < MAX_PATCH_VERTICES; i++)
        store_if_invocation(b, id, i, own, burin_extract(b, initializer, i));
}

static void initialize_outputs(burin_module *m, burin_ref entry, burin_refs *initialized)
{
    burin_builder builder = burin_builder_at_start(m, burin_entry_function(m, entry)),
                  *b = &builder;
    burin_ref id = 0;
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry) && !burin_failed(m);
         i++) {
        burin_slot slot;
        if (!burin_slot_of_variable(m, burin_entry_model(m, entry), burin_arg(m, entry, i),
                                    &slot) ||
            slot.mode != BURIN_MODE_OUTPUT || !burin_arg_count(m, slot.var))
            continue;
        if (!id)
            id = burin_system_value(b, burin_uint_type(m, 32, 1),
                                    .built_in = BURIN_BUILT_IN_INVOCATION_ID);
        store_initializer(b, &slot, id);
        (void)burin_push(m->scratch, *initialized, slot.var);
    }
    /* In this stage, a control barrier also orders the outputs. */
    if (id)
        burin_control_barrier(b, burin_u32(b, BURIN_SCOPE_WORKGROUP),
                              burin_u32(b, BURIN_SCOPE_INVOCATION), burin_u32(b, 0));
}

bool burin_lower_patch_initializers(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_refs initialized = {0};
    burin_for_entry_points(entry, m)
        if (burin_entry_model(m, entry) == BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL)
            initialize_outputs(m, entry, &initialized);
    /* Another stage that shares one still needs its initializer, and lower-io will say so. */
    burin_side_table is_needed = {0};
    burin_for_entry_points(entry, m)
        if (burin_entry_model(m, entry) != BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL)
            burin_for_args(var, m, entry)
                burin_side_set(m, &is_needed, *var, true);
    burin_for_items(i, initialized)
        if (!burin_side_get(&is_needed, initialized.items[i]))
            burin_truncate(m, initialized.items[i], 0);
    return initialized.count;
}
