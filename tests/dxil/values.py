"""Runs a case that states its inputs and the right results, and compares.

The files are divided into cases as tests/wgsl/traps.py describes. These directives hold Python
expressions, and one that is repeated continues its list or dictionary:

    GIVEN: 1, -2, 0.5     the words of the buffer `given`, which is at 0.0
    BIND: "0.2": [1, 2]   other resources: a list of words, texture(...) or sampler(...)
    GROUPS: 2, 1, 1       how many workgroups run; one if it is left out
    GIVES: 3, near(0.1)   the words at the start of the buffer `results`, which is at 0.1
    LEAVES: "0.2": [1]    the same for other resources
    INPUTS: {"TEXCOORD0.x": 1.0}    for a vertex or a pixel shader, the inputs of each invocation
    OUTPUTS: {"SV_Target0.x": 1.0}  and some of the outputs of each; None if one is not written

An int is 32 bits and a float is an f32. pack() gives other types, as in pack("e", 1.0, 2.0).
"""

import math
import re
import struct
from dataclasses import dataclass

from executor import Run, execute
from traps import cases_in

RESULT_WORDS = 256
UNTOUCHED = 0xABABABAB


@dataclass
class Near:
    value: float

    def __eq__(self, word):
        got = struct.unpack("<f", struct.pack("<I", word))[0]
        if math.isnan(self.value):
            return math.isnan(got)
        return math.isclose(got, self.value, rel_tol=1e-5, abs_tol=1e-6)

    __hash__ = None


def words_in(data):
    return list(struct.unpack(f"<{len(data) // 4}I", data))


def to_words(values):
    if isinstance(values, Near):
        return [values]
    if isinstance(values, bytes):
        return words_in(values)
    if isinstance(values, float):
        return words_in(struct.pack("<f", values))
    if isinstance(values, int):
        return [values % 2**32]
    return [word for value in values for word in to_words(value)]


def pack(code, *values):
    return struct.pack(f"<{len(values)}{code}", *values)


def buffer(values):
    return {"bytes": pack("I", *to_words(values))}


def texture(size, texels, levels=1):
    """`texels` gives the four channels from x, y, the layer and the level."""
    width, height, layers = (*size, 1, 1)[:3]
    return {"size": [width, height, layers], "levels": levels} | buffer(
        texels(x, y, z, level)
        for level in range(levels)
        for z in range(layers)
        for y in range(max(height >> level, 1))
        for x in range(max(width >> level, 1))
    )


def sampler(kind="nearest", wrap="clamp-to-edge", compare="less-equal"):
    return {"filter": kind, "wrap": wrap, "compare": compare}


NAMES = {"near": Near, "pack": pack, "texture": texture, "sampler": sampler} | vars(math)
NAMES |= {"untouched": UNTOUCHED}


def evaluate(case, name, brackets="[]"):
    lines = re.findall(rf"^(?://|;) {name}: *(.*)$", case.text, re.MULTILINE)
    return eval(brackets[0] + ", ".join(lines) + brackets[1], dict(NAMES))


def has_values(case):
    return any(map(case.directive, ("GIVES", "LEAVES", "OUTPUTS")))


def check_values(test, case, container, place, optimises=False):
    """`place` takes the resources and the count of groups, and returns them by register."""
    bound = {"0.0": evaluate(case, "GIVEN"), "0.1": [UNTOUCHED] * RESULT_WORDS}
    bound |= evaluate(case, "BIND", "{}")
    bound = {key: r if isinstance(r, dict) else buffer(r) for key, r in bound.items()}
    inputs = evaluate(case, "INPUTS")
    groups = (0, 0, 0) if inputs else evaluate(case, "GROUPS") or (1, 1, 1)
    run = Run(place(bound, groups), groups, inputs)
    execute(test.folder, container, [run], optimises)
    for key, values in ({"0.1": evaluate(case, "GIVES")} | evaluate(case, "LEAVES", "{}")).items():
        right = to_words(values)
        test.assertEqual(right, words_in(bound[key]["bytes"])[: len(right)], f"in {key}")
    for right, outputs in zip(evaluate(case, "OUTPUTS"), run.outputs, strict=True):
        test.assertEqual(right, {name: outputs.get(name) for name in right})


def add_tests(owner, folder):
    """Gives a TestCase a test for each file of cases, which calls its check_case()."""

    def check_file(test, path):
        for case in cases_in(path):
            with test.subTest(case.title):
                test.check_case(case)

    for path in sorted(folder.iterdir()):
        setattr(owner, f"test_{path.stem}", lambda test, path=path: check_file(test, path))
