/* Traces a vector's component back through inserts, shuffles and constructs. */
#include "ir/components.h"

#include "ir/ir.h"

/* Bounds the search, so that a long chain of inserts does not take quadratic time. */
enum { MAX_STEPS = 16 };

static bool is_short_vector(const burin_module *m, burin_ref value)
{
    return burin_is_vector(burin_value_info(m, value));
}

burin_component_source burin_source_of_scalar(const burin_module *m, burin_ref scalar)
{
    if (burin_op_of(m, scalar) == BURIN_OP_EXTRACT && is_short_vector(m, burin_arg(m, scalar, 0)))
        return (burin_component_source){scalar, burin_arg(m, scalar, 0),
                                        burin_literal_arg(m, scalar, 1)};
    return (burin_component_source){.scalar = burin_is_undef(m, scalar) ? 0 : scalar};
}

/* SPIRV-Cross declares no name for these, and can only reach them through the built-in. */
static bool is_workgroup_setting(const burin_module *m, burin_ref composite, burin_ref member)
{
    return burin_op_of(m, member) == BURIN_OP_SPEC_CONST &&
           burin_built_in_of(m, composite) == BURIN_BUILT_IN_WORKGROUP_SIZE;
}

static bool may_step_back(const burin_module *m, burin_ref vector)
{
    return burin_is(m, vector, BURIN_MOVES_DATA) ||
           (vector && burin_has_flag(m, vector, BURIN_GLOBAL));
}

/* Follows a component into the operand that supplies it. Returns it unchanged if there is no such
 * operand. */
static burin_component_source step_back(const burin_module *m, burin_component_source component)
{
    const burin_ref *args = burin_args(m, component.vector);
    uint32_t index = component.index;
    switch (burin_op_of(m, component.vector)) {
    case BURIN_OP_UNDEF:
        return (burin_component_source){0};
    case BURIN_OP_INSERT:
        if (burin_arg_count(m, component.vector) != 3)
            return component;
        return burin_literal_value(m, args[2]) == index
                   ? burin_source_of_scalar(m, args[0])
                   : (burin_component_source){0, args[1], index};
    case BURIN_OP_SHUFFLE:
        index = burin_literal_value(m, args[2 + index]);
        if (index == BURIN_UNDEFINED_COMPONENT)
            return (burin_component_source){0};
        if (!is_short_vector(m, args[0]) || !is_short_vector(m, args[1]))
            return component;
        /* fall through */
    case BURIN_OP_CONSTRUCT:
    case BURIN_OP_CONST_COMPOSITE:
    case BURIN_OP_SPEC_COMPOSITE:
        for (; index >= burin_value_info(m, *args).rows; args++)
            index -= burin_value_info(m, *args).rows;
        if (is_workgroup_setting(m, component.vector, *args))
            return component;
        return is_short_vector(m, *args) ? (burin_component_source){0, *args, index}
                                         : burin_source_of_scalar(m, *args);
    default:
        return component;
    }
}

burin_component_source burin_trace_component(const burin_module *m, burin_ref vector,
                                             uint32_t index)
{
    burin_component_source component = {0, vector, index};
    for (unsigned steps = 0;
         steps < MAX_STEPS && !component.scalar && may_step_back(m, component.vector); steps++) {
        burin_component_source earlier = step_back(m, component);
        if (earlier.vector == component.vector)
            return earlier;
        /* A constant vector can still be shuffled. */
        if (earlier.scalar && burin_has_flag(m, component.vector, BURIN_GLOBAL))
            return (burin_component_source){earlier.scalar, component.vector, component.index};
        component = earlier;
    }
    return component;
}
