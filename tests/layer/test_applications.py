"""Programs that know nothing of the layer run under it, on lavapipe."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS / "support"), str(TESTS / "run")]

import driver  # noqa: E402
import expected  # noqa: E402
import shaders  # noqa: E402
import test_shaders  # noqa: E402
import tools  # noqa: E402

LAYER = {
    "VK_LAYER_PATH": os.path.abspath(os.environ.get("LAYER_FOLDER", "build/layer")),
    "VK_INSTANCE_LAYERS": "VK_LAYER_BURIN_optimize",
    "MESA_SHADER_CACHE_DISABLE": "true",
    # For a layer built with the sanitizers. The driver leaks.
    "LD_PRELOAD": os.environ.get("PRELOAD", ""),
    "ASAN_OPTIONS": "detect_leaks=0",
}
OPTIMISED = re.compile(
    r"VK_LAYER_BURIN_optimize: ([0-9a-f]{16}): optimised from (\d+) to (\d+) bytes"
)


class Applications(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.dump, self.log = self.folder / "new/dump", self.folder / "log"
        self.settings = {"BURIN_LAYER_DUMP": str(self.dump), "BURIN_LAYER_LOG": str(self.log)}

    def check_log(self):
        """Each line names a dumped original, and the size that -O gives it. Returns the dump."""
        lines = self.log.read_text().splitlines()
        self.assertEqual([line for line in lines if not OPTIMISED.fullmatch(line)], [])
        logged = {OPTIMISED.fullmatch(line).groups() for line in lines}
        tools.optimise("-O", self.dump, self.folder / "optimised")
        dumped = {
            (
                path.stem,
                *(str(p.stat().st_size) for p in (path, self.folder / "optimised" / path.name)),
            )
            for path in self.dump.iterdir()
        }
        self.assertEqual(logged, dumped)
        return {path.read_bytes() for path in self.dump.iterdir()}

    def test_our_shaders_give_their_answers(self):
        originals = shaders.build(self.folder / "originals")
        jobs = [test_shaders.job(run, originals) for run in expected.RUNS]
        with mock.patch.dict(os.environ, LAYER | self.settings):
            results = driver.run(jobs)
        for run, words in zip(expected.RUNS, results, strict=True):
            with self.subTest(run.shader):
                test_shaders.Shaders.check_answers(self, run, words)
        given = {shader for job in jobs for shader in (job.shader, job.vertex_shader) if shader}
        self.assertEqual(self.check_log(), given)

    def start_display(self):
        """Xvfb picks a display that is free, and says which once it is ready."""
        command = [os.environ.get("XVFB", "Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
        server = self.enterContext(
            subprocess.Popen(
                [*command, "-noreset"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        )
        self.addCleanup(server.terminate)
        return f":{int(server.stdout.readline())}"

    def run_vkcube(self, display, settings):
        """Returns the lines that the layer wrote to standard error."""
        lavapipe = ":".join(map(str, Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")))
        environment = os.environ | LAYER | settings
        environment |= {"DISPLAY": display, "VK_ICD_FILENAMES": lavapipe}
        command = [os.environ.get("VKCUBE", "vkcube"), "--c", "3"]
        done = subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=300, check=False
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return [line for line in done.stderr.splitlines() if "BURIN" in line]

    def test_vkcube(self):
        display = self.start_display()
        self.assertEqual(self.run_vkcube(display, self.settings), [])
        self.assertEqual(len(self.check_log()), 2)
        self.assertEqual(self.run_vkcube(display, {}), [], "success is silent")

        # Neither can be made inside a file, and the application must not suffer for it.
        blocked = {name: str(self.log / "below") for name in self.settings}
        lines = self.run_vkcube(display, blocked)
        self.assertEqual(sum("cannot dump" in line for line in lines), 2)
        self.assertEqual(sum(bool(OPTIMISED.fullmatch(line)) for line in lines), 2)


if __name__ == "__main__":
    unittest.main()
