#version 450
// Every loop here is a `for` to SPIRV-Cross, and each could easily stop being one.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1) buffer Unused { uint unused; };

struct Hit { uint at; uvec2 around; };

// Inlined, its return leaves the loop with a value and a flag.
uint find(uint wanted) {
    for (uint i = 0; i < 8; i++)
        if (data[i] == wanted)
            return i;
    return data[8];
}

// Inlined, it brings a loop into a continue part.
uint skip(uint from) {
    for (uint i = 0; i < data[9] % 4; i++)
        from += data[i] & 1;
    return from + 1;
}

void main() {
    // One exit gives what a trip began with, and the other what it ends with.
    uint sum = 0;
    for (uint i = 0; i < 8; i++) {
        sum += data[i];
        if (sum > 20)
            break;
    }
    // One exit gives a value from outside.
    Hit hit = Hit(99, uvec2(0));
    for (uint i = 1; i < 8; i++) {
        if (data[i] == 5) {
            hit = Hit(i, uvec2(data[i - 1], data[i + 1]));
            break;
        }
    }
    uint odd = 0;
    for (uint i = 0; i < 8; i = skip(i)) {
        if (data[i] % 2 == 0)
            continue;
        odd += data[i];
    }
    data[0] = sum + 100 * find(data[10]) + 1000 * odd;
    data[1] = hit.at + hit.around.x * hit.around.y;
}
