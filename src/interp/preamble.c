/* Executes the intrinsics of a preamble. Every invocation calls it, but only the first store to
 * each place counts, so a value that is not the same for the whole draw shows as a difference. */
#include "interp/machine.h"
#include "ir/intrinsics.h"

static burin_place place_of(const burin_machine *x, const burin_fact *f, const burin_fact *value,
                            uint32_t cell)
{
    const burin_scalar scalar = burin_scalar_of(value);
    const uint64_t base = burin_index(x->m, f->ref, BURIN_INDEX_BASE);
    return (burin_place){.address = base + (uint64_t)cell * burin_scalar_bytes(scalar),
                         .scalar = scalar};
}

static void store(burin_machine *x, const burin_fact *f)
{
    const burin_fact *value = burin_operand(x, f, 0);
    burin_for_active(lane, x)
        for (uint32_t k = 0; k < value->size; k++) {
            const burin_place place = place_of(x, f, value, k);
            burin_cell old = BURIN_UNDEFINED;
            if (place.address + burin_scalar_bytes(place.scalar) <= x->lowered.preamble_size &&
                !burin_shadow_memory_read(&x->lowered.preamble, place, &old))
                burin_shadow_memory_write(&x->lowered.preamble, x->inputs->arena, place,
                                          burin_get(x, value, lane, k), 0);
        }
}

static void load(burin_machine *x, const burin_fact *f)
{
    for (uint32_t k = 0; k < f->size; k++) {
        burin_cell cell = {0};
        if (!burin_shadow_memory_read(&x->lowered.preamble, place_of(x, f, f, k), &cell))
            cell = BURIN_UNDEFINED;
        burin_for_active(lane, x)
            burin_put(x, f, lane, k, cell);
    }
}

burin_handler *burin_preamble_handler(burin_machine *x, const burin_fact *f)
{
    if (f->op != BURIN_OP_LOAD_PREAMBLE && f->op != BURIN_OP_STORE_PREAMBLE)
        return NULL;
    x->lowered.preamble_size = burin_declared_number(x->m, BURIN_OP_PREAMBLE_SIZE);
    return f->op == BURIN_OP_LOAD_PREAMBLE ? load : store;
}
