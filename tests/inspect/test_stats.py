"""`burin stats` counts what docs/inspecting.md says, and compares the same modules."""

import json
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from harness import CommandTest, compile_glsl, example

ONE_OF_EACH = """burin 1
entry_point Fragment, @main, "main", @uv, @tints, @position, @colour
execution_mode @main, OriginUpperLeft
@uv: ptr<Input, f32x2> = var [Location(0)]
@tints: ptr<Input, array<f32x3, 2>> = var [Location(1)]
@position: ptr<Input, f32x4> = var [BuiltIn(FragCoord)]
@colour: ptr<Output, f32x4> = var [Location(0)]
@count: ptr<Workgroup, u32> = var
@map: ptr<UniformConstant, sampled_image<image<f32, 2D, 0, 0, 0, 1, Unknown>>> = var
func @nothing() {
}
func @main() {
  %uv = load @uv
  %map = load @map
  %texel: f32x4 = image_sample_implicit_lod %map, %map, %uv
  %x = extract %texel, 0
  %slope: f32 = dpdx %x
  %n: u32 = f2u %slope
  loop ^l(%i: u32 = 0) {
    %done = uge %i, %n
    break_if %done, ^l
    %old: u32 = atomic_iadd @count, 2u, 0u, %i
    %next = iadd %i, 1
    continue ^l(%next)
  }
  call @nothing()
  %doubled = fadd %texel, %texel
  store @colour, %doubled
}
"""
GEOMETRY = """#version 450
layout(triangles) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in vec2 corners[];
layout(location = 0) out mat2 both;
void main() { both = mat2(corners[0], corners[1]); EmitVertex(); }
"""


def additions(count):
    lines = "".join(f"  %v{i + 1} = iadd %v{i}, 1\n" for i in range(count))
    return f"burin 1\nfunc @f(%v0: u32) -> u32 {{\n{lines}  return %v{count}\n}}\n"


class Stats(CommandTest):
    def json(self, *arguments, **options):
        return json.loads(self.burin("stats", "--json", *arguments, **options).stdout)

    def table(self, *arguments):
        return self.burin("stats", *arguments).stdout.decode()

    def write_builds(self):
        for name, sizes in {"less": (5, 2), "same": (3, 3), "sub/worse": (1, 2)}.items():
            self.write(f"a/{name}.bir", additions(sizes[0]))
            self.write(f"b/{name}.bir", additions(sizes[1]))
        self.write("a/worst\x1b.bir", additions(4))
        self.write("b/worst\x1b.bir", additions(8))
        self.write("a/notes.txt", "no module")

    def test_each_count(self):
        kinds = "float integer logic conversions moves stores samples atomics calls branches loops"
        self.assertEqual(
            self.json(self.write("each.bir", ONE_OF_EACH))["counts"],
            dict.fromkeys(kinds.split(), 1)
            | {"operations": 14, "loads": 2, "other": 1, "varyings": 8, "peak_live": 4},
        )

    def test_an_array_of_vertices_counts_once(self):
        self.assertEqual(
            self.json("-", stdin=compile_glsl(GEOMETRY, "geom"))["counts"]["varyings"], 6
        )

    def test_debug_info_is_not_counted(self):
        self.write("debug.spv", self.optimised(example("lights.frag", "-gVS")))
        self.write("plain.spv", self.optimised(example("lights.frag")))
        found = self.json("plain.spv", "debug.spv")
        self.assertEqual(found["before"], found["after"])

    def test_one_directory(self):
        self.write_builds()
        self.assertEqual(self.json("a")["counts"]["operations"], 13)
        self.assertRegex(self.table("a"), r"(?s)\A4 modules\n.*\noperations +13 +5  less.bir\n")

    def test_two_directories(self):
        self.write_builds()
        found = self.json("a", "b")
        sums = [found[key]["integer"] for key in ("before", "after", "helped", "hurt")]
        self.assertEqual(sums, [13, 15, 1, 2])
        self.assertEqual(found["worst"]["operations"], ["worst\x1b.bir", "sub/worse.bir"])
        self.assertEqual(found["worst"]["loads"], [])
        self.assertEqual(found["modules"][0]["name"], "less.bir")
        self.assertEqual(found["modules"][0]["after"]["operations"], 2)
        table = self.table("a", "b")
        self.assertRegex(table, r"\noperations +13 +15 +\+15\.4% +1 +2\n")
        self.assertRegex(table, r"regressions\noperations +4 +8 +\+100\.0%  worst\\x1b\.bir\n")

    def test_outputs_inside_the_inputs_are_not_inputs(self):
        self.burin("opt", ".", "-o", "out")
        found = self.json(".", "out")
        self.assertEqual([module["name"] for module in found["modules"]], ["in.spv"])
        self.assertEqual(found["unpaired"], [])

    def test_a_module_with_no_partner_is_in_no_total(self):
        self.write_builds()
        self.write("a/old.bir", additions(100))
        self.write("b/new.bir", additions(100))
        found = self.json("a", "b")
        self.assertEqual(found["unpaired"], ["b/new.bir", "a/old.bir"])
        self.assertEqual((found["before"]["integer"], found["after"]["integer"]), (13, 15))
        self.assertIn("warning: a/old.bir is left out", self.burin("stats", "a", "b").stderr)

    def test_a_bad_module_fails_and_the_rest_are_counted(self):
        self.write_builds()
        self.write("b/same.bir", "burin 1\nnonsense\n")
        done = self.burin("stats", "--json", "a", "b", status=1)
        self.assertRegex(done.stderr, r"\Aburin: b/same.bir: line 2")
        self.assertEqual(json.loads(done.stdout)["before"]["integer"], 10)

    def test_mistakes(self):
        self.write("empty/notes.txt", "no module")
        self.assertIn("two of either", self.complaint("stats", status=2))
        self.assertIn("two of either", self.complaint("stats", "a", "b", "c", status=2))
        self.assertIn("standard input", self.complaint("stats", "-", "-", status=2))
        self.assertIn("does not take -O", self.complaint("stats", "-O", "in.spv", status=2))
        self.assertIn("in.spv: is no directory", self.complaint("stats", "in.spv", "empty"))
        self.assertIn("gone: cannot read", self.complaint("stats", "gone"))
        self.assertIn("gone: cannot read", self.complaint("stats", "empty", "gone"))
        self.assertIn("holds no SPIR-V", self.complaint("stats", "empty"))
        self.assertIn("no module of the same name", self.complaint("stats", ".", "empty"))


if __name__ == "__main__":
    unittest.main()
