"""Copies of read-only aggregates vanish under -O, however they are spelt, unless that would change
what is read. Each shader is built for SPIR-V 1.0, which copies between layouts member by member,
and for 1.6, which has OpCopyLogical."""

import re
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))

import tools

GLSL = """#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
struct Theme { vec4 shades[16]; float gain; };
struct Light { vec4 c; bool on; mat4 m; float w[3]; };
struct Nest { Theme t[2]; int k; };
layout(binding = 0) uniform U {
    Theme day, night, many[3];
    vec4 pal[8], grid[4][8];
    Light ls[6];
    Nest n;
    mat4 ms[4], mm;
    layout(row_major) mat4 rm;
    int count;
};
layout(binding = 1, std430) readonly buffer R { Theme rt, rts[]; };
layout(binding = 2, std430) buffer W { vec4 w[]; };
layout(binding = 3) uniform A { Theme t; } arr[2];
layout(buffer_reference, std430) readonly buffer BR { Theme t; };
layout(push_constant) uniform P { vec4 pc[4]; int pi; bool flag; BR br; };
layout(location = 0) flat in int i;
layout(location = 1) flat in int j;
layout(location = 2) in vec4 ins[4];
layout(location = 0) out vec4 o;
Theme g;
vec4 pick(Theme t, int at) { return t.shades[at] * t.gain; }
vec4 pick2(Theme t, int at) { return pick(t, at) + pick(t, at + 1); }
vec4 cpick(const Theme t, int at) { return t.shades[at] * t.gain; }
Theme get() { return night; }
Theme either(bool c) { if (c) return day; return night; }
vec4 at8(vec4 a[8], int k) { return a[k]; }
vec4 shade(Light l) { return l.on ? l.m * l.c * l.w[j] : vec4(0); }
void main() { %s }
"""

HLSL = """
struct Theme { float4 shades[16]; float4x4 m; float gain; };
cbuffer U : register(b0) { Theme night; float4 pal[8]; };
StructuredBuffer<Theme> themes : register(t1);
float4 pick(Theme t, int at) { return mul(t.m, t.shades[at]) * t.gain; }
float4 at8(float4 a[8], int k) { return a[k]; }
float4 main(nointerpolation int i : INDEX) : SV_Target { %s }
"""

VANISHING = (
    "o = pick(night, i);",
    "o = pick2(night, i);",
    "o = cpick(night, i);",
    "o = pick(day, i) + pick(night, j);",
    "o = pick(get(), i);",
    "o = get().shades[i];",
    "o = pick(many[j], i);",
    "o = pick(arr[pi].t, i);",
    "o = pick(arr[nonuniformEXT(j)].t, i);",
    "o = pick(n.t[j], i);",
    "Nest x = n; o = pick(x.t[j], i);",
    "Nest x = n; Nest y = x; o = y.t[j].shades[i] * y.k;",
    "Theme t; t.shades = night.shades; t.gain = 2; o = pick(t, i);",
    "Theme t = night; t.gain *= 2; o = pick(t, i);",
    "Theme t = Theme(day.shades, night.gain); o = pick(t, i);",
    "g = night; o = pick(g, i);",
    "vec4 p[8]; for (int k = 0; k < 8; k++) p[k] = pal[k]; o = p[i];",
    "vec4 p[16]; for (uint k = 0; k < 16; k++) p[k] = day.shades[k]; o = p[i];",
    "vec4 p[8]; int k = 0; do { p[k] = pal[k]; } while (++k < 8); o = at8(p, i);",
    "vec4 p[8]; for (int k = 7; k >= 0; k--) p[k] = pal[k]; o = p[i];",
    "vec4 p[4][8]; for (int a = 0; a < 4; a++) for (int k = 0; k < 8; "
    "k++) p[a][k] = grid[a][k]; o = p[j][i];",
    "vec4 p[6]; for (int k = 0; k < 6; k++) p[k] = ls[k].c; o = p[i];",
    "vec4 p[3]; p[0] = pal[0]; p[2] = pal[2]; p[1] = pal[1]; o = p[i];",
    "vec4 p[3] = vec4[](pal[0], pal[1], pal[2]); o = p[i];",
    "vec4 p[3] = vec4[](pal[4], pal[5], pal[6]); o = p[i];",
    "o = at8(grid[j], i);",
    "vec4 p[4][8] = grid; o = at8(p[j], i);",
    "Light l[6] = ls; o = l[i].on ? l[i].c : l[j].m[i];",
    "Light l[6] = ls; o = shade(l[i]);",
    "o = vec4(0); for (int k = 0; k < count; k++) o += shade(ls[k]);",
    "Theme t = night; o = vec4(0); for (int k = 0; k < count; k++) o += t.shades[k];",
    "mat4 m = mm; o = m[i];",
    "mat4 m = rm; o = m[i] * m[j][i];",
    "mat4 m[4] = ms; o = m[i] * pal[0];",
    "vec4 p[4] = pc; o = p[pi];",
    "vec4 p[4] = pc; o = vec4(0); for (int k = 0; k < count; k++) o += p[k];",
    "vec4 p[4] = ins; o = p[i];",
    "o = pick(rt, i);",
    "w[0] = pick(rts[j], i);",
    "o = pick(br.t, i);",
    "if (flag) o = pick(night, i); else o = pick(day, j);",
    "o = pick(either(flag), i);",
    "Theme t = day; if (flag) t = night; o = pick(t, i);",
    "Theme t = day; if (flag) t = night; o = t.shades[3];",
    "Theme a = day, b = night; Theme t = flag ? a : b; o = t.shades[i] * t.gain;",
    "Theme t; if (flag) t = night; else t = day; o = t.shades[i];",
    "Theme t = day; o = t.shades[i]; t = night; o += t.shades[j];",
    "vec4 p[8]; for (int k = 0; k < 8; k++) p[k] = pal[k]; Theme t = day; "
    "if (j > 3) discard; o = at8(p, i) + pick(t, j);",
    "vec4 p[4]; for (int k = 0; k < 4; k++) p[k] = day.shades[j + k]; o = p[i];",
    "vec4 p[4]; for (uint k = 0; k < 4; k++) p[k] = day.shades[k + 7]; o = p[i];",
    "vec4 p[2] = vec4[](pal[j], pal[j + 1]); o = p[i];",
    "Theme t; if (flag) t = day; else if (j > 2) t = night; else t = many[j]; o = pick(t, i);",
    "Light l; if (flag) l = ls[0]; else l = ls[j]; o = shade(l);",
)

VANISHING_HLSL = (
    "return pick(night, i);",
    "return pick(themes[i & 1], i);",
    "return at8(pal, i);",
    "Theme t = night; Theme u = t; return u.m[i] + u.shades[i];",
)

# An index that the original does not allow, a copy under a guard, or a change since the copy.
STAYING = (
    "vec4 p[4] = pc; o = p[i];",
    "vec4 p[8]; if (flag) p = pal; o = p[i];",
    "vec4 p[8]; for (int k = 0; k < count; k++) p[k] = pal[k]; o = p[i];",
    "vec4 p[8]; for (int k = 0; k < 8; k++) { if (k == j) break; p[k] = pal[k]; } o = p[i];",
    "vec4 p[8]; for (int k = 0; k < 8; k++) { p[0] = pal[3]; p[k] = pal[k]; } o = p[i];",
    "Theme t = rt; w[0] = vec4(1); o = t.shades[i];",
    "Theme t = rt; for (int k = 0; k < count; k++) w[k] = t.shades[k];",
    "vec4 p[8] = pal; for (int k = 0; k < count; k++) { o += p[k]; if (k == j) p = grid[1]; }",
    "vec4 p[8] = pal; for (int k = 0; k < count; k++) { if (k == j) p = grid[1]; o += p[k]; }",
    "vec4 p[2] = vec4[](arr[0].t.shades[0], arr[1].t.shades[0]); o = p[i];",
    "vec4 p[8] = pal; p[j] = vec4(1); o = p[i];",
    "float p[2] = float[](day.gain, night.gain); o = vec4(p[i]);",
    "Theme t = rt; memoryBarrier(); o = t.shades[i];",
    "vec4 p[8]; for (int k = 0; k < 4; k++) p[k] = pal[k]; o = p[i];",
    "vec4 p[8]; for (int k = 0; k < 8; k++) if (k < count) p[k] = pal[k]; o = p[i];",
    "vec4 p[8] = pal; p[j] = vec4(1); vec4 q[8] = p; p[i] = vec4(2); o = q[i] + p[j];",
)

COPY_MEMORY = """
$Table = array<f32, 8> [ArrayStride(16)]
$Block = struct [Block] { $Table [Offset(0)] }
@uniforms: ptr<Uniform, $Block> = var [DescriptorSet(0), Binding(0)]
func @pick(%i: u32) -> f32 {
  %first: ptr<$Table> = var
  %second: ptr<$Table> = var
  %p = deref @uniforms, 0
  copy_memory %first, %p
  copy_memory %second, %first
  %q = deref %second, %i
  %value = load %q
  return %value
}
"""


class Copies(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def optimised(self, source, environment, *flags):
        text, built, result = (self.folder / name for name in ("a.frag", "in.spv", "out.spv"))
        text.write_text(source)
        tools.run("GLSLANG", "-V", "--target-env", environment, *flags, text, "-o", built)
        tools.optimise("-O --verify", built, result)
        tools.validate(result, "vulkan1.3")
        return tools.disassemble(result)

    def each(self, template, bodies, check, *flags, newest="vulkan1.3"):
        for body in bodies:
            for environment in ("vulkan1.0", newest):
                with self.subTest(body, environment=environment):
                    check(self.optimised(template % body, environment, *flags))

    def assert_no_copy(self, listing):
        self.assertNotRegex(listing, r"OpVariable .* Function|OpLoad %(_arr|Theme|Nest|Light)")

    def test_vanishing(self):
        self.each(GLSL, VANISHING, self.assert_no_copy)

    def test_vanishing_in_hlsl(self):
        self.each(HLSL, VANISHING_HLSL, self.assert_no_copy, "-D", "-e", "main", newest="vulkan1.1")

    def assert_copy(self, listing):
        self.assertRegex(listing, "OpVariable .* Function")

    def test_staying(self):
        self.each(GLSL, STAYING, self.assert_copy)

    def test_a_copy_of_what_others_may_write_stays(self):
        for qualifier in ("coherent readonly", "volatile readonly", ""):
            template = GLSL.replace("readonly buffer R", f"{qualifier} buffer R")
            self.each(template, ["o = pick(rt, i);"], self.assert_copy)

    def test_copy_memory(self):
        source = self.folder / "copy.bir"
        source.write_text(COPY_MEMORY)
        text = tools.run("BURIN", "opt", "--emit=text", source, "-o", "-").decode()
        self.assertEqual(re.findall(r"= (deref.*|load)", text), ["deref @uniforms, 0, %i", "load"])


if __name__ == "__main__":
    unittest.main()
