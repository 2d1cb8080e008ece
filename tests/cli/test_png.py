"""`burin run` reads a PNG's samples as they are, and writes them back the same."""

import struct
import unittest
import zlib
from pathlib import Path

import harness
from harness import compile_glsl

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
FETCH = """#version 450
layout(binding = 0) uniform %ssampler2D map;
layout(binding = 1) buffer Texel { %svec4 texel; };
void main() { texel = texelFetch(map, ivec2(0), 0); }
"""


def chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def png(kind, depth, samples, extras=b"", interlaced=False):
    """One pixel."""
    header = struct.pack(">IIBBBBB", 1, 1, depth, kind, 0, 0, interlaced)
    row = struct.pack(f">{len(samples)}{'H' if depth == 16 else 'B'}", *samples)
    data = chunk(b"IDAT", zlib.compress(b"\0" + row))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + extras + data + chunk(b"IEND", b"")


COLOUR_SPACES = {
    "none": b"",
    "linear": chunk(b"gAMA", struct.pack(">I", 100000)),
    "dark": chunk(b"gAMA", struct.pack(">I", 25000)),
    "sRGB": chunk(b"sRGB", b"\0"),
    "profile": chunk(b"iCCP", b"odd\0\0" + zlib.compress(bytes(132))),
}
COLOURS = chunk(b"PLTE", bytes([1, 2, 3, 128, 64, 10]))
PIXELS = [
    (RGBA, 8, [128, 64, 10, 0], b"", (128, 64, 10, 0)),
    (RGB, 8, [128, 64, 10], b"", (128, 64, 10, 255)),
    (RGB, 8, [128, 64, 10], chunk(b"tRNS", struct.pack(">3H", 128, 64, 10)), (128, 64, 10, 0)),
    (RGB, 8, [128, 64, 10], chunk(b"sBIT", b"\4\4\4"), (128, 64, 10, 255)),
    (GREY, 8, [100], b"", (100, 100, 100, 255)),
    (GREY, 2, [0b01 << 6], b"", (85, 85, 85, 255)),
    (GREY_ALPHA, 8, [100, 50], b"", (100, 100, 100, 50)),
    (PALETTE, 8, [1], COLOURS, (128, 64, 10, 255)),
    (PALETTE, 4, [1 << 4], COLOURS + chunk(b"tRNS", b"\0\x21"), (128, 64, 10, 33)),
    (RGBA, 16, [40000, 513, 1, 300], b"", (40000, 513, 1, 300)),
    (RGB, 16, [40000, 513, 1], b"", (40000, 513, 1, 65535)),
    (GREY, 16, [513], chunk(b"tRNS", struct.pack(">H", 513)), (513, 513, 513, 0)),
    (GREY_ALPHA, 16, [513, 2], b"", (513, 513, 513, 2)),
]


class Samples(harness.CommandTest):
    def fetch(self, name, prefix, *flags):
        self.write("in.spv", compile_glsl(FETCH % (prefix, prefix), "comp"))
        bindings = ["--bind", f"map={name}", "--bind", "Texel={}", "--save", "Texel=texel.bin"]
        self.assertEqual(self.burin("run", "in.spv", *bindings, *flags).stderr, "")
        return struct.unpack("<4I" if prefix else "<4f", Path("texel.bin").read_bytes())

    def test_every_kind_in_every_colour_space(self):
        for kind, depth, samples, extras, wanted in PIXELS:
            for name, space in COLOUR_SPACES.items():
                with self.subTest(kind=kind, depth=depth, space=name):
                    self.write("map.png", png(kind, depth, samples, space + extras, name == "dark"))
                    self.assertEqual(self.fetch("map.png", "u"), wanted)

    def test_floats_and_saving(self):
        for kind, depth, samples, extras, wanted in PIXELS:
            with self.subTest(kind=kind, depth=depth):
                self.write("map.png", png(kind, depth, samples, COLOUR_SPACES["linear"] + extras))
                floats = self.fetch("map.png", "", "--save", "map=saved.png")
                for real, sample in zip(floats, wanted, strict=True):
                    self.assertAlmostEqual(real, sample / (65535 if depth == 16 else 255), 6)
                self.assertEqual(self.fetch("saved.png", "u"), wanted)


if __name__ == "__main__":
    unittest.main()
