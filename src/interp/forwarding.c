/* Lets a load from a private variable share the variable's cells, so that it copies nothing. That
 * is legal if all its uses are in its own basic block, and come before anything that may write the
 * variable. Most loads in a front end's output are like that. */
#include "interp/memory.h"

/* Returns the variable that a fixed pointer leads into. */
static burin_fact *variable_of(const burin_machine *x, const burin_fact *pointer)
{
    return &x->facts[pointer->value.cells->bits >> 32];
}

static bool is_fixed_access(const burin_machine *x, const burin_fact *f, burin_op op)
{
    return f->op == op && f->handler == burin_move_active && burin_operand(x, f, 0)->is_fixed;
}

static bool may_write_any_variable(const burin_machine *x, const burin_fact *f)
{
    if (f->op == BURIN_OP_STORE)
        return burin_operand(x, f, 0)->home == BURIN_HOME_PRIVATE && !is_fixed_access(x, f, f->op);
    return f->op == BURIN_OP_VAR || f->is_label ||
           !(burin_op_is(f->op, BURIN_ELIMINABLE) || f->op == BURIN_OP_LOAD ||
             f->op == BURIN_OP_IF);
}

void burin_forward_loads(burin_machine *x, const burin_refs *instructions)
{
    uint32_t last_clobber = x->position;
    burin_for_items(i, *instructions) {
        burin_fact *f = &x->facts[instructions->items[i]];
        const uint32_t position = ++x->position;
        if (may_write_any_variable(x, f))
            last_clobber = position;
        for (uint32_t k = 0; k < f->count; k++) {
            const burin_fact *operand = burin_operand(x, f, k);
            burin_fact *load = &x->facts[operand->owner ? operand->owner : operand->ref];
            if (load->is_forwarded)
                load->is_forwarded =
                    load->position > last_clobber &&
                    load->position > variable_of(x, burin_operand(x, load, 0))->position;
        }
        if (is_fixed_access(x, f, BURIN_OP_STORE))
            variable_of(x, burin_operand(x, f, 0))->position = position;
        if (is_fixed_access(x, f, BURIN_OP_LOAD)) {
            f->is_forwarded = true;
            f->position = position;
        }
        if (burin_ends_block(f))
            last_clobber = position;
    }
    burin_for_items(i, *instructions) {
        burin_fact *f = &x->facts[instructions->items[i]];
        if (f->is_forwarded) {
            x->placements.items[f->placement].whole = &burin_operand(x, f, 0)->contents;
            f->handler = burin_do_nothing;
        }
    }
}
