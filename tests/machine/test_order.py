"""What must hold at machine level, beyond what the interpreter sees."""

import json
import re
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))

import tools

BUFFER = """
$Block = struct [Block] { u32 [Offset(0)], u32 [Offset(4)] }
@buffer: ptr<StorageBuffer, $Block> = var [DescriptorSet(0), Binding(0)]
"""


def lowered(source, **keys):
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder) / "target.json"
        target.write_text(json.dumps({"burin_target": 1, "base": "scalar", **keys}))
        flags = [f"--target={target}", "--verify", "--emit=text", "-o", "-"]
        return tools.run("BURIN", "lower", *flags, "-", stdin=source.encode()).decode()


class Order(unittest.TestCase):
    def test_an_atomic_alone_makes_writes_available(self):
        text = lowered(
            """spirv 1.5
            capability Shader
            capability VulkanMemoryModel
            memory_model Logical, Vulkan
            entry_point Fragment, @main, "main", @buffer
            execution_mode @main, OriginUpperLeft"""
            + BUFFER
            + """func @main() {
              %data = deref @buffer, 0
              %flag = deref @buffer, 1
              store %data, 5, NonPrivatePointer
              atomic_store %flag, 5u, 0x2044u, 1u
            }"""
        )
        self.assertRegex(text, "store_ssbo .*access=coherent")
        self.assertNotIn("MakeAvailable", text)

    def test_zeroing_shared_memory_needs_no_built_in_that_is_lacking(self):
        text = lowered(
            """entry_point GLCompute, @main, "main"
            execution_mode @main, LocalSize(2, 3, 2)
            @shared: ptr<Workgroup, array<u32, 29>> = var null"""
            + BUFFER
            + """func @main() {
              %given = deref @buffer, 0
              %index = load %given
              %within = umod %index, 29
              %element = deref @shared, %within
              %zero = load %element
              %result = deref @buffer, 1
              store %result, %zero
            }"""
        )
        self.assertEqual(re.findall(r"system_value (\w+)", text), ["LocalInvocationId"])

    def test_a_component_that_dies_last_is_not_left_undefined(self):
        text = lowered(
            """entry_point GLCompute, @main, "main"
            execution_mode @main, LocalSize(1, 1, 1)
            $Floats = struct [Block] { f32 [Offset(0)], f32 [Offset(4)] }
            @buffer: ptr<StorageBuffer, $Floats> = var [DescriptorSet(0), Binding(0)]
            @uniforms: ptr<Uniform, $Floats> = var [DescriptorSet(0), Binding(1)]
            func @main() {
              %given = deref @uniforms, 0
              %angle = load %given
              %sine = sin %angle
              %second = deref @buffer, 1
              store %second, %sine
              %first = deref @buffer, 0
              %x = load %first
              %all: f32x3 = construct %x, %x, %x
              %product = cross %all, -1.0 [exact]
              %one = extract %product, 0
              store %first, %one
            }""",
            base="minimal",
            vector_size=2,
            add_features=["no-subtract"],
        )
        self.assertIn("load_preamble", text)
        self.assertNotIn("undef", text)

    def test_registers_leave_no_operand_undefined(self):
        text = lowered(
            """entry_point GLCompute, @main, "main"
            execution_mode @main, LocalSize(1, 1, 1)
            $Data = struct [Block] { u32x2 [Offset(0)], u32x2 [Offset(8)], u32 [Offset(16)] }
            @buffer: ptr<StorageBuffer, $Data> = var [DescriptorSet(0), Binding(0)]
            func @main() {
              %first = deref @buffer, 0
              %second = deref @buffer, 1
              %third = deref @buffer, 2
              %a = load %first
              %b = load %second
              %n = load %third
              %odd = iand %n, 1
              %is_odd = ieq %odd, 1
              %chosen: u32x2 = if %is_odd {
                store %third, 0
                yield %a
              } else {
                yield %b
              }
              %swapped = shuffle %chosen, %chosen, 1, 0
              %sum = iadd %swapped, %chosen
              store %first, %sum
              %pair: u32x2 = construct %n, %odd
              store %second, %pair
            }""",
            base="vec4",
            undefined_values=False,
        )
        self.assertIn("load_register", text)
        self.assertNotIn("undef", text)

    def test_a_masked_store_does_not_swizzle_booleans_without_registers(self):
        text = lowered(
            """entry_point GLCompute, @main, "main"
            execution_mode @main, LocalSize(1, 1, 1)
            $Data = struct [Block] { u32x3 [Offset(0)], u32x3 [Offset(16)], u32 [Offset(28)] }
            @buffer: ptr<StorageBuffer, $Data> = var [DescriptorSet(0), Binding(0)]
            func @main() {
              %first = deref @buffer, 0
              %second = deref @buffer, 1
              %third = deref @buffer, 2
              %a = load %first
              %b = load %second
              %n = load %third
              %is_small = ult %a, 5
              %chosen = select %is_small, %a, %b
              %outer = shuffle %chosen, %chosen, 2, 0
              %result: u32x3 = construct %outer, %n
              store %first, %result
            }""",
            base="vec4",
            booleans="int32",
        )
        self.assertIn("store_register", text)

    def test_a_task_shader_derives_built_ins_too(self):
        text = lowered(
            """spirv 1.4
            capability MeshShadingEXT
            memory_model Logical, GLSL450
            entry_point TaskEXT, @main, "main", @index
            execution_mode @main, LocalSize(2, 2, 1)
            @index: ptr<Input, u32> = var [BuiltIn(LocalInvocationIndex)]
            func @main() {
              %index = load @index
              emit_mesh_tasks_ext %index, 1u, 1u
            }"""
        )
        self.assertEqual(re.findall(r"system_value (\w+)", text), ["LocalInvocationId"])

    def test_a_built_in_that_changes_is_no_system_value(self):
        with self.assertRaisesRegex(tools.ToolError, "'end' may change"):
            lowered(
                """spirv 1.4
                capability RayTracingKHR
                memory_model Logical, GLSL450
                entry_point IntersectionKHR, @main, "main", @end
                @end: ptr<Input, f32> = var [BuiltIn(RayTmaxKHR)]
                func @main() {
                  %first: bool = report_intersection_khr 1.0, 0u
                  %nearest = load @end
                  %second: bool = report_intersection_khr %nearest, 1u
                }"""
            )

    def test_addresses_of_two_words_need_no_wider_integer(self):
        text = lowered(
            """entry_point GLCompute, @main, "main"
            execution_mode @main, LocalSize(1, 1, 1)"""
            + BUFFER
            + """func @main() {
              %second = deref @buffer, 1
              store %second, 5
            }""",
            integer_widths=["32"],
            buffer_addresses="global2x32",
        )
        self.assertIn("u32x2 = buffer_address", text)
        self.assertNotIn("u64", text)


if __name__ == "__main__":
    unittest.main()
