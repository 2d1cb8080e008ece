"""Each operation that scalarize-alu spells out is gone afterwards, and the interpreter finds the
same bits as from its definition."""

import re
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import tools

# An operation, the type of its result, and those of its operands.
FLOATS = """
    dot f32 f32x4 f32x4; dot f64 f64x3 f64x3; length f32 f32x3; distance f32 f32x4 f32x4;
    normalize f32x3 f32x3; cross f32x3 f32x3 f32x3; reflect f32x3 f32x3 f32x3;
    refract f32x3 f32x3 f32x3 f32; refract f64x3 f64x3 f64x3 f64;
    face_forward f32x3 f32x3 f32x3 f32x3; vector_times_scalar f32x3 f32x3 f32;
    matrix_times_scalar f32x3x2 f32x3x2 f32; matrix_times_vector f32x3 f32x3x2 f32x2;
    vector_times_matrix f32x2 f32x3 f32x3x2; matrix_times_matrix f32x2x4 f32x2x3 f32x3x4;
    outer_product f32x3x2 f32x3 f32x2; transpose f32x2x3 f32x3x2;
    determinant f32 f32x2x2; determinant f32 f32x3x3; determinant f32 f32x4x4;
    matrix_inverse f32x2x2 f32x2x2; matrix_inverse f32x3x3 f32x3x3; matrix_inverse f32x4x4 f32x4x4;
    pack_unorm4x8 u32 f32x4; pack_snorm4x8 u32 f32x4; unpack_unorm4x8 f32x4 u32;
    unpack_snorm4x8 f32x4 u32"""
PAIRS = """
    pack_unorm2x16 u32 f32x2; pack_snorm2x16 i32 f32x2; unpack_unorm2x16 f32x2 u32;
    unpack_snorm2x16 f32x2 i32"""
INTEGERS = """
    sdot i32 i8x4 i8x4; udot u32 u16x3 u16x3; sudot i64 i32x4 u32x4; sdot i32 i32x3 i32x3;
    sdot_acc_sat i16 i8x3 i8x3 i16; udot_acc_sat u16 u8x3 u8x3 u16;
    sudot_acc_sat i32 i8x4 u8x4 i32"""

HEADER = """spirv 1.6
capability Shader
capability Int8
capability Int16
capability Int64
capability Float64
capability DotProduct
capability DotProductInputAll
$Words = runtime_array<u32> [ArrayStride(4)]
$Floats = runtime_array<f32> [ArrayStride(4)]
$Integers = struct [Block] { $Words [Offset(0)] }
$Reals = struct [Block] { $Floats [Offset(0)] }
@u_in: ptr<StorageBuffer, $Integers> = var [DescriptorSet(0), Binding(0)]
@f_in: ptr<StorageBuffer, $Reals> = var [DescriptorSet(0), Binding(1)]
@u_out: ptr<StorageBuffer, $Integers> = var [DescriptorSet(0), Binding(2)]
@f_out: ptr<StorageBuffer, $Reals> = var [DescriptorSet(0), Binding(3)]
entry_point GLCompute, @main, "main", @u_in, @f_in, @u_out, @f_out
execution_mode @main, LocalSize(1, 1, 1)
"""


class Program:
    """Feeds operations from buffers a scalar at a time, and stores their results likewise."""

    def __init__(self):
        self.lines = []

    def emit(self, kind, text):
        self.lines.append(f"%{len(self.lines) + 1}{f': {kind}' if kind else ''} = {text}")
        return f"%{len(self.lines)}"

    def place(self, buffer):
        return self.emit("", f"deref @{buffer}, 0, {len(self.lines)}")

    def converted(self, value, old, new):
        if old[1:] == new[1:]:
            return self.emit(new, f"bitcast {value}") if old != new else value
        return self.emit(
            new, f"{'f2f' if new[0] == 'f' else 'u2u' if new[0] == 'u' else 's2s'} {value}"
        )

    def read(self, kind):
        member, _, count = kind.rpartition("x")
        if member:
            return self.emit(
                kind, f"construct {', '.join(self.read(member) for _ in range(int(count)))}"
            )
        if kind[0] == "f":
            return self.converted(self.emit("", f"load {self.place('f_in')}"), "f32", kind)
        # Invented integers are mostly small, and every bit should matter.
        word = self.emit("", f"load {self.place('u_in')}")
        return self.converted(self.emit("", f"imul {word}, 0x9e3779b1"), "u32", kind)

    def write(self, kind, value):
        member, _, count = kind.rpartition("x")
        for index in range(int(count) if member else 0):
            self.write(member, self.emit("", f"extract {value}, {index}"))
        if not member:
            word = "f32" if kind[0] == "f" else "u32"
            stored = self.converted(value, kind, word)
            self.lines.append(f"store {self.place(f'{word[0]}_out')}, {stored}")

    def text(self, operations):
        for name, result, *operands in operations:
            self.write(result, self.emit(result, f"{name} {', '.join(map(self.read, operands))}"))
        return HEADER + "func @main() {\n" + "\n".join(self.lines) + "\n}\n"


class Formulas(unittest.TestCase):
    def check(self, table, lanes):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        before, after = scratch / "before.bir", scratch / "after.spv"
        operations = [row.split() for row in table.split(";")]
        before.write_text(Program().text(operations))
        tools.optimise(f"--passes=scalarize-alu(lanes={lanes})", before, after)
        tools.validate(after)
        left = set(re.findall(r" = (\w+)", tools.run("BURIN", "print", after).decode()))
        self.assertFalse(left & {name for name, *_ in operations})
        # The status is 0 only for "same".
        tools.run("BURIN", "verify", "--float=exact", "--trials", 100, before, after)

    def test_floats(self):
        for lanes in (1, 2):
            self.check(FLOATS, lanes)

    def test_pairs(self):
        self.check(PAIRS, 1)

    def test_integers(self):
        for lanes in (1, 2):
            self.check(INTEGERS, lanes)


if __name__ == "__main__":
    unittest.main()
