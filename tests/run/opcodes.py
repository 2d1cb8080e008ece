"""Builds the shaders in opcodes/."""

from pathlib import Path

import tools
from shaders import TARGET

DIRECTORY = Path(__file__).resolve().parent / "opcodes"
KNOWN = (0x9E3779B9, 0x7F4A7C15, 0x00F39CC0, 0xC5CEDC83)


def compile_to(output, source, *flags):
    tools.run("GLSLANG", "--target-env", TARGET, *flags, source, "-o", output)
    return output


def build(directory):
    """Compiles each shader NAME to directory/NAME.spv. One that takes operands.glsl also gives
    known-NAME.spv, whose operands are KNOWN."""
    directory.mkdir()
    known = "-DOPERANDS=uvec4({}u, {}u, {}u, {}u)".format(*KNOWN)
    for source in DIRECTORY.iterdir():
        if source.suffix != ".glsl":
            compile_to(directory / f"{source.name}.spv", source)
        if '"operands.glsl"' in source.read_text():
            compile_to(directory / f"known-{source.name}.spv", source, known)
    return directory
