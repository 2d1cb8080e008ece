"""`burin run` on the graphics stages, alone and in chains."""

import unittest

from running import RunTest

PASS_ON = """layout(location = 0) in vec2 corner; layout(location = 1) in float w;
    layout(location = 0) out float shade; layout(location = 1) flat out int number;
    layout(location = 2) noperspective out float even;
    void main() {
        gl_Position = vec4(corner, 0, 1) * w;
        shade = even = corner.x + 1;
        number = gl_VertexIndex + 7;
    }"""
COVER = {"corner": [[-1, -1], [3, -1], [-1, 3]], "w": [1, 1, 1]}
SHOW = """layout(location = 0) in float shade; layout(location = 0) out float o;
    void main() { o = shade; }"""
MESH = "#extension GL_EXT_mesh_shader : require\n"


class Stages(RunTest):
    def fragment(self, body):
        out = "layout(location = 0) out vec4 o;\n#define P gl_FragCoord\n"
        return self.shader("frag", f"{out}void main() {{ {body} }}")

    def test_vertex(self):
        found = self.results(self.shader("vert", PASS_ON), **COVER | {"w": [1, 2, 1]})
        self.assertEqual(found["gl_PerVertex[1].gl_Position"], [6, -2, 0, 2])
        self.assertEqual(found["number[2]"], 9)

    def test_interpolation(self):
        fragment = self.shader(
            "frag",
            """layout(location = 0) in float shade; layout(location = 1) flat in int number;
            layout(location = 2) noperspective in float even; layout(location = 0) out vec4 o;
            void main() {
                o = vec4(shade, even, number, interpolateAtOffset(even, vec2(0.25, 0)));
            }""",
        )
        found = self.values(self.shader("vert", PASS_ON), fragment, **COVER | {"w": [1, 3, 1]})
        # A quarter of the way on the screen is a tenth of the way in space.
        for got, wanted in zip(found[0], [0.4, 1, 7, 1.5], strict=True):
            self.assertAlmostEqual(got, wanted, places=6)

    def test_only_covered_pixels_are_written(self):
        half = COVER | {"corner": [[-1, -1], [0.9, -1], [-1, 0.9]]}
        found = self.results(
            self.shader("vert", PASS_ON), self.shader("frag", SHOW), "--size=2x2", **half
        )
        self.assertEqual(found, {"o[0, 0]": 0.5})

    def test_derivatives_use_helpers(self):
        shader = self.fragment(
            "float v = P.x * P.y; o = vec4(dFdxFine(v), dFdyFine(v), dFdxCoarse(v), fwidthFine(v));"
        )
        self.assertEqual(
            self.values(shader, "--size=1x2"), [[0.5, 0.5, 0.5, 1], [1.5, 0.5, 0.5, 2]]
        )

    def test_demoted_lanes_still_help_and_terminated_ones_do_not(self):
        body = "if (P.x < 1) %s; o = vec4(dFdx(P.x * 3));"
        self.assertEqual(
            self.results(self.fragment(body % "demote"), "--size=2x1"), {"o[1, 0]": [3] * 4}
        )
        self.assertEqual(
            self.results(self.fragment(body % "discard"), "--size=2x1"),
            {"o[1, 0]": ["undefined"] * 4},
        )

    def test_helpers_do_not_store(self):
        shader = self.shader(
            "frag",
            """layout(binding = 0) buffer Count { uint n; };
            void main() { if (gl_FragCoord.x > 2) demote; atomicAdd(n, 1); }""",
        )
        self.assertEqual(self.results(shader, "--size=3x3", Count=0), {"Count.n": 6})

    def test_png(self):
        shader = self.shader(
            "frag",
            """layout(location = 0) in vec2 uv; layout(location = 0) out vec3 o;
            void main() { if (uv.x > 0.5 && uv.y > 0.5) discard; o = vec3(uv, 7); }""",
        )
        corners = {"corners": [[0, 0], [1, 0], [0, 1]]}
        self.assertEqual(self.results(shader, "--size=2x2", "-o", "out.png", uv=corners), {})
        self.assertEqual(
            self.pixels("out.png", 2, 2),
            [[[64, 64, 255, 255], [191, 64, 255, 255]], [[64, 191, 255, 255], [0, 0, 0, 0]]],
        )

    def test_geometry(self):
        geometry = self.shader(
            "geom",
            """layout(triangles) in; layout(triangle_strip, max_vertices = 4) out;
            layout(location = 0) in float given[]; layout(location = 0) out float shade;
            void main() {
                for (int i = 0; i < 3; i++) {
                    gl_Position = gl_in[i].gl_Position; shade = given[i] * 10; EmitVertex();
                }
                EndPrimitive(); shade = 1; EmitVertex();
            }""",
        )
        vertex = self.shader("vert", PASS_ON)
        found = self.results(vertex, geometry, **COVER)
        self.assertEqual([found[f"shade[{i}]"] for i in range(4)], [0, 40, 0, 1])
        self.assertEqual([found[f"the strip of item {i}"] for i in range(4)], [0, 0, 0, 1])
        self.assertNotIn("gl_PerVertex[3].gl_Position", found)
        self.assertEqual(self.values(vertex, geometry, self.shader("frag", SHOW), **COVER), [10])

    def test_tessellation(self):
        control = self.shader(
            "tesc",
            """layout(vertices = 3) out; layout(location = 0) in float given[];
            layout(location = 0) out float doubled[]; layout(location = 1) patch out float total;
            void main() {
                doubled[gl_InvocationID] = 2 * given[gl_InvocationID] + 1;
                barrier();
                if (gl_InvocationID == 0) total = doubled[0] + doubled[1] + doubled[2];
                gl_TessLevelOuter[gl_InvocationID] = gl_PatchVerticesIn;
            }""",
        )
        evaluation = self.shader(
            "tese",
            """layout(triangles) in; layout(location = 0) in float doubled[];
            layout(location = 1) patch in float total; layout(location = 0) out float o;
            void main() {
                o = 100 * total + dot(gl_TessCoord, vec3(doubled[1], doubled[2], doubled[0]));
            }""",
        )
        vertex = self.shader("vert", PASS_ON)
        self.assertEqual(self.results(vertex, control, **COVER)["gl_TessLevelOuter[0][2]"], 3)
        self.assertEqual(self.values(vertex, control, evaluation, **COVER)[:3], [1101, 1109, 1101])

    def test_task_and_mesh(self):
        payload = "taskPayloadSharedEXT float base;"
        task = self.shader(
            "task", MESH + payload + "void main() { base = 40; EmitMeshTasksEXT(2, 1, 1); }"
        )
        mesh = self.shader(
            "mesh",
            MESH
            + payload
            + """layout(local_size_x = 3) in;
            layout(triangles, max_vertices = 4, max_primitives = 2) out;
            layout(location = 0) out float shade[];
            void main() {
                uint i = gl_LocalInvocationIndex;
                SetMeshOutputsEXT(3, 1);
                gl_MeshVerticesEXT[i].gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
                shade[i] = base + gl_WorkGroupID.x;
                gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
            }""",
        )
        found = self.results(task, mesh)
        self.assertEqual((found["shade[2]"], found["shade[1002]"]), (40, 41))
        self.assertNotIn("shade[3]", found)
        self.assertEqual(self.values(task, mesh, self.shader("frag", SHOW)), [41])


if __name__ == "__main__":
    unittest.main()
