"""The stages of a pipeline are valid DXIL, and link, whether translated together or apart.

The shaders in pipelines/ that share a stem are one pipeline, which `plain` completes."""

import json
import subprocess
import tempfile
import unittest
from itertools import pairwise
from pathlib import Path

from dxc import HERE, Dxc

# isort: split
import linkage
import tools

SOURCES = HERE / "pipelines"
STAGES = ("task", "mesh", "vert", "tesc", "tese", "geom", "frag")
STEMS = sorted({path.stem for path in SOURCES.iterdir()} - {"plain"})
MAXIMAL = 'spirv_execution_mode(extensions = ["SPV_KHR_maximal_reconvergence"], 6023);'


class Stages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.dxc = cls.enterClassContext(Dxc(cls.folder))
        for source in SOURCES.iterdir():
            cls.compile(source)

    @classmethod
    def compile(cls, source):
        module = cls.folder / f"{source.name}.spv"
        tools.run("GLSLANG", "--quiet", "-V", "--target-env", "vulkan1.2", source, "-o", module)
        return module

    def from_text(self, name, text):
        source = self.folder / name
        source.write_text(f"#version 460\n{text}\n")
        return self.compile(source)

    def modules(self, stem):
        names = {path.suffix[1:]: path.name for path in SOURCES.glob(f"{stem}.*")}
        names.setdefault("frag", "plain.frag")
        if "mesh" not in names:
            names.setdefault("vert", "plain.vert")
        return [self.folder / f"{names[stage]}.spv" for stage in STAGES if stage in names]

    def state(self, **keys):
        path = self.folder / "state.json"
        path.write_text(json.dumps(keys))
        return [f"--state={path}"]

    def reflect(self, modules, flags=()):
        report = self.folder / "reflection.json"
        out = self.folder / ("reflected" if len(modules) > 1 else "reflected.dxil")
        tools.run(
            "BURIN", "translate", "--to=dxil", *flags, *modules, "-o", out, "--reflect", report
        )
        return json.loads(report.read_text())["d3d12"]["shaders"]

    def check_links(self, containers):
        for container in containers:
            self.dxc.validate(container)
        self.assertEqual(linkage.faults(containers), [])

    def test_together(self):
        for stem in STEMS:
            with self.subTest(stem):
                containers = linkage.translate_together(self.modules(stem), self.folder)
                self.assertEqual(len(containers), len(self.modules(stem)))
                self.check_links(containers)

    def test_apart(self):
        for stem in STEMS:
            with self.subTest(stem):
                self.check_links(linkage.translate_apart(self.modules(stem), self.folder))

    def test_any_stage_that_was_translated_together_links_with_those_that_were_not(self):
        modules = self.modules("layers")
        together = linkage.in_order(linkage.translate_together(modules, self.folder))
        apart = linkage.in_order(linkage.translate_apart(modules, self.folder))
        for i in range(len(modules) - 1):
            self.assertEqual(list(linkage.faults_between(together[i], apart[i + 1])), [])
            self.assertEqual(list(linkage.faults_between(apart[i], together[i + 1])), [])

    def test_stages_of_different_pipelines_do_not_link(self):
        modules = [self.folder / "views.vert.spv", self.folder / "sparse.frag.spv"]
        found = linkage.faults(linkage.translate_apart(modules, self.folder))
        self.assertIn("TEXCOORD3 is not written", found)

    def test_together_what_nothing_writes_is_declared_all_the_same(self):
        modules = [self.folder / "views.vert.spv", self.folder / "sparse.frag.spv"]
        self.check_links(linkage.translate_together(modules, self.folder))

    def test_together_both_sides_have_the_same_elements_as_view_instancing_needs(self):
        for stem in ("views", "terrain", "layers"):
            stages = linkage.in_order(linkage.translate_together(self.modules(stem), self.folder))
            for producer, consumer in pairwise(stages):
                packed = [e.layout() for e in consumer.inputs if e.row != linkage.UNPACKED]
                self.assertEqual([e.layout() for e in producer.outputs], packed)

    def test_together_high_locations_make_room_for_built_ins(self):
        vertex = "layout(location = 28) out float x; void main() { gl_ClipDistance[0] = x = 1; }"
        pixel = (
            "layout(location = 28) in float x; layout(location = 0) out float y;"
            "void main() { y = x + gl_PrimitiveID; }"
        )
        modules = [self.from_text("high.vert", vertex), self.from_text("high.frag", pixel)]
        self.check_links(linkage.translate_together(modules, self.folder))

    def test_the_lowered_stages_do_what_their_sources_do(self):
        for source in sorted(SOURCES.iterdir()):
            with self.subTest(source.name):
                module, out = self.folder / f"{source.name}.spv", self.folder / "verified.dxil"
                tools.run("BURIN", "translate", "--to=dxil", "--verify", module, "-o", out)

    def test_the_view_reaches_outputs_through_data_and_through_control(self):
        [container] = linkage.translate_apart([self.folder / "views.vert.spv"], self.folder)
        text = self.dxc.disassemble(container)
        self.assertIn("Outputs dependent on ViewId: { 0, 1, 2, 3, 4 }", text)
        self.assertIn("output 8 depends on inputs: { 4 }", text)
        self.assertNotIn("output 4 depends", text)

    def test_the_hull_shader_takes_its_settings_from_the_evaluation_stage(self):
        flags = self.state(tessellation={"input_vertices": 6})
        _, hull, domain, _ = self.reflect(self.modules("terrain"), flags)
        shared = {"domain": "quads", "output_vertices": 4, "assumed": []}
        own = {"spacing": "fractional_odd", "primitive": "cw", "input_vertices": 6}
        self.assertEqual(hull["tessellation"], shared | own)
        self.assertEqual(domain["tessellation"], shared)
        for stem, primitive in ("edges", "ccw"), ("relax", "lines"), ("counted", "points"):
            hull = self.reflect(self.modules(stem))[1]
            self.assertEqual(hull["tessellation"]["primitive"], primitive)

    def test_or_from_the_caller_and_it_says_what_it_guessed(self):
        module = self.folder / "terrain.tesc.spv"
        given = {"domain": "triangles", "spacing": "fractional_even", "primitive": "cw"}
        [hull] = self.reflect([module], self.state(tessellation=given))
        rest = {"input_vertices": 4, "output_vertices": 4, "assumed": ["input_vertices"]}
        self.assertEqual(hull["tessellation"], given | rest)
        [hull] = self.reflect([module])
        self.assertEqual(
            hull["tessellation"]["assumed"], ["domain", "spacing", "primitive", "input_vertices"]
        )

    def without_modes(self, module):
        """As front ends leave an evaluation stage whose control stage has all the settings."""
        text = self.folder / "bare.bir"
        tools.run("BURIN", "opt", module, "-o", text)
        lines = text.read_text().splitlines(keepends=True)
        text.write_text("".join(x for x in lines if not x.startswith("execution_mode")))
        return text

    def test_the_levels_that_a_lone_hull_shader_writes_show_its_domain(self):
        for size, outer, inner, domain, is_guess in (
            (4, 2, 0, "isolines", False),
            (4, 3, 1, "triangles", False),
            (6, 3, 2, "triangles", True),
            (3, 4, 2, "triangles", True),
            (4, 4, 2, "quads", True),
        ):
            stores = [f"gl_TessLevelOuter[{i}] = 2;" for i in range(outer)]
            stores += [f"gl_TessLevelInner[{i}] = 2;" for i in range(inner)]
            source = f"layout(vertices = {size}) out; void main() {{ {' '.join(stores)} }}"
            [hull] = self.reflect([self.from_text("lone.tesc", source)])
            found = hull["tessellation"]
            self.assertEqual((found["domain"], "domain" in found["assumed"]), (domain, is_guess))

    def test_a_lone_domain_shader_that_reads_a_third_coordinate_is_of_triangles(self):
        for axis, domain, assumed in ("z", "triangles", []), ("y", "quads", ["domain"]):
            body = f"gl_Position = gl_in[3].gl_Position * gl_TessCoord.{axis};"
            module = self.from_text("lone.tese", f"layout(quads) in; void main() {{ {body} }}")
            flags = self.state(tessellation={"output_vertices": 4})
            [shader] = self.reflect([self.without_modes(module)], flags)
            found = shader["tessellation"]
            self.assertEqual((found["domain"], found["assumed"]), (domain, assumed))

    def test_the_warning_names_each_setting_that_was_guessed(self):
        def warning(modules, flags=()):
            words = [tools.path_of("BURIN"), "translate", "--to=dxil", *flags, *modules]
            out = self.folder / f"warned{len(modules)}"
            return subprocess.run([*words, "-o", out], check=True, capture_output=True).stderr

        modules = self.modules("edges")
        alone = warning(modules[1:2], self.state(tessellation={"domain": "triangles"}))
        self.assertIn(b's "spacing", "primitive", "input_vertices"; give them', alone)
        self.assertIn(b's "input_vertices"; give it under "tessellation"', warning(modules))
        self.assertEqual(warning(modules, self.state(tessellation={"input_vertices": 3})), b"")

    def test_a_domain_shader_links_though_it_ignores_the_position(self):
        hull = "gl_out[gl_InvocationID].gl_Position = vec4(1); gl_TessLevelOuter[0] = 1;"
        domain = "layout(isolines) in; void main() { gl_Position = gl_TessCoord.xyxy; }"
        modules = [
            self.from_text("apart.tesc", f"layout(vertices = 2) out; void main() {{ {hull} }}"),
            self.from_text("apart.tese", domain),
        ]
        self.check_links(linkage.translate_apart(modules, self.folder))

    def test_a_patch_that_is_too_large_is_an_error(self):
        source = """layout(vertices = 32) out; layout(location = 0) out vec4 rows[][31];
        void main() { rows[gl_InvocationID][0] = vec4(1); }"""
        with self.assertRaisesRegex(tools.ToolError, "at most 3,968 components"):
            self.reflect([self.from_text("large.tesc", source)])

    def test_only_the_first_invocation_puts_its_counts_in_the_payload(self):
        source = """#extension GL_EXT_mesh_shader : require
        layout(local_size_x = 8) in;
        void main() { EmitMeshTasksEXT(gl_LocalInvocationID.x + 1, 1, 1); }"""
        [task] = linkage.translate_apart([self.from_text("uneven.task", source)], self.folder)
        self.dxc.validate(task)
        blocks = self.dxc.disassemble(task).partition("@main()")[2].split("; <label>")
        self.assertRegex(blocks[0], r"(%\d+) = .*flattenedThreadIdInGroup.*\n.*icmp eq i32 \1, 0")
        self.assertEqual([block.count("  store ") for block in blocks], [0, 3, 0])

    def test_helpers_take_part_in_waves_under_maximal_reconvergence(self):
        head = """layout(location = 0) in float x; layout(location = 0) out float y;"""
        for mode, value, includes in (
            (MAXIMAL, "subgroupAdd(x)", True),
            (MAXIMAL, "dFdx(x)", False),
            ("", "subgroupAdd(x)", False),
        ):
            source = f"""#extension GL_KHR_shader_subgroup_arithmetic : require
            #extension GL_EXT_spirv_intrinsics : require
            {mode} {head} void main() {{ y = {value}; }}"""
            [pixel] = linkage.translate_apart([self.from_text("wave.frag", source)], self.folder)
            self.dxc.validate(pixel)
            text = self.dxc.disassemble(pixel)
            self.assertEqual('{ "waveops-include-helper-lanes" }' in text, includes)
            self.assertIn(f'!"ps", i32 6, i32 {7 if includes else 0}', text)

    def test_helpers_take_part_in_quad_votes(self):
        head = """#extension GL_KHR_shader_subgroup_quad : require
        #extension GL_EXT_spirv_intrinsics : require
        #define VOTE(n) spirv_instruction(extensions = ["SPV_KHR_quad_control"], \\
                                          capabilities = [5087, 61], id = n)
        VOTE(5110) bool quadAll(bool vote);
        VOTE(5111) bool quadAny(bool vote);
        layout(location = 0) in float x; layout(location = 0) out float y;"""
        vote = "y += float(quadAny(x > y));"
        for body, is_whole in (
            (vote, True),
            (f"if (quadAll(x < 9)) {vote}", True),
            (f"while (y < x) y += y + 1; {vote}", True),
            (f"if (x < 9) {vote}", False),
            (f"if (x < 0) return; {vote}", False),
            (f"do {{ {vote} }} while (y < x);", False),
        ):
            with self.subTest(body):
                module = self.from_text("vote.frag", f"{head} void main() {{ y = 0; {body} }}")
                [pixel] = linkage.translate_apart([module], self.folder, ["--verify"])
                self.dxc.validate(pixel)
                text = self.dxc.disassemble(pixel)
                self.assertEqual("quadOp" in text, is_whole)
                self.assertEqual("waveActiveBallot" in text, not is_whole)
                self.assertEqual("waveops-include-helper-lanes" in text, not is_whole)

    def test_the_pipeline_can_ask_for_sample_shading(self):
        module = self.folder / "plain.frag.spv"
        [container] = linkage.translate_apart(
            [module], self.folder, self.state(sample_shading=True)
        )
        text = self.dxc.disassemble(container)
        self.assertIn("SampleFrequency=1", text)
        self.assertRegex(text, "TEXCOORD +0 +sample")

    def test_bad_settings_are_errors(self):
        module = self.folder / "terrain.tesc.spv"
        for keys, message in (
            ({"tessellation": {"domain": "squares"}}, "'domain' is \"isolines\""),
            ({"tessellation": {"input_vertices": 33}}, "from 1 to 32"),
            ({"tessellation": 3}, "is an object"),
            ({"payload_size": 6}, "a multiple of 4"),
        ):
            with self.assertRaisesRegex(tools.ToolError, message):
                self.reflect([module], self.state(**keys))

    def test_a_mesh_that_declares_no_payload_is_told_its_size(self):
        modules = [self.folder / "clusters.task.spv", self.folder / "wires.mesh.spv"]
        self.check_links(linkage.translate_together(modules, self.folder))
        found = linkage.faults(linkage.translate_apart(modules, self.folder))
        self.assertEqual(found, ["the payloads differ in size"])
        flags = self.state(payload_size=self.reflect(modules[:1])[0]["payload_size"])
        self.check_links(linkage.translate_apart(modules, self.folder, flags))

    def test_transform_feedback_is_reflected_as_stream_output(self):
        [shader] = self.reflect([self.folder / "streams.geom.spv"])
        keys = [
            "semantic",
            "index",
            "stream",
            "component",
            "components",
            "buffer",
            "offset",
            "stride",
        ]
        rows = [[entry[key] for key in keys] for entry in shader["stream_output"]]
        self.assertEqual(
            rows, [["TEXCOORD", 0, 0, 0, 3, 0, 4, 16], ["TEXCOORD", 1, 2, 0, 2, 1, 0, 8]]
        )


if __name__ == "__main__":
    unittest.main()
