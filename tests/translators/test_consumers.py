"""What a consumer with fewer operations than SPIR-V took before burin, it takes afterwards."""

import json
import re
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import tools

HEAD = """#version 310 es
precision highp float;
precision highp int;
layout(binding = 0) uniform Block { vec4 rows[8]; int n; float t; };
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 pixel;
"""

REVERSAL = """
uint b = uint(n);
b = (b << 16u) | (b >> 16u);
b = ((b & 0x55555555u) << 1u) | ((b & 0xAAAAAAAAu) >> 1u);
b = ((b & 0x33333333u) << 2u) | ((b & 0xCCCCCCCCu) >> 2u);
b = ((b & 0x0F0F0F0Fu) << 4u) | ((b & 0xF0F0F0F0u) >> 4u);
b = ((b & 0x00FF00FFu) << 8u) | ((b & 0xFF00FF00u) >> 8u);
pixel = vec4(float(b));
"""

ESSL_100 = {
    "products": "int i = int(v.x); pixel = rows[i * 2] * float(-1 - i);",
    "bounds": """int i = int(v.x);
        pixel = vec4(i < n ? i : n, i < 0 ? -i : i, i >= 0 && i < 8, i == 0 && n == 0);""",
    "empty case": """vec4 r = v;
        switch (n) { case 0: break; case 1: r = sin(r); break; default: r = cos(r); } pixel = r;""",
    "chosen table": """float w[2];
        if (t > 0.0) { w[0] = v.x; w[1] = v.y; } else { w[0] = v.z; w[1] = 1.0; }
        pixel = vec4(0); for (int i = 0; i < 2; i++) pixel += w[i];""",
    "table": """float w[3]; w[0] = 0.25; w[1] = 0.5; w[2] = 0.25; pixel = vec4(0);
        for (int i = 0; i < 3; i++) pixel += w[i] * sin(rows[i] * v + pixel);""",
}

SIGNS = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Block { uint u[8]; int i[8]; float f[8]; int64_t wide[4]; };
void main() {
    f[0] = float(int(u[1])) + float(uint(i[1]));
    u[0] = uint(max(int(u[1]), int(u[2]))) + uint(int(u[1]) / int(u[2])) + uint(int(u[3]) >> 2);
    i[0] = int(uint(i[1]) >> 3) + int(min(uint(i[2]), u[4])) + (i[3] >= 0 && i[3] < 5 ? 1 : 7);
    u[5] = 0u - u[6];
    i[4] = (i[5] & 255) / 4 + int(int16_t(u[7]) / int16_t(i[6]));
    wide[0] = max(wide[1] >> i[7], wide[2]) / wide[3];
}
"""
SIGNED = r"ConvertSToF|S(Div|Rem|Mod|Min|Max|Clamp|Abs|Negate|Less\w+|Greater\w+)|\w+Arithmetic"
UNSIGNED = r"ConvertUToF|U(Div|Mod|Min|Max|Clamp|Less\w+|Greater\w+)|ShiftRightLogical"


def mismatches(listing):
    """The instructions whose result or first operand has the other signedness."""
    is_signed, found = {}, []
    for line in listing.splitlines():
        name, *words = line.replace("OpExtInst ", "").split()
        if len(words) < 3 or words[0] != "=":
            continue
        if words[1].startswith("%"):
            words = ["=", words[3], words[1], *words[4:]]
        op, kind, *operands = words[1:]
        if op == "OpTypeInt":
            is_signed[name] = operands == ["1"]
        elif kind in is_signed and op not in ("OpTypeArray", "OpTypeStruct"):
            is_signed[name] = is_signed[kind]
        for pattern, wanted in (SIGNED, True), (UNSIGNED, False):
            if re.fullmatch(f"(Op)?({pattern})", op):
                signs = {is_signed.get(value, wanted) for value in (name, operands[0])}
                found += [line] if signs != {wanted} else []
    return found


class Consumers(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.before, self.after = self.scratch / "before.spv", self.scratch / "after.spv"

    def compile(self, stage, source):
        tools.run("GLSLANG", "-V", "--stdin", "-S", stage, "-o", self.before, stdin=source.encode())

    def check_essl(self, version, body):
        self.compile("frag", f"{HEAD}void main() {{ {body} }}")
        tools.optimise("-O", self.before, self.after)
        for module in self.before, self.after:
            text = tools.run("SPIRV_CROSS", "--es", "--version", version, module)
            tools.run("GLSLANG", "--stdin", "-S", "frag", stdin=text)

    def test_webgl_1(self):
        for name, body in ESSL_100.items():
            with self.subTest(name):
                self.check_essl(100, body)

    def test_webgl_2(self):
        self.check_essl(300, REVERSAL)

    def test_a_target_may_ask_for_every_operation(self):
        self.compile("frag", f"{HEAD}void main() {{ {REVERSAL} }}")
        target = self.scratch / "target.json"
        target.write_text(json.dumps({"burin_target": 1, "all_operations": True}))
        for name in target, "scalar":
            text = tools.run(
                "BURIN", "lower", f"--target={name}", "--emit=text", self.before, "-o", "-"
            )
            self.assertIn(b"bit_reverse", text)

    def test_signed_operations_keep_signed_operands(self):
        self.compile("comp", SIGNS)
        for command in ("opt", "-O"), ("opt", "-Os"), ("lower", "--target=portable"):
            with self.subTest(command):
                tools.run("BURIN", *command, self.before, "-o", self.after)
                tools.validate(self.after, "vulkan1.1")
                self.assertEqual(mismatches(tools.disassemble(self.after, "--raw-id")), [])

    def test_the_search_for_mismatches_finds_them(self):
        text = "func @f(%a: u32) -> f32 {\n%b = smax %a, 1\n%y: f32 = s2f %b\nreturn %y\n}\n"
        tools.run("BURIN", "opt", "--passes=", "-", "-o", self.after, stdin=text.encode())
        self.assertEqual(len(mismatches(tools.disassemble(self.after, "--raw-id"))), 2)


if __name__ == "__main__":
    unittest.main()
