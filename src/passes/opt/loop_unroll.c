/* Full and partial loop unrolling, inner loops first. Each copy of an iteration keeps its exits, so
 * the code is correct for any trip count; the count only says how many copies are needed. The next
 * forward walk folds the tests away. */
#include "analysis/alias.h"
#include "analysis/loops.h"
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/ir.h"
#include "passes/passes.h"

enum {
    SMALL_LOOP = 64,
    /* A hint or an indirect access raises the limits by this factor. */
    HINT_FACTOR = 16,
    /* The module may grow by this many instructions, and by this many times its own size. */
    FREE_GROWTH = 50000,
    MAX_GROWTH_FACTOR = 4,
    /* A counter, its test and step, and the markers and jumps around them. */
    OVERHEAD = 9,
    /* A longer array is unlikely to stay in registers. */
    LONGEST_PEELED_ARRAY = 32,
};

typedef struct unroller {
    burin_module *m;
    uint32_t max_trip_count, max_size, factor, direct_modes;
    bool never_grows, needs_hint, peels;
    uint64_t budget;
    burin_ref *map;
    uint32_t map_size;
    burin_refs values; /* The loop-carried values for the next iteration. */
} unroller;

/* Inserts a copy of one iteration before `before`, and advances `values` to the next. */
static void clone_iteration(unroller *u, burin_ref loop, burin_ref before)
{
    burin_module *m = u->m;
    const burin_ref continuing = burin_peer(m, loop);
    const burin_ref end = burin_peer(m, continuing);
    const burin_ref anchor = burin_prev(m, before);
    burin_ref param = loop;
    burin_for_items(i, u->values) {
        param = burin_next(m, param);
        u->map[param] = u->values.items[i];
    }
    u->map[end] = 0;
    burin_clone_range(m, burin_after_params(m, loop), burin_prev(m, end), before, u->map);
    burin_builder builder = burin_builder_before(m, burin_next(m, anchor)), *b = &builder;
    const burin_ref block = burin_build(b, BURIN_OP_BLOCK, 0);
    if (burin_failed(m))
        return;
    burin_morph(m, u->map[continuing], BURIN_OP_END);
    burin_at(m, u->map[continuing])->peer = block;
    burin_at(m, block)->peer = u->map[continuing];

    burin_ref back_edge = burin_prev(m, before);
    burin_for_items(i, u->values)
        u->values.items[i] = burin_edge_value(m, back_edge, i);
    burin_remove(m, back_edge);
}

static bool prepare(unroller *u, burin_ref loop)
{
    burin_module *m = u->m;
    if (u->map_size < m->count) {
        u->map_size = 2 * m->count;
        u->map = burin_arena_zeroed(m->scratch, u->map_size, sizeof *u->map);
    }
    u->values.count = 0;
    burin_for_args(arg, m, loop)
        burin_push(m->scratch, u->values, *arg);
    return u->map && !burin_failed(m);
}

/* Otherwise, copying an outer loop would map this loop's instructions to stale copies. */
static void clear_map(unroller *u, burin_ref loop)
{
    burin_for_insts(ref, u->m, loop, burin_after_params(u->m, burin_end_of(u->m, loop)))
        u->map[ref] = 0;
}

/* Returns the length of the local array or vector that `index` selects from on the pointer's path,
 * or 0. */
static uint32_t length_indexed_by(const burin_module *m, burin_ref pointer, burin_ref index)
{
    burin_path path;
    burin_find_path(m, pointer, &path);
    if (burin_op_of(m, path.root) != BURIN_OP_VAR || path.mode != BURIN_MODE_LOCAL ||
        path.length > BURIN_MAX_PATH_LENGTH)
        return 0;
    for (uint32_t i = 0; i < path.length; i++)
        if (path.indices[i] == index)
            return burin_member_count(m, burin_type_along(m, &path, i));
    return 0;
}

/* The same for a load or store of plain data. */
static uint32_t length_accessed_by(const burin_module *m, burin_ref ref, burin_ref index)
{
    const burin_op op = burin_op_of(m, ref);
    if ((op != BURIN_OP_LOAD && op != BURIN_OP_STORE) ||
        !burin_is_plain_data(m, burin_pointee_of(m, burin_arg(m, ref, 0))))
        return 0;
    return length_indexed_by(m, burin_arg(m, ref, 0), index);
}

/* Ends the copies with the loop itself, for the iterations from `counter` = `bound` on. In those,
 * the arrays that are no longer than that can only be accessed out of bounds, so they are spared
 * the dynamic index: a load gives zero, and a store is dropped. */
static void append_remainder(unroller *u, burin_ref loop, burin_ref counter, uint32_t bound)
{
    burin_module *m = u->m;
    const burin_ref end = burin_end_of(m, loop);
    burin_clone_range(m, loop, burin_prev(m, burin_after_params(m, end)), loop, u->map);
    burin_builder builder = burin_builder_before(m, loop), *b = &builder;
    const burin_ref leave = burin_build(b, BURIN_OP_JUMP, 0, end);
    burin_for_params(result, m, end)
        burin_append(m, leave, u->map[result]);
    burin_for_items(i, u->values)
        burin_set_arg(m, u->map[loop], i, u->values.items[i]);
    burin_for_insts(ref, m, u->map[loop], u->map[end]) {
        const uint32_t length = length_accessed_by(m, ref, u->map[counter]);
        if (!length || length > bound)
            continue;
        if (burin_op_of(m, ref) == BURIN_OP_STORE) {
            burin_remove(m, ref);
        } else {
            burin_morph(m, ref, BURIN_OP_COPY);
            burin_append(m, ref, burin_const_null(m, burin_type_of(m, ref)));
        }
    }
}

static burin_ref begin_copies(unroller *u, burin_ref loop, uint32_t count)
{
    burin_builder builder = burin_builder_before(u->m, loop), *b = &builder;
    const burin_ref block = burin_build(b, BURIN_OP_BLOCK, 0);
    if (prepare(u, loop))
        for (uint32_t copy = 0; copy < count; copy++)
            clone_iteration(u, loop, loop);
    return block;
}

/* Replaces the loop by the block around its copies, which reuses the loop's `end`. */
static void end_copies(unroller *u, burin_ref loop, burin_ref block)
{
    burin_module *m = u->m;
    const burin_ref end = burin_end_of(m, loop);
    if (burin_failed(m))
        return;
    clear_map(u, loop);
    burin_remove_between(m, burin_prev(m, loop), end);
    burin_set_flag(m, block, BURIN_BREAKABLE);
    burin_at(m, block)->peer = end;
    burin_at(m, end)->peer = block;
}

static void unroll_fully(unroller *u, burin_ref loop, uint32_t repeats)
{
    burin_builder builder = burin_builder_before(u->m, loop), *b = &builder;
    const burin_ref block = begin_copies(u, loop, repeats + 1);
    burin_unreachable(b);
    end_copies(u, loop, block);
}

/* The body becomes the copies, and the continue region only hands their last values on. */
static void unroll_partly(unroller *u, burin_ref loop)
{
    burin_module *m = u->m;
    const burin_ref continuing = burin_peer(m, loop);
    const burin_ref end = burin_peer(m, continuing);
    const burin_ref anchor = burin_prev(m, loop);
    if (!prepare(u, loop))
        return;
    burin_for_items(i, u->values)
        u->values.items[i] = burin_next(m, i ? u->values.items[i - 1] : loop);
    for (uint32_t copy = 0; copy < u->factor; copy++)
        clone_iteration(u, loop, loop);
    burin_builder builder = burin_builder_before(m, loop), *b = &builder;
    const burin_ref onward = burin_build(b, BURIN_OP_JUMP, 0, continuing);
    if (burin_failed(m))
        return;
    clear_map(u, loop);
    burin_remove_between(m, burin_prev(m, burin_after_params(m, loop)), continuing);
    burin_remove_between(m, continuing, end);
    burin_move_range(m, burin_next(m, anchor), onward, continuing);
    burin_move_builder(b, end);
    const burin_ref back_edge = burin_build(b, BURIN_OP_JUMP, 0, loop);
    burin_move_builder(b, back_edge);
    burin_for_items(i, u->values) {
        burin_ref value = u->values.items[i];
        burin_append(m, onward, value);
        burin_append(m, back_edge, burin_build(b, BURIN_OP_PARAM, burin_type_of(m, value)));
    }

    /* The old hints count iterations, whose number has changed. */
    burin_ref decoration = burin_start_decoration(m, BURIN_OP_LOOP_CONTROL, 0);
    burin_append(m, decoration, burin_literal(m, BURIN_DONT_UNROLL_HINT));
    decoration = burin_finish_decoration(m, decoration);
    burin_at(m, loop)->decorations = decoration;
}

static bool has_indirect_access(const unroller *u, burin_ref loop)
{
    const burin_module *m = u->m;
    if (u->direct_modes)
        burin_for_insts(ref, m, loop, burin_end_of(m, loop))
            if (burin_op_of(m, ref) == BURIN_OP_DEREF && burin_mode_of(m, ref) & u->direct_modes &&
                !burin_has_known_path(m, ref))
                return true;
    return false;
}

/* A handle or a storage-only value may pass a label only while every edge gives the same one. */
static bool passes_only_plain_data(const burin_module *m, burin_ref loop)
{
    burin_for_insts(ref, m, loop, burin_end_of(m, loop))
        for (uint32_t i = burin_first_value(m, ref);
             burin_is(m, ref, BURIN_IS_JUMP) && i < burin_arg_count(m, ref); i++)
            if (!burin_is_plain_data(m, burin_type_of(m, burin_arg(m, ref, i))))
                return false;
    return true;
}

static bool commit_to(unroller *u, burin_ref loop, uint64_t growth)
{
    bool can_afford = growth <= u->budget && passes_only_plain_data(u->m, loop);
    u->budget -= can_afford ? growth : 0;
    return can_afford;
}

/* Peels as many iterations as the local arrays that its counter indexes have elements, up to
 * `limit`, and returns their number. */
static uint32_t peel(unroller *u, burin_ref loop, uint32_t size, uint64_t limit)
{
    const burin_module *m = u->m;
    uint32_t first = 0, count = 0;
    const burin_ref counter = burin_rising_counter(m, loop, &first);
    if (!counter)
        return 0;
    burin_for_insts(ref, m, loop, burin_end_of(m, loop)) {
        const uint32_t length = length_accessed_by(m, ref, counter);
        if (length > first + count && length - first <= limit && length <= LONGEST_PEELED_ARRAY)
            count = length - first;
    }
    if (!count || !commit_to(u, loop, (uint64_t)count * size))
        return 0;
    const burin_ref block = begin_copies(u, loop, count);
    if (!burin_failed(m))
        append_remainder(u, loop, counter, first + count);
    end_copies(u, loop, block);
    return count;
}

/* Unrolls the loop if that is worthwhile. Returns the growth in instructions, or 0 if it is
 * unchanged. */
static uint32_t consider(unroller *u, burin_ref loop, uint32_t size)
{
    const burin_module *m = u->m;
    const uint32_t hints = burin_loop_hints(m, loop);
    if (hints & BURIN_DONT_UNROLL_HINT || (u->needs_hint && !(hints & BURIN_UNROLL_HINT)) ||
        !burin_back_edge(m, loop) || size > (uint64_t)u->max_size * HINT_FACTOR)
        return 0;
    /* Whether it grows depends on all else that is in the loop. */
    if (u->never_grows && burin_has_flag(m, loop, BURIN_INVARIANT))
        return 0;
    const uint64_t scale =
        !u->never_grows && (hints & BURIN_UNROLL_HINT || has_indirect_access(u, loop)) ? HINT_FACTOR
                                                                                       : 1;
    const uint64_t work = size > OVERHEAD ? size - OVERHEAD : 1;
    uint64_t limit = (u->never_grows ? size : u->max_size * scale) / work;
    limit = limit < u->max_trip_count * scale ? limit : u->max_trip_count * scale;
    /* A large loop could be removed only if it ran once, which is too rare to look for. */
    if (u->never_grows && limit < 2 && size > SMALL_LOOP)
        return 0;
    const burin_trip_count trips =
        burin_count_trips(m, loop, (uint32_t)(limit < FREE_GROWTH ? limit : FREE_GROWTH));

    /* A test at the bottom lets the body run once more than the loop repeats. */
    const bool tests_last = trips.test && burin_next(m, trips.test) == burin_back_edge(m, loop);
    if (trips.repeats + (uint64_t)tests_last <= limit &&
        commit_to(u, loop, (uint64_t)trips.repeats * size)) {
        unroll_fully(u, loop, trips.repeats);
        return trips.repeats * size + 1;
    }
    const uint32_t peeled =
        u->peels && trips.repeats == BURIN_UNKNOWN_TRIPS ? peel(u, loop, size, limit) : 0;
    if (peeled)
        return peeled * size;
    if (u->factor < 2 || (uint64_t)size * u->factor > u->max_size ||
        !commit_to(u, loop, (uint64_t)size * u->factor))
        return 0;
    unroll_partly(u, loop);
    return size * (u->factor - 1);
}

static bool unroll_in(unroller *u, burin_ref func)
{
    burin_module *m = u->m;
    bool changed = false;
    uint32_t size = 0;
    BURIN_VECTOR(uint32_t) starts = {0}; /* `size` at the opener of each open construct. */
    burin_for_body(ref, m, func) {
        burin_op op = burin_op_of(m, ref);
        size += op != BURIN_OP_DEBUG;
        if (burin_opens_construct(op))
            burin_push(m->scratch, starts, size);
        if (op != BURIN_OP_END)
            continue;
        const uint32_t start = burin_pop(starts);
        if (starts.count + 1 < BURIN_MAX_NESTING / 2 &&
            burin_op_of(m, burin_peer(m, ref)) == BURIN_OP_LOOP) {
            const uint32_t growth = consider(u, burin_peer(m, ref), size + 1 - start);
            size += growth;
            changed |= growth > 0;
        }
    }
    return changed;
}

bool burin_loop_unroll(burin_pass_context *c, const burin_loop_unroll_options *options)
{
    burin_module *m = c->m;
    if (!burin_may_contain(m, BURIN_OP_LOOP))
        return false;
    unroller u = {.m = m,
                  .max_trip_count = options->trips,
                  .max_size = options->size,
                  .factor = options->partial,
                  .direct_modes = options->direct,
                  .never_grows = !options->grow,
                  .needs_hint = options->hinted,
                  .peels = options->peel && options->grow && m->may_have_locals,
                  .budget = FREE_GROWTH + (uint64_t)MAX_GROWTH_FACTOR * m->count};
    bool changed = false;
    burin_for_functions(func, m)
        changed |= unroll_in(&u, func);
    return changed;
}
