"""What `minimal` leaves to the shader: point sizes, clipping and bounds."""

import json
import re
import unittest

from lowering import TESTS, LoweringTest

CAPTURED = """
layout(xfb_buffer = 1, xfb_stride = 8) out gl_PerVertex {
    vec4 gl_Position;
    layout(xfb_offset = 4) float gl_PointSize;
};
layout(location = 0) out mat2 taken;
void main() { gl_Position = vec4(0); gl_PointSize = 1000; taken = mat2(2); }
"""
SELDOM_SIZED = """
layout(constant_id = 0) const bool sized = false;
void main() { gl_Position = vec4(0); if (sized) gl_PointSize = 5; }
"""
TWO_DISTANCES = """
void main() { gl_Position = vec4(0); gl_ClipDistance[0] = gl_ClipDistance[1] = gl_VertexIndex; }
"""
VERTEX = "layout(location = 0) in vec4 place; void main() { gl_Position = place; }"
FRAGMENT = "layout(location = 0) out vec4 colour; void main() { colour = vec4(1); }"


class FixedFunctions(LoweringTest):
    def lower(self, module, status=0, **state):
        flags = ["--target=minimal"]
        if state:
            flags.append(f"--state={self.write('state.json', json.dumps(state).encode())}")
        return self.burin("lower", *flags, module, "-o", "-", status=status)

    def test_a_captured_size_is_recorded_as_written(self):
        text = self.lower(self.compiled("a.vert.spv", CAPTURED)).stdout.decode()
        self.assertRegex(text, r"store_output 0u, 256.0, .*location=PointSize")
        self.assertRegex(text, r"store_output 0u, 1000.0, .*location=2")
        (capture,) = re.findall(r"^capture .*", text, re.MULTILINE)
        for part in ("location=2", "buffer=1", "offset=4", "stride=8"):
            self.assertIn(part, capture)

    def test_a_path_that_writes_no_size_gets_the_default(self):
        text = self.lower(self.compiled("a.vert.spv", SELDOM_SIZED)).stdout.decode()
        self.assertRegex(text, r"store_output 0u, 1.0, .*location=PointSize")

    def test_a_fragment_shader_says_that_it_cannot_know_the_distances(self):
        module = self.compiled("a.frag.spv", FRAGMENT)
        self.assertRegex(self.lower(module).stderr, "warning: .*'clip_distances'")
        self.assertNotIn("clip", self.lower(module, clip_distances=0).stderr)

    def test_a_colour_without_a_format_is_warned_of(self):
        module = self.compiled("a.frag.spv", FRAGMENT)
        self.assertRegex(self.lower(module).stderr, "warning: .*'clip_distances'.*'color_formats'")
        elsewhere = self.lower(module, clip_distances=0, color_formats=[None, "R8_UNORM"])
        self.assertIn("'color_formats'", elsewhere.stderr)
        given = self.lower(module, clip_distances=0, color_formats=["R8_UNORM"])
        self.assertEqual(given.stderr, "")
        self.assertEqual(self.burin("lower", "--target=scalar", module, "-o", "-").stderr, "")

    def test_an_attribute_without_a_format_is_warned_of(self):
        module = self.compiled("a.vert.spv", VERTEX)
        self.assertRegex(self.lower(module).stderr, "warning: .*'vertex_formats'")
        for given in ("R8_UNORM", "R32G32B32A32_SFLOAT"):
            self.assertEqual(self.lower(module, vertex_formats=[given]).stderr, "")

    def test_a_pipeline_is_warned_of_the_formats_of_all_its_stages(self):
        stages = self.compiled("a.vert.spv", VERTEX), self.compiled("a.frag.spv", FRAGMENT)
        said = self.burin("lower", "--target=minimal", *stages, "-o", "out").stderr
        self.assertRegex(said, "warning: .*'color_formats'.*'vertex_formats'")

    def test_each_distance_that_is_tested_must_be_written(self):
        two = self.compiled("a.vert.spv", TWO_DISTANCES)
        self.lower(two, clip_distances=2)
        for module, state in (
            (two, {"clip_distances": 3}),
            (two, {"clip_planes": {"count": 4, "push": 0}}),
            (self.compiled("b.vert.spv", SELDOM_SIZED), {"clip_distances": 1}),
        ):
            self.assertIn("'clip_distances'", self.lower(module, status=1, **state).stderr)

    def test_variable_pointers_carry_their_bounds(self):
        text = self.lowered(TESTS / "modules/binary/variable-pointers.spv", target="minimal")
        self.assertIn("bounds_checks", text)
        self.assertNotIn("load_ssbo", text)

    def test_buffers_that_are_addresses_already_are_not_left_unbounded(self):
        source = "layout(binding = 0) buffer B { uint a[]; }; void main() { a[a[0]] = 1; }"
        module = self.compiled("a.comp.spv", source)
        self.burin("opt", "--passes=lower-explicit-io", module, "-o", "early.bir")
        self.assertIn("lower-robust-access", self.lower("early.bir", status=1).stderr)

    def test_long_vectors_of_booleans_pass_through(self):
        text = self.lower(TESTS / "modules/binary/long-vectors.comp.spv").stdout.decode()
        self.assertRegex(text, r"(%\w+): vector<bool, 1> = flt .*\n.* = any \1")


if __name__ == "__main__":
    unittest.main()
