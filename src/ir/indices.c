/* The names of the indices and of their values. An index that has a name for 0 is always
 * printed. */
#include "ir/shape.h"

#include <stddef.h>

#define BIT(number, name)                                                                          \
    {                                                                                              \
        1U << (number), name, ""                                                                   \
    }
#define WORD(number, name)                                                                         \
    {                                                                                              \
        number, name, ""                                                                           \
    }
#define BUILT_IN(id, name)                                                                         \
    {                                                                                              \
        BURIN_FIRST_BUILT_IN_LOCATION + 2 * BURIN_BUILT_IN_##id, name, ""                          \
    }
#define SECOND_HALF(id, name)                                                                      \
    {                                                                                              \
        BURIN_FIRST_BUILT_IN_LOCATION + 2 * BURIN_BUILT_IN_##id + 1, name, ""                      \
    }

static const burin_enumerant shown[] = {WORD(0, "0")};

static const burin_enumerant modes[] = {
    BIT(0, "local"),   BIT(1, "private"), BIT(2, "shared"),  BIT(3, "input"),  BIT(4, "output"),
    BIT(5, "uniform"), BIT(6, "push"),    BIT(7, "storage"), BIT(8, "global"), BIT(9, "other"),
};

static const burin_enumerant steps[] = {
    BIT(0, "explicit_layout"),
    BIT(1, "explicit_io"),
    BIT(2, "io_locations"),
    BIT(3, "io"),
    BIT(4, "system_values"),
    BIT(5, "descriptors"),
    BIT(6, "samplers"),
    BIT(7, "geometry"),
    BIT(8, "tess_levels"),
    BIT(9, "multiview"),
    BIT(10, "texture_16bit"),
    BIT(11, "bounds_checks"),
    BIT(12, "force_sample"),
    BIT(13, "sample_shading"),
    BIT(14, "count_per_stream"),
    BIT(15, "overwrite_incomplete"),
    BIT(16, "nan_to_zero"),
    BIT(17, "unsigned_alpha"),
    BIT(18, "mesh"),
    BIT(19, "patch_function"),
};

static const burin_enumerant conversions[] = {BIT(0, "to_zero"), BIT(1, "up"), BIT(2, "down"),
                                              BIT(3, "saturate")};

static const burin_enumerant locations[] = {
    WORD(0, "0"),
    BUILT_IN(POSITION, "Position"),
    BUILT_IN(POINT_SIZE, "PointSize"),
    BUILT_IN(CLIP_DISTANCE, "ClipDistance"),
    SECOND_HALF(CLIP_DISTANCE, "ClipDistance4"),
    BUILT_IN(CULL_DISTANCE, "CullDistance"),
    SECOND_HALF(CULL_DISTANCE, "CullDistance4"),
    BUILT_IN(PRIMITIVE_ID, "PrimitiveId"),
    BUILT_IN(LAYER, "Layer"),
    BUILT_IN(VIEWPORT_INDEX, "ViewportIndex"),
    BUILT_IN(TESS_LEVEL_OUTER, "TessLevelOuter"),
    BUILT_IN(TESS_LEVEL_INNER, "TessLevelInner"),
    BUILT_IN(FRAG_COORD, "FragCoord"),
    BUILT_IN(POINT_COORD, "PointCoord"),
    BUILT_IN(FRONT_FACING, "FrontFacing"),
    BUILT_IN(SAMPLE_MASK, "SampleMask"),
    BUILT_IN(FRAG_DEPTH, "FragDepth"),
    BUILT_IN(PRIMITIVE_SHADING_RATE_KHR, "PrimitiveShadingRateKHR"),
    BUILT_IN(FRAG_STENCIL_REF_EXT, "FragStencilRefEXT"),
    BUILT_IN(PRIMITIVE_POINT_INDICES_EXT, "PrimitivePointIndicesEXT"),
    BUILT_IN(PRIMITIVE_LINE_INDICES_EXT, "PrimitiveLineIndicesEXT"),
    BUILT_IN(PRIMITIVE_TRIANGLE_INDICES_EXT, "PrimitiveTriangleIndicesEXT"),
    BUILT_IN(CULL_PRIMITIVE_EXT, "CullPrimitiveEXT"),
};

static const burin_enumerant operations[] = {
    WORD(0, "iadd"),  WORD(1, "smin"),      WORD(2, "umin"),  WORD(3, "smax"),   WORD(4, "umax"),
    WORD(5, "iand"),  WORD(6, "ior"),       WORD(7, "ixor"),  WORD(8, "fadd"),   WORD(9, "fmin"),
    WORD(10, "fmax"), WORD(11, "exchange"), WORD(12, "load"), WORD(13, "store"),
};

static const burin_enumerant io[] = {
    BIT(0, "flat"),          BIT(1, "no_perspective"), BIT(2, "centroid"),      BIT(3, "sample"),
    BIT(4, "per_primitive"), BIT(5, "patch"),          BIT(6, "second_source"), BIT(7, "invariant"),
    BIT(8, "captured"),      BIT(9, "split"),          BIT(10, "volatile"),
};

/* As burin_descriptor_type. */
static const burin_enumerant types[] = {
    WORD(0, "sampler"),
    WORD(1, "combined_image_sampler"),
    WORD(2, "sampled_image"),
    WORD(3, "storage_image"),
    WORD(4, "uniform_texel_buffer"),
    WORD(5, "storage_texel_buffer"),
    WORD(6, "uniform_buffer"),
    WORD(7, "storage_buffer"),
    WORD(8, "uniform_buffer_dynamic"),
    WORD(9, "storage_buffer_dynamic"),
    WORD(10, "input_attachment"),
    WORD(11, "inline_uniform_block"),
    WORD(12, "acceleration_structure"),
    WORD(13, "mutable"),
    WORD(14, "immutable_sampler"),
    WORD(15, "combined_image_immutable_sampler"),
};

static const burin_enumerant accesses[] = {
    BIT(0, "coherent"),     BIT(1, "volatile"),     BIT(2, "restrict"),
    BIT(3, "non_writable"), BIT(4, "non_readable"), BIT(5, "reorderable"),
    BIT(6, "non_temporal"), BIT(7, "non_private"),  BIT(8, "wraps"),
};

static const burin_enumerant layouts[] = {WORD(0, "scalar"), WORD(1, "vector"), WORD(2, "padded"),
                                          WORD(3, "declared")};

static const burin_enumerant packings[] = {WORD(0, "words"),   WORD(1, "half"),
                                           WORD(2, "unorm16"), WORD(3, "snorm16"),
                                           WORD(4, "uint16"),  WORD(5, "sint16")};

static const burin_enumerant classes[] = {WORD(2, "uint"), WORD(3, "sint"), WORD(4, "float")};

/* As burin_texture_parameter. */
static const burin_enumerant parameters[] = {
    WORD(0, "mag_filter"), WORD(1, "min_filter"), WORD(2, "mipmap_mode"), WORD(3, "compare"),
    WORD(4, "lod_bias"),   WORD(5, "min_lod"),    WORD(6, "max_lod"),     WORD(7, "unorm_depth"),
};

#define INDEX(id) [BURIN_INDEX_##id - BURIN_FIRST_INDEX]
#define NUMBER(name)                                                                               \
    {                                                                                              \
        name, NULL, 0, false, false                                                                \
    }
#define CHOICE(name, list)                                                                         \
    {                                                                                              \
        name, list, sizeof(list) / sizeof *(list), false, false                                    \
    }
#define FLAGS(name, list)                                                                          \
    {                                                                                              \
        name, list, sizeof(list) / sizeof *(list), true, false                                     \
    }

const burin_enumeration burin_indices[] = {
    INDEX(ALIGN) = NUMBER("align"),
    INDEX(ALIGN_OFFSET) = NUMBER("align_offset"),
    INDEX(BASE) = NUMBER("base"),
    INDEX(COMPONENT) = NUMBER("component"),
    INDEX(STRIDE) = NUMBER("stride"),
    INDEX(STREAM) = NUMBER("stream"),
    INDEX(FORMAT) = NUMBER("format"),
    INDEX(MODES) = FLAGS("modes", modes),
    INDEX(STEPS) = FLAGS("steps", steps),
    INDEX(BINDING) = CHOICE("binding", shown),
    INDEX(CONVERSION) = FLAGS("how", conversions),
    INDEX(COUNT) = NUMBER("count"),
    INDEX(LOCATION) = CHOICE("location", locations),
    INDEX(SLOTS) = NUMBER("slots"),
    INDEX(OFFSET) = CHOICE("offset", shown),
    INDEX(OPERATION) = CHOICE("op", operations),
    INDEX(IO) = FLAGS("io", io),
    INDEX(RANGE) = NUMBER("range"),
    INDEX(RANGE_BASE) = NUMBER("range_base"),
    INDEX(SET) = CHOICE("set", shown),
    INDEX(TYPE) = CHOICE("type", types),
    INDEX(BUFFER) = CHOICE("buffer", shown),
    INDEX(MASK) = NUMBER("mask"),
    INDEX(ACCESS) = FLAGS("access", accesses),
    INDEX(LAYOUT) = CHOICE("layout", layouts),
    INDEX(CLASS) = CHOICE("class", classes),
    INDEX(PACKING) = CHOICE("packing", packings),
    INDEX(PARAMETER) = CHOICE("parameter", parameters),
};
