"""What these tests share."""

import os
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "resources"))

import resources  # noqa: E402
from resources import tools  # noqa: E402

OURS = os.path.abspath(os.environ.get("DROP_IN", "build/burin-spirv-opt"))
NEWER_TOOLS = os.environ.get("NEWER_TOOLS")
THEIRS = f"{NEWER_TOOLS}/spirv-opt" if NEWER_TOOLS else os.environ.get("SPIRV_OPT", "spirv-opt")


class Case(resources.Case):
    def from_hlsl(self, name, *flags, output="in.spv"):
        """Compiles a file of shaders/, without glslang's own legalisation."""
        flags = ["-D", "-V", "-Od", "-S", "frag", "-e", "main", *flags]
        tools.run("GLSLANG", *flags, HERE / "shaders" / name, "-o", self.folder / output)
        return output

    def from_text(self, text):
        (self.folder / "in.bir").write_text(text)
        self.call("opt", "--passes=", "in.bir", "-o", "in.spv")
        return "in.spv"

    def from_assembly(self, path):
        tools.run("SPIRV_AS", "--target-env", "spv1.0", path, "-o", self.folder / "in.spv")
        return "in.spv"

    def drop_in(self, *flags, program=OURS, output="out.spv"):
        self.call(*flags, "in.spv", "-o", output, program=program)
        return self.valid(output)

    def printed(self, name):
        return self.call("print", name).stdout
