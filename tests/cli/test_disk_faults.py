"""A full disk, a read-only folder or a kill in mid-write damages no file, whatever the command."""

import os
import shutil
import signal
import unittest
from pathlib import Path

from harness import BURIN, CommandTest, compile_glsl, example, files_under

VERTEX = """#version 450
layout(location = 0) out float shade;
void main() { gl_Position = vec4(shade = float(gl_VertexIndex)); }"""
FRAGMENT = """#version 450
layout(location = 0) in float shade;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(shade); }"""
COMPUTE = """#version 450
layout(binding = 0) buffer Block { uint words[]; } result;
void main() { result.words[0] = 7u; }"""

# Each would replace files in out/, after writing as many copies as the number says.
COMMANDS = [
    ("burin opt in.spv -o out/a.vert.spv", 1),
    ("burin opt out/a.vert.spv -o out/a.vert.spv", 1),
    ("burin opt in.spv -o link", 1),
    ("burin opt -j1 out -o out", 1),
    ("burin print in.spv -o out/a.vert.spv", 1),
    ("burin lower --target=scalar --emit=binary in.spv -o out/a.vert.spv", 1),
    ("burin link a.vert.spv a.frag.spv -o out", 2),
    ("burin report in.spv -o out/a.vert.spv", 1),
    ("burin run a.comp.spv --bind result=[0] --save result=out/a.vert.spv", 1),
    ("burin-spirv-opt -O in.spv -o out/a.vert.spv", 1),
]


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in files_under(folder)}


def failing_disk(fault, spared=0):
    # ASan would rather be the first library.
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    settings = {"DISK_FAULT": fault, "DISK_SPARES": str(spared), "ASAN_OPTIONS": sanitizer}
    return os.environ | settings | {"LD_PRELOAD": os.environ["FAILING_DISK"]}


class DiskFaults(CommandTest):
    def setUp(self):
        super().setUp()
        for source, stage in [(VERTEX, "vert"), (FRAGMENT, "frag"), (COMPUTE, "comp")]:
            self.write(f"a.{stage}.spv", compile_glsl(source, stage))
        self.old = {"a.frag.spv": example(), "a.vert.spv": example("skinning.vert")}
        for name, module in self.old.items():
            self.write(f"out/{name}", module)
        os.symlink("out/a.vert.spv", "link")

    def attempt(self, command, status=1, folder=Path(BURIN).parent, **options):
        name, *arguments = command.split()
        return self.burin(*arguments, status=status, program=f"{folder}/{name}", **options).stderr

    def test_full_disk(self):
        for command, copies in COMMANDS:
            for fault in ("full", "late"):
                with self.subTest(command, fault=fault):
                    said = self.attempt(command, env=failing_disk(fault, spared=copies - 1))
                    self.assertIn("cannot write: No space left on device", said)
                    self.assertEqual(contents("out"), self.old)

    def test_read_only_folder(self):
        shutil.copy(Path(BURIN).with_name("burin-spirv-opt"), ".")
        shutil.copy(BURIN, ".")
        options = self.unprivileged()
        options.pop("program", None)
        os.chmod("out", 0o555)
        self.addCleanup(os.chmod, "out", 0o755)
        for command, _ in COMMANDS:
            with self.subTest(command):
                said = self.attempt(command, folder=".", **options)
                self.assertIn("cannot write: Permission denied", said)
                self.assertEqual(contents("out"), self.old)

    def test_kill_in_mid_write(self):
        for command, copies in COMMANDS:
            with self.subTest(command):
                self.attempt(command, -signal.SIGKILL, env=failing_disk("killed", copies - 1))
                left = contents("out")
                self.assertEqual({name: left[name] for name in self.old}, self.old)

    def test_interrupt_in_mid_write_waits_for_the_end(self):
        for command, _ in COMMANDS:
            with self.subTest(command):
                self.write("out/a.vert.spv", self.old["a.vert.spv"])
                self.attempt(command, -signal.SIGTERM, env=failing_disk("stopped"))
                self.assertEqual(files_under("out"), sorted(self.old))

    def test_what_a_kill_leaves_is_not_taken_for_a_module(self):
        self.attempt("burin opt -j1 out -o out", -signal.SIGKILL, env=failing_disk("killed"))
        self.assertEqual(len(files_under("out")), len(self.old) + 1)
        self.assertRegex(self.attempt("burin opt out -o next", status=0), "0 failed; 1 other file")
        self.assertEqual(files_under("next"), sorted(self.old))


if __name__ == "__main__":
    unittest.main()
