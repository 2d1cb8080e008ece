#include "api/handle.h"
#include "ir/ir.h"

void burin_forget_answers(burin_ir *ir)
{
    ir->answers = (burin_answers){0};
    burin_arena_release(ir->m->scratch, (burin_arena_mark){0});
}

burin_edit_index *burin_index_of(burin_ir *ir)
{
    burin_answers *answers = &ir->answers;
    if (answers->index.m)
        return &answers->index;
    answers->follows_valid_module = ir->is_settled;
    if (burin_start_edit_index(&answers->index, ir->m))
        return &answers->index;
    burin_forget_answers(ir);
    return NULL;
}

bool burin_catch_up(burin_ir *ir)
{
    burin_answers *answers = &ir->answers;
    if (!answers->follows_valid_module || !burin_edits_are_complete(&answers->index))
        return burin_settle(ir) && burin_index_of(ir);
    /* A registered operation's callback may run. */
    ir->is_busy = true;
    burin_update_divergence(&answers->divergence, &answers->index);
    ir->is_busy = false;
    if (burin_failed(ir->m))
        burin_forget_answers(ir);
    return !burin_failed(ir->m);
}

static bool shapes_flow(const burin_module *m, burin_ref ref)
{
    return burin_is(m, ref, BURIN_IS_MARKER | BURIN_IS_JUMP | BURIN_IS_TERMINATOR) ||
           burin_op_of(m, ref) == BURIN_OP_PARAM;
}

void burin_note_placed(burin_ir *ir, burin_ref first, burin_ref stop)
{
    const burin_module *m = ir->m;
    burin_answers *answers = &ir->answers;
    burin_index_placed(&answers->index, first, stop);
    const burin_ref anchor = burin_side_get(&answers->anchors, stop);
    if (burin_is(m, stop, BURIN_IS_MARKER) && !burin_opens_construct(burin_op_of(m, stop)))
        answers->flow.m = NULL;
    burin_for_insts(ref, m, first, stop)
        if (shapes_flow(m, ref))
            answers->flow.m = NULL;
        else if (answers->flow.m)
            burin_side_set(m, &answers->anchors, ref, anchor ? anchor : stop);
}

void burin_note_removed(burin_ir *ir, burin_ref inst)
{
    burin_index_removed(&ir->answers.index, inst);
    if (shapes_flow(ir->m, inst))
        ir->answers.flow.m = NULL;
}

void burin_note_changed(burin_ir *ir, burin_ref ref)
{
    if (!burin_has_flag(ir->m, ref, BURIN_GLOBAL)) {
        burin_index_operands(&ir->answers.index, ref);
        return;
    }
    ir->answers.summarized = 0;
    if (ref < ir->answers.divergence.analyzed)
        ir->answers.divergence.analyzed = 0;
    else
        burin_mark_users_edited(&ir->answers.index, ref);
}

void burin_note_rerouted(burin_ir *ir)
{
    ir->answers.flow.m = NULL;
    ir->answers.divergence.analyzed = 0;
}
