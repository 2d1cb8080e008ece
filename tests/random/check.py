"""Puts generated modules through burin, and judges each output by spirv-val and by running it."""

import random
from dataclasses import dataclass
from pathlib import Path

import evaluate
import generate
import tools

INPUTS_PER_MODULE = 5
INITIAL_RESULT = range(generate.RESULT_WORDS)
# Stands where flags would, for `burin print` and then `burin opt --passes=`.
THROUGH_TEXT = "text"


@dataclass
class Failure:
    seed: int
    flags: str
    cause: str
    source: Path
    output: Path

    def __str__(self):
        size = self.source.stat().st_size
        return f"seed {self.seed}, {self.flags}: {self.source} ({size} bytes)\n{self.cause}"


def single_passes():
    return [f"--passes={name}" for name in tools.pass_names()]


def pass_orders(seed, count):
    rng, names = random.Random(seed), tools.pass_names()
    return ["--passes=" + ",".join(rng.choices(names, k=rng.randint(2, 14))) for _ in range(count)]


def results(seed, binary):
    module = evaluate.Module(binary)
    sources = generate.inputs(seed, INPUTS_PER_MODULE)
    return [module.run(source, INITIAL_RESULT) for source in sources]


class Batch:
    """Some seeds' modules in a directory, and what each of them computes."""

    def __init__(self, directory, seeds, size, without=()):
        self.directory = directory
        self.inputs = directory / "in"
        self.inputs.mkdir(parents=True)
        self.runs = 0
        self.expected = {}
        # Most passes leave most modules alone, and equal bytes need judging only once.
        self.accepted = set()
        for seed in seeds:
            binary = generate.generate(seed, size, without)
            self.source(seed).write_bytes(binary)
            tools.validate(self.source(seed))
            self.expected[seed] = results(seed, binary)
            if any(None in result for result in self.expected[seed]):
                raise AssertionError(f"the generator's seed {seed} computes an undefined value")

    def source(self, seed):
        return self.inputs / f"{seed}.spv"

    def compare(self, seed, binary):
        for index, (found, expected) in enumerate(
            zip(results(seed, binary), self.expected[seed], strict=True)
        ):
            if found != expected:
                raise AssertionError(f"wrong result for input {index}: {found}, not {expected}")

    def judge(self, seed, output):
        binary = output.read_bytes()
        if (seed, binary) in self.accepted:
            return
        tools.validate(output)
        try:
            self.compare(seed, binary)
        except evaluate.OutsideSubsetError:
            tools.run("BURIN", "verify", "--float=exact", self.source(seed), output)
        self.accepted.add((seed, binary))

    def judge_text(self, seed, output):
        direct = output.with_suffix(".direct")
        tools.through_text(self.source(seed), output)
        tools.optimise("--passes=", self.source(seed), direct)
        if output.read_bytes() != direct.read_bytes():
            raise AssertionError(f"{output} differs from {direct}")

    def check(self, flags):
        """Returns the failures, smallest module first."""
        self.runs += 1
        outputs = self.directory / f"out{self.runs}"
        outputs.mkdir()
        whole_run_error = None
        try:
            if flags != THROUGH_TEXT:
                tools.optimise(flags, self.inputs, outputs)
        except tools.ToolError as error:
            whole_run_error = error

        failures = []
        for seed in self.expected:
            output = outputs / self.source(seed).name
            try:
                if flags == THROUGH_TEXT:
                    self.judge_text(seed, output)
                    continue
                if not output.exists() and whole_run_error:
                    tools.optimise(flags, self.source(seed), output)
                self.judge(seed, output)
            except (AssertionError, evaluate.EvaluationError) as error:
                failures.append(Failure(seed, flags, str(error), self.source(seed), output))
        if whole_run_error and not failures:
            raise whole_run_error
        return sorted(failures, key=lambda failure: failure.source.stat().st_size)
