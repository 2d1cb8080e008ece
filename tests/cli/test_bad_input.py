"""Bad input gets one message with the file, the place and the cause, and changes nothing."""

import unittest

from harness import (
    EXAMPLES,
    CommandTest,
    assemble,
    disassemble,
    example,
    files_under,
    offsets_of,
    pack,
    words_of,
)

OP_STORE, OP_IADD, OP_FUNCTION_CALL = 62, 128, 57

KERNEL = """
OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "main"
%void = OpTypeVoid
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%entry = OpLabel
OpReturn
OpFunctionEnd
"""

HLSL = "// Red.\n\nfloat4 main(float4 at : SV_Position) : SV_Target { return 1; }\n"


def function(name, body):
    return f"""
        %{name} = OpFunction %void None %signature
        %{name}_entry = OpLabel
        {body}
        OpReturn
        OpFunctionEnd"""


def shader(body, *functions):
    return assemble(f"""
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %float = OpTypeFloat 32
        %one = OpConstant %uint 1
        %half = OpConstant %float 0.5
        %pointer = OpTypePointer Workgroup %uint
        %shared = OpVariable %pointer Workgroup
        {function("main", body)}
        {"".join(functions)}""")


def with_word(module, offset, word):
    words = words_of(module)
    words[offset] = word
    return pack(words)


class BadInput(CommandTest):
    def refusal(self, content):
        """The message after the file's name, which every way of reading the file must give."""
        self.write("bad", content)
        self.write("out.spv", "old")
        message = self.complaint("opt", "bad", "-o", "out.spv")
        self.assertRegex(message, r"^bad: (word|line) \d+: \S")
        self.assertEqual(self.complaint("opt", "bad", "-o", "new/out.spv"), message)
        self.assertEqual(self.complaint("opt", "--passes=", "bad", "-o", "out.spv"), message)
        self.assert_holds("out.spv", b"old")
        self.assertEqual(files_under("."), ["bad", "in.spv", "out.spv"])
        return message.removeprefix("bad: ")

    def assert_refused_at(self, module, opcode):
        self.assertRegex(self.refusal(module), f"^word {offsets_of(module, opcode)[0]}: ")


class Modules(BadInput):
    def test_the_frame_of_these_tests_is_good(self):
        body = "%call = OpFunctionCall %void %leaf\n%sum = OpIAdd %uint %one %one"
        module = shader(body, function("leaf", "OpStore %shared %one"))
        self.assertIn("OpStore", disassemble(self.optimised(module, "--passes=")))

    def test_cut_inside_an_instruction(self):
        offset = offsets_of(example(), OP_STORE)[0]
        self.assertRegex(self.refusal(example()[: 4 * offset + 8]), f"^word {offset}: ")

    def test_cut_between_instructions(self):
        for size in [4, 16, 20, 4 * offsets_of(example(), OP_STORE)[0], len(example()) - 4]:
            with self.subTest(size):
                self.assertRegex(self.refusal(example()[:size]), "^word ")

    def test_cut_inside_a_word(self):
        self.assertRegex(
            self.refusal(example()[:403]), "^word 100: .*403 bytes is no multiple of 4"
        )

    def test_instruction_of_no_words(self):
        offset = offsets_of(example(), OP_STORE)[0]
        self.assertRegex(self.refusal(with_word(example(), offset, OP_STORE)), f"^word {offset}: ")

    def test_unknown_opcode(self):
        offset = offsets_of(example(), OP_STORE)[0]
        message = self.refusal(with_word(example(), offset, 3 << 16 | 60000))
        self.assertRegex(message, f"^word {offset}: .*opcode.*60000")

    def test_later_version_of_spirv(self):
        self.assertRegex(self.refusal(with_word(example(), 1, 0x20000)), r"^word 1: .*2\.0")

    def test_id_bound_too_small(self):
        self.assertIn("bound", self.refusal(with_word(example(), 3, 2)))

    def test_undefined_value(self):
        self.assert_refused_at(shader("OpStore %shared %nothing"), OP_STORE)

    def test_branch_to_nowhere(self):
        self.assertRegex(self.refusal(shader("OpBranch %nowhere\n%next = OpLabel")), "^word ")

    def test_ill_typed_arithmetic(self):
        module = shader("%sum = OpIAdd %uint %one %half\nOpStore %shared %sum")
        self.assert_refused_at(module, OP_IADD)

    def test_ill_typed_store(self):
        self.assert_refused_at(shader("OpStore %shared %half"), OP_STORE)

    def test_ill_typed_call(self):
        module = shader("%call = OpFunctionCall %void %leaf %one", function("leaf", ""))
        self.assert_refused_at(module, OP_FUNCTION_CALL)

    def test_recursion(self):
        def call(caller, callee):
            return f"%{caller}_call = OpFunctionCall %void %{callee}"

        for calls in [{"a": "a"}, {"a": "b", "b": "c", "c": "a"}]:
            with self.subTest(calls):
                functions = [function(name, call(name, callee)) for name, callee in calls.items()]
                self.assertIn("recurs", self.refusal(shader(call("main", "a"), *functions)))

    def test_opencl_kernel(self):
        self.assertIn("OpenCL", self.refusal(assemble(KERNEL)))

    def test_failure_in_place_keeps_the_input(self):
        self.write("in.spv", example()[:400])
        self.complaint("opt", "in.spv", "-o", "in.spv")
        self.assert_holds("in.spv", example()[:400])

    def test_standard_input_is_named(self):
        self.assertRegex(self.complaint("print", "-", stdin=example()[:400]), "^<stdin>: word ")


class TextIR(BadInput):
    def test_mistake_is_found_on_its_line(self):
        lines = self.text_of(example()).decode().splitlines()
        index = next(i for i, line in enumerate(lines) if "fadd" in line)
        lines[index] = lines[index].replace("fadd", "fadd_\x1b[2J")
        for newline in ["\n", "\r\n"]:
            self.assertRegex(self.refusal(newline.join(lines)), f"^line {index + 1}: ")

    def test_ill_typed(self):
        text = self.text_of(example()).decode()
        line = text[: text.index("fadd")].count("\n") + 1
        self.assertRegex(self.refusal(text.replace("fadd", "iadd", 1)), f"^line {line}: ")

    def test_cut_short(self):
        text = self.text_of(example())
        self.assertRegex(self.refusal(text[: text.index(b"fadd")]), "^line ")

    def test_later_version_of_the_format(self):
        text = self.text_of(example()).replace(b"burin 1", b"burin 99", 1)
        self.assertRegex(self.refusal(text), "^line 1: .*99")


class OtherFiles(BadInput):
    def test_each_is_recognised(self):
        text = self.text_of(example()).decode()
        glsl = (EXAMPLES / "lights.frag").read_text()
        numbers = ",".join(f"0x{word:08x}" for word in words_of(example()))
        for content, expected in [
            (b"", "word 0: the file is empty"),
            (" \n; Nothing yet.\n", "line 1: the file holds nothing but"),
            (glsl, "line 1: this is GLSL source.*glslangValidator"),
            ("\ufeff// Lights.\r\n\r\n" + glsl, "line 3: this is GLSL source"),
            ("void main() {}\n", "line 1: this looks like GLSL or HLSL"),
            (HLSL, "line 3: this is HLSL.*dxc"),
            ("@compute @workgroup_size(1)\nfn main() {}\n", "line 1: this is WGSL"),
            (disassemble(example()), "line 6: this is SPIR-V assembly.*spirv-as"),
            ("\t// 1112.0.0\n\t" + numbers, "line 2: this is SPIR-V spelt out in hexadecimal"),
            ("version https://git-lfs.github.com/spec/v1\n", "line 1: this is a Git LFS pointer"),
            (text.encode("utf-16"), "line 1: this is UTF-16"),
            (text.encode("utf-16-le"), "line 1: this is UTF-16"),
            (text.encode("utf-16-be"), "line 1: this is UTF-16"),
            (b"DXBC" + bytes(28), "word 0: this is a DirectX shader"),
            (b"\x7fELF" + bytes(28), "word 0: .*0x464c457f is not the magic number"),
            (example()[:3], "word 0: the file ends"),
            ("\n\nDear shader,\n", "line 3: "),
        ]:
            with self.subTest(expected):
                self.assertRegex(self.refusal(content), "^" + expected)


if __name__ == "__main__":
    unittest.main()
