"""What these tests share: the command in a scratch directory, and GLSL to give it."""

import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS / "cli")]

import harness  # noqa: E402

TARGETS = ("scalar", "vec4")


class LoweringTest(harness.CommandTest):
    def compiled(self, name, source):
        """The stage is the last part of the name before `.spv`."""
        stage = name.split(".")[-2]
        text = "#version 460\n" + source
        return self.write(name, harness.compile_glsl(text, stage, "--target-env", "vulkan1.2"))

    def lowered(self, module, *flags, target="scalar"):
        """Text IR, which the interpreter has found to do what the module does."""
        done = self.burin("lower", f"--target={target}", "--verify", *flags, module, "-o", "-")
        self.assertIn(": same: ", done.stderr)
        return done.stdout.decode()
