/* Above its demanded components, a mark holds the index of a node, or else the opener of the
 * construct that the instruction stands in.
 *
 * Uses follow definitions, so one backward pass finds most of what is demanded. Only a back edge, a
 * variable or a construct can demand what that pass has left behind, which goes on a worklist.
 * A build for size has only the worklist. */
#include "analysis/demand.h"

#include "analysis/pointers.h"
#include "ir/ir.h"

static void add_node(burin_demand *d, burin_ref ref, burin_demand_node node)
{
    uint32_t index = burin_push(d->m->scratch, d->nodes, node) ? d->nodes.count - 1 : 0;
    burin_at(d->m, ref)->mark = index << BURIN_COMPONENT_BITS;
}

static void add_link(burin_demand *d, burin_ref target, burin_ref ref)
{
    burin_demand_node *node = burin_node_of(d, target);
    if (burin_push(d->m->scratch, d->links, (burin_demand_link){ref, node->links}))
        node->links = d->links.count - 1;
}

/* True for an instruction that only computes a value from its operands. */
static bool is_pure(const burin_inst *inst)
{
    const uint32_t others = BURIN_IS_CONTROL | BURIN_READS_POINTEE | BURIN_READS_IMAGES |
                            BURIN_READS_ALL | BURIN_READS_FIXED_STATE;
    return (inst->properties & (BURIN_ELIMINABLE | others)) == BURIN_ELIMINABLE &&
           inst->op != BURIN_OP_VAR;
}

static void index_effect(burin_demand *d, burin_ref ref, burin_ref construct, bool is_in_loop)
{
    burin_module *m = d->m;
    burin_at(m, ref)->mark = construct << BURIN_COMPONENT_BITS;
    if (burin_is(m, ref, BURIN_ELIMINABLE)) {
        if (!BURIN_HAS_ALL_FAST_PATHS && is_pure(burin_at(m, ref)))
            return;
        if (burin_read_has_effect(m, ref))
            burin_push(m->scratch, d->effects, ref);
        else if (is_in_loop && burin_can_be_awaited(m, ref))
            burin_push(m->scratch, d->waits, construct);
        return;
    }
    burin_op op = burin_op_of(m, ref);
    burin_ref root = op == BURIN_OP_STORE ? burin_root_of(m, burin_arg(m, ref, 0)) : 0;
    if (burin_is(m, ref, BURIN_IS_JUMP))
        add_link(d, burin_arg(m, ref, 0), ref);
    else if (burin_op_of(m, root) == BURIN_OP_VAR && !burin_is_volatile(m, ref))
        add_link(d, root, ref);
    else if (op != BURIN_OP_UNREACHABLE && op != BURIN_OP_DEBUG)
        burin_push(m->scratch, d->effects, ref);
}

static void index_function(burin_demand *d, burin_ref func)
{
    burin_module *m = d->m;
    burin_ref construct = 0;
    burin_ref label = 0;
    uint32_t params = 0;
    uint32_t loops = 0;
    burin_for_body(ref, m, func) {
        for (; BURIN_HAS_ALL_FAST_PATHS && is_pure(burin_at(m, ref)); ref = burin_walk_on(m, ref))
            burin_at(m, ref)->mark = construct << BURIN_COMPONENT_BITS;
        burin_op op = burin_op_of(m, ref);
        if (op == BURIN_OP_PARAM || op == BURIN_OP_VAR) {
            add_node(d, ref,
                     op == BURIN_OP_VAR ? (burin_demand_node){0}
                                        : (burin_demand_node){label, params++});
            continue;
        }
        if (!burin_is(m, ref, BURIN_IS_MARKER)) {
            index_effect(d, ref, construct, loops > 0);
            continue;
        }
        label = ref;
        params = 0;
        if (burin_opens_construct(op)) {
            add_node(d, ref, (burin_demand_node){construct, 0});
            burin_for_parts(part, m, ref)
                add_node(d, part, (burin_demand_node){ref, 0});
            burin_push(m->scratch, d->constructs, ref);
            construct = ref;
            loops += op == BURIN_OP_LOOP;
        } else if (op == BURIN_OP_END) {
            bool ends_loop = burin_op_of(m, construct) == BURIN_OP_LOOP;
            if (ends_loop && !burin_node_of(d, ref)->links)
                burin_push(m->scratch, d->waits, construct);
            loops -= ends_loop;
            construct = burin_node_of(d, construct)->owner;
        }
        if (burin_is_edge(m, ref))
            add_link(d, ref, ref);
    }
}

void burin_start_demand(burin_demand *d, burin_module *m)
{
    *d = (burin_demand){.m = m};
    if (!burin_push(m->scratch, d->nodes, (burin_demand_node){0}) ||
        !burin_push(m->scratch, d->links, (burin_demand_link){0}))
        return;
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_VAR)
            add_node(d, ref, (burin_demand_node){0});
    burin_for_functions(func, m)
        index_function(d, func);
}

/* Demands what the backward pass may have left behind. */
static void revisit(burin_demand *d, burin_ref ref, unsigned components)
{
    burin_inst *inst = burin_at(d->m, ref);
    if ((inst->mark & components) == components ||
        (inst->flags & BURIN_GLOBAL && inst->op != BURIN_OP_VAR))
        return;
    inst->mark |= components;
    burin_push(d->m->scratch, d->pending, ref);
}

void burin_demand_components(burin_demand *d, burin_ref ref, unsigned components)
{
    if (!BURIN_HAS_ALL_FAST_PATHS || BURIN_RARELY(d->has_passed))
        revisit(d, ref, components);
    else
        burin_at(d->m, ref)->mark |= components;
}

static void demand(burin_demand *d, burin_ref ref)
{
    burin_demand_components(d, ref, BURIN_ALL_COMPONENTS);
}

void burin_demand_all(burin_demand *d, const burin_refs *refs)
{
    burin_for_items(i, *refs)
        demand(d, refs->items[i]);
}

void burin_demand_stores(burin_demand *d, burin_ref var)
{
    if (!burin_failed(d->m))
        burin_for_links(link, d, var)
            demand(d, link->ref);
}

/* Demands the edges into a label of a construct whose opener is being followed. */
static void revisit_edges(burin_demand *d, burin_ref label)
{
    const burin_module *m = d->m;
    burin_for_links(link, d, label) {
        burin_inst *edge = burin_at(m, link->ref);
        if (edge->mark & BURIN_ALL_COMPONENTS)
            continue;
        edge->mark |= BURIN_ALL_COMPONENTS;
        revisit(d, edge->mark >> BURIN_COMPONENT_BITS, BURIN_ALL_COMPONENTS);
        if (edge->op == BURIN_OP_JUMP_IF)
            revisit(d, burin_arg(m, link->ref, 1), BURIN_ALL_COMPONENTS);
    }
}

static void follow_marker(burin_demand *d, burin_ref marker)
{
    const burin_module *m = d->m;
    const burin_op op = burin_op_of(m, marker);
    demand(d, burin_node_of(d, marker)->owner);
    if (!burin_opens_construct(op)) {
        burin_for_links(link, d, marker)
            demand(d, link->ref);
        return;
    }
    if (op == BURIN_OP_IF || op == BURIN_OP_SWITCH)
        demand(d, burin_arg(m, marker, 0));
    burin_ref part = marker;
    do {
        burin_at(m, part)->mark |= BURIN_ALL_COMPONENTS;
        revisit_edges(d, part);
        part = burin_peer(m, part);
    } while (part != marker);
}

static void follow_param(burin_demand *d, burin_ref param, unsigned components)
{
    const burin_demand_node node = *burin_node_of(d, param);
    const bool has_back_edge = burin_op_of(d->m, node.owner) == BURIN_OP_LOOP;
    demand(d, node.owner);
    burin_for_links(link, d, node.owner) {
        const burin_ref value = burin_edge_value(d->m, link->ref, node.links);
        if (has_back_edge)
            revisit(d, value, components);
        else
            burin_demand_components(d, value, components);
    }
}

/* True if undefined components of the operands cannot affect the result's other components. */
static uint32_t has_separate_components(const burin_module *m, burin_ref value)
{
    burin_type_info info = burin_value_info(m, value);
    return burin_is_vector(info) && !(info.traits & m->storage_only) ? info.rows : 0;
}

static void follow_shuffle(burin_demand *d, burin_ref ref, unsigned components)
{
    const burin_module *m = d->m;
    const burin_ref *args = burin_args(m, ref);
    const uint32_t first = has_separate_components(m, args[0]);
    unsigned wanted = 0;
    for (uint32_t i = 0; i + 2 < burin_arg_count(m, ref); i++) {
        uint32_t component = burin_literal_value(m, args[i + 2]);
        wanted |= components >> i & 1 && component < 2 * BURIN_MAX_COMPONENTS ? 1U << component : 0;
    }
    bool is_short = first && has_separate_components(m, args[1]);
    burin_demand_components(d, args[0],
                            is_short ? wanted & ((1U << first) - 1) : BURIN_ALL_COMPONENTS);
    burin_demand_components(d, args[1], is_short ? wanted >> first : BURIN_ALL_COMPONENTS);
}

/* False if the operation mixes its components. */
static bool follow_components(burin_demand *d, burin_ref ref, unsigned components, uint32_t rows)
{
    const burin_module *m = d->m;
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_SHUFFLE:
        follow_shuffle(d, ref, components);
        return true;
    case BURIN_OP_INSERT: {
        if (burin_arg_count(m, ref) != 3)
            return false;
        unsigned inserted = 1U << burin_literal_arg(m, ref, 2);
        burin_demand_components(d, burin_arg(m, ref, 0),
                                components & inserted ? BURIN_ALL_COMPONENTS : 0);
        burin_demand_components(d, burin_arg(m, ref, 1), components & ~inserted);
        return true;
    }
    case BURIN_OP_CONSTRUCT:
        burin_for_args(arg, m, ref) {
            uint32_t width = burin_value_info(m, *arg).rows;
            burin_demand_components(d, *arg, components & ((1U << width) - 1));
            components >>= width;
        }
        return true;
    default:
        /* A bitcast that regroups its components has operands with other counts. */
        if (!burin_is(m, ref, BURIN_COMPONENTWISE) && burin_op_of(m, ref) != BURIN_OP_BITCAST)
            return false;
        burin_for_args(arg, m, ref)
            burin_demand_components(
                d, *arg,
                has_separate_components(m, *arg) == rows ? components : BURIN_ALL_COMPONENTS);
        return true;
    }
}

static unsigned extracted_components(const burin_module *m, burin_ref extract)
{
    const burin_ref whole = burin_arg(m, extract, 0);
    if (burin_arg_count(m, extract) == 2 && has_separate_components(m, whole))
        return 1U << burin_literal_arg(m, extract, 1);
    return burin_is_aggregate(m, burin_type_of(m, whole)) ? BURIN_SOME_MEMBERS
                                                          : BURIN_ALL_COMPONENTS;
}

static void follow_operands(burin_demand *d, burin_ref ref)
{
    const burin_module *m = d->m;
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_EXTRACT) {
        burin_demand_components(d, burin_arg(m, ref, 0), extracted_components(m, ref));
        return;
    }
    const unsigned rows = burin_value_info(m, ref).rows;
    const unsigned all = (1U << rows) - 1;
    const unsigned components = burin_demanded_components(m, ref) & all;
    if ((components != all || op == BURIN_OP_SHUFFLE || op == BURIN_OP_INSERT) &&
        burin_is(m, ref, BURIN_SPECULATABLE) && !burin_at(m, ref)->decorations &&
        has_separate_components(m, ref) && follow_components(d, ref, components, rows))
        return;
    burin_for_args(arg, m, ref)
        demand(d, *arg);
}

/* For control flow and variables. */
static void follow_links(burin_demand *d, burin_ref ref)
{
    const burin_module *m = d->m;
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_PARAM) {
        follow_param(d, ref, burin_demanded_components(m, ref));
    } else if (burin_is(m, ref, BURIN_IS_MARKER)) {
        follow_marker(d, ref);
    } else if (op == BURIN_OP_VAR) {
        burin_for_links(link, d, ref)
            revisit(d, link->ref, BURIN_ALL_COMPONENTS);
        if (burin_arg_count(m, ref))
            demand(d, burin_arg(m, ref, 0));
    } else {
        demand(d, burin_at(m, ref)->mark >> BURIN_COMPONENT_BITS);
        if (op == BURIN_OP_JUMP_IF)
            demand(d, burin_arg(m, ref, 1));
    }
}

static inline void follow(burin_demand *d, burin_ref ref)
{
    const burin_module *m = d->m;
    const burin_op op = burin_op_of(m, ref);
    if (burin_is(m, ref, BURIN_IS_MARKER | BURIN_IS_JUMP) || op == BURIN_OP_PARAM ||
        op == BURIN_OP_VAR) {
        follow_links(d, ref);
    } else {
        demand(d, burin_at(m, ref)->mark >> BURIN_COMPONENT_BITS);
        follow_operands(d, ref);
    }
}

static bool stores_to_demanded(const burin_module *m, burin_ref ref)
{
    if (burin_op_of(m, ref) != BURIN_OP_STORE)
        return false;
    const burin_ref root = burin_root_of(m, burin_arg(m, ref, 0));
    return burin_op_of(m, root) == BURIN_OP_VAR && burin_demanded_components(m, root) &&
           !burin_is_volatile(m, ref);
}

static void pass_backwards(burin_demand *d, burin_ref func)
{
    const burin_module *m = d->m;
    for (burin_ref ref = burin_peer(m, burin_body(m, func)); ref; ref = burin_prev(m, ref)) {
        if (!burin_demanded_components(m, ref)) {
            if (!stores_to_demanded(m, ref))
                continue;
            demand(d, ref);
        }
        follow(d, ref);
    }
}

static void follow_in_order(burin_demand *d)
{
    const burin_module *m = d->m;
    burin_for_functions(func, m)
        pass_backwards(d, func);
    d->has_passed = true;
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_VAR && burin_demanded_components(m, ref) &&
            !burin_failed(m))
            follow_links(d, ref);
}

void burin_finish_demand(burin_demand *d)
{
    const burin_module *m = d->m;
    if (BURIN_HAS_ALL_FAST_PATHS)
        follow_in_order(d);
    while (d->pending.count && !burin_failed(m))
        follow(d, burin_pop(d->pending));
}

void burin_demand_everything(burin_demand *d)
{
    burin_demand_all(d, &d->effects);
    burin_demand_all(d, &d->constructs);
    for (uint32_t i = 1; i < d->links.count; i++)
        demand(d, d->links.items[i].ref);
    burin_finish_demand(d);
}
