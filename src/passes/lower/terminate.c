/* lower-terminate: for a device that can only demote a fragment, or whose helpers write memory.
 *
 * A demotion followed by a return is a termination. But shaders often sample after a discard, which
 * needs the whole quad, so the helper runs on where nothing that follows can have relied on its
 * end: no loop that might not finish, no access that might be out of bounds, and no subgroup
 * operation that might count it. An unsigned division gets a divisor that cannot be 0. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "analysis/refusal.h"
#include "ir/calls.h"
#include "ir/capabilities.h"
#include "ir/entry_points.h"
#include "ir/rewrite.h"
#include "ir/side_table.h"
#include "passes/passes.h"

typedef struct lowering {
    burin_module *m;
    const burin_ref *entries; /* By function. */
    burin_side_table may_end; /* By function. */
    burin_ref has_ended;      /* A variable, by which a function tells its callers. */
} lowering;

static bool terminates(burin_op op)
{
    return op == BURIN_OP_KILL || op == BURIN_OP_TERMINATE_INVOCATION;
}

static bool takes_derivatives(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_DERIVATIVE ||
           burin_has_variant(op, BURIN_VARIANT_IMPLICIT_LOD) || op == BURIN_OP_IMAGE_QUERY_LOD;
}

static bool is_in_bounds(const burin_module *m, burin_ref pointer)
{
    while (burin_op_of(m, pointer) == BURIN_OP_DEREF && burin_has_known_path(m, pointer))
        pointer = burin_arg(m, pointer, 0);
    return burin_op_of(m, pointer) == BURIN_OP_VAR;
}

static bool may_divide_by_zero(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return (op == BURIN_OP_UDIV || op == BURIN_OP_UMOD) && !burin_can_speculate(m, ref);
}

/* Empties the list. */
static void guard_divisors(burin_module *m, burin_refs *divisions)
{
    while (divisions->count) {
        const burin_ref division = burin_pop(*divisions), divisor = burin_arg(m, division, 1);
        burin_builder builder = burin_builder_before(m, division), *b = &builder;
        burin_set_arg(m, division, 1, burin_umax(b, divisor, burin_int_like(b, divisor, 1)));
    }
}

/* A helper's write to an image has no effect, wherever it points. */
static bool is_harmless_in_helper(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_LOAD || op == BURIN_OP_STORE)
        return is_in_bounds(m, burin_arg(m, ref, 0));
    if (burin_category_of(op) == BURIN_CATEGORY_INTEGER_DIVISION)
        return burin_can_speculate(m, ref);
    if (burin_is_control(op))
        return op != BURIN_OP_CALL && op != BURIN_OP_UNREACHABLE && op != BURIN_OP_CONTINUE;
    return terminates(op) || takes_derivatives(op) || op == BURIN_OP_DEREF ||
           op == BURIN_OP_DEMOTE_TO_HELPER_INVOCATION || burin_is_arithmetic(op) ||
           op == BURIN_OP_IMAGE_WRITE || burin_category_of(op) == BURIN_CATEGORY_IMAGE_QUERY ||
           burin_op_is(op, BURIN_IS_DEBUG | BURIN_IS_TEXTURE) || burin_can_speculate(m, ref);
}

static void build_return(burin_builder *b, burin_ref func)
{
    const burin_ref type = burin_type_of(b->m, func);
    const bool is_void = burin_op_of(b->m, type) == BURIN_OP_TYPE_VOID;
    burin_build(b, BURIN_OP_RETURN, 0, is_void ? 0 : burin_undef(b->m, type));
}

static burin_ref flag_of_ending(lowering *l)
{
    burin_module *m = l->m;
    if (l->has_ended)
        return l->has_ended;
    const burin_ref no = burin_const_bool(m, false);
    burin_for_entry_points(entry, m) {
        if (l->has_ended)
            burin_add_to_interface(m, entry, l->has_ended);
        else
            l->has_ended = burin_add_global_variable(m, entry, BURIN_STORAGE_CLASS_PRIVATE,
                                                     burin_type_of(m, no));
    }
    burin_append(m, l->has_ended, no);
    return l->has_ended;
}

/* Returns the end of the `if` that has no results and whose arm `kill` ends, or 0. */
static burin_ref way_on(const burin_module *m, burin_ref kill)
{
    const burin_ref end = burin_end_of(m, burin_next(m, kill));
    return burin_op_of(m, burin_peer(m, end)) == BURIN_OP_IF &&
                   burin_op_of(m, burin_next(m, end)) != BURIN_OP_PARAM
               ? end
               : 0;
}

/* Goes backwards, to know what follows each termination. */
static void demote_in_function(lowering *l, burin_ref func)
{
    burin_module *m = l->m;
    bool may_run_on = l->entries[func] != 0;
    bool has_derivative = false;
    burin_refs divisions = {0};
    for (burin_ref ref = burin_peer(m, burin_body(m, func)), earlier = 0; ref && !burin_failed(m);
         ref = earlier) {
        earlier = burin_prev(m, ref);
        if (may_run_on && may_divide_by_zero(m, ref))
            burin_push(m->scratch, divisions, ref);
        else
            may_run_on = may_run_on && is_harmless_in_helper(m, ref);
        has_derivative |= takes_derivatives(burin_op_of(m, ref));
        if (!terminates(burin_op_of(m, ref)))
            continue;
        burin_builder builder = burin_builder_before(m, ref), *b = &builder;
        const burin_ref onward = may_run_on && has_derivative ? way_on(m, ref) : 0;
        if (onward)
            guard_divisors(m, &divisions);
        burin_demote(b);
        if (!l->entries[func])
            burin_store(b, flag_of_ending(l), burin_const_bool(m, true));
        if (onward)
            burin_build(b, BURIN_OP_JUMP, 0, onward);
        else
            build_return(b, func);
        burin_remove(m, ref);
        burin_side_set(m, &l->may_end, func, true);
    }
}

static void return_after_calls(lowering *l, burin_ref func)
{
    burin_module *m = l->m;
    uint32_t open_continues = 0;
    burin_for_control(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        open_continues += op == BURIN_OP_CONTINUE;
        open_continues -= op == BURIN_OP_END && burin_op_of(m, burin_peer(m, ref)) == BURIN_OP_LOOP;
        if (op != BURIN_OP_CALL || !burin_side_get(&l->may_end, burin_arg(m, ref, 0)))
            continue;
        if (open_continues) {
            burin_refuse_to(m, "lower", ref,
                            "it may discard, in the step of a loop; move it into the loop's body");
            return;
        }
        burin_builder builder = burin_builder_after(m, ref), *b = &builder;
        burin_begin_if(b, burin_load(b, flag_of_ending(l)));
        build_return(b, func);
        burin_end_if(b);
        burin_side_set(m, &l->may_end, func, true);
    }
}

static bool demote_all(burin_module *m)
{
    if (!burin_may_contain(m, BURIN_OP_KILL) &&
        !burin_may_contain(m, BURIN_OP_TERMINATE_INVOCATION))
        return false;
    lowering l = {.m = m, .entries = burin_entry_points_by_function(m)};
    burin_refs order = {0};
    burin_order_functions(m, &order);
    bool changed = false;
    for (uint32_t i = 0; i < order.count && l.entries && !burin_failed(m); i++) {
        demote_in_function(&l, order.items[i]);
        if (l.has_ended)
            return_after_calls(&l, order.items[i]);
        changed |= burin_side_get(&l.may_end, order.items[i]) != 0;
    }
    return changed;
}

static bool writes_shared_memory(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (burin_category_of(op) == BURIN_CATEGORY_ATOMIC)
        return op != BURIN_OP_ATOMIC_LOAD;
    if (op == BURIN_OP_STORE || op == BURIN_OP_COPY_MEMORY)
        return burin_mode_of(m, burin_arg(m, ref, 0)) &
               (BURIN_MODE_STORAGE | BURIN_MODE_GLOBAL | BURIN_MODE_UNIFORM);
    if (burin_is_intrinsic(op))
        return burin_op_is(op, BURIN_WRITES_ALL) &&
               (op == BURIN_OP_IMAGE_ATOMIC || op == BURIN_OP_IMAGE_ATOMIC_SWAP ||
                burin_intrinsic_mode(op) & (BURIN_MODE_STORAGE | BURIN_MODE_GLOBAL));
    return op == BURIN_OP_IMAGE_WRITE;
}

/* What an atomic gives a helper is undefined. A swap seems to succeed, so that a loop which tries
 * until one does still ends. */
static burin_ref result_in_helper(burin_module *m, burin_ref atomic)
{
    return burin_op_of(m, atomic) == BURIN_OP_ATOMIC_COMPARE_EXCHANGE
               ? burin_arg(m, atomic, burin_arg_count(m, atomic) - 1)
               : burin_undef(m, burin_type_of(m, atomic));
}

static burin_ref guard_write(burin_builder *b, burin_ref write, void *unused)
{
    burin_module *m = b->m;
    (void)unused;
    if (!writes_shared_memory(m, write))
        return 0;
    burin_begin_if(b, burin_not(b, burin_is_helper_invocation_ext(b, burin_bool_type(m, 1))));
    const burin_ref guarded = burin_duplicate(m, write);
    burin_insert_before(m, guarded, b->before);
    if (!burin_is_value(m, write)) {
        burin_end_if(b);
        burin_remove(m, write);
        return write;
    }
    burin_yield(b, guarded);
    burin_else(b);
    burin_yield(b, result_in_helper(m, write));
    return burin_end_if(b);
}

bool burin_lower_terminate(burin_pass_context *c, const burin_lower_terminate_options *options)
{
    burin_module *m = c->m;
    const uint64_t fragment = burin_stage_bit(BURIN_EXECUTION_MODEL_FRAGMENT);
    if (!(m->stages_seen & fragment))
        return false;
    bool changed = options->demote && demote_all(m);
    if (options->writes && m->stages_seen != fragment)
        burin_pass_needs(c, "a module of fragment shaders alone, to guard their writes");
    else if (options->writes)
        changed |= burin_replace_each(m, guard_write, NULL, BURIN_INHERIT_NO_FLAGS);
    if (changed)
        burin_require_demote(m);
    return changed;
}
