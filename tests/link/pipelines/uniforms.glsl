#version 460
// A uniform moves only where the layout must let it. Binding 4 is for the vertex stage alone.
// LOCATIONS: 6 -> 2
// TABLE: shared_value uniform
// TABLE: column uniform
// TABLE: pushed_both uniform
// TABLE: hidden 0.xyz
// TABLE: pushed_first 0.w
// TABLE: beyond 1.x

#extension GL_GOOGLE_include_directive : require
#include "common.h"

layout(push_constant) uniform Pushed { float first; float both; } pushed;
layout(binding = 4) uniform Hidden { vec4 value; } hidden_block;

#ifdef VERT
layout(binding = 3) uniform Shared { vec4 pad; vec4 value[2]; layout(row_major) mat3 turn; float last; } shared_block;
layout(location = 0) out vec2 shared_value;
layout(location = 1) out vec3 column;
layout(location = 2) out vec3 hidden;
layout(location = 3) out float pushed_first;
layout(location = 4) out float pushed_both;
layout(location = 5) out float beyond;
void main()
{
    gl_Position = corner();
    shared_value = shared_block.value[1].wy;
    column = shared_block.turn[1];
    hidden = hidden_block.value.xyz;
    pushed_first = pushed.first;
    pushed_both = pushed.both;
    beyond = shared_block.last;
}
#endif

#ifdef FRAG
// Other members, at the same offsets.
layout(binding = 3) uniform Shared { vec2 a, b; vec4 value[2]; layout(row_major) mat3 turn; } shared_block;
layout(location = 0) in vec2 shared_value;
layout(location = 1) in vec3 column;
layout(location = 2) in vec3 hidden;
layout(location = 3) in float pushed_first;
layout(location = 4) in float pushed_both;
layout(location = 5) in float beyond;
void main()
{
    colour = vec4(shared_value, shared_block.b) + 3 * vec4(column, pushed_first) +
             5 * vec4(hidden, pushed_both) + pushed.both * gl_FragCoord + 7 * beyond;
}
#endif
