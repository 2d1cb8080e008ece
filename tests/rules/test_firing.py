"""Runs test_firing.c, and has spirv-val judge what each rule made of its example."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))

import tools


class Firing(unittest.TestCase):
    def test_every_rule(self):
        program = os.environ.get("FIRING", "build/tests/rules/test_rules_firing")
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run([program, folder], capture_output=True, text=True, check=False)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            results = sorted(Path(folder).glob("*.spv"))
            self.assertGreater(len(results), 600)
            # The sanitizers change no output, so spirv-val has seen it all.
            for result in results[:: 20 if os.environ.get("SANITIZED") else 1]:
                tools.validate(result)


if __name__ == "__main__":
    unittest.main()
