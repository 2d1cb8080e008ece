/* Moves constant tables into a read-only storage buffer, and rewrites their loads to read it. */
#include "passes/opt/constant_buffer.h"

#include "analysis/alias.h"
#include "ir/buffers.h"
#include "ir/builder.h"
#include "ir/ir.h"

#include <stdio.h>

/* MAX_WORDS is what one SPIR-V string can hold. */
enum { MAX_WORDS = 32000, DIGITS_PER_WORD = 8, MAX_HEADING_LENGTH = 48 };

/* Returns the size of a type in words, or more than MAX_WORDS if it cannot be laid out. */
static uint64_t words_in(const burin_constant_buffer *buffer, burin_ref type)
{
    const burin_type_info info = burin_info(buffer->m, type);
    const uint32_t count = burin_member_count(buffer->m, type);
    if (burin_is_scalar(info))
        return info.bits == 32 || info.kind == BURIN_CLASS_BOOL ? 1 : MAX_WORDS + 1;
    if (burin_op_of(buffer->m, type) != BURIN_OP_TYPE_STRUCT) {
        uint64_t padded = burin_is_vector(info) && count == 3 && buffer->pads_vectors ? 4 : count;
        uint64_t total = padded * words_in(buffer, burin_member_type(buffer->m, type, 0));
        return count && total <= MAX_WORDS ? total : MAX_WORDS + 1;
    }
    uint64_t total = 0;
    for (uint32_t i = 0; i < count && total <= MAX_WORDS; i++)
        total += words_in(buffer, burin_member_type(buffer->m, type, i));
    return total;
}

static void append_words(burin_constant_buffer *buffer, burin_ref constant)
{
    burin_module *m = buffer->m;
    const burin_ref type = burin_type_of(m, constant);
    const uint64_t end = buffer->words.count + words_in(buffer, type);
    if (burin_op_of(m, constant) == BURIN_OP_CONST)
        burin_push(m->scratch, buffer->words, burin_at(m, constant)->bits.low);
    for (uint32_t i = 0;
         burin_op_of(m, constant) == BURIN_OP_CONST_COMPOSITE && i < burin_arg_count(m, constant);
         i++)
        append_words(buffer, burin_arg(m, constant, i));
    while (buffer->words.count < end && !burin_failed(m))
        burin_push(m->scratch, buffer->words, 0);
}

static uint32_t place(burin_constant_buffer *buffer, burin_ref contents)
{
    burin_for_items(i, buffer->tables)
        if (buffer->tables.items[i].contents == contents)
            return buffer->tables.items[i].start;
    burin_placed_table table = {contents, buffer->words.count};
    burin_push(buffer->m->scratch, buffer->tables, table);
    append_words(buffer, contents);
    return table.start;
}

/* Builds the load's word offset in its table. It is clamped, so that an out-of-bounds index stays
 * in the table. */
static burin_ref build_offset(burin_builder *b, const burin_constant_buffer *buffer, burin_ref load)
{
    burin_module *m = buffer->m;
    const burin_ref word = burin_uint_type(m, 32, 1);
    burin_path path;
    burin_find_path(m, burin_arg(m, load, 0), &path);
    burin_ref type = burin_pointee_of(m, path.root);
    const uint32_t last =
        (uint32_t)(words_in(buffer, type) - words_in(buffer, burin_type_of(m, load)));
    burin_ref offset = burin_const_u32(m, 0);
    for (uint32_t i = 0; i < path.length; i++) {
        uint32_t member = 0;
        uint32_t before = 0;
        const bool is_struct = burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT;
        for (burin_known_index(m, path.indices[i], &member); is_struct && member-- > 0;)
            before += (uint32_t)words_in(buffer, burin_member_type(m, type, member));
        type = burin_type_along(m, &path, i + 1);
        const burin_ref step = is_struct
                                   ? burin_u32(b, before)
                                   : burin_build(b, BURIN_OP_IMUL, word, path.indices[i],
                                                 burin_u32(b, (uint32_t)words_in(buffer, type)));
        offset = burin_iadd(b, offset, step);
    }
    return burin_umin(b, offset, burin_u32(b, last));
}

static void read_buffer(burin_constant_buffer *buffer, burin_ref load, uint32_t start)
{
    burin_module *m = buffer->m;
    burin_builder builder = burin_builder_before(m, load), *b = &builder;
    const burin_type_info info = burin_value_info(m, load);
    const burin_ref scalar = burin_scalar_type(m, (burin_class)info.kind, 32);
    const burin_ref offset = build_offset(b, buffer, load);
    burin_morph(m, load, info.rows == 1 ? BURIN_OP_COPY : BURIN_OP_CONSTRUCT);
    for (uint32_t i = 0; i < info.rows; i++) {
        const burin_ref index = burin_iadd(b, offset, burin_u32(b, start + i));
        const burin_ref word = burin_load(b, burin_deref(b, buffer->var, burin_u32(b, 0), index));
        burin_append(m, load,
                     info.kind == BURIN_CLASS_BOOL ? burin_ine(b, word, burin_u32(b, 0))
                                                   : burin_cast(b, scalar, word));
    }
}

static bool can_redirect(const burin_module *m, burin_ref load)
{
    burin_path path;
    burin_find_path(m, burin_arg(m, load, 0), &path);
    for (uint32_t i = 0; i < path.length; i++)
        if (path.length > BURIN_MAX_PATH_LENGTH || burin_value_info(m, path.indices[i]).bits != 32)
            return false;
    return burin_value_info(m, load).rows && !burin_value_info(m, load).columns;
}

static void declare_buffer(burin_constant_buffer *buffer)
{
    burin_module *m = buffer->m;
    burin_for_declarations(ref, m)
        if (burin_is_decorated(m, ref, BURIN_DECORATION_DESCRIPTOR_SET) &&
            burin_get_decoration(m, ref, BURIN_DECORATION_DESCRIPTOR_SET, 0) == buffer->set &&
            burin_get_decoration(m, ref, BURIN_DECORATION_BINDING, BURIN_NO_BINDING) ==
                buffer->binding)
            burin_report_failure(
                m->report, BURIN_ERROR_INVALID_ARGUMENT,
                "large-constants cannot have set %u, binding %u, which the module uses",
                (unsigned)buffer->set, (unsigned)buffer->binding);
    buffer->var = burin_declare_array_buffer(m, burin_uint_type(m, 32, 1), sizeof(uint32_t), 0);
    burin_decorate_with(m, buffer->var, BURIN_DECORATION_DESCRIPTOR_SET, buffer->set);
    burin_decorate_with(m, buffer->var, BURIN_DECORATION_BINDING, buffer->binding);
    burin_decorate(m, buffer->var, BURIN_DECORATION_NON_WRITABLE);
}

bool burin_move_to_buffer(burin_constant_buffer *buffer, const burin_local *local,
                          burin_ref contents)
{
    burin_module *m = buffer->m;
    if (buffer->binding == BURIN_NO_BINDING || !local->loads.count ||
        buffer->words.count + words_in(buffer, burin_type_of(m, contents)) > MAX_WORDS)
        return false;
    burin_for_items(i, local->loads)
        if (!can_redirect(m, local->loads.items[i]))
            return false;
    if (!buffer->var)
        declare_buffer(buffer);
    const uint32_t start = place(buffer, contents);
    for (uint32_t i = 0; i < local->loads.count && !burin_failed(m); i++)
        read_buffer(buffer, local->loads.items[i], start);
    burin_truncate(m, local->var, 0);
    return true;
}

void burin_finish_constant_buffer(burin_constant_buffer *buffer)
{
    burin_module *m = buffer->m;
    const size_t size = MAX_HEADING_LENGTH + (size_t)buffer->words.count * DIGITS_PER_WORD;
    char *text = buffer->var ? burin_arena_allocate(m->scratch, size, 1) : NULL;
    if (!text)
        return;
    size_t length = (size_t)snprintf(text, size, BURIN_CONSTANTS_HEADING "%u %u ",
                                     (unsigned)buffer->set, (unsigned)buffer->binding);
    burin_for_items(i, buffer->words)
        length += (size_t)snprintf(text + length, size - length, "%08x",
                                   (unsigned)buffer->words.items[i]);
    burin_ref string = burin_create(m, BURIN_OP_STRING, 0);
    burin_append(m, string, burin_text(m, text, length));
    burin_declare(m, string, buffer->var);
}
