/* Executes pointer arithmetic, loads, stores and atomics. An out-of-bounds index makes the pointer
 * invalid, and the fault is reported when that pointer is used. */
#include "analysis/pointers.h"
#include "interp/lowered.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The `unknown` mask of an out-of-bounds pointer. Its `bits` then hold the index. */
#define OUT_OF_RANGE (UINT64_MAX - 1)

enum { ATOMIC_VALUE = 3, SWAP_VALUE = 4, SWAP_COMPARAND = 5, INVENTED_BYTES = 1024 };

burin_cell *burin_variable_cells(const burin_machine *x, const burin_fact *variable, uint64_t lane)
{
    if (variable->home == BURIN_HOME_SHARED)
        return x->shared + variable->first_cell;
    return x->subgroup->registers + (size_t)variable->first_cell * x->lanes +
           lane * variable->pointee->size;
}

void burin_initialize(burin_machine *x, const burin_fact *variable, uint64_t lane)
{
    burin_cell *cells = burin_variable_cells(x, variable, lane);
    if (variable->count)
        memcpy(cells, burin_operand(x, variable, 0)->constant,
               variable->pointee->size * sizeof *cells);
    else
        burin_fill(cells, variable->pointee->size, BURIN_UNDEFINED);
}

static void declare(burin_machine *x, const burin_fact *f)
{
    const uint32_t size = f->pointee->size;
    const uint64_t active = x->subgroup->active;
    if (!active)
        return;
    const unsigned first = burin_first_lane(active);
    burin_initialize(x, f, first);
    burin_copy_lanes(burin_variable_cells(x, f, 0), size, burin_variable_cells(x, f, first), 0,
                     size, active & (active - 1));
}

static const burin_used_variable *variable_of(const burin_machine *x, uint64_t descriptor)
{
    static const burin_used_variable none = {0};
    uint64_t index = descriptor >> BURIN_ITEM_BITS;
    return index < x->variables.count ? &x->variables.items[index] : &none;
}

burin_ref burin_descriptor_variable(const burin_machine *x, uint64_t descriptor)
{
    return variable_of(x, descriptor)->ref;
}

burin_space burin_descriptor_space(const burin_machine *x, uint64_t descriptor)
{
    burin_space space = variable_of(x, descriptor)->space;
    space.item = space.kind == BURIN_SPACE_SHARED
                     ? x->group
                     : space.item + (uint32_t)burin_truncate_bits(descriptor, BURIN_ITEM_BITS);
    return space;
}

uint64_t burin_bound_buffer_size(const burin_machine *x, burin_space space)
{
    const burin_resource *resource = burin_find_resource(x->inputs, space);
    if (resource || !x->inputs->invents)
        return resource ? resource->size : 0;
    for (uint32_t i = 0; !x->inputs->finds_ends && i < x->inputs->ends.count; i++)
        if (burin_same_space(x->inputs->ends.items[i].space, space))
            return x->inputs->ends.items[i].size;
    uint64_t hash = burin_mix_space(x->inputs->seed, space);
    return ((uint64_t)INVENTED_BYTES << x->inputs->seed % 5) + 16 * (hash % 32);
}

/* An invented buffer has no end, unless a module checks for one. */
uint64_t burin_extent_of(const burin_machine *x, burin_space space)
{
    const bool ends = !x->inputs->invents || burin_find_resource(x->inputs, space) ||
                      (space.kind == BURIN_SPACE_BUFFER &&
                       (x->inputs->ends_buffers || burin_assumes(x, BURIN_DID_BOUNDS_CHECKS)));
    return ends && space.kind != BURIN_SPACE_SHARED ? burin_bound_buffer_size(x, space)
                                                    : UINT64_MAX;
}

/* Advances each active lane's pointer by its index. `length` is the number of elements, or 0 if
 * unbounded. A pointer must still fit in its lowest `room` bits. */
static void advance(const burin_machine *x, const burin_fact *f, const burin_fact *indices,
                    uint64_t length, uint64_t stride, unsigned room)
{
    burin_cell *pointers = burin_cells(x, f, 0);
    const burin_cell *steps = indices->size ? burin_cells(x, indices, 0) : &BURIN_UNDEFINED;
    const size_t lane_stride = burin_lane_stride(indices);
    const uint64_t width = UINT64_C(8) * burin_scalar_bytes(burin_scalar_of(indices));
    burin_for_active(lane, x) {
        burin_cell *pointer = &pointers[lane];
        burin_cell index = steps[lane * lane_stride];
        index.bits = burin_sign_extend(index.bits, width);
        uint64_t moved = pointer->bits + index.bits * stride;
        if (pointer->unknown)
            continue;
        if (index.unknown)
            *pointer = BURIN_UNDEFINED;
        else if ((length && index.bits >= length) ||
                 burin_unsigned_shift_right(moved ^ pointer->bits, room))
            *pointer = (burin_cell){index.bits, OUT_OF_RANGE};
        else
            pointer->bits = moved;
    }
}

/* Each pointer, plus `fixed`, leads to an element of a runtime array, which must be one of those
 * that array_length counts. */
static void check_array_end(const burin_machine *x, const burin_fact *f, const burin_fact *indices,
                            uint64_t fixed, uint64_t stride)
{
    burin_for_active(lane, x) {
        burin_cell *pointer = burin_cells(x, f, lane);
        if (pointer->unknown)
            continue;
        const burin_space space = burin_descriptor_space(x, pointer->bits >> 32);
        const uint64_t end = (pointer->bits & UINT32_MAX) + fixed + stride;
        if (end > burin_bound_buffer_size(x, space))
            *pointer = (burin_cell){burin_get_signed(x, indices, lane, 0).bits, OUT_OF_RANGE};
        else if (x->inputs->finds_ends)
            burin_reach_in_buffer(x->inputs, space, end);
    }
}

static void step_into(const burin_machine *x, const burin_fact *f, uint32_t first)
{
    const burin_fact *base = burin_operand(x, f, 0);
    const burin_repr *repr = base->pointee;
    burin_layout layout = base->layout;
    bool in_bytes = f->home == BURIN_HOME_BYTES || f->home == BURIN_HOME_DEVICE;
    bool in_descriptors = f->home == BURIN_HOME_HANDLE || (in_bytes && base->is_arrayed);
    unsigned room = f->home == BURIN_HOME_DEVICE ? 64 : 32;
    uint64_t fixed = 0;
    for (uint32_t i = first; i < f->count; i++) {
        uint32_t member = 0;
        layout.offset = 0;
        if (repr->members && burin_known_index(x->m, f->args[i], &member) &&
            member < repr->length) {
            in_descriptors = false;
            layout = burin_member_layout(x, repr, layout, member);
            fixed += in_bytes ? layout.offset : repr->members[member].first_cell;
        } else if (repr->members || !burin_member_repr(x, repr, 0)) {
            return;
        } else if (in_descriptors) {
            const burin_repr *element = burin_member_repr(x, repr, 0);
            uint64_t each = element->members || !element->length ? 1 : element->length;
            advance(x, f, burin_operand(x, f, i), repr->length, each << 32, 32 + BURIN_ITEM_BITS);
        } else {
            const uint64_t stride = in_bytes ? burin_member_layout(x, repr, layout, 1).offset
                                             : burin_first_cell_of(x, repr, 1);
            advance(x, f, burin_operand(x, f, i),
                    repr->length || room == 64 ? repr->length : UINT32_MAX, stride, room);
            if (!repr->length && f->home == BURIN_HOME_BYTES && x->inputs->ends_arrays &&
                !burin_assumes(x, BURIN_DID_BOUNDS_CHECKS))
                check_array_end(x, f, burin_operand(x, f, i), fixed, stride);
        }
        repr = burin_member_repr(x, repr, member);
    }
    burin_cell *pointers = burin_cells(x, f, 0);
    burin_for_mask(lane, fixed ? x->subgroup->active : 0)
        pointers[lane].bits += pointers[lane].unknown ? 0 : fixed;
}

static void deref(burin_machine *x, const burin_fact *f)
{
    const burin_fact *base = burin_operand(x, f, 0);
    burin_copy_value(x, f, base, x->subgroup->active);
    if (f->op != BURIN_OP_DEREF) {
        bool in_bytes = f->home == BURIN_HOME_BYTES || f->home == BURIN_HOME_DEVICE;
        /* SPIR-V allows no step from one block to another. */
        bool is_lone = f->home == BURIN_HOME_BYTES &&
                       burin_is_decorated(x->m, base->pointee->type, BURIN_DECORATION_BLOCK);
        advance(x, f, burin_operand(x, f, 1), is_lone,
                in_bytes ? base->repr->stride : base->pointee->size,
                f->home == BURIN_HOME_DEVICE ? 64 : 32);
    }
    step_into(x, f, f->op == BURIN_OP_DEREF ? 1 : 2);
}

/* What one lane's pointer leads to: cells, or else a place. */
typedef struct target {
    burin_cell *cells;
    burin_place place;
    burin_ref variable;
} target;

/* Returns the private or shared variable that holds all that a pointer leads to, or NULL. */
static inline const burin_fact *variable_at(const burin_machine *x, const burin_fact *pointer,
                                            uint64_t bits)
{
    const burin_fact *variable = &x->facts[bits >> 32 < x->m->count ? bits >> 32 : 0];
    if (variable->op != BURIN_OP_VAR || variable->home != pointer->home ||
        (bits & UINT32_MAX) + pointer->pointee->size > variable->pointee->size)
        return NULL;
    return variable;
}

static inline bool find_cells(const burin_machine *x, const burin_fact *pointer, uint64_t lane,
                              uint64_t bits, target *found)
{
    const burin_fact *variable = variable_at(x, pointer, bits);
    if (!variable)
        return false;
    found->cells = burin_variable_cells(x, variable, lane) + (bits & UINT32_MAX);
    return true;
}

static bool is_inside(const burin_machine *x, const burin_fact *pointer, const target *found)
{
    const uint64_t extent = burin_extent_of(x, found->place.space);
    for (uint32_t k = 0; extent != UINT64_MAX && k < pointer->pointee->size; k++) {
        burin_piece piece = pointer->pieces[k];
        if (found->place.address + piece.at + burin_scalar_bytes(piece.scalar) > extent)
            return false;
    }
    return true;
}

static bool find_target(const burin_machine *x, const burin_fact *pointer, uint64_t lane,
                        target *found)
{
    burin_cell at = *burin_cells(x, pointer, lane);
    *found = (target){0};
    if (at.unknown)
        return false;
    switch (pointer->home) {
    case BURIN_HOME_PRIVATE:
    case BURIN_HOME_SHARED:
        return find_cells(x, pointer, lane, at.bits, found);
    case BURIN_HOME_BYTES:
        found->variable = burin_descriptor_variable(x, at.bits >> 32);
        found->place.space = burin_descriptor_space(x, at.bits >> 32);
        found->place.address = at.bits & UINT32_MAX;
        return is_inside(x, pointer, found);
    case BURIN_HOME_DEVICE:
        burin_find_device_place(x->inputs, at.bits, &found->place);
        return is_inside(x, pointer, found);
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
    uint64_t size = burin_bound_buffer_size(x, space);
    if (x->trace->faults)
        detail[0] = '\0';
    else if (at.unknown == OUT_OF_RANGE)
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

/* Returns true if the read did nothing else, and so would give any other lane the same. */
static bool read_through(burin_machine *x, const burin_fact *f, const burin_fact *pointer,
                         uint64_t lane, burin_cell *cells)
{
    target found;
    uint32_t size = pointer->pointee->size;
    if (!find_target(x, pointer, lane, &found)) {
        report_out_of_bounds(x, f, pointer, lane, &found, BURIN_OUT_OF_BOUNDS_LOAD);
        burin_fill(cells, size, BURIN_UNDEFINED);
        return false;
    }
    for (uint32_t k = 0; k < size; k++)
        cells[k] = found.cells ? found.cells[k]
                               : burin_observe(x->inputs, x->trace,
                                               piece_place(&found, pointer->pieces[k]));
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

/* Returns the private variable that a pointer leads into, if it leads to the same place in every
 * active lane, and sets `cells` to that place in lane 0. Otherwise returns NULL. */
static const burin_fact *common_variable(const burin_machine *x, const burin_fact *pointer,
                                         burin_cell **cells)
{
    const uint64_t active = x->subgroup->active;
    if (pointer->home != BURIN_HOME_PRIVATE || !active)
        return NULL;
    const burin_cell *pointers = burin_cells(x, pointer, 0);
    const uint64_t bits = burin_cells(x, pointer, burin_first_lane(active))->bits;
    uint64_t differences = 0;
    burin_for_mask(lane, pointer->constant ? 1 : active)
        differences |= (pointers[lane].bits ^ bits) | pointers[lane].unknown;
    const burin_fact *variable = differences ? NULL : variable_at(x, pointer, bits);
    if (variable)
        *cells = burin_variable_cells(x, variable, 0) + (bits & UINT32_MAX);
    return variable;
}

static void load(burin_machine *x, const burin_fact *f)
{
    const burin_fact *pointer = burin_operand(x, f, 0);
    burin_cell *cells = NULL;
    const burin_fact *variable = common_variable(x, pointer, &cells);
    const uint32_t size = f->size;
    burin_cell *results = burin_cells(x, f, 0);
    if (variable) {
        burin_copy_lanes(results, size, cells, variable->pointee->size, size, x->subgroup->active);
        return;
    }

    const burin_cell *pointers = burin_cells(x, pointer, 0);
    const size_t stride = burin_lane_stride(pointer);
    const bool is_in_cells =
        (pointer->home == BURIN_HOME_PRIVATE || pointer->home == BURIN_HOME_SHARED) &&
        !has_hazards(x, pointer, 0);
    const burin_cell *last = NULL; /* What has been read through `last_bits`. */
    uint64_t last_bits = 0;
    burin_for_active(lane, x) {
        const burin_cell at = pointers[lane * stride];
        burin_cell *result = results + lane * size;
        const burin_cell *from = at.bits == last_bits && !at.unknown ? last : NULL;
        target found;
        if (is_in_cells && !at.unknown && find_cells(x, pointer, lane, at.bits, &found))
            from = found.cells;
        for (uint32_t k = 0; from && k < size; k++)
            result[k] = from[k];
        if (!from) {
            last = read_through(x, f, pointer, lane, result) ? result : NULL;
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
    const burin_fact *value = burin_operand(x, f, f->op == BURIN_OP_STORE ? 1 : ATOMIC_VALUE);
    const burin_fact *pointer = burin_operand(x, f, 0);
    burin_cell *cells = NULL;
    const burin_fact *variable = common_variable(x, pointer, &cells);
    if (variable) {
        burin_copy_lanes(cells, variable->pointee->size, burin_cells(x, value, 0),
                         burin_lane_stride(value), value->size, x->subgroup->active);
        return;
    }
    burin_for_writers(lane, x)
        burin_write_through(x, f, pointer, lane, burin_cells(x, value, lane));
}

static void copy_memory(burin_machine *x, const burin_fact *f)
{
    const burin_fact *source = burin_operand(x, f, 1);
    if (!burin_reserve(x->inputs->arena, x->spare, source->pointee->size + 1))
        return;
    burin_for_writers(lane, x) {
        x->trace->steps += source->pointee->size / 4;
        read_through(x, f, source, lane, x->spare.items);
        burin_write_through(x, f, burin_operand(x, f, 0), lane, x->spare.items);
    }
}

static const struct {
    burin_op atomic, combines;
} atomics[] = {
    {BURIN_OP_ATOMIC_IADD, BURIN_OP_IADD},
    {BURIN_OP_ATOMIC_ISUB, BURIN_OP_ISUB},
    {BURIN_OP_ATOMIC_IINCREMENT, BURIN_OP_IADD},
    {BURIN_OP_ATOMIC_IDECREMENT, BURIN_OP_ISUB},
    {BURIN_OP_ATOMIC_SMIN, BURIN_OP_SMIN},
    {BURIN_OP_ATOMIC_UMIN, BURIN_OP_UMIN},
    {BURIN_OP_ATOMIC_SMAX, BURIN_OP_SMAX},
    {BURIN_OP_ATOMIC_UMAX, BURIN_OP_UMAX},
    {BURIN_OP_ATOMIC_AND, BURIN_OP_IAND},
    {BURIN_OP_ATOMIC_OR, BURIN_OP_IOR},
    {BURIN_OP_ATOMIC_XOR, BURIN_OP_IXOR},
    {BURIN_OP_ATOMIC_FADD_EXT, BURIN_OP_FADD},
    {BURIN_OP_ATOMIC_FMIN_EXT, BURIN_OP_NMIN},
    {BURIN_OP_ATOMIC_FMAX_EXT, BURIN_OP_NMAX},
    {BURIN_OP_ATOMIC_EXCHANGE, BURIN_OP_COPY},
    {BURIN_OP_ATOMIC_COMPARE_EXCHANGE, BURIN_OP_SELECT},
};

static burin_op combination_of(burin_op atomic)
{
    for (size_t i = 0; i < sizeof atomics / sizeof *atomics; i++)
        if (atomics[i].atomic == atomic)
            return atomics[i].combines;
    return BURIN_OP_NONE;
}

static burin_cell updated(burin_machine *x, const burin_fact *f, uint64_t lane, uint32_t cell)
{
    burin_op op = combination_of(f->op);
    burin_cell old = burin_get(x, f, lane, cell);
    if (op == BURIN_OP_SELECT) {
        burin_cell expected = burin_get(x, burin_operand(x, f, SWAP_COMPARAND), lane, cell);
        if (old.unknown || expected.unknown)
            return BURIN_UNDEFINED;
        return old.bits == expected.bits ? burin_get(x, burin_operand(x, f, SWAP_VALUE), lane, cell)
                                         : old;
    }
    burin_cell value = f->count > ATOMIC_VALUE
                           ? burin_get(x, burin_operand(x, f, ATOMIC_VALUE), lane, cell)
                           : burin_known(1);
    return op == BURIN_OP_COPY ? value : burin_combine(x, f, op, f->repr, old, value);
}

static void atomic(burin_machine *x, const burin_fact *f)
{
    const burin_fact *pointer = burin_operand(x, f, 0);
    burin_for_writers(lane, x) {
        burin_cell fresh[BURIN_MAX_COMPONENTS] = {0};
        read_through(x, f, pointer, lane, burin_cells(x, f, lane));
        for (uint32_t k = 0; k < f->size; k++)
            fresh[k] = updated(x, f, lane, k);
        burin_write_through(x, f, pointer, lane, fresh);
        if (x->subgroup->helpers >> lane & 1)
            burin_fill(burin_cells(x, f, lane), f->size, BURIN_UNDEFINED);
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
    x->facts[pointer->ref].pieces = burin_lay_out(x, pointer->pointee, pointer->layout);
    return pointer->pieces != NULL;
}

/* Returns `handler` if the first operand points to a value of this type, and otherwise NULL. */
static burin_handler *access_handler(burin_machine *x, const burin_fact *f, const burin_fact *value,
                                     burin_handler *handler)
{
    const burin_fact *pointer = burin_operand(x, f, 0);
    return burin_plan_access(x, pointer) && pointer->pointee == value->repr ? handler : NULL;
}

burin_handler *burin_memory_handler(burin_machine *x, const burin_fact *f)
{
    const burin_fact *pointer = burin_operand(x, f, 0);
    switch (f->op) {
    case BURIN_OP_VAR:
        return declare;
    case BURIN_OP_DEREF:
    case BURIN_OP_PTR_ACCESS_CHAIN:
    case BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
        return f->pointee && pointer->pointee ? deref : NULL;
    case BURIN_OP_LOAD:
    case BURIN_OP_ATOMIC_LOAD:
        if (burin_built_in_of(x->m, f->args[0]) == BURIN_BUILT_IN_HELPER_INVOCATION &&
            burin_is_volatile(x->m, f->ref))
            return load_helper_status;
        return access_handler(x, f, f, pointer->home == BURIN_HOME_HANDLE ? load_handles : load);
    case BURIN_OP_STORE:
        return access_handler(x, f, burin_operand(x, f, 1), store);
    case BURIN_OP_ATOMIC_STORE:
        return access_handler(x, f, burin_operand(x, f, ATOMIC_VALUE), store);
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
        return !f->repr || f->size > BURIN_MAX_COMPONENTS || burin_op_table[f->op].signature ||
                       !combination_of(f->op)
                   ? NULL
                   : access_handler(x, f, f, atomic);
    }
}
