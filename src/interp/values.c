/* Executes the operations that only move data, whatever its type. */
#include "interp/machine.h"

#include <string.h>

void burin_copy_lanes(burin_cell *to, size_t to_stride, const burin_cell *from, size_t from_stride,
                      uint32_t count, uint64_t lanes)
{
    const bool starts_at_zero = !(lanes & (lanes + 1));
    if (starts_at_zero && to_stride == count && from_stride == count) {
        memmove(to, from, (size_t)burin_count_lanes(lanes) * count * sizeof *to);
    } else if (count <= BURIN_MAX_COMPONENTS) {
        for (uint32_t k = 0; k < count; k++)
            burin_for_mask(lane, lanes)
                to[lane * to_stride + k] = from[lane * from_stride + k];
    } else {
        burin_for_mask(lane, lanes)
            memmove(to + lane * to_stride, from + lane * from_stride, count * sizeof *to);
    }
}

void burin_copy_value(const burin_machine *x, const burin_fact *to, const burin_fact *from,
                      uint64_t lanes)
{
    if (to->size && lanes)
        burin_copy_lanes(burin_cells(x, to, 0), burin_lane_stride(to), burin_cells(x, from, 0),
                         burin_lane_stride(from), to->size, lanes);
}

/* Copies consecutive cells into the result, and returns the index after them. */
static uint32_t place_run(const burin_machine *x, const burin_fact *f, uint32_t at,
                          const burin_fact *from, uint32_t first, uint32_t count)
{
    if (count && (uint64_t)at + count <= f->size && (uint64_t)first + count <= from->size) {
        burin_copy_lanes(burin_cells(x, f, 0) + at, burin_lane_stride(f),
                         burin_cells(x, from, 0) + first, burin_lane_stride(from), count,
                         x->subgroup->active);
        return at + count;
    }
    burin_for_active(lane, x)
        for (uint32_t k = 0; k < count; k++)
            burin_put(x, f, lane, at + k, burin_get(x, from, lane, first + k));
    return at + count;
}

static void copy(burin_machine *x, const burin_fact *f)
{
    place_run(x, f, 0, burin_operand(x, f, 0), 0, f->size);
}

/* The operands repeat if they do not fill the result, which is how one is replicated. */
static void construct(burin_machine *x, const burin_fact *f)
{
    uint32_t at = 0;
    do {
        for (uint32_t i = 0; i < f->count; i++)
            at = place_run(x, f, at, burin_operand(x, f, i), 0, burin_operand(x, f, i)->size);
    } while (at && at < f->size);
    place_run(x, f, at, &x->facts[0], 0, at ? 0 : f->size);
}

/* The cell that literal indices lead to; past the end if they lead nowhere. */
static uint32_t follow(const burin_machine *x, const burin_fact *f, const burin_repr *repr,
                       uint32_t first)
{
    uint32_t cell = 0;
    for (uint32_t i = first; i < f->count; i++) {
        uint32_t index = burin_literal_operand(x, f, i);
        if (!repr || index >= repr->length)
            return BURIN_MAX_CELLS;
        cell += burin_first_cell_of(x, repr, index);
        repr = burin_member_repr(x, repr, index);
    }
    return cell;
}

static void extract(burin_machine *x, const burin_fact *f)
{
    const burin_fact *whole = burin_operand(x, f, 0);
    place_run(x, f, 0, whole, follow(x, f, whole->repr, 1), f->size);
}

static void insert(burin_machine *x, const burin_fact *f)
{
    const burin_fact *part = burin_operand(x, f, 0);
    place_run(x, f, 0, burin_operand(x, f, 1), 0, f->size);
    place_run(x, f, follow(x, f, f->repr, 2), part, 0, part->size);
}

static void shuffle(burin_machine *x, const burin_fact *f)
{
    uint32_t split = burin_operand(x, f, 0)->size;
    for (uint32_t k = 0; k < f->size; k++) {
        uint32_t index = burin_literal_operand(x, f, k + 2);
        place_run(x, f, k, burin_operand(x, f, index >= split), index - (index < split ? 0 : split),
                  1);
    }
}

/* An undefined condition matters only where the choices differ. */
static void choose(burin_machine *x, const burin_fact *f)
{
    const burin_fact *condition = burin_operand(x, f, 0);
    const burin_fact *if_true = burin_operand(x, f, 1);
    const burin_fact *if_false = burin_operand(x, f, 2);
    burin_for_active(lane, x)
        for (uint32_t k = 0; k < f->size; k++) {
            burin_cell test = burin_get(x, condition, lane, condition->size > 1 ? k : 0);
            burin_cell yes = burin_get(x, if_true, lane, k);
            burin_cell no = burin_get(x, if_false, lane, k);
            burin_cell chosen = test.bits ? yes : no;
            if (test.unknown && (yes.bits != no.bits || yes.unknown || no.unknown))
                chosen.unknown = UINT64_MAX;
            burin_put(x, f, lane, k, chosen);
        }
}

/* A handle has its image's descriptor in the upper half, and its sampler's in the lower. */
static void join_handles(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x) {
        burin_cell image = burin_get(x, burin_operand(x, f, 0), lane, 0);
        burin_cell sampler = burin_get(x, burin_operand(x, f, 1), lane, 0);
        burin_put(x, f, lane, 0,
                  (burin_cell){image.bits >> 32 << 32 | (sampler.bits & UINT32_MAX),
                               image.unknown | sampler.unknown});
    }
}

static void convert_address(burin_machine *x, const burin_fact *f)
{
    uint64_t mask = burin_scalar_mask(f->repr->scalar);
    burin_for_active(lane, x) {
        burin_cell cell = burin_get(x, burin_operand(x, f, 0), lane, 0);
        burin_put(x, f, lane, 0, (burin_cell){cell.bits & mask, cell.unknown});
    }
}

static void compare_pointers(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x) {
        burin_cell a = burin_get(x, burin_operand(x, f, 0), lane, 0);
        burin_cell b = burin_get(x, burin_operand(x, f, 1), lane, 0);
        bool answer = (a.bits == b.bits) == (f->op == BURIN_OP_PTR_EQUAL);
        burin_put(x, f, lane, 0, a.unknown || b.unknown ? BURIN_UNDEFINED : burin_known(answer));
    }
}

burin_handler *burin_value_handler(burin_machine *x, const burin_fact *f)
{
    (void)x;
    switch (f->op) {
    case BURIN_OP_COPY:
    case BURIN_OP_COPY_LOGICAL:
    case BURIN_OP_IMAGE:
    case BURIN_OP_EXPECT_KHR:
    case BURIN_OP_ARITHMETIC_FENCE_EXT:
        return copy;
    case BURIN_OP_CONSTRUCT:
    case BURIN_OP_CONST_COMPOSITE:
    case BURIN_OP_SPEC_COMPOSITE:
    case BURIN_OP_COMPOSITE_CONSTRUCT_REPLICATE_EXT:
    case BURIN_OP_CONSTANT_COMPOSITE_REPLICATE_EXT:
    case BURIN_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT:
        return construct;
    case BURIN_OP_EXTRACT:
        return extract;
    case BURIN_OP_INSERT:
        return insert;
    case BURIN_OP_SHUFFLE:
        return shuffle;
    case BURIN_OP_SELECT:
        return choose;
    case BURIN_OP_SAMPLED_IMAGE:
        return join_handles;
    case BURIN_OP_CONVERT_PTR_TO_U:
    case BURIN_OP_CONVERT_U_TO_PTR:
        return convert_address;
    case BURIN_OP_PTR_EQUAL:
    case BURIN_OP_PTR_NOT_EQUAL:
        return compare_pointers;
    default:
        return NULL;
    }
}
