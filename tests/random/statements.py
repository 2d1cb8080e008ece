"""Fills one block with random, well-defined instructions over the values that dominate it."""

from builder import Value
from spirv import Op, Storage, encode

ARITHMETIC = (Op.IAdd, Op.IAdd, Op.ISub, Op.IMul, Op.BitwiseXor, Op.BitwiseOr, Op.BitwiseAnd)
SHIFTS = (Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.ShiftRightArithmetic)
UNARY = (Op.Not, Op.SNegate, Op.BitReverse, Op.BitCount)
COMPARISONS = tuple(Op(code) for code in range(Op.IEqual, Op.SLessThanEqual + 1))
LOGIC = (Op.LogicalAnd, Op.LogicalOr, Op.LogicalEqual, Op.LogicalNotEqual)
DEVICE_SCOPE = 1


class Statements:
    """`pool` holds every value and every pointer to stored memory that the block may use."""

    def __init__(self, function, pool, repeats):
        self.function = function
        self.program = function.program
        self.builder = function.program.builder
        self.rng = function.program.rng
        self.uint = self.builder.uint
        self.pool = list(pool)
        self.repeats = repeats
        self.words = []

    def do(self, op, *operands):
        self.words += encode(op, *operands)

    def compute(self, op, type_, *operands):
        result = Value(self.builder.new_id(), type_)
        self.do(op, type_, result, *operands)
        return result

    def with_number(self, op, value, number):
        return self.compute(op, value.type, value, self.builder.number(number, value.type))

    def keep(self, value):
        self.pool.append(value)
        return value

    def pick(self, wanted):
        """Prefers recent values: after a merge, those are the ones defined out of scope."""
        found = [value for value in self.pool if wanted(value)]
        if not found:
            return None
        return found[-1 - int(len(found) * self.rng.random() ** 3)]

    def pick_data(self, wanted=lambda _: True):
        return self.pick(lambda value: not value.type.pointee and wanted(value.type))

    def pick_pointer(self, wanted=lambda _: True):
        return self.pick(lambda value: value.type.pointee and wanted(value))

    def value(self, type_):
        if self.rng.random() < 0.1:
            return self.program.random_constant(type_)
        found = self.pick(lambda value: value.type is type_)
        if found and self.rng.random() < 0.85:
            return found
        if type_.parts:
            return self.keep(self.construct(type_))
        if type_ is self.builder.bool:
            return self.keep(self.compare(self.uint))
        if type_ is not self.uint:
            return self.keep(self.compute(Op.Bitcast, type_, self.value(self.uint)))
        return self.keep(self.compute(Op.Load, type_, self.buffer_word(self.program.source)))

    def varied(self):
        """An integer whose low bits are seldom the same for every input."""
        word = self.compute(Op.Load, self.uint, self.buffer_word(self.program.source))
        return self.keep(self.compute(Op.IAdd, self.uint, word, self.value(self.uint)))

    def index(self, count):
        if self.rng.random() < 0.65:
            return self.builder.number(self.rng.randrange(count), self.program.random_scalar())
        if count & (count - 1) == 0:
            return self.with_number(Op.BitwiseAnd, self.value(self.uint), count - 1)
        return self.with_number(Op.UMod, self.value(self.uint), count)

    def buffer_word(self, buffer):
        words = buffer.type.pointee.parts[0].parts
        type_ = self.builder.pointer(buffer.type.storage, self.uint)
        zero = self.builder.number(0)
        pointer = self.compute(Op.AccessChain, type_, buffer, zero, self.index(len(words)))
        pointer.is_read_only = buffer.is_read_only
        return pointer

    def like(self, type_, scalar):
        return self.builder.vector(scalar, len(type_.parts)) if type_.parts else scalar

    def any_sign(self, type_):
        return self.value(self.like(type_, self.program.random_scalar()))

    def compare(self, type_):
        result = self.like(type_, self.builder.bool)
        operands = self.any_sign(type_), self.any_sign(type_)
        return self.compute(self.rng.choice(COMPARISONS), result, *operands)

    def construct(self, type_):
        if self.program.sometimes("undef", 0.3):
            whole = self.builder.constant(Op.Undef, type_)
            if self.rng.random() < 0.5:
                whole = self.compute(Op.Undef, type_)
            for index in self.rng.sample(range(len(type_.parts)), len(type_.parts)):
                part = self.value(type_.parts[index])
                whole = self.compute(Op.CompositeInsert, type_, part, whole, index)
            return whole
        parts = list(type_.parts)
        if type_.kind == Op.TypeVector and len(parts) > 2 and self.rng.random() < 0.5:
            at = self.rng.randrange(len(parts) - 1)
            parts[at : at + 2] = [self.builder.vector(type_.scalar, 2)]
        return self.compute(Op.CompositeConstruct, type_, *map(self.value, parts))

    def path(self, type_, to_scalar=False):
        """Literal indices into a composite, and the type they reach."""
        indices = []
        while type_.parts and (to_scalar or not indices or self.rng.random() < 0.6):
            indices.append(self.rng.randrange(len(type_.parts)))
            type_ = type_.parts[indices[-1]]
        return indices, type_

    def observe(self, value=None):
        """Mixes a value into the result buffer, so that the order of the mixing shows too."""
        value = value or self.pick_data() or self.value(self.uint)
        if value.type.parts:
            indices, type_ = self.path(value.type, to_scalar=True)
            value = self.compute(Op.CompositeExtract, type_, value, *indices)
        if value.type is self.builder.bool:
            numbers = [self.builder.number(number) for number in self.rng.sample(range(99), 2)]
            value = self.compute(Op.Select, self.uint, value, *numbers)
        word = self.buffer_word(self.program.result)
        scaled = self.with_number(Op.IMul, self.compute(Op.Load, self.uint, word), 31)
        self.do(Op.Store, word, self.compute(Op.IAdd, self.uint, scaled, value))

    def arithmetic(self):
        first = self.pick_data(lambda type_: type_.scalar.width == 32) or self.value(self.uint)
        type_ = first.type
        roll = self.rng.random()
        if roll < 0.7:
            result = self.like(type_, self.program.random_scalar())
            return self.compute(self.rng.choice(ARITHMETIC), result, first, self.any_sign(type_))
        if roll < 0.8:
            amount = self.with_number(Op.BitwiseAnd, self.any_sign(type_), 31)
            return self.compute(self.rng.choice(SHIFTS), type_, first, amount)
        if roll < 0.9:
            return self.compute(self.rng.choice(UNARY), type_, first)
        small = self.with_number(Op.BitwiseAnd, self.value(type_), 255)
        divisor = self.with_number(Op.BitwiseOr, small, 1)
        op = self.rng.choice((Op.UDiv, Op.UMod)) if type_.scalar is self.uint else Op.SDiv
        return self.compute(op, type_, first, divisor)

    def logic(self):
        truth = self.builder.bool
        vector = self.pick_data(lambda type_: type_.kind == Op.TypeVector)
        if vector and self.rng.random() < 0.3:
            return self.compute(self.rng.choice((Op.Any, Op.All)), truth, self.compare(vector.type))
        if self.rng.random() < 0.3:
            return self.compute(Op.LogicalNot, truth, self.value(truth))
        return self.compute(self.rng.choice(LOGIC), truth, self.value(truth), self.value(truth))

    def select(self):
        type_ = self.program.random_type()
        condition = self.builder.bool
        # Only SPIR-V 1.4 and later select a whole composite on one condition.
        if type_.parts and (self.builder.minor_version < 4 or self.rng.random() < 0.5):
            type_ = type_ if type_.kind == Op.TypeVector else self.uint
            condition = self.like(type_, condition)
        operands = self.value(condition), self.value(type_), self.value(type_)
        return self.compute(Op.Select, type_, *operands)

    def composite(self):
        type_ = self.program.random_type()
        if not type_.parts:
            return None
        roll = self.rng.random()
        if roll < 0.2:
            return self.construct(type_)
        whole = self.pick_data(lambda type_: type_.parts) or self.value(type_)
        if whole.type.kind == Op.TypeVector and roll < 0.55:
            return self.rearrange(whole)
        indices, part = self.path(whole.type)
        if self.rng.random() < 0.5:
            return self.compute(Op.CompositeExtract, part, whole, *indices)
        return self.compute(Op.CompositeInsert, whole.type, self.value(part), whole, *indices)

    def rearrange(self, vector):
        scalar, count = vector.type.scalar, len(vector.type.parts)
        roll = self.rng.random()
        if roll < 0.2:
            return self.compute(Op.VectorExtractDynamic, scalar, vector, self.index(count))
        if roll < 0.4:
            operands = vector, self.value(scalar), self.index(count)
            return self.compute(Op.VectorInsertDynamic, vector.type, *operands)
        other = self.value(self.builder.vector(scalar, self.rng.randint(2, 4)))
        lanes = self.rng.choices(range(count + len(other.type.parts)), k=self.rng.randint(2, 4))
        type_ = self.builder.vector(scalar, len(lanes))
        return self.compute(Op.VectorShuffle, type_, vector, other, *lanes)

    def copy(self):
        value = self.pick(lambda _: True) or self.value(self.uint)
        result = self.compute(Op.CopyObject, value.type, value)
        result.is_read_only = value.is_read_only
        return result

    def chain(self):
        base = self.pick_pointer(lambda pointer: pointer.type.pointee.parts)
        if not base or self.rng.random() < 0.15:
            return self.buffer_word(self.rng.choice((self.program.source, self.program.result)))
        indices, type_ = [], base.type.pointee
        while type_.parts and (not indices or self.rng.random() < 0.6):
            member = self.rng.randrange(len(type_.parts))
            is_struct = type_.kind == Op.TypeStruct
            indices.append(
                self.builder.number(member) if is_struct else self.index(len(type_.parts))
            )
            type_ = type_.parts[member]
        op = self.rng.choice((Op.AccessChain, Op.AccessChain, Op.InBoundsAccessChain))
        return self.compute(op, self.builder.pointer(base.type.storage, type_), base, *indices)

    def pointer(self, to_write):
        if self.rng.random() < 0.3:
            self.keep(self.chain())
        return self.pick_pointer(lambda pointer: not (to_write and pointer.is_read_only))

    def load(self):
        pointer = self.pointer(to_write=False)
        return pointer and self.compute(Op.Load, pointer.type.pointee, pointer)

    def store(self):
        target = self.pointer(to_write=True)
        if not target:
            return
        type_ = target.type.pointee
        source = self.pick_pointer(
            lambda other: other.type.pointee is type_ and other is not target
        )
        if source and self.rng.random() < 0.25:
            self.do(Op.CopyMemory, target, source)
        else:
            self.do(Op.Store, target, self.value(type_))

    def atomic(self):
        scope, relaxed = self.builder.number(DEVICE_SCOPE), self.builder.number(0)
        operands = self.buffer_word(self.program.result), scope, relaxed, self.value(self.uint)
        return self.compute(Op.AtomicIAdd, self.uint, *operands)

    def new_local(self, type_):
        """A variable that is first stored here, and so undefined on paths that miss this block."""
        variable = self.function.variable(type_)
        self.do(Op.Store, variable, self.value(type_))
        return variable

    def late_local(self):
        return self.new_local(self.program.random_type())

    def pointer_argument(self, type_, earlier):
        may_alias = "aliasing" in self.program.features
        found = self.pick_pointer(
            lambda pointer: (
                pointer.type is type_
                and pointer.is_declaration
                and (may_alias or pointer not in earlier)
            )
        )
        if found and (type_.storage == Storage.Private or self.rng.random() < 0.8):
            return found
        return self.keep(self.new_local(type_.pointee))

    def call(self):
        callee = self.function.choose_callee(self.repeats)
        if not callee:
            return None
        arguments = []
        for parameter in callee.parameters:
            if parameter.type.pointee:
                arguments.append(self.pointer_argument(parameter.type, arguments))
            else:
                arguments.append(self.value(parameter.type))
        result = self.compute(Op.FunctionCall, callee.result_type, callee, *arguments)
        return None if callee.result_type is self.builder.void else result

    def fill(self, count):
        features = self.program.features
        choices = (
            (self.arithmetic, 5),
            (self.logic, 0.7),
            (self.select, 0.7),
            (self.copy, 0.4),
            (self.atomic, 0.1),
            (self.chain, 1.5),
            (self.load, 4),
            (self.store, 4),
            (self.composite, 4 * ("composite" in features)),
            (self.late_local, 0.5 * ({"local", "undef"} <= features)),
            (self.call, 2 * ("call" in features)),
        )
        for statement in self.rng.choices(*zip(*choices, strict=True), k=count):
            result = statement()
            if result:
                self.keep(result)
