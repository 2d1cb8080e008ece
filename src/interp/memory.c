/* Executes loads and stores through pointers. */
#include "interp/memory.h"
#include "analysis/pointers.h"
#include "interp/lowered.h"

#include <inttypes.h>
#include <stdio.h>

/* What one lane's pointer leads to: cells, or else a place. */
typedef struct target {
    burin_cell *cells;
    burin_place place;
    burin_ref variable;
} target;

/* Returns the private or shared variable that a pointer leads into, or NULL if it is invalid. */
static inline const burin_fact *variable_of(const burin_machine *x, const burin_fact *pointer,
                                            burin_cell at)
{
    return at.unknown ? NULL : burin_variable_at(x, pointer, at.bits);
}

static bool is_inside(const burin_fact *pointer, const target *found, uint64_t extent)
{
    return extent == UINT64_MAX || !pointer->span || found->place.address + pointer->span <= extent;
}

static inline bool find_in_buffer(const burin_machine *x, const burin_fact *pointer, uint64_t bits,
                                  target *found)
{
    const burin_used_variable *variable = burin_variable_of(x, bits >> 32);
    found->variable = variable->ref;
    found->place.space = variable->space;
    found->place.space.item = burin_descriptor_space(x, bits >> 32).item;
    found->place.address = bits & UINT32_MAX;
    const bool is_first = variable->ref && found->place.space.item == variable->space.item;
    return is_inside(pointer, found,
                     is_first ? variable->extent : burin_extent_of(x, found->place.space));
}

static inline bool find_target(const burin_machine *x, const burin_fact *pointer, uint64_t lane,
                               target *found)
{
    burin_cell at = *burin_cells(x, pointer, lane);
    *found = (target){0};
    if (at.unknown)
        return false;
    switch (pointer->home) {
    case BURIN_HOME_PRIVATE:
    case BURIN_HOME_SHARED:
        if (!variable_of(x, pointer, at))
            return false;
        found->cells =
            burin_variable_cells(x, variable_of(x, pointer, at), lane) + (at.bits & UINT32_MAX);
        return true;
    case BURIN_HOME_BYTES:
        return find_in_buffer(x, pointer, at.bits, found);
    case BURIN_HOME_DEVICE:
        burin_find_device_place(x->inputs, at.bits, &found->place);
        return is_inside(pointer, found, burin_extent_of(x, found->place.space));
    case BURIN_HOME_TEXEL:
        found->place = at.bits < x->texels.count ? x->texels.items[at.bits] : found->place;
        return at.bits < x->texels.count;
    default:
        return false;
    }
}

static void report_out_of_bounds(burin_machine *x, const burin_fact *f, const burin_fact *pointer,
                                 uint64_t lane, const target *found, burin_fault_kind kind)
{
    char detail[100] = "through an undefined pointer";
    burin_cell at = *burin_cells(x, pointer, lane);
    burin_space space = found->place.space;
    uint64_t size = x->trace->faults ? 0 : burin_bound_buffer_size(x, space);
    if (x->trace->faults)
        detail[0] = '\0';
    else if (at.unknown == BURIN_OUT_OF_RANGE)
        snprintf(detail, sizeof detail, "at index %" PRId64 ", which is out of range",
                 (int64_t)at.bits);
    else if (!at.unknown && pointer->home == BURIN_HOME_DEVICE)
        snprintf(detail, sizeof detail, "at the address 0x%" PRIx64 ", outside any buffer",
                 at.bits);
    else if (!at.unknown && space.kind == BURIN_SPACE_PUSH)
        snprintf(detail, sizeof detail, "at byte %" PRIu64 " of %" PRIu64 " of push constants",
                 found->place.address, size);
    else if (!at.unknown && pointer->home == BURIN_HOME_BYTES)
        snprintf(detail, sizeof detail,
                 "at byte %" PRIu64 " of set %u, binding %" PRIu32 ", which has %" PRIu64 " bytes",
                 found->place.address, space.set, space.binding, size);
    burin_fault(x, f, lane, kind, detail);
}

static burin_place piece_place(const target *found, burin_piece piece)
{
    return (burin_place){found->place.space, found->place.address + piece.at, piece.scalar};
}

/* Returns the place of cell `k`, for the checks of races and aliasing. */
static burin_place tracked_place(const burin_machine *x, const burin_fact *pointer,
                                 const target *found, uint32_t k)
{
    if (!found->cells)
        return piece_place(found, pointer->pieces[k]);
    const burin_space cells = {.kind = BURIN_SPACE_SHARED, .binding = 1, .item = x->group};
    return (burin_place){cells, (uint64_t)(found->cells - x->shared) + k, BURIN_U32};
}

/* Must check_hazards() see an access through this pointer to `variable`, which may be 0? */
static bool has_hazards(const burin_machine *x, const burin_fact *pointer, burin_ref variable)
{
    return pointer->home != BURIN_HOME_PRIVATE &&
           (x->run_options->races_are_undefined || x->facts[variable].aliases_restrict ||
            (pointer->home == BURIN_HOME_DEVICE && x->run_options->checks_guarantees));
}

/* `loaded` is what a read has just given, or NULL for a write. */
static void check_hazards(burin_machine *x, const burin_fact *f, const burin_fact *pointer,
                          uint64_t lane, const target *found, burin_cell *loaded)
{
    const burin_ref root =
        pointer->home == BURIN_HOME_DEVICE ? burin_root_of(x->m, pointer->ref) : found->variable;
    const bool is_plain = f->op == BURIN_OP_LOAD || f->op == BURIN_OP_COPY_MEMORY;
    for (uint32_t k = 0; k < pointer->pointee->size; k++) {
        const burin_place place = tracked_place(x, pointer, found, k);
        burin_check_aliasing(x, f, lane, root, place, !loaded);
        if (x->run_options->races_are_undefined && !loaded)
            burin_track_writer(x, lane, place);
        else if (x->run_options->races_are_undefined && is_plain && burin_is_racing(x, lane, place))
            loaded[k] = BURIN_UNDEFINED;
    }
}

bool burin_read_through(burin_machine *x, const burin_fact *f, const burin_fact *pointer,
                        uint64_t lane, burin_cell *cells)
{
    target found;
    uint32_t size = pointer->pointee->size;
    if (!find_target(x, pointer, lane, &found)) {
        report_out_of_bounds(x, f, pointer, lane, &found, BURIN_OUT_OF_BOUNDS_LOAD);
        burin_fill(cells, size, BURIN_UNDEFINED);
        return false;
    }
    if (found.cells)
        burin_copy_cells(cells, found.cells, size);
    const uint64_t start = found.place.address;
    for (uint32_t k = 0; !found.cells && k < size; k++) {
        found.place.address = start + pointer->pieces[k].at;
        found.place.scalar = pointer->pieces[k].scalar;
        cells[k] = burin_observe_at(x->inputs, x->trace, &found.place);
    }
    found.place.address = start;
    if (!has_hazards(x, pointer, found.variable))
        return pointer->home != BURIN_HOME_PRIVATE;
    check_hazards(x, f, pointer, lane, &found, cells);
    return false;
}

void burin_write_through(burin_machine *x, const burin_fact *f, const burin_fact *pointer,
                         uint64_t lane, const burin_cell *cells)
{
    target found;
    if (pointer->home != BURIN_HOME_PRIVATE && x->subgroup->helpers >> lane & 1)
        return;
    if (!find_target(x, pointer, lane, &found)) {
        report_out_of_bounds(x, f, pointer, lane, &found, BURIN_OUT_OF_BOUNDS_STORE);
        return;
    }
    for (uint32_t k = 0; k < pointer->pointee->size; k++) {
        if (found.cells)
            found.cells[k] = cells[k];
        else
            burin_shadow_memory_write(&x->trace->written, x->inputs->arena,
                                      piece_place(&found, pointer->pieces[k]), cells[k],
                                      found.variable);
    }
    if (has_hazards(x, pointer, found.variable))
        check_hazards(x, f, pointer, lane, &found, NULL);
}

/* Follows one lane's pointer after another into a private or shared variable. */
typedef struct cursor {
    uint64_t number; /* Of the variable that the last one led into, or UINT64_MAX. */
    uint64_t starts; /* How many of its cells the pointee can start at. */
    burin_register contents;
} cursor;

/* Returns NULL if the pointer is invalid. */
static inline burin_cell *cells_at(const burin_machine *x, const burin_fact *pointer, cursor *c,
                                   uint64_t slot)
{
    const burin_cell at = *burin_slot_cells(&pointer->value, slot);
    if (at.bits >> 32 != c->number || (at.bits & UINT32_MAX) >= c->starts || at.unknown) {
        const burin_fact *variable = variable_of(x, pointer, at);
        if (!variable)
            return NULL;
        *c = (cursor){at.bits >> 32, variable->pointee->size - pointer->pointee->size + UINT64_C(1),
                      variable->contents};
    }
    return burin_slot_cells(&c->contents, slot) + (at.bits & UINT32_MAX);
}

static void load_from_variable(burin_machine *x, const burin_fact *f)
{
    const burin_fact *pointer = &x->facts[f->args[0]];
    const bool is_plain = !has_hazards(x, pointer, 0);
    const uint64_t slot = x->subgroup->slot;
    cursor c = {.number = UINT64_MAX};
    burin_for_active(lane, x) {
        const burin_cell *from = is_plain ? cells_at(x, pointer, &c, slot + lane) : NULL;
        if (from)
            burin_copy_cells(burin_slot_cells(&f->value, slot + lane), from, f->size);
        else
            burin_read_through(x, f, pointer, lane, burin_cells(x, f, lane));
    }
}

static void load_from_place(burin_machine *x, const burin_fact *f)
{
    const burin_fact *pointer = &x->facts[f->args[0]];
    const uint64_t slot = x->subgroup->slot;
    const burin_cell *last = NULL; /* What has been read through `last_bits`. */
    uint64_t last_bits = 0;
    burin_for_active(lane, x) {
        const burin_cell at = *burin_slot_cells(&pointer->value, slot + lane);
        burin_cell *result = burin_slot_cells(&f->value, slot + lane);
        if (last && at.bits == last_bits && !at.unknown) {
            burin_copy_cells(result, last, f->size);
        } else {
            last = burin_read_through(x, f, pointer, lane, result) ? result : NULL;
            last_bits = at.bits;
        }
    }
}

static void load_helper_status(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x)
        burin_put(x, f, lane, 0, burin_known(x->subgroup->helpers >> lane & 1));
}

static void load_handles(burin_machine *x, const burin_fact *f)
{
    const burin_fact *pointer = burin_operand(x, f, 0);
    burin_for_active(lane, x) {
        burin_cell at = *burin_cells(x, pointer, lane);
        if (at.unknown)
            report_out_of_bounds(x, f, pointer, lane, &(target){0}, BURIN_OUT_OF_BOUNDS_LOAD);
        for (uint32_t k = 0; k < f->size; k++) {
            uint64_t descriptor = (at.bits >> 32) + k;
            burin_put(x, f, lane, k, (burin_cell){descriptor << 32 | descriptor, at.unknown});
        }
    }
}

static void store(burin_machine *x, const burin_fact *f)
{
    const burin_fact *value = &x->facts[f->args[f->op == BURIN_OP_STORE ? 1 : f->count - 1]];
    const burin_fact *pointer = &x->facts[f->args[0]];
    const bool is_plain = pointer->home == BURIN_HOME_PRIVATE ||
                          (pointer->home == BURIN_HOME_SHARED && !x->subgroup->helpers &&
                           !has_hazards(x, pointer, 0));
    const uint64_t slot = x->subgroup->slot;
    cursor c = {.number = UINT64_MAX};
    burin_for_writers(lane, x) {
        const burin_cell *from = burin_slot_cells(&value->value, slot + lane);
        burin_cell *to = is_plain ? cells_at(x, pointer, &c, slot + lane) : NULL;
        if (to)
            burin_copy_cells(to, from, value->size);
        else
            burin_write_through(x, f, pointer, lane, from);
    }
}

static void copy_memory(burin_machine *x, const burin_fact *f)
{
    const burin_fact *source = burin_operand(x, f, 1);
    if (!burin_reserve(x->inputs->arena, x->spare, source->pointee->size + 1))
        return;
    burin_for_writers(lane, x) {
        x->trace->steps += source->pointee->size / 4;
        burin_read_through(x, f, source, lane, x->spare.items);
        burin_write_through(x, f, burin_operand(x, f, 0), lane, x->spare.items);
    }
}

static void array_length(burin_machine *x, const burin_fact *f)
{
    const burin_fact *pointer = burin_operand(x, f, 0);
    uint32_t member = burin_literal_operand(x, f, 1);
    uint64_t stride = burin_member_repr(x, pointer->pointee, member)->stride;
    burin_for_active(lane, x) {
        burin_cell at = *burin_cells(x, pointer, lane);
        uint64_t start = (at.bits & UINT32_MAX) + pointer->pointee->members[member].layout.offset;
        uint64_t size = burin_bound_buffer_size(x, burin_descriptor_space(x, at.bits >> 32));
        uint64_t length = size > start && stride ? (size - start) / stride : 0;
        burin_put(x, f, lane, 0, at.unknown ? BURIN_UNDEFINED : burin_known(length));
    }
}

bool burin_plan_access(burin_machine *x, const burin_fact *pointer)
{
    if (!pointer->pointee || pointer->pointee->size > BURIN_MAX_CELLS)
        return false;
    if (pointer->pieces || pointer->home == BURIN_HOME_PRIVATE ||
        pointer->home == BURIN_HOME_SHARED)
        return true;
    burin_fact *planned = &x->facts[pointer->ref];
    planned->pieces = burin_lay_out(x, pointer->pointee, pointer->layout);
    for (uint32_t k = 0; planned->pieces && k < pointer->pointee->size; k++) {
        const burin_piece piece = planned->pieces[k];
        const uint64_t end = (uint64_t)piece.at + burin_scalar_bytes(piece.scalar);
        planned->span = end > planned->span ? end : planned->span;
    }
    return planned->pieces != NULL;
}

burin_handler *burin_access_handler(burin_machine *x, const burin_fact *f, const burin_fact *value,
                                    burin_handler *handler)
{
    const burin_fact *pointer = burin_operand(x, f, 0);
    return burin_plan_access(x, pointer) && pointer->pointee == value->repr ? handler : NULL;
}

static burin_handler *plan_load(burin_machine *x, const burin_fact *f)
{
    const burin_fact *pointer = burin_operand(x, f, 0);
    if (burin_built_in_of(x->m, f->args[0]) == BURIN_BUILT_IN_HELPER_INVOCATION &&
        burin_is_volatile(x->m, f->ref))
        return load_helper_status;
    if (pointer->home == BURIN_HOME_HANDLE)
        return burin_access_handler(x, f, f, load_handles);
    if (pointer->home != BURIN_HOME_PRIVATE && pointer->home != BURIN_HOME_SHARED)
        return burin_access_handler(x, f, f, load_from_place);
    if (!pointer->is_fixed)
        return burin_access_handler(x, f, f, load_from_variable);
    burin_add_move(x, f, (burin_move){&f->value, &pointer->contents, 0, 0, f->size});
    return burin_access_handler(x, f, f, burin_move_active);
}

static burin_handler *plan_store(burin_machine *x, const burin_fact *f, const burin_fact *value)
{
    const burin_fact *pointer = burin_operand(x, f, 0);
    if (!pointer->is_fixed)
        return burin_access_handler(x, f, value, store);
    burin_add_move(x, f, (burin_move){&pointer->contents, &value->value, 0, 0, value->size});
    return burin_access_handler(x, f, value, burin_move_active);
}

static void declare(burin_machine *x, const burin_fact *f)
{
    burin_initialize(x, f, x->subgroup->active);
}

burin_handler *burin_memory_handler(burin_machine *x, const burin_fact *f)
{
    const burin_fact *pointer = burin_operand(x, f, 0);
    switch (f->op) {
    case BURIN_OP_VAR:
        return declare;
    case BURIN_OP_LOAD:
    case BURIN_OP_ATOMIC_LOAD:
        return plan_load(x, f);
    case BURIN_OP_STORE:
        return plan_store(x, f, burin_operand(x, f, 1));
    case BURIN_OP_ATOMIC_STORE:
        return plan_store(x, f, burin_operand(x, f, f->count - 1));
    case BURIN_OP_COPY_MEMORY:
        return burin_plan_access(x, pointer) && burin_plan_access(x, burin_operand(x, f, 1))
                   ? copy_memory
                   : NULL;
    case BURIN_OP_ARRAY_LENGTH:
        return pointer->home == BURIN_HOME_BYTES && pointer->pointee->members &&
                       burin_literal_operand(x, f, 1) < pointer->pointee->length
                   ? array_length
                   : NULL;
    default:
        return NULL;
    }
}
