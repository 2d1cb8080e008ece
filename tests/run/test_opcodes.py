"""The shaders in opcodes/ hold every image, atomic and subgroup operation, and all of GLSL.std.450.
On lavapipe, each gives the same answers after burin as before."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import driver
import expected
import opcodes
import shaders
import spirv
import tools

BLANK = 0x4B1A4B1A
VERTEX_SHADER = "cover.vert.spv"
NOT_RUN = (VERTEX_SHADER, "beyond-lavapipe.frag.spv")

# Vulkan allows sines this much error, and no other function here more.
TOLERANCE = 2**-11


def numbers(*ranges, but=()):
    return {number for first, last in ranges for number in range(first, last + 1)} - set(but)


# What is left out is reserved, or only for OpenCL kernels.
IMAGES = numbers((60, 60), (86, 107), (305, 308), (313, 316), (320, 320), but=(101, 102))
ATOMICS = numbers((227, 242), (5614, 5615), (6035, 6035), but=(231,))
SUBGROUPS = numbers((264, 271), (333, 366), (4421, 4422), (4428, 4432), (5000, 5007))
FUNCTIONS = numbers((1, 81), but=(47,))
WRITE_THROUGH_POINTERS = {35, 51}


def opcodes_in(path):
    return {op for op, _ in spirv.instructions(path.read_bytes())}


def functions_in(path):
    found = spirv.instructions(path.read_bytes())
    return {operands[3] for op, operands in found if op == spirv.Op.ExtInst}


def job(path, is_reference):
    """Debian 12's lavapipe folds some packing and saturation wrongly, so the reference for known
    operands is the shader that loads them."""
    items = expected.random_items()
    if path.name.startswith("known-") and is_reference:
        path, items = path.with_name(path.name.removeprefix("known-")), [opcodes.KNOWN] * len(items)
    return driver.Job(
        shader=path.read_bytes(),
        source=[word for item in items for word in item],
        initial_result=[BLANK] * driver.BUFFER_WORDS,
        vertex_shader=path.with_name(VERTEX_SHADER).read_bytes() if ".frag" in path.name else b"",
    )


def run(directory, is_reference=False):
    """Each shader's four words for each invocation."""
    paths = [path for path in sorted(directory.iterdir()) if path.name not in NOT_RUN]
    results = driver.run([job(path, is_reference) for path in paths], "--gallery")
    return {
        path.name: [words[at : at + 4] for at in range(0, len(words), 4)]
        for path, words in zip(paths, results, strict=True)
    }


class Opcodes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.originals = opcodes.build(cls.scratch / "originals")
        cls.answers = run(cls.originals, is_reference=True)

    def check_item(self, name, found, wanted):
        if "functions" not in name:
            self.assertEqual(found, wanted)
            return
        for pair in zip(found, wanted, strict=True):
            real, right = map(expected.from_bits, pair)
            self.assertAlmostEqual(real, right, delta=TOLERANCE * max(1, abs(right)))

    def check_after(self, flags):
        outputs = self.scratch / self._testMethodName
        tools.optimise(flags, self.originals, outputs)
        for path in outputs.iterdir():
            tools.validate(path, shaders.TARGET)
            lost = opcodes_in(self.originals / path.name) - opcodes_in(path)
            self.assertEqual(lost & (IMAGES | ATOMICS | SUBGROUPS), set(), path.name)
        for name, items in run(outputs).items():
            for index, (found, wanted) in enumerate(zip(items, self.answers[name], strict=True)):
                with self.subTest(name, invocation=index):
                    self.check_item(name, found, wanted)
        return outputs

    def test_no_operation_is_missing(self):
        paths = list(self.originals.iterdir())
        for path in paths:
            tools.validate(path, shaders.TARGET)
        self.assertEqual((IMAGES | ATOMICS | SUBGROUPS).difference(*map(opcodes_in, paths)), set())
        self.assertEqual(FUNCTIONS.difference(*map(functions_in, paths)), set())

    def test_the_driver_runs_them(self):
        for name, items in self.answers.items():
            self.assertGreater(len(set(map(tuple, items))), 20, name)

    def test_optimised(self):
        outputs = self.check_after("-O")
        for path in outputs.glob("known-*"):
            self.assertLessEqual(functions_in(path), WRITE_THROUGH_POINTERS, "some did not fold")

    def test_optimised_for_size_with_exact_floats(self):
        self.check_after("-Os --float=exact")

    def test_the_interpreter_agrees_at_every_target(self):
        count = len(list(self.originals.iterdir()))
        for target in ("vulkan", "scalar", "vec4"):
            flags = [f"--target={target}", "--verify", self.originals, "-o", self.scratch / target]
            command = [tools.path_of("BURIN"), "lower", *flags]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertIn(f"{count - 1} same, 0 different, 1 not checked", done.stderr)


if __name__ == "__main__":
    unittest.main()
