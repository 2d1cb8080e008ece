// The buffers of tests/run/runner.c, of 256 words each. Every workgroup does the same work.
layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) readonly buffer Given { vec4 given[64]; };
layout(set = 0, binding = 1, std430) buffer Answers { vec4 answers[64]; };
#define SELF gl_LocalInvocationID.x
