/* Code sinking, to reduce register pressure. `sink` moves cheap instructions to the latest basic
 * block that dominates their uses, and `move` moves them within a block to just before their first
 * use. Only instructions that depend on nothing but their operands move, and never into a loop.
 *
 * An instruction's mark is 0 if it stays, and DISPLACED if it has moved or is waiting to. Until
 * `sink` has placed a value, its mark is the common dominator of its users so far. */
#include "passes/opt/placement.h"
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/debug_info.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"
#include "ir/ops_seen.h"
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
static unsigned classify(const burin_module *m, burin_ref ref)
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

/* The fast path: most instructions are arithmetic on a value, and so in no class. */
static inline unsigned class_of(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return burin_is_arithmetic(op) && burin_category_of(op) != BURIN_CATEGORY_COMPARISON &&
                   !burin_has_flag(m, burin_arg(m, ref, 0), BURIN_GLOBAL)
               ? 0
               : classify(m, ref);
}

#define DISPLACED UINT32_MAX

static bool is_displaced(const burin_module *m, burin_ref operand)
{
    return burin_at(m, operand)->mark == DISPLACED && !burin_has_flag(m, operand, BURIN_GLOBAL) &&
           !burin_is(m, operand, BURIN_IS_MARKER);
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
} sinker;

/* The mark of a value that may sink, until its first user is met. */
#define UNUSED (DISPLACED - 1)

static bool starts_block(const burin_module *m, burin_ref ref)
{
    return burin_is(m, ref, BURIN_IS_MARKER) || burin_op_of(m, ref) == BURIN_OP_JUMP_IF;
}

/* Also marks the values that may sink. */
static void list_blocks(sinker *s, burin_ref func)
{
    const burin_module *m = s->m;
    s->blocks.count = 0;
    burin_push(m->scratch, s->blocks, (block){0});
    burin_for_body(ref, m, func) {
        const bool may_sink =
            s->chosen ? burin_side_get(s->chosen, ref) : class_of(m, ref) & s->classes;
        burin_at(m, ref)->mark = may_sink && burin_op_of(m, ref) != BURIN_OP_PARAM ? UNUSED : 0;
        if (!starts_block(m, ref))
            continue;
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

/* Debug info never keeps a value from moving. This invalidates a debug instruction whose operand
 * has moved, and then returns true. */
static bool check_debug(burin_module *m, burin_ref debug)
{
    bool is_lost = false;
    burin_for_args(arg, m, debug)
        is_lost |= is_displaced(m, *arg);
    if (is_lost)
        burin_forget_debug(m, debug);
    return is_lost;
}

/* Rebinds variables after the values that have moved. New bindings are marked DISPLACED, so that
 * the walk skips them. */
static void update_debug(burin_module *m, burin_ref func)
{
    burin_for_body(ref, m, func) {
        if (burin_op_of(m, ref) != BURIN_OP_DEBUG || is_displaced(m, ref))
            continue;
        const bool has_moved = is_displaced(m, burin_debug_arg(m, ref, BURIN_BINDING_BOUND));
        const burin_ref again = has_moved ? burin_follow_bound_value(m, ref) : 0;
        if (again)
            burin_at(m, again)->mark = DISPLACED;
        check_debug(m, ref);
    }
}

/* Moves a value of the block `here` down to its users, and returns the block that it is then in. */
static uint32_t sink_value(const sinker *s, burin_ref ref, uint32_t here)
{
    burin_module *m = s->m;
    const block *blocks = s->blocks.items;
    uint32_t place = burin_at(m, ref)->mark;
    while (blocks[place].loop != blocks[here].loop)
        place = blocks[place].loop;
    /* Nothing may come between a loop's last exit and its back edge. */
    if (place > here && burin_op_of(m, blocks[place].start) == BURIN_OP_JUMP_IF &&
        burin_is_back_edge(m, burin_next(m, blocks[place].start)))
        place--;
    if (place > here) {
        burin_move_range(m, ref, ref, burin_after_params(m, blocks[place].start));
        burin_at(m, ref)->mark = DISPLACED;
    }
    return place;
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
        earlier = burin_prev(m, ref);
        if (burin_op_of(m, ref) == BURIN_OP_DEBUG)
            continue;
        here -= starts_block(m, ref);
        uint32_t place =
            burin_op_of(m, ref) == BURIN_OP_CASE ? s->blocks.items[here + 1].parent : here;
        if (burin_at(m, ref)->mark && burin_at(m, ref)->mark != UNUSED) {
            place = sink_value(s, ref, here);
            changed |= place > here;
        }
        burin_for_args(arg, m, ref) {
            burin_inst *value = burin_at(m, *arg);
            if (value->mark && !(value->flags & BURIN_GLOBAL))
                value->mark =
                    value->mark == UNUSED ? place : common_dominator(s, value->mark, place);
        }
    }
    if (burin_has_debug_info(m))
        update_debug(m, func);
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
    return burin_may_branch(c->m) && sink_all((sinker){.m = c->m, .classes = options->classes});
}

/* An instruction that may move is unlinked, and waits for its first user. */
typedef struct mover {
    burin_module *m;
    burin_refs waiting; /* In their old order. Those before `oldest` are back in place. */
    uint32_t oldest;
    burin_refs stack;
    bool changed;
} mover;

static burin_ref waiting_operand(const burin_module *m, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        if (is_displaced(m, *arg))
            return *arg;
    return 0;
}

static void put_back(mover *v, burin_ref ref, burin_ref before)
{
    burin_module *m = v->m;
    v->changed |= ref != v->waiting.items[v->oldest];
    burin_at(m, ref)->mark = 0;
    burin_insert_before(m, ref, before);
    while (v->oldest < v->waiting.count && !is_displaced(m, v->waiting.items[v->oldest]))
        v->oldest++;
}

/* Inserts `ref` before `before`, preceded by those of its operands that are also waiting. */
static void release(mover *v, burin_ref ref, burin_ref before)
{
    burin_module *m = v->m;
    while (ref && !burin_failed(m)) {
        const burin_ref operand = waiting_operand(m, ref);
        if (operand) {
            burin_push(m->scratch, v->stack, ref);
            ref = operand;
        } else {
            put_back(v, ref, before);
            ref = v->stack.count ? burin_pop(v->stack) : 0;
        }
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
    for (uint32_t i = v->oldest; i < v->waiting.count; i++)
        if (is_displaced(m, v->waiting.items[i]) && v->waiting.items[i] != condition)
            release(v, v->waiting.items[i], branch);
}

static void visit(mover *v, burin_ref ref, unsigned classes)
{
    burin_module *m = v->m;
    const bool may_move = class_of(m, ref) & classes;
    burin_at(m, ref)->mark = may_move ? DISPLACED : 0;
    if (may_move) {
        burin_push(m->scratch, v->waiting, ref);
        burin_remove(m, ref);
        return;
    }
    if (v->oldest == v->waiting.count)
        return;
    if (burin_op_of(m, ref) == BURIN_OP_DEBUG) {
        v->changed |= check_debug(m, ref);
        return;
    }
    if (starts_block(m, ref) || burin_is(m, ref, BURIN_IS_TERMINATOR))
        end_block(v, ref);
    burin_for_args(arg, m, ref)
        if (is_displaced(m, *arg))
            release(v, *arg, ref);
    v->changed |= v->oldest < v->waiting.count;
}

bool burin_move(burin_pass_context *c, const burin_move_options *options)
{
    burin_module *m = c->m;
    mover v = {.m = m};
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            visit(&v, ref, options->classes);
    return v.changed;
}
