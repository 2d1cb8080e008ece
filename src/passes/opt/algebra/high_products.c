/* Expands umul_high and smul_high to extended multiplications, since SPIR-V gives the upper half of
 * a product only as a member of a struct. */
#include "ir/ir.h"
#include "ir/rewrite.h"
#include "passes/opt/algebra/internal_arithmetic.h"
#include "passes/opt/algebra/rules.h"

/* Structs are not interned, so this caches one for each width and component count. */
typedef burin_ref pair_types[4][BURIN_MAX_COMPONENTS];

static burin_ref pair_of(burin_module *m, burin_ref member, burin_ref *made)
{
    if (*made)
        return *made;
    const burin_ref type = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
    burin_append(m, type, member);
    burin_append(m, type, member);
    return *made = burin_finish_type(m, type);
}

static burin_ref expand(burin_builder *b, burin_ref inst, void *state)
{
    burin_module *m = b->m;
    pair_types *pairs = state;
    const burin_op op = burin_op_of(m, inst);
    if ((op != BURIN_OP_UMUL_HIGH && op != BURIN_OP_SMUL_HIGH) ||
        !burin_is_integer(burin_value_info(m, inst)))
        return 0;
    const burin_type_info info = burin_value_info(m, inst);
    const burin_ref type = burin_uint_type(m, info.bits, info.rows);
    const burin_ref pair = pair_of(m, type, &(*pairs)[burin_width_index(info.bits)][info.rows - 1]);
    const burin_ref halves = burin_build(
        b, op == BURIN_OP_UMUL_HIGH ? BURIN_OP_UMUL_EXTENDED : BURIN_OP_SMUL_EXTENDED, pair,
        burin_cast(b, type, burin_arg(m, inst, 0)), burin_cast(b, type, burin_arg(m, inst, 1)));
    return burin_cast(b, burin_type_of(m, inst), burin_extract(b, halves, 1));
}

bool burin_expand_high_products(burin_module *m)
{
    if (!burin_may_contain(m, BURIN_OP_UMUL_HIGH) && !burin_may_contain(m, BURIN_OP_SMUL_HIGH))
        return false;
    pair_types pairs = {{0}};
    return burin_replace_each(m, expand, &pairs, BURIN_INHERIT_NO_FLAGS | BURIN_INHERIT_NO_NAME);
}
