"""check.py finds no fault in what -O writes, and does find faults."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import tools

ROOT = Path(__file__).resolve().parents[2]
LOOPS = Path(__file__).with_name("loops.comp")
SPELLINGS = Path(__file__).with_name("spellings.comp")


class Translators(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.all, cls.only_loops = cls.scratch / "all", cls.scratch / "loops"
        cls.all.mkdir()
        cls.only_loops.mkdir()
        for source in (LOOPS, SPELLINGS, ROOT / "examples/lights.frag"):
            tools.run("GLSLANG", "-V", source, "-o", cls.all / f"{source.name}.spv")
        cls.loops = Path(shutil.copy(cls.all / "loops.comp.spv", cls.only_loops))

    def check(self, folder, *options, status):
        script = Path(__file__).with_name("check.py")
        done = subprocess.run(
            [sys.executable, script, folder, "--jobs=1", *options], capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def stand_in(self, script):
        """A program that is run as `burin opt -O IN -o OUT`."""
        path = self.scratch / self._testMethodName
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return f"--burin={path}"

    def test_optimised_modules_translate(self):
        said = self.check(self.all, status=0)
        for check in ("GLSL", "HLSL", "MSL", "GLSL compiles", "reflection"):
            self.assertRegex(said, rf"(?m)^{check} +holds for 3 of 3 modules$")
        self.assertRegex(said, r"(?m)^for loops +holds for ([23]) of \1 modules$")

    def test_shaped_loops_compute_the_same(self):
        output = self.scratch / "shaped.spv"
        tools.optimise("-O", self.loops, output)
        tools.validate(output)
        for data, expected in (
            ([1, 2, 3, 0, 0, 0, 0, 4, 7, 0, 42], [10 + 700 + 4000, 99]),
            ([9, 8, 5, 3, 1, 1, 1, 1, 7, 1, 3], [22 + 300 + 16000, 2 + 8 * 3]),
        ):
            for module in (self.loops, output):
                binding = "Data=" + json.dumps({"data": data})
                shown = tools.run("BURIN", "run", module, "--bind", binding).decode()
                self.assertEqual([int(line.split()[-1]) for line in shown.splitlines()], expected)

    def test_a_loop_that_came_with_phis_keeps_them(self):
        text = tools.run("BURIN", "print", "-O", self.loops).decode()
        self.assertNotIn("= var\n", text)
        marked = "".join(
            line.replace(" {\n", " [has_phis] {\n") if "loop ^" in line else line
            for line in text.splitlines(keepends=True)
        )
        with_phis, again = self.scratch / "phis.spv", self.scratch / "again.spv"
        tools.run("BURIN", "opt", "--passes=", "-", "-o", with_phis, stdin=marked.encode())
        tools.optimise("--passes=", with_phis, again)
        self.assertNotRegex(tools.disassemble(again), "OpVariable .* Function")
        said = self.check(self.only_loops, self.stand_in(f'cp "{again}" "$5"'), status=1)
        self.assertIn("for loops: 3 loops are not `for`, where 0 were not", said)

    def test_a_changed_interface_is_a_fault(self):
        said = self.check(self.only_loops, "--flags=--trim", status=1)
        self.assertIn("loops.comp.spv: reflection: ssbos changed", said)

    def test_a_module_that_no_longer_translates_is_a_fault(self):
        said = self.check(self.all, "--sample=1", self.stand_in('head -c 99 "$3" >"$5"'), status=1)
        for check in ("GLSL", "HLSL", "MSL", "GLSL compiles"):
            self.assertRegex(said, rf"(?m)^{check} +holds for 0 of 1 modules$")


if __name__ == "__main__":
    unittest.main()
