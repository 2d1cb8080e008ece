"""Two random shaders that share the code behind an invariant position still share it after burin.

The second of each pair also uses that code's values, repeats its expressions as `precise` or with
their operands swapped, and adds work to its branches and loops.
"""

import functools
import random
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import tools

PAIRS = 40
DEPTH = 30  # How far back a position is followed; a loop leads back for ever.

HEAD = """#version 450
layout(binding = 0) uniform Block { mat4 m; vec4 rows[8]; };
layout(location = 0) in vec4 p;
layout(location = 1) in vec4 q;
layout(location = 0) out vec4 extra;
QUALIFIER
void main() {
vec4 sum = vec4(0);
"""

FORMULAS = (
    "{a} * {b}",
    "{a} * {b} + {c}",
    "{a} + -{b}",
    "-{a} * -{b}",
    "{a} * vec4({b}.x)",
    "({a} * {b}).xxyy",
    "{a} * 1.0 + 0.0",
    "m * {a}",
    "transpose(m) * {a}",
    "mix({a} * {c}, {b} * {c}, greaterThan({a}, {b}))",
    "vec4({a}.w > 0.0 ? {b}.x : {c}.y)",
    "vec4(dot(-{a}, {b}), {c}.yzw)",
    "min(max({a}, 0.0), 1.0)",
    "rows[int({a}.x) * 2]",
    "vec4({a}.x < {b}.x || {a}.x < {c}.x)",
)


def pair(seed):
    """The lines that both shaders have, and with them those that only the second has."""
    dice = random.Random(seed)
    values, lines = ["p", "q"], []

    def formula(among):
        text = dice.choice(FORMULAS)
        return text, {name: dice.choice(among[-4:]) for name in "abc"}

    def add_extras(text, operands):
        swapped = operands | {"a": operands["b"], "b": operands["a"]}
        choices = [
            f"sum += {dice.choice(values)};",
            f"sum += {text.format(**operands)};",
            f"sum += {text.format(**swapped)};",
            f"sum += {operands['a']} * {operands['c']};",
            "sum += vec4(isnan(sum)) + float(int(sum.x) << 2);",
            "sum = sin(sum) * cos(sum) + exp(sum);",
        ]
        # glslang itself would spread `precise` back to a shared variable.
        if set(operands.values()) <= {"p", "q"}:
            choices += 3 * [f"{{ precise vec4 t = {text.format(**operands)}; sum += t; }}"]
        lines.extend((line, False) for line in dice.sample(choices, dice.randrange(3)))

    for index in range(dice.randrange(2, 8)):
        text, operands = formula(values)
        name, shape = f"v{index}", dice.randrange(6)
        add_extras(text, operands)
        if shape > 2:
            lines.append((f"vec4 {name} = {text.format(**operands)};", True))
        else:
            opener = ("if (p.x > 0.5)", "if (q.y > 0.5)", "for (int i = 0; i < 2; i++)")[shape]
            lines.append((f"vec4 {name} = {values[-1]}; {opener} {{", True))
            lines.append((f"{name}.x += ({text.format(**operands)}).y;", True))
            add_extras(text, operands)
            lines.append(("}", True))
        values.append(name)
    add_extras(text, operands)
    lanes = dice.choice(["xyzw", "xyxy", "xxxx"])
    lines.append((f"gl_Position = {values[-1]}.{lanes}; extra = sum; }}", True))
    return [line for line, is_shared in lines if is_shared], [line for line, _ in lines]


class Position:
    """Hashes the arithmetic behind each component, looking through whatever only moves values."""

    def __init__(self, module):
        self.code, self.exact, stores = {}, set(), []
        for words in map(str.split, tools.disassemble(module, "--no-header").splitlines()):
            if words[1:2] == ["="]:
                self.code[words[0]] = words[2:]
            elif words[-1] == "NoContraction":
                self.exact.add(words[1])
            elif words[0] == "OpStore" and words[1] != "%extra":
                stores.append(words[2])
        self.hash = functools.cache(self.hash)
        self.components = [self.hash(stores[-1], lane, DEPTH) for lane in range(4)]

    def size(self, value):
        kind = self.code[self.code[value][1]]
        return int(kind[2]) if kind[0] in ("OpTypeVector", "OpTypeMatrix") else 1

    def origins(self, value, lane, seen):
        """The components that moves and phis may bring here."""
        if (value, lane) in seen:
            return []
        seen.add((value, lane))
        op, _, *operands = self.code[value]
        if op in ("OpCompositeConstruct", "OpConstantComposite", "OpVectorShuffle"):
            shuffles = op == "OpVectorShuffle"
            parts = operands[:2] if shuffles else operands
            places = [(part, i) for part in parts for i in range(self.size(part))]
            sources = [places[int(operands[2 + lane]) if shuffles else lane]]
        elif op == "OpCompositeExtract":
            sources = [(operands[0], int(operands[1]))]
        elif op == "OpCompositeInsert":
            sources = [(operands[0], 0) if lane == int(operands[2]) else (operands[1], lane)]
        elif op == "OpPhi":
            sources = [(source, lane) for source in operands[::2]]
        else:
            return [(value, lane)]
        return [origin for source in sources for origin in self.origins(*source, seen)]

    def place(self, pointer, depth):
        if self.code[pointer][0] == "OpVariable":
            return (pointer if pointer in ("%p", "%q") else "block",)
        _, _, base, *indices = self.code[pointer]
        return self.place(base, depth) + tuple(self.hash(index, 0, depth) for index in indices)

    def hash(self, value, lane, depth):
        found = {self.computed(*origin, depth) for origin in self.origins(value, lane, set())}
        return hash(frozenset(found)) if len(found) > 1 else found.pop()

    def computed(self, value, lane, depth):
        op, kind, *operands = self.code[value]
        if op == "OpConstant":
            return hash(operands[0])
        if op == "OpLoad":
            component = (hash(str(lane)),) if self.size(value) > 1 else ()
            return hash(self.place(operands[0], depth) + component)
        if not depth:
            return 0
        name, operands = (operands[1], operands[2:]) if op == "OpExtInst" else (op, operands)
        mixes = "Matrix" in op or op in ("OpDot", "OpTranspose")
        sources = [
            self.hash(source, i, depth - (op != "OpSelect"))
            for source in operands
            for i in (range(self.size(source)) if mixes else [lane % self.size(source)])
        ]
        # A choice between two copies of one computation is no computation.
        if op == "OpSelect" and sources[1] == sources[2]:
            return sources[1]
        return hash((name, kind, lane, value in self.exact, *sources))


class Invariance(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def differing_seeds(self, qualifier, pairs):
        before, after = self.scratch / "before", self.scratch / "after"
        before.mkdir()
        for seed in range(pairs):
            for side, lines in enumerate(pair(seed)):
                source = (HEAD.replace("QUALIFIER", qualifier) + "\n".join(lines)).encode()
                module = before / f"{seed}-{side}.spv"
                tools.run("GLSLANG", "-V", "--stdin", "-S", "vert", "-o", module, stdin=source)
        tools.optimise("-O", before, after)
        return [
            seed
            for seed in range(pairs)
            if Position(after / f"{seed}-0.spv").components
            != Position(after / f"{seed}-1.spv").components
        ]

    def test_an_invariant_position_compiles_alike(self):
        self.assertEqual(self.differing_seeds("invariant gl_Position;", PAIRS), [])

    def test_another_need_not(self):
        self.assertTrue(self.differing_seeds("", PAIRS // 4))

    def test_lowered_code_keeps_no_contraction(self):
        text = """entry_point Vertex, @main, "main", @in, @out
            @in: ptr<Input, f64> = var [Location(0)]
            @out: ptr<Output, f64> = var [Location(0), Invariant]
            func @main() {
              %x = load @in
              %y = round_even %x
              store @out, %y
            }
            """
        target = self.scratch / "target.json"
        target.write_text('{"burin_target": 1, "lacks_float64": ["round"]}')
        lowered = self.scratch / "lowered.spv"
        tools.run("BURIN", "lower", f"--target={target}", "-", "-o", lowered, stdin=text.encode())
        self.assertIn("NoContraction", tools.disassemble(lowered))


if __name__ == "__main__":
    unittest.main()
