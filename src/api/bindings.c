/* The public calls of the binding map. */
#include "passes/resources/binding_map.h"
#include "pipeline/resources.h"

#include <string.h>

burin_binding_map *burin_binding_map_create(const burin_allocator *allocator)
{
    const burin_allocator chosen = burin_allocator_or_default(allocator);
    if (!chosen.allocate || !chosen.release)
        return NULL;
    burin_binding_map *map = chosen.allocate(chosen.user, sizeof *map);
    if (map)
        *map = (burin_binding_map){.arena = {.allocator = chosen, .report = &map->report}};
    return map;
}

void burin_binding_map_destroy(burin_binding_map *map)
{
    if (!map)
        return;
    burin_arena_destroy(&map->arena);
    map->arena.allocator.release(map->arena.allocator.user, map);
}

static bool select_the_same(const burin_binding_rule *a, const burin_binding_rule *b)
{
    return a->selector == b->selector && a->part == b->part &&
           (a->name && b->name ? strcmp(a->name, b->name) == 0
                               : burin_point_key(a->from) == burin_point_key(b->from));
}

static burin_status add_rule(burin_binding_map *map, burin_binding_rule rule)
{
    if (!map || (unsigned)rule.part > BURIN_PART_SAMPLER)
        return BURIN_ERROR_INVALID_ARGUMENT;
    burin_for_items(i, map->rules)
        if (select_the_same(&map->rules.items[i], &rule))
            return BURIN_ERROR_INVALID_ARGUMENT;
    burin_report_clear(&map->report);
    if (rule.name)
        rule.name = burin_arena_copy_text(&map->arena, rule.name);
    if (map->report.status == BURIN_OK)
        burin_push(&map->arena, map->rules, rule);
    return map->report.status;
}

burin_status burin_binding_map_move_name(burin_binding_map *map, const char *name,
                                         burin_resource_part part, uint32_t to_set,
                                         uint32_t to_binding)
{
    if (!name || !*name)
        return BURIN_ERROR_INVALID_ARGUMENT;
    return add_rule(map,
                    (burin_binding_rule){BURIN_SELECT_NAME, part, name, {0}, {to_set, to_binding}});
}

burin_status burin_binding_map_move(burin_binding_map *map, uint32_t set, uint32_t binding,
                                    burin_resource_part part, uint32_t to_set, uint32_t to_binding)
{
    return add_rule(map,
                    (burin_binding_rule){
                        BURIN_SELECT_BINDING, part, NULL, {set, binding}, {to_set, to_binding}});
}

burin_status burin_binding_map_move_set(burin_binding_map *map, uint32_t set,
                                        burin_resource_part part, uint32_t to_set, uint32_t offset)
{
    if (offset == BURIN_NEXT_BINDING)
        return BURIN_ERROR_INVALID_ARGUMENT;
    return add_rule(map,
                    (burin_binding_rule){BURIN_SELECT_SET, part, NULL, {set, 0}, {to_set, offset}});
}

burin_status burin_binding_map_move_push_constants(burin_binding_map *map, uint32_t to_set,
                                                   uint32_t to_binding)
{
    if (!map || map->moves_push_constants)
        return BURIN_ERROR_INVALID_ARGUMENT;
    map->moves_push_constants = true;
    map->push_constants = (burin_binding_point){to_set, to_binding};
    return BURIN_OK;
}

burin_status burin_binding_map_set(burin_binding_map *map, burin_binding_switch which, bool on)
{
    if (!map || (unsigned)which > BURIN_BINDINGS_RESOLVE_CONFLICTS)
        return BURIN_ERROR_INVALID_ARGUMENT;
    *(which == BURIN_BINDINGS_SPLIT_SAMPLERS ? &map->splits_samplers : &map->resolves_conflicts) =
        on;
    return BURIN_OK;
}

burin_status burin_options_set_binding_map(burin_options *options, const burin_binding_map *map)
{
    if (!options)
        return BURIN_ERROR_INVALID_ARGUMENT;
    options->steps = &burin_steps_for_options;
    options->binding_steps = &burin_binding_map_steps;
    options->binding_map = map;
    return BURIN_OK;
}
