// Mixes every bit of many results into four words, in order.
uvec4 digest = uvec4(0u);

void note(uvec4 value) { digest = (digest.yzwx ^ digest >> 15 ^ value) * 0x9e3779b1u + 1u; }
void note(ivec4 value) { note(uvec4(value)); }
void note(vec4 value) { note(floatBitsToUint(value)); }
void note(uint value) { note(uvec4(value)); }
void note(int value) { note(ivec4(value)); }
void note(float value) { note(vec4(value)); }
void note(bool value) { note(uint(value)); }
