"""One small case for each kind of bad input that once got past the readers."""

import struct
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import tools

FRAME = """
entry_point GLCompute, @main, "main"
@debug = import "NonSemantic.Shader.DebugInfo.100"
@other = import "NonSemantic.Other"
@file = string "a.comp"
@source: void = debug @debug, 35, @file
@private: ptr<Private, u32> = var
{top}
func @leaf() {{}}
func @main() {{
  store @private, 1
  %call: void = call @leaf()
  %declare: void = debug @debug, 28, @source, @private, @source
  {body}
}}
"""

ASSEMBLY = """
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
{annotations}
%uint = OpTypeInt 32 0
%pointer = OpTypePointer Private %uint
%private = OpVariable %pointer Private
%one = OpConstant %uint 1
{top}
"""

MACHINE = ("--target=scalar", "--emit=text")


def text(top="", body=""):
    return FRAME.format(top=top, body=body).encode()


def assembled(top="", annotations=""):
    source = ASSEMBLY.format(top=top, annotations=annotations).encode()
    return tools.run("SPIRV_AS", "--target-env", "spv1.4", "-", "-o", "-", stdin=source)


def optimised(module, *flags):
    return tools.run("BURIN", "opt", *flags, "-", "-o", "-", stdin=module)


def sealed(binary):
    """With the size and the checksum put right."""
    rest = binary[16:20] + struct.pack("<I", len(binary)) + binary[24:]
    checksum = 0xCBF29CE484222325
    for byte in rest:
        checksum = (checksum ^ byte) * 0x100000001B3 % 2**64
    return binary[:8] + struct.pack("<Q", checksum) + rest


class Findings(unittest.TestCase):
    def assert_refused(self, module, message, *flags):
        with self.assertRaisesRegex(tools.ToolError, f"^burin: <stdin>: .*{message}.*\nexit 1 "):
            optimised(module, *flags)

    def test_a_type_in_place_of_a_size(self):
        matrix = "@m: ptr<Private, cooperative_matrix_khr<f32, 3, 16, 16, {}>> = var"
        optimised(text(matrix.format("2")))
        self.assert_refused(text(matrix.format("u32")), "its sizes must be integers")

    def test_a_stored_result_needs_its_pointer(self):
        body = "%whole: ptr<f32> = var\n%x = load %whole\n%y = {}"
        optimised(text(body=body.format("modf_store %x, %whole")))
        self.assert_refused(text(body=body.format("modf_store %x, %x")), "needs a pointer")
        self.assert_refused(text(body=body.format("frexp_store %x, %whole")), "stores an integer")

    def test_a_texel_has_an_integer_coordinate(self):
        top = "@map: ptr<UniformConstant, image<f32, 1D, 0, 0, 0, 1, Unknown>> = var"
        body = "%map = load @map\n%texel: f32x4 = image_fetch %map, {}"
        optimised(text(top, body.format("0u")))
        self.assert_refused(text(top, body.format("%map")), "coordinate must be of integers")

    def test_an_attachment_has_four_components(self):
        top = "@in: ptr<UniformConstant, image<f32, SubpassData, 0, 0, 0, 2, Unknown>> = var"
        body = "%in = load @in\n%texel: vector<f32, 5> = image_read %in, i32x2 0"
        module = text(top, body).replace(b"GLCompute", b"Fragment")
        with self.assertRaisesRegex(tools.ToolError, "at most four components"):
            optimised(module, "--passes=lower-input-attachments")

    def test_a_line_is_in_a_file(self):
        self.assert_refused(text(body="%x = load @private !line(@debug, 1, 1)"), "cannot refer")

    def test_the_frames_of_these_tests_are_good(self):
        for module in (text(), assembled()):
            self.assertTrue(optimised(sealed(optimised(module, "--emit=binary"))))

    def test_a_number_type_has_one_form(self):
        self.assert_refused(assembled("%int = OpTypeInt 32 15"), "signedness must be 0 or 1")
        self.assert_refused(assembled("", "OpDecorate %uint Flat"), "cannot be decorated")
        self.assert_refused(text("$t = vector<f32, 2> [Flat]"), "cannot be decorated")
        self.assert_refused(text("$t = u32 [exact]"), "cannot be decorated")

    def test_a_stored_type_is_checked_before_its_users(self):
        module = text("@v: ptr<Private, array<u32, i64 2>> = var")
        binary = optimised(module, "--passes=", "--emit=binary")
        # Two literals, which are a width and a signedness.
        wide, too_wide = b"\x02\x82\x02\x06", b"\x02\x82\x07\x06"
        self.assertEqual(binary.count(wide), 1)
        self.assert_refused(sealed(binary.replace(wide, too_wide)), "no such width")

    def test_a_recursive_pointer_is_the_address_of_a_struct(self):
        itself = "$p = recursive ptr<PhysicalStorageBuffer, $p>\n@v: ptr<Private, $p> = var"
        self.assert_refused(text(itself), "points to a struct")
        logical = "OpTypeForwardPointer %p Private\n%s = OpTypeStruct %p\n"
        logical += "%p = OpTypePointer Private %s"
        self.assert_refused(assembled(logical), "must point into PhysicalStorageBuffer")

    def test_what_is_fixed_cannot_name_a_variable(self):
        shared = "%p = OpTypePointer Workgroup %uint\n%shared = OpVariable %p Workgroup\n"
        counted = "OpDecorateId %it CounterBuffer %shared"
        for module in (
            text("execution_mode_id @main, LocalSizeId(@private, 1u, 1u)"),
            assembled("%bits = OpSpecConstantOp %uint Bitcast %private"),
            assembled(shared + "%it = OpTypeStruct %uint", counted),
            assembled(shared + "%it = OpSpecConstant %uint 1", counted),
            assembled("%matrix = OpTypeCooperativeMatrixNV %uint %one %private %one"),
        ):
            self.assert_refused(module, "only to types and constants")
        self.assert_refused(text("source GLSL, 450, @private"), "cannot refer to this var")

    def test_an_execution_mode_has_the_operation_for_its_operands(self):
        literals = text("execution_mode_id @main, LocalSize(1, 1, 1)")
        self.assert_refused(literals, "takes literals needs OpExecutionMode")
        ids = text("execution_mode @main, LocalSizeId(1u, 1u, 1u)")
        self.assert_refused(ids, "takes ids needs OpExecutionModeId")

    def test_a_plain_decoration_cannot_name_a_variable(self):
        counted = "%counted = OpVariable %pointer Private"
        module = assembled(counted, "OpDecorate %counted CounterBuffer %private")
        self.assert_refused(module, "a value that changes")

    def test_arithmetic_on_a_cooperative_matrix_takes_no_pointer(self):
        matrix = "cooperative_matrix_khr<f32, 3, 16, 16, 2>"
        local = f"%local: ptr<{matrix}> = var\n%whole = load %local\n"
        scaled = local + f"%scaled: {matrix} = matrix_times_scalar %{{}}, 0.5"
        self.assertTrue(optimised(text(body=scaled.format("whole"))))
        self.assert_refused(text(body=scaled.format("local")), "operand 1 .* wrong type")

    def test_code_cannot_name_what_a_pass_may_drop(self):
        for operand in ("%call", "%declare"):
            use = f"%use: void = ext_inst @other, 1, {operand}"
            self.assert_refused(text(body=use), "ext_inst cannot refer to this")
        for operand in ("@file", "@source", "@leaf"):
            use = f"%use: u32 = cooperative_matrix_length_khr {operand}"
            self.assert_refused(text(body=use), "cannot refer to this")
        self.assert_refused(text("@number: u32 = debug @debug, 0"), "must be void")

    def test_inlining_into_a_function_without_debug_info(self):
        """No DebugInlinedAt can say where such a call is."""
        scoped = "func @scoped() {\nstore @private, 2 !debug_scope(@debug, 23, @source)\n}"
        inlined = optimised(text(scoped, "call @scoped()"), "--passes=inline", "--emit=text")
        self.assertNotIn(b"call", inlined)
        self.assertNotRegex(inlined, rb"debug \S+, 25,")

    def test_a_location_names_an_imported_set(self):
        for location in ("debug_scope(@file, 23, @source)", "debug_line(@file, 103, @source)"):
            self.assert_refused(text(body=f"store @private, 2 !{location}"), "an imported set")

    def test_stripping_debug_info_that_another_set_names(self):
        use = "use: void = ext_inst @other, 1, @source"
        stripped = optimised(text(f"@{use}", f"%{use}"), "--strip-debug", "--emit=text")
        self.assertEqual(stripped.count(b"1, u32 undef"), 2)
        self.assertNotIn(b"a.comp", stripped)

    def test_a_logical_pointer_has_no_bits(self):
        top = "@shared: ptr<Workgroup, u32x4> = var"
        body = "%words: u32x4 = bitcast @shared\nstore @shared, %words, Volatile"
        self.assert_refused(text(top, body), "numbers of the same size", *MACHINE)

    def test_an_input_holds_numbers(self):
        top = "@in: ptr<Input, sampler> = var [Location(0)]"
        module = text(top, "%in = load @in, Volatile").replace(b"GLCompute", b"Vertex")
        self.assert_refused(module, "other than numbers", *MACHINE)

    def test_an_image_is_lowered_only_with_operands_that_suit(self):
        top = "@map: ptr<UniformConstant, image<f32, 2D, 0, {}, 0, 1, Unknown>> = var"
        body = "%map = load @map\n%texel: f32x4 = image_fetch %map, i32x2 0, {}\n"
        body += "%kept: void = ext_inst @other, 1, %texel"
        narrow = text(top.format(0), body.format("ConstOffset(i16x2 1)"))
        self.assertTrue(optimised(narrow, "--target=minimal", "--emit=text"))
        for layers, level in ((1, "Lod(0)"), (0, "Lod(f32x4)"), (0, "Lod(0.5)")):
            self.assert_refused(text(top.format(layers), body.format(level)), "suit it", *MACHINE)

    def test_a_built_in_is_lowered_only_with_its_own_type(self):
        block = "$B = struct {{ {} }} [Block, member_decorate({}, BuiltIn(PointSize))]\n"
        for kind, member in (("f32", 9), ("u32", 0), ("array<f32, 1>", 0)):
            top = block.format(kind, member) + "@out: ptr<Output, $B> = var"
            module = text(top, "store @out, $B null")
            self.assert_refused(module, "built-in has the wrong type", *MACHINE)
        module = text("@facing: ptr<Input, u32> = var [BuiltIn(FrontFacing)]")
        self.assert_refused(module, "built-in has the wrong type", *MACHINE)

    def test_a_store_of_too_many_pieces(self):
        top = """
        $B = struct [Block] { v: vector<f16, 4294967096> [Offset(2)] }
        @b: ptr<StorageBuffer, $B> = var [DescriptorSet(0), Binding(0)]
        """
        body = "%v = deref @b, 0\nstore %v, vector<f16, 4294967096> null"
        self.assert_refused(text(top, body), "moves too much", "--target=webgpu")

    def test_a_forward_reference_outlives_the_variable_that_it_names(self):
        top = """
        @shared: ptr<Workgroup, u32> = var
        @described: void = ext_inst_forward @debug, 18, @later, @shared
        @noted: void = ext_inst_forward @other, 1, @later, @shared
        @later: void = debug @debug, 35, @file
        """
        lowered = optimised(text(top, "store @shared, 1, Volatile"), *MACHINE)
        self.assertNotIn(b"@shared", lowered)
        self.assertEqual(lowered.count(b"ext_inst_forward"), 2)

    def test_a_pointer_of_the_wrong_storage_class_must_still_suit_its_user(self):
        body = """
        %cast: ptr<Workgroup, u32> = pointer_cast @private
        %next: ptr<Workgroup, u32> = ptr_access_chain %cast, 1u
        store %next, 7
        """
        self.assert_refused(text(body=body), "pointers into the same storage")

    def test_a_decoration_cannot_name_its_own_target(self):
        function = """
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %f = OpFunction %void None %signature
        %start = OpLabel
        %x = OpLoad %uint %private
        OpReturn
        OpFunctionEnd
        """
        self.assert_refused(assembled(function, "OpDecorateId %x UniformId %x"), "not defined")

    def test_splitting_a_sampled_image_keeps_the_type_of_its_image(self):
        top = """
        $Image = image<f32, 2D, 0, 0, 0, 1, Unknown>
        @map: ptr<UniformConstant, sampled_image<$Image>> = var [DescriptorSet(0), Binding(0)]
        """
        body = "%map = load @map\n%image: {} = image %map"
        optimised(text(top, body.format("$Image")), "--split-samplers")
        self.assert_refused(text(top, body.format("i32x2")), "changes its type", "--split-samplers")

    def test_a_texel_pointer_takes_a_pointer_and_integers(self):
        top = """
        $Image = image<u32, 2D, 0, 0, 0, 2, R32ui>
        @map: ptr<UniformConstant, $Image> = var
        """
        body = "%at: ptr<Image, u32> = {}, i32x2 0, {}"
        optimised(text(top, body.format("image_texel_pointer @map", "0u")))
        self.assert_refused(text(top, body.format("image_texel_pointer @map", "0.5")), "sample")
        untyped = body.format("untyped_image_texel_pointer_ext $Image, 0u", "0u")
        self.assert_refused(text(top, untyped), "needs a pointer")

    def test_an_interpolation_gives_the_type_of_its_input(self):
        top = "@in: ptr<Input, f32x4> = var"
        optimised(text(top, "%x: f32x4 = interpolate_at_sample @in, 1"))
        self.assert_refused(text(top, "%x: f32 = interpolate_at_centroid @in"), "another type")
        self.assert_refused(text(top, "%x: f32x4 = interpolate_at_offset @in, 0.5"), "two floats")

    def test_a_wide_image_takes_wide_texels(self):
        top = "@map: ptr<UniformConstant, image<u64, Buffer, 0, 0, 0, 2, R64ui>> = var"
        body = "%map = load @map\nimage_write %map, 0, 1u"
        self.assert_refused(text(top, body), "suit it", *MACHINE)

    def test_a_subgroup_operation_is_lowered_only_with_operands_that_suit(self):
        body = "%first: bool = subgroup_broadcast_first 3u, 1u"
        self.assert_refused(text(body=body), "suit it", *MACHINE)

    def test_two_results_are_a_struct_that_suits_the_operand(self):
        top = "$Pair = struct { f32, i32 }"
        optimised(text(top, "%x: $Pair = frexp 1.5"))
        self.assert_refused(text(top, "%x: f32 = frexp 1.5"), "two members")
        self.assert_refused(text(top, "%x: $Pair = modf 1.5"), "suit its operand")
        self.assert_refused(text(top, "%x: $Pair = iadd_carry 1u, 2u"), "suit its operand")

    def test_a_mesh_is_counted_in_words(self):
        self.assert_refused(text(body="set_mesh_outputs_ext 1.0, 1u"), "32-bit integers", *MACHINE)


if __name__ == "__main__":
    unittest.main()
