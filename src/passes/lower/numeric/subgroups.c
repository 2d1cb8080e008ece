/* Subgroup operations on 64-bit numbers. What only moves or masks bits takes both words at once. An
 * integer sum takes three pieces with room for their carries. For the rest, each invocation reads
 * all the others in turn. */
#include "ir/capabilities.h"
#include "passes/lower/numeric/numeric.h"

enum { SCOPE_SUBGROUP = 3, SCAN_VALUE = 2, CLUSTER_SIZE = 3 };
enum { REDUCE, INCLUSIVE_SCAN, EXCLUSIVE_SCAN, CLUSTERED_REDUCE };
enum { PIECE_BITS = 24 }; /* A subgroup has at most 128 invocations. */

static const struct combination {
    uint16_t subgroup_op, op;
    uint64_t identity;
} combinations[] = {
    {BURIN_OP_SUBGROUP_IMUL, BURIN_OP_IMUL, 1},
    {BURIN_OP_SUBGROUP_UMIN, BURIN_OP_UMIN, UINT64_MAX},
    {BURIN_OP_SUBGROUP_UMAX, BURIN_OP_UMAX, 0},
    {BURIN_OP_SUBGROUP_SMIN, BURIN_OP_SMIN, INT64_MAX},
    {BURIN_OP_SUBGROUP_SMAX, BURIN_OP_SMAX, UINT64_C(1) << 63},
    {BURIN_OP_SUBGROUP_FADD, BURIN_OP_FADD, 0},
    {BURIN_OP_SUBGROUP_FMUL, BURIN_OP_FMUL, UINT64_C(0x3ff) << 52},
    {BURIN_OP_SUBGROUP_FMIN, BURIN_OP_NMIN, UINT64_C(0x7ff) << 52},
    {BURIN_OP_SUBGROUP_FMAX, BURIN_OP_NMAX, UINT64_C(0xfff) << 52},
};

/* One lane of an operation. */
typedef struct site {
    burin_pass_context *c;
    burin_module *m;
    burin_ref ref;
    uint32_t position; /* Of the value among its operands. */
    burin_ref value, type;
} site;

static burin_ref boolean(burin_module *m)
{
    return burin_scalar_type(m, BURIN_CLASS_BOOL, 1);
}

static burin_ref again_on(const site *s, burin_ref value, burin_ref type)
{
    const burin_ref copy = burin_duplicate(s->m, s->ref);
    burin_at(s->m, copy)->type = type;
    burin_set_arg(s->m, copy, s->position, value);
    burin_insert_before(s->m, copy, s->ref);
    return copy;
}

static burin_ref words_of(const site *s, burin_ref value)
{
    return burin_cast_to(s->c, s->ref, value, burin_unsigned_type(s->m, 32, 2));
}

static burin_ref by_words(const site *s)
{
    const burin_ref words = words_of(s, s->value);
    return burin_cast_to(s->c, s->ref, again_on(s, words, burin_type_of(s->m, words)), s->type);
}

/* Both zeros are equal, and no NaN is. */
static burin_ref all_equal(const site *s)
{
    burin_module *m = s->m;
    if (burin_is_integer(burin_info(m, s->type)))
        return again_on(s, words_of(s, s->value), boolean(m));
    const burin_ref zero = burin_const(m, s->type, 0);
    const burin_ref is_zero = burin_emit(m, s->ref, BURIN_OP_FEQ, boolean(m), s->value, zero);
    const burin_ref value = burin_choice_of(m, s->ref, is_zero, zero, s->value);
    const burin_ref same_bits = again_on(s, words_of(s, value), boolean(m));
    const burin_ref is_number = burin_emit(m, s->ref, BURIN_OP_FEQ, boolean(m), value, value);
    return burin_emit(m, s->ref, BURIN_OP_AND, boolean(m), same_bits, is_number);
}

static burin_ref sum_in_pieces(const site *s)
{
    burin_module *m = s->m;
    const burin_ref mask = burin_const(m, s->type, (1U << PIECE_BITS) - 1);
    burin_ref pieces[3];
    for (unsigned i = 0; i < 3; i++) {
        const burin_ref shift = burin_const_u32(m, i * PIECE_BITS);
        const burin_ref shifted = burin_emit(m, s->ref, BURIN_OP_USHR, s->type, s->value, shift);
        const burin_ref piece = burin_emit(m, s->ref, BURIN_OP_IAND, s->type, shifted, mask);
        pieces[i] = burin_resize_integer(s->c, s->ref, piece, 32, false);
    }
    const burin_ref type = burin_unsigned_type(m, 32, 3);
    const burin_ref sums = again_on(s, burin_composite_of(m, s->ref, type, pieces, 3), type);
    burin_ref total = 0;
    for (unsigned i = 0; i < 3; i++) {
        const burin_ref sum =
            burin_resize_integer(s->c, s->ref, burin_member_of(m, s->ref, sums, i), 64, false);
        const burin_ref term =
            burin_emit(m, s->ref, BURIN_OP_SHL, s->type, sum, burin_const_u32(m, i * PIECE_BITS));
        total = total ? burin_emit(m, s->ref, BURIN_OP_IADD, s->type, total, term) : term;
    }
    return total;
}

/* An operation on the subgroup, with up to two more operands. */
static burin_ref ask(burin_module *m, burin_ref before, burin_op op, burin_ref type,
                     burin_ref first, burin_ref second)
{
    const burin_ref ref =
        burin_emit(m, before, op, type, burin_const_u32(m, SCOPE_SUBGROUP), first);
    if (second)
        burin_append(m, ref, second);
    return ref;
}

/* Does the value of invocation `other` count toward this one's result? */
static burin_ref takes_part(const site *s, burin_ref before, burin_ref active, burin_ref other)
{
    burin_module *m = s->m;
    const uint32_t operation = burin_literal_arg(m, s->ref, 1);
    const burin_ref is_active =
        ask(m, before, BURIN_OP_SUBGROUP_BALLOT_BIT_EXTRACT, boolean(m), active, other);
    if (operation == REDUCE)
        return is_active;
    const burin_ref word = burin_type_of(m, other);
    const burin_ref everyone = burin_repeated_const(m, burin_type_of(m, active), UINT32_MAX);
    burin_ref own = ask(m, burin_next(m, active), BURIN_OP_SUBGROUP_BALLOT_BIT_COUNT, word,
                        burin_literal(m, EXCLUSIVE_SCAN), everyone);
    if (operation == CLUSTERED_REDUCE) {
        other = burin_emit(m, before, BURIN_OP_IXOR, word, other, own);
        own = burin_arg(m, s->ref, CLUSTER_SIZE);
    }
    const burin_op order = operation == INCLUSIVE_SCAN ? BURIN_OP_ULE : BURIN_OP_ULT;
    const burin_ref is_in_range = burin_emit(m, before, order, boolean(m), other, own);
    return burin_emit(m, before, BURIN_OP_AND, boolean(m), is_active, is_in_range);
}

static void jump_with(burin_module *m, burin_ref before, burin_ref label, burin_ref first,
                      burin_ref second)
{
    burin_append(m, burin_emit(m, before, BURIN_OP_JUMP, 0, label, first), second);
}

/* Every invocation makes the same trips, so all are still there for each shuffle. */
static burin_ref combine_in_turn(const site *s, const struct combination *how)
{
    burin_module *m = s->m;
    burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP_BALLOT);
    burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP_SHUFFLE);
    const burin_ref word = burin_unsigned_type(m, 32, 1);
    const burin_ref words = words_of(s, s->value);
    const burin_ref active = ask(m, s->ref, BURIN_OP_SUBGROUP_BALLOT, burin_unsigned_type(m, 32, 4),
                                 burin_const_bool(m, true), 0);
    const burin_ref last = ask(m, s->ref, BURIN_OP_SUBGROUP_BALLOT_FIND_MSB, word, active, 0);
    const burin_ref loop = burin_emit_construct(m, s->ref, BURIN_OP_LOOP, burin_const_u32(m, 0));
    if (burin_failed(m))
        return BURIN_POISON;
    burin_append(m, loop, burin_const(m, s->type, how->identity));
    const burin_ref next = burin_peer(m, loop);
    const burin_ref end = burin_peer(m, next);
    const burin_ref other = burin_add_param(m, loop, word);
    const burin_ref so_far = burin_add_param(m, loop, s->type);

    const burin_ref is_done = burin_emit(m, next, BURIN_OP_UGT, boolean(m), other, last);
    burin_append(m, burin_emit(m, next, BURIN_OP_JUMP_IF, 0, end, is_done), so_far);
    const burin_ref theirs = burin_cast_to(
        s->c, next, ask(m, next, BURIN_OP_SUBGROUP_SHUFFLE, burin_type_of(m, words), words, other),
        s->type);
    const burin_ref term = burin_choice_of(m, next, takes_part(s, next, active, other), theirs,
                                           burin_const(m, s->type, how->identity));
    const burin_ref more = burin_emit(m, next, (burin_op)how->op, s->type, so_far, term);
    jump_with(m, next, next, burin_emit(m, next, BURIN_OP_IADD, word, other, burin_const_u32(m, 1)),
              more);
    const burin_ref next_other = burin_add_param(m, next, word);
    jump_with(m, end, loop, next_other, burin_add_param(m, next, s->type));
    return burin_add_param(m, end, s->type);
}

static burin_ref split_lane(const site *s)
{
    const burin_op op = burin_op_of(s->m, s->ref);
    for (size_t i = 0; i < sizeof combinations / sizeof *combinations; i++)
        if (combinations[i].subgroup_op == op)
            return combine_in_turn(s, &combinations[i]);
    if (op == BURIN_OP_SUBGROUP_ALL_EQUAL || op == BURIN_OP_SUBGROUP_ALL_EQUAL_KHR)
        return all_equal(s);
    return op == BURIN_OP_SUBGROUP_IADD ? sum_in_pieces(s) : by_words(s);
}

bool burin_is_subgroup_move(burin_op op)
{
    switch (op) {
    case BURIN_OP_SUBGROUP_FIRST_INVOCATION_KHR:
    case BURIN_OP_SUBGROUP_READ_INVOCATION_KHR:
    case BURIN_OP_SUBGROUP_BROADCAST:
    case BURIN_OP_SUBGROUP_BROADCAST_FIRST:
    case BURIN_OP_SUBGROUP_SHUFFLE:
    case BURIN_OP_SUBGROUP_SHUFFLE_XOR:
    case BURIN_OP_SUBGROUP_SHUFFLE_UP:
    case BURIN_OP_SUBGROUP_SHUFFLE_DOWN:
    case BURIN_OP_SUBGROUP_QUAD_BROADCAST:
    case BURIN_OP_SUBGROUP_QUAD_SWAP:
    case BURIN_OP_SUBGROUP_ROTATE_KHR:
        return true;
    default:
        return false;
    }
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
    *position = SCAN_VALUE;
    if (burin_category_of(op) != BURIN_CATEGORY_SUBGROUP_ARITHMETIC ||
        burin_value_info(m, ref).kind == BURIN_CLASS_BOOL)
        return false;
    const uint32_t operation = burin_literal_arg(m, ref, 1);
    return operation < CLUSTERED_REDUCE ||
           (operation == CLUSTERED_REDUCE && burin_arg_count(m, ref) > CLUSTER_SIZE);
}

burin_ref burin_split_subgroup_operation(burin_pass_context *c, burin_ref ref, void *widths)
{
    burin_module *m = c->m;
    site s = {.c = c, .m = m, .ref = ref};
    if (!find_value(m, ref, &s.position))
        return 0;
    const burin_ref whole = burin_arg(m, ref, s.position);
    const burin_ref type = burin_type_of(m, whole);
    const bool votes = burin_type_of(m, ref) != type;
    if (!(burin_width_of(m, type) & *(const unsigned *)widths) || burin_info(m, type).columns)
        return 0;
    const unsigned count = burin_info(m, type).rows;
    burin_ref lanes[BURIN_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < count; i++) {
        s.value = burin_member_of(m, ref, whole, i);
        s.type = burin_type_of(m, s.value);
        lanes[i] = split_lane(&s);
        if (votes && i)
            lanes[0] = burin_emit(m, ref, BURIN_OP_AND, boolean(m), lanes[0], lanes[i]);
    }
    return burin_composite_of(m, ref, burin_type_of(m, ref), lanes, count);
}
