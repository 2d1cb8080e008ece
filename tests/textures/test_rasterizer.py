"""Clipping, flipping and point sizes in the shader draw what lavapipe's rasteriser does."""

import unittest

import texturing

# isort: split
import render

# A triangle in perspective. The push constants are whatever render.py puts there.
VERTEX = """#version 450
layout(push_constant) uniform P {{ vec4 planes[2]; }};
layout(location = 0) out vec3 shade;
const vec4 corners[3] =
    vec4[](vec4(-1.3, -1.1, -0.4, 1), vec4(5.1, -1.7, 0.9, 2), vec4(-0.9, 3.8, 1.2, 1.5));
void main() {{
    vec4 p = gl_Position = corners[gl_VertexIndex];
    shade = p.xyz + 9;
    {more}
}}
"""

DISTANCES = """gl_ClipDistance[0] = p.x + 0.83; gl_ClipDistance[1] = gl_ClipDistance[2] = 1;
    gl_ClipDistance[3] = 2; gl_ClipDistance[4] = 0.71 - p.y - 0.4 * p.x;"""

PLANES = "gl_ClipDistance[0] = dot(p, planes[0]); gl_ClipDistance[1] = dot(p, planes[1]);"

GEOMETRY = """#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec3 shades[];
layout(location = 0) out vec3 shade;
void main() {{
    for (int i = 0; i < 3; i++) {{
        vec4 p = gl_Position = gl_in[i].gl_Position;
        shade = shades[i];
        {more}
        EmitVertex();
    }}
}}
"""

FRAGMENT = """#version 450
layout(location = 0) in vec3 shade;
layout(location = 0) out vec4 pixel;
void main() { pixel = vec4(shade.xy, gl_FragCoord.z, 1); }
"""

CLIPS_ITSELF = """#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec3 shade;
layout(location = 0) out vec4 pixel;
in float gl_ClipDistance[5];
void main() {
    for (int i = 0; i < 5; i++)
        if (gl_ClipDistance[i] < 0)
            demote;
    pixel = vec4(shade.xy, gl_FragCoord.z, 1);
}
"""

UPRIGHT = """#version 450
layout(location = 0) in vec3 shade;
layout(location = 0) out vec4 pixel;
void main() { pixel = vec4(shade.x, gl_FragCoord.y, dFdyFine(shade.y), gl_FrontFacing ? 1 : 2); }
"""

SIDE = 8
PUSHED = [(i * 37 % 101 + 1) / 64 for i in range(render.WORDS - 16, render.WORDS)]


def covered(picture):
    return sum(alpha != 0 for alpha in picture.values[3 : render.WORDS : 4])


class Rasterizer(texturing.Case):
    def vertex(self, name, more=""):
        return self.add(f"{name}.vert", VERTEX.format(more=more))

    def pictures(self, *pipelines, topology="triangles"):
        scene = render.Scene(topology)
        found = render.draw([([self.folder / n for n in names], scene) for names in pipelines])
        self.assertEqual([picture.error for picture in found], [""] * len(found))
        return found

    def same(self, native, lowered, unlike, topology="triangles"):
        """`unlike` shows that the fixed function had something to do."""
        wanted, found, other = self.pictures(native, lowered, unlike, topology=topology)
        self.assertEqual(render.difference(wanted, found), "")
        self.assertGreater(covered(wanted), 0)
        self.assertNotEqual(covered(wanted), covered(other))

    def test_distances_by_discarding(self):
        fragment, plain = self.add("a.frag", FRAGMENT), self.vertex("plain")
        flags = self.target(clips=False), self.state(clip_distances=5, clip_location=2)
        geometry = self.add("a.geom", GEOMETRY.format(more=DISTANCES))
        for *earlier, last in ([self.vertex("a", DISTANCES)], [plain, geometry]):
            with self.subTest(last):
                lowered = [self.lower(name, *flags) for name in (last, fragment)]
                self.same([*earlier, last, fragment], earlier + lowered, [plain, fragment])

    def test_planes(self):
        fragment, plain = self.add("a.frag", FRAGMENT), self.vertex("plain")
        state = self.state(clip_planes={"count": 2, "push": 0}, clip_location=2)
        source = VERTEX.replace("layout(push_constant)", "//").format(more="")
        for clips in (True, False):
            with self.subTest(clips):
                stages = self.add("b.vert", source), fragment
                lowered = [self.lower(name, self.target(clips=clips), state) for name in stages]
                self.same([self.vertex("a", PLANES), fragment], lowered, [plain, fragment])

    def test_depth_ranges(self):
        fragment, plain = self.add("a.frag", FRAGMENT), self.vertex("plain")
        for wanted, formula in (
            ("zero-to-one", "(p.z + p.w) / 2"),
            ("minus-one-to-one", "2 * p.z - p.w"),
        ):
            with self.subTest(wanted):
                native = self.vertex("a", f"gl_Position.z = {formula};")
                lowered = self.opt(plain, f"--depth-range={wanted}")
                self.same([native, fragment], [lowered, fragment], [plain, fragment])

    def test_a_flip_is_hidden_from_the_fragment(self):
        stages = [self.vertex("a"), self.add("a.frag", UPRIGHT)]
        flag = "--passes=lower-clip(flip-y,flip-facing,height=0)"
        wanted, found = self.pictures(stages, [self.opt(name, flag) for name in stages])
        rows = [found.values[4 * SIDE * y : 4 * SIDE * (y + 1)] for y in reversed(range(SIDE))]
        values = [value for row in rows for value in row]
        # The push constant that stands for the height is not 8.
        for i in range(0, len(values), 4):
            values[i + 1] += SIDE - PUSHED[0] if values[i + 3] else 0
        for a, b in zip(wanted.values, values, strict=False):
            self.assertAlmostEqual(a, b, 4)

    def test_point_sizes(self):
        fragment = self.add("a.frag", FRAGMENT)
        place = "gl_Position = vec4(0.5 * gl_VertexIndex - 0.53, 0.07, 0, 1);"
        names = {
            size: self.vertex(f"size{i}", place + (size and f"gl_PointSize = {size};"))
            for i, size in enumerate(
                ["", "2.0", "1.0 + 2 * gl_VertexIndex", "gl_VertexIndex > 0 ? 3 : 2"]
            )
        }
        unsized, two, growing, clamped = names.values()
        target = self.target(smallest_point=2, largest_point=3, needs_point_size=True)
        for native, source in ((clamped, growing), (two, unsized)):
            with self.subTest(source):
                lowered = self.lower(source, target)
                self.same([native, fragment], [lowered, fragment], [growing, fragment], "points")

    def test_minimal_discards_by_the_built_in_slots(self):
        stages = self.vertex("a", DISTANCES), self.add("a.frag", FRAGMENT)
        by_hand = self.add("b.frag", CLIPS_ITSELF)
        self.call("lower", "--target=minimal", *stages, "-o", "linked")
        state = self.state(clip_distances=5)
        self.call("lower", "--target=minimal", state, stages[1], "-o", "alone.bir")
        for lowered in ("linked/a.frag.bir", "alone.bir"):
            done = self.call("verify", by_hand, lowered)
            self.assertIn("same", done.stdout + done.stderr)
            self.call("verify", stages[1], lowered, status=1)


if __name__ == "__main__":
    unittest.main()
