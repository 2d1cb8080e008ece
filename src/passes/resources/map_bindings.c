/* The passes that give descriptors other sets and bindings. None changes any code, except that the
 * binding map splits the samplers whose halves it parts. */
#include "analysis/resource_uses.h"
#include "ir/edit_decorations.h"
#include "ir/ir.h"
#include "passes/passes.h"
#include "passes/resources/binding_map.h"
#include "passes/resources/split_samplers.h"
#include "support/sort.h"

static bool set_place(burin_module *m, burin_ref decoration, const void *user)
{
    const burin_binding_point *to = user;
    const uint32_t kind = burin_decoration_kind(m, decoration);
    if (kind == BURIN_DECORATION_DESCRIPTOR_SET || kind == BURIN_DECORATION_BINDING)
        burin_set_arg(m, decoration, 2,
                      burin_literal(m, kind == BURIN_DECORATION_BINDING ? to->binding : to->set));
    return true;
}

bool burin_set_binding(burin_module *m, burin_ref var, burin_binding_point to)
{
    const burin_ref before = burin_at(m, var)->decorations;
    burin_edit_decorations(m, var, set_place, &to);
    if (!burin_is_decorated(m, var, BURIN_DECORATION_DESCRIPTOR_SET))
        burin_decorate_with(m, var, BURIN_DECORATION_DESCRIPTOR_SET, to.set);
    if (!burin_is_decorated(m, var, BURIN_DECORATION_BINDING))
        burin_decorate_with(m, var, BURIN_DECORATION_BINDING, to.binding);
    return burin_at(m, var)->decorations != before;
}

bool burin_owns_bindings(const burin_pass_context *c)
{
    return !c->bindings || !c->bindings->is_made ||
           burin_report_failure(c->m->report, BURIN_ERROR_INVALID_ARGUMENT,
                                "a pass that moves bindings cannot be combined with a binding map; "
                                "put its moves in the map");
}

bool burin_map_bindings(burin_pass_context *c, const burin_map_bindings_options *options)
{
    burin_module *m = c->m;
    burin_binding_plan *plan = c->bindings;
    if (!plan || !plan->is_made)
        return burin_pass_needs(c, "a binding map");
    if (options->push_constants)
        return plan->moves_push_constants &&
               burin_move_push_constants(m, plan, plan->push_constants);
    burin_refs chosen = {0};
    burin_for_items(i, plan->pending)
        if (plan->pending.items[i].m == m && plan->pending.items[i].is_sampler_half)
            burin_push(m->scratch, chosen, plan->pending.items[i].var);
    const burin_ref *samplers = burin_split_chosen_samplers(m, &chosen, false);
    bool changed = chosen.count;
    for (uint32_t i = 0; samplers && i < plan->pending.count; i++) {
        burin_pending_move *pending = &plan->pending.items[i];
        if (pending->m != m)
            continue;
        const burin_binding_move *move = &plan->moves.items[pending->move];
        /* One that had to be split along with another is still bound whole. */
        const bool is_whole = move->type == BURIN_DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
        if (!pending->is_sampler_half)
            changed |= burin_set_binding(m, pending->var, move->to);
        if ((pending->is_sampler_half || is_whole) && samplers[pending->var])
            burin_set_binding(m, samplers[pending->var], move->to);
        pending->m = NULL;
    }
    return changed;
}

typedef struct ordered {
    burin_descriptor descriptor;
    uint32_t ordinal;
    BURIN_VECTOR(uint32_t) entries; /* Those that use it, by their numbers. */
} ordered;

typedef BURIN_VECTOR(ordered) descriptors;

static uint64_t rank_at_binding(const ordered *d)
{
    return (uint64_t)(d->descriptor.type == BURIN_DESCRIPTOR_SAMPLER) << 32 | d->ordinal;
}

static int compare_descriptors(const void *first, const void *second)
{
    const ordered *a = first;
    const ordered *b = second;
    const int found =
        burin_compare_numbers(burin_point_key(a->descriptor.at), burin_point_key(b->descriptor.at));
    return found ? found : burin_compare_numbers(rank_at_binding(a), rank_at_binding(b));
}

/* By set and binding, and then as declared, with samplers last. */
static descriptors list_descriptors(const burin_module *m)
{
    descriptors all = {0};
    burin_for_declarations(ref, m) {
        ordered found = {.ordinal = all.count};
        if (burin_find_descriptor(m, ref, &found.descriptor) &&
            burin_is_decorated(m, ref, BURIN_DECORATION_BINDING))
            burin_push(m->scratch, all, found);
    }
    burin_sort(all.items, all.count, sizeof *all.items, compare_descriptors);
    return all;
}

/* Returns the number of entry points. */
static uint32_t find_users(burin_module *m, descriptors *all)
{
    burin_resource_uses uses;
    uint32_t *places = burin_arena_zeroed(m->scratch, m->count, sizeof *places);
    if (!places || !burin_find_resource_uses(m, &uses))
        return 0;
    burin_for_items(i, *all)
        places[all->items[i].descriptor.var] = i + 1;
    burin_variable_uses used = {0};
    uint32_t count = 0;
    burin_for_declarations(entry, m) {
        if (burin_op_of(m, entry) != BURIN_OP_ENTRY_POINT)
            continue;
        burin_list_entry_uses(&uses, entry, &used);
        burin_for_items(i, used)
            if (places[used.items[i].var])
                burin_push(m->scratch, all->items[places[used.items[i].var] - 1].entries, count);
        count++;
    }
    return count;
}

/* Gives descriptors that stay together the least binding that all their entry points have free.
 * `free_from` has, for each entry point, the key of the first such place. */
static bool settle(burin_module *m, const ordered *group, uint32_t count, uint64_t *free_from)
{
    uint64_t key = burin_point_key(group->descriptor.at);
    for (const ordered *member = group; member != group + count; member++)
        burin_for_items(i, member->entries)
            key = free_from[member->entries.items[i]] > key ? free_from[member->entries.items[i]]
                                                            : key;
    const burin_binding_point to = {group->descriptor.at.set, (uint32_t)key};
    if (key >> 32 != to.set)
        return burin_fail_unsupported(m, "set %lu has no binding left", (unsigned long)to.set);
    bool changed = false;
    for (const ordered *member = group; member != group + count; member++) {
        burin_for_items(i, member->entries)
            free_from[member->entries.items[i]] = key + 1;
        changed |= burin_set_binding(m, member->descriptor.var, to);
    }
    return changed;
}

static bool are_aliases(const ordered *a, const ordered *b)
{
    return burin_point_key(a->descriptor.at) == burin_point_key(b->descriptor.at) &&
           a->descriptor.type == b->descriptor.type;
}

bool burin_resolve_binding_conflicts(burin_pass_context *c,
                                     const burin_resolve_binding_conflicts_options *options)
{
    burin_module *m = c->m;
    if (!burin_owns_bindings(c))
        return false;
    descriptors all = list_descriptors(m);
    uint64_t *free_from = burin_arena_zeroed(m->scratch, find_users(m, &all) + 1, sizeof(uint64_t));
    bool changed = false;
    for (uint32_t first = 0, end = 0; first < all.count && !burin_failed(m); first = end) {
        /* Aliases come forward to join the first of them. */
        end = first + 1;
        for (uint32_t i = end; !options->aliases && i < all.count &&
                               burin_point_key(all.items[i].descriptor.at) ==
                                   burin_point_key(all.items[first].descriptor.at);
             i++) {
            if (!are_aliases(&all.items[first], &all.items[i]))
                continue;
            const ordered alias = all.items[i];
            all.items[i] = all.items[end];
            all.items[end++] = alias;
        }
        changed |= settle(m, &all.items[first], end - first, free_from);
    }
    return changed;
}

static burin_binding_move move_of(const burin_module *m, const burin_descriptor *d, uint32_t set)
{
    return (burin_binding_move){.name = burin_resource_name(m, d->var),
                                .type = d->type,
                                .from = d->at,
                                .to = {set, d->at.binding}};
}

bool burin_switch_descriptor_set(burin_pass_context *c,
                                 const burin_switch_descriptor_set_options *options)
{
    burin_module *m = c->m;
    if (!burin_owns_bindings(c))
        return false;
    const descriptors all = list_descriptors(m);
    bool changed = false;
    uint32_t next = 0; /* Walks the other set in step. */
    for (uint32_t i = 0; i < all.count && options->from != options->to; i++) {
        const burin_descriptor *moved = &all.items[i].descriptor;
        if (moved->at.set != options->from)
            continue;
        const burin_binding_move move = move_of(m, moved, options->to);
        while (next + 1 < all.count &&
               burin_point_key(all.items[next].descriptor.at) < burin_point_key(move.to))
            next++;
        const burin_binding_move other = move_of(m, &all.items[next].descriptor, options->to);
        if (burin_point_key(other.from) == burin_point_key(move.to))
            burin_report_collision(m->report, &other, &move);
        changed |= burin_set_binding(m, moved->var, move.to);
    }
    return changed;
}
