#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_AMD_shader_ballot : require
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_KHR_shader_subgroup_clustered : require
// What lavapipe lacks, and so is only validated: sparse images, least levels, clusters, rotation
// and AMD's group operations.
#include "../shaders/fragment.glsl"
#include "digest.glsl"
#include "gallery.glsl"

spirv_instruction(extensions = ["SPV_KHR_subgroup_rotate"], capabilities = [6026], id = 4431)
uint rotate(int scope, uint value, uint delta);

#define SPARSE(call, result) note(sparseTexelsResidentARB(call)); note(result);
#define AMD(op, x) note(op##InvocationsAMD(x)); note(op##InvocationsInclusiveScanNonUniformAMD(x));

void main() {
    uvec4 item = ITEM;
    vec4 at = vec4(item & 7u) / 8.0, texel;
    float depth;
    SPARSE(sparseTextureARB(square, at.xy, texel), texel)
    SPARSE(sparseTextureClampARB(square, at.xy, at.z, texel), texel.y)
    SPARSE(sparseTextureLodARB(solid, at.xyz, at.w, texel), 0u)
    SPARSE(sparseTextureARB(shadow, at.xyz, depth), depth)
    SPARSE(sparseTextureLodARB(shadow, at.xyz, at.w, depth), depth)
    SPARSE(sparseTexelFetchARB(square, ivec2(item.xy), 0, texel), texel)
    SPARSE(sparseTextureGatherARB(square, at.xy, texel, 1), texel)
    SPARSE(sparseTextureGatherARB(shadow, at.xy, at.z, texel), texel)
    SPARSE(sparseImageLoadARB(float_image, ivec2(item.xy), texel), texel)
    note(textureClampARB(square, at.xy, at.z));
    note(subgroupClusteredAdd(item.x, 2u));
    note(subgroupClusteredMax(at.x, 4u));
    note(rotate(3, item.x, 1u));
    AMD(add, item.x) AMD(add, at.x)
    AMD(min, item.x) AMD(min, int(item.x)) AMD(min, at.x)
    AMD(max, item.x) AMD(max, int(item.x)) AMD(max, at.x)
    answer = vec4(digest >> 8);
}
