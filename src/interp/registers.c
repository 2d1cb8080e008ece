/* Gives values and private variables their cells, and copies between them. A register holds one
 * value for every slot, so an instruction finds its operands without a table. */
#include "interp/machine.h"

#include <string.h>

/* From this many cells on, a call of memmove() pays. */
enum { LONG_COPY = 8 };

bool burin_count_cells(burin_machine *x, uint32_t *count, uint32_t cells)
{
    *count += cells;
    return *count <= BURIN_MAX_CELLS ||
           burin_fail_to_interpret(
               x, "the shader's values and variables are too large for the interpreter");
}

bool burin_reserve_register(burin_machine *x, burin_register *added, uint32_t size)
{
    added->stride = size;
    return burin_count_cells(x, &x->register_count, size) &&
           burin_push(x->inputs->arena, x->placements, (burin_placement){added, NULL, 0});
}

bool burin_add_alias(burin_machine *x, burin_register *part, const burin_register *whole,
                     uint32_t first_cell)
{
    return burin_push(x->inputs->arena, x->placements, (burin_placement){part, whole, first_cell});
}

bool burin_allocate_registers(burin_machine *x, size_t slots)
{
    burin_arena *arena = x->inputs->arena;
    burin_cell *next = burin_arena_allocate(arena, x->register_count * slots + 1, sizeof *next);
    x->shared = burin_arena_allocate(arena, x->shared_count + 1, sizeof *x->shared);
    if (!next || !x->shared)
        return false;
    x->facts[0].contents.cells = x->shared;
    burin_for_items(i, x->placements) {
        const burin_placement *p = &x->placements.items[i];
        if (p->whole) {
            p->placed->cells = p->whole->cells + p->first_cell;
            p->placed->stride = p->whole->stride;
        } else {
            p->placed->cells = next;
            next += p->placed->stride * slots;
        }
    }
    return true;
}

void burin_copy_lanes(burin_cell *to, size_t to_stride, const burin_cell *from, size_t from_stride,
                      uint32_t count, uint64_t lanes)
{
    const bool is_long = lanes >> (LONG_COPY - 1) && !(lanes & (lanes + 1));
    if (is_long && to_stride == count && from_stride == count) {
        memmove(to, from, (burin_last_lane(lanes) + (size_t)1) * count * sizeof *to);
    } else if (count == 1) {
        burin_for_mask(lane, lanes)
            to[lane * to_stride] = from[lane * from_stride];
    } else {
        burin_for_mask(lane, lanes)
            burin_copy_cells(to + lane * to_stride, from + lane * from_stride, count);
    }
}

void burin_add_move(burin_machine *x, const burin_fact *f, burin_move move)
{
    burin_fact *planned = &x->facts[f->ref];
    if (!planned->move_count)
        planned->first_move = x->moves.count;
    if (move.count && burin_push(x->inputs->arena, x->moves, move))
        planned->move_count++;
}

static void move_in_lanes(const burin_move *move, const burin_move *end, uint64_t slot,
                          uint64_t lanes)
{
    for (; move < end; move++)
        burin_copy_lanes(burin_slot_cells(move->to, slot) + move->to_cell, move->to->stride,
                         burin_slot_cells(move->from, slot) + move->from_cell, move->from->stride,
                         move->count, lanes);
}

void burin_make_moves(const burin_machine *x, const burin_fact *f, uint64_t lanes)
{
    if (!f->move_count || !lanes)
        return;
    const burin_move *move = &x->moves.items[f->first_move];
    const burin_move *end = move + f->move_count;
    if (lanes & (lanes - 1)) {
        move_in_lanes(move, end, x->subgroup->slot, lanes);
        return;
    }
    for (const uint64_t slot = x->subgroup->slot + burin_first_lane(lanes); move < end; move++)
        burin_copy_cells(burin_slot_cells(move->to, slot) + move->to_cell,
                         burin_slot_cells(move->from, slot) + move->from_cell, move->count);
}

void burin_move_active(burin_machine *x, const burin_fact *f)
{
    burin_make_moves(x, f, x->subgroup->active);
}
