/* What the passes know of the machine that will run a module. */
#ifndef BURIN_TARGET_TARGET_H
#define BURIN_TARGET_TARGET_H

#include "burin/target.h"
#include "ir/pass_options.h"

typedef enum burin_feature {
#define FEATURE(id, ...) BURIN_FEATURE_##id,
#include "target/features.def"
#undef FEATURE
    BURIN_FEATURE_COUNT
} burin_feature;

#define BURIN_FEATURE_BIT(id) (UINT64_C(1) << BURIN_FEATURE_##id)

/* Sets that a key shares with a pass's option. */
#define BURIN_INT64_CLASS_NAMES                                                                    \
    "add+multiply+multiply-high+divide+logic+shift+compare+bounds+bits+convert+subgroup+move"
#define BURIN_FLOAT64_CLASS_NAMES "reciprocal+divide+sqrt+rsqrt+trunc+floor+ceil+fract+round+mod"
#define BURIN_MATH_CLASS_NAMES                                                                     \
    "tan+inverse-trig+atan2+hyperbolic+inverse-hyperbolic+angles+exp+pow+sqrt+divide+mod+fma+"     \
    "exponent+modf+round+negate+sign+bounds+clamp+unordered+float-tests+carry+bit-count+"          \
    "find-bits+bit-fields+packing+half-packing+integer-dot+matrix+geometry+dynamic-index"
#define BURIN_IMAGE_FORMAT_CLASS_NAMES "unorm+snorm+half+integer+packed+unknown"
#define BURIN_DERIVED_BUILT_IN_NAMES                                                               \
    "global-id+local-index+local-id+workgroup-size+vertex-index+instance-index+helper"
enum { BURIN_LACKS_LOCAL_INDEX = 1 << 1, BURIN_LACKS_HELPER = 1 << 6 };
#define BURIN_SUBGROUP_SIZE_NAMES "any|4|8|16|32|64|128"
/* Returns the size that one of those choices names, or 0 for any. */
static inline uint32_t burin_subgroup_size_of(uint32_t choice)
{
    return choice ? UINT32_C(2) << choice : 0;
}
#define BURIN_SUBGROUP_CLASS_NAMES                                                                 \
    "masks+ballot-bits+elect+votes+all-equal+broadcasts+relative+rotate+quads+quad-votes+"         \
    "reductions+sum-scans+inclusive+scans+clusters+booleans+vectors+narrow+wide+ids+order"
enum burin_subgroup_class {
    BURIN_SUBGROUP_MASKS = 1 << 0,
    BURIN_SUBGROUP_BALLOT_BITS = 1 << 1,
    BURIN_SUBGROUP_ELECT = 1 << 2,
    BURIN_SUBGROUP_VOTES = 1 << 3,
    BURIN_SUBGROUP_ALL_EQUAL = 1 << 4,
    BURIN_SUBGROUP_BROADCASTS = 1 << 5,
    BURIN_SUBGROUP_RELATIVE = 1 << 6,
    BURIN_SUBGROUP_ROTATE = 1 << 7,
    BURIN_SUBGROUP_QUADS = 1 << 8,
    BURIN_SUBGROUP_QUAD_VOTES = 1 << 9,
    BURIN_SUBGROUP_REDUCTIONS = 1 << 10,
    BURIN_SUBGROUP_SUM_SCANS = 1 << 11,
    BURIN_SUBGROUP_INCLUSIVE = 1 << 12,
    BURIN_SUBGROUP_SCANS = 1 << 13,
    BURIN_SUBGROUP_CLUSTERS = 1 << 14,
    BURIN_SUBGROUP_BOOLEANS = 1 << 15,
    BURIN_SUBGROUP_VECTORS = 1 << 16,
    BURIN_SUBGROUP_NARROW = 1 << 17,
    BURIN_SUBGROUP_WIDE = 1 << 18,
    BURIN_SUBGROUP_IDS = 1 << 19,
    BURIN_SUBGROUP_ORDER = 1 << 20,
    /* What WGSL lacks, and lower-subgroups replaces unless it is told otherwise. */
    BURIN_RARER_SUBGROUP_CLASSES = BURIN_SUBGROUP_MASKS | BURIN_SUBGROUP_BALLOT_BITS |
                                   BURIN_SUBGROUP_ALL_EQUAL | BURIN_SUBGROUP_SCANS |
                                   BURIN_SUBGROUP_CLUSTERS | BURIN_SUBGROUP_BOOLEANS,
};
#define BURIN_BOOLEAN_NAMES "native|int32|float"
enum { BURIN_NATIVE_BOOLEANS, BURIN_INT32_BOOLEANS, BURIN_FLOAT_BOOLEANS };
#define BURIN_OPTIMIZATION_NAMES "uniform-scans+uniform-atomics+barriers+narrow-phis+code-motion"
enum {
    BURIN_OPTIMIZES_UNIFORM_SCANS = 1 << 0,
    BURIN_OPTIMIZES_UNIFORM_ATOMICS = 1 << 1,
    BURIN_OPTIMIZES_BARRIERS = 1 << 2,
    BURIN_OPTIMIZES_NARROW_PHIS = 1 << 3,
    BURIN_OPTIMIZES_CODE_MOTION = 1 << 4,
};
#define BURIN_RESOURCE_NAMES "uniform+storage+texture+image"
#define BURIN_ADDRESS_FORMAT_NAMES                                                                 \
    "global32|global64|global2x32|base-offset|bounded|index-offset|index2-offset|packed|offset32|" \
    "offset64|generic|logical"
#define BURIN_ACCESS_SHAPE_NAMES "8+16+32+64+x2+x3+x4+unaligned"
#define BURIN_CLIP_SPACE_NAMES "y-up+negative-depth"
enum { BURIN_CLIP_SPACE_Y_UP = 1, BURIN_CLIP_SPACE_NEGATIVE_DEPTH = 2 };
#define BURIN_TEXTURING_NAMES                                                                      \
    "projectors+gather-offsets+fetch-offsets+dynamic-offsets+offsets+gathers+implicit-lod+stage-"  \
    "lod+gradients+cube-gradients+min-lod+lod-queries+comparison+level-sizes+cube-array-sizes+1d+" \
    "cube-coordinates+layer-rounding+fwidth"
enum {
    BURIN_TEXTURING_PROJECTORS = 1 << 0,
    BURIN_TEXTURING_GATHER_OFFSETS = 1 << 1,
    BURIN_TEXTURING_FETCH_OFFSETS = 1 << 2,
    BURIN_TEXTURING_DYNAMIC_OFFSETS = 1 << 3,
    BURIN_TEXTURING_OFFSETS = 1 << 4,
    BURIN_TEXTURING_GATHERS = 1 << 5,
    BURIN_TEXTURING_IMPLICIT_LOD = 1 << 6,
    BURIN_TEXTURING_STAGE_LOD = 1 << 7,
    BURIN_TEXTURING_GRADIENTS = 1 << 8,
    BURIN_TEXTURING_CUBE_GRADIENTS = 1 << 9,
    BURIN_TEXTURING_MIN_LOD = 1 << 10,
    BURIN_TEXTURING_LOD_QUERIES = 1 << 11,
    BURIN_TEXTURING_COMPARISON = 1 << 12,
    BURIN_TEXTURING_LEVEL_SIZES = 1 << 13,
    BURIN_TEXTURING_CUBE_ARRAY_SIZES = 1 << 14,
    BURIN_TEXTURING_1D = 1 << 15,
    BURIN_TEXTURING_CUBE_COORDINATES = 1 << 16,
    BURIN_TEXTURING_LAYER_ROUNDING = 1 << 17,
    BURIN_TEXTURING_FWIDTH = 1 << 18,
    BURIN_TEXTURING_BASICS = BURIN_TEXTURING_OFFSETS - 1, /* What neither WGSL nor DXIL has. */
};
enum { BURIN_ATTACHMENTS_AS_TEXTURES = 1, BURIN_ATTACHMENTS_AS_ARRAYS };
#define BURIN_VARYING_BUILT_IN_NAMES "position+facing+point-coord"
#define BURIN_CHECKED_NAMES "buffers+images+texels+arrays"
enum {
    BURIN_CHECKED_BUFFERS = 1,
    BURIN_CHECKED_IMAGES = 2,
    BURIN_CHECKED_TEXELS = 4,
    BURIN_CHECKED_ARRAYS = 8
};
enum { BURIN_API_VULKAN, BURIN_API_WEBGPU, BURIN_API_D3D12 };
enum { BURIN_SRV_BUFFERS = 1, BURIN_SRV_IMAGES = 2 };
#define BURIN_EXTENSION_NAMES                                                                      \
    "subgroups+clip-distances+dual-source-blending+primitive-index+subgroup_id+texture-formats-"   \
    "tier1+texture-formats-tier2"
#define BURIN_WAIVER_NAMES "precise+coherent+early-tests+point-size"
enum { BURIN_ALL_RESOURCES = 15 };

enum {
#define KEY(name, ...) BURIN_TARGET_KEY_##name,
#include "target/keys.def"
#undef KEY
    BURIN_TARGET_KEY_COUNT
};

/* Each key holds what ir/pass_options.h reads for an option of its kind. */
struct burin_target {
    uint64_t features; /* A bit for each burin_feature. */
#define KEY(name, ...) uint32_t name;
#include "target/keys.def"
#undef KEY
    burin_allocator allocator;
};

extern const burin_target burin_plain_vulkan;

/* Switches a feature on or off by its name. False if there is none of that name. */
bool burin_target_set_feature(burin_target *target, const char *name, bool on);

/* Sets a key from its text. False, and nothing changes, if either is wrong. */
bool burin_set_target_key(burin_target *target, const char *key, const char *value);

/* The tables, for the command. Each list ends with a row that has no name. */
typedef struct burin_target_key {
    const char *name, *kind;
    size_t offset;
} burin_target_key;

typedef struct burin_built_in_target {
    const char *name, *summary;
    const char *const *settings; /* A key, its value, and so on up to NULL. */
} burin_built_in_target;

/* False if there is none of that name. NULL is the first. */
bool burin_init_built_in_target(burin_target *target, const char *name);

extern const burin_target_key burin_target_keys[];
extern const burin_built_in_target burin_built_in_targets[];
extern const char *const burin_feature_names[];

#endif
