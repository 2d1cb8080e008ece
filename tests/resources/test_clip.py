"""Flipping, depth ranges and clipping, by the values that shaders then compute."""

import unittest

import resources

VERTEX = """#version 450
layout(location = 0) out float echo;
void main() {
    gl_Position = vec4(1, 2, 3, 0);
    gl_Position.w = 5;
    echo = gl_Position.y;
    if (gl_VertexIndex == 0)
        return;
    gl_Position.x = 0;
}
"""

GEOMETRY = """#version 450
layout(points) in;
layout(line_strip, max_vertices = 2) out;
void emit() { EmitVertex(); }
void main() {
    for (int i = 0; i < 2; i++) {
        gl_Position = gl_in[0].gl_Position;
        emit();
    }
}
"""

MESH = """#version 450
#extension GL_EXT_mesh_shader : require
layout(points, max_vertices = 2, max_primitives = 1) out;
void main() {
    SetMeshOutputsEXT(2, 1);
    gl_MeshVerticesEXT[0].gl_Position = vec4(1, 2, 3, 5);
    for (int i = 0; i < 4; i++)
        gl_MeshVerticesEXT[1].gl_Position[i] = 7;
    gl_PrimitivePointIndicesEXT[0] = 0;
}
"""

CLIPPED = """#version 450
layout(push_constant) uniform P { float distance; };
void main() {
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
    gl_ClipDistance[0] = 1;
    gl_ClipDistance[1] = distance;
}
"""

FRAGMENT = """#version 450
layout(push_constant) uniform Q { layout(offset = 4) float height; };
layout(location = 0) out vec4 pixel;
void main() { pixel = vec4(gl_FragCoord.y, dFdy(gl_FragCoord.y), gl_FrontFacing, height); }
"""

WHITE = """#version 450
layout(location = 0) out vec4 pixel;
void main() { pixel = vec4(1); }
"""


def values(results, word):
    return [value for name, value in results.items() if word in name]


class Clip(resources.Case):
    def positions(self, *stages):
        return values(self.results(*stages, "--vertices=1"), "Position")

    def test_flip_and_depth(self):
        name = self.add("a.vert", VERTEX)
        for flags, wanted in [
            (["--flip-y"], "(1.0, -2.0, 3.0, 5.0)"),
            (["--depth-range=zero-to-one"], "(1.0, 2.0, 4.0, 5.0)"),
            (["--depth-range=minus-one-to-one", "--flip-y", "-Os"], "(1.0, -2.0, 1.0, 5.0)"),
        ]:
            with self.subTest(flags):
                results = self.results(self.opt(name, "--verify", *flags), "--vertices=1")
                self.assertEqual(
                    values(results, "Position") + values(results, "echo"), [wanted, "2.0"]
                )

    def test_a_target_asks_for_them(self):
        target = '{"burin_target": 1, "clip_space": ["y-up", "negative-depth"]}'
        (self.folder / "t.json").write_text(target)
        name = self.opt(self.add("a.vert", VERTEX), "--target=t.json")
        self.assertEqual(self.positions(name), ["(1.0, -2.0, 1.0, 5.0)"])

    def test_only_the_last_linked_stage_is_flipped_at_each_vertex(self):
        stages = [self.add("a.vert", VERTEX), self.add("a.geom", GEOMETRY)]
        self.call("link", "--flip-y", *stages, "-o", "out")
        found = self.positions(*(self.valid(f"out/{stage}") for stage in stages))
        self.assertEqual(found, ["(1.0, -2.0, 3.0, 5.0)"] * 2)

    def test_stages_that_are_not_linked_are_not_flipped_twice(self):
        stages = [self.add("a.vert", VERTEX), self.add("a.geom", GEOMETRY)]
        done = self.call("opt", "--flip-y", *stages, "-o", "out", status=1)
        self.assertRegex(done.stderr, "a.geom.spv: .*burin link")

    def test_mesh(self):
        name = self.add("a.mesh", MESH, "--target-env", "vulkan1.2")
        found = values(self.results(self.opt(name, "--flip-y")), "Position")
        self.assertEqual(found, ["(1.0, -2.0, 3.0, 5.0)", "(7.0, -7.0, 7.0, 7.0)"])
        self.assertIn("whole", self.refused("opt", "--depth-range=zero-to-one", name))

    def test_planes_see_the_position_as_it_was_written(self):
        name = self.opt(self.add("a.vert", VERTEX), "--passes=lower-clip(planes=2,push=0,flip-y)")
        found = self.results(name, "--vertices=1", push=[0, 1, 0, 0, 1, 0, 0, -1])
        self.assertEqual(values(found, "ClipDistance"), ["2.0", "-4.0"])

    def test_discard(self):
        flag = "--passes=lower-clip(discard=2,location=3)"
        stages = [
            self.opt(self.add("a.vert", CLIPPED), flag),
            self.opt(self.add("a.frag", WHITE), flag),
        ]
        self.assertNotIn("capability ClipDistance", self.call("print", stages[0]).stdout)
        self.assertEqual(len(values(self.results(*stages, P=0.5), "pixel")), 1)
        self.assertEqual(values(self.results(*stages, P=-0.5), "pixel"), [])

    def test_discard_needs_room(self):
        flag = "--passes=lower-clip(discard=1,location=0)"
        self.assertIn("'echo'", self.refused("opt", flag, self.add("a.vert", VERTEX)))
        self.assertIn("discard=1", self.refused("opt", flag, self.add("b.vert", CLIPPED)))

    def test_fragment_sees_the_framebuffer_upright(self):
        name = self.add("a.frag", FRAGMENT)
        self.assertEqual(values(self.results(name, Q=8), "pixel"), ["(0.5, 1.0, 0.0, 8.0)"])
        flipped = self.opt(name, "--passes=lower-clip(height=4,flip-facing)")
        self.assertEqual(values(self.results(flipped, Q=8), "pixel"), ["(7.5, 1.0, 1.0, 8.0)"])

    def test_mistakes_in_the_flag(self):
        self.assertIn("zero-to-one", self.refused("opt", "--depth-range=gl", "in.spv", status=2))


if __name__ == "__main__":
    unittest.main()
