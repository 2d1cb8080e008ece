#version 450
// Large enough that every table outgrows its first size: hundreds of variables, constants, calls
// and constructs, and forty levels of nesting.

layout(local_size_x = 1) in;
layout(binding = 0) buffer Data {
    uint numbers[];
};

struct Pair {
    uint low;
    uint high;
};

uint mingle(Pair pair)
{
    if (pair.low > pair.high)
        return pair.low - pair.high;
    return pair.low ^ pair.high;
}

#define STEP(n) \
    { \
        Pair pair = Pair(total, numbers[n]); \
        for (uint i = 0u; i < pair.high; i++) \
            pair.low = pair.low * (n + 1000u) + i; \
        total = mingle(pair); \
    }
#define STEP4(n) STEP(n) STEP(n + 1u) STEP(n + 2u) STEP(n + 3u)
#define STEP16(n) STEP4(n) STEP4(n + 4u) STEP4(n + 8u) STEP4(n + 12u)
#define STEP64(n) STEP16(n) STEP16(n + 16u) STEP16(n + 32u) STEP16(n + 48u)

#define NEST if (numbers[total++ & 63u] != 0u)
#define NEST8 NEST NEST NEST NEST NEST NEST NEST NEST

void main()
{
    uint total = numbers[0];
    STEP64(0u)
    STEP64(64u)
    STEP64(128u)
    NEST8 NEST8 NEST8 NEST8 NEST8 total *= 3u;
    numbers[0] = total;
}
