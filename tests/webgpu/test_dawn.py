"""The WGSL that burin writes computes in Dawn what its source does in the interpreter."""

import os
import sys
import tempfile
import unittest
from pathlib import Path

import check
from dawn import HERE, SWIFTSHADER, Dawn, tools

sys.path.insert(0, str(HERE.parent / "wgsl"))

import traps

# The reasons for which a case may go unchecked: it has no results, or the device cannot run it.
EXCUSES = (
    "writes nothing|out of range|has no default|"
    "the device lacks|blends two sources|centroid|must not filter"
)


class InDawn(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        driver = os.environ.get("WEBGPU_DRIVER", SWIFTSHADER)
        cls.dawn = cls.enterClassContext(Dawn(cls.folder, driver))

    def compile(self, source):
        module = self.folder / f"{source.name}.spv"
        tools.run("GLSLANG", "--quiet", "-V", source, "-o", module)
        return module

    def own_modules(self):
        return [self.compile(source) for source in sorted((HERE / "shaders").iterdir())]

    def check_case(self, case):
        _, module, flags = case.build(self.folder)
        translation = self.dawn.translate(module, flags)
        # These flags are meant to change what the shader does.
        if {"--flip-y", "--set"} & set(flags):
            translation.source = self.folder / "changed.spv"
            tools.optimise(" ".join(["--passes=", *flags]), module, translation.source)
        return self.dawn.check(translation)

    def test_traps_have_the_right_values(self):
        cases = [case for path in traps.files() for case in traps.cases_in(path)]
        cases = [case for case in cases if not case.directive("ERROR")]
        same = 0
        for case in cases:
            with self.subTest(case.title):
                answer = self.check_case(case)
                self.assertIn(answer.verdict, ("same", "unchecked"), answer.text)
                if answer.verdict == "unchecked":
                    self.assertRegex(answer.text, EXCUSES)
                same += answer.verdict == "same"
        self.assertGreater(same, 0.8 * len(cases))

    def test_each_stage_has_the_right_values(self):
        for module in self.own_modules():
            for flags in ([], ["-Os", "--strip-debug"]):
                with self.subTest(module.name, flags=flags):
                    answer = check.check_module(self.dawn, module, flags)
                    self.assertEqual(answer.verdict, "same", answer.text)

    def test_random_shaders(self):
        paths = check.random_modules(self.folder, 0, 40)
        counts = check.tally((path.name, check.check_module(self.dawn, path)) for path in paths)
        self.assertEqual(counts["different"] + counts["failed"], 0)
        self.assertGreater(counts["same"], 25)

    def test_mutants_are_caught(self):
        answers = [answer for _, answer in check.try_mutants(self.dawn, self.own_modules(), 12)]
        missed = [answer.text for answer in answers if answer.verdict == "missed"]
        self.assertGreater(len(answers), 25)
        self.assertLess(len(missed), 0.15 * len(answers), missed)

    def test_a_wrong_mapping_is_caught(self):
        translation = self.dawn.translate(self.compile(HERE / "shaders/lit.frag"))
        mapping = translation.reflection["mapping"]
        first, second = [move for move in mapping if move["type"] == "uniform_buffer"][:2]
        first["to"], second["to"] = second["to"], first["to"]
        self.assertEqual(self.dawn.check(translation).verdict, "different")

    def test_the_reflection_makes_a_render_pipeline(self):
        stages = [self.compile(HERE / f"shaders/lit.{stage}") for stage in ("vert", "frag")]
        answer = self.dawn.link(stages)
        self.assertEqual(answer.verdict, "same", answer.text)


if __name__ == "__main__":
    unittest.main()
