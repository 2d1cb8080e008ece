"""What may be left out of a text, and how the printer spells what it finds."""

import re
import unittest

from text_tools import compiled, function, printed, validated


class Syntax(unittest.TestCase):
    def assert_prints(self, text, *lines):
        """The lines are printed one after another, and the printed text is a fixed point."""
        result = printed(text)
        self.assertIn("\n".join(["", *lines, ""]), re.sub(r"\n +", "\n", result))
        self.assertEqual(printed(result), result)

    def assert_keeps(self, *lines):
        self.assert_prints(function(*lines), *lines)


class Defaults(Syntax):
    def test_a_function_alone_is_a_library(self):
        text = "func @twice(%x: f32) -> f32 {\n %y = fadd %x, %x\n return %y\n}"
        self.assert_prints(
            text, "capability Shader", "capability Linkage", "memory_model Logical, GLSL450"
        )
        self.assertIn("%y = OpFAdd %float %x %x", validated(text))
        self.assertEqual(printed(compiled(text)), printed(text))

    def test_an_entry_point_makes_it_a_shader(self):
        text = 'entry_point Vertex, @main, "main"\nfunc @main() {}'
        self.assertEqual(re.findall("OpCapability (.*)", validated(text)), ["Shader"])

    def test_widths_bring_their_capabilities(self):
        text = "func @f(%a: f16, %b: f64x2, %c: u8, %d: i16, %e: u64) {}"
        self.assertCountEqual(
            re.findall("OpCapability (.*)", validated(text)),
            ["Shader", "Linkage", "Float16", "Float64", "Int8", "Int16", "Int64"],
        )

    def test_stated_capabilities_are_not_widened(self):
        text = "capability StorageBuffer16BitAccess\n@v: ptr<StorageBuffer, f16> = var"
        self.assertNotIn("Float16", printed(text))

    def test_types_that_start_alike_stay_apart(self):
        types = ["ptr <f32>", "ptr <u32>", "ptr<array<f32, 2>>", "ptr<array<f32, 3>>", "ptr<f32>"]
        lines = [f"%v{i}: {written} = var" for i, written in enumerate(types)]
        self.assert_prints(function(*lines), *(line.replace("ptr <", "ptr<") for line in lines))

    def test_onward_jumps_are_implied(self):
        text = function("if ^i %c {", "break ^i", "} else {", "yield", "}")
        self.assert_prints(text, "if %c {", "}", "return")

    def test_a_continue_part_that_does_something_is_kept(self):
        head = ["loop ^loop1(%1: u32 = 0, %2: u32 = 1) {", "continue ^loop1(%1, %2)"]
        part = "} continue (%3: u32, %4: u32) {"
        self.assert_keeps(*head, part, "repeat ^loop1(%4, %3)", "}")
        self.assert_prints(
            function(*head, part, "repeat ^loop1(%3, %4)", "}"), *head, "}", "return"
        )


class Inference(Syntax):
    def assert_type(self, operation, expected):
        """Stating that type changes nothing, and it is left out again."""
        self.assert_prints(function(f"%r: {expected} = {operation}"), f"%r = {operation}")

    def test_results(self):
        self.assert_type("fmul %v, 2.0", "f32x4")
        self.assert_type("flt %v, 0.0", "boolx4")
        self.assert_type("dot %v, %v", "f32")
        self.assert_type("outer_product %v, %v", "f32x4x4")
        self.assert_type("iadd %n, %i", "u32")
        self.assert_type("iadd %i, %n", "i32")
        self.assert_type("select %c, 1, %n", "u32")
        self.assert_type("shuffle %v, %v, 0, 4294967295", "f32x2")
        self.assert_type("pack_unorm4x8 %v", "u32")

    def test_another_type_is_stated(self):
        self.assert_keeps("%r: i32 = iadd %n, 1")
        self.assert_keeps("%r: f16 = f2f %x")

    def test_constants_take_the_type_of_their_place(self):
        assembly = validated(function("%a = fadd %x, 1", "%b = isub 1, %n", "%d = fmul %v, 2"))
        self.assertIn("%a = OpFAdd %float %x %float_1", assembly)
        self.assertIn("%b = OpISub %uint %uint_1 %n", assembly)
        self.assertIn("OpConstantComposite %v4float" + " %float_2" * 4, assembly)

    def test_constants_of_another_type_say_so(self):
        self.assert_keeps("%a = iadd %n, i32 1", "%b = iadd %i, 1u", "%d = shl %n, u64 3")

    def test_floats_are_as_short_as_will_do(self):
        for written, short in [
            ("0.100000001", "0.1"),
            ("16777217", "16777216.0"),
            ("1E+20", "1.0e20"),
            ("0x00000001", "1.0e-45"),
            ("0x80000000", "-0.0"),
            ("0x7fc00000", "nan"),
            ("0xffc00001", "0xffc00001"),
        ]:
            self.assert_prints(function(f"%r = fadd %x, {written}"), f"%r = fadd %x, {short}")


class Names(Syntax):
    def test_what_reaches_spirv(self):
        names = ["%foo", "%foo.7", "%12", '%"12"', '%"foo.2"', '%"a;b"', '%""', "%a.b"]
        assembly = validated("\n".join(["func @1() {", *(f"{n} = copy 1" for n in names), "}"]))
        self.assertEqual(
            re.findall(r'OpName \S+ "(.*)"', assembly),
            ["foo", "foo", "12", "foo.2", "a;b", "", "a.b"],
        )

    def test_numbers_are_given_afresh(self):
        text = function("%a.9 = fneg %x", "%7 = fneg %a.9", "%a = fneg %7")
        self.assert_prints(text, "%a = fneg %x", "%1 = fneg %a", "%a.2 = fneg %1")

    def test_a_name_is_free_again_after_its_region(self):
        text = function("if %c {", "%t = fneg %x", "} else {", "%t = fabs %x", "}")
        self.assert_prints(text, "%t = fneg %x", "} else {", "%t.2 = fabs %x")

    def test_sigils_and_functions_keep_names_apart(self):
        lines = ["func @a(%a: $a) {", "return", "}", "", "func @a.2(%a: $a) {"]
        self.assert_prints("\n".join(["$a = struct { f32 }", *lines, "}"]), *lines)

    def test_the_type_of_a_texture_pair_keeps_its_name(self):
        text = """
            $image = image<f32, 2D, 0, 0, 0, 1, Unknown>
            $pair = sampled_image<$image>
            func @f(%t: $image, %s: sampler) {
              %texel: f32x4 = image_sample_implicit_lod %t, %s, f32x2 0.5
            }
        """
        self.assertIn("OpSampledImage %pair %t %s", validated(printed(text)))

    def test_every_byte_survives_in_a_string(self):
        escapes = "".join(f"\\x{byte:02x}" for byte in range(1, 256))
        text = printed(f'@s = string "{escapes}"')
        self.assertTrue(text.isascii())
        self.assertIn(bytes(range(1, 256)), compiled(text))


class Order(Syntax):
    def test_a_use_from_above_does_not_move_a_declaration(self):
        text = """
            entry_point GLCompute, @main, "main"
            @a: u32 = spec_const 1
            $p = recursive ptr<PhysicalStorageBuffer, $s>
            @v: ptr<Private, $p> = var
            @w: ptr<Private, u32> = var
            @b: u32 = spec_const 2
            @sum: u32 = spec_op iadd @b, @a
            $s = struct { array<f32, @b> }
            execution_mode_id @main, LocalSizeId(@sum, 1u, 1u)
            func @main() {}
        """
        self.assertEqual(compiled(printed(text)), compiled(text))


if __name__ == "__main__":
    unittest.main()
