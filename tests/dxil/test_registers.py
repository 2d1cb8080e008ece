"""`burin translate --to=dxil`: its files, its registers, its reflection and its root signatures."""

import json
import re
import struct
import tempfile
import unittest
from pathlib import Path

import paths  # noqa: F401

# isort: split
import tools
from dxc import Dxc, DxcError

PRELUDE = """#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
"""

CROWDED = """
layout(set = 1, binding = 0) uniform sampler2D layers[4];
layout(set = 1, binding = 1) uniform texture2D depth;
layout(set = 1, binding = 2) uniform sampler both;
layout(set = 1, binding = 3) uniform Frame { vec4 tint; int pick; };
layout(set = 1, binding = 4) readonly buffer Floats { float floats[]; };
layout(set = 1, binding = 4) readonly buffer Words { uint words[]; };
layout(set = 2, binding = 0) uniform texture2D flats[];
layout(set = 2, binding = 0) uniform textureCube cubes[];
layout(push_constant) uniform Push { float gain; };
layout(location = 0) in vec3 uv;
layout(location = 0) out vec4 color;
void main() {
    color = texture(layers[pick], uv.xy) * tint * gain * floats[words[0]];
    color += texture(sampler2DShadow(depth, both), uv);
    color += texture(sampler2D(flats[pick], both), uv.xy);
    color += texture(samplerCube(cubes[nonuniformEXT(int(uv.z))], both), uv);
}
"""

READER = """
layout(set = 1, binding = 5) readonly buffer Shared { vec4 values[]; };
layout(set = 1, binding = 1) uniform texture2D depth;
layout(location = 0) out vec3 uv;
void main() { gl_Position = values[gl_VertexIndex]; uv = texelFetch(depth, ivec2(0), 0).xyz; }
"""

WRITER = """
layout(set = 1, binding = 5) buffer Shared { vec4 values[]; };
void main() { values[0] = gl_FragCoord; }
"""

TWO_ENTRY_POINTS = """burin 1
spirv 1.0
capability Shader
memory_model Logical, GLSL450
entry_point GLCompute, @a, "clear"
entry_point GLCompute, @b, "fill"
execution_mode @a, LocalSize(1, 1, 1)
execution_mode @b, LocalSize(2, 1, 1)
func @a() {
  return
}
func @b() {
  return
}
"""


def parts_of(container):
    (count,) = struct.unpack_from("<I", container, 28)
    starts = struct.unpack_from(f"<{count}I", container, 32)
    return [
        container[at : at + 8 + struct.unpack_from("<I", container, at + 4)[0]] for at in starts
    ]


def container_of(parts):
    at, starts = 32 + 4 * len(parts), []
    for part in parts:
        starts.append(at)
        at += len(part)
    header = struct.pack(f"<4s16xHHII{len(parts)}I", b"DXBC", 1, 0, at, len(parts), *starts)
    return header + b"".join(parts)


def places(reflection):
    return [
        f"{each['name']} {each['class']} {each['register']}+{each['count']} {each['space']}"
        for each in reflection["bindings"]
    ]


class Registers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.dxc = cls.enterClassContext(Dxc(cls.folder))
        cls.compile("crowded.frag", CROWDED)
        cls.compile("reader.vert", READER)
        cls.compile("writer.frag", WRITER)

    @classmethod
    def compile(cls, name, source):
        (cls.folder / name).write_text(PRELUDE + source)
        tools.run("GLSLANG", "--quiet", "-V", name, "-o", f"{name}.spv", cwd=cls.folder)

    def run_command(self, words):
        tools.run("BURIN", "translate", "--to=dxil", *words.split(), cwd=self.folder)

    def validate_with_root(self, container, root):
        """The validator checks that a root signature in a shader covers all its resources."""
        self.dxc.ask("sign", container_of(parts_of(container) + parts_of(root)))

    def translate(self, *names, flags=""):
        inputs = " ".join(f"{name}.spv" for name in names)
        output = "out" if len(names) > 1 else f"out/{names[0]}.dxil"
        self.run_command(f"{inputs} -o {output} --reflect r.json --root-signature r.rs {flags}")
        self.root = (self.folder / "r.rs").read_bytes()
        for name in names:
            self.container = (self.folder / f"out/{name}.dxil").read_bytes()
            self.validate_with_root(self.container, self.root)
        return json.loads((self.folder / "r.json").read_text())["d3d12"]

    def test_only_what_would_overlap_moves(self):
        found = self.translate("crowded.frag", flags="--verify")
        expected = [
            "layers srv 5+4 1",
            "layers sampler 5+4 1",
            "depth srv 1+1 1",
            "both sampler 2+1 1",
            "both sampler 9+1 1",
            "Frame cbv 3+1 1",
            "Floats srv 4+1 1",
            "flats srv 0+0 2",
            "cubes srv 0+0 1001",
        ]
        self.assertEqual(places(found), expected)
        self.assertEqual([each["comparison"] for each in found["bindings"][3:5]], [False, True])
        flats, cubes = found["bindings"][-2:]
        for key in ("root_parameter", "table_offset"):
            self.assertEqual(flats[key], cubes[key])
        self.assertEqual(found["root_parameters"][0], {"type": "constants", "words": 1})
        self.assertNotIn("draw_values", found)

    def test_the_validator_notices_a_root_signature_that_does_not_fit(self):
        self.translate("writer.frag")
        other = self.root
        self.translate("crowded.frag")
        with self.assertRaisesRegex(DxcError, "(?i)root signature"):
            self.validate_with_root(self.container, other)

    def test_a_buffer_is_an_srv_only_if_no_stage_writes_it(self):
        self.assertIn("Shared srv 5+1 1", places(self.translate("reader.vert")))
        self.assertIn("Shared uav 5+1 1", places(self.translate("reader.vert", "writer.frag")))
        found = self.translate("reader.vert", flags="--read-only=uav")
        self.assertIn("Shared uav 5+1 1", places(found))
        self.assertEqual(found["shaders"][0]["features"], ["UAVS_AT_EVERY_STAGE"])
        self.assertEqual(found["draw_values"]["offsets"], {"base_vertex": 0})

    def test_a_layout_makes_stages_agree_when_they_are_translated_apart(self):
        kinds = ["combined_image_sampler", "sampled_image", "sampler", "uniform_buffer"]
        kinds += ["storage_buffer"] * 2
        layout = [{"set": 1, "binding": i, "type": kind} for i, kind in enumerate(kinds)]
        layout[0]["count"] = 4
        layout.append({"set": 2, "binding": 0, "type": "sampled_image", "count": 100})
        (self.folder / "state.json").write_text(json.dumps({"layout": layout}))
        self.assertIn(
            " srv 6+4 1", places(self.translate("reader.vert", flags="--state=state.json"))
        )
        found = places(self.translate("crowded.frag", flags="--state=state.json"))
        self.assertIn("layers srv 6+4 1", found)
        self.assertIn("cubes srv 100+100 2", found)

    def test_a_binding_map_chooses_registers(self):
        found = self.translate("crowded.frag", flags="--map depth=3.7 --map push=0.2 --verify")
        self.assertIn("depth srv 7+1 3", places(found))
        push = found["push_constants"]
        self.assertEqual((push["space"], push["register"]), (0, 2))
        self.assertEqual(found["root_parameters"][0]["type"], "constants")

    def test_large_push_constants_are_a_root_cbv(self):
        source = """layout(push_constant) uniform Push { vec4 rows[16]; };
        layout(binding = 0) buffer Out { vec4 result; };
        void main() { result = rows[gl_LocalInvocationIndex]; }"""
        self.compile("large.comp", source)
        found = self.translate("large.comp")
        self.assertEqual(found["root_parameters"][0], {"type": "cbv"})

    def test_root_constants_are_never_indexed_at_run_time(self):
        source = """layout(push_constant) uniform Push { vec4 before; vec2 pairs[5]; };
        layout(binding = 0) buffer Out { vec2 result; };
        void main() { result = pairs[gl_LocalInvocationIndex]; }"""
        self.compile("indexed.comp", source)
        for flags in "", "--map push=1.0":
            found = self.translate("indexed.comp", flags=flags)
            self.assertEqual(found["root_parameters"][0], {"type": "constants", "words": 14})
            text = self.dxc.disassemble(self.container)
            rows = set(re.findall(r"call .*cbufferLoadLegacy.*, i32 (\S+)\)", text))
            self.assertEqual(rows - {"0"}, {"1", "2", "3"})

    def test_the_root_signature_allows_stream_output_if_a_stage_has_some(self):
        source = "layout(location = 0, xfb_offset = 0) out float x; void main() { x = 1; }"
        self.compile("captured.vert", source)
        for name, flags in ("captured.vert", 0x41), ("reader.vert", 0x1), ("writer.frag", 0):
            self.translate(name)
            self.assertEqual(struct.unpack_from("<I", parts_of(self.root)[0], 28), (flags,))

    def test_a_coherent_buffer_is_a_uav_even_in_a_variant_that_does_not_read_it(self):
        source = """layout(constant_id = 0) const bool READS = false;
        layout(binding = 0) readonly coherent buffer Flag { float flag; };
        void main() { gl_FragDepth = READS ? flag : 0; }"""
        self.compile("variant.frag", source)
        self.assertEqual(places(self.translate("variant.frag")), ["Flag uav 0+1 0"])

    def test_reflection_lists_the_features_for_which_dxil_has_no_flag(self):
        sampled = """layout(binding = 0) uniform usampler2D ids; layout(location = 0) out uvec4 id;
        void main() { id = texture(ids, gl_FragCoord.xy); }"""
        atomic = """#extension GL_EXT_shader_atomic_int64 : require
        #extension GL_ARB_gpu_shader_int64 : require
        layout(binding = 0) buffer Sum { uint64_t sum; }; void main() { atomicAdd(sum, 1ul); }"""
        for source, feature in (sampled, "ADVANCED_TEXTURE_OPS"), (atomic, "HEAP_ATOMIC64"):
            self.compile("optional.frag", source)
            self.assertIn(feature, self.translate("optional.frag")["shaders"][0]["features"])

    def test_each_entry_point_gets_files_of_its_own(self):
        (self.folder / "two.bir").write_text(TWO_ENTRY_POINTS)
        self.run_command("two.bir -o parted/two.dxil --reflect parted/two.json")
        written = sorted(path.name for path in (self.folder / "parted").iterdir())
        expected = [f"two.{name}.{kind}" for name in ("clear", "fill") for kind in ("dxil", "json")]
        self.assertEqual(written, expected)
        self.dxc.validate((self.folder / "parted/two.fill.dxil").read_bytes())

    def test_only_the_last_stage_before_the_rasteriser_flips_y(self):
        source = """layout(points) in; layout(points, max_vertices = 1) out;
        void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }"""
        self.compile("copy.geom", source)
        names = ("reader.vert", "copy.geom")
        outputs = []
        for flags in ("", "--flip-y"):
            self.translate(*names, flags=flags)
            outputs.append([(self.folder / f"out/{name}.dxil").read_bytes() for name in names])
        self.assertEqual(
            [plain == flipped for plain, flipped in zip(*outputs, strict=True)], [True, False]
        )

    def test_mistakes_are_named(self):
        mistakes = {
            "--shader-model=7": "6.0 to 6.8",
            "--read-only=cbv": "'srv' or 'uav'",
            "--root-signature reader.vert.spv": "reader.vert.spv",
            "--root-signature - --reflect -": "needs a file",
        }
        for flags, message in mistakes.items():
            with (
                self.subTest(flags),
                self.assertRaisesRegex(tools.ToolError, f"burin: .*{message}"),
            ):
                self.run_command(f"reader.vert.spv -o never.dxil {flags}")
        self.assertFalse((self.folder / "never.dxil").exists())


if __name__ == "__main__":
    unittest.main()
