/* The operands of an image operation, and the fields of an image type, by name. */
#ifndef BURIN_ANALYSIS_TEXTURE_ACCESS_H
#define BURIN_ANALYSIS_TEXTURE_ACCESS_H

#include "ir/image_types.h"
#include "ir/module.h"

typedef struct burin_texture_type {
    burin_ref image; /* The type_image, or 0 if there is none. */
    burin_ref texel; /* A scalar type. */
    uint32_t dim;
    uint32_t format;
    uint32_t axes; /* The components of a coordinate, without the layer. */
    bool is_arrayed, is_multisampled, is_storage;
} burin_texture_type;

/* Looks through a sampled image. */
burin_texture_type burin_describe_texture(const burin_module *m, burin_ref type);

/* Returns how many sides of the image shrink from level to level. */
static inline uint32_t burin_level_axes(const burin_texture_type *type)
{
    return type->dim == BURIN_DIM_CUBE ? 2 : type->axes;
}

typedef enum burin_texture_action {
    BURIN_TEXTURE_SAMPLE,
    BURIN_TEXTURE_GATHER,
    BURIN_TEXTURE_FETCH,
    BURIN_TEXTURE_READ,
    BURIN_TEXTURE_WRITE,
} burin_texture_action;

typedef enum burin_texture_operand {
    BURIN_TEXTURE_IMAGE,
    BURIN_TEXTURE_SAMPLER,
    BURIN_TEXTURE_COORDINATE,
    BURIN_TEXTURE_REFERENCE,
    BURIN_TEXTURE_COMPONENT,
    BURIN_TEXTURE_TEXEL,
    BURIN_TEXTURE_BIAS,
    BURIN_TEXTURE_LOD,
    BURIN_TEXTURE_DX,
    BURIN_TEXTURE_DY,
    BURIN_TEXTURE_OFFSET,
    BURIN_TEXTURE_OFFSETS,
    BURIN_TEXTURE_SAMPLE_NUMBER,
    BURIN_TEXTURE_MIN_LOD,
    BURIN_TEXTURE_MASK, /* The literal that says which image operands follow. */
    BURIN_TEXTURE_OPERAND_COUNT,
} burin_texture_operand;

typedef struct burin_texture_positions {
    uint32_t of[BURIN_TEXTURE_OPERAND_COUNT]; /* Past the last operand for one that it lacks. */
} burin_texture_positions;

/* Finds the operands of an access, sparse or not, a query or an atomic. Other nodes have none. */
burin_texture_positions burin_locate_texture_operands(const burin_module *m, burin_ref inst);

/* An operand that the instruction lacks is 0. */
typedef struct burin_texture_access {
    burin_texture_action action;
    bool is_projective, is_sparse;
    burin_ref texture, sampler, coordinate, reference, component, texel;
    burin_ref bias, lod, dx, dy, offset, offsets, sample, min_lod;
    uint32_t hints; /* The image operands that have no parameters. */
    burin_texture_type type;
} burin_texture_access;

/* False unless it samples, gathers, fetches, reads or writes, and is not sparse. */
bool burin_read_texture_access(const burin_module *m, burin_ref inst, burin_texture_access *access);

/* The same, but it may be sparse. */
bool burin_read_any_texture_access(const burin_module *m, burin_ref inst,
                                   burin_texture_access *access);

/* Gives `inst` the operation and operands of `access`. */
void burin_write_texture_access(burin_module *m, burin_ref inst,
                                const burin_texture_access *access);

/* Is it a constant that every API takes as an offset in texels? */
bool burin_is_immediate_offset(const burin_module *m, burin_ref offset);

/* Do the entry point's invocations run in quads, which derivatives and implicit levels need? */
bool burin_has_quads(const burin_module *m, burin_ref entry);

#endif
