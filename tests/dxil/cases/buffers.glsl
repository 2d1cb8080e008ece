#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_memory_scope_semantics : require
#include "words.glsl"

// ---- An array takes a register for each element, and a handle takes the absolute one
// GIVEN: 2
// BIND: "0.2.0": [10], "0.2.1": [11], "0.2.2": [12], "0.3": [20], "1.2": [30]
// GIVES: 12, 11, 20, 30
layout(binding = 2) buffer Many { uint word; } many[3];
layout(binding = 3) buffer After { uint after; };
layout(set = 1, binding = 2) buffer Other { uint other; };
void main() { put(many[u(0)].word); put(many[1].word); put(after); put(other); many[0].word = after = 0; }

// ---- An unbounded array has a binding after it
// GIVEN: 7
// BIND: "0.2.7": [17], "0.3.7": [27], "0.4": [30]
// GIVES: 17, 27, 30
layout(binding = 2) readonly buffer Many { uint word; } many[];
layout(binding = 3) readonly buffer More { uint word; } more[];
layout(binding = 4) readonly buffer After { uint after; };
void main() { put(many[u(0)].word); put(more[u(0)].word); put(after); }

// ---- An index that varies is marked as non-uniform
// BIND: "0.2.0": [10], "0.2.1": [11]
// GIVES: 10, 11
// CHECK: @dx.op.createHandle(i32 57, {{.*}}, i1 true)
layout(local_size_x = 2) in;
layout(binding = 2) readonly buffer Many { uint word; } many[2];
void main() { results[gl_LocalInvocationIndex] = many[nonuniformEXT(gl_LocalInvocationIndex)].word; }

// ---- A handle passes through no phi or select
// GIVEN: 1, 0
// BIND: "0.2": [10], "0.3": [11]
// GIVES: 10, 11
// CHECK-NOT: {{phi|select}} {{.*}}dx.types.Handle
layout(binding = 2) readonly buffer A { uint a; };
layout(binding = 3) readonly buffer B { uint b; };
void main() { put(u(0) != 0 ? a : b); put(u(1) != 0 ? a : b); }

// ---- Two views of a buffer are one resource, though one only reads
// GIVEN: 0
// BIND: "0.2": [0]
// GIVES: 1.5
layout(binding = 2) coherent buffer Floats { float floats[]; };
layout(binding = 2) coherent readonly buffer Words { uint words[]; };
void main() { floats[0] = 1.5; memoryBarrierBuffer(); put(words[u(0)]); }

// ---- Offsets in a constant buffer come from the decorations, and a vector straddles two rows
// GIVEN: 1, 5
// BIND: "0.2": map(float, range(40))
// GIVES: 2.0, 3.0, 4.0, 5.0, 9.0, 10.0, 11.0, 17.0, 21.0, 24.0, 0.0, 0.0
layout(binding = 2, scalar) uniform Tight {
    vec2 first; vec4 straddles; vec3 threes[2]; float singles[8]; layout(row_major) mat3x2 rows;
};
void main() { put(straddles); put(vec4(threes[u(0)], singles[u(1)])); put(vec4(rows[u(0)], 0, 0)); }

// ---- Push constants start at their offset, and are indexed within a row
// GIVEN: 3, 2
// BIND: "push": range(16)
// GIVES: 5, 9, 14
layout(push_constant) uniform Push { layout(offset = 20) uint first; uint words[6]; uvec4 last; };
void main() { put(first); put(words[u(0)]); put(last[u(1)]); }

// ---- Push constants are indexed across rows, up to a last one that is not whole
// GIVEN: 0, 1, 2, 3
// BIND: "push": range(19)
// GIVES: 1, 5, 9, 7, 10, 13, 16, 18
layout(push_constant, scalar) uniform Push { uint first; uvec3 triples[6]; };
void main() {
    put(triples[u(0)].x); put(triples[u(1)].y); put(triples[u(2)].z);
    for (uint i = u(2); i < 6; i++) put(triples[i].x);
    put(triples[u(2) + u(3)][u(2)]);
}

// ---- Narrow and wide values in a constant buffer
// GIVEN: 5
// BIND: "0.2": [pack("e", *range(8)), pack("b", *range(0, -8, -1)), pack("d", 1.5, 2.5)]
// GIVES: 5.0, -5, pack("d", 2.5)
layout(binding = 2, scalar) uniform Mixed { float16_t halves[8]; int8_t bytes[8]; dvec2 wide; };
void main() { put(float(halves[u(0)])); put(int(bytes[u(0)])); put(unpackDouble2x32(wide.y)); }

// ---- A store of some components leaves the others alone
// BIND: "0.2": [9] * 8
// LEAVES: "0.2": [9, 1, 9, 2, 3, 4, 5, 9]
layout(binding = 2) buffer Vectors { uvec4 four; uvec3 three; };
void main() { four.yw = uvec2(1, 2); three = uvec3(3, 4, 5); }

// ---- Bytes and halves that different invocations store share a word
// BIND: "0.2": [-1] * 5
// LEAVES: "0.2": [pack("B", 255, 1, 2, 3, 4, 5, 255, 255), pack("H", 65535, 1, 2, 3, 4, 5)]
layout(local_size_x = 5) in;
layout(binding = 2) buffer Narrow { uint8_t bytes[8]; uint16_t halves[]; };
void main() { uint i = gl_LocalInvocationIndex + 1; bytes[i] = uint8_t(i); halves[i] = uint16_t(i); }

// ---- Loads of bytes that straddle words
// GIVEN: 1
// BIND: "0.2": pack("b", *range(0, -8, -1))
// GIVES: -3, -4, -5
layout(binding = 2, scalar) readonly buffer Narrow { i8vec3 threes[]; };
void main() { ivec3 x = ivec3(threes[u(0)]); put(x.x); put(x.y); put(x.z); }

// ---- 64-bit values need no more than shader model 6.0
// FLAGS: --shader-model=6.0
// BIND: "0.2": pack("d", 1.5, 2.5, 3.5, 0, 0, 0, 0, 0)
// LEAVES: "0.2": pack("d", 1.5, 2.5, 3.5, 0, 3, 5, 7, 0)
layout(binding = 2) buffer Wide { dvec3 a, b; };
void main() { b = a + a; }

// ---- The length of an array, and accesses past it
// GIVEN: 3
// BIND: "0.2": range(14)
// GIVES: 3, 0
layout(binding = 2, scalar) buffer Sized { uint head[3]; uvec3 items[]; };
void main() { put(items.length()); put(items[u(0) + 1].x); items[u(0) + 1].y = 1; }

// ---- A coherent buffer is globally coherent
// CHECK: i32 11, i1 true, i1 false, i1 false, null}
layout(binding = 2) coherent buffer Flag { uint flag; };
void main() { flag++; }

// ---- So is a volatile one
// CHECK: i32 11, i1 true, i1 false, i1 false, null}
layout(binding = 2) volatile buffer Flag { uint flag; };
void main() { flag++; }

// ---- So is one that the Vulkan memory model makes visible to the device
// CHECK: i32 11, i1 true, i1 false, i1 false, null}
#pragma use_vulkan_memory_model
layout(binding = 2) devicecoherent buffer Flag { uint flag; };
void main() { flag++; }

// ---- A plain one is not
// CHECK-NOT: i32 11, i1 true
void main() { results[0]++; }

// ---- A fence keeps a driver from merging volatile loads
// BIND: "0.2": [7], "0.3": [8], "0.4": texture((1, 1), lambda *_: (9, 0, 0, 0))
// GIVES: 7, 8, 9
// CHECK: @dx.op.barrier(i32 80, i32 2)
// CHECK-NEXT: @dx.op.bufferLoad
// CHECK-NOT: @dx.op.barrier
// CHECK: @dx.op.bufferLoad
// CHECK: @dx.op.barrier(i32 80, i32 2)
// CHECK-NEXT: @dx.op.textureLoad
layout(binding = 2) volatile buffer Flag { uint flag; };
layout(binding = 3) coherent buffer Plain { uint plain; };
layout(binding = 4, r32ui) volatile uniform uimage2D flags;
void main() { put(flag); put(plain); put(imageLoad(flags, ivec2(0)).x); }

// ---- A constant buffer holds at most 64 KiB
// ERROR: at most 64 KiB
layout(binding = 2) uniform Large { vec4 rows[4097]; };
void main() { put(rows[u(0)]); }
