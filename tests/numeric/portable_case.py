"""What the tests of `burin lower --target=portable` share."""

import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import tools

ARITHMETIC = r"OpCapability (Int8|Int16|Int64|Float16|Float64)\b"
HEADER = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
"""


class PortableCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.module, self.output = self.folder / "in.spv", self.folder / "out.spv"

    def compile(self, source, *flags):
        tools.run("GLSLANG", "-V", *flags, source.name, "-o", self.module, cwd=source.parent)

    def write(self, text, stage="comp", flags=("-g",)):
        source = self.folder / f"shader.{stage}"
        source.write_text(HEADER + text)
        self.compile(source, *flags)

    def lower(self, *flags):
        tools.run("BURIN", "lower", "--target=portable", *flags, self.module, "-o", self.output)
        tools.validate(self.output)
        text = tools.disassemble(self.output)
        self.assertNotRegex(text, ARITHMETIC)
        return text

    def results(self, module, given, size, *flags):
        """Runs it on the bytes of the block From, and returns those of the block To."""
        source, result = self.folder / "from.bin", self.folder / "to.bin"
        source.write_bytes(given)
        result.write_bytes(bytes(size))
        files = ["--bind", f"From={source}"] if given else []
        files += ["--bind", f"To={result}", "--save", f"To={result}"]
        tools.run("BURIN", "run", module, *files, *flags)
        return result.read_bytes()
