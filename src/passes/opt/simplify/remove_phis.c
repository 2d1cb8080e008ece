/* Trivial phi elimination: replaces a param whose edges all supply one value, the param itself or
 * an undef, provided that the value is in scope. */
#include "passes/opt/simplify/simplify.h"

static burin_ref only_value(burin_walk *w, burin_ref label, burin_ref param, uint32_t index)
{
    burin_module *m = w->m;
    burin_ref only = 0;
    burin_for_edges(edge, w, label) {
        burin_ref value = burin_resolve(m, burin_edge_value(m, edge->ref, index));
        if (value == param || burin_is_undef(m, value))
            continue;
        if (only && value != only)
            return 0;
        only = value;
    }
    if (!only)
        return burin_undef(m, burin_type_of(m, param));
    bool in_scope = burin_has_flag(m, only, BURIN_GLOBAL) ||
                    burin_at(m, only)->mark < burin_label_of(w, label)->scope;
    return in_scope ? only : 0;
}

void burin_remove_trivial_params(burin_walk *w, burin_ref label)
{
    burin_module *m = w->m;
    uint32_t index = 0;
    uint32_t kept = 0;
    burin_for_params(param, m, label) {
        burin_ref only = burin_failed(m) ? 0 : only_value(w, label, param, index);
        if (only)
            burin_replace(m, param, only);
        else if (kept++ != index && !burin_failed(m))
            burin_for_edges(edge, w, label)
                burin_set_arg(m, edge->ref, burin_first_value(m, edge->ref) + kept - 1,
                              burin_edge_value(m, edge->ref, index));
        index++;
    }
    if (kept == index)
        return;
    burin_for_edges(edge, w, label)
        burin_truncate(m, edge->ref, burin_first_value(m, edge->ref) + kept);
    w->changed = true;
    if (burin_op_of(m, label) == BURIN_OP_LOOP) {
        w->has_late_forwards = true;
        w->c->gains += BURIN_SOME_GAIN;
    }
}
