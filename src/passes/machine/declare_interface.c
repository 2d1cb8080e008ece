/* declare-interface: records the type and the qualifiers of each slot of the inputs and outputs.
 * The intrinsics say that only of what the code uses, and an interface that is matched by types
 * must also have the rest. */
#include "passes/machine/slots.h"
#include "passes/passes.h"

typedef struct declaring {
    burin_module *m;
    uint32_t model;
} declaring;

static void declare_leaf(void *user, const burin_slot *leaf)
{
    const declaring *d = user;
    burin_module *m = d->m;
    const burin_type_info info = burin_info(m, burin_without_arrays(m, leaf->type));
    const bool is_words = info.bits == 64 || info.kind == BURIN_CLASS_BOOL;
    const unsigned class = is_words ? BURIN_CLASS_UINT : info.kind;
    const uint32_t end = leaf->component + burin_leaf_width(m, leaf);
    unsigned flags = leaf->flags | (info.bits == 64 ? BURIN_IO_SPLIT : 0);
    if (burin_is_system_value(d->model, leaf))
        return;
    if (d->model == BURIN_EXECUTION_MODEL_FRAGMENT && leaf->mode == BURIN_MODE_INPUT)
        flags |= class != BURIN_CLASS_FLOAT ? BURIN_IO_FLAT : 0;
    for (uint32_t at = leaf->component; at < end && at < 2 * BURIN_COMPONENTS;) {
        const uint32_t next =
            at < BURIN_COMPONENTS && end > BURIN_COMPONENTS ? BURIN_COMPONENTS : end;
        const burin_ref ref = burin_declare_intrinsic(m, BURIN_OP_INTERFACE_SLOT);
        burin_set_index(m, ref, BURIN_INDEX_MODES, leaf->mode);
        burin_set_index(m, ref, BURIN_INDEX_LOCATION, leaf->location + at / BURIN_COMPONENTS);
        burin_set_index(m, ref, BURIN_INDEX_COMPONENT, at % BURIN_COMPONENTS);
        burin_set_index(m, ref, BURIN_INDEX_COUNT, next - at);
        burin_set_index(m, ref, BURIN_INDEX_CLASS, class);
        burin_set_index(m, ref, BURIN_INDEX_IO, flags);
        burin_set_index(m, ref, BURIN_INDEX_STREAM, leaf->stream);
        at = next;
    }
}

bool burin_declare_interface(burin_pass_context *c)
{
    burin_module *m = c->m;
    const burin_ref entry = burin_single_entry_point(m, BURIN_ANY_MODEL);
    if (!entry)
        return burin_pass_needs(c, "a module with just one entry point");
    if (burin_may_contain(m, BURIN_OP_INTERFACE_SLOT) &&
        burin_find_declaration(m, BURIN_OP_INTERFACE_SLOT))
        return false;
    declaring d = {.m = m, .model = burin_entry_model(m, entry)};
    const uint32_t before = m->count;
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++) {
        burin_slot slot;
        /* assign-io-locations reports a variable that is too large. */
        if (burin_slot_of_variable(m, d.model, burin_arg(m, entry, i), &slot) &&
            slot.mode != BURIN_MODE_UNIFORM &&
            burin_count_slots(m, slot.wants_vertex ? burin_arg(m, slot.type, 0) : slot.type) <=
                BURIN_MAX_USER_LOCATIONS)
            burin_visit_leaves(m, &slot, declare_leaf, &d);
    }
    return m->count != before;
}
