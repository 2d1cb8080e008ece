"""Counts, for each pass, the modules that it changes under each built-in target.

    python3 bench/census.py build/burin shaders

A pass that changes no real module under any target is untried, however well it is tested.
"""

import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

# A row of --time-passes: the pass, how often it ran, and how often it changed the module.
ROW = re.compile(r"^([a-z][\w-]*) +\d+ +(\d+) +[\d.]+ +[\d.]+%$", re.MULTILINE)


def run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def changes_in(burin: str, target: str, module: Path) -> dict[str, bool] | None:
    """Whether each pass that ran changed the module, or None if the target refuses it."""
    flags = [f"--target={target}", "--time-passes", "--emit=binary", "-o", os.devnull]
    done = run(burin, "lower", *flags, str(module.absolute()))
    if done.returncode:
        return None
    return {name: int(changed) > 0 for name, changed in ROW.findall(done.stderr + done.stdout)}


def print_row(name: str, cells: list[str]) -> None:
    print(f"{name:30}" + "".join(f"{cell:>10}" for cell in cells))


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    burin, corpus = sys.argv[1:]
    modules = sorted(Path(corpus).rglob("*.spv"))
    if not modules:
        sys.exit(f"census: {corpus} holds no .spv file")
    targets = [line.split()[0] for line in run(burin, "targets").stdout.splitlines()]
    changed: dict[str, Counter[str]] = {target: Counter() for target in targets}
    lowered: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for target in targets:
            for found in pool.map(partial(changes_in, burin, target), modules):
                lowered[target] += found is not None
                changed[target].update(found or {})
    names = sorted({name for counts in changed.values() for name in counts})
    print_row("pass", targets)
    print_row(f"(lowered, of {len(modules)})", [str(lowered[target]) for target in targets])
    for name in names:
        print_row(name, [f"{c[name]:d}" if name in c else "-" for c in changed.values()])
    idle = [name for name in names if not any(counts[name] for counts in changed.values())]
    print("ran, but changed nothing:", ", ".join(idle) or "none")


if __name__ == "__main__":
    main()
