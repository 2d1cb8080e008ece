/* Works out one mapping for all the stages. It looks at them before they are optimised, so that it
 * does not depend on what each turns out to use.
 *
 * Variables are one resource if they have one binding and type, and one rule moves them. Resources
 * that shared a binding may go on sharing one; no others may come to. */
#include "passes/resources/binding_map.h"

#include "ir/types.h"
#include "support/sort.h"

#include <stdio.h>
#include <string.h>

/* A variable, or one half of it. */
typedef struct request {
    burin_binding_move move;
    burin_module *m;
    burin_descriptor descriptor;
    uint32_t rule;    /* Its index, plus 1; or 0. */
    uint32_t ordinal; /* Breaks ties. */
} request;

typedef BURIN_VECTOR(request) requests;

static int compare_sources(const request *a, const request *b)
{
    const int found =
        burin_compare_numbers(burin_point_key(a->descriptor.at), burin_point_key(b->descriptor.at));
    return found ? found : burin_compare_numbers(a->descriptor.type, b->descriptor.type);
}

static int sort_by_source(const void *a, const void *b)
{
    const int found = compare_sources(a, b);
    return found ? found
                 : burin_compare_numbers(((const request *)a)->ordinal,
                                         ((const request *)b)->ordinal);
}

/* A sampler comes last among those of its binding, so that it is the one to give way. */
static int compare_resources(const request *a, const request *b)
{
    int found = burin_compare_numbers(burin_point_key(a->move.to), burin_point_key(b->move.to));
    found =
        found ? found
              : burin_compare_numbers(burin_point_key(a->move.from), burin_point_key(b->move.from));
    found = found ? found : burin_compare_numbers(a->rule, b->rule);
    return found ? found
                 : burin_compare_numbers((uint32_t)a->move.type - 1, (uint32_t)b->move.type - 1);
}

static int sort_by_destination(const void *a, const void *b)
{
    const int found = compare_resources(a, b);
    return found ? found
                 : burin_compare_numbers(((const request *)a)->ordinal,
                                         ((const request *)b)->ordinal);
}

static bool has_name(const request *variable, const char *name)
{
    const burin_module *m = variable->m;
    const burin_ref element = variable->descriptor.element;
    return strcmp(burin_name_of(m, variable->descriptor.var), name) == 0 ||
           (burin_op_of(m, element) == BURIN_OP_TYPE_STRUCT &&
            strcmp(burin_name_of(m, element), name) == 0);
}

/* `peers` have its binding and type. A stage that lacks the name follows those that have it. */
static bool answers_to(const request *variable, const requests *peers, const char *name)
{
    if (has_name(variable, name))
        return true;
    bool is_named_elsewhere = false;
    burin_for_items(i, *peers) {
        if (!has_name(&peers->items[i], name))
            continue;
        if (peers->items[i].m == variable->m)
            return false;
        is_named_elsewhere = true;
    }
    return is_named_elsewhere;
}

static bool selects(const burin_binding_rule *rule, const request *variable, const requests *peers)
{
    const burin_binding_point at = variable->descriptor.at;
    if (rule->selector == BURIN_SELECT_NAME)
        return answers_to(variable, peers, rule->name);
    return rule->from.set == at.set &&
           (rule->selector == BURIN_SELECT_SET || rule->from.binding == at.binding);
}

/* NULL if none applies to this part of the variable. */
static const burin_binding_rule *find_rule(const burin_binding_map *map, const request *variable,
                                           const requests *peers, burin_resource_part part)
{
    const burin_binding_rule *best = NULL;
    unsigned best_rank = UINT32_MAX;
    burin_for_items(i, map->rules) {
        const burin_binding_rule *rule = &map->rules.items[i];
        if ((rule->part != part && rule->part != BURIN_PART_WHOLE) ||
            !selects(rule, variable, peers))
            continue;
        const bool is_borrowed = rule->name && !has_name(variable, rule->name);
        const unsigned rank = 4U * rule->selector + 2U * is_borrowed + (rule->part != part);
        if (rank < best_rank) {
            best = rule;
            best_rank = rank;
        }
    }
    return best;
}

static void add_request(const burin_binding_map *map, requests *all, request wanted,
                        const burin_binding_rule *rule, burin_descriptor_type type)
{
    burin_module *m = wanted.m;
    const burin_binding_point from = wanted.descriptor.at;
    wanted.move = (burin_binding_move){.name = burin_resource_name(m, wanted.descriptor.var),
                                       .type = type,
                                       .from = from,
                                       .to = rule ? rule->to : from,
                                       .is_half = type != wanted.descriptor.type};
    wanted.rule = rule ? (uint32_t)(rule - map->rules.items) + 1 : 0;
    if (rule && rule->selector == BURIN_SELECT_SET) {
        if (rule->to.binding >= BURIN_NEXT_BINDING - from.binding)
            burin_report_failure(m->report, BURIN_ERROR_INVALID_ARGUMENT,
                                 "the binding map takes binding %lu of set %lu past 32 bits",
                                 (unsigned long)from.binding, (unsigned long)from.set);
        wanted.move.to.binding += from.binding;
    }
    burin_push(m->scratch, *all, wanted);
}

static void request_parts(const burin_binding_map *map, requests *all, const request *variable,
                          const requests *peers)
{
    const burin_descriptor_type type = variable->descriptor.type;
    if (type != BURIN_DESCRIPTOR_COMBINED_IMAGE_SAMPLER) {
        burin_resource_part part =
            type == BURIN_DESCRIPTOR_SAMPLER ? BURIN_PART_SAMPLER : BURIN_PART_WHOLE;
        part = type == BURIN_DESCRIPTOR_SAMPLED_IMAGE ? BURIN_PART_TEXTURE : part;
        add_request(map, all, *variable, find_rule(map, variable, peers, part), type);
        return;
    }
    const burin_binding_rule *texture = find_rule(map, variable, peers, BURIN_PART_TEXTURE);
    const burin_binding_rule *sampler = find_rule(map, variable, peers, BURIN_PART_SAMPLER);
    if (texture == sampler && !map->splits_samplers) {
        add_request(map, all, *variable, texture, type);
        return;
    }
    add_request(map, all, *variable, texture, BURIN_DESCRIPTOR_SAMPLED_IMAGE);
    add_request(map, all, *variable, sampler, BURIN_DESCRIPTOR_SAMPLER);
}

static requests gather(const burin_binding_map *map, burin_module *const *modules, uint32_t count,
                       bool *has_push_constants)
{
    requests variables = {0};
    for (uint32_t i = 0; i < count; i++) {
        burin_module *m = modules[i];
        burin_for_declarations(ref, m) {
            request found = {.m = m, .ordinal = variables.count};
            if (burin_find_descriptor(m, ref, &found.descriptor))
                burin_push(m->scratch, variables, found);
            *has_push_constants |= burin_is_push_constants(m, ref);
        }
    }
    burin_sort(variables.items, variables.count, sizeof *variables.items, sort_by_source);
    requests all = {0};
    for (uint32_t first = 0, end = 0; first < variables.count; first = end) {
        while (end < variables.count &&
               !compare_sources(&variables.items[first], &variables.items[end]))
            end++;
        const requests peers = {variables.items + first, end - first, 0};
        burin_for_items(i, peers)
            request_parts(map, &all, &peers.items[i], &peers);
    }
    return all;
}

static void describe(const burin_binding_move *move, char *text, size_t size)
{
    if (move->is_push_constants)
        snprintf(text, size, "the push constants");
    else
        snprintf(text, size, "the %s %s%.60s%sfrom set %lu, binding %lu",
                 burin_descriptor_type_name(move->type), *move->name ? "'" : "", move->name,
                 *move->name ? "' " : "", (unsigned long)move->from.set,
                 (unsigned long)move->from.binding);
}

void burin_report_collision(burin_report *report, const burin_binding_move *a,
                            const burin_binding_move *b)
{
    char texts[2][160];
    describe(a, texts[0], sizeof texts[0]);
    describe(b, texts[1], sizeof texts[1]);
    burin_report_failure(report, BURIN_ERROR_INVALID_ARGUMENT,
                         "%s and %s would both be at set %lu, binding %lu", texts[0], texts[1],
                         (unsigned long)a->to.set, (unsigned long)a->to.binding);
}

/* `first` has the binding that both ask for. Must `other` find another? */
static bool gives_way(const burin_binding_map *map, const request *first, const request *other)
{
    if (first->rule != other->rule ||
        burin_point_key(first->move.from) != burin_point_key(other->move.from)) {
        burin_report_collision(first->m->report, &first->move, &other->move);
        return false;
    }
    return map->resolves_conflicts || (other->move.type == BURIN_DESCRIPTOR_SAMPLER &&
                                       (map->splits_samplers || other->move.is_half));
}

static void add_moves(burin_binding_plan *plan, const burin_binding_map *map, const requests *all)
{
    const request *first = NULL;
    burin_for_items(i, *all) {
        const request *wanted = &all->items[i];
        burin_binding_move move = wanted->move;
        if (!first || burin_point_key(first->move.to) != burin_point_key(move.to))
            first = wanted;
        if (first == wanted || compare_resources(wanted - 1, wanted)) {
            if (first != wanted && move.to.binding != BURIN_NEXT_BINDING &&
                gives_way(map, first, wanted))
                move.to.binding = BURIN_NEXT_BINDING;
            move.name = burin_arena_copy_text(plan->arena, move.name);
            if (!move.name || !burin_push(plan->arena, plan->moves, move))
                return;
        }
        burin_push(plan->arena, plan->pending,
                   (burin_pending_move){wanted->m, wanted->descriptor.var, plan->moves.count - 1,
                                        move.is_half && move.type == BURIN_DESCRIPTOR_SAMPLER});
    }
}

/* The moves are in the order of their sets. */
static void assign_next_bindings(burin_binding_plan *plan, const burin_binding_move *reserved)
{
    burin_binding_move *moves = plan->moves.items;
    for (uint32_t first = 0, end = 0; first < plan->moves.count; first = end) {
        const uint32_t set = moves[first].to.set;
        uint64_t next = reserved && reserved->to.set == set ? reserved->to.binding + 1 : 0;
        for (; end < plan->moves.count && moves[end].to.set == set; end++)
            if (moves[end].to.binding != BURIN_NEXT_BINDING && moves[end].to.binding >= next)
                next = moves[end].to.binding + 1;
        for (uint32_t i = first; i < end; i++)
            if (moves[i].to.binding == BURIN_NEXT_BINDING)
                moves[i].to.binding = (uint32_t)next++;
        if (next > BURIN_NEXT_BINDING)
            burin_report_failure(plan->arena->report, BURIN_ERROR_INVALID_ARGUMENT,
                                 "set %lu has no binding left", (unsigned long)set);
    }
}

burin_binding_point burin_plan_push_constants(burin_binding_plan *plan, burin_binding_point wanted)
{
    const burin_binding_move move = {.name = "",
                                     .type = BURIN_DESCRIPTOR_UNIFORM_BUFFER,
                                     .to = wanted,
                                     .is_push_constants = true};
    if (wanted.binding == BURIN_NEXT_BINDING)
        return burin_claim_binding(plan, move);
    burin_for_items(i, plan->moves) {
        const burin_binding_move *other = &plan->moves.items[i];
        if (burin_point_key(other->to) != burin_point_key(wanted))
            continue;
        if (!other->is_push_constants)
            burin_report_collision(plan->arena->report, other, &move);
        return wanted;
    }
    burin_push(plan->arena, plan->moves, move);
    return wanted;
}

void burin_plan_bindings(burin_binding_plan *plan, const burin_binding_map *map,
                         burin_module *const *modules, uint32_t count)
{
    burin_arena *scratch = modules[0]->scratch;
    const burin_arena_mark mark = scratch->top;
    burin_arena_release(plan->arena, (burin_arena_mark){0});
    *plan = (burin_binding_plan){.arena = plan->arena,
                                 .is_made = true,
                                 .moves_push_constants = map->moves_push_constants,
                                 .keeps_tight_layout = map->keeps_tight_layout,
                                 .push_constants = map->push_constants};
    bool has_push_constants = false;
    const requests all = gather(map, modules, count, &has_push_constants);
    burin_sort(all.items, all.count, sizeof *all.items, sort_by_destination);
    add_moves(plan, map, &all);
    has_push_constants &= map->moves_push_constants;
    const burin_binding_move reserved = {.to = map->push_constants};
    assign_next_bindings(
        plan, has_push_constants && reserved.to.binding != BURIN_NEXT_BINDING ? &reserved : NULL);
    if (has_push_constants)
        burin_plan_push_constants(plan, map->push_constants);
    burin_arena_release(scratch, mark);
}
