#version 450
// Counts the high digits of the bytes of `count` words: in shared memory, and then in the result.
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer Source { uint words[]; };
layout(binding = 1) buffer Result { uint bins[16]; uint largest, claimed, length; };
layout(push_constant) uniform Push { uint count; };
shared uint own_bins[16];

void main()
{
    uint i = gl_LocalInvocationIndex;
    own_bins[i] = 0;
    barrier();
    for (uint at = gl_GlobalInvocationID.x; at < count; at += 16 * gl_NumWorkGroups.x) {
        for (int k = 0; k < 4; k++)
            atomicAdd(own_bins[bitfieldExtract(words[at], 8 * k + 4, 4)], 1);
        atomicMax(largest, words[at]);
    }
    barrier();
    atomicAdd(bins[i], own_bins[i]);
    if (atomicCompSwap(claimed, 0, 7) == 0)
        atomicAdd(length, words.length());
}
