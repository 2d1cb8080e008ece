"""Random modules, given debug info, keep their code and tell a debugger nothing false.

By hand, SEEDS=FIRST:END tries more of them."""

import contextlib
import itertools
import os
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "random"))

import check
import generate
import spirv
import swizzles
import tools
from annotate import annotate
from debugger import Debugger, untruths
from evaluate import OutsideSubsetError
from spirv import Op

SIZE = 14
INPUTS = 2
FAILURES_SHOWN = 10
DONT_INLINE = 2
# A phi or an initialiser has no line to give the copy or store that it becomes.
MAY_BE_NOWHERE = {Op.CopyObject, Op.Store, *range(Op.Branch, Op.Unreachable + 1)}
PREPARED = "--passes=inline,globals-to-locals,split-vars,vars-to-ssa"


def seeds(count):
    return range(*map(int, os.environ.get("SEEDS", f"0:{count}").split(":")))


def check_places(debugger, originals):
    """Each line is in its own function, which the line that it is inlined at calls."""
    for place in debugger.places():
        if place.line is None or place.function is None:
            if place.op not in MAY_BE_NOWHERE:
                raise AssertionError(f"{place} has lost its line or scope")
            continue
        line, function = place.line, place.function
        for call, caller in [*place.inlined_at, (None, None)]:
            if originals[line].function != function or (
                call and originals[call].callee != function
            ):
                raise AssertionError(f"{place} has the wrong scope")
            line, function = call, caller


class Modules:
    def __init__(self, directory, chosen, edit):
        shutil.rmtree(directory, ignore_errors=True)
        self.directory = directory
        self.sources = directory / "in"
        self.originals, self.truths, self.accepted = {}, {}, set()
        self.known = self.defined = 0
        for kind in ("plain", "debug"):
            (self.sources / kind).mkdir(parents=True)
        for seed in chosen:
            plain = edit(generate.generate(seed, SIZE))
            debug = annotate(plain)
            (self.sources / f"plain/{seed}.spv").write_bytes(plain)
            (self.sources / f"debug/{seed}.spv").write_bytes(debug)
            debugger = Debugger(debug, reads_memory=True)
            self.originals[seed] = {each.line: each for each in debugger.places()}
            self.truths[seed] = self.stops(seed, debugger)

    @staticmethod
    def stops(seed, debugger):
        sources = generate.inputs(seed, INPUTS)
        return [debugger.stops(source, check.INITIAL_RESULT) for source in sources]

    def compare(self, found, expected):
        """A store may have gone, but those that are left come in the same order."""
        remaining = iter(expected)
        for stop in found:
            faults = "it never stops there"
            for truth in (each for each in remaining if each[:3] == stop[:3]):
                faults = untruths(stop, truth)
                if not faults:
                    break
            if faults:
                raise AssertionError(f"at {stop[:3]}: {faults}")
            for key, parts in truth.variables.items():
                self.defined += len(parts)
                self.known += len(parts.keys() & stop.variables.get(key, {}).keys())

    def judge(self, seed, outputs, stripped):
        output = outputs / f"debug/{seed}.spv"
        plain, debug = (code_of(stripped / kind / output.name) for kind in ("plain", "debug"))
        if plain != debug:
            raise AssertionError("the code differs")
        binary = output.read_bytes()
        if binary not in self.accepted:
            tools.validate(output)
            # Some lowerings make types and operations that the evaluator lacks.
            with contextlib.suppress(OutsideSubsetError):
                debugger = Debugger(binary, reads_memory=False)
                check_places(debugger, self.originals[seed])
                for pair in zip(self.stops(seed, debugger), self.truths[seed], strict=True):
                    self.compare(*pair)
            self.accepted.add(binary)

    def failures(self, flags):
        outputs, stripped = self.directory / "out", self.directory / "stripped"
        tools.optimise(flags, self.sources, outputs)
        tools.optimise("--passes=strip-debug", outputs, stripped)
        for seed in self.truths:
            try:
                self.judge(seed, outputs, stripped)
            except AssertionError as error:
                yield f"seed {seed}, {flags}: {error}"


def code_of(path):
    """All but the extension that debug info needs."""
    return [each for each in spirv.instructions(path.read_bytes()) if each[0] != Op.Extension]


def keep_outer_calls(binary):
    """Forbids inlining what the entry point itself calls."""
    instructions = list(spirv.instructions(binary))
    entry = next(operands[1] for op, operands in instructions if op == Op.EntryPoint)
    function, callees = None, set()
    for op, operands in instructions:
        function = operands[1] if op == Op.Function else function
        if op == Op.FunctionCall and function == entry:
            callees.add(operands[2])
    words = list(spirv.to_words(binary)[: spirv.HEADER_WORDS])
    for op, operands in instructions:
        if op == Op.Function and operands[1] in callees:
            operands = (*operands[:2], DONT_INLINE, operands[3])
        words += spirv.encode(op, *operands)
    return spirv.to_bytes(words)


class Stepping(unittest.TestCase):
    def survive(self, count, flag_lists, edit=bytes):
        """Returns the share of the source's defined scalars that a debugger is told of."""
        # Left in place after a failure, for whoever looks into it.
        modules = Modules(Path("stepping").resolve() / self._testMethodName, seeds(count), edit)
        failures = [failure for flags in flag_lists for failure in modules.failures(flags)]
        if failures:
            self.fail("\n".join([f"{len(failures)} failures:", *failures[:FAILURES_SHOWN]]))
        shutil.rmtree(modules.directory)
        return modules.known / modules.defined

    def test_optimised(self):
        self.assertGreater(self.survive(40, ["-O", "-Os"]), 0.5)

    def test_variants(self):
        self.assertGreater(self.survive(20, ["--freeze"]), 0.5)

    def test_phis_that_are_split(self):
        self.survive(8, [f"{PREPARED},scalarize-phis"])

    def test_vectors_that_are_built_part_by_part(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        source, module, numbers = folder / "a.comp", folder / "a.spv", itertools.count()

        def instead(_):
            source.write_text(swizzles.shader(next(numbers)))
            tools.run("GLSLANG", "--target-env", "vulkan1.1", source, "-o", module)
            return module.read_bytes()

        self.assertGreater(self.survive(30, ["-O", f"{PREPARED},dce"], instead), 0.5)

    def test_code_that_is_already_inlined(self):
        self.survive(20, ["--passes=inline,inline(all),vars-to-ssa"], keep_outer_calls)

    def test_each_pass_after_promotion(self):
        names = [name for name in tools.pass_names() if not name.startswith("strip-")]
        self.survive(3, [f"{PREPARED},{name}" for name in names])


if __name__ == "__main__":
    unittest.main()
