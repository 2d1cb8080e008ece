// The images of gallery.c. Those that are sampled are 4 texels wide and have 3 levels.
layout(set = 1, binding = 0) uniform sampler1D line;
layout(set = 1, binding = 1) uniform sampler2D square;
layout(set = 1, binding = 2) uniform sampler3D solid;
layout(set = 1, binding = 3) uniform samplerCube cube;
layout(set = 1, binding = 4) uniform sampler2DArray stack;
layout(set = 1, binding = 5) uniform sampler2DShadow shadow;
layout(set = 1, binding = 6) uniform samplerCubeArrayShadow cube_shadows;
layout(set = 1, binding = 7) uniform sampler2DMS multisampled;
layout(set = 1, binding = 8) uniform texture2D bare;
layout(set = 1, binding = 9) uniform sampler nearest;
layout(set = 1, binding = 10) uniform samplerBuffer texels;
layout(set = 1, binding = 11, r32ui) coherent uniform uimage2D unsigned_image;
layout(set = 1, binding = 12, r32i) coherent uniform iimage2D signed_image;
layout(set = 1, binding = 13, r32f) coherent uniform image2D float_image;
layout(set = 1, binding = 14, rgba8) coherent uniform image2DArray layered_image;
layout(set = 1, binding = 15, rgba8) coherent uniform image2DMS multisampled_image;
