/* Lays a stage's variables out in slots, as Vulkan's "Location and Component Assignment"
 * burin_is_decorated_anywhere. */
#include "passes/link/interface.h"

#include "ir/names.h"
#include "ir/side_table.h"

#include <stdio.h>
#include <string.h>

enum { MAX_PARTS = 1 << 14, NO_LOCATION = BURIN_NO_DECORATION & INT32_MAX };

/* The decoration for each burin_qualifier, in the order of their bits. */
static const uint32_t qualifying[] = {
    BURIN_DECORATION_NO_PERSPECTIVE,
    BURIN_DECORATION_CENTROID,
    BURIN_DECORATION_SAMPLE,
    BURIN_DECORATION_FLAT,
    BURIN_DECORATION_PER_VERTEX_KHR,
    BURIN_DECORATION_PER_PRIMITIVE_EXT,
    BURIN_DECORATION_PATCH,
    BURIN_DECORATION_INVARIANT,
    BURIN_DECORATION_RELAXED_PRECISION,
};

/* Where the next part goes, and what it inherits. */
typedef struct cursor {
    uint32_t location, component;
    unsigned qualifiers;
    bool is_second_source;
} cursor;

static unsigned qualifier_for(uint32_t decoration)
{
    for (unsigned i = 0; i < sizeof qualifying / sizeof *qualifying; i++)
        if (qualifying[i] == decoration)
            return 1U << i;
    return 0;
}

static uint32_t value_of(const burin_module *m, burin_ref decoration)
{
    return burin_literal_arg(m, decoration, burin_arg_count(m, decoration) - 1);
}

static void read_decoration(const burin_module *m, burin_ref decoration, burin_varying *varying,
                            cursor *at)
{
    const uint32_t kind = burin_decoration_kind(m, decoration);
    switch (kind) {
    case BURIN_DECORATION_LOCATION:
        at->location =
            value_of(m, decoration) < NO_LOCATION ? value_of(m, decoration) : NO_LOCATION - 1;
        break;
    case BURIN_DECORATION_COMPONENT:
        at->component = value_of(m, decoration);
        break;
    case BURIN_DECORATION_INDEX:
        at->is_second_source = value_of(m, decoration);
        break;
    case BURIN_DECORATION_OFFSET:
        if (varying->pin < BURIN_PIN_CAPTURED &&
            burin_find_execution_mode(m, 0, BURIN_EXECUTION_MODE_XFB))
            varying->pin = BURIN_PIN_CAPTURED;
        break;
    case BURIN_DECORATION_STREAM:
        burin_pin_varying(varying, value_of(m, decoration) ? BURIN_PIN_CAPTURED : BURIN_PIN_NONE);
        break;
    case BURIN_DECORATION_XFB_BUFFER: /* These two capture nothing without an offset. */
    case BURIN_DECORATION_XFB_STRIDE:
    case BURIN_DECORATION_COL_MAJOR:
    case BURIN_DECORATION_ROW_MAJOR:
    case BURIN_DECORATION_MATRIX_STRIDE:
    case BURIN_DECORATION_USER_SEMANTIC:
    case BURIN_DECORATION_USER_TYPE_GOOGLE:
    case BURIN_NO_DECORATION:
        break;
    default:
        at->qualifiers |= qualifier_for(kind);
        if (!qualifier_for(kind))
            varying->pin = BURIN_PIN_UNKNOWN_SIZE;
    }
}

static bool add_parts(burin_interface *side, uint32_t parent, burin_ref type, uint32_t count)
{
    const burin_module *m = side->m;
    if (side->parts.count + count > MAX_PARTS || !burin_reserve(m->scratch, side->parts, count))
        return false;
    if (parent) {
        burin_part_at(side, parent)->children = side->parts.count;
        burin_part_at(side, parent)->child_count = count;
    }
    for (uint32_t i = 0; i < count; i++, side->parts.count++)
        *burin_part_at(side, side->parts.count) =
            (burin_part){.type = parent ? burin_member_type(m, type, i) : type,
                         .varying = side->varyings.count - 1,
                         .parent = parent,
                         .target = side->parts.count};
    return true;
}

static bool lay_out_leaf(burin_interface *side, uint32_t part, cursor *at)
{
    const burin_type_info info = burin_part_info(side, part);
    const uint32_t step = info.bits == 64 ? 2 : 1;
    const uint32_t end = at->component + step * info.rows;
    const uint32_t size = (end + 3) / 4;
    if (at->component > 3 || at->component % step || (at->component && end > 4) ||
        at->location + size > BURIN_MAX_LOCATIONS ||
        (info.rows > 1 && !add_parts(side, part, burin_part_at(side, part)->type, info.rows)))
        return false;

    if (info.kind != BURIN_CLASS_FLOAT && !burin_is_integer(info))
        burin_pin_varying(burin_varying_of(side, part), BURIN_PIN_WHOLE);
    const bool is_apart = at->is_second_source || at->qualifiers & BURIN_QUALIFIER_PATCH;
    const uint32_t slot = (is_apart ? BURIN_SLOTS_IN_SPACE : 0) + 4 * at->location + at->component;
    burin_part *scalars = burin_part_at(side, info.rows > 1 ? side->parts.count - info.rows : part);
    for (uint32_t i = 0; i < info.rows; i++) {
        scalars[i].slot = (uint16_t)(slot + i * step);
        scalars[i].qualifiers = (uint16_t)at->qualifiers;
    }
    burin_varying_of(side, part)->locations |= ((UINT64_C(1) << size) - 1) << at->location;
    at->location += size;
    return true;
}

/* Assigns slots to a part. Returns false if its size cannot be known. */
static bool lay_out(burin_interface *side, uint32_t part, cursor *at)
{
    const burin_module *m = side->m;
    const burin_ref type = burin_part_at(side, part)->type;
    if (burin_is_leaf(side, part))
        return lay_out_leaf(side, part, at);
    const uint32_t count = burin_member_count(m, type);
    if (!count || count > BURIN_SLOTS_IN_SPACE || !add_parts(side, part, type, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        cursor member = *at;
        burin_for_decorations(decoration, m, type) {
            if (!burin_is_member_decoration(m, decoration) ||
                burin_literal_arg(m, decoration, 1) != i)
                continue;
            if (burin_part_at(side, part)->parent &&
                burin_decoration_kind(m, decoration) == BURIN_DECORATION_LOCATION)
                return false;
            read_decoration(m, decoration, burin_varying_of(side, part), &member);
        }
        if (!lay_out(side, burin_part_at(side, part)->children + i, &member))
            return false;
        at->location = member.location;
    }
    return true;
}

static bool has_outer_array(const burin_interface *side, burin_ref var)
{
    const burin_module *m = side->m;
    const bool is_input = side->storage == BURIN_STORAGE_CLASS_INPUT;
    switch (burin_entry_model(m, side->entry)) {
    case BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL:
        return !burin_is_decorated_anywhere(m, var, BURIN_DECORATION_PATCH);
    case BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION:
    case BURIN_EXECUTION_MODEL_GEOMETRY:
        return is_input && !burin_is_decorated_anywhere(m, var, BURIN_DECORATION_PATCH);
    case BURIN_EXECUTION_MODEL_MESH_EXT:
    case BURIN_EXECUTION_MODEL_MESH_NV:
        return !is_input;
    case BURIN_EXECUTION_MODEL_FRAGMENT:
        return burin_is_decorated_anywhere(m, var, BURIN_DECORATION_PER_VERTEX_KHR);
    default:
        return false;
    }
}

static void fill_slots(burin_interface *side, burin_varying *varying)
{
    burin_for_scalars(scalar, side, varying)
    {
        uint16_t *slot = &side->slots[burin_part_at(side, scalar)->slot];
        if (*slot) {
            side->overlap = scalar;
            burin_pin_varying(varying, BURIN_PIN_ESCAPES);
        } else {
            *slot = (uint16_t)scalar;
        }
    }
}

static void pin_unknown_size(burin_interface *side, burin_varying *varying, uint32_t location)
{
    const burin_module *m = side->m;
    if (burin_is_decorated(m, burin_without_arrays(m, burin_pointee_of(m, varying->var)),
                           BURIN_DECORATION_LOCATION))
        location = 0;
    varying->pin = BURIN_PIN_UNKNOWN_SIZE;
    varying->locations = location < BURIN_MAX_LOCATIONS ? UINT64_MAX << location : 0;
    side->unknown_locations |= varying->locations;
    side->parts.count = varying->first;
    varying->end = varying->first;
}

static void add_declared(burin_interface *side, burin_ref var)
{
    burin_module *m = side->m;
    if (!burin_push(m->scratch, side->varyings,
                    (burin_varying){.var = var, .first = side->parts.count}))
        return;
    burin_varying *varying = &burin_top(side->varyings);
    cursor at = {.location = NO_LOCATION};
    at.qualifiers = burin_has_flag(m, var, BURIN_RELAXED) ? BURIN_QUALIFIER_RELAXED : 0;
    burin_for_decorations(decoration, m, var)
        read_decoration(m, decoration, varying, &at);

    const uint32_t location = at.location;
    burin_ref type = burin_pointee_of(m, var);
    if (burin_arg_count(m, var) || !burin_is_plain_data(m, type) ||
        burin_info(m, type).traits & BURIN_HOLDS_UNKNOWN_SIZE)
        burin_pin_varying(varying, BURIN_PIN_WHOLE);
    if (has_outer_array(side, var)) {
        bool is_array = burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY;
        varying->vertices = is_array ? burin_arg(m, type, 1) : 0;
        type = is_array ? burin_arg(m, type, 0) : 0;
    }
    bool is_known = add_parts(side, 0, type, 1) && lay_out(side, varying->first, &at);
    varying->end = side->parts.count;
    if (is_known && varying->pin != BURIN_PIN_UNKNOWN_SIZE)
        fill_slots(side, varying);
    else
        pin_unknown_size(side, varying, location);
}

bool burin_open_interface(burin_interface *side, burin_pass_context *c, burin_ref entry,
                          uint32_t storage)
{
    burin_module *m = c->m;
    *side = (burin_interface){.c = c, .m = m, .entry = entry, .storage = storage};
    if (!burin_push(m->scratch, side->parts, (burin_part){0}))
        return false;
    /* Before SPIR-V 1.4 a variable may be listed twice. */
    burin_side_table is_added = {0};
    burin_for_args(var, m, entry)
        if (burin_op_of(m, *var) == BURIN_OP_VAR && burin_storage_of(m, *var) == storage &&
            !burin_side_get(&is_added, *var) &&
            burin_is_decorated_anywhere(m, *var, BURIN_DECORATION_LOCATION)) {
            add_declared(side, *var);
            burin_side_set(m, &is_added, *var, true);
        }
    return !burin_failed(m);
}

uint32_t burin_add_varying(burin_interface *side, burin_ref var, burin_ref vertices, uint32_t slot)
{
    const burin_module *m = side->m;
    const uint32_t whole = side->parts.count;
    if (burin_failed(m) ||
        !burin_push(m->scratch, side->varyings,
                    (burin_varying){.var = var, .vertices = vertices, .first = whole}))
        return 0;
    cursor at = {burin_location_of(slot), slot % 4, 0, false};
    burin_for_decorations(decoration, m, var)
        at.qualifiers |= qualifier_for(burin_decoration_kind(m, decoration));
    burin_ref type = burin_pointee_of(m, var);
    if (!add_parts(side, 0, vertices ? burin_arg(m, type, 0) : type, 1) ||
        !lay_out_leaf(side, whole, &at))
        return burin_fail_unsupported(m, "the stage has too many inputs or outputs");
    burin_top(side->varyings).end = side->parts.count;
    return whole + burin_is_vector(burin_part_info(side, whole));
}

burin_ref burin_decorations_for_slot(burin_module *m, uint32_t slot, unsigned qualifiers)
{
    burin_ref decorations = 0;
    for (unsigned i = 0; 1U << i < BURIN_QUALIFIER_RELAXED; i++)
        if (qualifiers >> i & 1)
            decorations = burin_with_decoration(m, decorations, qualifying[i], BURIN_NO_DECORATION);
    decorations =
        burin_with_decoration(m, decorations, BURIN_DECORATION_LOCATION, burin_location_of(slot));
    return slot % 4 ? burin_with_decoration(m, decorations, BURIN_DECORATION_COMPONENT, slot % 4)
                    : decorations;
}

void burin_name_part(const burin_interface *side, uint32_t part,
                     char name[BURIN_MAX_PART_NAME_LENGTH])
{
    const burin_module *m = side->m;
    const uint32_t parent = burin_part_at(side, part)->parent;
    if (!parent) {
        burin_ref text = burin_at(m, burin_varying_of(side, part)->var)->name;
        snprintf(name, BURIN_MAX_PART_NAME_LENGTH, "%s", text ? burin_text_of(m, text) : "");
        return;
    }
    burin_name_part(side, parent, name);
    const size_t used = strlen(name);
    const size_t room = BURIN_MAX_PART_NAME_LENGTH - used;
    const uint32_t index = part - burin_part_at(side, parent)->children;
    const char *member = burin_member_name(m, burin_part_at(side, parent)->type, index);
    if (*member)
        snprintf(name + used, room, "%s%s", used ? "." : "", member);
    else if (used)
        snprintf(name + used, room, "[%u]", (unsigned)index);
}
