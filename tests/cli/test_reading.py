"""Unusual modules that spirv-val takes are read, and ill-typed ones are not."""

import unittest

from harness import CommandTest, disassemble, example, tool

NUMBERS = """
%void = OpTypeVoid
%procedure = OpTypeFunction %void
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%two = OpConstant %uint 2
"""


def module(head="", notes="", types="", code="", functions="", version="1.3"):
    text = f"""OpCapability Shader
{head}
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
{notes}{NUMBERS}{types}
%main = OpFunction %void None %procedure
%entry = OpLabel
{code}
OpReturn
OpFunctionEnd
{functions}"""
    return tool("SPIRV_AS", "--target-env", f"spv{version}", "-", "-o", "-", stdin=text.encode())


BUFFER = """
%Block = OpTypeStruct %uint %uint
%block_pointer = OpTypePointer StorageBuffer %Block
%uint_pointer = OpTypePointer StorageBuffer %uint
%buffer = OpVariable %block_pointer StorageBuffer
"""
LAYOUT = """
OpDecorate %Block Block
OpMemberDecorate %Block 0 Offset 0
OpMemberDecorate %Block 1 Offset 4
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
"""


class Reading(CommandTest):
    def listing(self, given, *flags):
        return disassemble(self.optimised(given, "--passes=", *flags))

    def refusal(self, given):
        return self.complaint("opt", "-", "-o", "-", stdin=given)


class Groups(Reading):
    def grouped(self, decoration, uses):
        notes = f"OpDecorate %group {decoration}\n%group = OpDecorationGroup\n{uses}{LAYOUT}"
        return module(notes=notes, types=BUFFER)

    def test_a_decoration_that_is_given_twice_is_written_once(self):
        for decoration, uses in [
            ("DescriptorSet 0", "OpGroupDecorate %group %buffer"),
            ("Restrict", "OpGroupDecorate %group %buffer %buffer"),
            ("Coherent", "OpGroupDecorate %group %buffer\nOpGroupDecorate %group %buffer"),
            ("Block", "OpGroupDecorate %group %Block"),
            ("Offset 4", "OpGroupMemberDecorate %group %Block 1"),
            ("NonWritable", "OpGroupMemberDecorate %group %Block 0 %Block 0"),
        ]:
            with self.subTest(decoration):
                listing = self.listing(self.grouped(decoration, uses))
                self.assertEqual(listing.count(f" {decoration}\n"), 1)

    def test_each_member_gets_its_own(self):
        given = self.grouped("NonWritable", "OpGroupMemberDecorate %group %Block 0 %Block 1")
        self.assertEqual(self.listing(given).count("NonWritable"), 2)

    def test_a_contradiction_is_refused(self):
        given = self.grouped("Binding 1", "OpGroupDecorate %group %buffer")
        self.assertIn("contradicts", self.refusal(given))


class DebugInfo(Reading):
    def test_it_may_follow_a_terminator(self):
        lines = disassemble(example("tint.frag", "-gVS")).splitlines()
        scope = next(line for line in lines if " DebugScope " in line)
        closing = scope.split(" = ")[1].split("DebugScope")[0] + "DebugNoScope"
        end = lines.index("OpFunctionEnd")
        lines.insert(end, f"%closing = {closing}")
        given = tool("SPIRV_AS", "-", "-o", "-", stdin="\n".join(lines).encode())
        self.assertIn(" DebugScope ", self.listing(given))

    def test_it_may_come_before_the_first_block(self):
        lines = disassemble(example("tint.frag", "-gVS")).splitlines()
        scope = next(i for i, line in enumerate(lines) if " DebugScope " in line)
        label = next(i for i, line in enumerate(lines) if line.endswith("OpLabel"))
        before = self.listing(example("tint.frag", "-gVS")).count(" DebugScope ")
        lines.insert(label, lines.pop(scope))
        given = tool("SPIRV_AS", "-", "-o", "-", stdin="\n".join(lines).encode())
        self.assertEqual(self.listing(given).count(" DebugScope "), before)

    def older_set(self):
        return module(
            head='%debug = OpExtInstImport "OpenCL.DebugInfo.100"',
            notes='%path = OpString "a.hlsl"' + LAYOUT,
            types=BUFFER
            + """%source = OpExtInst %void %debug DebugSource %path
%unit = OpExtInst %void %debug DebugCompilationUnit 1 4 %source HLSL
%type = OpExtInst %void %debug DebugTypeFunction FlagIsPublic %void
%f = OpExtInst %void %debug DebugFunction %path %type %source 1 1 %unit %path FlagIsPublic 1 %main
""",
            code="""%scope = OpExtInst %void %debug DebugScope %f
%place = OpAccessChain %uint_pointer %buffer %one
OpStore %place %two""",
        )

    def test_the_older_set_is_dropped(self):
        done = self.burin("opt", "-", "-o", "-", stdin=self.older_set())
        self.assertRegex(done.stderr, r"\Aburin: warning: .*dropped .* OpenCL.DebugInfo.100.*\n\Z")
        listing = disassemble(done.stdout)
        self.assertNotIn("OpExtInst", listing)
        self.assertRegex(listing, r"OpStore %\w+ %uint_2")


class Recursion(Reading):
    LOOPING = """%self = OpFunction %void None %procedure
%start = OpLabel
%again = OpFunctionCall %void %self
OpReturn
OpFunctionEnd"""

    def test_it_goes_where_no_entry_point_reaches_it(self):
        self.assertNotIn("OpFunctionCall", self.listing(module(functions=self.LOOPING)))

    def test_it_is_refused_elsewhere(self):
        given = module(code="%call = OpFunctionCall %void %self", functions=self.LOOPING)
        self.assertIn("recursion", self.refusal(given))


class Types(Reading):
    def copy(self, left, right):
        types = f"""%uints = OpTypeArray %uint %two
%floats = OpTypeArray %float %two
%fewer = OpTypeArray %uint %one
%Inner = OpTypeStruct %uint
%Alike = OpTypeStruct %uint
%Unlike = OpTypeStruct %float
%From = {left}
%To = {right}
%value = OpConstantNull %From"""
        return module(types=types, code="%copy = OpCopyLogical %To %value", version="1.4")

    def test_a_logical_copy_matches_at_every_depth(self):
        given = self.copy("OpTypeStruct %Inner %uints", "OpTypeStruct %Alike %uints")
        self.assertIn("OpCopyLogical", self.listing(given))
        for left, right in [
            ("OpTypeStruct %uint", "OpTypeStruct %float"),
            ("OpTypeStruct %uint %Inner", "OpTypeStruct %uint %Unlike"),
            ("OpTypeStruct %uints", "OpTypeStruct %floats"),
            ("OpTypeStruct %uints", "OpTypeStruct %fewer"),
            ("OpTypeStruct %fewer", "OpTypeStruct %Inner"),
            ("OpTypeArray %Inner %two", "OpTypeArray %Unlike %two"),
        ]:
            with self.subTest(left + " to " + right):
                self.assertIn("arrays that match", self.refusal(self.copy(left, right)))

    def test_types_that_share_parts_are_compared_once(self):
        lines = ["spirv 1.4", "$A0 = struct { u32 }", "$B0 = struct { u32 }"]
        lines += [f"${s}{i + 1} = struct {{ ${s}{i}, ${s}{i} }}" for i in range(60) for s in "AB"]
        lines += ["func @f(%a: $A60) -> $B60 {", "%b: $B60 = copy_logical %a", "return %b", "}"]
        self.assertIn(b"copy_logical", self.text_of("\n".join(lines).encode()))

    def chain(self, code):
        return module(
            head="OpCapability VariablePointersStorageBuffer",
            notes=LAYOUT + "OpDecorate %block_pointer ArrayStride 8",
            types=BUFFER + "%float_pointer = OpTypePointer StorageBuffer %float",
            code="%sum = OpIAdd %uint %zero %one\n" + code,
        )

    def test_a_pointer_chain_is_typed_as_any_other(self):
        for opcode in ["OpPtrAccessChain", "OpInBoundsPtrAccessChain"]:
            right = f"%right = {opcode} %uint_pointer %buffer %sum %one\n"
            self.assertIn(b"ptr_access_chain", self.text_of(self.chain(right)))
            for wrong, cause in {
                "%uint_pointer %buffer %sum %sum": "must be a constant",
                "%uint_pointer %buffer %sum %two": "do not lead",
                "%float_pointer %buffer %sum %one": "do not lead",
                "%uint_pointer %buffer %buffer %one": "must be an integer",
            }.items():
                with self.subTest(f"{opcode} {wrong}"):
                    given = self.chain(f"{right}%wrong = {opcode} {wrong}")
                    self.assertIn(cause, self.refusal(given))

    def test_so_is_an_untyped_chain(self):
        text = """$S = struct {{ u32, u32 }}
$P = untyped_pointer_khr<StorageBuffer>
func @f(%p: $P, %i: u32) {{
  %q: $P = {}
}}"""
        for head in [
            "untyped_access_chain_khr $S, %p",
            "untyped_in_bounds_access_chain_khr $S, %p",
            "untyped_ptr_access_chain_khr $S, %p, %i",
            "untyped_in_bounds_ptr_access_chain_khr $S, %p, %i",
        ]:
            with self.subTest(head):
                self.text_of(text.format(head + ", 1").encode())
                self.assertIn("a constant", self.refusal(text.format(head + ", %i").encode()))
                self.assertIn("outside", self.refusal(text.format(head + ", 2").encode()))

    def test_a_variable_of_nothing_goes(self):
        types = "%nowhere = OpTypePointer Function %void"
        given = module(types=types, code="%result = OpVariable %nowhere Function")
        self.assertNotIn("OpVariable", self.listing(given))

    def test_only_a_runtime_array_has_a_length(self):
        for member in "02":
            given = self.chain(f"%length = OpArrayLength %uint %buffer {member}")
            self.assertIn("runtime array", self.refusal(given))

    def test_a_replicated_member_has_the_right_type(self):
        text = "func @f(%x: f32) {{\n %v: {} = composite_construct_replicate_ext %x\n}}"
        self.text_of(text.format("f32x4").encode())
        self.assertIn("wrong type", self.refusal(text.format("u32x4").encode()))


if __name__ == "__main__":
    unittest.main()
