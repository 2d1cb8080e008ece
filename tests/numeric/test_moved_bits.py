"""Bits that only pass through a type that `portable` takes away come out as they went in."""

import itertools
import struct
import unittest

from portable_case import PortableCase, tools

GROUP = 64
# Both signs of each zero, denormal, infinity and NaN, and some ordinary halves.
EDGES = [*range(0x440), *range(0x3BE0, 0x3C20), *range(0x7B80, 0x8000)]
HALVES = EDGES + [0x8000 | bits for bits in EDGES]
DOUBLES = [
    sign << 63 | exponent << 52 | digits
    for sign in (0, 1)
    for exponent in (0, 1, 0x3FF, 0x7FF)
    for digits in (0, 1, 1 << 31, 1 << 32, 1 << 50, 1 << 51, (1 << 51) + 1, (1 << 52) - 1)
]

SHADER = """
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer From {{ {source} from[]; }};
layout(binding = 1) buffer To {{ {sink} to[]; }};
#define T {scalar}
#define V {vector}
struct Holder {{ uint tag; T parts[2]; }};
shared T board[64];
T kept;
void hand(T x, out T y) {{ y = x; }}
T choose(T x, T y, bool first) {{ if (first) return x; return y; }}
void main() {{
    uint i = gl_GlobalInvocationID.x, own = gl_LocalInvocationIndex;
    bool yes = gl_NumWorkGroups.y == 1;
    T x = {enter}(from[i]), y = T(1.0);
    {move}
    to[i] = {leave}(y);
}}"""
# Each leaves x in y.
MOVES = {
    "select": "y = yes ? x : y;",
    "phi": "for (uint n = 0; n < gl_NumWorkGroups.y; n++) { T z = x; x = y; y = z; }",
    "vector": "V v = V(y); v[own & 1] = x; v = mix(v, v.yx, bvec2(yes)); y = v[~own & 1];",
    "array": "Holder h = Holder(i, T[](y, y)); h.parts[own & 1] = x; y = h.parts[i & 1];",
    "call": "hand(x, kept); y = choose(kept, y, yes);",
    "shared": "board[own] = x; barrier(); y = board[i % 64];",
    "subgroup": "y = subgroupShuffleXor(subgroupShuffleXor(x, 1), 1);",
}
ENDS = {
    "float16_t": ("uint16_t", "f16vec2", "uint16BitsToFloat16", "float16BitsToUint16", "H", HALVES),
    "double": ("uint64_t", "dvec2", "uint64BitsToDouble", "doubleBitsToUint64", "Q", DOUBLES),
}
FLAGS = ("--target-env", "vulkan1.2")


def packed(code, values):
    return struct.pack(f"<{len(values)}{code}", *values)


class MovedBits(PortableCase):
    def run_lowered(self, text, given, size, count):
        self.write(text, flags=FLAGS)
        self.lower()
        return self.results(self.output, given, size, "--groups", count // GROUP)

    def test_each_move_between_casts_and_buffers(self):
        for scalar, (integer, vector, enter, leave, code, values) in ENDS.items():
            given = packed(code, values)
            for name, casts_in, casts_out in itertools.product(MOVES, (0, 1), (0, 1)):
                with self.subTest(scalar, move=name, casts_in=casts_in, casts_out=casts_out):
                    text = SHADER.format(
                        scalar=scalar,
                        vector=vector,
                        move=MOVES[name],
                        source=integer if casts_in else scalar,
                        sink=integer if casts_out else scalar,
                        enter=enter if casts_in else "",
                        leave=leave if casts_out else "",
                    )
                    self.assertEqual(self.run_lowered(text, given, len(given), len(values)), given)

    def test_every_half_through_packing(self):
        text = """layout(local_size_x = 64) in;
            layout(binding = 0) buffer From { uint from[]; };
            layout(binding = 1) buffer To { uint to[]; };
            void main() {
                uint i = gl_GlobalInvocationID.x;
                to[i] = packFloat2x16(unpackFloat2x16(from[i]).yx);
            }"""
        result = self.run_lowered(text, packed("H", range(1 << 16)), 2 << 16, 1 << 15)
        self.assertEqual(result, packed("H", [n ^ 1 for n in range(1 << 16)]))

    def test_matrices_in_buffers(self):
        text = """layout(local_size_x = 64) in;
            layout(binding = 0) buffer From { layout(row_major) f16mat2x4 from[]; };
            layout(binding = 1) buffer To { f16mat2 first; f16mat4x2 to[]; };
            void main() {
                uint i = gl_GlobalInvocationID.x;
                if (i < to.length())
                    to[i] = transpose(from[i]);
                if (i < 4)
                    first[i / 2][i % 2] = from[0][i % 2].wzyx[i / 2];
            }"""
        values = range(0x7C00, 0x7E00)
        result = self.run_lowered(text, packed("H", values), 8 + 2 * len(values), GROUP)
        self.assertEqual(result, packed("H", [0x7C06, 0x7C07, 0x7C04, 0x7C05, *values]))

    def test_a_constant_nan(self):
        text = """layout(local_size_x = 64) in;
            layout(binding = 1) buffer To { float16_t to[]; };
            void main() {
                uint i = gl_GlobalInvocationID.x;
                to[i] = i % 2 == 0 ? uint16BitsToFloat16(0x7c01us) : uint16BitsToFloat16(0xff55us);
            }"""
        result = self.run_lowered(text, b"", 2 * GROUP, GROUP)
        self.assertEqual(result, packed("H", [0x7C01, 0xFF55] * (GROUP // 2)))

    def test_the_rest_of_a_buffer_of_bits(self):
        """Arithmetic, matrices and addresses work as before beside halves that become integers."""
        self.write(
            """#extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer Far { f16vec2 pair; uint8_t byte; };
            struct Item { f16vec4 v; f16mat2 m; int8_t b; Far far; };
            layout(binding = 0) buffer From { Item a; layout(row_major) f16mat2x3 r; uint n; };
            layout(binding = 1) buffer To { Item b; f16vec2 p; float16_t s; f16vec3 c; float f; };
            void main() {
                b = a; b.v = a.v.wzyx; p = a.far.pair.yx; s = a.v[n & 3] * r[n & 1].y;
                c = r[1]; b.m[1].x = a.v.y; f = float(a.v.x) + float(a.far.byte);
                atomicAdd(n, 1);
            }""",
            flags=FLAGS,
        )
        self.assertRegex(self.lower("--verify"), r"OpTypeVector %ushort 4")

    def test_a_store_still_rounds_toward_zero(self):
        source = self.folder / "round.bir"
        source.write_text("""
            capability Shader
            capability Float16
            capability StorageBuffer16BitAccess
            entry_point GLCompute, @main, "main"
            execution_mode @main, LocalSize(1, 1, 1)
            $From = struct [Block] { x: f32x4 [Offset(0)], h: f16x4 [Offset(16)] }
            $To = struct [Block] { x: f16x4 [Offset(0)], h: f16x4 [Offset(8)] }
            @From: ptr<StorageBuffer, $From> = var [DescriptorSet(0), Binding(0)]
            @To: ptr<StorageBuffer, $To> = var [DescriptorSet(0), Binding(1)]
            func @main() {
              %floats = deref @From, 0
              %halves = deref @From, 1
              %rounded = deref @To, 0
              %moved = deref @To, 1
              %x = load %floats
              %h = load %halves
              %near: f16x4 = f2f %x [FPRoundingMode(RTZ)]
              store %rounded, %near
              %turned = shuffle %h, %h, 3, 2, 1, 0
              store %moved, %turned
            }""")
        tools.optimise("--passes=", source, self.module)
        self.lower()
        given = packed("f", [1.0009, -1.0009, 1e9, 2.0]) + packed("H", [0x7C01, 1, 2, 3])
        expected = packed("H", [0x3C00, 0xBC00, 0x7BFF, 0x4000, 3, 2, 1, 0x7C01])
        self.assertEqual(self.results(self.output, given, 16), expected)

    def test_halves_that_are_only_computed_with_stay_halves(self):
        self.write(
            "layout(binding = 0) buffer B { float16_t a, b; uint word; };\n"
            "void main() { b = a * unpackFloat2x16(word).x; }"
        )
        text = self.lower()
        self.assertIn("OpTypeFloat 16", text)
        self.assertNotIn("OpSelect", text)


if __name__ == "__main__":
    unittest.main()
