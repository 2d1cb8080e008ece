"""What the passes say when state is lacking or wrong, and which stages they leave alone."""

import unittest

import texturing

SHADOW = texturing.fragment(["texture(shadow, vec3(p.xy, depth))"])

VERTEX = """#version 450
void main() { gl_Position = vec4(1); gl_ClipDistance[1] = 2; gl_PointSize = 999; }
"""

MESH = """#version 450
#extension GL_EXT_mesh_shader : require
layout(points, max_vertices = 2, max_primitives = 1) out;
void main() {{
    SetMeshOutputsEXT(2, 1);
    gl_MeshVerticesEXT[1].gl_Position = vec4(1);
    {more}
    gl_PrimitivePointIndicesEXT[0] = 1;
}}
"""

BUILT_INS = """#version 450
layout(location = 0) out vec4 pixel;
void main() { pixel = gl_FrontFacing ? gl_FragCoord : gl_PointCoord.xyxy; }
"""

IMPLICIT_IN_VERTEX = """burin 1
entry_point Vertex, @main, "main", @position
@position: ptr<Output, f32x4> = var [BuiltIn(Position)]
$Map = sampled_image<image<f32, 2D, 0, 0, 0, 1, Unknown>>
@map: ptr<UniformConstant, $Map> = var [DescriptorSet(0), Binding(0)]
func @main() {
  %t = load @map
  %c: f32x4 = image_sample_implicit_lod %t, %t, f32x2 0.3, Bias(1.5)
  store @position, %c
}
"""


class State(texturing.Case):
    def sizes(self, name):
        return [value for key, value in self.results(name).items() if "PointSize" in key]

    def test_comparison_needs_the_sampler(self):
        name, target = self.add("a.frag", SHADOW), self.target(lacks_texturing=["comparison"])
        self.assertIn("filters", self.refused("lower", target, name))
        entry = {"set": 1, "binding": 5, "filter": "VK_FILTER_LINEAR"}
        state = self.state(textures=[entry])
        self.assertIn("'compare'", self.refused("lower", target, state, name))
        state = self.state(
            textures=[entry | {"compare": "less", "unorm_depth": True, "max_lod": 1.5}]
        )
        message = self.refused("lower", target, state, name)
        self.assertRegex(message, "image_sample_dref_implicit_lod: .*between two levels")

    def test_state_is_found_after_a_binding_has_moved(self):
        entry = {
            "set": 1,
            "binding": 5,
            "filter": "linear",
            "compare": "less",
            "unorm_depth": False,
        }
        flags = self.target(lacks_texturing=["comparison"]), self.state(textures=[entry])
        name = self.lower(
            self.add("a.frag", SHADOW), *flags, "--map", "1=3", "--split-samplers", "--verify"
        )
        self.assertNotIn("dref", self.call("print", name).stdout)

    def test_mistakes_in_the_file(self):
        name = self.add("a.frag", SHADOW)
        for keys, word in [
            ({"textures": {}}, "a list"),
            ({"textures": [{"set": 0}]}, "needs a binding"),
            ({"textures": [{"binding": 0, "filter": "cubic"}]}, '"linear"'),
            ({"textures": [{"binding": 0, "swizzle": "rgb"}]}, "four of"),
            ({"textures": [{"binding": 0, "lod_bias": "1"}]}, "a number"),
            ({"textures": [{"binding": 0, "max_lod": 1e99}]}, "too large"),
            ({"clip_planes": {"count": 9, "push": 0}}, "up to 8"),
            ({"clip_planes": 2}, "up to 8"),
            ({"clip_distances": 9}, "too large"),
        ]:
            with self.subTest(keys):
                message = self.refused("lower", "--target=vulkan", self.state(**keys), name)
                self.assertIn(word, message)

    def test_clipping_needs_a_count_and_a_place(self):
        name, target = self.add("a.vert", VERTEX), self.target(clips=False)
        self.assertIn("'clip_distances'", self.refused("lower", target, name))
        state = self.state(clip_distances=2)
        self.assertIn("'clip_location'", self.refused("lower", target, state, name))
        state = self.state(clip_distances=1)
        self.assertIn("'clip_distances'", self.refused("lower", "--target=minimal", state, name))

    def test_only_the_last_stage_of_points_is_clamped(self):
        name, target = self.add("a.vert", VERTEX), self.target(largest_point=64)
        for state, size in [
            ({"topology": "points"}, "64.0"),
            ({"topology": "patches"}, "999.0"),
            ({"topology": "triangles", "polygon_mode": "fill"}, "999.0"),
        ]:
            with self.subTest(state):
                self.assertEqual(
                    set(self.sizes(self.lower(name, target, self.state(**state)))), {size}
                )

    def test_point_sizes_of_a_mesh(self):
        target = self.target(largest_point=64, needs_point_size=True)
        for more, size in (("", "1.0"), ("gl_MeshVerticesEXT[1].gl_PointSize = 99;", "64.0")):
            name = self.add("a.mesh", MESH.format(more=more), "--target-env", "vulkan1.2")
            self.assertIn(size, self.sizes(self.lower(name, target)))

    def test_a_vertex_samples_level_0_plus_its_bias(self):
        (self.folder / "a.bir").write_text(IMPLICIT_IN_VERTEX)
        name = self.lower(
            "a.bir", self.target(lacks_texturing=["stage-lod"]), "--emit=spirv", "--verify"
        )
        self.assertIn("Lod(1.5)", self.call("print", name).stdout)

    def test_built_ins_as_inputs(self):
        name = self.add("a.frag", BUILT_INS)
        for keys in ({}, {"barycentrics": False}, {"input_deltas": True}):
            flags = self.target(base="minimal", **keys), self.state(sample_shading=True)
            done = self.call("lower", *flags, "--verify", name, "-o", "out.bir")
            self.assertIn("same", done.stderr)
            text = (self.folder / "out.bir").read_text()
            self.assertNotIn("= system_value", text)
            self.assertRegex(text, r"location=FragCoord.*no_perspective\|sample")


if __name__ == "__main__":
    unittest.main()
