"""Random shaders under random state, lowered for `minimal` and held to the interpreter's fixed
functions; and what the command says of state that is wrong or lacking.

Set FORMAT_SEEDS to try more shaders of each kind.
"""

import json
import os
import random
import re
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "machine"))

import lowering

SEEDS = range(int(os.environ.get("FORMAT_SEEDS", "40")))

FORMATS = {
    "f": """R4G4_UNORM B4G4R4A4_UNORM R5G6B5_UNORM A1R5G5B5_UNORM R8_SNORM R8G8_SRGB B8G8R8_UNORM
        R8G8B8A8_UNORM R8G8B8A8_SNORM B8G8R8A8_SRGB A2R10G10B10_SNORM A2B10G10R10_UNORM R16_UNORM
        R16G16B16_SNORM R16G16B16A16_SFLOAT R32G32_SFLOAT R32G32B32A32_SFLOAT B10G11R11_UFLOAT""",
    "u": "R8_UINT A2B10G10R10_UINT R16G16B16A16_UINT R32G32B32_UINT",
    "i": "R8G8B8A8_SINT A2R10G10B10_SINT R16G16_SINT R32_SINT",
}
IMAGE_FORMATS = {
    "f": "Rgba16f Rgba8 Rgba8Snorm Rg16f R11fG11fB10f Rgba16 Rgb10A2 Rg8 R16 Rg16Snorm R8Snorm",
    "u": "Rgba16ui Rgba8ui Rgb10a2ui Rg8ui R8ui",
    "i": "Rgba16i Rgba8i Rg16i R8i",
}

FRAGMENT = """entry_point Fragment, @main, "main", @in, @color
execution_mode @main, OriginUpperLeft
@in: ptr<Input, f32x4> = var [Location(0)]
@color: ptr<Output, f32x4> = var [Location(0)]
func @main() {
  %in = load @in
  store @color, %in
}
"""

OVER = {"src": "src_alpha", "dst": "one_minus_src_alpha"}


def vector(kind, bits, rows):
    return f"{kind}{bits}" + (f"x{rows}" if rows > 1 else "")


def value(dice, name, kind, bits, rows):
    """Lines that make a value from the input %in."""
    picks = ", ".join(str(dice.randrange(4)) for _ in range(rows))
    wide = vector("f", 32, rows)
    part = f"shuffle %in, %in, {picks}" if rows > 1 else f"extract %in, {picks}"
    scale = dice.choice((0.125, -0.5, 1.0) if kind == "f" else (3.0, 70.0, 250.0))
    steps = [f"%{name}0: {wide} = {part}", f"%{name}1 = fmul %{name}0, {scale}"]
    if kind == "f":
        last = f"f2f %{name}1" if bits != 32 else f"copy %{name}1"
    else:
        steps.append(f"%{name}2 = fclamp %{name}1, {-300.0 if kind == 'i' else 0.0}, 3000.0")
        last = f"f2s %{name}2"
    return [*steps, f"%{name}: {vector(kind, bits, rows)} = {last}"]


def module(stage, declarations, body):
    names = ", ".join(re.findall(r"^(@\w+): ptr<(?:In|Out)put", "\n".join(declarations), re.M))
    mode = ["execution_mode @main, OriginUpperLeft"] if stage == "Fragment" else []
    head = f'entry_point {stage}, @main, "main", {names}'
    return "\n".join([head, *mode, *declarations, "func @main() {", *body, "}\n"])


def random_equation(dice, factors):
    keys = ("src", "dst", "alpha_src", "alpha_dst")
    ops = {"op": dice.randrange(5), "alpha_op": dice.randrange(3)}
    return {key: dice.randrange(factors) for key in keys} | ops if dice.randrange(4) else None


def random_fragment(dice):
    """Outputs of any size and width, some in an array, written under branches and in parts."""
    declarations = ["@in: ptr<Input, f32x4> = var [Location(0)]"]
    body = ["%in = load @in", "%x = extract %in, 0", "%y = extract %in, 1", "%is = flt %x, %y"]
    if not dice.randrange(3):
        body += ["%far = fgt %x, 1.0", "if %far {", "kill", "}"]
    is_dual = not dice.randrange(4)
    kinds = ["f"] * 2 if is_dual else [dice.choice("ffui") for _ in range(dice.randint(1, 3))]
    formats = []
    for i, kind in enumerate(kinds):
        bits, rows = dice.choice((32, 32, 16)), dice.choice((4, 4, 4, 3, 1))
        length = 2 if not is_dual and not dice.randrange(4) else 0
        place = f"Location(0), Index({i})" if is_dual else f"Location({len(formats)})"
        held = f"array<{vector(kind, bits, rows)}, 2>" if length else vector(kind, bits, rows)
        declarations.append(f"@out{i}: ptr<Output, {held}> = var [{place}]")
        formats += [dice.choice(FORMATS[kind].split()) for _ in range(length or 1)]
        body += value(dice, f"a{i}_", kind, bits, rows) + value(dice, f"b{i}_", kind, bits, rows)
        if length:
            body += [f"%k{i}: u32 = select %is, 0, 1", f"%p{i} = deref @out{i}, %k{i}"]
            body += [f"%both{i}: {held} = construct %a{i}_, %a{i}_", f"store @out{i}, %both{i}"]
            body += [f"store %p{i}, %b{i}_"]
        else:
            body += [f"store @out{i}, %a{i}_", "if %is {", f"store @out{i}, %b{i}_", "}"]
    formats = formats[:1] if is_dual else formats
    state = {
        "color_formats": formats,
        "attachments": ["".join(dice.sample("rgba", dice.choice((4, 4, 3, 1)))) for _ in formats],
        "blend": [random_equation(dice, 19 if is_dual else 15) for _ in formats],
        "logic_op": None if dice.randrange(4) else dice.randrange(16),
        "samples": dice.choice((0, 1, 1, 4)),
        "sample_shading": not dice.randrange(5),
        "alpha_to_coverage": not dice.randrange(3),
    }
    return module("Fragment", declarations, body), state


def random_vertex(dice):
    declarations, body, formats = [], [], []
    for i in range(dice.randint(1, 4)):
        kind, rows = dice.choice("ffui"), dice.randint(1, 4)
        held = vector(kind, dice.choice((32, 32, 16)), rows)
        scaled = ["R8G8_USCALED", "A2B10G10R10_SSCALED"] if kind == "f" else []
        formats.append(dice.choice(FORMATS[kind].split() + scaled))
        first = dice.randint(0, 4 - rows)
        declarations.append(f"@in{i}: ptr<Input, {held}> = var [Location({i}), Component({first})]")
        declarations.append(f"@out{i}: ptr<Output, {held}> = var [Location({i})]")
        body += [f"%v{i} = load @in{i}", f"store @out{i}, %v{i}"]
    return module("Vertex", declarations, body), {"vertex_formats": formats}


def random_images(dice):
    """Each image is read, also out of bounds, and then written at the fragment's own texel."""
    declarations = [
        "capability Shader\ncapability StorageImageExtendedFormats",
        "@in: ptr<Input, f32x4> = var [Location(0)]",
        "@at: ptr<Input, f32x4> = var [BuiltIn(FragCoord)]",
    ]
    body = ["%in = load @in", "%at = load @at", "%whole: i32x4 = f2s %at"]
    body += ["%xy = shuffle %whole, %whole, 0, 1"]
    for i in range(dice.randint(1, 3)):
        kind = dice.choice("ffui")
        image = f"image<{kind}32, 2D, 0, 0, 0, 2, {dice.choice(IMAGE_FORMATS[kind].split())}>"
        declarations += [
            f"@images{i}: ptr<UniformConstant, array<{image}, 2>> = var "
            f"[DescriptorSet(0), Binding({i})]",
            f"@out{i}: ptr<Output, {kind}32x4> = var [Location({i})]",
        ]
        for k in (0, 1):
            body += [f"%p{i}_{k} = deref @images{i}, {k}", f"%image{i}_{k} = load %p{i}_{k}"]
        body += [
            f"%from{i} = isub %xy, {dice.choice((0, 0, 9))}",
            f"%old{i}: {kind}32x4 = image_read %image{i}_0, %from{i}",
            f"store @out{i}, %old{i}",
            *value(dice, f"new{i}_", kind, 32, 4),
            f"image_write %image{i}_1, %xy, %new{i}_",
        ]
    return module("Fragment", declarations, body), {}


class Random(lowering.LoweringTest):
    def check(self, generate, expected):
        seen = 0
        for seed in SEEDS:
            text, state = generate(random.Random(seed))
            with self.subTest(seed=seed, state=json.dumps(state)):
                self.write("state.json", json.dumps(state).encode())
                self.write("in.bir", text.encode())
                flags = ("--target=minimal", "--state=state.json", "--verify")
                done = self.burin("lower", *flags, "in.bir", "-o", "-")
                seen += ": same: " in done.stderr and expected in done.stdout.decode()
        self.assertGreater(seen, 0.6 * len(SEEDS))

    def test_colours(self):
        self.check(random_fragment, "store_tile")

    def test_attributes(self):
        self.check(random_vertex, "load_raw_attribute")

    def test_images(self):
        self.check(random_images, "ui>")


class State(lowering.LoweringTest):
    def setUp(self):
        super().setUp()
        self.write("in.bir", FRAGMENT.encode())

    def flag(self, **state):
        self.write("state.json", json.dumps(state).encode())
        return "--state=state.json"

    def refusal(self, **state):
        flags = ("--target=minimal", self.flag(**state), "in.bir", "-o", "out.bir")
        return self.complaint("lower", *flags)

    def test_verify_sees_a_wrong_equation_mask_or_format(self):
        flag = self.flag(color_formats=["R8G8B8A8_UNORM"], blend=[OVER], samples=4)
        text = self.lowered("in.bir", flag, target="minimal")
        for right, wrong in (("1, 6, 7, 0,", "1, 6, 9, 0,"), ("mask=15", "mask=7"), ("=37", "=44")):
            self.assertIn(right, text)
            self.write("wrong.bir", text.replace(right, wrong).encode())
            self.burin("verify", "in.bir", "wrong.bir", status=1)

    def test_verify_sees_a_wrong_texel(self):
        self.write("in.bir", random_images(random.Random(1))[0].encode())
        text = self.lowered("in.bir", target="minimal")
        self.write("wrong.bir", text.replace("= ior", "= iand").encode())
        self.burin("verify", "in.bir", "wrong.bir", status=1)

    def test_vulkans_names_and_numbers_mean_the_same(self):
        spelt = {"src": "VK_BLEND_FACTOR_SRC_ALPHA", "dst": 7, "op": "VK_BLEND_OP_ADD"}
        flags = [{"color_formats": [37], "blend": [each]} for each in (OVER, spelt)]
        texts = [self.lowered("in.bir", self.flag(**each), target="minimal") for each in flags]
        self.assertEqual(*texts)

    def test_a_target_that_blends_keeps_its_hardware(self):
        text = self.lowered("in.bir", self.flag(color_formats=[37], blend=[OVER]))
        self.assertIn("export_color", text)
        self.assertNotIn("_tile", text)

    def test_blending_needs_the_format(self):
        for state in ({"blend": [OVER]}, {"attachments": ["rg"]}, {"logic_op": "xor"}):
            self.assertRegex(self.refusal(**state), "store_output.* location 0 .* colour format")

    def test_formats_that_cannot_be_drawn_to(self):
        for name in ("E5B9G9R9_UFLOAT", "R64_SFLOAT", "R8_USCALED"):
            self.assertIn("location 0 has a format", self.refusal(color_formats=[name]))

    def test_mistakes_in_the_file(self):
        for state, message in (
            ({"blend": OVER}, "'blend' is a list"),
            ({"blend": ["add"]}, r"blend\[0\]: needs an object"),
            ({"blend": [None, {"src": "alpha"}]}, r"blend\[1\]: 'src' is one of \"zero\""),
            ({"blend": [{"op": 5}]}, "'op' is one of"),
            ({"blend": [{"source": "one"}]}, "source"),
            ({"logic_op": True}, "'logic_op' is one of"),
        ):
            self.assertRegex(self.refusal(**state), message)

    def test_an_image_without_a_format_can_be_refused(self):
        text = re.sub(r"2, \w+>", "2, Unknown>", random_images(random.Random(1))[0])
        self.write("in.bir", text.encode())
        passes = "--passes=lower-image-formats(formats=unknown)"
        said = self.complaint("opt", passes, "in.bir", "-o", "out.spv")
        self.assertRegex(said, "image_read.*no format")


if __name__ == "__main__":
    unittest.main()
