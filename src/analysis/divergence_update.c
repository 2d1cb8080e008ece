/* The edited nodes are a worklist: one whose answer changes adds its users.
 *
 * New control flow leaves the older answers true, so long as it jumps only to new labels and no
 * older jump moves into it. Invocations that it parts then meet again at a new label, and only the
 * params there can tell which way each came. */
#include "analysis/divergence_update.h"

#include "analysis/divergence.h"
#include "ir/calls.h"
#include "ir/ir.h"

/* The steps for each node of the module, beyond which a whole analysis is cheaper. */
enum { MAX_STEPS = 4 };

static bool diverges(const burin_tracked_divergence *d, burin_ref value)
{
    return burin_side_get(&d->diverges, value);
}

/* The condition or selector of a branch, or the value of a return; otherwise 0. */
static burin_ref deciding_operand(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_JUMP_IF)
        return burin_arg(m, ref, 1);
    return (op == BURIN_OP_IF || op == BURIN_OP_SWITCH || op == BURIN_OP_RETURN) &&
                   burin_arg_count(m, ref)
               ? burin_arg(m, ref, 0)
               : 0;
}

void burin_track_divergence(burin_tracked_divergence *d, const burin_module *m)
{
    /* The table gets its full size first, since what the analysis allocates is released. */
    burin_side_set(m, &d->diverges, m->count - 1, 1);
    const burin_arena_mark mark = m->scratch->top;
    const burin_divergence found = burin_find_divergence(m, (burin_divergence_query){0});
    for (burin_ref ref = 0; ref < found.count && !burin_failed(m); ref++) {
        const burin_ref decider = deciding_operand(m, ref);
        d->diverges.items[ref] = burin_is_divergent(&found, decider ? decider : ref);
    }
    d->analyzed = found.count;
    burin_arena_release(m->scratch, mark);
}

static void set(burin_tracked_divergence *d, burin_edit_index *x, burin_ref value, bool divergent)
{
    /* What is read through a pointer or a handle also depends on where that leads. */
    if (divergent != diverges(d, value) ||
        burin_value_info(x->m, value).traits & BURIN_HOLDS_HANDLE)
        burin_mark_users_edited(x, value);
    burin_side_set(x->m, &d->diverges, value, divergent);
}

static bool instruction_diverges(const burin_tracked_divergence *d, const burin_module *m,
                                 burin_ref ref)
{
    const burin_divergence_query query = {.spans_group =
                                              m->stages_seen && burin_may_be_ray_stage(m)};
    const burin_variance variance = burin_variance_of(m, &query, ref);
    if (variance == BURIN_VARIES_WITH_OPERANDS)
        burin_for_args(arg, m, ref)
            if (diverges(d, *arg))
                return true;
    return variance == BURIN_ALWAYS_DIVERGENT;
}

/* True if all invocations come to this label from the end of one arm of an `if`. */
static bool is_uniform_join(const burin_tracked_divergence *d, const burin_edit_index *x,
                            burin_ref label)
{
    const burin_module *m = x->m;
    const burin_ref opener = burin_peer(m, label);
    if (burin_op_of(m, opener) != BURIN_OP_IF || diverges(d, burin_arg(m, opener, 0)))
        return false;
    burin_for_indexed_uses(use, x, label) if (burin_next(m, use->user) != label &&
                                              burin_next(m, use->user) !=
                                                  burin_peer(m, opener)) return false;
    return true;
}

static void update_new_params(burin_tracked_divergence *d, burin_edit_index *x, burin_ref label)
{
    const burin_module *m = x->m;
    const bool is_uniform = is_uniform_join(d, x, label);
    uint32_t index = 0;
    burin_for_params(param, m, label) {
        bool divergent = !is_uniform;
        if (is_uniform)
            burin_for_indexed_uses(use, x, label) divergent |=
                diverges(d, burin_edge_value(m, use->user, index));
        if (divergent != diverges(d, param))
            set(d, x, param, divergent);
        index++;
    }
}

/* Gives the params of an older label the operands of `from`, from `position` on. */
static void pass_values(burin_tracked_divergence *d, burin_edit_index *x, burin_ref from,
                        uint32_t position, burin_ref label)
{
    burin_for_params(param, x->m, label)
        if (diverges(d, burin_arg(x->m, from, position++)) && !diverges(d, param))
            set(d, x, param, true);
}

/* These return false if the edit needs the whole analysis. */
static bool update_control(burin_tracked_divergence *d, burin_edit_index *x, burin_ref ref)
{
    const burin_module *m = x->m;
    const burin_op op = burin_op_of(m, ref);
    const burin_ref label = burin_is_edge(m, ref) ? burin_target_of(m, ref) : 0;
    const burin_ref decider = deciding_operand(m, ref);
    if (ref < d->analyzed) {
        if (label)
            pass_values(d, x, ref, burin_first_value(m, ref), label);
        return !decider || diverges(d, ref) || !diverges(d, decider);
    }
    if (label && (label < d->analyzed || burin_end_of(m, label) < d->analyzed))
        return false;
    if (label || op == BURIN_OP_IF)
        update_new_params(d, x, label ? label : burin_end_of(m, ref));
    return op != BURIN_OP_RETURN || !decider;
}

static bool update(burin_tracked_divergence *d, burin_edit_index *x, burin_ref ref)
{
    const burin_module *m = x->m;
    const burin_op op = burin_op_of(m, ref);
    const burin_ref callee = burin_function_used_by(m, ref);
    if (callee) {
        if (op != BURIN_OP_CALL || ref >= d->analyzed || callee >= d->analyzed)
            return false;
        pass_values(d, x, ref, 1, burin_body(m, callee));
        set(d, x, ref, diverges(d, callee));
    } else if (op == BURIN_OP_PARAM && ref >= d->analyzed) {
        const burin_ref label = burin_label_of_param(m, ref);
        if (label < d->analyzed)
            set(d, x, ref, true);
        else
            update_new_params(d, x, label);
    } else if (burin_is_control(op)) {
        return update_control(d, x, ref);
    } else if (burin_is_value(m, ref)) {
        set(d, x, ref, instruction_diverges(d, m, ref));
    }
    return true;
}

void burin_update_divergence(burin_tracked_divergence *d, burin_edit_index *x)
{
    burin_for_items(i, x->edited) {
        const burin_ref ref = x->edited.items[i];
        x->nodes.items[ref].is_edited = false;
        if (d->analyzed && x->nodes.items[ref].function &&
            (i / MAX_STEPS > x->m->count || !update(d, x, ref)))
            d->analyzed = 0;
    }
    x->edited.count = 0;
}
