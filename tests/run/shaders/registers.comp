#version 460
// Memory that acts like a device's registers: each volatile read and write happens, in order,
// though it repeats another, is overwritten or is ignored.
layout(local_size_x = 64) in;

struct Port { uint status, data, command, checksum; };
layout(set = 0, binding = 0, std430) readonly buffer Given { uvec4 given[64]; };
layout(set = 0, binding = 1, std430) coherent volatile buffer Ports { Port ports[64]; };
#define PORT ports[gl_GlobalInvocationID.x]

void main() {
    uvec4 item = given[gl_GlobalInvocationID.x];
    PORT.command = 0xa5u;
    PORT.command = 0x5au;
    PORT.data = item.x;
    uint acknowledged = PORT.status;
    uint echo = PORT.data ^ PORT.data;
    for (uint left = item.y % 5u; left > 0u; --left)
        echo = echo * 3u + PORT.data;
    PORT.checksum = echo;
    PORT.status = PORT.status;
}
