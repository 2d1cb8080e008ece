#version 460
layout(location = 3) centroid in vec2 low;
layout(location = 4) flat in int number;
layout(location = 6) noperspective in mat3 frame;
layout(location = 20) in float unwritten;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(low, frame[number].y, gl_FrontFacing ? gl_PrimitiveID : gl_ViewportIndex);
    if (number == 9)
        colour.x = unwritten;
}
