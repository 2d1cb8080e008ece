/* scalarize-io-intrinsics: gives each component of a lowered input, output or memory access an
 * intrinsic of its own. A component stays at its location, so transform feedback captures what it
 * did before. */
#include "ir/components.h"
#include "passes/machine/access_shapes.h"
#include "passes/machine/slots.h"

typedef struct scalarizer {
    const burin_target *target;
    unsigned modes;
} scalarizer;

bool burin_is_vector_access(const burin_module *m, burin_ref ref, unsigned modes)
{
    const burin_op op = burin_op_of(m, ref);
    /* An atomic is indivisible, and the components of deltas are corners. */
    return burin_intrinsic_mode(op) & modes && op != BURIN_OP_LOAD_INPUT_DELTAS &&
           !burin_has_index(op, BURIN_KIND_SCOPE) &&
           burin_is_vector(burin_value_info(m, burin_data_of_access(m, ref)));
}

/* A vector of 64-bit values may go on into the next slot. */
static burin_ref access_component(burin_builder *b, burin_ref ref, uint32_t distance,
                                  burin_ref type, burin_ref value)
{
    burin_module *m = b->m;
    const uint32_t component = burin_index(m, ref, BURIN_INDEX_COMPONENT) + distance;
    const uint32_t slot = component / BURIN_COMPONENTS;
    const uint32_t source = burin_offset_source(burin_op_of(m, ref));
    const burin_ref piece = burin_copy_access(b, ref, burin_arg(m, ref, source), type, value);
    burin_set_index(m, piece, BURIN_INDEX_COMPONENT, component % BURIN_COMPONENTS);
    burin_add_to_index(m, piece, BURIN_INDEX_BASE, slot);
    burin_add_to_index(m, piece, BURIN_INDEX_LOCATION, slot);
    burin_add_to_index(m, piece, BURIN_INDEX_SLOTS, 0 - slot);
    return piece;
}

static bool is_undefined_component(const burin_module *m, burin_ref vector, uint32_t index)
{
    const burin_component_source source = burin_trace_component(m, vector, index);
    return !source.scalar && !source.vector;
}

static burin_ref scalarize(burin_builder *b, burin_ref ref, void *state)
{
    const scalarizer *self = state;
    burin_module *m = b->m;
    if (!burin_is_vector_access(m, ref, self->modes))
        return 0;
    const burin_ref data = burin_data_of_access(m, ref);
    const burin_type_info info = burin_value_info(m, data);
    const burin_ref type = burin_resized_type(m, burin_type_of(m, data), 1);
    const bool is_in_slots = burin_has_index(burin_op_of(m, ref), BURIN_INDEX_COMPONENT);
    burin_ref pieces[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t k = 0; k < info.rows; k++) {
        if (is_undefined_component(m, data, k))
            continue;
        const burin_ref value = data == ref ? 0 : burin_extract(b, data, k);
        pieces[k] = is_in_slots
                        ? access_component(b, ref, info.bits == 64 ? 2 * k : k, type, value)
                        : burin_access_at_distance(b, self->target, ref,
                                                   (int32_t)(k * info.bits / 8), type, value);
    }
    if (data == ref)
        return burin_construct_array(b, burin_type_of(m, ref), pieces, info.rows);
    burin_remove(m, ref);
    return ref;
}

bool burin_scalarize_io_intrinsics(burin_pass_context *c,
                                   const burin_scalarize_io_intrinsics_options *options)
{
    return burin_replace_each(c->m, scalarize, &(scalarizer){c->target, options->modes},
                              BURIN_INHERIT_NO_FLAGS);
}
