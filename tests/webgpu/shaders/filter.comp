// Workgroup memory, an atomic, a run-time array, a constant, and storage and filtered images.
#version 450
layout(local_size_x = 4, local_size_y = 2) in;
layout(constant_id = 3) const uint stride = 2u;
layout(binding = 0) buffer Sums { uint total; float values[]; };
layout(binding = 1, rgba8) readonly uniform image2D source;
layout(binding = 2, rgba16f) writeonly uniform image2D result;
layout(binding = 3) uniform texture3D volume;
layout(binding = 4) uniform sampler linear;
shared vec4 tile[8];

void main() {
    const ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    const uint own = gl_LocalInvocationIndex;
    tile[own] = imageLoad(source, at + 1) * values[own * stride];
    barrier();
    const vec4 sum = tile[7u - own] - tile[own ^ 1u];
    imageStore(result, at, sum + textureLod(sampler3D(volume, linear), sum.xyz, 0.75));
    atomicAdd(total, own + uint(values.length()));
}
