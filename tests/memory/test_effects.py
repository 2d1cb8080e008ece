"""What -O and every pass of the catalogue must leave where it is: accesses whose operands give them
an effect, loops that wait, and reads that are defined only under their guard."""

import re
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))

import tools

COMPUTE = """
spirv 1.5
capability Shader
capability VulkanMemoryModel
capability SampledBuffer
capability ImageBuffer
capability ShaderClockKHR
memory_model Logical, Vulkan
entry_point GLCompute, @main, "main", @out, @uniforms, @aliased,
  @texels, @shown, @map, @image, @shared
execution_mode @main, LocalSize(4, 1, 1)
$Words = struct [Block] { u32 [Offset(0)], u32 [Offset(4)], u32 [Offset(8)] }
@out: ptr<StorageBuffer, $Words> = var [DescriptorSet(0), Binding(0), Aliased]
@uniforms: ptr<Uniform, $Words> = var [DescriptorSet(0), Binding(1)]
@aliased: ptr<Uniform, $Words> = var [DescriptorSet(0), Binding(2), Aliased]
$Texels = image<u32, Buffer, 0, 0, 0, 1, Unknown>
@texels: ptr<UniformConstant, $Texels> = var [DescriptorSet(0), Binding(3)]
@shown: ptr<UniformConstant, $Texels> = var [DescriptorSet(0), Binding(4), Aliased]
$Map = sampled_image<image<u32, 2D, 0, 0, 0, 1, Unknown>>
@map: ptr<UniformConstant, $Map> = var [DescriptorSet(0), Binding(5)]
$Image = image<u32, Buffer, 0, 0, 0, 2, R32ui>
@image: ptr<UniformConstant, $Image> = var [DescriptorSet(0), Binding(6)]
@shared: ptr<Workgroup, u32> = var
func @main() {
  %first = deref @out, 0
  %second = deref @out, 1
  %third = deref @out, 2
  %uniform = deref @uniforms, 0
  %aliased = deref @aliased, 0
  %texels = load @texels
  %shown = load @shown
  %map = load @map
  %image = load @image
BODY
}
"""

VISIBLE = "MakePointerVisible(5u)|NonPrivatePointer"

# Reads that stay even when unused, with what marks them in text IR and at machine level.
EFFECTS = (
    (f"u32 = load %first, {VISIBLE}", "MakePointerVisible", r"load_ssbo .*coherent"),
    (f"u32 = load %uniform, {VISIBLE}", "MakePointerVisible", r"load_ubo.* .*coherent"),
    (f"u32 = load @shared, {VISIBLE}", "MakePointerVisible", r"load_shared .*coherent"),
    ("u32 = load %uniform, Volatile", "Volatile", r"load_ubo.* .*volatile"),
    ("u32x4 = image_read %image, 0, MakeTexelVisible(5u)|NonPrivateTexel", "= image_read", None),
    ("u32x4 = image_read %image, 0, VolatileTexel", "= image_read", None),
    ("u32x4 = image_fetch %texels, 0, VolatileTexel", "= image_fetch", None),
    ("u32x4 = image_gather %map, %map, f32x2 0.5, 0, VolatileTexel", "= image_gather", None),
    (
        "u32x4 = image_sample_explicit_lod %map, %map, f32x2 0.5, Lod(0.0)|VolatileTexel",
        "= image_sample",
        None,
    ),
)

# Reads that may see what was written since.
CHANGING = (
    ("u32 = load %uniform, NonPrivatePointer", "NonPrivatePointer", r"load_ubo"),
    ("u32 = load %aliased", r"load %aliased", r"load_ubo"),
    ("u32x4 = image_fetch %texels, 0, NonPrivateTexel", "= image_fetch", None),
    ("u32x4 = image_fetch %shown, 0", "= image_fetch", None),
)

# What a loop can wait on besides reads with effects.
AWAITED = (
    "u32x2 = read_clock_khr 3u",
    "u32 = load @shared",
    "u32 = load %first, NonPrivatePointer",
    "u32 = load %uniform, NonPrivatePointer",
    "u32x4 = image_read %image, 0, NonPrivateTexel",
)

HIT = """
spirv 1.5
capability RayTracingKHR
entry_point ClosestHitKHR, @main, "main", @input, @kind, @payload
@kind: ptr<Input, u32> = var [BuiltIn(HitKindKHR)]
@payload: ptr<IncomingRayPayloadKHR, f32> = var
DECLARATION
func @main() {
  %kind = load @kind
  %is_right = ieq %kind, 254
  %x: f32 = if %is_right {
    %p = deref @input PATH
    %value = load %p
    yield %value
  } else {
    yield 0.0
  }
  store @payload, %x
}
"""

GUARDED_BUILT_INS = (
    ("HitTriangleVertexPositionsKHR", "array<f32x3, 3>", ", 0, 1"),
    ("HitMicroTriangleVertexPositionsNV", "array<f32x3, 3>", ", 0, 1"),
    ("HitMicroTriangleVertexBarycentricsNV", "array<f32x2, 3>", ", 0, 1"),
    ("HitSpherePositionNV", "f32x3", ", 1"),
    ("HitSphereRadiusNV", "f32", ""),
    ("HitLSSPositionsNV", "array<f32x3, 2>", ", 0, 1"),
    ("HitLSSRadiiNV", "array<f32, 2>", ", 1"),
)

LIBRARY = """
spirv 1.5
@length: u32 = spec_const 2 [SpecId(0)]
$Word = ptr<StorageBuffer, u32>
func @f(%c: bool, %mask: u32x4, %a: $Word, %b: $Word, %list: array<u32, @length>) -> u32 {
  %x: u32 = if %c {
    %value: u32 = OPERATION
    yield %value
  } else {
    yield 0
  }
  return %x
}
"""

GUARDED_OPERATIONS = (
    "subgroup_ballot_find_lsb 3u, %mask",
    "subgroup_ballot_find_msb 3u, %mask",
    "subgroup_ballot_bit_count 3u, Reduce, %mask",
    "ptr_diff %a, %b",
    "extract %list, 3",
)

FLATTENING = ("-O", "--passes=peephole-select(limit=64,indirect,expensive)")


def as_word(name, read):
    """Defines %NAME as the first word of what is read."""
    if read.startswith("u32 "):
        return f"%{name}: {read}\n"
    return f"%{name}_all: {read}\n%{name} = extract %{name}_all, 0\n"


class Effects(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.source = Path(scratch.name) / "case.bir"

    def result(self, text, *arguments):
        self.source.write_text(text)
        return tools.run("BURIN", *arguments, self.source, "-o", "-").decode()

    def optimised(self, text, flags="-O"):
        return self.result(text, "opt", "--emit=text", flags)

    def assert_keeps(self, body, count, pattern, machine_pattern=None, every_pass=False):
        text = COMPUTE.replace("BODY", body)
        names = [name for name in tools.pass_names() if name != "strip-debug"]
        passes = [f"--passes={name},simplify,sweep" for name in names]
        for flags in ["-O", "-Os", *(passes if every_pass else [])]:
            with self.subTest(body, flags=flags):
                self.assertEqual(len(re.findall(pattern, self.optimised(text, flags))), count)
        for target in ("scalar", "vec4"):
            with self.subTest(body, target=target):
                lowered = self.result(text, "lower", f"--target={target}")
                self.assertEqual(len(re.findall(machine_pattern or pattern, lowered)), count)

    def test_unused_reads_with_effects_stay(self):
        for read, *patterns in EFFECTS:
            self.assert_keeps(f"%a: {read}\n%b: {read}", 2, *patterns, every_pass=True)

    def test_reads_are_not_merged_across_a_store(self):
        for read, *patterns in EFFECTS + CHANGING:
            body = f"{as_word('a', read)}store %first, 7u\n{as_word('b', read)}"
            self.assert_keeps(f"{body}store %second, %a\nstore %third, %b", 2, *patterns)

    def test_a_store_that_may_be_read_stays(self):
        for read, *_ in CHANGING:
            body = f"store %first, 7u\n{as_word('a', read)}store %first, 8u\nstore %second, %a"
            with self.subTest(read):
                self.assertIn("store %first, 7", self.optimised(COMPUTE.replace("BODY", body)))

    def test_fixed_reads_are_merged_and_dropped(self):
        for read in ("u32 = load %uniform", "u32x4 = image_fetch %texels, 0"):
            body = f"{as_word('a', read)}store %first, 7u\n{as_word('b', read)}%c: {read}\n"
            body += "store %second, %a\nstore %third, %b"
            self.assert_keeps(body, 1, "load %uniform|image_fetch", "load_ubo|image_fetch")

    def test_a_load_after_visibility_reads_again(self):
        body = f"%a = load %first\n%seen = load %first, {VISIBLE}\n%b = load %first\n"
        body += "store %second, %a\nstore %third, %b"
        self.assert_keeps(body, 3, "load %first", "load_ssbo", every_pass=True)

    def test_an_undefined_store_still_makes_available(self):
        body = "store %first, undef, MakePointerAvailable(5u)|NonPrivatePointer"
        self.assertIn("MakePointerAvailable", self.optimised(COMPUTE.replace("BODY", body)))

    def test_loops_that_wait_stay(self):
        for read in AWAITED + tuple(case[0] for case in EFFECTS):
            body = f"loop ^l {{\n{as_word('a', read)}%done = ugt %a, 9\nbreak_if %done, ^l\n}}"
            self.assert_keeps(body, 1, r"\bloop ", every_pass=read in AWAITED)

    def test_a_loop_that_waits_on_fixed_state_goes(self):
        body = "loop ^l {\n%a = load %uniform\n%done = ugt %a, 9\nbreak_if %done, ^l\n}"
        self.assert_keeps(body, 0, r"\bloop ")

    def hit_shaders(self, built_in, held, path):
        """With the built-in as a variable, and as a member of a block."""
        plain = f"@input: ptr<Input, {held}> = var [BuiltIn({built_in})]"
        block = f"$In = struct [Block] {{ {held} [BuiltIn({built_in})] }}\n"
        block += "@input: ptr<Input, $In> = var"
        return [
            HIT.replace("DECLARATION", plain).replace(" PATH", path),
            HIT.replace("DECLARATION", block).replace(" PATH", ", 0" + path),
        ]

    def test_guarded_built_ins_keep_their_guards(self):
        for case in GUARDED_BUILT_INS:
            for text in self.hit_shaders(*case):
                for flags in FLATTENING:
                    with self.subTest(case[0], flags=flags):
                        self.assertIn("= if ", self.optimised(text, flags))

    def test_other_built_ins_need_no_guard(self):
        for text in self.hit_shaders("WorldRayOriginKHR", "f32x3", ", 1"):
            self.assertNotIn("= if ", self.optimised(text))

    def test_a_vertex_that_the_patch_may_lack_keeps_its_guard(self):
        text = HIT.replace("DECLARATION", "@input: ptr<Input, array<f32, 32>> = var [Location(0)]")
        text = text.replace(" PATH", ", 3").replace("HitKindKHR", "PatchVertices")
        text = text.replace("ClosestHitKHR", "TessellationEvaluation")
        text = text.replace("IncomingRayPayloadKHR", "Output")
        for flags in FLATTENING:
            self.assertIn("= if ", self.optimised(text, flags))

    def test_guarded_operations_keep_their_guards(self):
        for operation in GUARDED_OPERATIONS:
            for flags in FLATTENING:
                with self.subTest(operation, flags=flags):
                    text = LIBRARY.replace("OPERATION", operation)
                    self.assertIn("= if ", self.optimised(text, flags))

    def test_a_rays_subgroup_may_change(self):
        text = """
            spirv 1.5
            entry_point RayGenerationKHR, @main, "main", @lane, @data
            @lane: ptr<Input, u32> = var [BuiltIn(SubgroupLocalInvocationId)]
            @data: ptr<CallableDataKHR, u32> = var
            func @main() {
              %before = load @lane
              store @data, %before
              execute_callable_khr 0u, @data
              %after = load @lane
              store @data, %after
            }
        """
        self.assertEqual(self.optimised(text).count("load @lane"), 2)


if __name__ == "__main__":
    unittest.main()
