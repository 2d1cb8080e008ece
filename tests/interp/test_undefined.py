"""`--verify` blames no pass for a shader that is itself undefined on the invented inputs."""

import unittest

from running import RunTest

MODES = (["opt"], ["lower", "--target=scalar"], ["lower", "--target=vec4"])
COMPUTE = """layout(local_size_x = %d) in;
    layout(binding = 0) buffer Data { uint r[8]; uint tail[]; };
    #define I gl_LocalInvocationIndex
    %s
    void main() { %s }"""
PAIR = "layout(binding = 1) %s A { uint p, p2; }; layout(binding = 1) buffer B { uint q, q2; };"
PROMISES = """burin 1
capability ExpectAssumeKHR
entry_point GLCompute, @main, "main"
execution_mode @main, LocalSize(1, 1, 1)
$Word = struct [Block] { a: u32 [Offset(0)] }
@data: ptr<StorageBuffer, $Word> = var [DescriptorSet(0), Binding(0)]
func @main() {
  %%a = deref @data, 0
  %s
  store %%a, 1
}
"""


class Undefined(RunTest):
    def check(self, module, answer, modes=MODES):
        for mode in modes:
            with self.subTest(mode):
                self.assertIn(answer, self.burin(*mode, "--verify", module, "-o", "out.bir").stderr)

    def compute(self, declarations, body, size=1):
        return self.shader("comp", COMPUTE % (size, declarations, body))

    def test_restrict_and_uniform_aliases(self):
        for kind, body in (
            ("restrict readonly buffer", "q += p; q += p;"),
            ("restrict buffer", "p = 1; r[0] = q; p = 2;"),
            ("restrict buffer", "p = 1; atomicAdd(q, 1); r[0] = p;"),
            ("uniform", "q += p + 1; q += p;"),
        ):
            with self.subTest(body):
                self.check(self.compute(PAIR % kind, body), "breaks the promise that restricted")

    def test_aliases_that_keep_their_promises(self):
        for kind, body in (
            ("readonly buffer", "q += p; q += p;"),
            ("restrict buffer", "r[0] = p + q;"),
            ("restrict buffer", "p += 1; q2 += p;"),
        ):
            with self.subTest(body):
                self.check(self.compute(PAIR % kind, body), ": same")

    def test_restricted_images_and_addresses(self):
        images = """layout(binding = 1, r32ui) restrict readonly uniform uimage2D p;
            layout(binding = 1, r32ui) uniform uimage2D q;"""
        body = "imageStore(q, ivec2(0), imageLoad(p, ivec2(0)) + 1);"
        self.check(self.compute(images, body), "not checked")
        blocks = """layout(buffer_reference) restrict readonly buffer R { uint word; };
            layout(buffer_reference) buffer W { uint word; };
            layout(push_constant) uniform P { R p; };"""
        body = "W w = W(p); w.word += p.word + 1; w.word += p.word;"
        self.check(self.compute(blocks, body), "not checked")

    def test_a_store_out_of_range_that_another_invocation_may_read(self):
        source = """layout(binding = 0) buffer Columns { int left[2]; int right[4]; };
            layout(location = 0) out int pixel;
            void main() { pixel = right[0]; left[int(gl_FragCoord.x) % 2 * 2] = 12345; }"""
        self.check(self.shader("frag", source), "not checked: on the invented inputs")

    def test_a_race_within_a_subgroup(self):
        body = "uint old = %s[I + 1]; %s[I] = subgroupAdd(I); r[I] = %s[I + 1] + old; tail[20] = 1;"
        self.check(self.compute("", body % (("tail",) * 3), 8), ": same")
        body = "s[I] = I; s[8] = 1; barrier();" + body % (("s",) * 3)
        self.check(self.compute("shared uint s[9];", body, 8), ": same")

    def test_wrapping_and_assumptions(self):
        for code, is_kept in (
            ("%r = iadd u32 0xffffffff, 1 [NoUnsignedWrap]", False),
            ("%r = iadd u32 0xffffffff, 1 [NoSignedWrap]", True),
            ("%r = iadd u32 0x7fffffff, 1 [NoSignedWrap]", False),
            ("%r = isub u32 0, 0x80000000 [NoSignedWrap]", False),
            ("%r = isub u32 0xffffffff, 0x7fffffff [NoSignedWrap]", True),
            ("%r = isub u32 1, 2 [NoUnsignedWrap]", False),
            ("%r = imul u32 0x10000, 0x8000 [NoSignedWrap]", False),
            ("%r = imul u32 0xffff0000, 0x8000 [NoSignedWrap]", True),
            ("%r = shl u32 2, u32 31 [NoUnsignedWrap]", False),
            ("%r = shl u32 1, u32 31 [NoUnsignedWrap]", True),
            ("assume_true_khr false", False),
            ("assume_true_khr true", True),
        ):
            with self.subTest(code):
                module = self.write("in.bir", PROMISES % code)
                self.check(module, ": same" if is_kept else "breaks the promise", MODES[:1])

    def test_a_store_to_a_read_only_variable(self):
        text = (PROMISES % "").replace("Binding(0)", "Binding(0), NonWritable")
        self.check(self.write("in.bir", text), "breaks the promise", MODES[:1])

    def test_a_read_only_variable_may_be_given_its_initialiser_again(self):
        code = "%%table: ptr<Function, u32> = var 7 [NonWritable]\n  store %%table, %d"
        for value, answer in ((7, ": same"), (8, "breaks the promise")):
            with self.subTest(value):
                self.check(self.write("in.bir", PROMISES % (code % value)), answer, MODES[:1])

    def test_a_shader_with_three_vertices_of_its_own_is_checked(self):
        source = """const vec2 corners[] = {vec2(0, 0), vec2(0, %d), vec2(2, 0)};
            void main() { gl_Position = vec4(corners[gl_VertexIndex], 0, 1); }"""
        first, second = (self.shader("vert", source % size) for size in (2, 3))
        self.check(first, ": same")
        self.burin("verify", first, second, status=1)


if __name__ == "__main__":
    unittest.main()
