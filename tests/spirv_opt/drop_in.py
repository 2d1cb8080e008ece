"""Runs burin-spirv-opt and spirv-opt on the shaders in shaders/."""

import functools
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "support"))

import tools  # noqa: E402

INTERNAL = os.path.abspath(os.environ.get("DROP_IN", "build/burin-spirv-opt"))
THEIRS = os.environ.get("SPIRV_OPT", "spirv-opt")


@functools.cache
def module(name, *flags):
    source = HERE / "shaders" / name
    if source.suffix == ".spvasm":
        return tools.run("SPIRV_AS", "--target-env", "vulkan1.0", source, "-o", "-")
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "module.spv"
        tools.run("GLSLANG", "-V", *flags, source, "-o", output)
        return output.read_bytes()


def listing(binary):
    """The disassembly of a module, which must be valid."""
    tools.run("SPIRV_VAL", "-", stdin=binary)
    return tools.run("SPIRV_DIS", "--no-color", "--no-indent", "-", stdin=binary).decode()


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, *arguments, program=INTERNAL, stdin=b""):
        command = [program, *map(str, arguments)]
        return subprocess.run(
            command, input=stdin, cwd=self.folder, capture_output=True, timeout=300, check=False
        )

    def optimised(self, binary, *flags, program=INTERNAL):
        done = self.call(*flags, "-o", "-", program=program, stdin=binary)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout
