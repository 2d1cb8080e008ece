"""A disassembled module, to ask questions of."""

import re
from collections import defaultdict
from dataclasses import dataclass

import tools

# An instruction's optional result, its opcode and its operands, among which strings span lines.
INSTRUCTION = re.compile(r'^(?:(%\d+) = )?(Op\w+)((?: (?:"(?:[^"\\]|\\.)*"|\S+))*)', re.M | re.S)
OPERAND = re.compile(r'"(?:[^"\\]|\\.)*"|\S+', re.S)
BRANCHES = ("OpBranch", "OpBranchConditional", "OpSwitch")


@dataclass
class Instruction:
    result: str
    op: str
    # The result type, if there is one, comes first.
    operands: list
    block: str
    # The first block of the function.
    entry: str


class Listing:
    def __init__(self, path):
        self.instructions = []
        self.decorations = defaultdict(set)
        self.successors = defaultdict(list)
        block = entry = None
        for result, op, rest in INSTRUCTION.findall(tools.disassemble(path, "--raw-id")):
            operands = OPERAND.findall(rest)
            if op == "OpLabel":
                block, entry = result, entry or result
            elif op == "OpFunctionEnd":
                block = entry = None
            elif op == "OpDecorate":
                self.decorations[operands[0]].add(" ".join(operands[1:]))
            elif op in BRANCHES:
                targets = operands if op == "OpBranch" else operands[1:]
                self.successors[block] = [target for target in targets if target[0] == "%"]
            self.instructions.append(Instruction(result, op, operands, block, entry))
        self.definitions = {each.result: each for each in self.instructions if each.result}

    def all(self, *ops):
        return [each for each in self.instructions if each.op in ops]

    def has(self, identifier, decoration):
        return decoration in self.decorations[identifier]

    def reachable(self, starts, avoiding=None):
        seen, waiting = set(), list(starts)
        while waiting:
            block = waiting.pop()
            if block != avoiding and block not in seen:
                seen.add(block)
                waiting += self.successors[block]
        return seen

    def is_in_loop(self, instruction):
        return instruction.block in self.reachable(self.successors[instruction.block])

    def always_runs(self, instruction):
        """Whether every way out of its function passes the instruction."""
        others = self.reachable([instruction.entry], avoiding=instruction.block)
        return all(self.successors[block] for block in others)

    def pointer_path(self, pointer):
        """The variable behind a pointer, and the indices into it: numbers where constant."""
        definition = self.definitions[pointer]
        if not definition.op.endswith("AccessChain"):
            return definition, []
        variable, indices = self.pointer_path(definition.operands[1])
        for index in map(self.definitions.get, definition.operands[2:]):
            indices.append(int(index.operands[1]) if index.op == "OpConstant" else None)
        return variable, indices
