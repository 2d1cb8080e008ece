"""Runs an annotated module as a debugger would, with a breakpoint at each store to its results."""

import itertools
from typing import NamedTuple

import evaluate
from annotate import Debug
from spirv import Op

# Of a variable or a function, counting from the first operand after the instruction's number.
LINE, GLOBAL_VARIABLE = 3, 7
WRITTEN_OPERAND = {Op.Store: 0, Op.CopyMemory: 0, Op.AtomicIAdd: 2}


class Stop(NamedTuple):
    """Variables and functions go by their lines. `calls` has the lines of those on the stack."""

    calls: tuple
    function: int
    line: int
    variables: dict  # By the calls that led to its function, and its line.


class Place(NamedTuple):
    op: int
    line: int | None
    function: int | None
    inlined_at: list  # The line and the function of each call, innermost first.
    callee: int | None


class Frame:
    def __init__(self, calls):
        self.calls = calls
        self.scope = self.line = None
        self.pointers, self.values = {}, {}


def parts_of(value, path=()):
    """Yields (path, scalar) for each scalar that is known."""
    if isinstance(value, tuple):
        for index, part in enumerate(value):
            yield from parts_of(part, (*path, index))
    elif value is not None:
        yield path, value


class Debugger(evaluate.Module):
    """What is in memory is shown only if it `reads_memory`, since a dead store may go."""

    def __init__(self, binary, reads_memory):
        self.descriptions, self.privates = {}, {}
        self.reads_memory = reads_memory
        super().__init__(binary)

    def declare(self, op, operands):
        if op != Op.ExtInst:
            super().declare(op, operands)
            return
        _, result, self.set, instruction, *rest = operands
        self.descriptions[result] = rest
        if instruction == Debug.GlobalVariable:
            self.privates[rest[GLOBAL_VARIABLE]] = self.line_of(result)

    def line_of(self, described):
        return self.constants[self.descriptions[described][LINE]]

    def chain(self, scope):
        outer = scope[1:]
        while outer:
            line, caller, *outer = self.descriptions[outer[0]]
            yield self.constants[line], self.line_of(caller)

    def places(self):
        """Where each instruction says that it comes from, without running any."""
        code = [instructions for _, instructions in self.blocks.values()]
        defined = {
            operands[5]: self.line_of(operands[4])
            for op, operands in itertools.chain(*code)
            if op == Op.ExtInst and operands[3] == Debug.FunctionDefinition
        }
        for instructions in code:
            frame = Frame(())
            for op, operands in instructions:
                if op == Op.ExtInst and operands[2] == self.set:
                    self.locate(frame, operands[3], operands[4:])
                elif op not in (Op.Variable, Op.Undef):
                    function = frame.scope and self.line_of(frame.scope[0])
                    callee = defined[operands[2]] if op == Op.FunctionCall else None
                    yield Place(op, frame.line, function, [*self.chain(frame.scope or ())], callee)

    def stops(self, source, result):
        self.frames, self.found = [], []
        self.run(source, result)
        return self.found

    def calls(self):
        """Those that were made, and then those that were inlined."""
        frame = self.frames[-1]
        return (*frame.calls, *reversed([line for line, _ in self.chain(frame.scope)]))

    def call(self, function, arguments):
        self.frames.append(Frame((*self.calls(), self.frames[-1].line) if self.frames else ()))
        result = super().call(function, arguments)
        self.frames.pop()
        return result

    def successor(self, op, operands, values):
        self.frames[-1].scope = self.frames[-1].line = None
        return super().successor(op, operands, values)

    def bind(self, instruction, operands, values):
        variable, bound, _, *indices = operands
        frame, key = self.frames[-1], (self.calls(), self.line_of(variable))
        path = tuple(values[index] for index in indices)
        if instruction == Debug.Declare:
            frame.pointers[key, path] = values[bound]
            return
        known = frame.values.get(key, {})
        known = {where: part for where, part in known.items() if where[: len(path)] != path}
        frame.values[key] = known | dict(parts_of(values[bound], path))

    def locate(self, frame, instruction, operands):
        if instruction in (Debug.Scope, Debug.NoScope):
            frame.scope = operands or None
        elif instruction in (Debug.Line, Debug.NoLine):
            frame.line = self.constants[operands[1]] if operands else None

    def in_memory(self):
        pointers = {(((), line), ()): self.globals[var] for var, line in self.privates.items()}
        for frame in self.frames:
            pointers |= frame.pointers
        for (key, path), (cell, indices) in pointers.items():
            value = cell[0]
            for index in indices:
                value = value[index]
            yield key, dict(parts_of(value, path))

    def stop(self):
        frame, calls = self.frames[-1], self.calls()
        variables = dict(self.in_memory()) if self.reads_memory else {}
        for each in self.frames:
            variables |= {k: v for k, v in each.values.items() if calls[: len(k[0])] == k[0]}
        self.found.append(Stop(calls, self.line_of(frame.scope[0]), frame.line, variables))

    def execute(self, op, operands, values):
        if op == Op.ExtInst and operands[2] == self.set:
            self.locate(self.frames[-1], operands[3], operands[4:])
            if operands[3] in (Debug.Declare, Debug.Value):
                self.bind(operands[3], operands[4:], values)
            return
        if op in WRITTEN_OPERAND and self.is_result(values[operands[WRITTEN_OPERAND[op]]]):
            self.stop()
        super().execute(op, operands, values)

    def is_result(self, pointer):
        buffers = self.bindings.keys() & self.globals.keys()
        return any(pointer[0] is self.globals[buffer][0] for buffer in buffers)


def untruths(shown, truth):
    """The variables that `shown` gives a wrong value. One that is undefined may have any."""
    return [
        (key, path, value, truth.variables[key][path])
        for key, parts in shown.variables.items()
        for path, value in parts.items()
        if truth.variables.get(key, {}).get(path, value) != value
    ]
