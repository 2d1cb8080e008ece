// Vulkan lets only OpConstantNull initialise shared memory, whatever the type.
// TARGET: vulkan1.2
// KEEP: OpConstantNull %uint
// KEEP: OpConstantNull %bool
// KEEP: OpConstantNull %v3float
// KEEP: OpConstantNull %mat2v2float
#version 450
#extension GL_EXT_null_initializer : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Totals { vec4 totals[]; };
shared uint arrivals = {};
shared bool is_done = {};
shared vec3 centre = {};
shared mat2 turn = {};
shared float rows[4] = {};

void main()
{
    uint place = atomicAdd(arrivals, 1u);
    if (place == 0u) {
        is_done = true;
        centre = totals[0].xyz;
        turn[1] = totals[1].xy;
        rows[1] = totals[2].x;
    }
    barrier();
    totals[place] = is_done ? vec4(centre, turn[1].x + rows[place & 3u]) : vec4(0.0);
}
