#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_KHR_memory_scope_semantics : require
// Every atomic operation, on a buffer, shared memory and images. Each comes twice with the same
// operands, once with its result unused, and between plain accesses that must see what it did.
#include "../shaders/compute.glsl"
#include "digest.glsl"
#include "gallery.glsl"
layout(local_size_x = 64) in;

spirv_instruction(id = 232) uint increment(spirv_by_reference uint cell, int scope, int order);
spirv_instruction(id = 233) uint decrement(spirv_by_reference uint cell, int scope, int order);
spirv_instruction(id = 235) uint subtract(spirv_by_reference uint cell, int scope, int order, uint x);

shared uint unsigned_cells[64];
shared int signed_cells[64];
shared float float_cells[64];
shared uint64_t wide_cells[64];
shared uint total;

void note(uint64_t value) { note(unpackUint2x32(value).xyxy); }

#define TWICE(call) call; note(call);
#define ORDERED(cell, a, b) \
    cell = a; \
    TWICE(atomicAdd(cell, b)) note(cell); \
    TWICE(atomicMin(cell, a)) note(cell); \
    TWICE(atomicMax(cell, b)) note(cell); \
    TWICE(atomicExchange(cell, a + b)) note(cell);
#define BITWISE(cell, a, b) \
    TWICE(atomicAnd(cell, a)) note(cell); \
    TWICE(atomicOr(cell, b)) note(cell); \
    TWICE(atomicXor(cell, a)) note(cell); \
    cell = a; \
    note(atomicCompSwap(cell, b, a + b)); \
    TWICE(atomicCompSwap(cell, a, b)) note(cell);
#define ORDERED_TEXEL(image, vector, a, b) \
    imageStore(image, at, vector(a)); \
    TWICE(imageAtomicAdd(image, at, b)) \
    TWICE(imageAtomicMin(image, at, a)) note(imageLoad(image, at).x); \
    TWICE(imageAtomicMax(image, at, b)) \
    TWICE(imageAtomicExchange(image, at, a + b)) note(imageLoad(image, at).x);

void images(uvec4 item, vec2 real) {
    ivec2 at = ivec2(SELF % 8u, SELF / 8u);
    ORDERED_TEXEL(unsigned_image, uvec4, item.x, item.y)
    ORDERED_TEXEL(signed_image, ivec4, int(item.z), int(item.w))
    ORDERED_TEXEL(float_image, vec4, real.x, real.y)
    TWICE(imageAtomicAnd(unsigned_image, at, item.z))
    TWICE(imageAtomicOr(unsigned_image, at, item.w))
    TWICE(imageAtomicXor(unsigned_image, at, item.x))
    TWICE(imageAtomicCompSwap(signed_image, at, int(item.z + item.w), 7))

    for (int layer = 0; layer < 2; layer++) {
        imageStore(layered_image, ivec3(at, layer), vec4(item >> layer & 1u));
        imageStore(multisampled_image, at, layer, vec4(item >> layer + 2 & 1u));
    }
    note(imageLoad(layered_image, ivec3(at, item.x >> 31)));
    note(imageLoad(multisampled_image, at, int(item.y >> 31)));
    note(ivec4(imageSize(layered_image), imageSamples(multisampled_image)));
}

void main() {
    uvec4 item = given[SELF];
    vec2 real = vec2(item.xy & 255u) - 99.5;
    uint64_t a = packUint2x32(item.xy), b = packUint2x32(item.zw);
    ORDERED(answers[SELF].y, item.x, item.y)
    BITWISE(answers[SELF].y, item.z, item.w)
    ORDERED(unsigned_cells[SELF], item.y, item.z)
    BITWISE(unsigned_cells[SELF], item.w, item.x)
    ORDERED(signed_cells[SELF], int(item.x), int(item.w))
    ORDERED(float_cells[SELF], real.x, real.y)
    ORDERED(wide_cells[SELF], a, b)
    BITWISE(wide_cells[SELF], a, b)
    TWICE(increment(answers[SELF].y, gl_ScopeDevice, 0))
    TWICE(subtract(answers[SELF].y, gl_ScopeDevice, 0, item.x))
    TWICE(decrement(answers[SELF].y, gl_ScopeDevice, 0))
    note(answers[SELF].y);
    images(item, real);

    if (SELF == 0u)
        atomicStore(total, 5u, gl_ScopeWorkgroup, 0, 0);
    barrier();
    atomicAdd(total, item.x);
    barrier();
    note(atomicLoad(total, gl_ScopeWorkgroup, 0, 0));
    answers[SELF] = digest;
}
