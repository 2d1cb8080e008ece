"""Each form that lower-tex takes out gives what lavapipe's own sampler does."""

import re
import unittest

import texturing

PLAIN = [
    "texture(line, p.x)",
    "texture(square, p.xy, lod)",
    "texture(solid, p)",
    "texture(stack, vec3(p.xy, layer))",
    "textureProj(line, vec2(p.x, q))",
    "textureProj(square, vec4(p.xy, 9, q))",
    "textureProjLod(solid, vec4(p, q), lod)",
    "textureProjGrad(square, vec3(p.xy, q), dx.xy, dy.xy)",
    "textureGrad(lines, vec2(p.x, layer), dx.x, dy.x)",
    "textureGrad(solid, p, dx, dy)",
    "textureGrad(cube, d, 6 * dx, 6 * dy)",
    "textureGrad(cubes, vec4(d, layer), 6 * dx, 6 * dy)",
    "textureLodOffset(line, p.x, lod, -3)",
    "textureOffset(square, p.xy, ivec2(1, -2))",
    "textureGradOffset(solid, p, dx, dy, ivec3(1, -1, 3))",
    "textureLodOffset(stack, vec3(p.xy, layer), lod, ivec2(-1, 1))",
    "textureGather(square, p.xy, 2)",
    "textureGatherOffset(stack, vec3(p.xy, layer), i - 4, 1)",
    "textureGatherOffsets(square, p.xy, four, 3)",
    "textureGather(cube, away_from_corners, 1)",
]

EXACT = [
    "texelFetchOffset(stack, ivec3(i & 1, i.x % 3), 0, ivec2(2, 1))",
    "texelFetchOffset(lines, ivec2(i.x & 1, i.y % 3), 0, 2)",
    "vec3(textureSize(cubes, 1))",
    "vec2(textureSize(lines, 2))",
    "vec3(textureSize(solid, 1))",
    "fwidth(p.xy)",
    "fwidthFine(f.x * f.y)",
    "fwidthCoarse(p.z)",
]

COMPARED = [
    "texture(shadow, vec3(p.xy, depth))",
    "textureProjLod(shadow, vec4(p.xy, q * depth, q), lod)",
    "textureLodOffset(line_shadow, vec3(p.x, 0, depth), lod, 1)",
    "textureGradOffset(shadows, vec4(p.xy, layer, depth), dx.xy, dy.xy, ivec2(1, -2))",
    "textureGather(shadow, p.xy, depth)",
    "textureGatherOffsets(shadows, vec3(p.xy, layer), depth, four)",
    "texture(cube_shadow, vec4(away_from_corners, depth), -9.0)",
    "textureGather(cube_shadows, vec4(away_from_corners, layer), depth)",
]

# Beyond a cube's corner Vulkan leaves a choice, and lavapipe makes another.
AWAY_FROM_CORNERS = (
    "(d * (i.x % 3 == 0 ? vec3(0, 1, 1) : i.x % 3 == 1 ? vec3(1, 0, 1) : vec3(1, 1, 0)) + 0.11)"
)

# Each as lavapipe's settings, and as the state's.
SAMPLERS = [
    ({"mag": 1, "min": 1, "mip": 1, "compare": 1}, {"filter": "linear", "compare": "less"}),
    (
        {"mag": 1, "min": 0, "mip": 0, "wrap": 3, "compare": 6, "max_lod": 1},
        {"filter": "nearest", "mag_filter": "linear", "compare": "greater_or_equal", "max_lod": 1},
    ),
]

SAMPLED_BINDINGS = [*range(7), *range(16, 21)]

# Lavapipe's logarithm is linear between powers of two, which moves a level by up to 0.043.
TOLERANCE = 0.045


def for_lavapipe(lookup):
    """Debian 12's lavapipe ignores four offsets, so it gets the gathers that define them."""
    if "Offsets" not in lookup:
        return lookup
    single = lookup.replace("Offsets", "Offset")
    return "vec4(" + ", ".join(single.replace("four", f"four[{i}]") + ".w" for i in range(4)) + ")"


class Sampling(texturing.Case):
    def shaders(self, lookups, prefix=""):
        spelled = [lookup.replace("away_from_corners", AWAY_FROM_CORNERS) for lookup in lookups]
        groups = texturing.in_fours(spelled)
        return [
            self.add(f"{prefix}{i}.frag", texturing.fragment(four)) for i, four in enumerate(groups)
        ]

    def native(self, lookups, **settings):
        return self.draw(self.shaders(map(for_lavapipe, lookups), "native"), **settings)

    def textures(self, **keys):
        return self.state(textures=[{"set": 1, "binding": i, **keys} for i in SAMPLED_BINDINGS])

    def compare(self, lookups, native, lowered, tolerance=TOLERANCE):
        for i, lookup in enumerate(lookups):
            with self.subTest(lookup):
                wanted, found = (pictures[i // 4][i % 4 :: 4] for pictures in (native, lowered))
                errors = [abs(a - b) for a, b in zip(wanted, found, strict=True)]
                self.assertLess(max(errors), tolerance, [round(e, 2) for e in errors])

    def test_every_form_from_samples_at_a_level(self):
        lookups = PLAIN + COMPARED + EXACT
        for settings, keys in SAMPLERS:
            with self.subTest(keys):
                names = self.shaders(lookups)
                # The test's 1D images stay so, as a 2D view of one is not allowed.
                lacks = [form for form in texturing.EVERY_FORM if form != "1d"]
                flags = self.target(lacks_texturing=lacks), self.textures(unorm_depth=True, **keys)
                lowered = [self.lower(name, *flags) for name in names]
                left = "".join(self.call("print", name).stdout for name in lowered)
                self.assertEqual(
                    set(re.findall(r"= (image_(?!query_(?:size|levels))\w+|fwidth\w*)", left)),
                    {"image_sample_explicit_lod", "image_fetch"},
                )
                self.assertNotRegex(left, r"Grad\(|Offsets?\(\D")
                self.compare(
                    lookups,
                    self.native(lookups, **settings),
                    self.draw(lowered, **settings, compares=0),
                )

    def test_the_forms_that_stay_serve_those_that_go(self):
        settings, keys = SAMPLERS[0]
        lookups = [COMPARED[i] for i in (0, 3, 4, 5)]
        names = self.shaders(lookups)
        native = self.native(lookups, **settings)
        for lacks in (["offsets"], ["gathers"], ["comparison"]):
            with self.subTest(lacks):
                flags = self.target(lacks_texturing=lacks), self.textures(unorm_depth=True, **keys)
                lowered = [self.lower(name, *flags) for name in names]
                compares = int(lacks != ["comparison"])
                self.compare(lookups, native, self.draw(lowered, **settings, compares=compares))

    def test_every_comparison(self):
        ops = [
            "never",
            "less",
            "equal",
            "less_or_equal",
            "greater",
            "not_equal",
            "greater_or_equal",
            "always",
        ]
        lookups = ["textureGather(shadow, p.xy, depth)"]
        names = self.shaders(lookups)
        for number, op in enumerate(ops):
            with self.subTest(op):
                state = self.textures(compare=op, unorm_depth=True)
                lowered = self.lower(names[0], self.target(lacks_texturing=["comparison"]), state)
                native = self.draw(names, compare=number)
                self.compare(lookups, native, self.draw([lowered], compares=0), 1e-6)

    def test_swizzle_and_bias(self):
        lookups = [
            *("texture(square, p.xy)", "textureLod(stack, vec3(p.xy, layer), lod)"),
            *("textureGrad(solid, p, dx, dy)", "textureProj(square, vec3(p.xy, q), lod)"),
            *("texelFetch(square, i & 3, 0)", "textureGather(square, p.xy, 0)"),
            *("textureGather(square, p.xy, 1)", "textureQueryLod(square, p.xy)"),
        ]
        names = self.shaders(lookups)
        state = self.textures(swizzle="b1r0", lod_bias=0.75, filter="linear")
        lowered = [self.lower(name, "--target=vulkan", state) for name in names]
        linear = SAMPLERS[0][0]
        native = self.draw(names, **linear, bias=0.75, r=5, g=2, b=3, a=1)
        self.compare(lookups, native, self.draw(lowered, **linear), 2 * TOLERANCE)

    def test_level_queries(self):
        lookups = [
            *("textureQueryLod(line, p.x)", "textureQueryLod(square, 0.3 * p.xy)"),
            *("textureQueryLod(solid, 9 * p)", "textureQueryLod(stack, 2 * p.xy)"),
        ]
        names = self.shaders(lookups)
        flags = self.target(lacks_texturing=["lod-queries"]), self.textures(filter="linear")
        native, lowered = self.draw([*names, self.lower(names[0], *flags)], **SAMPLERS[0][0])
        self.compare(lookups, [native], [lowered], 2 * TOLERANCE)

    def test_a_line_as_a_row(self):
        """The row is the first of the 2D image, which holds the same noise as the 1D one."""
        lookups = ["texelFetch(line, i.x & 3, 0)", "texelFetchOffset(line, i.x & 1, 1, 0)"]
        lookups += ["float(textureSize(line, 1))", "textureLod(line, p.x, 2)"]
        source = texturing.fragment(lookups)
        moved = source.replace("binding = 1)", "binding = 40)").replace(
            "binding = 0)", "binding = 1)"
        )
        lowered = self.lower(self.add("b.frag", moved), self.target(lacks_texturing=["1d"]))
        self.assertNotIn("1D,", self.call("print", lowered).stdout)
        native, found = self.draw([self.add("a.frag", source), lowered])
        self.compare(lookups, [native], [found], 1e-6)

    def test_cubes_are_counted_from_faces(self):
        names = self.shaders(["float(textureSize(cubes, 0).z)", "float(textureSize(stack, 0).z)"])
        lowered = self.lower(names[0], self.target(lacks_texturing=["cube-array-sizes"]))
        native, found = self.draw([names[0], lowered])
        self.assertEqual((native[:2], found[:2]), ((2, 3), (2 // 6, 3)))

    def test_texels_outside_read_as_lavapipe_has_them(self):
        lookups = ["texelFetch(square, i - 2, 0)", "texelFetch(stack, ivec3(i / 2, i.x - 2), 1)"]
        lookups += ["imageLoad(layered_image, ivec3(2 * i - 3, i.y - 3))"]
        lookups += ["texelFetch(texels, 40 * i.x)"]
        names = self.shaders(lookups)
        native, found = self.draw([names[0], self.opt(names[0], "--passes=lower-robust-access")])
        self.compare(lookups, [native], [found], 1e-6)

    def test_minimal_reads_the_samplers_at_run_time(self):
        for name in self.shaders(PLAIN + COMPARED + EXACT):
            done = self.call("lower", "--target=minimal", "--verify", name, "-o", "out.bir")
            self.assertIn("same", done.stderr)


if __name__ == "__main__":
    unittest.main()
