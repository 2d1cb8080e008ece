"""The test modules, as the comments at the top of their sources describe them.

TARGET: the environment that the module is built for and validated in
VERSION: for assembly, a SPIR-V version older than the target's
NEWER: what Debian 12's SPIRV-Tools lack, so that only validate.py can use them on it
BIG-ENDIAN: the binary's words are swapped
KEEP: a regular expression that the disassembly matches before and after; repeatable
"""

import re
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
GLSLANG_TARGETS = {
    "opengl4.5": ["-G"],
    "vulkan1.1spv1.4": ["--target-env", "vulkan1.1", "--target-env", "spirv1.4"],
}


@dataclass
class Module:
    source: Path
    binary: Path
    target: str
    version: str
    is_newer: bool
    is_big_endian: bool
    kept: list


def describe(source):
    text = source.read_text(encoding="utf-8")

    def values(key):
        return re.findall(rf"^(?://|;) {key}: (.*)$", text, re.MULTILINE)

    (target,) = values("TARGET")
    return Module(
        source=source,
        binary=HERE / "binary" / f"{source.name.removesuffix('.spvasm')}.spv",
        target=target,
        version=(values("VERSION") or [target])[0],
        is_newer=bool(values("NEWER")),
        is_big_endian=bool(values("BIG-ENDIAN")),
        kept=values("KEEP"),
    )


def glslang_flags(module):
    return GLSLANG_TARGETS.get(module.target, ["--target-env", module.target])


def modules():
    return [describe(source) for source in sorted((HERE / "source").iterdir())]
