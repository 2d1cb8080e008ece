/* The order is a sparse numbering. New nodes share the gap that they fall in, and a gap that is too
 * small takes in the following nodes until it is wider than the square of their number. That is
 * Dietz and Sleator's order maintenance, which renumbers O(log n) nodes for each insertion. */
#include "analysis/edit_index.h"

#include "ir/ir.h"

#include <string.h>

/* Makes room for every node of the module. */
static bool is_ready(burin_edit_index *x)
{
    if (!x->m || burin_failed(x->m))
        return false;
    const uint32_t added = x->m->count - x->nodes.count;
    if (!burin_reserve(x->m->scratch, x->nodes, added))
        return false;
    memset(x->nodes.items + x->nodes.count, 0, added * sizeof *x->nodes.items);
    x->nodes.count += added;
    return true;
}

void burin_mark_edited(burin_edit_index *x, burin_ref ref)
{
    if (is_ready(x) && !x->nodes.items[ref].is_edited)
        x->nodes.items[ref].is_edited = burin_push(x->m->scratch, x->edited, ref);
}

void burin_mark_users_edited(burin_edit_index *x, burin_ref value)
{
    if (is_ready(x))
        burin_for_indexed_uses(use, x, value) burin_mark_edited(x, use->user);
}

/* Moves a link to the list of `value`, or to none if that is 0. Link 0 takes the writes that have
 * no neighbor to go to. */
static void relink(burin_edit_index *x, uint32_t index, burin_ref value)
{
    burin_use_link *links = x->links.items;
    burin_use_link *link = &links[index];
    const bool counts = !burin_is(x->m, link->user, BURIN_IS_DEBUG);
    if (link->value) {
        burin_indexed_node *old = &x->nodes.items[link->value];
        *(link->previous ? &links[link->previous].next : &old->first_use) = link->next;
        links[link->next].previous = link->previous;
        old->use_count -= counts;
    }
    link->value = value;
    if (!value)
        return;
    burin_indexed_node *used = &x->nodes.items[value];
    link->previous = 0;
    link->next = used->first_use;
    links[link->next].previous = used->first_use = index;
    used->use_count += counts;
}

static void unlink_operands(burin_edit_index *x, burin_ref inst)
{
    const burin_indexed_node node = x->nodes.items[inst];
    for (uint32_t i = 0; i < node.link_count; i++)
        relink(x, node.first_link + i, 0);
}

static void link_operands(burin_edit_index *x, burin_ref inst)
{
    const burin_module *m = x->m;
    burin_indexed_node *node = &x->nodes.items[inst];
    const uint32_t count = burin_arg_count(m, inst);
    unlink_operands(x, inst);
    if (count > node->link_count) {
        const uint32_t room = count > 2 * node->link_count ? count : 2 * node->link_count;
        if (!burin_reserve(m->scratch, x->links, room))
            return;
        node->first_link = x->links.count;
        node->link_count = room;
        for (uint32_t i = 0; i < room; i++)
            x->links.items[x->links.count++] = (burin_use_link){.user = inst};
    }
    burin_resolve_args(m, inst);
    for (uint32_t i = 0; i < count; i++)
        if (burin_is_ref(burin_arg(m, inst, i)))
            relink(x, node->first_link + i, burin_arg(m, inst, i));
}

void burin_index_operands(burin_edit_index *x, burin_ref inst)
{
    if (!is_ready(x))
        return;
    link_operands(x, inst);
    burin_mark_edited(x, inst);
}

/* The numbers wrap, and so the node after a function's last is its first. */
static burin_ref next_in_ring(const burin_module *m, burin_ref ref, burin_ref body)
{
    return burin_next(m, ref) ? burin_next(m, ref) : body;
}

static void number(burin_edit_index *x, burin_ref first, burin_ref stop)
{
    const burin_module *m = x->m;
    burin_indexed_node *nodes = x->nodes.items;
    const burin_ref before = burin_prev(m, first);
    const burin_ref body = nodes[before].function;
    uint64_t order = nodes[before].order;
    uint64_t gaps = 1;
    burin_for_insts(ref, m, first, stop)
        gaps++;
    stop = stop ? stop : body;
    for (; stop != before && nodes[stop].order - order <= gaps * gaps; gaps++)
        stop = next_in_ring(m, stop, body);
    const uint64_t step = (stop == before ? UINT64_MAX : nodes[stop].order - order) / gaps;
    for (burin_ref ref = first; ref != stop; ref = next_in_ring(m, ref, body)) {
        nodes[ref].order = order += step;
        nodes[ref].function = body;
    }
}

void burin_index_placed(burin_edit_index *x, burin_ref first, burin_ref stop)
{
    if (!is_ready(x))
        return;
    number(x, first, stop);
    burin_for_insts(ref, x->m, first, stop) {
        burin_index_operands(x, ref);
        burin_mark_users_edited(x, ref);
    }
}

static void add_function(burin_edit_index *x, burin_ref func)
{
    const burin_ref body = burin_body(x->m, func);
    if (!body)
        return;
    x->nodes.items[body].function = body;
    number(x, burin_next(x->m, body), 0);
    burin_for_body(ref, x->m, func)
        link_operands(x, ref);
}

void burin_index_function(burin_edit_index *x, burin_ref func)
{
    if (!is_ready(x))
        return;
    add_function(x, func);
    burin_for_body(ref, x->m, func)
        burin_mark_edited(x, ref);
}

bool burin_start_edit_index(burin_edit_index *x, burin_module *m)
{
    *x = (burin_edit_index){.m = m};
    if (burin_push(m->scratch, x->links, (burin_use_link){0}) && is_ready(x))
        burin_for_functions(func, m)
            add_function(x, func);
    return !burin_failed(m);
}

void burin_index_removed(burin_edit_index *x, burin_ref inst)
{
    if (!is_ready(x))
        return;
    const burin_module *m = x->m;
    unlink_operands(x, inst);
    x->nodes.items[inst].function = 0;
    burin_mark_edited(x, inst);
    /* Its region may now lack a terminator. */
    if (burin_is(m, inst, BURIN_IS_TERMINATOR))
        burin_mark_edited(x, burin_next(m, inst));
}

void burin_redirect_uses(burin_edit_index *x, burin_ref old, burin_ref value, burin_ref after)
{
    if (!is_ready(x))
        return;
    for (uint32_t index = x->nodes.items[old].first_use, next; index; index = next) {
        const burin_use_link *use = &x->links.items[index];
        next = use->next;
        if (after && !burin_precedes(x, after, use->user))
            continue;
        burin_set_arg(x->m, use->user, burin_use_position(x, use), value);
        burin_mark_edited(x, use->user);
        relink(x, index, value);
    }
}

static bool fits_label(const burin_module *m, burin_ref edge, burin_ref label)
{
    uint32_t position = burin_first_value(m, edge);
    burin_for_params(param, m, label)
        if (position >= burin_arg_count(m, edge) ||
            burin_type_of(m, burin_arg(m, edge, position++)) != burin_type_of(m, param))
            return false;
    return position == burin_arg_count(m, edge);
}

static bool is_complete_edge(const burin_edit_index *x, burin_ref edge)
{
    const burin_module *m = x->m;
    const burin_ref label = burin_target_of(m, edge);
    if (label == edge)
        return fits_label(m, edge, label);
    if (!burin_is(m, label, BURIN_IS_MARKER) || !fits_label(m, edge, label))
        return false;
    const burin_ref end = burin_end_of(m, label);
    if (burin_op_of(m, label) == BURIN_OP_LOOP)
        return burin_is_back_edge(m, edge) && burin_next(m, edge) == end;
    return burin_precedes(x, burin_peer(m, end), edge) && burin_precedes(x, edge, label);
}

/* A new param needs a value from every edge. */
static bool is_complete_param(const burin_edit_index *x, burin_ref param)
{
    const burin_module *m = x->m;
    const burin_ref label = burin_label_of_param(m, param);
    burin_for_indexed_uses(use, x, label) if (!burin_is_edge(m, use->user) ||
                                              !fits_label(m, use->user, label)) return false;
    return !burin_is_edge(m, label) || fits_label(m, label, label);
}

static bool is_complete(const burin_edit_index *x, burin_ref ref)
{
    const burin_module *m = x->m;
    const burin_op op = burin_op_of(m, ref);
    if (!x->nodes.items[ref].function)
        return !x->nodes.items[ref].first_use;
    if (op == BURIN_OP_BODY)
        return true;
    for (uint32_t i = burin_is(m, ref, BURIN_IS_JUMP); i < burin_arg_count(m, ref); i++) {
        const burin_ref operand = burin_arg(m, ref, i);
        if (burin_is_ref(operand) && !burin_has_flag(m, operand, BURIN_GLOBAL) &&
            !burin_precedes(x, operand, ref))
            return false;
    }
    /* The first case of a switch is the only later marker that no region precedes. */
    const bool ends_region = burin_is(m, ref, BURIN_IS_MARKER) && !burin_opens_construct(op);
    const burin_ref previous = burin_prev(m, ref);
    if (ends_region != burin_is(m, previous, BURIN_IS_TERMINATOR) &&
        !(op == BURIN_OP_CASE && burin_op_of(m, previous) == BURIN_OP_SWITCH))
        return false;
    if (burin_is(m, ref, BURIN_IS_TERMINATOR) &&
        (!burin_is(m, burin_next(m, ref), BURIN_IS_MARKER) ||
         burin_opens_construct(burin_op_of(m, burin_next(m, ref)))))
        return false;
    if (op == BURIN_OP_PARAM)
        return is_complete_param(x, ref);
    return !burin_is_edge(m, ref) || is_complete_edge(x, ref);
}

bool burin_edits_are_complete(const burin_edit_index *x)
{
    burin_for_items(i, x->edited)
        if (!is_complete(x, x->edited.items[i]))
            return false;
    return true;
}
