"""Run the definitions of arithmetic on the solver's expressions.

arithmetic_to_c.py has already checked their types. An integer or a boolean that is known stays a
Python value, so that loops, indices and widths need no solver.
"""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import z3  # type: ignore[import]
from arithmetic_definitions import Definition
from arithmetic_to_c import FLOAT_OPERATORS, TRANSCENDENTALS, constant
from rules_model import arithmetic
from smt_floats import Expression, Floats, Functions, Unsupported

WORD = 1 << 64
FORMATS = {"f16": 16, "f32": 32, "f64": 64}
RING_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
}
FLOAT_PRIMITIVES = ("abs", "fused", "square_root", "whole_below", "whole_nearest")


@dataclass(frozen=True)
class Value:
    kind: str  # bool, unsigned, signed or float; or literal, for a float that has no format yet.
    term: Any
    width: int = 0  # Of its format. An integer that has been computed has none.
    components: tuple[Value, ...] = ()  # For an operand: all its components.
    extent: int = 64  # An integer is the extension of this many bits.


Scope = dict[str, Value]

# Whether a driver takes the alternative of this definition, on these arguments.
Chooser = Callable[[str, list[Expression]], Any]


def word(value: Value) -> Expression:
    return z3.BitVecVal(value.term, 64) if isinstance(value.term, int) else value.term


def truth(test: Any) -> Expression:
    return z3.BoolVal(test) if isinstance(test, bool) else test


def negation(test: Any) -> Any:
    return not test if isinstance(test, bool) else z3.Not(test)


def any_of(tests: list[Any]) -> Any:
    tests = [test for test in tests if test is not False]
    if any(test is True for test in tests):
        return True
    return z3.Or(tests) if len(tests) > 1 else tests[0] if tests else False


def all_of(tests: list[Any]) -> Any:
    tests = [test for test in tests if test is not True]
    if any(test is False for test in tests):
        return False
    return z3.And(tests) if len(tests) > 1 else tests[0] if tests else True


def settled(term: Expression) -> int:
    return int(z3.simplify(term).as_long())


def divide(op: ast.operator, left: Value, right: Value, kind: str) -> Expression:
    """At no more bits than the operands have, since a divider grows with their square."""
    is_signed = kind == "signed"
    size = min(max(left.extent, right.extent) + is_signed, 64) if left.kind == right.kind else 64
    a, b = (z3.Extract(size - 1, 0, word(value)) for value in (left, right))
    if is_signed:
        return z3.SignExt(64 - size, a / b if isinstance(op, ast.Div) else z3.SRem(a, b))
    return z3.ZeroExt(64 - size, (z3.UDiv if isinstance(op, ast.Div) else z3.URem)(a, b))


def integer_operation(op: ast.operator, left: Value, right: Value) -> Value:
    is_known = isinstance(left.term, int) and isinstance(right.term, int)
    kind = "signed" if "signed" in (left.kind, right.kind) else "unsigned"
    if type(op) in RING_OPERATORS:
        term = RING_OPERATORS[type(op)](left.term, right.term)
        return Value(kind, term % WORD if is_known else term)
    if isinstance(op, ast.LShift):
        kind, term = left.kind, word(left) << word(right)
    elif isinstance(op, ast.RShift):
        kind = left.kind
        term = (operator.rshift if kind == "signed" else z3.LShR)(word(left), word(right))
    else:
        term = divide(op, left, right, kind)
    return Value(kind, settled(term) if is_known else term)


def sign_extend(value: Value, size: Value) -> Value:
    if isinstance(size.term, int) and 0 < size.term <= 64:
        term = z3.SignExt(64 - size.term, z3.Extract(size.term - 1, 0, word(value)))
        return Value("signed", term, extent=size.term)
    sign = z3.BitVecVal(1, 64) << word(size) - 1
    return Value("signed", (word(value) & (z3.BitVecVal(1, 64) << word(size)) - 1 ^ sign) - sign)


def high_product(a: Value, b: Value) -> Value:
    if a.kind == b.kind == "unsigned" and a.extent + b.extent <= 64:
        return Value("unsigned", 0)
    return Value("unsigned", z3.Extract(127, 64, z3.ZeroExt(64, word(a)) * z3.ZeroExt(64, word(b))))


class Component:
    """The work on one component of an operation's result."""

    def __init__(
        self, floats: Floats, functions: Functions, choose: Chooser, result: Value, row: int
    ) -> None:
        self.floats = floats
        self.functions = functions
        self.choose = choose
        self.result = result
        self.row = row
        self.guards: list[Any] = []  # The branches that lead to the expression in hand.
        self.conditions: dict[str, list[Any]] = {"undefined": [], "unspecified": []}

    def formatted(self, value: Value, width: int) -> Value:
        if value.kind != "literal":
            return value
        return Value("float", self.floats.literal(value.term, width), width)

    def alike(self, *values: Value) -> list[Value]:
        width = next((value.width for value in values if value.kind == "float"), 0)
        return [self.formatted(value, width) if width else value for value in values]

    def key(self, value: Value) -> Expression:
        if value.kind == "float":
            return self.floats.key(value.term)
        return truth(value.term) if value.kind == "bool" else word(value)

    def either(self, test: Any, yes: Value, no: Value) -> Value:
        if isinstance(test, bool):
            return yes if test else no
        yes, no = self.alike(yes, no)
        if yes.kind == "literal":
            yes, no = (self.formatted(value, self.result.width) for value in (yes, no))
        if yes.kind == "float":
            return Value("float", self.floats.choose(test, yes.term, no.term), yes.width)
        kind = "signed" if no.kind == "signed" else yes.kind
        return Value(kind, z3.If(test, self.key(yes), self.key(no)))

    def binary(self, op: ast.operator, left: Value, right: Value) -> Value:
        left, right = self.alike(left, right)
        if left.kind != "float":
            return integer_operation(op, left, right)
        floats = self.floats
        is_difference = isinstance(op, ast.Sub)
        step = getattr(floats, "add" if is_difference else FLOAT_OPERATORS[type(op)])
        other = floats.negate(right.term) if is_difference else right.term
        return Value("float", step(left.term, other), left.width)

    def less(self, a: Value, b: Value) -> Any:
        if a.kind == "float":
            return self.floats.less(a.term, b.term)
        if "signed" in (a.kind, b.kind):
            return word(a) < word(b)
        is_known = isinstance(a.term, int) and isinstance(b.term, int)
        return a.term < b.term if is_known else z3.ULT(word(a), word(b))

    def compare(self, op: ast.cmpop, left: Value, right: Value) -> Any:
        a, b = self.alike(left, right)
        if isinstance(op, ast.Gt | ast.GtE):
            a, b = b, a
        if isinstance(op, ast.Lt | ast.Gt):
            return self.less(a, b)
        equal = self.floats.equal(a.term, b.term) if a.kind == "float" else a.term == b.term
        if isinstance(op, ast.LtE | ast.GtE):
            return any_of([self.less(a, b), equal])
        return equal if isinstance(op, ast.Eq) else negation(equal)

    def unary(self, op: ast.unaryop, value: Value) -> Value:
        if isinstance(op, ast.Not):
            return Value("bool", negation(value.term))
        if value.kind == "float":
            return Value("float", self.floats.negate(value.term), value.width)
        term = ~value.term if isinstance(op, ast.Invert) else -value.term
        return Value(value.kind, term % WORD if isinstance(term, int) else term)

    def convert(self, value: Value, width: int) -> Value:
        if value.kind == "literal":
            return self.formatted(value, width)
        if value.kind == "float":
            return Value("float", self.floats.convert(value.term, width), width)
        number = word(value)
        negative = truth(value.kind == "signed" and number < 0)
        size = z3.If(negative, -number, number)
        return Value("float", self.floats.from_integer(negative, size, width), width)

    def float_primitive(self, name: str, arguments: list[Value]) -> Value:
        first, floats = arguments[0], self.floats
        if name in FLOAT_PRIMITIVES:
            term = getattr(floats, name)(*(argument.term for argument in arguments))
        elif name in TRANSCENDENTALS:
            self.functions.has_opaque = True
            term = floats.unknown(name, [self.key(first)], first.width)
        elif name == "scale" and isinstance(arguments[1].term, int):
            scaled = math.ldexp(floats.known(first.term), arguments[1].term)
            term = floats.literal(scaled, first.width)
        else:
            raise Unsupported
        return Value("float", term, first.width)

    def built_in(self, name: str, arguments: list[Value]) -> Value:
        first, last = arguments[0], arguments[-1]
        if name == "convert" or name in FORMATS:
            return self.convert(first, FORMATS.get(name, last.width))
        match name:
            case "width" | "rows":
                return Value("unsigned", first.width if name == "width" else len(first.components))
            case "bits" if first.kind == "float":
                bits = z3.ZeroExt(64 - first.width, self.floats.bits(first.term))
                return Value("unsigned", bits, first.width)
            case "bits" | "unsigned":
                return Value("unsigned", first.term, first.width if name == "bits" else 0)
            case "from_bits":
                bits = z3.Extract(last.width - 1, 0, word(first))
                return Value("float", self.floats.from_bits(bits), last.width)
            case "signed":
                return sign_extend(first, Value("unsigned", first.width or 64))
            case "sign_extend":
                return sign_extend(first, last)
            case "high_product":
                return high_product(first, last)
            case "integer":
                return Value("unsigned", self.floats.integer(first.term))
        return self.float_primitive(name, arguments)

    def run(self, definition: Definition, arguments: list[Value]) -> Value:
        scope = dict(zip(definition.parameters, arguments, strict=True))
        for name, node in definition.bindings:
            scope[name] = replace(self.evaluate(node, scope), components=())
        for verdict, node in definition.conditions:
            self.conditions[verdict].append(all_of([*self.guards, self.evaluate(node, scope).term]))
        value = self.formatted(self.evaluate(definition.members[0], scope), self.result.width)
        for other, node in definition.alternatives:
            is_taken = self.choose(definition.name, [self.key(each) for each in arguments])
            if is_taken is not False:
                test = all_of([is_taken, self.evaluate(node, scope).term])
                value = self.either(test, self.evaluate(other, scope), value)
        return value

    def reduce(self, name: str, generator: ast.GeneratorExp, scope: Scope) -> Value:
        (loop,) = generator.generators
        assert isinstance(loop.target, ast.Name) and isinstance(loop.iter, ast.Call)
        terms = [
            self.evaluate(generator.elt, {**scope, loop.target.id: Value("unsigned", k)})
            for k in range(self.evaluate(loop.iter.args[0], scope).term)
        ]
        if name == "any":
            return Value("bool", any_of([term.term for term in terms]))
        total = terms[0] if terms else Value("unsigned", 0)
        for term in terms[1:]:
            total = self.binary(ast.Add(), total, term)
        return total if total.kind == "float" else Value(total.kind, total.term)

    def call(self, name: str, nodes: list[ast.expr], scope: Scope) -> Value:
        if isinstance(nodes[0], ast.GeneratorExp):
            return self.reduce(name, nodes[0], scope)
        arguments = self.alike(*(self.evaluate(node, scope) for node in nodes))
        # Its definition reads a bit, which the reals lack.
        if name == "sign_bit" and arguments[0].kind == "float":
            return Value("bool", self.floats.is_negative(arguments[0].term))
        definitions = arithmetic()[0]
        if name in definitions:
            return self.run(definitions[name], arguments)
        return self.built_in(name, arguments)

    def guarded(self, guard: Any, node: ast.expr, scope: Scope) -> Value:
        self.guards.append(guard)
        value = self.evaluate(node, scope)
        self.guards.pop()
        return value

    def logic(self, node: ast.BoolOp, scope: Scope) -> Value:
        combine = all_of if isinstance(node.op, ast.And) else any_of
        tests: list[Any] = []
        for part in node.values:
            so_far = combine(tests)
            tests.append(
                self.guarded(so_far if combine is all_of else negation(so_far), part, scope).term
            )
        return Value("bool", combine(tests))

    def branch(self, node: ast.IfExp, scope: Scope) -> Value:
        test = self.evaluate(node.test, scope).term
        if isinstance(test, bool):
            return self.evaluate(node.body if test else node.orelse, scope)
        yes = self.guarded(test, node.body, scope)
        return self.either(test, yes, self.guarded(negation(test), node.orelse, scope))

    def look_up(self, name: str, scope: Scope) -> Value:
        if name in scope:
            return scope[name]
        if name in FORMATS:
            return Value("float", None, FORMATS[name])
        return self.result if name == "result" else Value("unsigned", self.row * (name == "row"))

    def evaluate(self, node: ast.expr, scope: Scope) -> Value:
        number = constant(node)
        if isinstance(number, bool | float):
            return Value("bool" if isinstance(number, bool) else "literal", number)
        if number is not None:
            return Value("unsigned", number % WORD)
        match node:
            case ast.Name():
                return self.look_up(node.id, scope)
            case ast.UnaryOp():
                return self.unary(node.op, self.evaluate(node.operand, scope))
            case ast.BinOp():
                left, right = (self.evaluate(side, scope) for side in (node.left, node.right))
                return self.binary(node.op, left, right)
            case ast.Compare():
                values = [self.evaluate(part, scope) for part in (node.left, *node.comparators)]
                tests = [self.compare(op, *values[i : i + 2]) for i, op in enumerate(node.ops)]
                return Value("bool", all_of(tests))
            case ast.BoolOp():
                return self.logic(node, scope)
            case ast.IfExp():
                return self.branch(node, scope)
            case ast.Subscript():
                index = self.evaluate(node.slice, scope).term
                if isinstance(index, int):
                    return self.evaluate(node.value, scope).components[index]
            case ast.Call(func=ast.Name(id=name)):
                return self.call(name, node.args, scope)
        raise Unsupported
