"""Whatever way SPIR-V is written, with debug info or without, spirv-val takes it."""

import re
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "random"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "debug"))

import annotate
import catalogue
import generate
import spirv
import tools

RANDOM_MODULES, RANDOM_SIZE = 12, 10
FLAGS = (
    *tools.LEVELS,
    "-O --trim --float=exact",
    "-O --strip-debug",
    "-Os --strip-debug --freeze",
    "--passes= --strip-debug",
    "--passes= --freeze",
)
DROP_IN_FLAGS = ("-O", "-Os --strip-nonsemantic --trim-capabilities --canonicalize-ids")
GRAPHICS_STAGES = {".vert", ".tesc", ".tese", ".geom", ".frag", ".task", ".mesh"}

# What a pass says of a module for which it cannot do its job. Any other failure is a fault.
REFUSALS = {
    "check-legalized": "cannot legalise",
    "check-webgpu": "cannot translate",
    "combine-samplers": "inline the module first",
    "flatten-io": "shares its function",
    "legalize-memory": "buffers hold only integers and ordinary floats",
    "lower-robust-access": "cannot bound",
    "pack-blocks": "needs more room",
}


class Modes(unittest.TestCase):
    # validate.py sets this.
    tools_are_current = False

    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.inputs = cls.scratch / "in"
        cls.inputs.mkdir()
        cls.environments = {}
        # Most passes leave most modules alone, and equal bytes need judging only once.
        cls.accepted = set()
        for module in catalogue.modules():
            if cls.tools_are_current or not module.is_newer:
                cls.add_feature_module(module)
        for seed in range(RANDOM_MODULES):
            binary = generate.generate(seed, RANDOM_SIZE)
            cls.add(f"random-{seed}.spv", binary)
            cls.add(f"debug-random-{seed}.spv", annotate.annotate(binary))

    @classmethod
    def add(cls, name, binary, environment=None):
        (cls.inputs / name).write_bytes(spirv.to_bytes(spirv.to_words(binary)))
        cls.environments[name] = environment

    @classmethod
    def add_feature_module(cls, module):
        cls.add(module.binary.name, module.binary.read_bytes(), module.target)
        if module.source.suffix == ".spvasm":
            return
        built = cls.scratch / "built.spv"
        # glslang cannot describe every type, and then crashes or writes no valid module.
        for flag in ("-gVS", "-g"):
            try:
                flags = catalogue.glslang_flags(module)
                tools.run("GLSLANG", *flags, flag, module.source, "-o", built)
                tools.validate(built, module.target)
            except tools.ToolError:
                continue
            cls.add(f"debug-{module.binary.name}", built.read_bytes(), module.target)
            return

    def setUp(self):
        self.outputs = self.scratch / "out"
        self.clear()

    def clear(self):
        shutil.rmtree(self.outputs, ignore_errors=True)
        self.outputs.mkdir()

    def judge(self, name, output):
        # Upgrading the memory model raises the version.
        before, after = (spirv.minor_version(p.read_bytes()) for p in (self.inputs / name, output))
        environment = self.environments[name] if before == after else f"spv1.{after}"
        key = (environment, output.read_bytes())
        if key not in self.accepted:
            tools.validate(output, environment)
            self.accepted.add(key)

    def check_directory(self, command, flags, refusal=None):
        self.clear()
        refused = []
        try:
            tools.run("BURIN", command, "-j1", *flags.split(), self.inputs, "-o", self.outputs)
        except tools.ToolError as error:
            if not refusal:
                raise
            refused = re.findall(rf"in/([^/]+\.spv): .*{refusal}", str(error))
        for name in self.environments.keys() - refused:
            with self.subTest(f"{command} {flags} {name}"):
                self.judge(name, self.outputs / name)

    def test_many_inputs_have_debug_info(self):
        described = [path for path in self.inputs.iterdir() if b"DebugInfo" in path.read_bytes()]
        self.assertGreater(len(described), RANDOM_MODULES + 10)

    def test_levels_and_flags(self):
        for flags in FLAGS:
            self.check_directory("opt", flags)

    def test_vulkan(self):
        self.check_directory("lower", "--target=vulkan")

    def test_portable(self):
        for name in self.environments:
            # Halves in a cooperative matrix cannot be lowered, which is an error.
            if "cooperative-matrix" in name:
                continue
            with self.subTest(name):
                output = self.outputs / name
                tools.run("BURIN", "lower", "--target=portable", self.inputs / name, "-o", output)
                self.judge(name, output)

    def test_each_pass(self):
        for name in tools.pass_names():
            with self.subTest(name):
                self.check_directory("opt", f"--passes={name}", REFUSALS.get(name))

    def test_through_the_other_forms(self):
        for name in self.environments:
            for suffix in (".bir", ".birb"):
                with self.subTest(name + suffix):
                    stored = self.outputs / (name + suffix)
                    tools.optimise("-O", self.inputs / name, stored)
                    tools.optimise("--passes=", stored, self.outputs / name)
                    self.judge(name, self.outputs / name)

    def test_linking(self):
        for name in self.environments:
            if Path(Path(name).stem).suffix in GRAPHICS_STAGES:
                with self.subTest(name):
                    self.clear()
                    tools.run("BURIN", "link", "--quiet", self.inputs / name, "-o", self.outputs)
                    self.judge(name, self.outputs / name)

    def test_the_drop_in(self):
        for name in self.environments:
            for flags in DROP_IN_FLAGS:
                with self.subTest(f"{flags} {name}"):
                    output = self.outputs / name
                    tools.run("DROP_IN", *flags.split(), self.inputs / name, "-o", output)
                    self.judge(name, output)


if __name__ == "__main__":
    unittest.main()
