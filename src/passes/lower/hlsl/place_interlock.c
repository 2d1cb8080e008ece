/* Gives a fragment shader one critical section. DXC puts an interlock around each access to a
 * rasterizer-ordered view, but an invocation may begin and end one only once. A larger section
 * orders all that the smaller ones did, so this pass uses the smallest run of the entry point's
 * outermost statements that holds them all. */
#include "ir/calls.h"
#include "passes/lower/hlsl/hlsl.h"

typedef struct section {
    burin_ref first, last; /* Outermost instructions or markers. */
    uint32_t count;        /* Of the interlock instructions, and the calls that have some. */
    bool is_hidden;        /* One is in a construct or a callee. */
} section;

static bool is_interlock(burin_op op)
{
    return op == BURIN_OP_BEGIN_INVOCATION_INTERLOCK_EXT ||
           op == BURIN_OP_END_INVOCATION_INTERLOCK_EXT;
}

static section find_section(const burin_module *m, burin_ref func, const burin_side_table *locks)
{
    section found = {0};
    uint32_t nesting = 0;
    burin_ref statement = 0;
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        statement = nesting == 1 ? ref : statement;
        nesting += burin_opens_construct(op);
        nesting -= op == BURIN_OP_END;
        if (!is_interlock(op) && !burin_side_get(locks, burin_function_used_by(m, ref)))
            continue;
        found.first = found.first ? found.first : statement;
        found.last = ref == statement ? ref : burin_end_of(m, statement);
        found.is_hidden |= ref != statement || !is_interlock(op);
        found.count++;
    }
    return found;
}

static void remove_interlocks(burin_module *m, burin_ref first, burin_ref stop)
{
    burin_for_insts(ref, m, first, stop)
        if (is_interlock(burin_op_of(m, ref)))
            burin_remove(m, ref);
}

static void enclose(burin_module *m, section found)
{
    burin_builder before = burin_builder_before(m, found.first);
    burin_builder after = burin_builder_after(m, found.last);
    const burin_ref begin = burin_begin_invocation_interlock_ext(&before);
    const burin_ref end = burin_end_invocation_interlock_ext(&after);
    remove_interlocks(m, burin_next(m, begin), end);
    burin_for_insts(ref, m, begin, end) {
        if (burin_op_of(m, ref) != BURIN_OP_RETURN)
            continue;
        burin_move_builder(&before, ref);
        burin_end_invocation_interlock_ext(&before);
    }
}

bool burin_place_interlock(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!burin_may_contain(m, BURIN_OP_BEGIN_INVOCATION_INTERLOCK_EXT))
        return false;
    burin_refs order = {0};
    burin_order_functions(m, &order);
    const burin_ref *entries = burin_entry_points_by_function(m);
    burin_side_table locks = {0}; /* By function: it had an interlock. */
    bool changed = false;
    for (uint32_t i = 0; i < order.count && m->stages_seen && !burin_failed(m); i++) {
        const burin_ref func = order.items[i];
        const section found = find_section(m, func, &locks);
        if (!found.count || (entries[func] && found.count <= 2 && !found.is_hidden))
            continue;
        if (entries[func])
            enclose(m, found);
        else
            remove_interlocks(m, burin_body(m, func), 0);
        burin_side_set(m, &locks, func, true);
        changed = true;
    }
    return changed;
}
