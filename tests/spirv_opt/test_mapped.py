"""Flags that stand for our passes run those and no others, and the results still compute the right
answers on lavapipe."""

import re
import sys
import unittest

import drop_in
from drop_in import HERE, listing, module

sys.path.insert(0, str(HERE.parent / "run"))

import driver
import expected
import shaders
import test_shaders
import tools


class Mapped(drop_in.Case):
    def flags(self, meaning):
        text = self.call("--help").stdout.decode()
        found = dict(re.findall(rf"^  (--\S+)\n +{meaning}(.*)", text, re.MULTILINE))
        self.assertGreater(len(found), 10)
        return found

    def test_a_flag_runs_just_the_passes_that_the_help_names(self):
        binary = module("control.spvasm")
        for flag, passes in self.flags("run ").items():
            with self.subTest(flag):
                wanted = tools.run(
                    "BURIN", "opt", f"--passes={passes}", "-", "-o", "-", stdin=binary
                )
                self.assertEqual(self.optimised(binary, flag), wanted)

    def test_harmless_flags_take_their_values_and_change_nothing(self):
        flags = [word for flag in self.flags("accepted") for word in flag.split("=")]
        flags = ["5000000" if word == "VALUE" else word for word in flags]
        self.assertEqual(self.optimised(module("control.spvasm"), *flags), module("control.spvasm"))

    def test_dead_declarations_go_by_kind(self):
        for flag, gone in (("const", {"count"}), ("variables", {"texture", "buffer", "push"})):
            text = listing(self.optimised(module("interface.frag"), f"--eliminate-dead-{flag}"))
            left = set(re.findall(r"%idle_(\w+) =", text))
            self.assertEqual({"count", "input", "output", "texture", "buffer", "push"} - left, gone)

    def test_answers_on_lavapipe(self):
        originals = shaders.build(self.folder / "originals")
        # Without its unwritten outputs, a stage may no longer fit the next. With other
        # bindings, it no longer fits the job.
        # Relaxed answers are not exact, and untyped pointers are too new for these tools.
        skipped = "interface|binding|descriptor-|relax|untyped"
        listed = [flag for flag in self.flags("run ") if not re.search(skipped, flag)]
        lists = {"all": [*listed, "--loop-unroll", "--canonicalize-ids"], "o": ["-O"]}
        for name, flags in lists.items():
            outputs = self.folder / name
            outputs.mkdir()
            for path in originals.iterdir():
                (outputs / path.name).write_bytes(self.optimised(path.read_bytes(), *flags))
                tools.validate(outputs / path.name, shaders.TARGET)
            results = driver.run([test_shaders.job(run, outputs) for run in expected.RUNS])
            for run, words in zip(expected.RUNS, results, strict=True):
                with self.subTest(name, shader=run.shader):
                    test_shaders.Shaders.check_answers(self, run, words)


if __name__ == "__main__":
    unittest.main()
