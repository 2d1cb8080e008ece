/* Moves, comparisons and scans of data that a target lacks, for the operation or for its type. */
#include "ir/capabilities.h"
#include "ir/scopes.h"
#include "ir/subgroups.h"
#include "passes/lower/subgroups/subgroups.h"

enum {
    BY_TYPE = BURIN_SUBGROUP_BOOLEANS | BURIN_SUBGROUP_VECTORS | BURIN_SUBGROUP_NARROW |
              BURIN_SUBGROUP_WIDE,
    BY_SHUFFLES = BURIN_SUBGROUP_REDUCTIONS | BURIN_SUBGROUP_SUM_SCANS | BURIN_SUBGROUP_SCANS |
                  BURIN_SUBGROUP_CLUSTERS | BURIN_SUBGROUP_NARROW | BURIN_SUBGROUP_WIDE,
};

static burin_ref to_words(burin_builder *b, burin_ref truth)
{
    const burin_ref type = burin_uint_type(b->m, 32, burin_value_info(b->m, truth).rows);
    return burin_select(b, truth, burin_const_splat(b->m, type, 1),
                        burin_const_splat(b->m, type, 0));
}

burin_ref burin_lower_all_equal(burin_builder *b, burin_ref scope, burin_ref value)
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
        return burin_first_in_mask(l, burin_active_lanes(l));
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
        return burin_ior(b, burin_iand(b, own, burin_u32(b, ~(BURIN_QUAD_LANES - 1U))), given);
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

burin_ref burin_lower_subgroup_move(burin_subgroup_lowering *l, burin_ref move, uint32_t lacked)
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

burin_ref burin_lower_scan(burin_subgroup_lowering *l, burin_ref scan, uint32_t lacked)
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
