/* Computes the sizes, alignments and member offsets of types. */
#include "analysis/type_layout.h"

enum { ROW_BYTES = 16, ADDRESS_BYTES = 8, COOPERATIVE_ROWS = 2, COOPERATIVE_COLUMNS = 3 };

static uint64_t capped(uint64_t number)
{
    return number > BURIN_MAX_BYTES ? BURIN_MAX_BYTES + 1 : number;
}

static uint64_t length_operand(const burin_module *m, burin_ref type, uint32_t index)
{
    uint32_t length = 0;
    return burin_known_index(m, burin_arg(m, type, index), &length) ? length : BURIN_MAX_BYTES + 1;
}

/* An invocation has room for all of a cooperative matrix, since its share is not known. */
static uint64_t component_count(const burin_module *m, burin_ref type)
{
    switch (burin_op_of(m, type)) {
    case BURIN_OP_TYPE_COOPERATIVE_MATRIX_KHR:
    case BURIN_OP_TYPE_COOPERATIVE_MATRIX_NV:
        return capped(length_operand(m, type, COOPERATIVE_ROWS) *
                      length_operand(m, type, COOPERATIVE_COLUMNS));
    case BURIN_OP_TYPE_VECTOR_ID_EXT:
        return length_operand(m, type, 1);
    case BURIN_OP_TYPE_VECTOR:
        return burin_member_count(m, type);
    default:
        return burin_info(m, type).rows || burin_is_pointer_type(m, type) ? 1 : BURIN_MAX_BYTES + 1;
    }
}

static burin_type_layout leaf_layout(const burin_module *m, burin_ref type, burin_layout_rule rule)
{
    const burin_ref component = burin_member_type(m, type, 0);
    const burin_type_info info = burin_info(m, component ? component : type);
    const uint32_t bytes = info.kind == BURIN_CLASS_BOOL ? 4
                           : info.bits                   ? info.bits / 8
                                                         : ADDRESS_BYTES;
    const uint64_t count = component_count(m, type);
    uint32_t align = bytes;
    if (rule == BURIN_LAYOUT_VECTOR || rule == BURIN_LAYOUT_PADDED)
        align *= count > 2 ? 4 : (uint32_t)count;
    if (rule == BURIN_LAYOUT_PADDED && align < ROW_BYTES)
        align = ROW_BYTES;
    return (burin_type_layout){capped(bytes * count), 1, align ? align : 1, bytes, NULL};
}

static burin_type_layout array_layout(burin_layout_cache *cache, burin_ref type,
                                      burin_layout_rule rule)
{
    const burin_module *m = cache->m;
    const burin_type_layout *element = burin_layout_of_type(cache, burin_arg(m, type, 0), rule);
    const uint64_t count =
        burin_member_count(m, type) ? burin_member_count(m, type) : BURIN_MAX_BYTES + 1;
    uint32_t stride = (uint32_t)capped(burin_round_up(element->size, element->align));
    if (rule == BURIN_LAYOUT_DECLARED)
        stride = burin_get_decoration(m, type, BURIN_DECORATION_ARRAY_STRIDE, stride);
    return (burin_type_layout){capped(count * stride), capped(count * element->leaves),
                               element->align, stride, NULL};
}

static void read_member_decorations(const burin_module *m, burin_ref type,
                                    burin_member_place *members)
{
    burin_for_decorations(decoration, m, type) {
        if (burin_op_of(m, decoration) != BURIN_OP_MEMBER_DECORATE ||
            burin_literal_arg(m, decoration, 1) >= burin_arg_count(m, type))
            continue;
        burin_member_place *member = &members[burin_literal_arg(m, decoration, 1)];
        const uint32_t kind = burin_decoration_kind(m, decoration);
        if (kind == BURIN_DECORATION_OFFSET)
            member->offset = burin_literal_arg(m, decoration, 3);
        else if (kind == BURIN_DECORATION_MATRIX_STRIDE)
            member->matrix_stride = burin_literal_arg(m, decoration, 3);
        member->is_row_major |= kind == BURIN_DECORATION_ROW_MAJOR;
        member->access |= (uint16_t)burin_access_of_decoration(kind);
    }
}

uint64_t burin_declared_size(const burin_module *m, burin_ref type, const burin_type_layout *layout,
                             const burin_member_place *place)
{
    const burin_type_info info = burin_info(m, type);
    return info.columns && place->matrix_stride
               ? (uint64_t)place->matrix_stride * (place->is_row_major ? info.rows : info.columns)
               : layout->size;
}

static burin_type_layout struct_layout(burin_layout_cache *cache, burin_ref type,
                                       burin_layout_rule rule)
{
    const burin_module *m = cache->m;
    const uint32_t count = burin_arg_count(m, type);
    /* An empty one is a leaf, or any number of them would fit in any budget. */
    burin_type_layout whole = {.leaves = !count, .align = 1};
    whole.members = burin_arena_zeroed(m->scratch, count + 1, sizeof *whole.members);
    if (whole.members && rule == BURIN_LAYOUT_DECLARED)
        read_member_decorations(m, type, whole.members);
    for (uint32_t i = 0; whole.members && i < count; i++) {
        const burin_type_layout *member = burin_layout_of_type(cache, burin_arg(m, type, i), rule);
        burin_member_place *place = &whole.members[i];
        if (rule != BURIN_LAYOUT_DECLARED)
            place->offset = (uint32_t)capped(burin_round_up(whole.size, member->align));
        place->is_row_major &= place->matrix_stride != 0;
        const uint64_t end =
            place->offset + burin_declared_size(m, burin_arg(m, type, i), member, place);
        whole.size = end > whole.size ? capped(end) : whole.size;
        whole.align = member->align > whole.align ? member->align : whole.align;
        whole.leaves = capped(whole.leaves + member->leaves);
    }
    return whole;
}

const burin_type_layout *burin_layout_of_type(burin_layout_cache *cache, burin_ref type,
                                              burin_layout_rule rule)
{
    static const burin_type_layout nothing = {.align = 1};
    const burin_module *m = cache->m;
    if (!cache->known[rule])
        cache->known[rule] = (const burin_type_layout **)burin_arena_zeroed(
            m->scratch, cache->type_count, sizeof(burin_type_layout *));
    if (burin_failed(m))
        return &nothing;
    const bool is_old = type < cache->type_count;
    if (is_old && cache->known[rule][type])
        return cache->known[rule][type];
    burin_type_layout *found = burin_arena_allocate(m->scratch, 1, sizeof *found);
    if (!found)
        return &nothing;
    if (burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT)
        *found = struct_layout(cache, type, rule);
    else if (burin_is_aggregate(m, type) || burin_op_of(m, type) == BURIN_OP_TYPE_RUNTIME_ARRAY)
        *found = array_layout(cache, type, rule);
    else
        *found = leaf_layout(m, type, rule);
    if (is_old)
        cache->known[rule][type] = found;
    return found;
}

unsigned burin_access_of_decoration(uint32_t decoration)
{
    switch (decoration) {
    case BURIN_DECORATION_COHERENT:
        return BURIN_ACCESS_COHERENT;
    case BURIN_DECORATION_VOLATILE:
        return BURIN_ACCESS_VOLATILE;
    case BURIN_DECORATION_RESTRICT:
        return BURIN_ACCESS_RESTRICT;
    case BURIN_DECORATION_NON_WRITABLE:
        return BURIN_ACCESS_NON_WRITABLE;
    case BURIN_DECORATION_NON_READABLE:
        return BURIN_ACCESS_NON_READABLE;
    default:
        return 0;
    }
}
