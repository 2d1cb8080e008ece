"""--set and --freeze."""

import re
import unittest
from pathlib import Path

from harness import CommandTest, compile_glsl, disassemble, tool

FILTER = (Path(__file__).parents[1] / "api/shaders/specialisable.comp").read_text()

WIDTHS = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int8_t TINY = int8_t(1);
layout(constant_id = 1) const uint64_t HUGE = 1ul;
layout(constant_id = 2) const double FINE = 1.0;
layout(constant_id = 3) const uint WORD = 1u;
layout(binding = 0) buffer Out { int tiny; uint64_t huge; double fine; uint word; };
void main() { tiny = TINY; huge = HUGE; fine = FINE; word = WORD; }
"""

# A shorter length puts the index out of range, as it may be in code that does not run.
LENGTHS = """spirv 1.4
@n: u32 = spec_const 4 [SpecId(0)]
func @pick(%given: array<f32, @n>) -> f32 {
  %far = extract %given, 3
  return %far
}
"""


class Specialise(CommandTest):
    def setUp(self):
        super().setUp()
        self.module = compile_glsl(FILTER, "comp")

    def listing(self, *flags, module=None):
        return disassemble(self.optimised(module or self.module, *flags))

    def refusal(self, *flags, module=None, status=1):
        stdin = module or self.module
        return self.complaint("opt", *flags, "-", "-o", "-", stdin=stdin, status=status)

    def test_without_them_every_id_stays(self):
        listing = self.listing()
        for number in range(4):
            self.assertIn(f"SpecId {number}", listing)

    def test_a_subset_is_fixed_by_id_or_name(self):
        listing = self.listing("--set", "TAPS=5", "--set=2=true")
        self.assertNotRegex(listing, "SpecId [12]")
        self.assertIn("SpecId 0", listing)
        self.assertIn("SpecId 3", listing)
        self.assertRegex(
            listing, r"OpTypeArray %float %int_5|OpSpecConstantOp %uint IAdd %\w+ %uint_5"
        )

    def test_lengths_and_the_workgroup_follow(self):
        listing = self.listing("--set", "0=32", "--freeze")
        self.assertNotIn("OpSpec", listing)
        self.assertIn("LocalSize 32 1 1", listing)
        self.assertIn("OpTypeArray %float %uint_35", listing)

    def test_they_work_with_no_passes(self):
        listing = self.listing("--passes=", "--freeze")
        self.assertNotIn("OpSpec", listing)
        self.assertIn("OpLoopMerge", listing)

    def test_behaviour_is_that_of_the_constants_given_at_run_time(self):
        settings = ["--set", "0=4", "--set", "TAPS=2", "--set", "DOUBLED=true", "--set", "GAIN=3"]
        self.write("open.spv", self.module)
        self.write("fixed.spv", self.optimised(self.module, *settings))
        samples = ["--bind", "Samples=[8,16,32,64]"]
        expected = self.burin("run", "open.spv", *samples, *settings).stdout
        self.assertEqual(re.findall(rb"= (\S+)", expected), [b"48.0", b"96.0", b"192.0", b"204.0"])
        self.assertEqual(self.burin("run", "fixed.spv", *samples).stdout, expected)

    def test_values_as_people_type_them(self):
        plain = self.optimised(self.module, "--set=TAPS=16", "--set=2=true", "--set=GAIN=0.5")
        for taps, doubled, gain in [
            ("0x10", "1", "5e-1"),
            (" +16", "True", "0.5f"),
            ("16u", "TRUE", ".5"),
        ]:
            flags = [f"--set=TAPS ={taps}", f"--set=2={doubled}", f"--set=GAIN={gain}"]
            with self.subTest(flags):
                self.assertEqual(self.optimised(self.module, *flags), plain)

    def test_every_width(self):
        module = compile_glsl(WIDTHS, "comp")
        flags = ["--set=TINY=-128", "--set=HUGE=18446744073709551615", "--set=FINE=0.1"]
        listing = self.listing(*flags, module=module)
        for value in ["%int -128", "%ulong 18446744073709551615", "%double 0.1000000000000000"]:
            self.assertIn(f"OpConstant {value}", listing)
        for wrong in [
            "TINY=128",
            "TINY=-129",
            "HUGE=18446744073709551616",
            "WORD=-1",
            "FINE=1e999",
        ]:
            with self.subTest(wrong):
                self.assertIn("is no value for", self.refusal("--set", wrong, module=module))

    def test_mistakes_list_the_constants(self):
        for setting, cause in {
            "7=1": "no specialisation constant has the id 7",
            "taps=1": "no specialisation constant is called 'taps'",
            "TAPS=1.5": "'1.5' is no value for specialisation constant 1 TAPS (i32)",
            "DOUBLED=2": "'2' is no value",
            "GAIN=1,5": "'1,5' is no value",
        }.items():
            with self.subTest(setting):
                message = self.refusal("--set", setting)
                self.assertIn(cause, message)
                self.assertIn("1 TAPS (i32), 2 DOUBLED (bool), 3 GAIN (f32)", message)
        self.assertIn(
            "the module has none", self.complaint("opt", "--set=1=1", "in.spv", "-o", "x")
        )
        self.assertIn("takes ID=VALUE", self.refusal("--set", "TAPS", status=2))

    def test_values_that_make_no_module_are_refused(self):
        self.assertIn("length must be at least 1", self.refusal("--set", "TAPS=-1"))
        self.assertIn("workgroup's size 0", self.refusal("--set", "0=0", "--freeze"))

    def test_an_empty_array_keeps_one_element(self):
        self.assertIn("OpTypeArray %float %int_1", self.listing("--passes=", "--set", "TAPS=0"))

    def test_an_index_past_the_new_length_is_undefined(self):
        listing = self.listing("--passes=", "--set", "0=2", module=LENGTHS.encode())
        self.assertIn("OpUndef %float", listing)


def shader(declarations, code, stage="comp", extension=None):
    """N is 4 unless it is set."""
    head = f"#extension {extension} : require\n" if extension else ""
    source = f"""#version 450
{head}layout(constant_id = 0) const int N = 4;
{declarations}
void main() {{ {code} }}
"""
    return compile_glsl(source, stage, "--target-env", "vulkan1.2")


SIZES = """spirv 1.6
@n: u32 = spec_const 16 [SpecId(0)]
$Open = cooperative_matrix_khr<f32, 3u, @n, 16u, 2u>
$Fixed = cooperative_matrix_khr<f32, 3u, 16u, 16u, 2u>
$Scoped = cooperative_matrix_khr<f32, @n, 16u, 16u, 2u>
$Tensor = tensor_arm<f32, @n>
$Layout = tensor_layout_nv<@n, 0u>
$View = tensor_view_nv<2u, bool false, @n, 0u>
$Long = vector_id_ext<f32, @n>
$Sixteen = vector_id_ext<u32, 16u>
"""


class Validity(CommandTest):
    """Each module is valid for one value of its constant, and would not be for another."""

    def check(self, module, fitting, wrong, cause):
        for level in ["--passes=", "-O"]:
            output = self.optimised(module, level, f"--set=0={fitting}")
            if not module.startswith(b"spirv"):
                tool(
                    "SPIRV_VAL", "--target-env", "vulkan1.2", "--scalar-block-layout", stdin=output
                )
            flags = [level, f"--set=0={wrong}", "-", "-o", "-"]
            self.assertIn(cause, self.complaint("opt", *flags, stdin=module))

    def test_members_may_not_overlap(self):
        for declarations in [
            "layout(binding = 0) buffer B { float a[N]; float last; };",
            "layout(binding = 0, std140) buffer B { float a[N]; float last; };",
            "layout(binding = 0) buffer B { mat3 a[N]; float last; };",
            "layout(binding = 0, row_major) buffer B { mat2x4 a[N]; float last; };",
            "layout(binding = 0) buffer B { float a[N][2]; float last; };",
            "layout(binding = 0) buffer B { int a[N]; float last; } b[2];\n#define last b[1].last",
            "struct S { float a[N]; }; layout(binding = 0) buffer B { S s; float last; };",
        ]:
            with self.subTest(declarations):
                self.check(shader(declarations, "last = 1.0;"), 4, 5, "overlaps member 1 'last'")

    def test_push_constants_and_references_count_too(self):
        pushed = "layout(push_constant) uniform P { float a[N]; float last; }; shared float x;"
        self.check(shader(pushed, "x = last;"), 3, 5, "overlaps")
        linked = """layout(buffer_reference) buffer R;
layout(buffer_reference) buffer R { float a[N]; R next; };
layout(push_constant) uniform P { R r; };"""
        module = shader(linked, "r.next.a[0] = 1.0;", extension="GL_EXT_buffer_reference")
        self.check(module, 3, 5, "overlaps")

    def test_a_last_member_may_grow(self):
        module = shader("layout(binding = 0) buffer B { float x; float a[N]; };", "a[1] = x;")
        self.check(module, 1000, 0, "at least 1")

    def test_a_member_may_lie_in_the_padding_of_the_last_element(self):
        declarations = """struct S { double d; float f; };
layout(binding = 0, scalar) buffer B { S a[N]; layout(offset = 60) float last; };"""
        module = shader(declarations, "last = 1.0;", extension="GL_EXT_scalar_block_layout")
        self.check(module, 4, 5, "overlaps")

    def test_an_element_must_fit_its_stride(self):
        for member in ["S a[2];", "S a[];", "Outer a[];"]:
            declarations = f"""struct S {{ float x[N]; }}; struct Outer {{ S s; }};
layout(binding = 0) buffer B {{ float first; {member} }};"""
            with self.subTest(member):
                self.check(shader(declarations, "first = 1.0;"), 3, 5, "stride of 16 bytes")

    def test_locations_may_not_collide(self):
        for stage, declarations, code in [
            ("vert", "L(0) out vec4 a[N]; L(4) out vec4 b;", "a[0] = b = vec4(1);"),
            ("vert", "L(0) out mat2 a[N]; L(8) out vec4 b;", "a[0][0].x = b.x = 1.0;"),
            ("vert", "L(0) out B { vec4 a[N]; }; L(4) out vec4 b;", "a[0] = b = vec4(1);"),
            ("vert", "out B { L(0) vec4 a[N]; L(4) vec4 b; };", "a[0] = b = vec4(1);"),
            ("frag", "L(0) in vec4 a[N]; L(4) in vec4 b; L(0) out vec4 c;", "c = a[0] + b;"),
            (
                "tesc",
                "layout(vertices = 3) out; L(0) in B { vec4 a[N]; } v[]; L(4) in vec4 b[];",
                "v[0].a[0] + b[0];",
            ),
        ]:
            module = shader(f"#define L(n) layout(location = n)\n{declarations}", code, stage)
            with self.subTest(declarations):
                self.check(module, 4, 5, "both take location")
                self.check(module, 2, 100, "both take location")
                self.check(module, 1, 100000, "more than 1024 locations")

    def test_other_components_of_a_location_are_free(self):
        declarations = """layout(location = 0) out vec2 a[N];
layout(location = 4, component = 2) out vec2 b; layout(location = 6, component = 1) out float c;"""
        self.check(shader(declarations, "a[0] = b = vec2(c = 1.0);", "vert"), 6, 7, "location 6")

    def test_a_workgroup_is_not_empty_whatever_its_other_lengths(self):
        source = (
            "#version 450\nlayout(local_size_x_id = 0, local_size_y_id = 1) in;\nvoid main() {}"
        )
        self.check(compile_glsl(source, "comp"), 2, 0, "workgroup's size 0")

    def test_a_workgroup_suits_its_derivatives(self):
        for group, fitting, wrong in [("quads", 6, 3), ("linear", 2, 3)]:
            source = f"""#version 450
#extension GL_NV_compute_shader_derivatives : require
layout(local_size_x = 2, local_size_y = 2, local_size_x_id = 0) in;
layout(derivative_group_{group}NV) in;
void main() {{}}"""
            with self.subTest(group):
                self.check(compile_glsl(source, "comp"), fitting, wrong, "derivatives")

    def mesh(self, code):
        declarations = """layout(triangles, max_vertices = 8, max_primitives = 4) out;
layout(push_constant) uniform P { bool is_large; };"""
        return shader(declarations, code, "mesh", "GL_EXT_mesh_shader")

    def test_a_mesh_keeps_to_its_limits(self):
        self.check(self.mesh("SetMeshOutputsEXT(N, 1);"), 8, 9, "9 vertices")
        self.check(self.mesh("SetMeshOutputsEXT(3, N);"), 4, 5, "5 primitives")

    def test_a_count_that_may_never_be_used_is_no_constant(self):
        module = self.mesh("if (is_large) SetMeshOutputsEXT(N, 1);")
        listing = disassemble(self.optimised(module, "--set=0=9"))
        self.assertRegex(listing, r"(%\w+) = OpCopyObject %uint %uint_9\nOpSetMeshOutputsEXT \1 ")

    def test_sizes_that_were_open_must_agree(self):
        for signature, code, fitting, wrong, cause in [
            ("(%a: $Open) -> $Fixed", "%r: $Fixed = fneg %a", 16, 8, "fneg has sizes"),
            (
                "(%a: $Open, %b: $Fixed) -> $Fixed",
                "%r: $Fixed = cooperative_matrix_mul_add_khr %a, %b, %b",
                *(16, 8, "mul_add_khr has sizes"),
            ),
            ("(%r: $Scoped) -> $Scoped", "", 3, 1, "scope"),
            ("(%r: $Tensor) -> $Tensor", "", 2, 0, "rank"),
            ("(%r: $Layout) -> $Layout", "", 5, 6, "1 to 5 dimensions"),
            ("(%r: $View) -> $View", "", 1, 0, "no permutation"),
            ("(%r: $Long) -> $Long", "", 1, 0, "at least 1"),
            ("(%a: $Long) -> $Sixteen", "%r: $Sixteen = bitcast %a", 16, 8, "bitcast has sizes"),
            ("(%x: f32) -> $Long", "%r: $Long = construct %x, %x", 2, 3, "number of members"),
            (
                "(%x: f32) -> array<f32, @n>",
                "%r: array<f32, @n> = construct %x, %x",
                *(2, 4294967295, "number of members"),
            ),
            ("(%x: f32) -> f32", "%r: f32 = subgroup_rotate_khr 3u, %x, 1u, @n", 4, 3, "sizes"),
        ]:
            module = f"{SIZES}func @f{signature} {{\n{code}\nreturn %r\n}}\n".encode()
            with self.subTest(code or signature):
                self.check(module, fitting, wrong, cause)

    def test_wrong_sizes_do_no_harm_in_code_that_goes(self):
        code = """func @f(%a: $Open, %b: $Fixed) -> $Fixed {
  %fits = ieq @n, 16
  if %fits {
    %r: $Fixed = fneg %a
    return %r
  }
  return %b
}"""
        output = self.optimised((SIZES + code).encode(), "--set=0=8")
        self.assertNotIn(b"fneg", self.text_of(output))


if __name__ == "__main__":
    unittest.main()
