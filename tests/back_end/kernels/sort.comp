#version 450
// A bitonic sort of each run of 128 signed words.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { ivec2 pairs[]; };
layout(binding = 1) buffer Result { ivec2 sorted[]; };
shared int keys[128];

void main()
{
    uint i = gl_LocalInvocationIndex;
    ivec2 pair = pairs[gl_GlobalInvocationID.x];
    keys[2 * i] = pair.x;
    keys[2 * i + 1] = pair.y;
    for (uint run = 2; run <= 128; run *= 2) {
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            barrier();
            uint low = 2 * i - i % gap;
            int a = keys[low], b = keys[low + gap];
            if ((a > b) == ((low & run) == 0)) {
                keys[low] = b;
                keys[low + gap] = a;
            }
        }
    }
    barrier();
    sorted[gl_GlobalInvocationID.x] = ivec2(keys[2 * i], keys[2 * i + 1]);
}
