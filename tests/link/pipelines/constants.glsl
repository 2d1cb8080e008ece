#version 460
// Constants fold in the consumer, where they make another input dead. Near misses stay.
// LOCATIONS: 7 -> 2
// TABLE: mode constant
// TABLE: only_if_off unread
// TABLE: tint xyz: 0.xyz, w: constant
// TABLE: copy duplicate
// TABLE: chosen 0.w
// TABLE: specialised 1.x
// TABLE: nearly 1.y

#extension GL_GOOGLE_include_directive : require
#include "common.h"

#ifdef VERT
layout(constant_id = 0) const int SPECIAL = 1;
layout(location = 0) flat out int mode;
layout(location = 1) out vec4 only_if_off;
layout(location = 2) out vec4 tint;
layout(location = 3) out vec2 copy;
layout(location = 4) out float chosen;
layout(location = 5) out float specialised;
layout(location = 6) out float nearly;
void main()
{
    gl_Position = corner();
    mode = 1;
    only_if_off = seed(0);
    tint = vec4(seed(1).xyz, 0.75);
    copy = tint.zy;
    chosen = 1;
    nearly = tint.x;
    if (gl_VertexIndex == 2) {
        chosen = 2;
        nearly = tint.y;
    }
    specialised = SPECIAL;
}
#endif

#ifdef FRAG
layout(location = 0) flat in int mode;
layout(location = 1) in vec4 only_if_off;
layout(location = 2) in vec4 tint;
layout(location = 3) in vec2 copy;
layout(location = 4) in float chosen;
layout(location = 5) in float specialised;
layout(location = 6) in float nearly;
void main()
{
    if (mode == 0)
        colour = only_if_off;
    else
        colour = tint + 3 * vec4(copy, chosen, specialised) + 5 * nearly;
}
#endif
