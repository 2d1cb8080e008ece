"""A program that links the static library contains only the parts that it calls."""

import os
import unittest

import adopting

MAX_BYTES = 900_000


class Size(adopting.Case):
    def test_program_that_only_optimises(self):
        program = self.folder / "optimise"
        inputs = [adopting.PROGRAM, adopting.BUILD / "libburin.a", "-lm"]
        flags = ["-O2", "-s", "-Wl,--gc-sections", f"-I{adopting.ROOT / 'include'}"]
        adopting.run(os.environ.get("CC", "cc"), *flags, *inputs, "-o", program)
        shader = adopting.SHADER
        self.assertEqual(adopting.run(program, shader), adopting.optimised(shader))
        hint = "link it with -Wl,-Map=FILE to see what pulls each file in"
        self.assertLess(program.stat().st_size, MAX_BYTES, hint)


if __name__ == "__main__":
    unittest.main()
