/* Splits loads and stores of external memory, a level at a time, until each moves one piece. The
 * components of a wide vector or matrix become members of a struct, so each must be reached by one
 * path from the root, with constants for its last indices. */
#include "analysis/pointers.h"
#include "passes/lower/numeric/removal.h"
#include "passes/opt/simplify/simplify.h"

static bool is_load(const burin_module *m, burin_ref access)
{
    return burin_op_of(m, access) == BURIN_OP_LOAD;
}

/* The size of its largest scalar, which any layout aligns it to. */
static uint32_t least_alignment(const burin_module *m, burin_ref type)
{
    type = burin_without_arrays(m, type);
    if (burin_op_of(m, type) != BURIN_OP_TYPE_STRUCT)
        return burin_is_pointer_type(m, type) ? 8 : burin_info(m, type).bits / 8U;
    uint32_t most = 1;
    for (uint32_t i = 0; i < burin_arg_count(m, type) && most < 8; i++) {
        const bool repeats = i && burin_arg(m, type, i) == burin_arg(m, type, i - 1);
        const uint32_t member = repeats ? 0 : least_alignment(m, burin_arg(m, type, i));
        most = member > most ? member : most;
    }
    return most;
}

/* The same access at another pointer. `value` is for a store. */
static burin_ref access_at(burin_module *m, burin_ref before, burin_ref access, burin_ref pointer,
                           burin_ref value)
{
    const burin_ref copy = burin_duplicate(m, access);
    if (burin_failed(m))
        return BURIN_POISON;
    const burin_ref type = burin_pointee_of(m, pointer);
    const uint32_t mask = is_load(m, access) ? 1 : 2;
    burin_set_arg(m, copy, 0, pointer);
    if (is_load(m, access))
        burin_at(m, copy)->type = type;
    else
        burin_set_arg(m, copy, 1, value);
    if (burin_access_mask(m, access) & BURIN_MEMORY_ACCESS_ALIGNED &&
        least_alignment(m, type) < burin_literal_arg(m, access, mask + 1))
        burin_set_arg(m, copy, mask + 1, burin_literal(m, least_alignment(m, type)));
    burin_insert_before(m, copy, before);
    return copy;
}

static burin_ref finish(burin_module *m, burin_ref access, burin_ref loaded)
{
    if (is_load(m, access))
        return loaded;
    burin_remove(m, access);
    return access;
}

static burin_ref split_by_members(burin_module *m, burin_ref access)
{
    const burin_ref pointer = burin_arg(m, access, 0);
    const burin_ref type = burin_pointee_of(m, pointer);
    const burin_ref whole =
        is_load(m, access) ? burin_emit(m, access, BURIN_OP_CONSTRUCT, type, 0, 0) : 0;
    const burin_ref before = whole ? whole : access;
    for (uint32_t i = 0; i < burin_member_count(m, type) && !burin_failed(m); i++) {
        const burin_ref value = whole ? 0 : burin_member_of(m, before, burin_arg(m, access, 1), i);
        const burin_ref piece =
            access_at(m, before, access, burin_emit_member_pointer(m, before, pointer, i), value);
        if (whole)
            burin_append(m, whole, piece);
    }
    return finish(m, access, whole);
}

/* An index of a deref that picks a column or a component at run time. */
typedef struct choice {
    uint32_t position, count;
} choice;

static choice find_choice(const burin_survey *s, burin_ref pointer)
{
    const burin_module *m = s->m;
    if (burin_op_of(m, pointer) != BURIN_OP_DEREF)
        return (choice){0};
    burin_ref type = burin_pointee_of(m, burin_arg(m, pointer, 0));
    bool is_spread = false;
    for (uint32_t i = 1; i < burin_arg_count(m, pointer); i++) {
        uint32_t index = 0;
        const bool is_known = burin_known_index(m, burin_arg(m, pointer, i), &index);
        is_spread |= burin_is_spread(s, type);
        if (is_spread && (!is_known || index >= burin_member_count(m, type)))
            return (choice){i, burin_member_count(m, type)};
        type = burin_member_type(m, type, index);
    }
    return (choice){0};
}

static burin_ref access_with_index(burin_module *m, burin_ref before, burin_ref access,
                                   choice which, uint32_t index)
{
    const burin_ref pointer = burin_duplicate(m, burin_arg(m, access, 0));
    burin_set_arg(m, pointer, which.position, burin_const_u32(m, index));
    burin_insert_before(m, pointer, before);
    const burin_ref copy =
        access_at(m, before, access, pointer, is_load(m, access) ? 0 : burin_arg(m, access, 1));
    return is_load(m, access) ? copy : 0;
}

/* Tests for `index` and those after it. A stray one gets the last. */
static burin_ref branch_on_index(burin_module *m, burin_ref before, burin_ref access, choice which,
                                 uint32_t index)
{
    if (index + 1 == which.count)
        return access_with_index(m, before, access, which, index);
    const burin_ref given = burin_arg(m, burin_arg(m, access, 0), which.position);
    const burin_ref is_here =
        burin_emit(m, before, BURIN_OP_IEQ, burin_scalar_type(m, BURIN_CLASS_BOOL, 1), given,
                   burin_const(m, burin_type_of(m, given), index));
    const burin_ref opener = burin_emit_construct(m, before, BURIN_OP_IF, is_here);
    if (burin_failed(m))
        return BURIN_POISON;
    const burin_ref otherwise = burin_peer(m, opener);
    const burin_ref end = burin_peer(m, otherwise);
    burin_emit(m, otherwise, BURIN_OP_JUMP, 0, end,
               access_with_index(m, otherwise, access, which, index));
    burin_emit(m, end, BURIN_OP_JUMP, 0, end, branch_on_index(m, end, access, which, index + 1));
    return is_load(m, access) ? burin_add_param(m, end, burin_type_of(m, access)) : 0;
}

burin_ref burin_split_access(burin_pass_context *c, burin_ref ref, void *survey)
{
    burin_module *m = c->m;
    const burin_survey *s = survey;
    const burin_op op = burin_op_of(m, ref);
    if (op != BURIN_OP_DEREF && op != BURIN_OP_LOAD && op != BURIN_OP_STORE)
        return 0;
    const burin_ref pointer = burin_arg(m, ref, 0);
    if (!burin_is_external(s, burin_type_of(m, pointer)) || !burin_pointee_of(m, pointer))
        return 0;
    if (op == BURIN_OP_DEREF)
        return burin_changes(s, pointer) ? burin_shorten_deref(m, ref) : 0;
    const choice which = find_choice(s, pointer);
    if (which.count)
        return finish(m, ref, branch_on_index(m, ref, ref, which, 0));
    return burin_needs_splitting(s, burin_pointee_of(m, pointer)) ||
                   burin_is_spread_column(s, pointer)
               ? split_by_members(m, ref)
               : 0;
}
