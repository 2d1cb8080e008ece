#version 450
// STAGE: frag
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_EXT_samplerless_texture_functions : enable
layout(location = 0) in vec4 uv;
layout(location = 1) flat in ivec4 n;
layout(location = 0) out vec4 color;
// ---- a combined sampler is split, and only the sampler moves
layout(binding = 0) uniform sampler2D a;
layout(binding = 1) uniform sampler2D b;
void main() { color = texture(a, uv.xy) + texture(b, uv.xy, 1.0); }
// CHECK-NOT: diagnostic
// CHECK-DAG: @binding(0) var a: texture_2d<f32>;
// CHECK-DAG: @binding(1) var b: texture_2d<f32>;
// CHECK-DAG: @binding(2) var a_sampler: sampler;
// CHECK: textureSampleBias(b, b_sampler, uv.xy, 1.0f)
// ---- a sample in a branch waives the analysis
layout(binding = 0) uniform sampler2D a;
void main() { color = uv; if (n.x > 0) color = texture(a, uv.xy); }
// CHECK: diagnostic(off, derivative_uniformity);
// ---- a derivative stays outside a condition
void main() { bool steep = dFdx(uv.x) > 0.5; color = vec4(uv.y > 0.0 && steep); }
// CHECK: let steep = dpdx(uv.x) > 0.5f;
// ---- comparison is inferred from use, and the layer is rounded
layout(binding = 0) uniform texture2DArray map;
layout(binding = 1) uniform samplerShadow less;
layout(binding = 2) uniform sampler nearest;
void main() { color = texture(sampler2DArrayShadow(map, less), uv) * textureLod(sampler2DArray(map, nearest), uv.xyz, uv.w); }
// CHECK: var map: texture_depth_2d_array;
// CHECK: var less: sampler_comparison;
// CHECK-DAG: textureSampleCompare(map, less, uv.xy, i32(round(uv.z)), uv.w)
// CHECK-DAG: vec4f(textureSampleLevel(map, nearest,
// ---- a sampler that is used both ways gets two bindings
layout(binding = 0) uniform texture2D depth;
layout(binding = 1) uniform texture2D albedo;
layout(binding = 2) uniform sampler both;
void main() { color = texture(sampler2DShadow(depth, both), uv.xyz) * texture(sampler2D(albedo, both), uv.xy); }
// CHECK-DAG: @binding(2) var both: sampler;
// CHECK-DAG: @binding(3) var both_comparison: sampler_comparison;
// ---- comparison at a level
layout(binding = 0) uniform sampler2DShadow map;
void main() { color = vec4(textureLod(map, uv.xyz, 1.0)); }
// ERROR: compares only at the implicit level or at level 0
// ---- projection divides the reference too
layout(binding = 0) uniform sampler2DShadow map;
void main() { color = vec4(textureProj(map, uv)); }
// CHECK: uv.z / uv.w)
// ---- offsets that are not small constants go into the coordinate
layout(binding = 0) uniform sampler2D a;
void main() { color = textureGatherOffset(a, uv.xy, n.xy & 3, 1) + textureOffset(a, uv.xy, ivec2(-8, 7)) + texelFetchOffset(a, ivec2(0), 0, ivec2(1)); }
// CHECK: textureGather(1, a, a_sampler, uv.xy + vec2f(
// CHECK-SAME: textureSample(a, a_sampler, uv.xy, vec2i(-8i, 7i))
// CHECK-SAME: textureLoad(a, vec2i(1i), 0i)
// ---- four offsets are four gathers
layout(binding = 0) uniform sampler2D a;
void main() { color = textureGatherOffsets(a, uv.xy, ivec2[](ivec2(0, 1), ivec2(2, 3), ivec2(4, 5), ivec2(6, 7))); }
// CHECK: vec2i(0i, 1i)).w
// CHECK-SAME: vec2i(6i, 7i)).w
// ---- a 1D image is a 2D texture of one row
layout(binding = 0) uniform sampler1DArray ramps;
void main() { color = textureLod(ramps, uv.xy, 1.0) + vec4(textureSize(ramps, 0), 0, 0); }
// CHECK: var ramps: texture_2d_array<f32>;
// CHECK: vec2u(textureDimensions(ramps, 0i).x, textureNumLayers(ramps))
// ---- a storage texture has its format and its access, and a cube is an array
layout(binding = 0, rgba8) uniform imageCube faces;
layout(binding = 1, r32ui) uniform uimage2D counts;
void main() { imageStore(faces, n.xyz, uv); imageStore(counts, n.xy, imageLoad(counts, n.zw)); color = uv; }
// CHECK: var faces: texture_storage_2d_array<rgba8unorm, write>;
// CHECK: var counts: texture_storage_2d<r32uint, read_write>;
// ---- one without a format
layout(binding = 0) writeonly uniform image2D anything;
void main() { imageStore(anything, n.xy, uv); }
// ERROR: give it a format qualifier
// ---- unless the caller gives it one
// FLAGS: -O --passes=set-image-format(format=rg16f)
layout(binding = 0) writeonly uniform image2D anything;
void main() { imageStore(anything, n.xy, uv); }
// CHECK: texture_storage_2d<rg16float, write>
// ---- an array of textures is a binding for each, with derivatives ahead of the search
layout(binding = 0) uniform sampler2D maps[2];
void main() { color = texture(maps[nonuniformEXT(n.x & 1)], uv.xy); }
// CHECK: var maps_1: texture_2d<f32>;
// CHECK: dpdx(
// CHECK: if
// CHECK: textureSampleGrad(maps_0,
// ---- one without a bound
layout(binding = 0) uniform sampler2D maps[];
void main() { color = texture(maps[nonuniformEXT(n.x)], uv.xy); }
// ERROR: a small fixed length
// ---- an input attachment is fetched at the fragment
layout(binding = 0, input_attachment_index = 0) uniform subpassInput before;
void main() { color = subpassLoad(before); }
// CHECK: textureLoad(before, vec2i(position.xy), 0)
// ---- a texture of integers cannot be sampled
layout(binding = 0) uniform usampler2D ids;
void main() { color = vec4(texture(ids, uv.xy)); }
// ERROR: use texelFetch
// ---- a texel buffer is a texture that is filled row by row
layout(binding = 0) uniform samplerBuffer texels;
void main() { color = texelFetch(texels, n.x); }
// CHECK: textureLoad(texels, vec2u(u32({{.*}}) % textureDimensions(texels).x,
// ---- the level of detail
layout(binding = 0) uniform sampler2D a;
void main() { color.xy = textureQueryLod(a, uv.xy); }
// ERROR: cannot translate image_query_lod
// ---- a group that WebGPU lacks
layout(set = 4, binding = 0) uniform texture2D a;
void main() { color = texelFetch(a, n.xy, 0); }
// ERROR: move it with --map
// ---- can be moved
// FLAGS: --map 4=1
layout(set = 4, binding = 0) uniform texture2D a;
void main() { color = texelFetch(a, n.xy, 0); }
// CHECK: @group(1) @binding(0) var a
