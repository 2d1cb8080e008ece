/* Filters and edits a node's decorations by rebuilding the list. */
#include "ir/edit_decorations.h"

#include "ir/ir.h"

bool burin_edit_decorations(burin_module *m, burin_ref ref, burin_decoration_editor *edit,
                            const void *user)
{
    const burin_arena_mark mark = m->scratch->top;
    const burin_ref before = burin_at(m, ref)->decorations;
    burin_refs waiting = {0};
    burin_for_decorations(decoration, m, ref)
        burin_push(m->scratch, waiting, decoration);
    burin_ref decorations = 0;
    while (waiting.count) {
        const burin_ref old = burin_pop(waiting);
        const burin_ref copy = burin_start_decoration(m, burin_op_of(m, old), decorations);
        burin_append_from(m, copy, old, 1);
        if (!burin_failed(m) && edit(m, copy, user))
            decorations = burin_finish_decoration(m, copy);
    }
    burin_arena_release(m->scratch, mark);
    burin_at(m, ref)->decorations = burin_failed(m) ? before : decorations;
    return decorations != before;
}
