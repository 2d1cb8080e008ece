"""The shaders of tests/run give the same known answers in the interpreter as on lavapipe."""

import struct
import unittest
from pathlib import Path

from running import RunTest

# isort: split
import driver
import expected
import shaders
from test_shaders import BLANK, as_word


def pack(words):
    return struct.pack(
        f"<{driver.BUFFER_WORDS}I", *words, *[0] * (driver.BUFFER_WORDS - len(words))
    )


class Answers(RunTest):
    def compute(self, run, *arguments):
        self.write("answers", pack([BLANK] * driver.BUFFER_WORDS))
        flags = "--bind", "0.1=answers", "--save", "0.1=answers", "--groups", str(run.workgroups)
        self.burin("run", *arguments, *flags)
        return list(struct.iter_unpack("<4I", Path("answers").read_bytes()))

    def draw(self, *arguments):
        tiles = {
            f"tiles[{index}]": {
                "size": [2, 2],
                "filter": "nearest",
                "texels": [driver.texel(index, x, y) for y in (0, 1) for x in (0, 1)],
            }
            for index in range(driver.TEXTURE_COUNT)
        }
        found = self.results(*arguments, "--size", "8x8", **tiles)
        pixels = [found.get(f"answer[{x}, {y}]") for y in range(8) for x in range(8)]
        return [[as_word(value, 0) for value in pixel or [None] * 4] for pixel in pixels]

    def test_known_answers(self):
        folder = shaders.build(Path("shaders"))
        for run in expected.RUNS:
            with self.subTest(run.shader, constants=run.constants):
                self.write("given", pack([word for item in run.items for word in item]))
                flags = [
                    f"--set={key}={word if word < 2 else hex(word)}"
                    for key, word in run.constants.items()
                ]
                flags += [folder / f"{run.shader}.spv", "--bind", "0.0=given", "--subgroup-size=8"]
                is_fragment = run.shader.endswith(".frag")
                items = self.draw(*flags) if is_fragment else self.compute(run, *flags)
                for index, found in enumerate(items):
                    wanted = map(as_word, run.model(run.items, index), found)
                    self.assertEqual(list(found), list(wanted), f"item {index}")


if __name__ == "__main__":
    unittest.main()
