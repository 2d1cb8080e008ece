"""Reads the cases in cases/: small shaders, each with one thing that WGSL does differently.

A .glsl file holds GLSL and a .bir file text IR. Comment lines of `---- TITLE` divide it into cases,
and what stands before the first is shared by them all. A case has these in comments:

    STAGE: frag       for GLSL; comp if it is left out
    FLAGS: --freeze   more flags for `burin translate`
    TARGET: {...}     keys that change the target webgpu
    CHECK: ...        FileCheck's patterns for the WGSL
    ERROR: ...        in place of patterns: text that the refusal must have
"""

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "support"))

import tools  # noqa: E402


@dataclass
class Case:
    path: Path
    title: str
    text: str

    def directive(self, name, otherwise=""):
        found = re.findall(rf"^(?://|;) {name}: *(.*)$", self.text, re.MULTILINE)
        return found[-1] if found else otherwise

    def build(self, folder):
        """Writes the source into `folder`. Returns it, the module, and the flags."""
        is_glsl = self.path.suffix == ".glsl"
        source = module = folder / f"case.{self.directive('STAGE', 'comp') if is_glsl else 'bir'}"
        source.write_text(self.text)
        if is_glsl:
            module = folder / "case.spv"
            flags = ["--quiet", "-g", "-V", "--target-env", "vulkan1.1"]
            tools.run("GLSLANG", *flags, source.name, "-o", module, cwd=folder)
        flags = self.directive("FLAGS").split()
        if keys := self.directive("TARGET"):
            target = folder / "target.json"
            target.write_text(json.dumps({"burin_target": 1, "base": "webgpu", **json.loads(keys)}))
            flags.append(f"--target={target}")
        return source, module, flags


def files():
    return sorted((HERE / "cases").iterdir())


def cases_in(path):
    shared, *rest = re.split(r"^(?://|;) ---- *(.*)\n", path.read_text(), flags=re.MULTILINE)
    pairs = zip(rest[::2], rest[1::2], strict=True)
    return [Case(path, title, shared + text) for title, text in pairs]
