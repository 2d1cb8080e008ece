// Each constant guards code that comes to nothing, and that shares values with code that stays.
#version 450
layout(constant_id = 0) const bool EARLY_TEXTURE = false;
layout(constant_id = 1) const bool EARLY_MATHS = false;
layout(constant_id = 2) const bool EARLY_BUFFER = false;
layout(constant_id = 3) const bool TABLE = false;
layout(constant_id = 4) const int UNUSED = 3;
layout(constant_id = 5) const int LIGHTS = 1;
const ivec2 LEFTOVER = ivec2(UNUSED, UNUSED * 2);
layout(binding = 0) uniform Scene { vec4 lights[8]; vec4 fog; float scale; } scene;
layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) uniform sampler2D bumps;
layout(binding = 3) buffer Counts { float first, second; } counts;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 2) in float depth;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 glow;
float remembered;

void main() {
    vec3 bent = normal;
    if (EARLY_TEXTURE)
        bent += texture(bumps, uv).xyz + texture(albedo, uv).xyz + scene.fog.xyz * depth;
    if (EARLY_MATHS)
        bent *= sqrt(scene.scale) + float(LEFTOVER.y) + length(normal);
    if (EARLY_BUFFER)
        bent.x += counts.second;
    if (TABLE) {
        float table[UNUSED];
        for (int i = 0; i < UNUSED; i++)
            table[i] = depth * i;
        remembered = table[int(uv.x)];
        bent.y += remembered;
    }
    vec3 light = vec3(0.1);
    for (int i = 0; i < LIGHTS; i++)
        light += max(dot(bent, scene.lights[i].xyz), 0);
    light += bent * float(LIGHTS) + uv.x;
    glow = vec4(counts.first - counts.second, length(normal), 0, 1);
    colour = texture(albedo, uv) * vec4(light, sqrt(scene.scale));
    if (uv.y > 0.5)
        colour += scene.fog * exp(depth);
}
