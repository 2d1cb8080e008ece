"""Executes the integer subset of SPIR-V that the generator writes, sharing no code with burin.

An integer is unsigned, a composite is a tuple, a pointer is (cell, indices), and None is an
undefined scalar. Whatever SPIR-V leaves undefined, this is strict about."""

import operator

import spirv
from spirv import Decoration, Op

MAXIMUM_BLOCKS = 200_000
UNDEFINED_LANE = 0xFFFFFFFF
IGNORED = {
    *(Op.Nop, Op.Source, Op.Name, Op.MemberName, Op.String, Op.Line, Op.NoLine, Op.Extension),
    *(Op.ExtInstImport, Op.MemoryModel, Op.ExecutionMode, Op.Capability, Op.MemberDecorate),
    *(Op.ModuleProcessed, Op.LoopMerge, Op.SelectionMerge, Op.FunctionEnd),
}


class EvaluationError(Exception):
    """The module did something undefined, or left the subset."""


class OutsideSubsetError(EvaluationError):
    """The module may be right, but has an operation that the generator never makes."""


def _signed(number, width):
    return number - (number >> (width - 1) << width)


def _as_signed(function):
    return lambda width, *numbers: function(*(_signed(number, width) for number in numbers))


def _plain(function):
    return lambda _width, *numbers: function(*numbers)


def _truncating_divide(a, b):
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


# Each takes the width of its first operand, then its scalar operands.
SCALAR_OPERATIONS = {
    Op.IAdd: _plain(operator.add),
    Op.ISub: _plain(operator.sub),
    Op.IMul: _plain(operator.mul),
    Op.UDiv: _plain(operator.floordiv),
    Op.UMod: _plain(operator.mod),
    Op.SDiv: _as_signed(_truncating_divide),
    Op.SNegate: _plain(operator.neg),
    Op.Not: _plain(operator.invert),
    Op.BitwiseAnd: _plain(operator.and_),
    Op.BitwiseOr: _plain(operator.or_),
    Op.BitwiseXor: _plain(operator.xor),
    Op.BitCount: _plain(int.bit_count),
    Op.BitReverse: lambda width, a: int(f"{a:0{width}b}"[::-1], 2),
    Op.ShiftLeftLogical: lambda width, a, b: a << b if b < width else None,
    Op.ShiftRightLogical: lambda width, a, b: a >> b if b < width else None,
    Op.ShiftRightArithmetic: lambda width, a, b: _signed(a, width) >> b if b < width else None,
    Op.Bitcast: _plain(int),
    Op.UConvert: _plain(int),
    Op.SConvert: _as_signed(int),
    Op.IEqual: _plain(operator.eq),
    Op.INotEqual: _plain(operator.ne),
    Op.ULessThan: _plain(operator.lt),
    Op.ULessThanEqual: _plain(operator.le),
    Op.UGreaterThan: _plain(operator.gt),
    Op.UGreaterThanEqual: _plain(operator.ge),
    Op.SLessThan: _as_signed(operator.lt),
    Op.SLessThanEqual: _as_signed(operator.le),
    Op.SGreaterThan: _as_signed(operator.gt),
    Op.SGreaterThanEqual: _as_signed(operator.ge),
    Op.LogicalEqual: _plain(operator.eq),
    Op.LogicalNotEqual: _plain(operator.ne),
    Op.LogicalNot: _plain(operator.not_),
    Op.LogicalAnd: _plain(operator.and_),
    Op.LogicalOr: _plain(operator.or_),
}
# The operand that decides the result even when the other is undefined.
ABSORBING = {Op.LogicalAnd: 0, Op.LogicalOr: 1}


def _extract(whole, indices):
    for index in indices:
        if index is None or index >= len(whole):
            raise EvaluationError(f"index {index} into {len(whole)} elements")
        whole = whole[index]
    return whole


def _insert(whole, indices, part):
    if not indices:
        return part
    index = indices[0]
    inner = _insert(_extract(whole, [index]), indices[1:], part)
    return (*whole[:index], inner, *whole[index + 1 :])


def _load(pointer):
    cell, indices = pointer
    return _extract(cell[0], indices)


def _store(pointer, value):
    cell, indices = pointer
    cell[0] = _insert(cell[0], indices, value)


def _select(condition, if_true, if_false):
    if isinstance(condition, tuple):
        return tuple(map(_select, condition, if_true, if_false))
    if condition is None:
        raise EvaluationError("select on an undefined condition")
    return if_true if condition else if_false


class Module:
    def __init__(self, binary):
        self.type_of = {}
        # By type: the scalar's width, the types of the parts, and what a pointer points to.
        self.widths, self.parts, self.pointees = {}, {}, {}
        self.vectors = set()
        self.constants, self.bindings = {}, {}
        self.variables = []
        # By function, its parameters and first label. By label, its phis and other instructions.
        self.functions, self.blocks = {}, {}
        function = block = None
        for op, operands in spirv.instructions(binary):
            if op in IGNORED:
                continue
            if op == Op.Function:
                function = self.functions[operands[1]] = ([], [])
            elif op == Op.Label:
                function[1].append(operands[0])
                block = self.blocks[operands[0]] = ([], [])
            elif function is None:
                self.declare(op, operands)
            elif op == Op.FunctionParameter:
                self.type_of[operands[1]] = operands[0]
                function[0].append(operands[1])
            else:
                self.append(block, op, operands)

    def filled(self, type_, scalar):
        if type_ not in self.parts:
            return scalar
        return tuple(self.filled(part, scalar) for part in self.parts[type_])

    def declare(self, op, operands):
        first, *rest = operands
        if op == Op.EntryPoint:
            self.entry = rest[0]
        elif op == Op.Decorate:
            if rest[0] == Decoration.Binding:
                self.bindings[first] = rest[1]
        elif op in (Op.TypeBool, Op.TypeInt):
            self.widths[first] = rest[0] if rest else 1
        elif op == Op.TypeVector:
            self.widths[first] = self.widths[rest[0]]
            self.parts[first] = [rest[0]] * rest[1]
            self.vectors.add(first)
        elif op == Op.TypeArray:
            self.parts[first] = [rest[0]] * self.constants[rest[1]]
        elif op == Op.TypeStruct:
            self.parts[first] = rest
        elif op == Op.TypePointer:
            self.pointees[first] = rest[1]
        elif op == Op.Variable:
            self.variables.append(operands)
        elif op not in (Op.TypeVoid, Op.TypeFunction):
            self.type_of[rest[0]] = first
            self.constants[rest[0]] = self.constant(op, first, rest[1:])

    def constant(self, op, type_, words):
        if op == Op.Constant:
            return sum(word << 32 * index for index, word in enumerate(words))
        if op == Op.ConstantComposite:
            return tuple(self.constants[word] for word in words)
        scalars = {Op.ConstantTrue: 1, Op.ConstantFalse: 0, Op.ConstantNull: 0, Op.Undef: None}
        if op not in scalars:
            raise OutsideSubsetError(f"opcode {op} is outside the evaluator's subset")
        return self.filled(type_, scalars[op])

    def append(self, block, op, operands):
        phis, others = block
        if op not in (Op.Store, Op.CopyMemory) and not Op.Branch <= op <= Op.Unreachable:
            self.type_of[operands[1]] = operands[0]
        if op == Op.Phi:
            phis.append((operands[1], dict(zip(operands[3::2], operands[2::2], strict=True))))
        else:
            others.append((op, operands))

    def run(self, source, result):
        """Runs the entry point on two buffers of words, and returns the second one's contents."""
        self.fuel = MAXIMUM_BLOCKS
        self.globals = dict(self.constants)
        cells = [[(tuple(source),)], [(tuple(result),)]]
        for type_, variable, *rest in self.variables:
            if variable in self.bindings:
                self.globals[variable] = (cells[self.bindings[variable]], ())
            else:
                self.globals[variable] = self.allocate(type_, rest, self.globals)
        try:
            self.call(self.entry, [])
        except ZeroDivisionError:
            raise EvaluationError("division by zero") from None
        return list(cells[1][0][0])

    def allocate(self, type_, operands, values):
        if len(operands) > 1:
            return [values[operands[1]]], ()
        return [self.filled(self.pointees[type_], None)], ()

    def call(self, function, arguments):
        parameters, labels = self.functions[function]
        values = {**self.globals, **dict(zip(parameters, arguments, strict=True))}
        previous, label = None, labels[0]
        while True:
            self.fuel -= 1
            if self.fuel < 0:
                raise EvaluationError("does not terminate")
            phis, instructions = self.blocks[label]
            values.update([(phi, values[sources[previous]]) for phi, sources in phis])
            for op, operands in instructions[:-1]:
                self.execute(op, operands, values)
            op, operands = instructions[-1]
            if op in (Op.Return, Op.ReturnValue):
                return values[operands[0]] if operands else None
            previous, label = label, self.successor(op, operands, values)

    def successor(self, op, operands, values):
        if op == Op.Branch:
            return operands[0]
        if op == Op.Unreachable:
            raise EvaluationError("reached OpUnreachable")
        selector = values[operands[0]]
        if selector is None:
            raise EvaluationError(f"branch on undefined %{operands[0]}")
        if op == Op.BranchConditional:
            return operands[1] if selector else operands[2]
        length = self.widths[self.type_of[operands[0]]] // 32
        for at in range(2, len(operands), length + 1):
            if self.constant(Op.Constant, None, operands[at : at + length]) == selector:
                return operands[at + length]
        return operands[1]

    def execute(self, op, operands, values):
        if op in SCALAR_OPERATIONS:
            values[operands[1]] = self.componentwise(op, operands[0], operands[2:], values)
        elif op == Op.Store:
            _store(values[operands[0]], values[operands[1]])
        elif op == Op.CopyMemory:
            _store(values[operands[0]], _load(values[operands[1]]))
        else:
            values[operands[1]] = self.result(op, operands[0], operands[2:], values)

    def componentwise(self, op, type_, operands, values):
        function = SCALAR_OPERATIONS[op]
        width = self.widths[self.type_of[operands[0]]]
        mask = (1 << self.widths[type_]) - 1

        def scalar(*numbers):
            if None in numbers:
                return ABSORBING[op] if ABSORBING.get(op, -1) in numbers else None
            number = function(width, *numbers)
            return None if number is None else number & mask

        arguments = [values[operand] for operand in operands]
        return tuple(map(scalar, *arguments)) if type_ in self.vectors else scalar(*arguments)

    def result(self, op, type_, operands, values):
        # These have literal operands, or none.
        if op == Op.Load:
            return _load(values[operands[0]])
        if op == Op.CompositeExtract:
            return _extract(values[operands[0]], operands[1:])
        if op == Op.CompositeInsert:
            return _insert(values[operands[1]], operands[2:], values[operands[0]])
        if op == Op.VectorShuffle:
            lanes = values[operands[0]] + values[operands[1]]
            return tuple(None if lane == UNDEFINED_LANE else lanes[lane] for lane in operands[2:])
        if op == Op.Variable:
            return self.allocate(type_, operands, values)
        if op == Op.Undef:
            return self.filled(type_, None)
        if op == Op.ExtInst:
            raise OutsideSubsetError("extended instructions are outside the evaluator's subset")
        if op == Op.FunctionCall:
            return self.call(operands[0], [values[operand] for operand in operands[1:]])
        return self.result_of_values(op, type_, *(values[operand] for operand in operands))

    def result_of_values(self, op, type_, first, *rest):
        if op in (Op.AccessChain, Op.InBoundsAccessChain):
            return first[0], first[1] + rest
        if op == Op.CopyObject:
            return first
        if op == Op.Select:
            return _select(first, *rest)
        if op == Op.CompositeConstruct:
            if type_ not in self.vectors:
                return (first, *rest)
            return sum(
                (part if isinstance(part, tuple) else (part,) for part in (first, *rest)), ()
            )
        if op == Op.VectorExtractDynamic:
            return _extract(first, rest)
        if op == Op.VectorInsertDynamic:
            return _insert(first, rest[1:], rest[0])
        if op in (Op.Any, Op.All):
            return None if None in first else int(any(first) if op == Op.Any else all(first))
        if op == Op.AtomicIAdd:
            old = _load(first)
            _store(first, None if None in (old, rest[2]) else old + rest[2] & 0xFFFFFFFF)
            return old
        raise OutsideSubsetError(f"opcode {op} is outside the evaluator's subset")
