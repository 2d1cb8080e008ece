/* Takes structs, arrays and matrices apart, wherever they are merged, chosen or changed, so that a
 * back end sees only scalars and vectors. Each becomes a construct that stands in no list, which
 * its users look through. Any user that cannot gets a copy of its own.
 *
 * A mark says whether a construct is such. */
#include "ir/phi_budget.h"
#include "passes/lower/scalarize.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"

static bool comes_apart(const burin_module *m, burin_ref value)
{
    return burin_leaves_to_split(m, burin_type_of(m, value));
}

static burin_ref start_whole(burin_module *m, burin_ref type)
{
    const burin_ref whole = burin_create(m, BURIN_OP_CONSTRUCT, type);
    burin_at(m, whole)->mark = true;
    return whole;
}

static uint32_t parts_of(const burin_module *m, burin_ref type)
{
    return burin_is_aggregate(m, type) && !burin_failed(m) ? burin_member_count(m, type) : 0;
}

static burin_ref made_real(const burin_site *s, burin_ref value)
{
    burin_module *m = s->m;
    if (burin_op_of(m, value) != BURIN_OP_CONSTRUCT || !burin_at(m, value)->mark)
        return value;
    const burin_ref copy = burin_site_op(s, BURIN_OP_CONSTRUCT, burin_type_of(m, value), 0, 0);
    const burin_site ahead = burin_site_before(m, copy);
    for (uint32_t i = 0; i < burin_arg_count(m, value) && !burin_failed(m); i++)
        burin_append(m, copy, made_real(&ahead, burin_arg(m, value, i)));
    return copy;
}

/* `first` as a `type`; or, given a condition, the choice between it and `second`. */
static burin_ref rebuilt(const burin_site *s, burin_ref type, burin_ref condition, burin_ref first,
                         burin_ref second)
{
    burin_module *m = s->m;
    if (!parts_of(m, type))
        return condition && first != second ? burin_site_select(s, condition, first, second)
                                            : first;
    const burin_ref whole = start_whole(m, type);
    for (uint32_t i = 0; i < parts_of(m, type); i++) {
        const burin_ref part = burin_site_part(s, first, i);
        burin_append(m, whole,
                     rebuilt(s, burin_member_type(m, type, i), condition, part,
                             second ? burin_site_part(s, second, i) : 0));
    }
    return whole;
}

static burin_ref inserted(const burin_site *s, burin_ref insert, burin_ref into, uint32_t next)
{
    burin_module *m = s->m;
    const burin_ref type = burin_type_of(m, into);
    if (next == burin_arg_count(m, insert))
        return burin_arg(m, insert, 0);
    if (!parts_of(m, type)) {
        const burin_ref rest =
            burin_site_op(s, BURIN_OP_INSERT, type, burin_arg(m, insert, 0), into);
        burin_append_from(m, rest, insert, next);
        return rest;
    }
    const burin_ref whole = start_whole(m, type);
    for (uint32_t i = 0; i < parts_of(m, type); i++) {
        const burin_ref part = burin_site_part(s, into, i);
        burin_append(m, whole,
                     i == burin_literal_arg(m, insert, next) ? inserted(s, insert, part, next + 1)
                                                             : part);
    }
    return whole;
}

static void list_leaves(const burin_site *s, burin_ref value, burin_refs *leaves)
{
    const burin_module *m = s->m;
    if (!parts_of(m, burin_type_of(m, value)))
        burin_push(m->scratch, *leaves, value);
    for (uint32_t i = 0; i < parts_of(m, burin_type_of(m, value)); i++)
        list_leaves(s, burin_site_part(s, value, i), leaves);
}

static bool split_edge(burin_module *m, burin_ref edge)
{
    const uint32_t first = burin_first_value(m, edge);
    bool has_any = false;
    for (uint32_t i = first; i < burin_arg_count(m, edge); i++)
        has_any |= comes_apart(m, burin_arg(m, edge, i));
    if (!has_any)
        return false;
    const burin_site s = burin_site_of_edge(m, edge);
    burin_refs leaves = {0};
    for (uint32_t i = first; i < burin_arg_count(m, edge); i++) {
        if (comes_apart(m, burin_arg(m, edge, i)))
            list_leaves(&s, burin_arg(m, edge, i), &leaves);
        else
            burin_push(m->scratch, leaves, burin_arg(m, edge, i));
    }
    burin_truncate(m, edge, first);
    burin_for_items(i, leaves)
        burin_append(m, edge, leaves.items[i]);
    return true;
}

static burin_ref params_for(burin_module *m, burin_ref param, burin_ref type)
{
    if (!parts_of(m, type))
        return burin_emit(m, param, BURIN_OP_PARAM, type, 0, 0);
    const burin_ref whole = start_whole(m, type);
    for (uint32_t i = 0; i < parts_of(m, type); i++)
        burin_append(m, whole, params_for(m, param, burin_member_type(m, type, i)));
    return whole;
}

static burin_ref replacement(const burin_site *s, burin_ref ref)
{
    burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    const burin_ref type = burin_type_of(m, ref);
    burin_ref value = burin_arg(m, ref, 0);
    if (op == BURIN_OP_EXTRACT && comes_apart(m, value) &&
        burin_op_of(m, value) == BURIN_OP_CONSTRUCT) {
        for (uint32_t i = 1; i < burin_arg_count(m, ref); i++)
            value = burin_site_part(s, value, burin_literal_arg(m, ref, i));
        return value;
    }
    if (!burin_is(m, ref, BURIN_HAS_TYPE) || !comes_apart(m, ref))
        return 0;
    switch (op) {
    case BURIN_OP_PARAM:
        return params_for(m, ref, type);
    case BURIN_OP_COPY:
    case BURIN_OP_COPY_LOGICAL:
        return rebuilt(s, type, 0, value, 0);
    case BURIN_OP_SELECT:
        return rebuilt(s, type, value, burin_arg(m, ref, 1), burin_arg(m, ref, 2));
    case BURIN_OP_INSERT:
        return inserted(s, ref, burin_arg(m, ref, 1), 2);
    case BURIN_OP_CONSTRUCT:
        value = start_whole(m, type);
        burin_append_from(m, value, ref, 0);
        return value;
    default:
        return 0;
    }
}

static bool split(burin_module *m, burin_ref ref)
{
    burin_resolve_args(m, ref);
    if (burin_is_arithmetic(burin_op_of(m, ref)) && burin_is(m, ref, BURIN_COMPONENTWISE))
        return false;
    const burin_site s =
        burin_is_edge(m, ref) ? burin_site_of_edge(m, ref) : burin_site_before(m, ref);
    burin_at(m, ref)->mark = false;
    bool changed = burin_is_edge(m, ref) && split_edge(m, ref);
    const burin_ref value = replacement(&s, ref);
    if (value) {
        burin_replace(m, ref, value);
        return true;
    }
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++)
        if (burin_is_ref(burin_arg(m, ref, i)))
            burin_set_arg(m, ref, i, made_real(&s, burin_arg(m, ref, i)));
    return changed;
}

bool burin_split_aggregates(burin_pass_context *c)
{
    burin_module *m = c->m;
    bool changed = false;
    burin_for_functions(func, m)
        burin_for_insts(ref, m, burin_after_params(m, burin_body(m, func)), 0)
            changed |= split(m, ref);
    return changed;
}

static unsigned lanes_if_stored(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return op == BURIN_OP_MODF_STORE || op == BURIN_OP_FREXP_STORE ? BURIN_MAX_COMPONENTS : 0;
}

bool burin_split_stored_results(burin_pass_context *c)
{
    return burin_scalarize_where(c, lanes_if_stored);
}
