"""Runs burin and the Khronos tools. CTest names them in the environment; by hand, PATH serves."""

import os
import subprocess
from pathlib import Path

import spirv

# The flag lists that every module goes through.
LEVELS = ("--passes=", "-O", "-Os")

# The oldest Vulkan that takes each minor version of SPIR-V.
VULKAN_FOR_MINOR = (
    "vulkan1.0",
    "vulkan1.1",
    "vulkan1.1",
    "vulkan1.1",
    "vulkan1.1spv1.4",
    "vulkan1.2",
    "vulkan1.3",
)

_DEFAULTS = {
    "BURIN": "build/burin",
    "FILECHECK": "FileCheck-14",
    "GLSLANG": "glslangValidator",
    "PIPELINE_RUNNER": "build/tests/run/pipeline_runner",
    "SPIRV_AS": "spirv-as",
    "SPIRV_CROSS": "spirv-cross",
    "SPIRV_DIS": "spirv-dis",
    "SPIRV_VAL": "spirv-val",
    "VULKAN_RUNNER": "build/tests/run/vulkan_runner",
}

# Only turns a hang into a failure; nothing is timed.
_PATIENCE_SECONDS = 300


class ToolError(AssertionError):
    """A tool ran and failed, which fails the test that called it."""


def use(burin=None, directory=None):
    """Chooses the command under test, and a directory that holds the Khronos tools."""
    if burin:
        os.environ["BURIN"] = str(burin)
    if directory:
        for name in ("GLSLANG", "SPIRV_AS", "SPIRV_DIS", "SPIRV_VAL"):
            os.environ[name] = str(Path(directory) / _DEFAULTS[name])


def path_of(tool):
    if tool == "DROP_IN":
        return str(Path(path_of("BURIN")).with_name("burin-spirv-opt"))
    return os.environ.get(tool, _DEFAULTS[tool])


def run(tool, *arguments, stdin=None, cwd=None):
    """Returns the tool's standard output, as bytes."""
    command = [path_of(tool), *map(str, arguments)]
    try:
        done = subprocess.run(
            command,
            input=stdin,
            cwd=cwd,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise ToolError(f"did not finish: {' '.join(command)}") from None
    if done.returncode != 0:
        message = (done.stderr or done.stdout).decode(errors="replace").strip()
        raise ToolError(f"{message}\nexit {done.returncode} from {' '.join(command)}")
    return done.stdout


def optimise(flags, source, destination):
    """Runs `burin opt` on a file or a directory."""
    run("BURIN", "opt", *flags.split(), source, "-o", destination)


def through_text(source, destination):
    """Prints a module as text IR, kept beside the destination, and reads it back."""
    text = destination.with_suffix(".bir")
    text.write_bytes(run("BURIN", "print", source))
    optimise("--passes=", text, destination)


def pass_names():
    """Of the passes whose result SPIR-V can express, and Debian 12's spirv-val can judge."""
    too_new = ("set-maximal-reconvergence", "untype-pointers")
    rows = [line.split() for line in run("BURIN", "passes").decode().splitlines() if line]
    return [row[0] for row in rows if row[1] != "machine:" and row[0] not in too_new]


def validate(path, environment=None):
    environment = environment or VULKAN_FOR_MINOR[spirv.minor_version(path.read_bytes())]
    run("SPIRV_VAL", "--target-env", environment, path)


def disassemble(path, *options):
    return run("SPIRV_DIS", "--no-color", "--no-indent", *options, path).decode()
