/* vectorize-tess-levels. A deref into the array serves for the vector as it is, so a store to one
 * level, even by an index that is not known, still touches no other.
 *
 * A variable's mark says whether it changes. */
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

static bool is_chosen(const burin_module *m, burin_ref operand)
{
    return burin_op_of(m, operand) == BURIN_OP_VAR && burin_has_flag(m, operand, BURIN_GLOBAL) &&
           burin_at(m, operand)->mark;
}

static bool veto(void *state, burin_ref ref)
{
    const burin_module *m = state;
    const burin_op op = burin_op_of(m, ref);
    const bool is_followed = op == BURIN_OP_LOAD || op == BURIN_OP_STORE || op == BURIN_OP_DEBUG ||
                             (op == BURIN_OP_DEREF && burin_arg_count(m, ref) > 1);
    burin_for_args(arg, m, ref)
        if (!is_followed && is_chosen(m, *arg))
            burin_at(m, *arg)->mark = false;
    return false;
}

static burin_ref regroup(const burin_site *s, burin_ref type, burin_ref value)
{
    burin_ref parts[BURIN_MAX_COMPONENTS] = {0};
    const uint32_t count = burin_member_count(s->m, type);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = burin_site_part(s, value, i);
    return burin_site_join(s, type, parts, count);
}

static bool convert(void *state, burin_ref ref)
{
    burin_module *m = state;
    const burin_op op = burin_op_of(m, ref);
    const burin_ref var = op == BURIN_OP_LOAD || op == BURIN_OP_STORE ? burin_arg(m, ref, 0) : 0;
    const burin_site s = burin_site_before(m, ref);
    if (!is_chosen(m, var))
        return false;
    if (op == BURIN_OP_STORE)
        burin_set_arg(m, ref, 1, regroup(&s, burin_pointee_of(m, var), burin_arg(m, ref, 1)));
    else
        burin_replace_keeping_name(m, ref,
                                   regroup(&s, burin_type_of(m, ref), burin_site_load(&s, var)));
    return true;
}

bool burin_vectorize_tess_levels(burin_pass_context *c)
{
    burin_module *m = c->m;
    bool changed = false;
    burin_for_declared(var, m, BURIN_OP_VAR)
        burin_at(m, var)->mark = is_level_array(m, var);
    burin_lower_each(m, veto, m);
    burin_for_declared(var, m, BURIN_OP_VAR) {
        if (!burin_at(m, var)->mark)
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
    burin_lower_each(m, convert, m);
    burin_record_steps(m, BURIN_DID_TESS_LEVELS, 0);
    return true;
}
