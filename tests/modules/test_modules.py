"""Each feature of SPIR-V that has a module here survives reading, optimising and writing."""

import re
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import catalogue
import spirv
import tools
from spirv import Op

FIRST_EXTENSION_OPCODE = 4096
EXECUTION_MODE_ID = 331


def declarations(binary):
    """What a module asks of its driver, which no optimisation level changes."""
    found = {("version", spirv.minor_version(binary))}
    for op, operands in spirv.instructions(binary):
        if op in (Op.Capability, Op.Extension, Op.MemoryModel):
            found.add((Op(op).name, operands))
        elif op == Op.EntryPoint:
            found.add(("EntryPoint", operands[0], spirv.string_from(operands[2:])))
        elif op == Op.ExecutionMode:
            found.add(("ExecutionMode", operands[1:]))
        elif op == EXECUTION_MODE_ID:
            found.add(("ExecutionModeId", operands[1]))
    return found


def extension_opcodes(binary):
    """The modules have no dead ones, and finding them needs no disassembler."""
    return {op for op, _ in spirv.instructions(binary) if op >= FIRST_EXTENSION_OPCODE}


class Modules(unittest.TestCase):
    # validate.py sets this.
    tools_are_current = False

    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.modules = catalogue.modules()

    def check_with_tools(self, module, path):
        if module.is_newer and not self.tools_are_current:
            return
        # SPIRV-Tools misreads the strings of a big-endian module.
        native = self.scratch / path.name
        native.write_bytes(spirv.to_bytes(spirv.to_words(path.read_bytes())))
        tools.validate(native, module.target)
        text = tools.disassemble(native)
        for pattern in module.kept:
            self.assertTrue(re.search(pattern, text, re.MULTILINE), f"no {pattern} in\n{text}")

    def check_outputs(self, flags):
        for module in self.modules:
            with self.subTest(module.binary.name):
                output = self.scratch / f"out-{module.binary.name}"
                tools.optimise(flags, module.binary, output)
                before, after = module.binary.read_bytes(), output.read_bytes()
                self.assertEqual(declarations(before), declarations(after))
                self.assertEqual(extension_opcodes(before), extension_opcodes(after))
                self.check_with_tools(module, output)

    def test_inputs(self):
        binaries = [module.binary for module in self.modules]
        self.assertCountEqual(binaries, (catalogue.HERE / "binary").iterdir())
        versions = {spirv.minor_version(binary.read_bytes()) for binary in binaries}
        self.assertEqual(versions, set(range(7)))
        for module in self.modules:
            with self.subTest(module.binary.name):
                self.assertTrue(module.kept)
                self.check_with_tools(module, module.binary)

    def test_round_trip(self):
        self.check_outputs("--passes=")

    def test_optimised(self):
        self.check_outputs("-O")

    def test_optimised_for_size(self):
        self.check_outputs("-Os")

    def test_text_round_trip(self):
        direct, through_text = self.scratch / "direct.spv", self.scratch / "text.spv"
        for module in self.modules:
            with self.subTest(module.binary.name):
                tools.optimise("--passes=", module.binary, direct)
                tools.through_text(module.binary, through_text)
                self.assertTrue(direct.read_bytes() == through_text.read_bytes(), "bytes differ")


if __name__ == "__main__":
    unittest.main()
