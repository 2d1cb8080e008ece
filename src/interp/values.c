/* Executes the operations that only move data, whatever its type. */
#include "interp/machine.h"

/* Moves consecutive cells into the result, and returns the index after them. Cells that the source
 * lacks are undefined, and those that the result has no room for are dropped. */
static uint32_t place_run(burin_machine *x, const burin_fact *f, uint32_t at,
                          const burin_fact *from, uint32_t first, uint32_t count)
{
    const uint32_t room = at < f->size ? f->size - at : 0;
    const uint32_t available = first < from->size ? from->size - first : 0;
    const uint32_t wanted = count < room ? count : room;
    const uint32_t moved = wanted < available ? wanted : available;
    burin_add_move(x, f, (burin_move){&f->value, &from->value, at, first, moved});
    for (uint32_t k = moved; k < wanted; k++)
        burin_add_move(x, f, (burin_move){&f->value, &x->facts[0].value, at + k, 0, 1});
    return at + count;
}

/* The result is consecutive cells of the first operand. It can share their register, because in SSA
 * form no lane uses it once they have changed. */
static burin_handler *plan_part(burin_machine *x, const burin_fact *f, uint32_t first)
{
    const burin_fact *whole = burin_operand(x, f, 0);
    if (f->is_constant || !f->size || (uint64_t)first + f->size > whole->size) {
        place_run(x, f, 0, whole, first, f->size);
        return burin_move_active;
    }
    x->facts[f->ref].owner = whole->owner ? whole->owner : whole->ref;
    burin_add_alias(x, &x->facts[f->ref].value, &whole->value, first);
    return burin_do_nothing;
}

/* The operands repeat if they do not fill the result, which is how one is replicated. */
static burin_handler *plan_construct(burin_machine *x, const burin_fact *f)
{
    uint32_t at = 0;
    do {
        for (uint32_t i = 0; i < f->count; i++)
            at = place_run(x, f, at, burin_operand(x, f, i), 0, burin_operand(x, f, i)->size);
    } while (at && at < f->size);
    place_run(x, f, at, &x->facts[0], 0, at ? 0 : f->size);
    return burin_move_active;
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

static burin_handler *plan_insert(burin_machine *x, const burin_fact *f)
{
    const burin_fact *part = burin_operand(x, f, 0);
    place_run(x, f, 0, burin_operand(x, f, 1), 0, f->size);
    place_run(x, f, follow(x, f, f->repr, 2), part, 0, part->size);
    return burin_move_active;
}

static burin_handler *plan_shuffle(burin_machine *x, const burin_fact *f)
{
    const uint32_t split = burin_operand(x, f, 0)->size;
    const uint32_t first = burin_literal_operand(x, f, 2);
    bool is_part = (uint64_t)first + f->size <= split;
    for (uint32_t k = 0; k < f->size; k++)
        is_part &= burin_literal_operand(x, f, k + 2) == first + k;
    if (is_part)
        return plan_part(x, f, first);
    for (uint32_t k = 0; k < f->size; k++) {
        uint32_t index = burin_literal_operand(x, f, k + 2);
        place_run(x, f, k, burin_operand(x, f, index >= split), index - (index < split ? 0 : split),
                  1);
    }
    return burin_move_active;
}

/* Is it a bitcast that leaves each cell as it is? A relaxed one has its range checked. */
static bool keeps_cells(const burin_machine *x, const burin_fact *f)
{
    const burin_fact *from = burin_operand(x, f, 0);
    return f->size == from->size && f->value.format.bits == from->value.format.bits &&
           !f->pointee && !from->pointee && !burin_has_flag(x->m, f->ref, BURIN_RELAXED);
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
    switch (f->op) {
    case BURIN_OP_COPY:
    case BURIN_OP_COPY_LOGICAL:
    case BURIN_OP_IMAGE:
    case BURIN_OP_EXPECT_KHR:
    case BURIN_OP_ARITHMETIC_FENCE_EXT:
        return plan_part(x, f, 0);
    case BURIN_OP_BITCAST:
        return keeps_cells(x, f) ? plan_part(x, f, 0) : NULL;
    case BURIN_OP_CONSTRUCT:
    case BURIN_OP_CONST_COMPOSITE:
    case BURIN_OP_SPEC_COMPOSITE:
    case BURIN_OP_COMPOSITE_CONSTRUCT_REPLICATE_EXT:
    case BURIN_OP_CONSTANT_COMPOSITE_REPLICATE_EXT:
    case BURIN_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT:
        return plan_construct(x, f);
    case BURIN_OP_EXTRACT:
        return plan_part(x, f, follow(x, f, burin_operand(x, f, 0)->repr, 1));
    case BURIN_OP_INSERT:
        return plan_insert(x, f);
    case BURIN_OP_SHUFFLE:
        return plan_shuffle(x, f);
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
