/* Peephole folds on whole structs, arrays and matrices: redundant inserts, inserts into constructs,
 * and transposes. copy_prop.c follows single members. */
#include "passes/opt/simplify/simplify.h"

/* A longer construct for each insert would cost more than the chain that it saves. */
enum { MAX_MEMBERS = 4 };

/* True if the insert puts back exactly what was extracted. */
static bool reinserts_member(const burin_module *m, burin_ref insert)
{
    const burin_ref part = burin_arg(m, insert, 0);
    if (burin_op_of(m, part) != BURIN_OP_EXTRACT ||
        burin_arg_count(m, part) + 1 != burin_arg_count(m, insert))
        return false;
    for (uint32_t i = 0; i < burin_arg_count(m, part); i++)
        if (burin_arg(m, part, i) != burin_arg(m, insert, i + 1))
            return false;
    return true;
}

static burin_ref fold_insert(burin_module *m, burin_ref insert)
{
    const burin_inst old = *burin_at(m, insert);
    const uint32_t count = burin_member_count(m, old.type);
    if (reinserts_member(m, insert))
        return burin_arg(m, insert, 1);
    if (old.count != 3 || !count || count > MAX_MEMBERS)
        return 0;
    burin_ref members[MAX_MEMBERS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        members[i] = burin_op_of(m, old.args[1]) == BURIN_OP_CONSTRUCT
                         ? burin_arg(m, old.args[1], i)
                         : burin_const_member(m, old.args[1], i);
        if (!members[i])
            return 0;
    }
    members[burin_literal_value(m, old.args[2])] = old.args[0];
    burin_morph(m, insert, BURIN_OP_CONSTRUCT);
    for (uint32_t i = 0; i < count; i++)
        burin_append(m, insert, members[i]);
    return insert;
}

static burin_ref transposed(const burin_module *m, burin_ref value)
{
    return burin_op_of(m, value) == BURIN_OP_TRANSPOSE ? burin_arg(m, value, 0) : 0;
}

static burin_ref remake(burin_module *m, burin_ref ref, burin_op op, burin_ref first,
                        burin_ref second, burin_ref third)
{
    burin_morph(m, ref, op);
    burin_append(m, ref, first);
    burin_append(m, ref, second);
    if (third)
        burin_append(m, ref, third);
    return ref;
}

/* A product with a transpose has the same terms as the product the other way round. Their order is
 * the driver's in either case, so exact ones are left alone. */
burin_ref burin_fold_composite(burin_pass_context *c, burin_ref ref)
{
    burin_module *m = c->m;
    const burin_ref first = burin_arg(m, ref, 0);
    const bool is_exact = burin_is_exact(c, ref);
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_INSERT:
        return burin_is_plain_data(m, burin_type_of(m, ref)) &&
                       burin_op_of(m, burin_type_of(m, ref)) != BURIN_OP_TYPE_VECTOR
                   ? fold_insert(m, ref)
                   : 0;
    case BURIN_OP_TRANSPOSE:
        return transposed(m, first) &&
                       burin_type_of(m, transposed(m, first)) == burin_type_of(m, ref)
                   ? transposed(m, first)
                   : 0;
    case BURIN_OP_EXTRACT:
        return burin_arg_count(m, ref) == 3 && transposed(m, first) &&
                       burin_value_info(m, first).columns
                   ? remake(m, ref, BURIN_OP_EXTRACT, transposed(m, first), burin_arg(m, ref, 2),
                            burin_arg(m, ref, 1))
                   : 0;
    case BURIN_OP_MATRIX_TIMES_VECTOR:
        return transposed(m, first) && !is_exact
                   ? remake(m, ref, BURIN_OP_VECTOR_TIMES_MATRIX, burin_arg(m, ref, 1),
                            transposed(m, first), 0)
                   : 0;
    case BURIN_OP_VECTOR_TIMES_MATRIX:
        return transposed(m, burin_arg(m, ref, 1)) && !is_exact
                   ? remake(m, ref, BURIN_OP_MATRIX_TIMES_VECTOR,
                            transposed(m, burin_arg(m, ref, 1)), first, 0)
                   : 0;
    default:
        return 0;
    }
}
