"""`burin opt --rule-stats`."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

MODULE = """burin 1
func @f(%a: u32, %b: u32) -> u32 {
  %x = iadd %a, 0
  %y = iadd %b, 0
  %z = imul %x, 8
  %r = ixor %z, %y
  return %r
}
"""


class RuleStats(unittest.TestCase):
    def rows(self, *flags):
        with tempfile.TemporaryDirectory() as folder:
            for name in "abc":
                Path(folder, f"{name}.bir").write_text(MODULE)
            command = [os.environ.get("BURIN", "build/burin"), "opt", *flags, folder, "-o", folder]
            done = subprocess.run(command, capture_output=True, text=True, check=True)
        return [line.split() for line in done.stderr.splitlines() if "modules done" not in line]

    def test_firings_are_summed_over_modules_and_threads(self):
        expected = [
            ["rule", "firings", "modules"],
            ["neutral/iadd", "6", "3"],
            ["multiply-by-pow2", "3", "3"],
            ["total", "9"],
        ]
        self.assertEqual(self.rows("--rule-stats", "-j2"), expected)

    def test_none_fired(self):
        self.assertEqual(self.rows("--rule-stats", "--passes=dce")[1:], [["total", "0"]])

    def test_silent_unless_asked(self):
        self.assertEqual(self.rows(), [])


if __name__ == "__main__":
    unittest.main()
