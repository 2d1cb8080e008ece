"""Checks burin on many random modules, and keeps the ones that fail.

soak.py --seeds 0:5000                     --passes=, -O and -Os
soak.py --seeds 0:500 --size 3             small modules, for a failure that is easy to read
soak.py --seeds 71 --flags=--passes=inline one module, with the given flags
soak.py --all                              also text IR, each pass alone and random orders
"""

import argparse
import re
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import check
import tools
from features import FEATURES

BATCH_SIZE = 100
ORDERS_PER_BATCH = 6


def seed_range(text):
    first, _, end = text.partition(":")
    return range(int(first), int(end) if end else int(first) + 1)


def feature_list(text):
    names = text.split(",")
    for name in set(names) - set(FEATURES):
        raise argparse.ArgumentTypeError(f"no feature is called '{name}'")
    return names


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="features:\n" + "".join(f"  {name:25}{text}\n" for name, text in FEATURES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--burin", help="the command under test (build/burin)")
    add("--tools", metavar="DIR", help="where spirv-val is (PATH)")
    add("--seeds", type=seed_range, default=range(500), metavar="FIRST[:END]", help="(0:500)")
    add("--size", type=int, default=16, help="most control-flow statements in a function (16)")
    add("--without", type=feature_list, default=[], metavar="A,B", help="features to leave out")
    add("--flags", action="append", help=f"for burin opt, or '{check.THROUGH_TEXT}'; repeatable")
    add("--all", action="store_true", help="every kind of check")
    add("--keep", type=Path, default=Path("build/soak"), metavar="DIR", help="(build/soak)")
    add("--generate", action="store_true", help="only write the modules, to the --keep directory")
    arguments = parser.parse_args()
    if arguments.size < 1 or not arguments.seeds:
        parser.error("--size must be at least 1, and --seeds must not be empty")
    return arguments


def keep(failure, directory):
    """Saves the input as SEED.spv, and what burin made of it beside that."""
    directory.mkdir(parents=True, exist_ok=True)
    failure.source = Path(shutil.copy(failure.source, directory))
    label = re.sub(r"\W+", "-", failure.flags).strip("-")[:80]
    for made in failure.output.parent.glob(f"{failure.seed}.*"):
        shutil.copy(made, directory / f"{failure.seed}.{label}{made.suffix}")


def kind_of(failure):
    first_line = failure.cause.partition("\n")[0]
    return re.sub(r"\S*/\S*|'[^']*'|\[.*\]|\d+", "", first_line)


def soak(arguments):
    failures = []
    for start in range(0, len(arguments.seeds), BATCH_SIZE):
        seeds = arguments.seeds[start : start + BATCH_SIZE]
        flag_lists = list(arguments.flags or tools.LEVELS)
        if arguments.all:
            flag_lists += [check.THROUGH_TEXT, *check.single_passes()]
            flag_lists += check.pass_orders(seeds[0], ORDERS_PER_BATCH)
        with tempfile.TemporaryDirectory() as scratch:
            batch = check.Batch(Path(scratch), seeds, arguments.size, arguments.without)
            if arguments.generate:
                shutil.copytree(batch.inputs, arguments.keep, dirs_exist_ok=True)
                continue
            for flags in flag_lists:
                for failure in batch.check(flags):
                    keep(failure, arguments.keep)
                    failures.append(failure)
        print(f"seeds up to {seeds[-1]}: {len(failures)} failures", flush=True)
    return failures


def main():
    arguments = parse_arguments()
    tools.use(arguments.burin, arguments.tools)
    try:
        failures = soak(arguments)
    except (AssertionError, OSError) as error:
        sys.exit(f"soak: {error}")
    kinds = defaultdict(list)
    for failure in sorted(failures, key=lambda failure: failure.source.stat().st_size):
        kinds[kind_of(failure)].append(failure)
    for alike in kinds.values():
        others = ", ".join(f"{failure.seed} {failure.flags}" for failure in alike[1:6])
        print(f"\n{len(alike)} of this kind; the smallest is {alike[0]}")
        if others:
            print(f"next smallest: {others}")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
