"""A release of the shared library stays small enough to ship inside a game."""

import unittest

import adopting


class Size(adopting.Case):
    def test_stripped_library(self):
        stripped = self.folder / "libburin.so"
        adopting.run("strip", adopting.BUILD / "libburin.so", "-o", stripped)
        self.assertLess(stripped.stat().st_size, adopting.MAX_BYTES, "see cmake/tuning.cmake")


if __name__ == "__main__":
    unittest.main()
