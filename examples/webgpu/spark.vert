#version 450
// Draws each particle of particles.comp as a streak along its velocity, which cools as it ages.

struct Particle {
    vec3 position;
    uint kind;
    vec3 velocity;
    float age;
};

layout(binding = 0) readonly buffer Particles {
    Particle particles[];
};
layout(push_constant) uniform Camera {
    mat4 view_projection;
};

layout(location = 0) out vec3 colour;

void main()
{
    Particle particle = particles[gl_InstanceIndex];
    vec3 tail = particle.position - 0.05 * particle.velocity;
    gl_Position = view_projection * vec4(gl_VertexIndex == 0 ? particle.position : tail, 1.0);
    vec3 hot = particle.kind == 0u ? vec3(0.9, 0.45, 0.1) : vec3(0.1, 0.45, 0.9);
    colour = hot * exp(-0.6 * particle.age) - 0.12;
}
