// Operands for one case in each invocation. Defined from outside as constants, which glslang does
// not follow into a function and burin does, they let folding answer in the driver's place.
#include "../shaders/compute.glsl"
layout(local_size_x = 64) in;

#ifndef OPERANDS
#define OPERANDS given[SELF]
#endif

// Within (-1, 1), and never 0.
vec4 reals(uvec4 bits) { return (vec4(bits & 63u) - 31.5) / 32.0; }
