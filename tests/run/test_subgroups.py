"""lower-subgroups gives what lavapipe's own subgroup operations give, in every form and type.

Each shader runs two subgroups, with several sets of active invocations. Lavapipe has no clusters,
rotation or quad votes, so for those the reference is its reduction inside a branch for each
cluster, and its plain shuffle. The interpreter then checks the sizes that lavapipe lacks.
"""

import random
import re
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import driver
import tools

INVOCATIONS = SLOTS = 16
ACTIVE = (0xB6FF, 0x805A)
ALL = (
    "masks+ballot-bits+elect+votes+all-equal+broadcasts+relative+rotate+quads+quad-votes+"
    "reductions+sum-scans+inclusive+scans+clusters+booleans+vectors+narrow+wide+ids"
)
DIRECT3D = "masks+ballot-bits+relative+rotate+quad-votes+inclusive+scans+clusters+booleans+ids"
EXTENSIONS = [
    *(f"GL_KHR_shader_subgroup_{name}" for name in ("vote", "ballot", "shuffle", "arithmetic")),
    *(f"GL_KHR_shader_subgroup_{name}" for name in ("shuffle_relative", "clustered", "quad")),
    *(f"GL_EXT_shader_subgroup_extended_types_{t}" for t in ("int8", "int16", "int64", "float16")),
    "GL_EXT_shader_explicit_arithmetic_types",
]

# A value of each type from the word `w`, and a word from the result `r`. Sums and products of the
# floats are exact in any order.
SMALL = "(float(1u << (w & 1u)) * ((w & 2u) != 0u ? -1.0 : 1.0))"
WIDE = "(uint64_t(w) * 0x10000f001ul)"
FOLDED = "uint(r) + 3u * uint(r >> 32)"
TYPES = {
    "uint": ("w", "r"),
    "int": ("int(w)", "uint(r)"),
    "float": (SMALL, "floatBitsToUint(r)"),
    "bool": ("((w & 12u) != 0u)", "uint(r)"),
    "ivec2": ("ivec2(w, w >> 3)", "uint(r.x + 3 * r.y)"),
    "bvec2": ("bvec2(w & 5u, w & 8u)", "uint(r.x) + 2u * uint(r.y)"),
    "uint8_t": ("uint8_t(w)", "uint(r)"),
    "int16_t": ("int16_t(w)", "uint(r)"),
    "float16_t": (f"float16_t({SMALL})", "floatBitsToUint(float(r))"),
    "uint64_t": (WIDE, FOLDED),
    "int64_t": (f"int64_t({WIDE})", FOLDED),
    "double": (f"double({SMALL})", "floatBitsToUint(float(r))"),
}


def add(kind, expression, source="lane"):
    """Folds a result into the slot's word, unless it was read from an inactive invocation."""
    word = TYPES[kind][1]
    return f"{{ {kind} r = {expression}; h = h * 31u + (is_on(on, {source}) ? {word} : 0u); }}"


def by_clusters(kind, name, value, size):
    """The operation on a cluster, with lavapipe's reduction."""
    return (
        f"{{ {kind} c; for (uint k = 0u; k < gl_SubgroupSize; k += {size}u) "
        f"if (lane - k < {size}u) c = subgroup{name}({value}); {add(kind, 'c')} }}"
    )


def scans(kind, is_reference):
    names = [] if kind.startswith("b") else ["Add", "Mul", "Min", "Max"]
    names += [] if kind.startswith(("float", "double")) else ["And", "Or", "Xor"]
    for name in names:
        forms = [add(kind, f"subgroup{form}{name}(x)") for form in ("", "Inclusive", "Exclusive")]
        if is_reference:
            forms += [by_clusters(kind, name, "x", size) for size in (1, 4)]
        else:
            forms += [add(kind, f"subgroupClustered{name}(x, {size})") for size in (1, 4)]
        yield " ".join(forms)


def moves(kind):
    yield add(kind, "subgroupBroadcast(x, 2u)", "2u") + add(kind, "subgroupBroadcastFirst(x)")
    yield add(kind, "subgroupShuffle(x, w >> 30)", "w >> 30")
    yield add(kind, "subgroupShuffleXor(x, 3u)", "lane ^ 3u")
    yield add(kind, "subgroupShuffleUp(x, 1u)", "lane - 1u")
    yield add(kind, "subgroupShuffleDown(x, 2u)", "lane + 2u")
    yield add(kind, "subgroupQuadBroadcast(x, 1u)", "lane & ~3u | 1u")
    yield " ".join(
        add(kind, f"subgroupQuadSwap{way}(x)", f"lane ^ {mask}u")
        for mask, way in enumerate(("Horizontal", "Vertical", "Diagonal"), 1)
    )
    yield add("bool", "subgroupAllEqual(x)") + add(
        "bool", "subgroupAllEqual(subgroupBroadcastFirst(x))"
    )


def ballots():
    given = "uvec4(source[0] | 1u, w, w, w)"
    for mask in ("Eq", "Ge", "Gt", "Le", "Lt"):
        yield add("uint", f"gl_Subgroup{mask}Mask.x & (1u << gl_SubgroupSize) - 1u")
    yield add("bool", "subgroupElect()")
    yield add("bool", "subgroupAll((w & 31u) != 0u)") + add("bool", "subgroupAny((w & 7u) == 0u)")
    yield add("uint", "subgroupBallot((w & 1u) != 0u).x") + add("uint", "on.y")
    yield add("bool", "subgroupInverseBallot(subgroupBallot((w & 4u) != 0u))")
    yield add("bool", f"subgroupBallotBitExtract({given}, w >> 30)")
    for form in ("", "Inclusive", "Exclusive"):
        yield add("uint", f"subgroupBallot{form}BitCount(on)")
    yield add("uint", "subgroupBallotFindLSB(on)") + add("uint", "subgroupBallotFindMSB(on)")
    yield add("uint", "gl_SubgroupID") + add("uint", "gl_NumSubgroups")


def newer_forms(is_reference):
    """glslang cannot write these, so other instructions stand in for them: see `as_newer_forms`."""
    for delta, size in ((3, "gl_SubgroupSize"), (1, "4u")):
        source = f"lane & ~({size} - 1u) | lane + {delta}u & {size} - 1u"
        moved = (
            f"subgroupShuffle(x, {source})" if is_reference else f"subgroupShuffleUp(x, {delta}u)"
        )
        yield add("uint", moved, source)
    for name, test in (("All", "(w & 3u) != 0u"), ("Any", "(w & 3u) == 0u")):
        yield (
            by_clusters("bool", name, test, 4)
            if is_reference
            else add("bool", f"subgroup{name}({test})")
        )


def as_newer_forms(text):
    text = re.sub(
        r"subgroup_shuffle_up (.*, 1u?)$", r"subgroup_rotate_khr \1, 4u", text, flags=re.M
    )
    text = text.replace("subgroup_shuffle_up", "subgroup_rotate_khr")
    return re.sub(r"subgroup_(all|any) 3u?, ", r"subgroup_quad_\1_khr ", text)


def glsl(kind, slots, sides=f"local_size_x = {INVOCATIONS}"):
    slots = list(slots)
    assert len(slots) <= SLOTS
    return "\n".join(
        [
            "#version 450",
            *(f"#extension {name} : require" for name in EXTENSIONS),
            f"layout({sides}) in;",
            "layout(binding = 0) readonly buffer Source { uint source[256]; };",
            "layout(binding = 1) buffer Result { uint result[256]; };",
            "bool is_on(uvec4 on, uint lane) { return lane < gl_SubgroupSize && "
            "(on[lane >> 5 & 3u] >> (lane & 31u) & 1u) != 0u; }",
            "void main() {",
            "uint i = gl_LocalInvocationIndex, lane = gl_SubgroupInvocationID, w = source[i], h;",
            f"if ((source[{INVOCATIONS}] >> i & 1u) != 0u) {{",
            f"uvec4 on = subgroupBallot(true); {kind} x = {TYPES[kind][0]};",
            *(f"h = 1u; {code} result[i * {SLOTS} + {n}] = h;" for n, code in enumerate(slots)),
            "} }",
        ]
    )


class Subgroups(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        size = cls.compiled(glsl("uint", ["h = gl_SubgroupSize;"]))
        cls.size = cls.results(size)[0][0]

    @classmethod
    def compiled(cls, source):
        (cls.folder / "a.comp").write_text(source)
        tools.run("GLSLANG", "--target-env", "vulkan1.1", "a.comp", "-o", "a.spv", cwd=cls.folder)
        return (cls.folder / "a.spv").read_bytes()

    @staticmethod
    def results(shader, active_sets=ACTIVE):
        dice = random.Random(1)
        words = [dice.getrandbits(32) for _ in range(INVOCATIONS)]
        return driver.run([driver.Job(shader, [*words, active], []) for active in active_sets])

    def lowered(self, shader, options):
        source, output = self.folder / "in", self.folder / "out.spv"
        source.write_bytes(shader)
        passes = f"--passes=inline,simplify,lower-subgroups({options}),sweep"
        tools.run("BURIN", "opt", passes, source, "-o", output)
        return output

    def check(self, reference, shader, *option_lists):
        expected = self.results(reference)
        for options in option_lists:
            with self.subTest(options=options):
                output = self.lowered(shader, options)
                tools.validate(output)
                if ALL in options:
                    left = set(re.findall(r"OpGroupNonUniform\w+", tools.disassemble(output)))
                    self.assertEqual(left, {"OpGroupNonUniformBallot", "OpGroupNonUniformShuffle"})
                results = self.results(output.read_bytes())
                differences = {
                    (f"{active:#x}", index % SLOTS)
                    for active, old, new in zip(ACTIVE, expected, results, strict=True)
                    for index in range(len(old))
                    if old[index] != new[index]
                }
                self.assertEqual(differences, set(), "active invocations, and slots")

    def pair(self, kind):
        return [
            self.compiled(glsl(kind, [*scans(kind, is_reference), *moves(kind)]))
            for is_reference in (True, False)
        ]

    def test_every_type(self):
        for kind in TYPES:
            with self.subTest(kind=kind):
                self.check(*self.pair(kind), f"lacks={ALL},size={self.size},log-steps")

    def test_any_size(self):
        for kind in ("int", "float", "bool"):
            with self.subTest(kind=kind):
                self.check(*self.pair(kind), f"lacks={ALL}", f"lacks={DIRECT3D},log-steps")

    def test_ballots(self):
        shader = self.compiled(glsl("uint", [*ballots(), add("uint", "subgroupBroadcastFirst(x)")]))
        self.check(shader, shader, f"lacks={ALL}", f"lacks={ALL},size={self.size}")

    def test_rotation_and_quad_votes(self):
        reference = self.compiled(glsl("uint", newer_forms(True)))
        self.compiled(glsl("uint", newer_forms(False)))
        text = as_newer_forms(tools.run("BURIN", "print", self.folder / "a.spv").decode())
        self.assertEqual(len(re.findall("rotate_khr|quad_a.._khr", text)), 4)
        self.check(reference, text.encode(), f"lacks={ALL}")

    def test_counted_ids(self):
        """Each subgroup has one id, and no two share it."""
        shader = self.compiled(
            glsl("uint", ["h = gl_SubgroupID;"], "local_size_x = 8, local_size_y = 2")
        )
        output = self.lowered(shader, "lacks=ids+order")
        tools.validate(output)
        self.assertNotIn("OpAtomicIAdd", tools.disassemble(self.folder / "in"))
        self.assertIn("OpAtomicIAdd", tools.disassemble(output))
        ids = self.results(output.read_bytes(), [0xFFFF])[0][::SLOTS]
        firsts = ids[:: self.size]
        self.assertEqual(ids, [first for first in firsts for _ in range(self.size)])
        self.assertEqual(sorted(firsts), list(range(len(firsts))))

    def test_other_sizes(self):
        for kind, slots in (("int", [*scans("int", False), *moves("int")]), ("uint", ballots())):
            shader = self.compiled(
                glsl(kind, slots, "local_size_x = 80")
                .replace(">> i &", ">> i % 32u &")
                .replace("(1u << gl_SubgroupSize) - 1u", "~0u")
                .replace("result[256]", "result[1280]")
            )
            for size in (4, 32, 64):
                with self.subTest(kind=kind, size=size):
                    options = f"lacks={ALL},size={size},log-steps"
                    output = self.lowered(shader, options)
                    flag = f"--subgroup-size={size}"
                    report = tools.run("BURIN", "verify", flag, self.folder / "in", output)
                    self.assertRegex(report.decode(), "^same")


if __name__ == "__main__":
    unittest.main()
