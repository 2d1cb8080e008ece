"""Infer the class, width and number of components of each part of a rule, by unification."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from arithmetic_definitions import FIXED_WIDTHS
from rules_model import (
    BOUNDS,
    FACTS,
    MOVES,
    SHAPES,
    WIDTHS,
    Instance,
    Size,
    Term,
    Type,
    arithmetic,
    calculate,
    is_componentwise,
    operation,
)
from rules_syntax import Form

LITERAL = re.compile(r"-?\d.*|-?inf|true|false|\{.*\}")
CLASSES = {"f": "a float", "i": "an integer", "b": "a boolean"}
SHIFTS = ("shl", "ushr", "sshr", "shl_wrap", "ushr_wrap", "sshr_wrap", "rotate_left")
RESIZES = ("u2u", "s2s", "f2f")
MAX_WIDTHS, MAX_COMPONENT_COUNTS = 3, 2

# What Vulkan allows, where that is less than the signature does.
ONLY_32_BITS = re.compile(r"bit_\w+|bitfield_\w+|find_\w+|quantize_to_f16")
ONLY_VECTORS = re.compile(r"dot|dot_replicated|any|all")


class Unknown:
    """A class, a width or a number of components."""

    def __init__(self, value: Size | None = None) -> None:
        self.value = value
        self.same: Unknown | None = None

    def find(self) -> Unknown:
        return self.same.find() if self.same else self

    def unify(self, other: Unknown, form: Form) -> None:
        mine, theirs = self.find(), other.find()
        if mine is theirs:
            return
        first, second = (CLASSES.get(str(x.value), x.value) for x in (mine, theirs))
        form.expect(None in (first, second) or first == second, f"{form}: {first} meets {second}")
        theirs.value = theirs.value or mine.value
        mine.same = theirs


@dataclass
class Draft:
    """A term whose type is not settled."""

    source: Form
    form: str
    name: str
    operands: list[Draft] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    kind: Unknown = field(default_factory=Unknown)
    width: Unknown = field(default_factory=Unknown)
    components: Unknown = field(default_factory=Unknown)

    def share_scalar(self, other: Draft) -> None:
        self.kind.unify(other.kind, other.source)
        self.width.unify(other.width, other.source)

    def require(self, kind: str) -> None:
        self.kind.unify(Unknown(kind), self.source)
        if kind == "b":
            self.width.unify(Unknown(1), self.source)

    def walk(self) -> list[Draft]:
        return [self, *(part for operand in self.operands for part in operand.walk())]


class Inference:
    """The types of one rule. Its pattern must be read first."""

    def __init__(self) -> None:
        self.variables: dict[str, Draft] = {}
        self.named: dict[str, Unknown] = {}
        self.count = Unknown()  # The width that all the shift counts of a pattern share.
        self.in_pattern = True

    def atom(self, form: Form, name: str) -> Draft:
        if LITERAL.fullmatch(name):
            draft = Draft(form, "literal", name.strip("{}"))
            if name in ("true", "false"):
                draft.require("b")
            elif name[0] != "{":
                draft.require("f" if re.search(r"\.|inf", name) else "i")
            return draft
        if name not in self.variables:
            form.expect(self.in_pattern, f"{name} is not in the pattern")
            form.expect(re.fullmatch(r"[a-z]\w*", name), f"{name} cannot name a variable")
            self.variables[name] = Draft(form, "variable", name)
        return self.variables[name]

    def mark(self, form: Form, name: str, operands: list[Draft]) -> Draft:
        form.expect(self.in_pattern, f"{name} belongs in a pattern")
        form.expect(len(operands) == 1, f"{name} takes one operand")
        draft = operands[0]
        wanted = {"const": "variable", "once": "operation"}.get(name, draft.form)
        form.expect(draft.form == wanted, f"{name} marks only a {wanted}")
        if name in FACTS:
            draft.require("f")
        draft.marks.add(name)
        return draft

    def move(self, form: Form, name: str, operands: list[Draft]) -> Draft:
        draft = Draft(form, name, "", operands)
        if name == "lane":
            form.expect(len(operands) == 2 and operands[1].form == "literal", "expected (lane V K)")
            draft.name = str(calculate(operands.pop().name, {}))
            draft.components = Unknown(1)
        else:
            counts = (2, 3, 4) if name == "vec" else (1,)
            form.expect(len(operands) in counts, f"{name} has the wrong number of operands")
            form.expect(name == "vec" or not self.in_pattern, "splat belongs in a replacement")
            draft.components = Unknown(len(operands) if name == "vec" else None)
            for operand in operands:
                operand.components.unify(Unknown(1), operand.source)
        for operand in operands:
            draft.share_scalar(operand)
        return draft

    def bound(self, form: Form, name: str, operands: list[Draft]) -> Draft:
        is_variable = [operand.form for operand in operands] == ["variable"]
        form.expect(is_variable and not self.in_pattern, f"{name} takes a variable of the pattern")
        (of,) = operands
        of.require("i")
        return Draft(
            form, name, "", operands, kind=of.kind, width=of.width, components=of.components
        )

    def apply(self, form: Form, name: str, operands: list[Draft]) -> Draft:
        form.expect(name in arithmetic()[1], f"there is no operation {name}")
        row = operation(name)
        form.expect(len(operands) == len(row.operands), f"{name} takes {len(row.operands)}")
        draft = Draft(form, "operation", name, operands)
        shared = {letter: Unknown() for letter in "*wnm"}
        for part, slot in zip([draft, *operands], [row.result, *row.operands], strict=True):
            kind, width, rows = slot[0], slot[1], slot[2]
            if kind == "*":
                part.kind.unify(shared["*"], part.source)
            else:
                part.require(kind)
            if width != "*":
                part.width.unify(shared.get(width) or Unknown(FIXED_WIDTHS[width]), part.source)
            rows = "n" if is_componentwise(name) else rows
            part.components.unify(shared.get(rows) or Unknown(int(rows)), part.source)
        if name in SHIFTS and self.in_pattern:
            operands[1].width.unify(self.count, form)
        return draft

    def read(self, form: Form) -> Draft:
        name, _, width = (form.atom or form.head).partition(":")
        form.expect(name, f"{form} is no expression")
        operands = [self.read(item) for item in form.items[1:]]
        if form.atom:
            draft = self.atom(form, name)
        elif name in SHAPES + FACTS:
            draft = self.mark(form, name, operands)
        elif name in MOVES:
            draft = self.move(form, name, operands)
        else:
            draft = (self.bound if name in BOUNDS else self.apply)(form, name, operands)
        if width:
            given = Unknown(int(width) if width.isdigit() else None)
            draft.width.unify(self.named.setdefault(width, given), form)
        return draft

    def name_sizes(self, pattern: Draft) -> None:
        """Each size that the pattern leaves open becomes a variable. N is the first width."""
        widths = [draft.width.find() for draft in pattern.walk()]
        self.named.setdefault("N", next((w for w in widths if w.value != 1), Unknown(1)))
        components = [draft.components.find() for draft in pattern.walk()]
        for prefix, sizes, most in (
            ("W", widths, MAX_WIDTHS),
            ("L", components, MAX_COMPONENT_COUNTS),
        ):
            left_open = [size for size in dict.fromkeys(sizes) if size.value is None]
            pattern.source.expect(len(left_open) <= most, "the pattern leaves too many sizes open")
            for index, size in enumerate(left_open):
                size.value = f"{prefix}{index}"

    def spell_widths(self, text: str) -> str:
        """Python that names widths as the rule does, in terms of their variables."""
        values = {name: str(width.find().value) for name, width in self.named.items()}
        return re.sub(r"\b[A-Za-z]\w*", lambda name: values.get(name[0], name[0]), text)

    def settle(self, draft: Draft, root: Draft, width: Size | None = None) -> Term:
        """`width` is for a shift count that nothing else decides."""
        found = draft.width.find()
        found.value = found.value or width
        components = draft.components.find().value
        kind = draft.kind.find().value or ("*" if draft.kind.find() is root.kind.find() else None)
        if not (kind and found.value and components):
            draft.source.expect(False, f"nothing decides the type of {draft.source}")
        assert found.value and components
        inherited = found.value if draft.name in SHIFTS else None
        operands = tuple(self.settle(operand, root, inherited) for operand in draft.operands)
        name = self.spell_widths(draft.name) if draft.form == "literal" else draft.name
        type = Type(str(kind), found.value, components)
        return Term(draft.form, name, type, operands, frozenset(draft.marks))


def has_legal_type(term: Term, instance: Instance) -> bool:
    kind, width, _ = term.type.at(instance)
    if term.form == "lane":
        return max(int(term.name), 1) < term.operands[0].type.at(instance)[2]
    return (kind, width) != ("f", 8)


def is_legal(term: Term, instance: Instance, in_pattern: bool) -> bool:
    """Could a valid module hold this operation at these sizes?"""
    if term.form != "operation":
        return True
    _, width, _ = term.type.at(instance)
    sizes = [operand.type.at(instance) for operand in term.operands]
    if ONLY_32_BITS.fullmatch(term.name):
        return all(size[1] == 32 for size in sizes) and width == 32
    if ONLY_VECTORS.fullmatch(term.name):
        return sizes[0][2] > 1
    if operation(term.name).definition.section == "transcendental":
        return width <= 32
    if in_pattern and term.name in SHIFTS and not operation(term.name).is_internal:
        return sizes[1][1] in (32, width)
    return not (in_pattern and term.name in RESIZES and sizes[0][1] == width)


def mixed_counts(terms: Iterable[Term]) -> set[Size]:
    """Where components never mix, one stands for any number. These are the other counts."""
    return {
        part.type.components
        for term in terms
        if term.form in MOVES or (term.form == "operation" and not is_componentwise(term.name))
        for part in (term, *term.operands)
    }


def instances(pattern: Term, replacement: Term, limits: list[str]) -> list[Instance]:
    """Every choice of sizes at which the rule claims to hold."""
    terms = [*pattern.walk(), *replacement.walk()]
    widths = sorted({t.type.width for t in terms if isinstance(t.type.width, str)})
    components = sorted({t.type.components for t in terms if isinstance(t.type.components, str)})
    mixed = mixed_counts(terms)
    choices = [WIDTHS] * len(widths) + [(1, 2, 3, 4) if n in mixed else (1,) for n in components]
    every = (
        dict(zip(widths + components, sizes, strict=True)) for sizes in itertools.product(*choices)
    )
    matched, emitted = set(pattern.walk()), replacement.instructions()
    return [
        instance
        for instance in every
        if all(calculate(limit, instance) for limit in limits)
        and all(has_legal_type(term, instance) for term in terms)
        and all(is_legal(term, instance, True) for term in matched)
        and all(is_legal(term, instance, False) for term in emitted)
    ]
