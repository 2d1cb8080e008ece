"""burin.exe and burin-spirv-opt.exe under Wine: what the platform layer does, and that they write
the bytes that the native commands do."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

from harness import BURIN, EXAMPLES, LIT, CommandTest, compile_glsl, example, files_under
from wine import settings, with_drive

BUILD = Path(os.environ["WINDOWS_BUILD"])
MODULES = EXAMPLES.parent / "tests/modules/binary"
# No code page has all of these, and the last needs a surrogate pair in UTF-16.
FOREIGN = "é-шейдер-着色器-🎨"
# Text mode would turn its 0x0A into two bytes, and stop reading at its 0x1A.
AWKWARD = """#version 450
layout(binding = 0) buffer B { uint v; };
void main() { v = 0x1A0A0D0Au; }"""
PAINT = """#version 450
layout(location = 0) out vec4 colour;
void main() { colour = vec4(sin(gl_FragCoord.xy), 1e-20, 1); }"""


def setUpModule():
    prefix = unittest.enterModuleContext(tempfile.TemporaryDirectory())
    os.environ.update(settings(prefix))
    # Wine's services outlive the program that starts them, and would hold a test's pipes open.
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": True}
    subprocess.run(["wineserver", "--persistent"], **quiet)
    unittest.addModuleCleanup(subprocess.run, ["wineserver", "--wait"], check=False)
    unittest.addModuleCleanup(subprocess.run, ["wineserver", "--kill"], check=False)
    subprocess.run(["wine", "wineboot", "--init"], **quiet)


class WineTest(CommandTest):
    def burin(self, *arguments, command="burin.exe", **options):
        return super().burin(BUILD / command, *arguments, program="wine", **options)

    def native(self, *arguments, program=BURIN, **options):
        return super().burin(*arguments, program=program, **options).stdout

    def expected(self, name="in.spv"):
        return self.native("opt", name, "-o", "-")


class Programs(WineTest):
    def test_they_need_only_what_windows_has(self):
        for name in ("burin.exe", "burin-spirv-opt.exe"):
            table = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", BUILD / name])
            needed = {dll.lower() for dll in re.findall(r"DLL Name: (\S+)\.dll", table.decode())}
            self.assertLessEqual(needed, {"advapi32", "kernel32", "msvcrt", "shell32"})

    def test_drop_in(self):
        self.write(f"{FOREIGN}.txt", "\ufeff-O\r\n")
        self.write(f"{FOREIGN}.spv", compile_glsl(AWKWARD, "comp"))
        words = [f"-Oconfig={FOREIGN}.txt", f"{FOREIGN}.spv", "-o", "-"]
        self.assertEqual(
            self.burin(*words, command="burin-spirv-opt.exe").stdout,
            self.native(*words, program=BURIN + "-spirv-opt"),
        )

    def test_other_subcommands_agree_with_the_native_ones(self):
        for stage in ("vert", "frag"):
            self.write(f"m/{stage}.spv", compile_glsl("#version 450\nvoid main() {}", stage))
        self.write("paint.spv", compile_glsl(PAINT, "frag"))
        for line in [
            "print -O in.spv",
            "lower --target=scalar in.spv --emit=binary -o -",
            "stats --json m",
            "link --json m/vert.spv m/frag.spv -o linked",
            "verify in.spv in.spv",
            "run paint.spv --size 2x2",
            "run paint.spv --size 8x8 -o -",
            "targets portable",
            "opt --emit=c --canonicalize-ids in.spv -o -",
        ]:
            with self.subTest(line):
                self.assertEqual(self.burin(*line.split()).stdout, self.native(*line.split()))
        self.assertIn(b"</html>", self.burin("report", "in.spv", "-o", "-").stdout)


class Paths(WineTest):
    def test_non_ascii_names(self):
        self.write(f"{FOREIGN}/{FOREIGN}.spv", example())
        self.write(f"{FOREIGN}.json", self.native("targets", "portable"))
        self.burin("opt", f"{FOREIGN}\\{FOREIGN}.spv", "-o", f"ö\\{FOREIGN}\\ü.spv")
        self.assert_holds(f"ö/{FOREIGN}/ü.spv", self.expected())
        self.burin("lower", f"--target={FOREIGN}.json", FOREIGN, "-o", "зеркало")
        self.assertEqual(files_under("зеркало"), [f"{FOREIGN}.spv"])
        self.assertIn(f"{FOREIGN}.no: cannot read", self.complaint("print", f"{FOREIGN}.no"))

    def test_drives_and_backslashes(self):
        self.burin("opt", with_drive("in.spv"), "-o", with_drive("new/deep") + "\\")
        self.assert_holds("new/deep/in.spv", self.expected())

    def test_entry_point_after_a_drive(self):
        self.write("Z", "a file that the drive letter must not be taken for")
        self.write("a.spv", compile_glsl(PAINT, "frag"))
        shown = self.burin("run", with_drive("a.spv") + ":main").stdout
        self.assertEqual(shown, self.native("run", "a.spv"))

    def test_paths_longer_than_max_path(self):
        folder = "\\".join(["a-folder-with-quite-a-long-name"] * 10)
        self.burin("opt", "in.spv", "-o", f"long\\{folder}\\out.spv")
        self.burin("opt", "--passes=", "long", "-o", "copy")
        self.assert_holds(Path("copy", *folder.split("\\"), "out.spv"), self.expected())

    def test_wildcards(self):
        for name in ("a.spv", f"{FOREIGN}.spv", "notes.txt"):
            self.write(f"shaders/{name}", example())
        self.burin("opt", "shaders\\*.spv", "-o", "out")
        self.assertEqual(files_under("out"), ["a.spv", f"{FOREIGN}.spv"])
        self.assertIn("*.no: cannot read", self.complaint("print", "*.no"))

    def test_a_directory_is_no_json_file(self):
        os.mkdir("folder")
        self.assertIn("Is a directory", self.complaint("targets", ".\\folder"))

    def test_nul_discards(self):
        self.write("shaders/a.spv", example())
        self.burin("opt", "in.spv", "-o", "NUL")
        self.burin("opt", "shaders", "-o", "nul")
        self.assertEqual(files_under("."), ["in.spv", "shaders/a.spv"])


class Streams(WineTest):
    def test_binary_both_ways(self):
        module = self.write("a.spv", compile_glsl(AWKWARD, "comp")).read_bytes()
        result = self.optimised(module)
        self.assertIn(b"\n\r\n\x1a", result)
        self.assertEqual(result, self.expected("a.spv"))


class Replacement(WineTest):
    def test_the_file_is_replaced_and_not_written_into(self):
        self.write("out.spv", "old")
        os.link("out.spv", "other")
        self.burin("opt", "in.spv", "-o", "out.spv")
        self.assert_holds("out.spv", self.expected())
        self.assert_holds("other", b"old")
        self.assertEqual(files_under("."), ["in.spv", "other", "out.spv"])

    def test_in_place(self):
        expected = self.expected()
        self.burin("opt", "in.spv", "-o", "IN.SPV")
        self.assertEqual([Path(name).read_bytes() for name in files_under(".")], [expected])

    def test_failure_keeps_the_old_bytes(self):
        self.write("out.spv", "old")
        self.write("cut.spv", example()[:200])
        self.complaint("opt", "cut.spv", "-o", "out.spv")
        os.chmod("out.spv", 0o444)
        self.assertIn("Permission denied", self.complaint("opt", "in.spv", "-o", "out.spv"))
        self.assert_holds("out.spv", b"old")
        self.assertEqual(files_under("."), ["cut.spv", "in.spv", "out.spv"])


class Protection(WineTest):
    def test_no_spelling_replaces_an_input(self):
        os.link("in.spv", "hard.spv")
        for name in ["IN.SPV", ".\\in.spv", "no\\..\\in.spv", "in.spv.", "hard.spv"]:
            for spelling in {name, with_drive(".") + "\\" + name}:
                with self.subTest(spelling):
                    said = self.complaint("print", "in.spv", "-o", spelling)
                    self.assertIn("would replace the input", said)
        self.assert_holds("in.spv", example())

    def test_outputs_that_differ_only_in_case(self):
        self.write("a/é.spv", compile_glsl("#version 450\nvoid main() {}", "vert"))
        self.write("b/É.SPV", compile_glsl("#version 450\nvoid main() {}", "frag"))
        said = self.complaint("link", "a\\é.spv", "b\\É.SPV", "-o", "out")
        self.assertIn("would both be written", said)
        self.assertFalse(Path("out").exists())

    def test_mirroring_among_the_inputs(self):
        self.write("a/b/b/x.spv", example())
        self.assertIn("among the inputs", self.complaint("opt", "A\\B", "-o", "a"))


class Threads(WineTest):
    def test_a_directory_on_several_threads(self):
        for copy in "abc":
            shutil.copytree(MODULES, f"shaders/{copy}")
        self.native("opt", "shaders", "-o", "native")
        said = self.burin("opt", "-j8", "--time-passes", "shaders", "-o", "out").stderr
        names = files_under("native")
        self.assertGreater(len(names), 8)
        self.assertRegex(said, rf"\(read\) +{len(names)} ")
        self.assertEqual(files_under("out"), names)
        for name in names:
            self.assert_holds(f"out/{name}", Path("native", name).read_bytes())

    def test_variants_on_several_threads(self):
        self.write("lit.spv", compile_glsl(LIT, "frag"))
        listed = ",".join(f'{{"LIGHTS": {n % 3}, "GAIN": {n}.1e-7}}' for n in range(12))
        self.write("list.json", f"[{listed}]".encode("utf-16"))
        self.native("variants", "lit.spv", "list.json", "-o", "native")
        self.burin("variants", "-j4", "lit.spv", "list.json", "-o", "out")
        self.assertEqual(files_under("out"), files_under("native"))


if __name__ == "__main__":
    unittest.main()
