/* What the writer's files for resources share. */
#ifndef BURIN_FORMATS_DXIL_RESOURCES_H
#define BURIN_FORMATS_DXIL_RESOURCES_H

#include "formats/dxil/registers.h"
#include "formats/dxil/writer.h"

typedef struct burin_dxil_handle {
    const burin_dxil_range *range;
    burin_llvm_value value;
    uint32_t id; /* Among the shader's resources of that class. */
} burin_dxil_handle;

/* A range that this shader declares. */
typedef struct burin_dxil_resource {
    const burin_dxil_range *range;
    bool has_wide_atomics;
} burin_dxil_resource;

/* A call that gave a row of constants, which the rest of its block can read again. */
typedef struct burin_dxil_row {
    burin_llvm_value handle, index, result;
    burin_llvm_type type;
    burin_llvm_block block;
} burin_dxil_row;

enum { BURIN_DXIL_CACHED_ROWS = 16 };

typedef struct burin_dxil_resources {
    BURIN_VECTOR(burin_dxil_resource) declared[BURIN_DXIL_CLASS_COUNT]; /* By id. */
    uint32_t *ids; /* By range, plus 1; and then for the push constants and the draw values. */
    /* Each binding_descriptor has three, one for each BURIN_DXIL_AS_*. */
    BURIN_VECTOR(burin_dxil_handle) handles;
    uint32_t *first_handles; /* By ref. */

    /* Of the current function. */
    burin_dxil_handle push_constants;
    BURIN_VECTOR(burin_llvm_value) ray_queries;
    burin_dxil_row rows[BURIN_DXIL_CACHED_ROWS];
} burin_dxil_resources;

/* resources.c */

/* Creates a handle for an element of a range, and declares the range. */
burin_dxil_handle burin_dxil_create_handle(burin_dxil_writer *w, const burin_dxil_range *range,
                                           burin_llvm_value element, bool is_non_uniform);

/* The handle for one use, BURIN_DXIL_AS_*, of an operand. Its range is NULL after a refusal. */
burin_dxil_handle burin_dxil_handle_of(burin_dxil_writer *w, burin_ref value, unsigned use);

/* resource_records.c */

/* The second argument of annotateHandle. */
burin_llvm_value burin_dxil_resource_properties(burin_dxil_writer *w,
                                                const burin_dxil_range *range);

/* buffers.c, textures.c and ray_queries.c. Each returns false for an instruction of another kind.
 */

bool burin_dxil_write_buffer_op(burin_dxil_writer *w, burin_ref inst);
bool burin_dxil_write_texture_op(burin_dxil_writer *w, burin_ref inst);
bool burin_dxil_write_ray_query_op(burin_dxil_writer *w, burin_ref inst);

/* Writes an atomic intrinsic whose data is at the operand `data`. Spare coordinates are 0. */
void burin_dxil_write_resource_atomic(burin_dxil_writer *w, burin_ref inst,
                                      burin_dxil_handle handle,
                                      const burin_llvm_value coordinates[3], uint32_t data);

void burin_dxil_allocate_ray_queries(burin_dxil_writer *w);

#endif
