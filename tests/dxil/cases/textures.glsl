#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_shader_atomic_float : require
#include "words.glsl"
#define AT vec2(f(0), f(1))
// GIVEN: 0.5, 0.25

// ---- A combined sampler is split, in an array too
// GIVEN: 1
// BIND: "0.2.1": texture((4, 4), lambda x, y, *_: (float(x), float(y), 0.0, 1.0)) | sampler("linear")
// GIVES: 1.5, 0.5, 0.0, 1.0
layout(binding = 2) uniform sampler2D pictures[2];
void main() { put(textureLod(pictures[u(2)], AT, 0)); }

// ---- A sampler that is used both ways is declared twice
// BIND: "0.2": texture((4, 4), lambda x, *_: (x / 4, 0.0, 0.0, 1.0)), "0.3": sampler()
// GIVES: 0.5, 1.0, 0.0
// CHECK: !{!"cs", i32 6, i32 0}
layout(binding = 2) uniform texture2D depths;
layout(binding = 3) uniform sampler both;
void main() {
    put(textureLod(sampler2D(depths, both), AT, 0).x);
    put(textureLod(sampler2DShadow(depths, both), vec3(AT, 0.4), 0));
    put(textureLod(sampler2DShadow(depths, both), vec3(AT, 0.6), 0));
}

// ---- Comparing at a level needs shader model 6.7
// GIVEN: 1.0
// BIND: "0.2": texture((4, 4), lambda x, y, z, level: (level * 1.0, 0, 0, 0), levels=2) | sampler()
// GIVES: 1.0
// CHECK: !{!"cs", i32 6, i32 7}
layout(binding = 2) uniform sampler2DShadow depths;
void main() { put(textureLod(depths, vec3(AT, 0.5), f(2))); }

// ---- A cap on the model takes gradients of zero as level 0
// FLAGS: --shader-model=6.0
// BIND: "0.2": texture((4, 4), lambda x, y, z, level: (0.5 + level, 0, 0, 0), levels=2) | sampler()
// GIVES: 1.0, 0.0
layout(binding = 2) uniform sampler2DShadow depths;
float at(float depth) { return textureGrad(depths, vec3(AT, depth), vec2(0), vec2(0)); }
void main() { put(at(0.4)); put(at(0.6)); }

// ---- But no other gradients
// FLAGS: --shader-model=6.7
// ERROR: needs shader model 6.8
layout(binding = 2) uniform sampler2DShadow depths;
void main() { put(textureGrad(depths, vec3(AT, 0.4), vec2(0), vec2(0, 1))); }

// ---- Sampling integers needs shader model 6.7
// BIND: "0.2": texture((4, 4), lambda x, y, *_: (-x, y, 0, 0)) | sampler()
// GIVES: -2
// CHECK: !{!"cs", i32 6, i32 7}
layout(binding = 2) uniform isampler2D numbers;
void main() { put(textureLod(numbers, AT, 0).x); }

// ---- Offsets, and a gather's that vary or lie beyond -8 to 7
// GIVEN: 2, -1
// BIND: "0.2": texture((32, 8), lambda x, y, *_: (float(x), float(y), 0.0, 0.0)) | sampler()
// GIVES: 8.0, 7.0, 0.0, 0.0, 3.0, 0.0, 0.0, 0.0, 17.0, 18.0, 18.0, 17.0, 27.0, 28.0, 28.0, 27.0
layout(binding = 2) uniform sampler2D picture;
void main() {
    put(textureLodOffset(picture, AT, 0, ivec2(-8, 5)));
    put(texelFetchOffset(picture, ivec2(s(2), 1), 0, ivec2(1, -1)));
    put(textureGatherOffset(picture, AT, ivec2(s(2), s(3))));
    put(textureGatherOffset(picture, AT, ivec2(12, 0)));
}

// ---- Four offsets need four gathers
// BIND: "0.2": texture((8, 8), lambda x, y, *_: (0.0, 10.0 * y + x, 0.0, 0.0)) | sampler()
// GIVES: 13.0, 14.0, 33.0, 2.0
layout(binding = 2) uniform sampler2D picture;
void main() { put(textureGatherOffsets(picture, AT, ivec2[](ivec2(0), ivec2(1, 0), ivec2(0, 2), ivec2(-1)), 1)); }

// ---- Projective coordinates are divided, and so is the reference
// BIND: "0.2": texture((8, 8), lambda x, y, *_: (float(x), float(y), 0.0, 1.0)) | sampler()
// BIND: "0.3": texture((2, 2), lambda *_: (0.5, 0, 0, 0)) | sampler()
// GIVES: 2.0, 1.0, 0.0, 1.0, 1.0
layout(binding = 2) uniform sampler2D picture;
layout(binding = 3) uniform sampler2DShadow depths;
void main() { put(textureProjLod(picture, vec3(AT, 2), 0)); put(textureProjLod(depths, vec4(AT, 0.8, 2), 0)); }

// ---- The layer of an array follows its coordinates
// BIND: "0.2": texture((4, 1, 3), lambda x, y, z, _: (float(x), float(z), 0.0, 0.0)) | sampler()
// GIVES: 2.0, 2.0, 0.0, 0.0, 3.0, 1.0, 0.0, 0.0
layout(binding = 2) uniform sampler1DArray lines;
void main() { put(textureLod(lines, vec2(f(0), 1.7), 0)); put(texelFetch(lines, ivec2(3, 1), 0)); }

// ---- A typed store writes four components, and a load of one channel needs no flag
// BIND: "0.2": texture((2, 2), lambda x, y, *_: (x + 2 * y, 0, 0, 1))
// GIVES: 3
// LEAVES: "0.2": [7]
// CHECK-NOT: Typed UAV Load Additional Formats
// CHECK: @dx.op.textureStore.i32({{.*}}, i8 15)
layout(binding = 2, r32ui) uniform uimage2D image;
void main() { put(imageLoad(image, ivec2(1)).x); imageStore(image, ivec2(0), uvec4(7)); }

// ---- A load of a wider format needs the flag, and the type says unorm or snorm
// CHECK: Typed UAV Load Additional Formats
// CHECK-DAG: UAV{{ *}}unorm_f32
// CHECK-DAG: UAV{{ *}}snorm_f32
layout(binding = 2, rgba8) uniform image2D a;
layout(binding = 3, rgba8_snorm) uniform image2D b;
void main() { vec4 old = imageLoad(a, ivec2(0)); imageStore(b, ivec2(0), old); imageStore(a, ivec2(1), old); }

// ---- A storage cube is an array, whose size counts cubes
// BIND: "0.2": texture((2, 2, 12), lambda x, y, z, _: (z, 0, 0, 0))
// GIVES: 7, 2
// CHECK: UAV{{.*}}2darray
layout(binding = 2, r32ui) uniform uimageCubeArray cubes;
void main() { put(imageAtomicAdd(cubes, ivec3(1, 1, 7), 1)); put(imageSize(cubes).z); }

// ---- Atomics on an image of floats
// BIND: "0.2": texture((2, 2), lambda x, y, *_: (x + 0.5, 0, 0, 0))
// LEAVES: "0.2": [0.5, 0, 0, 0, 1.5 + 45 * 0.25, 0, 0, 0, 7.0]
layout(local_size_x = 10) in;
layout(binding = 2, r32f) uniform image2D sums;
void main() {
    imageAtomicAdd(sums, ivec2(1, 0), gl_LocalInvocationIndex * 0.25);
    imageAtomicExchange(sums, ivec2(0, 1), 7.0);
}

// ---- An atomic on an image of floats gives the value that it found
// BIND: "0.2": texture((2, 2), lambda x, y, *_: (x - 0.5, 0, 0, 0))
// GIVES: -0.5, 1.75, 0.5, -3.0
layout(binding = 2, r32f) uniform image2D sums;
void main() {
    put(imageAtomicAdd(sums, ivec2(0, 1), 2.25)); put(imageAtomicAdd(sums, ivec2(0, 1), 1.0));
    put(imageAtomicExchange(sums, ivec2(1), -3.0)); put(imageAtomicExchange(sums, ivec2(1), 0.0));
}

// ---- Texel buffers
// BIND: "0.2": texture((5,), lambda x, *_: (x, 2 * x, 0, 0)), "0.3": texture((3,), lambda *_: (1, 0, 0, 0))
// GIVES: 6, 5, 3, 1
// LEAVES: "0.3": [1, 0, 0, 0, 1, 0, 0, 0, 9]
layout(binding = 2) uniform utextureBuffer source;
layout(binding = 3, r32ui) uniform uimageBuffer target;
void main() {
    put(texelFetch(source, 3).y); put(textureSize(source)); put(imageSize(target));
    put(imageAtomicMax(target, 2, 9));
}

// ---- Sizes, and levels from the fourth field
// BIND: "0.2": texture((8, 4, 5), lambda *_: (0, 0, 0, 0), levels=3), "0.3": texture((8, 1, 2), lambda *_: (0, 0, 0, 0))
// GIVES: 4, 2, 5, 3, 8, 2
layout(binding = 2) uniform texture2DArray layers;
layout(binding = 3) uniform texture1DArray lines;
void main() {
    put(uvec2(textureSize(layers, 1).xy)); put(textureSize(layers, 1).z); put(textureQueryLevels(layers));
    put(uvec2(textureSize(lines, 0)));
}

// ---- Samples come from the fourth field
// CHECK: [[SIZES:%[0-9]+]] = call {{.*}} @dx.op.getDimensions
// CHECK: extractvalue %dx.types.Dimensions [[SIZES]], 3
layout(binding = 2) uniform texture2DMS samples;
void main() { put(textureSamples(samples)); }
