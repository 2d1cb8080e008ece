"""What a rule is, once it has been read and typed. Every back end works on these."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import arithmetic_definitions
from arithmetic_definitions import Definition, Operation

ROOT = Path(__file__).resolve().parent.parent

PHASES = ("early", "before-fma", "late", "source-mods", "flrp", "expand")
FREEDOMS = ("no-nan", "no-inf", "no-signed-zero", "no-flush", "rounding")
STAGES = ("vertex", "tessellation", "geometry", "fragment", "compute", "mesh")
WIDTHS = (8, 16, 32, 64)

# Marks on a pattern. The first kind concerns profit alone; the second is what range analysis knows.
SHAPES = ("once", "const", "varying", "not-sign")
FACTS = (
    "not-negative",
    "not-positive",
    "at-most-one",
    "at-least-minus-one",
    "integral",
    "number",
    "finite",
)

# Each way to use a bitcast has a name and a signature of its own.
BITCASTS = {
    "as_int": "iwn.fwn.",
    "as_float": "fwn.iwn.",
    "split64": "is2.id1.",
    "split32": "ih2.is1.",
    "join64": "id1.is2.",
    "join32": "is1.ih2.",
}

# Operations that move components, and those that ask range analysis about an integer.
MOVES = ("vec", "lane", "splat")
BOUNDS = ("most", "may-set")

FLOAT_CODES = {16: "e", 32: "f", 64: "d"}

Size = int | str  # A number, or the name of a variable.
Instance = dict[str, int]  # A number for each such variable.


@dataclass(frozen=True)
class Type:
    kind: str  # f, i, b, or * for whatever the root's is.
    width: Size
    components: Size

    def at(self, instance: Instance) -> tuple[str, int, int]:
        width, components = (
            instance[s] if isinstance(s, str) else s for s in (self.width, self.components)
        )
        return "i" if self.kind == "*" else self.kind, width, components


@dataclass(frozen=True)
class Term:
    form: str  # operation, variable, literal, or one of MOVES and BOUNDS.
    name: str  # A literal's or a component's: its number, as Python that may name widths.
    type: Type
    operands: tuple[Term, ...] = ()
    marks: frozenset[str] = frozenset()

    def __str__(self) -> str:
        """All that there is to it, in one spelling."""
        about = [self.form, self.name, self.type.kind, self.type.width, self.type.components]
        return f"({' '.join(map(str, [*about, *sorted(self.marks), *self.operands]))})"

    def walk(self) -> Iterator[Term]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    @property
    def is_constant(self) -> bool:
        """Is it known when the rule fires?"""
        if self.form == "variable":
            return "const" in self.marks
        return self.form in BOUNDS or all(operand.is_constant for operand in self.operands)

    def instructions(self) -> set[Term]:
        """Those that it needs at run time, if it is a replacement."""
        if self.is_constant or not self.operands:
            return set()
        return {self}.union(*(operand.instructions() for operand in self.operands))

    def with_operands(self, operands: tuple[Term, ...]) -> Term:
        return replace(self, operands=operands)


@dataclass
class Rule:
    name: str
    place: str
    phases: tuple[str, ...]
    pattern: Term
    replacement: Term
    condition: Term | None
    instances: list[Instance]
    freedoms: frozenset[str]
    needs: frozenset[str]  # Features that the target must have,
    shuns: frozenset[str]  # and must not.
    barred_stages: frozenset[str]
    always: bool  # A lowering, which fires whatever freedoms there are.
    exact: bool
    as_written: bool  # Its pattern is too large to be matched in every order of operands.

    def terms(self) -> Iterator[Term]:
        for root in (self.pattern, self.replacement, self.condition):
            yield from root.walk() if root else ()

    def variables(self) -> dict[str, Term]:
        return {term.name: term for term in self.pattern.walk() if term.form == "variable"}

    @property
    def is_weighed(self) -> bool:
        """May it fire only where it adds no more instructions than it frees?"""
        return "early" in self.phases and not self.needs and not self.always


@dataclass
class Counterexample:
    """Values are spelt out, component by component."""

    variables: dict[str, list[str]]
    pattern: list[str]
    replacement: list[str]
    modes: list[str]

    def __str__(self) -> str:
        def spelled(components: list[str]) -> str:
            return components[0] if len(components) == 1 else f"({', '.join(components)})"

        given = [
            f"{name} = {spelled(components)}" for name, components in self.variables.items()
        ] + self.modes
        results = f"{spelled(self.pattern)}, but the replacement {spelled(self.replacement)}"
        return f"with {', '.join(given)}, the pattern gives {results}"


@cache
def arithmetic() -> tuple[dict[str, Definition], dict[str, Operation]]:
    """The definitions, and the operations as rules name them."""
    definitions, rows = arithmetic_definitions.read(ROOT / "gen/arithmetic.txt", ROOT / "src/ir")
    table = {row.definition.name: row for row in rows}
    table["select"] = replace(table["select"], result="*wn.", operands=["b*n.", "*wn.", "*wn."])
    for name, signature in BITCASTS.items():
        properties = frozenset(["PURE_COMPONENTWISE" if signature[2] == "n" else "PURE"])
        table[name] = replace(
            table["bitcast"], result=signature[:4], operands=[signature[4:]], properties=properties
        )
    # The matcher takes vector_times_scalar for an fmul.
    del table["vector_times_scalar"]
    usable = {
        name: row
        for name, row in table.items()
        if all(slot[3] == "." for slot in (row.result, *row.operands))
    }
    return definitions, usable


def operation(name: str) -> Operation:
    return arithmetic()[1][name]


def is_componentwise(name: str) -> bool:
    return bool(operation(name).properties & {"PURE_COMPONENTWISE", "PARTIAL_COMPONENTWISE"})


def is_partial(name: str) -> bool:
    """Are its undefined cases undefined behaviour?"""
    return bool(operation(name).properties & {"PARTIAL", "PARTIAL_COMPONENTWISE"})


@cache
def features() -> dict[str, str]:
    """The identifier of each feature of a target, by its name."""
    text = (ROOT / "src/target/features.def").read_text()
    return {name: id for id, name in re.findall(r'^FEATURE\((\w+), "([^"]+)"', text, re.M)}


def calculate(text: str, instance: Instance) -> int | float:
    """The value of what stood between braces."""
    names = {"true": True, "false": False, "inf": math.inf, **instance}
    value = eval(text, {"__builtins__": {}}, names)
    if not isinstance(value, int | float):
        raise TypeError(f"{text} is no number")
    return value


def float_bits(value: float, width: int) -> int:
    return int.from_bytes(struct.pack("<" + FLOAT_CODES[width], value), "little")


def float_value(bits: int, width: int) -> float:
    return float(struct.unpack("<" + FLOAT_CODES[width], bits.to_bytes(width // 8, "little"))[0])


def show(kind: str, width: int, bits: int) -> str:
    if kind == "b":
        return "true" if bits else "false"
    return (
        repr(float_value(bits, width)) if kind == "f" else f"{bits:#x}" if bits > 64 else str(bits)
    )


def literal_bits(term: Term, instance: Instance) -> int | None:
    """None if it does not fit."""
    kind, width, _ = term.type.at(instance)
    value = calculate(term.name, instance)
    if kind != "f":
        fits = isinstance(value, int) and -(1 << width - 1) <= value < 1 << width
        return int(value) % (1 << width) if fits else None
    try:
        bits = float_bits(value, width)
    except OverflowError:
        return None
    return bits if isinstance(value, float) and float_value(bits, width) == value else None
