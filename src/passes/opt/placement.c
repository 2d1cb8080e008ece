/* Code sinking, to reduce register pressure. `sink` moves cheap instructions to the latest basic
 * block that dominates their uses, and `move` moves them within a block to just before their first
 * use. Only instructions that depend on nothing but their operands move, and never into a loop. */
#include "passes/opt/placement.h"
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/debug_info.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"
#include "ir/side_table.h"
#include "passes/opt/debug_salvage.h"
#include "passes/passes.h"

/* The bits of the `classes` option, in its row's order. */
enum class {
    CONSTANTS = 1 << 0,
    UNIFORMS = 1 << 1,
    INPUTS = 1 << 2,
    COMPARISONS = 1 << 3,
    COPIES = 1 << 4,
    STORAGE = 1 << 5,
};

static unsigned class_of_mode(unsigned mode)
{
    switch (mode) {
    case BURIN_MODE_UNIFORM:
    case BURIN_MODE_PUSH:
        return UNIFORMS;
    case BURIN_MODE_INPUT:
        return INPUTS;
    case BURIN_MODE_STORAGE:
        return STORAGE;
    default:
        return 0;
    }
}

/* Returns the classes that an instruction belongs to. Constants are not in functions, so CONSTANTS
 * means an instruction whose operands are all constant. */
static unsigned class_of(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_DEREF || (op == BURIN_OP_LOAD && burin_loads_fixed_state(m, ref)))
        return class_of_mode(burin_mode_of(m, burin_arg(m, ref, 0)));
    if (op == BURIN_OP_LOAD_PREAMBLE)
        return UNIFORMS;
    if (burin_is_memory_intrinsic(op) || burin_is_io_intrinsic(op))
        return burin_is_reorderable(m, ref) || burin_loads_fixed_state(m, ref)
                   ? class_of_mode(burin_intrinsic_mode(op))
                   : 0;
    if (!burin_is(m, ref, BURIN_SPECULATABLE) || !burin_is_reorderable(m, ref))
        return 0;
    unsigned classes = CONSTANTS;
    burin_for_args(arg, m, ref)
        classes = burin_has_flag(m, *arg, BURIN_GLOBAL) ? classes : 0;
    classes |= burin_category_of(op) == BURIN_CATEGORY_COMPARISON ? COMPARISONS : 0;
    return classes | (burin_category_of(op) == BURIN_CATEGORY_COPY ||
                              burin_category_of(op) == BURIN_CATEGORY_COMPOSITE
                          ? COPIES
                          : 0);
}

static bool is_local(const burin_module *m, burin_ref operand)
{
    return !burin_has_flag(m, operand, BURIN_GLOBAL) && !burin_is(m, operand, BURIN_IS_MARKER);
}

/* A basic block, which starts at a marker or a conditional jump. Blocks are numbered from 1. */
typedef struct block {
    burin_ref start;
    uint32_t region; /* The first block of its region. */
    uint32_t parent; /* The block that ends with the opener of that region's construct. */
    uint32_t depth;
    uint32_t loop; /* `parent` for the innermost loop around it, or 0. */
} block;

typedef struct sinker {
    burin_module *m;
    unsigned classes;
    const burin_side_table *chosen; /* Or NULL. It takes the place of `classes`. */
    BURIN_VECTOR(block) blocks;
    /* For a value: the common dominator of its users so far, or 0; DISPLACED once it moves. */
    burin_side_table places;
} sinker;

static bool starts_block(const burin_module *m, burin_ref ref)
{
    return burin_is(m, ref, BURIN_IS_MARKER) || burin_op_of(m, ref) == BURIN_OP_JUMP_IF;
}

static void list_blocks(sinker *s, burin_ref func)
{
    const burin_module *m = s->m;
    s->blocks.count = 0;
    burin_push(m->scratch, s->blocks, (block){0});
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        const uint32_t last = s->blocks.count - 1;
        block next = s->blocks.items[last];
        if (burin_opens_construct(op))
            next =
                (block){0, last + 1, last, next.depth + 1, op == BURIN_OP_LOOP ? last : next.loop};
        else if (op == BURIN_OP_END)
            next = s->blocks.items[next.parent];
        else if (burin_is(m, ref, BURIN_IS_MARKER))
            next.region = last + 1;
        next.start = ref;
        if (starts_block(m, ref))
            burin_push(m->scratch, s->blocks, next);
    }
}

/* Returns the nearest common dominator of two blocks. */
static uint32_t common_dominator(const sinker *s, uint32_t a, uint32_t b)
{
    const block *blocks = s->blocks.items;
    while (blocks[a].region != blocks[b].region) {
        if (blocks[a].depth >= blocks[b].depth)
            a = blocks[a].parent;
        else
            b = blocks[b].parent;
    }
    return a < b ? a : b;
}

/* The side table entry of an instruction that has moved, or is waiting to. */
#define DISPLACED UINT32_MAX

/* Debug info never keeps a value from moving. This invalidates a debug instruction whose operand
 * has moved, and then returns true. */
static bool check_debug(burin_module *m, const burin_side_table *places, burin_ref debug)
{
    bool is_lost = false;
    burin_for_args(arg, m, debug)
        is_lost |= is_local(m, *arg) && burin_side_get(places, *arg) == DISPLACED;
    if (is_lost)
        burin_forget_debug(m, debug);
    return is_lost;
}

/* Rebinds variables after the values that have moved. New bindings are entered as DISPLACED, so
 * that the walk skips them. */
static void update_debug(burin_module *m, burin_side_table *places, burin_ref func)
{
    burin_for_body(ref, m, func) {
        if (burin_op_of(m, ref) != BURIN_OP_DEBUG || burin_side_get(places, ref) == DISPLACED)
            continue;
        const burin_ref bound = burin_debug_arg(m, ref, BURIN_BINDING_BOUND);
        const bool has_moved = is_local(m, bound) && burin_side_get(places, bound) == DISPLACED;
        const burin_ref again = has_moved ? burin_follow_bound_value(m, ref) : 0;
        if (again)
            burin_side_set(m, places, again, DISPLACED);
        check_debug(m, places, ref);
    }
}

/* Goes backwards, so that a value's users have settled before it. */
static bool sink_function(sinker *s, burin_ref func)
{
    burin_module *m = s->m;
    bool changed = false;
    list_blocks(s, func);
    uint32_t here = s->blocks.count - 1;
    /* Straight-line code has only the blocks of the function's two markers. */
    if (here <= 2)
        return false;
    for (burin_ref ref = burin_peer(m, burin_body(m, func)), earlier = 0; ref && !burin_failed(m);
         ref = earlier) {
        const block *blocks = s->blocks.items;
        earlier = burin_prev(m, ref);
        if (burin_op_of(m, ref) == BURIN_OP_DEBUG)
            continue;
        here -= starts_block(m, ref);
        uint32_t place = burin_op_of(m, ref) == BURIN_OP_CASE ? blocks[here + 1].parent : here;
        if ((s->chosen ? burin_side_get(s->chosen, ref) : class_of(m, ref) & s->classes) &&
            burin_side_get(&s->places, ref))
            for (place = burin_side_get(&s->places, ref); blocks[place].loop != blocks[here].loop;)
                place = blocks[place].loop;
        /* Nothing may come between a loop's last exit and its back edge. */
        if (place > here && burin_op_of(m, blocks[place].start) == BURIN_OP_JUMP_IF &&
            burin_is_back_edge(m, burin_next(m, blocks[place].start)))
            place--;
        if (place > here) {
            burin_move_range(m, ref, ref, burin_after_params(m, blocks[place].start));
            burin_side_set(m, &s->places, ref, DISPLACED);
            changed = true;
        }
        burin_for_args(arg, m, ref) {
            const uint32_t users = burin_side_get(&s->places, *arg);
            if (is_local(m, *arg) && burin_op_of(m, *arg) != BURIN_OP_PARAM)
                burin_side_set(m, &s->places, *arg,
                               users ? common_dominator(s, users, place) : place);
        }
    }
    if (burin_has_debug_info(m))
        update_debug(m, &s->places, func);
    return changed;
}

static bool sink_all(sinker s)
{
    bool changed = false;
    burin_for_functions(func, s.m)
        changed |= sink_function(&s, func);
    return changed;
}

bool burin_sink_chosen(burin_module *m, const burin_side_table *chosen)
{
    return sink_all((sinker){.m = m, .chosen = chosen});
}

bool burin_sink(burin_pass_context *c, const burin_sink_options *options)
{
    return sink_all((sinker){.m = c->m, .classes = options->classes});
}

typedef struct mover {
    burin_module *m;
    burin_refs waiting, stack, old_order;
    /* DISPLACED for an instruction that is unlinked until its first user. */
    burin_side_table is_waiting;
} mover;

static burin_ref waiting_operand(const mover *v, burin_ref ref)
{
    const burin_module *m = v->m;
    burin_for_args(arg, m, ref)
        if (is_local(m, *arg) && burin_side_get(&v->is_waiting, *arg))
            return *arg;
    return 0;
}

/* Inserts `ref` before `before`, preceded by those of its operands that are also waiting. */
static void release(mover *v, burin_ref ref, burin_ref before)
{
    burin_module *m = v->m;
    burin_push(m->scratch, v->stack, ref);
    while (v->stack.count && !burin_failed(m)) {
        burin_ref operand = waiting_operand(v, burin_top(v->stack));
        if (operand) {
            burin_push(m->scratch, v->stack, operand);
            continue;
        }
        burin_side_set(m, &v->is_waiting, burin_top(v->stack), false);
        burin_insert_before(m, burin_pop(v->stack), before);
    }
}

/* Puts back all that waits at the end of a block, except the branch's condition, which goes
 * last. */
static void end_block(mover *v, burin_ref branch)
{
    burin_module *m = v->m;
    const burin_op op = burin_op_of(m, branch);
    const bool has_condition = op == BURIN_OP_IF || op == BURIN_OP_SWITCH || op == BURIN_OP_JUMP_IF;
    const burin_ref condition = has_condition ? burin_arg(m, branch, op == BURIN_OP_JUMP_IF) : 0;
    burin_for_items(i, v->waiting)
        if (burin_side_get(&v->is_waiting, v->waiting.items[i]) && v->waiting.items[i] != condition)
            release(v, v->waiting.items[i], branch);
    v->waiting.count = 0;
}

static bool move_function(mover *v, burin_ref func, unsigned classes)
{
    burin_module *m = v->m;
    bool changed = false;
    v->old_order.count = 0;
    burin_for_body(ref, m, func) {
        burin_side_set(m, &v->is_waiting, ref, class_of(m, ref) & classes ? DISPLACED : 0);
        if (burin_op_of(m, ref) == BURIN_OP_DEBUG) {
            changed |= check_debug(m, &v->is_waiting, ref);
            continue;
        }
        burin_push(m->scratch, v->old_order, ref);
        if (burin_side_get(&v->is_waiting, ref)) {
            burin_push(m->scratch, v->waiting, ref);
            burin_remove(m, ref);
            continue;
        }
        if (starts_block(m, ref) || burin_is(m, ref, BURIN_IS_TERMINATOR))
            end_block(v, ref);
        burin_for_args(arg, m, ref)
            if (is_local(m, *arg) && burin_side_get(&v->is_waiting, *arg))
                release(v, *arg, ref);
    }
    uint32_t index = 0;
    burin_for_body(ref, m, func)
        changed |= burin_op_of(m, ref) != BURIN_OP_DEBUG && ref != v->old_order.items[index++];
    return changed;
}

bool burin_move(burin_pass_context *c, const burin_move_options *options)
{
    burin_module *m = c->m;
    mover v = {.m = m};
    const unsigned classes = options->classes;
    bool changed = false;
    burin_for_functions(func, m)
        changed |= move_function(&v, func, classes);
    return changed;
}
