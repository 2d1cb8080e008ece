"""The prover refutes what is false, says how it checked what is true, and keeps its verdicts."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


def prove(*arguments):
    python = os.environ.get("PROVER_PYTHON", "/usr/bin/python3")
    library = os.environ.get("EVALUATE_MANY", "build/src/libevaluate_many.so")
    command = [python, "-B", ROOT / "gen/prove.py", "--list", "--library", library, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


class Prover(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.rules = Path(scratch.name) / "some.rules"
        self.cache = Path(scratch.name) / "proofs.json"

    def check(self, text):
        self.rules.write_text(text)
        return prove("--cache", self.cache, self.rules)

    def test_false_claims_get_counterexamples(self):
        done = prove(ROOT / "rules/common.rules", HERE / "false.rules")
        self.assertEqual(done.returncode, 1, done.stderr)
        _, *verdicts, summary = done.stdout.splitlines()
        for verdict in verdicts:
            self.assertRegex(verdict, r":\d+: \S+ is false.*: with \w+ = .*the pattern gives")
        names = set(re.findall(r"^ *\(rule (\S+)", (HERE / "false.rules").read_text(), re.M))
        self.assertEqual({verdict.split()[1].split("/")[0] for verdict in verdicts}, names)
        self.assertIn(f"{len(verdicts)} false", summary)

    def test_the_counterexample_is_one(self):
        done = self.check("(rule add-zero (fadd a 0.0) => a :float no-flush)")
        self.assertIn("with a = -0.0, the pattern gives 0.0, but the replacement -0.0", done.stdout)

    def test_each_kind_of_check_is_reported_as_itself(self):
        done = self.check("""
            (rule bits (isub a a) => 0)
            (rule reals (fsub (fadd a b) b) => a :float rounding)
            (rule samples (exp2 (log2 a)) => a :float rounding)
        """)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("bits is proved bit-precisely", done.stdout)
        self.assertIn("reals is proved over the reals", done.stdout)
        self.assertIn("samples is tested", done.stdout)

    def test_a_rule_that_no_sample_reaches_is_unchecked(self):
        done = self.check(
            "(rule rare (pow a (const c)) => a :bits 32 :if (feq c 1234.5) :float rounding)"
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn("rare is unchecked", done.stdout)

    def test_only_what_changed_is_checked_again(self):
        rules = "(rule one (isub a a) => 0) (rule two (iadd a 0) => a)"
        self.assertIn("checking 2 of 2", self.check(rules).stdout)
        self.assertIn("checking 0 of 2", self.check(f"\n;; Moved.\n{rules}").stdout)
        for _ in range(2):
            done = self.check(rules.replace("a 0", "a 1"))
            self.assertIn("checking 1 of 2", done.stdout)
            self.assertEqual(done.returncode, 1)
        self.cache.write_text('{"cut short')
        self.assertIn("checking 2 of 2", self.check(rules).stdout)


if __name__ == "__main__":
    unittest.main()
