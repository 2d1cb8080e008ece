"""Runs the cases in the .bir files beside this one: `test_passes.py -k cse` picks cse.bir.

Lines of `; ----` divide a file into cases. What stands before the first is shared by them all.

    ; RUN: a,b(limit=2)   the passes; without this line, the one that the file is named after
    ; THEN: simplify      passes that follow in any case, to make the result easy to read
    ; FLAGS: --trim       more flags for `burin opt`
    ; CHECK: ...          FileCheck's patterns, which must fail when the last pass is left out
    ; UNCHANGED           in place of patterns: a near miss, which the last pass must leave alone
    ; LINK: {...}         `burin link` takes the entry points, with this state, in place of `opt`
    ; NOT-SPIRV           the case is not meant to be written as SPIR-V

The result of any other case is also written as SPIR-V, which must pass spirv-val.
"""

import json
import re
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "support"))

import tools  # noqa: E402


def directive(text, name, otherwise):
    found = re.findall(rf"^; {name}: *(.*)$", text, re.MULTILINE)
    return found[-1] if found else otherwise


def cases_in(path):
    """Each case's first line, and its whole text."""
    shared, *cases = re.split(r"^; ----.*\n", path.read_text(), flags=re.MULTILINE)
    return [(case.partition("\n")[0], shared + case) for case in cases or [""]]


def without_last(passes):
    return ",".join(re.findall(r"[\w-]+(?:\([^)]*\))?", passes)[:-1])


class Passes(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.source = Path(scratch.name) / "case.bir"

    def linked(self, arguments, state):
        """The stages, in the order of the pipeline."""
        state_file = self.source.with_suffix(".json")
        state_file.write_text(state)
        flags = ["--json", f"--state={state_file}", "-o", self.source.parent / "linked"]
        report = json.loads(tools.run("BURIN", "link", *arguments, *flags))
        return [Path(stage["file"]).read_bytes() for stage in report["stages"]]

    def optimised(self, passes, form):
        """One module, unless the case is linked."""
        text = self.source.read_text()
        flags = directive(text, "FLAGS", "").split()
        passes = ",".join(filter(None, [passes, directive(text, "THEN", "")]))
        arguments = [f"--passes={passes}", f"--emit={form}", *flags, self.source]
        if state := directive(text, "LINK", None):
            return self.linked(arguments, state)
        return [tools.run("BURIN", "opt", *arguments, "-o", "-")]

    def check_patterns(self, output):
        try:
            tools.run("FILECHECK", "--dump-input=never", self.source, stdin=output)
        except tools.ToolError as error:
            raise tools.ToolError(f"{error}\n{output.decode()}") from None

    def check_case(self, text, name):
        self.source.write_text(text)
        passes = directive(text, "RUN", name)
        after = b"".join(self.optimised(passes, "text"))
        before = b"".join(self.optimised(without_last(passes), "text"))
        if re.search("^; UNCHANGED", text, re.MULTILINE):
            self.assertEqual(before.decode(), after.decode())
        else:
            self.check_patterns(after)
            with self.assertRaises(tools.ToolError, msg="the patterns hold without the pass"):
                self.check_patterns(before)
        if "\n; NOT-SPIRV" not in text:
            for module in self.optimised(passes, "spirv"):
                tools.run("SPIRV_VAL", "-", stdin=module)

    def check_file(self, path):
        for title, text in cases_in(path):
            with self.subTest(title):
                self.check_case(text, path.stem)


def add_test(path):
    setattr(Passes, f"test_{path.stem.replace('-', '_')}", lambda self: self.check_file(path))


for file in HERE.glob("*.bir"):
    add_test(file)

if __name__ == "__main__":
    unittest.main()
