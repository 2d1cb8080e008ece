"""Texts that are long or deep in one way each. Work that grew with the square of the size would not
finish, and recursion would overflow the stack."""

import unittest

from text_tools import function, printed

COUNT = 100_000


def numbered(pattern, separator="\n"):
    return separator.join(pattern.format(i=i, next=i + 1) for i in range(COUNT))


class Large(unittest.TestCase):
    def assert_kept(self, text, word):
        result = printed(text)
        self.assertGreaterEqual(result.count(word), COUNT)
        self.assertLess(len(result), 300 * COUNT)
        self.assertTrue(printed(result) == result, "it is no fixed point")

    def test_namesakes(self):
        self.assert_kept(function(numbered("%t.{i} = fneg %x")), "%t")

    def test_cases(self):
        cases = numbered("case {i} {{ fallthrough ^s }}")
        self.assert_kept(function("switch ^s %n {", cases, "default {}", "}"), "fallthrough")

    def test_params(self):
        head = f"loop ^l({numbered('%{i}: u32 = 0', ', ')}) {{"
        self.assert_kept(function(head, f"continue ^l({numbered('{i}', ', ')})", "}"), "u32")

    def test_nested_blocks(self):
        text = function(numbered("block ^{i} {{\nbreak_if %c, ^0"), numbered("}}"))
        self.assert_kept(text, "break_if")

    def test_members(self):
        struct = f"$s = struct {{ {numbered('m{i}: f32 [Offset({i})]')} }}"
        self.assert_kept(f"{struct}\n@v: ptr<Private, $s> = var", "Offset")

    def test_a_chain_of_constants(self):
        chain = numbered("@{next}: u32 = spec_op inot @{i}")
        text = f"@0: u32 = spec_const 0\n{chain}\n@v: ptr<Private, u32> = var @{COUNT}"
        self.assert_kept(text, "inot")

    def test_a_shared_constant_is_printed_once(self):
        lines = ["$0 = u32", "@0: $0 = const 1"]
        for i in range(60):
            lines.append(f"${i + 1} = array<${i}, 2>")
            lines.append(f"@{i + 1}: ${i + 1} = const_composite @{i}, @{i}")
        result = printed("\n".join([*lines, "@v: ptr<Private, $60> = var @60"]))
        self.assertLess(len(result), 20_000)
        self.assertEqual(printed(result), result)


if __name__ == "__main__":
    unittest.main()
