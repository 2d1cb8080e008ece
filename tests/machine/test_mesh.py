"""Task and mesh stages at machine level, alone and in a pipeline."""

import random
import re
import unittest

from lowering import LoweringTest

TARGETS = ("scalar", "vec4", "desktop", "minimal")
TYPES = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
EXT = f"""#extension GL_EXT_mesh_shader : require
{TYPES}layout(local_size_x = 6, local_size_y = 2) in;
struct Item {{ uint8_t tag; bool shown; float16_t weight; double depth; u8vec3 tint; }};
struct Work {{ uint count; Item items[12], unused; uint8_t last; mat2x3 frame; }};
taskPayloadSharedEXT Work work;
layout(binding = 0) readonly buffer B {{ uint skip; vec4 data[]; }};
"""
TASK = """
void launch(uint groups) { EmitMeshTasksEXT(groups, 1, 1); }
void main() {
    const uint i = gl_LocalInvocationIndex;
    if (i == 0) { work.count = 0; work.last = uint8_t(7); work.frame = mat2x3(data[20].x); }
    barrier();
    const vec4 v = data[i];
    work.items[i] = Item(uint8_t(i), v.x > 0.5, float16_t(v.y), v.z, u8vec3(i + 3));
    atomicAdd(work.count, i & 1);
    barrier();
    if (skip == 2) launch(1);
    launch(work.count / 3);
}
"""
MESH = """
layout(triangles, max_vertices = 12, max_primitives = 5) out;
layout(location = 0) out vec3 colour[];
layout(location = 1) out flat dvec3 wide[];
layout(location = 3) out float weights[][2];
layout(location = 5) perprimitiveEXT out flat uint tag[];
void main() {
    const uint i = gl_LocalInvocationIndex;
    SetMeshOutputsEXT(12, 4);
    const Item item = work.items[11 - i];
    gl_MeshVerticesEXT[i].gl_Position = vec4(i % 3 == 1, i % 3 == 2, 0.5, 1);
    for (uint k = 0; k < 3; k++)
        colour[(i + k) % 12][k] = float(item.tint[k]) + work.frame[1][k];
    wide[i] = dvec3(item.depth, work.count, work.last);
    weights[i][i & 1] = item.weight;
    weights[i][~i & 1] = data[i].w;
    gl_PrimitiveTriangleIndicesEXT[i / 3][i % 3] = i;
    if (i >= 4) return;
    tag[i] = uint(item.tag);
    gl_MeshPrimitivesEXT[i].gl_CullPrimitiveEXT = item.shown;
    gl_MeshPrimitivesEXT[i].gl_PrimitiveID = int(i) + 9;
}
"""
FRAGMENT = """#extension GL_EXT_mesh_shader : require
layout(location = 0) in vec3 colour;
layout(location = 1) in flat dvec3 wide;
layout(location = 3) in float weights[2];
layout(location = 5) perprimitiveEXT in flat uint tag;
layout(location = 0) out vec4 result;
void main() { result = vec4(colour + vec3(wide), weights[0] * weights[1] + tag + gl_PrimitiveID); }
"""
NV = """#extension GL_NV_mesh_shader : require
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer B { vec4 data[]; };
"""
NV_TASK = """
taskNV out Work { uint first; vec3 offsets[8]; } work;
void main() {
    const uint i = gl_LocalInvocationIndex;
    work.offsets[i] = data[i].xyz;
    if (i == 3) { work.first = 5; gl_TaskCountNV = 2; }
}
"""
NV_MESH = """
layout(lines, max_vertices = 8, max_primitives = 6) out;
taskNV in Work { uint first; vec3 offsets[8]; } work;
layout(location = 0) out vec2 uv[];
layout(location = 1) perprimitiveNV out float shade[];
void main() {
    const uint i = gl_LocalInvocationIndex;
    gl_MeshVerticesNV[i].gl_Position = vec4(work.offsets[i], 1);
    uv[i].x = work.first + i;
    if (i < 6) { gl_PrimitiveIndicesNV[4 + i] = 7 - i; shade[i] = data[i].x; }
    if (i == 6) writePackedPrimitiveIndices4x8NV(0, 0x03020100);
    barrier();
    uv[i].y = uv[7 - i].x;
    if (i == 7) gl_PrimitiveCountNV = 5;
}
"""
SCALARS = ("uint8_t", "int16_t", "float16_t", "uint", "float", "double", "bool")


def random_member(dice, name, structs, depth):
    """Returns a declaration, and the path and type of each scalar in it."""
    if depth and dice.random() < 0.5:
        members = [random_member(dice, f"m{i}", structs, depth - 1) for i in range(3)]
        kind = f"S{len(structs)}"
        structs.append(f"struct {kind} {{ {' '.join(text for text, _ in members)} }};\n")
        leaves = [(f".{path}", scalar) for _, found in members for path, scalar in found]
    else:
        kind = dice.choice(SCALARS)
        leaves = [("", kind)]
    if dice.random() < 0.7:
        return f"{kind} {name};", [(name + path, scalar) for path, scalar in leaves]
    leaves = [(f"{name}[{i}]{path}", scalar) for i in range(2) for path, scalar in leaves]
    return f"{kind} {name}[2];", leaves


def random_stages(seed):
    """Invocations at random write a payload of a random type, and copy it to a mesh's outputs."""
    dice = random.Random(seed)
    structs = []
    members = [random_member(dice, f"m{i}", structs, 2) for i in range(4)]
    leaves = [leaf for _, found in members for leaf in found][:64]
    head = f"#extension GL_EXT_mesh_shader : require\n{TYPES}layout(local_size_x = 5) in;\n"
    head += "".join(structs) + f"struct Work {{ {' '.join(text for text, _ in members)} }};\n"
    head += "taskPayloadSharedEXT Work work;\n#define BY(n) if (gl_LocalInvocationIndex == n)\n"
    task = mesh = ""
    for k, (path, scalar) in enumerate(leaves):
        task += f"BY({dice.randrange(5)}) work.{path} = {scalar}({k + 1});\n"
        mesh += f"BY({dice.randrange(5)}) v[{k // 16}][{k // 4 % 4}][{k % 4}] = int(work.{path});\n"
    points = "layout(points, max_vertices = 4, max_primitives = 1) out;\n"
    points += "layout(location = 0) out flat ivec4 v[][4];\n"
    return (
        f"{head}void main() {{ {task} EmitMeshTasksEXT(1, 1, 1); }}",
        f"{head}{points}void main() {{ SetMeshOutputsEXT(4, 1); {mesh} }}",
    )


class Mesh(LoweringTest):
    def test_a_task_has_one_launch(self):
        module = self.compiled("a.task.spv", EXT + TASK)
        for target in TARGETS:
            text = self.lowered(module, target=target)
            self.assertEqual(text.count("launch_meshes"), 1)
            self.assertRegex(text, r"launch_meshes .*\n  return\n}")
            self.assertIn("payload_size 444", text)
            self.assertEqual("payload_atomic" in text, target != "minimal")

    def test_a_mesh_reads_its_payload_and_stores_by_vertex_and_primitive(self):
        module = self.compiled("a.mesh.spv", EXT + MESH)
        for target in TARGETS:
            text = self.lowered(module, target=target)
            self.assertRegex(text, "store_per_primitive_output .*location=CullPrimitiveEXT")
            self.assertRegex(text, "store_per_vertex_output .*location=Position")
            self.assertEqual("store_shared" in text, target == "minimal")

    def test_the_counts_can_be_made_to_come_first(self):
        store = "gl_MeshVerticesEXT[0].gl_Position = data[0]; gl_PrimitivePointIndicesEXT[0] = 0;"
        cases = (
            (f"if (skip > 2) {{ SET(0, 0); return; }} SET(1, 1); {store}", False),
            (f"if (skip > 2) SET(2, 1); else SET(1, 1); {store}", True),
            (f"if (skip > 2) SET(1, 1); barrier(); if (skip > 3) {{ {store} }}", True),
        )
        for body, is_staged in cases:
            source = f"{EXT}#define SET SetMeshOutputsEXT\n"
            source += "layout(points, max_vertices = 2, max_primitives = 1) out;"
            module = self.compiled("a.mesh.spv", f"{source} void main() {{ {body} }}")
            text = self.lowered(module, target="minimal")
            self.assertEqual(text.count("set_mesh_counts"), 1)
            self.assertEqual("store_shared" in text, is_staged)

    def test_the_first_invocation_gives_the_counts(self):
        for setting in ("SET(4 - i / 3, 4 - i / 4);", "if (i == 2) SET(4, 3 + i / 2);"):
            source = f"""{EXT}#define SET SetMeshOutputsEXT
                layout(points, max_vertices = 4, max_primitives = 4) out;
                layout(location = 0) out float sum[];
                void main() {{
                    const uint i = gl_LocalInvocationIndex;
                    {setting}
                    barrier();
                    if (i >= 4) return;
                    gl_MeshVerticesEXT[i].gl_Position = data[i];
                    gl_PrimitivePointIndicesEXT[i] = i;
                    sum[i] = data[i].x;
                    for (uint k = 0; k < skip % 4; k++) sum[k % 1 + i] += data[k].y;
                }}"""
            text = self.lowered(self.compiled("a.mesh.spv", source), target="minimal")
            self.assertIn("store_shared", text)

    def test_pipelines(self):
        stages = [self.compiled("a.task.spv", EXT + TASK), self.compiled("a.mesh.spv", EXT + MESH)]
        stages.append(self.compiled("a.frag.spv", FRAGMENT))
        nv = [self.compiled("b.task.spv", NV + NV_TASK), self.compiled("b.mesh.spv", NV + NV_MESH)]
        for target in TARGETS:
            for name, modules in (("ext", stages), ("nv", nv)):
                command = ("lower", f"--target={target}", "--verify", *modules, "-o", name + target)
                self.assertIn(": same: ", self.burin(*command).stderr)

    def test_random_payloads(self):
        for seed in range(8):
            task, mesh = random_stages(seed)
            stages = self.compiled("r.task.spv", task), self.compiled("r.mesh.spv", mesh)
            command = ("lower", f"--target={TARGETS[3 * seed % 4]}", "--verify", *stages)
            self.assertIn(": same: ", self.burin(*command, "-o", f"out{seed}").stderr, seed)

    def test_nv_stages_get_the_same_intrinsics(self):
        for target in TARGETS:
            task = self.lowered(self.compiled("b.task.spv", NV + NV_TASK), target=target)
            self.assertRegex(task, r"launch_meshes %\w+, 1u, 1u")
            mesh = self.lowered(self.compiled("b.mesh.spv", NV + NV_MESH), target=target)
            self.assertRegex(mesh, r"set_mesh_counts 8u, %")
            self.assertRegex(mesh, "store_per_primitive_output .*location=PrimitiveLineIndicesEXT")
            self.assertEqual("load_per_vertex_output" in mesh, target != "minimal")

    def test_a_wrong_lowering_is_caught(self):
        mistakes = (
            ("task", TASK, r"(launch_meshes \S+) 1u", r"\1 2u"),
            ("task", TASK, r"payload_size 444", "payload_size 400"),
            ("task", TASK, r"(payload_atomic .*op=)iadd", r"\1umax"),
            ("mesh", MESH, r"set_mesh_counts 12u, 4u", "set_mesh_counts 12u, 3u"),
            ("mesh", MESH, r"(= load_payload 0u), align=16", r"\1, base=16, align=16"),
            ("mesh", MESH, r"(store_.*location=)PrimitiveId", r"\1Layer"),
        )
        for stage, source, right, wrong in mistakes:
            module = self.compiled(f"a.{stage}.spv", EXT + source)
            text, count = re.subn(right, wrong, self.lowered(module), count=1)
            self.assertEqual(count, 1, right)
            done = self.burin("verify", module, self.write("wrong.bir", text), status=1)
            self.assertIn("different", done.stdout.decode() + done.stderr, right)

    def test_an_output_for_each_view_is_named(self):
        body = "void main() { gl_MeshVerticesNV[0].gl_PositionPerViewNV[1] = data[0]; }"
        source = NV + "layout(points, max_vertices = 1, max_primitives = 1) out;\n" + body
        module = self.compiled("views.mesh.spv", source)
        said = self.complaint("lower", "--target=scalar", module, "-o", "-")
        self.assertIn("store of 'gl_MeshVerticesNV' is for one of several views", said)


if __name__ == "__main__":
    unittest.main()
