/* What task and mesh shaders declare, in the forms of both SPV_EXT_mesh_shader and
 * SPV_NV_mesh_shader. */
#ifndef BURIN_IR_MESH_H
#define BURIN_IR_MESH_H

#include "ir/entry_points.h"
#include "ir/ir.h"

static inline bool burin_is_task_model(uint32_t model)
{
    return model == BURIN_EXECUTION_MODEL_TASK_EXT || model == BURIN_EXECUTION_MODEL_TASK_NV;
}

static inline bool burin_is_mesh_model(uint32_t model)
{
    return model == BURIN_EXECUTION_MODEL_MESH_EXT || model == BURIN_EXECUTION_MODEL_MESH_NV;
}

/* True for the built-ins that hold the vertices of each point, line or triangle. */
static inline bool burin_is_primitive_indices(uint32_t built_in)
{
    return built_in >= BURIN_BUILT_IN_PRIMITIVE_POINT_INDICES_EXT &&
           built_in <= BURIN_BUILT_IN_PRIMITIVE_TRIANGLE_INDICES_EXT;
}

/* True for a variable that a task shader hands on to its meshes. */
static inline bool burin_is_task_payload(const burin_module *m, burin_ref var)
{
    return burin_storage_of(m, var) == BURIN_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT ||
           burin_is_decorated_anywhere(m, var, BURIN_DECORATION_PER_TASK_NV);
}

typedef struct burin_mesh_shape {
    uint32_t vertices, primitives; /* The most that a workgroup may make. */
    uint32_t corners;              /* Of each primitive. */
    uint32_t indices;              /* The built-in that holds those. */
} burin_mesh_shape;

static inline burin_mesh_shape burin_mesh_shape_of(const burin_module *m, burin_ref entry)
{
    const burin_ref vertices =
        burin_find_execution_mode(m, entry, BURIN_EXECUTION_MODE_OUTPUT_VERTICES);
    const burin_ref primitives =
        burin_find_execution_mode(m, entry, BURIN_EXECUTION_MODE_OUTPUT_PRIMITIVES_EXT);
    const uint32_t corners =
        burin_find_execution_mode(m, entry, BURIN_EXECUTION_MODE_OUTPUT_POINTS)      ? 1
        : burin_find_execution_mode(m, entry, BURIN_EXECUTION_MODE_OUTPUT_LINES_EXT) ? 2
                                                                                     : 3;
    return (burin_mesh_shape){vertices ? burin_literal_arg(m, vertices, 2) : 0,
                              primitives ? burin_literal_arg(m, primitives, 2) : 0, corners,
                              BURIN_BUILT_IN_PRIMITIVE_POINT_INDICES_EXT + corners - 1};
}

#endif
