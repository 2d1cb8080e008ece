"""Lowered shaders give values on lavapipe that are worked out here, from Vulkan's definitions."""

import itertools
import math
import operator
import random
import struct
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import driver
import shaders
import tools

SIDE = 8
PIXELS = [(x, y) for y in range(SIDE) for x in range(SIDE)]
BLANK = -77.0

FRAGMENT = """#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 0, std430) readonly buffer Given { uvec4 given[8][8]; };
layout(location = 0) out vec4 answer;
#define ITEM given[int(gl_FragCoord.y)][int(gl_FragCoord.x)]
"""


def as_words(floats):
    return list(struct.unpack(f"={len(floats)}I", struct.pack(f"={len(floats)}f", *floats)))


def as_pixels(words):
    return list(struct.iter_unpack("=4f", struct.pack(f"={len(words)}I", *words)))


class Lowering(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.cover = self.compiled((shaders.DIRECTORY / "cover.vert").read_text(), "vert")

    def compiled(self, source, stage="frag"):
        path = self.scratch / "compiled.spv"
        flags = ["--target-env", shaders.TARGET, "--stdin", "-S", stage]
        tools.run("GLSLANG", *flags, "-o", path, stdin=source.encode())
        return path.read_bytes()

    def transformed(self, module, flag):
        (self.scratch / "before.spv").write_bytes(module)
        path = self.scratch / "after.spv"
        tools.optimise(flag, self.scratch / "before.spv", path)
        tools.validate(path, shaders.TARGET)
        return path.read_bytes()

    def job(self, module, source, constants=None):
        blank = as_words([BLANK] * driver.BUFFER_WORDS)
        return driver.Job(module, source, blank, self.cover, constants=constants or {})

    def assert_image(self, words, wanted, tolerance=0.0):
        for pixel, found, colour in zip(PIXELS, as_pixels(words), wanted, strict=True):
            for a, b in zip(found, colour, strict=True):
                agree = abs(a - b) <= tolerance or (math.isnan(a) and math.isnan(b))
                self.assertTrue(agree, f"pixel {pixel} is {found}, and should be {colour}")


class NonUniform(Lowering):
    # Helpers along the edges of the clipped triangle take no part in lavapipe's broadcasts. Were
    # they to keep the first loop going, the driver would cut the second short.
    SOURCE = """
        layout(set = 0, binding = 2) uniform sampler2D tiles[4];
        void main() {
            uvec4 item = ITEM;
            vec2 place = vec2(item.zw) * 0.5 + 0.25;
            answer = texture(tiles[nonuniformEXT(item.x)], place, 1.0);
            if (item.z != item.w)
                answer -= 0.5 * texelFetch(tiles[nonuniformEXT(item.y)], ivec2(item.wz), 0);
        }"""

    @staticmethod
    def model(first, second, x, y):
        taken = driver.texel(second, y, x) if x != y else [0] * 4
        return [a - 0.5 * b for a, b in zip(driver.texel(first, x, y), taken, strict=True)]

    def test_each_pixel_gets_its_own_texture(self):
        dice = random.Random(1)
        items = [[dice.randrange(limit) for limit in (4, 4, 2, 2)] for _ in PIXELS]
        lowered = self.transformed(
            self.compiled(FRAGMENT + self.SOURCE), "--passes=lower-non-uniform"
        )
        self.assertNotRegex(
            tools.disassemble(self.scratch / "after.spv"), r"NonUniform(Indexing)?\n"
        )
        modules = [lowered, self.transformed(lowered, "-O")]
        source = [word for item in items for word in item]
        for words in driver.run([self.job(module, source) for module in modules]):
            self.assert_image(words, [self.model(*item) for item in items])


class AlphaTest(Lowering):
    # The first alpha is not the last, and one return is early. A derivative follows the stores.
    SOURCE = """
        layout(push_constant) uniform Pushed { float blue; };
        void main() {
            float alpha = uintBitsToFloat(ITEM.x);
            answer = vec4(0, 0, blue, 1 - alpha);
            answer.a = alpha;
            answer.g = dFdx(gl_FragCoord.x * gl_FragCoord.x);
            if (ITEM.y != 0)
                return;
            answer.r = 1;
        }"""
    COMPARISONS = (
        ("never", lambda _alpha, _reference: False),
        ("less", operator.lt),
        ("equal", operator.eq),
        ("less-equal", operator.le),
        ("greater", operator.gt),
        ("not-equal", operator.ne),
        ("greater-equal", operator.ge),
        ("always", lambda _alpha, _reference: True),
    )
    BLUE = 0.125

    def setUp(self):
        super().setUp()
        self.module = self.compiled(FRAGMENT + self.SOURCE)
        dice = random.Random(2)
        # The push constants are the last four items, whose alphas are then whatever they hold.
        self.items = [
            [dice.choice([0.25, 0.5, 0.75, math.nan]), dice.randrange(2), 0, 0] for _ in PIXELS
        ]

    def case(self, options, passes, pushed=0.0, constant=None):
        items = [list(item) for item in self.items]
        items[-4][0], items[-3][2] = self.BLUE, pushed
        wanted = [
            [not is_early, 4 * (x // 2) + 2, self.BLUE, alpha] if passes(alpha) else [BLANK] * 4
            for (x, _), (alpha, is_early, _, _) in zip(PIXELS, items, strict=True)
        ]
        module = self.transformed(self.module, f"--passes=lower-alpha-test({options})")
        source = as_words([number for item in items for number in item])
        constants = {} if constant is None else {3: as_words([constant])[0]}
        return options, self.job(self.transformed(module, "-O"), source, constants), wanted

    def test_comparisons_and_references(self):
        cases = [
            self.case(f"func={name},push=24", lambda alpha, test=test: test(alpha, 0.5), 0.5)
            for name, test in self.COMPARISONS
        ]
        cases += [
            self.case("func=greater,push=24", lambda alpha: alpha > 0.25, 0.25),
            self.case("func=greater,push=0", lambda alpha: alpha > self.BLUE),
            self.case("func=less,constant=3", lambda alpha: alpha < 0.75, constant=0.75),
            self.case("func=equal,push=24,alpha-one", lambda _: True, 1.0),
            self.case("func=less,push=24,alpha-one", lambda _: False, 1.0),
        ]
        results = driver.run([job for _, job, _ in cases])
        for (options, _, wanted), words in zip(cases, results, strict=True):
            with self.subTest(options):
                self.assert_image(words, wanted)


def filtered(plane, u, v):
    """Linear filtering at a place in texels, clamped to the edge."""
    last = len(plane) - 1

    def taps(at):
        low = math.floor(at - 0.5)
        share = at - 0.5 - low
        return [(min(max(low, 0), last), 1 - share), (min(max(low + 1, 0), last), share)]

    pairs = list(itertools.product(taps(u), taps(v)))
    return [sum(a * b * plane[y][x][k] for (x, a), (y, b) in pairs) for k in range(4)]


class Ycbcr(Lowering):
    SOURCE = """
        layout(set = 0, binding = 5) uniform sampler2D video;
        void main() {
            vec2 place = gl_FragCoord.xy / vec2(2 * textureSize(video, 0));
            answer = gl_FragCoord.y < 4 ? textureLod(video, place, 0)
                                        : textureProjLod(video, 4 * vec3(place, 1), 0);
        }"""
    # The weights of red and of blue in luma.
    MODELS = (("bt601", 0.299, 0.114), ("bt709", 0.2126, 0.0722), ("bt2020", 0.2627, 0.0593))
    DEFAULTS = (("planes", 2), ("range", "narrow"), ("bits", 8), ("chroma", 420))
    CASES = (
        "model=bt709",
        "model=bt601,planes=3,range=full",
        "model=bt2020,planes=3,bits=10,x-siting=cosited",
        "model=bt709,x-siting=cosited,y-siting=cosited,r=b,b=r",
        "model=bt601,chroma=422,x-siting=cosited,y-siting=cosited,range=full,bits=12",
        "model=identity,planes=1,g=a,a=g",
        "model=rgb,planes=3,r=one,a=zero",
    )

    def setUp(self):
        super().setUp()
        dice = random.Random(3)
        self.planes = [
            [
                [[dice.randrange(256) / 255 for _ in range(4)] for _ in range(side)]
                for _ in range(side)
            ]
            for side in (4, 2, 2)
        ]

    def channels(self, state, u, v):
        """Of the place (u, v), in texels of luma."""
        if int(state["planes"]) == 1:
            return dict(zip("rgba", filtered(self.planes[0], u, v), strict=True))
        is_shifted = (
            state.get("x-siting") == "cosited",
            state.get("y-siting") == "cosited" and int(state["chroma"]) == 420,
        )
        place = [(at + 0.5 * shift) / 2 for at, shift in zip((u, v), is_shifted, strict=True)]
        second, third = (filtered(plane, *place) for plane in self.planes[1:])
        red = second[1] if int(state["planes"]) == 2 else third[0]
        return {"r": red, "g": filtered(self.planes[0], u, v)[0], "b": second[0], "a": 1}

    def model(self, state, x, y):
        channels = {"zero": 0, "one": 1, **self.channels(state, (x + 0.5) / 2, (y + 0.5) / 2)}
        cr, luma, cb, alpha = (channels[state.get(name, name)] for name in "rgba")
        if state["model"] == "rgb":
            return [cr, luma, cb, alpha]
        bits = int(state["bits"])
        most, unit = 2**bits - 1, 2 ** (bits - 8)
        if state["range"] == "full":
            cr, cb = (value - 2 ** (bits - 1) / most for value in (cr, cb))
        else:
            luma = (luma * most - 16 * unit) / (219 * unit)
            cr, cb = ((value * most - 128 * unit) / (224 * unit) for value in (cr, cb))
        for name, red_weight, blue_weight in self.MODELS:
            if name == state["model"]:
                red, blue = luma + 2 * (1 - red_weight) * cr, luma + 2 * (1 - blue_weight) * cb
                rest = luma - red_weight * red - blue_weight * blue
                return [red, rest / (1 - red_weight - blue_weight), blue, alpha]
        return [cr, luma, cb, alpha]

    def test_conversions(self):
        module = self.compiled(FRAGMENT + self.SOURCE)
        source = as_words([c for plane in self.planes for row in plane for t in row for c in t])
        lowered = [
            self.transformed(module, f"--passes=lower-ycbcr(binding=5,{case})")
            for case in self.CASES
        ]
        results = driver.run([self.job(each, source) for each in lowered])
        for case, words in zip(self.CASES, results, strict=True):
            state = dict(self.DEFAULTS) | dict(pair.split("=") for pair in case.split(","))
            with self.subTest(case):
                self.assert_image(words, [self.model(state, *pixel) for pixel in PIXELS], 1e-5)


class SharedMemory(Lowering):
    SOURCE = """#version 460
        #extension GL_EXT_null_initializer : require
        layout(local_size_x = 8, local_size_y = 2, local_size_z = 2) in;
        layout(set = 0, binding = 1, std430) buffer Result { uvec4 result[]; };
        shared uint counts[45] = {};
        shared uint total = {};
        void main() {
            uint own = gl_LocalInvocationIndex;
            atomicAdd(counts[44 - own], own);
            atomicAdd(total, 1);
            barrier();
            uvec4 found = uvec4(counts[own + 13], total, gl_GlobalInvocationID.xz);
            result[gl_WorkGroupID.x * 32 + own] = found;
        }"""

    def test_zeroing_with_derived_ids(self):
        module = self.compiled(self.SOURCE, "comp")
        lists = ("lower-system-values", "lower-system-values(lacks=global-id+local-id)")
        lowered = [
            self.transformed(module, f"--passes=lower-initializers,{last}") for last in lists
        ]
        wanted = [
            word
            for group in range(2)
            for own in range(32)
            for word in (31 - own, 32, 8 * group + own % 8, own // 16)
        ]
        for words in driver.run([driver.Job(each, [], [], workgroups=2) for each in lowered]):
            self.assertEqual(words, wanted)


if __name__ == "__main__":
    unittest.main()
