"""What each flag does to the output, and the flags that show the passes at work."""

import re
import unittest

from harness import CommandTest, compile_glsl, disassemble, example

HALF_USED = """#version 450
layout(constant_id = 3) const float used_constant = 1.0;
layout(constant_id = 4) const int spare_constant = 2;
layout(location = 0) in vec4 used_input;
layout(location = 1) in vec4 spare_input;
layout(location = 2) in vec4 input_of_dead_code;
layout(location = 0) out vec4 used_output;
layout(location = 1) out vec4 spare_output;
layout(set = 1, binding = 2) uniform UsedBlock { vec4 spare_member; vec4 used_member; } used_block;
layout(set = 1, binding = 3) buffer SpareBlock { vec4 items[]; } spare_block;
layout(set = 2, binding = 0) uniform sampler2D spare_texture;
layout(push_constant) uniform SparePush { float factor; } spare_push;

void main()
{
    vec4 dead = input_of_dead_code * spare_push.factor;
    used_output = used_input * used_constant + used_block.used_member;
}
"""

# Devices differ in the last bits of a sine.
INEXACT = """#version 450
layout(location = 0) out float result;
void main()
{
    float angle = 0.5;
    result = sin(angle);
}
"""

USED = {"used_input", "used_output", "used_block"}
DROPPED = {"spare_input", "input_of_dead_code", "spare_block", "spare_texture", "spare_push"}


def variables(listing):
    return set(re.findall(r"^%(\w+) = OpVariable \S+ (?!Function)", listing, re.MULTILINE))


def interface(module):
    """What reflection sees, in terms that do not depend on ids."""
    listing = disassemble(module).replace("%dead ", "")
    lines = re.findall(r"^Op(?:Member)?(?:Name|Decorate) %.*", listing, re.MULTILINE)
    listed = re.search(r'OpEntryPoint .*" (.*)', listing)[1].split()
    return sorted(lines), sorted(listed), variables(listing)


class Pipelines(CommandTest):
    def test_default_is_o(self):
        output = self.optimised(example())
        self.assertEqual(output, self.optimised(example(), "-O"))
        self.assertNotRegex(disassemble(output), "OpFunctionCall|OpBranch|OpVariable .* Function")

    def test_empty_pass_list_only_reads_and_writes(self):
        listing = disassemble(self.optimised(example(), "--passes="))
        for opcode in ["OpFunctionCall", "OpBranchConditional", "OpStore", "OpLoad", "OpFMul"]:
            self.assertEqual(listing.count(opcode), disassemble(example()).count(opcode), opcode)

    def test_pass_list_runs_only_those_passes(self):
        listing = disassemble(self.optimised(example(), "--passes=inline"))
        self.assertNotIn("OpFunctionCall", listing)
        self.assertRegex(listing, "OpVariable .* Function")

    def test_print_optimises_only_if_asked(self):
        plain = self.burin("print", "in.spv").stdout
        self.assertEqual(plain, self.optimised(example(), "--passes=", "--emit=text"))
        self.assertIn(b"call", plain)
        self.assertNotIn(b"call", self.burin("print", "-O", "in.spv").stdout)

    def test_exact_floats_leave_the_device_its_own_sine(self):
        module = compile_glsl(INEXACT, "frag")
        self.assertNotIn(" Sin ", disassemble(self.optimised(module)))
        self.assertIn(" Sin ", disassemble(self.optimised(module, "--float=exact")))


class Interface(CommandTest):
    def modules(self):
        # From SPIR-V 1.4 an entry point lists every global that it uses.
        return [compile_glsl(HALF_USED, "frag", "--target-env", f"vulkan1.{n}") for n in (0, 2)]

    def test_o_keeps_all_of_it(self):
        for module in self.modules():
            self.assertLessEqual(USED | DROPPED, variables(disassemble(module)))
            self.assertEqual(interface(self.optimised(module)), interface(module))

    def test_trim_drops_unused_variables_but_no_members(self):
        for flag in ["--trim", "-Os"]:
            for module in self.modules():
                with self.subTest(flag):
                    listing = disassemble(self.optimised(module, flag))
                    self.assertEqual(variables(listing) - {"spare_output"}, USED)
                    self.assertIn('OpMemberName %UsedBlock 0 "spare_member"', listing)
                    self.assertIn("OpMemberDecorate %UsedBlock 1 Offset 16", listing)


class DebugInfo(CommandTest):
    def test_it_stays_unless_stripped(self):
        for flag, signs in {
            "-g": ["OpName", "OpMemberName", "OpSource", "OpString", "OpLine", "OpModuleProcessed"],
            "-gVS": ["OpName", "NonSemantic.Shader.DebugInfo", "DebugSource", "DebugLine"],
        }.items():
            module = example("lights.frag", flag, "--target-env", "vulkan1.1")
            kept = disassemble(self.optimised(module))
            stripped = disassemble(self.optimised(module, "--strip-debug"))
            for sign in signs:
                with self.subTest(flag=flag, sign=sign):
                    self.assertIn(sign, kept)
                    self.assertNotIn(sign, stripped)
            self.assertIn("Binding 1", stripped)

    def test_an_inlined_parameter_is_not_declared_as_an_element(self):
        source = """#version 450
            layout(location = 0) out vec4 colour;
            layout(binding = 0) uniform sampler2D maps[2];
            vec4 centre(sampler2D map) { return texture(map, vec2(0.5)); }
            void main() { colour = centre(maps[1]); }"""
        listing = disassemble(self.optimised(compile_glsl(source, "frag", "-gVS")))
        self.assertNotIn("OpFunctionCall", listing)
        self.assertNotIn("DebugDeclare", listing)

    def test_stripping_needs_no_passes(self):
        listing = disassemble(self.optimised(example(), "--passes=", "--strip-debug"))
        self.assertNotIn("OpName", listing)
        self.assertIn("OpFunctionCall", listing)


class Watching(CommandTest):
    def watch(self, *flags, pipeline="-O"):
        """Standard error, from a run whose output the flags must not change."""
        done = self.burin("opt", "in.spv", "-o", "-", pipeline, *flags)
        self.assertEqual(done.stdout, self.optimised(example(), pipeline))
        return done.stderr

    def test_print_after_shows_the_module_each_time(self):
        shown = self.watch("--print-after=dce", pipeline="--passes=dce,inline,dce,vars-to-ssa")
        texts = [
            self.optimised(example(), f"--passes={passes}", "--emit=text").decode()
            for passes in ["dce", "dce,inline,dce"]
        ]
        self.assertEqual(shown, "".join("; in.spv after dce\n" + text for text in texts))

    def test_print_after_finds_a_pass_inside_a_fused_walk(self):
        shown = self.watch("--print-after=vars-to-ssa")
        self.assertRegex(shown, r"\A; in.spv after \S+, which includes vars-to-ssa\nburin 1\n")

    def test_print_after_says_if_the_pass_never_ran(self):
        shown = self.watch("--print-after=cse", pipeline="--passes=dce")
        self.assertRegex(shown, r"\Aburin: warning: .*'cse' never ran\n\Z")

    def test_time_passes_counts_runs_and_changes(self):
        shown = self.watch("--time-passes", pipeline="--passes=inline,inline")
        rows = [line.split() for line in shown.splitlines()]
        self.assertEqual([row[0] for row in rows], ["pass", "(read)", "inline", "(write)", "total"])
        self.assertEqual(rows[2][1:3], ["2", "1"])
        total = sum(float(row[3]) for row in rows[1:-1])
        self.assertAlmostEqual(total, float(rows[-1][1]), delta=0.003)

    def test_watching_a_directory_covers_every_module(self):
        for number in range(20):
            self.write(f"in/{number}", example())
        flags = ["--passes=dce", "--time-passes", "--print-after=dce", "-j4"]
        shown = self.burin("opt", "in", "-o", "out", *flags).stderr
        text = self.optimised(example(), "--passes=dce", "--emit=text").decode()
        for number in range(20):
            self.assertIn(f"; in/{number} after dce\n{text}", shown)
        self.assertRegex(shown, r"\ndce +20 ")


if __name__ == "__main__":
    unittest.main()
