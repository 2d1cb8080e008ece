/* Subgroup operations on 64-bit numbers. One that only moves or masks bits runs on both words at
 * once. An integer sum runs on three pieces that have room for their carries. Any other becomes a
 * loop in which each invocation shuffles in the value of every other. */
#include "ir/capabilities.h"
#include "ir/scopes.h"
#include "passes/lower/numeric/numeric.h"

enum { PIECE_BITS = 24 }; /* A subgroup has at most 128 invocations. */

/* One component of a subgroup operation. */
typedef struct scalar_op {
    burin_pass_context *c;
    burin_builder *b;
    burin_ref ref;
    uint32_t position; /* Of the value among its operands. */
    burin_ref value, type;
} scalar_op;

static burin_ref repeat_on(const scalar_op *s, burin_ref value, burin_ref type)
{
    const burin_ref copy = burin_duplicate(s->b->m, s->ref);
    burin_at(s->b->m, copy)->type = type;
    burin_set_arg(s->b->m, copy, s->position, value);
    burin_insert_before(s->b->m, copy, s->b->before);
    return copy;
}

static burin_ref words_of(const scalar_op *s, burin_ref value)
{
    return burin_cast_and_fold(s->c, s->b, burin_uint_type(s->b->m, 32, 2), value);
}

static burin_ref by_words(const scalar_op *s)
{
    const burin_ref words = words_of(s, s->value);
    return burin_cast_and_fold(s->c, s->b, s->type,
                               repeat_on(s, words, burin_type_of(s->b->m, words)));
}

/* Both zeros are equal, and no NaN is. */
static burin_ref all_equal(const scalar_op *s)
{
    burin_builder *b = s->b;
    const burin_ref boolean = burin_bool_type(b->m, 1);
    if (burin_is_integer(burin_info(b->m, s->type)))
        return repeat_on(s, words_of(s, s->value), boolean);
    const burin_ref zero = burin_float_like(b, s->value, 0);
    const burin_ref value = burin_select(b, burin_feq(b, s->value, zero), zero, s->value);
    return burin_and(b, repeat_on(s, words_of(s, value), boolean), burin_feq(b, value, value));
}

static burin_ref sum_in_pieces(const scalar_op *s)
{
    burin_builder *b = s->b;
    burin_module *m = b->m;
    const burin_ref mask = burin_const(m, s->type, (1U << PIECE_BITS) - 1);
    burin_ref pieces[3];
    for (unsigned i = 0; i < 3; i++) {
        const burin_ref piece =
            burin_iand(b, burin_ushr(b, s->value, burin_u32(b, i * PIECE_BITS)), mask);
        pieces[i] = burin_resize_integer(s->c, b, piece, 32, false);
    }
    const burin_ref type = burin_uint_type(m, 32, 3);
    const burin_ref sums = repeat_on(s, burin_construct_array(b, type, pieces, 3), type);
    burin_ref total = 0;
    for (unsigned i = 0; i < 3; i++) {
        const burin_ref sum = burin_resize_integer(s->c, b, burin_extract(b, sums, i), 64, false);
        const burin_ref term =
            burin_build(b, BURIN_OP_SHL, s->type, sum, burin_const_u32(m, i * PIECE_BITS));
        total = total ? burin_iadd(b, total, term) : term;
    }
    return total;
}

/* Returns whether the value of invocation `other` contributes to this invocation's result. */
static burin_ref contributes(const scalar_op *s, burin_ref active, burin_ref other)
{
    burin_builder *b = s->b;
    burin_module *m = b->m;
    const uint32_t operation = burin_literal_arg(m, s->ref, 1);
    const burin_ref scope = burin_u32(b, BURIN_SCOPE_SUBGROUP);
    const burin_ref is_active =
        burin_subgroup_ballot_bit_extract(b, burin_bool_type(m, 1), scope, active, other);
    if (operation == BURIN_GROUP_REDUCE)
        return is_active;
    burin_builder outside = burin_builder_after(m, active);
    const burin_ref self = burin_subgroup_ballot_bit_count(&outside, burin_type_of(m, other), scope,
                                                           BURIN_GROUP_EXCLUSIVE_SCAN,
                                                           burin_int_like(b, active, UINT32_MAX));
    const burin_ref is_in_range =
        operation == BURIN_GROUP_CLUSTERED_REDUCE
            ? burin_ult(b, burin_ixor(b, other, self),
                        burin_arg(m, s->ref, BURIN_SCAN_CLUSTER_SIZE))
            : burin_alu(b, operation == BURIN_GROUP_INCLUSIVE_SCAN ? BURIN_OP_ULE : BURIN_OP_ULT,
                        other, self);
    return burin_and(b, is_active, is_in_range);
}

/* Every invocation runs the same iterations, so all are still active for each shuffle. */
static burin_ref combine_in_loop(const scalar_op *s, burin_op combine)
{
    burin_builder *b = s->b;
    burin_module *m = b->m;
    burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP_BALLOT);
    burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP_SHUFFLE);
    const burin_ref words = words_of(s, s->value);
    const burin_ref scope = burin_u32(b, BURIN_SCOPE_SUBGROUP);
    const burin_ref identity = burin_identity_of(m, combine, s->type);
    const burin_ref active =
        burin_subgroup_ballot(b, burin_uint_type(m, 32, 4), scope, burin_const_bool(m, true));
    const burin_ref last =
        burin_subgroup_ballot_find_msb(b, burin_uint_type(m, 32, 1), scope, active);

    const burin_ref loop = burin_begin_loop(b);
    const burin_ref other = burin_loop_param(b, loop, burin_u32(b, 0));
    const burin_ref so_far = burin_loop_param(b, loop, identity);
    burin_break_if(b, loop, burin_ugt(b, other, last), so_far);
    const burin_ref theirs =
        burin_cast_and_fold(s->c, b, s->type, burin_subgroup_shuffle(b, scope, words, other));
    const burin_ref term = burin_select(b, contributes(s, active, other), theirs, identity);
    const burin_ref combined = burin_alu(b, combine, so_far, term);
    return burin_end_loop(b, burin_iadd(b, other, burin_u32(b, 1)), combined);
}

static burin_ref split_component(const scalar_op *s)
{
    const burin_op op = burin_op_of(s->b->m, s->ref);
    const burin_op combine = burin_combining_op(op);
    if (combine != BURIN_OP_NONE && combine != BURIN_OP_IADD && combine != BURIN_OP_IAND &&
        combine != BURIN_OP_IOR && combine != BURIN_OP_IXOR)
        return combine_in_loop(s, combine);
    if (op == BURIN_OP_SUBGROUP_ALL_EQUAL || op == BURIN_OP_SUBGROUP_ALL_EQUAL_KHR)
        return all_equal(s);
    return op == BURIN_OP_SUBGROUP_IADD ? sum_in_pieces(s) : by_words(s);
}

/* False unless it is an operation that can be split. */
static bool find_value(const burin_module *m, burin_ref ref, uint32_t *position)
{
    const burin_op op = burin_op_of(m, ref);
    if (burin_is_subgroup_move(op) || op == BURIN_OP_SUBGROUP_ALL_EQUAL ||
        op == BURIN_OP_SUBGROUP_ALL_EQUAL_KHR) {
        *position = burin_subgroup_value_index(op);
        return true;
    }
    *position = BURIN_SCAN_VALUE;
    return burin_is_plain_scan(m, ref) && burin_value_info(m, ref).kind != BURIN_CLASS_BOOL;
}

burin_ref burin_split_subgroup_operation(burin_pass_context *c, burin_builder *b, burin_ref ref,
                                         unsigned widths)
{
    burin_module *m = c->m;
    scalar_op s = {.c = c, .b = b, .ref = ref};
    if (!find_value(m, ref, &s.position))
        return 0;
    const burin_ref whole = burin_arg(m, ref, s.position);
    const burin_ref type = burin_type_of(m, whole);
    const bool votes = burin_type_of(m, ref) != type;
    if (!(burin_width_of(m, type) & widths) || burin_info(m, type).columns)
        return 0;
    const unsigned count = burin_info(m, type).rows;
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < count; i++) {
        s.value = burin_extract(b, whole, i);
        s.type = burin_type_of(m, s.value);
        components[i] = split_component(&s);
        if (votes && i)
            components[0] = burin_and(b, components[0], components[i]);
    }
    return votes ? components[0] : burin_construct_array(b, type, components, count);
}
