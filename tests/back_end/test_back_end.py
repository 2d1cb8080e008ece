"""The example back end gives lavapipe's results, which for the kernels are also Python's."""

import itertools
import random
import re
import struct
import tempfile
import unittest
from pathlib import Path

import native
from native import driver
from native import lavapipe as soak

WORDS = driver.BUFFER_WORDS
PUSH = WORDS - native.PUSHED_WORDS


def bits(real):
    return struct.unpack("<I", struct.pack("<f", real))[0]


class BackEnd(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.dice = random.Random(1)
        self.words = [self.dice.getrandbits(32) for _ in range(WORDS)]

    def compiled(self, source, *flags):
        module = self.folder / "kernel.spv"
        soak.tools.run("GLSLANG", "--target-env", "vulkan1.1", *flags, source, "-o", module)
        return module

    def check(self, kernel, source, workgroups, expected, targets=((),)):
        module = self.compiled(native.HERE / f"kernels/{kernel}.comp").read_bytes()
        job = driver.Job(module, source, [], workgroups=workgroups)
        expected = expected + [0] * (WORDS - len(expected))
        self.assertEqual(driver.run([job])[0], expected)
        for target in targets:
            self.assertEqual(native.Native(self.folder, "-O1", target).run(job), expected, target)

    def test_matrix_product(self):
        """The factors are small and whole, so no order of summing rounds."""
        factors = [self.dice.randint(1, 99) for _ in range(128)]
        product = [
            sum(factors[8 * row + k] * factors[64 + 8 * k + column] for k in range(8))
            for row in range(8)
            for column in range(8)
        ]
        source = [*map(bits, factors), *[0] * (PUSH - 128), bits(-0.5)]
        self.check("matrix_product", source, 4, [bits(-0.5 * sum_) for sum_ in product])

    def test_prefix_sum(self):
        runs = [itertools.accumulate(self.words[at : at + 64]) for at in range(0, WORDS, 64)]
        self.check("prefix_sum", self.words, 4, [sum_ % 2**32 for run in runs for sum_ in run])

    def test_sort(self):
        runs = [sorted(self.words[at : at + 128], key=lambda word: word ^ 2**31) for at in (0, 128)]
        self.check("sort", self.words, 2, runs[0] + runs[1])

    def test_histogram(self):
        count = self.words[PUSH] = 201
        digits = [byte >> 4 for byte in native.pack(self.words[:count])]
        bins = [digits.count(digit) for digit in range(16)]
        self.check("histogram", self.words, 3, [*bins, max(self.words[:count]), 7, WORDS])

    def test_narrow_and_misaligned_accesses(self):
        """Each 9-byte record is reversed, and its middle byte is left alone."""
        given = native.pack(self.words)
        result = bytearray(len(given))
        for at in range(0, 9 * 64, 9):
            result[at : at + 9] = given[at : at + 9][::-1]
            result[at + 4] = 0
        result[640:1024] = b"".join(given[at : at + 6] for at in range(6 * 63, -1, -6))
        targets = (
            ["minimal"],
            ["scalar", "storage_accesses", "16+32+x2+x4", "shared_accesses", "32+x2"],
            ["scalar", "scalar_io", "storage+shared+local"],
        )
        self.check("records", self.words, 1, list(struct.unpack(f"<{WORDS}I", result)), targets)

    def check_twins(self, kernel, stage, files):
        source = native.HERE / f"kernels/{kernel}.glsl"
        twin = self.compiled(source, "-S", "comp", "-DCOMPUTE").read_bytes()
        expected = driver.run([driver.Job(twin, self.words, [], workgroups=1)])[0]
        self.assertGreater(sum(word != 0 for word in expected), 80)
        module = self.compiled(source, "-S", stage, "--target-env", "spirv1.4").read_bytes()
        for target in ("scalar", "minimal"):
            job = driver.Job(module, self.words, [], workgroups=1)
            got = native.Native(self.folder, target=[target]).run(job, files)
            self.assertEqual(got, expected, target)

    def test_a_task_shader(self):
        launch = self.folder / "launch"
        launch.write_bytes(bytes(12))
        self.check_twins("cull", "task", ["0.0=source", "payload=result", "mesh=launch"])
        self.assertEqual(launch.read_bytes(), native.pack([self.words[2] & 7, 2, 3]))

    def test_a_mesh_shader(self):
        self.check_twins("meshlet", "mesh", ["payload=source", "mesh=result"])

    def test_random_shaders_for_the_minimal_target(self):
        results = list(native.compare(self.folder, 100, 4, ["minimal"]))
        self.assertEqual([(seed, problem) for seed, _, problem in results if problem], [])

    def test_random_shaders(self):
        results = list(native.compare(self.folder, 0, 12))
        self.assertEqual([(seed, problem) for seed, _, problem in results if problem], [])
        self.assertGreater(sum(changed for _, changed, _ in results), 12 * 16)

    def test_uniform_values_are_marked(self):
        source = self.folder / "uniform.comp"
        source.write_text(
            "#version 450\nlayout(local_size_x = 8) in;\n"
            "layout(binding = 0) buffer B { uint words[]; };\n"
            "void main() { words[gl_GlobalInvocationID.x] = 1; }\n"
        )
        text = native.to_c(self.compiled(source)).decode()
        self.assertNotIn("GlobalInvocationId", text)
        for built_in, is_uniform in (("WorkgroupId", True), ("LocalInvocationId", False)):
            value = re.search(rf"(v\d+)\[0\] = \w+->{built_in}", text)[1]
            declaration = re.search(rf"uint64_t {value}\[.*", text)[0]
            self.assertEqual("uniform" in declaration, is_uniform, declaration)

    def test_what_it_lacks_is_named(self):
        source = self.folder / "image.comp"
        source.write_text(
            "#version 450\nlayout(binding = 0, r32ui) uniform uimage1D image;\n"
            "void main() { imageStore(image, 0, uvec4(1)); }\n"
        )
        with self.assertRaisesRegex(AssertionError, "lacks the descriptor: storage_image"):
            native.to_c(self.compiled(source))

    def test_only_public_headers_are_included(self):
        for file in native.EXAMPLE.iterdir():
            for name in re.findall(r'#include "(.*)"', file.read_text()):
                self.assertIn(native.EXAMPLE / name, list(native.EXAMPLE.iterdir()))


if __name__ == "__main__":
    unittest.main()
