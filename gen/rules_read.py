"""Turn the lists of .rules files into typed rules, and report those that are at fault."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from pathlib import Path

import rules_syntax
from rules_model import (
    FREEDOMS,
    PHASES,
    STAGES,
    Rule,
    Term,
    features,
    is_componentwise,
    literal_bits,
    operation,
)
from rules_syntax import Form, RuleError, Source
from rules_types import Inference, instances

CLAUSES = (":if", ":bits", ":where", ":float", ":target", ":not-in")
SWITCHES = (":always", ":exact", ":as-written")
MAX_VARIABLES, MAX_INSTRUCTIONS = 6, 24  # As in src/passes/opt/algebra/rules.h.


def read_clauses(forms: Iterable[Form]) -> dict[str, Form]:
    clauses: dict[str, Form] = {}
    rest = iter(forms)
    for form in rest:
        form.expect(form.atom in CLAUSES + SWITCHES, f"{form} is no clause")
        form.expect(form.atom not in clauses, f"{form} is given twice")
        clauses[form.atom] = form if form.atom in SWITCHES else next(rest, form)
        form.expect(
            form.atom in SWITCHES or clauses[form.atom] is not form, f"{form} needs a value"
        )
    return clauses


def words(forms: Iterable[Form], known: Collection[str], what: str) -> frozenset[str]:
    forms = list(forms)
    for form in forms:
        form.expect(form.atom in known, f"{form} is no {what}")
    return frozenset(form.atom for form in forms)


def read_target(forms: tuple[Form, ...]) -> tuple[frozenset[str], frozenset[str]]:
    """`:target (a (not b))` needs a and shuns b."""
    if forms and forms[0].atom == "not":
        return frozenset(), words(forms[1:], features(), "feature")
    shunned = [item for form in forms if form.head == "not" for item in form.items[1:]]
    needed = [form for form in forms if form.head != "not"]
    return words(needed, features(), "feature"), words(shunned, features(), "feature")


def read_rule(source: Source) -> Rule:
    form = source.form
    is_whole = len(form.items) >= 5 and form.items[1].atom and form.items[3].atom == "=>"
    form.expect(is_whole, "expected (rule NAME PATTERN => REPLACEMENT CLAUSE...)")
    clauses = read_clauses(form.items[5:])

    def listed(clause: str) -> tuple[Form, ...]:
        return clauses[clause].as_list() if clause in clauses else ()

    inference = Inference()
    root = inference.read(form.items[2])
    form.expect(root.operands, "a pattern must start with an operation")
    inference.in_pattern = False
    result = inference.read(form.items[4])
    root.share_scalar(result)
    root.components.unify(result.components, result.source)
    test = inference.read(clauses[":if"]) if ":if" in clauses else None
    if test:
        test.require("b")
    inference.name_sizes(root)
    pattern, replacement = inference.settle(root, root), inference.settle(result, root)

    limits = [item.atom.strip("{}") for item in listed(":where")]
    if bits := words(listed(":bits"), ("8", "16", "32", "64"), "width"):
        limits.append(f"N in ({', '.join(sorted(bits))},)")
    freedoms = words(listed(":float"), FREEDOMS, "freedom")
    needs, shuns = read_target(listed(":target"))
    return Rule(
        name="/".join([form.items[1].atom, *source.member]),
        place=form.place,
        phases=source.phases,
        pattern=pattern,
        replacement=replacement,
        condition=inference.settle(test, root) if test else None,
        instances=instances(pattern, replacement, list(map(inference.spell_widths, limits))),
        # The reals have no special values, so a proof over them assumes all the other freedoms.
        freedoms=frozenset(FREEDOMS) if "rounding" in freedoms else freedoms,
        needs=needs,
        shuns=shuns,
        barred_stages=words(listed(":not-in"), STAGES, "stage"),
        always=":always" in clauses,
        exact=":exact" in clauses,
        as_written=":as-written" in clauses,
    )


def has_own_operation(terms: Iterable[Term]) -> bool:
    return any(term.form == "operation" and operation(term.name).is_internal for term in terms)


def check_literal(rule: Rule, term: Term, form: Form) -> None:
    named = set(re.findall(r"\bW\d\b", term.name))
    form.expect(len(named) <= 1, f"{{{term.name}}} names more than one width")
    for instance in rule.instances:
        fits = literal_bits(term, instance) is not None
        kind, width, _ = term.type.at(instance)
        form.expect(fits, f"the literal {term.name} does not fit {kind}{width}")


def check(rule: Rule, form: Form) -> None:
    form.expect(set(rule.phases) <= set(PHASES), f"the phases are {', '.join(PHASES)}")
    form.expect(rule.instances, "there is no width at which it could fire")
    form.expect(len(rule.variables()) <= MAX_VARIABLES, "it has too many variables")
    form.expect(len(rule.replacement.instructions()) <= MAX_INSTRUCTIONS, "it is too long")
    form.expect(rule.pattern != rule.replacement, "it changes nothing")
    form.expect(not rule.condition or rule.condition.is_constant, ":if may test only constants")
    for term in set(rule.terms()):
        if term.form == "literal":
            check_literal(rule, term, form)
    computed = [*rule.replacement.walk(), *(rule.condition.walk() if rule.condition else ())]
    for term in computed:
        is_computed = term.form == "operation" and term.is_constant
        form.expect(
            not is_computed or is_componentwise(term.name), f"{term.name} mixes constant lanes"
        )
    if rule.is_weighed:
        emitted = rule.replacement.instructions()
        matched = {term for term in rule.pattern.walk() if term.operands}
        form.expect(len(emitted) <= len(matched), "it adds instructions, and names no :target")
        form.expect(
            has_own_operation(matched) or not has_own_operation(emitted),
            "it forms an operation that SPIR-V lacks, and names no :target",
        )


def read(paths: Iterable[Path]) -> list[Rule]:
    rules: dict[str, Rule] = {}
    for source in rules_syntax.read(paths):
        try:
            rule = read_rule(source)
            check(rule, source.form)
        except (ArithmeticError, NameError, SyntaxError, TypeError, ValueError) as error:
            raise RuleError(source.form.place, f"a number cannot be read: {error}") from None
        if earlier := rules.get(rule.name):
            raise RuleError(rule.place, f"{rule.name} is also the name of {earlier.place}")
        rules[rule.name] = rule
    return list(rules.values())
