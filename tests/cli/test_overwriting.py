"""No command replaces an input by a file of another kind, or by another module's output."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

import harness
from harness import compile_glsl, example

VERTEX = "#version 450\nvoid main() { gl_Position = vec4(1); }"
FRAGMENT = """#version 450
layout(binding = 0) buffer First { uint first; };
layout(binding = 1) buffer Second { uint second; };
layout(binding = 2) uniform sampler2D map;
layout(location = 0) out vec4 pixel;
void main() { first += second; pixel = texture(map, vec2(0.5)); }
"""


def contents():
    return {path: path.read_bytes() for path in Path(".").rglob("*") if path.is_file()}


class Overwriting(harness.CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.vert.spv", compile_glsl(VERTEX, "vert"))
        self.write("a.frag.spv", compile_glsl(FRAGMENT, "frag"))

    def assert_refused(self, command, reason="would replace"):
        before = contents()
        with self.subTest(command):
            self.assertIn(reason, self.burin(*command.split(), status=1).stderr)
            self.assertEqual(contents(), before)

    def test_a_module_by_another_form(self):
        os.symlink("in.spv", "soft")
        os.link("in.spv", "hard")
        for output in ("in.spv", ".", "soft", "hard", "new/../in.spv", "new/./er/../../soft"):
            for command in ("print", "opt --emit=text", "opt --emit=binary"):
                self.assert_refused(f"{command} in.spv -o {output}")
        self.assert_refused("report in.spv -o new/../soft")
        self.assert_refused("lower --target=scalar in.spv -o soft")
        self.assert_refused("link --emit=text a.vert.spv a.frag.spv -o .")
        self.write("in.bir", self.text_of(example()))
        self.assert_refused("opt --emit=spirv in.bir -o in.bir")

    def test_standard_input(self):
        for command in ("print", "report"):
            with open("in.spv", "rb") as file:
                done = subprocess.run(
                    [harness.BURIN, command, "-", "-o", "in.spv"], stdin=file, capture_output=True
                )
            self.assertEqual(done.returncode, 1)
            self.assert_holds("in.spv", example())

    def test_in_place_keeps_the_form(self):
        self.write("d/text.txt", self.text_of(example()))
        self.write("d/misnamed.bir", example())
        self.burin("opt", "--passes=", "--emit=binary", "in.spv", "-o", "d/binary")
        self.burin("opt", "d", "-o", "d")
        self.assertTrue(Path("d/text.txt").read_text().startswith("burin 1"))
        self.assert_holds("d/misnamed.bir", self.optimised(example()))
        self.assert_holds("d/binary", self.optimised(example(), "--emit=binary"))
        self.burin("link", "a.vert.spv", "a.frag.spv", "-o", ".")

    def test_hard_links_in_place(self):
        self.write("d/a.spv", example())
        os.link("d/a.spv", "d/b.spv")
        self.burin("opt", "d", "-o", "d")
        for name in ("d/a.spv", "d/b.spv"):
            self.assert_holds(name, self.optimised(example()))

    def test_target_and_state(self):
        self.write("t.json", '{"burin_target": 1}')
        self.write("s.json", "{}")
        self.write("d/t.json", example())
        os.mkdir("out")
        os.symlink("../s.json", "out/a.frag.spv")
        for command in ("opt", "lower", "print", "report"):
            self.assert_refused(f"{command} --target=t.json in.spv -o t.json")
        self.assert_refused("lower --target=scalar --state=s.json in.spv -o s.json")
        self.assert_refused("link --state=s.json a.vert.spv a.frag.spv -o out")
        self.assert_refused("opt --target=t.json d -o d/../d/../.", "t.json")

    def test_directories(self):
        self.write("a/x.spv", example())
        self.assert_refused("opt --emit=binary a -o a")
        self.assert_refused("print a -o a")
        self.write("a/sub/x.spv", Path("a.vert.spv").read_bytes())
        os.mkdir("b")
        os.symlink("../a", "b/sub")
        self.assert_refused("opt a -o b")

        self.write("a/notes.txt", "no module")
        os.mkdir("c")
        os.symlink("../a/notes.txt", "c/x.spv")
        self.assert_refused("opt a -o c")

    def test_an_input_that_is_a_link_into_the_outputs(self):
        self.write("a/x.spv", example())
        self.write("b/x.spv", Path("a.vert.spv").read_bytes())
        os.symlink("../b/x.spv", "a/y.spv")
        self.assert_refused("opt a -o b")

    def test_two_modules_with_one_output(self):
        self.write("a/one/x.spv", example())
        self.write("a/two/x.spv", example())
        os.mkdir("b")
        os.symlink("one", "b/two")
        self.assert_refused("opt a -o b", "would both be written")
        self.write("c/x.spv", example())
        self.write("c/x", example())
        self.assert_refused("lower --target=scalar c -o d", "would both be written")
        self.write("c/x", "no module")
        self.burin("lower", "--target=scalar", "c", "-o", "d")

    def test_stages(self):
        os.mkdir("out")
        os.symlink("../a.frag.spv", "out/a.vert.spv")
        self.assert_refused("link a.vert.spv a.frag.spv -o out")
        os.symlink("a.frag.spv", "out/b.vert.spv")
        shutil.copy("a.vert.spv", "b.vert.spv")
        self.assert_refused("link b.vert.spv a.frag.spv -o out", "would both be written")
        shutil.copy("a.frag.spv", "a.vert.main.spv")
        self.assert_refused("link a.vert.spv:main a.vert.main.spv -o .", "a.vert.main.spv")

    def test_run(self):
        self.burin("run", "in.spv", "--seed", "1", "--size", "2x2", "-o", "map.png")
        self.write("first.bin", b"\1\0\0\0")
        self.write("second.bin", b"\2\0\0\0")
        self.write("inputs.json", '{"bind": {"Second": "second.bin", "map": "map.png"}}')
        run = "run a.frag.spv --size 1x1 --inputs inputs.json --bind First=first.bin"
        for name in ("a.frag.spv", "inputs.json", "second.bin", "map.png"):
            self.assert_refused(f"{run} -o {name}")
            self.assert_refused(f"{run} --save Second=new.bin --save First={name}")
        self.assert_refused(f"{run} --save First=x --save Second=./x", "would both be written")
        self.assert_refused(f"{run} --save First=x -o x", "would both be written")
        self.burin(*run.split(), "--save", "First=first.bin")
        self.assert_holds("first.bin", b"\3\0\0\0")


if __name__ == "__main__":
    unittest.main()
