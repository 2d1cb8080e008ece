"""Each flag that must behave as spirv-opt's does. Both programs run, and each output must be valid
and show the same stated facts.

Debian 12's spirv-opt lacks the flags in NEWER, so for those only ours runs, unless NEWER_TOOLS is
set: it names a folder of current SPIRV-Tools."""

import os
import re
import unittest
import zlib

import drop_in
import spirv
from drop_in import INTERNAL, listing, module

NEWER = ("--preserve-interface", "--canonicalize-ids", "--switch-descriptorset", "--trim-cap")
NEWER_TOOLS = os.environ.get("NEWER_TOOLS")
THEIRS = f"{NEWER_TOOLS}/spirv-opt" if NEWER_TOOLS else drop_in.THEIRS


def idle(text):
    return set(re.findall(r"^%idle_(\w+) = ", text, re.MULTILINE))


def bound(binary):
    return spirv.to_words(binary)[3]


class Same(drop_in.Case):
    def programs(self, *flags):
        is_newer = any(flag.startswith(NEWER) for flag in flags)
        return [INTERNAL] if is_newer and not NEWER_TOOLS else [INTERNAL, THEIRS]

    def check(self, binary, flags, fact, wanted, *, before=None):
        """The input must differ in the fact, unless it is said what it has."""
        if before is None:
            self.assertNotEqual(fact(listing(binary)), wanted)
        else:
            self.assertEqual(fact(listing(binary)), before)
        for program in self.programs(*flags):
            with self.subTest(program, flags=flags):
                output = self.optimised(binary, *flags, program=program)
                self.assertEqual(fact(listing(output)), wanted)

    def check_counts(self, binary, flags, wanted):
        def counts(text):
            return {pattern: len(re.findall(pattern, text)) for pattern in wanted}

        self.check(binary, flags, counts, wanted)

    def test_o_drops_all_that_is_idle_but_outputs(self):
        for level in ("-O", "-Os", "--O", "--eliminate-dead-code-aggressive"):
            self.check(module("interface.frag"), [level], idle, {"output"})

    def test_o_keeps_what_is_used_with_its_names_and_offsets(self):
        def kept(text):
            wanted = r'OpName %used_\w+|SpecId [02]|Offset 16|"spare"|"tint"|OpSource GLSL'
            return len(re.findall(wanted, text))

        self.check(module("interface.frag"), ["-O"], kept, 12, before=12)

    def test_preserve_bindings(self):
        for flags in (["-O", "--preserve-bindings"], ["--preserve-bindings", "-Os"]):
            self.check(module("interface.frag"), flags, idle, {"output", "texture", "buffer"})

    def test_preserve_spec_constants(self):
        flags = ["-O", "--preserve-spec-constants"]
        self.check(module("interface.frag"), flags, idle, {"output", "count"})

    def test_preserve_interface(self):
        self.check(
            module("interface.frag"), ["-O", "--preserve-interface"], idle, {"output", "input"}
        )

    def test_preserve_interface_keeps_all_that_is_listed_from_spirv_1_4(self):
        binary = module("interface.frag", "--target-env", "vulkan1.2")
        listed = {"output", "input", "texture", "buffer", "push"}
        self.check(binary, ["-O", "--preserve-interface"], idle, listed)

    def test_o_inlines_all_but_dont_inline_and_unrolls_only_marked_loops(self):
        wanted = {"OpFunctionCall": 1, "%goes": 0, "OpLoopMerge": 1, "Unroll": 0}
        self.check_counts(module("control.spvasm"), ["-O"], wanted)

    def test_os_does_not_follow_spirv_opt_in_making_a_module_longer(self):
        binary = module("control.spvasm")
        self.assertGreater(len(self.optimised(binary, "-Os", program=THEIRS)), len(binary))
        self.assertLessEqual(len(self.optimised(binary, "-Os", program=INTERNAL)), len(binary))

    def test_inline_entry_points_exhaustive(self):
        wanted = {"OpFunctionCall": 1, "OpFunctionCall %void %stays": 1, "OpLoopMerge": 2}
        self.check_counts(module("control.spvasm"), ["--inline-entry-points-exhaustive"], wanted)

    def test_remove_dont_inline(self):
        wanted = {"DontInline": 0, "OpFunctionCall": 3}
        self.check_counts(module("control.spvasm"), ["--remove-dont-inline"], wanted)

    def test_passes_run_from_left_to_right(self):
        flags = ["--remove-dont-inline", "--inline-entry-points-exhaustive"]
        self.check_counts(module("control.spvasm"), flags, {"OpFunctionCall": 0})
        self.check_counts(module("control.spvasm"), flags[::-1], {"OpFunctionCall": 1})

    def test_loop_unroll(self):
        wanted = {"OpLoopMerge": 1, "Unroll": 0, "OpStore": 43}
        self.check_counts(module("control.spvasm"), ["--loop-unroll"], wanted)

    def test_workaround_1209(self):
        wanted = {"OpUnreachable": 0, "OpLoopMerge": 2}
        self.check_counts(module("control.spvasm"), ["--workaround-1209"], wanted)

    def test_flatten_decorations(self):
        wanted = {"Group": 0, "OpDecorate %buffer DescriptorSet 3": 1}
        self.check_counts(module("control.spvasm"), ["--flatten-decorations"], wanted)

    def test_trim_capabilities(self):
        wanted = {"Capability Float64": 0, "Capability Int64": 1, "Capability Shader": 1}
        self.check_counts(module("control.spvasm"), ["--trim-capabilities"], wanted)

    def test_strip_debug_keeps_what_printf_needs(self):
        wanted = {"OpName": 0, "OpSource": 0, "OpLine": 0, '"last is %d"': 1, "OpExtInst ": 1}
        self.check_counts(module("print.comp", "-g"), ["--strip-debug"], wanted)

    def test_strip_nonsemantic_keeps_names(self):
        wanted = {'Import "NonSemantic': 0, "OpExtInst ": 0, "OpExtension": 0, 'OpName %last "': 1}
        self.check_counts(module("print.comp", "-g"), ["--strip-nonsemantic"], wanted)

    def test_strip_nonsemantic_takes_debug_info(self):
        # Debian 12's spirv-opt crashes on this.
        for program in [INTERNAL, THEIRS] if NEWER_TOOLS else [INTERNAL]:
            binary = self.optimised(
                module("print.comp", "-gV"), "--strip-nonsemantic", program=program
            )
            self.assertNotRegex(listing(binary), "OpExtInst |OpExtension")

    def test_strip_reflect(self):
        binary = module("semantics.hlsl", "-D", "-S", "frag", "-e", "main", "-fhlsl_functionality1")
        for flag in ("--strip-reflect", "--strip-nonsemantic"):
            self.check_counts(binary, [flag], {"Semantic": 0, "OpExtension": 0, "Location 0": 2})

    def test_set_spec_const_default_value_ignores_unknown_ids(self):
        wanted = {r"OpSpecConstant %float 0\.5": 1, "OpSpecConstant %int -7": 1, "ConstantTrue": 1}
        flag, values = "--set-spec-const-default-value", "0:0.5  1:-7 2:true 99:1"
        for flags in ([flag, values], [f"{flag}={values}"]):
            self.check_counts(module("interface.frag"), flags, wanted)

    def test_freeze_spec_const_takes_the_current_defaults(self):
        flags = ["--set-spec-const-default-value", "0:0.5", "--freeze-spec-const"]
        wanted = {"Spec": 0, r"OpConstant %float 0\.5": 1}
        self.check_counts(module("interface.frag"), flags, wanted)

    def test_fold_spec_const_op_composite(self):
        fold = "--fold-spec-const-op-composite"
        frozen = self.optimised(module("print.comp"), "--freeze-spec-const", program=THEIRS)
        self.check_counts(frozen, [fold], {"Spec": 0, "OpConstant %int 12": 1})
        self.check(module("print.comp"), [fold], lambda text: text.count("OpSpec"), 2, before=2)

    def test_switch_descriptorset(self):
        def sets(text):
            return sorted(re.findall(r"DescriptorSet (\d)", text))

        self.check(module("interface.frag"), ["--switch-descriptorset=0:4"], sets, list("1244"))

    def test_remove_unused_interface_variables_takes_outputs_too(self):
        def listed(text):
            return sorted(re.search(r'OpEntryPoint.*"main" (.*)', text)[1].split())

        flags = ["--remove-unused-interface-variables"]
        self.check(module("interface.frag"), flags, listed, ["%used_input", "%used_output"])

    def test_compact_ids(self):
        sparse = self.optimised(module("interface.frag"), "--canonicalize-ids")
        for program in self.programs():
            dense = self.optimised(sparse, "--compact-ids", program=program)
            self.assertEqual(bound(dense), 1 + listing(dense).count(" = Op"))
            self.assertLess(bound(dense), bound(sparse))

    def test_canonicalize_ids_makes_similar_modules_compress_together(self):
        pair = [
            module("interface.frag"),
            self.optimised(module("interface.frag"), "--freeze-spec-const"),
        ]
        for program in self.programs("--canonicalize-ids"):
            sizes = []
            for flag in ("--canonicalize-ids", "--compact-ids"):
                first, second = (self.optimised(one, flag, program=program) for one in pair)
                self.assertEqual(listing(second).count("\n"), listing(pair[1]).count("\n"))
                sizes.append(len(zlib.compress(first + second)) - len(zlib.compress(first)))
            self.assertLess(*sizes, program)

    def test_target_env_rejects_newer_modules_and_changes_no_version(self):
        binary = module("interface.frag", "--target-env", "vulkan1.1")
        for program in self.programs():
            for name in ("vulkan1.1", "vulkan1.1spv1.4", "vulkan1.3", "spv1.3", "spv1.6"):
                output = self.optimised(binary, "-O", f"--target-env={name}", program=program)
                self.assertEqual(spirv.minor_version(output), 3)
            for name in ("vulkan1.0", "spv1.2", "opengl4.5", "metal"):
                done = self.call(f"--target-env={name}", "-o", "-", program=program, stdin=binary)
                self.assertEqual(done.returncode, 1, (program, name))
            self.optimised(binary, "--target-env=vulkan1.0", "--skip-validation", program=program)

    def test_config_file(self):
        (self.folder / "flags").write_text("# Inline.\n--remove-dont-inline\n-O --compact-ids")
        wanted = {"OpFunctionCall": 0, "OpLoopMerge": 1}
        self.check_counts(module("control.spvasm"), ["-Oconfig=flags"], wanted)

    def test_files_in_any_order_and_in_place(self):
        path = self.folder / "shader.spv"
        for program in self.programs():
            wanted = self.optimised(module("interface.frag"), "-O", program=program)
            for order in (["-O", path, "-o", path], ["-o", path, path, "-O"]):
                path.write_bytes(module("interface.frag"))
                done = self.call(*order, program=program)
                self.assertEqual((done.returncode, done.stdout, done.stderr), (0, b"", b""))
                self.assertEqual(path.read_bytes(), wanted)

    def test_no_pass_copies_the_module(self):
        binary = module("control.spvasm")
        for program in self.programs():
            self.assertEqual(self.optimised(binary, "-", program=program), binary)

    def test_mistakes_exit_with_1(self):
        (self.folder / "in.spv").write_bytes(module("interface.frag"))
        (self.folder / "cut.spv").write_bytes(module("interface.frag")[:-8])
        for mistake in ("in.spv", "in.spv in.spv -o a", "-O2 in.spv -o a", "--no in.spv -o a",
                        "-O cut.spv -o a", "cut.spv -o a", "absent.spv -o a"):  # fmt: skip
            for program in self.programs():
                done = self.call(*mistake.split(), program=program)
                self.assertEqual((done.returncode, done.stdout), (1, b""), (program, mistake))
                self.assertTrue(done.stderr)

    def test_help_goes_to_standard_output_and_the_version_does_not(self):
        for program in self.programs():
            for flag in ("-h", "--help"):
                done = self.call(flag, program=program)
                self.assertEqual((done.returncode, done.stderr), (0, b""))
                self.assertIn(b"\n  --preserve-bindings\n", done.stdout)
            done = self.call("--version", program=program)
            self.assertEqual((done.returncode, done.stdout), (0, b""))
            self.assertRegex(done.stderr, rb"\d+\.\d+")

    def test_every_flag_of_spirv_opt_is_listed(self):
        def flags_of(program):
            text = self.call("--help", program=program).stdout.decode()
            return set(re.findall(r"^  (--[\w-]+)", text, re.MULTILINE))

        self.assertEqual(flags_of(THEIRS) - flags_of(INTERNAL), set())


if __name__ == "__main__":
    unittest.main()
