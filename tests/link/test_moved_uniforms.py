"""A uniform that moves to the next stage is loaded there in as few pieces as it has vectors."""

import re
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import tools

VERTEX = """#version 450
layout(binding = 0) uniform U {{ mat4 m; vec4 a, b; layout(row_major) mat3 r; vec2 pair[2]; }} u;
layout(location = 0) in vec4 place;
layout(location = 0) out {type} v;
void main() {{ gl_Position = place; v = {value}; }}"""
FRAGMENT = """#version 450
layout(location = 0) in {type} v;
layout(location = 0) out vec4 colour;
void main() {{ colour = {use}; }}"""
TURNED = "(v * vec3(1, 2, 3)).xyzz"
# The varying's type, its value, its use, and the types that the fragment shader then loads.
CASES = (
    ("vec4", "u.a", "v", ["v4float"]),
    ("vec3", "u.a.zyx", "v.xyzz", ["v4float"]),
    ("vec4", "vec4(u.a.rgb, 1)", "v", ["v4float"]),
    ("vec4", "vec4(u.a.xy, u.b.zw)", "v", ["v4float"] * 2),
    ("vec2", "vec2(u.a.w, u.a.x)", "v.xyxy", ["v4float"]),
    ("vec4", "u.m[2]", "v", ["v4float"]),
    ("vec2[2]", "u.pair", "vec4(v[0], v[1])", ["v2float"] * 2),
    ("mat4", "u.m", "v * vec4(1, 2, 3, 4)", ["mat4v4float"]),
    ("mat3", "u.r", TURNED, ["mat3v3float"]),
    ("mat3", "mat3(u.m)", TURNED, ["v4float"] * 3),
    ("mat3", "mat3(u.r[1], u.r[0], u.r[2])", TURNED, ["v3float"] * 3),
    ("vec4", "u.a", "vec4(v.y)", ["float"]),
    ("vec2", "vec2(u.a.x, u.b.y)", "v.xyxy", ["float"] * 2),
)


class MovedUniforms(unittest.TestCase):
    def test_what_is_loaded(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for type_, value, use, loaded in CASES:
            with self.subTest(value, use=use):
                for stage, text in (("vert", VERTEX), ("frag", FRAGMENT)):
                    source = folder / f"shader.{stage}"
                    source.write_text(text.format(type=type_, value=value, use=use))
                    tools.run("GLSLANG", "-V", source, "-o", folder / f"{stage}.spv")
                stages = folder / "vert.spv", folder / "frag.spv"
                flags = "--share-uniforms", "--verify"
                tools.run("BURIN", "link", *flags, *stages, "-o", folder / "linked")
                tools.validate(folder / "linked/frag.spv")
                text = tools.disassemble(folder / "linked/frag.spv")
                self.assertNotIn("OpTypePointer Input", text)
                self.assertEqual(re.findall(r"OpLoad %(\w+)", text), loaded)


if __name__ == "__main__":
    unittest.main()
