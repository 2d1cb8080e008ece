/* lower-subgroups: builds the subgroup operations that a target lacks from those that it has, and
 * in the end from ballots and shuffles of words. One step may leave operations that the target also
 * lacks, and the walk then visits those. */
#include "passes/lower/legalize/subgroups.h"
#include "ir/capabilities.h"
#include "ir/scopes.h"
#include "ir/subgroups.h"
#include "passes/lower/legalize/legalize.h"

enum {
    QUAD = 4,
    BY_TYPE = BURIN_SUBGROUP_BOOLEANS | BURIN_SUBGROUP_VECTORS | BURIN_SUBGROUP_NARROW |
              BURIN_SUBGROUP_WIDE,
    BY_SHUFFLES = BURIN_SUBGROUP_REDUCTIONS | BURIN_SUBGROUP_SUM_SCANS | BURIN_SUBGROUP_SCANS |
                  BURIN_SUBGROUP_CLUSTERS | BURIN_SUBGROUP_NARROW | BURIN_SUBGROUP_WIDE,
};

static uint32_t classes_of_value(const burin_module *m, burin_ref value)
{
    const burin_type_info info = burin_value_info(m, value);
    const uint32_t shape = burin_is_vector(info) ? BURIN_SUBGROUP_VECTORS : 0;
    if (info.kind == BURIN_CLASS_BOOL)
        return shape | BURIN_SUBGROUP_BOOLEANS;
    if (info.bits == 32 || (info.kind != BURIN_CLASS_FLOAT && !burin_is_integer(info)))
        return shape;
    return shape | (info.bits < 32 ? BURIN_SUBGROUP_NARROW : BURIN_SUBGROUP_WIDE);
}

static uint32_t classes_of_scan(const burin_module *m, burin_ref scan)
{
    const burin_op op = burin_op_of(m, scan);
    const uint32_t operation = burin_literal_arg(m, scan, BURIN_SCAN_OPERATION);
    if (operation >= BURIN_GROUP_CLUSTERED_REDUCE)
        return BURIN_SUBGROUP_CLUSTERS;
    if (operation == BURIN_GROUP_REDUCE)
        return BURIN_SUBGROUP_REDUCTIONS;
    if (op != BURIN_OP_SUBGROUP_IADD && op != BURIN_OP_SUBGROUP_FADD &&
        op != BURIN_OP_SUBGROUP_IMUL && op != BURIN_OP_SUBGROUP_FMUL)
        return BURIN_SUBGROUP_SCANS;
    return BURIN_SUBGROUP_SUM_SCANS |
           (operation == BURIN_GROUP_INCLUSIVE_SCAN ? BURIN_SUBGROUP_INCLUSIVE : 0);
}

static uint32_t class_of_op(burin_op op)
{
    switch (op) {
    case BURIN_OP_SUBGROUP_ELECT:
        return BURIN_SUBGROUP_ELECT;
    case BURIN_OP_SUBGROUP_ALL:
    case BURIN_OP_SUBGROUP_ANY:
        return BURIN_SUBGROUP_VOTES;
    case BURIN_OP_SUBGROUP_ALL_EQUAL:
        return BURIN_SUBGROUP_ALL_EQUAL;
    case BURIN_OP_SUBGROUP_INVERSE_BALLOT:
    case BURIN_OP_SUBGROUP_BALLOT_BIT_EXTRACT:
    case BURIN_OP_SUBGROUP_BALLOT_BIT_COUNT:
    case BURIN_OP_SUBGROUP_BALLOT_FIND_LSB:
    case BURIN_OP_SUBGROUP_BALLOT_FIND_MSB:
        return BURIN_SUBGROUP_BALLOT_BITS;
    case BURIN_OP_SUBGROUP_BROADCAST:
    case BURIN_OP_SUBGROUP_BROADCAST_FIRST:
        return BURIN_SUBGROUP_BROADCASTS;
    case BURIN_OP_SUBGROUP_SHUFFLE_XOR:
    case BURIN_OP_SUBGROUP_SHUFFLE_UP:
    case BURIN_OP_SUBGROUP_SHUFFLE_DOWN:
        return BURIN_SUBGROUP_RELATIVE;
    case BURIN_OP_SUBGROUP_ROTATE_KHR:
        return BURIN_SUBGROUP_ROTATE;
    case BURIN_OP_SUBGROUP_QUAD_BROADCAST:
    case BURIN_OP_SUBGROUP_QUAD_SWAP:
        return BURIN_SUBGROUP_QUADS;
    case BURIN_OP_SUBGROUP_QUAD_ALL_KHR:
    case BURIN_OP_SUBGROUP_QUAD_ANY_KHR:
        return BURIN_SUBGROUP_QUAD_VOTES;
    default:
        return 0;
    }
}

uint32_t burin_subgroup_classes_of(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    if (op == BURIN_OP_LOAD || op == BURIN_OP_SYSTEM_VALUE) {
        const uint32_t built_in = burin_built_in_read_by(m, inst);
        if (built_in == BURIN_BUILT_IN_SUBGROUP_ID || built_in == BURIN_BUILT_IN_NUM_SUBGROUPS)
            return BURIN_SUBGROUP_IDS;
        const bool is_mask = built_in >= BURIN_BUILT_IN_SUBGROUP_EQ_MASK &&
                             built_in <= BURIN_BUILT_IN_SUBGROUP_LT_MASK;
        return is_mask ? BURIN_SUBGROUP_MASKS : 0;
    }
    if (!burin_op_is(op, BURIN_IS_PASS_THROUGH))
        return 0;
    if (burin_category_of(op) == BURIN_CATEGORY_SUBGROUP_ARITHMETIC)
        return classes_of_scan(m, inst) | classes_of_value(m, inst);
    const bool has_data = burin_is_subgroup_move(op) || op == BURIN_OP_SUBGROUP_ALL_EQUAL;
    return class_of_op(op) |
           (has_data ? classes_of_value(m, burin_arg(m, inst, burin_subgroup_value_index(op))) : 0);
}

static burin_ref active_lanes(burin_subgroup_lowering *l)
{
    return burin_mask_where(l, burin_const_bool(l->b->m, true));
}

static burin_ref lower_ballot_bits(burin_subgroup_lowering *l, burin_ref inst)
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

static burin_ref lower_vote(burin_subgroup_lowering *l, burin_ref inst, bool is_of_quad)
{
    burin_builder *b = l->b;
    const burin_op op = burin_op_of(b->m, inst);
    const bool wants_all = op == BURIN_OP_SUBGROUP_ALL || op == BURIN_OP_SUBGROUP_QUAD_ALL_KHR;
    const burin_ref condition = burin_arg(b->m, inst, !is_of_quad);
    burin_ref votes = burin_mask_where(l, wants_all ? burin_not(b, condition) : condition);
    if (is_of_quad)
        votes = burin_iand(
            b, votes, burin_mask_of_operation(l, BURIN_GROUP_CLUSTERED_REDUCE, burin_u32(b, QUAD)));
    const burin_ref is_empty = burin_mask_is_empty(l, votes);
    return wants_all ? is_empty : burin_not(b, is_empty);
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
    burin_require_capability(b->m, BURIN_CAPABILITY_SUBGROUP_VOTE);
    return burin_build(b, BURIN_OP_SUBGROUP_ALL, burin_type_of(b->m, same), scope, same);
}

/* Builds `op` with the operands of `inst`, but for its data. */
static burin_ref repeat_on(burin_builder *b, burin_ref inst, burin_op op, burin_ref data)
{
    burin_module *m = b->m;
    const burin_ref again = burin_build(b, op, burin_type_of(m, data), 0);
    burin_append_from(m, again, inst, 0);
    burin_set_arg(m, again, burin_is_subgroup_move(op) ? 1 : BURIN_SCAN_VALUE, data);
    return again;
}

/* Does the same operation, or the bitwise one, on zeros and ones. */
static burin_ref through_words(burin_builder *b, burin_ref inst, burin_op op, burin_ref truth)
{
    const burin_ref words = to_words(b, truth);
    const burin_ref moved = repeat_on(b, inst, op, words);
    return burin_ine(b, burin_iand(b, moved, burin_int_like(b, words, 1)),
                     burin_int_like(b, words, 0));
}

static burin_ref by_components(burin_builder *b, burin_ref inst, burin_ref vector)
{
    burin_ref parts[BURIN_MAX_COMPONENTS] = {0};
    const uint32_t count = burin_value_info(b->m, vector).rows;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = repeat_on(b, inst, burin_op_of(b->m, inst), burin_extract(b, vector, i));
    return burin_construct_array(b, burin_type_of(b->m, vector), parts, count);
}

/* Moves the bits of a scalar of 8, 16 or 64 bits in one word or two. */
static burin_ref move_in_words(burin_builder *b, burin_ref inst, burin_ref value)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    const burin_ref type = burin_type_of(m, value);
    const uint32_t bits = burin_info(m, type).bits;
    const burin_ref filled = burin_splat(b, value, bits < 32 ? 32 / bits : 1);
    const burin_ref words = burin_cast(b, burin_uint_type(m, 32, bits < 32 ? 1 : 2), filled);
    const burin_ref moved = repeat_on(b, inst, op, words);
    return burin_extract(b, burin_cast(b, burin_type_of(m, filled), moved), 0);
}

static burin_ref source_lane(burin_subgroup_lowering *l, burin_ref move)
{
    burin_builder *b = l->b;
    const burin_op op = burin_op_of(b->m, move);
    if (op == BURIN_OP_SUBGROUP_BROADCAST_FIRST)
        return burin_first_in_mask(l, active_lanes(l));
    const burin_ref given = burin_lane_operand(l, move, 2);
    if (op == BURIN_OP_SUBGROUP_BROADCAST)
        return given;
    const burin_ref own = burin_own_lane(l);
    switch (op) {
    case BURIN_OP_SUBGROUP_SHUFFLE_XOR:
        return burin_ixor(b, own, given);
    case BURIN_OP_SUBGROUP_SHUFFLE_UP:
        return burin_isub(b, own, given);
    case BURIN_OP_SUBGROUP_SHUFFLE_DOWN:
        return burin_iadd(b, own, given);
    case BURIN_OP_SUBGROUP_QUAD_BROADCAST:
        return burin_ior(b, burin_iand(b, own, burin_u32(b, ~(QUAD - 1U))), given);
    case BURIN_OP_SUBGROUP_QUAD_SWAP:
        return burin_ixor(b, own, burin_iadd(b, given, burin_u32(b, 1)));
    default: {
        /* A rotation takes the low bits of the sum, and the invocation's own cluster. */
        const burin_ref size =
            burin_arg_count(b->m, move) > 3 ? burin_lane_operand(l, move, 3) : burin_lane_count(l);
        const burin_ref changed = burin_ixor(b, own, burin_iadd(b, own, given));
        return burin_ixor(b, own, burin_iand(b, changed, burin_isub(b, size, burin_u32(b, 1))));
    }
    }
}

static burin_ref lower_move(burin_subgroup_lowering *l, burin_ref move, uint32_t lacked)
{
    burin_builder *b = l->b;
    const burin_ref value = burin_arg(b->m, move, 1);
    if (lacked & ~(uint32_t)BY_TYPE)
        return burin_read_lane(l, value, source_lane(l, move));
    if (lacked & BURIN_SUBGROUP_BOOLEANS)
        return through_words(b, move, burin_op_of(b->m, move), value);
    return burin_is_vector(burin_value_info(b->m, value)) ? by_components(b, move, value)
                                                          : move_in_words(b, move, value);
}

static burin_ref lower_logical_scan(burin_subgroup_lowering *l, burin_ref scan, uint32_t lacked)
{
    burin_builder *b = l->b;
    const burin_op op = burin_op_of(b->m, scan);
    const burin_ref value = burin_arg(b->m, scan, BURIN_SCAN_VALUE);
    if (l->takes_log_steps || !(lacked & BURIN_SUBGROUP_BOOLEANS))
        return burin_is_vector(burin_value_info(b->m, value)) ? by_components(b, scan, value)
                                                              : burin_scan_by_ballots(l, scan);
    const burin_op either = op == BURIN_OP_SUBGROUP_LOGICAL_OR ? BURIN_OP_SUBGROUP_BITWISE_OR
                                                               : BURIN_OP_SUBGROUP_BITWISE_XOR;
    return through_words(
        b, scan, op == BURIN_OP_SUBGROUP_LOGICAL_AND ? BURIN_OP_SUBGROUP_BITWISE_AND : either,
        value);
}

static burin_ref lower_scan(burin_subgroup_lowering *l, burin_ref scan, uint32_t lacked)
{
    burin_builder *b = l->b;
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, scan);
    const burin_ref value = burin_arg(m, scan, BURIN_SCAN_VALUE);
    const burin_type_info info = burin_value_info(m, value);
    /* Integers of a width that the target lacks wait until they are words. */
    if (!burin_is_plain_scan(m, scan) ||
        (burin_is_integer(info) && !(l->c->target->integer_widths & info.bits / 8U)))
        return 0;
    if (info.kind == BURIN_CLASS_BOOL)
        return lower_logical_scan(l, scan, lacked);
    if (lacked & BY_SHUFFLES)
        return burin_scan_by_shuffles(l, scan);
    if (!(lacked & BURIN_SUBGROUP_INCLUSIVE))
        return by_components(b, scan, value);
    const burin_ref earlier = repeat_on(b, scan, op, value);
    burin_set_arg(m, earlier, BURIN_SCAN_OPERATION, burin_literal(m, BURIN_GROUP_EXCLUSIVE_SCAN));
    return burin_alu(b, burin_combining_op(op), earlier, value);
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
    burin_require_spirv_1_3(m);
    return scoped;
}

static burin_ref lower_lacked(burin_subgroup_lowering *l, burin_ref inst, uint32_t lacked)
{
    burin_builder *b = l->b;
    const burin_op op = burin_op_of(b->m, inst);
    if (lacked & (BURIN_SUBGROUP_MASKS | BURIN_SUBGROUP_IDS))
        return burin_lower_subgroup_built_in(l, inst);
    if (lacked & BURIN_SUBGROUP_ELECT)
        return burin_ieq(b, burin_own_lane(l), burin_first_in_mask(l, active_lanes(l)));
    if (lacked & (BURIN_SUBGROUP_VOTES | BURIN_SUBGROUP_QUAD_VOTES))
        return lower_vote(l, inst, lacked & BURIN_SUBGROUP_QUAD_VOTES);
    if (lacked & BURIN_SUBGROUP_BALLOT_BITS)
        return lower_ballot_bits(l, inst);
    if (op == BURIN_OP_SUBGROUP_ALL_EQUAL)
        return all_equal(b, burin_arg(b->m, inst, 0), burin_arg(b->m, inst, 1));
    return burin_is_subgroup_move(op) ? lower_move(l, inst, lacked) : lower_scan(l, inst, lacked);
}

static burin_ref lower(burin_builder *b, burin_ref inst, void *state)
{
    burin_subgroup_lowering *l = state;
    burin_module *m = b->m;
    l->b = b;
    burin_ref value = burin_is(m, inst, BURIN_CONVERGENT) ? lower_older(b, inst) : 0;
    const uint32_t lacked = value ? 0 : burin_subgroup_classes_of(m, inst) & l->lacks;
    if (lacked)
        value = lower_lacked(l, inst, lacked);
    if (!value)
        return 0;
    const burin_ref type = burin_type_of(m, inst);
    return burin_value_info(m, value).bits == burin_info(m, type).bits ? burin_cast(b, type, value)
                                                                       : burin_s2s(b, type, value);
}

/* A known size is a constant, and the words of a ballot that lie beyond it are 0. */
static burin_ref fit_to_size(burin_builder *b, burin_ref inst, void *state)
{
    burin_subgroup_lowering *l = state;
    burin_module *m = b->m;
    l->b = b;
    if (burin_built_in_read_by(m, inst) == BURIN_BUILT_IN_SUBGROUP_SIZE &&
        burin_is_scalar(burin_value_info(m, inst)))
        return burin_int_like(b, inst, l->size);
    const burin_op op = burin_op_of(m, inst);
    if ((op != BURIN_OP_SUBGROUP_BALLOT && op != BURIN_OP_SUBGROUP_BALLOT_KHR) ||
        burin_value_info(m, inst).rows <= l->words)
        return 0;
    const burin_ref ballot = burin_duplicate(m, inst);
    burin_insert_before(m, ballot, inst);
    return burin_ballot_of_mask(l, burin_slice(b, ballot, 0, l->words));
}

/* A device takes no module that declares what it lacks. */
static void drop_capabilities(burin_module *m, uint32_t lacks)
{
    static const uint32_t rows[][2] = {
        {BURIN_CAPABILITY_SUBGROUP_VOTE, BURIN_SUBGROUP_VOTES | BURIN_SUBGROUP_ALL_EQUAL},
        {BURIN_CAPABILITY_SUBGROUP_ARITHMETIC,
         BURIN_SUBGROUP_REDUCTIONS | BURIN_SUBGROUP_SUM_SCANS | BURIN_SUBGROUP_SCANS},
        {BURIN_CAPABILITY_SUBGROUP_SHUFFLE_RELATIVE, BURIN_SUBGROUP_RELATIVE},
        {BURIN_CAPABILITY_SUBGROUP_CLUSTERED, BURIN_SUBGROUP_CLUSTERS},
        {BURIN_CAPABILITY_SUBGROUP_QUAD, BURIN_SUBGROUP_QUADS},
        {BURIN_CAPABILITY_SUBGROUP_ROTATE_KHR, BURIN_SUBGROUP_ROTATE},
    };
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            lacks &= ~burin_subgroup_classes_of(m, ref);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const burin_ref declared = burin_find_capability(m, rows[i][0]);
        if (!declared || rows[i][1] & ~lacks)
            continue;
        burin_undeclare(m, declared);
        burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP);
    }
    if (lacks & BURIN_SUBGROUP_ROTATE)
        burin_remove_extension(m, "SPV_KHR_subgroup_rotate");
}

bool burin_lower_subgroups(burin_pass_context *c, const burin_lower_subgroups_options *options)
{
    burin_module *m = c->m;
    if (!burin_may_use_subgroups(m))
        return false;
    const uint32_t size =
        burin_subgroup_size_of(options->size ? options->size : c->target->subgroup_size);
    burin_subgroup_lowering l = {.c = c,
                                 .lacks = options->lacks,
                                 .size = size,
                                 .words = size ? (size + 31) / 32 : 4,
                                 .takes_log_steps = options->log_steps};
    const uint32_t unordered = BURIN_SUBGROUP_IDS | BURIN_SUBGROUP_ORDER;
    bool changed = (l.lacks & unordered) == unordered && burin_number_subgroups(&l);
    changed |= size && burin_replace_each(m, fit_to_size, &l, BURIN_INHERIT_NO_FLAGS);
    if (size && c->target->machine)
        burin_declare_number(m, BURIN_OP_SUBGROUP_SIZE, size);
    if (!burin_replace_each(m, lower, &l, BURIN_REVISIT | BURIN_INHERIT_NO_FLAGS))
        return changed;
    burin_require_spirv_1_3(m);
    drop_capabilities(m, l.lacks);
    return true;
}
