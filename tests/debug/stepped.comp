#version 450
#extension GL_EXT_debug_printf : require
// Tests name these lines by their text.
layout(binding = 0) buffer Data { uint data[]; };

struct Pair { uint low; uvec2 high; };
uint total;

uint square(const uint base) {
    uint product = base * base;
    debugPrintfEXT("square of %u is %u", base, product);
    return product;
}

void accumulate(inout Pair pair, uint amount) {
    pair.low += square(amount);
}

void main() {
    Pair sums;
    sums.low = data[0];
    sums.high.x = data[1];
    total = 0;
    for (uint trip = 0; trip < data[2]; trip++) {
        accumulate(sums, trip);
        total += sums.high.x;
    }
    uint unused = data[3] * 3;
    uint last = square(total);
    debugPrintfEXT("done");
    data[0] = sums.low + last;
}
