#version 450
// Two 8 x 8 matrices, in tiles of 4 x 4 that pass through shared memory. A group makes one tile.
layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0) readonly buffer Source { float a[8][8], b[8][8]; };
layout(binding = 1) buffer Result { float product[8][8]; };
layout(push_constant) uniform Push { float scale; };
shared float left[4][4], right[4][4];

void main()
{
    uvec2 own = gl_LocalInvocationID.xy;
    uvec2 at = 4 * uvec2(gl_WorkGroupID.x % 2, gl_WorkGroupID.x / 2) + own;
    float sum = 0;
    for (uint tile = 0; tile < 8; tile += 4) {
        left[own.y][own.x] = a[at.y][tile + own.x];
        right[own.y][own.x] = b[tile + own.y][at.x];
        barrier();
        for (uint k = 0; k < 4; k++)
            sum += left[own.y][k] * right[k][own.x];
        barrier();
    }
    product[at.y][at.x] = scale * sum;
}
