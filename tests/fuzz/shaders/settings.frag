#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 1) uniform sampler2D textures[4];
layout(set = 1, binding = 1) uniform Material { vec4 glow; } material;
layout(location = 0) in vec4 color;
layout(location = 1) flat in int layer;
layout(location = 0) out vec4 lit;
layout(location = 2) out uvec2 tag;

void main()
{
    lit = texture(textures[nonuniformEXT(layer)], color.xy) + pow(material.glow, color);
    tag = uvec2(gl_SampleID, gl_HelperInvocation);
}
