/* vectorize-tess-levels. A deref into the array serves for the vector as it is, so a store to one
 * level, even by an index that is not known, still touches no other. */
#include "passes/machine/machine.h"
#include "passes/passes.h"

static bool is_level_array(const burin_module *m, burin_ref var)
{
    const uint32_t built_in = burin_built_in_of(m, var);
    const burin_ref type = burin_pointee_of(m, var);
    return (built_in == BURIN_BUILT_IN_TESS_LEVEL_OUTER ||
            built_in == BURIN_BUILT_IN_TESS_LEVEL_INNER) &&
           burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY &&
           burin_is_scalar(burin_info(m, burin_arg(m, type, 0))) &&
           burin_member_count(m, type) - 2 <= BURIN_MAX_COMPONENTS - 2 && !burin_arg_count(m, var);
}

static burin_ref exclude_if_escaping(burin_builder *b, burin_ref ref, void *chosen)
{
    const burin_module *m = b->m;
    const burin_op op = burin_op_of(m, ref);
    const bool is_followed = op == BURIN_OP_LOAD || op == BURIN_OP_STORE || op == BURIN_OP_DEBUG ||
                             (op == BURIN_OP_DEREF && burin_arg_count(m, ref) > 1);
    burin_for_args(arg, m, ref)
        if (!is_followed)
            burin_side_set(m, chosen, *arg, false);
    return 0;
}

static burin_ref regroup(burin_builder *b, burin_ref type, burin_ref value)
{
    burin_ref members[BURIN_MAX_COMPONENTS] = {0};
    const uint32_t count = burin_member_count(b->m, type);
    for (uint32_t i = 0; i < count; i++)
        members[i] = burin_extract(b, value, i);
    return burin_construct_array(b, type, members, count);
}

static burin_ref convert(burin_builder *b, burin_ref ref, void *chosen)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, ref);
    const burin_ref var = op == BURIN_OP_LOAD || op == BURIN_OP_STORE ? burin_arg(m, ref, 0) : 0;
    if (!burin_side_get(chosen, var))
        return 0;
    if (op == BURIN_OP_LOAD)
        return regroup(b, burin_type_of(m, ref), burin_load(b, var));
    burin_set_arg(m, ref, 1, regroup(b, burin_pointee_of(m, var), burin_arg(m, ref, 1)));
    return ref;
}

bool burin_vectorize_tess_levels(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_side_table chosen = {0};
    bool changed = false;
    burin_for_declared(var, m, BURIN_OP_VAR)
        burin_side_set(m, &chosen, var, is_level_array(m, var));
    burin_replace_each(m, exclude_if_escaping, &chosen, BURIN_INHERIT_NO_FLAGS);
    burin_for_declared(var, m, BURIN_OP_VAR) {
        if (!burin_side_get(&chosen, var))
            continue;
        const burin_ref array = burin_pointee_of(m, var);
        const burin_ref vector =
            burin_vector_type(m, burin_arg(m, array, 0), burin_member_count(m, array));
        const burin_ref type = burin_pointer_type(m, burin_storage_of(m, var), vector);
        burin_at(m, var)->type = type;
        changed = true;
    }
    if (!changed)
        return false;
    burin_replace_each(m, convert, &chosen, BURIN_INHERIT_NO_FLAGS);
    burin_record_steps(m, BURIN_DID_TESS_LEVELS, 0);
    return true;
}
