/* The public calls that move, clone and wrap a range of instructions. */
#include "api/edit.h"
#include "ir/builder.h"
#include "ir/ir.h"

/* Whole instructions and constructs that follow one another in one region. */
typedef struct range {
    burin_ref first, last; /* `last` is its very last node, which may be an `end` or a param. */
} range;

/* Returns the range that the caller means, and starts the index. Its `first` is 0 on failure. */
static range need_range(burin_ir *ir, burin_node first, burin_node last)
{
    const burin_module *m = ir->m;
    burin_ref ref = burin_need_instruction(ir, first);
    burin_need_instruction(ir, last);
    while (!burin_failed(m) && burin_stands_alone(m, ref) &&
           !burin_is(m, ref, BURIN_IS_TERMINATOR)) {
        const burin_ref stop = burin_after_instruction(m, ref);
        if (ref == last)
            return burin_index_of(ir) ? (range){first, burin_prev(m, stop)} : (range){0};
        ref = stop;
    }
    burin_misuse(ir, "a range goes from an instruction or construct to a later one of its region, "
                     "and has no terminator");
    return (range){0};
}

static bool holds(const burin_ir *ir, range r, burin_ref ref)
{
    const burin_edit_index *x = &ir->answers.index;
    return ref == r.first || ref == r.last ||
           (burin_precedes(x, r.first, ref) && burin_precedes(x, ref, r.last));
}

/* Returns the node that the range is to go before, or 0 on failure. */
static burin_ref need_place(burin_ir *ir, range r, burin_node before)
{
    const burin_ref place = burin_need_instruction(ir, before);
    const burin_op op = burin_op_of(ir->m, place);
    if (op == BURIN_OP_PARAM || op == BURIN_OP_BODY || (place != r.first && holds(ir, r, place)))
        burin_misuse(ir, "the range cannot go before this %s", burin_op_name(ir->m, place));
    return burin_failed(ir->m) ? 0 : place;
}

/* Which invocations take a jump out of the range depends on where the range stands. */
static void note_exits(burin_ir *ir, range r)
{
    const burin_module *m = ir->m;
    burin_for_insts(ref, m, r.first, burin_next(m, r.last))
        if (burin_op_of(m, ref) == BURIN_OP_RETURN ||
            (burin_is(m, ref, BURIN_IS_JUMP) && !holds(ir, r, burin_arg(m, ref, 0))))
            burin_note_rerouted(ir);
}

burin_status burin_ir_move(burin_ir *ir, burin_node first, burin_node last, burin_node before)
{
    if (!burin_start_edit(ir))
        return burin_status_of(ir);
    const range r = need_range(ir, first, last);
    const burin_ref place = need_place(ir, r, before);
    if (place && place != r.first) {
        note_exits(ir, r);
        burin_move_range(ir->m, r.first, r.last, place);
        burin_note_placed(ir, r.first, place);
    }
    return burin_status_of_edit(ir);
}

burin_node burin_ir_clone(burin_ir *ir, burin_node first, burin_node last, burin_node before)
{
    if (!burin_start_edit(ir))
        return 0;
    burin_module *m = ir->m;
    burin_side_table *copies = &ir->answers.copies;
    const range r = need_range(ir, first, last);
    const burin_ref place = need_place(ir, r, before);
    /* The map needs an entry for every node. */
    burin_side_set(m, copies, m->count - 1, 1);
    burin_side_set(m, copies, m->count - 1, 0);
    if (burin_failed(m))
        return burin_end_edit(ir, 0);
    burin_clone_range(m, r.first, r.last, place, copies->items);
    const burin_ref copy = copies->items[r.first];
    burin_for_insts(ref, m, r.first, burin_next(m, r.last))
        copies->items[ref] = 0;
    burin_note_placed(ir, copy, place);
    return burin_end_edit(ir, copy);
}

static bool is_used_after(const burin_ir *ir, burin_ref value, burin_ref after)
{
    const burin_edit_index *x = &ir->answers.index;
    burin_for_indexed_uses(use, x, value) if (!burin_is(ir->m, use->user, BURIN_IS_DEBUG) &&
                                              burin_precedes(x, after, use->user)) return true;
    return false;
}

/* Debug info never changes the code, so a value gets no result for its sake. */
static void drop_debug_uses(burin_ir *ir, burin_ref value, burin_ref after)
{
    const burin_edit_index *x = &ir->answers.index;
    burin_refs users = {0};
    burin_for_indexed_uses(use, x, value) if (burin_precedes(x, after, use->user))
        burin_push(ir->m->scratch, users, use->user);
    burin_for_items(i, users)
        if (burin_op_of(ir->m, users.items[i]) != BURIN_OP_NONE)
            burin_erase(ir, users.items[i]);
}

/* Makes a value of the then arm a result of the `if` that ends at `end`, if later code needs it. */
static void pass_out(burin_ir *ir, burin_ref value, burin_ref end)
{
    burin_module *m = ir->m;
    if (!is_used_after(ir, value, end)) {
        drop_debug_uses(ir, value, end);
        return;
    }
    const burin_ref type = burin_type_of(m, value);
    if (!burin_is_value(m, value) || !burin_is_plain_data(m, type)) {
        burin_misuse(ir, "this %s is used after the range, and cannot be the result of an if",
                     burin_op_name(m, value));
        return;
    }
    const burin_ref result = burin_add_param(m, end, type);
    burin_set_flag(m, result, burin_at(m, value)->flags & (BURIN_RELAXED | BURIN_NON_UNIFORM));
    burin_append(m, burin_prev(m, burin_peer(m, burin_peer(m, end))), value);
    burin_append(m, burin_prev(m, end), burin_const_null(m, type));
    burin_note_placed(ir, result, burin_next(m, result));
    burin_redirect_uses(&ir->answers.index, value, result, end);
}

burin_node burin_ir_wrap_in_if(burin_ir *ir, burin_node first, burin_node last,
                               burin_node condition)
{
    if (!burin_start_edit(ir))
        return 0;
    burin_module *m = ir->m;
    const range r = need_range(ir, first, last);
    const burin_ref test = burin_need_ref(ir, condition);
    if (!burin_is_value(m, test) || holds(ir, r, test))
        burin_misuse(ir, "the condition must be a value from before the range");
    if (burin_failed(m))
        return burin_end_edit(ir, 0);
    note_exits(ir, r);
    const burin_ref stop = burin_next(m, r.last);
    burin_builder b = burin_builder_before(m, r.first);
    const burin_ref opener = burin_begin_if(&b, test);
    burin_end_if(&b);
    if (!burin_check_node(m, opener))
        return burin_end_edit(ir, 0);
    const burin_ref end = burin_end_of(m, opener);
    const burin_ref leaves_then = burin_prev(m, burin_peer(m, opener));
    burin_move_range(m, r.first, r.last, leaves_then);
    burin_note_placed(ir, opener, stop);
    burin_for_insts(ref, m, r.first, leaves_then)
        pass_out(ir, ref, end);
    burin_note_changed(ir, leaves_then);
    burin_note_changed(ir, burin_prev(m, end));
    return burin_end_edit(ir, opener);
}
