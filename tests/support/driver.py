"""Runs shaders on lavapipe, through tests/run/runner.c."""

import os
import struct
from dataclasses import dataclass, field

import spirv
import tools
from spirv import Decoration, Op

BUFFER_WORDS = 256
TEXTURE_COUNT = 4


def texel(texture, x, y):
    """The contents of the 2 x 2 textures at binding 2."""
    return [float(100 * texture + 40 * y + 10 * x + channel) for channel in range(4)]


@dataclass
class Job:
    shader: bytes
    # Words, which are padded with zeros. The result is a buffer, or a fragment shader's target.
    source: list
    initial_result: list
    vertex_shader: bytes = b""
    workgroups: int = 1
    # Specialisation constants, as words by id.
    constants: dict = field(default_factory=dict)


def pin_float_arithmetic(binary):
    """Adds NoContraction everywhere. Short of that lavapipe simplifies x - x and the like itself,
    even under SignedZeroInfNanPreserve, and would hide whether burin did."""
    instructions = list(spirv.instructions(binary))
    pins = [
        (Op.Decorate, (operands[1], Decoration.NoContraction))
        for op, operands in instructions
        if op in (Op.FNegate, Op.FAdd, Op.FSub, Op.FMul)
    ]
    at = [op for op, _ in instructions].index(Op.Decorate)
    words = list(spirv.to_words(binary)[: spirv.HEADER_WORDS])
    for op, operands in instructions[:at] + pins + instructions[at:]:
        words += spirv.encode(op, *operands)
    return spirv.to_bytes(words)


def _pack(code, values):
    return struct.pack(f"={len(values)}{code}", *values)


def _buffer(words):
    return _pack("I", [*words, *[0] * (BUFFER_WORDS - len(words))])


def _encode(job):
    header = [len(job.shader), len(job.vertex_shader), len(job.constants), job.workgroups]
    constants = [word for pair in job.constants.items() for word in pair]
    texels = [texel(index, x, y) for index in range(TEXTURE_COUNT) for y in (0, 1) for x in (0, 1)]
    return b"".join(
        (
            _pack("I", header + constants),
            *(_pack("f", channels) for channels in texels),
            _buffer(job.source),
            job.shader,
            job.vertex_shader,
            _buffer(job.initial_result),
        )
    )


def run(jobs, *flags):
    """Returns each job's result, as words."""
    # The tests leave nothing in the home directory.
    os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"
    output = tools.run("VULKAN_RUNNER", *flags, stdin=b"".join(map(_encode, jobs)))
    results = [list(words) for words in struct.iter_unpack(f"={BUFFER_WORDS}I", output)]
    if len(results) != len(jobs):
        raise tools.ToolError(f"{len(results)} results for {len(jobs)} jobs")
    return results
