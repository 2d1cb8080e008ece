/* Builds the rarer subgroup operations from ballots, votes, shuffles and reductions of numbers. */
#include "ir/capabilities.h"
#include "ir/scopes.h"
#include "passes/lower/legalize/legalize.h"

enum { INCLUSIVE = 1, WORDS = 4, WORD_BITS = 32 };

static burin_ref load_built_in(burin_builder *b, uint32_t built_in)
{
    const burin_ref word = burin_uint_type(b->m, 32, 1);
    const burin_ref var = burin_require_stage_input(b->m, BURIN_ANY_MODEL, built_in, word);
    burin_require_capability(b->m, BURIN_CAPABILITY_SUBGROUP);
    return var ? burin_cast(b, word, burin_load(b, var)) : burin_undef(b->m, word);
}

static burin_ref own_index(burin_builder *b)
{
    return load_built_in(b, BURIN_BUILT_IN_SUBGROUP_LOCAL_INVOCATION_ID);
}

/* The number of each word's first bit, in a ballot. */
static burin_ref word_starts(burin_builder *b)
{
    burin_ref starts[WORDS];
    for (uint32_t i = 0; i < WORDS; i++)
        starts[i] = burin_u32(b, i * WORD_BITS);
    return burin_const_composite(b->m, burin_uint_type(b->m, 32, WORDS), starts, WORDS);
}

/* The ballot of the first `count` invocations. */
static burin_ref mask_below(burin_builder *b, burin_ref count)
{
    const burin_ref starts = word_starts(b);
    const burin_ref bits =
        burin_isub(b, burin_umax(b, burin_splat(b, count, WORDS), starts), starts);
    const burin_ref one = burin_int_like(b, bits, 1);
    const burin_ref last = burin_int_like(b, bits, WORD_BITS - 1);
    return burin_select(b, burin_ugt(b, bits, last), burin_int_like(b, bits, UINT32_MAX),
                        burin_isub(b, burin_shl(b, one, burin_iand(b, bits, last)), one));
}

static burin_ref mask_through(burin_builder *b, burin_ref index)
{
    return mask_below(b, burin_iadd(b, index, burin_u32(b, 1)));
}

static burin_ref whole_subgroup(burin_builder *b)
{
    return mask_below(b, load_built_in(b, BURIN_BUILT_IN_SUBGROUP_SIZE));
}

static burin_ref compute_mask(burin_builder *b, uint32_t built_in)
{
    switch (built_in) {
    case BURIN_BUILT_IN_SUBGROUP_EQ_MASK:
        return burin_ixor(b, mask_through(b, own_index(b)), mask_below(b, own_index(b)));
    case BURIN_BUILT_IN_SUBGROUP_LT_MASK:
        return mask_below(b, own_index(b));
    case BURIN_BUILT_IN_SUBGROUP_LE_MASK:
        return mask_through(b, own_index(b));
    case BURIN_BUILT_IN_SUBGROUP_GE_MASK:
        return burin_ixor(b, whole_subgroup(b), mask_below(b, own_index(b)));
    case BURIN_BUILT_IN_SUBGROUP_GT_MASK:
        return burin_ixor(b, whole_subgroup(b), mask_through(b, own_index(b)));
    default:
        return 0;
    }
}

static burin_ref lower_load(burin_builder *b, burin_ref load)
{
    burin_module *m = b->m;
    const burin_ref pointer = burin_arg(m, load, 0);
    const bool is_part =
        burin_op_of(m, pointer) == BURIN_OP_DEREF && burin_arg_count(m, pointer) == 2;
    burin_ref mask =
        compute_mask(b, burin_built_in_of(m, is_part ? burin_arg(m, pointer, 0) : pointer));
    if (mask && is_part)
        mask = burin_build(b, BURIN_OP_EXTRACT_DYNAMIC, burin_uint_type(m, 32, 1), mask,
                           burin_arg(m, pointer, 1));
    return mask ? burin_cast(b, burin_type_of(m, load), mask) : 0;
}

static burin_ref test_bit(burin_builder *b, burin_ref ballot, burin_ref index)
{
    const burin_ref scalar = burin_resized_type(b->m, burin_type_of(b->m, ballot), 1);
    const burin_ref word = burin_build(b, BURIN_OP_EXTRACT_DYNAMIC, scalar, ballot,
                                       burin_ushr(b, index, burin_u32(b, 5)));
    const burin_ref shifted =
        burin_ushr(b, word, burin_iand(b, index, burin_int_like(b, index, WORD_BITS - 1)));
    return burin_ine(b, burin_iand(b, shifted, burin_int_like(b, word, 1)),
                     burin_int_like(b, word, 0));
}

static burin_ref count_bits(burin_builder *b, uint32_t operation, burin_ref ballot)
{
    burin_ref mask = 0;
    if (operation == BURIN_GROUP_REDUCE)
        mask = whole_subgroup(b);
    else
        mask = operation == INCLUSIVE ? mask_through(b, own_index(b)) : mask_below(b, own_index(b));
    return burin_reduce(b, BURIN_OP_IADD,
                        burin_bit_count(b, burin_type_of(b->m, mask), burin_iand(b, mask, ballot)));
}

/* An empty word gives -1, which stays so under the `or`, and loses to any bit that is found. */
static burin_ref find_bit(burin_builder *b, burin_op find, burin_op choose, burin_ref ballot)
{
    const burin_ref places = burin_alu(b, find, burin_iand(b, whole_subgroup(b), ballot));
    return burin_reduce(b, choose, burin_ior(b, places, word_starts(b)));
}

static burin_ref vote(burin_builder *b, burin_op op, burin_ref scope, burin_ref condition)
{
    burin_require_capability(b->m, BURIN_CAPABILITY_SUBGROUP_VOTE);
    return burin_build(b, op, burin_type_of(b->m, condition), scope, condition);
}

static burin_ref to_words(burin_builder *b, burin_ref truth)
{
    const burin_ref type = burin_uint_type(b->m, 32, burin_value_info(b->m, truth).rows);
    return burin_select(b, truth, burin_const_splat(b->m, type, 1),
                        burin_const_splat(b->m, type, 0));
}

static burin_ref all_equal(burin_builder *b, burin_ref scope, burin_ref value)
{
    const burin_type_info info = burin_value_info(b->m, value);
    if (info.kind == BURIN_CLASS_BOOL)
        value = to_words(b, value);
    burin_require_capability(b->m, BURIN_CAPABILITY_SUBGROUP_BALLOT);
    burin_ref same = burin_alu(b, info.kind == BURIN_CLASS_FLOAT ? BURIN_OP_FEQ : BURIN_OP_IEQ,
                               value, burin_subgroup_broadcast_first(b, scope, value));
    if (info.rows > 1)
        same = burin_build(b, BURIN_OP_ALL, burin_bool_type(b->m, 1), same);
    return vote(b, BURIN_OP_SUBGROUP_ALL, scope, same);
}

/* Does the same operation, or the bitwise one, on zeros and ones. */
static burin_ref through_words(burin_builder *b, burin_ref inst, burin_op op, uint32_t operand)
{
    burin_module *m = b->m;
    const burin_ref words = to_words(b, burin_arg(m, inst, operand));
    const burin_ref moved = burin_build(b, op, burin_type_of(m, words), 0);
    burin_append_from(m, moved, inst, 0);
    burin_set_arg(m, moved, operand, words);
    return burin_ine(b, burin_iand(b, moved, burin_int_like(b, words, 1)),
                     burin_int_like(b, words, 0));
}

/* The instructions of SPV_KHR_shader_ballot and SPV_KHR_subgroup_vote have no scope. */
static burin_ref modernize(burin_builder *b, burin_ref inst, burin_op op, uint32_t capability)
{
    burin_module *m = b->m;
    const burin_ref scoped =
        burin_build(b, op, burin_type_of(m, inst), burin_u32(b, BURIN_SCOPE_SUBGROUP));
    burin_append_from(m, scoped, inst, 0);
    burin_require_capability(m, capability);
    return scoped;
}

static burin_ref lower_older(burin_builder *b, burin_ref inst)
{
    enum { VOTE = BURIN_CAPABILITY_SUBGROUP_VOTE, BALLOT = BURIN_CAPABILITY_SUBGROUP_BALLOT };
    switch (burin_op_of(b->m, inst)) {
    case BURIN_OP_SUBGROUP_ALL_KHR:
        return modernize(b, inst, BURIN_OP_SUBGROUP_ALL, VOTE);
    case BURIN_OP_SUBGROUP_ANY_KHR:
        return modernize(b, inst, BURIN_OP_SUBGROUP_ANY, VOTE);
    case BURIN_OP_SUBGROUP_ALL_EQUAL_KHR:
        return modernize(b, inst, BURIN_OP_SUBGROUP_ALL_EQUAL, VOTE);
    case BURIN_OP_SUBGROUP_BALLOT_KHR:
        return modernize(b, inst, BURIN_OP_SUBGROUP_BALLOT, BALLOT);
    case BURIN_OP_SUBGROUP_FIRST_INVOCATION_KHR:
        return modernize(b, inst, BURIN_OP_SUBGROUP_BROADCAST_FIRST, BALLOT);
    case BURIN_OP_SUBGROUP_READ_INVOCATION_KHR:
        return modernize(b, inst, BURIN_OP_SUBGROUP_SHUFFLE, BURIN_CAPABILITY_SUBGROUP_SHUFFLE);
    default:
        return 0;
    }
}

static burin_ref lower_core(burin_builder *b, burin_ref inst)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    const burin_ref last = burin_arg(m, inst, burin_arg_count(m, inst) - 1);
    switch (op) {
    case BURIN_OP_SUBGROUP_ELECT:
    case BURIN_OP_SUBGROUP_ALL:
    case BURIN_OP_SUBGROUP_ANY:
        return 0;
    case BURIN_OP_SUBGROUP_ALL_EQUAL:
        return all_equal(b, burin_arg(m, inst, 0), last);
    case BURIN_OP_SUBGROUP_INVERSE_BALLOT:
        return test_bit(b, last, own_index(b));
    case BURIN_OP_SUBGROUP_BALLOT_BIT_EXTRACT:
        return test_bit(b, burin_arg(m, inst, 1), last);
    case BURIN_OP_SUBGROUP_BALLOT_BIT_COUNT:
        return count_bits(b, burin_literal_arg(m, inst, 1), last);
    case BURIN_OP_SUBGROUP_BALLOT_FIND_LSB:
        return find_bit(b, BURIN_OP_FIND_LSB, BURIN_OP_UMIN, last);
    case BURIN_OP_SUBGROUP_BALLOT_FIND_MSB:
        return find_bit(b, BURIN_OP_FIND_UMSB, BURIN_OP_SMAX, last);
    case BURIN_OP_SUBGROUP_LOGICAL_AND:
        return through_words(b, inst, BURIN_OP_SUBGROUP_BITWISE_AND, 2);
    case BURIN_OP_SUBGROUP_LOGICAL_OR:
        return through_words(b, inst, BURIN_OP_SUBGROUP_BITWISE_OR, 2);
    case BURIN_OP_SUBGROUP_LOGICAL_XOR:
        return through_words(b, inst, BURIN_OP_SUBGROUP_BITWISE_XOR, 2);
    default:
        return burin_value_info(m, inst).kind == BURIN_CLASS_BOOL ? through_words(b, inst, op, 1)
                                                                  : 0;
    }
}

static burin_ref lower(burin_builder *b, burin_ref inst, void *has_masks)
{
    enum { HAS_CORE_SUBGROUPS = 0x10300 };
    const burin_op op = burin_op_of(b->m, inst);
    if (op == BURIN_OP_LOAD)
        return *(bool *)has_masks ? lower_load(b, inst) : 0;
    if (burin_is_core_subgroup_op(op)) {
        const burin_ref value = lower_core(b, inst);
        return value ? burin_cast(b, burin_type_of(b->m, inst), value) : 0;
    }
    const burin_ref value = lower_older(b, inst);
    if (value && b->m->version < HAS_CORE_SUBGROUPS)
        b->m->version = HAS_CORE_SUBGROUPS;
    return value;
}

bool burin_lower_subgroups(burin_pass_context *c)
{
    burin_module *m = c->m;
    bool has_masks = false;
    bool has_subgroups = false;
    burin_for_declarations(ref, m) {
        const uint32_t capability =
            burin_op_of(m, ref) == BURIN_OP_CAPABILITY ? burin_literal_arg(m, ref, 0) : 0;
        has_masks |= capability == BURIN_CAPABILITY_SUBGROUP_BALLOT ||
                     capability == BURIN_CAPABILITY_SUBGROUP_BALLOT_KHR;
        has_subgroups |= capability == BURIN_CAPABILITY_SUBGROUP_VOTE_KHR ||
                         (capability >= BURIN_CAPABILITY_SUBGROUP &&
                          capability <= BURIN_CAPABILITY_SUBGROUP_QUAD);
    }
    return (has_masks || has_subgroups) &&
           burin_replace_each(m, lower, &has_masks, BURIN_REVISIT | BURIN_INHERIT_NO_FLAGS);
}
