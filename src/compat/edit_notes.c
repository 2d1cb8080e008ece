#include "compat/edit_notes.h"

#include "ir/ir.h"

bool burin_edit_notes(burin_module *m, burin_ref ref, burin_note_editor *edit, const void *user)
{
    const burin_arena_mark mark = m->scratch->top;
    const burin_ref before = burin_at(m, ref)->notes;
    burin_refs waiting = {0};
    burin_for_notes(note, m, ref)
        burin_push(m->scratch, waiting, note);
    burin_ref notes = 0;
    while (waiting.count) {
        const burin_ref old = burin_pop(waiting);
        const burin_ref copy = burin_start_note(m, burin_op_of(m, old), notes);
        burin_append_from(m, copy, old, 1);
        if (!burin_failed(m) && edit(m, copy, user))
            notes = burin_finish_note(m, copy);
    }
    burin_arena_release(m->scratch, mark);
    burin_at(m, ref)->notes = burin_failed(m) ? before : notes;
    return notes != before;
}
