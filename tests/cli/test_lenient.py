"""Front ends ship modules that spirv-val rejects and drivers run. burin takes them, and what it
writes computes the same."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import driver
import spirv
import tools
from harness import CommandTest, assemble, files_under, tool

FEATURES = Path(__file__).resolve().parents[1] / "modules/binary"

# Copies a record to a local variable, changes one of its items, and copies it out.
MODULE = """OpCapability Shader
{extension}
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %Items ArrayStride 8
OpMemberDecorate %Record 0 Offset 0
OpMemberDecorate %Record 1 Offset 8
OpMemberDecorate %Record 2 Offset 24
OpMemberDecorate %Record 2 RowMajor
OpMemberDecorate %Record 2 MatrixStride 8
OpDecorate %Block Block
OpMemberDecorate %Block 0 Offset 0
OpDecorate %given DescriptorSet 0
OpDecorate %given Binding 0
OpDecorate %answer DescriptorSet 0
OpDecorate %answer Binding 1
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%column = OpTypeVector %float 2
%matrix = OpTypeMatrix %column 2
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%two = OpConstant %uint 2
%Items = OpTypeArray %uint %two
%Record = OpTypeStruct %uint %Items %matrix
%Block = OpTypeStruct %Record
%block_pointer = OpTypePointer StorageBuffer %Block
%record_pointer = OpTypePointer StorageBuffer %Record
%local_record = OpTypePointer {storage} %Record
%local_uint = OpTypePointer {storage} %uint
%procedure = OpTypeFunction %void
%given = OpVariable %block_pointer StorageBuffer
%answer = OpVariable %block_pointer StorageBuffer
{outside}
%main = OpFunction %void None %procedure
%entry = OpLabel
{inside}
%source = OpAccessChain %record_pointer %given %zero
%record = OpLoad %Record %source
OpStore %copy %record
%index = OpCompositeExtract %uint %record 0
%item = OpAccessChain %local_uint %copy %one %index
OpStore %item %two
%edited = OpLoad %Record %copy
%destination = OpAccessChain %record_pointer %answer %zero
OpStore %destination %edited
OpReturn
OpFunctionEnd
"""
GIVEN = [1, 11, 12, 13, 14, 15, 0x3F800000, 0x40000000, 0x40400000, 0x40800000]
ANSWER = [1, 0, 12, 0, 2, 0, *GIVEN[6:]]


def module(storage="Function", extension='OpExtension "SPV_KHR_storage_buffer_storage_class"'):
    variable = f"%copy = OpVariable %local_record {storage}"
    inside, outside = (variable, "") if storage == "Function" else ("", variable)
    text = MODULE.format(extension=extension, storage=storage, inside=inside, outside=outside)
    return assemble(text)


def without_extensions(binary):
    words = list(spirv.to_words(binary)[: spirv.HEADER_WORDS])
    for op, operands in spirv.instructions(binary):
        words += spirv.encode(op, *operands) if op != spirv.Op.Extension else []
    return spirv.to_bytes(words)


class Lenient(CommandTest):
    def check(self, shader):
        self.write("in.spv", shader)
        for target in ("scalar", "vec4"):
            done = self.burin("lower", f"--target={target}", "--verify", "in.spv", "-o", "out.bir")
            self.assertIn(": same: ", done.stderr)
        levels = [*tools.LEVELS, "--target=portable"]
        outputs = [self.optimised(shader, level) for level in levels]
        outputs.append(self.optimised(self.text_of(shader)))
        outputs.append(self.optimised(self.optimised(shader, "--passes=", "--emit=binary")))
        for words in driver.run([driver.Job(output, GIVEN, []) for output in outputs]):
            self.assertEqual(words[: len(ANSWER)], ANSWER)

    def test_layout_on_the_type_of_a_variable_outside_buffers(self):
        for storage in ("Function", "Private", "Workgroup"):
            with self.subTest(storage):
                self.check(module(storage))

    def test_undeclared_extension(self):
        shader = module(extension="")
        with self.assertRaisesRegex(AssertionError, "SPV_KHR_storage_buffer_storage_class"):
            tool("SPIRV_VAL", "-", stdin=shader)
        self.check(shader)

    def test_no_feature_needs_its_extension_declared(self):
        for path in FEATURES.iterdir():
            self.write(f"declared/{path.name}", path.read_bytes())
            self.write(f"undeclared/{path.name}", without_extensions(path.read_bytes()))
        for folder in ("declared", "undeclared"):
            self.burin("opt", folder, "-o", folder)
        for name in files_under("declared"):
            with self.subTest(name):
                wanted = without_extensions(Path("declared", name).read_bytes())
                self.assert_holds(f"undeclared/{name}", wanted)

    def test_trailing_zeros(self):
        for words in (1, 3, 1024):
            self.assertEqual(self.optimised(module() + bytes(4 * words)), self.optimised(module()))
        self.check(module() + bytes(16))

    def test_zeros_that_something_follows_are_no_padding(self):
        self.write("in.spv", module() + bytes(8) + b"\1\0\0\0")
        message = self.complaint("opt", "in.spv", "-o", "out.spv")
        self.assertIn(f"word {len(module()) // 4}:", message)


if __name__ == "__main__":
    unittest.main()
