/* An entry point has at most one block of push constants, so a number that is not among its members
 * becomes one more. */
#include "passes/lower/supplied.h"

#include "passes/link/entry.h"
#include "passes/lower/invocation.h"

enum { WORD = 4, WIDEST_ALIGNMENT = 16 };

static burin_supplied lacking(burin_pass_context *c, const char *what)
{
    burin_pass_needs(c, what);
    return (burin_supplied){0};
}

static bool is_member_decoration(const burin_module *m, burin_ref note, uint32_t decoration)
{
    return burin_op_of(m, note) == BURIN_OP_MEMBER_DECORATE &&
           burin_decoration_kind(m, note) == decoration;
}

static uint32_t matrix_stride_of(const burin_module *m, burin_ref block, uint32_t member)
{
    burin_for_decorations(
        note, m,
        block) if (is_member_decoration(m, note, BURIN_DECORATION_MATRIX_STRIDE) &&
                   burin_literal_arg(m, note, 1) == member) return burin_literal_arg(m, note, 3);
    return 0;
}

/* The note that gives the greatest offset below `limit`, or 0. */
static burin_ref last_member_below(const burin_module *m, burin_ref block, uint64_t limit)
{
    burin_ref last = 0;
    burin_for_decorations(note, m,
                          block) if (is_member_decoration(m, note, BURIN_DECORATION_OFFSET) &&
                                     burin_literal_arg(m, note, 1) < burin_arg_count(m, block) &&
                                     burin_literal_arg(m, note, 3) < limit &&
                                     (!last || burin_literal_arg(m, note, 3) >
                                                   burin_literal_arg(m, last, 3))) last = note;
    return last;
}

/* No less than where that member ends, with the padding that nothing else may lie in. */
static uint64_t end_of_member(const burin_module *m, burin_ref block, burin_ref offset)
{
    const uint32_t member = burin_literal_arg(m, offset, 1);
    const uint64_t start = burin_literal_arg(m, offset, 3);
    const burin_ref type = burin_arg(m, block, member);
    const burin_type_info info = burin_info(m, type);
    const burin_ref stride = burin_find_decoration(m, type, BURIN_DECORATION_ARRAY_STRIDE);
    if (burin_is_pointer_type(m, type))
        return start + sizeof(uint64_t);
    if (info.columns)
        return start + (uint64_t)matrix_stride_of(m, block, member) *
                           (info.columns > info.rows ? info.columns : info.rows);
    if (info.rows)
        return start + (uint64_t)info.rows * info.bits / 8;
    if (burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY && stride && burin_member_count(m, type))
        return start + (uint64_t)burin_member_count(m, type) * burin_literal_arg(m, stride, 2);
    const burin_ref last =
        burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT ? last_member_below(m, type, UINT64_MAX) : 0;
    if (!last)
        return UINT32_MAX;
    return (start + end_of_member(m, type, last) + WIDEST_ALIGNMENT - 1) / WIDEST_ALIGNMENT *
           WIDEST_ALIGNMENT;
}

/* False if there are several that it may use. */
static bool find_block(const burin_module *m, burin_ref entry, burin_ref *var)
{
    *var = 0;
    burin_for_declarations(ref, m) {
        if (!burin_is_pointer(m, ref) || burin_op_of(m, ref) == BURIN_OP_FUNC ||
            burin_storage_of(m, ref) != BURIN_STORAGE_CLASS_PUSH_CONSTANT ||
            (m->version >= BURIN_LISTS_ALL_GLOBALS && !burin_entry_lists(m, entry, ref)))
            continue;
        if (*var || burin_op_of(m, ref) != BURIN_OP_VAR ||
            burin_op_of(m, burin_pointee_of(m, ref)) != BURIN_OP_TYPE_STRUCT)
            return false;
        *var = ref;
    }
    return true;
}

static bool is_used_whole(const burin_module *m, burin_ref var)
{
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            burin_for_args(arg, m, ref)
                if (*arg == var && !burin_is(m, ref, BURIN_IS_DEBUG) &&
                    (burin_op_of(m, ref) != BURIN_OP_DEREF || burin_arg_count(m, ref) < 2))
                    return true;
    return false;
}

/* A new struct, since the old one may have other uses. */
static burin_ref with_member(burin_module *m, burin_ref old, burin_ref type, uint32_t offset)
{
    const burin_ref block =
        old ? burin_duplicate(m, old) : burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
    if (!old)
        burin_decorate(m, block, BURIN_DECORATION_BLOCK);
    burin_ref note =
        burin_start_decoration(m, BURIN_OP_MEMBER_DECORATE, burin_at(m, block)->decorations);
    burin_append(m, note, burin_literal(m, burin_arg_count(m, block)));
    burin_append(m, note, burin_literal(m, BURIN_DECORATION_OFFSET));
    burin_append(m, note, burin_literal(m, offset));
    note = burin_finish_decoration(m, note);
    burin_at(m, block)->decorations = note;
    burin_append(m, block, type);
    return burin_finish_type(m, block);
}

static bool can_stand_for(const burin_module *m, burin_ref found, burin_ref wanted)
{
    const burin_type_info info = burin_info(m, found);
    return found == wanted || (burin_is_integer(info) && burin_is_scalar(info) && info.bits == 32 &&
                               burin_is_integer(burin_info(m, wanted)));
}

burin_supplied burin_supply_pushed(burin_pass_context *c, burin_ref entry, burin_ref type,
                                   uint32_t offset)
{
    burin_module *m = c->m;
    burin_ref var = 0;
    if (offset % WORD)
        return lacking(c, "a push constant's offset that is a multiple of 4");
    if (!find_block(m, entry, &var))
        return lacking(c, "a module with at most one block of push constants");
    if (!var)
        return (burin_supplied){burin_add_global(m, entry, BURIN_STORAGE_CLASS_PUSH_CONSTANT,
                                                 with_member(m, 0, type, offset)),
                                0};
    const burin_ref block = burin_pointee_of(m, var);
    const burin_ref near = last_member_below(m, block, (uint64_t)offset + WORD);
    if (near && burin_literal_arg(m, near, 3) == offset &&
        can_stand_for(m, burin_arg(m, block, burin_literal_arg(m, near, 1)), type))
        return (burin_supplied){var, burin_literal_arg(m, near, 1)};
    if (near && end_of_member(m, block, near) > offset)
        return lacking(c, "a push constant's offset that the shader's own leave free");
    if (is_used_whole(m, var))
        return lacking(c, "push constants that are read member by member");
    const burin_ref pointer = burin_pointer_type(m, BURIN_STORAGE_CLASS_PUSH_CONSTANT,
                                                 with_member(m, block, type, offset));
    burin_at(m, var)->type = pointer;
    return (burin_supplied){var, burin_arg_count(m, block)};
}

static burin_supplied supply_constant(burin_pass_context *c, burin_ref type, uint32_t id)
{
    burin_module *m = c->m;
    burin_for_declarations(ref, m) {
        const burin_ref note = burin_find_decoration(m, ref, BURIN_DECORATION_SPEC_ID);
        if (note && burin_literal_arg(m, note, 2) == id)
            return can_stand_for(m, burin_type_of(m, ref), type)
                       ? (burin_supplied){ref, 0}
                       : lacking(c,
                                 "a constant's id that the shader does not use for another type");
    }
    const burin_ref constant = burin_create(m, BURIN_OP_SPEC_CONST, type);
    burin_decorate_with(m, constant, BURIN_DECORATION_SPEC_ID, id);
    burin_declare(m, constant, burin_first_function(m));
    return (burin_supplied){constant, 0};
}

burin_supplied burin_supply(burin_pass_context *c, burin_ref entry, burin_ref type, uint32_t push,
                            uint32_t constant)
{
    if ((push == BURIN_OMITTED) == (constant == BURIN_OMITTED))
        return lacking(c, "either push=OFFSET or constant=ID");
    return push != BURIN_OMITTED ? burin_supply_pushed(c, entry, type, push)
                                 : supply_constant(c, type, constant);
}

burin_ref burin_read_supplied(const burin_site *s, burin_supplied supplied)
{
    if (burin_op_of(s->m, supplied.source) != BURIN_OP_VAR || burin_failed(s->m))
        return supplied.source;
    return burin_site_load(
        s, burin_emit_member_pointer(s->m, s->before, supplied.source, supplied.member));
}
