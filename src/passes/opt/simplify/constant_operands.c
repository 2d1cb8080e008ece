/* Constant folding for composites, selects and dynamic indices. constant_fold.c does the
 * arithmetic. */
#include "passes/opt/simplify/constant_fold.h"
#include "passes/opt/simplify/simplify.h"

static bool has_only_constants(const burin_module *m, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        if (!burin_is(m, *arg, BURIN_IS_CONSTANT))
            return false;
    return true;
}

static burin_ref fold_aggregate(burin_module *m, burin_ref construct)
{
    burin_ref type = burin_type_of(m, construct);
    if (!burin_is_plain_data(m, type) ||
        burin_member_count(m, type) != burin_arg_count(m, construct))
        return 0;
    burin_ref constant = burin_create(m, BURIN_OP_CONST_COMPOSITE, type);
    burin_append_from(m, constant, construct, 0);
    return burin_intern(m, constant);
}

static burin_ref fix_index(burin_module *m, burin_ref ref)
{
    const burin_inst old = *burin_at(m, ref);
    uint32_t index = 0;
    if (!burin_known_index(m, old.args[old.count - 1], &index) ||
        index >= burin_member_count(m, burin_type_of(m, old.args[0])))
        return 0;
    bool inserts = old.op == BURIN_OP_INSERT_DYNAMIC;
    burin_morph(m, ref, inserts ? BURIN_OP_INSERT : BURIN_OP_EXTRACT);
    if (inserts)
        burin_append(m, ref, old.args[1]);
    burin_append(m, ref, old.args[0]);
    burin_append(m, ref, burin_literal(m, index));
    return ref;
}

static burin_ref fix_choice(burin_module *m, burin_ref select)
{
    const burin_inst old = *burin_at(m, select);
    burin_ref condition = old.args[0];
    if (burin_op_of(m, condition) == BURIN_OP_CONST)
        return old.args[burin_const_bits(m, condition) ? 1 : 2];
    if (burin_op_of(m, condition) != BURIN_OP_CONST_COMPOSITE ||
        !has_only_constants(m, condition) || !burin_is_plain_data(m, old.type))
        return 0;
    uint32_t components = burin_arg_count(m, condition);
    burin_morph(m, select, BURIN_OP_SHUFFLE);
    burin_append(m, select, old.args[1]);
    burin_append(m, select, old.args[2]);
    for (uint32_t i = 0; i < components; i++)
        burin_append(
            m, select,
            burin_literal(m, burin_const_bits(m, burin_arg(m, condition, i)) ? i : components + i));
    return select;
}

burin_ref burin_use_constants(burin_pass_context *c, burin_ref ref)
{
    burin_module *m = c->m;
    burin_op op = burin_op_of(m, ref);
    switch (op) {
    case BURIN_OP_SELECT:
        return fix_choice(m, ref);
    case BURIN_OP_EXTRACT_DYNAMIC:
    case BURIN_OP_INSERT_DYNAMIC:
        return fix_index(m, ref);
    case BURIN_OP_CONSTRUCT:
    case BURIN_OP_EXTRACT:
    case BURIN_OP_INSERT:
    case BURIN_OP_SHUFFLE:
    case BURIN_OP_COPY: {
        if (!has_only_constants(m, ref))
            return 0;
        burin_ref aggregate = op == BURIN_OP_CONSTRUCT ? fold_aggregate(m, ref) : 0;
        return aggregate ? aggregate : burin_forward_copies(m, ref);
    }
    default:
        return burin_op_table[op].signature ? burin_fold_constant(c, ref) : 0;
    }
}
