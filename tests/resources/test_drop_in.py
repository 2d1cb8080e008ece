"""The drop-in's flags for resources, beside spirv-opt's. Debian 12's lacks the first two, so for
those only ours runs, unless NEWER_TOOLS names a folder of current SPIRV-Tools."""

import os
import unittest

import resources
from resources import places

OURS = os.path.abspath(os.environ.get("DROP_IN", "build/burin-spirv-opt"))
NEWER_TOOLS = os.environ.get("NEWER_TOOLS")
THEIRS = f"{NEWER_TOOLS}/spirv-opt" if NEWER_TOOLS else os.environ.get("SPIRV_OPT", "spirv-opt")
BOTH = [OURS, THEIRS]
NEWER = BOTH if NEWER_TOOLS else [OURS]

SEPARATE = """#version 450
layout(binding = 1) uniform texture2D map;
layout(binding = 1) uniform sampler filtering;
layout(binding = 2) uniform texture2D other;
layout(location = 0) out vec4 pixel;
void main() {
    pixel = texture(sampler2D(map, filtering), gl_FragCoord.xy) +
            texture(sampler2D(other, filtering), gl_FragCoord.yx);
}
"""

INDEXED = """#version 450
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer R { uint r; };
layout(push_constant) uniform P { int i; };
void main() { r = a[i] + uvec3(10, 20, 30)[i]; }
"""


class DropIn(resources.Case):
    def outputs(self, programs, name, *flags):
        for program in programs:
            self.call(*flags, name, "-o", "out.spv", program=program)
            yield self.valid("out.spv")

    def test_split(self):
        name = self.add("mesh.frag")
        for output in self.outputs(NEWER, name, "--split-combined-image-sampler"):
            self.assertEqual(
                [place[1:] for place in places(self.reflect(output))[1:]],
                [
                    (1, "sampled_image", "albedo_image"),
                    (1, "sampler", "albedo_sampler"),
                    (2, "sampled_image", "detail_image"),
                    (2, "sampler", "detail_sampler"),
                ],
            )
            self.call("verify", name, output)

    def test_resolve(self):
        flags = ["--split-combined-image-sampler", "--resolve-binding-conflicts"]
        for output in self.outputs(NEWER, self.add("mesh.frag"), *flags):
            self.assertEqual(
                [place[1::2] for place in places(self.reflect(output))],
                list(
                    enumerate(
                        [
                            "frame",
                            "albedo_image",
                            "albedo_sampler",
                            "detail_image",
                            "detail_sampler",
                        ]
                    )
                ),
            )

    def test_convert_to_sampled_image(self):
        source = SEPARATE.replace("sampler2D(other, filtering)", "sampler2D(map, filtering)")
        name = self.add("a.frag", source)
        for output in self.outputs(BOTH, name, "--convert-to-sampled-image=0:1 5:5"):
            found = {
                d["name"]: (d["type"], d["sampled"]) for d in self.reflect(output)["descriptors"]
            }
            self.assertEqual(found["map"], ("combined_image_sampler", True))
            self.assertEqual(found["filtering"], ("sampler", False))
            self.assertEqual(found["other"], ("sampled_image", False))
            self.call("verify", name, output)

    def test_a_texture_keeps_another_bindings_sampler(self):
        name = self.add("a.frag", SEPARATE)
        for output in self.outputs(BOTH, name, "--convert-to-sampled-image=0:2"):
            self.assertEqual(places(self.reflect(output))[2][2], "combined_image_sampler")
            self.call("verify", name, output)

    def test_convert_needs_pairs(self):
        name = self.add("a.frag", SEPARATE)
        for program in BOTH:
            for value in ("1", "a:b", "0:"):
                flag = f"--convert-to-sampled-image={value}"
                self.call(flag, name, "-o", "out.spv", program=program, status=1)

    def test_robust_access(self):
        for output in self.outputs(BOTH, self.add("a.comp", INDEXED), "--graphics-robust-access"):
            self.assertEqual(self.results(output, A=[1, 2], R=0, P=2)["R.r"], "32")


if __name__ == "__main__":
    unittest.main()
