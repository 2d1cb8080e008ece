/* Application-supplied values. An entry point has at most one block of push constants, so a value
 * that is not among its members is added to that block. */
#include "passes/lower/supplied.h"

#include "ir/ir.h"

enum { WORD = 4, MAX_ALIGNMENT = 16 };

static burin_supplied fail_needing(burin_pass_context *c, const char *what)
{
    burin_pass_needs(c, what);
    return (burin_supplied){0};
}

static bool is_member_kind(const burin_module *m, burin_ref decoration, uint32_t kind)
{
    return burin_op_of(m, decoration) == BURIN_OP_MEMBER_DECORATE &&
           burin_decoration_kind(m, decoration) == kind;
}

/* Returns the Offset decoration with the greatest offset below `limit`, or 0. */
static burin_ref last_member_below(const burin_module *m, burin_ref block, uint64_t limit)
{
    burin_ref last = 0;
    burin_for_decorations(decoration, m, block)
        if (is_member_kind(m, decoration, BURIN_DECORATION_OFFSET) &&
            burin_literal_arg(m, decoration, 1) < burin_arg_count(m, block) &&
            burin_literal_arg(m, decoration, 3) < limit &&
            (!last || burin_literal_arg(m, decoration, 3) > burin_literal_arg(m, last, 3)))
            last = decoration;
    return last;
}

/* Returns an upper bound on where a member ends, including padding that no other member may use. */
static uint64_t end_of_member(const burin_module *m, burin_ref block, burin_ref offset)
{
    const uint32_t member = burin_literal_arg(m, offset, 1);
    const uint64_t start = burin_literal_arg(m, offset, 3);
    const burin_ref type = burin_arg(m, block, member);
    const burin_type_info info = burin_info(m, type);
    const uint32_t stride = burin_get_decoration(m, type, BURIN_DECORATION_ARRAY_STRIDE, 0);
    if (burin_is_pointer_type(m, type))
        return start + sizeof(uint64_t);
    if (info.columns)
        return start + (uint64_t)burin_get_member_decoration(m, block, member,
                                                             BURIN_DECORATION_MATRIX_STRIDE, 0) *
                           (info.columns > info.rows ? info.columns : info.rows);
    if (info.rows)
        return start + (uint64_t)info.rows * info.bits / 8;
    if (burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY && stride && burin_member_count(m, type))
        return start + (uint64_t)burin_member_count(m, type) * stride;
    const burin_ref last =
        burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT ? last_member_below(m, type, UINT64_MAX) : 0;
    if (!last)
        return UINT32_MAX;
    return (start + end_of_member(m, type, last) + MAX_ALIGNMENT - 1) / MAX_ALIGNMENT *
           MAX_ALIGNMENT;
}

/* Finds the entry point's push constants, if any. Returns false if it may use several blocks. */
static bool find_block(const burin_module *m, burin_ref entry, burin_ref *var)
{
    *var = 0;
    burin_for_declarations(ref, m) {
        if (!burin_is_pointer(m, ref) || burin_op_of(m, ref) == BURIN_OP_FUNC ||
            burin_storage_of(m, ref) != BURIN_STORAGE_CLASS_PUSH_CONSTANT ||
            (m->version >= BURIN_LISTS_ALL_GLOBALS && !burin_interface_has(m, entry, ref)))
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
    burin_set_member_offset(m, block, burin_arg_count(m, block), offset);
    burin_append(m, block, type);
    return burin_finish_type(m, block);
}

static bool can_stand_for(const burin_module *m, burin_ref found, burin_ref wanted)
{
    const burin_type_info info = burin_info(m, found);
    return found == wanted || (burin_is_integer(info) && burin_is_scalar(info) && info.bits == 32 &&
                               burin_is_integer(burin_info(m, wanted)));
}

burin_supplied burin_supply_push_constant(burin_pass_context *c, burin_ref entry, burin_ref type,
                                          uint32_t offset)
{
    burin_module *m = c->m;
    burin_ref var = 0;
    if (offset % WORD)
        return fail_needing(c, "a push constant's offset that is a multiple of 4");
    if (!find_block(m, entry, &var))
        return fail_needing(c, "a module with at most one block of push constants");
    if (!var)
        return (burin_supplied){burin_add_global_variable(m, entry,
                                                          BURIN_STORAGE_CLASS_PUSH_CONSTANT,
                                                          with_member(m, 0, type, offset)),
                                0};
    const burin_ref block = burin_pointee_of(m, var);
    const burin_ref nearest = last_member_below(m, block, (uint64_t)offset + WORD);
    if (nearest && burin_literal_arg(m, nearest, 3) == offset &&
        can_stand_for(m, burin_arg(m, block, burin_literal_arg(m, nearest, 1)), type))
        return (burin_supplied){var, burin_literal_arg(m, nearest, 1)};
    if (nearest && end_of_member(m, block, nearest) > offset)
        return fail_needing(c, "a push constant's offset that the shader's own leave free");
    if (is_used_whole(m, var))
        return fail_needing(c, "push constants that are read member by member");
    const burin_ref pointer = burin_pointer_type(m, BURIN_STORAGE_CLASS_PUSH_CONSTANT,
                                                 with_member(m, block, type, offset));
    burin_at(m, var)->type = pointer;
    return (burin_supplied){var, burin_arg_count(m, block)};
}

static burin_supplied supply_constant(burin_pass_context *c, burin_ref type, uint32_t id)
{
    burin_module *m = c->m;
    burin_for_declarations(ref, m) {
        const burin_ref decoration = burin_find_decoration(m, ref, BURIN_DECORATION_SPEC_ID);
        if (decoration && burin_literal_arg(m, decoration, 2) == id)
            return can_stand_for(m, burin_type_of(m, ref), type)
                       ? (burin_supplied){ref, 0}
                       : fail_needing(
                             c, "a constant's id that the shader does not use for another type");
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
        return fail_needing(c, "either push=OFFSET or constant=ID");
    return push != BURIN_OMITTED ? burin_supply_push_constant(c, entry, type, push)
                                 : supply_constant(c, type, constant);
}

burin_ref burin_read_supplied(burin_builder *b, burin_supplied supplied)
{
    if (burin_op_of(b->m, supplied.source) != BURIN_OP_VAR || burin_failed(b->m))
        return supplied.source;
    return burin_load(b, burin_deref_member(b, supplied.source, supplied.member));
}
