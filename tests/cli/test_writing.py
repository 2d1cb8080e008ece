"""What valid IR can hold that SPIR-V spells otherwise."""

import unittest

from harness import CommandTest, disassemble

INVARIANT = """spirv 1.5
capability Shader
capability FloatControls2
extension "SPV_KHR_float_controls2"
entry_point Vertex, @main, "main", @in, @position
@in: ptr<Input, f32x4> = var [Location(0)]
@position: ptr<Output, f32x4> = var [BuiltIn(Position), Invariant]
func @main() {
  %x = load @in
  %y = fmul %x, %x NOTE
  store @position, %y
}
"""


class Writing(CommandTest):
    def written(self, text):
        return self.optimised(text.encode(), "--passes=")

    def test_a_negative_constant_index_is_unsigned(self):
        text = "func @f(%p: ptr<array<f32, 4>>) {\n  %q = deref %p, -1\n}\n"
        self.assertIn("%p %uint_4294967295", disassemble(self.written(text)))

    def test_a_logical_copy_within_one_type_is_a_copy(self):
        text = "spirv 1.4\nfunc @f(%a: array<f32, 4>) {\n  %b: array<f32, 4> = copy_logical %a\n}\n"
        self.assertIn("OpCopyObject", disassemble(self.written(text)))

    def test_a_table_too_long_for_one_constant_stays_as_stores(self):
        stores = "".join(f"%p{i} = deref %t, {15 * i}\nstore %p{i}, {i}\n" for i in range(4500))
        head = "func @f(%i: u32) -> u32 {\n%t: ptr<array<u32, 70000>> = var\n"
        text = head + stores + "%q = deref %t, %i\n%y = load %q\nreturn %y\n}\n"
        self.assertIn(b"store", self.text_of(self.optimised(text.encode())))

    def test_no_contraction_never_meets_the_newer_float_controls(self):
        plain = INVARIANT.replace("NOTE", "")
        by_default = plain + "execution_mode_id @main, FPFastMathDefault(f32, 0u)\n"
        by_note = INVARIANT.replace("NOTE", "[FPFastMathMode(NotNaN)]")
        for text, is_exact in [(plain, True), (by_default, False), (by_note, False)]:
            with self.subTest(text):
                output = self.optimised(text.encode(), "--passes=propagate-invariant")
                self.assertEqual(b"exact" in self.text_of(output), is_exact)

    def test_optimising_respects_invariance_without_spelling_it_out(self):
        text = INVARIANT.replace("fmul %x, %x NOTE", "fmul %x, 0.0")
        output = self.text_of(self.optimised(text.encode()))
        self.assertIn(b"fmul", output)
        self.assertNotIn(b"exact", output)


if __name__ == "__main__":
    unittest.main()
