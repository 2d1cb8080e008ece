"""Builds the shaders in shaders/."""

from pathlib import Path

import tools

DIRECTORY = Path(__file__).resolve().parent / "shaders"
TARGET = "vulkan1.2"


def names():
    return sorted(path.name for path in DIRECTORY.iterdir() if path.suffix != ".glsl")


def build(directory, *flags):
    """Compiles each shader NAME to directory/NAME.spv."""
    directory.mkdir()
    for name in names():
        output = directory / f"{name}.spv"
        tools.run("GLSLANG", "--target-env", TARGET, *flags, DIRECTORY / name, "-o", output)
    return directory
