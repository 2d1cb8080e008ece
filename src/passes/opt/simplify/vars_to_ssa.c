/* SSA construction (mem2reg), by tracking each promoted variable's current value during the walk. A
 * load becomes that value, a store replaces it, and a label gains a param for each variable that
 * some edge into it has changed.
 *
 * An undo log, the trail, holds what each region overwrote, so leaving a region costs only as much
 * as it changed. A variable that is dead after the region is never logged. */
#include "analysis/pointers.h"
#include "ir/names.h"
#include "passes/opt/simplify/debug_values.h"
#include "passes/opt/simplify/simplify.h"

#include <string.h>

static uint32_t clock_at(const burin_walk *w, burin_ref marker)
{
    return burin_at(w->m, marker)->mark;
}

static burin_ref value_of(burin_walk *w, const burin_variable *variable)
{
    return variable->value ? burin_resolve(w->m, variable->value)
                           : burin_undef(w->m, burin_pointee_of(w->m, variable->var));
}

static void assign(burin_walk *w, burin_variable *variable, burin_ref value)
{
    const burin_frame *here = &burin_top(w->open);
    burin_binding old = {(uint32_t)(variable - w->variables.items), variable->value,
                         variable->logged_at};
    if (variable->logged_at <= here->trail && variable->dies >= clock_at(w, here->closer) &&
        burin_push(w->m->scratch, w->trail, old))
        variable->logged_at = w->trail.count;
    variable->value = value;
    variable->stored_at = w->clock;
}

void burin_restore_variables(burin_walk *w, uint32_t count)
{
    while (w->trail.count > count) {
        burin_binding old = burin_pop(w->trail);
        w->variables.items[old.variable].value = old.value;
        w->variables.items[old.variable].logged_at = old.logged_at;
    }
}

static void give_precision(burin_module *m, burin_ref value, const burin_variable *variable)
{
    burin_set_flag(m, value, burin_at(m, variable->var)->flags & BURIN_RELAXED);
}

/* People read the text that is written for another API, so there a value is named after its
 * variable. Front ends call the copies of arguments `param`. */
static void give_name(const burin_walk *w, burin_ref value, const burin_variable *variable)
{
    const burin_module *m = w->m;
    if (!BURIN_RARELY(w->c->target->api) || burin_has_flag(m, value, BURIN_GLOBAL) ||
        burin_at(m, value)->name)
        return;
    if (strncmp(burin_name_of(m, variable->var), "param", strlen("param")) != 0)
        burin_at(m, value)->name = burin_at(m, variable->var)->name;
}

/* Makes the access an extract or an insert, with the pointer's path. */
static burin_ref access_member(burin_walk *w, burin_ref ref, const burin_variable *variable)
{
    burin_module *m = w->m;
    burin_ref pointer = burin_arg(m, ref, 0);
    burin_ref stored = burin_op_of(m, ref) == BURIN_OP_STORE ? burin_arg(m, ref, 1) : 0;
    burin_morph(m, ref, stored ? BURIN_OP_INSERT : BURIN_OP_EXTRACT);
    if (stored) {
        burin_at(m, ref)->type = burin_pointee_of(m, variable->var);
        give_precision(m, ref, variable);
        give_name(w, ref, variable);
        burin_append(m, ref, stored);
    }
    burin_append(m, ref, value_of(w, variable));
    for (uint32_t i = 1; i < burin_arg_count(m, pointer); i++)
        burin_append(m, ref, burin_literal(m, burin_at(m, burin_arg(m, pointer, i))->bits.low));
    return burin_simplify_value(w, ref);
}

void burin_promote_access(burin_walk *w, burin_ref ref, burin_variable *variable)
{
    burin_module *m = w->m;
    bool is_whole = burin_arg(m, ref, 0) == variable->var;
    if (burin_op_of(m, ref) == BURIN_OP_LOAD) {
        if (is_whole)
            burin_replace(m, ref, value_of(w, variable));
        else
            access_member(w, ref, variable);
        return;
    }
    if (variable->declared)
        burin_describe_store(w, variable, ref);
    if (is_whole) {
        give_name(w, burin_arg(m, ref, 1), variable);
        assign(w, variable, burin_arg(m, ref, 1));
        burin_remove(m, ref);
    } else {
        assign(w, variable, access_member(w, ref, variable));
    }
}

/* Removes a variable or deref. A deref is flattened first, since its accesses still read it when
 * the walk reaches them. */
static void promote_pointer(burin_walk *w, burin_ref ref, burin_variable *variable)
{
    burin_module *m = w->m;
    burin_ref same = ref == variable->var ? 0 : burin_shorten_deref(m, ref);
    if (ref == variable->var)
        variable->value = burin_arg(m, ref, 0);
    if (same && same != ref)
        burin_replace(m, ref, same);
    else
        burin_remove(m, ref);
}

/* A variable can be split once the first index of every path into it is known. */
static void review_path(const burin_module *m, burin_ref deref, burin_variable *variable)
{
    if (burin_has_known_path(m, deref))
        variable->gained_known_path = true;
    else if (burin_arg(m, deref, 0) == variable->var)
        variable->has_dynamic_path |= burin_op_of(m, burin_arg(m, deref, 1)) != BURIN_OP_CONST;
}

void burin_review_variables(const burin_walk *w)
{
    burin_for_items(i, w->variables)
        w->c->may_split_more |=
            w->variables.items[i].gained_known_path && !w->variables.items[i].has_dynamic_path;
}

bool burin_promote(burin_walk *w, burin_ref ref)
{
    burin_module *m = w->m;
    burin_op op = burin_op_of(m, ref);
    bool is_access = op == BURIN_OP_LOAD || op == BURIN_OP_STORE;
    burin_variable *variable = burin_variable_of(w, is_access ? burin_arg(m, ref, 0) : ref);
    if (!variable)
        return op == BURIN_OP_DEBUG && burin_promote_debug(w, ref);
    if (variable->stays_in_memory) {
        if (!is_access && burin_at(m, ref)->mark & BURIN_MARK_DYNAMIC)
            review_path(m, ref, variable);
        return false;
    }
    if (is_access)
        burin_promote_access(w, ref, variable);
    else
        promote_pointer(w, ref, variable);
    return true;
}

/* `*before` stays the first instruction after the params. */
static burin_ref add_param(burin_walk *w, const burin_variable *variable, burin_ref *before)
{
    burin_ref param = burin_create(w->m, BURIN_OP_PARAM, burin_pointee_of(w->m, variable->var));
    give_precision(w->m, param, variable);
    give_name(w, param, variable);
    burin_insert_before(w->m, param, *before);
    if (variable->declared)
        *before = burin_describe_param(w, variable, param, *before);
    return param;
}

/* The params' assignments are the trail's first entries in the loop, in order. */
void burin_carry_variables(burin_walk *w, burin_ref loop)
{
    burin_module *m = w->m;
    const burin_ref end = burin_end_of(m, loop);
    burin_ref before = burin_after_params(m, loop);
    const uint32_t start = clock_at(w, loop);
    for (uint32_t i = burin_label_of(w, loop)->stores; i < burin_label_of(w, end)->stores; i++) {
        burin_variable *variable = &w->variables.items[w->stores.items[i]];
        if (variable->stays_in_memory || variable->born >= start || variable->dies < start ||
            variable->logged_at > burin_top(w->open).trail)
            continue;
        if (variable->dies < clock_at(w, end))
            variable->dies = clock_at(w, end) - 1;
        burin_append(m, loop, value_of(w, variable));
        assign(w, variable, add_param(w, variable, &before));
    }
}

void burin_send_variables(burin_walk *w, burin_edge *edge)
{
    burin_module *m = w->m;
    const burin_ref label = burin_arg(m, edge->ref, 0);
    const bool goes_back = burin_op_of(m, label) == BURIN_OP_LOOP;
    const uint32_t end =
        goes_back ? burin_label_of(w, burin_peer(m, label))->trail : w->trail.count;
    edge->first_change = w->changes.count;
    for (uint32_t i = burin_label_of(w, label)->trail; i < end; i++) {
        uint32_t index = w->trail.items[i].variable;
        const burin_variable *variable = &w->variables.items[index];
        if (goes_back)
            burin_append(m, edge->ref, value_of(w, variable));
        else if (variable->logged_at == i + 1 && variable->dies >= clock_at(w, label))
            burin_push(m->scratch, w->changes, (burin_binding){index, variable->value, 0});
    }
    edge->change_count = w->changes.count - edge->first_change;
}

/* The variables hold their values from the construct's start. Every edge gets that value first, and
 * then its own change. */
void burin_merge_variables(burin_walk *w, burin_ref label)
{
    burin_module *m = w->m;
    burin_ref before = burin_after_params(m, label);
    burin_for_edges(edge, w, label)
        for (uint32_t i = 0; i < edge->change_count && !burin_failed(m); i++) {
            burin_binding change = w->changes.items[edge->first_change + i];
            burin_variable *variable = &w->variables.items[change.variable];
            if (!variable->slot) {
                burin_ref unchanged = value_of(w, variable);
                burin_for_edges(other, w, label)
                    burin_append(m, other->ref, unchanged);
                variable->slot = burin_arg_count(m, edge->ref) - burin_first_value(m, edge->ref);
                assign(w, variable, add_param(w, variable, &before));
            }
            burin_set_arg(m, edge->ref, burin_first_value(m, edge->ref) + variable->slot - 1,
                          burin_resolve(m, change.value));
        }
    burin_for_edges(edge, w, label)
        for (uint32_t i = 0; i < edge->change_count; i++)
            w->variables.items[w->changes.items[edge->first_change + i].variable].slot = 0;
}
