"""Variants that come to the same code have the same bytes, so that a build can share them."""

import itertools
import unittest

import drop_in
from drop_in import listing, module, tools


def variants():
    """Values by id. With no lights, none of the others matters."""
    for index, switches in enumerate(itertools.product(("false", "true"), repeat=4)):
        yield [*switches, 2 + index % 3, 0]


class Variants(drop_in.Case):
    def check(self, specialise):
        for environment in ("vulkan1.0", "vulkan1.2"):
            binary = module("variants.frag", "--target-env", environment)
            outputs = {specialise(binary, values) for values in variants()}
            self.assertEqual(len(outputs), 1, environment)
            self.assertIn("Sqrt", listing(outputs.pop()))
            self.assertIn("OpDot", listing(specialise(binary, ["true"] * 4 + [3, 2])))

    def test_the_drop_in(self):
        for flags in (["-O"], ["-Os"], ["-O", "--strip-debug", "--canonicalize-ids"]):

            def specialise(binary, values, flags=flags):
                pairs = " ".join(f"{id}:{value}" for id, value in enumerate(values))
                setting = f"--set-spec-const-default-value={pairs}"
                return self.optimised(binary, setting, "--freeze-spec-const", *flags)

            with self.subTest(flags):
                self.check(specialise)

    def test_the_command(self):
        # A module that is optimised first is what burin_specialize starts from.
        for first, flag in itertools.product(("--passes=", "-O"), ("-O", "-Os")):

            def specialise(binary, values, first=first, flag=flag):
                settings = [f"--set={id}={value}" for id, value in enumerate(values)]
                binary = tools.run("BURIN", "opt", first, "-", "-o", "-", stdin=binary)
                return tools.run("BURIN", "opt", flag, *settings, "-", "-o", "-", stdin=binary)

            with self.subTest(first=first, flag=flag):
                self.check(specialise)


if __name__ == "__main__":
    unittest.main()
