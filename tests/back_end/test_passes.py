"""Passes for machine level keep lavapipe's results, on shaders that they change."""

import random
import re
import tempfile
import unittest
from pathlib import Path

import native
from native import driver
from native import lavapipe as soak

tools = soak.tools
HEAD = """#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) readonly buffer Source { uint source[256]; };
"""
COMPUTE = (
    HEAD
    + """layout(binding = 1) buffer Result { uint result[256]; };
layout(push_constant) uniform Push { uint a, b; float c; };
layout(local_size_x = 32) in;
shared uint tile[32];
void main() { uint i = gl_LocalInvocationIndex, w = source[i]; %s }
"""
)
FRAGMENT = (
    HEAD
    + """layout(location = 0) out uvec4 colour;
float kept(float x) { if (x < 1.0) discard; return x; }
void main() { float x = gl_FragCoord.x; %s }
"""
)
VERTEX = """#version 450
void main() { gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex & 2) * 4.0 - 1.0, 0, 1); }
"""


class Passes(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        dice = random.Random(1)
        self.words = [dice.getrandbits(31) for _ in range(driver.BUFFER_WORDS)]

    def compiled(self, source, stage="comp"):
        path = self.folder / f"a.{stage}"
        path.write_text(source)
        tools.run("GLSLANG", "--target-env", "vulkan1.1", path, "-o", f"{path}.spv")
        return Path(f"{path}.spv")

    def check(self, name, module, before="inline,simplify,sweep", vertex=b""):
        outputs = [self.folder / "before.spv", self.folder / "after.spv"]
        for passes, output in zip((before, f"{before},{name}"), outputs, strict=True):
            tools.optimise(f"--passes={passes}", module, output)
        tools.validate(outputs[1])
        self.assertNotEqual(outputs[0].read_bytes(), outputs[1].read_bytes())
        jobs = [
            driver.Job(path.read_bytes(), self.words, [], vertex) for path in (module, outputs[1])
        ]
        old, new = driver.run(jobs)
        self.assertGreater(len(set(old)), 2)
        self.assertEqual(new, old)

    def test_uniform_scans(self):
        operands = {"Add": ("a", "1.5"), "Xor": ("a", "a > 1u"), "Min": ("a", "2.0"), "And": ("a",)}
        stores = [
            f"h = h * 31u + uint(min(float(subgroup{form}{name}({value})), 1e6)) + "
            f"uint(subgroup{form}{name}(a));"
            for name, values in operands.items()
            for value in values
            for form in ("", "Inclusive", "Exclusive")
        ]
        body = f"if ((w & 3u) != 0u) {{ uint h = 1u; {' '.join(stores)} result[i] = h; }}"
        self.check("opt-uniform-subgroup", self.compiled(COMPUTE % body))

    def test_uniform_atomics(self):
        """Lavapipe runs a subgroup's atomics in the order of its invocations."""
        calls = [
            f"result[{32 * n + 32} + i] = atomic{name}(result[{n}], {value});"
            for n, (name, value) in enumerate(
                (("Add", "w"), ("Add", "3u"), ("Max", "w"), ("Xor", "a"), ("Or", "1u << i"))
            )
        ]
        body = f"if ((w & 3u) != 0u) {{ {' '.join(calls)} atomicAdd(result[9], w); }}"
        self.check("opt-uniform-subgroup", self.compiled(COMPUTE % body))

    def test_barriers(self):
        body = "tile[i] = w; memoryBarrier(); barrier(); barrier(); result[i] = tile[31u - i];"
        self.check("opt-barriers", self.compiled(COMPUTE % body))

    def test_narrow_phis(self):
        body = """float x = 1.5; int n = -3;
        for (uint k = 0u; k < (w & 7u); k++) {
            x = float(float16_t(x * 1.37)); if ((w >> k & 8u) != 0u) n = int(int16_t(n * w));
        }
        result[i] = floatBitsToUint(x); result[32u + i] = n;"""
        self.check("narrow-phis", self.compiled(COMPUTE % body))

    def test_code_motion(self):
        body = """uint late = w * w + 7u, h = 0u;
        for (uint k = 0u; k < (w & 7u); k++) h = h * 3u + (w ^ i * 5u);
        if ((w & 8u) != 0u) h += late;
        result[i] = h;"""
        self.check("global-code-motion", self.compiled(COMPUTE % body))

    def test_bools(self):
        body = """bvec2 v = bvec2(w & 1u, w & 2u); bool on = (w & 4u) != 0u; uint h = 0u;
        for (uint k = 0u; k < 4u; k++) {
            on = on != any(v) || all(not(v)) && subgroupAnd(on) == v.x;
            v = on ? v.yx : bvec2(true, !v.x); h = h * 8u + uint(on) + 2u * uint(v.y);
        }
        result[i] = h;"""
        for to in ("int32", "float"):
            self.check(f"lower-bools(to={to})", self.compiled(COMPUTE % body))

    def test_terminate(self):
        """The loop would never end in the column that is discarded."""
        vertex = self.compiled(VERTEX, "vert").read_bytes()
        for body in (
            "uint n = 0u; for (float y = floor(kept(x)); y < 99.0; y *= 2.0) n++; "
            "colour = uvec4(n);",
            "if (gl_FragCoord.y < 2.0) discard; colour = uvec4(x + dFdx(x * x));",
        ):
            module = self.compiled(FRAGMENT % body, "frag")
            self.check("lower-terminate", module, "simplify,sweep", vertex)

    def test_preamble(self):
        """The example back end has no preamble, so scratch memory stands in for its storage."""
        body = "result[i] = w + (a * b ^ a >> 3); if (i < 9u) result[32u + i] = w * (a - 7u * b);"
        module = self.compiled(COMPUTE % body)
        lowered = self.folder / "lowered.bir"
        tools.run("BURIN", "lower", "--target=scalar", module, "-o", lowered)
        text = tools.run("BURIN", "print", "--passes=extract-preamble,dce", lowered).decode()
        self.assertEqual(text.count("load_preamble"), 2)
        text = text.replace("preamble_size", "scratch_size").replace(
            "store_preamble", "store_scratch 0u,"
        )
        text = re.sub(
            r"load_preamble( ?)", lambda found: "load_scratch 0u" + ", " * len(found[1]), text
        )
        text = re.sub(r"_scratch 0u.*", r"\g<0>, align=4", text)
        expected = driver.run([driver.Job(module.read_bytes(), self.words, [])])[0]
        job = driver.Job(text.encode(), self.words, [])
        self.assertEqual(native.Native(self.folder).run(job), expected)


if __name__ == "__main__":
    unittest.main()
