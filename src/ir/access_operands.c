/* Finds and edits the operands that qualify an access. */
#include "ir/access_operands.h"

#include "ir/ir.h"
#include "ir/shape.h"

#include <string.h>

burin_access_operands burin_find_access_operands(const burin_module *m, burin_ref access)
{
    const char *shape = burin_op_table[burin_op_of(m, access)].shape;
    for (uint32_t position = 0; *shape && *shape != '*'; position += *shape++ != '?') {
        const int kind = (unsigned char)*shape;
        if (kind == BURIN_KIND_MEMORY_ACCESS || kind == BURIN_KIND_IMAGE_OPERANDS)
            return (burin_access_operands){
                kind, position,
                position < burin_arg_count(m, access) ? burin_literal_arg(m, access, position) : 0};
    }
    return (burin_access_operands){0};
}

uint32_t burin_access_parameter(burin_access_operands operands, uint32_t bit)
{
    uint32_t position = operands.position + 1;
    for (uint32_t lower = 1; lower < bit; lower *= 2)
        if (operands.mask & lower)
            position += (uint32_t)strlen(
                burin_find_enumerant(burin_enumeration_of(operands.kind), lower)->parameters);
    return position;
}

void burin_set_access_bit(burin_module *m, burin_ref access, uint32_t bit, burin_ref parameter)
{
    const burin_access_operands old = burin_find_access_operands(m, access);
    /* The only optional operand before a mask is a cooperative matrix's stride. */
    while (burin_arg_count(m, access) <= old.position && !burin_failed(m))
        burin_append(m, access, burin_const_u32(m, 0));
    burin_set_arg(m, access, old.position, burin_literal(m, old.mask | bit));
    if (!parameter || burin_failed(m))
        return;
    const uint32_t position = burin_access_parameter(old, bit);
    if (!(old.mask & bit)) {
        burin_append(m, access, parameter);
        for (uint32_t i = burin_arg_count(m, access) - 1; i > position; i--)
            burin_set_arg(m, access, i, burin_arg(m, access, i - 1));
    }
    burin_set_arg(m, access, position, parameter);
}

uint32_t burin_first_semantics(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    if (op == BURIN_OP_MEMORY_BARRIER)
        return 1;
    return op == BURIN_OP_CONTROL_BARRIER || burin_category_of(op) == BURIN_CATEGORY_ATOMIC ? 2 : 0;
}

uint32_t burin_end_of_semantics(const burin_module *m, burin_ref inst)
{
    const uint32_t first = burin_first_semantics(m, inst);
    return first + (first != 0) + (burin_op_of(m, inst) == BURIN_OP_ATOMIC_COMPARE_EXCHANGE);
}
