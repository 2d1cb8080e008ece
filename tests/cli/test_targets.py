"""`burin targets`, target files, and what `burin lower` makes of each key."""

import json
import unittest
from pathlib import Path

from harness import CommandTest, compile_glsl, disassemble

SHADER = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer B { uint64_t wide[4]; double real[4]; uvec4 words[4]; uint list[]; };
layout(binding = 1) uniform sampler2D maps[4];
void main() {
    uint i = gl_GlobalInvocationID.x & 3;
    uint table[3] = uint[](list[0], list[1], list[2]);
    wide[i] = wide[i] / (i + 1) + 7;
    real[i] = floor(real[i]) * 3;
    words[i] = words[i] / (i + 1) + table[i % 3];
    words[i][i] += uint(pow(textureLod(maps[nonuniformEXT(i)], vec2(0), 0).x, 0.3));
}
"""


class Targets(CommandTest):
    def lowered(self, settings, *flags):
        self.write("in.spv", compile_glsl(SHADER, "comp", "--target-env", "vulkan1.1", "-g"))
        self.write("target.json", json.dumps(settings))
        self.burin("lower", "--target=target.json", *flags, "in.spv", "-o", "out.spv")
        return disassemble(Path("out.spv").read_bytes()).split("OpFunction ", 1)[1]

    def mistake(self, text):
        self.write("target.json", text)
        return self.complaint("lower", "--target=target.json", "in.spv", "-o", "out.spv")

    def test_each_built_in_prints_as_a_file_that_means_the_same(self):
        names = [row.split()[0] for row in self.burin("targets").stdout.decode().splitlines()]
        self.assertLessEqual({"vulkan", "portable"}, set(names))
        for name in names:
            printed = self.burin("targets", name).stdout
            self.write("copy.json", b"\xef\xbb\xbf" + printed.replace(b"\n", b"\r\n"))
            self.assertEqual(self.burin("targets", "copy.json").stdout, printed)

    def test_a_file_of_format_1_keeps_its_meaning(self):
        stored = Path(__file__).with_name("target-1.json")
        printed = json.loads(self.burin("targets", stored).stdout)
        self.assertLessEqual(json.loads(stored.read_text()).items(), printed.items())

    def test_vulkan_is_plain_optimising(self):
        module = Path("in.spv").read_bytes()
        done = self.burin("lower", "--target=vulkan", "-", "-o", "-", stdin=module)
        self.assertEqual(done.stdout, self.optimised(module))

    def test_each_key_takes_its_operation_away(self):
        plain = self.lowered({})
        for settings, gone in (
            ({"base": "portable"}, r"%ulong|%double"),
            ({"integer_widths": [32]}, r"%ulong"),
            ({"float_widths": ["32"]}, r"%double"),
            ({"lacks_int64": ["divide"]}, r"OpUDiv %ulong"),
            ({"lacks_float64": ["floor"]}, r"Floor"),
            ({"integer_division": False}, r"OpU(Div|Mod) %(v4)?uint"),
            ({"burin_target": 1.0, "vector_size": 2.0}, r"OpIAdd %v4uint"),
            ({"indirect": ["storage", "uniform"]}, r"OpVariable %\w+ Function"),
            ({"lacks_built_ins": ["global-id"]}, r"gl_GlobalInvocationID"),
            ({"features": ["no-pow"]}, r"Pow"),
        ):
            with self.subTest(settings):
                self.assertRegex(plain, gone)
                self.assertNotRegex(self.lowered(settings, "--verify"), gone)
        for settings, added in (
            ({"non_uniform": []}, "OpLoopMerge"),
            ({"component_access": []}, "OpSelectionMerge"),
        ):
            with self.subTest(settings):
                self.assertNotIn(added, plain)
                self.assertIn(added, self.lowered(settings, "--verify"))

    def test_an_index_that_must_stay_is_an_error(self):
        self.lowered({})
        message = self.mistake('{"indirect": ["storage", "uniform"], "longest_direct_array": 2}')
        self.assertRegex(message, r"shader.comp:12: cannot lower the dynamic index of load")

    def test_mistakes_name_their_cause(self):
        for text, expected in (
            ('{"integer_width": [32]}', "did you mean 'integer_widths'?"),
            ('{"features": ["saturat"]}', 'did you mean "saturate"?'),
            ('{"integer_widths": [24, 32]}', "chooses from [8, 16, 32, 64]"),
            ('{"integer_widths": 32}', "is a list"),
            ('{"float_widths": [16]}', "must include 32"),
            ('{"integer_division": "no"}', "true or false"),
            ('{"longest_direct_array": -1}', "whole number"),
            ('{"vector_size": 8}', "chooses from [1, 2, 3, 4]"),
            ('{"base": "phone"}', "built-in target"),
            ('{"burin_target": 2}', "later burin"),
            ('{"burin_target": "1"}', "without quotes"),
            ('{"longest_direct_array": 1.5}', "whole number"),
            ('{"features": [],\n}', "line 2: not valid JSON"),
        ):
            with self.subTest(text):
                self.assertIn(expected, self.mistake(text))
                self.assertFalse(Path("out.spv").exists())

    def test_a_target_must_be_given_and_known(self):
        files = ["in.spv", "-o", "out.spv"]
        self.assertIn("--target=", self.complaint("lower", *files, status=2))
        self.assertIn("'portable'?", self.complaint("lower", "--target=portible", *files))
        self.assertIn("cannot read", self.complaint("lower", "--target=none.json", *files))

    def test_a_pass_without_its_state_says_so(self):
        done = self.burin("opt", "--passes=lower-alpha-test", "in.spv", "-o", "out.spv")
        self.assertIn("lower-alpha-test did nothing, since it needs", done.stderr)


if __name__ == "__main__":
    unittest.main()
