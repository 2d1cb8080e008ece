"""Each mistake in the inputs of `burin run` gets one message, which says what was expected."""

import json
import unittest

from running import TESTS, RunTest

SHADER = """layout(set = 1, binding = 2) buffer Data { vec3 at; uint count; float rest[]; };
    layout(binding = 0) uniform sampler2D map; layout(constant_id = 0) const bool on = true;
    void main() { if (on) at += textureLod(map, vec2(0), 0).rgb; }"""
GOOD = {"Data": {}, "map": {"size": [1, 1]}}


class BadInput(RunTest):
    def setUp(self):
        super().setUp()
        self.module = self.shader("comp", SHADER)

    def with_file(self, content):
        self.write("in.json", content if isinstance(content, str | bytes) else json.dumps(content))
        return self.complaint("run", self.module, "--inputs", "in.json")

    def test_missing(self):
        self.assertIn(
            "Data: the buffer at set 1, binding 2 was not given; add '--bind Data=VALUE'",
            self.with_file({"bind": {"map": GOOD["map"]}}),
        )
        self.assertIn("map: the image at set 0, binding 0", self.with_file({"bind": {"Data": {}}}))

    def test_wrong_values(self):
        self.write("short.bin", bytes(15))
        cases = [
            ({"Data": "short.bin"}, "Data: the file has 15 bytes, and its block needs at least 16"),
            ({"Data": "none.bin"}, "Data: cannot read none.bin: No such file or directory"),
            ({"Data": {"at": [1, 2]}}, "Data.at: expected a list of 3, for f32x3"),
            ({"Data": {"at": [1, 2, "x"]}}, 'Data.at[2]: expected a number of type f32, not "x"'),
            ({"Data": {"at": [1, 2, 1e39]}}, "Data.at[2]: expected a number of type f32, not 1e39"),
            ({"Data": {"count": -1}}, "Data.count: expected a whole number of type u32, not -1"),
            ({"Data": {"count": 1.5}}, "Data.count: expected a whole number of type u32, not 1.5"),
            ({"Data": {"cuont": 1}}, "Data: unknown key 'cuont'; did you mean 'count'?"),
            (
                {"Data": {"rest": {}}},
                "Data.rest: expected a list, or how many zeroed elements there are",
            ),
            ({"Data": {"rest": 2**40}}, "Data: a buffer may have at most 268435456 bytes"),
            ({"Data": 3}, "Data: expected an object, or a list of 3"),
            ({"Dta": {}}, "the shader uses nothing called 'Dta'; did you mean 'Data'?"),
            ({"map": {"size": [2, 1], "texels": [0]}}, 'map: expected a list of 2 "texels"'),
            (
                {"map": {"size": [1], "wrap": "loop"}},
                "map.wrap: expected one of repeat, mirror, clamp, border",
            ),
            (
                {"map": {"size": [2], "levels": 3}},
                "map.levels: expected a whole number from 1 to 2",
            ),
            ({"map": {}}, 'map: expected a "file", or a "size" of one to three numbers'),
            ({"map": "short.bin"}, "map: cannot read short.bin as a PNG: Not a PNG file"),
        ]
        for bindings, message in cases:
            with self.subTest(message):
                self.assertEqual(self.with_file({"bind": GOOD | bindings}), f"in.json: {message}")

    def test_wrong_files(self):
        self.assertIn("in.json: line 2: not valid JSON", self.with_file('{"bind":\n}'))
        self.assertIn("unknown key 'group'; did you mean 'groups'?", self.with_file({"group": 1}))
        self.assertIn("groups: expected up to 3 whole numbers", self.with_file({"groups": [0]}))
        self.assertIn("bind: expected an object", self.with_file({"bind": []}))
        self.assertIn("on: expected true or false", self.with_file({"set": {"on": 2}}))
        self.assertIn("off: no specialisation constant", self.with_file({"set": {"off": 2}}))

    def test_file_as_windows_saves_it(self):
        text = json.dumps({"bind": GOOD | {"Data": {"at": [1, 2, 3], "count": 2.0}}}, indent="\t")
        self.write("in.json", text.replace("\n", "\r\n").encode("utf-8-sig"))
        self.assertEqual(self.values(self.module, "--inputs", "in.json"), [[1, 2, 3]])

    def test_wrong_flags(self):
        self.assertIn("takes NAME=VALUE", self.complaint("run", self.module, "--bind", "Data"))
        self.assertIn("not valid JSON", self.complaint("run", self.module, "--bind", "Data={at"))
        self.assertIn("--groups: expected", self.complaint("run", self.module, "--groups", "4by4"))
        self.assertIn(
            "takes 4, 8", self.complaint("run", self.module, "--subgroup-size=3", status=2)
        )
        self.assertIn("--save NAME=FILE", self.complaint("run", self.module, "-o", "out.png"))
        self.assertIn("cannot follow", self.complaint("run", "in.spv", self.module))
        self.assertIn("takes a module", self.complaint("run", status=2))
        self.assertIn("takes two modules", self.complaint("verify", self.module, status=2))

    def test_what_cannot_be_executed_is_named(self):
        cases = {
            "rays.rgen": "the stage RayGenerationKHR",
            "ray-query.comp": "type_acceleration_structure_khr",
            "cooperative-matrix.comp": "type_cooperative_matrix_khr",
        }
        for name, what in cases.items():
            message = self.complaint("run", TESTS / f"modules/binary/{name}.spv", "--seed=0")
            self.assertIn(f"the interpreter cannot execute {what}", message)


if __name__ == "__main__":
    unittest.main()
