// With most values, these constants are only operands.
#version 450
layout(local_size_x_id = 2, local_size_y_id = 3) in;
layout(constant_id = 0) const float SCALE = 2.0;
layout(constant_id = 1) const int TRIPS = 50;
layout(binding = 0) buffer Data { float values[]; } data;

void main() {
    float value = data.values[gl_GlobalInvocationID.x] * (SCALE * SCALE);
    for (int i = 7; i < TRIPS; i++)
        value = sin(cos(value) + data.values[i]);
    for (uint i = 0; i < gl_WorkGroupSize.x; i++)
        value = cos(sin(value) + data.values[i]);
    data.values[gl_GlobalInvocationID.x] = value;
}
