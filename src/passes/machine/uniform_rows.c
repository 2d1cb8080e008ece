/* Reads uniform buffers and push constants in rows of 16 bytes alone. A load is taken apart into
 * the blocks whose alignment is known, since each of those lies in one row. Where a block is
 * smaller than a row, selects find it there. */
#include "passes/machine/access_shapes.h"

enum { ROW_WORDS = 4, ROW_SHIFT = 4 };

/* Loads `count` words from `first` on, in the row that is `rows` past the one with `address`. */
static burin_ref load_row(burin_builder *b, burin_ref load, burin_ref address, uint32_t rows,
                          uint32_t first, uint32_t count)
{
    burin_module *m = b->m;
    const burin_ref type = burin_resized_type(m, burin_type_of(m, load), count);
    burin_ref ref = 0;
    if (burin_op_of(m, load) == BURIN_OP_LOAD_UBO) {
        ref = burin_load_ubo_row(
            b, type, burin_arg(m, load, 0), burin_ushr(b, address, burin_u32(b, ROW_SHIFT)),
            .base = rows, .component = first, .access = burin_index(m, load, BURIN_INDEX_ACCESS));
        burin_set_flag(m, ref, burin_at(m, load)->flags & (BURIN_NON_UNIFORM | BURIN_RELAXED));
        return ref;
    }
    const burin_ref row = burin_iand(b, address, burin_u32(b, 0U - BURIN_ROW_BYTES));
    ref = burin_copy_access(b, load, burin_add_constant(b, row, 4 * first), type, 0);
    burin_set_index(m, ref, BURIN_INDEX_BASE, rows * BURIN_ROW_BYTES);
    burin_set_index(m, ref, BURIN_INDEX_ALIGN, BURIN_ROW_BYTES);
    burin_set_index(m, ref, BURIN_INDEX_ALIGN_OFFSET, 4 * first);
    burin_widen_range(m, ref, BURIN_ROW_BYTES);
    return ref;
}

/* Returns word `index` of the block of `size` words that starts at `address`. */
static burin_ref select_word(burin_builder *b, burin_ref row, burin_ref address, uint32_t size,
                             uint32_t index)
{
    burin_ref words[ROW_WORDS] = {0};
    for (uint32_t k = index; k < ROW_WORDS; k += size)
        words[k] = burin_extract(b, row, k);
    for (uint32_t step = size; step < ROW_WORDS; step *= 2) {
        const burin_ref is_upper =
            burin_ine(b, burin_iand(b, address, burin_u32(b, 4 * step)), burin_u32(b, 0));
        for (uint32_t k = index; k < ROW_WORDS; k += 2 * step)
            words[k] = burin_select(b, is_upper, words[k + step], words[k]);
    }
    return words[index];
}

bool burin_needs_rows(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    const burin_type_info info = burin_value_info(m, ref);
    return op == BURIN_OP_LOAD_UBO ||
           (op == BURIN_OP_LOAD_PUSH &&
            (info.bits != 32 || burin_index(m, ref, BURIN_INDEX_ALIGN) < BURIN_ROW_BYTES ||
             burin_index(m, ref, BURIN_INDEX_ALIGN_OFFSET) / 4 % ROW_WORDS + info.rows >
                 ROW_WORDS));
}

static burin_ref load_by_row(burin_builder *b, burin_ref load, void *state)
{
    const burin_pass_context *c = state;
    burin_module *m = b->m;
    if (!burin_is_memory_intrinsic(burin_op_of(m, load)) || !burin_needs_rows(m, load))
        return 0;
    const burin_type_info info = burin_value_info(m, load);
    if (info.bits != 32 || !info.rows)
        return 0;
    const burin_ref offset =
        burin_cast(b, burin_uint_type(m, 32, 1),
                   burin_arg(m, load, burin_offset_source(burin_op_of(m, load))));
    const uint32_t base = burin_index(m, load, BURIN_INDEX_BASE);
    const uint32_t align = burin_index(m, load, BURIN_INDEX_ALIGN);
    const uint32_t size = align >= BURIN_ROW_BYTES ? ROW_WORDS : align == 8 ? 2 : 1;
    const uint32_t lead = burin_index(m, load, BURIN_INDEX_ALIGN_OFFSET) / 4 % size;
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t k = 0; k < info.rows;) {
        const uint32_t first = (lead + k) % size;
        const uint32_t count = size - first < info.rows - k ? size - first : info.rows - k;
        const uint32_t distance = base + 4 * k;
        const uint32_t rows =
            distance <= c->target->largest_buffer_offset ? distance / BURIN_ROW_BYTES : 0;
        const burin_ref address = burin_add_constant(b, offset, distance - rows * BURIN_ROW_BYTES);
        const burin_ref loaded = size == ROW_WORDS ? load_row(b, load, address, rows, first, count)
                                                   : load_row(b, load, address, rows, 0, ROW_WORDS);
        for (uint32_t i = 0; i < count; i++, k++)
            components[k] = size == ROW_WORDS ? burin_extract(b, loaded, i)
                                              : select_word(b, loaded, address, size, first + i);
    }
    return burin_construct_array(b, burin_type_of(m, load), components, info.rows);
}

bool burin_load_uniforms_by_row(burin_pass_context *c)
{
    burin_module *m = c->m;
    return (burin_may_contain(m, BURIN_OP_LOAD_UBO) || burin_may_contain(m, BURIN_OP_LOAD_PUSH)) &&
           burin_replace_each(m, load_by_row, c, BURIN_INHERIT_NO_FLAGS);
}
