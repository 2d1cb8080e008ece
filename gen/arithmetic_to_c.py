#!/usr/bin/env python3
"""Turn the definitions of arithmetic into C, over the primitives of src/ir/arith.

Every C value is a uint64_t. Its kind and format are known here, the format as a C expression, so a
definition becomes one function for each list of argument types that it is called with.
"""

from __future__ import annotations

import argparse
import ast
import math
import operator
import struct
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arithmetic_definitions import FIXED_WIDTHS, Definition, DefinitionError, Operation, read

# The format of a float literal, until it meets a float that has one.
UNDECIDED = "<format>"
RESULT_FORMAT = "e->result->format"
FORMATS = {"f16": "BURIN_FLOAT16", "f32": "BURIN_FLOAT32", "f64": "BURIN_FLOAT64"}
CONSTANTS = {"pi": math.pi, "ln2": float.fromhex("0x1.62e42fefa39efp-1"), "infinity": math.inf}
CONSTANT_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}

INTEGER_OPERATORS: dict[type, str] = {
    ast.Add: "({0} + {1})",
    ast.Sub: "({0} - {1})",
    ast.Mult: "({0} * {1})",
    ast.BitAnd: "({0} & {1})",
    ast.BitOr: "({0} | {1})",
    ast.BitXor: "({0} ^ {1})",
    ast.LShift: "burin_shift_left({0}, {1})",
    ast.RShift: "burin_{kind}_shift_right({0}, {1})",
    ast.Div: "burin_{kind}_divide({0}, {1})",
    ast.Mod: "burin_{kind}_remainder({0}, {1})",
}
FLOAT_OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
}
ORDERS: dict[type, str] = {
    ast.Lt: "BURIN_LESS",
    ast.LtE: "BURIN_LESS | BURIN_EQUAL",
    ast.Eq: "BURIN_EQUAL",
    ast.GtE: "BURIN_GREATER | BURIN_EQUAL",
    ast.Gt: "BURIN_GREATER",
    ast.NotEq: "BURIN_LESS | BURIN_GREATER | BURIN_UNORDERED",
}
INTEGERS = ("unsigned", "signed")
KINDS = {"bool": "a boolean", "unsigned": "an integer", "signed": "an integer", "float": "a float"}

# Name: the kinds of the arguments, the kind of the result, and the C. All the floats of one call
# have the same format.
PRIMITIVES = {
    "unsigned": ("i", "unsigned", "{0}"),
    "sign_extend": ("ii", "signed", "burin_sign_extend({0}, {1})"),
    "high_product": ("ii", "unsigned", "burin_high_product({0}, {1})"),
    "abs": ("f", "float", "burin_float_abs({format}, {0})"),
    "fused": ("fff", "float", "burin_float_fused({state}, {0}, {1}, {2})"),
    "square_root": ("f", "float", "burin_float_square_root({state}, {0})"),
    "whole_below": ("f", "float", "burin_float_whole_below({state}, {0})"),
    "whole_nearest": ("f", "float", "burin_float_whole_nearest({state}, {0})"),
    "scale": ("fi", "float", "burin_float_scale({state}, {0}, {1})"),
    "exponent": ("f", "signed", "burin_float_exponent({state}, {0})"),
    "most_exponent": ("f", "signed", "(uint64_t)burin_float_bias({format})"),
    "integer": ("f", "unsigned", "burin_float_to_integer({state}, {0})"),
}
TRANSCENDENTALS = ("sine", "cosine", "arctangent", "power_of_two", "binary_log")


@dataclass(frozen=True)
class Value:
    code: str
    kind: str  # One of KINDS.
    format: str = ""  # Empty for an integer that has been computed, and so has 64 bits.
    whole: str = ""  # For an operand or the result: the burin_value that it is a component of.


Scope = dict[str, Value]


class Mistake(Exception):
    """A fault in the definition that is being translated."""


def expect(condition: object, message: str) -> None:
    if not condition:
        raise Mistake(message)


def decide(value: Value, format: str) -> Value:
    if value.format != UNDECIDED:
        return value
    return Value(value.code.replace(UNDECIDED, format), "float", format)


def decide_all(values: list[Value]) -> list[Value]:
    """Gives the literals the format of the first float that has one."""
    formats = [v.format for v in values if v.kind == "float" and v.format != UNDECIDED]
    return [decide(value, formats[0]) for value in values] if formats else values


def common_type(left: Value, right: Value) -> Value:
    if left.kind in INTEGERS and right.kind in INTEGERS:
        return Value("", "signed" if "signed" in (left.kind, right.kind) else "unsigned")
    expect(left.kind == right.kind, f"{KINDS[left.kind]} meets {KINDS[right.kind]}")
    if left.kind == "bool":
        return Value("", "bool")
    expect(left.format == right.format, "floats of different formats meet")
    return Value("", "float", left.format)


def constant(node: ast.expr) -> Any:
    """The number that a literal stands for, or None."""
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name):
        return CONSTANTS.get(node.id)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        number = constant(node.operand)
        return None if number is None else -number
    if isinstance(node, ast.BinOp) and type(node.op) in CONSTANT_OPERATORS:
        left, right = constant(node.left), constant(node.right)
        if isinstance(left, float) and right is not None:
            return CONSTANT_OPERATORS[type(node.op)](left, right)
    return None


def literal(number: Any) -> Value:
    if isinstance(number, bool):
        return Value(str(int(number)), "bool")
    if isinstance(number, int):
        return Value(f"UINT64_C({number % 2**64})", "unsigned")
    bits = f"UINT64_C(0x{struct.pack('>d', number).hex()})"
    return Value(f"burin_float_literal({UNDECIDED}, {bits})", "float", UNDECIDED)


def unary(op: ast.unaryop, value: Value) -> Value:
    if isinstance(op, ast.Not):
        expect(value.kind == "bool", "`not` needs a boolean")
        return Value(f"(!{value.code})", "bool")
    if value.kind == "float" and isinstance(op, ast.USub):
        return Value(f"burin_float_negate({value.format}, {value.code})", "float", value.format)
    expect(value.kind in INTEGERS and not isinstance(op, ast.UAdd), "no such unary operator")
    return Value(f"({'~' if isinstance(op, ast.Invert) else '0 - '}{value.code})", value.kind)


def binary(op: ast.operator, left: Value, right: Value) -> Value:
    left, right = decide_all([left, right])
    result = common_type(left, right)
    if result.kind == "float":
        expect(type(op) in FLOAT_OPERATORS, "no such operator for floats")
        name = f"burin_float_{FLOAT_OPERATORS[type(op)]}"
        code = f"{name}(&e->floats, {result.format}, {left.code}, {right.code})"
        return replace(result, code=code)
    expect(result.kind in INTEGERS and type(op) in INTEGER_OPERATORS, "no such operator")
    kind = left.kind if isinstance(op, ast.LShift | ast.RShift) else result.kind
    return Value(INTEGER_OPERATORS[type(op)].format(left.code, right.code, kind=kind), kind)


def compare(op: ast.cmpop, left: Value, right: Value) -> str:
    expect(type(op) in ORDERS, "no such comparison")
    left, right = decide_all([left, right])
    both = common_type(left, right)
    if both.kind == "float":
        order = f"burin_float_compare(&e->floats, {both.format}, {left.code}, {right.code})"
    else:
        kind = "signed" if both.kind == "signed" else "unsigned"
        order = f"burin_{kind}_compare({left.code}, {right.code})"
    return f"(({order} & ({ORDERS[type(op)]})) != 0)"


def convert(value: Value, format: str) -> Value:
    expect(value.kind != "bool", "a boolean cannot be converted")
    if value.format == UNDECIDED:
        return decide(value, format)
    if value.kind == "float":
        code = f"burin_float_convert(&e->floats, {format}, {value.format}, {value.code})"
    else:
        code = f"burin_float_from_{value.kind}(&e->floats, {format}, {value.code})"
    return Value(code, "float", format)


def primitive(name: str, arguments: list[Value]) -> Value:
    kinds, result, template = PRIMITIVES[name]
    given = "".join("i" if value.kind in INTEGERS else value.kind[0] for value in arguments)
    expect(given == kinds, f"{name} has the wrong arguments")
    formats = {value.format for value in arguments if value.kind == "float"}
    expect(len(formats) <= 1, "floats of different formats meet")
    format = formats.pop() if formats else ""
    code = template.format(
        *(value.code for value in arguments), format=format, state=f"&e->floats, {format}"
    )
    return Value(code, result, format if result == "float" else "")


def built_in(name: str, arguments: list[Value]) -> Value:
    """A function of the language itself, as opposed to one that the file defines."""
    if name in PRIMITIVES:
        return primitive(name, arguments)
    match name, arguments:
        case "convert", [value, Value(kind="float", format=format)]:
            return convert(value, format)
        case "from_bits", [Value(kind="unsigned", code=code), Value(kind="float", format=format)]:
            return Value(f"burin_truncate_bits({code}, {format}.bits)", "float", format)
        case "bits", [value]:
            return Value(value.code, "unsigned", value.format)
        case "signed", [value] if value.kind in INTEGERS:
            extended = f"burin_sign_extend({value.code}, {value.format}.bits)"
            return Value(extended if value.format else value.code, "signed")
        case "width", [value] if value.format:
            return Value(f"(uint64_t){value.format}.bits", "unsigned")
        case "rows", [value] if value.whole:
            return Value(f"(uint64_t){value.whole}->rows", "unsigned")
        case _, [value] if name in FORMATS:
            return convert(value, FORMATS[name])
        case _, [value] if name in TRANSCENDENTALS and value.format == FORMATS["f64"]:
            return Value(f"burin_{name}({value.code})", "float", value.format)
    raise Mistake(f"there is no {name} that takes these arguments")


def slot_format(slot: str, own: str, operation: Operation) -> str:
    """Slots that must have one width get one expression, so that their floats may meet."""
    if slot[0] == "f" and slot[1] in FIXED_WIDTHS:
        return FORMATS[f"f{FIXED_WIDTHS[slot[1]]}"]
    if slot[1] == "w":
        first = [operand[1] for operand in operation.operands].index("w")
        return f"e->operands[{first}].format"
    return own


def slot_kind(slot: str) -> str:
    return {"f": "float", "b": "bool"}.get(slot[0], "unsigned")


class Translator:
    def __init__(self, definitions: dict[str, Definition]) -> None:
        self.definitions = definitions
        self.functions: list[str] = []
        self.instances: dict[object, Value] = {}
        self.active: list[str] = []
        self.result = Value("", "unsigned")

    def emit(self, name: str, scope: Scope, body: list[str]) -> str:
        """Adds a C function of the scope's variables, and returns its name."""
        name = f"{name}_{len(self.functions)}"
        variables = [value.code for value in scope.values() if not value.whole]
        parameters = ["burin_evaluation *e"] + [f"uint64_t {code}" for code in variables]
        lines = [f"(void){code};" for code in ["e", *variables]] + body
        self.functions.append(
            f"static uint64_t {name}({', '.join(parameters)})\n{{\n"
            + "".join(f"    {line}\n" for line in lines)
            + "}\n"
        )
        return name

    @staticmethod
    def invoke(function: str, arguments: list[Value]) -> str:
        return f"{function}({', '.join(['e'] + [v.code for v in arguments if not v.whole])})"

    def reduce(self, name: str, generator: ast.GeneratorExp, scope: Scope) -> Value:
        match name, generator.generators:
            case "sum" | "any", [
                ast.comprehension(
                    target=ast.Name(id=index),
                    iter=ast.Call(func=ast.Name(id="range"), args=[limit]),
                    ifs=[],
                )
            ] if index not in scope:
                pass
            case _:
                raise Mistake("expected sum(... for new_name in range(n)), or any(...)")
        k = f"{index}_"
        term = self.translate(generator.elt, {**scope, index: Value(k, "unsigned")})
        total = Value("total", term.kind, term.format if term.kind == "float" else "")
        expect((term.kind == "bool") == (name == "any"), f"{name} of {KINDS[term.kind]}")
        added = f"total || {term.code}" if name == "any" else binary(ast.Add(), total, term).code
        # Minus zero is the float that adding leaves every other as it was.
        start = f"burin_float_negate({term.format}, 0)" if term.kind == "float" else "0"
        body = [
            f"uint64_t total = {start};",
            f"for (uint64_t {k} = 0; {k} < {self.translate(limit, scope).code}; {k}++)",
            f"    total = {added};",
            "return total;",
        ]
        return replace(total, code=self.invoke(self.emit(name, scope, body), [*scope.values()]))

    def body(self, definition: Definition, member: int, scope: Scope) -> tuple[list[str], Value]:
        lines = []
        scope = dict(scope)
        for name, node in definition.bindings:
            value = self.translate(node, scope)
            expect(name not in scope, f"{name} is bound twice")
            expect(value.format != UNDECIDED, f"{name} has no format")
            lines.append(f"uint64_t {name}_ = {value.code};")
            scope[name] = Value(f"{name}_", value.kind, value.format)
        choices = [("unspecified", node) for _, node in definition.alternatives]
        for verdict, node in definition.conditions + choices:
            condition = self.translate(node, scope)
            expect(condition.kind == "bool", "a condition must be a boolean")
            lines += [f"if ({condition.code})", f"    e->{verdict} = true;"]
        value = decide(self.translate(definition.members[member], scope), self.result.format)
        return [*lines, f"return {value.code};"], value

    def instantiate(self, definition: Definition, arguments: list[Value], member: int) -> Value:
        """The function for arguments of these types, as a value of the type that it returns."""
        expect(len(arguments) == len(definition.parameters), f"{definition.name}: wrong arguments")
        expect(definition.name not in self.active, f"{definition.name} calls itself")
        expect(all(v.format != UNDECIDED for v in arguments), "a literal argument has no format")
        scope = {
            name: value if value.whole else replace(value, code=f"{name}_")
            for name, value in zip(definition.parameters, arguments, strict=True)
        }
        key = (definition.name, member, self.result, *scope.values())
        if key not in self.instances:
            self.active.append(definition.name)
            try:
                lines, value = self.body(definition, member, scope)
            except Mistake as mistake:
                raise DefinitionError(definition.line, f"{definition.name}: {mistake}") from None
            self.active.pop()
            name = self.emit(definition.name, scope, lines)
            self.instances[key] = Value(name, value.kind, value.format)
        return self.instances[key]

    def call(self, name: str, nodes: list[ast.expr], scope: Scope) -> Value:
        if len(nodes) == 1 and isinstance(nodes[0], ast.GeneratorExp):
            return self.reduce(name, nodes[0], scope)
        arguments = decide_all([self.translate(node, scope) for node in nodes])
        if name not in self.definitions:
            return built_in(name, arguments)
        function = self.instantiate(self.definitions[name], arguments, 0)
        return replace(function, code=self.invoke(function.code, arguments))

    def look_up(self, name: str, scope: Scope) -> Value:
        if name in scope:
            return scope[name]
        if name in ("row", "column"):
            return Value(f"e->{name}", "unsigned")
        if name in FORMATS:
            return Value("0", "float", FORMATS[name])
        expect(name == "result", f"{name} is not defined")
        return self.result

    def translate(self, node: ast.expr, scope: Scope) -> Value:
        if (number := constant(node)) is not None:
            return literal(number)

        def each(*nodes: ast.expr) -> list[Value]:
            return [self.translate(part, scope) for part in nodes]

        match node:
            case ast.Name():
                return self.look_up(node.id, scope)
            case ast.UnaryOp():
                return unary(node.op, *each(node.operand))
            case ast.BinOp():
                return binary(node.op, *each(node.left, node.right))
            case ast.Compare():
                values = each(node.left, *node.comparators)
                tests = [compare(op, *values[i : i + 2]) for i, op in enumerate(node.ops)]
                return Value(f"({' && '.join(tests)})", "bool")
            case ast.BoolOp():
                values = each(*node.values)
                expect(all(v.kind == "bool" for v in values), "`and` and `or` need booleans")
                joint = " && " if isinstance(node.op, ast.And) else " || "
                return Value(f"({joint.join(value.code for value in values)})", "bool")
            case ast.IfExp():
                test, yes, no = decide_all(each(node.test, node.body, node.orelse))
                expect(test.kind == "bool", "a condition must be a boolean")
                return replace(common_type(yes, no), code=f"({test.code} ? {yes.code} : {no.code})")
            case ast.Subscript():
                indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
                value, row, column, *_ = each(node.value, *indices, ast.Constant(0))
                expect(value.whole, "only an operand has components")
                code = f"burin_component({value.whole}, {row.code}, {column.code})"
                return Value(code, value.kind, value.format)
            case ast.Call(func=ast.Name(id=name)):
                return self.call(name, node.args, scope)
        raise Mistake(f"cannot translate {ast.unparse(node)}")

    def format_of(self, slot: str, own: str, operation: Operation) -> str:
        return slot_format(slot, own, operation)

    def members(self, operation: Operation) -> list[Value]:
        """The function for each of an operation's results."""
        definition = operation.definition
        arguments = []
        for index, slot in enumerate(operation.operands):
            whole = f"(e->operands + {index})"
            format = self.format_of(slot, f"e->operands[{index}].format", operation)
            arguments.append(
                Value(f"burin_matching_component(e, {whole})", slot_kind(slot), format, whole)
            )
        format = self.format_of(operation.result, RESULT_FORMAT, operation)
        self.result = Value("0", slot_kind(operation.result), format, "e->result")

        members = [
            self.instantiate(definition, arguments, i) for i in range(len(definition.members))
        ]
        if operation.result != "????":
            try:
                expect(len(members) == 1, "it is no struct")
                common_type(members[0], self.result)
            except Mistake as mistake:
                message = f"{definition.name} has the wrong type: {mistake}"
                raise DefinitionError(definition.line, message) from None
        return members

    def operation(self, operation: Operation) -> str:
        """The row of burin_meanings for one operation."""
        precision = "BURIN_PRECISION_" + operation.definition.section.upper().replace(" ", "_")
        names = ", ".join(member.code for member in self.members(operation))
        return f"    {{{precision}, {len(operation.operands)}, {{{names}}}}},\n"


def generate(path: Path, ir: Path) -> str:
    definitions, operations = read(path, ir)
    translator = Translator(definitions)
    rows = "".join(translator.operation(operation) for operation in operations)
    places = "".join(f"    [BURIN_OP_{o.identifier}] = {i},\n" for i, o in enumerate(operations, 1))
    return "\n".join(
        [
            f'/* Generated from gen/{path.name}. */\n#include "ir/arith/meaning.h"\n',
            *translator.functions,
            f"const burin_meaning burin_meanings[] = {{\n    {{0}},\n{rows}}};\n",
            f"const uint16_t burin_meaning_rows[BURIN_OP_COUNT] = {{\n{places}}};\n",
        ]
    )


def main(translate: Callable[[Path, Path], str], description: str) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("definitions", type=Path)
    parser.add_argument("ir", type=Path, help="the folder that holds ops.def and ops.c")
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    try:
        options.output.write_text(translate(options.definitions, options.ir))
    except DefinitionError as error:
        sys.exit(f"{options.definitions}:{error}")


if __name__ == "__main__":
    main(generate, __doc__)
