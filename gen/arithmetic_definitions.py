"""Read arithmetic.txt, and match its definitions with the signatures of the operation table.

Every back end starts from what `read` returns. Expressions are Python's syntax trees.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

PRECISIONS = ("exact", "correctly rounded", "bounded error", "formula", "transcendental")
HELPERS = "helpers"
FIXED_WIDTHS = {"h": 16, "s": 32, "d": 64}  # In a signature.
CONTINUATION = " " * 8


class DefinitionError(Exception):
    """A fault in the definitions, with the line it is on."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"{line}: {message}")


@dataclass
class Definition:
    name: str
    line: int
    section: str  # One of PRECISIONS, or HELPERS.
    parameters: list[str]
    members: list[ast.expr]  # Two if the result is a struct.
    bindings: list[tuple[str, ast.expr]] = field(default_factory=list)
    conditions: list[tuple[str, ast.expr]] = field(default_factory=list)
    # A second value that a driver may give, and when.
    alternatives: list[tuple[ast.expr, ast.expr]] = field(default_factory=list)


@dataclass
class Operation:
    identifier: str  # As in BURIN_OP_<identifier>.
    result: str  # Four characters of the signature, like each operand.
    operands: list[str]
    definition: Definition
    properties: frozenset[str]  # The shorthands of its row.
    is_internal: bool  # SPIR-V lacks it.


def statements(text: str) -> Iterator[tuple[int, str]]:
    """Lines without comments, joined with those that continue them."""
    start, pending = 0, ""
    for number, raw in enumerate(text.splitlines(), 1):
        line = raw.partition("#")[0].rstrip()
        if line.startswith(CONTINUATION):
            pending += " " + line.strip()
        elif line:
            if pending:
                yield start, pending
            start, pending = number, line
    if pending:
        yield start, pending


def expression(line: int, text: str) -> ast.expr:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except SyntaxError as error:
        raise DefinitionError(line, error.msg) from None


def parse(text: str) -> dict[str, Definition]:
    definitions: dict[str, Definition] = {}
    section = HELPERS
    last: Definition | None = None
    for line, statement in statements(text):
        if match := re.fullmatch(r"\[(.*)\]", statement):
            section, last = match[1], None
            if section not in (*PRECISIONS, HELPERS):
                raise DefinitionError(line, f"there is no section [{section}]")
        elif match := re.fullmatch(r"(\w+)\(([\w, ]+)\) =(.*)", statement):
            if match[1] in definitions:
                raise DefinitionError(line, f"{match[1]} is defined twice")
            body = expression(line, match[3])
            members = body.elts if isinstance(body, ast.Tuple) else [body]
            last = Definition(match[1], line, section, match[2].split(", "), members)
            definitions[last.name] = last
        elif last and (match := re.fullmatch(r" +where (\w+) =(.*)", statement)):
            last.bindings.append((match[1], expression(line, match[2])))
        elif last and (match := re.fullmatch(r" +(undefined|unspecified) when (.*)", statement)):
            last.conditions.append((match[1], expression(line, match[2])))
        elif last and (match := re.fullmatch(r" +may be (.*) when (.*)", statement)):
            last.alternatives.append((expression(line, match[1]), expression(line, match[2])))
        else:
            raise DefinitionError(line, "expected a section, a definition or a clause")
    return definitions


class Row(NamedTuple):
    identifier: str
    name: str
    encoding: str
    signature: str
    properties: str


def rows_with_signatures(ir: Path) -> Iterator[Row]:
    shorthands = dict(re.findall(r"^#define (\w+) (.*)", (ir / "ops.c").read_text(), re.M))
    rows = re.findall(
        r'^OP\((\w+), "(\w+)", ([^,]+), (.*), ([^,]+)\)$', (ir / "ops.def").read_text(), re.M
    )
    for identifier, name, encoding, written, properties in rows:
        operands = shorthands.get(written, written)
        if operands.startswith("UNTYPED"):
            continue
        strings = re.findall(r'"([^"]*)"', operands)
        # Without a macro around them, the shape comes first and the signature last.
        signature = strings[-1] if operands.startswith('"') else "".join(strings)
        yield Row(identifier, name, encoding, signature, properties)


def read(path: Path, ir: Path) -> tuple[dict[str, Definition], list[Operation]]:
    """All definitions by name, helpers included, and the operations in the table's order."""
    definitions = parse(path.read_text())
    operations = []
    for identifier, name, encoding, signature, properties in rows_with_signatures(ir):
        definition = definitions.get(name)
        if not definition or definition.section == HELPERS:
            raise DefinitionError(1, f"the operation {name} has no definition")
        result, *operands = re.findall("....", signature)
        if len(operands) != len(definition.parameters):
            raise DefinitionError(definition.line, f"{name} has {len(operands)} operands")
        flags = frozenset(properties.split(" | "))
        operations.append(
            Operation(identifier, result, operands, definition, flags, encoding == "INTERNAL")
        )

    matched = {operation.definition.name for operation in operations}
    for name, definition in definitions.items():
        if definition.section != HELPERS and name not in matched:
            raise DefinitionError(definition.line, f"{name} is no operation with a signature")
    return definitions, operations
