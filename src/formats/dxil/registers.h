/* Where the resources of a pipeline go in Direct3D's registers. The writer, reflection and the root
 * signature all read this one plan. */
#ifndef BURIN_FORMATS_DXIL_REGISTERS_H
#define BURIN_FORMATS_DXIL_REGISTERS_H

#include "analysis/descriptors.h"
#include "formats/dxil/dxil.h"
#include "target/state.h"
#include "target/target.h"

/* The next three have DXIL's numbers. */
typedef enum burin_dxil_class {
    BURIN_DXIL_SRV,
    BURIN_DXIL_UAV,
    BURIN_DXIL_CBV,
    BURIN_DXIL_SAMPLER,
    BURIN_DXIL_CLASS_COUNT,
} burin_dxil_class;

typedef enum burin_dxil_shape {
    BURIN_DXIL_NO_SHAPE,
    BURIN_DXIL_1D,
    BURIN_DXIL_2D,
    BURIN_DXIL_2D_MS,
    BURIN_DXIL_3D,
    BURIN_DXIL_CUBE,
    BURIN_DXIL_1D_ARRAY,
    BURIN_DXIL_2D_ARRAY,
    BURIN_DXIL_2D_MS_ARRAY,
    BURIN_DXIL_CUBE_ARRAY,
    BURIN_DXIL_TYPED_BUFFER,
    BURIN_DXIL_RAW_BUFFER,
    BURIN_DXIL_CONSTANT_BUFFER = 13,
    BURIN_DXIL_SAMPLER_STATE,
    BURIN_DXIL_ACCELERATION_STRUCTURE = 16,
} burin_dxil_shape;

typedef enum burin_dxil_texel {
    BURIN_DXIL_TEXEL_I32 = 4,
    BURIN_DXIL_TEXEL_U32,
    BURIN_DXIL_TEXEL_F32 = 9,
    BURIN_DXIL_TEXEL_SNORM = 13,
    BURIN_DXIL_TEXEL_UNORM,
} burin_dxil_texel;

/* How a shader looks at a descriptor. One binding needs a range of registers for each view. */
typedef struct burin_dxil_view {
    uint8_t shape;
    bool is_storage; /* Vulkan's descriptor is one that can be written. */
    uint8_t texel;   /* Of a texture or a typed buffer, like the next two. */
    uint8_t channels;
    bool is_wide; /* Its texels are 64-bit integers. */
    bool compares;
} burin_dxil_view;

typedef enum burin_dxil_content {
    BURIN_DXIL_DESCRIPTORS,
    BURIN_DXIL_PUSH_CONSTANTS,
    BURIN_DXIL_DRAW_VALUES,
} burin_dxil_content;

/* The words of the constant buffer that holds what Direct3D does not give a shader. */
enum {
    BURIN_DXIL_BASE_VERTEX,
    BURIN_DXIL_BASE_INSTANCE,
    BURIN_DXIL_DRAW_INDEX,
    BURIN_DXIL_WORKGROUP_COUNT = 4,
    BURIN_DXIL_DRAW_WORDS = 7,
};

#define BURIN_DXIL_UNBOUNDED UINT32_MAX
enum { BURIN_DXIL_ROW_BYTES = 16, BURIN_DXIL_MAX_CONSTANT_BYTES = 65536 };
enum { BURIN_DXIL_ROOT_WORDS = 64 }; /* The most that a root signature holds. */

typedef struct burin_dxil_range {
    burin_binding_point at; /* Vulkan's set and binding, after any binding map. */
    burin_dxil_view view;
    const char *name;
    burin_dxil_content content;
    uint32_t count;
    uint32_t size; /* In bytes, of a constant buffer. */
    bool is_written, is_coherent;
    uint32_t stages; /* A bit for each module that uses it. */

    burin_dxil_class class;
    uint32_t space, first;
    /* Its root parameter, and if that is a descriptor table, its offset there. */
    uint32_t parameter, offset;
    const struct burin_dxil_range *next; /* Of that parameter. */
} burin_dxil_range;

/* What the code does with the result of a binding_descriptor. */
enum {
    BURIN_DXIL_AS_RESOURCE = 1 << 0,
    BURIN_DXIL_AS_SAMPLER = 1 << 1,
    BURIN_DXIL_AS_COMPARISON = 1 << 2,
    BURIN_DXIL_AS_ANY_SAMPLER = BURIN_DXIL_AS_SAMPLER | BURIN_DXIL_AS_COMPARISON,
    BURIN_DXIL_NON_UNIFORM = 1 << 3,
    BURIN_DXIL_WRITTEN = 1 << 4,
    BURIN_DXIL_COHERENT = 1 << 5,
};

/* Direct3D's numbers for the types of root parameter. */
typedef enum burin_dxil_parameter_type {
    BURIN_DXIL_TABLE,
    BURIN_DXIL_ROOT_CONSTANTS,
    BURIN_DXIL_ROOT_CBV,
} burin_dxil_parameter_type;

typedef struct burin_dxil_parameter {
    burin_dxil_parameter_type type;
    const burin_dxil_range *first; /* Only a table has more than one range. */
    burin_dxil_range *last;
    uint32_t range_count;
    uint32_t size; /* In descriptors for a table, and otherwise in words. */
} burin_dxil_parameter;

typedef struct burin_dxil_module {
    burin_module *declared; /* As it was before it lost its variables. */
    burin_module *lowered;
    uint8_t *uses; /* By the lowered module's refs, in the scratch arena. */
    burin_dxil_output output;
} burin_dxil_module;

/* Start with the first five. */
typedef struct burin_dxil_registers {
    burin_arena *arena;
    burin_dxil_module *modules;
    uint32_t module_count;
    const burin_state *state; /* Or NULL, like the next. Neither is kept. */
    const burin_binding_plan *mapping;

    BURIN_VECTOR(burin_dxil_range) ranges; /* By set, binding and view. */
    burin_dxil_range push_constants, draw_values;
    uint32_t culprit;         /* From 1, the module whose use of a resource was refused; or 0. */
    uint32_t draw_words_read; /* A bit for each word of `draw_values`. */
    BURIN_VECTOR(burin_dxil_parameter) parameters;
} burin_dxil_registers;

/* descriptor_uses.c */

/* The binding_descriptor that gives a buffer or a handle, or 0. Of a pair, this finds the sampler's
 * if `is_sampler`. */
burin_ref burin_dxil_descriptor_of(const burin_module *m, burin_ref value, bool is_sampler);

/* Fills in `module->uses`, and returns the binding_descriptor instructions. */
burin_refs burin_dxil_find_uses(burin_dxil_module *module);

/* ranges.c */

/* Finds the ranges that the modules declare, and what each module does with them. */
bool burin_dxil_find_ranges(burin_dxil_registers *r, const burin_target *target);

/* The range for one use, BURIN_DXIL_AS_*, of a binding_descriptor; or NULL. */
burin_dxil_range *burin_dxil_range_of(const burin_dxil_registers *r, const burin_module *m,
                                      burin_ref descriptor, unsigned use);

/* registers.c */

/* Gives each range a space and its registers. */
bool burin_dxil_assign_registers(burin_dxil_registers *r);

/* root_signature.c */

/* Gives each range its root parameter. It must follow the writers, which find the draw values. */
void burin_dxil_lay_out_root(burin_dxil_registers *r);

/* Returns the container of a serialized root signature, in the plan's arena; or NULL. */
const uint8_t *burin_dxil_write_root_signature(const burin_dxil_registers *r, size_t *size);

/* reflect.c */

/* Adds the record `d3d12`. The root must have been laid out. */
void burin_dxil_reflect(const burin_dxil_registers *r, burin_reflection *root);

static inline uint32_t burin_dxil_last_register(const burin_dxil_range *range)
{
    return range->count == BURIN_DXIL_UNBOUNDED ? UINT32_MAX : range->first + range->count - 1;
}

static inline bool burin_dxil_is_multisampled(burin_dxil_view view)
{
    return view.shape == BURIN_DXIL_2D_MS || view.shape == BURIN_DXIL_2D_MS_ARRAY;
}

static inline bool burin_dxil_is_typed(burin_dxil_view view)
{
    return view.shape <= BURIN_DXIL_TYPED_BUFFER;
}

#endif
