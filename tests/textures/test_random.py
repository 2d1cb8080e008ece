"""Random lookups, for targets that lack random forms, mean the same in the interpreter."""

import random
import unittest

import texturing

SHADERS = 24

# The coordinate, the axes of an offset and of a gradient, and whether it compares.
IMAGES = {
    "line": ("p.x", 1, 1, False),
    "lines": ("vec2(p.x, layer)", 1, 1, False),
    "square": ("p.xy", 2, 2, False),
    "stack": ("vec3(p.xy, layer)", 2, 2, False),
    "solid": ("p", 3, 3, False),
    "cube": ("d", 0, 3, False),
    "cubes": ("vec4(d, layer)", 0, 3, False),
    "line_shadow": ("vec3(p.x, 0, depth)", 1, 1, True),
    "shadow": ("vec3(p.xy, depth)", 2, 2, True),
    "cube_shadow": ("vec4(d, depth)", 0, 3, True),
}


def sample(dice):
    image = dice.choice(list(IMAGES))
    place, offset_axes, axes, compares = IMAGES[image]
    if dice.random() < 0.1 and axes > 1:
        return f"textureQueryLod({image}, {'d' if 'cube' in image else 'p.' + 'xyz'[:axes]})"
    kind = dice.choice(["", "Grad"] if image == "cube_shadow" else ["", "Lod", "Grad"])
    slopes = [f"0.05 * {name}.{'xyz'[:axes]}" for name in ("dx", "dy")]
    arguments = [image, place, *{"": [], "Lod": ["lod"], "Grad": slopes}[kind]]
    if offset_axes and dice.random() < 0.5:
        steps = ", ".join(str(dice.randint(-8, 7)) for _ in range(offset_axes))
        arguments.append(f"ivec{offset_axes}({steps})" if offset_axes > 1 else steps)
        kind += "Offset"
    bias = ["-lod - 3"] if kind in ("", "Offset") and dice.random() < 0.8 else []
    if "Lod" not in kind and dice.random() < 0.2:
        return f"texture{kind}ClampARB({', '.join([*arguments, 'lod', *bias])})"
    if "line" not in image and not (compares and kind) and dice.random() < 0.2:
        result = "texel.x" if compares else "texel"
        call = f"sparseTexture{kind}ARB({', '.join([*arguments, result, *bias])})"
        return f"(sparseTexelsResidentARB({call}) ? {result} : -{result})"
    return f"texture{kind}({', '.join(arguments + bias)})"


def gather(dice):
    image, place, extra = dice.choice(
        [
            ("square", "p.xy", ""),
            ("shadows", "vec3(p.xy, layer), depth", ""),
            ("cubes", "vec4(d, layer)", None),
            ("cube_shadow", "d, depth", None),
        ]
    )
    kind, offset = dice.choice([("", ""), ("Offset", ", i - 3"), ("Offsets", ", four")])
    kind, offset = ("", "") if extra is None else (kind, offset)
    component = "" if "shadow" in image else f", {dice.randrange(4)}"
    return f"textureGather{kind}({image}, {place}{offset}{component})"


class Random(texturing.Case):
    def test_lookups(self):
        for seed in range(SHADERS):
            dice = random.Random(seed)
            lookups = [dice.choice([sample, sample, gather])(dice) for _ in range(4)]
            lacks = [form for form in texturing.EVERY_FORM if dice.random() < 0.5]
            with self.subTest(seed=seed, lookups=lookups, lacks=lacks):
                name = self.add("a.frag", texturing.fragment(lookups))
                if seed % 2:
                    target = self.target(
                        base="scalar", lacks_texturing=lacks, texture_parameters=True
                    )
                    done = self.call("lower", target, "--verify", name, "-o", "out.bir")
                else:
                    flags = self.target(lacks_texturing=lacks), self.samplers(dice)
                    done = self.call("lower", *flags, "--verify", name, "-o", "out.spv")
                    self.valid("out.spv")
                self.assertIn("same", done.stderr)

    def samplers(self, dice):
        def one(binding):
            # With two filters and a blend, level 0 is sampled 1/256 of a level too high.
            mag, mip = dice.choice(["nearest", "linear"]), dice.choice(["nearest", "linear"])
            return {
                **{"set": 1, "binding": binding, "mag_filter": mag, "mipmap_mode": mip},
                "min_filter": mag if mip == "linear" else dice.choice(["nearest", "linear"]),
                "compare": dice.choice(["less", "greater_or_equal", "not_equal"]),
                "max_lod": dice.choice([0, 2, 1000]),
                "unorm_depth": dice.random() < 0.5,
            }

        return self.state(textures=[one(binding) for binding in range(21)])


if __name__ == "__main__":
    unittest.main()
