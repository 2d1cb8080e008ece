/* Prints what a link did to each varying, as a table or as JSON. */
#include "link_table.h"

#include "json.h"
#include "passes/link/history.h"
#include "paths.h"
#include "report.h"

#include <jansson.h>
#include <stdlib.h>

static const char *const outcomes[] = {
    [BURIN_REMOVED_UNREAD] = "unread",       [BURIN_REMOVED_UNWRITTEN] = "unwritten",
    [BURIN_REMOVED_CONSTANT] = "constant",   [BURIN_REMOVED_UNIFORM] = "uniform",
    [BURIN_REMOVED_DUPLICATE] = "duplicate",
};

static const char *const pins[] = {
    [BURIN_PIN_NEIGHBOR] = "shares a location with what is pinned",
    [BURIN_PIN_NO_ROOM] = "packing would take more locations",
    [BURIN_PIN_INDEXED] = "indexed dynamically",
    [BURIN_PIN_WHOLE] = "cannot be taken apart",
    [BURIN_PIN_CAPTURED] = "transform feedback",
    [BURIN_PIN_ESCAPES] = "its pointer escapes",
    [BURIN_PIN_UNKNOWN_SIZE] = "its extent is not known",
};

static uint32_t count_locations(const burin_history *history, bool before)
{
    uint64_t used = 0;
    burin_for_items(i, history->rows) {
        const burin_history_row *row = &history->rows.items[i];
        if (!row->count && row->location < BURIN_MAX_LOCATIONS)
            used |= UINT64_C(1) << row->location;
        for (const burin_scalar_history *component = row->scalars;
             component != row->scalars + row->count; component++)
            if (before || !component->is_gone)
                used |= UINT64_C(1)
                        << burin_location_of(before ? component->first_slot : component->slot);
    }
    return burin_count_locations(used);
}

static bool is_pinned(const burin_history_row *row)
{
    return row->pin && !row->scalars[0].is_gone;
}

static bool fared_alike(const burin_scalar_history *a, const burin_scalar_history *b)
{
    return a->is_gone == b->is_gone &&
           (a->is_gone ? a->reason == b->reason : a->slot / 4 == b->slot / 4);
}

/* As in "xy: 1.zw, z: constant", or "1.xyz" if all went one way. */
static void print_components(const burin_history_row *row)
{
    for (uint32_t first = 0, end = 0; first < row->count; first = end) {
        while (end < row->count && fared_alike(&row->scalars[first], &row->scalars[end]))
            end++;
        if (end - first < row->count)
            printf("%s%.*s: ", first ? ", " : "", (int)(end - first), &"xyzw"[first]);
        if (row->scalars[first].is_gone) {
            fputs(outcomes[row->scalars[first].reason], stdout);
            continue;
        }
        printf("%u.", (unsigned)burin_location_of(row->scalars[first].slot));
        for (uint32_t i = first; i < end; i++)
            putchar("xyzw"[row->scalars[i].slot % 4]);
    }
}

static void print_row(const burin_history_row *row)
{
    char *name = escaped_text(*row->name ? row->name : "-");
    printf("  %-8u  %-24s  ", (unsigned)row->location, name);
    free(name);
    if (is_pinned(row))
        printf("pinned: %s", pins[row->pin]);
    else
        print_components(row);
    putchar('\n');
}

void print_link_table(burin_linker *linker, char *const paths[BURIN_STAGE_COUNT])
{
    burin_for_stages(stage, linker) {
        const burin_history *history = stage->history;
        if (!history)
            continue;
        char *from = escaped_text(base_name(paths[stage->kind]));
        char *to = escaped_text(base_name(paths[stage->consumer->kind]));
        const uint32_t before = count_locations(history, true);
        printf("%s -> %s: %u location%s, now %u\n", from, to, (unsigned)before,
               before == 1 ? "" : "s", (unsigned)count_locations(history, false));
        free(from);
        free(to);
        if (history->rows.count)
            printf("  %-8s  %-24s  %s\n", "location", "varying", "became");
        burin_for_items(i, history->rows)
            print_row(&history->rows.items[i]);
    }
}

static json_t *json_of_component(const burin_scalar_history *component)
{
    if (component->is_gone)
        return json_pack("{ss}", "became", outcomes[component->reason]);
    return json_pack("{sssisi}", "became", "varying", "location",
                     (int)burin_location_of(component->slot), "component", component->slot % 4);
}

static json_t *json_of_row(const burin_history_row *row)
{
    json_t *components = json_array();
    for (uint32_t i = 0; i < row->count; i++)
        json_append(components, json_of_component(&row->scalars[i]));
    return json_pack("{sosIsiss?so}", "name", json_text(row->name), "location",
                     (json_int_t)row->location, "component", row->scalars[0].first_slot % 4,
                     "pinned", is_pinned(row) ? pins[row->pin] : NULL, "components", components);
}

static json_t *json_of_interface(const burin_link_stage *stage)
{
    json_t *rows = json_array();
    burin_for_items(i, stage->history->rows)
        json_append(rows, json_of_row(&stage->history->rows.items[i]));
    return json_pack("{sssssisiso}", "from", burin_stage_word(stage->kind), "to",
                     burin_stage_word(stage->consumer->kind), "locations_before",
                     (int)count_locations(stage->history, true), "locations_after",
                     (int)count_locations(stage->history, false), "varyings", rows);
}

void print_link_json(burin_linker *linker, char *const paths[BURIN_STAGE_COUNT])
{
    json_t *stages = json_array();
    json_t *interfaces = json_array();
    burin_for_stages(stage, linker) {
        json_append(stages, json_pack("{ssso}", "stage", burin_stage_word(stage->kind), "file",
                                      json_text(paths[stage->kind])));
        if (stage->history)
            json_append(interfaces, json_of_interface(stage));
    }
    json_t *root = or_exit(json_pack("{soso}", "stages", stages, "interfaces", interfaces));
    print_json(root);
}
