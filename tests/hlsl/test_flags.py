"""The drop-in's flags for legalisation, beside spirv-opt's. Debian 12's lacks some, so for those
only ours runs, unless NEWER_TOOLS names a folder of current SPIRV-Tools."""

import unittest

import hlsl
from hlsl import HERE, NEWER_TOOLS, OURS, THEIRS, tools

BOTH = [OURS, THEIRS]
NEWER = BOTH if NEWER_TOOLS else [OURS]

HEAD = """
entry_point Fragment, @main, "main", @out
execution_mode @main, OriginUpperLeft
$Image = image<f32, 2D, 0, 0, 0, 1, Unknown>
@out: ptr<Output, f32x4> = var [Location(0)]
"""

LIGHTS = f"""{HEAD}
$Light = struct {{ shadows: array<$Image, 2>, cookie: $Image }}
@lights: ptr<UniformConstant, array<$Light, 2>> = var [DescriptorSet(1), Binding(10)]
@maps: ptr<UniformConstant, array<$Image, 4>> = var [DescriptorSet(0), Binding(3)]
func @main() {{
  %shadow_at = deref @lights, 1, 0, 1
  %shadow = load %shadow_at
  %cookie_at = deref @lights, 0, 1
  %cookie = load %cookie_at
  %map_at = deref @maps, 2
  %map = load %map_at
  %a: f32x4 = image_fetch %shadow, i32x2 0
  %b: f32x4 = image_fetch %cookie, i32x2 0
  %c: f32x4 = image_fetch %map, i32x2 0
  %product = fmul %a, %b
  %sum = fadd %product, %c
  store @out, %sum
}}"""

PART_AS_ARGUMENT = """
entry_point GLCompute, @main, "main"
execution_mode @main, LocalSize(1, 1, 1)
$Result = struct [Block] { pair: u32x2 [Offset(0)] }
@result: ptr<StorageBuffer, $Result> = var [DescriptorSet(0), Binding(0)]
func @double(%x: ptr<u32>) [function_control(DontInline)] {
  %old = load %x
  %new = iadd %old, %old
  store %x, %new
}
func @main() {
  %pair: ptr<u32x2> = var
  store %pair, (3, 4)
  %second = deref %pair, 1
  call @double(%second)
  %value = load %pair
  %out = deref @result, 0
  store %out, %value
}"""

INDEXED = """#version 450
layout(binding = 0) uniform sampler2D maps%s;
layout(push_constant) uniform P { uint i, j; };
layout(location = 0) out vec4 pixel;
void main() { pixel = texture(maps%s, gl_FragCoord.xy); }
"""


class Flags(hlsl.Case):
    def outputs(self, programs, *flags):
        for program in programs:
            self.call("--skip-validation", *flags, "in.spv", "-o", "out.spv", program=program)
            yield "out.spv"

    def from_glsl(self, source, output="in.spv"):
        (self.folder / self.add("in.frag", source)).rename(self.folder / output)
        return output

    def bindings(self, name):
        """Of the variables that the code uses."""
        self.call("opt", "--passes=", "--trim", name, "-o", "trimmed.spv")
        found = self.reflect("trimmed.spv")["descriptors"]
        return {d["name"]: (d["set"], d["binding"]) for d in found}

    def test_legalize_hlsl(self):
        for name in ("nested_struct", "reassigned", "unrolled", "buffers"):
            legal = self.from_hlsl(f"{name}.hlsl", "-DLEGAL", output="legal.spv")
            self.from_hlsl(f"{name}.hlsl")
            for output in self.outputs(BOTH, "--legalize-hlsl"):
                self.call("verify", legal, self.valid(output))
                self.assertEqual(self.bindings(output), self.bindings(legal))

    def test_descriptor_scalar_replacement(self):
        self.from_text(LIGHTS)
        expected = {"lights[1].shadows[1]": (1, 14), "lights[0].cookie": (1, 12), "maps[2]": (0, 5)}
        for output in self.outputs(BOTH, "--descriptor-scalar-replacement"):
            self.assertEqual(self.bindings(output), expected)
        for output in self.outputs([OURS], "--legalize-hlsl", "--descriptor-scalar-replacement"):
            self.assertEqual(self.bindings(self.valid(output)), expected)

    def test_composite_scalar_replacement(self):
        self.from_text(LIGHTS)
        expected = {"lights[1].shadows": (1, 13), "lights[0].cookie": (1, 12), "maps": (0, 3)}
        for output in self.outputs(NEWER, "--descriptor-composite-scalar-replacement"):
            self.assertEqual(self.bindings(output), expected)

    def test_array_scalar_replacement(self):
        self.from_text(LIGHTS)
        expected = {"lights[1]": (1, 13), "lights[0]": (1, 10), "maps[2]": (0, 5)}
        for output in self.outputs(NEWER, "--descriptor-array-scalar-replacement"):
            self.assertEqual(self.bindings(output), expected)

    def test_replace_variable_index(self):
        self.from_glsl(INDEXED % ("[3]", "[i % 3]"))
        for output in self.outputs(BOTH, "--replace-desc-array-access-using-var-index", "-O"):
            self.assertNotRegex(self.printed(self.valid(output)), "deref @maps, %")
            self.call("verify", "in.spv", output)

    def test_multidimensional_array(self):
        flat = self.from_glsl(INDEXED % ("[6]", "[i % 2 * 3 + j % 3]"), "flat.spv")
        self.from_glsl(INDEXED % ("[2][3]", "[i % 2][j % 3]"))
        for output in self.outputs(NEWER, "--legalize-multidim-array"):
            self.call("verify", flat, self.valid(output))
        self.call("verify", flat, self.drop_in("--legalize-hlsl"))

    def test_fix_func_call_param(self):
        self.assertRaises(tools.ToolError, self.valid, self.from_text(PART_AS_ARGUMENT))
        for output in self.outputs(BOTH, "--fix-func-call-param"):
            self.assertIn("3, 8", self.call("run", self.valid(output), "--seed=0").stdout)
        self.assertIn("3, 8", self.call("run", self.drop_in("--legalize-hlsl"), "--seed=0").stdout)

    def test_fix_storage_class(self):
        self.from_assembly(HERE / "dxc" / "storage_classes.spvasm")
        inline = ["--remove-dont-inline", "--inline-entry-points-exhaustive"]
        flags = [*inline, "--eliminate-dead-functions", "--fix-storage-class"]
        for output in self.outputs(NEWER, *flags):
            found = self.results(self.valid(output), buffer=[10, 20])
            self.assertEqual(list(found.values()), ["12", "33"])

    def test_interpolate_fixup(self):
        self.from_text(f"""{HEAD.replace("@out", "@in, @out", 1)}
            capability Shader
            capability InterpolationFunction
            @in: ptr<Input, f32x4> = var [Location(0)]
            func @main() {{
              %x = load @in
              %y: f32x4 = interpolate_at_sample %x, 2u
              store @out, %y
            }}""")
        # spirv-opt has the pass, but its command runs it only within --legalize-hlsl.
        for flag, programs in (("--interpolate-fixup", [OURS]), ("--legalize-hlsl", BOTH)):
            for output in self.outputs(programs, flag):
                self.assertIn("interpolate_at_sample @in, 2u", self.printed(self.valid(output)))


if __name__ == "__main__":
    unittest.main()
