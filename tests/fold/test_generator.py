"""The generator refuses definitions that are missing, stray or ill-typed, and says where."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DEFINITIONS = (ROOT / "gen/arithmetic.txt").read_text()
SUBTRACTION = "fsub(a, b) = a - b"
LINE = DEFINITIONS.splitlines().index(SUBTRACTION) + 1


def generate(replacement):
    """The generator's complaint and whether it wrote, with another definition of fsub."""
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "arithmetic.txt"), Path(folder, "out.c")
        source.write_text(DEFINITIONS.replace(SUBTRACTION, replacement))
        command = [sys.executable, "-B", ROOT / "gen/arithmetic_to_c.py"]
        run = subprocess.run(
            [*command, source, ROOT / "src/ir", output], capture_output=True, text=True
        )
        return run.returncode, run.stderr.removeprefix(f"{source}:").strip(), output.exists()


class GeneratorTest(unittest.TestCase):
    def test_accepts_another_way_to_say_it(self):
        self.assertEqual(generate("fsub(a, b) = a + c\n    where c = -b"), (0, "", True))

    def test_refuses_a_missing_definition(self):
        self.assertEqual(generate(""), (1, "1: the operation fsub has no definition", False))

    def test_refuses_faults_at_their_line(self):
        faults = {
            f"fsubtract(a) = a\n{SUBTRACTION}": "fsubtract is no operation with a signature",
            "fadd(a, b) = a + b": "fadd is defined twice",
            "fsub(a) = a": "fsub has 2 operands",
            "fsub(a, b) = a -": "invalid syntax",
            "fsub(a, b) = a - c": "fsub: c is not defined",
            "fsub(a, b) = a - 1": "fsub: a float meets an integer",
            "fsub(a, b) = a - f64(b)": "fsub: floats of different formats meet",
            "fsub(a, b) = a < b": "fsub has the wrong type: a boolean meets a float",
            "fsub(a, b) = fsub(b, a)": "fsub: fsub calls itself",
        }
        for text, message in faults.items():
            with self.subTest(text):
                self.assertEqual(generate(text), (1, f"{LINE}: {message}", False))


if __name__ == "__main__":
    unittest.main()
