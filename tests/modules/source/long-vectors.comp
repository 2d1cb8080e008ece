// Vectors of one component, of more than four, and of a length that can be specialised.
// TARGET: vulkan1.3
// NEWER: SPV_EXT_long_vector
// KEEP: OpTypeVector %float 1$
// KEEP: OpTypeVector %uint 1$
// KEEP: OpTypeVector %float 8$
// KEEP: OpTypeVectorIdEXT
#version 450
#extension GL_EXT_long_vector : require
layout(constant_id = 0) const int N = 6;
layout(binding = 0) buffer Data {
    float gain;
    int count;
    vec4 four;
    vector<float, 1> one;
    vector<uint, 1> bits;
    vector<float, 8> eight;
    float results[4];
};

vector<float, 1> bend(vector<float, 1> x)
{
    if (count > 2)
        return x * x;
    return -x;
}

void main()
{
    const vector<float, 1> two = vector<float, 1>(2.0);
    vector<float, 1> single = bend(vector<float, 1>(gain)) * two + one * 3.0 + two * two;
    single[count] += 1.0;
    for (int i = 0; i < count; i++)
        single = single * single + two;
    results[0] = dot(single, one) + length(single) + float(any(lessThan(single, one)));
    bits = (floatBitsToUint(single) >> 1) / 4u;
    one = mix(single, one, greaterThan(single, two)) + vector<float, 1>(eight);
    four = vec4(single, four.yz, one);

    vector<float, N> open = vector<float, N>(gain);
    open[3] = 2.0;
    results[1] = dot(open, open);
}
