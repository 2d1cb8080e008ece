"""The project's own shaders go through `scalar` and `vec4`, and still do what they did."""

import json
import os
import re
import unittest
from pathlib import Path

from lowering import TARGETS, TESTS, LoweringTest, harness

LINK_MODULES = Path(os.environ.get("LINK_MODULES", "build/tests/link")).resolve()

# Feature modules, and the start of the reason for each.
REFUSED = {
    "entry-points.spv": "the initialiser of",
    "opengl-uniforms.frag.spv": "the initialiser of 'exposure'",
    "rays.rahit.spv": "the variable 'light' is in IncomingRayPayloadKHR storage",
    "rays.rcall.spv": "the variable 'graded' is in IncomingCallableDataKHR storage",
    "rays.rchit.spv": "the variable 'light' is in IncomingRayPayloadKHR storage",
    "rays.rgen.spv": "the variable 'light' is in RayPayloadKHR storage",
    "rays.rint.spv": "the variable 'side' is in HitAttributeKHR storage",
    "rays.rmiss.spv": "the variable 'light' is in IncomingRayPayloadKHR storage",
    "untyped-pointers.spv": "the variable '(unnamed)' is in StorageBuffer storage",
}
MAX_UNCHECKED_MODULES = 8

# What the text of a lowered module must lack. The library has a check of its own.
GONE = r"= (var|deref|call|spec_const|udiv|fclamp|fmix|normalize|matrix_times_vector)\b|^ +store "
GONE_FROM = {
    "scalar": r"= (vector_times_scalar|cross|register)\b",
    "desktop": r"= (vector_times_scalar|cross|register|pow)\b",
    "vec4": r"= ([fi]sub|barycentric_pixel)\b",
}


class Targets(LoweringTest):
    def check_outputs(self, folder, target):
        """Reading them validates them."""
        self.burin("opt", "--passes=", "--emit=binary", "-j1", folder, "-o", os.devnull)
        for path in Path(folder).iterdir():
            # Arithmetic on long vectors is left to the back end, as on cooperative matrices.
            if path.name == "long-vectors.comp.bir":
                continue
            left = re.search(f"{GONE}|{GONE_FROM[target]}", path.read_text(), re.MULTILINE)
            self.assertIsNone(left, f"{target}: {path.name}")

    def lower_all(self, folder, target, *flags, status=0):
        """Returns what the command said, and how many modules it could not check."""
        flags = (f"--target={target}", "--verify", "-j1", *flags)
        said = self.burin("lower", *flags, folder, "-o", target, status=status).stderr
        unchecked = re.search(r"^\d+ same, 0 different, (\d+) not checked$", said, re.MULTILINE)
        self.assertTrue(unchecked, said)
        self.check_outputs(target, target)
        return said, int(unchecked[1])

    def test_feature_modules(self):
        for target in TARGETS:
            said, unchecked = self.lower_all(TESTS / "modules/binary", target, status=1)
            refusals = dict(re.findall(r"^burin: .*/([^/:]+): (.*)$", said, re.MULTILINE))
            self.assertEqual(sorted(refusals), sorted(REFUSED), said)
            for name, reason in REFUSED.items():
                self.assertIn(reason, refusals[name])
            self.assertLessEqual(unchecked, MAX_UNCHECKED_MODULES, said)

    def test_shaders_that_trap_optimisers(self):
        Path("shaders").mkdir()
        for source in (TESTS / "run/shaders").iterdir():
            if source.suffix != ".glsl":
                module = f"shaders/{source.name}.spv"
                harness.tool("GLSLANG", "--target-env", "vulkan1.2", "-g", source, "-o", module)
        for target, flags in (("scalar", []), ("desktop", []), ("vec4", ["--float=exact"])):
            said, unchecked = self.lower_all("shaders", target, *flags)
            self.assertEqual(unchecked, 0, said)

    def test_pipelines(self):
        for source in (TESTS / "link/pipelines").glob("*.glsl"):
            stages = sorted(LINK_MODULES.glob(f"{source.stem}.*.spv"))
            state = re.search(r"^// STATE: (.*)$", source.read_text(), re.MULTILINE)
            self.write("state.json", state[1] if state else "{}")
            for target in TARGETS:
                folder = f"{source.stem}-{target}"
                command = ("lower", f"--target={target}", "--verify", "--state=state.json")
                command += (*stages, "-o", folder)
                with self.subTest(folder):
                    self.assertIn(": same: ", self.burin(*command).stderr)
                    self.check_outputs(folder, target)

    def test_accesses_merge_only_within_a_granule(self):
        module = self.compiled(
            "sum.comp.spv",
            "layout(binding = 0) buffer B { uint a, b, c, d, sum; };\n"
            "void main() { sum = a + b + c + d; }\n",
        )
        for granule, loads in ((0, 4), (4, 4), (8, 2), (16, 1)):
            target = {"burin_target": 1, "base": "scalar", "buffer_granule": granule}
            self.write("device.json", json.dumps(target))
            self.assertEqual(self.lowered(module, target="device.json").count("load_ssbo"), loads)

    def test_what_only_a_late_step_makes_is_lowered_too(self):
        """A lone reflect has no dot, and the expansion of min_num subtracts."""
        self.write(
            "late.bir",
            'entry_point Fragment, @main, "main", @in, @out\n'
            "@in: ptr<Input, f32x2> = var [Location(0)]\n"
            "@out: ptr<Output, f32> = var [Location(0)]\n"
            "func @main() {\n%both = load @in\n%x = extract %both, 0\n%y = extract %both, 1\n"
            "%least = min_num %x, %y\n%turned = reflect %least, %y\nstore @out, %turned\n}\n",
        )
        self.assertNotRegex(self.lowered("late.bir"), "reflect")
        self.assertNotRegex(self.lowered("late.bir", target="vec4"), "reflect|min_num|fsub")


if __name__ == "__main__":
    unittest.main()
