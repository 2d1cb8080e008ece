#version 450
// One used and one idle of everything in an interface.
layout(constant_id = 0) const float used_gain = 2.0;
layout(constant_id = 1) const int idle_count = 3;
layout(constant_id = 2) const bool used_flip = false;
layout(location = 0) in vec2 used_input;
layout(location = 1) in vec4 idle_input;
layout(location = 0) out vec4 used_output;
layout(location = 1) out vec4 idle_output;
layout(set = 0, binding = 0) uniform sampler2D used_texture;
layout(set = 0, binding = 1) uniform sampler2D idle_texture;
layout(set = 1, binding = 0) uniform Light { vec4 spare; vec4 tint; } used_block;
layout(set = 2, binding = 0) buffer Counts { uint count; } idle_buffer;
layout(push_constant) uniform Push { float time; } idle_push;

void main()
{
    used_output = texture(used_texture, used_flip ? used_input.yx : used_input);
    used_output *= used_block.tint * used_gain;
}
