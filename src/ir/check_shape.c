/* Checks a node's operands against its operation's shape. */
#include "ir/shape.h"
#include "ir/validate.h"

static inline const char *operand_fault(const burin_module *m, int kind, burin_ref operand)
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

const char *burin_operand_fault(const burin_module *m, int kind, burin_ref operand)
{
    return operand_fault(m, kind, operand);
}

static bool is_debug_info(burin_op op)
{
    return op == BURIN_OP_DEBUG || op == BURIN_OP_EXT_INST_FORWARD || op == BURIN_OP_DEBUG_LINE ||
           op == BURIN_OP_DEBUG_SCOPE || op == BURIN_OP_LINE;
}

/* Passes drop functions, strings, debug info and calls that give no value, and look for their uses
 * only where those belong. */
static bool may_refer(const burin_module *m, burin_ref user, burin_ref operand)
{
    const burin_op op = burin_op_of(m, user);
    if (op == BURIN_OP_SOURCE || op == BURIN_OP_LINE)
        return burin_op_of(m, operand) == BURIN_OP_STRING;
    if (!burin_has_flag(m, operand, BURIN_GLOBAL))
        return burin_is_value(m, operand) || burin_op_of(m, operand) == BURIN_OP_EXT_INST;
    switch (burin_op_of(m, operand)) {
    case BURIN_OP_DEBUG:
    case BURIN_OP_EXT_INST_FORWARD:
        return is_debug_info(op) || op == BURIN_OP_EXT_INST;
    case BURIN_OP_STRING:
    case BURIN_OP_IMPORT:
    case BURIN_OP_FUNC:
        return is_debug_info(op) || burin_is(m, user, BURIN_WRITES_ALL | BURIN_IS_DECLARATION);
    default:
        return true;
    }
}

bool burin_check_reference(burin_module *m, burin_ref user, burin_ref operand)
{
    return may_refer(m, user, operand) ||
           burin_fail_invalid(m, "%s cannot refer to this %s", burin_op_name(m, user),
                              burin_op_name(m, operand));
}

BURIN_NOINLINE static bool check_any_shape(burin_module *m, burin_ref ref)
{
    const char *name = burin_op_name(m, ref);
    burin_shape shape = {.rest = burin_op_table[burin_op_of(m, ref)].shape};
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        int kind = burin_shape_next(&shape);
        if (!kind)
            return burin_fail_invalid(m, "%s has too many operands", name);
        burin_ref operand = burin_arg(m, ref, i);
        const char *wanted = burin_operand_fault(m, kind, operand);
        if (wanted)
            return burin_fail_invalid(m, "operand %u of %s must be %s", (unsigned)i + 1, name,
                                      wanted);
        if (kind == 'i' && !burin_check_reference(m, ref, operand))
            return false;
        if ((kind == 'o' || burin_enumeration_of(kind)) &&
            !burin_shape_choose(&shape, kind, burin_literal_value(m, operand)))
            return burin_fail_invalid(m, "operand %u of %s has an unknown value", (unsigned)i + 1,
                                      name);
    }
    return burin_shape_may_end(&shape) || burin_fail_invalid(m, "%s has too few operands", name);
}

/* The parameters that an enumeration's small literal calls for, or NULL if that takes more work. */
static inline const char *parameters_of(const burin_module *m, int kind, burin_ref operand)
{
    const burin_enumeration *enumeration = burin_enumeration_of(kind);
    if (!enumeration->has_parameters)
        return "";
    const burin_enumerant *chosen =
        enumeration->is_mask ? NULL
                             : burin_find_enumerant(enumeration, burin_literal_value(m, operand));
    return chosen ? chosen->parameters : NULL;
}

/* The kinds that any node with this property suits. */
static const uint8_t property_for[UINT8_MAX + 1] = {
    ['t'] = BURIN_IS_TYPE, ['a'] = BURIN_IS_ANNOTATION, ['l'] = BURIN_IS_MARKER};

static inline bool is_plain_node(const burin_module *m, int kind, burin_ref user, burin_ref operand)
{
    if (burin_is(m, operand, property_for[kind]))
        return true;
    if (kind == 'v')
        return burin_is_value(m, operand);
    if (kind == 's')
        return burin_op_of(m, operand) == BURIN_OP_TEXT;
    return kind == 'i' && burin_is(m, operand, BURIN_HAS_RESULT) && may_refer(m, user, operand);
}

/* The fast path, for the common kinds of operand. False if it cannot tell that the shape is right.
 */
static inline bool has_plain_shape(const burin_module *m, burin_ref ref)
{
    burin_plain_shape shape = {.rest = burin_op_table[burin_op_of(m, ref)].shape};
    const burin_ref *arg = burin_args(m, ref);
    for (const burin_ref *end = arg + burin_arg_count(m, ref); arg < end; arg++) {
        const int kind = burin_plain_shape_next(&shape);
        if (*arg <= INT32_MAX) {
            if (*arg >= m->count || !is_plain_node(m, kind, ref, *arg))
                return false;
        } else if (kind != '#') {
            const char *parameters =
                kind >= BURIN_FIRST_ENUMERATION ? parameters_of(m, kind, *arg) : NULL;
            if (!parameters || (*parameters && *shape.rest))
                return false;
            if (*parameters)
                shape = (burin_plain_shape){.rest = parameters};
        }
    }
    return burin_plain_shape_may_end(shape);
}

bool burin_check_shape(burin_module *m, burin_ref ref)
{
    const bool lacks_type =
        burin_is(m, ref, BURIN_HAS_TYPE) && operand_fault(m, 't', burin_type_of(m, ref));
    if (lacks_type)
        return burin_fail_invalid(m, "%s needs a type", burin_op_name(m, ref));
    return has_plain_shape(m, ref) || check_any_shape(m, ref);
}
