#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_demote_to_helper_invocation : require
// Every way to sample, fetch, gather and query, each beside one that differs in a single operand.
// Coordinates are small binary fractions, so no freedom of -O can move them to another texel.
#include "../shaders/fragment.glsl"
#include "digest.glsl"
#include "gallery.glsl"

void implicit_levels(vec4 at, float depth) {
    note(texture(line, at.x));
    note(texture(square, at.xy));
    note(texture(square, at.xy, 1.0));
    note(texture(sampler2D(bare, nearest), at.yx));
    note(texture(solid, at.xyz));
    note(texture(cube, at.xyz - 0.40625));
    note(texture(stack, vec3(at.xy, at.z * 2.0)));
    note(textureOffset(square, at.xy, ivec2(1, -2)));
    note(textureOffset(square, at.xy, ivec2(-2, 1), 1.0));
    note(textureProj(square, vec3(at.xy, 2.0)));
    note(textureProj(square, vec4(at.xyz, 0.5)));
    note(textureProjOffset(solid, vec4(at.xyz, 2.0), ivec3(1, 0, -1)));
    note(texture(shadow, vec3(at.xy, depth)));
    note(texture(shadow, vec3(at.xy, 1.0 - depth)));
    note(texture(cube_shadows, vec4(at.xyz - 0.40625, 1.0), depth));
    note(textureProj(shadow, vec4(at.xy, depth, 2.0)));
    note(textureQueryLod(square, at.xy).xyxy);
    note(textureQueryLod(solid, at.xyz * 4.0).yyxx);
}

void explicit_levels(vec4 at, float depth, float level) {
    vec2 slope = vec2(0.25 + level * 0.25, 0.0);
    note(textureLod(square, at.xy, level));
    note(textureLod(square, at.xy, 0.0));
    note(textureLodOffset(square, at.xy, level, ivec2(1, 1)));
    note(textureGrad(square, at.xy, slope, slope.yx));
    note(textureGrad(square, at.xy, vec2(0.0), vec2(0.0)));
    note(textureGradOffset(stack, at.xyw, slope, slope.yx, ivec2(0, 1)));
    note(textureProjLod(square, vec3(at.xy, 2.0), level));
    note(textureProjGrad(line, vec2(at.x, 0.5), slope.x, slope.y));
    note(textureLod(shadow, vec3(at.xy, depth), level));
    note(textureGrad(shadow, vec3(at.xy, depth), slope, slope.yx));
    note(textureProjLod(shadow, vec4(at.xy, depth, 2.0), level));
    note(textureProjGradOffset(shadow, vec4(at.xy, depth, 2.0), slope, slope.yx, ivec2(1, 0)));
}

void gathers(vec4 at, float depth, ivec2 step) {
    const ivec2 CORNERS[4] = ivec2[](ivec2(0, 1), ivec2(-1, 0), ivec2(2, 2), ivec2(1, -2));
    note(textureGather(square, at.xy));
    note(textureGather(square, at.xy, 2));
    note(textureGather(stack, at.xyz, 3).z);
    note(textureGatherOffset(square, at.xy, ivec2(1, 0)));
    note(textureGatherOffset(square, at.xy, step));
    note(textureGatherOffsets(square, at.xy, CORNERS, 1));
    note(textureGather(shadow, at.xy, depth));
    note(textureGatherOffset(shadow, at.xy, depth, step));
}

void fetches(ivec4 at, int level) {
    note(texelFetch(line, at.x, 0));
    note(texelFetch(square, at.xy >> level, level));
    note(texelFetch(bare, at.yx, 0).wzyx);
    note(texelFetchOffset(solid, at.xyz >> 1, 0, ivec3(1, 2, 0)));
    note(texelFetch(multisampled, at.xy, at.z));
    note(texelFetch(texels, at.w * 7));
    note(textureSize(square, level).xyxy);
    note(textureSize(stack, level).xyzz);
    note(textureSize(cube_shadows, 0).zyxx);
    note(textureSize(multisampled).y);
    note(textureSize(texels));
    note(textureQueryLevels(solid));
    note(textureSamples(multisampled));
}

void derivatives(vec2 value) {
    note(vec4(dFdx(value), dFdy(value)));
    note(vec4(dFdxFine(value), dFdyFine(value)));
    note(vec4(dFdxCoarse(value), dFdyCoarse(value)));
    note(vec4(fwidth(value), fwidthFine(value.x), fwidthCoarse(value.y)));
}

void main() {
    uvec4 item = ITEM;
    vec4 at = vec4(item & 7u) / 16.0 + gl_FragCoord.xyxy / 16.0;
    float depth = float(item.x >> 8 & 15u) / 16.0;
    int level = int(item.y >> 8) % 3;
    implicit_levels(at, depth);
    explicit_levels(at, depth, float(level));
    gathers(at, depth, ivec2(item.zw >> 8 & 3u) - 1);
    fetches(ivec4(item >> 12 & 3u), level);
    if (item.w % 16u == 0u)
        demote;
    derivatives(at.xy);
    answer = vec4(digest >> 8);
}
