#version 450
#extension GL_EXT_scalar_block_layout : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
layout(local_size_x = 4) in;
layout(binding = 0) buffer Result { vec4 result[]; };
#define I gl_LocalInvocationIndex
// ---- a gap is a size on the member before it, and a scalar may follow a vec3
layout(binding = 1) uniform U { vec3 a; float b; layout(offset = 48) vec4 c; } u;
void main() { result[I] = vec4(u.a, u.b) + u.c; }
// CHECK: a: vec3f,
// CHECK-NEXT: @size(36) b: f32,
// ---- push constants that start late become a uniform buffer with padding
layout(push_constant) uniform P { layout(offset = 64) vec4 tint; } p;
void main() { result[I] = p.tint; }
// CHECK: @size(64) padding: u32,
// CHECK: @group(0) @binding(1) var<uniform> p: P;
// ---- a wide stride wraps the element
layout(binding = 1) uniform U { float weights[4]; } u;
void main() { result[I].x = u.weights[I]; }
// CHECK-DAG: weights: array<Padded, 4>,
// CHECK-DAG: @size(16) value: f32,
// CHECK: u.weights[gl_LocalInvocationIndex].value
// ---- a struct fills its stride
struct Light { float power; };
layout(binding = 1) uniform U { Light lights[4]; Light sun; float after; } u;
void main() { result[I].x = u.lights[I].power + u.sun.power + u.after; }
// CHECK-DAG: @size(16) power: f32,
// CHECK-DAG: @size(16) sun: Light
// ---- a matrix of two rows has padded columns
layout(binding = 1) uniform U { mat2 turn; } u;
void main() { result[I].xy = u.turn * result[I].zw; }
// CHECK-DAG: @size(16) value: vec2f,
// CHECK: mat2x2f(u.turn[0].value, u.turn[1].value)
// ---- a row-major matrix is its transpose, whole or in parts
layout(binding = 1, row_major) buffer B { mat3x4 m; } b;
void main() { result[I] = b.m * result[I].xyz + b.m[I % 3]; }
// CHECK: m: mat4x3f,
// CHECK: .xyz * b.m + vec4f(b.m[0][v], b.m[1][v], b.m[2][v], b.m[3][v])
// ---- stores to a row-major matrix
layout(binding = 1, row_major) buffer B { mat2x3 m[]; } b;
void main() { b.m[I] = mat2x3(result[I].xyz, result[I].wzy); b.m[I + 4][1][2] = 5.0; }
// CHECK: = transpose(mat2x3f(
// CHECK: [2].y = 5.0f;
// ---- a vector below its alignment is an array
layout(binding = 1, scalar) buffer B { float first; vec3 points[]; } b;
void main() { b.points[I] += result[I].xyz * float(b.points.length()); }
// CHECK: points: array<array<f32, 3>>,
// CHECK: arrayLength(&b.points)
// ---- tight push constants are vectors of words
layout(push_constant) uniform P { float steps[6]; } p;
void main() { result[I].x = p.steps[I] + p.steps[5]; }
// CHECK: words: array<vec4u, 2>,
// CHECK: bitcast<f32>(p.words[1].y)
// ---- a whole copy between layouts goes member by member
struct S { float a[2]; mat2 m; };
layout(binding = 1) uniform U { S s; } u;
layout(binding = 2) buffer B { S copies[]; } b;
void main() { b.copies[I] = u.s; }
// CHECK: u.s.a[1].value
// ---- buffers on one binding are one array of words
layout(binding = 1) readonly buffer A { float floats[]; };
layout(binding = 1) readonly buffer B { uvec2 pairs[]; };
void main() { result[I].xy = vec2(floats[I], pairs[I].y + pairs.length()); }
// CHECK: @binding(1) var<storage, read>
// CHECK-NOT: @binding(1)
// ---- read-only access is inferred
layout(binding = 1) buffer B { vec4 v; } b;
void main() { result[I] = b.v; }
// CHECK-DAG: var<storage, read> b: B;
// CHECK-DAG: var<storage, read_write> result: Result;
// ---- a byte is stored atomically, and the other accesses follow
layout(binding = 1) buffer B { uint8_t bytes[]; } b;
void main() { b.bytes[I] = uint8_t(b.bytes[I + 8] + 1); }
// CHECK: words: array<atomic<u32>>,
// CHECK: atomicLoad(
// CHECK: atomicAnd(
// CHECK: atomicOr(
// ---- a whole word of narrow numbers needs no atomics
layout(binding = 1) buffer B { i16vec2 pairs[]; } b;
void main() { b.pairs[I] = b.pairs[I].yx; }
// CHECK-NOT: atomic
// CHECK: words: array<u32>,
// CHECK-NOT: atomic
// ---- halves are enabled where they are used
layout(binding = 1) buffer B { float16_t h[]; } b;
void main() { b.h[I] *= 0.1hf; }
// CHECK: enable f16;
// CHECK: 0.099975586h
// ---- and are packed where the target lacks them
// TARGET: {"float_widths": [32]}
layout(binding = 1) buffer B { float16_t h[]; } b;
void main() { b.h[I] *= 0.1hf; }
// CHECK-NOT: enable
// CHECK: unpack2x16float(
// ---- 64-bit integers are pairs of words
layout(binding = 1) buffer B { uint64_t n[4]; u64vec2 v; } b;
void main() { b.n[I] = b.n[I] * b.v.y + 1ul; }
// CHECK-NOT: enable
// CHECK: n: array<vec2u, 4>,
// ---- so are doubles
layout(binding = 1) buffer B { double d[]; } b;
void main() { b.d[I] += 1.0lf; }
// CHECK: d: array<vec2u>,
// ---- a device address is refused
#extension GL_EXT_buffer_reference : enable
layout(buffer_reference) buffer Node { vec4 v; };
layout(push_constant) uniform P { Node node; } p;
void main() { result[I] = p.node.v; }
// ERROR: device address
