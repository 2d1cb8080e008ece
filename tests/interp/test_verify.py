"""`burin verify` and `burin opt --verify`: each answer, and the near miss that gives another."""

import re
import unittest
from pathlib import Path

from running import TESTS, RunTest

SAME, DIFFERENT, NOT_CHECKED = 0, 1, 3
COMPUTE = """layout(local_size_x = 8) in;
    layout(binding = 0) buffer Data { uint u[64]; float f[64]; uint r[64]; float o[64]; };
    #define I gl_LocalInvocationIndex
    void main() { float a = f[I], b = f[I + 8], c = f[I + 16]; uint x = u[I], unset; %s }"""

# It stores to push constants. No valid module does, so cse takes them to be fixed, and goes wrong.
LIAR = """burin 1
entry_point GLCompute, @main, "main"
execution_mode @main, LocalSize(1, 1, 1)
$Pair = struct [Block] { a: u32 [Offset(0)], b: u32 [Offset(4)] }
@data: ptr<StorageBuffer, $Pair> = var [DescriptorSet(0), Binding(0)]
@view: ptr<PushConstant, $Pair> = var
func @main() {
  %watched = deref @view, 0
  %before = load %watched
  %next = iadd %before, 1
  store %watched, %next
  %after = load %watched
  %b = deref @data, 1
  %unused = iadd %after, 5
  store %b, %after
}
"""


class Verify(RunTest):
    def verdict(self, first, second, status, *flags, stage="comp", frame=COMPUTE):
        modules = [self.shader(stage, frame % body) for body in (first, second)]
        return self.burin("verify", *modules, *flags, status=status).stdout.decode()

    def test_same(self):
        text = self.verdict("r[I] = x * 2;", "r[I] = x + x;", SAME)
        self.assertRegex(
            text, r"^same: \d+ values agree in \d+ trials, which ran (\d+) of \1 instr"
        )

    def test_difference_has_place_values_and_seed(self):
        pair = "r[I] = x;", "r[I] = x == 17 && I == 2 ? 99 : x;"
        text = self.verdict(*pair, DIFFERENT, "--trials=2000")
        found = re.fullmatch(
            r"different: byte 520 of set 0, binding 0 was 17 and is now 99 \(seed (\d+)\)\n", text
        )
        self.assertEqual(
            self.verdict(*pair, DIFFERENT, f"--seed={found[1]}", "--trials=1"), text
        )

    def test_stores_that_come_and_go(self):
        self.verdict("r[I] = x + 1; o[I] = a;", "r[I] = x + 1;", DIFFERENT)
        self.verdict("r[I] = x + 1;", "r[I] = x + 1; o[I] = a;", DIFFERENT)
        self.verdict("r[I] = x + 1; o[I] = o[I];", "r[I] = x + 1;", SAME)

    def test_undefined_may_become_anything_but_not_the_reverse(self):
        loose, tight = "o[I] = a; r[I] = unset;", "o[I] = a; r[I] = 0;"
        self.verdict(loose, tight, SAME)
        self.assertIn("was 0 and is now undefined", self.verdict(tight, loose, DIFFERENT))

    def test_rounding(self):
        for pair in (
            ("o[I] = (a + b) + c;", "o[I] = a + (b + c);"),
            ("o[I] = (a + 4096) - 4096;", "o[I] = a;"),
            ("o[I] = mix(a, b, c);", "o[I] = a + c * (b - a);"),
        ):
            self.verdict(*pair, SAME)
            self.verdict(*pair, DIFFERENT, "--float=exact")
        self.verdict("o[I] = a * b;", "o[I] = a * b * 1.00002;", DIFFERENT)
        self.verdict("precise float s = (a + 4096) - 4096; o[I] = s;", "o[I] = a;", DIFFERENT)

    def test_special_values_count_only_when_exact(self):
        pair = "o[I] = a * 0;", "o[I] = 0;"
        self.verdict(*pair, SAME)
        self.verdict(*pair, DIFFERENT, "--float=exact")

    def test_race_is_no_difference(self):
        self.verdict("u[63] = I; r[I] = u[63]; o[I] = a;", "u[63] = I; r[I] = I; o[I] = a;", SAME)
        self.verdict("u[I] = I; r[I] = u[I];", "u[I] = I; r[I] = x;", DIFFERENT)

    def test_missing_barrier(self):
        frame = COMPUTE.replace("void main", "shared uint s[8]; void main")
        self.verdict(
            "s[I] = x; barrier(); r[I] = s[7 - I];",
            "s[I] = x; r[I] = s[7 - I];",
            DIFFERENT,
            frame=frame,
        )

    def test_subgroup_operation_moved_out_of_a_branch(self):
        inside, outside = (
            "if (I > 1) r[I] = subgroupAdd(x);",
            "x = subgroupAdd(x); if (I > 1) r[I] = x;",
        )
        self.verdict(inside, outside, DIFFERENT)

    def test_new_undefined_behaviour(self):
        guarded = "r[I] = 1; if (I < 4) r[I] = u[I + 60];"
        text = self.verdict(guarded, "x = u[I + 60]; r[I] = I < 4 ? x : 1;", DIFFERENT)
        self.assertIn(
            "there is now undefined behaviour: invocation 4 of group 0 reads at index 64", text
        )
        self.assertIn(
            "now does not", self.verdict("r[I] = 1;", "while (I < 9) r[I] = 1;", DIFFERENT)
        )

    def test_specialisation_constants_vary(self):
        frame = COMPUTE.replace(
            "void main", "layout(constant_id = 1) const bool on = true; void main"
        )
        self.verdict("r[I] = on ? x : 9;", "r[I] = on ? x : 8;", DIFFERENT, frame=frame)

    def test_fragments(self):
        frame = """layout(location = 0) in vec2 uv; layout(location = 0) out vec4 o;
            layout(binding = 0) uniform sampler2D t[2]; void main() { %s }"""
        first = "if (uv.x > 0.5) demote; o = texture(t[0], uv);"
        for old, new, text in (
            ("t[0]", "t[1]", "location 0, component 0 ('o') of fragment"),
            ("texture(t[0], uv)", "textureLod(t[0], uv, 0)", "location 0"),
            ("demote", "discard", "is now undefined"),
            ("0.5", "0.4", "the discarding of fragment"),
        ):
            found = self.verdict(
                first, first.replace(old, new), DIFFERENT, stage="frag", frame=frame
            )
            self.assertIn(text, found)

    def test_never_same_when_nothing_is_written(self):
        for body in ("", "r[I] = unset;", "if (I > 8) r[I] = 1;"):
            self.assertIn("not checked: it writes nothing", self.verdict(body, body, NOT_CHECKED))
        endless = "while (I < 9) r[I] = 1;"
        self.assertIn(
            "still running", self.verdict(endless, endless, NOT_CHECKED, "--max-steps=999")
        )

    def test_names_the_first_pass_at_fault_and_writes_nothing(self):
        self.write("liar.bir", LIAR)
        message = self.complaint(
            "opt", "--verify", "--passes=dce,cse,sweep", "liar.bir", "-o", "out.spv"
        )
        self.assertRegex(
            message, r"^liar.bir: different after the pass 'cse': byte 4 of .*'data'.* was"
        )
        self.assertFalse(Path("out.spv").exists())
        self.assertIn(
            "liar.bir: same",
            self.burin("opt", "--verify", "--passes=dce", "liar.bir", "-o", "out.spv").stderr,
        )

    def test_specialising_is_no_difference(self):
        frame = COMPUTE.replace("void main", "layout(constant_id = 1) const uint k = 3; void main")
        module = self.shader("comp", frame % "r[I] = k;")
        self.assertIn(
            "same", self.burin("opt", "--verify", "--set=k=9", module, "-o", "out.spv").stderr
        )

    def test_every_feature_module(self):
        for flags in ([], ["--float=exact"]):
            report = self.burin(
                "opt", "--verify", *flags, TESTS / "modules/binary", "-o", "/dev/null"
            ).stderr
            same = re.search(r"^(\d+) same, 0 different, \d+ not checked$", report, re.M)
            self.assertGreaterEqual(int(same[1]), 28, report)


if __name__ == "__main__":
    unittest.main()
