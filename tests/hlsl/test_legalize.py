"""Every way to legalise gives a valid module that does what the source meant."""

import unittest

import hlsl
from hlsl import HERE, OURS

PRELUDE = (HERE / "dxc" / "prelude.bir").read_text()

FRAGMENT = """
entry_point Fragment, @main, "main", @in, @out
execution_mode @main, OriginUpperLeft
capability Shader
capability InterpolationFunction
$Image = image<f32, 2D, 0, 0, 0, 1, Unknown>
@in: ptr<Input, f32x4> = var [Location(0)]
@out: ptr<Output, f32x4> = var [Location(0)]
"""


class Legalize(hlsl.Case):
    def legalized(self):
        """The output of each way in turn. Older validators miss some of what must be gone."""
        for flag in ("--legalize-hlsl", "-O", "-Os"):
            yield self.without_held_resources(self.drop_in(flag))
        for flag in ("-O", "-Os"):
            yield self.without_held_resources(self.opt("in.spv", flag))

    def without_held_resources(self, name):
        held = r"ptr<(Private, )?(array<)?(image|sampler|ptr)\b|(implicit|explicit)_lod.*\bOffset\("
        self.assertNotRegex(self.printed(name), held)
        return name

    def test_glslang(self):
        for path in sorted((HERE / "shaders").glob("*.hlsl")):
            if "LEGAL" not in path.read_text():
                continue
            with self.subTest(path.name):
                legal = self.from_hlsl(path.name, "-DLEGAL", output="legal.spv")
                self.from_hlsl(path.name)
                for output in self.legalized():
                    self.call("verify", legal, output)

    def test_debug_info_keeps_nothing_illegal(self):
        for name in ("buffers", "nested_struct"):
            self.from_hlsl(f"{name}.hlsl", "-gV")
            for output in self.legalized():
                self.assertIn("NonSemantic.Shader.DebugInfo", self.printed(output))

    def test_dxc(self):
        for path in sorted(set((HERE / "dxc").glob("*.bir")) - {HERE / "dxc" / "prelude.bir"}):
            with self.subTest(path.name):
                text = PRELUDE + path.read_text()
                self.from_text(text.replace("ENTRY", "@expected"))
                expected = self.opt("in.spv")
                (self.folder / expected).rename(self.folder / "expected.spv")
                self.from_text(text.replace("ENTRY", "@main"))
                for output in self.legalized():
                    self.call("verify", "expected.spv", output)

    def test_storage_classes(self):
        self.from_assembly(HERE / "dxc" / "storage_classes.spvasm")
        for output in self.legalized():
            found = self.results(output, buffer=[10, 20])
            self.assertEqual(list(found.values()), ["12", "33"])

    def test_what_is_decided_needs_no_branch(self):
        for name in ("nested_struct", "reassigned", "array_argument", "unrolled"):
            self.from_hlsl(f"{name}.hlsl")
            self.assertNotRegex(self.printed(self.drop_in("--legalize-hlsl")), r"\b(if|select) ")

    def test_interpolation_names_the_inputs(self):
        self.from_hlsl("interpolated.hlsl")
        for output in self.legalized():
            self.assertIn("interpolate_at_centroid @uv", self.printed(output))
            self.assertIn("interpolate_at_centroid @inputs.normal", self.printed(output))

    def failure(self, text, flag):
        self.from_text(FRAGMENT + text)
        message = self.call(flag, "in.spv", "-o", "out.spv", program=OURS, status=1).stderr
        self.assertFalse((self.folder / "out.spv").exists())
        return message

    def test_unassigned_resource_is_named(self):
        text = """func @main() {
          %forgotten: ptr<$Image> = var
          %image = load %forgotten
          %texel: f32x4 = image_fetch %image, i32x2 0
          store @out, %texel
        }"""
        for flag in ("--legalize-hlsl", "-O"):
            self.assertRegex(self.failure(text, flag), "'forgotten'.*no resource is ever assigned")

    def test_interpolating_a_computed_value_is_an_error(self):
        text = """func @main() {
          %x = load @in
          %square = fmul %x, %x
          %y: f32x4 = interpolate_at_centroid %square
          store @out, %y
        }"""
        for flag in ("--legalize-hlsl", "-O"):
            self.assertRegex(self.failure(text, flag), "interpolate_at_centroid.*not an input")

    def test_unsized_array_of_structs_is_named(self):
        text = """$Layer = struct { map: $Image }
        @layers: ptr<UniformConstant, runtime_array<$Layer>> = var [DescriptorSet(0), Binding(0)]
        func @main() {
          %map = deref @layers, 1, 0
          %image = load %map
          %texel: f32x4 = image_fetch %image, i32x2 0
          store @out, %texel
        }"""
        self.assertRegex(self.failure(text, "--legalize-hlsl"), "'layers'.*constant length")


if __name__ == "__main__":
    unittest.main()
