#version 450
// Two small stages that link.
layout(binding = 0) uniform Settings { vec4 tint; };
#ifdef VERTEX
layout(location = 0) in vec4 place;
layout(location = 0) out vec4 shade;
void main() { gl_Position = place; shade = vec4(place.xy * tint.x, 0.5, 1.0); }
#else
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 colour;
void main() { colour = shade.xxzw * tint; }
#endif
