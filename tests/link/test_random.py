"""Links random pipelines, and compares them in the interpreter and on lavapipe.

`LINK_SEEDS=100-200 test_random.py` tries others.
"""

import os
import random
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

import render
from render import tools

FIRST, END = map(int, os.environ.get("LINK_SEEDS", "0-8").split("-"))
CHAINS = (
    ("vert", "frag"),
    ("vert", "geom", "frag"),
    ("vert", "tesc", "tese", "frag"),
    ("vert", "frag"),
)
PREFIXES = {"float": "", "int": "i", "uint": "u"}
HEADS = {
    "tesc": "layout(vertices = 3) out;",
    "tese": "layout(triangles, equal_spacing, ccw) in;",
    "geom": "layout(triangles) in;\nlayout(triangle_strip, max_vertices = 3) out;",
    "frag": "layout(location = 0) out vec4 colour;",
}
BLEND = " + ".join(f"gl_TessCoord[{i}] * gl_in[{i}].gl_Position" for i in range(3))
# What stands before and after a stage's assignments. `v` differs for each vertex.
FRAMES = {
    "vert": (
        "int v = gl_VertexIndex; gl_Position = vec4(v == 1 ? 3 : -1, v == 2 ? 3 : -1, 0, 1);",
        "",
    ),
    "tesc": (
        "int v = gl_InvocationID; gl_out[gl_InvocationID].gl_Position = gl_in[v].gl_Position;",
        "gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner = float[](1, 1);",
    ),
    "tese": (f"int v = int(dot(gl_TessCoord, vec3(0, 1, 2)) + 0.5); gl_Position = {BLEND};", ""),
    "geom": (
        "for (int v = 0; v < 3; v++) { gl_Position = gl_in[v].gl_Position;",
        "EmitVertex(); }",
    ),
    "frag": ("int v = int(gl_FragCoord.x); colour = gl_FragCoord;", ""),
}


@dataclass
class Varying:
    name: str
    location: int
    scalar: str
    rows: int
    length: int  # Of its array, or 0.
    qualifier: str

    def vector(self):
        return f"{PREFIXES[self.scalar]}vec{self.rows}" if self.rows > 1 else self.scalar

    def declaration(self, direction, has_vertices):
        outer = "[]" if has_vertices and self.qualifier != "patch" else ""
        inner = f"[{self.length}]" if self.length else ""
        kind = f"{self.qualifier} {direction} {self.vector()}"
        return f"layout(location = {self.location}) {kind} {self.name}{outer}{inner};"

    def vectors(self, vertex):
        whole = self.name + (f"[{vertex}]" if vertex and self.qualifier != "patch" else "")
        return [f"{whole}[{i}]" for i in range(self.length)] or [whole]

    def lanes(self, vector):
        return [f"{vector}.{lane}" for lane in "xyzw"[: self.rows]] if self.rows > 1 else [vector]


def invent_interface(dice, producer, consumer):
    varyings, location = [], 0
    for i in range(dice.randint(2, 7)):
        scalar = dice.choice(["float", "float", "float", "int", "uint"])
        qualifiers = ["", "", "patch"] if producer == "tesc" else [""]
        if consumer == "frag":
            qualifiers = ["", "", "noperspective", "flat"] if scalar == "float" else ["flat"]
        shape = dice.randint(1, 4), dice.choice([0, 0, 0, 2])
        varyings.append(
            Varying(f"{producer}{i}", location, scalar, *shape, dice.choice(qualifiers))
        )
        location += max(shape[1], 1) + dice.choice([0, 0, 1])
    return varyings


def invent_reads(dice, stage, inputs):
    vertex = "" if stage == "frag" else "v"
    reads = []
    for varying in inputs:
        vectors = varying.vectors(vertex)
        if varying.length and dice.random() < 0.2:
            vectors = [vectors[0].removesuffix("[0]") + "[v % 2]"]
        reads += [f"float({lane})" for one in vectors for lane in varying.lanes(one)]
    return [read for read in reads if dice.random() < 0.7] or ["float(v)"]


def invent_writes(dice, stage, outputs, reads):
    """Constants, uniforms and repeats come often, and some writes are undone on one path."""
    pool = ["2.0", "3.0", "u.value[1]", *(f"float(v * {i} + 1)" for i in (2, 3)), *reads]
    lines = []
    for varying in outputs:
        for vector in varying.vectors("gl_InvocationID" if stage == "tesc" else ""):
            lanes = varying.lanes(vector)
            # Rounding must not decide what an integer becomes.
            values = [f"{varying.scalar}({dice.choice(pool)} + 0.03125)" for _ in lanes]
            if dice.random() < 0.5:
                values = [f"{varying.scalar}({dice.choice(pool[:5])})" for _ in lanes]
            guard = "if (v == 0) " if varying.qualifier == "patch" else ""
            if dice.random() < 0.6:
                lines.append(f"{guard}{vector} = {varying.vector()}({', '.join(values)});")
            else:
                lines += [f"{guard}{lane} = {x};" for lane, x in zip(lanes, values, strict=True)]
            if not guard and dice.random() < 0.3:
                lines.append(f"if (v == 1) {dice.choice(lanes)} = {dice.choice(values)};")
            if not guard and dice.random() < 0.2:
                pool.append(f"float({lanes[0]})")
    return lines


def invent_stage(dice, stage, inputs, outputs):
    reads = invent_reads(dice, stage, inputs)
    body = invent_writes(dice, stage, outputs, reads)
    if stage == "frag":
        body = [f"colour[{i % 4}] += {i + 1} * {read};" for i, read in enumerate(reads)]
        body += ["colour += u.value;"] * dice.randint(0, 1)
    lines = [
        "#version 460",
        HEADS.get(stage, ""),
        "layout(binding = 3) uniform Block { vec4 value; } u;",
        *(one.declaration("in", stage != "frag") for one in inputs),
        *(one.declaration("out", stage == "tesc") for one in outputs),
        "void main() {",
    ]
    return "\n".join([*lines, FRAMES[stage][0], *body, FRAMES[stage][1], "}", ""])


def build(seed, directory):
    dice = random.Random(seed)
    chain = CHAINS[seed % len(CHAINS)]
    directory.mkdir()
    inputs = []
    for stage, consumer in zip(chain, [*chain[1:], None], strict=True):
        outputs = invent_interface(dice, stage, consumer) if consumer else []
        source = directory / f"shader.{stage}"
        source.write_text(invent_stage(dice, stage, inputs, outputs))
        tools.run("GLSLANG", "-V", source, "-o", f"{source}.spv")
        inputs = outputs
    return render.stages_of("shader", directory)


class Random(unittest.TestCase):
    def test_linked_pipelines_draw_the_same(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        jobs = []
        for seed in range(FIRST, END):
            directory = Path(scratch.name) / f"seed-{seed}"
            stages = build(seed, directory)
            scene = render.Scene("patches" if len(stages) == 4 else "triangles")
            jobs.append((stages, scene))
            for i, level in enumerate(render.LEVELS):
                jobs.append((render.link(stages, directory / str(i), level)[0], scene))
        pictures = iter(render.draw(jobs))
        for seed in range(FIRST, END):
            original, *linked = (next(pictures) for _ in [0, *render.LEVELS])
            with self.subTest(seed=seed):
                self.assertTrue(any(original.values))
                for level, picture in zip(render.LEVELS, linked, strict=True):
                    self.assertEqual(
                        picture.error + render.difference(original, picture), "", level
                    )


if __name__ == "__main__":
    unittest.main()
