"""A wrong lowering is caught. Each case changes one thing in the text of a right one."""

import json
import re
import unittest

from lowering import TARGETS, LoweringTest

COMPUTE = """
    layout(local_size_x = 4) in;
    layout(set = 0, binding = 0) uniform Given { vec4 scale; uvec4 turn; };
    layout(set = 0, binding = 1) buffer Results { uint total; float results[]; };
    layout(set = 1, binding = 0) buffer Sources { float sources[]; };
    layout(push_constant) uniform Pushed { float first, second; };
    shared float passed[4];
    void main() {
        uint own = gl_LocalInvocationIndex;
        float kept[20];
        for (uint i = 0; i < 20; i++)
            kept[i] = sources[i + own];
        passed[own] = kept[turn.y % 16] * scale.z + second;
        barrier();
        results[own] = passed[own ^ 1];
        atomicAdd(total, own + 1);
    }"""

VERTEX = """
    layout(location = 0) in vec4 colour;
    layout(location = 1) in vec2 place;
    layout(location = 0) out vec4 passed;
    void main() { passed = colour; gl_Position = vec4(place, 0, 1); }"""

FRAGMENT = """
    layout(binding = 0) uniform sampler2D first;
    layout(binding = 1) uniform sampler2D second;
    layout(location = 0) centroid in vec2 place;
    layout(location = 1) noperspective in float weight;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(first, place) * weight - texture(second, place); }"""

GEOMETRY = """
    layout(triangles) in;
    layout(triangle_strip, max_vertices = 3) out;
    void main() {
        for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; EmitVertex(); }
    }"""


class WrongLowerings(LoweringTest):
    def check(self, name, source, faults, target="scalar", **state):
        module = self.compiled(name, source)
        self.write("state.json", json.dumps(state))
        right = self.lowered(module, "--state=state.json", target=target)
        for pattern, replacement in faults:
            with self.subTest(pattern):
                wrong = re.sub(pattern, replacement, right, count=1)
                self.assertNotEqual(wrong, right, right)
                done = self.burin("verify", module, self.write("wrong.bir", wrong), status=1)
                self.assertRegex(done.stdout, b"^different: ", done.stderr)

    def test_memory(self):
        faults = (
            (r"(store_ssbo .*)base=4", r"\1base=8"),
            (r"(store_ssbo .*)align=4", r"\1align=16"),
            (r"(load_ubo .*)base=8", r"\1base=4"),
            (r"(load_ubo .*)range_base=8", r"\1range_base=0"),
            (r"(load_push \w+), base=4", r"\1"),
            (r"set_descriptor 0u, set=1", "set_descriptor 16u, set=0"),
            (r"op=iadd", "op=ior"),
            (r"shared_size 16", "shared_size 8"),
            (r"scratch_size 80", "scratch_size 40"),
            (r"system_value LocalInvocationId", "system_value WorkgroupId"),
        )
        self.check("a.comp.spv", COMPUTE, faults)

    def test_attributes(self):
        faults = (
            (r"(load_attribute .*)location=1", r"\1location=0"),
            (r"(store_output .*)location=Position", r"\1location=0"),
            (r"(store_output .*)base=1", r"\1base=0"),
            ("2, 1, 0, 3", "0, 1, 2, 3"),
        )
        formats = ["B8G8R8A8_UNORM", "R32G32_SFLOAT"]
        self.check("a.vert.spv", VERTEX, faults, vertex_formats=formats)

    def test_interpolation_and_export(self):
        faults = (
            ("barycentric_centroid", "barycentric_pixel"),
            ("barycentric_pixel io=no_perspective", "barycentric_pixel"),
            ("set_descriptor 48u", "set_descriptor 0u"),
            ("mask=15", "mask=7"),
            ("packing=half", "packing=unorm16"),
        )
        self.check("a.frag.spv", FRAGMENT, faults, color_formats=["R16G16B16A16_SFLOAT"])

    def test_flat_handles_and_registers(self):
        faults = (
            (r"(flat_handle \w+), base=1", r"\1"),
            (r"load_input (.*), io=centroid", r"load_input \1"),
        )
        self.check("a.frag.spv", FRAGMENT, faults, target="vec4")

    def test_geometry_counts(self):
        faults = ((r"set_geometry_counts [^,]+", "set_geometry_counts 2u"),)
        self.check("a.geom.spv", GEOMETRY, faults)


class Meanings(LoweringTest):
    """No pass emits these, which are for back ends. Each must equal plainer code."""

    def check(self, head, plain, *forms):
        """Only the first form is right."""
        head += '\nentry_point Fragment, @main, "main", @out\n'
        head += "@out: ptr<Output, f32> = var [Location(0)]\nfunc @main() {\n"
        self.write("plain.bir", head + plain + "\nstore @out, %y\n}")
        for i, form in enumerate(forms):
            self.write("form.bir", head + form + "\nstore @out, %y\n}")
            done = self.burin("verify", "--float=exact", "plain.bir", "form.bir", status=int(i > 0))
            self.assertEqual(done.stderr, "")

    def test_convert(self):
        for middle, source, how, wrong, wanted in (
            ("i32", "-2.5", "down", "up", -3.0),
            ("i32", "2.5", "up", "to_zero", 3.0),
            ("u8", "300.0", "saturate", "down", 255.0),
            ("f16", "2049.0", "up", "down", 2050.0),
            ("f16", "-2051.0", "to_zero", "down", -2050.0),
        ):
            forms = (
                f"%x: {middle} = convert f32 {source}, how={way}\n%y: f32 = convert %x"
                for way in (how, wrong)
            )
            with self.subTest(f"{source} {how}"):
                self.check("", f"%y: f32 = copy f32 {wanted}", *forms)

    def test_arguments_are_read_as_push_constants(self):
        forms = (f"%y: f32 = load_argument 4u, base={base}" for base in (8, 4))
        self.check("", "%y: f32 = load_push 12u", *forms)

    def test_deltas_lead_from_the_first_corner(self):
        where = "location=1, slots=1"
        plain = f"%a: f32 = load_triangle_input 0u, 0u, {where}\n"
        plain += f"%c: f32 = load_triangle_input 2u, 0u, {where}\n%y = fsub %c, %a"
        deltas = f"%all: f32x3 = load_input_deltas 0u, {where}\n%y = extract %all, "
        self.check("", plain, deltas + "2", deltas + "1")


class FalseAlarms(LoweringTest):
    def test_an_undefined_channel_leaves_its_packed_neighbour_defined(self):
        source = """
            layout(location = 0) in vec2 place;
            layout(location = 0) out vec4 colour;
            void main() { colour = vec4(place, sqrt(place.x - place.y), 1); }"""
        module = self.compiled("a.frag.spv", source)
        for name in ("R8G8B8A8_UNORM", "R16G16B16A16_UNORM"):
            self.write("state.json", json.dumps({"color_formats": [name]}))
            for target in TARGETS:
                text = self.lowered(module, "--state=state.json", target=target)
                self.assertIn("export_color", text)

    def test_a_fused_product_may_move_a_hash(self):
        """Errors in every step would nearly always put the hash below the threshold."""
        source = """
            layout(location = 0) in vec3 place;
            layout(location = 0) out float star;
            void main() {
                vec3 p = fract(place * vec3(443.897, 441.423, 437.195));
                p += dot(p, p.yxz + 19.19);
                float hash = fract((p.x + p.y) * p.z + (p.x + p.z) * p.y + (p.y + p.z) * p.x);
                star = 0.1 + (hash < 0.99 ? 0 : pow((hash - 0.99) / 0.01, 16));
            }"""
        module = self.compiled("stars.frag.spv", source)
        lowered = self.write("stars.bir", self.lowered(module))
        self.burin("verify", "--trials=100", module, lowered)


if __name__ == "__main__":
    unittest.main()
