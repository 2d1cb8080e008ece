"""Random modules stay valid and compute the same through every pass. soak.py runs more of them."""

import shutil
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import check
import driver
import generate
import tools

FAILURES_SHOWN = 3
# Debian 12's lavapipe rejects or miscompiles these.
BEYOND_LAVAPIPE = (
    *("same-target", "shared-tail", "short-circuit", "conditional-fallthrough", "merge-exit"),
    *("wide-selector", "dead-code", "dead-uses", "stray-block"),
)


class RandomModules(unittest.TestCase):
    def assert_survives(self, seeds, size, flag_lists):
        # Left in place after a failure, for whoever looks into it.
        directory = Path("modules").resolve() / self._testMethodName
        shutil.rmtree(directory, ignore_errors=True)
        batch = check.Batch(directory, seeds, size)
        failures = [failure for flags in flag_lists for failure in batch.check(flags)]
        if failures:
            shown = "\n\n".join(map(str, failures[:FAILURES_SHOWN]))
            self.fail(f"{len(failures)} failures with --size {size}, among them:\n\n{shown}")
        shutil.rmtree(directory)

    def test_small_modules(self):
        self.assert_survives(range(120), 6, tools.LEVELS)

    def test_large_modules(self):
        self.assert_survives(range(1000, 1060), 30, tools.LEVELS)

    def test_each_pass_alone(self):
        flag_lists = check.single_passes()
        self.assertTrue(flag_lists)
        self.assert_survives(range(2000, 2030), 12, flag_lists)

    def test_passes_in_any_order(self):
        self.assert_survives(range(3000, 3020), 12, check.pass_orders(0, 12))

    def test_text_round_trip(self):
        self.assert_survives(range(4000, 4050), 16, [check.THROUGH_TEXT])

    def test_evaluator_agrees_with_lavapipe(self):
        jobs, expected = [], []
        for seed in range(5000, 5040):
            binary = generate.generate(seed, 10, without=BEYOND_LAVAPIPE)
            source = generate.inputs(seed, 1)[0]
            jobs.append(driver.Job(binary, source, list(check.INITIAL_RESULT)))
            expected.append(check.results(seed, binary)[0])
        found = [words[: generate.RESULT_WORDS] for words in driver.run(jobs)]
        self.assertEqual(found, expected)


if __name__ == "__main__":
    unittest.main()
