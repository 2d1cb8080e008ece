"""Mirroring a directory of modules."""

import os
import signal
import subprocess
import unittest
from pathlib import Path

from harness import BURIN, CommandTest, example, files_under

SHADERS = {
    "tint.spv": "tint.frag",
    "deep/er/lights.bin": "lights.frag",
    "deep/no extension": "skinning.vert",
    ".hidden/particles.txt": "particles.comp",
}


class Directories(CommandTest):
    def setUp(self):
        super().setUp()
        for name, source in SHADERS.items():
            self.write(f"in/{name}", example(source))

    def assert_mirrored(self, folder, others=()):
        self.assertEqual(files_under(folder), sorted([*SHADERS, *others]))
        for name, source in SHADERS.items():
            self.assert_holds(f"{folder}/{name}", self.optimised(example(source)))

    def test_modules_are_found_by_content_and_summed_up(self):
        self.write("in/README", "burin 1 is the first version.\n")
        self.write("in/tint.frag", "#version 450\nvoid main() {}\n")
        self.write("in/empty", "")
        self.write("in/textures/wall.png", b"\x89PNG\r\n\x1a\n" + bytes(200000))
        os.mkfifo("in/pipe")
        done = self.burin("opt", "in", "-o", "new/out")
        self.assert_mirrored("new/out")
        before = sum(len(example(source)) for source in SHADERS.values())
        after = sum(os.path.getsize(f"new/out/{name}") for name in SHADERS)
        summary = rf"from {before} to {after} bytes; 0 failed; 5 other files ignored"
        self.assertRegex(done.stderr, rf"\A4 modules done in [\d.]+ s, {summary}\n\Z")

    def test_text_ir_is_found_by_its_version_line(self):
        text = self.text_of(example())
        self.write("in/a.bir", b"\xef\xbb\xbf; A comment.\r\n\r\n" + text)
        self.write("in/b.ir", b"; note\n" * 30000 + text)
        self.burin("opt", "in/", "-o", "out/")
        self.assert_mirrored("out", ["a.bir", "b.ir"])
        self.assert_holds("out/a.bir", self.optimised(text, "--emit=text"))
        self.assert_holds("out/b.ir", self.optimised(text))

    def test_file_named_like_a_module_is_not_ignored_in_silence(self):
        self.write("in/empty.spv", "")
        self.write("in/bare.bir", self.text_of(example()).removeprefix(b"burin 1\n"))
        done = self.burin("opt", "in", "-o", "out")
        self.assertIn("warning: ignoring in/empty.spv: word 0: the file is empty", done.stderr)
        self.assertRegex(done.stderr, "warning: ignoring in/bare.bir: .*'burin 1'")
        self.assert_mirrored("out")

    def test_threads_make_no_difference(self):
        for jobs in ["1", "3", "64"]:
            with self.subTest(jobs):
                self.burin("opt", "in", "-j", jobs, "-o", jobs)
                self.assert_mirrored(jobs)

    def test_bad_file_does_not_stop_the_others(self):
        self.write("in/a-bad.spv", example()[:400])
        self.write("out/a-bad.spv", "old")
        done = self.burin("opt", "-j1", "in", "-o", "out", status=1)
        message, summary = done.stderr.splitlines()
        self.assertRegex(message, r"^burin: in/a-bad.spv: word \d+: ")
        self.assertRegex(summary, "^4 modules done.*; 1 failed")
        self.assert_mirrored("out", ["a-bad.spv"])
        self.assert_holds("out/a-bad.spv", b"old")

    def test_unreadable_entries_do_not_stop_the_others(self):
        self.write("in/locked.spv", example()).chmod(0)
        os.mkdir("in/closed", 0)
        done = self.burin("opt", "in", "-o", "out", status=1, **self.unprivileged())
        self.assertIn("in/locked.spv: cannot read: Permission denied", done.stderr)
        self.assertIn("in/closed: cannot read: Permission denied", done.stderr)
        self.assertIn("2 failed", done.stderr)
        self.assert_mirrored("out")

    def test_in_place_leaves_other_files_and_links_alone(self):
        self.write("in/notes", "keep")
        os.symlink("../in.spv", "in/link")
        self.burin("opt", "in", "-o", "./in/")
        self.assert_mirrored("in", ["notes", "link"])
        self.assert_holds("in/notes", b"keep")
        self.assert_holds("in/link", example())

    def test_output_inside_the_input_is_not_read_again(self):
        for _ in range(2):
            self.burin("opt", "in", "-o", "in/deep/out")
            self.assert_mirrored("in/deep/out")

    def test_input_inside_the_output_is_never_overwritten(self):
        self.burin("opt", "in/deep", "-o", "in")
        self.assert_holds("in/er/lights.bin", self.optimised(example("lights.frag")))
        self.write("in/deep/deep/no extension", example())
        self.assertIn("among the inputs", self.complaint("opt", "in/deep", "-o", "in"))
        self.assert_holds("in/deep/no extension", example("skinning.vert"))

    def test_links_are_followed_but_not_in_circles(self):
        self.write("elsewhere/far.spv", example())
        os.symlink("../elsewhere", "in/folder")
        os.symlink("../in.spv", "in/file")
        os.symlink("../..", "in/deep/er/up")
        os.symlink("nowhere", "in/broken")
        self.burin("opt", "in", "-o", "out")
        self.assert_mirrored("out", ["file", "folder/far.spv"])

    def test_directory_without_modules_is_a_failure(self):
        self.write("sources/a.frag", "#version 450\n")
        self.assertIn("sources: holds no SPIR-V", self.complaint("opt", "sources", "-o", "out"))

    def test_output_must_be_a_directory(self):
        self.assertIn("in.spv: is not a directory", self.complaint("opt", "in", "-o", "in.spv"))
        self.assert_holds("in.spv", example())
        self.assertIn("-o DIRECTORY", self.complaint("opt", "in", "-o", "-"))
        self.assertIn("-o DIRECTORY", self.complaint("print", "in"))

    def test_outputs_may_be_discarded(self):
        done = self.burin("opt", "in", "-o", "/dev/null", **self.unprivileged())
        self.assertIn("4 modules done", done.stderr)

    def test_progress_bar_shows_on_a_terminal_and_makes_way(self):
        self.write("in/zz-bad.spv", example()[:400])
        shown = self.on_terminal("opt", "-j1", "in", "-o", "out", status=1)
        self.assertRegex(shown, r"\r\[ +\] 0/5 files")
        self.assertIn("\r\x1b[Kburin: in/zz-bad.spv", shown)
        self.assertRegex(shown, r"\r\[#+\] 5/5 files\r\x1b\[K4 modules done")
        plain = self.on_terminal("opt", "in", "-o", "out", status=1, terminal="dumb")
        self.assertNotIn("[", plain)

    def test_interrupt_leaves_only_whole_outputs(self):
        for number in range(500):
            self.write(f"many/{number:03}", example())
        # The run cannot end before the signal: nobody reads its last output.
        os.mkdir("out")
        os.mkfifo("out/020")
        os.mkfifo("out/499")
        with subprocess.Popen([BURIN, "opt", "-j4", "many", "-o", "out"]) as child:
            expected = Path("out/020").read_bytes()
            child.terminate()
        self.assertEqual(child.returncode, -signal.SIGTERM)
        self.assertTrue(files_under("out"))
        for name in files_under("out"):
            self.assertRegex(name, r"^\d+$")
            self.assert_holds(f"out/{name}", expected)


if __name__ == "__main__":
    unittest.main()
