"""burin/ir_names.h is up to date, and its numbers never change."""

import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADER = ROOT / "include/burin/ir_names.h"

# For each enumeration: how many members were first published, and the digest of those. A release
# may raise a count to cover more members, but a digest that no longer matches is a broken promise.
PUBLISHED = {
    "burin_ir_opcode": (838, "3f1bfc39430afb2a"),
    "burin_ir_index_name": (39, "6a15b44e69ce553a"),
    "burin_ir_access": (9, "6e20471380fef2f7"),
    "burin_ir_io": (10, "341c7e53b1cc1178"),
    "burin_ir_mode": (10, "7e7f63c7a6f8c312"),
    "burin_ir_conversion": (4, "ce3c320d01a658c5"),
    "burin_ir_atomic": (14, "8b645f6b1fc0383b"),
    "burin_ir_packing": (6, "2cff63ba80596eaa"),
}


def members(header):
    found = re.findall(r"typedef enum (\w+) \{(.*?)\}", header, re.S)
    return {name: [member.strip() for member in body.split(",")] for name, body in found}


def digest(lines):
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


def regenerated(edit=lambda rows: rows):
    with tempfile.TemporaryDirectory() as folder:
        ir = shutil.copytree(ROOT / "src/ir", Path(folder) / "ir")
        (ir / "ops.def").write_text(edit((ir / "ops.def").read_text()))
        header = shutil.copy(HEADER, folder)
        generator = ROOT / "gen/ops_to_header.py"
        subprocess.run(
            [sys.executable, "-B", generator, "--ir", ir, "--header", header], check=True
        )
        return Path(header).read_text()


class Names(unittest.TestCase):
    def test_the_header_is_up_to_date(self):
        self.assertTrue(regenerated() == HEADER.read_text(), "run gen/ops_to_header.py")

    def test_published_numbers_stay(self):
        found = members(HEADER.read_text())
        for name, (count, expected) in PUBLISHED.items():
            self.assertEqual(digest(found[name][:count]), expected, name)

    def test_an_inserted_row_gets_the_next_number(self):
        row = 'OP(AAA, "aaa", INTERNAL, UNTYPED(""), PURE)\n'
        before = members(regenerated())["burin_ir_opcode"]
        after = members(regenerated(lambda rows: rows.replace("OP(TEXT,", row + "OP(TEXT,")))
        self.assertEqual(after["burin_ir_opcode"], [*before, f"BURIN_IR_OP_AAA = {len(before)}"])

    def test_a_removed_row_keeps_its_number(self):
        self.assertEqual(regenerated(lambda rows: rows.replace("OP(FADD,", "(")), regenerated())


if __name__ == "__main__":
    unittest.main()
