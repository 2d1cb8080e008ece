"""Completion for bash, from the help. An empty answer leaves the word to bash, which
completes the names of files."""

from __future__ import annotations

import re

FLAG = re.compile(r"^  (?:-h, )?(-[\w-]+)", re.MULTILINE)
# A flag whose help begins with its values, as in `--emit=text  spirv, text, binary or c`.
CHOICES = re.compile(r"^  (--[\w-]+)[= ]\w+ +((?:\w+, )+\w+ or \w+)", re.MULTILINE)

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


def arms(choices: dict[str, list[str]], indent: int) -> str:
    return "\n".join(
        f"{' ' * indent}{key}) words='{' '.join(words)}' ;;" for key, words in choices.items()
    )


def for_burin(helps: dict[str, str], passes: list[str]) -> str:
    """`helps` holds each subcommand's own help."""
    flags = {name: [*FLAG.findall(text), "--help"] for name, text in helps.items()}
    values = {
        flag: re.split(r", | or ", listed)
        for flag, listed in CHOICES.findall("".join(helps.values()))
    }
    values["--float"] = ["exact"]
    values["--passes | --print-after"] = passes
    return BURIN.format(commands=" ".join(helps), flags=arms(flags, 8), values=arms(values, 4))


def for_drop_in(help_text: str) -> str:
    return DROP_IN.format(flags=" ".join(["-o", *FLAG.findall(help_text)]))
