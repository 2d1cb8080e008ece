"""Compiles expansions/*.expansions into the tables of passes/lower/numeric/expansions.h.

    expansions_to_c.py OUTPUT.c ops.def FILE.expansions...

An expansion is straight-line arithmetic in Python's syntax; docs/targets.md describes the language.
Helpers are expanded here, equal steps are merged, and unused ones dropped.
"""

import ast
import operator
import re
import struct
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

FLOATS = {"f16": "<e", "f32": "<f", "f64": "<d"}
SIGNED = ("i32", "i64", "sint")
# `uint`, `sint` and `real` are as wide as the instruction's first operand. `count` is any integer.
C_TYPES = {
    **{name: name.upper() for name in ("bool", "u32", "i32", "u64", "count", *FLOATS)},
    **{"i64": "U64", "uint": "FIRST", "sint": "FIRST", "real": "FIRST"},
}
BITCASTS = {"as_f32": "f32", "as_f64": "f64"}
HALVES = {"lo": "low32", "hi": "high32"}

# For each operator: what it is for numbers known now, then for unsigned, signed, floats, booleans.
Row = tuple[Callable[..., float], str, str, str, str]
OPERATORS: dict[type[ast.AST], Row] = {
    ast.Add: (operator.add, "iadd", "iadd", "fadd", ""),
    ast.Sub: (operator.sub, "isub", "isub", "fsub", ""),
    ast.Mult: (operator.mul, "imul", "imul", "fmul", ""),
    ast.Div: (operator.truediv, "", "", "fdiv", ""),
    ast.FloorDiv: (operator.floordiv, "udiv", "", "", ""),
    ast.Pow: (operator.pow, "", "", "", ""),
    ast.LShift: (operator.lshift, "shl", "shl", "", ""),
    ast.RShift: (operator.rshift, "ushr", "sshr", "", ""),
    ast.BitAnd: (operator.and_, "iand", "iand", "", ""),
    ast.BitOr: (operator.or_, "ior", "ior", "", ""),
    ast.BitXor: (operator.xor, "ixor", "ixor", "", ""),
    ast.USub: (operator.neg, "ineg", "ineg", "fneg", ""),
    ast.Invert: (operator.invert, "inot", "inot", "", ""),
    ast.Not: (operator.not_, "", "", "", "not"),
    ast.And: (operator.and_, "", "", "", "and"),
    ast.Or: (operator.or_, "", "", "", "or"),
    ast.Eq: (operator.eq, "ieq", "ieq", "feq", "beq"),
    ast.NotEq: (operator.ne, "ine", "ine", "fune", "bne"),
    ast.Lt: (operator.lt, "ult", "slt", "flt", ""),
    ast.LtE: (operator.le, "ule", "sle", "fle", ""),
    ast.Gt: (operator.gt, "ugt", "sgt", "fgt", ""),
    ast.GtE: (operator.ge, "uge", "sge", "fge", ""),
}


class ExpansionError(Exception):
    pass


@dataclass(frozen=True)
class Step:
    op: str
    type: str  # As in C.
    operands: tuple["Step", ...] = ()
    detail: int | str = 0  # A constant's bits, a parameter's position, or a callee.

    def __hash__(self) -> int:
        return id(self)


@dataclass(frozen=True)
class Value:
    step: Step
    type: str


Operand = Value | float
Result = Operand | tuple[Operand, ...]
Scope = dict[str, Result]


def is_float(type_: str) -> bool:
    return type_ in FLOATS or type_ == "real"


def decorations(function: ast.FunctionDef) -> dict[str, str]:
    """Each decorator's name, with its argument or nothing."""
    spelt = (re.findall(r"[\w-]+", ast.unparse(each)) for each in function.decorator_list)
    return {words[0]: "".join(words[1:]) for words in spelt}


def type_names(annotation: ast.expr | None) -> list[str]:
    names = re.findall(r"\w+", ast.unparse(annotation)) if annotation else []
    if not names or not all(name in C_TYPES for name in names):
        raise ExpansionError("it needs a known type for each parameter and result")
    return names


@dataclass
class Expander:
    operations: set[str]
    helpers: dict[str, ast.FunctionDef] = field(default_factory=dict)
    constants: Scope = field(default_factory=dict)
    known: dict[tuple[object, ...], Step] = field(default_factory=dict)

    def step(self, op: str, type_: str, *operands: Value, detail: int | str = 0) -> Value:
        step = Step(op, C_TYPES[type_], tuple(each.step for each in operands), detail)
        key = (op, step.type, detail, *map(id, step.operands))
        return Value(self.known.setdefault(key, step), type_)

    def typed(self, operand: Result, type_: str) -> Value:
        if isinstance(operand, Value) and operand.type == type_:
            return operand
        if isinstance(operand, Value | tuple):
            raise ExpansionError(f"a {type_} is needed here")
        if is_float(type_):
            # A real constant is kept as a double until its width is known.
            bits = int.from_bytes(struct.pack(FLOATS.get(type_, "<d"), operand), "little")
        elif isinstance(operand, int):
            bits = operand % 2**64
        else:
            raise ExpansionError(f"{operand} is no {type_}")
        return self.step("const", type_, detail=bits)

    def alike(self, operands: list[Result]) -> list[Value]:
        """Numbers take the type of the value beside them, or else u32."""
        type_ = next((each.type for each in operands if isinstance(each, Value)), "u32")
        return [self.typed(each, type_) for each in operands]

    def operate(self, node: ast.AST, operands: list[Result]) -> Result:
        now, unsigned, signed, real, boolean = OPERATORS[type(node)]
        if not any(isinstance(each, Value) for each in operands):
            return now(*operands)
        if isinstance(node, ast.LShift | ast.RShift):
            values = [self.alike([each])[0] for each in operands]
        else:
            values = self.alike(operands)
        type_ = values[0].type
        integer = signed if type_ in SIGNED else unsigned
        op = boolean if type_ == "bool" else real if is_float(type_) else integer
        if not op:
            raise ExpansionError(f"{type_} has no such operator")
        return self.step(op, "bool" if isinstance(node, ast.cmpop) else type_, *values)

    def convert(self, operand: Result, to: str) -> Value:
        if not isinstance(operand, Value):
            return self.typed(operand, to)
        if operand.type == "bool":
            return self.step("select", to, operand, self.typed(1, to), self.typed(0, to))
        if operand.type[1:] == to[1:] and is_float(operand.type) == is_float(to):
            return Value(operand.step, to)
        source = "f" if is_float(operand.type) else "s" if operand.type in SIGNED else "u"
        result = "f" if is_float(to) else "s" if to in SIGNED else "u"
        return self.step(f"{source}2{result if 'f' in (source, result) else source}", to, operand)

    def primitive(self, name: str, operands: list[Result]) -> Value:
        if name in C_TYPES:
            return self.convert(operands[0], name)
        if name == "horner" and isinstance(operands[1], tuple):
            total: Result = operands[1][0]
            for coefficient in operands[1][1:]:
                total = self.primitive("fma", [operands[0], total, coefficient])
            return self.alike([total])[0]
        if name == "like":
            return self.convert(operands[1], self.alike(operands[:1])[0].type)
        if name in ("join", "join_f64"):
            halves = [self.convert(each, "u32") for each in operands]
            return self.step("pack64", "u64" if name == "join" else "f64", *halves)
        if name == "ldexp":
            first, power = self.alike(operands[:1])[0], self.typed(operands[1], "i32")
            return self.step(name, first.type, first, power)
        values = self.alike(operands)
        type_ = values[0].type
        if name in HALVES:
            return self.step(HALVES[name], "u32", *values)
        if name == "bits" or name in BITCASTS:
            return self.step("bitcast", BITCASTS.get(name, "u" + type_[1:]), *values)
        if name not in self.operations:
            raise ExpansionError(f"there is no helper or operation called {name}")
        return self.step(name, "bool" if name.startswith("is_") else type_, *values)

    def call(self, name: str, operands: list[Result]) -> Result:
        helper = self.helpers.get(name)
        if not helper:
            return self.primitive(name, operands)
        if "shared" not in decorations(helper):
            return self.expand(helper, operands)
        types = [type_names(each.annotation)[0] for each in helper.args.args]
        values = [self.typed(*pair) for pair in zip(operands, types, strict=True)]
        return self.step("call", type_names(helper.returns)[0], *values, detail=name)

    def evaluate(self, node: ast.expr, scope: Scope) -> Result:
        def each(*nodes: ast.expr) -> list[Result]:
            return [self.evaluate(child, scope) for child in nodes]

        match node:
            case ast.Constant(value=int() | float() as number):
                return number
            case ast.Name(id=name) if name in scope:
                return scope[name]
            case ast.Tuple(elts=members):
                return tuple(item for item in each(*members) if not isinstance(item, tuple))
            case ast.UnaryOp(op=unary, operand=operand):
                return self.operate(unary, each(operand))
            case ast.BinOp(left=left, op=binary, right=right):
                return self.operate(binary, each(left, right))
            case ast.Compare(left=left, ops=[comparison], comparators=[right]):
                return self.operate(comparison, each(left, right))
            case ast.BoolOp(op=logical, values=terms):
                result, *rest = each(*terms)
                for term in rest:
                    result = self.operate(logical, [result, term])
                return result
            case ast.IfExp(test=test, body=then, orelse=otherwise):
                choices = self.alike(each(then, otherwise))
                condition = self.typed(self.evaluate(test, scope), "bool")
                return self.step("select", choices[0].type, condition, *choices)
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return self.call(name, each(*arguments))
        raise ExpansionError(f"cannot read {ast.unparse(node)}")

    def run(self, statements: list[ast.stmt], scope: Scope) -> Result | None:
        for statement in statements:
            try:
                match statement:
                    case ast.Return(value=ast.expr() as value):
                        return self.evaluate(value, scope)
                    case ast.Assign(targets=[target], value=value):
                        names = re.findall(r"\w+", ast.unparse(target))
                        result = self.evaluate(value, scope)
                        parts: list[Result] = [result] if len(names) == 1 else [*listed(result)]
                        scope.update(zip(names, parts, strict=True))
                    case ast.For(target=ast.Name(id=name), iter=items, body=body):
                        for item in listed(self.evaluate(items, scope)):
                            scope[name] = item
                            self.run(body, scope)
                    case _:
                        raise ExpansionError("only assignments, for and return are known")
            except (ExpansionError, ValueError, KeyError) as error:
                raise ExpansionError(f"line {statement.lineno}: {error}") from None
        return None

    def expand(self, function: ast.FunctionDef, operands: list[Result]) -> Result:
        names = [each.arg for each in function.args.args]
        result = self.run(function.body, self.constants | dict(zip(names, operands, strict=True)))
        if result is None:
            raise ExpansionError(f"{function.name} returns nothing")
        return result


def listed(result: Result) -> list[Operand]:
    return list(result) if isinstance(result, tuple) else [result]


def in_order(step: Step, order: dict[Step, int]) -> None:
    if step not in order:
        for operand in step.operands:
            in_order(operand, order)
        order[step] = len(order)


@dataclass
class Writer:
    expander: Expander
    steps: list[str] = field(default_factory=list)
    steps_name: str = ""
    constants: list[int] = field(default_factory=list)
    shared: list[str] = field(default_factory=list)

    def detail(self, step: Step) -> int:
        if isinstance(step.detail, str):
            return self.shared.index(step.detail)
        if step.op == "const" and step.detail not in self.constants:
            self.constants.append(step.detail)
        return self.constants.index(step.detail) if step.op == "const" else 0

    def expansion(self, function: ast.FunctionDef) -> str:
        """Adds its steps, and returns its initialiser."""
        expander = self.expander
        parameters = [
            expander.step("param", type_names(each.annotation)[0], detail=index)
            for index, each in enumerate(function.args.args)
        ]
        # A count is worked on as a u32.
        seen: list[Result] = [Value(p.step, p.type.replace("count", "u32")) for p in parameters]
        types = type_names(function.returns)
        found = zip(listed(expander.expand(function, seen)), types, strict=True)
        results = [expander.typed(each, type_.replace("count", "u32")) for each, type_ in found]

        order: dict[Step, int] = {}
        for value in parameters + results:
            in_order(value.step, order)
        first = len(self.steps)
        for step in order:
            operands = ", ".join(str(order[each]) for each in step.operands) or "0"
            self.steps.append(
                f"{{BURIN_OP_{step.op.upper()}, BURIN_STEP_{step.type}, {len(step.operands)}, "
                f"{self.detail(step)}, {{{operands}}}}}"
            )
        marks = decorations(function)
        op = function.name.upper() if "lowers" in marks else "NONE"
        return (
            f'{{"{marks.get("lowers") or function.name}", {self.steps_name} + {first}, '
            f"BURIN_OP_{op}, {len(order)}, {len(parameters)}, {len(results)}, "
            f"{{{', '.join(str(order[each.step]) for each in results)}}}, "
            f"{{{', '.join('BURIN_STEP_' + C_TYPES[type_] for type_ in types)}}}}}"
        )


def table(declaration: str, rows: list[str]) -> str:
    return f"{declaration}[] = {{\n" + "".join(f"    {row},\n" for row in rows) + "};\n"


def compile_files(paths: list[Path], operations: set[str]) -> str:
    """Each file may use the helpers and constants of those before it."""
    expander = Expander(operations)
    writer = Writer(expander)
    parts, shared, steps = [], [], []
    for path in paths:
        lowerings = []
        # Each file has its own steps, so that a program links only those that it uses.
        writer.steps, writer.steps_name = [], f"{path.stem}_steps"
        try:
            for statement in ast.parse(path.read_text(encoding="utf-8")).body:
                if not isinstance(statement, ast.FunctionDef):
                    expander.run([statement], expander.constants)
                    continue
                marks = decorations(statement)
                if "lowers" in marks:
                    lowerings.append(writer.expansion(statement))
                    continue
                expander.helpers[statement.name] = statement
                if "shared" in marks:
                    shared.append(writer.expansion(statement))
                    writer.shared.append(statement.name)
                if "exported" in marks:
                    expansion = writer.expansion(statement)
                    name = f"burin_expansion_{statement.name}"
                    parts.append(f"const burin_expansion {name} = {expansion};\n")
        except (ExpansionError, SyntaxError) as error:
            raise SystemExit(f"{path}: {error}") from None
        if writer.steps:
            steps.append(table(f"static const burin_step {writer.steps_name}", writer.steps))
        if lowerings:
            parts.append(
                table(f"const burin_expansion burin_{path.stem}_expansions", [*lowerings, "{0}"])
            )
    return "\n".join(
        (
            "/* Written by gen/expansions_to_c.py. */",
            '#include "passes/lower/numeric/expansions.h"\n',
            f'_Static_assert({len(shared)} <= BURIN_MAX_SHARED_EXPANSIONS, "raise that limit");\n',
            *steps,
            table(
                "const uint64_t burin_expansion_constants", [f"{c:#x}u" for c in writer.constants]
            ),
            table("const burin_expansion burin_shared_expansions", shared),
            *parts,
        )
    )


def main() -> None:
    output, rows, *sources = map(Path, sys.argv[1:])
    operations = set(re.findall(r'^OP\(\w+, "(\w+)"', rows.read_text(), re.MULTILINE))
    output.write_text(compile_files(sources, operations))


if __name__ == "__main__":
    main()
