/* Records what becomes of each of a stage's outputs. */
#include "passes/link/history.h"

#include <stdio.h>

static burin_history *history_of(const burin_interface *out)
{
    return out->m && out->c->stage ? out->c->stage->history : NULL;
}

static burin_history_row row_for_leaf(const burin_interface *out, uint32_t first_scalar)
{
    const uint32_t leaf = burin_leaf_of(out, first_scalar);
    burin_history_row row = {.location = burin_location_of(burin_part_at(out, first_scalar)->slot),
                             .count = burin_part_info(out, leaf).rows};
    burin_name_part(out, leaf, row.name);
    for (uint32_t i = 0; i < row.count; i++)
        row.scalars[i].first_slot = row.scalars[i].slot =
            burin_part_at(out, first_scalar + i)->slot;
    return row;
}

static burin_history_row row_for_unknown(const burin_module *m, burin_ref var)
{

    const burin_ref name = burin_at(m, var)->name;
    burin_history_row row = {.location = burin_get_decoration(m, var, BURIN_DECORATION_LOCATION, 0),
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
        const uint32_t scalar = out->slots[i / 2 + i % 2 * BURIN_SLOTS_IN_SPACE];
        const uint32_t leaf = scalar ? burin_leaf_of(out, scalar) : 0;
        if (scalar && (scalar == leaf || scalar == burin_part_at(out, leaf)->children))
            burin_push(arena, history->rows, row_for_leaf(out, scalar));
    }
    burin_for_varyings(varying, out)
        if (varying->pin == BURIN_PIN_UNKNOWN_SIZE)
            burin_push(arena, history->rows, row_for_unknown(out->m, varying->var));
    return history;
}

/* Loops over the scalars that have not been removed. */
#define for_scalar_histories(row, scalar, history)                                                 \
    for (uint32_t at = 0; (history) && at < (history)->rows.count; at++)                           \
        for (burin_history_row *row = &(history)->rows.items[at]; row; (row) = NULL)               \
            for (burin_scalar_history *scalar = (row)->scalars;                                    \
                 (scalar) != (row)->scalars + (row)->count; (scalar)++)                            \
                if (!(scalar)->is_gone)

void burin_record_removal(const burin_interface *out, uint32_t slot, burin_removal_reason reason)
{
    const burin_history *history = history_of(out);
    for_scalar_histories(row, scalar, history) if (scalar->slot == slot) scalar->reason = reason;
}

static burin_pin pin_at(const burin_interface *side, uint32_t slot)
{
    return side->slots[slot] ? burin_varying_of(side, side->slots[slot])->pin : BURIN_PIN_NONE;
}

void burin_record_pins(const burin_interface *out, const burin_interface *in)
{
    const burin_history *history = history_of(out);
    for_scalar_histories(row, scalar, history)
    {
        const burin_pin here = pin_at(out, scalar->slot);
        const burin_pin there = pin_at(in, scalar->slot);
        row->pin = here && there > here ? there : here;
    }
}

void burin_record_moves(const burin_interface *out)
{
    const burin_history *history = history_of(out);
    for_scalar_histories(row, scalar, history)
    {
        const uint32_t target = burin_part_at(out, out->slots[scalar->slot])->target;
        scalar->is_gone = !target;
        scalar->slot = burin_part_at(out, target)->slot;
    }
}
