"""Our shaders compute the expected values on lavapipe, as written and after each level."""

import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import driver
import expected
import shaders
import structure
import tools
from listing import Listing

# What the result holds beforehand; as a float, it is an ordinary number.
BLANK = 0x4B1A4B1A
VERTEX_SHADER = "cover.vert"


def as_word(answer, found):
    if answer is expected.ANYTHING:
        return found
    if answer is None:
        return BLANK
    return expected.bits(answer) if isinstance(answer, float) else answer & expected.WORD


def in_hex(words):
    return " ".join(f"{word:08x}" for word in words)


def job(run, directory):
    is_fragment = run.shader.endswith(".frag")
    shader = (directory / f"{run.shader}.spv").read_bytes()
    return driver.Job(
        shader=driver.pin_float_arithmetic(shader) if run.needs_ieee_driver else shader,
        source=[word for item in run.items for word in item],
        initial_result=[BLANK] * driver.BUFFER_WORDS,
        vertex_shader=(directory / f"{VERTEX_SHADER}.spv").read_bytes() if is_fragment else b"",
        workgroups=run.workgroups,
        constants=run.constants,
    )


class Shaders(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.originals = shaders.build(cls.scratch / "originals")

    def check_answers(self, run, words):
        for index in range(expected.ITEMS):
            found = words[4 * index :][:4]
            wanted = map(as_word, run.model(run.items, index), found)
            self.assertEqual(in_hex(found), in_hex(wanted), f"from {in_hex(run.items[index])}")

    def check(self, directory):
        # A driver may do anything with an invalid module, so none reaches it.
        for name in shaders.names():
            tools.validate(directory / f"{name}.spv", shaders.TARGET)
        for name, check in structure.CHECKS.items():
            with self.subTest(name):
                check(self, Listing(directory / f"{name}.spv"))
        results = driver.run([job(run, directory) for run in expected.RUNS])
        for run, words in zip(expected.RUNS, results, strict=True):
            with self.subTest(run.shader, constants=run.constants):
                self.check_answers(run, words)

    def check_after(self, flags):
        outputs = self.scratch / self._testMethodName
        tools.optimise(flags, self.originals, outputs)
        self.check(outputs)

    def test_every_shader_has_a_model(self):
        modelled = {VERTEX_SHADER, *(run.shader for run in expected.RUNS)}
        self.assertEqual(modelled, set(shaders.names()))

    def test_as_written(self):
        self.check(self.originals)

    def test_round_trip(self):
        self.check_after("--passes=")

    def test_optimised(self):
        self.check_after("-O")

    def test_optimised_for_size(self):
        self.check_after("-Os")

    def test_optimised_with_exact_floats(self):
        self.check_after("-O --float=exact")


if __name__ == "__main__":
    unittest.main()
