// Each kind of interpolation and of texture, derivatives, a discard, depth and an integer target.
#version 450
layout(binding = 2) uniform Light { vec3 direction; float strength; };
layout(binding = 3) uniform Material { vec4 tint; };
layout(binding = 4) uniform sampler2DArray albedo;
layout(binding = 5) uniform sampler2DShadow shadow;
layout(binding = 6) uniform samplerCube sky;
layout(binding = 7) uniform usampler2D marks;
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 2) flat in int layer;
layout(location = 3) noperspective in float fade;
layout(location = 0) out vec4 colour;
layout(location = 1) out uvec2 mark;

void main() {
    colour = texture(albedo, vec3(uv, layer)) * tint + texture(sky, normal - 0.5);
    colour.x += texture(shadow, vec3(uv, fade)) + dFdx(uv.y) - dFdy(fade);
    colour.y *= dot(normal, direction) * strength + gl_FragCoord.w;
    if (uv.x > uv.y + 0.25)
        discard;
    mark = texelFetch(marks, ivec2(gl_FragCoord.xy), 0).zx + (gl_FrontFacing ? 5u : 9u);
    gl_FragDepth = gl_FragCoord.z * 0.5;
}
