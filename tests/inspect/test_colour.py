"""`burin print` highlights on a terminal, and nowhere else."""

import os
import re
import sys
import unittest
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from harness import CommandTest

TEXT = """
@file = string "a\\x1b[31m.frag"
func @f(%x: f32x2, %p: ptr<u32>) -> u32 {
  %y = fadd %x, 1.5 [exact] !line(@file, 3, 1)
  %z: u32x2 = f2u %y
  loop ^l {
    break_if true, ^l
  }
  return 7
}
"""
ESCAPE = re.compile(r"\x1b\[[\d;]*m")


class Colour(CommandTest):
    def shown(self, *arguments, terminal="xterm", **variables):
        self.write("in.bir", TEXT)
        with mock.patch.dict(os.environ, {"NO_COLOR": ""} | variables):
            return self.on_terminal(*arguments, terminal=terminal).replace("\r\n", "\n")

    def test_colour_is_all_that_it_adds(self):
        shown = self.shown("print", "in.bir")
        self.assertEqual(ESCAPE.sub("", shown), self.burin("print", "in.bir").stdout.decode())

    def test_each_kind_of_token_has_its_own(self):
        shown = self.shown("print", "in.bir")
        tints = {text: tint for tint, text in re.findall(r"\x1b\[([\d;]+)m(.+?)\x1b\[0m", shown)}
        kinds = [
            ["func", "loop", "break_if", "return"],
            ["fadd", "f2u"],
            ["%x", "%y"],
            ["@f", "@file"],
            ["^loop1"],
            ["f32x2", "ptr", "u32"],
            ["1.5", "true", "7"],
            [r'"a\x1b[31m.frag"'],
            ["[exact] !line(@file, 3, 1)"],
        ]
        found = [{tints[text] for text in kind} for kind in kinds]
        self.assertEqual([len(each) for each in found], [1] * len(kinds))
        self.assertEqual(len(set().union(*found)), len(kinds))

    def test_it_can_be_refused(self):
        self.assertNotIn("\x1b", self.shown("print", "in.bir", NO_COLOR="1"))
        self.assertNotIn("\x1b", self.shown("print", "in.bir", terminal="dumb"))

    def test_files_and_pipes_get_none(self):
        self.assertEqual(self.shown("print", "in.bir", "-o", "out.bir"), "")
        self.assertNotIn(b"\x1b", Path("out.bir").read_bytes())
        self.assertNotIn(b"\x1b", self.burin("print", "in.bir").stdout)


if __name__ == "__main__":
    unittest.main()
