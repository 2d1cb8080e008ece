/* Demotes a loop's results to variables (reg2mem), for translators. SPIRV-Cross writes a loop as
 * `for` only if its header's exit is a bare branch. When another exit gives a result a different
 * value, that exit would have a phi to feed, so the result goes through a variable instead, as it
 * did in the source. Drivers make the phi again. A loop that came with phis keeps them.
 *
 * The variable is kept holding what the header's exit would give. Exits are already such as SPIR-V
 * can express, so none comes from an inner loop. */
#include "formats/spirv/writer.h"
#include "ir/builder.h"
#include "ir/debug_info.h"
#include "ir/unfold.h"

/* Bounds the searches of a header. A longer one would not fit in a `for`. */
enum { MAX_HEADER_LENGTH = 64 };

typedef struct shaper {
    burin_module *m;
    burin_ref loop, end;
    burin_ref test;   /* The header's exit. */
    burin_refs exits; /* The others. */
} shaper;

static burin_ref find_test(const burin_module *m, burin_ref loop, burin_ref end)
{
    burin_ref ref = burin_next_code(m, loop);
    for (unsigned i = 0; i < MAX_HEADER_LENGTH && burin_is(m, ref, BURIN_ELIMINABLE); i++)
        ref = burin_next_code(m, ref);
    return burin_op_of(m, ref) == BURIN_OP_JUMP_IF && burin_arg(m, ref, 0) == end ? ref : 0;
}

static bool has_straight_continue(const shaper *s)
{
    const burin_module *m = s->m;
    const burin_ref last = burin_prev(m, s->end);
    burin_for_insts(ref, m, burin_next(m, burin_peer(m, s->loop)), last)
        if (burin_is(m, ref, BURIN_IS_MARKER | BURIN_IS_JUMP))
            return false;
    return burin_is_back_edge(m, last);
}

static void find_exits(shaper *s)
{
    const burin_module *m = s->m;
    burin_for_insts(ref, m, burin_next(m, s->test), burin_peer(m, s->loop)) {
        if (burin_op_of(m, ref) == BURIN_OP_LOOP)
            ref = burin_end_of(m, ref);
        else if (burin_is(m, ref, BURIN_IS_JUMP) && burin_arg(m, ref, 0) == s->end)
            burin_push(m->scratch, s->exits, ref);
    }
}

static bool differs(const shaper *s, burin_ref exit, uint32_t index)
{
    return burin_unalias(s->m, burin_edge_value(s->m, exit, index)) !=
           burin_unalias(s->m, burin_edge_value(s->m, s->test, index));
}

static bool needs_phi(const shaper *s, uint32_t index)
{
    burin_for_items(i, s->exits)
        if (differs(s, s->exits.items[i], index))
            return true;
    return false;
}

/* Its place among the nodes of the header, from 1; or 0 if it comes from outside. */
static uint32_t place_in_header(const shaper *s, burin_ref value)
{
    uint32_t place = 1;
    for (burin_ref ref = burin_next(s->m, s->loop); ref != s->test;
         ref = burin_next_code(s->m, ref), place++)
        if (ref == value)
            return place;
    return 0;
}

/* A variable may not hold what has a layout, and must say whether its pointers alias. */
static bool suits_variable(const burin_module *m, burin_ref type, uint32_t *steps)
{
    if (!burin_is_aggregate(m, type))
        return burin_info(m, type).kind != BURIN_CLASS_OTHER && burin_is_plain_data(m, type);
    burin_for_decorations(decoration_node, m, type)
        if (burin_decoration_kind(m, decoration_node) == BURIN_DECORATION_OFFSET ||
            burin_decoration_kind(m, decoration_node) == BURIN_DECORATION_ARRAY_STRIDE)
            return false;
    burin_for_args(member, m, type)
        if (burin_is(m, *member, BURIN_IS_TYPE) &&
            (!--*steps || !suits_variable(m, *member, steps)))
            return false;
    return true;
}

/* Returns true if the loop's merge needs phis, and all of them can be removed. */
static bool removes_all_phis(const shaper *s)
{
    const burin_module *m = s->m;
    bool found = false;
    uint32_t index = 0;
    burin_for_params(param, m, s->end) {
        const burin_ref value = burin_edge_value(m, s->test, index);
        uint32_t steps = BURIN_MAX_TYPE_DEPTH;
        if (!needs_phi(s, index++))
            continue;
        if (!suits_variable(m, burin_type_of(m, param), &steps) ||
            (burin_op_of(m, value) != BURIN_OP_PARAM && place_in_header(s, value)))
            return false;
        found = true;
    }
    return found;
}

static void store_before(burin_module *m, burin_ref before, burin_ref var, burin_ref value)
{
    burin_builder b = burin_builder_before(m, before);
    if (!burin_is_undef(m, value))
        burin_store(&b, var, value);
}

static void store_result(shaper *s, burin_ref var, uint32_t index)
{
    burin_module *m = s->m;
    const burin_ref common = burin_edge_value(m, s->test, index);
    const burin_ref back_edge = burin_prev(m, s->end);
    const uint32_t place = place_in_header(s, common);
    store_before(m, s->loop, var, place ? burin_arg(m, s->loop, place - 1) : common);
    if (place)
        store_before(m, back_edge, var, burin_edge_value(m, back_edge, place - 1));
    burin_for_items(i, s->exits) {
        burin_ref *exit = &s->exits.items[i];
        const burin_ref value = burin_failed(m) ? 0 : burin_edge_value(m, *exit, index);
        if (!value || !differs(s, *exit, index) || burin_is_undef(m, value))
            continue;
        if (burin_op_of(m, *exit) == BURIN_OP_JUMP_IF)
            *exit = burin_unfold_jump(m, *exit);
        store_before(m, *exit, var, value);
    }
}

static void move_value(burin_module *m, burin_ref edge, uint32_t from, uint32_t to)
{
    burin_set_arg(m, edge, burin_first_value(m, edge) + to, burin_edge_value(m, edge, from));
}

/* Each param that would be a phi becomes a load, after those that stay. */
static void reroute(shaper *s)
{
    burin_module *m = s->m;
    const burin_ref rest = burin_after_params(m, s->end);
    const uint32_t count = burin_arg_count(m, s->test) - burin_first_value(m, s->test);
    uint32_t kept = 0;
    burin_ref param = burin_next(m, s->end);
    for (uint32_t index = 0; index < count && !burin_failed(m); index++) {
        const burin_ref next = burin_next(m, param);
        if (needs_phi(s, index)) {
            const burin_ref type =
                burin_pointer_type(m, BURIN_STORAGE_CLASS_FUNCTION, burin_type_of(m, param));
            burin_builder b = burin_builder_before(m, s->loop);
            const burin_ref var = burin_build(&b, BURIN_OP_VAR, type);
            burin_set_flag(m, var, burin_at(m, param)->flags & BURIN_RELAXED);
            store_result(s, var, index);
            burin_morph(m, param, BURIN_OP_LOAD);
            burin_append(m, param, var);
            burin_at(m, param)->location = burin_at(m, s->test)->location;
            burin_move_range(m, param, param, rest);
        } else {
            burin_for_items(i, s->exits)
                move_value(m, s->exits.items[i], index, kept);
            move_value(m, s->test, index, kept++);
        }
        param = next;
    }
    burin_for_items(i, s->exits)
        burin_truncate(m, s->exits.items[i], burin_first_value(m, s->exits.items[i]) + kept);
    burin_truncate(m, s->test, burin_first_value(m, s->test) + kept);
}

bool burin_shape_loop(burin_module *m, burin_ref loop)
{
    shaper s = {.m = m, .loop = loop, .end = burin_end_of(m, loop)};
    if (burin_has_flag(m, loop, BURIN_HAS_PHIS) ||
        burin_op_of(m, burin_next(m, s.end)) != BURIN_OP_PARAM)
        return false;
    s.test = find_test(m, loop, s.end);
    if (!s.test || !has_straight_continue(&s))
        return false;
    find_exits(&s);
    if (burin_failed(m) || !removes_all_phis(&s))
        return false;
    reroute(&s);
    return true;
}
