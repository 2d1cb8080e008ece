"""`burin lower` at machine level: its files, its state, and the order of passes."""

import json
import re
import unittest
from pathlib import Path

from lowering import LoweringTest, harness

BINARY_FORM = b"\x89BURIN\r\n"

VERTEX = """
    layout(set = 0, binding = 2) uniform Camera { mat4 view; };
    layout(location = 0) in vec4 place;
    layout(location = 3) out vec2 passed;
    layout(location = 5) out vec2 unread;
    void main() { gl_Position = view * place; passed = place.xy; unread = place.zw; }"""

FRAGMENT = """
    layout(set = 0, binding = 0) uniform sampler2D tiles[2];
    layout(set = 0, binding = 4) uniform Light { vec4 tint; };
    layout(location = 3) in vec2 passed;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(tiles[1], passed) * tint * gl_SampleMaskIn[0]; }"""

TILES = {"binding": 0, "type": "combined_image_sampler", "count": 2}
LIGHT = {"binding": 4, "type": "uniform_buffer"}


class Stages(LoweringTest):
    def setUp(self):
        super().setUp()
        self.vertex = self.compiled("in/a.vert.spv", VERTEX)
        self.fragment = self.compiled("in/a.frag.spv", FRAGMENT)

    def lower(self, *arguments, **options):
        return self.burin("lower", "--target=scalar", *arguments, **options)


class Files(Stages):
    def test_a_directory_names_outputs_after_inputs(self):
        self.write("in/deep/b", self.vertex.read_bytes())
        self.write("in/a.vert.bir", self.text_of(self.vertex.read_bytes()))
        self.lower("in", "-o", "text")
        self.lower("in", "--emit=binary", "-o", "binary")
        self.assertEqual(
            harness.files_under("text"),
            ["a.frag.bir", "a.vert.bir", "a.vert.spv.bir", "deep/b.bir"],
        )
        self.assertEqual(
            harness.files_under("binary"),
            ["a.frag.birb", "a.vert.bir.birb", "a.vert.spv.birb", "deep/b.birb"],
        )
        self.assert_holds("text/a.frag.bir", self.text_of(Path("binary/a.frag.birb").read_bytes()))

    def test_the_name_or_the_flag_chooses_the_form(self):
        for name, flags, start in (
            ("a.bir", [], b"burin 1"),
            ("a.out", [], b"burin 1"),
            ("a.birb", [], BINARY_FORM),
            ("b.out", ["--emit=binary"], BINARY_FORM),
            ("b.birb", ["--emit=text"], b"burin 1"),
        ):
            self.lower(*flags, self.vertex, "-o", name)
            self.assertTrue(Path(name).read_bytes().startswith(start), name)

    def test_spirv_is_refused_and_nothing_is_lost(self):
        self.lower(self.vertex, "-o", "a.bir")
        self.write("old.spv", "as it was")
        for arguments in (
            ("lower", "--target=scalar", self.vertex, "-o", "old.spv"),
            ("lower", "--target=vec4", "--emit=spirv", self.vertex, "-o", "-"),
            ("lower", "--target=scalar", "--emit=spirv", self.vertex, self.fragment, "-o", "new"),
            ("opt", "--passes=lower-explicit-io", self.vertex, "-o", "old.spv"),
            ("opt", "a.bir", "-o", "old.spv"),
        ):
            self.assertIn("machine level, which SPIR-V cannot express", self.complaint(*arguments))
        self.assert_holds("old.spv", b"as it was")
        self.assertFalse(Path("new").exists())

    def test_stats_counts_accesses(self):
        self.lower(self.vertex, "-o", "a.bir")
        shown = self.burin("stats", "a.bir").stdout.decode()
        self.assertRegex(shown, r"loads +5\n +stores +3\n")

    def test_run_says_why_it_cannot(self):
        self.lower(self.vertex, "-o", "a.bir")
        self.assertIn("is at machine level", self.complaint("run", "--seed=1", "a.bir"))

    def test_the_stages_of_a_pipeline_share_slots_and_a_layout(self):
        done = self.lower("--verify", self.fragment, self.vertex, "-o", "out")
        self.assertIn(": same: ", done.stderr)
        vertex, fragment = (Path(f"out/a.{stage}.bir").read_text() for stage in ("vert", "frag"))
        bindings = re.findall(r"binding=(\d).*offset=(\d+)", vertex)
        self.assertEqual(bindings, [("0", "0"), ("2", "96"), ("4", "112")])
        self.assertEqual(re.findall(r"binding=(\d).*offset=(\d+)", fragment), bindings)
        self.assertIn("varying modes=output, location=0, slots=1\n", vertex)
        self.assertIn("varying modes=input, location=0, slots=1\n", fragment)

    def test_a_lowered_module_can_be_optimised_and_lowered_again(self):
        self.lower(self.fragment, "-o", "a.birb")
        self.assertIn(": same: ", self.burin("opt", "--verify", "a.birb", "-o", "b.bir").stderr)
        self.write("c.bir", self.lowered("b.bir"))
        self.burin("verify", self.fragment, "c.bir")


class State(Stages):
    def with_state(self, state, module=None):
        self.write("state.json", state if isinstance(state, str | bytes) else json.dumps(state))
        return self.lowered(module or self.fragment, "--state=state.json")

    def refusal(self, state, module=None):
        self.write("state.json", state if isinstance(state, str) else json.dumps(state))
        flags = ("--target=scalar", "--state=state.json")
        return self.complaint("lower", *flags, module or self.fragment, "-o", "a.bir")

    def test_the_default_is_what_the_shader_declares(self):
        self.assertEqual(self.with_state({"layout": [TILES, LIGHT]}), self.lowered(self.fragment))

    def test_each_type_of_binding_has_its_intrinsic(self):
        unused = {"binding": 1, "type": "storage_buffer_dynamic", "count": 3}
        immutable = TILES | {"type": "combined_image_immutable_sampler"}
        inline = LIGHT | {"type": "inline_uniform_block", "count": 16}
        for layout, wanted in (
            ([TILES, LIGHT], "set_descriptor 48u, set=0"),
            ([TILES | {"count": 5}, LIGHT], "set_descriptor 240u, set=0"),
            ([TILES, unused, LIGHT | {"type": "uniform_buffer_dynamic"}], "descriptor 0u, base=3"),
            ([TILES, inline], "inline_block set=0, offset=96, range=16"),
            ([immutable, LIGHT], "immutable_sampler 1u"),
            ([TILES | {"type": "mutable"}, LIGHT | {"type": "mutable"}], "set_descriptor 96u"),
        ):
            with self.subTest(wanted):
                self.assertIn(wanted, self.with_state({"layout": layout}))

    def test_formats_samples_and_views(self):
        for state, module, wanted in (
            ({"vertex_formats": ["R16G16_SNORM"]}, self.vertex, "f32x2 = load_attribute"),
            ({"vertex_formats": [None]}, self.vertex, "f32x4 = load_input"),
            ({"color_formats": ["R16G16B16A16_UNORM"]}, self.fragment, "packing=unorm16"),
            ({"samples": 4, "sample_shading": True}, self.fragment, "system_value SampleId"),
            ({"multiview": True}, self.vertex, "location=Layer"),
        ):
            with self.subTest(wanted):
                self.assertIn(wanted, self.with_state(state, module))

    def test_a_buffer_beyond_the_count_is_not_read_from_the_next_binding(self):
        source = "layout(binding = 0) buffer B { uint n; } b[]; void main() { b[2].n = 1; }"
        module = self.compiled("b.comp.spv", source)
        short = {"binding": 0, "type": "storage_buffer", "count": 2}
        self.assertIn("has 3 descriptors", self.refusal({"layout": [short]}, module))
        self.assertIn("descriptor 32u", self.with_state({"layout": [short | {"count": 3}]}, module))

    def test_multiview_needs_the_layer_for_itself(self):
        source = "#extension GL_ARB_shader_viewport_layer_array : require\n"
        module = self.compiled("b.vert.spv", source + "void main() { gl_Layer = 1; }")
        self.assertIn("writes Layer", self.refusal({"multiview": True}, module))

    def test_other_spellings_mean_the_same(self):
        clean = {"layout": [TILES, LIGHT], "color_formats": ["A2B10G10R10_UNORM_PACK32"]}
        clean["samples"] = 4
        wanted = self.with_state(clean)
        vulkan = LIGHT | {"type": "VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER", "set": 0.0, "count": 1}
        for state in (
            clean | {"layout": [vulkan, TILES], "samples": 4.0},
            clean | {"color_formats": ["VK_FORMAT_A2B10G10R10_UNORM_PACK32", "UNDEFINED"]},
            clean | {"color_formats": ["a2b10g10r10_unorm", None]},
            clean | {"color_formats": [64, 0]},
            b"\xef\xbb\xbf" + json.dumps(clean, indent="\t").replace("\n", "\r\n").encode(),
        ):
            with self.subTest(state):
                self.assertEqual(self.with_state(state), wanted)

    def test_mistakes_are_named(self):
        for state, wanted in (
            ({"layout": [TILES]}, "set 0, binding 4, which the pipeline layout lacks"),
            ({"layout": [TILES, LIGHT | {"count": 0}]}, "which the pipeline layout lacks"),
            ({"layout": [TILES, LIGHT | {"type": "sampler"}]}, "as uniform_buffer, but the"),
            ({"layout": [TILES | {"count": 1}, LIGHT]}, "has 2 descriptors at set 0, binding 0"),
            ({"layout": [TILES, LIGHT, LIGHT]}, "layout[2]: set 0, binding 4 is given twice"),
            ({"layout": [TILES | {"count": 2**32 - 1}, LIGHT]}, "does not fit in 4 GiB"),
            ({"layout": [LIGHT | {"type": "ubo"}]}, "layout[0]: 'type' is one of \"sampler\""),
            ({"layout": [LIGHT | {"binding": "4"}]}, "'binding' is a whole number"),
            ({"layout": [LIGHT | {"set": -1}]}, "'set' is a whole number"),
            ({"layout": [LIGHT | {"cont": 1}]}, "'count'"),
            ({"layout": [LIGHT | {"type": "inline_uniform_block"}]}, "its size in bytes"),
            ({"layout": [4]}, "layout[0]: needs a binding"),
            ({"layout": {}}, "'layout' is a list of bindings"),
            ({"colour_formats": []}, "'color_formats'"),
            ({"color_formats": "R8_UNORM"}, "is a list of up to 32 formats"),
            ({"color_formats": [None, "D32_SFLOAT"]}, "color_formats[1] is an uncompressed"),
            ({"vertex_formats": [True]}, "vertex_formats[0] is an uncompressed"),
            ({"samples": 3}, "'samples' is 1, 2, 4"),
            ({"multiview": "true"}, "true or false, without quotes"),
            ('{"samples": 4,', "state.json"),
        ):
            with self.subTest(wanted):
                self.assertIn(wanted, self.refusal(state))
        self.assertFalse(Path("a.bir").exists())


class Phases(Stages):
    def refusal(self, passes, module=None):
        return self.complaint("opt", f"--passes={passes}", module or self.fragment, "-o", "a.bir")

    def test_a_pass_that_is_too_early_names_what_it_needs(self):
        for name, needed in (
            ("lower-io", "assign-io-locations"),
            ("fold-io-offsets", "lower-io"),
            ("lower-fs-intrinsics", "lower-io"),
            ("fold-offsets", "lower-explicit-io"),
            ("lower-descriptors", "lower-explicit-io"),
        ):
            self.assertIn(f"the pass '{name}' needs '{needed}' to run before", self.refusal(name))
        self.compiled("a.comp.spv", "shared uint n; void main() { atomicAdd(n, 1); }")
        message = self.refusal("lower-explicit-io(modes=shared)", "a.comp.spv")
        self.assertIn("needs 'explicit-layout'", message)

    def test_a_pass_that_is_too_late_does_not_find_its_variables_unused(self):
        for before, name in (
            ("assign-io-locations,lower-io", "scalarize-io"),
            ("lower-explicit-io", "infer-access"),
            ("lower-samplers", "lower-non-uniform"),
        ):
            wanted = f"the pass '{name}' must run before '{before.split(',')[-1]}'"
            self.assertIn(wanted, self.refusal(f"{before},{name}"))

    def test_a_file_remembers(self):
        self.lower(self.fragment, "-o", "lowered.birb")
        self.assertIn("must run before 'lower-io'", self.refusal("scalarize-io", "lowered.birb"))
        message = self.complaint("link", self.vertex, "lowered.birb", "--emit=text", "-o", "out")
        self.assertIn("must run before 'lower-io'", message)

    def test_options_that_cannot_hold(self):
        for passes, wanted in (
            ("assign-io-locations,lower-io(force-sample,barycentrics=off)", "only with bary"),
            ("lower-explicit-io(modes=push,format=bounded)", "does not suit the memory"),
        ):
            self.assertIn(wanted, self.refusal(passes))


if __name__ == "__main__":
    unittest.main()
