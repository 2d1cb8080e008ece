"""Random shaders that build vectors, arrays and structs part by part, as GLSL does."""

import random

import generate

HEADER = f"""#version 450
layout(binding = 0) readonly buffer Source {{ uint source[{generate.SOURCE_WORDS}]; }};
layout(binding = 1) buffer Result {{ uint result[{generate.RESULT_WORDS}]; }};
struct Pair {{ uvec4 wide; uvec2 narrow[2]; }};
void main() {{
uvec4 a = uvec4(source[0], source[1], source[2], source[3]) * source[4], b = a + 7;
uvec3 c = a.wxy ^ b.zzx;
Pair p = Pair(b * a, uvec2[](c.xy + 1, c.zy)), q = p;
"""
VECTORS = {"a": 4, "b": 4, "c": 3, "p.wide": 4, "q.wide": 4, "p.narrow[0]": 2, "q.narrow[1]": 2}
STATEMENTS = 14


def part(rng, size):
    name = rng.choice([name for name, length in VECTORS.items() if length >= size])
    return f"{name}.{''.join(rng.sample('xyzw'[: VECTORS[name]], size))}"


def statement(rng):
    size, roll = rng.randint(1, 4), rng.random()
    if roll < 0.25:
        at = rng.randrange(generate.RESULT_WORDS)
        return f"result[{at}] += ({part(rng, 3)} * {part(rng, 3)}).{rng.choice('xyz')};"
    if roll < 0.35:
        gathered = f"Pair({part(rng, 4)}, uvec2[]({part(rng, 2)}, {part(rng, 2)}))"
        return f"{rng.choice('pq')} = {rng.choice(('p', 'q', gathered))};"
    if roll < 0.45:
        opener = rng.choice(("if (source[5] % 2 == 0)", "for (uint i = 0; i < source[6] % 3; i++)"))
        return f"{opener} {{ {statement(rng)} {statement(rng)} }}"
    return f"{part(rng, size)} {rng.choice(('=', '=', '+='))} {part(rng, size)};"


def shader(seed):
    rng = random.Random(seed)
    body = "\n".join(statement(rng) for _ in range(STATEMENTS))
    return f"{HEADER}{body}\nresult[0] += uint(a == b) + uint(p.wide == q.wide);\n}}"
