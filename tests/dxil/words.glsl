// What the compute cases share: words in, and words out.
layout(binding = 0) readonly buffer Given { uint given[]; };
layout(binding = 1) buffer Results { uint results[]; };
uint next = 0;
uint u(uint i) { return given[i]; }
int s(uint i) { return int(given[i]); }
float f(uint i) { return uintBitsToFloat(given[i]); }
void put(uint x) { results[next++] = x; }
void put(int x) { put(uint(x)); }
void put(bool x) { put(uint(x)); }
void put(float x) { put(floatBitsToUint(x)); }
void put(uvec2 x) { put(x.x); put(x.y); }
void put(vec4 x) { put(x.x); put(x.y); put(x.z); put(x.w); }
