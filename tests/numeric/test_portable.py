"""Whole shaders through `burin lower --target=portable`: what goes, what stays, what is refused."""

import re
import subprocess
import unittest
from pathlib import Path

from portable_case import ARITHMETIC, PortableCase, tools

HERE = Path(__file__).resolve().parent
SHADERS = HERE / "shaders"
BUFFER = "layout(binding = 0) buffer B { uint64_t wide; uint word; };\n"


class Portable(PortableCase):
    def refusal(self):
        with self.assertRaises(tools.ToolError) as caught:
            self.lower()
        self.assertFalse(self.output.exists())
        return str(caught.exception)

    def test_types_go_and_behaviour_stays(self):
        for source in sorted(SHADERS.iterdir()):
            for environment in ("vulkan1.1", "vulkan1.3"):
                with self.subTest(source.name, environment=environment):
                    self.compile(source, "--target-env", environment)
                    self.assertRegex(tools.disassemble(self.module), ARITHMETIC)
                    self.lower()
                    tools.run("BURIN", "verify", self.module, self.output)

    def test_each_type_can_go_alone_and_before_optimising(self):
        for source in sorted(SHADERS.iterdir()):
            self.compile(source, "--target-env", "vulkan1.2")
            for passes, gone in (
                ("lower-int64", "Int64"),
                ("lower-fp64(soft)", "Float64"),
                ("lower-bit-size(widths=i8)", "Int8"),
                ("lower-bit-size(widths=i16)", "Int16"),
                ("lower-bit-size(widths=f16)", "Float16"),
            ):
                with self.subTest(source.name, passes=passes):
                    tools.optimise(f"--passes={passes}", self.module, self.output)
                    tools.validate(self.output)
                    self.assertNotIn(f"OpCapability {gone}\n", tools.disassemble(self.output))
                    tools.run("BURIN", "verify", "--trials=2", self.module, self.output)

    def test_members_keep_their_offsets(self):
        self.write(
            "layout(binding = 0) uniform U { float first; dvec3 vector; double tail; };\n"
            "layout(binding = 1) buffer B { uint8_t byte; double sum; };\n"
            "void main() { sum = vector.z + tail; byte += uint8_t(first); }"
        )
        text = self.lower()
        for block, offsets in (("U", [0, 32, 40, 48, 56]), ("B", [0, 8])):
            found = re.findall(rf"OpMemberDecorate %{block} \d+ Offset (\d+)", text)
            self.assertEqual(list(map(int, found)), offsets)
        self.assertIn("OpTypeInt 8", text)

    def test_a_wide_atomic_is_named_with_its_line(self):
        self.write(BUFFER + "void main() {\natomicAdd(wide, 1ul);\n}")
        self.assertRegex(self.refusal(), r"shader.comp:6: .* 64-bit integers of atomic_iadd")

    def test_an_atomic_beside_a_wide_member_stays(self):
        self.write(BUFFER + "void main() { wide = atomicAdd(word, 1u); }")
        self.assertIn("OpAtomicIAdd", self.lower())

    def test_the_pass_alone_warns_and_keeps_the_type(self):
        self.write(BUFFER + "void main() { atomicAdd(wide, wide * word); }")
        command = [tools.path_of("BURIN"), "opt", "--passes=lower-int64", self.module]
        done = subprocess.run([*command, "-o", self.output], capture_output=True, check=True)
        self.assertIn(b"lower-int64 did only part of its work", done.stderr)
        tools.validate(self.output)

    def test_a_wide_specialisation_constant_must_be_fixed(self):
        constant = "layout(constant_id = 3) const uint64_t big = 5ul;\n"
        self.write(BUFFER + constant + "void main() { wide *= big; }")
        self.assertIn("specialisation constant", self.refusal())
        self.assertNotRegex(self.lower("--set", "big=9"), ARITHMETIC)

    def test_one_that_nothing_uses_goes(self):
        constant = "layout(constant_id = 3) const uint64_t big = 5ul;\n"
        self.write(BUFFER + constant + "void main() { wide *= 3ul; }")
        self.assertNotIn("SpecId", self.lower())

    def test_debug_info_stays_valid(self):
        for source in sorted(SHADERS.iterdir()):
            for flag in ("-g", "-gV"):
                # Debian 12's glslang cannot describe a buffer reference.
                if flag == "-gV" and "buffer_reference" in source.read_text():
                    continue
                with self.subTest(source.name, flag=flag):
                    self.compile(source, flag, "--target-env", "vulkan1.2")
                    self.lower()

    def test_a_wide_input_is_refused(self):
        self.write(
            "layout(location = 0) in double x;\nvoid main() { gl_Position.x = float(x); }", "vert"
        )
        self.assertIn("doubles of var 'x': an input or output", self.refusal())


if __name__ == "__main__":
    unittest.main()
