"""Where burin-spirv-opt departs from spirv-opt on purpose, and how it meets mistakes."""

import re
import unittest

import drop_in
from drop_in import HERE, listing, module

CONFIG = "# Release flags\n--strip-debug\n-O\n--loop-fission 3\n--preserve-bindings\n"


class Command(drop_in.Case):
    def check_failure(self, arguments, message, binary=None):
        """One line names the cause, and the output stays as it was."""
        output = self.folder / "out.spv"
        output.write_bytes(b"old")
        stdin = module("interface.frag") if binary is None else binary
        done = self.call("-o", output, *arguments, stdin=stdin)
        self.assertEqual((done.returncode, done.stdout), (1, b""))
        self.assertRegex(done.stderr.decode(), rf"\Aburin: .*{message}.*\n\Z")
        self.assertEqual(output.read_bytes(), b"old")

    def test_bad_modules(self):
        whole = module("interface.frag")
        self.check_failure(["-O"], r"word \d+", whole[:-8])
        self.check_failure([], "ends inside a word", whole[:-1])
        self.check_failure([], "empty", b"")
        self.check_failure([HERE / "shaders/interface.frag"], "GLSL")
        self.check_failure(["absent\x1b.spv"], r"absent\\x1b.spv: cannot read")

    def test_bad_flags(self):
        default = "--set-spec-const-default-value"
        for arguments, message in (
            (["--strip-debgu"], "did you mean '--strip-debug'"),
            (["--strip-debug=0"], "takes no value"),
            (["--target-env"], "needs a value"),
            (["--target-env", "-O"], "needs a value"),
            (["--target-env=vulkan2"], "not 'vulkan2'"),
            (["--switch-descriptorset=1"], "two sets"),
            (["--switch-descriptorset=1:4294967296"], "two sets"),
            ([default, "0:1 1"], "not '1'"),
            ([default, "1: 2"], "not '1:'"),
            ([default, "1:1.5"], "'1.5' is no value for specialisation constant 1"),
            (["--struct-packing=Light"], "--struct-packing takes"),
            (["-o", "other.spv"], "twice"),
            (["-Oconfig"], "needs a file"),
        ):
            with self.subTest(arguments):
                self.check_failure(arguments, message)

    def test_target_env_may_follow_a_space(self):
        binary = module("interface.frag", "--target-env", "vulkan1.1")
        self.assertEqual(self.optimised(binary, "--target-env", "vulkan1.4"), binary)
        self.check_failure(["--target-env", "vulkan1.0"], "1.3 is too new for vulkan1.0", binary)

    def test_config_reads_the_same_however_it_is_saved(self):
        binary = module("interface.frag")
        wanted = self.optimised(binary, "--strip-debug", "-O", "--preserve-bindings")
        self.assertNotEqual(wanted, self.optimised(binary, "--strip-debug", "-O"))
        for text in (
            CONFIG,
            CONFIG.rstrip(),
            CONFIG.replace("\n", "\r\n"),
            CONFIG.replace("\n", "\r"),
            CONFIG.replace("\n", " \t\n\n  "),
            CONFIG.replace("-O\n", "-O  # and not -Os\n"),
            "\ufeff" + CONFIG,
            "# caf\xe9\n" + CONFIG,
        ):
            with self.subTest(text):
                (self.folder / "flags").write_bytes(text.encode())
                self.assertEqual(self.optimised(binary, "-Oconfig=flags"), wanted)

    def test_config_stands_where_it_is_named(self):
        (self.folder / "flags").write_text("-O")
        text = listing(
            self.optimised(module("control.spvasm"), "--remove-dont-inline", "-Oconfig=flags")
        )
        self.assertNotIn("OpFunctionCall", text)
        kept = self.optimised(module("interface.frag"), "-Oconfig=flags", "--preserve-interface")
        self.assertIn("%idle_input", listing(kept))

    def test_bad_config(self):
        self.check_failure(["-Oconfig=flags"], "flags: cannot read")
        for content, message in (
            (CONFIG.encode("utf-16"), "UTF-16"),
            (b"-Oconfig=flags", "cannot name another"),
            (b"-O shader.spv", "'shader.spv' cannot stand here"),
            (b"--legalize-glsl", "--legalize-glsl"),
        ):
            (self.folder / "flags").write_bytes(content)
            self.check_failure(["-Oconfig=flags"], message)

    def test_block_members_go_only_on_request(self):
        binary = module("interface.frag")
        self.assertIn('"spare"', listing(self.optimised(binary, "-Os")))
        text = listing(self.optimised(binary, "--eliminate-dead-members"))
        self.assertNotIn('"spare"', text)
        self.assertIn("OpMemberDecorate %Light 0 Offset 16", text)

    def test_the_last_flag_for_ids_counts(self):
        binary = module("control.spvasm")
        dense = self.optimised(binary, "--compact-ids")
        self.assertEqual(self.optimised(binary, "--canonicalize-ids", "--compact-ids"), dense)
        self.assertNotEqual(self.optimised(binary, "--compact-ids", "--canonicalize-ids"), dense)

    def test_reports_go_to_standard_error(self):
        binary = module("interface.frag")
        wanted = self.optimised(binary, "--ssa-rewrite")
        for flag, shown in (("--print-all", rb"(?s); after vars-to-ssa\n.*func @main"),
                            ("--time-report", rb"vars-to-ssa.*\d"),
                            ("--validate-after-all", rb"\A\Z")):  # fmt: skip
            done = self.call("--ssa-rewrite", flag, "-o", "-", stdin=binary)
            self.assertEqual(done.stdout, wanted)
            self.assertRegex(done.stderr, shown)

    def test_the_manual_has_every_flag(self):
        root = HERE.parents[1]
        table = (root / "tools/spirv-opt/flags.def").read_text()
        flags = set(re.findall(r'\("(--[a-z][\w-]+)"', table))
        described = set(re.findall(r"--[\w-]+", (root / "docs/migrating.md").read_text()))
        self.assertIn("--ccp", flags)
        self.assertEqual(flags - described, set())


if __name__ == "__main__":
    unittest.main()
