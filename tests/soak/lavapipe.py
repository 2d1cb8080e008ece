#!/usr/bin/env python3
"""Runs random compute shaders on lavapipe, and compares its results with the interpreter's."""

import argparse
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import driver
import tools

BATCH = 50
PROBE = """#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(binding = 1) buffer Result { uint size; };
void main() { size = gl_SubgroupSize; }
"""


def soak(*arguments):
    program = os.environ.get("BURIN_SOAK", "build/burin-soak")
    done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def subgroup_size(folder):
    (folder / "probe.comp").write_text(PROBE)
    tools.run("GLSLANG", "--target-env", "vulkan1.1", "probe.comp", "-o", "probe", cwd=folder)
    return driver.run([driver.Job((folder / "probe").read_bytes(), [], [])])[0][0]


def prediction(folder, seed):
    """The source; then the result before the run, after it, and the bits that are undefined."""
    words = (folder / f"{seed}.words").read_bytes()
    return list(struct.iter_unpack(f"={driver.BUFFER_WORDS}I", words))


def run_batch(folder, seeds):
    """Each seed's result, or the driver's last words."""
    jobs = [
        driver.Job((folder / f"{seed}.spv").read_bytes(), *prediction(folder, seed)[:2])
        for seed in seeds
    ]
    try:
        return driver.run(jobs)
    except tools.ToolError as error:
        if len(seeds) == 1:
            return [" ".join(str(error).splitlines()[-2:])]
        half = len(seeds) // 2
        return run_batch(folder, seeds[:half]) + run_batch(folder, seeds[half:])


def disagreement(result, expected, undefined):
    if isinstance(result, str):
        return f"the driver failed: {result}"
    for index, (got, wanted, loose) in enumerate(zip(result, expected, undefined, strict=True)):
        if (got ^ wanted) & ~loose:
            where = f"word {index % 16} of invocation {index // 16}"
            return f"{where} is {got:#x} on lavapipe, and {wanted:#x} in the interpreter"
    return None


def compare(seeds, folder, size):
    """Yields each seed, how many changed words were compared, and any disagreement."""
    lanes = subgroup_size(folder)
    for start in range(0, len(seeds), BATCH):
        batch = seeds[start : start + BATCH]
        span = f"{batch[0]}:{batch[-1] + 1}"
        soak("--predict", lanes, "--seeds", span, "--size", size, "--keep", folder)
        for seed, result in zip(batch, run_batch(folder, batch), strict=True):
            _, before, after, undefined = prediction(folder, seed)
            words = zip(before, after, undefined, strict=True)
            changed = sum(old != new and not loose for old, new, loose in words)
            yield seed, changed, disagreement(result, after, undefined)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", default="0:500", metavar="FIRST:END")
    parser.add_argument("--size", type=int, default=16, help="about how many statements")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where to leave the shaders")
    options = parser.parse_args()
    seeds = range(*map(int, options.seeds.split(":")))
    words = failures = idle = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for seed, changed, problem in compare(seeds, folder, options.size):
            words += changed
            idle += not changed
            failures += problem is not None
            if problem:
                print(f"seed {seed}: {problem}", flush=True)
    print(f"{len(seeds)} shaders: {failures} disagree, {idle} not checked; {words} words compared")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
