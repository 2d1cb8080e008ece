#!/usr/bin/env python3
"""Checks translated WGSL by running it in Dawn. docs/testing.md has the commands."""

import argparse
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import mutants
from dawn import HERE, RERUNS, SWIFTSHADER, Answer, Dawn, beside_burin, tools

sys.path.insert(0, str(HERE.parent / "random"))

import generate

RANDOM_SIZE = 24
MUTANTS_EACH = 4
# A mutant may loop for ever, and is then not counted.
MUTANT_SECONDS = 15


def chosen(items, count):
    return sorted(random.Random(0).sample(items, count)) if count and count < len(items) else items


def modules_in(paths):
    return [found for path in paths for found in sorted(path.rglob("*.spv")) or [path]]


def tally(answers):
    """Prints each answer but the good ones, and returns how many there were of each verdict."""
    counts = Counter()
    for name, answer in answers:
        counts[answer.verdict] += 1
        if answer.verdict not in ("same", "untranslated"):
            print(f"{name}: {answer.verdict}: {' '.join(answer.text.split())[:400]}", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    return counts


def attempt(action, *arguments):
    try:
        return action(*arguments)
    except tools.ToolError as error:
        verdict = "untranslated" if "\nexit 1 from" in str(error) else "failed"
        return Answer(verdict, str(error))


def check_module(dawn, path, flags=()):
    return attempt(lambda: dawn.check(dawn.translate(path, flags)))


def confirm(dawn, path, flags):
    """A wrong translation is wrong on any driver, and one driver's inaccuracy is not."""
    answer = check_module(dawn, path, flags)
    if answer.verdict != "different" or dawn.driver == SWIFTSHADER:
        return answer
    with Dawn(dawn.folder) as other:
        if check_module(other, path, flags).verdict != "same":
            return answer
    return Answer("unchecked", f"SwiftShader agrees, but on this driver {answer.text}")


def random_modules(folder, first, end):
    """Even seeds come from the generator of control flow, and odd ones from that of arithmetic."""
    for seed in range(first, end):
        path = folder / f"{seed}.spv"
        if seed % 2:
            flags = ["--seeds", str(seed), "--predict", "8", "--keep-all", folder]
            subprocess.run([beside_burin("burin-soak"), *flags], capture_output=True, check=True)
        else:
            path.write_bytes(generate.generate(seed, RANDOM_SIZE))
        yield path


def try_mutants(dawn, paths, each=MUTANTS_EACH):
    """Yields the answers for mutants that compile, of modules whose own WGSL is the same."""
    for path in paths:
        translation = attempt(dawn.translate, path)
        if isinstance(translation, Answer):
            continue
        if not all(entry["trials"] for entry in dawn.predict(translation, 0)["entries"]):
            continue
        trials = dawn.predict(translation, RERUNS)
        if dawn.ask(code=translation.code, **trials).verdict != "same":
            continue
        rng = random.Random(path.name)
        for _ in range(each):
            if not (mutant := mutants.mutate(translation.code, rng)):
                break
            kind, change, code = mutant
            answer = dawn.ask(MUTANT_SECONDS, code=code, **trials)
            if answer.verdict == "different":
                yield path, Answer("caught")
            elif answer.verdict == "same":
                yield path, Answer("missed", f"{kind}, {change}")


def read_pipelines(table):
    lines = [line for line in table.read_text().splitlines() if line]
    return [[table.parent / name for name in line.split("\t")] for line in lines]


def measure(dawn, options):
    """Returns the share of the answers that are good, and how many are wrong."""
    if options.what == "mutants":
        answers = list(try_mutants(dawn, chosen(modules_in(options.paths), options.sample)))
        caught = sum(answer.verdict == "caught" for _, answer in answers)
        tally(pair for pair in answers if pair[1].verdict == "missed")
        print(f"caught {caught} of {len(answers)} mutants")
        return caught / max(len(answers), 1), 0
    if options.what == "pipelines":
        pipelines = chosen(read_pipelines(options.paths[0]), options.sample)
        counts = tally((stages[0], attempt(dawn.link, stages)) for stages in pipelines)
    else:
        paths = chosen(modules_in(options.paths), options.sample)
        if options.what == "random":
            folder = options.keep or dawn.folder
            folder.mkdir(exist_ok=True)
            paths = random_modules(folder, options.first, options.first + options.sample)
        counts = tally((path, confirm(dawn, path, options.flags.split())) for path in paths)
    translated = counts.total() - counts["untranslated"]
    return counts["same"] / max(translated, 1), counts["different"] + counts["failed"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("modules", "random", "mutants", "pipelines"))
    parser.add_argument("paths", nargs="*", type=Path, help="modules, or a table of pipelines")
    parser.add_argument("--sample", type=int, default=0, help="how many to check")
    parser.add_argument("--first", type=int, default=0, help="the first random seed")
    parser.add_argument("--keep", type=Path, help="a folder for the random modules")
    parser.add_argument("--flags", default="", help="more flags for burin translate")
    parser.add_argument("--driver", default=SWIFTSHADER, help="a Vulkan driver's manifest")
    parser.add_argument("--least", type=float, default=0.8, help="the share that must be good")
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as folder, Dawn(folder, options.driver) as dawn:
        share, wrong = measure(dawn, options)
    print(f"{share:.1%} good")
    return 1 if wrong or share < options.least else 0


if __name__ == "__main__":
    sys.exit(main())
