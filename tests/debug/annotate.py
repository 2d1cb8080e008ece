"""Gives any module debug info in which each instruction, variable and function has a line of its
own. So a line says just which part of the original something came from."""

from enum import IntEnum

import spirv
from spirv import Op, Storage

Debug = IntEnum(
    "Debug",
    {
        **{"CompilationUnit": 1, "TypeBasic": 2, "TypeFunction": 8, "GlobalVariable": 18},
        **{"Function": 20, "Scope": 23, "NoScope": 24, "InlinedAt": 25, "LocalVariable": 26},
        **{"Declare": 28, "Value": 29, "Expression": 31, "Source": 35, "FunctionDefinition": 101},
        **{"Line": 103, "NoLine": 104},
    },
)
SET = "NonSemantic.Shader.DebugInfo.100"
EXTENSION = "SPV_KHR_non_semantic_info"
EXECUTION_MODE_ID = 331
PREAMBLE = {Op.Capability, Op.Extension, Op.ExtInstImport, Op.MemoryModel, Op.EntryPoint}
PREAMBLE |= {Op.ExecutionMode, EXECUTION_MODE_ID}
MERGES = (Op.LoopMerge, Op.SelectionMerge)


class Annotator:
    def __init__(self, binary):
        self.header = list(spirv.to_words(binary)[: spirv.HEADER_WORDS])
        self.instructions = list(spirv.instructions(binary))
        self.globals, self.code = [], []
        self.numbers = {}
        self.lines = 0
        self.set, self.name = self.new_id(), self.new_id()
        self.void = self.find_type(Op.TypeVoid)
        self.uint = self.find_type(Op.TypeInt, 32, 0)
        self.pointers = {words[0] for op, words in self.instructions if op == Op.TypePointer}
        zero, one = self.number(0), self.number(1)
        self.source = self.declare(Debug.Source, self.name)
        self.unit = self.declare(Debug.CompilationUnit, one, self.number(4), self.source, zero)
        self.type = self.declare(Debug.TypeBasic, self.name, self.number(32), self.number(6), zero)
        self.signature = self.declare(Debug.TypeFunction, zero, self.void)
        self.expression = self.declare(Debug.Expression)

    def new_id(self):
        self.header[3] += 1
        return self.header[3] - 1

    def find_type(self, wanted, *operands):
        for op, words in self.instructions:
            if op == wanted and words[1:] == operands:
                return words[0]
        self.globals += spirv.encode(wanted, result := self.new_id(), *operands)
        return result

    def number(self, value):
        if value not in self.numbers:
            self.numbers[value] = self.new_id()
            self.globals += spirv.encode(Op.Constant, self.uint, self.numbers[value], value)
        return self.numbers[value]

    def new_line(self):
        self.lines += 1
        return self.number(self.lines)

    def emit(self, section, instruction, *operands):
        result = self.new_id()
        section += spirv.encode(Op.ExtInst, self.void, result, self.set, instruction, *operands)
        return result

    def declare(self, instruction, *operands):
        return self.emit(self.globals, instruction, *operands)

    def describe(self, instruction, type_, parent, *rest):
        place = (self.source, self.new_line(), self.number(0))
        return self.declare(instruction, self.name, type_, *place, parent, *rest)

    def open_function(self, function, scope, variables):
        self.emit(self.code, Debug.FunctionDefinition, scope, function)
        for type_, variable, *_ in variables:
            local = self.describe(Debug.LocalVariable, self.type, scope, self.number(0))
            kind = Debug.Declare if type_ in self.pointers else Debug.Value
            self.emit(self.code, kind, local, variable, self.expression)

    def annotate_function(self, instructions):
        function, zero = instructions[0][1][1], self.number(0)
        scope = self.describe(Debug.Function, self.signature, self.unit, self.name, zero, zero)
        variables, previous, has_scope, is_open = [], None, False, False
        for op, words in instructions:
            if op in (Op.FunctionParameter, Op.Variable):
                variables.append(words)
            elif op == Op.Label:
                has_scope = False
            elif op in (Op.Line, Op.NoLine):
                continue
            elif op not in (Op.Function, Op.FunctionEnd, Op.Phi, Op.Undef):
                if not has_scope:
                    self.emit(self.code, Debug.Scope, scope)
                if not is_open:
                    self.open_function(function, scope, variables)
                has_scope = is_open = True
                if previous not in MERGES:
                    line = self.new_line()
                    self.emit(self.code, Debug.Line, self.source, line, line, zero, zero)
            self.code += spirv.encode(op, *words)
            previous = op

    def annotate_globals(self, instructions):
        words, has_string = [], False
        for op, operands in instructions:
            if op == Op.MemoryModel:
                words += spirv.encode(Op.ExtInstImport, self.set, *spirv.string_words(SET))
            elif op not in PREAMBLE and not has_string:
                words += spirv.encode(Op.String, self.name, *spirv.string_words("x"))
                has_string = True
            elif op == Op.Variable and operands[2] == Storage.Private:
                rest = (self.name, operands[1], self.number(0))
                self.describe(Debug.GlobalVariable, self.type, self.unit, *rest)
            words += spirv.encode(op, *operands)
        return words

    def binary(self):
        ops = [op for op, _ in self.instructions]
        starts = [at for at, op in enumerate(ops) if op == Op.Function]
        declarations = self.instructions[: starts[0]]
        extension = (Op.Extension, spirv.string_words(EXTENSION))
        declarations.insert(ops.count(Op.Capability), extension)
        words = self.annotate_globals(declarations)
        for start, end in zip(starts, [*starts[1:], len(ops)], strict=True):
            self.annotate_function(self.instructions[start:end])
        return spirv.to_bytes([*self.header, *words, *self.globals, *self.code])


def annotate(binary):
    return Annotator(binary).binary()
