#version 450
// A little of everything that the passes allocate for: calls, loops, switches, early returns,
// structs, arrays, private globals, and constants whose folding has to round.

layout(local_size_x = 8) in;
layout(binding = 0) buffer Data {
    uint numbers[64];
    vec4 results[];
};

struct Span {
    uint bounds[2];
    vec2 scale;
};

uint visits = 1u;

uint find(Span span, uint wanted)
{
    for (uint i = span.bounds[0]; i < span.bounds[1]; i++) {
        visits++;
        switch (numbers[i] & 7u) {
        case 0u:
            continue;
        case 1u:
            wanted += 2u;
        case 2u:
            if (numbers[i] == wanted)
                return i;
            break;
        default:
            do {
                wanted >>= 1;
                if (wanted == 5u)
                    return 0u;
            } while (wanted > 9u);
        }
    }
    return span.bounds[1];
}

void widen(inout Span span, uint by)
{
    span.bounds[by & 1u] += by;
    span.scale.y *= 0.1;
}

void main()
{
    uint lane = gl_LocalInvocationIndex;
    Span span = Span(uint[2](lane, 32u), vec2(1.0, 3.0));
    float third = span.scale.x / span.scale.y;
    uint first = find(span, 17u);
    widen(span, first & 3u);
    if (first == lane)
        return;
    results[lane] = vec4(third, sqrt(span.scale.y), sin(third), float(find(span, first) + visits));
}
