/* Joins each run of cases that fall into one another into one case. All but the last of their
 * bodies become an `if` that is taken when the selector chose that case or an earlier one, and
 * falling through is leaving that `if`:
 *
 *     case 1: a; fallthrough              case 1, 2, 3:
 *     case 2: b; fallthrough                  if (s == 1) a
 *     case 3: c                               if (s == 1 || s == 2) b
 *                                             c
 *
 * A case's mark says whether anything falls into it. */
#include "passes/lower/legalize/legalize.h"

typedef struct run {
    burin_ref first, last, selector;
} run;

static burin_ref matches(burin_builder *b, const run *r, burin_ref marker, burin_ref so_far)
{
    const burin_module *m = b->m;
    const burin_ref values = burin_arg(m, marker, 0);
    for (uint32_t i = 0; i < burin_arg_count(m, values); i++) {
        const burin_ref equal = burin_ieq(b, r->selector, burin_arg(m, values, i));
        so_far = so_far ? burin_or(b, so_far, equal) : equal;
    }
    return so_far;
}

/* Within the run, the default is what no later case matches, and that covers the earlier ones. */
static burin_ref has_started(burin_builder *b, const run *r, burin_ref marker, burin_ref earlier)
{
    const burin_module *m = b->m;
    if (!burin_has_flag(m, marker, BURIN_DEFAULT)) {
        earlier = matches(b, r, marker, earlier);
        return earlier ? earlier : burin_const_bool(b->m, false);
    }
    burin_ref later = 0;
    while (marker != r->last && !burin_failed(m)) {
        marker = burin_peer(m, marker);
        later = matches(b, r, marker, later);
    }
    return later ? burin_not(b, later) : burin_const_bool(b->m, true);
}

/* Puts what lies from `start` up to the case `next` in an `if`, whose end takes that case's place
 * and params. */
static burin_ref wrap(burin_builder *b, burin_ref condition, burin_ref next)
{
    burin_module *m = b->m;
    const burin_ref start = b->before;
    const burin_ref opener = burin_empty_construct(b, BURIN_OP_IF, condition);
    if (burin_failed(m))
        return next;
    const burin_ref otherwise = burin_peer(m, opener);
    const burin_ref end = burin_peer(m, otherwise);
    burin_move_range(m, start, burin_prev(m, next), otherwise);
    burin_builder skipping = burin_builder_before(m, end);
    const burin_ref skip = burin_build(&skipping, BURIN_OP_JUMP, 0, end);
    burin_append_from(m, skip, next, 1);
    burin_for_insts(ref, m, opener, otherwise)
        if (burin_is(m, ref, BURIN_IS_JUMP) && burin_arg(m, ref, 0) == next)
            burin_set_arg(m, ref, 0, end);
    burin_remove(m, next);
    return end;
}

static void join(burin_module *m, const run *r)
{
    const burin_ref values = burin_create(m, BURIN_OP_CASE_VALUES, 0);
    burin_ref started = 0;
    burin_ref label = r->first;
    for (burin_ref marker = r->first; !burin_failed(m); marker = burin_peer(m, marker)) {
        burin_append_from(m, values, burin_arg(m, marker, 0), 0);
        if (marker == r->last)
            break;
        burin_builder builder = burin_builder_after(m, label);
        started = has_started(&builder, r, marker, started);
        label = wrap(&builder, started, burin_peer(m, marker));
    }
    for (burin_ref marker = r->first; marker != r->last;) {
        marker = burin_peer(m, marker);
        burin_set_flag(m, r->first, burin_at(m, marker)->flags & BURIN_DEFAULT);
    }
    burin_set_arg(m, r->first, 0, burin_intern(m, values));
    burin_at(m, r->first)->peer = burin_peer(m, r->last);
}

static bool is_fallen_into(const burin_module *m, burin_ref marker)
{
    return burin_op_of(m, marker) == BURIN_OP_CASE && burin_at(m, marker)->mark;
}

static bool lower_switch(burin_module *m, burin_ref opener)
{
    bool changed = false;
    burin_for_parts(part, m, opener) {
        run r = {part, part, burin_arg(m, opener, 0)};
        while (burin_op_of(m, part) == BURIN_OP_CASE && is_fallen_into(m, burin_peer(m, r.last)))
            r.last = burin_peer(m, r.last);
        if (r.last == part || burin_failed(m))
            continue;
        join(m, &r);
        changed = true;
    }
    return changed;
}

bool burin_lower_fallthrough(burin_pass_context *c)
{
    burin_module *m = c->m;
    bool changed = false;
    if (!burin_may_contain(m, BURIN_OP_SWITCH))
        return false;
    burin_for_functions(func, m)
        burin_for_control(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            if (op == BURIN_OP_SWITCH)
                burin_for_parts(part, m, ref)
                    burin_at(m, part)->mark = false;
            else if (burin_is(m, ref, BURIN_IS_JUMP))
                burin_at(m, burin_arg(m, ref, 0))->mark = true;
            else if (op == BURIN_OP_END && burin_op_of(m, burin_peer(m, ref)) == BURIN_OP_SWITCH)
                changed |= lower_switch(m, burin_peer(m, ref));
        }
    return changed;
}
