/* lower-atomics: leaves only relaxed atomics that update an integer. Ordering moves to barriers on
 * either side, which order at least as much. Floats are swapped by their bits, since a comparison
 * of floats would take -0 for 0, and never end on a NaN. */
#include "ir/capabilities.h"
#include "ir/scopes.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"

enum {
    BOTH_WAYS = BURIN_SEMANTICS_ACQUIRE_RELEASE | BURIN_SEMANTICS_SEQUENTIAL,
    ORDERING = BURIN_SEMANTICS_ACQUIRE | BURIN_SEMANTICS_RELEASE | BOTH_WAYS,
    VISIBILITY = BURIN_SEMANTICS_MAKE_AVAILABLE | BURIN_SEMANTICS_MAKE_VISIBLE,
};

typedef struct atomic {
    burin_ref inst;
    uint32_t data;  /* Which of its sources that is. */
    burin_ref bits; /* The unsigned type of its width. */
} atomic;

/* Builds an atomic on the same place: a swap if `expected` is given, and otherwise `operation`. */
static burin_ref update(burin_builder *b, const atomic *a, burin_atomic operation, burin_ref value,
                        burin_ref expected)
{
    static const int kept[] = {BURIN_KIND_SCOPE, BURIN_INDEX_BASE, BURIN_INDEX_ACCESS,
                               BURIN_INDEX_RANGE_BASE, BURIN_INDEX_RANGE};
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, a->inst);
    burin_ref sources[BURIN_MAX_INTRINSIC_SOURCES] = {0};
    for (uint32_t i = 0; i < a->data; i++)
        sources[i] = burin_arg(m, a->inst, i);
    sources[a->data] = value;
    sources[a->data + 1] = expected;
    const burin_ref ref = burin_intrinsic(
        b, expected ? (burin_op)burin_intrinsic_row_of(op)->swap : op, a->bits, sources);
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        burin_set_index(m, ref, kept[i], burin_index(m, a->inst, kept[i]));
    burin_set_index(m, ref, BURIN_INDEX_OPERATION, operation);
    burin_set_flag(m, ref, burin_at(m, a->inst)->flags & BURIN_NON_UNIFORM);
    return ref;
}

/* An image of floats takes only exchanges, so there it swaps zero for zero. */
static burin_ref read_bits(burin_builder *b, const atomic *a)
{
    const burin_ref zero = burin_const_null(b->m, a->bits);
    return update(b, a, BURIN_ATOMIC_IOR, zero,
                  burin_is_integer(burin_value_info(b->m, a->inst)) ? 0 : zero);
}

/* The atomics of a helper invocation do nothing and give any value, so it must not wait for one. */
static burin_ref swap_until_done(burin_builder *b, const atomic *a, burin_op op, bool has_helpers)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, a->inst);
    const burin_ref first = read_bits(b, a);
    const burin_ref loop = burin_begin_loop(b);
    const burin_ref expected = burin_loop_param(b, loop, first);
    const burin_ref old = burin_cast(b, type, expected);
    const burin_ref result = burin_alu(b, op, old, burin_arg(m, a->inst, a->data));
    burin_set_flag(m, result, BURIN_EXACT);
    const burin_ref found =
        update(b, a, BURIN_ATOMIC_EXCHANGE, burin_cast(b, a->bits, result), expected);
    burin_ref is_done = burin_ieq(b, found, expected);
    if (has_helpers) {
        burin_require_demote(m);
        is_done = burin_or(
            b, is_done, burin_build(b, BURIN_OP_IS_HELPER_INVOCATION_EXT, burin_bool_type(m, 1)));
    }
    burin_break_if(b, loop, is_done, expected);
    return burin_end_loop(b, found);
}

/* Returns the bits that were there before, or 0 if the atomic can stay. */
static burin_ref as_integer(burin_builder *b, const atomic *a)
{
    burin_module *m = b->m;
    const bool has_helpers = m->stages_seen == burin_stage_bit(BURIN_EXECUTION_MODEL_FRAGMENT);
    const uint32_t operation = burin_index(m, a->inst, BURIN_INDEX_OPERATION);
    if (operation == BURIN_ATOMIC_LOAD)
        return read_bits(b, a);
    if (operation == BURIN_ATOMIC_STORE ||
        (operation == BURIN_ATOMIC_EXCHANGE && !burin_is_integer(burin_value_info(m, a->inst))))
        return update(b, a, BURIN_ATOMIC_EXCHANGE,
                      burin_cast(b, a->bits, burin_arg(m, a->inst, a->data)), 0);
    if (operation == BURIN_ATOMIC_FADD)
        return swap_until_done(b, a, BURIN_OP_FADD, has_helpers);
    if (operation == BURIN_ATOMIC_FMIN || operation == BURIN_ATOMIC_FMAX)
        return swap_until_done(b, a, operation == BURIN_ATOMIC_FMIN ? BURIN_OP_NMIN : BURIN_OP_NMAX,
                               has_helpers);
    return 0;
}

static void fence(burin_builder *b, burin_ref inst, uint32_t semantics, uint32_t order,
                  uint32_t visibility)
{
    const burin_module *m = b->m;
    const unsigned mode = burin_intrinsic_mode(burin_op_of(m, inst));
    const uint32_t own = !mode ? BURIN_SEMANTICS_IMAGES
                         : mode & (BURIN_MODE_STORAGE | BURIN_MODE_GLOBAL)
                             ? BURIN_SEMANTICS_BUFFERS
                             : BURIN_SEMANTICS_WORKGROUP;
    const uint32_t memories =
        semantics & ~(uint32_t)(ORDERING | VISIBILITY | BURIN_SEMANTICS_VOLATILE);
    if (semantics & (order | BOTH_WAYS))
        burin_memory_barrier(b, burin_u32(b, burin_index(m, inst, BURIN_KIND_SCOPE)),
                             burin_u32(b, memories | own | order | (semantics & visibility)));
}

static burin_ref lower(burin_builder *b, burin_ref inst, void *state)
{
    (void)state;
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    if (!burin_is_intrinsic(op) || !burin_has_index(op, BURIN_KIND_MEMORY_SEMANTICS))
        return 0;
    const burin_intrinsic_row *row = burin_intrinsic_row_of(op);
    const burin_type_info info = burin_value_info(m, inst);
    const uint32_t semantics = burin_index(m, inst, BURIN_KIND_MEMORY_SEMANTICS);
    atomic a = {inst, 0, burin_uint_type(m, info.bits, 1)};
    while (row->sources[a.data] && row->sources[a.data] != BURIN_INTRINSIC_LIKE_RESULT)
        a.data++;
    fence(b, inst, semantics, BURIN_SEMANTICS_RELEASE, BURIN_SEMANTICS_MAKE_AVAILABLE);
    const burin_ref bits = row->swap && info.rows == 1 && info.bits >= 32 ? as_integer(b, &a) : 0;
    const burin_ref result = bits ? burin_cast(b, burin_type_of(m, inst), bits) : 0;
    if (!(semantics & ORDERING))
        return result;
    burin_set_index(m, inst, BURIN_KIND_MEMORY_SEMANTICS, 0);
    burin_builder after = burin_builder_after(m, inst);
    fence(&after, inst, semantics, BURIN_SEMANTICS_ACQUIRE, BURIN_SEMANTICS_MAKE_VISIBLE);
    return result ? result : inst;
}

bool burin_lower_atomics(burin_pass_context *c)
{
    return burin_replace_each(c->m, lower, NULL, BURIN_INHERIT_NO_FLAGS);
}
