/* Executes access chains. An out-of-bounds index makes the pointer invalid, and the fault is
 * reported when that pointer is used. */
#include "interp/lowered.h"
#include "interp/memory.h"

/* One index that is not of a struct's member. A chain's last step has no index. */
typedef struct burin_pointer_step {
    const burin_fact *index;
    uint64_t last; /* The largest index that is in bounds. */
    uint64_t stride;
    uint64_t kept;   /* The bits of the pointer that the step must not change. */
    uint64_t sign;   /* The sign bit of the index. */
    uint64_t offset; /* Of the members so far, which is added after the last step. */
    bool has_end;    /* It is into a runtime array that ends where array_length says. */
} step;

static inline burin_cell advanced(const step *s, burin_cell pointer, burin_cell index)
{
    if (BURIN_RARELY(pointer.unknown | index.unknown))
        return pointer.unknown ? pointer : BURIN_UNDEFINED;
    const uint64_t extended = ((index.bits & (2 * s->sign - 1)) ^ s->sign) - s->sign;
    const uint64_t moved = pointer.bits + extended * s->stride;
    if (BURIN_RARELY(extended > s->last || (moved ^ pointer.bits) & s->kept))
        return (burin_cell){extended, BURIN_OUT_OF_RANGE};
    return burin_known(moved);
}

static void check_array_end(const burin_machine *x, const burin_fact *f, const step *s)
{
    uint64_t descriptor = UINT64_MAX;
    uint64_t size = 0;
    burin_for_active(lane, x) {
        burin_cell *pointer = burin_cells(x, f, lane);
        if (pointer->unknown)
            continue;
        const burin_space space = burin_descriptor_space(x, pointer->bits >> 32);
        if (pointer->bits >> 32 != descriptor)
            size = burin_bound_buffer_size(x, space);
        descriptor = pointer->bits >> 32;
        const uint64_t end = (pointer->bits & UINT32_MAX) + s->offset + s->stride;
        if (end > size)
            *pointer =
                (burin_cell){burin_get_signed(x, s->index, lane, 0).bits, BURIN_OUT_OF_RANGE};
        else if (x->inputs->finds_ends)
            burin_reach_in_buffer(x->inputs, space, end);
    }
}

/* Moves the pointers of the active lanes, which are in `from`, by a step and then by `offset`. */
static inline void take_step(const burin_machine *x, const burin_fact *f,
                             const burin_register *from, const step *s, uint64_t offset)
{
    /* The copies tell the compiler that no store changes them. */
    const step own = *s;
    const burin_register bases = *from;
    const burin_register indices = s->index->value;
    const uint64_t slot = x->subgroup->slot;
    burin_cell *pointers = burin_slot_cells(&f->value, slot);
    burin_for_active(lane, x) {
        const burin_cell pointer = advanced(&own, *burin_slot_cells(&bases, slot + lane),
                                            *burin_slot_cells(&indices, slot + lane));
        pointers[lane] =
            (burin_cell){pointer.bits + (pointer.unknown ? 0 : offset), pointer.unknown};
    }
}

static void follow_chain(burin_machine *x, const burin_fact *f)
{
    const burin_register *from = &x->facts[f->args[0]].value;
    const step *s = f->steps;
    for (; s->index; s++, from = &f->value) {
        take_step(x, f, from, s, 0);
        if (s->has_end)
            check_array_end(x, f, s);
    }
    burin_for_mask(lane, s->offset || s == f->steps ? x->subgroup->active : 0) {
        const burin_cell pointer = *burin_slot_cells(from, x->subgroup->slot + lane);
        *burin_cells(x, f, lane) =
            (burin_cell){pointer.bits + (pointer.unknown ? 0 : s->offset), pointer.unknown};
    }
}

/* The most common chain has one index besides those of members. */
static void follow_index(burin_machine *x, const burin_fact *f)
{
    take_step(x, f, &x->facts[f->args[0]].value, f->steps, f->steps[1].offset);
}

/* `length` is 0 if it has no bound. A pointer must still fit in its lowest `room` bits. */
static step step_by(const burin_machine *x, const burin_fact *index, uint64_t length,
                    uint64_t stride, unsigned room)
{
    const unsigned width = 8 * burin_scalar_bytes(burin_scalar_of(index));
    return (step){.index = index->size ? index : &x->facts[0],
                  .last = length - 1,
                  .stride = stride,
                  .kept = burin_shift_left(UINT64_MAX, room),
                  .sign = burin_shift_left(1, width - UINT64_C(1))};
}

static void plan_steps(const burin_machine *x, const burin_fact *f, step *next)
{
    const burin_fact *base = burin_operand(x, f, 0);
    const burin_repr *repr = base->pointee;
    burin_layout layout = base->layout;
    const bool in_bytes = f->home == BURIN_HOME_BYTES || f->home == BURIN_HOME_DEVICE;
    bool in_descriptors = f->home == BURIN_HOME_HANDLE || (in_bytes && base->is_arrayed);
    const unsigned room = f->home == BURIN_HOME_DEVICE ? 64 : 32;
    uint64_t offset = 0;
    if (f->op != BURIN_OP_DEREF) {
        /* SPIR-V allows no step from one block to another. */
        const bool is_lone = f->home == BURIN_HOME_BYTES &&
                             burin_is_decorated(x->m, repr->type, BURIN_DECORATION_BLOCK);
        *next++ = step_by(x, burin_operand(x, f, 1), is_lone,
                          in_bytes ? base->repr->stride : repr->size, room);
    }
    for (uint32_t i = f->op == BURIN_OP_DEREF ? 1 : 2; i < f->count; i++) {
        const burin_repr *element = burin_member_repr(x, repr, 0);
        const burin_fact *index = burin_operand(x, f, i);
        uint32_t member = 0;
        layout.offset = 0;
        if (repr->members && burin_known_index(x->m, f->args[i], &member) &&
            member < repr->length) {
            in_descriptors = false;
            layout = burin_member_layout(x, repr, layout, member);
            offset += in_bytes ? layout.offset : repr->members[member].first_cell;
            element = burin_member_repr(x, repr, member);
        } else if (repr->members || !element) {
            offset = 0;
            break;
        } else if (in_descriptors) {
            const uint64_t each = element->members || !element->length ? 1 : element->length;
            *next++ = step_by(x, index, repr->length, each << 32, 32 + BURIN_ITEM_BITS);
        } else {
            const uint64_t stride =
                in_bytes ? burin_member_layout(x, repr, layout, 1).offset : element->size;
            *next = step_by(x, index, repr->length || room == 64 ? repr->length : UINT32_MAX,
                            stride, room);
            next->offset = offset;
            next->has_end = !repr->length && f->home == BURIN_HOME_BYTES &&
                            x->inputs->ends_arrays && !burin_assumes(x, BURIN_DID_BOUNDS_CHECKS);
            next++;
        }
        repr = element;
    }
    *next = (step){.offset = offset};
}

bool burin_is_constant_pointer(const burin_machine *x, const burin_fact *f)
{
    bool is_constant = burin_operand(x, f, 0)->is_constant;
    for (const step *s = f->steps; s->index; s++)
        is_constant &= s->index->is_constant && !s->has_end;
    return is_constant;
}

burin_handler *burin_pointer_handler(burin_machine *x, const burin_fact *f)
{
    const bool is_chain = f->op == BURIN_OP_DEREF || f->op == BURIN_OP_PTR_ACCESS_CHAIN ||
                          f->op == BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN;
    if (!is_chain || !f->pointee || !burin_operand(x, f, 0)->pointee)
        return NULL;
    step *steps = burin_arena_allocate(x->inputs->arena, f->count + 1, sizeof *steps);
    if (!steps)
        return NULL;
    plan_steps(x, f, steps);
    x->facts[f->ref].steps = steps;
    return steps[0].index && !steps[0].has_end && !steps[1].index ? follow_index : follow_chain;
}
