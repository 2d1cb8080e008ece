"""A fault in a .rules file stops the build, with its file and line."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMPILER = Path(__file__).resolve().parents[2] / "gen/rules_to_c.py"

SOUND = "(rule add-nothing (iadd a 0) => a)\n(rule small (iand a (const c)) => c :if (ieq c 0))\n"

# Each stands on line 3, after SOUND.
FAULTS = {
    "(rule r (fadd a 0) => a)": "an integer meets a float",
    "(rule r (ieq a b) => a)": "a boolean meets an integer",
    "(rule r (iadd a:16 b:32) => a)": "32 meets 16",
    "(rule r (ineg a) => b)": "b is not in the pattern",
    "(rule r (ineg a b) => a)": "ineg takes 1",
    "(rule r (negate a) => a)": "there is no operation negate",
    "(rule r (ieq (iand a 0x80000000) 0) => (sge a 0))": "0x80000000 does not fit i8",
    "(rule r (fmul a 0.1) => a)": "0.1 does not fit f16",
    "(rule r (iadd a {N +}) => a)": "a number cannot be read",
    "(rule r (ineg a) => (u2u (u2u a)) :target bfe)": "nothing decides the type",
    "(rule r (iadd 0 b) => b)": "r is a duplicate of add-nothing (",
    "(rule r (iadd a 0) => a :bits 32 :target bfe)": "r is a duplicate of add-nothing",
    "(rule r (iadd (ineg a) 0) => (iadd (inot a) 1))": "r is shadowed by add-nothing",
    "(rule add-nothing (isub a 0) => a)": "add-nothing is also the name of",
    "(rule r (isub a b) => a :if (ieq b 0))": ":if may test only constants",
    "(rule r (isub a b) => (iadd a (ineg b)))": "it adds instructions",
    "(rule r (ine a 0) => (i2b a))": "an operation that SPIR-V lacks",
    "(rule r (sin a) => a :bits 64)": "no width at which it could fire",
    "(rule r (fneg a) => a :float fast)": "fast is no freedom",
    "(rule r (fneg a) => a :target quick)": "quick is no feature",
    "(rule r (fneg a) => a :flaot no-nan)": ":flaot is no clause",
    "(rule r (fneg a) a)": "expected (rule NAME",
    "(rule r (fneg a) => a": "this ( has no partner",
    "(for (op one) (iadd) (rule r (op a one) => a))": "should give 2 values",
    "(define (f a) (f a)) (rule r (ineg (f a)) => a)": "f is defined by itself",
}


def compile_rules(text):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "some.rules").write_bytes(text.encode())
        command = [sys.executable, "-B", COMPILER, "out.c", "some.rules"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        return done, "".join(path.read_text() for path in Path(folder).glob("*.c")) or None


class Compiler(unittest.TestCase):
    def test_faults(self):
        for text, message in FAULTS.items():
            with self.subTest(text):
                done, output = compile_rules(SOUND + text)
                self.assertEqual((done.returncode, output), (1, None))
                self.assertRegex(done.stderr, r"^some.rules:3: [^\n]*\n$")
                self.assertIn(message, done.stderr)

    def test_rules_that_differ_in_reach_may_stand_together(self):
        done, output = compile_rules("""
            (rule narrow (isub a 1) => (iadd a -1) :bits 16)
            (rule wide (isub a 1) => (iadd a -1) :bits 32)
            (rule free (fadd a 0.0) => a :float no-signed-zero)
            (rule other-zero (fadd a -0.0) => a)
        """)
        self.assertEqual(done.stderr, "")
        self.assertIn("burin_rule_count = 4;", output)

    def test_families_and_orders_of_operands(self):
        _, output = compile_rules(
            "(for op (iadd isub) (for k (range 1 3) (rule r (op a {8 * k}) => a)))"
        )
        self.assertIn('"r/isub/2"', output)
        self.assertIn("burin_rule_count = 4;", output)
        self.assertIn("burin_variant_count = 6;", output)

    def test_a_file_saved_on_windows(self):
        saved = "\ufeff" + SOUND.replace("\n", "\r\n").replace(" =>", "\t=>")
        self.assertIn("add-nothing", compile_rules(saved)[1])
        self.assertEqual(compile_rules(saved)[1], compile_rules(SOUND)[1])


if __name__ == "__main__":
    unittest.main()
