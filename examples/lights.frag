#version 450
// Forward shading with point lights, in the usual style: structs passed by value through helpers.

struct Light {
    vec3 position;
    float radius;
    vec3 colour;
    float power;
};

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 albedo;
    float shininess;
};

layout(binding = 0) uniform Scene {
    vec3 eye;
    int light_count;
    Light lights[16];
} scene;
layout(binding = 1) uniform sampler2D albedo_map;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 pixel;

float falloff(Light light, float range)
{
    if (range >= light.radius)
        return 0.0;
    float edge = 1.0 - range / light.radius;
    return light.power * edge * edge;
}

vec3 shade(Surface surface, Light light)
{
    vec3 to_light = normalize(light.position - surface.position);
    float facing = dot(surface.normal, to_light);
    if (facing <= 0.0)
        return vec3(0.0);
    vec3 halfway = normalize(to_light + normalize(scene.eye - surface.position));
    float gloss = pow(max(dot(surface.normal, halfway), 0.0), surface.shininess);
    float strength = falloff(light, length(light.position - surface.position));
    return (surface.albedo * facing + gloss) * light.colour * strength;
}

void main()
{
    vec4 texel = texture(albedo_map, uv);
    if (texel.a < 0.5)
        discard;
    Surface surface = Surface(world_position, normalize(world_normal), texel.rgb, 32.0);
    vec3 total = 0.03 * surface.albedo;
    for (int i = 0; i < scene.light_count; i++)
        total += shade(surface, scene.lights[i]);
    pixel = vec4(total / (total + 1.0), texel.a);
}
