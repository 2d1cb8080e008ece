/* split-aggregates: SROA of values. Structs, arrays and matrices are taken apart wherever they are
 * merged, selected or modified, so that a back end sees only scalars and vectors. Each becomes a
 * detached construct, in no function, which its users look through. A user that cannot do so gets
 * a real copy. */
#include "ir/phi_budget.h"
#include "passes/lower/scalarize.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"

static bool is_splittable(const burin_module *m, burin_ref value)
{
    return burin_leaves_to_split(m, burin_type_of(m, value));
}

static uint32_t member_count(const burin_module *m, burin_ref type)
{
    return burin_is_aggregate(m, type) && !burin_failed(m) ? burin_member_count(m, type) : 0;
}

static burin_ref materialize(burin_builder *b, burin_ref value)
{
    burin_module *m = b->m;
    if (burin_op_of(m, value) != BURIN_OP_CONSTRUCT || burin_next(m, value))
        return value;
    const burin_ref copy = burin_build(b, BURIN_OP_CONSTRUCT, burin_type_of(m, value));
    burin_builder ahead = burin_builder_before(m, copy);
    for (uint32_t i = 0; i < burin_arg_count(m, value) && !burin_failed(m); i++)
        burin_append(m, copy, materialize(&ahead, burin_arg(m, value, i)));
    return copy;
}

/* Returns `first` as a `type` or, given a condition, the choice between it and `second`. */
static burin_ref rebuilt(burin_builder *b, burin_ref type, burin_ref condition, burin_ref first,
                         burin_ref second)
{
    burin_module *m = b->m;
    if (!member_count(m, type))
        return condition && first != second ? burin_select(b, condition, first, second) : first;
    const burin_ref whole = burin_create(m, BURIN_OP_CONSTRUCT, type);
    for (uint32_t i = 0; i < member_count(m, type); i++) {
        const burin_ref member = burin_extract(b, first, i);
        burin_append(m, whole,
                     rebuilt(b, burin_member_type(m, type, i), condition, member,
                             second ? burin_extract(b, second, i) : 0));
    }
    return whole;
}

static burin_ref inserted(burin_builder *b, burin_ref insert, burin_ref into, uint32_t next)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, into);
    if (next == burin_arg_count(m, insert))
        return burin_arg(m, insert, 0);
    if (!member_count(m, type)) {
        const burin_ref rest = burin_build(b, BURIN_OP_INSERT, type, burin_arg(m, insert, 0), into);
        burin_append_from(m, rest, insert, next);
        return rest;
    }
    const burin_ref whole = burin_create(m, BURIN_OP_CONSTRUCT, type);
    for (uint32_t i = 0; i < member_count(m, type); i++) {
        const burin_ref member = burin_extract(b, into, i);
        burin_append(m, whole,
                     i == burin_literal_arg(m, insert, next) ? inserted(b, insert, member, next + 1)
                                                             : member);
    }
    return whole;
}

static void list_leaves(burin_builder *b, burin_ref value, burin_refs *leaves)
{
    const burin_module *m = b->m;
    if (!member_count(m, burin_type_of(m, value)))
        burin_push(m->scratch, *leaves, value);
    for (uint32_t i = 0; i < member_count(m, burin_type_of(m, value)); i++)
        list_leaves(b, burin_extract(b, value, i), leaves);
}

static bool split_edge(burin_module *m, burin_ref edge)
{
    const uint32_t first = burin_first_value(m, edge);
    bool has_any = false;
    for (uint32_t i = first; i < burin_arg_count(m, edge); i++)
        has_any |= is_splittable(m, burin_arg(m, edge, i));
    if (!has_any)
        return false;
    burin_builder b = burin_builder_at_edge(m, edge);
    burin_refs leaves = {0};
    for (uint32_t i = first; i < burin_arg_count(m, edge); i++) {
        if (is_splittable(m, burin_arg(m, edge, i)))
            list_leaves(&b, burin_arg(m, edge, i), &leaves);
        else
            burin_push(m->scratch, leaves, burin_arg(m, edge, i));
    }
    burin_truncate(m, edge, first);
    burin_for_items(i, leaves)
        burin_append(m, edge, leaves.items[i]);
    return true;
}

static burin_ref params_for(burin_builder *b, burin_ref type)
{
    burin_module *m = b->m;
    if (!member_count(m, type))
        return burin_build(b, BURIN_OP_PARAM, type);
    const burin_ref whole = burin_create(m, BURIN_OP_CONSTRUCT, type);
    for (uint32_t i = 0; i < member_count(m, type); i++)
        burin_append(m, whole, params_for(b, burin_member_type(m, type, i)));
    return whole;
}

static burin_ref replacement(burin_builder *b, burin_ref ref)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, ref);
    const burin_ref type = burin_type_of(m, ref);
    burin_ref value = burin_arg(m, ref, 0);
    if (op == BURIN_OP_EXTRACT && is_splittable(m, value) &&
        burin_op_of(m, value) == BURIN_OP_CONSTRUCT) {
        for (uint32_t i = 1; i < burin_arg_count(m, ref); i++)
            value = burin_extract(b, value, burin_literal_arg(m, ref, i));
        return value;
    }
    if (!burin_is(m, ref, BURIN_HAS_TYPE) || !is_splittable(m, ref))
        return 0;
    switch (op) {
    case BURIN_OP_PARAM:
        return params_for(b, type);
    case BURIN_OP_COPY:
    case BURIN_OP_COPY_LOGICAL:
        return rebuilt(b, type, 0, value, 0);
    case BURIN_OP_SELECT:
        return rebuilt(b, type, value, burin_arg(m, ref, 1), burin_arg(m, ref, 2));
    case BURIN_OP_INSERT:
        return inserted(b, ref, burin_arg(m, ref, 1), 2);
    case BURIN_OP_CONSTRUCT:
        value = burin_create(m, BURIN_OP_CONSTRUCT, type);
        burin_append_from(m, value, ref, 0);
        return value;
    default:
        return 0;
    }
}

/* A fast path for the bulk of scalarized code. */
static bool has_only_vectors(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_EXTRACT || op == BURIN_OP_CONSTRUCT)
        return burin_is_vector(
            burin_value_info(m, op == BURIN_OP_EXTRACT ? burin_arg(m, ref, 0) : ref));
    return burin_is_arithmetic(op) && burin_is(m, ref, BURIN_COMPONENTWISE);
}

static bool split(burin_module *m, burin_ref ref)
{
    burin_resolve_args(m, ref);
    if (has_only_vectors(m, ref))
        return false;
    burin_builder b =
        burin_is_edge(m, ref) ? burin_builder_at_edge(m, ref) : burin_builder_before(m, ref);

    bool changed = burin_is_edge(m, ref) && split_edge(m, ref);
    const burin_ref value = replacement(&b, ref);
    if (value) {
        burin_replace(m, ref, value);
        return true;
    }
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++)
        if (burin_is_ref(burin_arg(m, ref, i)))
            burin_set_arg(m, ref, i, materialize(&b, burin_arg(m, ref, i)));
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

static unsigned components_if_stored(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return op == BURIN_OP_MODF_STORE || op == BURIN_OP_FREXP_STORE ? BURIN_MAX_COMPONENTS : 0;
}

bool burin_split_stored_results(burin_pass_context *c)
{
    return burin_scalarize_where(c, components_if_stored);
}
