"""What the tests of this folder share. Each works in a folder of its own, outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path(os.environ.get("BUILD", "build")).resolve()
sys.path.insert(0, str(HERE.parent / "support"))

import tools  # noqa: E402

PROGRAM = HERE / "consumer/optimise.c"
SHADER = ROOT / "tests/modules/binary/skinning.vert.spv"
# Make would start a process to announce each file.
QUIET = "-DCMAKE_RULE_MESSAGES=OFF"


def run(*command, cwd=None, **settings):
    """Returns standard output, as bytes. The outer make's flags are not for these builds."""
    environment = {"GLSLANG": "glslangValidator", **os.environ, "MAKEFLAGS": "", **settings}
    words = list(map(str, command))
    done = subprocess.run(
        words, cwd=cwd, env=environment, capture_output=True, timeout=1500, check=False
    )
    if done.returncode != 0:
        said = (done.stdout[-2000:] + done.stderr[-4000:]).decode(errors="replace")
        raise tools.ToolError(f"{said}\nexit {done.returncode} from {' '.join(words)}")
    return done.stdout


def optimised(path, *flags):
    """What this build's command makes of a module."""
    return tools.run("BURIN", "opt", *flags, path, "-o", "-")


def public_functions():
    text = "".join(header.read_text() for header in (ROOT / "include/burin").glob("*.h"))
    return set(re.findall(r"^BURIN_API [^(]*?(\w+)\(", text, re.MULTILINE))


def cross_build(toolchain, folder, *settings):
    """Builds and installs the library, and returns the prefix."""
    build, prefix = folder / "build", folder / "prefix"
    file = ROOT / f"cmake/{toolchain}.cmake"
    run(
        "cmake", "-S", ROOT, "-B", build, "--toolchain", file, QUIET, "-DBURIN_WERROR=ON", *settings
    )
    run("cmake", "--build", build)
    run("cmake", "--install", build, "--prefix", prefix)
    return prefix


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def build_consumer(self, *settings):
        """Builds and checks the project in consumer/. Returns its two folders."""
        source, build = self.folder / "my game", self.folder / "my build"
        shutil.copytree(HERE / "consumer", source)
        shutil.copy(SHADER, source / "a shader.spv")
        shutil.copy(ROOT / "examples/tint.frag", source)
        (source / "state.json").write_text("{}")
        for stage in ("vert", "frag"):
            pair = ["-S", stage, f"-D{stage.upper()}", HERE / "pair.glsl"]
            tools.run("GLSLANG", "-V", *pair, "-o", source / f"pair.{stage}.spv")
        run("cmake", "-S", source, "-B", build, QUIET, *settings)
        run("cmake", "--build", build, "--target", "optimise", "optimise_static")

        for program in ("optimise", "optimise_static"):
            self.assertEqual(run(build / program, SHADER), optimised(SHADER))
        self.assertEqual((build / "shaders/a shader.spv").read_bytes(), optimised(SHADER))
        compiled = optimised(build / "compiled.spv")
        self.assertEqual((build / "shaders/compiled.spv").read_bytes(), compiled)
        self.assertIn("unread", tools.disassemble(source / "pair.vert.spv"))
        self.assertNotIn("unread", tools.disassemble(build / "linked/pair.vert.spv"))
        return source, build
