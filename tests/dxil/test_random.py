"""The DXIL of random compute shaders is valid, and computes what the interpreter does."""

import tempfile
import unittest
from pathlib import Path

import paths  # noqa: F401

# isort: split
import compare
import predictions
from check import random_modules, tally
from dxc import Dxc
from translation import translate

SEEDS = 40


class RandomShaders(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_they_give_the_results_of_the_interpreter(self):
        with Dxc(self.folder) as dxc:
            modules = random_modules(self.folder, 0, SEEDS)
            counts = tally((path.name, compare.check_module(dxc, path)) for path in modules)
        self.assertLessEqual(set(counts), {"same", "unchecked"})
        self.assertGreater(counts["same"], 0.7 * SEEDS)

    def test_the_code_of_another_shader_is_caught(self):
        first, _, second = random_modules(self.folder, 0, 3)
        answer = predictions.check_once(self.folder, first, translate(self.folder, second), 0)
        self.assertEqual(answer.verdict, "different")


if __name__ == "__main__":
    unittest.main()
