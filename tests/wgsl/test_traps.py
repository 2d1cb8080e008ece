"""Translates each case of traps.py under --verify, and reads the text."""

import tempfile
import unittest
from pathlib import Path

import traps
from traps import tools


class Traps(unittest.TestCase):
    def check_case(self, case, folder):
        source, module, flags = case.build(folder)
        command = ["BURIN", "translate", "--to=wgsl", *flags, module, "-o", "-"]
        if expected := case.directive("ERROR"):
            with self.assertRaises(tools.ToolError) as refusal:
                tools.run(*command)
            self.assertIn(expected, str(refusal.exception))
            self.assertIn("exit 1 ", str(refusal.exception))
            return
        text = tools.run(*command, "--verify")
        try:
            tools.run("FILECHECK", "--dump-input=never", source, stdin=text)
        except tools.ToolError as error:
            raise tools.ToolError(f"{error}\n{text.decode()}") from None

    def check_file(self, path):
        for case in traps.cases_in(path):
            with self.subTest(case.title), tempfile.TemporaryDirectory() as folder:
                self.check_case(case, Path(folder))


def add_test(path):
    setattr(Traps, f"test_{path.name.replace('.', '_')}", lambda self: self.check_file(path))


for file in traps.files():
    add_test(file)

if __name__ == "__main__":
    unittest.main()
