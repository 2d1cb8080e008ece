#!/usr/bin/env python3
"""Checks that SPIRV-Cross makes as much of each module after `burin opt` as it did before.

A module is at fault if, only once it is optimised, it cannot be turned into GLSL, HLSL or MSL, its
GLSL does not compile, a loop no longer reads as `for`, or it reflects another interface. The
original is tried only where the output fails, which halves the work."""

import argparse
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from operator import methodcaller
from pathlib import Path
from typing import Any, NamedTuple

SPIRV_CROSS = os.environ.get("SPIRV_CROSS", "spirv-cross")
GLSLANG = os.environ.get("GLSLANG", "glslangValidator")
LANGUAGES = {
    "GLSL": ("--vulkan-semantics", "--version", "460", "--no-es"),
    "HLSL": ("--hlsl", "--shader-model", "65", "--hlsl-enable-16bit-types"),
    "MSL": ("--msl", "--msl-version", "30000"),
}
# Only turns a hang into a failure.
PATIENCE_SECONDS = 300

FUNCTION = re.compile(r"^\w[^\n(]* (\w+)\([^\n]*\)\n\{\n(.*?)^\}$", re.MULTILINE | re.DOTALL)
PLAIN_FOR = re.compile(r"^ *for \((?!;;)", re.MULTILINE)
OTHER_LOOP = re.compile(r"^ *(for \(;;\)|while \(|do$)", re.MULTILINE)
CALL = re.compile(r"\b(\w+)\(")
NAME_FROM_ID = re.compile(r"_\d+")


class Outcome(NamedTuple):
    ok: bool
    text: str  # The output, or the first line of the complaint.


def run(*command: str | Path, stdin: str = "") -> Outcome:
    try:
        done = subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            errors="replace",
            timeout=PATIENCE_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Outcome(False, "it did not finish")
    if done.returncode == 0:
        return Outcome(True, done.stdout)
    lines = (done.stderr + done.stdout).splitlines() or [f"exit status {done.returncode}"]
    return Outcome(False, next((line for line in lines if "ERROR" in line), lines[0]))


def count_loops(glsl: str, kind: re.Pattern[str]) -> int:
    """As if every call were inlined. A function comes after all that it calls."""
    counts: dict[str, int] = {}
    for name, body in FUNCTION.findall(glsl):
        counts[name] = len(kind.findall(body)) + sum(counts.get(f, 0) for f in CALL.findall(body))
    return counts.get("main", 0)


def without_ids(value: Any, types: dict[str, Any], within: tuple[str, ...] = ()) -> Any:
    """Reflection with each type in place of its id, and no name that is made from an id."""
    if isinstance(value, list):
        return [without_ids(each, types, within) for each in value]
    if isinstance(value, str):
        return NAME_FROM_ID.sub("_", value)
    if not isinstance(value, dict):
        return value
    plain = {key: without_ids(each, types, within) for key, each in value.items()}
    plain.pop("variable_id", None)
    if value.get("type") in types and value["type"] not in within:
        plain["type"] = without_ids(types[value["type"]], types, (*within, value["type"]))
    if "array_size_is_literal" in value:
        pairs = zip(value["array"], value["array_size_is_literal"], strict=True)
        plain["array"] = [length if is_literal else None for length, is_literal in pairs]
    return plain


class Module:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.translate = functools.cache(self._translate)

    def _translate(self, language: str) -> Outcome:
        return run(SPIRV_CROSS, self.path, *LANGUAGES[language])

    @functools.cached_property
    def reflection(self) -> dict[str, Any]:
        """Empty if SPIRV-Cross gives none."""
        done = run(SPIRV_CROSS, self.path, "--reflect")
        # It writes names as they are, and so may write what is not JSON.
        try:
            return dict(json.loads(done.text)) if done.ok else {}
        except json.JSONDecodeError:
            return {}

    def interface(self) -> dict[str, list[str]]:
        types = self.reflection.get("types", {})
        return {
            kind: sorted(json.dumps(without_ids(each, types), sort_keys=True) for each in entries)
            for kind, entries in self.reflection.items()
            if kind != "types"
        }

    def compile_again(self) -> Outcome:
        glsl = self.translate("GLSL")
        if not glsl.ok or not self.reflection:
            return Outcome(False, "there is no GLSL")
        stage = self.reflection["entryPoints"][0]["mode"]
        options = ("--stdin", "-S", stage, "--target-env", "vulkan1.3", "-o", os.devnull)
        return run(GLSLANG, *options, stdin=glsl.text)


class Finding(NamedTuple):
    check: str
    fault: str | None = None  # None if the check holds.


def compare(check: str, attempt: Callable[[Module], Outcome], *pair: Module) -> Iterator[Finding]:
    before, after = pair
    outcome = attempt(after)
    if outcome.ok:
        yield Finding(check)
    elif attempt(before).ok:
        yield Finding(check, outcome.text)


def compare_loops(before: Module, after: Module) -> Iterator[Finding]:
    now = after.translate("GLSL")
    others = count_loops(now.text, OTHER_LOOP) if now.ok else 0
    if others and before.translate("GLSL").ok:
        allowed = count_loops(before.translate("GLSL").text, OTHER_LOOP)
        fault = f"{others} loops are not `for`, where {allowed} were not"
        yield Finding("for loops", fault if others > allowed else None)
    elif now.ok and count_loops(now.text, PLAIN_FOR):
        yield Finding("for loops")


def compare_interfaces(before: Module, after: Module) -> Iterator[Finding]:
    if before.reflection:
        old, new = before.interface(), after.interface()
        changed = sorted(kind for kind in old.keys() | new.keys() if old.get(kind) != new.get(kind))
        yield Finding("reflection", f"{', '.join(changed)} changed" if changed else None)


def examine(options: argparse.Namespace, source: Path) -> list[Finding]:
    with tempfile.TemporaryDirectory() as scratch:
        before, after = Module(source), Module(Path(scratch) / "out.spv")
        optimised = run(options.burin, "opt", *options.flags.split(), source, "-o", after.path)
        if not optimised.ok:
            return [Finding("burin", optimised.text)]
        found: list[Finding] = []
        for language in LANGUAGES:
            found += compare(language, methodcaller("translate", language), before, after)
        found += compare("GLSL compiles", Module.compile_again, before, after)
        return [*found, *compare_loops(before, after), *compare_interfaces(before, after)]


def choose(folder: Path, sample: int | None) -> list[Path]:
    """The same sample each time, and a smaller one is part of a larger."""

    def rank(path: Path) -> bytes:
        return hashlib.sha256(bytes(path.relative_to(folder))).digest()

    return sorted(sorted(folder.rglob("*.spv"), key=rank)[:sample])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a tree of .spv files")
    parser.add_argument("--sample", type=int, metavar="N", help="check only so many")
    parser.add_argument("--burin", default=os.environ.get("BURIN", "build/burin"))
    parser.add_argument("--flags", default="-O", help="for burin opt, as in --flags=-O")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    sources = choose(options.folder, options.sample)
    if not sources:
        parser.error(f"{options.folder} holds no .spv file")

    tried: Counter[str] = Counter()
    faults: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        results = pool.map(functools.partial(examine, options), sources)
        for source, findings in zip(sources, results, strict=True):
            for check, fault in findings:
                tried[check] += 1
                faults[check] += fault is not None
                if fault:
                    print(f"{source}: {check}: {fault}", flush=True)
    for check, count in tried.items():
        print(f"{check:<14} holds for {count - faults[check]} of {count} modules")
    return 1 if faults.total() or not tried else 0


if __name__ == "__main__":
    sys.exit(main())
