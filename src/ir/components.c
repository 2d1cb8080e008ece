#include "ir/components.h"

#include "ir/ir.h"

/* Keeps a long chain of inserts from costing its square. */
enum { MAX_STEPS = 16 };

static bool is_short_vector(const burin_module *m, burin_ref value)
{
    return burin_is_vector(burin_value_info(m, value));
}

burin_component_source burin_lane_of_scalar(const burin_module *m, burin_ref scalar)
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

/* The same lane in an operand of its vector; the same lane again if there is no such operand. */
static burin_component_source step_back(const burin_module *m, burin_component_source lane)
{
    const burin_ref *args = burin_args(m, lane.vector);
    uint32_t index = lane.index;
    switch (burin_op_of(m, lane.vector)) {
    case BURIN_OP_UNDEF:
        return (burin_component_source){0};
    case BURIN_OP_INSERT:
        if (burin_arg_count(m, lane.vector) != 3)
            return lane;
        return burin_literal_value(m, args[2]) == index
                   ? burin_lane_of_scalar(m, args[0])
                   : (burin_component_source){0, args[1], index};
    case BURIN_OP_SHUFFLE:
        index = burin_literal_value(m, args[2 + index]);
        if (index == BURIN_UNDEFINED_COMPONENT)
            return (burin_component_source){0};
        if (!is_short_vector(m, args[0]) || !is_short_vector(m, args[1]))
            return lane;
        /* fall through */
    case BURIN_OP_CONSTRUCT:
    case BURIN_OP_CONST_COMPOSITE:
    case BURIN_OP_SPEC_COMPOSITE:
        for (; index >= burin_value_info(m, *args).rows; args++)
            index -= burin_value_info(m, *args).rows;
        if (is_workgroup_setting(m, lane.vector, *args))
            return lane;
        return is_short_vector(m, *args) ? (burin_component_source){0, *args, index}
                                         : burin_lane_of_scalar(m, *args);
    default:
        return lane;
    }
}

burin_component_source burin_trace_component(const burin_module *m, burin_ref vector,
                                             uint32_t index)
{
    burin_component_source lane = {0, vector, index};
    for (unsigned steps = 0; steps < MAX_STEPS && lane.vector && !lane.scalar; steps++) {
        burin_component_source earlier = step_back(m, lane);
        if (earlier.vector == lane.vector)
            return earlier;
        /* A constant vector can still be shuffled. */
        if (earlier.scalar && burin_has_flag(m, lane.vector, BURIN_GLOBAL))
            return (burin_component_source){earlier.scalar, lane.vector, lane.index};
        lane = earlier;
    }
    return lane;
}
