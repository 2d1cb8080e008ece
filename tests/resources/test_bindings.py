"""The binding map, from flags and from files."""

import json
import unittest

import resources
from resources import places

TIGHT = """#version 450
struct Pair { float a; vec2 b[2]; };
layout(push_constant) uniform P {
    float f[3]; Pair pairs[2]; layout(row_major) mat3x2 rows; mat2 columns; double wide; int i;
} p;
layout(binding = 0) buffer B { vec4 r[4]; };
void main() {
    Pair whole = p.pairs[p.i & 1];
    r[0] = vec4(p.f[p.i & 1], whole.a, whole.b[1]);
    r[1] = vec4(p.rows[2], p.rows[p.i & 1][1], p.wide);
    r[2] = vec4(p.rows * vec3(1, 2, 3), p.columns * vec2(4, 5));
}
"""

HLSL = """
cbuffer Tint : register(b0) { float4 tint; };
Texture2D map : register(t0);
SamplerState filtering : register(s0);
float4 main(float2 uv : UV) : SV_Target { return tint * map.Sample(filtering, uv); }
"""

VIEWS = """#version 450
layout(binding = 0) buffer Floats { float f[]; };
layout(binding = 0) buffer Words { uint u[]; };
void main() { f[0] = u[1]; }
"""

FILE = {
    "burin_bindings": 1,
    "moves": [
        {"from": {"set": 0, "binding": 0}, "to": {"set": 2, "binding": 3}},
        {"name": "albedo", "part": "sampler", "to": {"set": 1}},
        {"from": {"set": 0}, "to": {"set": 0, "offset": 16}},
    ],
    "push_constants": {"set": 3, "binding": 0},
    "split_samplers": True,
}


class Bindings(resources.Case):
    def mapped(self, name, *flags):
        """Where everything is afterwards. --verify must find the same behaviour there."""
        done = self.call("opt", "--verify", *flags, name, "-o", "out.spv")
        self.assertIn("same:", done.stderr)
        found = self.reflect(self.valid("out.spv"))
        return " ".join(f"{s}.{b}={name}" for s, b, _, name in places(found))

    def test_moves(self):
        frag = self.add("mesh.frag")
        for flags, wanted in [
            ("0.0=0.1 0.1=0.0", "0.0=albedo 0.1=frame 0.2=detail"),
            ("0=2+16 0.1=1.0 Frame=3.3", "1.0=albedo 2.18=detail 3.3=frame"),
            ("0.1=5.5 albedo=0 nobody=0.0 7.7=0.0", "0.0=frame 0.2=detail 0.3=albedo"),
            ("push=0", "0.0=frame 0.1=albedo 0.2=detail 0.3=draw"),
            (
                "0:sampler=0+100",
                "0.0=frame 0.1=albedo 0.2=detail 0.101=albedo_sampler 0.102=detail_sampler",
            ),
        ]:
            for level in ("-O", "-Os", "--passes="):
                with self.subTest(flags, level=level):
                    moves = [f"--map={move}" for move in flags.split()]
                    self.assertEqual(self.mapped(frag, level, *moves), wanted)

    def test_a_sampler_that_meets_a_split_one_stays_at_its_binding(self):
        self.assertEqual(
            self.mapped(self.add("mesh.frag"), "--map=albedo:sampler=1.0", "--map=detail=0.7"),
            "0.0=frame 0.1=albedo 0.7=detail 0.7=detail_sampler 1.0=albedo_sampler",
        )

    def test_names_are_matched_before_they_are_stripped(self):
        self.assertEqual(
            self.mapped(self.add("mesh.frag"), "--strip-debug", "--map=albedo=4.4"),
            "0.0= 0.2= 4.4=",
        )

    def test_verify_follows_the_map_to_machine_level(self):
        flags = ["--target=scalar", "--split-samplers", "--map=0=1+1", "--map=push=0.0"]
        done = self.call("lower", "--verify", *flags, self.add("mesh.frag"), "-o", "out.bir")
        self.assertIn("same:", done.stderr)

    def test_without_the_map_the_output_differs(self):
        frag = self.add("mesh.frag")
        self.call("verify", frag, self.opt(frag, "--map=0.0=0.9"), status=1)

    def test_conflicts_of_hlsl(self):
        name = self.add("a.frag", HLSL, "-D", "-e", "main")
        self.assertEqual(self.mapped(name, "--resolve-conflicts"), "0.0=map 0.1=Tint 0.2=filtering")
        self.assertEqual(self.mapped(name, "--split-samplers"), "0.0=map 0.0=Tint 0.1=filtering")

    def test_views_of_one_buffer_move_together_unless_named(self):
        name = self.add("a.comp", VIEWS)
        self.assertEqual(
            self.mapped(name, "--resolve-conflicts", "--map=0.0=1.1"), "1.1=Floats 1.1=Words"
        )
        self.assertEqual(self.mapped(name, "--map=Words=1.1"), "0.0=Floats 1.1=Words")

    def test_tight_push_constants_keep_their_bytes(self):
        name = self.add("a.comp", TIGHT)
        for level in ("-O", "--passes="):
            self.assertEqual(self.mapped(name, level, "--map=push=1.0"), "0.0=B 1.0=p")

    def test_two_resources_on_one_binding_are_an_error(self):
        frag = self.add("mesh.frag")
        for flag, words in [
            ("--map=albedo=0.0", "'frame' .* 'albedo' .* set 0, binding 0"),
            ("--map=push=0.1", "'albedo' .* the push constants"),
            ("--map=albedo:sampler=0.1", "sampled_image .* sampler "),
            ("--map=0=0+4294967294", "past 32 bits"),
        ]:
            with self.subTest(flag):
                self.assertRegex(self.refused("opt", flag, frag), words)
        switch = "--passes=switch-descriptor-set(from=1,to=0)"
        self.assertIn("both", self.refused("opt", switch, self.add("everything.comp")))

    def test_stages_get_one_mapping_which_reflection_reports(self):
        stages = [self.add("mesh.vert"), self.add("mesh.frag")]
        flags = ["--split-samplers", "--map=camera=1.0", "--map=push=0"]
        done = self.call("link", "--verify", "--trim", *flags, *stages, "-o", "out")
        self.assertIn("same:", done.stderr)
        linked = self.reflect(*(self.valid(f"out/{stage}") for stage in stages))
        mapping = self.reflect(*flags, *stages)["mapping"]
        reported = [(m["to"]["set"], m["to"]["binding"], m["type"]) for m in mapping]
        self.assertEqual(sorted(reported), [place[:3] for place in places(linked)])
        self.assertEqual(
            [(m["from"]["binding"], m["to"]["binding"]) for m in mapping if m["type"] == "sampler"],
            [(1, 5), (2, 6), (4, 7)],
        )

    def test_a_file_reads_the_same_however_it_is_saved(self):
        text = json.dumps(FILE, indent="\t")
        for saved in (text, "\ufeff" + text.replace("\n", "\r\n"), text.replace("16", "16.0")):
            (self.folder / "map.json").write_bytes(saved.encode())
            self.assertEqual(
                self.mapped(self.add("mesh.frag"), "--bindings=map.json"),
                "0.17=albedo 0.18=detail 0.19=detail_sampler 1.0=albedo_sampler 2.3=frame 3.0=draw",
            )

    def test_a_malformed_file_is_named_with_its_key(self):
        to = {"to": {"set": 1}}
        for content, words in [
            ({"mooves": []}, "did you mean 'moves'"),
            ({"burin_bindings": 2}, "format 1"),
            ({"moves": {}}, "'moves' is a list"),
            ({"moves": [3]}, r"moves\[0\]: needs either 'name' or 'from'"),
            ({"moves": [{"name": "a"}]}, r"moves\[0\]: 'to' needs a set"),
            ({"moves": [{"name": "a", "to": {"set": "1"}}]}, "to: 'set' is a whole number"),
            ({"moves": [{"name": "a", "part": "half"} | to]}, "'part' is"),
            ({"moves": [{"name": "a"} | to] * 2}, r"moves\[1\]: .* already"),
            ({"moves": [{"from": {"set": 0}, "to": {"set": 1, "binding": 1}}]}, "a whole set"),
            ({"push_constants": 3}, "'push_constants' needs a set"),
            ({"split_samplers": "yes"}, "true or false"),
        ]:
            with self.subTest(content):
                (self.folder / "map.json").write_text(json.dumps(content))
                message = self.refused("opt", "--bindings=map.json", self.add("mesh.frag"))
                self.assertRegex(message, "map.json: .*" + words)

    def test_a_malformed_flag_is_a_mistake_in_the_arguments(self):
        for move in (
            "0.1",
            "=1.0",
            "0.1=",
            "0.1=2.x",
            "a:half=1",
            "0=1.2",
            "a=1+2",
            "a=99999999999",
        ):
            with self.subTest(move):
                self.assertIn(move, self.refused("opt", "--map", move, "in.spv", status=2))


if __name__ == "__main__":
    unittest.main()
