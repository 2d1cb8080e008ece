/* No capability lets a shader record hold narrow numbers as storage alone. So one that has them is
 * declared as an array of words, and each scalar is cut from the words that hold it. A record is
 * never written, and the stride between records is a multiple of a word. */
#include "analysis/pointers.h"
#include "analysis/type_layout.h"
#include "passes/lower/numeric/removal.h"
#include "passes/passes.h"

enum { WORD_SIZE = 4, MAX_LEAVES = 4096 };

typedef struct reader {
    burin_pass_context *c;
    burin_module *m;
    burin_layout_cache layouts;
    burin_ref var;
    burin_builder *b; /* Inserts before the load that is being replaced. */
} reader;

/* A member or element of the shader record, at any depth. */
typedef struct field {
    burin_ref type;
    burin_ref offset;          /* In bytes. */
    burin_member_place member; /* The last struct member on the path to it. */
} field;

static const burin_type_layout *layout_of(reader *r, burin_ref type)
{
    return burin_layout_of_type(&r->layouts, type, BURIN_LAYOUT_DECLARED);
}

static field step(reader *r, field whole, burin_ref index)
{
    burin_module *m = r->m;
    burin_builder *b = r->b;
    const burin_type_layout *layout = layout_of(r, whole.type);
    const burin_type_info info = burin_info(m, whole.type);
    uint32_t known = 0;
    burin_known_index(m, index, &known);
    field inner = {burin_member_type(m, whole.type, known), 0, whole.member};
    if (layout->members) {
        inner.member = layout->members[known];
        inner.offset = burin_iadd(b, whole.offset, burin_u32(b, inner.member.offset));
        return inner;
    }
    uint32_t stride = layout->stride;
    if (info.rows && whole.member.matrix_stride)
        stride = (info.columns != 0) != whole.member.is_row_major ? whole.member.matrix_stride
                                                                  : info.bits / 8U;
    index = burin_resize_integer(r->c, b, index, 32, true);
    inner.offset = burin_iadd(b, whole.offset, burin_imul(b, index, burin_u32(b, stride)));
    return inner;
}

static field locate(reader *r, burin_ref pointer)
{
    burin_module *m = r->m;
    if (pointer == r->var)
        return (field){burin_pointee_of(m, pointer), burin_const_u32(m, 0), {0}};
    field found = locate(r, burin_arg(m, pointer, 0));
    for (uint32_t i = 1; i < burin_arg_count(m, pointer); i++)
        found = step(r, found, burin_arg(m, pointer, i));
    return found;
}

static burin_ref load_word(const reader *r, burin_ref offset)
{
    burin_module *m = r->m;
    burin_builder *b = r->b;
    const burin_ref index = burin_ushr(b, offset, burin_u32(b, 2));
    const burin_ref type = burin_pointer_type(m, BURIN_STORAGE_CLASS_SHADER_RECORD_BUFFER_KHR,
                                              burin_uint_type(m, 32, 1));
    /* The variable does not have its new type yet, so the pointer's cannot be inferred. */
    return burin_load(b, burin_build(b, BURIN_OP_DEREF, type, r->var, burin_u32(b, 0), index));
}

static burin_ref load_scalar(const reader *r, field scalar)
{
    burin_module *m = r->m;
    burin_builder *b = r->b;
    const bool is_address = burin_is_pointer_type(m, scalar.type);
    const unsigned bits = is_address ? 64 : burin_info(m, scalar.type).bits;
    burin_ref value = load_word(r, scalar.offset);
    if (is_address)
        burin_allow_casts_of_addresses(m);
    if (bits == 64) {
        const burin_ref next = burin_iadd(b, scalar.offset, burin_u32(b, WORD_SIZE));
        value = burin_vec(b, value, load_word(r, next));
    } else if (bits < 32) {
        const burin_ref byte = burin_iand(b, scalar.offset, burin_u32(b, WORD_SIZE - 1));
        value = burin_ushr(b, value, burin_shl(b, byte, burin_u32(b, 3)));
        const burin_ref type = burin_is_integer(burin_info(m, scalar.type))
                                   ? scalar.type
                                   : burin_uint_type(m, bits, 1);
        value = burin_s2s(b, type, value);
    }
    return burin_cast_and_fold(r->c, b, scalar.type, value);
}

static burin_ref load_field(reader *r, field whole)
{
    burin_module *m = r->m;
    if (burin_is_scalar(burin_info(m, whole.type)) || burin_is_pointer_type(m, whole.type))
        return load_scalar(r, whole);
    const burin_ref value = burin_create(m, BURIN_OP_CONSTRUCT, whole.type);
    for (uint32_t i = 0; i < burin_member_count(m, whole.type) && !burin_failed(m); i++)
        burin_append(m, value, load_field(r, step(r, whole, burin_const_u32(m, i))));
    burin_insert_before(m, value, r->b->before);
    return value;
}

static bool leads_into(const reader *r, burin_ref ref)
{
    return burin_is_pointer(r->m, ref) && burin_root_of(r->m, ref) == r->var;
}

static bool is_only_loaded(reader *r)
{
    const burin_module *m = r->m;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            if (op == BURIN_OP_DEBUG || burin_narrows_pointer(op))
                continue;
            burin_for_args(arg, m, ref)
                if (leads_into(r, *arg) &&
                    (op != BURIN_OP_LOAD ||
                     layout_of(r, burin_type_of(m, ref))->leaves > MAX_LEAVES))
                    return false;
        }
    return true;
}

static burin_ref replace_load(burin_builder *b, burin_ref ref, void *state)
{
    burin_module *m = b->m;
    reader *r = state;
    /* The loads of words are newer than the layout cache. */
    if (ref >= r->layouts.type_count || burin_op_of(m, ref) != BURIN_OP_LOAD ||
        !leads_into(r, burin_arg(m, ref, 0)))
        return 0;
    r->b = b;
    return load_field(r, locate(r, burin_arg(m, ref, 0)));
}

static burin_ref block_of_words(burin_module *m, uint32_t size, burin_ref name)
{
    burin_ref array = burin_create(m, BURIN_OP_TYPE_ARRAY, 0);
    burin_append(m, array, burin_uint_type(m, 32, 1));
    burin_append(m, array, burin_const_u32(m, (size + WORD_SIZE - 1) / WORD_SIZE));
    burin_decorate_with(m, array, BURIN_DECORATION_ARRAY_STRIDE, WORD_SIZE);
    array = burin_finish_type(m, array);
    const burin_ref block = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
    burin_append(m, block, array);
    burin_at(m, block)->name = name;
    burin_set_member_offset(m, block, 0, 0);
    burin_decorate(m, block, BURIN_DECORATION_BLOCK);
    return burin_finish_type(m, block);
}

static bool lower_shader_record(burin_pass_context *c, burin_ref var)
{
    burin_module *m = c->m;
    reader r = {.c = c, .m = m, .layouts = {m, m->count, {0}}, .var = var};
    const burin_ref old = burin_pointee_of(m, var);
    const uint64_t size = layout_of(&r, old)->size;
    if (size > BURIN_MAX_BYTES || !is_only_loaded(&r))
        return false;
    burin_replace_each(m, replace_load, &r, BURIN_LEGALIZE);
    const burin_ref block = block_of_words(m, (uint32_t)size, burin_at(m, old)->name);
    const burin_ref type = burin_pointer_type(m, burin_storage_of(m, var), block);
    burin_at(m, var)->type = type;
    return true;
}

bool burin_lower_shader_records(burin_pass_context *c, unsigned widths)
{
    burin_module *m = c->m;
    bool changed = false;
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_VAR && burin_is_narrow_shader_record(m, ref, widths))
            changed |= lower_shader_record(c, ref);
    if (changed && !burin_failed(m))
        burin_dce(c);
    return changed;
}
