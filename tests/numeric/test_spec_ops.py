"""Specialisation expressions of a width that `portable` takes away, wherever they are used."""

import unittest

from portable_case import PortableCase, tools

CONSTANT = "layout(constant_id = 0) const uint K = 3u;\n"
RESULTS = "layout(binding = 1) buffer To { uint to[]; };\n"
NARROW = "uint(uint8_t(K) + uint8_t(1))"
WIDE = "uint(uint64_t(K) * 0x100000001ul >> 32)"
# glslang declares no capability for a type that only such expressions have.
EACH_WIDTH = "if (to[0] == 77) to[0] = uint(uint64_t(uint16_t(to[1]) * uint8_t(to[2])) << to[3]);"
FLAGS = ("--target-env", "vulkan1.2")


class SpecOps(PortableCase):
    def assert_same_results(self, size, settings):
        self.lower()
        for value in settings:
            before, after = (
                self.results(module, b"", size, "--set", f"0={value}")
                for module in (self.module, self.output)
            )
            self.assertEqual(after, before, value)

    def test_each_operation_at_each_width(self):
        forms = [f"a {op} T(-7)" for op in "+-*/%&|^"]
        forms += [
            "a << 3",
            "a >> 3",
            "a >> (a & T(7))",
            "-a",
            "~a",
            "T(int8_t(a))",
            "T(int16_t(a))",
        ]
        forms += [f"a {op} T(5) ? a : T(9)" for op in ("<", "<=", ">", ">=", "==", "!=")]
        forms += ["V(a, T(2)).yx.y", "(V(a, T(2)) * V(T(5), a)).x"]
        for sign, bits in ((sign, bits) for sign in ("", "u") for bits in (8, 16, 64)):
            with self.subTest(sign=sign, bits=bits):
                stores = "".join(f"to[{i}] = uint({form});\n" for i, form in enumerate(forms))
                self.write(
                    f"#define T {sign}int{bits}_t\n#define V {sign or 'i'}{bits}vec2\n"
                    f"{CONSTANT}{RESULTS}const T a = T(K);\n"
                    f"void main() {{ {stores} {EACH_WIDTH} }}",
                    flags=FLAGS,
                )
                self.assert_same_results(4 * len(forms), (3, 200, 0x8005, 0xFFFFFFF1))

    def test_a_length_can_still_be_specialised(self):
        for length in (NARROW, "uint(uint64_t(K) * 2ul + 1ul)"):
            with self.subTest(length):
                self.write(
                    f"{CONSTANT}{RESULTS}shared uint16_t a[{length}];\n"
                    "void main() { a[K] = 7us; to[0] = a.length(); to[1] = a[K]; }",
                    flags=FLAGS,
                )
                self.assert_same_results(8, (3, 20))

    def test_as_an_operand_of_anything(self):
        prelude = f"""#extension GL_KHR_shader_subgroup_arithmetic : require
            #extension GL_KHR_shader_subgroup_shuffle : require
            #extension GL_EXT_debug_printf : require
            {CONSTANT}{RESULTS}
            layout(binding = 2, r32ui) uniform uimage2D picture;
            layout(binding = 3) uniform usampler2D map;"""
        uses = (
            "atomicAdd(to[0], X);",
            "atomicCompSwap(to[0], X, X + 1u);",
            "imageStore(picture, ivec2(X), uvec4(X));",
            "imageAtomicMax(picture, ivec2(X, 1), X);",
            "to[0] = texelFetch(map, ivec2(X), int(X)).x + textureSize(map, int(X)).x;",
            "to[0] = subgroupAdd(X) + subgroupShuffle(to[1], X);",
            'debugPrintfEXT("%u", X);',
        )
        for value in (NARROW, WIDE):
            for use in uses:
                with self.subTest(use, value=value):
                    self.write(
                        f"#define X {value}\n{prelude}\nvoid main() {{ {use} }}", flags=FLAGS
                    )
                    self.assertIn("SpecId 0", self.lower())

    def lower_text(self, text):
        source = self.folder / "shader.bir"
        source.write_text(
            'spirv 1.5\nentry_point GLCompute, @main, "main", @To, @private\n'
            "$To = struct [Block] { x: u32 [Offset(0)], y: u32 [Offset(4)] }\n"
            "@To: ptr<StorageBuffer, $To> = var [DescriptorSet(0), Binding(1)]\n"
            "@K: u32 = spec_const 3 [SpecId(0)]\n"
            "@short: u16 = spec_op u2u @K\n@sum: u16 = spec_op iadd @short, 1\n"
            "@word: u32 = spec_op u2u @sum\n"
            "@private: ptr<Private, u16> = var @sum\n" + text
        )
        tools.optimise("--passes=", source, self.module)
        tools.validate(self.module)

    def test_as_an_initialiser_and_a_workgroup_size(self):
        self.lower_text("""
            @size: u32x3 = spec_composite @word, 1, 1 [BuiltIn(WorkgroupSize)]
            func @add() [function_control(DontInline)] {
              %short = load @private
              %word: u32 = u2u %short
              %x = deref @To, 0
              %old: u32 = atomic_iadd %x, 1u, 0u, %word
            }
            func @main() {
              call @add()
            }""")
        self.assert_same_results(8, (3, 0x10005))

    def test_debug_info_keeps_no_such_type(self):
        for value in (NARROW, WIDE):
            with self.subTest(value):
                self.write(
                    f"{CONSTANT}{RESULTS}const uint C = {value};\n"
                    f"void main() {{ uint x = {value}; uint16_t y = uint16_t(K); to[y] = x + C; }}",
                    flags=(*FLAGS, "-gVS"),
                )
                self.assertIn("DebugValue", self.lower())


if __name__ == "__main__":
    unittest.main()
