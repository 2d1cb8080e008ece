"""What the interpreter's tests share: shaders to build, and results to read."""

import json
import os
import struct
import sys
import zlib
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS / name) for name in ("cli", "support", "run")]
for name, usual in {"BURIN": TESTS.parent / "build/burin", "GLSLANG": "glslangValidator"}.items():
    os.environ.setdefault(name, str(usual))

from harness import CommandTest, compile_glsl  # noqa: E402

EXTENSIONS = "".join(
    f"#extension GL_{name} : enable\n"
    for name in (
        *(f"KHR_shader_subgroup_{part}" for part in ("arithmetic", "ballot", "clustered", "quad")),
        *(f"KHR_shader_subgroup_{part}" for part in ("shuffle", "shuffle_relative", "vote")),
        *(f"EXT_{part}" for part in ("buffer_reference", "demote_to_helper_invocation")),
        *(f"EXT_{part}" for part in ("scalar_block_layout", "shader_explicit_arithmetic_types")),
    )
)


def png(width, pixels):
    """A file of RGBA pixels."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    rows = [pixels[start : start + width] for start in range(0, len(pixels), width)]
    data = b"".join(b"\0" + b"".join(map(bytes, row)) for row in rows)
    header = struct.pack(">IIBBBBB", width, len(rows), 8, 6, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


def as_value(text):
    if text.startswith("("):
        return [as_value(part) for part in text[1:-1].split(", ")]
    return text if text in ("undefined", "true", "false") or "x" in text else float(text)


class RunTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.count = 0

    def shader(self, stage, source, *flags):
        self.count += 1
        text = "#version 460\n" + EXTENSIONS + "#line 1\n" + source
        module = compile_glsl(text, stage, "--target-env", "vulkan1.2", *flags)
        return str(self.write(f"{self.count}.{stage}.spv", module))

    def results(self, *arguments, status=0, **bindings):
        """What `burin run` prints, by name."""
        flags = [f"--bind={name}={json.dumps(value)}" for name, value in bindings.items()]
        lines = self.burin("run", *arguments, *flags, status=status).stdout.decode().splitlines()
        pairs = (line.split(" = ") for line in lines)
        return {name.split(":")[0]: as_value(value) for name, value in pairs}

    def values(self, *arguments, **bindings):
        return list(self.results(*arguments, **bindings).values())

    def pixels(self, path, width, height):
        """Reads a PNG back, through a shader that copies it."""
        copier = self.shader(
            "frag",
            """layout(binding = 0) uniform usampler2D image; layout(location = 0) out uvec4 pixel;
            void main() { pixel = texelFetch(image, ivec2(gl_FragCoord.xy), 0); }""",
        )
        found = self.results(copier, "--size", f"{width}x{height}", image=path)
        return [[found[f"pixel[{x}, {y}]"] for x in range(width)] for y in range(height)]
