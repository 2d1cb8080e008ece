// What the compute shaders share: one item in and one item out for each invocation.
layout(set = 0, binding = 0, std430) readonly buffer Given { uvec4 given[64]; };
layout(set = 0, binding = 1, std430) buffer Answers { uvec4 answers[64]; };
#define SELF gl_GlobalInvocationID.x
