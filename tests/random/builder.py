"""Collects a module's sections, handing out ids and interning types and constants."""

from dataclasses import dataclass

import spirv
from spirv import Op, encode

SECTIONS = ("capabilities", "header", "decorations", "globals", "functions")


@dataclass(eq=False)
class Type:
    id: int
    kind: Op
    # One entry for each component, element or member.
    parts: tuple = ()
    width: int = 0
    pointee: "Type" = None
    storage: int = None

    @property
    def scalar(self):
        return self.parts[0] if self.kind == Op.TypeVector else self


@dataclass(eq=False)
class Value:
    id: int
    type: Type
    # A variable or a parameter, which alone may be a pointer argument.
    is_declaration: bool = False
    is_read_only: bool = False


class Builder:
    def __init__(self, minor_version):
        self.minor_version = minor_version
        self.bound = 1
        self.sections = {name: [] for name in SECTIONS}
        self.interned = {}
        self.add("capabilities", Op.Capability, spirv.Capability.Shader)
        self.void = self.declare_type(Op.TypeVoid)
        self.bool = self.declare_type(Op.TypeBool)
        self.uint = self.integer(32, signed=False)

    def new_id(self):
        self.bound += 1
        return self.bound - 1

    def add(self, section, op, *operands):
        self.sections[section] += encode(op, *operands)

    def decorate(self, target, *operands):
        self.add("decorations", Op.Decorate, target, *operands)

    def declare_type(self, op, *operands, distinct=False, **properties):
        key = (op, *operands, self.bound if distinct else None)
        if key not in self.interned:
            self.interned[key] = Type(self.new_id(), op, **properties)
            self.add("globals", op, self.interned[key], *operands)
            if properties.get("width") == 64:
                self.add("capabilities", Op.Capability, spirv.Capability.Int64)
        return self.interned[key]

    def integer(self, width, signed):
        return self.declare_type(Op.TypeInt, width, int(signed), width=width)

    def vector(self, scalar, count):
        return self.declare_type(Op.TypeVector, scalar, count, parts=(scalar,) * count)

    def array(self, element, count, distinct=False):
        length = self.number(count)
        parts = (element,) * count
        return self.declare_type(Op.TypeArray, element, length, distinct=distinct, parts=parts)

    def struct(self, *members):
        return self.declare_type(Op.TypeStruct, *members, distinct=True, parts=members)

    def pointer(self, storage, pointee):
        return self.declare_type(Op.TypePointer, storage, pointee, storage=storage, pointee=pointee)

    def constant(self, op, type_, *operands):
        key = (op, type_, *operands)
        if key not in self.interned:
            self.interned[key] = Value(self.new_id(), type_)
            self.add("globals", op, type_, self.interned[key], *operands)
        return self.interned[key]

    def number(self, number, type_=None):
        """An integer constant, repeated in each component of a vector type."""
        type_ = type_ or self.uint
        if type_.parts:
            parts = [self.number(number, part) for part in type_.parts]
            return self.constant(Op.ConstantComposite, type_, *parts)
        words = [number >> shift & 0xFFFFFFFF for shift in range(0, type_.width, 32)]
        return self.constant(Op.Constant, type_, *words)

    def truth(self, holds):
        return self.constant(Op.ConstantTrue if holds else Op.ConstantFalse, self.bool)

    def binary(self):
        words = [spirv.MAGIC, 1 << 16 | self.minor_version << 8, 0, self.bound, 0]
        for name in SECTIONS:
            words += self.sections[name]
        return spirv.to_bytes(words)
