#version 450
// Small enough to read whole: a helper to inline, a struct to split, a constant to fold and a
// branch that is never taken.

layout(location = 0) in vec3 colour;
layout(location = 0) out vec4 pixel;

const bool show_overdraw = false;

struct Tint {
    float gain;
    float lift;
};

vec3 apply(Tint tint, vec3 value)
{
    return value * tint.gain + tint.lift;
}

void main()
{
    Tint tint = Tint(2.0, 0.25);
    tint.gain *= 0.75;
    vec3 result = apply(tint, colour);
    if (show_overdraw)
        result = vec3(1.0, 0.0, 0.0);
    pixel = vec4(result, 1.0);
}
