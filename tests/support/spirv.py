"""The little of SPIR-V's binary encoding that the tests need."""

import struct
from enum import IntEnum

MAGIC = 0x07230203
HEADER_WORDS = 5


def _enumeration(name, text):
    fields = text.split()
    return IntEnum(
        name, {key: int(value) for key, value in zip(fields[::2], fields[1::2], strict=True)}
    )


Op = _enumeration(
    "Op",
    """
    Nop 0 Undef 1 Source 3 Name 5 MemberName 6 String 7 Line 8 Extension 10 ExtInstImport 11
    ExtInst 12 MemoryModel 14 EntryPoint 15 ExecutionMode 16 Capability 17 TypeVoid 19 TypeBool 20
    TypeInt 21 TypeVector 23 TypeArray 28 TypeStruct 30 TypePointer 32 TypeFunction 33
    ConstantTrue 41 ConstantFalse 42 Constant 43 ConstantComposite 44 ConstantNull 46 Function 54
    FunctionParameter 55 FunctionEnd 56 FunctionCall 57 Variable 59 Load 61 Store 62 CopyMemory 63
    AccessChain 65 InBoundsAccessChain 66 Decorate 71 MemberDecorate 72 VectorExtractDynamic 77
    VectorInsertDynamic 78 VectorShuffle 79 CompositeConstruct 80 CompositeExtract 81
    CompositeInsert 82 CopyObject 83 UConvert 113 SConvert 114 Bitcast 124 SNegate 126 FNegate 127
    IAdd 128 FAdd 129 ISub 130 FSub 131 IMul 132 FMul 133
    UDiv 134 SDiv 135 UMod 137 Any 154 All 155 LogicalEqual 164
    LogicalNotEqual 165 LogicalOr 166 LogicalAnd 167 LogicalNot 168 Select 169 IEqual 170
    INotEqual 171 UGreaterThan 172 SGreaterThan 173 UGreaterThanEqual 174 SGreaterThanEqual 175
    ULessThan 176 SLessThan 177 ULessThanEqual 178 SLessThanEqual 179 ShiftRightLogical 194
    ShiftRightArithmetic 195 ShiftLeftLogical 196 BitwiseOr 197 BitwiseXor 198 BitwiseAnd 199
    Not 200 BitReverse 204 BitCount 205 AtomicIAdd 234 Phi 245 LoopMerge 246 SelectionMerge 247
    Label 248 Branch 249 BranchConditional 250 Switch 251 Return 253 ReturnValue 254
    Unreachable 255 NoLine 317 ModuleProcessed 330
    """,
)
Storage = _enumeration("Storage", "Uniform 2 Private 6 Function 7 StorageBuffer 12")
Decoration = _enumeration(
    "Decoration",
    """
    Block 2 BufferBlock 3 ArrayStride 6 Aliased 20 NonWritable 24 Binding 33 DescriptorSet 34
    Offset 35 NoContraction 42
    """,
)
Capability = _enumeration("Capability", "Shader 1 Int64 11")


def to_words(binary):
    """The words of a module of either byte order."""
    order = "<" if binary[:4] == struct.pack("<I", MAGIC) else ">"
    return struct.unpack(f"{order}{len(binary) // 4}I", binary)


def to_bytes(words, order="<"):
    return struct.pack(f"{order}{len(words)}I", *words)


def encode(op, *operands):
    """One instruction. An operand is a word, or anything with an id."""
    return [(len(operands) + 1) << 16 | op, *(getattr(word, "id", word) for word in operands)]


def string_words(text):
    data = text.encode()
    data += bytes(4 - len(data) % 4)
    return struct.unpack(f"<{len(data) // 4}I", data)


def string_from(words):
    return to_bytes(words).partition(b"\0")[0].decode()


def minor_version(binary):
    return to_words(binary[:8])[1] >> 8 & 0xFF


def instructions(binary):
    """Yields (opcode, operand words) for each instruction."""
    words = to_words(binary)
    at = HEADER_WORDS
    while at < len(words):
        length = words[at] >> 16
        if length == 0:
            raise ValueError(f"empty instruction at word {at}")
        yield words[at] & 0xFFFF, words[at + 1 : at + length]
        at += length
