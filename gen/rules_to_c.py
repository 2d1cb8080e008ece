#!/usr/bin/env python3
"""Check .rules files, and turn them into the tables of src/passes/opt/algebra/rules.h."""

from __future__ import annotations

import argparse
import itertools
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import rules_read
from rules_model import (
    BOUNDS,
    FACTS,
    WIDTHS,
    Instance,
    Rule,
    Size,
    Term,
    features,
    float_bits,
    is_componentwise,
    literal_bits,
    operation,
)
from rules_order import in_order
from rules_syntax import RuleError
from rules_types import mixed_counts

CLASSES = {"f": "FLOAT", "i": "UINT", "b": "BOOL", "*": "OTHER"}
MOVE_OPERATIONS = {"vec": "BURIN_OP_CONSTRUCT", "lane": "BURIN_OP_EXTRACT"}
PREAMBLE = '/* Generated from the .rules files. */\n#include "passes/opt/algebra/rules.h"\n'
TESTED_OPERANDS = 3
PREFILTER_KEYS = 15
KEYED_OPERANDS = 2
# What patterns match these as. burin_rule_op() says the same.
MATCHED_AS = {"INSERT": "CONSTRUCT", "SHUFFLE": "CONSTRUCT", "VECTOR_TIMES_SCALAR": "FMUL"}

# A variant's number, and the operation that it wants of each operand of its root, if any.
Candidate = tuple[int, tuple[str | None, ...]]


def identifier(prefix: str, word: str) -> str:
    return f"BURIN_{prefix}{word.upper().replace('-', '_')}"


def either(prefix: str, names: Iterable[str]) -> str:
    return " | ".join(identifier(prefix, name) for name in sorted(names)) or "0"


def feature_set(names: Iterable[str]) -> str:
    return " | ".join(f"BURIN_FEATURE_BIT({features()[name]})" for name in sorted(names)) or "0"


def size_code(size: Size) -> str:
    return f"BURIN_SIZE_VARIABLE + {size[1:]}" if isinstance(size, str) else str(size)


def operation_code(term: Term) -> str:
    return MOVE_OPERATIONS.get(term.form) or f"BURIN_OP_{operation(term.name).identifier}"


def key_of(operand: Term) -> str | None:
    """The operation whose key a value must have to match it."""
    if operand.form == "operation":
        return operation_code(operand)
    is_gathered = operand.form == "vec" and any(part.form != "literal" for part in operand.operands)
    if is_gathered:
        return operation_code(operand)
    return "BURIN_OP_CONST" if operand.is_constant else None


def prefilter_number(literal: Term, rule: Rule) -> str | None:
    """None if it is not the same kind of number at every width."""
    found = set()
    for instance in rule.instances:
        kind, width, _ = literal.type.at(instance)
        ones = [float_bits(x, width) for x in (1.0, -1.0)] if kind == "f" else [1, 2**width - 1]
        names = {ones[1]: "MINUS_ONE", ones[0]: "ONE", 0: "ZERO"}
        bits = literal_bits(literal, instance) or 0
        is_minus_zero = kind == "f" and bits == 1 << width - 1
        found.add(names.get(0 if is_minus_zero else bits, "OTHER_NUMBER"))
    return f"BURIN_{found.pop()}" if len(found) == 1 else None


def inside(operand: Term) -> tuple[Term, ...]:
    return operand.operands[:TESTED_OPERANDS] if operand.form == "operation" else ()


class Keys:
    """Numbers the operations that patterns have below their roots."""

    def __init__(self, patterns: list[Term]) -> None:
        outer = [operand for pattern in patterns for operand in pattern.operands[:TESTED_OPERANDS]]
        deep = Counter(key_of(inner) for operand in outer for inner in inside(operand))
        # The commonest come first, which gives them different bits and shortens searches.
        ranked = [key for key, _ in (deep + Counter(map(key_of, outer))).most_common() if key]
        codes = dict.fromkeys(["BURIN_OP_CONST", *ranked])
        self.numbers = {code: number for number, code in enumerate(codes, 1)}
        self.bits = {
            code: 2 << (i - 1) % (PREFILTER_KEYS - 1) if i else 1 for i, code in enumerate(codes)
        }

    def rows(self) -> list[str]:
        alike = {
            f"BURIN_OP_{op}": self.numbers.get(f"BURIN_OP_{to}", 0) for op, to in MATCHED_AS.items()
        }
        return [f"[{code}] = {number}" for code, number in (self.numbers | alike).items()]


def prefilter(pattern: Term, rule: Rule, keys: Keys) -> str:
    """What burin_prefilter_bits() must find for the pattern to match."""
    found = set()
    places: list[tuple[Term, int, int]] = []
    for i, operand in enumerate(pattern.operands[:TESTED_OPERANDS]):
        places.append((operand, 1, i))
        if key := key_of(operand):
            found.add(f"BURIN_PREFILTER_OWN_KEYS({keys.bits[key]:#x})")
        if operand.form == "literal" and (number := prefilter_number(operand, rule)):
            found.add(f"BURIN_PREFILTER_NUMBER({i}, {number})")
        for inner in inside(operand):
            places.append((inner, 2, i))
            if i < KEYED_OPERANDS and (key := key_of(inner)):
                found.add(f"BURIN_PREFILTER_KEYS_IN({i}, {keys.bits[key]:#x})")
    for (first, depth, i), (second, other_depth, j) in itertools.combinations(places, 2):
        if first.form == second.form == "variable" and first.name == second.name and i != j:
            kind = "VARYING_REPEAT" if "varying" in first.marks | second.marks else "REPEAT"
            found.add(f"BURIN_PREFILTER_{kind}({depth + other_depth})")
    return " | ".join(sorted(found)) or "0"


def range_needed(pattern: Term, rule: Rule) -> tuple[str, str]:
    """An operand of the root that range analysis must know of, and the facts if it is a float."""
    asked = rule.condition.walk() if rule.condition else ()
    bounded = {term.operands[0].name for term in asked if term.form in BOUNDS}
    for i, operand in enumerate(pattern.operands if pattern.form == "operation" else ()):
        facts = set(operand.marks) & set(FACTS)
        if operand.form == "variable" and (facts or operand.name in bounded):
            return f"1 + {i}", either("", facts)
    return "0", "0"


def width_set(instances: list[Instance]) -> int:
    """A bit for each allowed choice of the three widths. One that is not used counts as 8."""
    places = {sum(WIDTHS.index(i.get(f"W{k}", 8)) << 2 * k for k in range(3)) for i in instances}
    return sum(1 << place for place in places)


def component_count_set(rule: Rule) -> int:
    """Likewise for the two numbers of components. One that is not used counts as 1."""
    mixed = mixed_counts(rule.terms())
    places = set()
    for instance in rule.instances:
        first, second = ([instance[n] - 1] if n in mixed else range(4) for n in ("L0", "L1"))
        places |= {i + 4 * j for i in first for j in second}
    return sum(1 << place for place in places)


def keeps_precision(rule: Rule) -> bool:
    """Is the replacement as safe at reduced precision as the pattern was?"""
    emitted = rule.replacement.instructions()
    computes = any(term.is_constant and term.operands for term in rule.replacement.walk())
    is_float = all(term.type.kind != "i" for term in rule.replacement.walk())
    return not computes and (len(emitted) == 1 or is_float)


class Table:
    """The rows of a C array, each of which is kept once."""

    def __init__(self, *reserved: str) -> None:
        self.rows: dict[str, int] = {row: index for index, row in enumerate(reserved)}

    def add(self, row: str) -> int:
        return self.rows.setdefault(row, len(self.rows))


def array(declarator: str, rows: list[str]) -> str:
    return f"const {declarator} = {{\n" + "".join(f"    {row},\n" for row in rows) + "};\n"


class Compiler:
    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self.terms = Table("{0}")
        self.operands: list[str] = []
        self.operand_starts: dict[tuple[str, ...], int] = {(): 0}
        self.literals = Table()
        self.feature_sets = Table("0")
        self.prefilters: list[str] = []
        self.rules: list[str] = []
        self.names: list[str] = []
        self.variants: list[str] = []
        self.nodes: list[str] = ["0"]
        self.node_starts: dict[tuple[str, ...], int] = {}
        self.candidates: dict[tuple[int, str, str], list[Candidate]] = defaultdict(list)

    def literal(self, term: Term, rule: Rule) -> int:
        named = re.search(r"\bW\d\b", term.name)
        own = term.type.width if isinstance(term.type.width, str) else "W0"
        variable = named[0] if named else own
        values = dict.fromkeys(WIDTHS, 0)
        for instance in rule.instances:
            values[instance.get(variable, 8)] |= literal_bits(term, instance) or 0
        row = ", ".join(f"{value:#x}U" for value in values.values())
        return self.literals.add(f"{{{{{row}}}, {variable[1:]}}}")

    def operand_list(self, terms: tuple[str, ...]) -> int:
        """Returns where the list starts in the pool. Lists share the runs that they have alike."""
        if terms not in self.operand_starts:
            start = len(self.operands)
            self.operands += terms
            for first in range(len(terms)):
                for end in range(first + 1, len(terms) + 1):
                    self.operand_starts.setdefault(terms[first:end], start + first)
        return self.operand_starts[terms]

    def term(self, term: Term, rule: Rule) -> int:
        marks = set(term.marks) - set(FACTS)
        if term.form == "operation":
            code = operation_code(term)
            marks |= {"lanewise"} if is_componentwise(term.name) else set()
        elif term.form == "variable":
            code = str(list(rule.variables()).index(term.name))
        else:
            code = str(self.literal(term, rule) if term.form == "literal" else term.name or 0)
        marks |= {"const"} if term.is_constant and term.form in ("operation", *BOUNDS) else set()
        fields = [
            code,
            size_code(term.type.width),
            size_code(term.type.components),
            either("MARK_", marks),
            either("", set(term.marks) & set(FACTS)),
            identifier("FORM_", term.form),
            f"BURIN_CLASS_{CLASSES[term.type.kind]}",
            str(len(term.operands)),
            str(self.operand_list(tuple(str(self.term(part, rule)) for part in term.operands))),
        ]
        return self.terms.add(f"{{{', '.join(fields)}}}")

    def add_rule(self, rule: Rule, patterns: list[Term]) -> None:
        for pattern in patterns:
            keys = [key_of(operand) for operand in pattern.operands] + [None] * TESTED_OPERANDS
            candidate = (len(self.variants), tuple(keys[:TESTED_OPERANDS]))
            row = [len(self.rules), self.term(pattern, rule), *range_needed(pattern, rule)]
            self.variants.append(f"{{{', '.join(map(str, row))}}}")
            self.prefilters.append(prefilter(pattern, rule, self.keys))
            for phase in rule.phases:
                for is_plain in range(1 if rule.needs else 2):
                    self.candidates[is_plain, phase, operation_code(pattern)].append(candidate)
        traits = {
            "always": rule.always,
            "exact": rule.exact,
            "weighed": rule.is_weighed,
            "keeps-precision": keeps_precision(rule),
        }
        fields = [
            f"{width_set(rule.instances):#x}U",
            str(self.feature_sets.add(feature_set(rule.needs))),
            str(self.feature_sets.add(feature_set(rule.shuns))),
            f"{component_count_set(rule):#x}",
            str(self.term(rule.replacement, rule)),
            str(self.term(rule.condition, rule) if rule.condition else 0),
            either("FREE_", rule.freedoms),
            either("RULE_STAGE_", rule.barred_stages),
            either("RULE_", (name for name, holds in traits.items() if holds)),
        ]
        self.names.append(f'"{rule.name}"')
        self.rules.append(f"{{{', '.join(fields)}}}")

    def node(self, *words: object) -> int:
        row = tuple(map(str, words))
        if row not in self.node_starts:
            self.node_starts[row] = len(self.nodes)
            self.nodes += row
        return self.node_starts[row]

    def tree(self, candidates: list[Candidate], operand: int = 0) -> int:
        """A variant that does not care about an operand goes down every branch of its test."""
        if not candidates:
            return 0
        leaf = ["BURIN_LEAF", len(candidates), *(index for index, _ in candidates)]
        if operand == TESTED_OPERANDS:
            return self.node(*leaf)

        def branch(key: str | None) -> int:
            return self.tree([c for c in candidates if c[1][operand] in (key, None)], operand + 1)

        number = self.keys.numbers.__getitem__
        keys = sorted({key for _, wanted in candidates if (key := wanted[operand])}, key=number)
        if not keys:
            return branch(None)
        # Repeating variants at a second level would make the tables half as large again. The
        # prefilter tests those operands nearly as fast.
        if operand and not all(wanted[operand] for _, wanted in candidates):
            return self.node(*leaf)
        edges = [word for key in keys for word in (number(key), branch(key))]
        return self.node(operand, len(keys), *edges, branch(None))

    def source(self) -> str:
        codes = dict.fromkeys(code for _, _, code in self.candidates)
        columns = {code: column for column, code in enumerate(codes, 1)}
        roots = [
            f"[{is_plain}][{identifier('PHASE_', phase)}][{columns[code]}] = {self.tree(rows)}"
            for (is_plain, phase, code), rows in self.candidates.items()
        ]
        sizes = (len(self.nodes), len(self.terms.rows), len(self.operands), len(self.variants))
        if max(sizes) > 0xFFFF or max(len(columns), len(self.keys.numbers)) > 0xFF:
            raise RuleError("rules", "the tables have outgrown their indices")
        arrays = {
            "burin_term burin_terms[]": list(self.terms.rows),
            "uint16_t burin_term_operands[]": self.operands,
            "burin_rule_literal burin_rule_literals[]": list(self.literals.rows),
            "burin_rule burin_rules[]": self.rules,
            "burin_variant burin_variants[]": self.variants,
            "uint64_t burin_variant_prefilters[]": self.prefilters,
            "uint64_t burin_feature_sets[]": list(self.feature_sets.rows),
            "uint16_t burin_rule_nodes[]": self.nodes,
            "uint8_t burin_rule_keys[BURIN_OP_COUNT]": self.keys.rows(),
            "uint16_t burin_key_bits[]": ["0", *map(hex, self.keys.bits.values())],
            "uint8_t burin_rule_roots[BURIN_OP_COUNT]": [
                f"[{code}] = {column}" for code, column in columns.items()
            ],
            "uint16_t burin_rule_trees[2][BURIN_PHASE_COUNT][UINT8_MAX + 1]": roots,
        }
        parts = [PREAMBLE]
        parts.append(f"const unsigned burin_rule_count = {len(self.rules)};\n")
        parts.append(f"const unsigned burin_variant_count = {len(self.variants)};\n")
        return "\n".join([*parts, *(array(name, rows) for name, rows in arrays.items())])


def generate(paths: list[Path], output: Path) -> None:
    """The names go in a file of their own, beside `output`, so that only tools link them."""
    rules = list(in_order(rules_read.read(paths)))
    compiler = Compiler(Keys([pattern for _, patterns in rules for pattern in patterns]))
    for rule, patterns in rules:
        compiler.add_rule(rule, patterns)
    output.write_text(compiler.source())
    names = array("char *const burin_rule_names[]", compiler.names)
    output.with_name("rule_names_generated.c").write_text(f"{PREAMBLE}\n{names}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("rules", type=Path, nargs="+")
    options = parser.parse_args()
    try:
        generate(options.rules, options.output)
    except RuleError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
