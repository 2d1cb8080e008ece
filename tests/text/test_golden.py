"""Files in format 1 open whole, however an editor has saved them."""

import re
import unittest
from pathlib import Path

from text_tools import compiled, printed, validated

HERE = Path(__file__).parent
GOLDEN = (HERE / "format-1.bir").read_text()
RARE = (HERE / "format-1-rare.bir").read_text()

# What format-1.bir means, in words that are not the printer's.
MEANING = r"""
; Version: 1.5
OpCapability Int64
OpEntryPoint Fragment %main "main" %uv %colour %_ %texture %sampler %combined %counter
OpExecutionModeId %kernel LocalSizeId %width %uint_1 %uint_1
OpString "dir\\a \"b\";	cé.glsl"
OpMemberName %Scene 1 "two words"
OpDecorate %uv RelaxedPrecision
OpDecorate %sum NoContraction
OpDecorate %image NonUniform
OpDecorateString %colour UserSemantic "SV_Target"
OpDecorate %Weights ArrayStride 16
OpMemberDecorate %Node 1 Offset 8
OpTypeForwardPointer %Link PhysicalStorageBuffer
%Scene = OpTypeStruct %mat3v4float %Weights %float
%twice = OpSpecConstantOp %uint IMul %width %uint_2
%fast = OpSpecConstantTrue %bool
%counter = OpVariable %_ptr_Private_int Private %int_n7
%primes = OpConstantComposite %_arr_uint_uint_3 %uint_2 %uint_3 %uint_5
OpConstant %half 0x1.ffcp+15
OpConstant %float -0
OpConstant %float 0.100000001
OpConstant %float -0x1p+128
OpConstant %float 0x1.400002p+128
OpConstant %double 0x1p-1074
OpConstant %char -128
OpConstant %ulong 18446744073709551615
OpConstant %long -9223372036854775808
OpInBoundsAccessChain %_ptr_Uniform_v4float %_ %int_1 %uint_2
%value = OpLoad %int %field Volatile|Aligned 8
%choose = OpFunction %float DontInline|Pure
"""


class Golden(unittest.TestCase):
    def test_nothing_is_lost(self):
        """If the printer's taste changes, print format-1.bir again and review the difference."""
        self.maxDiff = None
        self.assertEqual(printed(GOLDEN), (HERE / "format-1.printed").read_text())

    def test_meaning(self):
        assembly = validated(GOLDEN)
        for line in MEANING.strip().splitlines():
            self.assertTrue(line in assembly, f"no {line} in\n{assembly}")

    def test_rare_syntax(self):
        self.maxDiff = None
        self.assertEqual(printed(RARE), re.sub(r"^;.*\n", "", RARE, flags=re.MULTILINE))

    def test_printed_text_is_the_same_module(self):
        for text in (GOLDEN, RARE):
            once = printed(text)
            self.assertEqual(printed(once), once)
            self.assertEqual(compiled(once), compiled(text))

    def test_examples_in_the_manual(self):
        manual = (HERE.parents[1] / "docs" / "ir.md").read_text()
        examples = re.findall(r"^```bir\n(.*?)^```", manual, flags=re.MULTILINE | re.DOTALL)
        self.assertTrue(examples)
        for example in examples:
            self.assertIn("OpFunction", validated(example))

    def test_as_editors_save_it(self):
        variants = {
            "CRLF": GOLDEN.replace("\n", "\r\n"),
            "byte-order mark": "\ufeff" + GOLDEN,
            "tabs": GOLDEN.replace("    ", "\t").replace(" = ", "\t=\t"),
            "trailing space": GOLDEN.replace("\n", " \t\n"),
            "empty lines": GOLDEN.replace("\n", "\n\n"),
            "comments": GOLDEN.replace("\n", ' ; café { "\n'),
            "no last newline": GOLDEN.rstrip(),
            "no version line": GOLDEN.replace("burin 1\n", ""),
            "all of Notepad's": "\ufeff" + GOLDEN.replace("\n", " \r\n").rstrip(),
        }
        expected = printed(GOLDEN)
        for name, text in variants.items():
            with self.subTest(name):
                self.assertEqual(printed(text), expected)


if __name__ == "__main__":
    unittest.main()
