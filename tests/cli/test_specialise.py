"""--set and --freeze."""

import re
import unittest
from pathlib import Path

from harness import CommandTest, compile_glsl, disassemble

FILTER = (Path(__file__).parents[1] / "api/shaders/specialisable.comp").read_text()

WIDTHS = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int8_t TINY = int8_t(1);
layout(constant_id = 1) const uint64_t HUGE = 1ul;
layout(constant_id = 2) const double FINE = 1.0;
layout(constant_id = 3) const uint WORD = 1u;
layout(binding = 0) buffer Out { int tiny; uint64_t huge; double fine; uint word; };
void main() { tiny = TINY; huge = HUGE; fine = FINE; word = WORD; }
"""

# A shorter length puts the index out of range, as it may be in code that does not run.
LENGTHS = """spirv 1.4
@n: u32 = spec_const 4 [SpecId(0)]
func @pick(%given: array<f32, @n>) -> f32 {
  %far = extract %given, 3
  return %far
}
"""


class Specialise(CommandTest):
    def setUp(self):
        super().setUp()
        self.module = compile_glsl(FILTER, "comp")

    def listing(self, *flags, module=None):
        return disassemble(self.optimised(module or self.module, *flags))

    def refusal(self, *flags, module=None, status=1):
        stdin = module or self.module
        return self.complaint("opt", *flags, "-", "-o", "-", stdin=stdin, status=status)

    def test_without_them_every_id_stays(self):
        listing = self.listing()
        for number in range(4):
            self.assertIn(f"SpecId {number}", listing)

    def test_a_subset_is_fixed_by_id_or_name(self):
        listing = self.listing("--set", "TAPS=5", "--set=2=true")
        self.assertNotRegex(listing, "SpecId [12]")
        self.assertIn("SpecId 0", listing)
        self.assertIn("SpecId 3", listing)
        self.assertRegex(
            listing, r"OpTypeArray %float %int_5|OpSpecConstantOp %uint IAdd %\w+ %uint_5"
        )

    def test_lengths_and_the_workgroup_follow(self):
        listing = self.listing("--set", "0=32", "--freeze")
        self.assertNotIn("OpSpec", listing)
        self.assertIn("LocalSize 32 1 1", listing)
        self.assertIn("OpTypeArray %float %uint_35", listing)

    def test_they_work_with_no_passes(self):
        listing = self.listing("--passes=", "--freeze")
        self.assertNotIn("OpSpec", listing)
        self.assertIn("OpLoopMerge", listing)

    def test_behaviour_is_that_of_the_constants_given_at_run_time(self):
        settings = ["--set", "0=4", "--set", "TAPS=2", "--set", "DOUBLED=true", "--set", "GAIN=3"]
        self.write("open.spv", self.module)
        self.write("fixed.spv", self.optimised(self.module, *settings))
        samples = ["--bind", "Samples=[8,16,32,64]"]
        expected = self.burin("run", "open.spv", *samples, *settings).stdout
        self.assertEqual(re.findall(rb"= (\S+)", expected), [b"48.0", b"96.0", b"192.0", b"204.0"])
        self.assertEqual(self.burin("run", "fixed.spv", *samples).stdout, expected)

    def test_values_as_people_type_them(self):
        plain = self.optimised(self.module, "--set=TAPS=16", "--set=2=true", "--set=GAIN=0.5")
        for taps, doubled, gain in [
            ("0x10", "1", "5e-1"),
            (" +16", "True", "0.5f"),
            ("16u", "TRUE", ".5"),
        ]:
            flags = [f"--set=TAPS ={taps}", f"--set=2={doubled}", f"--set=GAIN={gain}"]
            with self.subTest(flags):
                self.assertEqual(self.optimised(self.module, *flags), plain)

    def test_every_width(self):
        module = compile_glsl(WIDTHS, "comp")
        flags = ["--set=TINY=-128", "--set=HUGE=18446744073709551615", "--set=FINE=0.1"]
        listing = self.listing(*flags, module=module)
        for value in ["%int -128", "%ulong 18446744073709551615", "%double 0.1000000000000000"]:
            self.assertIn(f"OpConstant {value}", listing)
        for wrong in [
            "TINY=128",
            "TINY=-129",
            "HUGE=18446744073709551616",
            "WORD=-1",
            "FINE=1e999",
        ]:
            with self.subTest(wrong):
                self.assertIn("is no value for", self.refusal("--set", wrong, module=module))

    def test_mistakes_list_the_constants(self):
        for setting, cause in {
            "7=1": "no specialisation constant has the id 7",
            "taps=1": "no specialisation constant is called 'taps'",
            "TAPS=1.5": "'1.5' is no value for specialisation constant 1 TAPS (i32)",
            "DOUBLED=2": "'2' is no value",
            "GAIN=1,5": "'1,5' is no value",
        }.items():
            with self.subTest(setting):
                message = self.refusal("--set", setting)
                self.assertIn(cause, message)
                self.assertIn("1 TAPS (i32), 2 DOUBLED (bool), 3 GAIN (f32)", message)
        self.assertIn(
            "the module has none", self.complaint("opt", "--set=1=1", "in.spv", "-o", "x")
        )
        self.assertIn("takes ID=VALUE", self.refusal("--set", "TAPS", status=2))

    def test_values_that_make_no_module_are_refused(self):
        self.assertIn("length must be at least 1", self.refusal("--set", "TAPS=-1"))
        self.assertIn("workgroup's size 0", self.refusal("--set", "0=0", "--freeze"))

    def test_an_empty_array_keeps_one_element(self):
        self.assertIn("OpTypeArray %float %int_1", self.listing("--passes=", "--set", "TAPS=0"))

    def test_an_index_past_the_new_length_is_undefined(self):
        listing = self.listing("--passes=", "--set", "0=2", module=LENGTHS.encode())
        self.assertIn("OpUndef %float", listing)


if __name__ == "__main__":
    unittest.main()
