#version 450
// Moves particles under one of three forces, and bounces them off the floor.

layout(local_size_x = 64) in;
layout(constant_id = 0) const int substeps = 4;

struct Particle {
    vec3 position;
    uint kind;
    vec3 velocity;
    float age;
};

layout(binding = 0) buffer Particles {
    Particle particles[];
};
layout(push_constant) uniform Frame {
    vec3 wind;
    float seconds;
};

vec3 force_on(Particle particle)
{
    const vec3 gravity = vec3(0.0, -9.81, 0.0);
    switch (particle.kind) {
    case 0u:
        return gravity;
    case 1u:
        return 0.1 * gravity + (wind - particle.velocity);
    default:
        return -particle.position;
    }
}

void advance(inout Particle particle, float time)
{
    particle.velocity += force_on(particle) * time;
    particle.position += particle.velocity * time;
    particle.age += time;
    if (particle.position.y >= 0.0)
        return;
    particle.position.y = -particle.position.y;
    particle.velocity.y *= -0.5;
}

void main()
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= particles.length())
        return;
    Particle particle = particles[index];
    for (int i = 0; i < substeps; i++)
        advance(particle, seconds / float(substeps));
    particles[index] = particle;
}
