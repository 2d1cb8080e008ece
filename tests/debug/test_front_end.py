"""What glslang's debug info becomes, and that its cost stays in proportion."""

import functools
import re
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "run"))

import spirv
import tools
from listing import Listing
from spirv import Op

SOURCE = Path(__file__).with_name("stepped.comp").read_text()
# Of a DebugLocalVariable, a DebugValue and a DebugInlinedAt, in a listing.
FIRST = 3


def line_of(text):
    (found,) = [at for at, line in enumerate(SOURCE.splitlines(), 1) if text in line]
    return found


@functools.cache
def compiled(source, *flags):
    with tempfile.TemporaryDirectory() as folder:
        shader, module = Path(folder, "shader.comp"), Path(folder, "shader.spv")
        shader.write_text(source)
        tools.run("GLSLANG", "--target-env", "vulkan1.1", *flags, shader, "-o", module)
        return module.read_bytes()


def optimised(module, *flags):
    return tools.run("BURIN", "opt", *flags, "-", "-o", "-", stdin=module)


def code_of(module):
    instructions = list(spirv.instructions(module))
    return instructions[[op for op, _ in instructions].index(Op.Function) :]


def calls_in_a_row(count):
    """Each call is inlined, and declares the same variable again."""
    calls = "bump(v); if (data[v] > 3) v++;" * count
    return f"""#version 450
        layout(binding = 0) buffer Data {{ uint data[]; }};
        uint v;
        void bump(inout uint n) {{ n += data[n]; }}
        void main() {{ v = 1; {calls} data[0] = v; }}"""


GATHERING = """#version 450
    struct Inner { vec3 n; float k[2]; };
    struct Outer { Inner inner; vec4 p; mat2 m; };
    struct Light { vec4 colour; vec3 way; };
    layout(binding = 0) buffer Data { vec4 p, first, second; vec3 n; float g; int count; };
    vec4 scale(Inner a, inout vec4 q) { q.xy = a.n.xy * a.k[0]; return q * a.k[1]; }
    void main() { %s }"""
# Every part of every variable is used.
GATHERED = {
    "member": """Light l; l.way = n; l.colour = p;
        l.colour.xyz += g * l.way;
        first = l.colour;""",
    "array": """vec4 a[2]; a[0] = p; a[1] = a[0] * g;
        a[1].xy += n.xy;
        a[0].zw = n.yz * 2;
        first = a[0]; second = a[1];""",
    "nested": """Outer s = Outer(Inner(n, float[](g, g * 2)), p, mat2(p.xy * 2, p.zw * 3));
        first = s.p * s.inner.k[0] + s.inner.k[1];
        second = vec4(normalize(s.inner.n), determinant(s.m));""",
    "parts": "vec4 c; c.rgb = n * g; c.a = g * 2; first = c;",
    "parameter": """vec4 q = p;
        first = scale(Inner(n, float[](g, g * 2)), q);
        second = q;""",
    "branch and loop": """vec4 q = p;
        if (g > 0)
            q.xyz = cross(n, q.xyz);
        for (int i = 0; i < count; i++)
            q.zw += n.xy * q.xy;
        first = q;""",
    "swizzle": "vec4 q = p; vec2 uv = q.zy; first = vec4(uv, g, 1.0); second = q;",
    "cast": "uint u = uint(count);\ncount = int(u * 3u + 1u);",
}


class FrontEnd(unittest.TestCase):
    def listing(self, module):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "module.spv"
        path.write_bytes(module)
        tools.validate(path)
        return Listing(path)

    def setUp(self):
        self.result = self.listing(optimised(compiled(SOURCE, "-gVS")))

    def operand(self, instruction, index):
        return self.result.definitions[instruction.operands[FIRST + index]]

    def debug(self, name):
        return [each for each in self.result.all("OpExtInst") if each.operands[2] == name]

    def values_of(self, name, binding="DebugValue"):
        """The operations that give the variable its values, each with the part that it gives."""
        return {
            (self.operand(each, 1).op, *(self.number(word) for word in each.operands[FIRST + 3 :]))
            for each in self.debug(binding)
            if self.operand(self.operand(each, 0), 0).operands == [f'"{name}"']
        }

    def number(self, word):
        return int(self.result.definitions[word].operands[1])

    def test_the_code_is_the_same_with_each_kind_of_debug_info(self):
        for level in ("-O", "-Os"):
            plain = optimised(compiled(SOURCE), level, "--strip-debug")
            for flag in ("-g", "-gV", "-gVS"):
                with self.subTest(level=level, flag=flag):
                    result = optimised(compiled(SOURCE, flag), level)
                    self.listing(result)
                    self.assertEqual(optimised(result, "--passes=strip-debug"), plain)

    def test_promoted_variables_have_values(self):
        self.assertFalse(self.debug("DebugDeclare"))
        self.assertEqual(self.values_of("trip"), {("OpConstant",), ("OpPhi",), ("OpIAdd",)})
        self.assertEqual(self.values_of("product"), {("OpIMul",)})
        self.assertEqual(self.values_of("base"), {("OpPhi",)})

    def test_a_private_variable_becomes_a_local_one(self):
        self.assertEqual(self.values_of("total"), {("OpConstant",), ("OpPhi",), ("OpIAdd",)})

    def test_split_variables_have_values_for_their_parts(self):
        self.assertIn(("OpIAdd", 0), self.values_of("pair"))
        self.assertIn(("OpLoad", 1, 0), self.values_of("sums"))

    def test_each_level_of_a_nested_variable_is_split_and_described(self):
        body = """Outer s;
            s.inner.k[1] = g * 2; s.inner.n = -n; s.m[1] = p.xy + p.zw;
            first = vec4(s.inner.n, s.inner.k[1]); second.xy = s.m[1];"""
        module = compiled(GATHERING % body, "-gV")
        self.result = self.listing(optimised(module, "--passes=split-vars"))
        self.assertEqual(
            self.values_of("s", "DebugDeclare"),
            {("OpVariable", 0, 0), ("OpVariable", 0, 1, 1), ("OpVariable", 2, 1)},
        )
        self.result = self.listing(optimised(module))
        self.assertEqual(
            self.values_of("s"), {("OpFNegate", 0, 0), ("OpFMul", 0, 1, 1), ("OpFAdd", 2, 1)}
        )

    def test_a_value_that_is_gone_is_unknown(self):
        self.assertEqual(self.values_of("unused"), {("OpUndef",)})

    def test_what_is_used_is_never_unknown(self):
        for name, body in GATHERED.items():
            with self.subTest(name):
                result = optimised(compiled(GATHERING % body, "-gV"))
                self.result = self.listing(result)
                bound = {self.operand(each, 1).op for each in self.debug("DebugValue")}
                self.assertTrue(bound)
                self.assertNotIn("OpUndef", bound)
                plain = optimised(compiled(GATHERING % body), "--strip-debug")
                self.assertEqual(code_of(optimised(result, "--passes=strip-debug")), code_of(plain))

    def test_a_variable_follows_a_load_that_a_variant_sinks(self):
        source = """#version 450
            layout(binding = 0) uniform Given { uint first, second; bool wanted; };
            layout(binding = 1) buffer Data { uint data[]; };
            void main() {
                uint kept = first, changed = second, earlier = changed;
                changed = 7;
                if (wanted)
                    data[kept] = earlier + changed;
            }"""
        self.result = self.listing(optimised(compiled(source, "-gV"), "--freeze"))
        self.assertIn(("OpLoad",), self.values_of("kept"))
        self.assertNotIn(("OpLoad",), self.values_of("changed"))

    def test_a_part_that_is_gone_hides_no_other(self):
        body = """vec4 q = p; first = q;
            q.y = sqrt(g);
            second = q.xzwx;
            q.z = n.x;
            second += q.zzxw;"""
        self.result = self.listing(optimised(compiled(GATHERING % body, "-gV")))
        unknown = {each[1:] for each in self.values_of("q") if each[0] == "OpUndef"}
        self.assertEqual(unknown, {(1,)})

    def test_a_loop_shows_the_components_that_it_carries(self):
        body = """vec4 q = p;
            for (int i = 0; i < count; i++)
                q.x += q.z;
            q.y = g;
            first = q;"""
        self.result = self.listing(optimised(compiled(GATHERING % body, "-gV")))
        self.assertIn(("OpPhi",), self.values_of("q"))
        self.assertNotIn(("OpUndef",), self.values_of("q"))

    def test_each_call_has_its_chain(self):
        def chain(site):
            outer = chain(self.operand(site, 2)) if len(site.operands) > FIRST + 2 else ()
            return self.number(site.operands[FIRST]), *outer

        scopes = [each for each in self.debug("DebugScope") if len(each.operands) > FIRST + 1]
        in_loop = line_of("accumulate(sums")
        self.assertEqual(
            {chain(self.operand(scope, 1)) for scope in scopes},
            {(in_loop,), (line_of("square(amount)"), in_loop), (line_of("square(total)"),)},
        )

    def test_printing_keeps_its_order_and_its_values(self):
        for flags in (["-O"], ["-Os", "--strip-debug"]):
            result = self.listing(optimised(compiled(SOURCE, "-gVS"), *flags))
            printed = [
                [result.definitions[word] for word in each.operands[FIRST:]]
                for each in result.all("OpExtInst")
                if "DebugPrintf" in result.definitions[each.operands[1]].operands[0]
            ]
            self.assertEqual(
                [(" ".join(text.operands), *(each.op for each in rest)) for text, *rest in printed],
                [('"square of %u is %u"', "OpPhi", "OpIMul")] * 2 + [('"done"',)],
            )

    def test_text_keeps_it_all(self):
        module = compiled(SOURCE, "-gVS")
        text = optimised(module, "--emit=text")
        self.assertEqual(optimised(text, "--passes="), optimised(module))

    def test_it_grows_as_the_code_does(self):
        small, large = (len(optimised(compiled(calls_in_a_row(n), "-gV"))) for n in (50, 400))
        self.assertLess(large, 8 * small)

    def test_missing_operands_do_no_harm(self):
        """Each kind of debug instruction is cut short in turn, to each length."""
        module = compiled(SOURCE, "-gV")
        header = spirv.to_words(module)[: spirv.HEADER_WORDS]
        instructions = list(spirv.instructions(module))
        shapes = {(words[3], len(words)) for op, words in instructions if op == Op.ExtInst}
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        cuts = {(kind, kept) for kind, length in shapes for kept in range(4, length)}
        for kind, kept in cuts:
            words = list(header)
            for op, operands in instructions:
                is_cut = op == Op.ExtInst and operands[3] == kind
                words += spirv.encode(op, *operands[: kept if is_cut else None])
            (folder / f"{kind}-{kept}.spv").write_bytes(spirv.to_bytes(words))
        try:
            tools.optimise("-O", folder, folder)
        except tools.ToolError as error:
            self.assertRegex(str(error), r"\nexit 1 from ")
            self.assertFalse(re.search("a bug in burin|Sanitizer", str(error)), error)


if __name__ == "__main__":
    unittest.main()
