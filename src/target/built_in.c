/* The built-in targets, by where they differ from the first. */
#include "target/target.h"

#include <string.h>

#define SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define MACHINE_SETTINGS                                                                           \
    "lacks_built_ins", "global-id+local-index+workgroup-size", "non_uniform", "none",              \
        "availability", "off", "integer_division", "off", "lacks_int64", "divide+multiply-high"

#define SCALAR_SETTINGS                                                                            \
    MACHINE_SETTINGS, "machine", "scalar", "vector_size", "1", "largest_buffer_offset", "4095",    \
        "largest_global_offset", "4095", "largest_shared_offset", "65535",                         \
        "largest_scratch_offset", "4095"
#define SCALAR_FEATURES                                                                            \
    "saturate+min-num+bool-conversions+mul-high+no-clamp+no-geometry+fast-fma+fast-rsqrt"

const burin_built_in_target burin_built_in_targets[] = {
    {"vulkan", "all that the module declares", SETTINGS(NULL)},
    {"portable", "no 64-bit integers or doubles, and no 8 or 16-bit arithmetic",
     SETTINGS("integer_widths", "32", "float_widths", "32")},
    {"webgpu", "legal for WebGPU, as `burin translate --to=wgsl` needs",
     SETTINGS("api", "webgpu", "integer_widths", "32", "float_widths", "16+32", "all_operations",
              "on")},
    {"scalar", "machine level, for a scalar SIMT machine",
     SETTINGS(SCALAR_SETTINGS, "vector_size_16", "1", "features", SCALAR_FEATURES)},
    {"vec4", "machine level, in registers, for a machine that computes on vectors of four",
     SETTINGS(MACHINE_SETTINGS, "machine", "vec4", "features",
              "saturate+bool-conversions+dph+no-subtract+no-clamp+no-geometry+vec4+fast-rsqrt",
              "uniform_rows", "on", "flat_textures", "on", "barycentrics", "off",
              "largest_buffer_offset", "255", "largest_shared_offset", "255",
              "largest_scratch_offset", "255")},
    {"desktop", "machine level, for a modern desktop GPU with subgroups of 64",
     SETTINGS(SCALAR_SETTINGS, "vector_size_16", "2", "buffer_granule", "16", "word_bounds", "on",
              "wrapping_offsets", "shared", "largest_register_array", "256", "subgroup_size", "64",
              "rounded_conversions", "on", "partial_texels", "on", "lacks_texturing", "projectors",
              "optimizations", "uniform-scans+barriers+narrow-phis", "features",
              (SCALAR_FEATURES
               "+ieee-log2+wrapping-shifts+bfe+extract-byte+extract-word+split-packing+no-"
               "divide+no-pow+no-remainder"))},
    /* clang-format off */
    {"minimal", "machine level, for a small tiled GPU that lacks all that a pass can replace",
     SETTINGS(SCALAR_SETTINGS, "vector_size_16", "1",
              /* Arithmetic. */
              "features", "no-clamp+no-geometry+fast-fma+fast-rsqrt+no-divide+no-pow+no-remainder",
              "lacks_math", ("tan+inverse-trig+atan2+hyperbolic+inverse-hyperbolic+angles+exp+pow+"
                             "sqrt+divide+mod+exponent+modf+round+negate+sign+bounds+clamp+"
                             "unordered+float-tests+carry+bit-count+find-bits+bit-fields+packing+"
                             "half-packing+integer-dot+matrix+geometry+dynamic-index"),
              "lacks_float64", BURIN_FLOAT64_CLASS_NAMES,

              /* Textures and images. */
              "lacks_texturing", ("projectors+gather-offsets+fetch-offsets+dynamic-offsets+offsets+"
                                  "gathers+implicit-lod+stage-lod+gradients+cube-gradients+min-lod+"
                                  "lod-queries+comparison+level-sizes+1d+cube-coordinates+"
                                  "layer-rounding+fwidth"),
              "texture_parameters", "on",
              "input_attachments", "arrays",
              "unchecked", "buffers+images+texels",

              /* Subgroups and control flow. */
              "subgroup_size", "16",
              "lacks_subgroup", ("masks+ballot-bits+elect+votes+all-equal+broadcasts+relative+"
                                 "rotate+quads+quad-votes+reductions+sum-scans+inclusive+scans+"
                                 "clusters+booleans+vectors+narrow+wide+ids"),
              "terminate", "off",
              "helpers_write", "on",
              "booleans", "int32",
              "optimizations", BURIN_OPTIMIZATION_NAMES,
              "preamble_size", "256",

              /* Blending, clipping and other fixed functions. */
              "clips", "off",
              "largest_point", "256",
              "needs_point_size", "on",
              "varying_built_ins", BURIN_VARYING_BUILT_IN_NAMES,
              "blending", "off", "attribute_conversion", "off",
              "lacks_image_formats", "unorm+snorm+half+integer+packed",

              /* Memory, inputs and outputs. */
              "uniform_accesses", "32",
              "push_accesses", "32",
              "storage_accesses", "32",
              "global_accesses", "32",
              "shared_accesses", "32",
              "scratch_accesses", "32",
              "payload_accesses", "32",
              "payload_atomics", "off",
              "mesh_output_memory", "off",
              "scalar_io", "input+output+uniform",
              "undefined_values", "off")},
    {"d3d12", "machine level, legal for Direct3D 12, as `burin translate --to=dxil` needs",
     SETTINGS("api", "d3d12", "machine", "scalar",
              "all_operations", "on",
              /* Arithmetic. */
              "integer_widths", "16+32+64",
              "lacks_int64", "bits+multiply-high",
              "lacks_float64", "trunc+floor+ceil+fract+round+mod+sqrt+rsqrt",
              "lacks_math", ("atan2+hyperbolic+inverse-hyperbolic+angles+exp+pow+mod+exponent+modf+"
                             "sign+clamp+carry+bit-fields+packing+integer-dot+matrix+geometry"),
              "features", ("saturate+bool-conversions+wrapping-shifts+bfe+ieee-log2+reversed-msb+"
                           "float-dot+packed-dot+no-bit-fields+no-clamp+no-geometry+no-pow+"
                           "fast-rsqrt"),

              /* Resources. */
              "bound_descriptors", "on",
              "lacks_texturing", "projectors+gather-offsets+fetch-offsets+stage-lod+fwidth",
              "uniform_rows", "on",
              "only_uniform_rows", "on",
              "storage_accesses", "16+32+x2+x3+x4",
              "typed_memory", "on",
              "shared_accesses", "16+32+64+x2+x3+x4+unaligned",
              "scratch_accesses", "16+32+64+x2+x3+x4+unaligned",
              "largest_shared_offset", "65535",
              "wrapping_offsets", "shared",
              "availability", "off",

              /* Subgroups and control flow. */
              "lacks_subgroup", ("masks+ballot-bits+relative+rotate+quad-votes+inclusive+scans+"
                                 "clusters+booleans+ids+order"),
              "terminate", "off",

              /* Inputs and outputs. */
              "lacks_built_ins", "workgroup-size",
              "indirect", "local+private+shared+uniform+push+storage+global+other",
              "payload_accesses", "32+x2+x3+x4",
              "payload_atomics", "off",
              "mesh_output_memory", "off",
              "barycentrics", "off")},
    /* clang-format on */
    {0},
};

bool burin_init_built_in_target(burin_target *target, const char *name)
{
    const burin_built_in_target *model = burin_built_in_targets;
    while (name && model->name && strcmp(model->name, name) != 0)
        model++;
    *target = burin_plain_vulkan;
    for (const char *const *setting = model->settings; setting && *setting; setting += 2)
        burin_set_target_key(target, setting[0], setting[1]);
    return model->name != NULL;
}
