"""Ask Z3 whether a rule's replacement refines its pattern, at one choice of sizes.

Where SPIR-V leaves a choice or a value open, the replacement gets whatever a driver likes, as a
function of the operands. The pattern must then be able to give the same result: by the same
choices, by our own, or by the other ones. An undefined root accepts anything.
"""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass, replace
from typing import Any

import z3  # type: ignore[import]
from arithmetic_to_smt import Component, Value, all_of, any_of, negation, truth, word
from rules_model import (
    BOUNDS,
    FACTS,
    Counterexample,
    Instance,
    Rule,
    Term,
    float_value,
    is_partial,
    literal_bits,
    operation,
    show,
)
from smt_floats import Bits, Expression, Floats, Functions, Reals, Unsupported

# In the solver's own units of work, which do not depend on the machine or its load.
FIRST_EFFORT, FULL_EFFORT = 300_000, 2_500_000
MAX_CASES = 65

KINDS = {"f": "float", "i": "unsigned", "b": "bool"}
SHORTENINGS = ("f2mp", "i2mp")
Components = list[Value]


class Evaluation:
    """One side of a rule, under one way of making the open choices."""

    def __init__(self, problem: Problem, choices: str, floats: Floats) -> None:
        self.problem = problem
        self.choices = choices  # driver, ours or other.
        self.floats = floats
        self.values: dict[Term, Components] = {}
        self.undefined: dict[Term, list[Any]] = {}  # For each component.
        self.doubts: list[Any] = []  # Where some value is undefined or unspecified.
        self.undefined_behavior: list[Any] = []
        self.had_choice = False

    def choose(self, name: str, arguments: list[Expression]) -> Any:
        self.had_choice = True
        if self.choices == "driver":
            return self.problem.functions.apply(f"choice {name}", arguments, z3.BoolSort())
        return self.choices == "other"

    def stored(self, value: Value, like: Value) -> Value:
        """A definition's result, in the type of the operation's."""
        if like.kind == "bool" or value.kind == "float":
            return Value(like.kind, value.term, like.width)
        bits = z3.Extract(like.width - 1, 0, word(value))
        return self.problem.from_bits(like.kind, bits)

    def left_open(self, work: Component, name: str, operands: list[Value]) -> Value:
        keys = [work.key(component) for operand in operands for component in operand.components]
        name, like = f"open {name} {work.row}", work.result
        if like.kind == "float":
            return Value("float", self.floats.unknown(name, keys, like.width), like.width)
        bits = self.problem.functions.apply(name, keys, z3.BitVecSort(like.width))
        return self.problem.from_bits(like.kind, bits)

    def component(self, term: Term, operands: list[Components], row: int) -> Value:
        kind, width, _ = term.type.at(self.problem.instance)
        like = Value(KINDS[kind], None, width)
        arguments = [
            replace(each[min(row, len(each) - 1)], components=tuple(each)) for each in operands
        ]
        work = Component(self.floats, self.problem.functions, self.choose, like, row)
        value = self.stored(work.run(operation(term.name).definition, arguments), like)
        undefined = any_of(work.conditions["undefined"])
        doubt = any_of([undefined, *work.conditions["unspecified"]])
        self.undefined.setdefault(term, []).append(undefined)
        self.undefined_behavior.append(is_partial(term.name) and undefined)
        self.doubts.append(doubt)
        self.had_choice |= doubt is not False
        if doubt is False or self.choices != "driver":
            return value
        return self.stored(
            work.either(doubt, self.left_open(work, term.name, arguments), value), like
        )

    def apply(self, term: Term) -> Components:
        operands = [self.of(operand) for operand in term.operands]
        if term.form == "vec":
            return [components[0] for components in operands]
        _, width, count = term.type.at(self.problem.instance)
        if term.form in ("lane", "splat"):
            return [operands[0][int(term.name or 0)]] * count
        # A shortening may be left out, which shows only if its result is widened again.
        inner = term.operands[0]
        if term.name in ("f2f", "s2s", "u2u") and inner.name in SHORTENINGS and width == 32:
            self.had_choice = True
            if self.choices == "other":
                return self.of(inner.operands[0])
        return [self.component(term, operands, row) for row in range(count)]

    def of(self, term: Term) -> Components:
        if term not in self.values:
            problem = self.problem
            if term.form in ("variable", "literal", *BOUNDS):
                self.values[term] = problem.leaf(term)
            elif term.is_constant and self is problem.replacement:
                self.values[term] = problem.constants.of(term)
            else:
                self.values[term] = self.apply(term)
        return self.values[term]


class Problem:
    """What must hold for a rule to fire, and what would then show it to be false."""

    def __init__(self, rule: Rule, instance: Instance) -> None:
        self.rule, self.instance = rule, instance
        self.functions = Functions()
        self.over_reals = "rounding" in rule.freedoms
        flushes = "no-flush" not in rule.freedoms and z3.Bool("flushing")
        self.floats = self.model(flushes, z3.Bool("toward zero"))
        self.leaves: dict[Term, Components] = {}
        self.unknowns: list[Expression] = []  # The integers and booleans among them.
        self.assumptions: list[Any] = []

        self.pattern = Evaluation(self, "ours", self.floats)
        self.constants = Evaluation(self, "ours", self.model(False, False))
        self.replacement = Evaluation(self, "driver", self.floats)
        self.pattern.of(rule.pattern)
        self.replacement.of(rule.replacement)
        self.assume()
        self.refutation = self.refute()

    def model(self, flushes: Expression, truncates: Expression) -> Floats:
        if self.over_reals:
            return Reals(self.functions)
        return Bits(self.functions, flushes, truncates)

    def from_bits(self, kind: str, bits: Expression) -> Value:
        width = bits.size()
        if kind == "float":
            return Value(kind, self.floats.from_bits(bits), width)
        if kind == "bool":
            return Value(kind, bits == 1, width)
        return Value(kind, z3.ZeroExt(64 - width, bits), width, extent=width)

    def variable(self, name: str, kind: str, width: int) -> Value:
        if kind == "f":
            return Value("float", self.floats.variable(name, width), width)
        self.unknowns.append(z3.BitVec(name, width))
        return self.from_bits(KINDS[kind], self.unknowns[-1])

    def new_leaf(self, term: Term) -> Components:
        kind, width, count = term.type.at(self.instance)
        if term.form == "literal":
            bits = literal_bits(term, self.instance) or 0
            if kind == "f":
                number = self.floats.literal(float_value(bits, width), width)
            else:
                number = bool(bits) if kind == "b" else bits
            return [Value(KINDS[kind], number, width, extent=width)] * count
        name = term.name if term.form == "variable" else f"{term.form} {term.operands[0].name}"
        components = [self.variable(f"{name}.{k}", kind, width) for k in range(count)]
        if term.form in BOUNDS:
            for bound, of in zip(components, self.leaf(term.operands[0]), strict=True):
                is_most = term.form == "most"
                self.assumptions.append(
                    z3.ULE(of.term, bound.term) if is_most else of.term & ~bound.term == 0
                )
        return components

    def leaf(self, term: Term) -> Components:
        if term not in self.leaves:
            self.leaves[term] = self.new_leaf(term)
        return self.leaves[term]

    def has_fact(self, fact: str, value: Value) -> Any:
        floats, a = self.floats, value.term

        def number(literal: float) -> Any:
            return floats.literal(literal, value.width)

        match fact:
            case "not-negative" | "at-least-minus-one":
                return z3.Not(floats.less(a, number(0.0 if fact == "not-negative" else -1.0)))
            case "not-positive" | "at-most-one":
                return z3.Not(floats.less(number(0.0 if fact == "not-positive" else 1.0), a))
            case "integral":
                return floats.identical(a, floats.whole_below(a))
            case "finite":
                return floats.less(floats.abs(a), number(math.inf))
            case "not-infinite":
                return z3.Not(floats.equal(floats.abs(a), number(math.inf)))
        return z3.Not(floats.is_nan(a))

    def assume(self) -> None:
        rule = self.rule
        granted = {"no-nan": "number", "no-inf": "not-infinite"}
        everywhere = {fact for freedom, fact in granted.items() if freedom in rule.freedoms}
        for term, components in self.pattern.values.items():
            facts = sorted(term.marks & set(FACTS) | everywhere) if term.type.kind == "f" else []
            self.assumptions += [
                self.has_fact(fact, component) for fact in facts for component in components
            ]
        if rule.condition:
            self.assumptions += [component.term for component in self.constants.of(rule.condition)]
        # A rule does not fire if one of its constants has no certain value.
        excluded = self.pattern.undefined_behavior + self.constants.doubts
        # Over the reals, an undefined value is the NaN that the freedoms rule out.
        excluded += self.pattern.doubts if self.over_reals else []
        self.assumptions.append(negation(any_of(excluded)))

    def agree(self, left: Value, right: Value) -> Any:
        if left.kind != "float":
            return left.term == right.term
        same = self.floats.identical(left.term, right.term)
        if "no-signed-zero" in self.rule.freedoms and not self.over_reals:
            return z3.Or(same, self.floats.equal(left.term, right.term))
        return same

    def explains(self, pattern: Evaluation) -> Any:
        """Does the pattern, with these choices, give what the replacement does?"""
        root = self.rule.pattern
        lefts, rights = pattern.of(root), self.replacement.of(self.rule.replacement)
        undefined = pattern.undefined.get(root, [False] * len(lefts))
        components = zip(undefined, lefts, rights, strict=True)
        return all_of(
            [any_of([open_, self.agree(left, right)]) for open_, left, right in components]
        )

    def refute(self) -> Any:
        ways = [self.pattern]
        if self.pattern.had_choice and not self.over_reals:
            ways += [Evaluation(self, choices, self.floats) for choices in ("driver", "other")]
        unexplained = negation(any_of([self.explains(way) for way in ways]))
        return any_of([unexplained, *self.replacement.undefined_behavior])

    def describe(self, model: Any) -> Counterexample:
        def spelled(value: Value) -> str:
            if value.kind == "bool":
                return str(z3.is_true(model.eval(truth(value.term), True))).lower()
            if value.kind == "float" and self.over_reals:
                return str(model.eval(value.term, True))
            bits = self.floats.bits(value.term) if value.kind == "float" else word(value)
            return show(value.kind[0], value.width, model.eval(bits, True).as_long())

        rule = self.rule
        modes = [m for m in ("flushing", "toward zero") if z3.is_true(model.eval(z3.Bool(m)))]
        return Counterexample(
            {name: list(map(spelled, self.leaf(term))) for name, term in rule.variables().items()},
            list(map(spelled, self.pattern.of(rule.pattern))),
            list(map(spelled, self.replacement.of(rule.replacement))),
            modes,
        )


@dataclass
class Answer:
    is_proved: bool = False
    counterexample: Counterexample | None = None


def solve(problem: Problem, facts: list[Expression], effort: int) -> tuple[Any, Any]:
    """sat, unsat or unknown; and the solver, which holds any model."""
    if problem.over_reals:
        solver = z3.Solver()
    else:
        polynomials = z3.With("simplify", som=True)
        steps = ("propagate-values", "fpa2bv", "simplify", "bit-blast", "sat")
        solver = z3.Then("simplify", polynomials, *steps).solver()
    solver.set("rlimit", effort)
    solver.add(facts)
    return solver.check(), solver


def few_values(unknown: Expression, assumptions: list[Expression]) -> list[Expression]:
    """All that it can be, or nothing if those are many."""
    solver = z3.SolverFor("QF_BV")
    solver.set("rlimit", FULL_EFFORT)
    solver.add(assumptions)
    values: list[Expression] = []
    while len(values) <= MAX_CASES and (verdict := solver.check()) == z3.sat:
        values.append(solver.model().eval(unknown, True))
        solver.add(unknown != values[-1])
    return values if verdict == z3.unsat else []


def cases(problem: Problem) -> list[tuple[tuple[Expression, Expression], ...]]:
    """Values for the booleans, and for a constant such as a power of two. With those known, wide
    products and quotients fold away."""
    assumptions = [truth(assumption) for assumption in problem.assumptions]
    constants = [name for name, term in problem.rule.variables().items() if term.is_constant]
    choices = [[(x, z3.BitVecVal(b, 1)) for b in (0, 1)] for x in problem.unknowns if x.size() == 1]
    for unknown in problem.unknowns if problem.rule.condition else []:
        is_constant = str(unknown).partition(".")[0] in constants
        if is_constant and (values := few_values(unknown, assumptions)):
            choices.append([(unknown, value) for value in values])
            break
    return list(itertools.product(*choices)) if choices else []


def prove_by_cases(problem: Problem, facts: list[Expression]) -> bool:
    parts = [z3.substitute(z3.And(facts), *case) for case in cases(problem)]
    return bool(parts) and all(solve(problem, [x], FIRST_EFFORT)[0] == z3.unsat for x in parts)


def solve_in_full(problem: Problem, facts: list[Expression]) -> tuple[Any, Any]:
    """With the meaning of every step, in one rounding mode after the other."""
    whole = z3.And(facts + [value == meaning() for value, meaning in problem.functions.meanings])
    mode = z3.Bool("toward zero")
    rounds = problem.functions.meanings and not problem.over_reals
    for truncates in map(z3.BoolVal, (False, True) if rounds else (False,)):
        case = [z3.substitute(whole, (mode, truncates)), mode == truncates]
        verdict, solver = solve(problem, case, FULL_EFFORT)
        if verdict != z3.unsat:
            break
    return verdict, solver


def check(rule: Rule, instance: Instance) -> Answer:
    z3.set_param("rewriter.hi_fp_unspecified", True)
    try:
        problem = Problem(rule, instance)
    except Unsupported:
        return Answer()
    functions = problem.functions
    facts = [*map(truth, [*problem.assumptions, problem.refutation]), *functions.constraints]
    verdict, solver = solve(problem, facts, FIRST_EFFORT)
    if verdict == z3.unknown and not problem.over_reals and prove_by_cases(problem, facts):
        return Answer(is_proved=True)
    is_open = verdict == z3.unknown or (verdict == z3.sat and functions.meanings)
    if is_open and not functions.has_opaque:
        verdict, solver = solve_in_full(problem, facts)
    if verdict == z3.sat and not functions.has_opaque:
        return Answer(counterexample=problem.describe(solver.model()))
    return Answer(is_proved=verdict == z3.unsat)
