/* vec-to-moves: a vector that is put together from several values becomes a masked store for each.
 * Then a store moves up to the instruction that computes only for it, which a machine writes as one
 * instruction with a write mask. */
#include "analysis/source.h"
#include "analysis/uses.h"
#include "ir/components.h"
#include "ir/ir.h"
#include "ir/registers.h"
#include "ir/side_table.h"
#include "passes/machine/registers/return_to_ssa.h"
#include "passes/passes.h"

/* How far to look for another access to a register. */
enum { MAX_STEPS = 64 };

/* The components that come from one value. All constants count as one. */
typedef struct move {
    burin_source source;
    burin_ref constants[BURIN_MAX_COMPONENTS];
    uint32_t mask;
} move;

/* The moves of one vector. Its own register comes first, to be read before it is written. */
typedef struct plan {
    move moves[BURIN_MAX_COMPONENTS + 1];
    uint32_t count;
} plan;

static bool gathers(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return (op == BURIN_OP_CONSTRUCT || op == BURIN_OP_INSERT || op == BURIN_OP_SHUFFLE) &&
           burin_is_vector(burin_value_info(m, ref)) &&
           burin_is_plain_data(m, burin_type_of(m, ref)) &&
           burin_read_source(m, ref, false).value == ref;
}

/* Does straight code lead from `from` to `to`, with no store to these components of the register?
 * If they are about to be written, there must be no load either. */
static bool leaves_alone(const burin_module *m, burin_ref reg, uint32_t mask, burin_ref from,
                         burin_ref to)
{
    const bool writes = burin_op_of(m, to) == BURIN_OP_STORE_REGISTER;
    burin_ref ref = burin_prev(m, to);
    for (unsigned steps = 0; ref != from; ref = burin_prev(m, ref), steps++) {
        const burin_op op = burin_op_of(m, ref);
        const bool clashes = op == BURIN_OP_STORE_REGISTER ? burin_write_mask(m, ref) & mask
                                                           : op == BURIN_OP_LOAD_REGISTER && writes;
        if (steps == MAX_STEPS || burin_is(m, ref, BURIN_IS_MARKER | BURIN_IS_JUMP) || ref == reg ||
            (clashes && burin_arg(m, ref, 0) == reg))
            return false;
    }
    return true;
}

static move *move_from(plan *p, burin_ref value)
{
    for (uint32_t i = 1; i < p->count; i++)
        if (p->moves[i].source.value == value)
            return &p->moves[i];
    p->moves[p->count].source.value = value;
    return &p->moves[p->count++];
}

static void plan_component(const burin_module *m, plan *p, burin_ref ref, burin_ref reg,
                           uint32_t component)
{
    const burin_component_source from = burin_trace_component(m, ref, component);
    const bool is_constant = burin_op_of(m, from.scalar) == BURIN_OP_CONST;
    const burin_ref value = from.vector ? from.vector : from.scalar;
    const bool is_same_register = burin_op_of(m, value) == BURIN_OP_LOAD_REGISTER &&
                                  burin_arg(m, value, 0) == reg &&
                                  leaves_alone(m, reg, BURIN_WHOLE_REGISTER, value, ref);
    if (!value || (is_same_register && from.index == component))
        return;
    move *one = is_same_register ? p->moves : move_from(p, is_constant ? 0 : value);
    one->source.value = is_same_register ? value : one->source.value;
    one->constants[one->source.count] = from.scalar;
    one->source.components[one->source.count++] = from.vector ? from.index : 0;
    one->mask |= 1U << component;
}

static burin_ref value_to_move(burin_module *m, const move *one, burin_ref before)
{
    const uint32_t count = one->source.count;
    if (one->source.value)
        return burin_build_swizzled_source(m, before, &one->source);
    const burin_ref type = burin_vector_type(m, burin_type_of(m, one->constants[0]), count);
    return count == 1 ? one->constants[0] : burin_const_composite(m, type, one->constants, count);
}

/* A shuffle of a long vector cannot be traced. */
static bool is_traced(const burin_module *m, burin_ref ref)
{
    for (uint32_t component = 0; component < burin_value_info(m, ref).rows; component++)
        if (burin_trace_component(m, ref, component).vector == ref)
            return false;
    return true;
}

/* The vector becomes a load, which is dead if it was made only to be stored. */
static void convert(burin_module *m, burin_ref func, burin_ref ref)
{
    const burin_ref next = burin_next(m, ref);
    const bool is_stored = burin_op_of(m, next) == BURIN_OP_STORE_REGISTER &&
                           burin_arg(m, next, 1) == ref &&
                           burin_write_mask(m, next) == BURIN_WHOLE_REGISTER;
    const burin_ref reg =
        is_stored ? burin_arg(m, next, 0) : burin_add_register(m, func, burin_type_of(m, ref));
    plan p = {.count = 1};
    for (uint32_t component = 0; component < burin_value_info(m, ref).rows; component++)
        plan_component(m, &p, ref, reg, component);
    for (const move *one = p.moves; one < p.moves + p.count; one++)
        if (one->mask)
            burin_store_register(m, ref, reg, value_to_move(m, one, ref), one->mask);
    if (is_stored)
        burin_remove(m, next);
    burin_morph(m, ref, BURIN_OP_LOAD_REGISTER);
    burin_append(m, ref, reg);
    burin_at(m, ref)->decorations = 0;
    burin_at(m, ref)->flags &= BURIN_RELAXED | BURIN_NON_UNIFORM;
}

/* Backwards, so that a vector that served only to make another is seen to be dead. */
static bool convert_function(burin_module *m, burin_ref func, burin_side_table *is_used)
{
    const burin_ref body = burin_body(m, func);
    bool changed = false;

    for (burin_ref ref = burin_peer(m, body); ref != body && !burin_failed(m);
         ref = burin_prev(m, ref)) {
        if (burin_is(m, ref, BURIN_IS_DEBUG) ||
            (burin_is(m, ref, BURIN_REORDERABLE) && !burin_side_get(is_used, ref)))
            continue;
        if (gathers(m, ref) && is_traced(m, ref)) {
            convert(m, func, ref);
            changed = true;
        }
        burin_for_args(arg, m, ref)
            burin_side_set(m, is_used, *arg, true);
    }
    return changed;
}

static bool is_used_once(const burin_module *m, const burin_use_counts *uses, burin_ref value)
{
    return !burin_has_flag(m, value, BURIN_GLOBAL) && burin_use_count(uses, value) == 1 &&
           burin_op_of(m, value) != BURIN_OP_PARAM;
}

static bool replicates(burin_op op)
{
    return op == BURIN_OP_DOT_REPLICATED || op == BURIN_OP_DPH_REPLICATED;
}

/* A select's condition cannot be swizzled on a target that has no registers for booleans. */
static bool may_reswizzle(const burin_pass_context *c, burin_ref producer)
{
    const burin_module *m = c->m;
    const burin_op op = burin_op_of(m, producer);
    if (op == BURIN_OP_SELECT && c->target->booleans != BURIN_NATIVE_BOOLEANS &&
        burin_is_vector(burin_value_info(m, burin_arg(m, producer, 0))))
        return false;
    return burin_is_vector(burin_value_info(m, producer)) &&
           (burin_is(m, producer, BURIN_COMPONENTWISE) || replicates(op));
}

/* The producer again, beside itself, for just the components that the swizzle takes. */
static burin_ref reswizzle(burin_module *m, burin_ref swizzle, burin_source source)
{
    const burin_ref producer = source.value;
    const burin_ref narrow = burin_duplicate(m, producer);
    for (uint32_t i = 0; i < burin_arg_count(m, narrow); i++) {
        source.value = burin_arg(m, narrow, i);
        if (!replicates(burin_op_of(m, producer)) &&
            burin_is_vector(burin_value_info(m, source.value)))
            burin_set_arg(m, narrow, i, burin_build_swizzled_source(m, producer, &source));
    }
    if (source.count == 1 && burin_op_of(m, producer) == BURIN_OP_VECTOR_TIMES_SCALAR)
        burin_change_op(m, narrow, BURIN_OP_FMUL);
    burin_at(m, narrow)->type = burin_type_of(m, swizzle);
    burin_insert_before(m, narrow, producer);
    return narrow;
}

static void fold_store(const burin_pass_context *c, const burin_use_counts *uses, burin_ref store)
{
    burin_module *m = c->m;
    burin_ref value = burin_arg(m, store, 1);
    const burin_source source = burin_read_source(m, value, false);
    if (!is_used_once(m, uses, value) || !is_used_once(m, uses, source.value) ||
        burin_op_of(m, source.value) == BURIN_OP_LOAD_REGISTER ||
        !leaves_alone(m, burin_arg(m, store, 0), burin_write_mask(m, store), source.value, store))
        return;
    if (value != source.value) {
        if (!may_reswizzle(c, source.value))
            return;
        value = reswizzle(m, value, source);
        burin_set_arg(m, store, 1, value);
    }
    if (burin_next(m, value) != store)
        burin_move_range(m, store, store, burin_next(m, value));
}

static void fold_stores(const burin_pass_context *c)
{
    burin_module *m = c->m;
    const burin_use_counts uses = burin_count_uses(m);
    burin_refs stores = {0};
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            /* A shuffle that names one vector twice reads it once. */
            if (burin_op_of(m, ref) == BURIN_OP_SHUFFLE &&
                burin_arg(m, ref, 0) == burin_arg(m, ref, 1) && uses.size)
                uses.of[burin_arg(m, ref, 0)]--;
            if (burin_op_of(m, ref) == BURIN_OP_STORE_REGISTER &&
                burin_write_mask(m, ref) != BURIN_WHOLE_REGISTER)
                (void)burin_push(m->scratch, stores, ref);
        }
    for (uint32_t i = 0; i < stores.count && !burin_failed(m); i++)
        fold_store(c, &uses, stores.items[i]);
}

bool burin_vec_to_moves(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_side_table is_used = {0};
    bool changed = false;
    burin_for_functions(func, m)
        changed |= convert_function(m, func, &is_used);
    if (!changed)
        return false;
    burin_dce(c);
    fold_stores(c);
    burin_dce(c);
    return true;
}
