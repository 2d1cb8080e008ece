"""`burin run` on compute shaders: memory, layouts, subgroups and undefined behaviour."""

import json
import struct
import unittest
from pathlib import Path

from running import RunTest

OUT = "layout(binding = 0) buffer Out { uint r[]; };\n#define I gl_LocalInvocationIndex\n"
RELOADED = """burin 1
entry_point GLCompute, @main, "main"
execution_mode @main, LocalSize(1, 1, 1)
$Out = struct [Block] { a: u32 [Offset(0)] }
@data: ptr<StorageBuffer, $Out> = var [DescriptorSet(0), Binding(0)]
func @change(%%changed: ptr<Function, u32x2>) {
  store %%changed, (5, 6)
}
func @main() {
  %%pair: ptr<Function, u32x2> = var (1, 2)
  %%result = deref @data, 0
  %%zero = load %%result
  %%both = load %%pair
  %%one = extract %%both, 0
  %s
  store %%result, %%one
}
"""


class Compute(RunTest):
    def lanes(self, count, body, *flags, declarations=""):
        size = f"layout(local_size_x = {count}) in;"
        shader = self.shader("comp", f"{OUT}{size}{declarations} void main() {{ {body} }}")
        return self.values(shader, *flags, Out=count)

    def test_prints_by_name_and_type(self):
        shader = self.shader(
            "comp",
            """struct Item { vec2 at; int count; };
            layout(binding = 3) buffer Items { float unread; Item items[]; } all;
            layout(push_constant) uniform Step { float by; };
            layout(constant_id = 5) const int more = 1;
            void main() {
                all.items[gl_WorkGroupID.x].at *= by;
                all.items[gl_WorkGroupID.x].count -= more * all.items.length();
            }""",
        )
        inputs = {
            "groups": [2],
            "set": {"more": 10},
            "bind": {"all": {"items": [{"at": [1, 2]}, [[3, 4], 5], {}]}, "push": {"by": 9}},
        }
        self.write("deep/inputs.json", json.dumps(inputs))
        done = self.burin("run", shader, "--inputs", "deep/inputs.json", "--bind", "Step=0.5")
        self.assertEqual(
            done.stdout.decode().splitlines(),
            [
                "all.items[0].at: f32x2 = (0.5, 1.0)",
                "all.items[0].count: i32 = -30",
                "all.items[1].at: f32x2 = (1.5, 2.0)",
                "all.items[1].count: i32 = -25",
            ],
        )

    def test_a_loaded_value_outlives_changes_to_its_variable(self):
        for change in (
            "store %pair, (5, 6)",
            "%first = deref %pair, 0\n store %first, 5",
            "%any = deref %pair, %zero\n store %any, 5",
            "call @change(%pair)",
            "if true {\n store %pair, (5, 6)\n }",
        ):
            with self.subTest(change):
                self.assertEqual(
                    self.values(self.write("in.bir", RELOADED % change), "--bind=data=0"), [1]
                )

    def test_layouts(self):
        shader = self.shader(
            "comp",
            """layout(binding = 0, std140, row_major) uniform A { float f[2]; mat2x3 m; } a;
            layout(binding = 1, scalar) buffer B {
                uint8_t tag; vec3 column; float16_t h; double d;
            } b;
            void main() { b.tag = uint8_t(258); b.column = a.m[1]; b.h = 1.5hf; b.d = a.f[1]; }""",
        )
        self.write("a.bin", struct.pack("<20f", *range(20)))
        self.burin("run", shader, "--bind=a=a.bin", "--bind=b={}", "--save=b=b.bin")
        wanted = struct.pack("<B3x3fe6xd", 2, 9, 13, 17, 1.5, 4)
        self.assertEqual(Path("b.bin").read_bytes(), wanted)

    def test_device_addresses(self):
        shader = self.shader(
            "comp",
            """layout(buffer_reference) buffer Node;
            layout(buffer_reference, std430) buffer Node { Node next; int value; };
            layout(push_constant) uniform List { Node head; };
            void main() {
                int total = 0;
                for (Node n = head; uint64_t(n) != 0; n = n.next) n.value = total += n.value;
            }""",
        )
        found = self.results(shader, List={"head": {"value": 2, "next": {"value": 5}}})
        self.assertEqual(found, {"List.head.value": 2, "List.head.next.value": 7})

    def test_subgroup_size(self):
        self.assertEqual(
            self.lanes(8, "r[I] = subgroupAdd(I);", "--subgroup-size=4"), [6] * 4 + [22] * 4
        )
        self.assertEqual(self.lanes(8, "r[I] = subgroupAdd(I);"), [28] * 8)
        body = "r[I] = subgroupBallot(true).y + gl_SubgroupSize;"
        self.assertEqual(self.lanes(34, body, "--subgroup-size=64"), [67] * 34)

    def test_subgroup_operations(self):
        cases = {
            "subgroupExclusiveMul(I + 2)": [1, 2, 6, 24],
            "subgroupInclusiveMax(I ^ 1)": [1, 1, 3, 3],
            "subgroupClusteredAdd(I, 2)": [1, 1, 5, 5],
            "subgroupShuffle(I * 10, 3 - I)": [30, 20, 10, 0],
            "subgroupShuffleUp(I, 1)": ["undefined", 0, 1, 2],
            "subgroupQuadSwapVertical(I)": [2, 3, 0, 1],
            "subgroupQuadBroadcast(I + 5, 2)": [7] * 4,
            "subgroupBallotExclusiveBitCount(subgroupBallot(I != 1))": [0, 1, 1, 2],
            "subgroupBallotFindMSB(subgroupBallot(I < 3))": [2] * 4,
            "uint(subgroupAllEqual(I / 4)) + 2 * uint(subgroupAllEqual(I))": [1] * 4,
            "gl_SubgroupGtMask.x & 15": [14, 12, 8, 0],
            "uint(subgroupExclusiveMin(float(I)) > 1e38)": [1, 0, 0, 0],
        }
        for expression, wanted in cases.items():
            with self.subTest(expression):
                self.assertEqual(self.lanes(4, f"r[I] = {expression};"), wanted)

    def test_lanes_meet_again_at_the_merge(self):
        body = """uint seen = 0;
            for (uint i = 0;; i++) {
                if (i == I / 2) { seen = subgroupBallot(true).x; break; }
            }
            r[I] = seen << 4 | subgroupBallot(true).x;"""
        self.assertEqual(self.lanes(4, body), [0x3F, 0x3F, 0xCF, 0xCF])

    def test_barriers_and_atomics(self):
        body = """if (I == 7) total = 100; barrier();
            mine[I] = atomicAdd(total, I); barrier();
            r[I] = total + mine[7 - I];"""
        found = self.lanes(8, body, "--subgroup-size=4", declarations="shared uint total, mine[8];")
        self.assertEqual(found, [228 + sum(range(7 - lane)) for lane in range(8)])

    def test_undefined_values_are_tracked_by_the_bit(self):
        self.assertEqual(self.lanes(1, "uint u; r[0] = u + 1;"), ["undefined"])
        self.assertEqual(self.lanes(1, "r[0] = 1 / I;"), ["undefined"])
        self.assertEqual(self.lanes(1, "uint u; r[0] = (u << 8 | 7) & 255;"), [7])

    def fault(self, body, *flags):
        shader = self.shader("comp", f"{OUT}void main() {{\n{body}\n}}", "-g")
        return self.burin("run", shader, "--bind=Out=2", *flags, status=1).stderr

    def test_faults_name_their_line(self):
        self.assertRegex(
            self.fault("r[0] = 1;\nr[2] = 1;"),
            r"shader.comp:5: invocation 0 of group 0 writes at byte 8 of set 0, "
            "binding 0, which has 8 bytes",
        )
        self.assertRegex(
            self.fault("uint a[3]; r[0] = a[I + 3];"), r":4: .* reads at index 3, which"
        )
        self.assertRegex(
            self.fault("uint u; if (r[1] < u) r[0] = 1;"), r":4: .* branches on an undefined"
        )

    def test_endless_loop(self):
        message = self.fault("while (r[0] == 0) r[1]++;", "--max-steps=5000")
        self.assertIn("still running after 5000 steps; --max-steps allows more", message)

    def test_seed_invents_what_is_missing(self):
        shader = self.shader("comp", OUT + "void main() { r[3] = r[1] + 1000; }")
        runs = [self.results(shader, f"--seed={seed}") for seed in (2, 2, 0)]
        self.assertEqual(list(runs[0]), ["Out.r[3]"])
        self.assertEqual(runs[0], runs[1])
        self.assertNotEqual(runs[0], runs[2])


if __name__ == "__main__":
    unittest.main()
