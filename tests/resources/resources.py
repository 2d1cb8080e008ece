"""What these tests share: shaders to compile, and what burin says of a module."""

import functools
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "support"))

import tools  # noqa: E402

BURIN = os.path.abspath(os.environ.get("BURIN", "build/burin"))


@functools.cache
def compiled(name, source=None, *flags):
    """One of shaders/, or else `source`, whose stage `name` gives."""
    with tempfile.TemporaryDirectory() as scratch:
        path, output = Path(scratch, name), Path(scratch, "out.spv")
        path.write_text(source or (HERE / "shaders" / name).read_text())
        tools.run("GLSLANG", "-V", *flags, path, "-o", output)
        return output.read_bytes()


def places(reflection):
    return sorted((d["set"], d["binding"], d["type"], d["name"]) for d in reflection["descriptors"])


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def add(self, name, source=None, *flags):
        (self.folder / f"{name}.spv").write_bytes(compiled(name, source, *flags))
        return f"{name}.spv"

    def call(self, *arguments, status=0, program=BURIN):
        done = subprocess.run(
            [program, *arguments], cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def valid(self, name):
        tools.run("SPIRV_VAL", "--target-env", "vulkan1.2", self.folder / name)
        return name

    def opt(self, name, *flags):
        self.call("opt", *flags, name, "-o", f"new.{name}")
        return self.valid(f"new.{name}")

    def refused(self, *arguments, status=1):
        """The message of a command that must write nothing."""
        message = self.call(*arguments, "-o", "refused", status=status).stderr
        self.assertFalse((self.folder / "refused").exists())
        return message

    def reflect(self, *arguments):
        return json.loads(self.call("reflect", "--json", *arguments).stdout)

    def results(self, *arguments, **bound):
        """What `burin run` prints, as text by name."""
        flags = [f"--bind={name}={json.dumps(value)}" for name, value in bound.items()]
        printed = self.call("run", *arguments, *flags).stdout
        return dict(re.findall(r"^(.+?): \S+ = (.*)$", printed, re.MULTILINE))
