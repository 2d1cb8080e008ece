#!/usr/bin/python3
"""Check that every rule is true, at every size that it claims. docs/rules.md says how.

It needs Z3's Python module, which Debian's python3-z3 gives the system's own Python.
"""

from __future__ import annotations

import argparse
import ast
import hashlib
import json
import multiprocessing
import os
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from multiprocessing.connection import Connection, wait
from pathlib import Path

import refinement
import rules_read
import trials
import z3  # type: ignore[import]
from rules_model import ROOT, Counterexample, Instance, Rule, arithmetic, operation
from rules_syntax import RuleError

PROVED, REAL, TESTED = "proved bit-precisely", "proved over the reals", "tested"
FALSE, UNCHECKED = "false", "unchecked"
CHECKER = ("arithmetic_to_smt", "prove", "refinement", "rules_model", "smt_floats", "trials")
FEWEST_SAMPLES = 16


@dataclass
class Verdict:
    outcome: str
    detail: str = ""
    seconds: float = 0


def sizes(instance: Instance) -> str:
    widths = [str(size) for name, size in instance.items() if name[0] == "W"]
    return f" at {', '.join(widths)} bits" if widths else ""


def check_rule(rule: Rule, library: Path) -> Verdict:
    """Narrow widths come first. Once one has defeated the solver, the rest are only tested."""
    outcome = REAL if "rounding" in rule.freedoms else PROVED
    for instance in sorted(rule.instances, key=lambda each: sum(each.values())):
        answer = refinement.check(rule, instance) if outcome != TESTED else refinement.Answer()
        if answer.is_proved:
            continue
        found = answer.counterexample or trials.check(library, rule, instance)
        if isinstance(found, Counterexample):
            return Verdict(FALSE, f"{sizes(instance)}: {found}")
        if found < FEWEST_SAMPLES:
            return Verdict(UNCHECKED, f"{sizes(instance)}: it applies to {found} of the samples")
        outcome = TESTED
    return Verdict(outcome)


def run_job(rule: Rule, library: Path, pipe: Connection) -> None:
    verdict = check_rule(rule, library)
    verdict.seconds = time.process_time()
    pipe.send(verdict)


def run_jobs(rules: list[Rule], library: Path, jobs: int) -> Iterator[tuple[Rule, Verdict]]:
    """Each rule gets a process, so that no verdict depends on what the solver did before."""
    context = multiprocessing.get_context("fork")
    waiting = rules[::-1]
    running: dict[Connection, Rule] = {}
    while waiting or running:
        while waiting and len(running) < max(jobs, 1):
            ours, theirs = context.Pipe(duplex=False)
            running[ours] = waiting.pop()
            context.Process(target=run_job, args=(running[ours], library, theirs)).start()
            theirs.close()
        for pipe in wait(list(running)):
            assert isinstance(pipe, Connection)
            try:
                verdict = pipe.recv()
            except EOFError:
                verdict = Verdict(UNCHECKED, ": the checker crashed")
            pipe.close()
            yield running.pop(pipe), verdict


@cache
def meaning_of(name: str) -> str:
    """A definition, with all those that it calls."""
    definitions = arithmetic()[0]
    own = definitions[name]
    clauses = [node for _, node in own.bindings + own.conditions]
    nodes = [*own.members, *clauses, *(node for pair in own.alternatives for node in pair)]
    labels = [own.section, *own.parameters, *(label for label, _ in own.bindings + own.conditions)]
    text = " ".join([name, *labels, *map(ast.unparse, nodes)])
    called = sorted(set(re.findall(r"(\w+)\(", text)) & definitions.keys() - {name})
    return " ".join([text, *map(meaning_of, called)])


@cache
def checker_digest() -> str:
    sources = [(ROOT / "gen" / f"{name}.py").read_bytes() for name in CHECKER]
    return hashlib.sha256(b"".join(sources)).hexdigest() + str(z3.get_version_string())


def key_of(rule: Rule) -> str:
    """A digest of all that its verdict depends on."""
    rows = [operation(term.name) for term in rule.terms() if term.form == "operation"]
    claim = [rule.pattern, rule.replacement, rule.condition, rule.instances, sorted(rule.freedoms)]
    meanings = [(meaning_of(row.definition.name), sorted(row.properties)) for row in rows]
    text = " ".join(map(str, [checker_digest(), *claim, *meanings]))
    return hashlib.sha256(text.encode()).hexdigest()


def read_cache(path: Path | None) -> dict[str, str]:
    try:
        known = json.loads(path.read_text()) if path else {}
    except (OSError, ValueError):
        return {}
    return known if isinstance(known, dict) else {}


def write_cache(path: Path, known: dict[str, str]) -> None:
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    draft.write_text(json.dumps(known, indent=0, sort_keys=True))
    draft.replace(path)


def report(rule: Rule, verdict: Verdict, lists: bool) -> None:
    if verdict.outcome in (FALSE, UNCHECKED):
        print(f"{rule.place}: {rule.name} is {verdict.outcome}{verdict.detail}", flush=True)
    elif lists:
        print(
            f"{rule.place}: {rule.name} is {verdict.outcome} ({verdict.seconds:.2f} s)", flush=True
        )


def check_all(rules: list[Rule], options: argparse.Namespace) -> Counter[str]:
    known = read_cache(options.cache)
    keys = {rule.name: key_of(rule) for rule in rules}
    fresh = []
    for rule in rules:
        if known.get(keys[rule.name]) in (PROVED, REAL, TESTED):
            report(rule, Verdict(known[keys[rule.name]]), options.list)
        else:
            fresh.append(rule)
    print(f"checking {len(fresh)} of {len(rules)} rules", flush=True)
    try:
        for rule, verdict in run_jobs(fresh, options.library, options.jobs):
            report(rule, verdict, options.list)
            known[keys[rule.name]] = verdict.outcome
    finally:
        if options.cache and fresh:
            write_cache(options.cache, known)
    return Counter(known[key] for key in keys.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", type=Path, nargs="+")
    parser.add_argument("--library", type=Path, required=True, help="evaluate_many.c, built")
    parser.add_argument("--cache", type=Path, help="a file that keeps verdicts between runs")
    parser.add_argument("--only", default="", metavar="REGEX", help="the rules with such a name")
    parser.add_argument("--list", action="store_true", help="print every rule's verdict")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    try:
        rules = [r for r in rules_read.read(options.rules) if re.search(options.only, r.name)]
    except (OSError, RuleError) as error:
        sys.exit(str(error))

    counts = check_all(rules, options)
    outcomes = (PROVED, REAL, TESTED, FALSE, UNCHECKED)
    print(f"{len(rules)} rules: " + ", ".join(f"{counts[each]} {each}" for each in outcomes))
    sys.exit(1 if counts[FALSE] or counts[UNCHECKED] else 0)


if __name__ == "__main__":
    main()
