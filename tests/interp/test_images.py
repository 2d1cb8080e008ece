"""Images and samplers in `burin run`."""

import unittest

from running import RunTest, png

GRID = {"size": [2, 2], "texels": [1, 2, 4, 8]}
ROW = {"size": [4], "texels": [1, 3, 5, 11], "levels": 3}


class Images(RunTest):
    def look(self, kind, expression, image, size="1x1"):
        shader = self.shader(
            "frag",
            f"""layout(binding = 0) uniform {kind} t; layout(location = 0) out vec4 o;
            void main() {{ o = vec4({expression}); }}""",
        )
        return self.values(shader, "--size", size, t=image)[0]

    def red(self, kind, expression, image):
        return self.look(kind, f"{expression}.r", image)[0]

    def test_filters(self):
        self.assertEqual(self.red("sampler2D", "texture(t, vec2(0.5, 0.375))", GRID), 2.625)
        nearest = GRID | {"filter": "nearest"}
        self.assertEqual(self.red("sampler2D", "texture(t, vec2(0.5, 0.375))", nearest), 2)
        self.assertEqual(self.red("isampler2D", "texture(t, vec2(0.4, 0.6))", GRID), 4)

    def test_wrapping(self):
        for wrap, wanted in {"repeat": 3, "mirror": 5, "clamp": 11, "border": 0}.items():
            self.assertEqual(
                self.red("sampler1D", "texture(t, 1.375)", ROW | {"wrap": wrap}), wanted
            )

    def test_levels(self):
        cases = {
            "textureLod(t, 0.25, 1)": 2,
            "textureLod(t, 0.25, 1.5)": 3.5,
            "textureGrad(t, 0.25, 1.0, 0.0)": 5,
            "texture(t, gl_FragCoord.x / 2)": 2,
            "texture(t, gl_FragCoord.x / 2, 1.0)": 5,
            "texelFetch(t, 1, 1)": 8,
            "ivec2(textureSize(t, 1) * 10 + textureQueryLevels(t))": 23,
            "textureQueryLod(t, gl_FragCoord.x * 2).gr": 3,
        }
        for expression, wanted in cases.items():
            with self.subTest(expression):
                self.assertEqual(self.red("sampler1D", expression, ROW), wanted)

    def test_offsets_and_projection(self):
        self.assertEqual(
            self.red("sampler2D", "textureOffset(t, vec2(0.25), ivec2(0, 1))", GRID), 4
        )
        self.assertEqual(self.red("sampler2D", "textureProj(t, vec3(3, 1, 4))", GRID), 2)

    def test_volumes_and_layers(self):
        stack = {"size": [1, 1, 2], "texels": [10, 20]}
        self.assertEqual(self.red("sampler3D", "texture(t, vec3(0.5))", stack), 15)
        self.assertEqual(self.red("sampler2DArray", "texture(t, vec3(0.5, 0.5, 0.7))", stack), 20)
        self.assertEqual(self.look("sampler2DArray", "textureSize(t, 0), 0", stack), [1, 1, 2, 0])

    def test_cubes(self):
        cube = {"size": [2, 2, 12], "texels": list(range(48)), "filter": "nearest"}
        # Each direction leans towards +x, +y or +z, which the faces lay out each in their own way.
        cases = {
            "2, 1, 1": 0,
            "-2, 1, 1": 5,
            "1, 2, 1": 11,
            "1, -2, 1": 13,
            "1, 1, 2": 17,
            "1, 1, -2": 20,
        }
        for direction, texel in cases.items():
            self.assertEqual(
                self.red("samplerCubeArray", f"texture(t, vec4({direction}, 1))", cube), 24 + texel
            )

    def test_comparing_and_gathering(self):
        self.assertEqual(
            self.look("sampler2DShadow", "texture(t, vec3(0.5, 0.5, 2))", GRID)[0], 0.75
        )
        self.assertEqual(self.look("sampler2D", "textureGather(t, vec2(0.5))", GRID), [4, 8, 2, 1])
        greater = GRID | {"compare": "greater"}
        self.assertEqual(
            self.look("sampler2DShadow", "textureGather(t, vec2(0.5), 3.0)", greater), [0, 0, 1, 1]
        )

    def test_planes(self):
        self.write("y.png", png(2, [(81, 0, 0, 255)] * 4))
        self.write("cbcr.png", png(1, [(90, 240, 0, 255)]))
        self.write("cr.png", png(1, [(240, 0, 0, 255)]))
        for planes in (["y.png", "cbcr.png"], ["y.png", "cbcr.png", "cr.png"]):
            found = self.look(
                "sampler2D", "texture(t, vec2(0.5))", {"planes": planes, "ycbcr": "bt601"}
            )
            for got, wanted in zip(found, [1, 0, 0, 1], strict=True):
                self.assertAlmostEqual(got, wanted, delta=0.005)

    def test_separate_samplers(self):
        shader = self.shader(
            "frag",
            """layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s[2];
            layout(location = 0) out vec2 o;
            void main() {
                for (int i = 0; i < 2; i++) o[i] = texture(sampler2D(t, s[i]), vec2(0.5)).r;
            }""",
        )
        self.assertEqual(
            self.values(shader, t=GRID, **{"s[1]": {"filter": "nearest"}}), [[3.75, 8]]
        )

    def test_storage(self):
        shader = self.shader(
            "comp",
            """layout(local_size_x = 3) in; layout(binding = 0, rgba8) uniform image2D picture;
            layout(binding = 1, r32ui) uniform uimage2D count;
            void main() {
                ivec2 at = ivec2(gl_GlobalInvocationID.xy);
                imageStore(picture, at, imageLoad(picture, at).gbra);
                imageAtomicAdd(count, ivec2(1, 0), 2);
            }""",
        )
        self.write("in.png", png(2, [(1, 2, 3, 4), (5, 6, 7, 8)]))
        found = self.results(
            shader, "--save=picture=out.png", picture="in.png", count={"size": [2, 1]}
        )
        self.assertEqual(found, {"count[1, 0, 0]": 6})
        self.assertEqual(self.pixels("out.png", 2, 1), [[[2, 3, 1, 4], [6, 7, 5, 8]]])


if __name__ == "__main__":
    unittest.main()
