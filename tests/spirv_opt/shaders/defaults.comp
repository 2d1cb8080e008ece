// A specialisation constant of each type that a default can be given for.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int whole = 7;
layout(constant_id = 1) const uint natural = 7;
layout(constant_id = 2) const float single = 7;
layout(constant_id = 3) const bool flag = false;
layout(constant_id = 4) const float16_t small = 7.0hf;
layout(constant_id = 5) const double wide = 7;
layout(constant_id = 6) const int64_t large = 7;
layout(constant_id = 8) const int16_t narrow = 7s;
layout(binding = 0) buffer Sum { double sum; };
void main() {
    sum = whole;
    sum += natural;
    sum += single;
    sum += flag ? 1 : 0;
    sum += small;
    sum += wide;
    sum += large;
    sum += narrow;
}
