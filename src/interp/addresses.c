/* Loads, stores and atomics at machine level, and conversions with their own rounding. Shared and
 * scratch memory start undefined, and end where the module says. */
#include "interp/lowered.h"
#include "interp/memory.h"
#include "interp/stages.h"

#include <math.h>

enum { ROW_BYTES = 16, TAG_SHIFT = 62, TAG_SHARED = 1, TAG_SCRATCH = 2 };

/* The indices of one access. */
typedef struct access {
    unsigned mode;
    uint32_t source; /* Of its offset. */
    const burin_fact *data;
    uint32_t base, align, align_offset, range_base, range;
    bool wraps;
} access;

static access access_of(const burin_machine *x, const burin_fact *f)
{
    const burin_module *m = x->m;
    const uint32_t source = burin_offset_source(f->op);
    return (access){burin_intrinsic_mode(f->op),
                    source,
                    f->repr ? f : burin_operand(x, f, source + 1),
                    burin_index(m, f->ref, BURIN_INDEX_BASE),
                    burin_index(m, f->ref, BURIN_INDEX_ALIGN),
                    burin_index(m, f->ref, BURIN_INDEX_ALIGN_OFFSET),
                    burin_index(m, f->ref, BURIN_INDEX_RANGE_BASE),
                    burin_index(m, f->ref, BURIN_INDEX_RANGE),
                    burin_index(m, f->ref, BURIN_INDEX_ACCESS) & BURIN_ACCESS_WRAPS};
}

static burin_cell address_of(const burin_machine *x, const burin_fact *value, uint64_t lane)
{
    const burin_cell low = burin_get(x, value, lane, 0);
    const burin_cell high = value->size > 1 ? burin_get(x, value, lane, 1) : burin_known(0);
    return (burin_cell){low.bits | high.bits << 32, low.unknown | high.unknown};
}

/* Returns how many bytes the space has. */
static uint64_t find_space(const burin_machine *x, const burin_fact *f, const access *how,
                           uint64_t lane, burin_place *place)
{
    const burin_fact *first = burin_operand(x, f, 0);
    const uint64_t start = address_of(x, first, lane).bits;
    switch (how->mode) {
    case BURIN_MODE_PRIVATE:
        place->space.kind = BURIN_SPACE_SCRATCH;
        return UINT32_MAX;
    case BURIN_MODE_SHARED:
        place->space = (burin_space){BURIN_SPACE_SHARED, (uint16_t)x->stage, 0, x->group};
        return x->lowered.shared_size;
    case BURIN_MODE_LOCAL:
        place->space = (burin_space){BURIN_SPACE_SCRATCH, (uint16_t)x->stage, x->subgroup->serial,
                                     (uint32_t)lane};
        return x->lowered.scratch_size;
    case BURIN_MODE_OTHER: {
        const burin_place payload = burin_payload_start(x);
        place->space = payload.space;
        place->address += payload.address;
        return payload.address + x->lowered.payload_size;
    }
    case BURIN_MODE_PUSH:
        place->space.kind = BURIN_SPACE_PUSH;
        break;
    case BURIN_MODE_GLOBAL:
        if (!burin_find_window(x, start + place->address,
                               first->size == 1 && first->repr->format.bits == 32, place))
            burin_find_device_place(x->inputs, start + place->address, place);
        break;
    default:
        place->space = burin_descriptor_space(x, (uint32_t)start);
        break;
    }
    return burin_extent_of(x, place->space);
}

/* Finds the place of one lane's access. Returns NULL, or else why it is out of bounds. */
static const char *locate(const burin_machine *x, const burin_fact *f, const access *how,
                          uint64_t lane, burin_place *place)
{
    const burin_cell offset = burin_source_cell(x, f, how->source, lane);
    const uint64_t size = (uint64_t)how->data->size * burin_scalar_bytes(how->data->repr->scalar);
    *place = (burin_place){.address = offset.bits + how->base, .scalar = how->data->repr->scalar};
    if (f->op == BURIN_OP_LOAD_UBO_ROW)
        place->address = place->address * ROW_BYTES +
                         UINT64_C(4) * burin_index(x->m, f->ref, BURIN_INDEX_COMPONENT);
    place->address &= how->wraps ? UINT32_MAX : UINT64_MAX;
    if (offset.unknown || address_of(x, burin_operand(x, f, 0), lane).unknown)
        return "at an undefined address";
    const uint64_t extent = find_space(x, f, how, lane, place);
    if (extent < size || place->address > extent - size)
        return "beyond the end of its memory";
    if (how->range && (place->address < how->range_base ||
                       place->address + size > (uint64_t)how->range_base + how->range))
        return "outside the range that it states";
    /* An invented pointer need not have the alignment that the shader states. */
    if (how->align && place->space.kind != BURIN_SPACE_DEVICE &&
        place->address % how->align != how->align_offset)
        return "at an address that is not aligned as it states";
    return NULL;
}

static burin_place nth(burin_place place, uint32_t index)
{
    place.address += (uint64_t)index * burin_scalar_bytes(place.scalar);
    return place;
}

static void load(burin_machine *x, const burin_fact *f)
{
    const access how = access_of(x, f);
    burin_for_active(lane, x) {
        burin_place place;
        const char *fault = locate(x, f, &how, lane, &place);
        for (uint32_t k = 0; k < f->size; k++) {
            burin_cell cell = BURIN_UNDEFINED;
            if (!fault && how.mode != BURIN_MODE_PRIVATE)
                cell = burin_observe(x->inputs, x->trace, nth(place, k));
            else if (!fault &&
                     burin_shadow_memory_read(&x->lowered.constants, nth(place, k), &cell))
                cell.unknown &= burin_scalar_mask(place.scalar);
            burin_put(x, f, lane, k, cell);
        }
        if (fault)
            burin_fault(x, f, lane, BURIN_OUT_OF_BOUNDS_LOAD, fault);
    }
}

static bool is_helper(const burin_machine *x, uint64_t lane)
{
    return x->subgroup->helpers >> lane & 1;
}

static void store(burin_machine *x, const burin_fact *f)
{
    const access how = access_of(x, f);
    burin_for_writers(lane, x) {
        burin_place place;
        if (is_helper(x, lane) && how.mode != BURIN_MODE_LOCAL)
            continue;
        const char *fault = locate(x, f, &how, lane, &place);
        if (fault)
            burin_fault(x, f, lane, BURIN_OUT_OF_BOUNDS_STORE, fault);
        for (uint32_t k = 0; !fault && k < how.data->size; k++)
            burin_shadow_memory_write(&x->trace->written, x->inputs->arena, nth(place, k),
                                      burin_get(x, how.data, lane, k), 0);
    }
}

static burin_cell updated(burin_machine *x, const burin_fact *f, uint64_t lane, uint32_t k,
                          burin_cell old)
{
    static const burin_op combinations[] = {
        BURIN_OP_IADD, BURIN_OP_SMIN, BURIN_OP_UMIN, BURIN_OP_SMAX, BURIN_OP_UMAX, BURIN_OP_IAND,
        BURIN_OP_IOR,  BURIN_OP_IXOR, BURIN_OP_FADD, BURIN_OP_NMIN, BURIN_OP_NMAX};
    const uint32_t source = burin_offset_source(f->op) + 1;
    const burin_cell value = burin_get(x, burin_operand(x, f, source), lane, k);
    const burin_fact *expected = burin_operand(x, f, source + 1);
    const uint32_t operation = burin_index(x->m, f->ref, BURIN_INDEX_OPERATION);
    if (!expected->size)
        return operation < BURIN_ATOMIC_EXCHANGE
                   ? burin_combine(x, f, combinations[operation], f->repr, old, value)
                   : value;
    const burin_cell wanted = burin_get(x, expected, lane, k);
    return old.unknown || wanted.unknown ? BURIN_UNDEFINED : old.bits == wanted.bits ? value : old;
}

void burin_update_atomically(burin_machine *x, const burin_fact *f, uint64_t lane,
                             const burin_place *place)
{
    const uint32_t operation = burin_index(x->m, f->ref, BURIN_INDEX_OPERATION);
    const bool writes = operation != BURIN_ATOMIC_LOAD && !is_helper(x, lane);
    burin_fill(burin_cells(x, f, lane), f->size, BURIN_UNDEFINED);
    if (!place)
        burin_fault(x, f, lane, writes ? BURIN_OUT_OF_BOUNDS_STORE : BURIN_OUT_OF_BOUNDS_LOAD,
                    "atomically, at no proper place");
    for (uint32_t k = 0; place && k < f->size; k++) {
        const burin_cell old = operation == BURIN_ATOMIC_STORE
                                   ? BURIN_UNDEFINED
                                   : burin_observe(x->inputs, x->trace, nth(*place, k));
        if (writes)
            burin_shadow_memory_write(&x->trace->written, x->inputs->arena, nth(*place, k),
                                      updated(x, f, lane, k, old), 0);
        if (writes || operation == BURIN_ATOMIC_LOAD)
            burin_put(x, f, lane, k, old);
    }
}

static void atomic(burin_machine *x, const burin_fact *f)
{
    const access how = access_of(x, f);
    burin_for_writers(lane, x) {
        burin_place place;
        burin_update_atomically(x, f, lane, locate(x, f, &how, lane, &place) ? NULL : &place);
    }
}

static void test_tag(burin_machine *x, const burin_fact *f)
{
    const uint32_t modes = burin_index(x->m, f->ref, BURIN_INDEX_MODES);
    burin_for_active(lane, x) {
        const burin_cell address = address_of(x, burin_operand(x, f, 0), lane);
        const uint64_t tag = address.bits >> TAG_SHIFT;
        const unsigned own = tag == TAG_SHARED    ? BURIN_MODE_SHARED
                             : tag == TAG_SCRATCH ? BURIN_MODE_LOCAL | BURIN_MODE_PRIVATE
                                                  : BURIN_MODE_GLOBAL;
        burin_put(x, f, lane, 0,
                  address.unknown ? BURIN_UNDEFINED : burin_known((own & modes) != 0));
    }
}

static burin_cell to_integer(burin_scalar to, double real, unsigned how, bool may_wrap)
{
    const bool is_signed = burin_scalar_class(to) == BURIN_CLASS_SINT;
    const double limit = ldexp(1, 8 * (int)burin_scalar_bytes(to) - is_signed);
    const double min = is_signed ? -limit : 0;
    const double whole = how & BURIN_CONVERT_TO_ZERO ? trunc(real)
                         : how & BURIN_CONVERT_UP    ? ceil(real)
                         : how & BURIN_CONVERT_DOWN  ? floor(real)
                         : isinf(real)               ? real
                                                     : real - remainder(real, 1);
    if (how & BURIN_CONVERT_SATURATE)
        return burin_known(isnan(real)      ? 0
                           : whole >= limit ? burin_scalar_mask(to) >> is_signed
                                            : burin_from_real(to, fmax(whole, min)));
    return may_wrap || (whole >= min && whole < limit) ? burin_known(burin_from_real(to, whole))
                                                       : BURIN_UNDEFINED;
}

/* Converts with a given rounding mode, which is at most one ULP from rounding to nearest. */
static burin_cell to_float(burin_scalar to, double real, unsigned how)
{
    const uint64_t nearest = burin_from_real(to, real);
    const double excess = fabs(burin_to_real(to, nearest)) - fabs(real);
    const bool grows = how & (signbit(real) ? BURIN_CONVERT_DOWN : BURIN_CONVERT_UP);
    const bool shrinks =
        !grows && how & (BURIN_CONVERT_TO_ZERO | BURIN_CONVERT_UP | BURIN_CONVERT_DOWN);
    return burin_known(nearest + (grows && excess < 0) - (shrinks && excess > 0));
}

static void convert(burin_machine *x, const burin_fact *f)
{
    const burin_fact *source = burin_operand(x, f, 0);
    const unsigned how = burin_index(x->m, f->ref, BURIN_INDEX_CONVERSION);
    const burin_scalar from = source->repr->scalar;
    const burin_scalar to = f->repr->scalar;
    burin_for_active(lane, x)
        for (uint32_t k = 0; k < f->size; k++) {
            const burin_cell cell = burin_get(x, source, lane, k);
            const double real = burin_to_real(from, cell.bits);
            const burin_cell result =
                burin_scalar_class(to) == BURIN_CLASS_FLOAT
                    ? to_float(to, real, how)
                    : to_integer(to, real, how, burin_scalar_class(from) != BURIN_CLASS_FLOAT);
            burin_put(x, f, lane, k, cell.unknown ? BURIN_UNDEFINED : result);
        }
}

/* A double must hold the source exactly. */
static bool can_convert(const burin_machine *x, const burin_fact *f)
{
    const burin_type_info from = burin_value_info(x->m, f->args[0]);
    const burin_type_info to = burin_value_info(x->m, f->ref);
    return (from.kind == BURIN_CLASS_FLOAT || (burin_is_integer(from) && from.bits < 64)) &&
           (to.kind == BURIN_CLASS_FLOAT || burin_is_integer(to));
}

burin_handler *burin_address_handler(burin_machine *x, const burin_fact *f)
{
    if (f->op == BURIN_OP_CONVERT)
        return can_convert(x, f) ? convert : NULL;
    if (f->op == BURIN_OP_ADDRESS_IS)
        return test_tag;
    const bool has_payload = burin_is_task_model(x->model) || burin_is_mesh_model(x->model);
    if (!burin_is_memory_intrinsic(f->op) ||
        (burin_intrinsic_mode(f->op) == BURIN_MODE_OTHER && !has_payload))
        return NULL;
    return !f->repr ? store : burin_is(x->m, f->ref, BURIN_ELIMINABLE) ? load : atomic;
}
