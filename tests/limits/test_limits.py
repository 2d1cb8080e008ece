"""Each limit of docs/limits.md from both sides, on a 512 KB stack and under a cap on memory."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import shapes
import spirv
import tools
from spirv import Op, encode

GIB = 1 << 30
NESTING, TYPE_DEPTH, ID_BOUND = 1023, 512, 4194304
DECORATION_GROUP, GROUP_DECORATE, USER_SEMANTIC, DECORATE_STRING = 73, 74, 5635, 5632

PORTABLE_STEPS = ("text", "binary", "spirv", "-O", "-Os", "link", "portable")
# These may refuse a value that no machine could hold.
MACHINE_STEPS = ("scalar", "vec4", "dxil")
# Direct3D has no device addresses, and no shared memory in a fragment shader.
WITHOUT_DXIL = (*PORTABLE_STEPS, "scalar", "vec4")

STRUCT = "struct {{ $t{i} }}"
PAIR = "struct {{ $t{i}, $t{i} }}"


def module(bound=20, annotations=(), globals_=(), body=(), ids=(1, 2, 3, 4)):
    """A compute shader in SPIR-V. %5 is a 32-bit integer type."""
    main, void, signature, entry = ids
    instructions = [
        encode(Op.Capability, 1),
        encode(Op.MemoryModel, 0, 1),
        encode(Op.EntryPoint, 5, main, *spirv.string_words("main")),
        encode(Op.ExecutionMode, main, 17, 1, 1, 1),
        *annotations,
        encode(Op.TypeVoid, void),
        encode(Op.TypeFunction, signature, void),
        encode(Op.TypeInt, 5, 32, 0),
        *globals_,
        encode(Op.Function, void, main, 0, signature),
        encode(Op.Label, entry),
        *body,
        encode(Op.Return),
        encode(Op.FunctionEnd),
    ]
    words = [word for instruction in instructions for word in instruction]
    return spirv.to_bytes([spirv.MAGIC, 0x10300, 0, bound, 0, *words])


def nested_selections(depth):
    constants = [encode(Op.TypeBool, 6), encode(Op.ConstantTrue, 6, 7)]
    body = []
    for merge in range(10, 10 + 2 * depth, 2):
        body += [encode(Op.SelectionMerge, merge, 0)]
        body += [encode(Op.BranchConditional, 7, merge + 1, merge), encode(Op.Label, merge + 1)]
    for merge in reversed(range(10, 10 + 2 * depth, 2)):
        body += [encode(Op.Branch, merge), encode(Op.Label, merge)]
    return module(10 + 2 * depth, globals_=constants, body=body)


def nested_structs(depth):
    return module(6 + depth, globals_=[encode(Op.TypeStruct, 6 + i, 5 + i) for i in range(depth)])


def grouped(letters, targets):
    text = spirv.string_words("x" * letters)
    variables = range(10, 10 + targets)
    annotations = [
        encode(DECORATE_STRING, 6, USER_SEMANTIC, *text),
        encode(DECORATION_GROUP, 6),
        encode(GROUP_DECORATE, 6, *variables),
    ]
    globals_ = [encode(Op.TypePointer, 7, spirv.Storage.Private, 5)]
    globals_ += [encode(Op.Variable, 7, id_, spirv.Storage.Private) for id_ in variables]
    return module(10 + targets, annotations, globals_)


class Confined(unittest.TestCase):
    def setUp(self):
        self.file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "module"

    def outcomes(self, content, steps, megabytes):
        """`content` is None to leave the file as it is."""
        if content is not None:
            self.file.write_bytes(content.encode() if isinstance(content, str) else content)
        command = [os.environ["CONFINED"], str(megabytes), self.file, *steps]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return dict(zip(steps, done.stdout.splitlines(), strict=True))

    def assert_works(self, content, steps=PORTABLE_STEPS + MACHINE_STEPS, megabytes=16):
        self.assertEqual(self.outcomes(content, steps, megabytes), dict.fromkeys(steps, "ok"))

    def assert_refused(self, content, message, megabytes=2):
        self.assertRegex(self.outcomes(content, ["load"], megabytes)["load"], message)


class ModuleSize(Confined):
    def test_each_form_is_refused_unread(self):
        for start in (module(), b"burin 1\n", b"\x89BURIN\r\n"):
            with self.subTest(start[:8]):
                self.file.write_bytes(start)
                os.truncate(self.file, GIB + 4)
                self.assert_refused(None, "^unsupported: .*larger than the limit of 1 GiB", 1)
                with self.assertRaisesRegex(tools.ToolError, "larger than the limit of 1 GiB"):
                    tools.run("BURIN", "print", self.file)


class Ids(Confined):
    def test_a_huge_bound_costs_nothing(self):
        self.assert_works(module(ID_BOUND), ["-O"], 1)

    def test_huge_ids_cost_nothing_and_change_nothing(self):
        count = len(module()) // 4
        # These share a bucket.
        sparse = module(ID_BOUND, ids=[ID_BOUND - 1 - i * count for i in range(4)])
        self.assert_works(sparse, ["-O"], 1)
        printed = [tools.run("BURIN", "print", "-", stdin=one) for one in (sparse, module())]
        self.assertEqual(*printed)

    def test_a_huge_id_is_defined_once(self):
        self.assert_refused(
            module(ID_BOUND, ids=(1, 2, 999999, 999999)), "%999999 is defined twice"
        )

    def test_past_the_limit(self):
        for bound in (ID_BOUND + 1, 2**32 - 1):
            self.assert_refused(module(bound), f"^invalid: word 3: the id bound, {bound}, ", 1)


class DecorationGroups(Confined):
    def test_many_targets(self):
        self.assert_works(grouped(40, 10000), ["spirv"])

    def test_past_the_limit(self):
        self.assert_refused(grouped(100000, 10000), "^unsupported: .*decoration groups would")


class Nesting(Confined):
    def test_at_the_limit(self):
        for shape in (shapes.nested_ifs, shapes.nested_loops, shapes.nested_switches):
            with self.subTest(shape.__name__):
                self.assert_works(shape(NESTING))
        self.assert_works(nested_selections(NESTING), ["spirv", "-O"])
        self.assert_works(shapes.nested_ifs(NESTING), ["verify"])

    def test_past_the_limit(self):
        for content in (nested_selections(NESTING + 2), shapes.nested_ifs(NESTING + 2)):
            self.assert_refused(content, "^invalid: .*nested more than 1023 deep")

    def test_chains_have_no_limit(self):
        self.assert_works(shapes.chain_of_calls(5000), megabytes=64)
        self.assert_works(shapes.chain_of_values(10000), megabytes=64)
        self.assert_works(shapes.chain_of_constants(20000), megabytes=64)
        self.assert_works(shapes.chain_of_pointers(10000), WITHOUT_DXIL, 64)

    def test_inlining_stops_at_its_budget(self):
        self.assert_works(shapes.tree_of_calls(60), ["-O", "-Os"])

    def test_machine_level_has_no_room_for_every_call(self):
        for outcome in self.outcomes(shapes.tree_of_calls(60), MACHINE_STEPS, 64).values():
            self.assertRegex(outcome, "^unsupported: ")


class TypeDepth(Confined):
    def test_at_the_limit(self):
        steps = (*PORTABLE_STEPS, *MACHINE_STEPS, "verify")
        self.assert_works(shapes.deep_structs(TYPE_DEPTH), steps)
        self.assert_works(shapes.deep_arrays(TYPE_DEPTH, "Workgroup"), (*WITHOUT_DXIL, "verify"))
        self.assert_works(shapes.deep_constant(TYPE_DEPTH), PORTABLE_STEPS)
        self.assert_works(shapes.as_input(STRUCT, TYPE_DEPTH - 1), steps)
        self.assert_works(shapes.as_buffer("struct {{ $t{i} [Offset(0)] }}", TYPE_DEPTH - 1), steps)
        self.assert_works(shapes.written_in_place(TYPE_DEPTH - 2), ["text"])
        self.assert_works(nested_structs(TYPE_DEPTH), ["load"])

    def test_past_the_limit(self):
        for content in (
            nested_structs(TYPE_DEPTH + 1),
            shapes.deep_structs(TYPE_DEPTH + 1),
            shapes.written_in_place(50000),
        ):
            self.assert_refused(content, "^invalid: .*nested more than 512 deep", 4)


class AggregateSize(Confined):
    def assert_costs_nothing(self, text):
        self.assert_works(text, PORTABLE_STEPS, 1)
        for step, outcome in self.outcomes(text, (*MACHINE_STEPS, "verify"), 1).items():
            self.assertRegex(outcome, "^(ok|unsupported: .*)$", step)

    def test_the_widest_struct(self):
        self.assert_works(shapes.wide_struct(65533), ["spirv", "-O"])

    def test_a_struct_that_spirv_cannot_hold(self):
        outcomes = self.outcomes(shapes.wide_struct(65534), ["binary", "spirv"], 16)
        self.assertEqual(outcomes["binary"], "ok")
        self.assertRegex(outcomes["spirv"], "^unsupported: OpTypeStruct would need more words")

    def test_long_arrays(self):
        for length in (2**24, 2**31 - 1, 2**32 - 1):
            for storage, index in (("Private", 0), ("Private", "%n"), ("Workgroup", 0)):
                with self.subTest(length=length, storage=storage, index=index):
                    self.assert_costs_nothing(shapes.long_array(length, storage, index))
        self.assert_costs_nothing(shapes.long_arrays_of_arrays(60000))
        self.assert_costs_nothing(shapes.as_input("array<$t{i}, 16777216>", 1))
        self.assert_costs_nothing(shapes.as_buffer("array<$t{i}, 16777216> [ArrayStride(4)]", 1))
        self.assert_costs_nothing(shapes.long_vector(2**31 - 1))

    def test_structs_that_double_at_each_level(self):
        self.assert_costs_nothing(shapes.doubling_structs(60))
        self.assert_costs_nothing(shapes.doubling_structs(60, "Workgroup"))
        self.assert_costs_nothing(shapes.as_input(PAIR, 60))

    def test_empty_structs_without_number(self):
        self.assert_costs_nothing(shapes.hollow(PAIR, 60))
        self.assert_costs_nothing(shapes.hollow("array<$t{i}, 2000000000>", 3))


if __name__ == "__main__":
    unittest.main()
