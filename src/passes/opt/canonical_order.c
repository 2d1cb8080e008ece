/* Canonical instruction scheduling: puts each basic block in an order that depends only on its data
 * flow. GVN keeps the first of two equal values, even if the use that came first later dies.
 * Without this pass, the order in a specialized module would depend on code that is no longer
 * there.
 *
 * An anchor is an instruction that stays where it is: control flow, and anything with an effect.
 * Every other value goes just before the first anchor that uses it or that it may not cross, and
 * the values before one anchor are in depth-first order. Nothing leaves its basic block. */
#include "analysis/pointers.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "ir/side_table.h"
#include "passes/opt/debug_salvage.h"
#include "passes/passes.h"

typedef struct movable {
    burin_ref ref;
    uint32_t anchor;       /* The index of the anchor that it goes before. */
    uint32_t next_operand; /* The depth-first search's position among its operands. */
    burin_ref user;        /* Where that search came from, or 0. */
    bool is_visited;
} movable;

typedef struct debug_place {
    burin_ref ref;
    uint32_t anchor; /* The index of the anchor that it stood before. */
    bool is_late;    /* An operand has moved past that anchor. */
} debug_place;

typedef struct scheduler {
    burin_module *m;
    burin_refs code, anchors;
    /* While scheduling, a value's index in `values` plus one, or 0 for anything else. Afterwards,
     * each instruction's position, if debug instructions need it. */
    burin_side_table order;
    BURIN_VECTOR(movable) values;
    BURIN_VECTOR(debug_place) debugs;
} scheduler;

static bool is_plain_access(const burin_module *m, burin_ref ref)
{
    return !burin_is_volatile(m, ref) && !burin_is_coherent(m, ref);
}

static bool can_move(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if ((burin_is_arithmetic(op) || burin_only_moves_values(op)) && burin_always_reorders(op))
        return true;
    if (op == BURIN_OP_LOAD)
        return is_plain_access(m, ref);
    /* Within a block, only an anchor can change which invocations run together. */
    const uint32_t memory = BURIN_READS_POINTEE | BURIN_READS_IMAGES | BURIN_READS_ALL;
    const bool is_convergent_value = burin_is(m, ref, BURIN_CONVERGENT) &&
                                     burin_is(m, ref, BURIN_ELIMINABLE) &&
                                     !burin_is(m, ref, memory);
    return (burin_is(m, ref, BURIN_REORDERABLE) || is_convergent_value) &&
           burin_is(m, ref, BURIN_HAS_TYPE) && is_plain_access(m, ref);
}

static inline movable *movable_of(const scheduler *s, burin_ref ref)
{
    const uint32_t index = burin_side_get(&s->order, ref);
    return index ? &s->values.items[index - 1] : NULL;
}

/* Sorts the function into anchors, movable values and debug instructions. The last are kept apart,
 * so that they cannot affect the order. */
static void list_code(scheduler *s, burin_ref func)
{
    burin_module *m = s->m;
    s->code.count = s->anchors.count = s->values.count = s->debugs.count = 0;
    burin_for_body(ref, m, func) {
        if (burin_op_of(m, ref) == BURIN_OP_DEBUG) {
            burin_push(m->scratch, s->debugs, (debug_place){ref, s->anchors.count, false});
            continue;
        }
        burin_push(m->scratch, s->code, ref);
        if (!can_move(m, ref))
            burin_push(m->scratch, s->anchors, ref);
        else if (burin_push(m->scratch, s->values, (movable){ref, UINT32_MAX, 0, 0, false}))
            burin_side_set(m, &s->order, ref, s->values.count);
    }
}

/* Goes backwards, so that a value's users have their anchors before it. The only anchors that a
 * value passes are plain stores, and only if it reads no memory that can change. */
static void choose_anchors(scheduler *s)
{
    const burin_module *m = s->m;
    uint32_t next = s->anchors.count;
    uint32_t fence = next;
    for (uint32_t i = s->code.count; i-- > 0;) {
        const burin_ref ref = s->code.items[i];
        const burin_op op = burin_op_of(m, ref);
        movable *value = movable_of(s, ref);
        if (value) {
            const bool reads = op == BURIN_OP_LOAD && !burin_loads_fixed_state(m, ref);
            const uint32_t limit = reads ? next : fence;
            value->anchor = value->anchor < limit ? value->anchor : limit;
        } else {
            next--;
            fence = op == BURIN_OP_STORE && is_plain_access(m, ref) ? fence : next;
        }
        const uint32_t place = value ? value->anchor : next;
        burin_for_args(arg, m, ref) {
            movable *operand = movable_of(s, *arg);
            if (operand && place < operand->anchor)
                operand->anchor = place;
        }
    }
}

/* Returns the next operand that the search has not visited, or NULL. */
static movable *next_operand(const scheduler *s, movable *value)
{
    const burin_ref *args = burin_args(s->m, value->ref);
    for (uint32_t i = value->next_operand; i < burin_arg_count(s->m, value->ref); i++) {
        movable *operand = movable_of(s, args[i]);
        if (operand && !operand->is_visited) {
            value->next_operand = i + 1;
            return operand;
        }
    }
    return NULL;
}

/* Moves the value to its anchor, after all that it is computed from. */
static void place_value(scheduler *s, movable *value)
{
    burin_module *m = s->m;
    while (value) {
        value->is_visited = true;
        movable *operand = next_operand(s, value);
        if (operand) {
            operand->user = value->ref;
            value = operand;
            continue;
        }
        burin_remove(m, value->ref);
        burin_insert_before(m, value->ref, s->anchors.items[value->anchor]);
        value = movable_of(s, value->user);
    }
}

/* Puts the debug instructions back. They keep their order and their anchors, and each goes as early
 * as its operands allow. A binding that moved past a store would show the variable's old value
 * there, so it says "unknown" instead. */
static void restore_debug(scheduler *s)
{
    burin_module *m = s->m;
    burin_ref last = 0;
    burin_for_items(i, s->debugs) {
        debug_place *debug = &s->debugs.items[i];
        const burin_ref follows = s->anchors.items[debug->anchor - 1];
        const uint32_t limit = burin_side_get(&s->order, s->anchors.items[debug->anchor]);
        if (!last || burin_side_get(&s->order, follows) > burin_side_get(&s->order, last))
            last = follows;
        burin_for_args(arg, m, debug->ref) {
            if (burin_has_flag(m, *arg, BURIN_GLOBAL) || !burin_is(m, *arg, BURIN_HAS_TYPE))
                continue;
            if (burin_side_get(&s->order, *arg) > limit)
                debug->is_late = true;
            else if (burin_side_get(&s->order, *arg) > burin_side_get(&s->order, last))
                last = *arg;
        }
        burin_insert_before(m, debug->ref, burin_next(m, last));
        burin_side_set(m, &s->order, debug->ref, burin_side_get(&s->order, last));
        last = debug->ref;
    }
    burin_for_items(i, s->debugs) {
        if (!s->debugs.items[i].is_late)
            continue;
        burin_follow_bound_value(m, s->debugs.items[i].ref);
        burin_forget_debug(m, s->debugs.items[i].ref);
    }
}

static bool order_function(scheduler *s, burin_ref func)
{
    burin_module *m = s->m;
    list_code(s, func);
    if (burin_failed(m))
        return false;
    burin_for_items(i, s->debugs)
        burin_remove(m, s->debugs.items[i].ref);
    choose_anchors(s);
    burin_for_items(i, s->anchors)
        burin_for_args(arg, m, s->anchors.items[i]) {
            movable *value = movable_of(s, *arg);
            if (value && !value->is_visited)
                place_value(s, value);
        }
    /* This places the values that nothing uses. */
    burin_for_items(i, s->values)
        if (!s->values.items[i].is_visited)
            place_value(s, &s->values.items[i]);

    uint32_t position = 0;
    burin_for_body(ref, m, func) {
        if (s->debugs.count)
            burin_side_set(m, &s->order, ref, position++);
        else if (ref != s->code.items[position++])
            return true;
    }
    if (!burin_failed(m))
        restore_debug(s);
    return s->debugs.count > 0;
}

bool burin_canonical_order(burin_pass_context *c)
{
    burin_module *m = c->m;
    scheduler s = {.m = m};
    bool changed = false;
    burin_for_functions(func, m)
        changed |= order_function(&s, func);
    return changed;
}
