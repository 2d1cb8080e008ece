/* The call graph: a depth-first postorder, detection of recursion, and dead function
 * elimination. */
#include "ir/calls.h"

#include "ir/control.h"
#include "ir/declare.h"

enum { UNSEEN, BEING_WALKED, ORDERED };

typedef struct visit {
    burin_ref func, cursor;
} visit;

burin_ref burin_function_used_by(const burin_module *m, burin_ref inst)
{
    if (burin_is(m, inst, BURIN_WRITES_ALL))
        burin_for_args(arg, m, inst)
            if (burin_op_of(m, *arg) == BURIN_OP_FUNC)
                return *arg;
    return 0;
}

/* Returns the next instruction, from `cursor` on, that uses a function which is not ordered yet; or
 * 0. */
static burin_ref next_use(const burin_module *m, const uint8_t *states, burin_ref cursor)
{
    for (; cursor; cursor = burin_walk_on(m, cursor)) {
        burin_ref used = burin_function_used_by(m, cursor);
        if (used && states[used] != ORDERED)
            break;
    }
    return cursor;
}

burin_ref burin_order_functions(burin_module *m, burin_refs *order)
{
    BURIN_VECTOR(visit) stack = {0};
    uint8_t *states = burin_arena_zeroed(m->scratch, m->count, sizeof *states);
    if (!states)
        return 0;
    burin_for_functions(root, m) {
        if (states[root] == UNSEEN)
            burin_push(m->scratch, stack, (visit){root, burin_body(m, root)});
        while (stack.count && !burin_failed(m)) {
            visit *top = &burin_top(stack);
            top->cursor = next_use(m, states, top->cursor);
            states[top->func] = top->cursor ? BEING_WALKED : ORDERED;
            if (!top->cursor) {
                burin_ref finished = burin_pop(stack).func;
                burin_push(m->scratch, *order, finished);
                continue;
            }
            burin_ref used = burin_function_used_by(m, top->cursor);
            if (states[used] == BEING_WALKED)
                return top->cursor;
            burin_push(m->scratch, stack, (visit){used, burin_body(m, used)});
        }
    }
    return 0;
}

static void reach(burin_module *m, uint8_t *states, burin_refs *worklist, burin_ref func)
{
    if (func && states[func] == UNSEEN && burin_push(m->scratch, *worklist, func))
        states[func] = ORDERED;
}

void burin_drop_unreached_functions(burin_module *m)
{
    burin_refs worklist = {0};
    uint8_t *states = burin_arena_zeroed(m->scratch, m->count, sizeof *states);
    if (!states)
        return;
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
            reach(m, states, &worklist, burin_arg(m, ref, BURIN_ENTRY_FUNCTION));
    while (worklist.count) {
        const burin_ref func = burin_pop(worklist);
        burin_for_body(ref, m, func)
            reach(m, states, &worklist, burin_function_used_by(m, ref));
    }
    burin_for_functions(func, m)
        if (states[func] == UNSEEN)
            burin_undeclare(m, func);
    burin_forget_undeclared(m);
}

bool burin_fail_recursion(burin_module *m, burin_ref use)
{
    burin_ref name = burin_at(m, burin_function_used_by(m, use))->name;
    if (!name)
        return burin_fail_invalid(m, "recursion: a function calls itself, which shaders may not");
    return burin_fail_invalid(m, "recursion: \"%.100s\" calls itself, which shaders may not",
                              burin_text_of(m, name));
}
