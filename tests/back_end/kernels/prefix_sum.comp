#version 450
// The inclusive sums of each run of 64 words.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { uint words[]; };
layout(binding = 1) buffer Result { uint sums[]; };
shared uint partial[64];

void main()
{
    uint i = gl_LocalInvocationIndex;
    uint sum = words[gl_GlobalInvocationID.x];
    for (uint reach = 1; reach < gl_WorkGroupSize.x; reach *= 2) {
        partial[i] = sum;
        barrier();
        if (i >= reach)
            sum += partial[i - reach];
        barrier();
    }
    sums[gl_GlobalInvocationID.x] = sum;
}
