#!/usr/bin/env python3
"""Checks translated DXIL with Microsoft's validator, and runs it through LLVM beside the
interpreter. docs/testing.md has the commands."""

import argparse
import sys
import tempfile
from pathlib import Path

import paths  # noqa: F401

# isort: split
import predictions
from check import attempt, chosen, modules_in, random_modules, tally
from dawn import Answer
from dxc import Dxc, DxcError
from translation import translate


def check_module(dxc, path, flags=()):
    def check():
        translation = translate(dxc.folder, path, flags)
        try:
            dxc.validate(translation.container)
        except DxcError as error:
            return Answer("failed", str(error))
        return predictions.check(dxc.folder, path, translation)

    return attempt(check)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("modules", "random"))
    parser.add_argument("paths", nargs="*", type=Path, help="modules, or folders of them")
    parser.add_argument("--sample", type=int, default=0, help="how many to check")
    parser.add_argument("--first", type=int, default=0, help="the first random seed")
    parser.add_argument("--keep", type=Path, help="a folder for the random modules")
    parser.add_argument("--flags", default="", help="more flags for burin translate")
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as folder, Dxc(folder) as dxc:
        modules = chosen(modules_in(options.paths), options.sample)
        if options.what == "random":
            keep = options.keep or dxc.folder
            keep.mkdir(exist_ok=True)
            modules = random_modules(keep, options.first, options.first + options.sample)
        counts = tally((path, check_module(dxc, path, options.flags.split())) for path in modules)
    return 1 if counts["different"] + counts["failed"] or not counts["same"] else 0


if __name__ == "__main__":
    sys.exit(main())
