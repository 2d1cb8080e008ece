"""Each subcommand's help, and that every example in it works."""

import re
import shlex
import unittest

from harness import LIT, CommandTest, compile_glsl, example

DOUBLE = """#version 450
layout(binding = 0) buffer B { uint data[]; } values;
void main() { values.data[gl_GlobalInvocationID.x] *= 2; }"""


class Help(CommandTest):
    def shown(self, *words):
        return self.burin(*words).stdout.decode()

    def names(self):
        usage = self.shown("--help").partition("Usage:")[2].partition("\n\n")[0]
        return re.findall(r"^  burin (\w+)", usage, re.MULTILINE)

    def test_every_way_of_asking(self):
        for line in ["-h", "help", "nonsense --help"]:
            self.assertEqual(self.shown(*line.split()), self.shown("--help"))
        for line in ["help opt", "opt -h", "opt --nonsense in.spv -h"]:
            self.assertEqual(self.shown(*line.split()), self.shown("opt", "--help"))
        self.assertIn("did you mean 'opt'?", self.complaint("help", "otp", status=2))

    def test_each_is_short_and_its_own(self):
        self.assertLessEqual({"opt", "link", "variants", "verify"}, set(self.names()))
        for name in self.names():
            with self.subTest(name):
                lines = self.shown(name, "--help").splitlines()
                self.assertEqual(lines[1].split()[:2], ["burin", name])
                self.assertLessEqual(len(lines), 50)
                self.assertLessEqual(max(map(len, lines)), 100)
        self.assertIn("--trials", self.shown("verify", "--help"))
        self.assertNotIn("--trials", self.shown("opt", "--help"))

    def test_examples_work(self):
        """They run in order, so that one may use what an earlier one wrote."""
        self.write("shader.spv", example())
        self.write("shaders/a.spv", example())
        self.write("lit.spv", compile_glsl(LIT, "frag"))
        self.write("lit.json", '[{"LIGHTS": 0}, {"LIGHTS": 2}]')
        self.write("double.comp.spv", compile_glsl(DOUBLE, "comp"))
        for stage in ("vert", "frag"):
            self.write(f"mesh.{stage}.spv", compile_glsl("#version 450\nvoid main() {}", stage))
        for words in [["--help"], *([name, "--help"] for name in self.names())]:
            examples = self.shown(*words).split("Examples:")[1]
            lines = re.findall(r"^  burin (.*)", examples, re.MULTILINE)
            self.assertTrue(lines)
            for line in lines:
                with self.subTest(line):
                    self.burin(*shlex.split(line))


if __name__ == "__main__":
    unittest.main()
