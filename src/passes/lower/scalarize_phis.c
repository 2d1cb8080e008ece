/* Phi scalarization: splits vector params (block arguments) to a maximum number of components. Each
 * edge passes the pieces, and a construct after the label gathers them. Unless `all` is set, a
 * param is split only if some edge gives it a value that is cheap to split. */
#include "analysis/pointers.h"
#include "ir/rewrite.h"
#include "ir/side_table.h"
#include "passes/lower/scalarize.h"
#include "passes/passes.h"

typedef struct splitter {
    burin_module *m;
    burin_component_limits limits;
    bool splits_all;
    burin_side_table piece_sizes; /* By param: the most components in a piece, or 0 if it stays. */
    burin_side_table in_scope;    /* By param that became a construct: the copy that is in scope. */
} splitter;

static bool is_cheap_to_split(const splitter *z, burin_ref value)
{
    const burin_module *m = z->m;
    switch (burin_op_of(m, value)) {
    case BURIN_OP_CONST_COMPOSITE:
    case BURIN_OP_SPEC_COMPOSITE:
    case BURIN_OP_CONSTRUCT:
    case BURIN_OP_INSERT:
    case BURIN_OP_SHUFFLE:
        return true;
    case BURIN_OP_PARAM:
        return burin_side_get(&z->piece_sizes, value);
    case BURIN_OP_LOAD:
        return burin_loads_fixed_state(m, value);
    default:
        return burin_is(m, value, BURIN_COMPONENTWISE);
    }
}

static bool choose_params(splitter *z, burin_ref edge)
{
    const burin_module *m = z->m;
    bool any = false;
    uint32_t index = 0;
    burin_for_params(param, m, burin_target_of(m, edge)) {
        const burin_ref value = burin_edge_value(m, edge, index++);
        const burin_type_info info = burin_value_info(m, param);
        if (!burin_is_vector(info) || !burin_is_plain_data(m, burin_type_of(m, param)))
            continue;
        const unsigned limit = burin_components_allowed(z->limits, info.bits);
        if (info.rows > limit && (z->splits_all || is_cheap_to_split(z, value))) {
            burin_side_set(m, &z->piece_sizes, param, limit);
            any = true;
        }
    }
    return any;
}

/* Returns the size of the piece that starts at component `first`, or 0 past the last piece. */
static uint32_t piece_at(const splitter *z, burin_ref param, uint32_t first)
{
    const uint32_t left = burin_value_info(z->m, param).rows - first;
    const uint32_t size = burin_side_get(&z->piece_sizes, param);
    return left < size ? left : size;
}

static void split_values(const splitter *z, burin_ref edge, burin_refs *values)
{
    burin_module *m = z->m;
    burin_builder builder = burin_builder_at_edge(m, edge), *b = &builder;
    uint32_t index = 0;
    values->count = 0;
    burin_for_params(param, m, burin_target_of(m, edge)) {
        const burin_ref value = burin_edge_value(m, edge, index++);
        if (!burin_side_get(&z->piece_sizes, param))
            burin_push(m->scratch, *values, value);
        for (uint32_t first = 0, count; (count = piece_at(z, param, first)) != 0; first += count)
            burin_push(m->scratch, *values, burin_slice(b, value, first, count));
    }
    if (values->count == index)
        return;
    burin_truncate(m, edge, burin_first_value(m, edge));
    burin_for_items(i, *values)
        burin_append(m, edge, values->items[i]);
}

/* The old param becomes the construct, so its uses stay valid. */
static void split_params(splitter *z, burin_ref label)
{
    burin_module *m = z->m;
    const burin_ref start = burin_after_params(m, label);
    for (burin_ref param = burin_next(m, label), next;
         burin_op_of(m, param) == BURIN_OP_PARAM && !burin_failed(m); param = next) {
        next = burin_next(m, param);
        if (!burin_side_get(&z->piece_sizes, param))
            continue;
        burin_morph(m, param, BURIN_OP_CONSTRUCT);
        burin_builder builder = burin_builder_before(m, param), *b = &builder;
        for (uint32_t first = 0, count; (count = piece_at(z, param, first)) != 0; first += count) {
            const burin_ref type = burin_resized_type(m, burin_type_of(m, param), count);
            const burin_ref piece = burin_build(b, BURIN_OP_PARAM, type);
            burin_set_flag(m, piece, burin_at(m, param)->flags);
            burin_append(m, param, piece);
        }
        burin_at(m, param)->decorations = 0;
        burin_side_set(m, &z->in_scope, param, param);
        burin_move_range(m, param, param, start);
    }
}

/* A loop's params are in scope in its continue region, but the constructs in its body are not. */
static void copy_constructs(splitter *z, burin_ref label)
{
    burin_module *m = z->m;
    const burin_ref start = burin_after_params(m, label);
    const burin_ref loop = burin_peer(m, burin_peer(m, label));
    for (burin_ref whole = burin_after_params(m, loop);
         burin_side_get(&z->in_scope, whole) == whole && !burin_failed(m);
         whole = burin_next(m, whole)) {
        const burin_ref copy = burin_duplicate(m, whole);
        burin_insert_before(m, copy, start);
        burin_side_set(m, &z->in_scope, whole, copy);
    }
}

static void gather_pieces(splitter *z, burin_ref ref)
{
    const burin_module *m = z->m;
    burin_for_args(arg, m, ref)
        if (burin_side_get(&z->in_scope, *arg))
            *arg = burin_side_get(&z->in_scope, *arg);
    if (burin_is(m, ref, BURIN_IS_MARKER))
        split_params(z, ref);
    if (burin_op_of(m, ref) == BURIN_OP_CONTINUE)
        copy_constructs(z, ref);
}

/* Params and edges seldom have a source location, so the new code takes that of the code before. */
static void locate_new_code(const splitter *z, burin_ref func, burin_ref first_new)
{
    const burin_module *m = z->m;
    burin_ref location = 0;
    burin_for_body(ref, m, func) {
        burin_inst *inst = burin_at(m, ref);
        if (inst->op == BURIN_OP_PARAM || !burin_is(m, ref, BURIN_HAS_TYPE))
            continue;
        if (ref >= first_new || burin_side_get(&z->in_scope, ref))
            inst->location = location;
        else if (inst->location)
            location = inst->location;
    }
}

static bool split_in_function(splitter *z, burin_ref func)
{
    const burin_module *m = z->m;
    bool any = false;
    burin_for_body(ref, m, func)
        any |= burin_is_edge(m, ref) && choose_params(z, ref);
    if (!any)
        return false;
    const burin_ref first_new = m->count;
    burin_refs values = {0};
    burin_for_body(ref, m, func)
        if (burin_is_edge(m, ref))
            split_values(z, ref, &values);
    burin_for_body(ref, m, func)
        gather_pieces(z, ref);
    locate_new_code(z, func, first_new);
    return true;
}

bool burin_scalarize_phis(burin_pass_context *c, const burin_scalarize_phis_options *options)
{
    burin_module *m = c->m;
    splitter z = {.m = m,
                  .limits = burin_limit_components(c, options->lanes, options->lanes_16),
                  .splits_all = options->all};
    bool changed = false;
    burin_for_functions(func, m)
        changed |= split_in_function(&z, func);
    return changed;
}
