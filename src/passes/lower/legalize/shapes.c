/* Finds a type with the offsets that a buffer declares, under WGSL's rules: a vector is aligned to
 * its size, a matrix is an array of columns, and a stride is the element's size. A member may be
 * followed by a gap, and so may the last member of a struct that is an array's element. In a
 * uniform buffer, strides and the offsets of arrays and structs are multiples of 16. */
#include "passes/lower/legalize/memory.h"

enum { ROW = 16 };

/* What a type's place in its parent decides. */
typedef struct setting {
    uint32_t max_align, matrix_stride;
    bool is_row_major, is_atomic;
} setting;

static const burin_memory_shape *shape_of(burin_shaper *s, burin_ref type, setting in);

static burin_memory_shape *new_shape(burin_shaper *s, burin_memory_shape shape, uint32_t parts)
{
    burin_memory_shape *made = burin_arena_allocate(s->m->scratch, 1, sizeof *made);
    shape.parts = (const burin_memory_shape **)burin_arena_zeroed(
        s->m->scratch, parts + 1, sizeof(const burin_memory_shape *));
    if (!made || !shape.parts)
        return NULL;
    *made = shape;
    return made;
}

static uint32_t align_at(uint32_t max_align, uint32_t offset)
{
    const uint32_t lowest = offset & (0 - offset);
    return offset && lowest < max_align ? lowest : max_align;
}

static const burin_memory_shape *shape_scalar(burin_shaper *s, burin_ref type, setting in)
{
    const burin_type_info info = burin_info(s->m, type);
    const uint32_t bytes = info.kind == BURIN_CLASS_BOOL ? 4 : info.bits / 8U;
    burin_memory_shape shape = {BURIN_FORM_SAME, type, bytes, bytes, false, NULL};
    if (in.is_atomic) {
        shape.form = BURIN_FORM_ATOMIC;
        shape.type = burin_is_integer(info) ? type : burin_uint_type(s->m, 32, 1);
    } else if (s->has_layout && bytes == 8) {
        shape.form = BURIN_FORM_CAST;
        shape.type = burin_uint_type(s->m, 32, 2);
    }
    const bool is_half = info.kind == BURIN_CLASS_FLOAT && bytes == 2 && s->has_halves;
    if ((in.is_atomic && bytes != 4) ||
        (s->has_layout && ((bytes < 4 && !is_half) || bytes > in.max_align)))
        return NULL;
    return new_shape(s, shape, 0);
}

static burin_ref wrap(burin_shaper *s, burin_ref element)
{
    const burin_ref name = burin_name_text(s->m, "Padded");
    const burin_ref wrapper = burin_create(s->m, BURIN_OP_TYPE_STRUCT, 0);
    burin_append_member(s->m, wrapper, element, burin_name_text(s->m, "value"), 0);
    burin_at(s->m, wrapper)->name = name;
    return burin_finish_type(s->m, wrapper);
}

static const burin_memory_shape *shape_struct(burin_shaper *s, burin_ref type, uint32_t max_align,
                                              bool must_be_new);

/* `length` is 0 for a runtime array. An array that needs no change is `same`, if that is given. */
static const burin_memory_shape *shape_array(burin_shaper *s, burin_ref element, burin_ref length,
                                             uint32_t stride, burin_ref same, setting in)
{
    burin_module *m = s->m;
    uint32_t count = 1;
    in.max_align = align_at(in.max_align, stride);
    const burin_memory_shape *part = shape_of(s, element, in);
    if (!part || (s->has_layout && length && !burin_known_index(m, length, &count)))
        return NULL;
    const uint32_t natural = (uint32_t)burin_round_up(part->size, part->align);
    const bool is_plain_matrix =
        same && burin_info(m, same).columns && stride == natural && part->form == BURIN_FORM_SAME;
    if (s->has_layout && (stride < natural || (s->is_uniform && stride % ROW && !is_plain_matrix) ||
                          (uint64_t)count * stride > BURIN_MAX_BYTES))
        return NULL;
    const bool has_gaps = s->has_layout && stride > natural;
    const bool is_struct = burin_op_of(m, element) == BURIN_OP_TYPE_STRUCT;
    if (has_gaps && is_struct)
        part = shape_struct(s, element, in.max_align, true);
    burin_memory_shape *shape =
        part ? new_shape(s,
                         (burin_memory_shape){BURIN_FORM_SAME, same, count * stride, part->align,
                                              has_gaps && !is_struct, NULL},
                         1)
             : NULL;
    if (!shape || (same && !has_gaps && part->form == BURIN_FORM_SAME))
        return shape;
    const burin_ref inner = shape->is_padded ? wrap(s, part->type) : part->type;
    const burin_ref array =
        burin_create(m, length ? BURIN_OP_TYPE_ARRAY : BURIN_OP_TYPE_RUNTIME_ARRAY, 0);
    burin_append(m, array, inner);
    if (length)
        burin_append(m, array, length);
    if (s->has_layout)
        burin_decorate_with(m, array, BURIN_DECORATION_ARRAY_STRIDE, stride);
    shape->form = BURIN_FORM_ARRAY;
    shape->type = burin_finish_type(m, array);
    shape->parts[0] = part;
    return shape;
}

static const burin_memory_shape *shape_vector(burin_shaper *s, burin_ref type, setting in)
{
    const burin_type_info info = burin_info(s->m, type);
    const burin_ref scalar = burin_arg(s->m, type, 0);
    const burin_memory_shape *part = shape_scalar(s, scalar, in);
    if (!part)
        return NULL;
    const uint32_t align = part->size * (info.rows == 3 ? 4U : info.rows);
    if (part->form == BURIN_FORM_SAME && (!s->has_layout || align <= in.max_align))
        return new_shape(
            s,
            (burin_memory_shape){BURIN_FORM_SAME, type, part->size * info.rows, align, false, NULL},
            0);
    return shape_array(s, scalar, burin_const_u32(s->m, info.rows), part->size, 0, in);
}

static const burin_memory_shape *shape_matrix(burin_shaper *s, burin_ref type, setting in)
{
    burin_module *m = s->m;
    const burin_type_info info = burin_info(m, type);
    if (!in.is_row_major)
        return shape_array(s, burin_arg(m, type, 0), burin_const_u32(m, info.columns),
                           in.matrix_stride, type, in);
    const burin_ref row = burin_resized_type(m, burin_arg(m, type, 0), info.columns);
    const burin_ref rows = burin_create(m, BURIN_OP_TYPE_MATRIX, 0);
    burin_append(m, rows, row);
    burin_append(m, rows, burin_literal(m, info.rows));
    in.is_row_major = false;
    const burin_memory_shape *part = shape_matrix(s, burin_finish_type(m, rows), in);
    burin_memory_shape *shape = part ? new_shape(s, *part, 1) : NULL;
    if (shape) {
        shape->form = BURIN_FORM_TRANSPOSED;
        shape->parts[0] = part;
    }
    return shape;
}

static burin_ref rebuild_struct(burin_shaper *s, burin_ref old, const burin_memory_shape *shape,
                                const burin_member_place *places)
{
    burin_module *m = s->m;
    const uint32_t count = burin_arg_count(m, old);
    burin_ref *names = burin_arena_zeroed(m->scratch, count, sizeof *names);
    if (!names)
        return BURIN_POISON;
    burin_for_decorations(note, m, old)
        if (burin_op_of(m, note) == BURIN_OP_MEMBER_NAME && burin_literal_arg(m, note, 1) < count)
            names[burin_literal_arg(m, note, 1)] = burin_arg(m, note, 2);
    const burin_ref word = burin_uint_type(m, 32, 1);
    const burin_ref type = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
    if (shape->is_padded)
        burin_append_member(m, type, word, burin_name_text(m, "padding"), 0);
    for (uint32_t i = 0; i < count; i++) {
        const burin_ref member = shape->parts[i]->type;
        burin_append_member(m, type, member, names[i],
                            s->has_layout ? places[i].offset : BURIN_NO_DECORATION);
        if (s->has_layout && burin_info(m, burin_without_arrays(m, member)).columns) {
            burin_decorate_last_member(m, type, BURIN_DECORATION_COL_MAJOR, BURIN_NO_DECORATION);
            burin_decorate_last_member(m, type, BURIN_DECORATION_MATRIX_STRIDE,
                                       places[i].matrix_stride);
        }
    }
    burin_copy_block_kind(m, type, old);
    return burin_finish_type(m, type);
}

static const burin_memory_shape *shape_struct(burin_shaper *s, burin_ref type, uint32_t max_align,
                                              bool must_be_new)
{
    const burin_module *m = s->m;
    const uint32_t count = burin_arg_count(m, type);
    const burin_member_place *places =
        burin_layout_of_type(&s->layouts, type, BURIN_LAYOUT_DECLARED)->members;
    const burin_ref *atomic_in = s->memos[type].atomic_in;
    burin_memory_shape *shape =
        new_shape(s, (burin_memory_shape){BURIN_FORM_SAME, type, 0, 1, false, NULL}, count);
    if (!shape || !places || (!count && s->has_layout))
        return NULL;
    shape->is_padded = s->has_layout && places[0].offset;
    uint64_t end = shape->is_padded ? 4 : 0;
    shape->align = shape->is_padded ? 4 : 1;
    must_be_new |= shape->is_padded;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t offset = places[i].offset;
        const setting in = {align_at(max_align, offset), places[i].matrix_stride,
                            places[i].is_row_major,
                            atomic_in && s->atomic_var && atomic_in[i] == s->atomic_var};
        const burin_memory_shape *part = shape_of(s, burin_arg(m, type, i), in);
        if (!part)
            return NULL;
        const bool takes_rows = s->is_uniform && !burin_info(m, part->type).rows;
        if (s->has_layout && (offset < end || (takes_rows && offset % ROW)))
            return NULL;
        end = offset + (takes_rows && i + 1 < count ? burin_round_up(part->size, ROW) : part->size);
        shape->align = part->align > shape->align ? part->align : shape->align;
        shape->parts[i] = part;
        must_be_new |= part->form != BURIN_FORM_SAME;
    }
    if (s->has_layout && (shape->align > max_align || end > BURIN_MAX_BYTES))
        return NULL;
    shape->size = (uint32_t)burin_round_up(end, shape->align);
    if (must_be_new) {
        shape->form = BURIN_FORM_STRUCT;
        shape->type = rebuild_struct(s, type, shape, places);
    }
    return shape;
}

static const burin_memory_shape *remember_struct(burin_shaper *s, burin_ref type,
                                                 uint32_t max_align)
{
    burin_struct_memo *memo = &s->memos[type];
    const uint32_t key = s->atomic_var ? s->atomic_var : 1U + s->is_uniform;
    if (memo->key != key || memo->max_align != max_align)
        *memo = (burin_struct_memo){shape_struct(s, type, max_align, false), key, max_align,
                                    memo->atomic_in};
    return memo->shape;
}

static const burin_memory_shape *shape_of(burin_shaper *s, burin_ref type, setting in)
{
    const burin_module *m = s->m;
    const burin_op op = burin_op_of(m, type);
    if (burin_failed(m))
        return NULL;
    if (op == BURIN_OP_TYPE_STRUCT)
        return remember_struct(s, type, in.max_align);
    if (op == BURIN_OP_TYPE_ARRAY || op == BURIN_OP_TYPE_RUNTIME_ARRAY)
        return shape_array(
            s, burin_arg(m, type, 0), op == BURIN_OP_TYPE_ARRAY ? burin_arg(m, type, 1) : 0,
            burin_get_decoration(m, type, BURIN_DECORATION_ARRAY_STRIDE, 0), type, in);
    if (burin_info(m, type).kind == BURIN_CLASS_OTHER)
        return NULL;
    if (op == BURIN_OP_TYPE_MATRIX)
        return shape_matrix(s, type, in);
    return op == BURIN_OP_TYPE_VECTOR ? shape_vector(s, type, in) : shape_scalar(s, type, in);
}

const burin_memory_shape *burin_shape_variable(burin_shaper *s, burin_ref type, bool is_atomic)
{
    return shape_of(s, type, (setting){.max_align = ROW, .is_atomic = is_atomic});
}
