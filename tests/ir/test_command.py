"""The binary form as the command reads and writes it."""

import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "support"))

import tools  # noqa: E402

VERTEX = """burin 1
entry_point Vertex, @main, "main", @out
@out: ptr<Output, f32> = var [Location(0)]
func @main() {
  store @out, 0.5
}
"""
FRAGMENT = """burin 1
entry_point Fragment, @main, "main", @in, @out
execution_mode @main, OriginUpperLeft
@in: ptr<Input, f32> = var [Location(0)]
@out: ptr<Output, f32> = var [Location(0)]
func @main() {
  %x = load @in
  store @out, %x
}
"""


class Command(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        (self.folder / "text").mkdir()
        (self.folder / "text/a.vert").write_text(VERTEX)
        (self.folder / "text/a.frag").write_text(FRAGMENT)

    def burin(self, *arguments, stdin=None):
        return tools.run("BURIN", *arguments, cwd=self.folder, stdin=stdin)

    def test_golden_file_prints_as_its_text(self):
        binary = (HERE / "format-1-machine.bin").read_bytes()
        expected = self.burin("print", HERE / "format-1-machine.bir")
        self.assertEqual(self.burin("print", "-", stdin=binary), expected)

    def test_directories_and_linking(self):
        self.burin("opt", "--emit=binary", "--verify", "text", "-o", "binary")
        self.burin("link", "--emit=binary", "binary/a.vert", "binary/a.frag", "-o", "linked")
        self.assertTrue((self.folder / "linked/a.frag").read_bytes().startswith(b"\x89BURIN\r\n"))
        self.assertIn(b", 0.5", self.burin("print", "linked/a.frag"))
        self.burin("opt", "linked", "-o", "spirv")
        tools.run("SPIRV_VAL", self.folder / "spirv/a.frag")

    def test_damage_is_named(self):
        binary = (HERE / "format-1.bin").read_bytes()
        for damaged, message in (
            (binary[:-1], "its header says"),
            (binary.replace(b"\r\n", b"\n"), "copied as text"),
            (binary.replace(b"fadd", b"fmul"), "checksum"),
        ):
            with self.subTest(message), self.assertRaisesRegex(tools.ToolError, message):
                self.burin("print", "-", stdin=damaged)


if __name__ == "__main__":
    unittest.main()
