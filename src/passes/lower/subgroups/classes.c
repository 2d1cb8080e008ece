/* Which classes of subgroup operation an instruction and a capability stand for. */
#include "ir/capabilities.h"
#include "ir/scopes.h"
#include "ir/subgroups.h"
#include "passes/lower/subgroups/subgroups.h"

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

/* A device takes no module that declares what it lacks. */
void burin_drop_subgroup_capabilities(burin_module *m, uint32_t lacks)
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
