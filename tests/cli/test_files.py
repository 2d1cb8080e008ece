"""Where one module comes from, and where its output goes."""

import os
import resource
import stat
import unittest
from pathlib import Path

from harness import NOBODY, CommandTest, disassemble, example, files_under, pack, words_of


class Inputs(CommandTest):
    def test_file_and_standard_input_agree(self):
        done = self.burin("opt", "in.spv", "-o", "out.spv")
        self.assertEqual((done.stdout, done.stderr), (b"", ""))
        self.assert_holds("out.spv", self.optimised(example()))
        self.assert_holds("in.spv", example())

    def test_either_byte_order(self):
        swapped = pack(words_of(example()), ">")
        self.assertEqual(self.optimised(swapped), self.optimised(example()))

    def test_content_decides_and_not_the_name(self):
        text = self.text_of(example())
        self.write("text.spv", text)
        self.write("binary.bir", example())
        self.assertEqual(self.burin("print", "text.spv").stdout, text)
        self.assertEqual(self.burin("print", "binary.bir").stdout, text)

    def test_text_ir_becomes_valid_spirv(self):
        listing = disassemble(self.optimised(self.text_of(example())))
        self.assertIn("OpVectorTimesScalar", listing)
        self.assertNotIn("OpFunctionCall", listing)

    def test_text_ir_reads_the_same_however_it_was_saved(self):
        text = self.text_of(example("lights.frag"))
        self.assertTrue(text.startswith(b"burin 1\n"))
        self.assertIn(b"\n  ", text)
        for name, variant in {
            "CRLF": text.replace(b"\n", b"\r\n"),
            "tabs": text.replace(b"\n  ", b"\n\t").replace(b" = ", b"\t=\t"),
            "byte-order mark": b"\xef\xbb\xbf" + text,
            "no version line": text.removeprefix(b"burin 1\n"),
            "no last newline": text.rstrip(),
            "comments that look like GLSL": b"; #version 450\n; void main()\n" + text,
            "a long comment first": b"; note\n" * 30000 + text,
        }.items():
            with self.subTest(name):
                self.assertEqual(self.text_of(variant), text)

    def test_missing_input(self):
        message = self.complaint("opt", "gone.spv", "-o", "out.spv")
        self.assertEqual(message, "gone.spv: cannot read: No such file or directory")

    def test_endless_input_is_not_read_to_its_end(self):
        self.assertIn("word 0", self.complaint("print", "/dev/zero"))

    def test_control_characters_in_a_name_are_spelt_out(self):
        message = self.complaint("print", b"caf\xc3\xa9\n\x1b[2J\xc2\x9b\xff.spv")
        self.assertTrue(message.startswith(r"café\x0a\x1b[2J\xc2\x9b\xff.spv: "), message)


class Outputs(CommandTest):
    def setUp(self):
        super().setUp()
        self.expected = self.optimised(example())

    def opt(self, output, **options):
        return self.burin("opt", "in.spv", "-o", output, **options)

    def test_output_may_be_the_input(self):
        self.opt("in.spv")
        self.assert_holds("in.spv", self.expected)
        self.assertEqual(files_under("."), ["in.spv"])

    def test_old_output_is_replaced_and_not_written_into(self):
        with self.write("out.spv", "old").open("rb") as reader:
            self.opt("out.spv")
            self.assertEqual(reader.read(), b"old")
        self.assert_holds("out.spv", self.expected)

    def test_failed_write_leaves_the_old_output_and_no_litter(self):
        def small_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))

        self.write("out.spv", "old")
        message = self.complaint("opt", "in.spv", "-o", "out.spv", preexec_fn=small_disk)
        self.assertEqual(message, "out.spv: cannot write: File too large")
        self.assert_holds("out.spv", b"old")
        self.assertEqual(files_under("."), ["in.spv", "out.spv"])

    def test_missing_parents_are_made(self):
        self.opt("a/b/out.spv")
        self.assert_holds("a/b/out.spv", self.expected)

    def test_parent_is_a_file(self):
        message = self.complaint("opt", "in.spv", "-o", "in.spv/out.spv")
        self.assertEqual(message, "in.spv/out.spv: cannot write: Not a directory")

    def test_directory_takes_the_inputs_name(self):
        os.mkdir("old")
        self.opt("old")
        self.opt("new/")
        self.assert_holds("old/in.spv", self.expected)
        self.assert_holds("new/in.spv", self.expected)
        self.assertIn("no name", self.complaint("opt", "-", "-o", "old", stdin=example()))

    def test_longest_name(self):
        self.opt("n" * 255)
        self.assert_holds("n" * 255, self.expected)

    def test_new_file_follows_the_umask_and_old_one_keeps_its_access(self):
        self.opt("out.spv", umask=0o027)
        self.assertEqual(stat.S_IMODE(os.stat("out.spv").st_mode), 0o640)
        owner = NOBODY if os.geteuid() == 0 else os.geteuid()
        os.chown("out.spv", owner, -1)
        os.chmod("out.spv", 0o664)
        self.opt("out.spv", umask=0o027)
        after = os.stat("out.spv")
        self.assertEqual((stat.S_IMODE(after.st_mode), after.st_uid), (0o664, owner))

    def test_read_only_output_stays(self):
        self.write("out.spv", "old").chmod(0o444)
        message = self.complaint("opt", "in.spv", "-o", "out.spv", **self.unprivileged())
        self.assertEqual(message, "out.spv: cannot write: Permission denied")
        self.assert_holds("out.spv", b"old")

    def test_links_are_written_through(self):
        os.mkdir("links")
        os.symlink("../real.spv", "links/second")
        os.symlink("links/second", "first")
        for state in ["dangling", "existing"]:
            with self.subTest(state):
                self.opt("first")
                self.assertTrue(os.path.islink("first") and os.path.islink("links/second"))
                self.assert_holds("real.spv", self.expected)
                self.write("real.spv", "old")

    def test_loop_of_links(self):
        os.symlink("loop", "loop")
        self.assertIn("loop: cannot write", self.complaint("opt", "in.spv", "-o", "loop"))

    def test_pipe_is_written_into(self):
        os.mkfifo("pipe")
        with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
            self.opt("pipe")
            self.assertEqual(reader.read(), self.expected)
        self.assertTrue(Path("pipe").is_fifo())

    def test_devices_are_written_into(self):
        # Without privilege, a bug could not replace them.
        options = self.unprivileged()
        self.opt("/dev/null", **options)
        message = self.complaint("opt", "in.spv", "-o", "/dev/full", **options)
        self.assertEqual(message, "/dev/full: cannot write: No space left on device")

    def test_standard_output_by_its_path_appends(self):
        with self.write("log", "old").open("ab") as log:
            self.opt("/dev/stdout", stdout=log)
        self.assert_holds("log", b"old" + self.expected)

    def test_terminal_gets_text_but_no_binary(self):
        refusal = self.on_terminal("opt", "in.spv", "-o", "-", status=1)
        self.assertRegex(refusal, r"\Aburin: the output is binary.*--emit=text\r\n\Z")
        self.assertIn("burin 1", self.on_terminal("opt", "in.spv", "--emit=text", "-o", "-"))

    def test_form_follows_the_flag_and_then_the_name(self):
        text = self.optimised(example(), "--emit=text")
        self.assertTrue(text.startswith(b"burin 1\n"))
        self.opt("out.bir")
        self.assert_holds("out.bir", text)
        self.burin("opt", "in.spv", "--emit=spirv", "-o", "out.bir")
        self.assert_holds("out.bir", self.expected)
        self.burin("print", "-O", "in.spv", "-o", "out.txt")
        self.assert_holds("out.txt", text)


if __name__ == "__main__":
    unittest.main()
