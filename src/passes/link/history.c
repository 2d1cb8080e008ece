#include "passes/link/history.h"

#include <stdio.h>

static burin_history *history_of(const burin_interface *out)
{
    return out->m && out->c->stage ? out->c->stage->history : NULL;
}

static burin_history_row row_for_leaf(const burin_interface *out, uint32_t first_lane)
{
    const uint32_t leaf = burin_leaf_of(out, first_lane);
    burin_history_row row = {.location = burin_location_of(burin_part_at(out, first_lane)->slot),
                             .count = burin_part_info(out, leaf).rows};
    burin_name_part(out, leaf, row.name);
    for (uint32_t i = 0; i < row.count; i++)
        row.lanes[i].first_slot = row.lanes[i].slot = burin_part_at(out, first_lane + i)->slot;
    return row;
}

static burin_history_row row_for_unknown(const burin_module *m, burin_ref var)
{
    const burin_ref note = burin_find_decoration(m, var, BURIN_DECORATION_LOCATION);
    const burin_ref name = burin_at(m, var)->name;
    burin_history_row row = {.location = note ? burin_literal_arg(m, note, 2) : 0,
                             .pin = BURIN_PIN_UNKNOWN_SIZE};
    snprintf(row.name, sizeof row.name, "%s", name ? burin_text_of(m, name) : "");
    return row;
}

burin_history *burin_start_history(const burin_interface *out, burin_arena *arena)
{
    burin_history *history = burin_arena_zeroed(arena, 1, sizeof *history);
    if (!history)
        return NULL;
    for (uint32_t i = 0; i < BURIN_MAX_SLOTS; i++) {
        const uint32_t lane = out->slots[i / 2 + i % 2 * BURIN_SLOTS_IN_SPACE];
        const uint32_t leaf = lane ? burin_leaf_of(out, lane) : 0;
        if (lane && (lane == leaf || lane == burin_part_at(out, leaf)->children))
            burin_push(arena, history->rows, row_for_leaf(out, lane));
    }
    burin_for_varyings(varying, out)
        if (varying->pin == BURIN_PIN_UNKNOWN_SIZE)
            burin_push(arena, history->rows, row_for_unknown(out->m, varying->var));
    return history;
}

/* The lanes that are still there. */
#define for_lane_histories(row, lane, history)                                                     \
    for (uint32_t at = 0; (history) && at < (history)->rows.count; at++)                           \
        for (burin_history_row *row = &(history)->rows.items[at]; row; (row) = NULL)               \
            for (burin_lane_history *lane = (row)->lanes; (lane) != (row)->lanes + (row)->count;   \
                 (lane)++)                                                                         \
                if (!(lane)->is_gone)

void burin_record_outcome(const burin_interface *out, uint32_t slot, burin_outcome outcome)
{
    const burin_history *history = history_of(out);
    for_lane_histories(row, lane, history)
        if (lane->slot == slot)
            lane->outcome = outcome;
}

static burin_pin pin_at(const burin_interface *side, uint32_t slot)
{
    return side->slots[slot] ? burin_varying_of(side, side->slots[slot])->pin : BURIN_PIN_NONE;
}

void burin_record_pins(const burin_interface *out, const burin_interface *in)
{
    const burin_history *history = history_of(out);
    for_lane_histories(row, lane, history) {
        const burin_pin here = pin_at(out, lane->slot);
        const burin_pin there = pin_at(in, lane->slot);
        row->pin = here && there > here ? there : here;
    }
}

void burin_record_moves(const burin_interface *out)
{
    const burin_history *history = history_of(out);
    for_lane_histories(row, lane, history) {
        const uint32_t target = burin_part_at(out, out->slots[lane->slot])->target;
        lane->is_gone = !target;
        lane->slot = burin_part_at(out, target)->slot;
    }
}
