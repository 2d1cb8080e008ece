"""Judges the soak's own parts by other means: spirv-val, lavapipe, and planted faults."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import lavapipe
from lavapipe import tools

MODULES = Path(__file__).resolve().parents[1] / "modules" / "binary"


class Outside(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_what_comes_out_is_valid(self):
        lavapipe.soak("--seeds", "0:200", "--keep-all", self.folder)
        outputs = sorted(self.folder.glob("*.spv"))
        self.assertEqual(len(outputs), 200)
        # Debian 12's spirv-val does not know what two of the passes add.
        too_new = (b"SPV_KHR_untyped_pointers", b"SPV_KHR_maximal_reconvergence")
        known = [path for path in outputs if not any(name in path.read_bytes() for name in too_new)]
        self.assertGreater(len(known), 190)
        for path in known:
            with self.subTest(seed=path.stem):
                tools.validate(path)

    def test_a_pass_that_never_fires_fails_the_soak(self):
        def soak(name):
            program = os.environ.get("BURIN_SOAK", "build/burin-soak")
            flags = ["--seeds", "0:20", "--pass", name, "--keep", self.folder]
            return subprocess.run([program, *flags], capture_output=True, text=True, check=False)

        self.assertEqual(soak("simplify").returncode, 0)
        # The shaders have no tessellation stage.
        idle = soak("link-tess")
        self.assertEqual(idle.returncode, 1)
        self.assertIn("link-tess never changed a shader", idle.stderr)

    def test_interpreter_agrees_with_lavapipe(self):
        results = list(lavapipe.compare(range(40), self.folder, 16))
        self.assertEqual([(seed, problem) for seed, _, problem in results if problem], [])
        self.assertGreater(sum(changed > 0 for _, changed, _ in results), 35)

    def test_mutants_are_caught(self):
        names = ["skinning.vert", "separate-samplers.frag", "patch-surface.tese", "clusters.mesh"]
        paths = [MODULES / f"{name}.spv" for name in names]
        program = os.environ.get("BURIN_MUTANTS", "build/burin-mutants")
        report = subprocess.run([program, "25", *paths], capture_output=True, text=True, check=True)
        caught, made, modules = re.search(
            r"(\d+) of (\d+) mutants .* in (\d+)", report.stdout
        ).groups()
        self.assertEqual((int(made), int(modules)), (100, 4))
        self.assertGreaterEqual(int(caught), 85)


if __name__ == "__main__":
    unittest.main()
