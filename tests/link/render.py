"""Links pipelines, and draws with them on lavapipe through tests/run/pipeline_runner.c."""

import functools
import math
import os
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))

import tools

# The tests leave nothing in the home directory.
os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"
os.environ["VK_LAYER_DISABLES"] = "VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT"

MODULES = Path(os.environ.get("LINK_MODULES", "build/tests/link"))

# In the order of a pipeline, with their VkShaderStageFlagBits.
STAGES = {"vert": 1, "tesc": 2, "tese": 4, "geom": 8, "task": 64, "mesh": 128, "frag": 16}
TOPOLOGIES = {"points": 0, "triangles": 3, "patches": 10}
WORDS = 256
ERROR_BYTES = 1024

# The fused rewrite on code as it was written, and the catalogue's passes one after another.
LEVELS = (
    "-O",
    "--passes=propagate-varyings,pack-varyings",
    "--passes=io-to-temporaries,split-io-arrays,scalarize-io,inline,globals-to-locals,split-vars,"
    "simplify,sweep,link-tess,remove-point-size,remove-color-outputs,lower-viewport-to-zero,"
    "propagate-varyings,remove-unused-varyings,vectorize-io,compact-varyings",
)


@dataclass
class Scene:
    topology: str = "triangles"
    samples: int = 1
    vertices: int = 3
    captures: bool = False


@dataclass
class Picture:
    values: tuple  # The target's, and then what was captured.
    error: str  # The validation layer's first.


def stages_of(name, directory=MODULES):
    paths = (directory / f"{name}.{stage}.spv" for stage in STAGES)
    return [path for path in paths if path.exists()]


def link(stages, directory, *flags):
    """Returns the linked stages, valid and the same in the interpreter, and the table."""
    command = [os.environ.get("BURIN", "build/burin"), "link", "--verify", *flags, *stages]
    done = subprocess.run([*command, "-o", directory], capture_output=True, text=True, check=False)
    if done.returncode or ": same: " not in done.stderr:
        raise tools.ToolError(f"{done.stderr}from {' '.join(map(str, command))}")
    linked = [directory / stage.name for stage in stages]
    for stage in linked:
        tools.validate(stage)
    return linked, done.stdout


@functools.cache
def has_mesh_shaders():
    return tools.run("PIPELINE_RUNNER", "mesh") == b"yes\n"


def _encode(stages, scene):
    specialised = 2
    header = len(stages), TOPOLOGIES[scene.topology], scene.samples, scene.vertices, scene.captures
    job = struct.pack("=6I", *header, specialised)
    for stage in stages:
        module = stage.read_bytes()
        job += struct.pack("=2I", STAGES[stage.suffixes[-2][1:]], len(module)) + module
    return job


def draw(jobs):
    """Returns a picture for each pair of stages and a scene."""
    uniforms = struct.pack(f"={WORDS}f", *((i * 37 % 101 + 1) / 64 for i in range(WORDS)))
    output = tools.run("PIPELINE_RUNNER", stdin=uniforms + b"".join(_encode(*job) for job in jobs))
    answers = list(struct.iter_unpack(f"={2 * WORDS}f{ERROR_BYTES}s", output))
    if len(answers) != len(jobs):
        raise tools.ToolError(f"{len(answers)} pictures for {len(jobs)} jobs")
    return [Picture(answer[:-1], answer[-1].rstrip(b"\0").decode()) for answer in answers]


def difference(expected, found):
    """Interpolation rounds even a constant, so the values need only be close."""
    for i, (a, b) in enumerate(zip(expected.values, found.values, strict=True)):
        if not math.isclose(a, b, rel_tol=1e-5, abs_tol=1e-5):
            return f"value {i} is {b}, not {a}"
    return ""
