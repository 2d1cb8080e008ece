"""Shaders built with debug information stay valid and keep it."""

import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import shaders
import tools
from listing import Listing

# Debian 12's glslang describes an array of specialised length in a way that is invalid.
INVALID_WITH_DEBUG_SET = {"specialised.comp"}
# NonSemantic.Shader.DebugInfo.100, as the disassembler names its instructions.
ALWAYS_KEPT = {"DebugCompilationUnit", "DebugSource", "DebugFunction", "DebugLine", "DebugScope"}
INTERFACE_STORAGE = ("StorageBuffer", "UniformConstant", "Input", "Output")


def sources(listing):
    """Each OpSource, with its file's name in place of the id."""
    return sorted(
        [
            listing.definitions[word].operands[0] if word[0] == "%" else word
            for word in each.operands
        ]
        for each in listing.all("OpSource", "OpSourceContinued", "OpSourceExtension")
    )


def interface_names(listing):
    variables = {
        each.result for each in listing.all("OpVariable") if each.operands[1] in INTERFACE_STORAGE
    }
    return {each.operands[1] for each in listing.all("OpName") if each.operands[0] in variables}


def names(listing):
    return {(each.op, *each.operands[1:]) for each in listing.all("OpName", "OpMemberName")}


def debug_instructions(listing):
    found = (each.operands[2] for each in listing.all("OpExtInst"))
    return {name for name in found if name.startswith("Debug")}


def lines_of_results(listing):
    """The source lines, by either kind of marker, of the stores to the shader's results."""
    lines, line = set(), None
    for each in listing.instructions:
        if each.op == "OpLine":
            line = each.operands[1]
        elif each.op == "OpExtInst" and each.operands[2] == "DebugLine":
            line = listing.definitions[each.operands[4]].operands[1]
        elif each.op in ("OpLabel", "OpNoLine") or "DebugNoLine" in each.operands:
            line = None
        elif each.op == "OpStore" and line:
            variable, _ = listing.pointer_path(each.operands[0])
            if variable.operands[1:2] in (["StorageBuffer"], ["Output"]):
                lines.add(line)
    return lines


class DebugInfo(unittest.TestCase):
    def compare(self, before, after, flags):
        self.assertEqual(sources(before), sources(after))
        self.assertIn(("OpName", '"main"'), names(after))
        self.assertLessEqual(lines_of_results(before), lines_of_results(after))
        self.assertLessEqual(debug_instructions(before) & ALWAYS_KEPT, debug_instructions(after))
        if flags != "-Os":
            self.assertEqual(interface_names(before), interface_names(after))
        if flags == "--passes=":
            self.assertEqual(names(before), names(after))
            self.assertLessEqual(debug_instructions(before), debug_instructions(after))

    def check(self, debug_flag, left_out=()):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        originals = shaders.build(scratch / "originals", debug_flag)
        for name in left_out:
            (originals / f"{name}.spv").unlink()
        listings = {path: Listing(path) for path in sorted(originals.iterdir())}
        self.assertTrue(any(map(lines_of_results, listings.values())))

        for number, flags in enumerate(tools.LEVELS):
            outputs = scratch / str(number)
            tools.optimise(flags, originals, outputs)
            for path, before in listings.items():
                with self.subTest(path.stem, flags=flags):
                    tools.validate(outputs / path.name, shaders.TARGET)
                    self.compare(before, Listing(outputs / path.name), flags)

        for path in listings:
            with self.subTest(path.stem, through="text"):
                tools.through_text(path, scratch / path.name)
                direct = (scratch / str(tools.LEVELS.index("--passes=")) / path.name).read_bytes()
                self.assertTrue((scratch / path.name).read_bytes() == direct, "bytes differ")
        return listings.values()

    def test_core_instructions(self):
        for listing in self.check("-g"):
            self.assertTrue(listing.all("OpLine"))

    def test_non_semantic_instructions(self):
        for listing in self.check("-gVS", INVALID_WITH_DEBUG_SET):
            self.assertLessEqual(ALWAYS_KEPT, debug_instructions(listing))


if __name__ == "__main__":
    unittest.main()
