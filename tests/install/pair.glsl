#version 450
// Two stages, with a varying that linking drops.
#ifdef VERT
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 unread;

void main()
{
    gl_Position = position;
    colour = position * 0.5;
    unread = position * 2.0;
}
#else
layout(location = 0) in vec4 colour;
layout(location = 0) out vec4 target;

void main()
{
    target = colour;
}
#endif
