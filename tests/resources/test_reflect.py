"""`burin reflect`: the right value of each key, and agreement with SPIRV-Cross."""

import unittest

import beside_spirv_cross
import resources
from resources import HERE, places


def by_name(items):
    return {item["name"]: item for item in items}


def pick(item, keys):
    return tuple(item.get(key) for key in keys.split())


class Reflect(resources.Case):
    def everything(self, *flags):
        return self.reflect(self.add("everything.comp"), *flags)

    def test_descriptors(self):
        found = self.everything()["descriptors"]
        self.assertEqual(
            [pick(d, "name set binding type count access used") for d in found],
            [
                ("Source", 0, 0, "storage_buffer", 1, "read_write", True),
                ("sums", 0, 1, "storage_buffer", 1, "read_write", True),
                ("Results", 0, 2, "storage_buffer", 1, "write", True),
                ("layers", 0, 3, "storage_image", 1, "read", True),
                ("shadow", 0, 4, "combined_image_sampler", 1, "read", True),
                ("skies", 0, 5, "sampled_image", 0, "read", True),
                ("smooth_", 0, 6, "sampler", 1, "read", True),
                ("table", 0, 7, "uniform_texel_buffer", 1, "read", True),
                ("idle", 0, 8, "combined_image_sampler", 1, "read", False),
                ("scene", 1, 0, "uniform_buffer", 1, "read", True),
            ],
        )

    def test_uses_are_followed_through_calls_and_survive_optimising(self):
        original = self.add("everything.comp")
        for name in (original, self.opt(original)):
            found = by_name(self.reflect(name)["descriptors"])
            uses = {
                name: {
                    key
                    for key in ("read", "written", "atomic", "sampled", "compared")
                    if d.get(key)
                }
                for name, d in found.items()
            }
            self.assertEqual(
                {name: " ".join(sorted(keys)) for name, keys in uses.items() if keys},
                {
                    "Source": "read",
                    "sums": "atomic read written",
                    "Results": "written",
                    "layers": "read",
                    "shadow": "compared",
                    "skies": "sampled",
                    "smooth_": "sampled",
                },
            )

    def test_images(self):
        found = by_name(self.everything()["descriptors"])
        keys = "dimension arrayed multisampled depth sampled_type format"
        self.assertEqual(pick(found["layers"], keys), ("2D", True, False, False, "f32", "Rgba8"))
        self.assertEqual(pick(found["idle"], keys), ("2D", False, True, False, "i32", "Unknown"))

    def test_members(self):
        scene = by_name(self.everything()["descriptors"])["scene"]
        warp, lights, kernel = scene["members"]
        self.assertEqual(pick(scene, "block size"), ("Scene", 432))
        keys = "offset size components columns matrix_stride row_major"
        self.assertEqual(pick(warp, keys), (0, 32, 2, 3, 16, True))
        self.assertEqual(
            lights["array"], [{"length": 2, "stride": 144}, {"length": 3, "stride": 48}]
        )
        self.assertEqual(
            [pick(m, "name offset size") for m in lights["members"]],
            [("colour", 0, 12), ("reach", 16, 32)],
        )
        self.assertEqual(kernel["array"], [{"length": 7, "stride": 16, "specialized": True}])

    def test_set_specialises_first(self):
        found = self.everything("--set", "taps=1", "--set", "3=64")
        self.assertEqual(by_name(found["descriptors"])["scene"]["size"], 368)
        self.assertEqual(found["entry_points"][0]["workgroup_size"][0], {"length": 64})

    def test_constants_and_workgroup_size(self):
        found = self.everything()
        self.assertEqual(
            sorted(pick(c, "id type default") for c in found["constants"]),
            [
                (0, "i32", "3"),
                (1, "f32", "-1.5"),
                (2, "bool", "true"),
                (3, "u32", "1"),
                (4, "i32", "-7"),
            ],
        )
        self.assertEqual(
            found["entry_points"][0]["workgroup_size"],
            [{"length": 1, "specialized": True, "constant_id": 3}, {"length": 4}, {"length": 1}],
        )

    def test_a_device_address_may_lead_to_itself(self):
        found = self.everything()
        (first,) = found["push_constants"][0]["members"]
        self.assertEqual(pick(first, "type offset size pointee"), ("pointer", 8, 8, 0))
        (node,) = found["pointees"]
        self.assertEqual(
            [pick(m, "name pointee") for m in node["members"]], [("next", 0), ("weight", None)]
        )

    def test_stages_share_one_list(self):
        found = self.reflect(self.add("mesh.vert"), self.add("mesh.frag"))
        self.assertEqual([place[1] for place in places(found)], [0, 1, 2, 4])
        self.assertEqual(pick(found["descriptors"][0], "size stages"), (80, ["vertex", "fragment"]))
        self.assertEqual([e["descriptors"] for e in found["entry_points"]], [[0, 3], [0, 1, 2]])
        self.assertEqual([e["push_constants"] for e in found["entry_points"]], [[0], [1]])

    def test_table(self):
        lines = self.call("reflect", self.add("everything.comp")).stdout.splitlines()
        words = [" ".join(line.split()) for line in lines]
        self.assertIn("compute main workgroup 1 (id 3) x 4 x 1", words)
        self.assertIn("+32 lights Light[2][3] size 288, stride 144, stride 48", words)

    def test_names_stay_text(self):
        (self.folder / "a.bir").write_text(
            'entry_point GLCompute, @main, "\\x1b[2J\\xff"\n'
            "execution_mode @main, LocalSize(1, 1, 1)\nfunc @main() {\n}\n"
        )
        self.assertNotIn("\x1b", self.call("reflect", "a.bir").stdout)
        self.assertIn("[2J", self.reflect("a.bir")["entry_points"][0]["name"])

    def test_structs_that_double_at_each_level_are_refused(self):
        levels = "".join(f"$S{i + 1} = struct {{ $S{i}, $S{i} }}\n" for i in range(40))
        (self.folder / "a.bir").write_text(
            "$S0 = struct { f32 }\n" + levels + "@b: ptr<StorageBuffer, $S40> = var\n"
        )
        self.assertIn("members", self.call("reflect", "a.bir", status=1).stderr)

    def test_agrees_with_spirv_cross(self):
        examples = HERE.parents[1] / "examples"
        sources = [*HERE.glob("shaders/*"), *examples.glob("*.comp"), *examples.glob("*.frag")]
        for source in sources:
            with self.subTest(source.name):
                path = self.folder / self.add(source.name, source.read_text())
                ours, theirs, agreed = beside_spirv_cross.differences(path)
                self.assertEqual((ours, theirs), ([], []))
                self.assertGreater(agreed, 1)


if __name__ == "__main__":
    unittest.main()
