#version 460
// With the user's word, the consumer gains the blocks that it lacks.
// FLAGS: --share-uniforms
// LOCATIONS: 3 -> 1
// TABLE: light uniform
// TABLE: pushed_value uniform
// TABLE: indexed 0.x

#extension GL_GOOGLE_include_directive : require
#include "common.h"

#ifdef VERT
struct Light { vec3 direction; float power; };
layout(binding = 3) uniform Scene { mat4 view; Light lights[3]; } scene;
layout(push_constant) uniform Pushed { int unused; vec2 value; } pushed;
layout(location = 0) out vec4 light;
layout(location = 1) out vec2 pushed_value;
layout(location = 2) out float indexed;
void main()
{
    gl_Position = corner();
    light = vec4(scene.lights[2].direction, scene.view[3].y);
    pushed_value = pushed.value;
    indexed = scene.lights[gl_VertexIndex].power;
}
#endif

#ifdef FRAG
layout(location = 0) in vec4 light;
layout(location = 1) in vec2 pushed_value;
layout(location = 2) in float indexed;
void main()
{
    colour = light + vec4(pushed_value, indexed, 0) * gl_FragCoord.x;
}
#endif
