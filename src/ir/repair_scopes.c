/* SSA repair. Dominance is wider than scope: in `if (c) x = ...; else return; use(x)`, and after
 * every loop. Such a value becomes a param of the label through which control comes to the use, and
 * each edge into that label is then a use in its turn. Once that has used up the budget for phis,
 * values go through local variables instead.
 *
 * A node's mark is its position in the walk, and 0 before the walk has come to it. */
#include "ir/builder.h"
#include "ir/phi_budget.h"

typedef struct region {
    uint32_t parent;
    uint32_t start, end; /* Positions. */
    burin_ref exit;      /* The label that control comes through to what follows. */
} region;

typedef struct place {
    uint32_t region;
    burin_ref chain;       /* A label: its last jump. A jump: the one before, to the same label. */
    burin_ref last_export; /* A label: its newest param. */
    uint32_t exports;
} place;

/* `value` is `param` from some label on. */
typedef struct export
{
    burin_ref value, label, param;
    uint32_t next; /* The value's export before this one. */
}
export;

typedef struct repair {
    burin_module *m;
    BURIN_VECTOR(region) regions;
    BURIN_VECTOR(place) places;
    BURIN_VECTOR(export) exports; /* Item 0 is unused. */
    uint32_t wired;               /* The exports up to here have their values on every edge. */
    uint32_t current;
    uint32_t last_marker; /* Its position. What has been defined since is in scope. */
    burin_ref undefined;
    burin_ref func;
    uint64_t spent;
} repair;

static uint32_t position_of(const repair *r, burin_ref ref)
{
    return burin_at(r->m, ref)->mark;
}

static place *place_of(const repair *r, burin_ref ref)
{
    return &r->places.items[position_of(r, ref)];
}

static bool contains(const repair *r, uint32_t index, uint32_t position)
{
    return r->regions.items[index].start <= position && position < r->regions.items[index].end;
}

static bool in_scope(const repair *r, burin_ref value, uint32_t position)
{
    return burin_has_flag(r->m, value, BURIN_GLOBAL) ||
           (position_of(r, value) && position_of(r, value) < position &&
            contains(r, place_of(r, value)->region, position));
}

/* What stands for `value` at `position`. */
static burin_ref reach(repair *r, burin_ref value, uint32_t position)
{
    burin_module *m = r->m;
    if (in_scope(r, value, position))
        return value;
    const region *left = &r->regions.items[place_of(r, value)->region];
    while (!contains(r, left->parent, position))
        left = &r->regions.items[left->parent];
    burin_ref label = left->exit;
    if (!label || left->end > position || position_of(r, label) > position) {
        r->undefined = value;
        return value;
    }

    for (uint32_t i = place_of(r, value)->exports; i; i = r->exports.items[i].next)
        if (r->exports.items[i].label == label && r->exports.items[i].value == value)
            return r->exports.items[i].param;

    burin_ref last = place_of(r, label)->last_export;
    burin_ref param = burin_create(m, BURIN_OP_PARAM, burin_type_of(m, value));
    burin_insert_before(m, param, burin_after_params(m, last ? last : label));
    burin_set_flag(m, param, burin_at(m, value)->flags & (BURIN_RELAXED | BURIN_NON_UNIFORM));
    burin_at(m, param)->mark = position_of(r, label);
    place_of(r, label)->last_export = param;
    if (burin_push(m->scratch, r->exports,
                   (export){value, label, param, place_of(r, value)->exports}))
        place_of(r, value)->exports = r->exports.count - 1;
    return param;
}

static void wire_exports(repair *r)
{
    burin_module *m = r->m;
    while (r->wired + 1 < r->exports.count && !r->undefined && !burin_failed(m)) {
        export next = r->exports.items[++r->wired];
        for (burin_ref jump = place_of(r, next.label)->chain; jump;
             jump = place_of(r, jump)->chain) {
            burin_append(m, jump, reach(r, next.value, position_of(r, jump)));
            r->spent += BURIN_EDGE_WORDS;
        }
        r->spent += BURIN_PHI_WORDS;
    }
}

/* Logical pointers and handles cannot be phis, so they are made again where they are needed. */
static bool is_rebuilt(const burin_module *m, burin_ref value)
{
    if (!(burin_value_info(m, value).traits & BURIN_HOLDS_HANDLE))
        return false;
    if (burin_op_of(m, value) == BURIN_OP_LOAD)
        return burin_storage_of(m, burin_arg(m, value, 0)) == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT;
    return burin_is(m, value, BURIN_REORDERABLE) && burin_op_of(m, value) != BURIN_OP_SELECT;
}

static bool goes_through_memory(const repair *r, burin_ref value, burin_ref user)
{
    const burin_module *m = r->m;
    return r->spent > burin_phi_budget(r->places.count) && position_of(r, value) &&
           burin_op_of(m, user) != BURIN_OP_CASE && burin_is_value(m, value) &&
           burin_is_plain_data(m, burin_type_of(m, value));
}

/* It is listed as the value's newest export, with no label. */
static burin_ref variable_for(repair *r, burin_ref value)
{
    burin_module *m = r->m;
    const export newest = r->exports.items[place_of(r, value)->exports];
    if (newest.value == value && !newest.label)
        return newest.param;
    const burin_ref type =
        burin_pointer_type(m, BURIN_STORAGE_CLASS_FUNCTION, burin_type_of(m, value));
    burin_builder b = burin_builder_at_start(m, r->func);
    const burin_ref var = burin_var(&b, type);
    burin_set_flag(m, var, burin_at(m, value)->flags & BURIN_RELAXED);
    b = burin_builder_after(m, value);
    burin_store(&b, var, value);
    if (burin_push(m->scratch, r->exports, (export){value, 0, var, place_of(r, value)->exports}))
        place_of(r, value)->exports = r->wired = r->exports.count - 1;
    return var;
}

/* Nothing may stand between a loop's last exit and its back edge. */
static burin_ref reload(repair *r, burin_ref value, burin_ref user)
{
    burin_module *m = r->m;
    const bool follows_exit =
        burin_is_back_edge(m, user) && burin_op_of(m, burin_prev(m, user)) == BURIN_OP_JUMP_IF;
    burin_builder b = burin_builder_before(m, follows_exit ? burin_prev(m, user) : user);
    const burin_ref load = burin_load(&b, variable_for(r, value));
    burin_set_flag(m, load, burin_at(m, value)->flags & (BURIN_RELAXED | BURIN_NON_UNIFORM));
    return load;
}

/* Returns a new instruction, just ahead of `ref`, that must be visited first; or 0. */
static burin_ref repair_operands(repair *r, burin_ref ref)
{
    burin_module *m = r->m;
    uint32_t position = r->places.count;
    for (uint32_t i = burin_is(m, ref, BURIN_IS_JUMP); i < burin_arg_count(m, ref); i++) {
        burin_ref value = burin_arg(m, ref, i);
        if (!burin_is_ref(value) || in_scope(r, value, position))
            continue;
        if (!burin_is_edge(m, ref) && is_rebuilt(m, value)) {
            burin_ref again = burin_duplicate(m, value);
            burin_insert_before(m, again, ref);
            burin_for_args(arg, m, ref)
                *arg = *arg == value ? again : *arg;
            return again;
        }
        burin_set_arg(m, ref, i,
                      goes_through_memory(r, value, ref) ? reload(r, value, ref)
                                                         : reach(r, value, position));
        wire_exports(r);
    }
    return 0;
}

static void open_region(repair *r, burin_ref exit)
{
    if (burin_push(r->m->scratch, r->regions,
                   (region){r->current, r->places.count, UINT32_MAX, exit}))
        r->current = r->regions.count - 1;
}

static burin_ref close_region(repair *r)
{
    region *closed = &r->regions.items[r->current];
    closed->end = r->places.count;
    r->current = closed->parent;
    return closed->exit;
}

/* Until the walk comes to a label, its mark holds the chain of its jumps, above any position. */
#define NOT_YET UINT32_C(0x80000000)

static void open_construct(repair *r, burin_ref opener)
{
    burin_module *m = r->m;
    burin_for_parts(part, m, opener)
        burin_at(m, part)->mark = NOT_YET;
    open_region(r, burin_end_of(m, opener));
}

static void enter_part(repair *r, burin_ref part)
{
    burin_ref exit = close_region(r);
    burin_op op = burin_op_of(r->m, part);
    if (op == BURIN_OP_END && burin_op_of(r->m, burin_peer(r->m, part)) == BURIN_OP_LOOP)
        close_region(r);
    else if (op != BURIN_OP_END)
        open_region(r, exit);
}

static void visit_node(repair *r, burin_ref ref)
{
    burin_module *m = r->m;
    burin_op op = burin_op_of(m, ref);
    place here = {.region = r->current};
    if (burin_opens_construct(op)) {
        open_construct(r, ref);
    } else if (burin_is(m, ref, BURIN_IS_MARKER)) {
        here.chain = position_of(r, ref) & ~NOT_YET;
    } else if (burin_is(m, ref, BURIN_IS_JUMP) && position_of(r, burin_arg(m, ref, 0)) & NOT_YET) {
        here.chain = position_of(r, burin_arg(m, ref, 0)) & ~NOT_YET;
        burin_at(m, burin_arg(m, ref, 0))->mark = NOT_YET | ref;
    }
    burin_at(m, ref)->mark = r->places.count;
    burin_push(m->scratch, r->places, here);
}

/* The fast path, for straight-line code that uses only values in scope. Returns the node at which
 * it stopped. */
static burin_ref visit_fast_path(repair *r, burin_ref ref)
{
    burin_module *m = r->m;
    for (; !burin_is(m, ref, BURIN_IS_CONTROL); ref = burin_walk_on(m, ref)) {
        const uint32_t position = r->places.count;
        burin_for_args(arg, m, ref)
            if (position_of(r, *arg) <= r->last_marker && !in_scope(r, *arg, position))
                return ref;
        if (!burin_push(m->scratch, r->places, (place){.region = r->current}))
            return ref;
        burin_at(m, ref)->mark = position;
    }
    return ref;
}

/* A loop's params are in a region of their own, around both of its parts. */
static burin_ref enter_loop(repair *r, burin_ref loop)
{
    burin_for_params(param, r->m, loop)
        visit_node(r, param);
    open_region(r, burin_peer(r->m, loop));
    return burin_after_params(r->m, loop);
}

burin_ref burin_repair_scopes(burin_module *m, burin_ref func)
{
    burin_arena_mark mark = m->scratch->top;
    repair r = {.m = m, .func = func};
    open_region(&r, 0);
    burin_push(m->scratch, r.exports, (export){0});

    burin_ref ref = burin_body(m, func);
    while (ref && !r.undefined && !burin_failed(m)) {
        ref = visit_fast_path(&r, ref);
        burin_op op = burin_op_of(m, ref);
        if (burin_is(m, ref, BURIN_IS_MARKER)) {
            r.last_marker = r.places.count;
            if (!burin_opens_construct(op))
                enter_part(&r, ref);
        }
        burin_ref rebuilt = repair_operands(&r, ref);
        if (rebuilt) {
            ref = rebuilt;
            continue;
        }
        visit_node(&r, ref);
        ref = op == BURIN_OP_LOOP ? enter_loop(&r, ref) : burin_next(m, ref);
    }
    burin_arena_release(m->scratch, mark);
    return r.undefined;
}
