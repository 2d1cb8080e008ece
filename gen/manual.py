#!/usr/bin/env python3
"""Write the man pages and the bash completions, from what the commands say of themselves."""

from __future__ import annotations

import argparse
import itertools
import re
import subprocess
from pathlib import Path

import completion

# In a section of the help, two spaces or the end of the line part a term from what it means.
GAP = re.compile(r"  +")
CONTINUATION = " " * 8


def escaped(text: str) -> str:
    """A long set of options may break after any of its plus signs."""
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("+", "+\\:")


def entries(lines: list[str]) -> list[str]:
    """A term with no meaning, such as an example, is a line of its own."""
    found: list[list[str]] = []
    for line in lines:
        if found and line.startswith(CONTINUATION):
            found[-1].append(line.strip())
        else:
            found.append(GAP.split(line.strip(), maxsplit=1))
    roff = []
    for term, *meaning in found:
        roff += [".TP" if meaning else ".PP", f"\\fB{escaped(term)}\\fR", *map(escaped, meaning)]
    return roff


def page(name: str, version: str, help_text: str, more: list[str]) -> str:
    summary, *paragraphs = help_text.strip().split("\n\n")
    roff = [f'.TH {name.upper()} 1 "" "burin {version}"', ".nh", ".ad l", ".SH NAME"]
    roff.append(f"{name} \\- {summary.removeprefix(name).strip().rstrip('.')}")
    section = ""
    for paragraph in paragraphs:
        lines = paragraph.splitlines()
        prose = list(itertools.takewhile(lambda line: not line.startswith(" "), lines))
        listed = lines[len(prose) :]
        first_word = re.split(r"\W", lines[0])[0].upper()
        if listed and prose:
            wanted = {"USAGE": "SYNOPSIS", "FLAGS": "OPTIONS"}.get(first_word, first_word)
        else:
            wanted = "EXIT STATUS" if lines[0].startswith("The exit status") else "DESCRIPTION"
        roff.append(".PP" if wanted == section else f".SH {wanted}")
        section = wanted
        if not listed or " " in "".join(prose):
            roff += map(escaped, prose)
        roff += entries(listed)
    return "\n".join([*roff, *more]) + "\n"


def subcommand_section(name: str, help_text: str) -> list[str]:
    roff = [f".SH BURIN {name.upper()}"]
    for paragraph in help_text.strip().split("\n\n"):
        heading, *lines = paragraph.splitlines()
        is_list = bool(lines) and lines[0].startswith(" ")
        roff += entries(lines) if is_list else [".PP", *map(escaped, [heading, *lines])]
    return roff


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("burin")
    parser.add_argument("drop_in")
    parser.add_argument("emulator", nargs=argparse.REMAINDER)
    given = parser.parse_args()

    def ask(*command: str) -> str:
        return subprocess.check_output([*given.emulator, *command], text=True)

    version = ask(given.burin, "--version").split()[-1]
    help_text, drop_in_help = ask(given.burin, "--help"), ask(given.drop_in, "--help")
    passes = [line.split(maxsplit=1) for line in ask(given.burin, "passes").splitlines()]
    pass_list = [".SH PASSES", *entries([f"  {name}  {rest}" for name, rest in passes])]
    usage = help_text.partition("Usage:")[2].partition("\n\n")[0]
    names = re.findall(r"^  burin ([\w-]+)", usage, re.MULTILINE)
    helps = {name: ask(given.burin, name, "--help") for name in names}
    sections = [line for name in names for line in subcommand_section(name, helps[name])]
    see_also = [".SH SEE ALSO", ".BR burin\\-spirv\\-opt (1)"]
    files = {
        "burin.1": page("burin", version, help_text, [*sections, *pass_list, *see_also]),
        "burin-spirv-opt.1": page(
            "burin-spirv-opt", version, drop_in_help, [".SH SEE ALSO", ".BR burin (1)"]
        ),
        "burin": completion.for_burin(helps, [name for name, _ in passes]),
        "burin-spirv-opt": completion.for_drop_in(drop_in_help),
    }
    given.folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (given.folder / name).write_text(text)


if __name__ == "__main__":
    main()
