"""What these tests share: fragment shaders that look up the images of tests/run/gallery.c."""

import json
import os
import struct
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(TESTS / "resources"), str(TESTS / "link")]

import resources  # noqa: E402

# isort: split
import driver  # noqa: E402

# Lavapipe otherwise estimates the level, once for each quad.
os.environ["GALLIVM_PERF"] = "no_rho_approx,no_quad_lod,no_aos_sampling"

EVERY_FORM = [
    *("projectors", "gather-offsets", "fetch-offsets", "dynamic-offsets", "offsets", "gathers"),
    *("implicit-lod", "stage-lod", "gradients", "cube-gradients", "min-lod", "lod-queries"),
    *("comparison", "level-sizes", "1d", "cube-coordinates", "layer-rounding", "fwidth"),
]

COVER = """#version 450
void main() {
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
}
"""

# `p` is linear on the screen, so that every kind of derivative agrees, and is at level 0.7. `d` is
# a direction that crosses several faces. The rest differ from pixel to pixel.
FRAGMENT = """#version 450
#extension GL_ARB_sparse_texture2 : enable
#extension GL_ARB_sparse_texture_clamp : enable
{gallery}
layout(location = 0) out vec4 pixel;
const ivec2 four[4] = ivec2[](ivec2(1, 0), ivec2(-2, 1), ivec2(0, 3), ivec2(-1, -1));
float one(float x) {{ return x; }}
float one(vec4 x) {{ return dot(x, vec4(0.1, 0.2, 0.3, 0.4)); }}
float one(vec2 x) {{ return x.x + 0.5 * x.y; }}
float one(vec3 x) {{ return dot(x, vec3(1, 8, 64)); }}
void main() {{
    vec2 f = gl_FragCoord.xy;
    ivec2 i = ivec2(f);
    vec3 p = f.x * vec3(0.391, 0.113, 0.052) + f.y * vec3(-0.083, 0.307, 0.131) - 0.9173;
    vec3 d = f.x * vec3(0.83, 0.17, -0.41) + f.y * vec3(-0.23, 0.79, 0.37) - vec3(2.1, 3.9, -0.6);
    float lod = 0.0531 * float(8 * i.y + i.x) - 0.73;
    float layer = 0.473 * f.x - 0.8;
    float depth = fract(0.618 * float(8 * i.y + i.x)) * 1.2 - 0.1;
    vec3 dx = vec3(0.31, 0.17, -0.11) * exp2(lod), dy = vec3(-0.05, 0.23, 0.29) * exp2(lod);
    float q = 1.7;
    vec4 texel;
    pixel = vec4({lookups});
}}
"""


def fragment(lookups):
    """A shader whose four channels each sum up one lookup."""
    padded = [*lookups, *["0.0"] * (4 - len(lookups))]
    return FRAGMENT.format(
        gallery=(TESTS / "run/opcodes/gallery.glsl").read_text(),
        lookups=", ".join(f"one({lookup})" for lookup in padded),
    )


def in_fours(lookups):
    return [lookups[i : i + 4] for i in range(0, len(lookups), 4)]


def floats(words):
    return struct.unpack(f"={len(words)}f", struct.pack(f"={len(words)}I", *words))


class Case(resources.Case):
    def write(self, name, value):
        (self.folder / name).write_text(json.dumps(value))
        return name

    def target(self, **keys):
        return "--target=" + self.write("target.json", {"burin_target": 1, **keys})

    def state(self, **keys):
        return "--state=" + self.write("state.json", keys)

    def lower(self, name, *flags):
        """To SPIR-V."""
        self.call("lower", *flags, name, "-o", f"new.{name}")
        return self.valid(f"new.{name}")

    def bytes_of(self, name):
        return (self.folder / name).read_bytes()

    def draw(self, names, **settings):
        """Each fragment shader's picture, as floats. tests/run/runner.c lists the settings."""
        vertex = resources.compiled("cover.vert", COVER)
        jobs = [driver.Job(self.bytes_of(name), [], [], vertex) for name in names]
        flags = [f"{key}={value}" for key, value in settings.items()]
        return [floats(words) for words in driver.run(jobs, "--gallery", *flags)]
