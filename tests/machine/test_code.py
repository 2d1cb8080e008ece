"""Real shaders, from GLSL to the interpreter: what machine level makes of them, and which target
keys bring in which passes."""

import json
import re
import unittest

from lowering import TESTS, LoweringTest, harness

WORDS = "layout(binding = 0) buffer B { uint v[]; };\n"
FLOATS = "layout(binding = 0) buffer B { float v[]; };\n"
COUNT = "layout(push_constant) uniform P { uint n; };\n"
COLOUR = "layout(location = 0) in vec4 a; layout(location = 0) out vec4 o;\n"
NARROW = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
HINTS = "#extension GL_EXT_control_flow_attributes : require\n"
GROUP = "layout(local_size_x = 8) in;\n"


class Code(LoweringTest):
    def device(self, base="scalar", **keys):
        self.write("device.json", json.dumps({"burin_target": 1, "base": base, **keys}))
        return "device.json"

    def code(self, stage, source, *flags, target="scalar"):
        return self.lowered(self.compiled(f"shader.{stage}.spv", source), *flags, target=target)

    def assert_count(self, pattern, text, count):
        self.assertEqual(len(re.findall(pattern, text)), count, text)

    def test_unrolling_keeps_arrays_in_registers(self):
        source = HINTS + FLOATS + COUNT + "void main() { float sums[40];"
        source += "HINT for (int j = 0; j < 40; j++) sums[j] = 0;"
        source += "for (uint k = 0; k < (n & 3); k++) HINT for (int j = 0; j < 40; "
        source += "j++) sums[j] += v[k + j];"
        source += "HINT for (int j = 0; j < 40; j++) v[j] = sums[j]; }"
        for hint in ("[[unroll]]", ""):
            text = self.code("comp", source.replace("HINT", hint))
            self.assert_count("_scratch ", text, 0)
            self.assert_count(r"loop \^", text, 1)
        self.assertIn("load_scratch", self.code("comp", source.replace("HINT", "[[dont_unroll]]")))

    def test_subgroup_size(self):
        source = "#extension GL_KHR_shader_subgroup_basic : require\n" + WORDS
        source += "layout(local_size_x = 96) in; void main() { if (gl_LocalInvocationIndex == 0)"
        source += "for (uint i = 0; i < gl_NumSubgroups; i++) v[2 * i] = gl_SubgroupSize; }"
        text = self.code("comp", source, target="desktop")
        self.assertIn("subgroup_size 64", text)
        self.assert_count(r"store_ssbo.* 64u", text, 2)
        self.assertIn("system_value SubgroupSize", self.code("comp", source))

    def test_accesses_merge_in_each_memory(self):
        source = WORDS + GROUP + "shared uint s[32]; void main() { uint i = gl_LocalInvocationID.x;"
        source += "for (uint k = 0; k < 4; k++) s[4 * i + k] = v[100 + 5 * i + k]; barrier();"
        source += "uint j = (7 - i) * 4; v[i] = s[j] + s[j + 1] * s[j + 2] - s[j + 3]; }"
        text = self.code("comp", source, target="desktop")
        for access in ("load_ssbo", "store_shared", "load_shared"):
            self.assert_count(access, text, 1)
        source = (
            "layout(location = 0) in vec4 p; layout(binding = 0, row_major) uniform U { mat4 m; };"
        )
        for target in ("scalar", "vec4"):
            text = self.code("vert", source + "void main() { gl_Position = m * p; }", target=target)
            self.assert_count("load_ubo", text, 4)
        source = "#extension GL_EXT_buffer_reference : require\n"
        source += "layout(buffer_reference) buffer R { uint a, b, c, d; };"
        source += "layout(push_constant) uniform P { R r; }; void main() { r.d = r.a + r.b * r.c; }"
        self.assert_count("load_global", self.code("comp", source), 1)

    def test_narrow_scalars_travel_in_words(self):
        source = (
            NARROW
            + "layout(binding = 0) buffer B { uint8_t a[6]; uint16_t h; uint8_t b[6]; "
            + "uint16_t k; };"
        )
        source += "void main() { uint8_t t[6] = a; uint16_t u = h;"
        source += "for (int i = 0; i < 6; i++) b[i] = t[5 - i] | t[0]; k = u + uint16_t(t[1]); }"
        text = self.code("comp", source, target="desktop")
        self.assert_count("u32x2 = load_ssbo", text, 1)
        self.assert_count("_ssbo", text, 2)

    def test_pairs_of_16_bits_are_no_pairs_of_bytes(self):
        source = NARROW + "layout(binding = 0) buffer B { u8vec2 a, b; u16vec2 x, y; };"
        text = self.code("comp", source + "void main() { a |= b; x ^= y; }", target="desktop")
        self.assert_count("= ior", text, 2)
        self.assert_count("= ixor", text, 1)

    def test_written_memory_is_not_non_writable(self):
        source = WORDS + COUNT + "void main() { uint a = v[0] + v[1]; v[n & 1] = a * 3 + 1;"
        source += "v[64] = v[0] + v[1] - a; }"
        text = self.code("comp", source, target=self.device(buffer_granule=16))
        self.assert_count("u32x2 = load_ssbo", text, 2)
        self.assertNotIn("non_writable", text)

    def test_cheap_branches_flatten(self):
        source = COLOUR + "void main() { o = a.x > 0 && a.y * a.z < 1 ? a * 2 : a.wzyx;"
        source += (
            "switch (int(a.w)) { case 0: case 2: o.x = 1; break; case 1: o.y = a.x; break; } }"
        )
        self.assertNotRegex(self.code("frag", source), r"\b(if|switch) %")
        kept = self.code("frag", source, target=self.device(largest_flattened_if=0))
        self.assertRegex(kept, r"\bswitch (\^\w+ )?%")

    def test_a_switch_that_falls_through_or_stores_stays(self):
        for cases in (
            "case 0: x += 2; case 1: x *= 3; break;",
            "case 0: v[1] = 2; break; case 1: x = 5;",
        ):
            source = (
                WORDS
                + COUNT
                + f"void main() {{ uint x = v[0]; switch (n & 3) {{ {cases} }} v[0] = x; }}"
            )
            self.assertRegex(self.code("comp", source), r"\bswitch (\^\w+ )?%")

    def test_a_repeated_test_goes(self):
        source = WORDS + COUNT + "void main() { uint i = v[0];"
        source += "if (i < n) { v[1] = 1; if (n > i) v[2] = 2; if (i >= n) v[3] = 3; } }"
        self.assert_count(r"\bif %|break_", self.code("comp", source), 1)

    def test_invariants_leave_loops(self):
        source = FLOATS + COUNT + "void main() { float x = v[0];"
        source += "for (uint i = 1; i < (n & 7); i++) v[i] = x * x; }"
        self.assertRegex(self.code("comp", source), r"(?s)fmul.*loop \^")

    def test_constant_tables_are_loaded(self):
        source = "layout(location = 0) flat in int i; layout(location = 0) out float o;"
        source += "void main() { o = float[](.1, .2, .3, .4, .5, .6, .7, .8)[i & 7]; }"
        self.assert_count("load_constant|select", self.code("frag", source), 1)

    def test_normalize_divides_by_nothing(self):
        text = self.code("frag", COLOUR + "void main() { o = normalize(a); }")
        self.assert_count("rsqrt|fdiv", text, 1)

    def test_loads_share_a_waterfall_loop(self):
        source = "#extension GL_EXT_nonuniform_qualifier : require\n" + GROUP + WORDS
        source += "layout(binding = 1) buffer T { uint w[]; } t[4];\n"
        source += "#define W t[nonuniformEXT(i & 3)].w\n"
        source += "void main() { uint i = gl_LocalInvocationIndex; uint x = W[i]; "
        source += "BETWEEN v[i] = x - W[SECOND]; }"
        for between, second, loops in (
            ("", "i + 9", 1),
            ("", "x & 7", 2),
            ("v[i + 8] = x;", "0", 2),
        ):
            text = self.code("comp", source.replace("BETWEEN", between).replace("SECOND", second))
            self.assert_count(r"loop \^", text, loops)

    def test_large_copies_are_loops(self):
        def copies(count):
            source = "layout(binding = 0) buffer B { uint t[40][300]; };" + COUNT
            source += "void main() { uint a[300] = t[0];"
            source += "".join(f"a[(n + {k}) % 300] = {k}; t[{k + 1}] = a;" for k in range(count))
            return self.code("comp", source + "}").count("\n")

        self.assertLess(copies(24) - copies(8), 16 * 60)

    def test_entry_points_overlay_their_shared_memory(self):
        text = "@i: ptr<Input, u32> = var [BuiltIn(LocalInvocationIndex)]\n"
        text += "$B = struct [Block] {\nv: u32 [Offset(0)]\n}\n"
        text += "@out: ptr<StorageBuffer, $B> = var [DescriptorSet(0), Binding(0)]\n"
        for name, length in (("a", 100), ("b", 60), ("both", 4)):
            text += f"@{name}: ptr<Workgroup, array<u32, {length}>> = var\n"
        for name in "ab":
            text = f'entry_point GLCompute, @main_{name}, "{name}", @i\n' + text
            text += f"execution_mode @main_{name}, LocalSize(1, 1, 1)\nfunc @main_{name}() {{\n"
            text += f"%i = load @i\n%p = deref @{name}, %i\nstore %p, 1u\n"
            text += "%q = deref @both, %i\nstore %q, 2u\n"
            text += f"%r = deref @{name}, 0\n%x = load %r\n%s = deref @both, 0\n%y = load %s\n"
            text += "%z = isub %x, %y\n%o = deref @out, 0\nstore %o, %z\n}\n"
        self.assertIn("shared_size 416\n", self.lowered(self.write("two.bir", text)))

    def test_patch_initializers(self):
        text = 'capability Tessellation\nentry_point TessellationControl, @main, "main", @w, @v\n'
        text += "execution_mode @main, OutputVertices(2)\n"
        text += "@w: ptr<Output, f32> = var 2.0 [Patch, Location(0)]\n"
        text += "@v: ptr<Output, array<f32, 2>> = var (3.0, 4.0) [Location(1)]\nfunc @main() {\n}\n"
        lowered = self.lowered(self.write("patch.bir", text))
        self.assertRegex(lowered, r"(?s)store_output.*store_per_vertex_output.*control_barrier")

    def test_sampler_in_an_opengl_struct(self):
        source = "#version 450\nstruct S { float shine; sampler2D map; };\n" + COLOUR
        source += "layout(location = 4) uniform S s[2]; "
        source += "void main() { o = texture(s[1].map, a.xy) * s[1].shine; }"
        module = self.write("gl.spv", harness.compile_glsl(source, "frag", "-G"))
        text = self.burin("lower", "--target=scalar", module, "-o", "-").stdout.decode()
        self.assertRegex(text, r"load_uniform_handle 0u, base=3, location=7")
        self.assertRegex(text, r"load_uniform 0u, base=2, location=6")

    def test_atomic_on_an_image_in_a_heap(self):
        module = TESTS / "machine/heap-atomic.bir"
        text = self.burin("lower", "--target=scalar", module, "-o", "-").stdout.decode()
        self.assertRegex(text, r"(?s)descriptor_heap.*= load %.*image_atomic")

    def test_features_can_be_added_and_removed(self):
        def features(target):
            return set(json.loads(self.burin("targets", target).stdout)["features"])

        device = self.device(add_features=["rotate"], remove_features=["saturate"])
        self.assertEqual(features(device), features("scalar") - {"saturate"} | {"rotate"})
        device = self.device(add_features=["rotate"], remove_features=["rotate"])
        self.assertIn("in both", self.complaint("targets", device))

    def test_keys_that_bring_in_passes(self):
        shared = (
            WORDS + GROUP + "shared uint s[8][3]; void main() { uint i = gl_LocalInvocationIndex;"
        )
        shared += "s[i][1] = v[i]; barrier(); v[i] = s[7 - i][1]; }"
        image = "layout(binding = 0, r32f) writeonly uniform image2D t;" + FLOATS.replace("0", "1")
        image += "void main() { imageStore(t, ivec2(0), vec4(v[0], v[1], v[2], v[3])); }"
        for keys, stage, source, pattern in (
            ({"add_features": ["imul24"]}, "comp", shared, "imul24"),
            (
                {"input_deltas": True},
                "frag",
                COLOUR + "void main() { o = a; }",
                "load_input_deltas",
            ),
            (
                {"relaxed_at_16_bits": True},
                "frag",
                "precision mediump float;" + COLOUR + "void main() { o = a * a + a.x; }",
                "f16",
            ),
            ({"partial_texels": True}, "comp", image, r"(?s)\A(?!.*f32x4)"),
        ):
            with self.subTest(keys):
                self.assertRegex(self.code(stage, source, target=self.device(**keys)), pattern)
                self.assertNotRegex(self.code(stage, source), pattern)

    def test_rounding_modes_become_convert(self):
        text = "capability Float16\ncapability StorageBuffer16BitAccess\n"
        text += 'entry_point GLCompute, @main, "main"\n'
        text += "execution_mode @main, LocalSize(1, 1, 1)\n"
        text += "$B = struct [Block] {\nx: f32x2 [Offset(0)]\ny: f16x2 [Offset(8)]\n}\n"
        text += "@b: ptr<StorageBuffer, $B> = var [DescriptorSet(0), Binding(0)]\n"
        text += "func @main() {\n%p = deref @b, 0\n%x = load %p\n%t = fmul %x, 0.3 [exact]\n"
        text += "%y: f16x2 = f2f %t [FPRoundingMode(RTZ)]\n%q = deref @b, 1\nstore %q, %y\n}\n"
        self.assert_count(
            "= convert", self.lowered(self.write("rtz.bir", text), target="desktop"), 2
        )

    def changed_by(self, name, stage, source, *flags):
        module = self.compiled(f"shader.{stage}.spv", source)
        flags = ("--target=scalar", "--verify", "--time-passes", *flags)
        done = self.burin("lower", *flags, module, "-o", "out.bir")
        self.assertIn(": same: ", done.stderr)
        self.assertRegex(done.stderr + done.stdout.decode(), rf"(?m)^{name} +\d+ +[1-9]")

    def test_passes_that_few_shaders_need(self):
        source = "layout(location = 0) in vec4 t[4]; layout(location = 4) flat in uint i;"
        source += "layout(location = 0) out vec4 o; void main() { o = t[(i & 1) + 2]; }"
        self.changed_by("fold-io-offsets", "frag", source)
        source = COLOUR + "void main() { o = interpolateAtSample(a, 1); }"
        self.write("state.json", '{"samples": 4}')
        self.changed_by("lower-fs-intrinsics", "frag", source, "--state=state.json")
        source = "layout(binding = 0) buffer B { vec4 x; float y; };"
        self.changed_by(
            "shrink-stores", "comp", source + "void main() { vec4 t = x; t.z = y; x = t; }"
        )
        source = (
            "#pragma use_vulkan_memory_model\n#extension GL_KHR_memory_scope_semantics : require\n"
        )
        source += GROUP + "layout(binding = 0) nonprivate buffer B { uint v[]; };"
        source += "void main() { uint i = gl_LocalInvocationIndex; v[i] = i;"
        source += "controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer,"
        source += (
            "gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible);"
        )
        self.changed_by("lower-memory-model", "comp", source + "v[i + 8] = v[7 - i]; }")


if __name__ == "__main__":
    unittest.main()
