/* Builds the smaller loads and stores that stand in for one. */
#include "passes/machine/access_shapes.h"
#include "passes/machine/addresses.h"

uint32_t burin_alignment_at(const burin_sized_access *a, int32_t distance)
{
    const uint32_t bits = (a->residue + (uint32_t)distance) | a->align;
    return bits & (0 - bits);
}

uint32_t burin_longest_piece(const burin_sized_access *a, int32_t distance, uint32_t size,
                             uint32_t count)
{
    for (count = count < BURIN_MAX_COMPONENTS ? count : BURIN_MAX_COMPONENTS; count > 1; count--) {
        const uint32_t alignment = burin_alignment_at(a, distance);
        if (a->shapes & BURIN_SHAPE_PAIR << (count - 2) &&
            (a->shapes & BURIN_SHAPE_UNALIGNED || alignment >= count * size ||
             alignment >= BURIN_ROW_BYTES))
            break;
    }
    return count;
}

burin_ref burin_offset_of_access(const burin_module *m, burin_ref ref)
{
    return burin_arg(m, ref, burin_offset_source(burin_op_of(m, ref)));
}

burin_ref burin_copy_access(burin_builder *b, burin_ref ref, burin_ref offset, burin_ref type,
                            burin_ref value)
{
    burin_module *m = b->m;
    const uint32_t source = burin_offset_source(burin_op_of(m, ref));
    const burin_ref copy = burin_duplicate(m, ref);
    if (burin_failed(m))
        return BURIN_POISON;
    burin_at(m, copy)->name = 0;
    burin_set_arg(m, copy, source, offset);
    if (value)
        burin_set_arg(m, copy, source + 1, value);
    else
        burin_at(m, copy)->type = type;
    burin_insert_before(m, copy, b->before);
    return copy;
}

burin_ref burin_access_at_distance(burin_builder *b, const burin_target *target, burin_ref ref,
                                   int32_t distance, burin_ref type, burin_ref value)
{
    burin_module *m = b->m;
    const int64_t base = burin_index(m, ref, BURIN_INDEX_BASE);
    const bool fits_base =
        distance <= 0 ? base + distance >= 0
                      : base + distance <=
                            burin_largest_offset(target, burin_intrinsic_mode(burin_op_of(m, ref)));
    /* An offset must not go below 0, even for a moment. */
    const int64_t kept = fits_base ? base + distance : distance < 0 ? 0 : base;
    const burin_ref offset =
        burin_add_constant(b, burin_offset_of_access(m, ref), (uint32_t)(base + distance - kept));
    const burin_ref piece = burin_copy_access(b, ref, offset, type, value);
    burin_set_index(m, piece, BURIN_INDEX_BASE, (uint32_t)kept);
    const uint32_t align = burin_index(m, ref, BURIN_INDEX_ALIGN);
    const uint32_t residue = burin_index(m, ref, BURIN_INDEX_ALIGN_OFFSET) + (uint32_t)distance;
    burin_set_index(m, piece, BURIN_INDEX_ALIGN_OFFSET, align ? residue % align : 0);
    return piece;
}

void burin_move_scalars(burin_builder *b, const burin_sized_access *a, int32_t distance,
                        burin_ref type, burin_ref *scalars, uint32_t count)
{
    burin_module *m = b->m;
    const uint32_t size = burin_info(m, type).bits / 8U;
    const bool loads = a->data == a->ref;
    for (uint32_t length = 0; count; count -= length, scalars += length) {
        length = burin_longest_piece(a, distance, size, count);
        const burin_ref vector = burin_resized_type(m, type, length);
        const burin_ref value = loads ? 0 : burin_construct_array(b, vector, scalars, length);
        const burin_ref piece =
            burin_access_at_distance(b, a->target, a->ref, distance, vector, value);
        for (uint32_t k = 0; loads && k < length; k++)
            scalars[k] = burin_extract(b, piece, k);
        distance += (int32_t)(length * size);
    }
}

void burin_widen_range(burin_module *m, burin_ref ref, uint32_t block)
{
    const uint32_t start = burin_index(m, ref, BURIN_INDEX_RANGE_BASE);
    const uint32_t range = burin_index(m, ref, BURIN_INDEX_RANGE);
    burin_set_index(m, ref, BURIN_INDEX_RANGE_BASE, start / block * block);
    burin_set_index(m, ref, BURIN_INDEX_RANGE,
                    range ? (uint32_t)burin_round_up((uint64_t)range + start % block, block) : 0);
}
