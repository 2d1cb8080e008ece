#version 460
#extension GL_GOOGLE_include_directive : require
// A return leaves every construct of its own function and none of its caller's, on every call.
#include "compute.glsl"
layout(local_size_x = 64) in;

// Nothing follows this loop.
uint collatz_steps(uint number) {
    uint steps = 0u;
    while (true) {
        if (number == 1u)
            return steps;
        number = number % 2u == 0u ? number / 2u : 3u * number + 1u;
        ++steps;
    }
}

// Splits a number into two factors below ten, counting the attempts.
bool factorise(uint number, out uint factors, inout uint attempts) {
    factors = 0u;
    for (uint small = 2u; small < 10u; ++small) {
        uint large = small;
        do {
            switch (int(sign(float(small * large) - float(number)))) {
            case 0:
                factors = 10u * small + large;
                return true;
            case 1:
                if (large == small)
                    return false;
                large = 9u;
                break;
            }
            ++attempts;
        } while (++large < 10u);
    }
    attempts += 500u;
    return false;
}

void main() {
    uvec4 item = given[SELF];
    uvec4 answer = uvec4(collatz_steps(item.x % 26u + 1u), 0u, 0u, 0u);
    for (uint number = item.y % 90u, end = number + 3u; number < end; ++number) {
        uint factors;
        if (!factorise(number, factors, answer.y))
            continue;
        answer.z = 100u * answer.z + factors;
    }
    answers[SELF] = answer;
    if (item.w > item.z)
        return;
    answers[SELF].w = 1u;
}
