/* Executes registers, and the custom operations that a back end has registered. */
#include "interp/machine.h"
#include "ir/custom_ops.h"
#include "ir/registers.h"

/* A register has no address, so as a pointer it is undefined. */
static void declare(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x) {
        burin_fill(burin_variable_cells(x, f, lane), f->pointee->size, BURIN_UNDEFINED);
        burin_put(x, f, lane, 0, BURIN_UNDEFINED);
    }
}

static void load(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x)
        for (uint32_t k = 0; k < f->size; k++)
            burin_put(x, f, lane, k, burin_variable_cells(x, burin_operand(x, f, 0), lane)[k]);
}

static void store(burin_machine *x, const burin_fact *f)
{
    const burin_fact *reg = burin_operand(x, f, 0);
    const uint32_t mask = burin_write_mask(x->m, f->ref);
    burin_for_active(lane, x)
        for (uint32_t k = 0, from = 0; k < reg->pointee->size; k++)
            if (mask == BURIN_WHOLE_REGISTER || mask >> k & 1)
                burin_variable_cells(x, reg, lane)[k] =
                    burin_get(x, burin_operand(x, f, 1), lane, from++);
}

static burin_handler *plan_register(burin_machine *x, const burin_fact *f)
{
    burin_reserve_register(x, &x->facts[f->ref].contents, f->pointee->size);
    return declare;
}

/* The result is undefined if any operand is, or if the callback gives none. */
static void call_back(burin_machine *x, const burin_fact *f)
{
    const burin_hook *hook = burin_hook_of(x->m, f->ref, BURIN_CALLBACK_EVALUATE);
    burin_for_active(lane, x) {
        uint64_t in[BURIN_MAX_CALLBACK_INPUTS];
        uint64_t out[BURIN_MAX_COMPONENTS] = {0};
        uint64_t unknown = 0;
        size_t count = 0;
        for (uint32_t i = 1; i < f->count; i++)
            for (uint32_t k = 0; k < burin_operand(x, f, i)->size; k++) {
                const burin_cell cell = burin_get(x, burin_operand(x, f, i), lane, k);
                in[count++] = cell.bits;
                unknown |= cell.unknown;
            }
        const bool is_known = !unknown && hook->call(hook->user, in, count, out, f->size);
        for (uint32_t k = 0; k < f->size; k++) {
            const uint64_t bits = burin_truncate_bits(out[k], f->repr->format.bits);
            burin_put(x, f, lane, k, is_known ? burin_known(bits) : BURIN_UNDEFINED);
        }
    }
}

static burin_handler *plan_custom(burin_machine *x, const burin_fact *f)
{
    const char *name = burin_custom_name(x->m, f->ref);
    bool fits =
        !f->repr || (f->size <= BURIN_MAX_COMPONENTS && burin_value_info(x->m, f->ref).rows);
    for (uint32_t i = 1; i < f->count; i++)
        fits &= burin_operand(x, f, i)->size <= BURIN_MAX_COMPONENTS;
    if (!burin_hook_of(x->m, f->ref, BURIN_CALLBACK_EVALUATE))
        burin_fail_to_interpret(x, "the interpreter has no callback to execute '%.100s' with",
                                name);
    else if (!fits)
        burin_fail_to_interpret(
            x, "the callback of '%.100s' takes and gives only scalars and vectors", name);
    return call_back;
}

burin_handler *burin_back_end_handler(burin_machine *x, const burin_fact *f)
{
    switch (f->op) {
    case BURIN_OP_REGISTER:
        return plan_register(x, f);
    case BURIN_OP_LOAD_REGISTER:
        return load;
    case BURIN_OP_STORE_REGISTER:
        return store;
    default:
        return burin_is_custom(f->op) ? plan_custom(x, f) : NULL;
    }
}
