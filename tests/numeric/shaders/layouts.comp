#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Wide vectors and matrices in each layout, with neighbours in their padding.
layout(local_size_x = 4) in;
struct Item { float before; dvec3 place; double after; i64vec2 pairs[2]; };
layout(binding = 0, std140) uniform Given {
    dvec3 a; double tail; layout(row_major) dmat3x2 rows; dmat2x3 columns[2]; Item item; uint64_t list[3];
} given;
layout(binding = 1, std430) buffer Results {
    layout(row_major) dmat2x3 turned; Item items[4]; u64vec4 lanes; uint count; dvec3 rest[];
} results;
layout(push_constant) uniform Pushed { uint pick; u64vec2 pair; } pushed;
shared dvec2 common_pairs[4];

void main()
{
    uint i = gl_LocalInvocationIndex, pick = (pushed.pick + i) % 3;
    Item item = given.item;
    item.place[pick] = given.rows[pick][i & 1] + given.a[pick];
    item.after = given.columns[i & 1][pick & 1].z * given.tail;
    item.pairs[i & 1].yx = i64vec2(pushed.pair) + int64_t(given.list[pick]);
    results.items[i] = item;
    results.lanes[i] = pushed.pair[i & 1] >> 7;
    common_pairs[i] = given.rows[pick];
    barrier();
    results.rest[i] = mix(dvec3(common_pairs[3 - i], 1), given.a, bvec3(i & 1, i & 2, pick));
    if (i == 0) {
        results.turned = transpose(given.rows);
        results.turned[pick & 1][pick] = 5;
        results.count = min(results.rest.length(), 2);
    }
}
