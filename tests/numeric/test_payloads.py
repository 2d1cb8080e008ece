"""Memory that ray tracing and task stages share, and shader records, through `portable`."""

import re
import struct
import unittest

from portable_case import PortableCase, tools

FLAGS = ("--target-env", "vulkan1.2")
RAYS = "#extension GL_EXT_ray_tracing : require\n"
MESHES = "#extension GL_EXT_mesh_shader : require\nlayout(local_size_x = 1) in;\n"
DATA = """struct Data { uint64_t seed; dvec3 far; f16vec2 pair; int8_t bytes[3]; };
    layout(binding = 0) buffer B { Data given, taken; };
    layout(binding = 1) uniform accelerationStructureEXT world;\n"""
TRACE = "traceRayEXT(world, 0u, 255u, 0u, 0u, 0u, vec3(0), 0.0, vec3(1), 9.0, 0);"


class Payloads(PortableCase):
    def layout_of(self, storage):
        """The type of the variable of that class, spelt out."""
        types = dict(re.findall(r"(%\w+) = Op(?:Type|Constant )(.*)", self.lower()))

        def spell(text):
            return re.sub(r"%\w+", lambda found: f"({spell(types[found[0]])})", text)

        pointers = [text for text in types.values() if re.match(f"Pointer {storage} ", text)]
        return max((spell(text.split()[-1]) for text in pointers), key=len)

    def test_both_sides_agree(self):
        layouts = set()
        for stage, storage, declaration, action in (
            ("rgen", "RayPayload", "layout(location = 0) rayPayloadEXT", TRACE),
            ("rchit", "IncomingRayPayload", "layout(location = 0) rayPayloadInEXT", TRACE),
            (
                "rgen",
                "CallableData",
                "layout(location = 0) callableDataEXT",
                "executeCallableEXT(0, 0);",
            ),
            ("rcall", "IncomingCallableData", "layout(location = 0) callableDataInEXT", ""),
            ("rint", "HitAttribute", "hitAttributeEXT", "reportIntersectionEXT(1.0, 0);"),
        ):
            with self.subTest(storage):
                body = f"void main() {{ data = given; {action} taken = data; }}"
                self.write(f"{RAYS}{DATA}{declaration} Data data;\n{body}", stage, FLAGS)
                layouts.add(self.layout_of(storage + "(KHR|NV)"))
        self.assertEqual(len(layouts), 1)

    def test_a_task_payload_keeps_its_bits(self):
        shared = (
            MESHES
            + """struct Data { uint64_t seed; f16vec2 pair; uint8_t byte; };
            taskPayloadSharedEXT Data data;\n"""
        )
        self.write(
            shared
            + """layout(binding = 0) buffer From { uint64_t seed; uint word; };
            void main() {
                data = Data(seed, unpackFloat2x16(word), uint8_t(word));
                EmitMeshTasksEXT(1, 1, 1);
            }""",
            "task",
            FLAGS,
        )
        self.lower()
        task = self.output.rename(self.folder / "task.spv")
        self.write(
            shared
            + """layout(points, max_vertices = 1, max_primitives = 1) out;
            layout(binding = 1) buffer To { uint64_t seed; uint word, byte; };
            void main() { seed = data.seed; word = packFloat2x16(data.pair); byte = data.byte; }""",
            "mesh",
            FLAGS,
        )
        self.lower()
        given = struct.pack("<QI", 0x123456789ABCDEF0, 0xFD557C01)
        self.assertEqual(self.results(task, given, 16, self.output), given + struct.pack("<I", 1))

    def as_compute(self, module):
        """The interpreter runs no ray stage, so the record becomes the buffer From."""
        text = tools.run("BURIN", "print", module).decode()
        text = re.sub(r"(@record: .* = var)", r"\1 [DescriptorSet(0), Binding(0)]", text)
        text = re.sub(r"ShaderRecordBuffer\w*", "StorageBuffer", text)
        text = re.sub(r"RayGeneration\w*", "GLCompute", text)
        path = module.with_suffix(".bir")
        path.write_text(text + "\nexecution_mode @main, LocalSize(1, 1, 1)\n")
        return path

    def test_a_shader_record_keeps_its_layout(self):
        self.write(
            RAYS
            + """struct Item { int8_t byte; f16vec3 halves; uint64_t wide; };
            layout(shaderRecordEXT, std430) buffer From {
                uint8_t index; int16_t shorts[3]; float real; Item items[2];
                layout(row_major) f16mat2x3 rows; mat2 columns; double far; uint8_t tail[3];
            } record;
            layout(binding = 1) buffer To { Item item; vec4 v; int words[2]; double far; };
            void main() {
                uint i = record.index & 1;
                item = record.items[i];
                v = vec4(record.rows[i].zy, record.columns[i].y, record.real);
                words = int[](record.shorts[i + 1], record.tail[i + 1]);
                far = record.far;
            }""",
            "rgen",
            FLAGS,
        )
        self.lower()
        given = bytes((7 * n + 1) % 119 for n in range(128))
        before, after = (
            self.results(self.as_compute(module), given, 64)
            for module in (self.module, self.output)
        )
        self.assertEqual(after, before)
        self.assertGreater(len(set(before)), 20)


if __name__ == "__main__":
    unittest.main()
