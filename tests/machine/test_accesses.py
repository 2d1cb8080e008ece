"""legalize-accesses, on every width, length and alignment in each kind of memory."""

import json
import re
import unittest

from lowering import LoweringTest

EXTENSIONS = """
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 5) in;
"""
FAMILIES = {"uint8_t": "u8", "int16_t": "i16", "float16_t": "f16", "float": "f32", "double": "f64"}
MEMORIES = ("uniform", "push", "storage", "global", "shared", "scratch")
ACCESS = r"^ *(?:%\S+: (\S+) = load|store)_(?:ubo|push|ssbo|global\w*|shared|scratch) .*$"


def shader(scalar):
    """Each invocation copies the members of one element, whose size is an odd number of scalars.
    Its neighbours are stored at the same time, and one member is left alone."""
    prefix = FAMILIES[scalar]
    members = f"{scalar} a; {prefix}vec2 b; {scalar} kept; {prefix}vec3 c; {prefix}vec4 d;"

    def copy(to, source):
        return "".join(f"{to}.{name} = {source}.{name}; " for name in "abcd")

    return f"""{EXTENSIONS}
struct S {{ {members} }};
layout(buffer_reference, scalar, buffer_reference_align = {int(prefix[1:]) // 8})
buffer P {{ S s[]; }};
layout(scalar, push_constant) uniform C {{ P from, to; S pushed[2]; }};
layout(scalar, binding = 0) uniform U {{ S uniforms[5]; }};
layout(scalar, binding = 1) readonly buffer I {{ S given[]; }};
layout(scalar, binding = 2) writeonly buffer O {{ S fixed_place; S result[]; }};
shared S table[5];
void main() {{
    const uint i = gl_LocalInvocationIndex;
    S local[9];
    {copy("local[i]", "uniforms[i]")} {copy("local[i + 1]", "pushed[i & 1]")}
    {copy("table[i]", "given[i]")}
    barrier();
    {copy("result[i]", "table[4 - i]")} {copy("result[5 + i]", "local[i + (i & 1)]")}
    {copy("result[10 + i]", "from.s[i]")} {copy("to.s[8 + i]", "given[i]")}
    if (i == 0) {{ {copy("fixed_place", "given[1]")} }}
}}
"""


class Accesses(LoweringTest):
    def with_keys(self, module, shapes, **keys):
        keys.update({f"{memory}_accesses": shapes for memory in MEMORIES})
        self.write("device.json", json.dumps({"burin_target": 1, "base": "scalar", **keys}))
        return self.lowered(module, target="device.json")

    def loaded_types(self, text):
        return set(re.findall(ACCESS, text, re.MULTILINE)) - {""}

    def test_every_shape_goes_through_single_words(self):
        for scalar in FAMILIES:
            with self.subTest(scalar):
                text = self.with_keys(self.compiled("copy.comp.spv", shader(scalar)), ["32"])
                self.assertLessEqual(self.loaded_types(text), {"u32", "f32"})
                self.assertEqual("op=ior" in text, scalar not in ("float", "double"))

    def test_vectors_and_rows(self):
        for scalar in FAMILIES:
            with self.subTest(scalar):
                module = self.compiled("copy.comp.spv", shader(scalar))
                shapes = ["16", "32", "x2", "x4", "unaligned"]
                text = self.with_keys(module, shapes, only_uniform_rows=True)
                self.assertNotIn("load_ubo ", text)
                self.assertFalse([t for t in self.loaded_types(text) if re.search("8|64|x3", t)])
                self.assertEqual("op=ior" in text, scalar == "uint8_t")

    def test_a_type_without_arithmetic_goes_out_of_use(self):
        for scalar in ("uint8_t", "int16_t", "float16_t"):
            wide = "float" if scalar == "float16_t" else "int"
            source = f"""{EXTENSIONS}
layout(binding = 0) buffer B {{ {FAMILIES[scalar]}vec2 pairs[8]; {wide} sums[8]; {scalar} all[]; }};
void main() {{
    const uint i = gl_LocalInvocationIndex;
    sums[i] = {wide}(pairs[i].x) + {wide}(all[i]);
    all[8 + i] = {scalar}(sums[i]);
    all[16 + i] = pairs[i].y;
}}"""
            with self.subTest(scalar):
                module = self.compiled("sum.comp.spv", source)
                text = self.with_keys(module, ["32"], integer_widths=[32], float_widths=[32])
                self.assertNotRegex(text, r"\b[uif](8|16)\b")

    def test_volatile_loads_stay_apart(self):
        text = """
            entry_point Fragment, @main, "main", @in, @out
            $Push = struct [Block] {
              x: f32 [Offset(0)]
            }
            @push: ptr<PushConstant, $Push> = var
            @in: ptr<Input, f32> = var [Location(0)]
            @out: ptr<Output, f32> = var [Location(0)]
            func @main() {
              %p = deref @push, 0u
              %a = load %p, Volatile
              %b = load %p, Volatile
              %c = load @in, Volatile
              %d = load @in, Volatile
              %v: f32x4 = construct %a, %b, %c, %d
              %sum: f32 = dot %v, %v
              store @out, %sum
            }"""
        for source, count in ((text, 2), (text.replace(", Volatile", ""), 0)):
            for target in ("scalar", "vec4", "minimal"):
                lowered = self.lowered(self.write("twice.bir", source), target=target)
                self.assertEqual(len(re.findall("load_push .*access=volatile", lowered)), count)
                self.assertEqual(len(re.findall("_input .*io=volatile", lowered)), count)

    def test_a_narrow_atomic_is_named(self):
        source = f"""#extension GL_EXT_shader_atomic_float2 : require{EXTENSIONS}
layout(binding = 0) buffer B {{ float16_t sum, term; }};
void main() {{ atomicAdd(sum, term); }}"""
        module = self.compiled("add.comp.spv", source)
        said = self.complaint("lower", "--target=minimal", module, "-o", "-")
        self.assertIn("ssbo_atomic of 1 x 16 bits", said)


if __name__ == "__main__":
    unittest.main()
