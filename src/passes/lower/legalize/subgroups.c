/* Builds the rarer subgroup operations from ballots, votes, shuffles and reductions of numbers. */
#include "ir/capabilities.h"
#include "ir/scopes.h"
#include "passes/lower/legalize/legalize.h"

#include <math.h>

enum { INCLUSIVE = 1, CLUSTERED = 3, WORDS = 4, WORD_BITS = 32 };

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
    const burin_type_info info = burin_value_info(m, load);
    const bool is_part =
        burin_op_of(m, pointer) == BURIN_OP_DEREF && burin_arg_count(m, pointer) == 2;
    if (!burin_is_integer(info) || info.bits != WORD_BITS || info.rows != (is_part ? 1 : WORDS))
        return 0;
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

/* The identity is given as a double for floats, and otherwise as the bits of a word. */
static const struct {
    burin_op op, combine;
    double identity;
} scans[] = {
    {BURIN_OP_SUBGROUP_IADD, BURIN_OP_IADD, 0},
    {BURIN_OP_SUBGROUP_FADD, BURIN_OP_FADD, 0},
    {BURIN_OP_SUBGROUP_IMUL, BURIN_OP_IMUL, 1},
    {BURIN_OP_SUBGROUP_FMUL, BURIN_OP_FMUL, 1},
    {BURIN_OP_SUBGROUP_SMIN, BURIN_OP_SMIN, INT32_MAX},
    {BURIN_OP_SUBGROUP_UMIN, BURIN_OP_UMIN, UINT32_MAX},
    {BURIN_OP_SUBGROUP_FMIN, BURIN_OP_NMIN, HUGE_VAL},
    {BURIN_OP_SUBGROUP_SMAX, BURIN_OP_SMAX, INT32_MAX + 1.0},
    {BURIN_OP_SUBGROUP_UMAX, BURIN_OP_UMAX, 0},
    {BURIN_OP_SUBGROUP_FMAX, BURIN_OP_NMAX, -HUGE_VAL},
    {BURIN_OP_SUBGROUP_BITWISE_AND, BURIN_OP_IAND, UINT32_MAX},
    {BURIN_OP_SUBGROUP_BITWISE_OR, BURIN_OP_IOR, 0},
    {BURIN_OP_SUBGROUP_BITWISE_XOR, BURIN_OP_IXOR, 0},
};

/* The rows that have scans of their own. */
enum { NATIVE_SCANS = 4, SCAN_COUNT = sizeof scans / sizeof *scans };

static burin_ref takes_part(burin_builder *b, burin_ref inst, burin_ref other, burin_ref own)
{
    const uint32_t operation = burin_literal_arg(b->m, inst, 1);
    if (operation == CLUSTERED)
        return burin_ult(b, burin_ixor(b, other, own), burin_arg(b->m, inst, 3));
    return burin_alu(b, operation == INCLUSIVE ? BURIN_OP_ULE : BURIN_OP_ULT, other, own);
}

/* Every active invocation visits each active one in turn, so all shuffles are made together. */
static burin_ref scan_in_a_loop(burin_builder *b, burin_ref inst)
{
    burin_module *m = b->m;
    const uint32_t operation = burin_literal_arg(m, inst, 1);
    const burin_type_info info = burin_value_info(m, inst);
    unsigned row = 0;
    while (row < SCAN_COUNT && scans[row].op != burin_op_of(m, inst))
        row++;
    if (row == SCAN_COUNT || operation == BURIN_GROUP_REDUCE || operation > CLUSTERED ||
        (operation == CLUSTERED ? burin_arg_count(m, inst) < 4 : row < NATIVE_SCANS) ||
        (burin_is_integer(info) && info.bits != WORD_BITS))
        return 0;
    burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP_BALLOT);
    burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP_SHUFFLE);
    const burin_ref scope = burin_arg(m, inst, 0);
    const burin_ref value = burin_arg(m, inst, 2);
    const burin_ref identity = burin_is_integer(info)
                                   ? burin_int_like(b, value, (uint32_t)scans[row].identity)
                                   : burin_float_like(b, value, scans[row].identity);
    const burin_ref own = own_index(b);
    const burin_ref size = load_built_in(b, BURIN_BUILT_IN_SUBGROUP_SIZE);
    const burin_ref active =
        burin_subgroup_ballot(b, burin_uint_type(m, 32, WORDS), scope, burin_const_bool(m, true));
    const burin_ref loop = burin_begin_loop(b);
    const burin_ref other = burin_loop_param(b, loop, burin_u32(b, 0));
    const burin_ref total = burin_loop_param(b, loop, identity);
    burin_break_if(b, loop, burin_uge(b, other, size), total);
    burin_begin_if(b, test_bit(b, active, other));
    const burin_ref joined =
        burin_alu(b, scans[row].combine, total, burin_subgroup_shuffle(b, scope, value, other));
    burin_break(b, 0, burin_select(b, takes_part(b, inst, other, own), joined, total));
    burin_else(b);
    burin_break(b, 0, total);
    burin_continue(b, loop, burin_end_if(b));
    const burin_ref next = burin_begin_continue(b);
    return burin_end_loop(b, burin_iadd(b, other, burin_u32(b, 1)), next);
}

static const struct {
    burin_op older, core;
    uint32_t capability;
} forms[] = {
    {BURIN_OP_SUBGROUP_ALL_KHR, BURIN_OP_SUBGROUP_ALL, BURIN_CAPABILITY_SUBGROUP_VOTE},
    {BURIN_OP_SUBGROUP_ANY_KHR, BURIN_OP_SUBGROUP_ANY, BURIN_CAPABILITY_SUBGROUP_VOTE},
    {BURIN_OP_SUBGROUP_ALL_EQUAL_KHR, BURIN_OP_SUBGROUP_ALL_EQUAL, BURIN_CAPABILITY_SUBGROUP_VOTE},
    {BURIN_OP_SUBGROUP_BALLOT_KHR, BURIN_OP_SUBGROUP_BALLOT, BURIN_CAPABILITY_SUBGROUP_BALLOT},
    {BURIN_OP_SUBGROUP_FIRST_INVOCATION_KHR, BURIN_OP_SUBGROUP_BROADCAST_FIRST,
     BURIN_CAPABILITY_SUBGROUP_BALLOT},
    {BURIN_OP_SUBGROUP_READ_INVOCATION_KHR, BURIN_OP_SUBGROUP_SHUFFLE,
     BURIN_CAPABILITY_SUBGROUP_SHUFFLE},
    {0}, /* Any other operation. */
};

static unsigned form_of(burin_op op)
{
    unsigned row = 0;
    while (forms[row].older != op && forms[row].older != BURIN_OP_NONE)
        row++;
    return row;
}

burin_op burin_core_subgroup_form(burin_op op)
{
    return forms[form_of(op)].core;
}

static burin_ref lower_older(burin_builder *b, burin_ref inst)
{
    burin_module *m = b->m;
    const unsigned row = form_of(burin_op_of(m, inst));
    if (forms[row].core == BURIN_OP_NONE)
        return 0;
    const burin_ref scoped =
        burin_build(b, forms[row].core, burin_type_of(m, inst), burin_u32(b, BURIN_SCOPE_SUBGROUP));
    burin_append_from(m, scoped, inst, 0);
    burin_require_capability(m, forms[row].capability);
    return scoped;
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
        if (burin_category_of(op) == BURIN_CATEGORY_SUBGROUP_ARITHMETIC)
            return scan_in_a_loop(b, inst);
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
        const burin_ref type = burin_type_of(b->m, inst);
        const burin_ref value = lower_core(b, inst);
        if (value && burin_value_info(b->m, value).bits != burin_info(b->m, type).bits)
            return burin_s2s(b, type, value);
        return value ? burin_cast(b, type, value) : 0;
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
