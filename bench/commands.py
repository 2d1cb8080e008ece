"""Times verifying beside -O, `burin report` beside `burin opt`, and `burin run` beside lavapipe.

    python3 bench/commands.py build shaders

The first folder is a build of burin, of any release. All times are CPU times.
"""

import ctypes
import os
import random
import resource
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

KERNELS = Path(__file__).parent / "kernels"
RUNNER_SOURCES = Path(__file__).parent.parent / "tests" / "run"
BUFFER_WORDS = 256
TEXTURE_BYTES = 4 * 4 * 16
MAX_GROUPS = 65535
# How much longer than one workgroup a dispatch must take, in seconds, to be worth timing.
MIN_SECONDS = 0.2
LARGEST_MODULES = 10
ROUNDS = 3


def print_row(name: str, *cells: str) -> None:
    print(f"{name:32}" + "".join(f"{cell:>16}" for cell in cells))


def seconds_of(call: Callable[[], object]) -> float:
    start = time.thread_time()
    call()
    return time.thread_time() - start


def time_modules(library: Path, modules: list[Path]) -> list[tuple[float, float]]:
    """The times of -O and of verifying its output, for each module that -O takes."""
    burin = ctypes.CDLL(str(library.absolute()))
    burin.burin_context_create.restype = burin.burin_ir_create.restype = ctypes.c_void_p
    context = ctypes.c_void_p(burin.burin_context_create(None))
    before, after = (ctypes.c_void_p(burin.burin_ir_create(None)) for _ in range(2))
    output, words, same = ctypes.c_void_p(), ctypes.c_size_t(), ctypes.c_bool()
    times = []
    for module in modules:
        code = module.read_bytes()
        arguments = (
            code,
            ctypes.c_size_t(len(code) // 4),
            ctypes.byref(output),
            ctypes.byref(words),
        )
        optimising = seconds_of(partial(burin.burin_optimize, context, None, *arguments))
        if not words.value:
            continue
        burin.burin_ir_load(before, code, ctypes.c_size_t(len(code)))
        burin.burin_ir_load(after, output, ctypes.c_size_t(4 * words.value))
        verifying = seconds_of(partial(burin.burin_ir_compare, before, after, ctypes.byref(same)))
        times.append((optimising, verifying))
        words.value = 0
    return times


def report_verifying(build: Path, corpus: Path) -> None:
    times = time_modules(build / "libburin.so", sorted(corpus.rglob("*.spv")))
    if not times:
        sys.exit(f"{corpus} has no module that can be optimised")
    print_row(f"Verifying {len(times)} modules", "-O, ms", "verify, ms", "times -O")
    summaries: dict[str, Callable[[tuple[float, ...]], float]] = {
        "geometric mean": statistics.geometric_mean,
        "total": sum,
    }
    for name, summary in summaries.items():
        optimising, verifying = (1000 * summary(column) for column in zip(*times, strict=True))
        print_row(
            f"  {name}", f"{optimising:.3f}", f"{verifying:.3f}", f"{verifying / optimising:.1f}"
        )


def seconds_of_command(command: list[str | Path], given: bytes = b"") -> float:
    environment = os.environ | {"MESA_SHADER_CACHE_DISABLE": "true", "LP_NUM_THREADS": "1"}
    start = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, input=given, capture_output=True, env=environment, check=False)
    end = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        sys.exit(f"{command[0]} failed: {done.stderr.decode(errors='replace')}")
    return end.ru_utime + end.ru_stime - start.ru_utime - start.ru_stime


def report_reporting(build: Path, corpus: Path, folder: Path) -> None:
    """On a small module, starting the process would hide the difference."""
    modules = sorted(corpus.rglob("*.spv"), key=lambda path: path.stat().st_size)[-LARGEST_MODULES:]

    def best_of(command: str, module: Path) -> float:
        line: list[str | Path] = [build / "burin", command, module, "-o", folder / command]
        return min(seconds_of_command(line) for _ in range(ROUNDS))

    times = [(best_of("opt", module), best_of("report", module)) for module in modules]
    opts, reports = zip(*times, strict=True)
    rows = {
        "geometric mean": (statistics.geometric_mean(opts), statistics.geometric_mean(reports)),
        "worst": max(times, key=lambda pair: pair[1] / pair[0]),
    }
    print_row(f"Reporting on the {len(modules)} largest", "opt, ms", "report, ms", "times opt")
    for name, (opt, report) in rows.items():
        print_row(f"  {name}", f"{1000 * opt:.1f}", f"{1000 * report:.1f}", f"{report / opt:.1f}")


def seconds_for_each_group(dispatch: Callable[[int], float], groups: int) -> float:
    """Leaves out the cost of starting, and of lavapipe's compiler, which one workgroup has too."""
    fixed = dispatch(1)
    while (extra := dispatch(groups) - fixed) < MIN_SECONDS and groups < MAX_GROUPS:
        groups = min(4 * groups, MAX_GROUPS)
    return extra / (groups - 1)


def on_lavapipe(runner: Path, shader: Path, given: Path, groups: int) -> float:
    """Runs one job of tests/run/runner.c."""
    code = shader.read_bytes()
    header = struct.pack("=4I", len(code), 0, 0, groups)
    job = header + bytes(TEXTURE_BYTES) + given.read_bytes() + code + bytes(4 * BUFFER_WORDS)
    return seconds_of_command([runner], job)


def on_burin(burin: Path, shader: Path, given: Path, groups: int) -> float:
    flags = [f"--groups={groups}", f"--max-steps={2**40}"]
    buffers = [f"--bind=Given={given}", f"--bind=Answers={given}"]
    return seconds_of_command([burin, "run", shader, *flags, *buffers])


def report_running(build: Path, folder: Path) -> None:
    runner, shader, given = folder / "runner", folder / "kernel.spv", folder / "given.bin"
    sources = [RUNNER_SOURCES / f"{name}.c" for name in ("device", "draw", "gallery", "runner")]
    seconds_of_command([os.environ.get("CC", "cc"), *sources, "-lvulkan", "-o", runner])
    numbers = random.Random(0)
    given.write_bytes(b"".join(struct.pack("=f", numbers.random()) for _ in range(BUFFER_WORDS)))

    print_row("Running 64 invocations", "lavapipe, us", "burin run, us", "times lavapipe")
    times = []
    for kernel in sorted(KERNELS.glob("*.comp")):
        seconds_of_command(["glslangValidator", "-V", kernel, "-o", shader])
        theirs = seconds_for_each_group(partial(on_lavapipe, runner, shader, given), 16384)
        ours = seconds_for_each_group(partial(on_burin, build / "burin", shader, given), 64)
        times.append((theirs, ours))
        print_row(
            f"  {kernel.stem}", f"{1e6 * theirs:.1f}", f"{1e6 * ours:.0f}", f"{ours / theirs:.0f}"
        )
    theirs, ours = (statistics.geometric_mean(column) for column in zip(*times, strict=True))
    print_row(
        "  geometric mean", f"{1e6 * theirs:.1f}", f"{1e6 * ours:.0f}", f"{ours / theirs:.0f}"
    )


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    build, corpus = map(Path, sys.argv[1:])
    print()
    report_verifying(build, corpus)
    print()
    with tempfile.TemporaryDirectory() as folder:
        report_reporting(build, corpus, Path(folder))
        print()
        report_running(build, Path(folder))


if __name__ == "__main__":
    main()
