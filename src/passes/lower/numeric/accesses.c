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
static uint32_t min_alignment(const burin_module *m, burin_ref type)
{
    type = burin_without_arrays(m, type);
    if (burin_op_of(m, type) != BURIN_OP_TYPE_STRUCT)
        return burin_is_pointer_type(m, type) ? 8 : burin_info(m, type).bits / 8U;
    uint32_t largest = 1;
    for (uint32_t i = 0; i < burin_arg_count(m, type) && largest < 8; i++) {
        const bool repeats = i && burin_arg(m, type, i) == burin_arg(m, type, i - 1);
        const uint32_t member = repeats ? 0 : min_alignment(m, burin_arg(m, type, i));
        largest = member > largest ? member : largest;
    }
    return largest;
}

/* The same access at another pointer. `value` is for a store. */
static burin_ref access_at(burin_builder *b, burin_ref access, burin_ref pointer, burin_ref value)
{
    burin_module *m = b->m;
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
        min_alignment(m, type) < burin_literal_arg(m, access, mask + 1))
        burin_set_arg(m, copy, mask + 1, burin_literal(m, min_alignment(m, type)));
    burin_insert_before(m, copy, b->before);
    return copy;
}

static burin_ref finish(burin_module *m, burin_ref access, burin_ref loaded)
{
    if (is_load(m, access))
        return loaded;
    burin_remove(m, access);
    return access;
}

static burin_ref split_by_members(burin_builder *b, burin_ref access)
{
    burin_module *m = b->m;
    const burin_ref pointer = burin_arg(m, access, 0);
    const burin_ref type = burin_pointee_of(m, pointer);
    const burin_ref whole = is_load(m, access) ? burin_build(b, BURIN_OP_CONSTRUCT, type) : 0;
    burin_move_builder(b, whole ? whole : access);
    for (uint32_t i = 0; i < burin_member_count(m, type) && !burin_failed(m); i++) {
        const burin_ref value = whole ? 0 : burin_extract(b, burin_arg(m, access, 1), i);
        const burin_ref piece = access_at(b, access, burin_deref_member(b, pointer, i), value);
        if (whole)
            burin_append(m, whole, piece);
    }
    return finish(m, access, whole);
}

/* An index of a deref that picks a column or a component at run time. */
typedef struct dynamic_index {
    uint32_t position, count;
} dynamic_index;

static dynamic_index find_dynamic_index(const burin_type_survey *s, burin_ref pointer)
{
    const burin_module *m = s->m;
    if (burin_op_of(m, pointer) != BURIN_OP_DEREF)
        return (dynamic_index){0};
    burin_ref type = burin_pointee_of(m, burin_arg(m, pointer, 0));
    bool is_flattened = false;
    for (uint32_t i = 1; i < burin_arg_count(m, pointer); i++) {
        uint32_t index = 0;
        const bool is_known = burin_known_index(m, burin_arg(m, pointer, i), &index);
        is_flattened |= burin_is_flattened(s, type);
        if (is_flattened && (!is_known || index >= burin_member_count(m, type)))
            return (dynamic_index){i, burin_member_count(m, type)};
        type = burin_member_type(m, type, index);
    }
    return (dynamic_index){0};
}

static burin_ref access_with_index(burin_builder *b, burin_ref access, dynamic_index which,
                                   uint32_t index)
{
    burin_module *m = b->m;
    const burin_ref pointer = burin_duplicate(m, burin_arg(m, access, 0));
    burin_set_arg(m, pointer, which.position, burin_const_u32(m, index));
    burin_insert_before(m, pointer, b->before);
    const burin_ref copy =
        access_at(b, access, pointer, is_load(m, access) ? 0 : burin_arg(m, access, 1));
    return is_load(m, access) ? copy : 0;
}

/* Builds a chain of ifs that tests for `index` and those after it. An out-of-bounds index gets the
 * last. Returns the loaded value, or 0 for a store. */
static burin_ref branch_on_index(burin_builder *b, burin_ref access, dynamic_index which,
                                 uint32_t index)
{
    burin_module *m = b->m;
    if (index + 1 == which.count)
        return access_with_index(b, access, which, index);
    const burin_ref given = burin_arg(m, burin_arg(m, access, 0), which.position);
    burin_begin_if(b, burin_ieq(b, given, burin_int_like(b, given, index)));
    burin_yield(b, access_with_index(b, access, which, index));
    burin_else(b);
    const burin_ref otherwise = branch_on_index(b, access, which, index + 1);
    burin_yield(b, otherwise);
    return burin_end_if(b);
}

burin_ref burin_split_access(burin_builder *b, burin_ref ref, void *survey)
{
    burin_module *m = b->m;
    const burin_type_survey *s = survey;
    const burin_op op = burin_op_of(m, ref);
    if (op != BURIN_OP_DEREF && op != BURIN_OP_LOAD && op != BURIN_OP_STORE)
        return 0;
    const burin_ref pointer = burin_arg(m, ref, 0);
    if (!burin_is_external(s, burin_type_of(m, pointer)) || !burin_pointee_of(m, pointer))
        return 0;
    if (op == BURIN_OP_DEREF)
        return burin_is_retyped(s, pointer) ? burin_shorten_deref(m, ref) : 0;
    const dynamic_index which = find_dynamic_index(s, pointer);
    if (which.count)
        return finish(m, ref, branch_on_index(b, ref, which, 0));
    return burin_needs_splitting(s, burin_pointee_of(m, pointer)) ||
                   burin_is_flattened_column(s, pointer)
               ? split_by_members(b, ref)
               : 0;
}
