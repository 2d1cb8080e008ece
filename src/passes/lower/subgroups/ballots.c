/* Arithmetic on masks of invocations, which have as many words as the subgroup needs, and the
 * operations that come down to it. */
#include "ir/capabilities.h"
#include "ir/scopes.h"
#include "passes/lower/subgroups/subgroups.h"

enum { BALLOT_WORDS = 4, WORD_BITS = 32 };

/* The number of each word's first bit. */
static burin_ref word_starts(const burin_subgroup_lowering *l)
{
    burin_module *m = l->b->m;
    burin_ref starts[BALLOT_WORDS] = {0};
    for (uint32_t i = 0; i < l->words; i++)
        starts[i] = burin_const_u32(m, i * WORD_BITS);
    return l->words == 1
               ? starts[0]
               : burin_const_composite(m, burin_uint_type(m, 32, l->words), starts, l->words);
}

burin_ref burin_mask_below(burin_subgroup_lowering *l, burin_ref count)
{
    burin_builder *b = l->b;
    const burin_ref starts = word_starts(l);
    const burin_ref bits =
        l->words == 1
            ? count
            : burin_isub(b, burin_umax(b, burin_splat(b, count, l->words), starts), starts);
    const burin_ref one = burin_int_like(b, bits, 1);
    const burin_ref last = burin_int_like(b, bits, WORD_BITS - 1);
    return burin_select(b, burin_ugt(b, bits, last), burin_int_like(b, bits, UINT32_MAX),
                        burin_isub(b, burin_shl(b, one, burin_iand(b, bits, last)), one));
}

burin_ref burin_mask_through(burin_subgroup_lowering *l, burin_ref lane)
{
    return burin_mask_below(l, burin_iadd(l->b, lane, burin_u32(l->b, 1)));
}

burin_ref burin_mask_where(burin_subgroup_lowering *l, burin_ref condition)
{
    burin_builder *b = l->b;
    burin_require_capability(b->m, BURIN_CAPABILITY_SUBGROUP_BALLOT);
    const burin_ref ballot = burin_subgroup_ballot(b, burin_uint_type(b->m, 32, BALLOT_WORDS),
                                                   burin_u32(b, BURIN_SCOPE_SUBGROUP), condition);
    return burin_slice(b, ballot, 0, l->words);
}

burin_ref burin_ballot_of_mask(burin_subgroup_lowering *l, burin_ref mask)
{
    burin_builder *b = l->b;
    if (l->words == BALLOT_WORDS)
        return mask;
    const burin_ref type = burin_resized_type(b->m, burin_type_of(b->m, mask), BALLOT_WORDS);
    const burin_ref zero = burin_const_null(b->m, burin_resized_type(b->m, type, 1));
    burin_ref words[BALLOT_WORDS];
    for (uint32_t i = 0; i < BALLOT_WORDS; i++)
        words[i] = i < l->words ? burin_extract(b, mask, i) : zero;
    return burin_construct_array(b, type, words, BALLOT_WORDS);
}

burin_ref burin_mask_has(burin_subgroup_lowering *l, burin_ref mask, burin_ref lane)
{
    burin_builder *b = l->b;
    const burin_ref word =
        l->words == 1 ? mask : burin_extract_dynamic(b, mask, burin_ushr(b, lane, burin_u32(b, 5)));
    const burin_ref shifted =
        burin_ushr(b, word, burin_iand(b, lane, burin_int_like(b, lane, WORD_BITS - 1)));
    return burin_ine(b, burin_iand(b, shifted, burin_int_like(b, word, 1)),
                     burin_int_like(b, word, 0));
}

burin_ref burin_mask_is_empty(burin_subgroup_lowering *l, burin_ref mask)
{
    const burin_ref bits = burin_reduce(l->b, BURIN_OP_IOR, mask);
    return burin_ieq(l->b, bits, burin_int_like(l->b, bits, 0));
}

burin_ref burin_lanes_in_mask(burin_subgroup_lowering *l, burin_ref mask)
{
    burin_builder *b = l->b;
    return burin_reduce(b, BURIN_OP_IADD, burin_bit_count(b, burin_type_of(b->m, mask), mask));
}

/* An empty word gives -1, which stays so under the `or`, and loses to any bit that is found. */
static burin_ref find_bit(burin_subgroup_lowering *l, burin_op find, burin_op choose,
                          burin_ref mask)
{
    const burin_ref places = burin_alu(l->b, find, mask);
    return l->words == 1 ? places
                         : burin_reduce(l->b, choose, burin_ior(l->b, places, word_starts(l)));
}

burin_ref burin_first_in_mask(burin_subgroup_lowering *l, burin_ref mask)
{
    return find_bit(l, BURIN_OP_FIND_LSB, BURIN_OP_UMIN, mask);
}

burin_ref burin_last_in_mask(burin_subgroup_lowering *l, burin_ref mask)
{
    return find_bit(l, BURIN_OP_FIND_UMSB, BURIN_OP_SMAX, mask);
}

burin_ref burin_mask_of_operation(burin_subgroup_lowering *l, uint32_t operation,
                                  burin_ref cluster_size)
{
    burin_builder *b = l->b;
    if (operation == BURIN_GROUP_REDUCE)
        return burin_mask_below(l, burin_lane_count(l));
    const burin_ref own = burin_own_lane(l);
    if (operation == BURIN_GROUP_INCLUSIVE_SCAN)
        return burin_mask_through(l, own);
    if (operation == BURIN_GROUP_EXCLUSIVE_SCAN)
        return burin_mask_below(l, own);
    const burin_ref first = burin_iand(b, own, burin_isub(b, burin_u32(b, 0), cluster_size));
    return burin_ixor(b, burin_mask_below(l, burin_iadd(b, first, cluster_size)),
                      burin_mask_below(l, first));
}

burin_ref burin_lane_operand(burin_subgroup_lowering *l, burin_ref inst, uint32_t index)
{
    burin_module *m = l->b->m;
    const burin_ref operand = burin_arg(m, inst, index);
    const burin_ref word = burin_uint_type(m, 32, 1);
    if (burin_op_of(m, operand) == BURIN_OP_CONST)
        return burin_const(m, word, burin_const_bits(m, operand));
    return burin_value_info(m, operand).bits == WORD_BITS ? burin_cast(l->b, word, operand)
                                                          : burin_u2u(l->b, word, operand);
}

burin_ref burin_read_lane(burin_subgroup_lowering *l, burin_ref value, burin_ref lane)
{
    burin_require_capability(l->b->m, BURIN_CAPABILITY_SUBGROUP_SHUFFLE);
    return burin_subgroup_shuffle(l->b, burin_u32(l->b, BURIN_SCOPE_SUBGROUP), value, lane);
}

burin_ref burin_active_lanes(burin_subgroup_lowering *l)
{
    return burin_mask_where(l, burin_const_bool(l->b->m, true));
}

burin_ref burin_lower_ballot_bits(burin_subgroup_lowering *l, burin_ref inst)
{
    burin_builder *b = l->b;
    const burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    const bool counts = op == BURIN_OP_SUBGROUP_BALLOT_BIT_COUNT;
    const burin_ref given = burin_slice(b, burin_arg(m, inst, 1U + counts), 0, l->words);
    if (op == BURIN_OP_SUBGROUP_INVERSE_BALLOT)
        return burin_mask_has(l, given, burin_own_lane(l));
    if (op == BURIN_OP_SUBGROUP_BALLOT_BIT_EXTRACT)
        return burin_mask_has(l, given, burin_arg(m, inst, 2));
    const uint32_t operation = counts ? burin_literal_arg(m, inst, 1) : BURIN_GROUP_REDUCE;
    if (operation > BURIN_GROUP_EXCLUSIVE_SCAN)
        return 0;
    const burin_ref mask = burin_iand(b, burin_mask_of_operation(l, operation, 0), given);
    if (counts)
        return burin_lanes_in_mask(l, mask);
    return op == BURIN_OP_SUBGROUP_BALLOT_FIND_LSB ? burin_first_in_mask(l, mask)
                                                   : burin_last_in_mask(l, mask);
}

burin_ref burin_lower_vote(burin_subgroup_lowering *l, burin_ref inst, bool is_of_quad)
{
    burin_builder *b = l->b;
    const burin_op op = burin_op_of(b->m, inst);
    const bool wants_all = op == BURIN_OP_SUBGROUP_ALL || op == BURIN_OP_SUBGROUP_QUAD_ALL_KHR;
    const burin_ref condition = burin_arg(b->m, inst, !is_of_quad);
    burin_ref votes = burin_mask_where(l, wants_all ? burin_not(b, condition) : condition);
    if (is_of_quad)
        votes = burin_iand(b, votes,
                           burin_mask_of_operation(l, BURIN_GROUP_CLUSTERED_REDUCE,
                                                   burin_u32(b, BURIN_QUAD_LANES)));
    const burin_ref is_empty = burin_mask_is_empty(l, votes);
    return wants_all ? is_empty : burin_not(b, is_empty);
}
