"""Makes a valid, well-defined and terminating compute shader from a seed.

One invocation reads SOURCE_WORDS words at binding 0 and updates RESULT_WORDS at binding 1."""

import random

import features
import spirv
from builder import Builder, Value
from function import Function
from spirv import Decoration, Op, Storage

SOURCE_WORDS = 16
RESULT_WORDS = 8
NOTABLE_NUMBERS = (0, 0, 1, 1, 2, 3, 7, 31, 255, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF)
LOGICAL, GLSL450, GL_COMPUTE, LOCAL_SIZE = 0, 1, 5, 17


class Program:
    def __init__(self, seed, size, without):
        self.rng = random.Random(seed)
        self.features = features.choose(self.rng, without)
        self.builder = Builder(self.rng.choice((0, 3, 3, 4, 5, 6)))
        if self.builder.minor_version >= 6:
            self.features.discard("same-target")
        self.busyness = self.rng.choice((0.3, 0.6, 0.9))
        self.choose_types()
        self.source = self.buffer(0, SOURCE_WORDS, is_read_only=True)
        self.result = self.buffer(1, RESULT_WORDS, is_read_only=False)
        self.privates, self.unset_privates = [], []
        while self.sometimes("private", 0.6):
            self.add_private()

        self.functions = []
        size = self.rng.randint(1, size)
        while len(self.functions) < 4 and self.sometimes("call", 0.6):
            self.functions.append(Function(self, self.rng.randint(0, size // 2), is_entry=False))
        self.functions.append(Function(self, size, is_entry=True))
        self.declare_entry_point(self.functions[-1])
        for function in self.rng.sample(self.functions, len(self.functions)):
            self.builder.sections["functions"] += function.words

    def sometimes(self, feature, probability):
        return feature in self.features and self.rng.random() < probability

    def choose_types(self):
        """A few types only, so that values of one type often meet."""
        builder, rng = self.builder, self.rng
        self.scalars = [builder.uint] * 2
        if "signed" in self.features:
            self.scalars.append(builder.integer(32, signed=True))
        self.types = [*self.scalars, builder.uint, builder.bool]
        if "composite" not in self.features:
            return
        self.types.append(builder.vector(self.random_scalar(), rng.randint(2, 4)))
        for _ in range(rng.randint(1, 3)):
            parts = [rng.choice((self.types[-1], self.random_type())) for _ in range(3)]
            if rng.random() < 0.5:
                self.types.append(builder.array(parts[0], rng.randint(1, 3)))
            else:
                self.types.append(builder.struct(*parts[: rng.randint(1, 3)]))

    def random_scalar(self):
        return self.rng.choice(self.scalars)

    def random_type(self):
        return self.rng.choice(self.types)

    def random_constant(self, type_):
        if self.rng.random() < 0.1:
            return self.builder.constant(Op.ConstantNull, type_)
        if type_.parts:
            parts = map(self.random_constant, type_.parts)
            return self.builder.constant(Op.ConstantComposite, type_, *parts)
        if type_ is self.builder.bool:
            return self.builder.truth(self.rng.random() < 0.5)
        if self.rng.random() < 0.5:
            return self.builder.number(self.rng.choice(NOTABLE_NUMBERS), type_)
        return self.builder.number(self.rng.randrange(1000), type_)

    def global_variable(self, storage, type_, *initialiser):
        pointer = self.builder.pointer(storage, type_)
        variable = Value(self.builder.new_id(), pointer, is_declaration=True)
        self.builder.add("globals", Op.Variable, pointer, variable, storage, *initialiser)
        return variable

    def buffer(self, binding, count, is_read_only):
        builder = self.builder
        words = builder.array(builder.uint, count, distinct=True)
        block = builder.struct(words)
        is_old = builder.minor_version < 3
        variable = self.global_variable(Storage.Uniform if is_old else Storage.StorageBuffer, block)
        variable.is_read_only = is_read_only
        builder.decorate(words, Decoration.ArrayStride, 4)
        builder.decorate(block, Decoration.BufferBlock if is_old else Decoration.Block)
        builder.add("decorations", Op.MemberDecorate, block, 0, Decoration.Offset, 0)
        if is_read_only and self.rng.random() < 0.7:
            builder.add("decorations", Op.MemberDecorate, block, 0, Decoration.NonWritable)
        builder.decorate(variable, Decoration.DescriptorSet, 0)
        builder.decorate(variable, Decoration.Binding, binding)
        return variable

    def add_private(self):
        type_ = self.random_type()
        initialiser = [self.random_constant(type_)] if self.rng.random() < 0.6 else []
        variable = self.global_variable(Storage.Private, type_, *initialiser)
        self.privates.append(variable)
        if not initialiser:
            self.unset_privates.append(variable)
        if {"aliasing", "call"} <= self.features:
            self.builder.decorate(variable, Decoration.Aliased)

    def declare_entry_point(self, main):
        builder = self.builder
        interface = [self.source, self.result, *self.privates] if builder.minor_version >= 4 else []
        name = spirv.string_words("main")
        builder.add("header", Op.MemoryModel, LOGICAL, GLSL450)
        builder.add("header", Op.EntryPoint, GL_COMPUTE, main, *name, *interface)
        builder.add("header", Op.ExecutionMode, main, LOCAL_SIZE, 1, 1, 1)


def generate(seed, size, without=()):
    """A module whose entry point has at most `size` control-flow statements."""
    return Program(seed, size, without).builder.binary()


def inputs(seed, count):
    """Contents for the source buffer."""
    rng = random.Random(f"inputs {seed}")
    return [[rng.getrandbits(32) for _ in range(SOURCE_WORDS)] for _ in range(count)]
