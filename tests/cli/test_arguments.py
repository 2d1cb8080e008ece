"""The version, the list of passes, and mistakes on the command line."""

import os
import unittest

from harness import CommandTest, example, files_under

CATALOGUE = """lower-returns inline globals-to-locals lower-initializers lower-copies
    split-struct-vars split-array-vars opt-deref vars-to-ssa copy-prop constant-fold cse remove-phis
    dead-cf opt-undef dce remove-dead-vars propagate-invariant"""

# What must have run before a pass.
FIRST = {
    "lower-io": "assign-io-locations,",
    "lower-explicit-io": "explicit-layout,",
    **dict.fromkeys(["lower-blend", "built-ins-to-varyings"], "assign-io-locations,lower-io,"),
    **dict.fromkeys(
        ["fold-io-offsets", "lower-vertex-fetch", "lower-color-export", "lower-fs-intrinsics"],
        "assign-io-locations,lower-io,",
    ),
    **dict.fromkeys(
        ["lower-interpolation", "shadow-outputs", "split-patch-function"],
        "assign-io-locations,lower-io,",
    ),
    **dict.fromkeys(
        [
            "lower-global-access",
            "fold-offsets",
            "hoist-uniform-loads",
            "legalize-accesses",
            "merge-accesses",
            "reassociate-offsets",
        ],
        "explicit-layout,lower-explicit-io,",
    ),
}


class Questions(CommandTest):
    def test_version(self):
        shown = self.burin("--version").stdout.decode()
        self.assertEqual(shown, f"burin {os.environ['BURIN_VERSION']}\n")

    def test_passes_come_one_a_line_and_each_runs(self):
        rows = [line.split(None, 1) for line in self.burin("passes").stdout.decode().splitlines()]
        names = [name for name, _summary in rows]
        self.assertEqual(len(names), len(set(names)))
        self.assertLessEqual(set(CATALOGUE.split()), set(names))
        for name, summary in rows:
            with self.subTest(name):
                form = "text" if summary.startswith("machine:") else "spirv"
                passes = f"--passes={FIRST.get(name, '')}{name}"
                self.assertTrue(self.burin("opt", passes, f"--emit={form}", "in.spv", "-o-").stdout)

    def test_full_standard_output_is_a_failure(self):
        with open("/dev/full", "wb") as full:
            self.assertIn("<stdout>: cannot write", self.complaint("passes", stdout=full))


class Spellings(CommandTest):
    def test_flags_come_in_any_order_and_form(self):
        expected = self.optimised(example(), "--passes=inline,dce")
        for line in [
            "--passes=inline,dce in.spv -o out.spv",
            "-o out.spv in.spv --passes inline,dce",
            "in.spv -j4 -oout.spv --passes=inline,dce --emit=spirv",
            "-j 4 --passes=inline,dce -o out.spv -j 4 -- in.spv",
        ]:
            with self.subTest(line):
                self.burin("opt", *line.split())
                self.assert_holds("out.spv", expected)
                os.remove("out.spv")

    def test_input_may_begin_with_a_dash_after_two(self):
        self.write("--help", example())
        self.assertEqual(self.burin("print", "--", "--help").stdout, self.text_of(example()))


class Mistakes(CommandTest):
    def test_each_is_explained_and_touches_nothing(self):
        for line, expected in {
            "": "no command",
            "otp in.spv -o out": "unknown command 'otp'; did you mean 'opt'?",
            "engrave": "unknown command 'engrave'; 'burin --help' lists them",
            "in.spv -o out": "a command must come before 'in.spv'",
            "passes dce": "takes no arguments",
            "print": "no input",
            "opt -o out": "no input",
            "opt in.spv": "no output",
            "opt in.spv -o": "-o needs a value",
            "opt in.spv -o --trim": "-o needs a value",
            "print in.spv b.spv": "two inputs, 'in.spv' and 'b.spv'",
            "opt in.spv b.spv -o -": "several inputs need '-o DIRECTORY'",
            "opt in.spv - -o out": "cannot be one of several",
            "opt in.spv -o out --array-name=a": "needs --emit=c",
            "opt in.spv -o out --emit=c --array-name=a-b": "takes a C identifier",
            "opt in.spv -o out --emit=text --canonicalize-ids": "numbers the ids of SPIR-V",
            "variants in.spv -o out": "takes a module and a list",
            "opt in.spv -o out -o other": "-o is given twice",
            "opt in.spv -o out --strip-debgu": "did you mean '--strip-debug'?",
            "opt in.spv -o out --strip": "did you mean '--strip-debug'?",
            "opt in.spv -o out --pases=dce": "unknown flag '--pases'; did you mean '--passes'?",
            "opt in.spv -o out -O3": "unknown flag '-O3'; did you mean '-O'?",
            "opt in.spv -o out --loop-unroll": "'burin opt --help' lists them",
            "opt in.spv -o out --trim=yes": "--trim takes no value",
            "opt in.spv -o out -O -Os": "only one of",
            "link in.spv -o out -O --passes=dce": "only one of",
            "opt in.spv -o out --passes=dce --passes=cse": "--passes is given twice",
            "opt in.spv -o out --passes=dce,inlien": "pass 'inlien'; did you mean 'inline'?",
            "opt in.spv -o out --passes=vars_to_ssa": "did you mean 'vars-to-ssa'?",
            "opt in.spv -o out --passes=polish": "unknown pass 'polish'; 'burin passes' lists them",
            "opt missing.spv -o out --passes=polish": "unknown pass",
            "opt in.spv -o out --passes=dce,": "a comma with no pass",
            "opt in.spv -o out --passes=" + "x" * 20000: "unknown pass",
            "opt in.spv -o out --print-after=dec": "did you mean 'dce'?",
            "opt in.spv -o out --float=fast": "--float takes 'exact', not 'fast'",
            "opt in.spv -o out --emit=glsl": "--emit takes 'spirv', 'text', 'binary' or 'c'",
            "opt in.spv -o out -j0": "-j takes a number",
            "opt in.spv -o out -j-1": "-j takes a number",
            "opt in.spv -o out -j 4x": "-j takes a number",
            "opt in.spv -o out -j 99999999999999999999": "-j takes a number",
        }.items():
            with self.subTest(line[:60]):
                self.assertIn(expected, self.complaint(*line.split(), status=2))
                self.assertEqual(files_under("."), ["in.spv"])

    def test_empty_names_from_an_unset_variable(self):
        self.assertIn("no input", self.complaint("opt", "", "-o", "out", status=2))
        self.assertIn("no output", self.complaint("opt", "in.spv", "-o", "", status=2))


if __name__ == "__main__":
    unittest.main()
