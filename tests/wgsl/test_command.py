"""`burin translate`: its inputs, its outputs and its reflection."""

import json
import os
import tempfile
import unittest
from pathlib import Path

from traps import HERE, tools

BIG = """#version 450
layout(local_size_x = 512) in;
layout(binding = 0, rg8) writeonly uniform image2D picture;
layout(constant_id = 2) const uint target = 5000;
shared float tile[target];
void main() {
    tile[1] = 1.0;
    barrier();
    imageStore(picture, ivec2(0), vec4(tile[gl_LocalInvocationIndex]));
}
"""


class Command(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        (self.folder / "in").mkdir()
        for stage in ("vert", "frag"):
            self.compile(HERE / f"shaders/pipeline.{stage}", f"in/a.{stage}.spv")

    def compile(self, source, name):
        tools.run("GLSLANG", "--quiet", "-V", source, "-o", self.folder / name)

    def translate(self, words):
        return tools.run("BURIN", "translate", "--to=wgsl", *words.split(), cwd=self.folder)

    def refusal(self, words):
        with self.assertRaises(tools.ToolError) as caught:
            self.translate(words)
        return str(caught.exception)

    def read(self, name):
        return (self.folder / name).read_text()

    def test_stages_share_bindings_and_varyings(self):
        self.translate("in/a.vert.spv in/a.frag.spv -o out --reflect r.json --set SCALE=2")
        vertex, fragment = self.read("out/a.vert.wgsl"), self.read("out/a.frag.wgsl")
        for text in (vertex, fragment):
            self.assertIn("@binding(3) var<uniform> push:", text)
            self.assertIn("@location(0) uv: vec2f", text)
            self.assertIn("@location(1) @interpolate(flat) layer: f32", text)
            self.assertIn("@location(2) ", text)
        self.assertNotIn("override", vertex)
        bindings = json.loads(self.read("r.json"))["webgpu"]["bindings"]
        (push,) = (entry for entry in bindings if entry["binding"] == 3)
        self.assertEqual(len(bindings), 4)
        self.assertEqual(push["visibility"], 3)
        self.assertEqual(push["buffer"], {"type": "uniform", "minBindingSize": 32})

    def test_a_directory_is_mirrored(self):
        self.translate("in -o out --reflect notes")
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["a.frag.wgsl", "a.vert.wgsl"])
        self.assertIn("@binding(1) var<uniform> push:", self.read("out/a.vert.wgsl"))
        (entry,) = json.loads(self.read("notes/a.frag.json"))["webgpu"]["entry_points"]
        self.assertEqual(entry["stage"], "fragment")

    def test_the_map_places_what_is_made(self):
        text = self.translate("in/a.frag.spv -o - --map push=2.0 --map albedo:sampler=1.5").decode()
        self.assertIn("@group(2) @binding(0) var<uniform> push:", text)
        self.assertIn("@group(1) @binding(5) var albedo_sampler:", text)

    def test_needs_and_renamings_are_reflected(self):
        (self.folder / "big.comp").write_text(BIG)
        self.compile(self.folder / "big.comp", "big.spv")
        webgpu = json.loads(self.translate("big.spv -o big.wgsl --reflect -"))["webgpu"]
        self.assertEqual(webgpu["features"], ["texture-formats-tier1"])
        self.assertEqual(webgpu["overrides"][0]["wgsl_name"], "target_")
        limits = {
            "maxComputeWorkgroupStorageSize": 20000,
            "maxComputeInvocationsPerWorkgroup": 512,
            "maxComputeWorkgroupSizeX": 512,
        }
        self.assertEqual(webgpu["limits"], limits)

    def test_entry_points_get_names_of_their_own(self):
        stages = (("Vertex", "main"), ("GLCompute", "main"), ("GLCompute", "loop"))
        lines = [f'entry_point {model}, @f{i}, "{name}"' for i, (model, name) in enumerate(stages)]
        lines += [f"execution_mode @f{i}, LocalSize(1, 1, 1)" for i in (1, 2)]
        lines += [f"func @f{i}() {{\n}}" for i in range(3)]
        (self.folder / "three.bir").write_text("\n".join(lines) + "\n")
        webgpu = json.loads(self.translate("three.bir -o three.wgsl --reflect -"))["webgpu"]
        names = [entry["wgsl_name"] for entry in webgpu["entry_points"]]
        self.assertEqual(names, ["main", "main_1", "loop_"])

    def test_a_program_that_only_optimises_has_none_of_it(self):
        program = Path(os.environ["ONLY_OPTIMISES"]).read_bytes()
        for text in (b"textureSample", b"cannot translate"):
            self.assertIn(text, Path(tools.path_of("BURIN")).read_bytes())
            self.assertNotIn(text, program)

    def test_mistakes_write_nothing(self):
        pair = "in/a.vert.spv in/a.frag.spv -o out"
        self.assertIn("no stage has", self.refusal(f"{pair} --set 9=1"))
        self.assertIn("a.vert.spv: ", self.refusal(f"{pair} --map camera=7.0"))
        self.assertIn("'webgpu'", self.refusal(f"{pair} --target=portable"))
        self.refusal(f"{pair} --reflect in/a.frag.spv")
        self.refusal("in/a.frag.spv -o in/a.frag.spv")
        self.refusal("in/a.frag.spv -o out --reflect out")
        self.assertEqual(os.listdir(self.folder), ["in"])
        tools.validate(self.folder / "in/a.frag.spv")


if __name__ == "__main__":
    unittest.main()
