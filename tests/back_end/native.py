#!/usr/bin/env python3
"""Runs random compute shaders through the example back end and on lavapipe, and compares them."""

import argparse
import itertools
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parents[1] / "examples/back_end"
sys.path[:0] = [str(HERE.parent / "support"), str(HERE.parent / "soak")]

import driver  # noqa: E402
import lavapipe  # noqa: E402
import spirv  # noqa: E402

PUSHED_WORDS = 16
SUBGROUP_OPCODES = range(333, 367)


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, timeout=300, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command[0]}: exit {done.returncode}: {done.stderr.decode()}")
    return done.stdout


def to_c(shader, *target):
    return call(os.environ.get("BURIN_TO_C", "build/burin-to-c"), shader, *target)


def pack(words):
    return struct.pack(f"<{len(words)}I", *words)


class Native:
    """Runs a driver.Job as driver.run() does: the push constants are the end of the source."""

    def __init__(self, folder, level="-O0", target=()):
        self.folder = folder
        self.target = target
        self.compile = [os.environ.get("CC", "cc"), "-std=c11", "-pedantic-errors", level]
        self.compile += ["-ffp-contract=off", f"-I{EXAMPLE}"]
        call(*self.compile, "-c", EXAMPLE / "host.c", cwd=folder)

    def run(self, job, files=("push=push", "0.0=source", "0.1=result")):
        padding = [0] * driver.BUFFER_WORDS
        source = (list(job.source) + padding)[: driver.BUFFER_WORDS]
        (self.folder / "shader.spv").write_bytes(job.shader)
        (self.folder / "shader.c").write_bytes(to_c(self.folder / "shader.spv", *self.target))
        (self.folder / "source").write_bytes(pack(source))
        (self.folder / "push").write_bytes(pack(source[-PUSHED_WORDS:]))
        (self.folder / "result").write_bytes(pack([*job.initial_result, *padding][: len(source)]))
        call(*self.compile, "shader.c", "host.o", "-lm", "-o", "shader", cwd=self.folder)
        call("./shader", job.workgroups, 1, 1, *files, cwd=self.folder)
        return list(struct.unpack(f"<{len(source)}I", (self.folder / "result").read_bytes()))


def usable_seeds(folder, first):
    """Those whose shader has no subgroup operation, and changes a word in a way that is defined."""
    for start in itertools.count(first, lavapipe.BATCH):
        span = f"{start}:{start + lavapipe.BATCH}"
        lavapipe.soak("--predict", 8, "--seeds", span, "--size", 16, "--keep", folder)
        for seed in range(start, start + lavapipe.BATCH):
            code = spirv.instructions((folder / f"{seed}.spv").read_bytes())
            _, before, after, undefined = lavapipe.prediction(folder, seed)
            words = zip(before, after, undefined, strict=True)
            changed = sum(old != new and not loose for old, new, loose in words)
            if changed and not any(op in SUBGROUP_OPCODES for op, _ in code):
                yield seed, changed


def compare(folder, first, count, target=()):
    """Yields each seed, how many changed words were compared, and any disagreement. The
    interpreter only says which bits are undefined."""
    native = Native(folder, target=target)
    seeds = itertools.islice(usable_seeds(folder, first), count)
    while batch := dict(itertools.islice(seeds, lavapipe.BATCH)):
        for seed, wanted in zip(batch, lavapipe.run_batch(folder, list(batch)), strict=True):
            source, before, predicted, undefined = lavapipe.prediction(folder, seed)
            job = driver.Job((folder / f"{seed}.spv").read_bytes(), source, before)
            try:
                got = native.run(job)
            except AssertionError as error:
                yield seed, 0, str(error).strip()
                continue
            problem = lavapipe.disagreement(wanted, got, undefined)
            if problem:
                agrees = not lavapipe.disagreement(got, predicted, undefined)
                problem = problem.replace("the interpreter", "C")
                problem += f"; the interpreter {'agrees' if agrees else 'disagrees'} with C"
            yield seed, batch[seed], problem


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=500, help="how many shaders")
    parser.add_argument("target", nargs="*", help="a built-in target, then keys and their values")
    options = parser.parse_args()
    words = failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        results = compare(Path(scratch), options.first, options.count, options.target)
        for seed, changed, problem in results:
            words += changed
            failures += problem is not None
            if problem:
                print(f"seed {seed}: {problem}", flush=True)
    print(f"{options.count} shaders: {failures} disagree; {words} words compared")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
