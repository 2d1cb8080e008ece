"""No source depends on the order of the operation table's rows, so a row can be added anywhere.

Code asks for an operation's properties or category instead; see src/ir/ops.h.
"""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OPCODE = r"BURIN_OP_(?!COUNT\b)[A-Z0-9_]+"
ORDER = r"(?:[<>]=?|(?<![-+])[-+](?![-+>]))"
BY_ORDER = re.compile(
    "|".join(
        [
            rf"(?<!-){ORDER}\s*(?:\(\w+\))?{OPCODE}",
            rf"(?<!== )(?<!!= )\b{OPCODE}\s*{ORDER}",
            # An opcode that is computed, or tested against the bounds in a table.
            r"\(burin_op\)\([\w\[\].>-]+ [-+] ",
            r"\bop\s*[<>]=\s*[\w\[\].>-]*(?i:first|last)",
            # A macro that makes a range, or hides one end of it.
            r"BURIN_OP_##(?:first|last)\b",
            rf"#define (?:FIRST|LAST)_\w+ {OPCODE}",
            rf"\bfor \([^;]* = (?!BURIN_OP_NONE){OPCODE};[^;]*; op\+\+",
            rf"\{{({OPCODE}), \1,",
        ]
    )
)


def uses_of_order(text):
    code = re.sub(r"/\*.*?\*/", "", text, flags=re.S)
    return [match[0] for match in BY_ORDER.finditer(code)]


class RowOrder(unittest.TestCase):
    def test_no_source_depends_on_it(self):
        found = {}
        for folder in ("src", "tools", "gen", "tests", "examples", "bench"):
            for path in (ROOT / folder).rglob("*"):
                name = path.relative_to(ROOT).as_posix()
                if path.suffix in (".c", ".h", ".def"):
                    found[name] = uses_of_order(path.read_text(encoding="utf-8"))
        self.assertIn("src/ir/ops.c", found)
        self.assertEqual({name: uses for name, uses in found.items() if uses}, {})

    def test_the_search_finds_each_way(self):
        for code in (
            "op >= BURIN_OP_UDIV",
            "op <\n    BURIN_OP_UDIV",
            "BURIN_OP_UDIV <= op",
            "types[op - BURIN_OP_LOWERED]",
            "BURIN_OP_DPDX + axis",
            "(burin_op)(op + swaps)",
            "op >= rows[i].first",
            "#define FIRST_SHIFT BURIN_OP_SHL",
            "for (burin_op op = BURIN_OP_SHL; is_shift(op); op++)",
        ):
            self.assertTrue(uses_of_order(code), code)

    def test_the_search_allows_equality_and_whole_walks(self):
        for code in (
            "inst->op == BURIN_OP_UDIV",
            "for (burin_op op = 0; op < BURIN_OP_COUNT; op++)",
            "(op != BURIN_OP_LOOP) + (op == BURIN_OP_JUMP_IF)",
            "/* op >= BURIN_OP_UDIV */",
        ):
            self.assertFalse(uses_of_order(code), code)


if __name__ == "__main__":
    unittest.main()
