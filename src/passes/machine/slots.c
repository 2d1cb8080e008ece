/* Interface slots: applies Location, Component and the transform feedback decorations to find where
 * each part of an input or output lies. */
#include "passes/machine/slots.h"

#include "analysis/alias.h"
#include "analysis/type_layout.h"
#include "ir/mesh.h"

static const struct {
    uint32_t decoration;
    unsigned flag;
} qualifiers[] = {
    {BURIN_DECORATION_FLAT, BURIN_IO_FLAT},
    {BURIN_DECORATION_NO_PERSPECTIVE, BURIN_IO_NO_PERSPECTIVE},
    {BURIN_DECORATION_CENTROID, BURIN_IO_CENTROID},
    {BURIN_DECORATION_SAMPLE, BURIN_IO_SAMPLE},
    {BURIN_DECORATION_PER_PRIMITIVE_EXT, BURIN_IO_PER_PRIMITIVE},
    {BURIN_DECORATION_PATCH, BURIN_IO_PATCH},
    {BURIN_DECORATION_INVARIANT, BURIN_IO_INVARIANT},
    {BURIN_DECORATION_OFFSET, BURIN_IO_CAPTURED},
};

static void apply(const burin_module *m, burin_ref decoration, burin_slot *slot)
{
    const uint32_t kind = burin_decoration_kind(m, decoration);
    const uint32_t first = burin_is_member_decoration(m, decoration) ? 3 : 2;
    const uint32_t value =
        burin_arg_count(m, decoration) > first ? burin_literal_arg(m, decoration, first) : 0;
    for (size_t i = 0; i < sizeof qualifiers / sizeof *qualifiers; i++)
        slot->flags |= qualifiers[i].decoration == kind ? qualifiers[i].flag : 0;
    switch (kind) {
    case BURIN_DECORATION_LOCATION:
        slot->location = slot->built_in == BURIN_NO_DECORATION ? value : slot->location;
        break;
    case BURIN_DECORATION_COMPONENT:
        slot->component = value % BURIN_COMPONENTS;
        break;
    case BURIN_DECORATION_INDEX:
        slot->flags |= value ? BURIN_IO_SECOND_SOURCE : 0;
        break;
    case BURIN_DECORATION_BUILT_IN:
        slot->built_in = value;
        slot->location = BURIN_FIRST_BUILT_IN_LOCATION + 2 * (value & UINT16_MAX);
        if (value == BURIN_BUILT_IN_TESS_LEVEL_OUTER || value == BURIN_BUILT_IN_TESS_LEVEL_INNER)
            slot->flags |= BURIN_IO_PATCH;
        slot->flags |= burin_is_primitive_indices(value) ? BURIN_IO_PER_PRIMITIVE : 0;
        break;
    case BURIN_DECORATION_STREAM:
        slot->stream = value;
        break;
    case BURIN_DECORATION_OFFSET:
        slot->xfb_offset = value;
        break;
    case BURIN_DECORATION_XFB_BUFFER:
        slot->xfb_buffer = value;
        break;
    case BURIN_DECORATION_XFB_STRIDE:
        slot->xfb_stride = value;
        break;
    default:
        break;
    }
}

static bool is_over_vertices(const burin_module *m, uint32_t model, const burin_slot *slot)
{
    if (burin_op_of(m, slot->type) != BURIN_OP_TYPE_ARRAY || slot->mode == BURIN_MODE_UNIFORM)
        return false;
    if (model == BURIN_EXECUTION_MODEL_FRAGMENT)
        return burin_is_decorated(m, slot->var, BURIN_DECORATION_PER_VERTEX_KHR);
    if (burin_is_mesh_model(model))
        return slot->mode == BURIN_MODE_OUTPUT;
    if (slot->flags & BURIN_IO_PATCH ||
        burin_is_decorated(m, burin_arg(m, slot->type, 0), BURIN_DECORATION_PATCH) ||
        burin_is_system_value(model, slot))
        return false;
    return model == BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL ||
           (slot->mode == BURIN_MODE_INPUT &&
            (model == BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION ||
             model == BURIN_EXECUTION_MODEL_GEOMETRY));
}

bool burin_slot_of_variable(const burin_module *m, uint32_t model, burin_ref var, burin_slot *slot)
{
    if (burin_op_of(m, var) != BURIN_OP_VAR)
        return false;
    *slot = (burin_slot){.var = var,
                         .type = burin_pointee_of(m, var),
                         .mode = burin_mode_of(m, var),
                         .built_in = BURIN_NO_DECORATION};
    /* OpenGL gives a location to an image or sampler in a struct, as to any other member. */
    const bool is_plain =
        burin_storage_of(m, var) == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT &&
        (!(burin_info(m, slot->type).traits & BURIN_HOLDS_HANDLE) ||
         burin_op_of(m, burin_without_arrays(m, slot->type)) == BURIN_OP_TYPE_STRUCT);
    if (!is_plain && !(slot->mode & (BURIN_MODE_INPUT | BURIN_MODE_OUTPUT)))
        return false;
    burin_for_decorations(decoration, m, var)
        apply(m, decoration, slot);
    slot->wants_vertex = is_over_vertices(m, model, slot);
    return true;
}

bool burin_is_system_value(uint32_t model, const burin_slot *slot)
{
    if (slot->mode != BURIN_MODE_INPUT || slot->built_in == BURIN_NO_DECORATION)
        return false;
    if (slot->built_in == BURIN_BUILT_IN_PRIMITIVE_ID)
        return model != BURIN_EXECUTION_MODEL_FRAGMENT;
    return slot->built_in > BURIN_BUILT_IN_CULL_DISTANCE &&
           (slot->built_in < BURIN_BUILT_IN_LAYER ||
            slot->built_in > BURIN_BUILT_IN_TESS_LEVEL_INNER);
}

bool burin_has_components(const burin_module *m, const burin_slot *slot)
{
    if (slot->wants_vertex || burin_op_of(m, slot->type) != BURIN_OP_TYPE_ARRAY)
        return burin_is_vector(burin_info(m, slot->type));
    return slot->built_in != BURIN_NO_DECORATION &&
           burin_is_scalar(burin_info(m, burin_arg(m, slot->type, 0)));
}

static uint32_t capped(uint64_t slots)
{
    return slots > BURIN_MAX_USER_LOCATIONS ? BURIN_MAX_USER_LOCATIONS + 1 : (uint32_t)slots;
}

/* Every part takes something, so the cap bounds the work. */
uint32_t burin_count_slots(const burin_module *m, burin_ref type)
{
    const burin_type_info info = burin_info(m, type);
    const uint32_t count = burin_member_count(m, type);
    if (!burin_is_aggregate(m, type))
        return 1U + (info.bits == 64 && info.rows > 2);
    if (burin_op_of(m, type) != BURIN_OP_TYPE_STRUCT)
        return capped(count ? (uint64_t)count * burin_count_slots(m, burin_arg(m, type, 0))
                            : UINT32_MAX);
    uint32_t total = !count;
    for (uint32_t i = 0; i < count && total <= BURIN_MAX_USER_LOCATIONS; i++)
        total += burin_count_slots(m, burin_arg(m, type, i));
    return capped(total);
}

typedef struct footprint {
    uint32_t bytes, align;
} footprint;

/* Transform feedback aligns each part to its largest scalar, and pads a struct to that. */
static footprint captured_as(const burin_module *m, burin_ref type)
{
    const burin_type_info info = burin_info(m, type);
    const uint32_t count = burin_member_count(m, type);
    if (!burin_is_aggregate(m, type)) {
        const uint32_t scalar = info.bits >= 8 ? info.bits / 8U : 1;
        return (footprint){scalar * (count + !count), scalar};
    }
    if (burin_op_of(m, type) != BURIN_OP_TYPE_STRUCT) {
        const footprint element = captured_as(m, burin_arg(m, type, 0));
        return (footprint){capped(count ? (uint64_t)count * element.bytes : UINT32_MAX),
                           element.align};
    }
    footprint whole = {!count, 1};
    for (uint32_t i = 0; i < count && whole.bytes <= BURIN_MAX_USER_LOCATIONS; i++) {
        const footprint member = captured_as(m, burin_arg(m, type, i));
        whole.bytes = (uint32_t)burin_round_up(whole.bytes, member.align) + member.bytes;
        whole.align = member.align > whole.align ? member.align : whole.align;
    }
    return (footprint){capped(burin_round_up(whole.bytes, whole.align)), whole.align};
}

static burin_slot field_after(const burin_module *m, const burin_slot *whole, uint32_t index,
                              const burin_slot *previous)
{
    burin_slot field = *whole;
    field.type = burin_arg(m, whole->type, index);
    if (previous)
        field.location = previous->location + burin_count_slots(m, previous->type);
    if (previous && whole->flags & BURIN_IO_CAPTURED)
        field.xfb_offset = (uint32_t)burin_round_up((uint64_t)previous->xfb_offset +
                                                        captured_as(m, previous->type).bytes,
                                                    captured_as(m, field.type).align);
    burin_for_decorations(decoration, m, whole->type)
        if (burin_is_member_decoration(m, decoration) &&
            burin_literal_arg(m, decoration, 1) == index)
            apply(m, decoration, &field);
    return field;
}

burin_slot burin_member_slot(const burin_module *m, const burin_slot *whole, uint32_t index,
                             const burin_slot *previous)
{
    if (burin_op_of(m, whole->type) == BURIN_OP_TYPE_STRUCT) {
        burin_slot field = field_after(m, whole, previous ? index : 0, previous);
        for (uint32_t i = 1; !previous && i <= index; i++)
            field = field_after(m, whole, i, &field);
        return field;
    }
    burin_slot member = *whole;
    member.type = burin_member_type(m, whole->type, index);
    if (burin_is_decorated(m, burin_without_arrays(m, member.type), BURIN_DECORATION_BLOCK))
        member.block = whole->block * burin_member_count(m, whole->type) + index;
    else if (whole->flags & BURIN_IO_CAPTURED)
        member.xfb_offset += index * captured_as(m, member.type).bytes;
    if (!burin_has_components(m, whole)) {
        member.location += index * burin_count_slots(m, member.type);
        return member;
    }
    const uint32_t component = whole->component + index * burin_leaf_width(m, &member);
    member.location += component / BURIN_COMPONENTS;
    member.component = component % BURIN_COMPONENTS;
    return member;
}

uint32_t burin_leaf_width(const burin_module *m, const burin_slot *leaf)
{
    const uint32_t count = burin_member_count(m, leaf->type);
    const burin_ref scalar = count ? burin_arg(m, leaf->type, 0) : leaf->type;
    return (count + !count) * (burin_info(m, scalar).bits == 64 ? 2 : 1);
}

void burin_visit_leaves(const burin_module *m, const burin_slot *slot, burin_slot_visitor *visit,
                        void *user)
{
    burin_slot member = *slot;
    if (slot->wants_vertex) {
        member.wants_vertex = false;
        member.type = burin_arg(m, slot->type, 0);
        burin_visit_leaves(m, &member, visit, user);
    } else if (!burin_is_aggregate(m, slot->type) || burin_has_components(m, slot)) {
        visit(user, slot);
    } else {
        for (uint32_t i = 0; i < burin_member_count(m, slot->type); i++) {
            member = burin_member_slot(m, slot, i, i ? &member : NULL);
            burin_visit_leaves(m, &member, visit, user);
        }
    }
}
