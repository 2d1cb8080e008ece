#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_buffer_reference : require
#include "words.glsl"

// ---- The lowest shader model, and the flags of what is used
// GIVES: 1
// CHECK-NOT: shader requires additional functionality
// CHECK: target triple = "dxil-ms-dx"
// CHECK: !{!"cs", i32 6, i32 0}
void main() { put(1); }

// ---- Code that was optimised away leaves no flag
// GIVEN: 2.0
// GIVES: 2.0
// CHECK-NOT: {{Double|Wave level}}
void main() { double unused = subgroupAdd(f(0)); put(f(0)); }

// ---- Negative and wide constants, and values that loops pass back
// GIVEN: 3
// GIVES: 0x8000_0000, -7, 2, -3
void main() {
    int a = -2147483647 - 1, b = -7, c = 2, d = -3;
    for (uint i = 0; i < 4 * u(0); i++) { int first = a; a = b; b = c; c = d; d = first; }
    put(a); put(b); put(c); put(d);
}

// ---- A switch is left only by its end, from which a `continue` goes on
// GIVEN: 4, 0, 1, 2, 1
// GIVES: 10, 0, 2, untouched
// CHECK: switch i32 %{{[0-9]+}}, label %[[OTHER:[0-9]+]] [
// CHECK-NEXT: i32 0, label %[[ZERO:[0-9]+]]
// CHECK-NEXT: i32 1, label %[[ONE:[0-9]+]]
// CHECK: <label>:[[ZERO]]
// CHECK: br label %[[END:[0-9]+]]
// CHECK: <label>:[[ONE]]
// CHECK-NEXT: br label %[[END]]{{$}}
// CHECK: <label>:[[OTHER]]
// CHECK-NEXT: br label %[[END]]{{$}}
void main() {
    for (uint i = 0; i < u(0); i++) {
        switch (u(i + 1)) {
        case 0: put(10); break;
        case 1: continue;
        }
        put(i);
    }
}

// ---- A `return` leaves a switch by its end and then the loop, and the function has one
// GIVEN: 4, 0, 2, 1, 0
// GIVES: 10, 0, 1, untouched
// CHECK: switch i32 %{{[0-9]+}}, label %[[OTHER:[0-9]+]] [
// CHECK-NEXT: i32 0, label %[[ZERO:[0-9]+]]
// CHECK-NEXT: i32 1, label %[[ONE:[0-9]+]]
// CHECK: <label>:[[ZERO]]
// CHECK: br label %[[END:[0-9]+]]
// CHECK: <label>:[[ONE]]
// CHECK-NEXT: br label %[[END]]{{$}}
// CHECK: ret void
// CHECK-NOT: ret void
void main() {
    for (uint i = 0; i < u(0); i++) {
        switch (u(i + 1)) {
        case 0: put(10); break;
        case 1: return;
        }
        put(i);
    }
    put(20);
}

// ---- Arrays of structs, of vectors and of booleans are flattened
// GIVEN: 1, 2, 0
// GIVES: 1, 0, 12.0, 7, 0, 6.0
struct Item { bool is_set; vec3 at[3]; uint count; };
const mat2x3 table[2] = {mat2x3(0), mat2x3(1, 2, 3, 4, 5, 6)};
void main() {
    Item items[2];
    for (uint i = 0; i < 2; i++) items[i] = Item(false, vec3[](vec3(0), vec3(0), vec3(0)), 0);
    items[u(0)].is_set = true; items[u(0)].at[u(1)][u(0)] = 12; items[u(0)].count = 7;
    put(items[u(1) - 1].is_set); put(items[u(2)].is_set); put(items[1].at[2].y);
    put(items[1].count); put(items[u(2)].count); put(table[u(0)][u(0)][u(1)]);
}

// ---- Specialising leaves a division by 0 and an index out of range in code that does not run
// FLAGS: --set 0=0 --set 1=9
// GIVEN: 0, 1
// GIVES: 5
layout(constant_id = 0) const uint DIVISOR = 1;
layout(constant_id = 1) const uint INDEX = 1;
shared uint common_words[4];
void main() {
    uint own[4] = {5, 5, 5, 5};
    own[u(0)] = u(0);
    common_words[u(0)] = 0;
    if (u(0) != 0) put(u(1) / DIVISOR + u(1) % DIVISOR + own[INDEX] + common_words[INDEX]);
    put(own[u(1)] + common_words[0]);
}

// ---- A specialisation constant is set, and sizes the workgroup
// FLAGS: --set 0=3 --set 1=20
// GIVES: 20, 21, 22, untouched
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint BASE = 1;
void main() { results[gl_LocalInvocationIndex] = BASE + gl_LocalInvocationIndex; }

// ---- Undefined values are not operands
// GIVEN: 1
// GIVES: 3
void main() {
    uint sometimes, never;
    if (u(0) != 0) sometimes = 2;
    put(sometimes + 1);
    results[9] = never; results[10] = never + u(0);
}

// ---- No block is unreachable
// GIVEN: 2
// GIVES: 20
// CHECK-NOT: unreachable
uint choose(uint x) { switch (x) { case 1: return 10; default: if (x == 2) return 20; else return 30; } }
void main() { put(choose(u(0))); }

// ---- A loop with no exit, which is not entered
// GIVEN: 0
// GIVES: 4
void main() { if (u(0) != 0) for (;;) results[1]++; put(4); }

// ---- A switch falls through, and cases share a block
// GIVEN: range(5)
// GIVES: 111, 110, 110, 100, 7
void main() {
    for (uint i = 0; i < 5; i++) {
        uint sum = 0;
        switch (u(i)) { case 0: sum += 1; case 1: case 2: sum += 10; case 3: sum += 100; break; default: sum = 7; }
        put(sum);
    }
}

// ---- Equal arms keep their own wave operations
// GIVES: 12, 16, 12, 16
layout(local_size_x = 8) in;
void main() {
    uint i = gl_LocalInvocationIndex, sum;
    if (i % 2 == 0) sum = subgroupAdd(i); else sum = subgroupAdd(i);
    results[i] = sum;
}

// ---- The block that leaves a waterfall loop runs inside the loop
// GIVES: [(9, 12, 7)[i % 3] for i in range(8)]
layout(local_size_x = 8) in;
void main() {
    uint i = gl_LocalInvocationIndex;
    for (;;)
        if (subgroupBroadcastFirst(i % 3) == i % 3) { results[i] = subgroupAdd(i); break; }
}

// ---- So does one that returns from it
// GIVES: [(9, 12, 7)[i % 3] for i in range(8)]
layout(local_size_x = 8) in;
void main() {
    uint i = gl_LocalInvocationIndex;
    for (;;)
        if (subgroupBroadcastFirst(i % 3) == i % 3) { results[i] = subgroupAdd(i); return; }
}

// ---- A device address has no equivalent
// ERROR: case.comp:
layout(buffer_reference) buffer Far { uint word; };
layout(push_constant) uniform Push { Far far; };
void main() { put(far.word); }
