"""Test a rule that the solver cannot settle, with the library's own arithmetic.

Up to 16 bits of input are tried exhaustively, and more on edge and random values. A rule that needs
the rounding freedom must come close wherever its pattern stays in range, and its random values are
moderate ones.
"""

from __future__ import annotations

import ctypes
import itertools
import math
import random
import re
from array import array
from collections.abc import Callable
from functools import cache
from pathlib import Path

from rules_model import (
    BOUNDS,
    Counterexample,
    Instance,
    Rule,
    Term,
    float_bits,
    float_value,
    is_partial,
    literal_bits,
    operation,
    show,
)

EXHAUSTIVE_BITS = 16
SAMPLES = 8192
UNDEFINED, UNSPECIFIED, OUT_OF_RANGE = 1, 2, 4  # As in evaluate_many.c.
TOLERANCES = {16: 2.0**-5, 32: 2.0**-16, 64: 2.0**-40}

# The float operations that never round, and so need not flush.
MOVERS = re.compile(
    r"select|fneg|fabs|floor|ceil|trunc|round.*|.*(sign|min|max|med|clamp|sat).*|step"
)

HOLDS: dict[str, Callable[[float], bool]] = {
    "not-negative": lambda x: not x < 0,
    "not-positive": lambda x: not x > 0,
    "at-most-one": lambda x: not x > 1,
    "at-least-minus-one": lambda x: not x < -1,
    "integral": lambda x: not math.isfinite(x) or x.is_integer(),
    "number": lambda x: not math.isnan(x),
    "finite": math.isfinite,
    "no-nan": lambda x: not math.isnan(x),
    "no-inf": lambda x: not math.isinf(x),
}

Components = list["array[int]"]  # The samples of each component.


class Samples(ctypes.Structure):
    _fields_ = (
        ("is_float", ctypes.c_uint32),
        ("bits", ctypes.c_uint32),
        ("components", ctypes.c_uint32),
        ("values", ctypes.c_void_p * 4),
    )


@cache
def edge_values(kind: str, width: int) -> list[int]:
    if kind == "f":
        sizes = [float_bits(x, width) for x in (0.0, 0.5, 1.0, 2.0, 3.0, 2049.0, math.inf)]
        sizes += [1, 2, sizes[-1] - 1, sizes[-1] + 1, sizes[2] - 1, sizes[2] + 1]
        return [size | sign << width - 1 for size in sizes for sign in (0, 1)]
    powers = [(1 << k) + step for k in range(width) for step in (-1, 0, 0, 1)]
    return [sign * x % (1 << width) for x in [*range(34), *powers] for sign in (1, 1, -1)]


def sample(kind: str, width: int, is_moderate: bool, chance: random.Random) -> int:
    if is_moderate and kind == "f":
        return float_bits(chance.choice((1, 1, -1)) * chance.uniform(0.25, 3), width)
    if is_moderate:
        return chance.getrandbits(min(width, 10))
    if chance.random() < 0.5:
        return chance.choice(edge_values(kind, width))
    return chance.getrandbits(chance.choice((width, 5, chance.randint(1, width))))


def inputs(rule: Rule, instance: Instance) -> dict[Term, Components]:
    types = {term: term.type.at(instance) for term in rule.variables().values()}
    scalars = [(kind, width) for kind, width, count in types.values() for _ in range(count)]
    is_moderate = "rounding" in rule.freedoms
    if sum(width for _, width in scalars) <= EXHAUSTIVE_BITS:
        every = itertools.product(*(range(1 << width) for _, width in scalars))
        columns = (array("Q", column) for column in zip(*every, strict=True))
    else:
        chance = random.Random(rule.name)
        columns = (
            array("Q", (sample(*scalar, is_moderate, chance) for _ in range(SAMPLES)))
            for scalar in scalars
        )
    return {term: [next(columns) for _ in range(count)] for term, (_, _, count) in types.items()}


class Trial:
    """Both sides of a rule on all the samples, in one mode of rounding and flushing."""

    def __init__(
        self,
        library: Path,
        instance: Instance,
        given: dict[Term, Components],
        modes: tuple[bool, bool],
    ) -> None:
        self.library = ctypes.CDLL(str(library))
        self.instance = instance
        self.values = dict(given)
        self.count = len(next(iter(given.values()))[0]) if given else 1
        self.toward_zero, self.flushes = modes
        self.doubts: dict[Term, bytes] = {}

    def describe(self, term: Term, components: Components) -> Samples:
        kind, width, count = term.type.at(self.instance)
        addresses = (ctypes.c_void_p * 4)(*(component.buffer_info()[0] for component in components))
        return Samples(kind == "f", width, count, addresses)

    def apply(self, term: Term) -> Components:
        count = term.type.at(self.instance)[2]
        result = [array("Q", bytes(8 * self.count)) for _ in range(count)]
        parts = [
            self.describe(term, result),
            *(self.describe(x, self.of(x)) for x in term.operands),
        ]
        definition = operation(term.name).definition
        rounds = (
            definition.section != "exact"
            and not MOVERS.fullmatch(term.name)
            and not term.is_constant
        )
        doubts = ctypes.create_string_buffer(self.count)
        self.library.evaluate_many(
            definition.name.encode(),
            (Samples * len(parts))(*parts),
            doubts,
            ctypes.c_size_t(self.count),
            rounds and self.toward_zero,
            rounds and self.flushes,
        )
        self.doubts[term] = doubts.raw
        return result

    def compute(self, term: Term) -> Components:
        count = term.type.at(self.instance)[2]
        if term.form == "literal":
            return [array("Q", [literal_bits(term, self.instance) or 0]) * self.count] * count
        if term.form == "vec":
            return [self.of(operand)[0] for operand in term.operands]
        if term.form in ("lane", "splat"):
            return [self.of(term.operands[0])[int(term.name or 0)]] * count
        # The tightest bound is the value itself.
        return self.of(term.operands[0]) if term.form in BOUNDS else self.apply(term)

    def of(self, term: Term) -> Components:
        if term not in self.values:
            self.values[term] = self.compute(term)
        return self.values[term]

    def doubted(self, term: Term, mask: int) -> set[int]:
        self.of(term)
        return {k for k, doubt in enumerate(self.doubts.get(term, b"")) if doubt & mask}

    def excluded(self, rule: Rule) -> set[int]:
        """The samples on which the rule would not fire, or makes no claim."""
        found: set[int] = set()
        out_of_range = OUT_OF_RANGE if "rounding" in rule.freedoms else 0
        for term in set(rule.pattern.walk()):
            kind, width, _ = term.type.at(self.instance)
            found |= self.doubted(term, UNDEFINED | UNSPECIFIED | out_of_range)
            for fact in (term.marks | rule.freedoms) & HOLDS.keys() if kind == "f" else ():
                for component in self.of(term):
                    found |= {
                        k for k, x in enumerate(component) if not HOLDS[fact](float_value(x, width))
                    }
        for term in {term for term in rule.terms() if term.is_constant}:
            found |= self.doubted(term, UNDEFINED | UNSPECIFIED | OUT_OF_RANGE)
        for component in self.of(rule.condition) if rule.condition else ():
            found |= {k for k, holds in enumerate(component) if not holds}
        return found

    def undefined_in(self, term: Term) -> set[int]:
        """Where the term rests on an undefined value, which a select may not choose."""
        below = [self.undefined_in(operand) for operand in term.operands]
        is_safe = not any(
            part.form == "operation" and is_partial(part.name) for part in term.walk()
        )
        if term.name == "select" and is_safe:
            chosen = self.of(term.operands[0])[0]
            below[1] = {k for k in below[1] if chosen[k]}
            below[2] = {k for k in below[2] if not chosen[k]}
        return self.doubted(term, UNDEFINED).union(*below)

    def counterexample(self, rule: Rule, k: int) -> Counterexample:
        def spelled(term: Term) -> list[str]:
            kind, width, _ = term.type.at(self.instance)
            return [show(kind, width, component[k]) for component in self.of(term)]

        modes = ["flushing"] * self.flushes + ["toward zero"] * self.toward_zero
        variables = {name: spelled(term) for name, term in rule.variables().items()}
        return Counterexample(variables, spelled(rule.pattern), spelled(rule.replacement), modes)


def floats_agree(rule: Rule, width: int, left: int, right: int) -> bool:
    x, y = float_value(left, width), float_value(right, width)
    if "rounding" in rule.freedoms:
        return math.isclose(x, y, rel_tol=TOLERANCES[width], abs_tol=TOLERANCES[width])
    return (math.isnan(x) and math.isnan(y)) or (x == y and "no-signed-zero" in rule.freedoms)


def modes_of(rule: Rule) -> list[tuple[bool, bool]]:
    """Each way to round toward zero or not, and to flush or not, that the rule must bear."""
    rounds = "rounding" not in rule.freedoms and any(t.type.kind == "f" for t in rule.terms())
    flushes = rounds and "no-flush" not in rule.freedoms
    return list(itertools.product((False, True)[: 1 + rounds], (False, True)[: 1 + flushes]))


def check(library: Path, rule: Rule, instance: Instance) -> Counterexample | int:
    """A counterexample, or else the number of samples to which the rule applied."""
    kind, width, _ = rule.pattern.type.at(instance)
    given = inputs(rule, instance)
    applied = 0
    for modes in modes_of(rule):
        trial = Trial(library, instance, given, modes)
        excluded = trial.excluded(rule)
        wrong = trial.undefined_in(rule.replacement)
        for lefts, rights in zip(trial.of(rule.pattern), trial.of(rule.replacement), strict=True):
            for k, (left, right) in enumerate(zip(lefts, rights, strict=True)):
                if left != right and not (kind == "f" and floats_agree(rule, width, left, right)):
                    wrong.add(k)
        if wrong - excluded:
            return trial.counterexample(rule, min(wrong - excluded))
        applied += trial.count - len(excluded)
    return applied
