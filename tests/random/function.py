"""Turns a shape into a SPIR-V function: phis, loop counters, conditions and block order."""

import shape
from builder import Value
from spirv import Decoration, Op, Storage, encode
from statements import Statements

MAXIMUM_TRIPS = 3
# Bounds the blocks that one call may execute, which calls inside loops would multiply.
MAXIMUM_COST = 1500
DONT_INLINE = 2
WIDE_FACTOR = 0x1_0000_0001


class Function:
    def __init__(self, program, size, is_entry):
        self.program = program
        self.builder = program.builder
        self.rng = program.rng
        self.id = self.builder.new_id()
        self.is_entry = is_entry
        self.result_type = self.builder.void
        self.parameters = []
        if not is_entry:
            self.choose_signature()

        self.blocks = shape.Shape(self.rng, program.features, size).blocks
        self.labels = {block: self.builder.new_id() for block in self.blocks}
        self.cost = sum(MAXIMUM_TRIPS**block.loop_depth for block in self.blocks)
        self.variables = []
        self.code = {}
        self.endings = {}
        self.phis = {block: [] for block in self.blocks}
        # By loop header: the counter (a phi or a variable), and its value for the next trip.
        self.counters = {}
        self.next_counts = {}

        self.structural = shape.structural_dominators(self.blocks)
        self.providers = self.choose_providers()
        for block in self.blocks:
            self.fill(block)
        phi_words = {block: self.connect(block) for block in self.blocks}
        self.write(phi_words)

    def choose_signature(self):
        if self.rng.random() < 0.75:
            self.result_type = self.program.random_type()
        for _ in range(self.rng.randint(0, 4)):
            type_ = self.program.random_type()
            pointers = [other.type for other in self.parameters if other.type.pointee]
            if self.program.privates and self.program.sometimes("aliasing", 0.2):
                type_ = self.rng.choice(self.program.privates).type
            elif pointers and self.rng.random() < 0.4:
                type_ = self.rng.choice(pointers)
            elif self.rng.random() < 0.5:
                type_ = self.builder.pointer(Storage.Function, type_)
            parameter = Value(self.builder.new_id(), type_, is_declaration=True)
            if type_.pointee and "aliasing" in self.program.features:
                self.builder.decorate(parameter, Decoration.Aliased)
            self.parameters.append(parameter)

    def choose_providers(self):
        """For each block, the block whose values it may use."""
        providers = shape.dominators(self.blocks)
        for index, block in enumerate(self.blocks):
            if block.reachable:
                continue
            providers[block] = self.structural.get(block, self.blocks[0])
            # Everything dominates a block that nothing reaches.
            if self.program.sometimes("dead-uses", 0.5):
                providers[block] = self.blocks[self.rng.randrange(max(0, index - 3), index)]
        return providers

    def choose_callee(self, repeats):
        room = MAXIMUM_COST - self.cost
        callees = [other for other in self.program.functions if other.cost * repeats < room]
        if not callees:
            return None
        callee = self.rng.choice(callees)
        self.cost += callee.cost * repeats
        return callee

    def variable(self, type_, *initialiser):
        pointer = self.builder.pointer(Storage.Function, type_)
        variable = Value(self.builder.new_id(), pointer, is_declaration=True)
        self.variables += encode(Op.Variable, pointer, variable, Storage.Function, *initialiser)
        return variable

    def prologue(self, code):
        if self.is_entry:
            for variable in self.program.unset_privates:
                code.do(Op.Store, variable, code.value(variable.type.pointee))
        code.pool += self.program.privates + self.parameters
        while self.program.sometimes("local", 0.75):
            type_ = self.program.random_type()
            if self.rng.random() < 0.4:
                code.keep(self.variable(type_, self.program.random_constant(type_)))
            else:
                code.keep(code.new_local(type_))

    def open_phis(self, block, code):
        """Names the block's phis. Their operands wait until every predecessor is filled."""
        if block.latch and any(other.guards is block for other in self.blocks):
            if self.program.sometimes("phi", 0.6):
                self.counters[block] = code.keep(Value(self.builder.new_id(), self.builder.uint))
            else:
                self.counters[block] = self.variable(self.builder.uint)
        phis = self.phis[block]
        probability = (0, 0.1, 0.6)[min(len(block.predecessors), 2)]
        while self.program.sometimes("phi", probability):
            type_ = (
                phis[-1].type if phis and self.rng.random() < 0.6 else self.program.random_type()
            )
            phis.append(code.keep(Value(self.builder.new_id(), type_)))

    def count(self, header, code):
        counter = self.counters[header]
        if counter.type.pointee:
            return code.keep(code.compute(Op.Load, self.builder.uint, counter))
        return counter

    def step_counter(self, header, code):
        count = code.keep(code.with_number(Op.IAdd, self.count(header, code), 1))
        self.next_counts[header] = count
        if self.counters[header].type.pointee:
            code.do(Op.Store, self.counters[header], count)

    def condition(self, block, code):
        """A value, and whether the block's first target is taken when it is true."""
        uint, truth = self.builder.uint, self.builder.bool
        sense = self.rng.random() < 0.5
        if block.guards:
            limit = self.builder.number(self.rng.choice((0, 1, 2, 2, MAXIMUM_TRIPS, MAXIMUM_TRIPS)))
            if self.rng.random() < 0.5:
                limit = code.with_number(Op.BitwiseAnd, code.varied(), MAXIMUM_TRIPS)
            op = Op.ULessThan if sense else Op.UGreaterThanEqual
            return code.compute(op, truth, self.count(block.guards, code), limit), sense
        if self.program.sometimes("constant-condition", 0.5 if block.odds == "always" else 0.15):
            takes_first = block.odds == "always" or self.rng.random() < 0.7
            return self.builder.truth(takes_first == sense), sense
        if block.odds == "always":
            tested = code.with_number(Op.BitwiseOr, code.value(uint), 1)
        elif self.rng.random() < 0.25:
            return code.value(truth), sense
        else:
            tested = code.with_number(
                Op.BitwiseAnd, code.varied(), 3 if block.odds == "mostly" else 1
            )
        op = Op.INotEqual if sense else Op.IEqual
        return code.compute(op, truth, tested, self.builder.number(0)), sense

    def switch_operands(self, block, code):
        mask = 7 if max(block.literals, default=0) <= 7 else shape.MAXIMUM_LITERAL
        if self.program.sometimes("constant-condition", 0.15 if block.literals else 0.8):
            selector = self.builder.number(self.rng.randint(0, mask))
        else:
            selector = code.keep(code.with_number(Op.BitwiseAnd, code.varied(), mask))
        literals = [[literal] for literal in block.literals]
        if self.program.sometimes("wide-selector", 0.3):
            wide = code.compute(Op.UConvert, self.builder.integer(64, signed=False), selector)
            # Sometimes only the high words tell the cases apart.
            factor = self.rng.choice((WIDE_FACTOR, WIDE_FACTOR - 1))
            selector = code.with_number(Op.IMul, wide, factor)
            literals = [[literal * factor & 0xFFFFFFFF, literal] for literal in block.literals]
        elif self.program.sometimes("signed", 0.3):
            selector = code.compute(Op.SNegate, self.builder.integer(32, signed=True), selector)
            literals = [[-literal & 0xFFFFFFFF] for literal in block.literals]
        operands = [selector, self.labels[block.targets[0]]]
        for literal, target in zip(literals, block.targets[1:], strict=True):
            operands += [*literal, self.labels[target]]
        return operands

    def ending(self, block, code):
        op, operands = block.terminator, [self.labels[target] for target in block.targets]
        if op == Op.BranchConditional:
            condition, sense = self.condition(block, code)
            weights = self.rng.sample(range(1, 9), 2) if self.rng.random() < 0.05 else []
            operands = [code.keep(condition), *(operands if sense else operands[::-1]), *weights]
        elif op == Op.Switch:
            operands = self.switch_operands(block, code)
        elif op == Op.Return and self.result_type is not self.builder.void:
            op, operands = Op.ReturnValue, [code.value(self.result_type)]

        words = []
        control = self.rng.choice((0, 0, 0, 0, 1, 2))
        if block.continue_target:
            targets = self.labels[block.merge], self.labels[block.continue_target]
            words = encode(Op.LoopMerge, *targets, control)
        elif block.merge:
            words = encode(Op.SelectionMerge, self.labels[block.merge], control)
        return words + encode(op, *operands)

    def fill(self, block):
        provider = self.providers[block]
        pool = self.code[provider].pool if provider else []
        code = self.code[block] = Statements(self, pool, MAXIMUM_TRIPS**block.loop_depth)
        if not provider:
            self.prologue(code)
        self.open_phis(block, code)
        for phi in self.phis[block]:
            if self.rng.random() < 0.5:
                code.observe(phi)
        # Empty blocks, and blocks without effects, are what passes like to remove.
        if self.rng.random() < self.program.busyness:
            code.fill(self.rng.randint(1, 5))
            if self.rng.random() < self.program.busyness:
                code.observe()
        if block.terminator == Op.Return:
            self.epilogue(code)
        for header in self.counters:
            if header.latch is block:
                self.step_counter(header, code)
        self.endings[block] = self.ending(block, code)

    def epilogue(self, code):
        code.observe()
        variables = [value for value in code.pool if value.is_declaration and value.type.pointee]
        for variable in self.rng.sample(variables, min(len(variables), 3 if self.is_entry else 1)):
            code.observe(code.compute(Op.Load, variable.type.pointee, variable))

    def connect(self, block):
        """Supplies what each edge into the block carries, and returns the block's phis."""
        words = []
        counter = self.counters.get(block)
        zero = self.builder.number(0)
        if counter and counter.type.pointee:
            for source in block.predecessors:
                if source is not block.latch:
                    self.code[source].do(Op.Store, counter, zero)
        elif counter:
            words += self.phi(
                block,
                counter,
                lambda source: self.next_counts[block] if source is block.latch else zero,
            )
        for phi in self.phis[block]:
            words += self.phi(block, phi, lambda source, phi=phi: self.carried(source, block, phi))
        return words

    def carried(self, source, block, phi):
        if not source.reachable and self.program.sometimes("undef", 0.5):
            return self.builder.constant(Op.Undef, phi.type)
        if source is block.latch and self.rng.random() < 0.4:
            return self.rng.choice([other for other in self.phis[block] if other.type is phi.type])
        # The source's dominated blocks are filled already, so they do not see what this adds.
        return self.code[source].value(phi.type)

    def phi(self, block, result, value_from):
        operands = []
        for source in self.rng.sample(block.predecessors, len(block.predecessors)):
            operands += [value_from(source), self.labels[source]]
        return encode(Op.Phi, result.type, result, *operands)

    def block_order(self):
        if "block-order" not in self.program.features:
            return self.blocks
        order, waiting = [], list(self.blocks)
        while waiting:
            placed = {None, *order}
            ready = [
                block
                for block in waiting
                if self.providers[block] in placed and self.structural.get(block) in placed
            ]
            order.append(self.rng.choice(ready))
            waiting.remove(order[-1])
        return order

    def write(self, phi_words):
        types = [parameter.type for parameter in self.parameters]
        signature = self.builder.declare_type(Op.TypeFunction, self.result_type, *types)
        control = 0 if self.is_entry else self.rng.choice((0, 0, 0, 1, DONT_INLINE))
        words = encode(Op.Function, self.result_type, self, control, signature)
        for parameter in self.parameters:
            words += encode(Op.FunctionParameter, parameter.type, parameter)
        for block in self.block_order():
            words += encode(Op.Label, self.labels[block])
            words += self.variables if block is self.blocks[0] else phi_words[block]
            words += self.code[block].words + self.endings[block]
        self.words = words + encode(Op.FunctionEnd)
