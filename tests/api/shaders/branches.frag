// Different branches that leave the same code: in another order, or with an overwritten store.
#version 450
layout(constant_id = 0) const bool EARLY = false;
layout(constant_id = 1) const bool LATE = false;
layout(constant_id = 2) const bool BRIGHT = false;
layout(constant_id = 3) const bool BLANK = false;
layout(binding = 0) uniform sampler2D map;
layout(location = 0) in vec2 given;
layout(location = 0) out vec2 colour;

void main() {
    vec2 place = given;
    if (EARLY)
        place = textureLod(map, place, 0.0).xy;
    const vec2 wave = sin(given);
    if (LATE)
        place = textureLod(map, place, 0.0).xy;
    colour = BRIGHT ? place + wave : place - wave;
    if (BLANK)
        colour = vec2(0.0);
}
