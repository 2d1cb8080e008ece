#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x_id = 3, local_size_y = 4) in;
layout(constant_id = 0) const int taps = 3;
layout(constant_id = 1) const float gain = -1.5;
layout(constant_id = 2) const bool fast = true;
layout(constant_id = 4) const int bias = -7;

struct Light { vec3 colour; float reach[2]; };
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; float weight; };

layout(set = 1, binding = 0) uniform Scene {
    layout(row_major) mat3x2 warp;
    Light lights[2][3];
    vec4 kernel[2 * taps + 1];
} scene;
layout(binding = 0) buffer Source { uint count; float values[]; };
layout(binding = 1) buffer Sums { uint total; } sums;
layout(binding = 2) writeonly buffer Results { vec4 results[]; };
layout(binding = 3, rgba8) readonly uniform image2DArray layers;
layout(binding = 4) uniform sampler2DShadow shadow;
layout(binding = 5) uniform textureCube skies[];
layout(binding = 6) uniform sampler smooth_;
layout(binding = 7) uniform usamplerBuffer table;
layout(binding = 8) uniform isampler2DMS idle;
layout(push_constant) uniform Job { layout(offset = 8) Node first; } job;

float lit(sampler2DShadow map) { return textureLod(map, scene.lights[1][2].colour, 0); }

void main()
{
    atomicAdd(sums.total, texelFetch(table, bias).x);
    results[0] = imageLoad(layers, ivec3(0)) * lit(shadow) * values[count] * gain +
                 textureLod(samplerCube(skies[count], smooth_), vec3(1), 0) +
                 (fast ? scene.kernel[1] : vec4(job.first.next.weight));
}
