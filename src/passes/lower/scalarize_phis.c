/* Splits vector params to a width: each edge hands over the pieces, which are joined after the
 * label. Unless all are asked for, only a param that some edge gives a cheaply split value is.
 *
 * A param's mark is the width to split it to, or 0. A join's is the join that is in scope. */
#include "analysis/pointers.h"
#include "passes/lower/scalarize.h"
#include "passes/lower/site.h"
#include "passes/passes.h"

static bool is_cheap_to_split(const burin_module *m, burin_ref value)
{
    switch (burin_op_of(m, value)) {
    case BURIN_OP_CONST_COMPOSITE:
    case BURIN_OP_SPEC_COMPOSITE:
    case BURIN_OP_CONSTRUCT:
    case BURIN_OP_INSERT:
    case BURIN_OP_SHUFFLE:
        return true;
    case BURIN_OP_PARAM:
        return burin_at(m, value)->mark;
    case BURIN_OP_LOAD:
        return burin_loads_fixed_state(m, value);
    default:
        return burin_is(m, value, BURIN_COMPONENTWISE);
    }
}

static bool choose_params(burin_module *m, burin_ref edge, burin_lane_limits limits,
                          bool splits_all)
{
    bool any = false;
    uint32_t index = 0;
    burin_for_params(param, m, burin_target_of(m, edge)) {
        const burin_ref value = burin_edge_value(m, edge, index++);
        const burin_type_info info = burin_value_info(m, param);
        if (!burin_is_vector(info) || !burin_is_plain_data(m, burin_type_of(m, param)))
            continue;
        const unsigned lanes = burin_lanes_allowed(limits, info.bits);
        if (info.rows > lanes && (splits_all || is_cheap_to_split(m, value))) {
            burin_at(m, param)->mark = lanes;
            any = true;
        }
    }
    return any;
}

/* How many lanes the piece that starts at `first` has; 0 past the last. */
static uint32_t piece_at(const burin_module *m, burin_ref param, uint32_t first)
{
    const uint32_t left = burin_value_info(m, param).rows - first;
    return left < burin_at(m, param)->mark ? left : burin_at(m, param)->mark;
}

static void split_values(burin_module *m, burin_ref edge, burin_refs *values)
{
    const burin_site site = burin_site_of_edge(m, edge);
    uint32_t index = 0;
    values->count = 0;
    burin_for_params(param, m, burin_target_of(m, edge)) {
        const burin_ref value = burin_edge_value(m, edge, index++);
        if (!burin_at(m, param)->mark)
            burin_push(m->scratch, *values, value);
        for (uint32_t first = 0, count; (count = piece_at(m, param, first)) != 0; first += count)
            burin_push(m->scratch, *values, burin_site_slice(&site, value, first, count));
    }
    if (values->count == index)
        return;
    burin_truncate(m, edge, burin_first_value(m, edge));
    burin_for_items(i, *values)
        burin_append(m, edge, values->items[i]);
}

/* The old param becomes the join, so its uses stay. */
static void split_params(burin_module *m, burin_ref label)
{
    const burin_ref start = burin_after_params(m, label);
    for (burin_ref param = burin_next(m, label), next;
         burin_op_of(m, param) == BURIN_OP_PARAM && !burin_failed(m); param = next) {
        next = burin_next(m, param);
        if (!burin_at(m, param)->mark)
            continue;
        burin_morph(m, param, BURIN_OP_CONSTRUCT);
        for (uint32_t first = 0, count; (count = piece_at(m, param, first)) != 0; first += count) {
            const burin_ref type = burin_type_with_components(m, burin_type_of(m, param), count);
            const burin_ref piece = burin_emit(m, param, BURIN_OP_PARAM, type, 0, 0);
            burin_set_flag(m, piece, burin_at(m, param)->flags);
            burin_append(m, param, piece);
        }
        burin_at(m, param)->decorations = 0;
        burin_at(m, param)->mark = param;
        burin_move_range(m, param, param, start);
    }
}

/* A loop's params are in scope in its continue region, but its joins are not. */
static void join_again(burin_module *m, burin_ref part)
{
    const burin_ref start = burin_after_params(m, part);
    const burin_ref loop = burin_peer(m, burin_peer(m, part));
    for (burin_ref join = burin_after_params(m, loop);
         burin_at(m, join)->mark == join && !burin_failed(m); join = burin_next(m, join)) {
        const burin_ref again = burin_duplicate(m, join);
        burin_insert_before(m, again, start);
        burin_at(m, join)->mark = again;
    }
}

static void join_pieces(burin_module *m, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        if (burin_op_of(m, *arg) == BURIN_OP_CONSTRUCT && burin_at(m, *arg)->mark)
            *arg = burin_at(m, *arg)->mark;
    if (burin_is(m, ref, BURIN_IS_MARKER))
        split_params(m, ref);
    if (burin_op_of(m, ref) == BURIN_OP_CONTINUE)
        join_again(m, ref);
}

/* Params and edges seldom have a source location, so the new code takes that of the code before. */
static void locate_new_code(burin_module *m, burin_ref func, burin_ref first_new)
{
    burin_ref location = 0;
    burin_for_body(ref, m, func) {
        burin_inst *inst = burin_at(m, ref);
        if (inst->op == BURIN_OP_PARAM || !burin_is(m, ref, BURIN_HAS_TYPE))
            continue;
        if (ref >= first_new || inst->mark)
            inst->location = location;
        else if (inst->location)
            location = inst->location;
    }
}

static bool split_in_function(burin_module *m, burin_ref func, burin_lane_limits limits,
                              bool splits_all)
{
    bool any = false;
    burin_for_body(ref, m, func)
        burin_at(m, ref)->mark = 0;
    burin_for_body(ref, m, func)
        any |= burin_is_edge(m, ref) && choose_params(m, ref, limits, splits_all);
    if (!any)
        return false;
    const burin_ref first_new = m->count;
    burin_refs values = {0};
    burin_for_body(ref, m, func)
        if (burin_is_edge(m, ref))
            split_values(m, ref, &values);
    burin_for_body(ref, m, func)
        join_pieces(m, ref);
    locate_new_code(m, func, first_new);
    return true;
}

bool burin_scalarize_phis(burin_pass_context *c, const burin_scalarize_phis_options *options)
{
    burin_module *m = c->m;
    const burin_lane_limits limits = burin_limit_lanes(c, options->lanes, options->lanes_16);
    bool changed = false;
    burin_for_functions(func, m)
        changed |= split_in_function(m, func, limits, options->all);
    return changed;
}
