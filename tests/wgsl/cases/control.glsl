#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer B { int v[]; } b;
#define I gl_LocalInvocationIndex
// ---- a counted loop is a for loop, with the source's names
void main() { int sum = 0; for (int i = 0; i < (b.v[8] & 7); i++) sum += i; b.v[I] = sum; }
// CHECK: var sum = 0i;
// CHECK-NEXT: for (var i = 0i; i < (b.v[8] & 7i); i++) {
// CHECK-NEXT: sum += i;
// CHECK-NEXT: }
// CHECK-NEXT: b.v[gl_LocalInvocationIndex] = sum;
// ---- cases that fall through, with the default among them
void main() { int x = 1;
  switch (b.v[I] & 7) { case 0: x += 2; default: x *= 3; if (I == 1) break; case 2: case 3: x -= 7; break; case 4: x = 9; }
  b.v[I] = x; }
// CHECK: switch
// CHECK: default {
// CHECK: == 0i
// CHECK: case 4i {
// ---- leaving a loop from a switch needs a flag
int find() { for (int i = 0; i < (b.v[8] & 7); i++) switch (b.v[i + 9] & 3) { case 0: return i; case 1: continue; default: b.v[I + 20]++; } return -1; }
void main() { b.v[I] = find(); }
// CHECK: switch b.v[i + 9i] & 3i {
// CHECK: = true;
// ---- params are assigned in parallel
void main() { int x = 1, y = 2; for (int i = 0; i < (b.v[I] & 7); i++) { int t = x; x = y; y = t; } b.v[I] = x * 10 + y; }
// CHECK: let next = 
// CHECK-NEXT: let next1 = 
// ---- a test at the end sees the old values
void main() { int i = 0, last; do { last = i; i += 3; } while (last < (b.v[8] & 15)); b.v[I] = last; }
// CHECK: let done = i >= (b.v[8] & 15i);
// CHECK-NEXT: i = i_1;
// CHECK-NEXT: break if done;
// ---- a load stays ahead of a store
void main() { int old = b.v[I]; b.v[I] = 5; b.v[I + 4] = old + b.v[I + 8]; }
// CHECK: let old = b.v[gl_LocalInvocationIndex];
// CHECK-NEXT: = 5i;
// ---- a chain of choices stays flat
void main() { if (b.v[8] == 1) b.v[I] = 4; else if (b.v[9] == 2) b.v[I + 4] = 5; else b.v[I + 12] = 6; }
// CHECK: } else if b.v[9] == 2i {
// ---- a loop that only a return leaves has an exit in its text
// FLAGS: --passes=
void main() { for (int i = 0;; i++) if (i > (b.v[8] & 3)) { b.v[I] = i; return; } }
// CHECK: break;
// ---- a function takes a pointer to a whole variable
// FLAGS: --passes=
void twice(inout int x) { x *= 2; }
void main() { int x = b.v[I]; twice(x); b.v[I] = x; }
// CHECK: fn twice(x: ptr<function, i32>) {
// CHECK: twice(&param);
// ---- a large constant table is declared once
const int table[4] = int[](2, 3, 5, 7);
void main() { b.v[I] = table[b.v[I] & 3]; }
// CHECK: const constant = array<i32, 4>(2i, 3i, 5i, 7i);
