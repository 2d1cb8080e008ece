"""Read .rules files as lists, and expand their definitions and families."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

TOKEN = re.compile(r"\s+|;[^\n]*|[()]|\{[^{}\n]*\}|[^\s;(){}]+|.")
DEEPEST_DEFINITION = 32


class RuleError(Exception):
    """A fault in a .rules file, with its place."""

    def __init__(self, place: str, message: str) -> None:
        super().__init__(f"{place}: {message}")


@dataclass(frozen=True)
class Form:
    """An atom, or else a list."""

    place: str  # FILE:LINE
    atom: str = ""
    items: tuple[Form, ...] = ()

    def __str__(self) -> str:
        return self.atom or f"({' '.join(map(str, self.items))})"

    @property
    def head(self) -> str:
        return self.items[0].atom if self.items else ""

    def as_list(self) -> tuple[Form, ...]:
        return (self,) if self.atom else self.items

    def expect(self, condition: object, message: str) -> None:
        if not condition:
            raise RuleError(self.place, message)


@dataclass(frozen=True)
class Source:
    """One rule of a family, still as a list."""

    form: Form
    member: tuple[str, ...]  # The first value of each `for` around it.
    phases: tuple[str, ...]


def parse(text: str, name: str) -> tuple[Form, ...]:
    line = 1
    open_lists: list[tuple[str, list[Form]]] = [(name, [])]
    for token in TOKEN.findall(text.removeprefix("\ufeff")):
        place = f"{name}:{line}"
        line += token.count("\n")
        if token == "(":
            open_lists.append((place, []))
        elif token in ("{", "}") or (token == ")" and len(open_lists) == 1):
            raise RuleError(place, f"this {token} has no partner")
        elif token == ")":
            start, items = open_lists.pop()
            open_lists[-1][1].append(Form(start, items=tuple(items)))
        elif not token.isspace() and token[0] != ";":
            open_lists[-1][1].append(Form(place, token))
    if len(open_lists) > 1:
        raise RuleError(open_lists[-1][0], "this ( has no partner")
    return tuple(open_lists[0][1])


def substitute(form: Form, values: dict[str, Form]) -> Form:
    """Names are replaced where they stand alone, on either side of a colon, and inside braces."""
    if not form.atom:
        kept = 2 if form.head == "rule" else 0
        rest = (substitute(item, values) for item in form.items[kept:])
        return replace(form, items=(*form.items[:kept], *rest))
    if form.atom in values:
        return replace(values[form.atom], place=form.place)

    def spelt(name: str) -> str:
        return values[name].atom if name in values else name

    if form.atom[0] != "{":
        return replace(form, atom=":".join(map(spelt, form.atom.split(":"))))
    inside = re.sub(r"\b[A-Za-z_]\w*", lambda name: spelt(name[0]), form.atom[1:-1])
    return replace(form, atom="{" + inside.replace("{", "(").replace("}", ")") + "}")


def bind(names: Iterable[Form], values: tuple[Form, ...], form: Form) -> dict[str, Form]:
    atoms = [name.atom for name in names]
    form.expect(len(atoms) == len(values), f"{form} should give {len(atoms)} values")
    return dict(zip(atoms, values, strict=True))


def use_definitions(form: Form, definitions: dict[str, Form], depth: int = 0) -> Form:
    if form.atom:
        return form
    items = tuple(use_definitions(item, definitions, depth) for item in form.items)
    if form.head not in definitions:
        return replace(form, items=items)
    form.expect(depth < DEEPEST_DEFINITION, f"{form.head} is defined by itself")
    _, call, body = definitions[form.head].items
    expanded = substitute(body, bind(call.items[1:], items[1:], form))
    return replace(use_definitions(expanded, definitions, depth + 1), place=form.place)


def family_rows(table: Form) -> tuple[Form, ...]:
    if table.head != "range":
        return table.items
    bounds = [item.atom for item in table.items[1:]]
    table.expect(len(bounds) == 2 and all(map(str.isdigit, bounds)), "expected (range FIRST END)")
    return tuple(Form(table.place, str(k)) for k in range(*map(int, bounds)))


def members(form: Form, member: tuple[str, ...]) -> Iterator[tuple[Form, tuple[str, ...]]]:
    if form.head == "rule":
        yield form, member
        return
    form.expect(form.head == "for", "expected rule, for, define or phase")
    form.expect(len(form.items) > 3, "expected (for NAMES ROWS rule...)")
    _, names, table, *body = form.items
    for row in family_rows(table):
        values = bind(names.as_list(), (row,) if names.atom else row.as_list(), row)
        label = str(next(iter(values.values())))
        for item in body:
            yield from members(substitute(item, values), (*member, label))


def read(paths: Iterable[Path]) -> Iterator[Source]:
    """Every rule. A definition holds in all the files, and a phase until the end of its own."""
    files = [parse(path.read_text(encoding="utf-8"), str(path)) for path in paths]
    definitions: dict[str, Form] = {}
    for form in (form for forms in files for form in forms if form.head == "define"):
        name = form.items[1].head if len(form.items) == 3 else ""
        form.expect(name, "expected (define (NAME PARAMETER...) BODY)")
        form.expect(name not in definitions, f"{name} is defined twice")
        definitions[name] = form
    for forms in files:
        phases: tuple[str, ...] = ("early",)
        for form in forms:
            if form.head == "phase":
                phases = tuple(item.atom for item in form.items[1:])
            elif form.head != "define":
                for rule, member in members(form, ()):
                    yield Source(use_definitions(rule, definitions), member, phases)
