#version 460
// The same image and sampler meet in several blocks, and each must combine them anew.
// TARGET: vulkan1.1
// KEEP: OpImageSampleImplicitLod .* Bias\|ConstOffset
// KEEP: OpImageSampleDrefExplicitLod
// KEEP: OpImageGather .* ConstOffsets
// KEEP: OpImageFetch

layout(set = 0, binding = 0) uniform texture2D maps[2];
layout(set = 0, binding = 1) uniform sampler smooth_filter;
layout(set = 0, binding = 2) uniform samplerShadow compare;
layout(push_constant) uniform Choice { int map; };
layout(location = 0) in vec3 place;
layout(location = 0) out vec4 colour;

const ivec2 CROSS[4] = ivec2[](ivec2(-1, 0), ivec2(1, 0), ivec2(0, -1), ivec2(0, 1));

vec4 blurred(texture2D image, sampler with) {
    if (map > 1)
        return vec4(0.0);
    return textureGatherOffsets(sampler2D(image, with), place.xy, CROSS);
}

void main() {
    colour = textureOffset(sampler2D(maps[map], smooth_filter), place.xy, ivec2(1, 2), 0.5);
    for (int level = 0; level < map; ++level) {
        colour += textureLod(sampler2D(maps[map], smooth_filter), place.xy, float(level));
        if (colour.a > 0.5)
            colour *= textureLod(sampler2DShadow(maps[0], compare), place, 0.0);
    }
    colour += blurred(maps[map], smooth_filter) + blurred(maps[0], smooth_filter);
    colour += texelFetch(sampler2D(maps[1], smooth_filter), ivec2(place.xy), 0);
}
