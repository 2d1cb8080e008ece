/* Checks a record's operands against its operation's shape. */
#include "ir/shape.h"
#include "ir/validate.h"

const char *burin_operand_fault(const burin_module *m, int kind, burin_ref operand)
{
    bool is_record = burin_is_ref(operand) && operand < m->count;
    switch (kind) {
    case 'v':
        return is_record && burin_is_value(m, operand) ? NULL : "a value";
    case 't':
        return is_record && burin_is(m, operand, BURIN_IS_TYPE) ? NULL : "a type";
    case 'i':
        return is_record && burin_is(m, operand, BURIN_HAS_RESULT) ? NULL
                                                                   : "something with a result";
    case 'l':
        return is_record && burin_is(m, operand, BURIN_IS_MARKER) ? NULL : "a label";
    case 's':
        return is_record && burin_op_of(m, operand) == BURIN_OP_TEXT ? NULL : "text";
    case 'a':
        return !operand || (is_record && burin_is(m, operand, BURIN_IS_ANNOTATION))
                   ? NULL
                   : "an annotation";
    default:
        return operand > INT32_MAX ||
                       (is_record && burin_op_of(m, operand) == BURIN_OP_WIDE_LITERAL)
                   ? NULL
                   : "a literal";
    }
}

bool burin_check_shape(burin_module *m, burin_ref ref)
{
    const char *name = burin_op_name(m, ref);
    if (burin_is(m, ref, BURIN_HAS_TYPE) && burin_operand_fault(m, 't', burin_type_of(m, ref)))
        return burin_reject(m, "%s needs a type", name);

    burin_shape shape = {.rest = burin_op_table[burin_op_of(m, ref)].shape};
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        int kind = burin_shape_next(&shape);
        if (!kind)
            return burin_reject(m, "%s has too many operands", name);
        burin_ref operand = burin_arg(m, ref, i);
        const char *wanted = burin_operand_fault(m, kind, operand);
        if (wanted)
            return burin_reject(m, "operand %u of %s must be %s", (unsigned)i + 1, name, wanted);
        if ((kind == 'o' || burin_enumeration_of(kind)) &&
            !burin_shape_choose(&shape, kind, burin_literal_value(m, operand)))
            return burin_reject(m, "operand %u of %s has an unknown value", (unsigned)i + 1, name);
    }
    return burin_shape_may_end(&shape) || burin_reject(m, "%s has too few operands", name);
}
