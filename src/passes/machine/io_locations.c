/* assign-io-locations: numbers the locations that an interface has, without gaps. It goes by
 * location and not by variable, so variables that share or overlap locations share slots. Linked
 * stages number the union of both sides, and so agree. */
#include "analysis/alias.h"
#include "passes/link/stage.h"
#include "passes/machine/slots.h"
#include "passes/passes.h"
#include "support/sort.h"

#include <stdlib.h>

typedef struct location_set {
    burin_module *m;
    uint32_t model; /* Of the variable in hand. */
    BURIN_VECTOR(uint32_t) keys;
} location_set;

void burin_set_interface_model(const burin_module *m, burin_side_table *models, burin_ref entry)
{
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++)
        burin_side_set(m, models, burin_arg(m, entry, i), burin_entry_model(m, entry));
}

burin_side_table burin_find_variable_models(const burin_module *m)
{
    burin_side_table models = {0};
    const burin_ref first = burin_find_declaration(m, BURIN_OP_ENTRY_POINT);
    burin_for_declared(var, m, BURIN_OP_VAR)
        burin_side_set(m, &models, var, first ? burin_entry_model(m, first) : 0);
    burin_for_entry_points(entry, m)
        burin_set_interface_model(m, &models, entry);
    return models;
}

static int compare_numbers(const void *first, const void *second)
{
    const uint32_t a = *(const uint32_t *)first;
    const uint32_t b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

burin_slot_runs burin_read_slot_runs(const burin_module *m, unsigned mode)
{
    burin_slot_runs runs = {0};
    if (!burin_may_contain(m, BURIN_OP_VARYING))
        return runs;
    burin_for_declared(ref, m, BURIN_OP_VARYING)
        if (burin_index(m, ref, BURIN_INDEX_MODES) == mode)
            burin_push(m->scratch, runs,
                       (burin_slot_run){burin_slot_key(burin_index(m, ref, BURIN_INDEX_LOCATION),
                                                       burin_index(m, ref, BURIN_INDEX_IO)),
                                        burin_index(m, ref, BURIN_INDEX_SLOTS),
                                        burin_index(m, ref, BURIN_INDEX_BASE)});
    burin_sort(runs.items, runs.count, sizeof *runs.items, compare_numbers);
    return runs;
}

static int compare_with_run(const void *key, const void *item)
{
    const burin_slot_run *run = item;
    return *(const uint32_t *)key - run->key < run->count ? 0 : compare_numbers(key, &run->key);
}

bool burin_find_base(const burin_slot_runs *runs, uint32_t key, uint32_t *base)
{
    const burin_slot_run *run =
        runs->count ? bsearch(&key, runs->items, runs->count, sizeof *run, compare_with_run) : NULL;
    *base = run ? run->base + key - run->key : 0;
    return run != NULL;
}

static void count_leaf(void *user, const burin_slot *leaf)
{
    location_set *c = user;
    const uint32_t slots =
        (leaf->component + burin_leaf_width(c->m, leaf) + BURIN_COMPONENTS - 1) / BURIN_COMPONENTS;
    const bool is_built_in = leaf->built_in != BURIN_NO_DECORATION;
    if (burin_is_system_value(c->model, leaf))
        return;
    if (is_built_in ? slots > 2 : (uint64_t)leaf->location + slots > BURIN_MAX_USER_LOCATIONS)
        burin_fail_unsupported(
            c->m, "'%.60s' lies beyond location %d, or is a built-in of more than 8 components",
            burin_name_of_variable(c->m, leaf->var), BURIN_MAX_USER_LOCATIONS - 1);
    for (uint32_t i = 0; i < slots && !burin_failed(c->m); i++)
        burin_push(c->m->scratch, c->keys, burin_slot_key(leaf->location + i, leaf->flags));
}

static void count_variable(location_set *c, burin_ref var, uint32_t model, unsigned mode)
{
    burin_module *m = c->m;
    burin_slot slot;
    if (burin_failed(m) || burin_mode_of(m, var) != mode ||
        !burin_slot_of_variable(m, model, var, &slot))
        return;
    c->model = model;
    if (burin_count_slots(m, slot.wants_vertex ? burin_arg(m, slot.type, 0) : slot.type) >
        BURIN_MAX_USER_LOCATIONS)
        burin_fail_unsupported(
            m, "'%.60s' takes too many locations, or has a length that is still to be specialised",
            burin_name_of_variable(m, var));
    else
        burin_visit_leaves(m, &slot, count_leaf, c);
}

static void count_variables(location_set *c, burin_module *m, const burin_side_table *models,
                            unsigned mode)
{
    c->m = m;
    burin_for_declared(var, m, BURIN_OP_VAR)
        count_variable(c, var, burin_side_get(models, var), mode);
    /* Stages that share a variable may each see it otherwise. */
    burin_for_entry_points(entry, m) {
        const uint32_t model = burin_entry_model(m, entry);
        for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++)
            if (burin_side_get(models, burin_arg(m, entry, i)) != model)
                count_variable(c, burin_arg(m, entry, i), model, mode);
    }
}

/* A neighbour that is lowered already has its declarations in place of its variables. */
static void count_neighbor(location_set *c, burin_module *m, unsigned mode)
{
    const burin_slot_runs runs = burin_read_slot_runs(m, mode);
    burin_for_items(i, runs)
        for (uint32_t k = 0; k < runs.items[i].count && k < BURIN_MAX_USER_LOCATIONS; k++)
            burin_push(m->scratch, c->keys, runs.items[i].key + k);
    const burin_side_table models = burin_find_variable_models(m);
    count_variables(c, m, &models, mode);
}

/* Returns how many slots there are. */
static uint32_t declare_runs(burin_module *m, unsigned mode, const location_set *c)
{
    uint32_t total = 0;
    burin_ref run = 0;
    burin_for_items(i, c->keys) {
        const uint32_t key = c->keys.items[i];
        const uint32_t location = key & 0xffffff;
        if (i && key == c->keys.items[i - 1])
            continue;
        if (!i || key != c->keys.items[i - 1] + 1 || location >= BURIN_FIRST_BUILT_IN_LOCATION) {
            run = burin_declare_intrinsic(m, BURIN_OP_VARYING);
            burin_set_index(m, run, BURIN_INDEX_MODES, mode);
            burin_set_index(m, run, BURIN_INDEX_LOCATION, location);
            burin_set_index(m, run, BURIN_INDEX_IO, key >> 24);
            burin_set_index(m, run, BURIN_INDEX_BASE, total);
        }
        burin_set_index(m, run, BURIN_INDEX_SLOTS, ++total - burin_index(m, run, BURIN_INDEX_BASE));
    }
    return total;
}

static bool assign(burin_module *m, const burin_side_table *models, unsigned mode,
                   const burin_link_stage *stage)
{
    location_set c = {0};
    if (burin_read_slot_runs(m, mode).count)
        return false;

    if (stage && mode == BURIN_MODE_INPUT && stage->producer)
        count_neighbor(&c, &stage->producer->module, BURIN_MODE_OUTPUT);
    if (stage && mode == BURIN_MODE_OUTPUT && stage->consumer)
        count_neighbor(&c, &stage->consumer->module, BURIN_MODE_INPUT);
    count_variables(&c, m, models, mode);
    if (!c.keys.count || burin_failed(m))
        return false;
    burin_sort(c.keys.items, c.keys.count, sizeof *c.keys.items, compare_numbers);
    const uint32_t total = declare_runs(m, mode, &c);
    if (mode != BURIN_MODE_UNIFORM)
        burin_declare_number(
            m, mode == BURIN_MODE_INPUT ? BURIN_OP_INPUT_SLOTS : BURIN_OP_OUTPUT_SLOTS, total);
    burin_record_steps(m, BURIN_DID_IO_LOCATIONS, 0);
    return true;
}

bool burin_assign_io_locations(burin_pass_context *c,
                               const burin_assign_io_locations_options *options)
{
    burin_module *m = c->m;
    const burin_link_stage *stage = options->linked ? c->stage : NULL;
    unsigned modes = stage ? BURIN_MODE_INPUT | BURIN_MODE_OUTPUT : 0;
    burin_slot slot;
    burin_for_declared(var, m, BURIN_OP_VAR)
        if (burin_mode_of(m, var) & ~modes && burin_slot_of_variable(m, 0, var, &slot))
            modes |= slot.mode;
    if (!(modes &= options->modes))
        return false;
    const burin_side_table models = burin_find_variable_models(m);
    bool changed = false;
    for (unsigned mode = BURIN_MODE_INPUT; mode <= BURIN_MODE_UNIFORM; mode <<= 1)
        changed |= modes & mode && assign(m, &models, mode, stage);
    return changed;
}
