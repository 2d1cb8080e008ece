"""Completion for bash, from the help and from tools/cli/flags.def. An empty answer leaves the word to
bash, which completes the names of files."""

from __future__ import annotations

import re
from pathlib import Path

CLI = Path(__file__).resolve().parent.parent / "tools/cli"

# In the help, as in `--float=exact` or `--emit=FORM  spirv, text or binary`.
CHOICES = re.compile(
    r"^  (--[\w-]+)(?:=([a-z|-]+)\s|[= ][A-Z]+ +((?:\w+, )+\w+ or \w+))", re.MULTILINE
)

BURIN = """\
# Completion for burin. Written by gen/completion.py.
_burin() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} flag=${{COMP_WORDS[COMP_CWORD - 1]}} words= before=
    # bash cuts a word at its `=`, and zsh does not.
    if [[ $word == = ]]; then
        word=
    elif [[ $flag == = ]]; then
        flag=${{COMP_WORDS[COMP_CWORD - 2]}}
    elif [[ $word == --*=* ]]; then
        flag=${{word%%=*}} before=${{word%%=*}}= word=${{word#*=}}
    fi
    case $flag in
{values}
    esac
    if [[ $flag == --passes && $word == *,* ]]; then
        before+=${{word%,*}}, word=${{word##*,}}
    elif ((COMP_CWORD == 1)); then
        words='{commands} --help --version'
    elif [[ $word == -* ]]; then
        case ${{COMP_WORDS[1]}} in
{flags}
        esac
    fi
    COMPREPLY=($(compgen -P "$before" -W "$words" -- "$word"))
}}
complete -o default -F _burin burin
"""

DROP_IN = """\
# Completion for burin-spirv-opt. Written by gen/completion.py.
_burin_spirv_opt() {{
    local word=${{COMP_WORDS[COMP_CWORD]}}
    COMPREPLY=()
    if [[ $word == -* ]]; then
        COMPREPLY=($(compgen -W '{flags}' -- "$word"))
    fi
}}
complete -o default -F _burin_spirv_opt burin-spirv-opt
"""


def commands_by_flag() -> dict[str, set[str]]:
    """A flag's commands are FOR(NAME), or macros of those."""
    table = (CLI / "flags.def").read_text()
    source = ((CLI / "arguments.h").read_text() + table).replace("\\\n", " ")
    macros = dict(re.findall(r"^#define (\w+) +(.*FOR\(.*)$", source, re.MULTILINE))

    def commands(text: str) -> set[str]:
        found = {name.lower().replace("_", "-") for name in re.findall(r"FOR\((\w+)\)", text)}
        return found.union(*(commands(macros[w]) for w in re.findall(r"\w+", text) if w in macros))

    rows = re.findall(r'^FLAG\(\w+, "([^"]+)", (?:NULL|".*"), (.*)\)$', table, re.MULTILINE)
    return {name: commands(rest) for name, rest in rows}


def arms(choices: dict[str, list[str]], indent: int) -> str:
    return "\n".join(
        f"{' ' * indent}{key}) words='{' '.join(words)}' ;;" for key, words in choices.items()
    )


def for_burin(help_text: str, passes: list[str]) -> str:
    usage = help_text.partition("Usage:")[2].partition("\n\n")[0]
    commands = list(dict.fromkeys(re.findall(r"^  burin ([\w-]+)", usage, re.MULTILINE)))
    takers = commands_by_flag()
    flags = {name: [f for f in takers if name in takers[f]] + ["--help"] for name in commands}
    values = {
        flag: re.split(r"\||, | or ", own or listed)
        for flag, own, listed in CHOICES.findall(help_text)
    }
    values["--passes | --print-after"] = passes
    return BURIN.format(commands=" ".join(commands), flags=arms(flags, 8), values=arms(values, 4))


def for_drop_in(help_text: str) -> str:
    flags = re.findall(r"^  (?:-h, )?(-[\w-]+)", help_text, re.MULTILINE)
    return DROP_IN.format(flags=" ".join(["-o", *flags]))
