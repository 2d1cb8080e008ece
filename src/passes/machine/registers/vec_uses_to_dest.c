/* vec-uses-to-dest: once a value has been gathered into a vector, later arithmetic reads it from
 * there, so that the value can be computed in the vector's register. */
#include "analysis/source.h"
#include "ir/ir.h"
#include "ir/side_table.h"
#include "passes/machine/registers/return_to_ssa.h"
#include "passes/passes.h"

typedef struct gathering {
    burin_ref value, vector;
    uint32_t earlier;
    uint32_t components[BURIN_MAX_COMPONENTS]; /* For each of the value's, the vector's plus one; or
                                                  0. */
} gathering;

typedef struct walk {
    burin_module *m;
    BURIN_VECTOR(gathering) in_scope; /* From 1. */
    BURIN_VECTOR(uint32_t) open;      /* For each construct, how many were in scope before it. */
    burin_side_table latest;          /* A value's latest gathering. */
    bool changed;
} walk;

static gathering *gathering_of(const walk *w, burin_ref value)
{
    return &w->in_scope.items[burin_side_get(&w->latest, value)];
}

static void add_gathering(walk *w, burin_ref vector)
{
    const burin_module *m = w->m;
    uint32_t component = 0;
    burin_for_args(arg, m, vector) {
        const burin_source source = burin_read_source(m, *arg, false);
        const uint32_t earlier = burin_side_get(&w->latest, source.value);
        component += source.count;
        if (burin_has_flag(m, source.value, BURIN_GLOBAL) ||
            (burin_has_flag(m, vector, BURIN_RELAXED) &&
             !burin_has_flag(m, source.value, BURIN_RELAXED)))
            continue;
        if (gathering_of(w, source.value)->vector != vector) {
            if (!burin_push(m->scratch, w->in_scope,
                            (gathering){source.value, vector, earlier, {0}}))
                return;
            burin_side_set(m, &w->latest, source.value, w->in_scope.count - 1);
        }
        for (uint32_t i = 0; i < source.count; i++)
            gathering_of(w, source.value)->components[source.components[i]] =
                component - source.count + i + 1;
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
        if (!found->components[source.components[i]])
            return;
        source.components[i] = found->components[source.components[i]] - 1;
    }
    source.value = found->vector;
    burin_set_arg(m, user, index, burin_build_swizzled_source(m, user, &source));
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
        burin_side_set(w->m, &w->latest, last.value, last.earlier);
    }
    w->open.count -= op == BURIN_OP_END;
}

static void visit(walk *w, burin_ref ref)
{
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, ref);

    if (burin_is(m, ref, BURIN_IS_MARKER))
        pass_marker(w, ref);
    else if (op == BURIN_OP_CONSTRUCT && burin_is_vector(burin_value_info(m, ref)) &&
             burin_read_source(m, ref, false).value == ref)
        add_gathering(w, ref);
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
