"""-O promotes a local array whose dynamic indices turn out to be constants, although the walk that
finds them has already decided to leave it in memory."""

import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))

import tools

# The branch keeps a store from being forwarded, and the sines keep the gain too small to earn
# another round by itself.
GLSL = """#version 460
layout(location = 0) in vec4 v;
layout(location = 1) flat in int unknown;
layout(location = 0) out vec4 o;
#define FOUR(x) sin(sin(sin(sin(x))))
void main() {
    int one = 1;
    float a[3], grid[2][3];
    for (int i = 0; i < unknown; i++)
        o += FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(o))))))))))));
    %s
}
"""
ARRAY = "a[0] = v.x * 2; a[1] = v.y * 3; a[2] = v.z * 4; if (v.w > 0) a[one] = cos(o.x); "
GRID = """grid[0][0] = v.x * 2; grid[0][1] = v.y * 3; grid[0][2] = v.z * 4; grid[1][0] = v.w * 5;
    if (v.w > 0) grid[one][0] = cos(o.x); """


class Locals(unittest.TestCase):
    def locals_left(self, body):
        """The types of the local variables, as spirv-dis names them."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        text, built, result = (folder / name for name in ("a.frag", "in.spv", "out.spv"))
        text.write_text(GLSL % body)
        tools.run("GLSLANG", "-V", text, "-o", built)
        tools.optimise("-O --verify", built, result)
        tools.validate(result)
        lines = [line.split() for line in tools.disassemble(result).splitlines()]
        return [
            words[3].removeprefix("%_ptr_Function_")
            for words in lines
            if words[2:3] == ["OpVariable"] and words[4] == "Function"
        ]

    def test_an_array_goes_once_its_last_index_is_known(self):
        self.assertEqual(self.locals_left(ARRAY + "o.x = a[one] + a[one + 1];"), [])

    def test_one_unknown_index_keeps_it(self):
        self.assertEqual(
            self.locals_left(ARRAY + "o.x = a[one] + a[unknown];"), ["_arr_float_uint_3"]
        )

    def test_an_unknown_second_index_keeps_only_its_row(self):
        self.assertEqual(
            self.locals_left(GRID + "o.x = grid[one][0] + grid[0][unknown];"), ["_arr_float_uint_3"]
        )


if __name__ == "__main__":
    unittest.main()
