"""The orders of operands that a pattern stands for, and the order in which rules are tried."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from dataclasses import replace

from rules_model import Instance, Rule, Term, literal_bits, operation
from rules_syntax import RuleError

COMPARISON = re.compile(r"(u|s|f|fu)([lg])([te])")

# Only which zero or NaN these return depends on the order of their operands.
NEARLY_COMMUTATIVE = ("fmin", "fmax", "nmin", "nmax")


def swapped_name(name: str, rule: Rule) -> str | None:
    """The operation that does the same with its first two operands swapped."""
    if match := COMPARISON.fullmatch(name):
        return match[1] + ("g" if match[2] == "l" else "l") + match[3]
    if name in NEARLY_COMMUTATIVE and {"no-nan", "no-signed-zero"} <= rule.freedoms:
        return name
    return name if "COMMUTATIVE" in operation(name).properties else None


def variants(term: Term, rule: Rule) -> list[Term]:
    if rule.as_written:
        return [term]
    other = swapped_name(term.name, rule) if term.form == "operation" else None
    found = []
    for operands in itertools.product(*(variants(operand, rule) for operand in term.operands)):
        found.append(term.with_operands(operands))
        if other:
            found.append(replace(term, name=other, operands=(*operands[1::-1], *operands[2:])))
    return list(dict.fromkeys(found))


def priority(rule: Rule) -> tuple[int, int]:
    """The rule that saves most comes first, and then the one that asks most."""
    matched = {term for term in rule.pattern.walk() if term.operands}
    constants = sum(term.is_constant + (term.form == "literal") for term in rule.pattern.walk())
    return len(rule.replacement.instructions()) - len(matched), -len(matched) - constants


def covers(general: Term, special: Term, bound: dict[str, Term]) -> bool:
    """Does the first pattern match all that the second does, leaving sizes aside?"""
    is_constant = special.is_constant and special.form != "operation"
    if not general.marks <= special.marks | ({"const"} if is_constant else set()):
        return False
    if general.form == "variable":
        return bound.setdefault(general.name, special) == special
    if general.form != special.form or len(general.operands) != len(special.operands):
        return False
    pairs = zip(general.operands, special.operands, strict=True)
    is_same = general.form == "literal" or general.name == special.name
    return is_same and all(covers(*pair, bound) for pair in pairs)


def sizes_along(general: Term, term: Term, instance: Instance) -> tuple[object, ...]:
    """The types and literals of a term, at the places that `general` looks at."""
    kind, width, components = term.type.at(instance)
    number = literal_bits(term, instance) if general.form == "literal" else None
    pairs = zip(general.operands, term.operands, strict=False)
    below = (sizes_along(*pair, instance) for pair in pairs)
    return kind if general.type.kind != "*" else "", width, components, number, *below


def renamed(term: Term, bound: dict[str, Term]) -> object:
    """Its shape, with variables replaced and without types."""
    if term.form == "variable" and term.name in bound:
        return renamed(bound[term.name], {})
    return term.form, term.name, *(renamed(operand, bound) for operand in term.operands)


def shadows(first: Rule, pattern: Term, later: Rule) -> bool:
    """Would `first`, through this variant of its pattern, fire wherever `later` could?"""
    bound: dict[str, Term] = {}
    if not (
        first.needs <= later.needs
        and first.shuns <= later.shuns
        and first.barred_stages <= later.barred_stages
        and (first.always or (first.freedoms <= later.freedoms and not later.always))
        and (later.is_weighed or not first.is_weighed or len(first.replacement.instructions()) < 2)
        and covers(pattern, later.pattern, bound)
    ):
        return False
    if first.condition and (
        not later.condition or renamed(first.condition, bound) != renamed(later.condition, {})
    ):
        return False
    reached = {sizes_along(pattern, pattern, instance) for instance in first.instances}
    return all(sizes_along(pattern, later.pattern, each) in reached for each in later.instances)


def in_order(rules: list[Rule]) -> list[tuple[Rule, list[Term]]]:
    """The rules as they are tried, each with the variants of its pattern."""
    ordered = [(rule, variants(rule.pattern, rule)) for rule in sorted(rules, key=priority)]
    earlier: dict[tuple[str, str, str], list[tuple[Rule, Term]]] = defaultdict(list)
    for rule, patterns in ordered:
        for phase in rule.phases:
            for first, pattern in earlier[phase, rule.pattern.form, rule.pattern.name]:
                if shadows(first, pattern, rule):
                    is_duplicate = covers(rule.pattern, pattern, {})
                    fault = "is a duplicate of" if is_duplicate else "is shadowed by"
                    raise RuleError(rule.place, f"{rule.name} {fault} {first.name} ({first.place})")
            for pattern in patterns:
                earlier[phase, pattern.form, pattern.name].append((rule, pattern))
    return ordered
