"""The flags that convert a module on purpose. Both programs run, and their outputs must be valid
and show the same stated facts.

Debian 12's tools lack some of the flags, and cannot validate what others produce. Those cases need
NEWER_TOOLS, which names a folder of current SPIRV-Tools."""

import os
import re
import unittest

import drop_in
import tools
from drop_in import INTERNAL, module

NEWER_TOOLS = os.environ.get("NEWER_TOOLS")
THEIRS = f"{NEWER_TOOLS}/spirv-opt" if NEWER_TOOLS else drop_in.THEIRS
if NEWER_TOOLS:
    os.environ.update(SPIRV_VAL=f"{NEWER_TOOLS}/spirv-val", SPIRV_DIS=f"{NEWER_TOOLS}/spirv-dis")

BOTH = [INTERNAL, THEIRS]
BOTH_IF_NEWER = BOTH if NEWER_TOOLS else [INTERNAL]
needs_newer = unittest.skipUnless(NEWER_TOOLS, "needs a current spirv-val")


class Conversions(drop_in.Case):
    def check(self, binary, flags, wanted, programs=BOTH):
        """`wanted` says how often each pattern occurs."""
        for program in programs:
            with self.subTest(program, flags=flags):
                # spirv-opt prints its warnings to standard output.
                done = self.call(*flags, "-o", "out.spv", program=program, stdin=binary)
                self.assertEqual(done.returncode, 0, done.stderr)
                text = drop_in.listing((self.folder / "out.spv").read_bytes())
                found = {pattern: len(re.findall(pattern, text)) for pattern in wanted}
                self.assertEqual(found, wanted)

    def test_relaxed_to_half_narrows_loop_values(self):
        wanted = {"OpFMul %v4half": 1, "OpPhi %v4half": 1, "OpPhi %v4float": 0, "OpFMul %float": 1}
        self.check(module("mediump.frag"), ["-O", "--convert-relaxed-to-half"], wanted)

    def test_relax_float_ops_lets_all_be_narrowed(self):
        flags = ["-O", "--relax-float-ops", "--convert-relaxed-to-half"]
        self.check(module("mediump.frag"), flags, {"OpFMul %half": 1, "OpFMul %float": 0})

    def test_upgrade_memory_model(self):
        wanted = {
            "OpMemoryModel Logical Vulkan": 1,
            r"Decorate .* (Coherent|Volatile)": 0,
            r"OpStore .* MakePointerAvailable\|NonPrivatePointer %uint_2": 1,
            r"OpLoad .* MakePointerVisible\|NonPrivatePointer %uint_2": 1,
            r"OpStore .* MakePointerAvailable\|NonPrivatePointer %uint_5": 1,
            r"OpLoad %uint .* Volatile\|MakePointerVisible\|NonPrivatePointer %uint_5": 1,
            r"OpLoad %uint \S+\n": 2,
            r"OpAtomicIAdd %uint \S+ %uint_5 %uint_32768": 1,
        }
        binary = module("coherent.comp", "--target-env", "vulkan1.1")
        self.check(binary, ["--upgrade-memory-model"], wanted)
        self.check(
            module("coherent.comp"), ["--upgrade-memory-model"], {"Version: 1.3": 1}, [INTERNAL]
        )

    def test_upgrade_memory_model_of_images(self):
        """spirv-opt also qualifies the load of the image's handle, which is invalid."""
        wanted = {r"MakeTexel(Visible|Available)\|NonPrivateTexel %uint_5": 2}
        binary = module("coherent.comp", "-DIMAGE", "--target-env", "vulkan1.1")
        self.check(binary, ["--upgrade-memory-model"], wanted, [INTERNAL])

    def test_spread_volatile_semantics(self):
        binary = module("helper.frag", "--target-env", "vulkan1.2")
        flags = ["--spread-volatile-semantics"]
        self.check(binary, flags, {"Volatile": 0})
        version_1_6 = binary[:4] + (0x10600).to_bytes(4, "little") + binary[8:]
        self.check(version_1_6, ["--skip-validation", *flags], {"HelperInvocation Volatile": 1})

    def test_replace_invalid_opcode(self):
        flags = ["--skip-validation", "--replace-invalid-opcode"]
        wanted = {"OpDPdx": 0, r"OpConstant %float -6.2598534e\+18": 1}
        self.check(module("slope.spvasm"), flags, wanted)
        done = self.call(*flags, "-o", "-", stdin=module("slope.spvasm"))
        self.assertIn(b"has no derivatives", done.stderr)

    def test_amd_ext_to_khr(self):
        wanted = {"SPV_AMD": 0, "OpGroupNonUniformShuffle ": 3, "OpGroupNonUniformIAdd": 1}
        binary = module("amd.comp", "--target-env", "vulkan1.1")
        self.check(binary, ["--amd-ext-to-khr"], wanted, [INTERNAL])
        self.check(module("amd.comp"), ["--amd-ext-to-khr"], {"Version: 1.3": 1}, [INTERNAL])
        text = self.optimised(binary, "--amd-ext-to-khr", program=THEIRS)
        self.assertNotIn(b"SPV_AMD", text)

    def test_amd_instructions_compute_what_their_specifications_say(self):
        converted, core = self.folder / "converted.spv", self.folder / "core.spv"
        converted.write_bytes(self.optimised(module("amd.comp"), "--amd-ext-to-khr"))
        core.write_bytes(module("amd.comp", "-DCORE", "--target-env", "vulkan1.1"))
        tools.run("BURIN", "verify", core, converted)

    def test_struct_packing(self):
        for rule, offsets in {
            "std140": [0, 8, 16, 28, 32, 64, 80],
            "std430": [0, 8, 16, 28, 32, 64, 80],
            "hlslCbuffer": [0, 8, 16, 28, 32, 64, 80],
        }.items():
            wanted = {rf"%Padded {i} Offset {offset}\n": 1 for i, offset in enumerate(offsets)}
            flags = [f"--struct-packing=Padded:{rule}"]
            self.check(module("padded.frag"), flags, wanted, BOTH_IF_NEWER)

    def test_bad_values_are_named(self):
        tight = self.optimised(module("padded.frag"), "--struct-packing=Padded:scalar")
        for flag, message in {
            "--struct-packing=Absent:std140": "no struct named 'Absent'",
            "--struct-packing=Padded:std150": "not 'Padded:std150'",
            "--struct-packing=Padded:std140": "member 1 of the struct 'Padded' is at offset 4",
            "--modify-maximal-reconvergence=on": "takes add or remove, not 'on'",
        }.items():
            done = self.call(flag, "-o", "out.spv", stdin=tight)
            self.assertEqual(done.returncode, 1)
            self.assertIn(message, done.stderr.decode())
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_maximal_reconvergence_can_be_taken_back(self):
        flag = "--modify-maximal-reconvergence="
        added = self.optimised(module("helper.frag"), flag + "add")
        self.assertIn(b"SPV_KHR_maximal_reconvergence", added)
        self.check(added, [flag + "remove"], {"(?i)maximal": 0}, BOTH_IF_NEWER)

    @needs_newer
    def test_maximal_reconvergence(self):
        flags = ["--modify-maximal-reconvergence=add"]
        self.check(module("control.spvasm"), flags, {"MaximallyReconvergesKHR": 1})

    def test_plain_forward_references_are_read(self):
        fixed = self.optimised(module("forward.spvasm"), "--fix-opextinst-opcodes")
        self.assertIn(b"SPV_KHR_relaxed_extended_instruction", fixed)
        text = tools.run("BURIN", "print", "-", stdin=fixed).decode()
        self.assertEqual(text.count("ext_inst_forward"), 1)

    @needs_newer
    def test_fix_opextinst_opcodes(self):
        flags = ["--skip-validation", "--fix-opextinst-opcodes"]
        self.check(module("forward.spvasm"), flags, {"OpExtInstWithForwardRefsKHR": 1})

    @needs_newer
    def test_convert_to_untyped(self):
        """SPIRV-Tools 2026.2 can validate the result, but does not have the flag yet."""
        binary = module("coherent.comp", "--target-env", "vulkan1.1")
        wanted = {"OpUntypedVariableKHR": 1, "OpTypePointer StorageBuffer": 0}
        self.check(binary, ["--convert-to-untyped"], wanted, [INTERNAL])


if __name__ == "__main__":
    unittest.main()
