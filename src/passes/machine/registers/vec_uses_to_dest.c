/* Once a value has been gathered into a vector, later arithmetic reads it from there, so that the
 * value can be computed in the vector's register. A value's mark is its latest gathering. */
#include "analysis/source.h"
#include "ir/ir.h"
#include "passes/machine/registers/return_to_ssa.h"
#include "passes/opt/parts.h"

typedef struct gathering {
    burin_ref value, vector;
    uint32_t earlier;
    uint32_t
        lanes[BURIN_MAX_COMPONENTS]; /* For each of the value's, the vector's plus one; or 0. */
} gathering;

typedef struct walk {
    burin_module *m;
    BURIN_VECTOR(gathering) in_scope; /* From 1. */
    BURIN_VECTOR(uint32_t) open;      /* For each construct, how many were in scope before it. */
    bool changed;
} walk;

static gathering *gathering_of(const walk *w, burin_ref value)
{
    const bool is_local = !burin_has_flag(w->m, value, BURIN_GLOBAL);
    return &w->in_scope.items[is_local ? burin_at(w->m, value)->mark : 0];
}

static void note_construct(walk *w, burin_ref vector)
{
    const burin_module *m = w->m;
    uint32_t lane = 0;
    burin_for_args(arg, m, vector) {
        const burin_source source = burin_read_source(m, *arg, false);
        uint32_t *mark = &burin_at(m, source.value)->mark;
        lane += source.count;
        if (burin_has_flag(m, source.value, BURIN_GLOBAL) ||
            (burin_has_flag(m, vector, BURIN_RELAXED) &&
             !burin_has_flag(m, source.value, BURIN_RELAXED)))
            continue;
        if (gathering_of(w, source.value)->vector != vector) {
            if (!burin_push(m->scratch, w->in_scope, (gathering){source.value, vector, *mark, {0}}))
                return;
            *mark = w->in_scope.count - 1;
        }
        for (uint32_t i = 0; i < source.count; i++)
            gathering_of(w, source.value)->lanes[source.lanes[i]] = lane - source.count + i + 1;
    }
}

static void redirect(walk *w, burin_ref user, uint32_t index)
{
    burin_module *m = w->m;
    const burin_ref operand = burin_arg(m, user, index);
    if (!burin_is_ref(operand) || burin_has_flag(m, operand, BURIN_GLOBAL | BURIN_NON_UNIFORM))
        return;
    burin_source source = burin_read_source(m, operand, false);
    const gathering *found = gathering_of(w, source.value);
    if (!found->vector)
        return;
    for (uint32_t i = 0; i < source.count; i++) {
        if (!found->lanes[source.lanes[i]])
            return;
        source.lanes[i] = found->lanes[source.lanes[i]] - 1;
    }
    source.value = found->vector;
    burin_set_arg(m, user, index, burin_emit_source(m, user, &source));
    w->changed = true;
}

static void pass_marker(walk *w, burin_ref marker)
{
    const burin_op op = burin_op_of(w->m, marker);
    if (burin_opens_construct(op)) {
        (void)burin_push(w->m->scratch, w->open, w->in_scope.count);
        return;
    }
    while (w->in_scope.count > burin_top(w->open)) {
        const gathering last = burin_pop(w->in_scope);
        burin_at(w->m, last.value)->mark = last.earlier;
    }
    w->open.count -= op == BURIN_OP_END;
}

static void visit(walk *w, burin_ref ref)
{
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, ref);
    burin_at(m, ref)->mark = 0;
    if (burin_is(m, ref, BURIN_IS_MARKER))
        pass_marker(w, ref);
    else if (op == BURIN_OP_CONSTRUCT && burin_is_vector(burin_value_info(m, ref)) &&
             burin_read_source(m, ref, false).value == ref)
        note_construct(w, ref);
    else if (burin_is_arithmetic(op) || op == BURIN_OP_SELECT)
        for (uint32_t i = 0; i < burin_arg_count(m, ref); i++)
            redirect(w, ref, i);
}

bool burin_vec_uses_to_dest(burin_pass_context *c)
{
    burin_module *m = c->m;
    walk w = {.m = m};
    if (!burin_may_contain(m, BURIN_OP_CONSTRUCT) ||
        !burin_push(m->scratch, w.in_scope, (gathering){0}))
        return false;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            visit(&w, ref);
    if (w.changed)
        burin_dce(c);
    return w.changed;
}
