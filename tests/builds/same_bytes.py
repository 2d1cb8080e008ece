"""Checks that several builds of the command write the same bytes, for each case of a pass and for
the tests' shaders at each level and target. `make same-bytes` runs it."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS / folder) for folder in ("support", "run", "passes")]

import opcodes  # noqa: E402
import shaders  # noqa: E402
import test_passes  # noqa: E402
from opcodes import compile_to  # noqa: E402

# The binary form shows the order in which records were made, which the other forms may hide.
LEVELS = [
    "opt -O",
    "opt -Os --freeze --float=exact",
    "opt -O --emit=text",
    "opt -O --emit=binary",
    "lower --target=portable",
    "lower --target=scalar --emit=text",
    "lower --target=scalar --emit=binary",
    "lower --target=vec4 --emit=text",
    "lower --target=vec4 --emit=binary",
]


def module_commands(inputs, corpus):
    folders = [shaders.build(inputs / "run", "-gVS"), opcodes.build(inputs / "opcodes")]
    for source in (TESTS / "widths/shaders").glob("*.comp"):
        compile_to(folders[1] / f"widths-{source.name}.spv", source)
    for folder in [*folders, TESTS / "modules/binary", *corpus]:
        for level in LEVELS:
            yield f"{level} {folder.name}", [*level.split(), folder]


def pipeline_commands(inputs):
    for source in sorted((TESTS / "link/pipelines").glob("*.glsl")):
        macros = sorted(set(re.findall(r"^#ifdef ([A-Z]+)$", source.read_text(), re.MULTILINE)))
        stages = [
            compile_to(inputs / f"{source.stem}.{one}.spv", source, "-S", one.lower(), f"-D{one}")
            for one in macros
        ]
        for level in ("link", "lower --target=scalar", "lower --target=vec4"):
            yield f"{level} {source.name}", [*level.split(), *stages]


def case_commands(inputs):
    for path in sorted(test_passes.HERE.glob("*.bir")):
        for number, (_, text) in enumerate(test_passes.cases_in(path)):
            source = inputs / f"{path.stem}-{number}.bir"
            source.write_text(text)
            passes = test_passes.directive(text, "RUN", path.stem)
            command = ["opt"]
            if state := test_passes.directive(text, "LINK", None):
                source.with_suffix(".json").write_text(state)
                command = ["link", f"--state={source.with_suffix('.json')}"]
            yield f"case {source.stem}", [*command, f"--passes={passes}", "--emit=binary", source]


def outputs(burin, arguments):
    """By name. Some targets refuse some modules."""
    with tempfile.TemporaryDirectory() as folder:
        command = [burin, *arguments, "-o", f"{folder}/"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            sys.exit(f"{done.stderr}exit {done.returncode} from {' '.join(map(str, command))}")
        files = (path for path in Path(folder).rglob("*") if path.is_file())
        return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference")
    parser.add_argument("others", nargs="+")
    parser.add_argument("--corpus", type=Path, nargs=1, default=[], help="more modules")
    options = parser.parse_args()
    compared = different = 0
    with tempfile.TemporaryDirectory() as folder:
        inputs = Path(folder)
        commands = module_commands(inputs, options.corpus)
        for label, arguments in [*commands, *pipeline_commands(inputs), *case_commands(inputs)]:
            wanted = outputs(options.reference, arguments)
            compared += len(wanted)
            for burin in options.others:
                found = outputs(burin, arguments)
                for name in sorted({name for name, _ in wanted.items() ^ found.items()}):
                    print(f"{burin} differs: {label}: {name}")
                    different += 1
    print(f"{compared} outputs from each of {1 + len(options.others)} builds; {different} differ")
    return different > 0 or compared == 0


if __name__ == "__main__":
    sys.exit(main())
