"""Grows the control-flow graph of one function: blocks, merges and edges, but no values.

Every loop that can repeat has a guard, a branch on its counter that each iteration passes.
So the function ends whatever the other conditions turn out to be."""

from dataclasses import dataclass, field, replace

from spirv import Op

MAXIMUM_LOOP_DEPTH = 3
MAXIMUM_LITERAL = 15


@dataclass(eq=False)
class Block:
    terminator: Op = None
    # Of a conditional branch: the usual target first. Of a switch: the default first.
    targets: list = field(default_factory=list)
    literals: list = field(default_factory=list)
    merge: "Block" = None
    continue_target: "Block" = None
    latch: "Block" = None
    # How often the first target is taken: "evenly", "mostly", "always", or while the counter
    # of the loop that `guards` heads is in range.
    odds: str = "evenly"
    guards: "Block" = None
    predecessors: list = field(default_factory=list)
    reachable: bool = False
    loop_depth: int = 0


@dataclass(frozen=True)
class Scope:
    """Where a block may branch to."""

    loop_merge: Block = None
    continue_target: Block = None
    switch_merge: Block = None
    # Targets that are legal here, but not from a construct nested any deeper.
    nearby: tuple = ()
    # The back-edge block must post-dominate a continue construct.
    in_continue: bool = False
    loop_depth: int = 0

    def exits(self):
        targets = (self.loop_merge, self.continue_target, self.switch_merge, *self.nearby)
        return [target for target in targets if target]


class Shape:
    """`blocks` lists the graph so that only back edges point backwards."""

    def __init__(self, rng, features, size):
        self.rng = rng
        self.features = features
        self.blocks = []
        entry = self.start(Block(reachable=True), Scope())
        self.end(self.sequence(entry, Scope(), size), Op.Return)
        while self.sometimes("stray-block", 0.4):
            self.stray_block()

    def sometimes(self, feature, probability):
        return feature in self.features and self.rng.random() < probability

    def split(self, size, parts):
        cuts = sorted(self.rng.randint(0, size) for _ in range(parts - 1))
        return [high - low for low, high in zip([0, *cuts], [*cuts, size], strict=True)]

    def start(self, block, scope):
        block.reachable |= any(source.reachable for source in block.predecessors)
        block.loop_depth = scope.loop_depth
        self.blocks.append(block)
        return block

    def end(self, block, terminator, *targets):
        block.terminator = terminator
        block.targets = list(targets)
        for target in targets:
            if block not in target.predecessors:
                target.predecessors.append(block)

    def branch(self, block, target):
        if self.sometimes("same-target", 0.04):
            self.end(block, Op.BranchConditional, target, target)
        else:
            self.end(block, Op.Branch, target)

    def fork(self, block, usual, other, odds="mostly"):
        block.odds = odds
        self.end(block, Op.BranchConditional, usual, other)

    def sequence(self, block, scope, size):
        """Appends `size` statements to an open block, and returns the block open after them."""
        while size > 0:
            choices = [(self.straight, 0.2)]
            for feature, statement, weight, allowed in (
                ("if", self.selection, 4, True),
                ("switch", self.switch, 2, True),
                ("loop", self.loop, 3, scope.loop_depth < MAXIMUM_LOOP_DEPTH),
                ("one-trip", self.one_trip, 1, True),
                ("bare-exit", self.bare_exit, 2, scope.exits()),
                ("trap", self.trap, 0.2, not scope.in_continue),
            ):
                if feature in self.features and allowed:
                    choices.append((statement, weight))
            statement = self.rng.choices(*zip(*choices, strict=True))[0]
            is_leaf = statement in (self.straight, self.bare_exit, self.trap)
            inner = 0 if is_leaf else self.rng.randrange(size)
            block = statement(block, scope, inner)
            size -= inner + 1
            if not block.reachable:
                size = min(size, int("dead-code" in self.features))
        return block

    def finish(self, block, scope, natural, exit_probability=0.25):
        """Ends a sequence: usually at its natural successor, otherwise by some exit."""
        can_stop = not scope.in_continue
        others = [target for target in scope.exits() if target is not natural]
        if can_stop and not block.reachable and not self.sometimes("dead-code", 0.7):
            self.end(block, Op.Unreachable)
        elif can_stop and self.sometimes("return", exit_probability / 2):
            self.end(block, Op.Return)
        elif others and self.rng.random() < exit_probability:
            self.branch(block, self.rng.choice(others))
        elif others and self.sometimes("bare-exit", 0.15):
            self.fork(block, *self.rng.sample([natural, *others], 2), "evenly")
        else:
            self.branch(block, natural)

    def arm(self, block, scope, size, natural):
        self.finish(self.sequence(self.start(block, scope), scope, size), scope, natural)

    def straight(self, block, scope, _size=0):
        following = Block()
        self.branch(block, following)
        return self.start(following, scope)

    def bare_exit(self, block, scope, _size):
        following = Block()
        self.fork(block, following, self.rng.choice(scope.exits()))
        return self.start(following, scope)

    def trap(self, block, scope, _size):
        block.merge, never = Block(), Block()
        self.fork(block, block.merge, never, "always")
        self.end(self.start(never, scope), Op.Unreachable)
        return self.start(block.merge, scope)

    def stray_block(self):
        # An edge into a loop's header or its continue construct would be a second way round.
        targets = [block for block in self.blocks[1:] if not block.loop_depth and not block.latch]
        block = self.start(Block(), Scope())
        if targets and self.rng.random() < 0.6:
            self.end(block, Op.Branch, self.rng.choice(targets))
        else:
            self.end(block, self.rng.choice((Op.Return, Op.Unreachable)))

    def selection(self, header, scope, size):
        merge = header.merge = Block()
        join = Block() if self.sometimes("shared-tail", 0.25) else merge
        inner = replace(scope, nearby=(merge,) if "merge-exit" in self.features else ())
        sizes = self.split(size, 2 if join is merge else 3)

        first, second = Block(), Block()
        outward = replace(scope, nearby=()).exits()
        if self.sometimes("same-target", 0.1):
            targets = [first if sizes[0] else join] * 2
        else:
            targets = [first, self.rng.choice((second, join))]
            if outward and self.rng.random() < 0.15:
                targets = [self.rng.choice((first, join)), self.rng.choice(outward)]
        self.fork(header, *targets, "mostly" if targets[1] in outward else "evenly")

        if first in targets:
            crosses = targets[1] in (second, join) and self.sometimes("short-circuit", 0.3)
            nearby = (*inner.nearby, targets[1]) if crosses else inner.nearby
            self.arm(first, replace(inner, nearby=nearby), sizes[0], join)
        if second in targets:
            self.arm(second, inner, sizes[1], join)
        if join is not merge and join.predecessors:
            self.arm(join, inner, sizes[2], merge)
        return self.start(merge, scope)

    def case_scope(self, header, scope, nearby=()):
        # Debian 12's spirv-val wrongly rejects an unreachable case that leaves a loop.
        if not header.reachable:
            scope = replace(scope, loop_merge=None, continue_target=None)
        return replace(scope, switch_merge=header.merge, nearby=nearby)

    def switch(self, header, scope, size):
        merge = header.merge = Block()
        cases = [Block() for _ in range(self.rng.randint(0, 4))]
        default = self.rng.choice([*cases, merge])
        literals = list(range(MAXIMUM_LITERAL + 1 if len(cases) > 2 else 8))
        self.rng.shuffle(literals)

        # A case that falls through must be listed just before its successor. Such chains
        # come in any order.
        chains = []
        falls = [self.sometimes("fallthrough", 0.5) for _ in cases[1:]] + [False]
        for index, case in enumerate(cases):
            if index == 0 or not falls[index - 1]:
                chains.append([])
            count = self.rng.choice((0, 0, 1) if case is default else (1, 1, 2, 3))
            chains[-1] += [case] * count
        chains += [[merge]] * self.rng.choice((0, 0, 1, 2))
        self.rng.shuffle(chains)
        listed = [case for chain in chains for case in chain]
        header.literals = literals[: len(listed)]
        self.end(header, Op.Switch, default, *listed)

        sizes = self.split(size, len(cases))
        for index, case in enumerate(cases):
            natural = cases[index + 1] if falls[index] else merge
            early = falls[index] and "conditional-fallthrough" in self.features
            inner = self.case_scope(header, scope, (natural,) if early else ())
            self.start(case, inner)
            last = self.sequence(case, inner, sizes[index])
            if falls[index] and not early:
                self.end(last, Op.Branch, natural)
            else:
                self.finish(last, inner, natural)
        return self.start(merge, scope)

    def loop_header(self, block, scope):
        is_fused = block is not self.blocks[0] and self.sometimes("fused-header", 0.6)
        header = block if is_fused else self.straight(block, scope)
        header.merge, header.continue_target = Block(), Block()
        header.loop_depth += 1
        return header

    def one_trip(self, block, scope, size):
        body = Block()
        if self.rng.random() < 0.5:
            block.merge = Block()
            self.end(block, Op.Switch, body)
            self.arm(body, self.case_scope(block, scope), size, block.merge)
            return self.start(block.merge, scope)

        header = self.loop_header(block, scope)
        latch = header.latch = header.continue_target
        inner = Scope(header.merge, in_continue=scope.in_continue, loop_depth=header.loop_depth)
        self.end(header, Op.Branch, body)
        if self.rng.random() < 0.5:
            self.arm(body, inner, size, header.merge)
            self.end(self.start(latch, inner), Op.Branch, header)
        else:
            self.arm(body, replace(inner, continue_target=latch), size, latch)
            self.fork(self.start(latch, inner), header.merge, header, "always")
        return self.start(header.merge, scope)

    def body_guard(self, block, header, scope, size):
        """Leaves the loop when its counter runs out, and returns the block where it goes on."""
        following = Block()
        block.guards = header
        if self.rng.random() < 0.5:
            self.fork(block, following, header.merge)
            return self.start(following, scope)
        block.merge, leaving = following, Block()
        self.fork(block, following, leaving)
        last = self.sequence(self.start(leaving, scope), scope, size)
        self.finish(last, scope, header.merge, exit_probability=0.5)
        return self.start(following, scope)

    def loop_body(self, header, scope, size, guard):
        body = Block()
        onward = header.continue_target
        inner = Scope(header.merge, in_continue=scope.in_continue, loop_depth=header.loop_depth)
        if size == 0 and guard != "body" and self.rng.random() < 0.5:
            body = onward
        if guard == "header":
            header.guards = header
            self.fork(header, body, header.merge)
        elif guard == "latch" and body is not onward and self.rng.random() < 0.3:
            self.fork(header, body, self.rng.choice((header.merge, onward)))
        else:
            self.end(header, Op.Branch, body)
        if body is onward:
            return

        block = self.start(body, inner)
        if guard == "body":
            before, leaving, size = self.split(size, 3) if self.rng.random() < 0.5 else (0, 0, size)
            block = self.body_guard(self.sequence(block, inner, before), header, inner, leaving)
        inner = replace(inner, continue_target=onward)
        self.finish(self.sequence(block, inner, size), inner, onward, exit_probability=0.1)

    def loop(self, block, scope, size):
        header = self.loop_header(block, scope)
        tail = Scope(in_continue=True, loop_depth=header.loop_depth)
        tail_size = self.rng.randint(0, size) if self.sometimes("continue-construct", 0.4) else 0
        if size == 0 and self.sometimes("single-block-loop", 0.4):
            guard = "latch"
            header.continue_target = latch = header
        else:
            guard = self.rng.choice(("header", "body", "body", "latch"))
            self.loop_body(header, scope, size - tail_size, guard)
            latch = self.sequence(self.start(header.continue_target, tail), tail, tail_size)

        header.latch = latch
        if guard == "latch":
            latch.guards = header
        if guard == "latch" or self.rng.random() < 0.15:
            self.fork(latch, header, header.merge)
        else:
            self.end(latch, Op.Branch, header)
        return self.start(header.merge, scope)


def _tree(blocks, sources_of):
    """Maps each block to the nearest common ancestor of its sources that are listed earlier."""
    position = {block: index for index, block in enumerate(blocks)}
    parents = {blocks[0]: None}
    for block in blocks[1:]:
        sources = [source for source in sources_of(block) if source in parents]
        if not sources:
            continue
        ancestor = sources[0]
        for other in sources[1:]:
            while other is not ancestor:
                if position[other] > position[ancestor]:
                    other = parents[other]
                else:
                    ancestor = parents[ancestor]
        parents[block] = ancestor
    return parents


def dominators(blocks):
    """The immediate dominator of each reachable block."""
    return _tree(blocks, lambda block: block.predecessors)


def structural_dominators(blocks):
    """The same, were there edges from each header to its merge and its continue target."""
    headers = {block: [] for block in blocks}
    for block in blocks:
        for target in filter(None, (block.merge, block.continue_target)):
            headers[target].append(block)
    return _tree(blocks, lambda block: block.predecessors + headers[block])
