"""Numbers in flags mean what they mean to spirv-opt."""

import random
import re
import unittest

import drop_in
from drop_in import THEIRS, listing, module

FLAG = "--set-spec-const-default-value"
INT, UINT, FLOAT, BOOL, HALF, DOUBLE, LONG, SHORT = 0, 1, 2, 3, 4, 5, 6, 8

TAKEN = {
    INT: "010 -010 +010 0 -0 00 0x10 0X1f -0x10 0xffffffff 2147483647 -2147483648",
    UINT: "+5 037777777777 4294967295 +0xff",
    FLOAT: "0x1.8p1 -0x1.8p+1 0x.8p1 0x18p-3 0x1.fffffffp0 0x1p-149 0x1.8p-149 -0x1p-200 0x0p0 "
    "0x1p+128 -0x1p+128 0x1.8p+128 0x1p200 1. .5 -.5 1.e1 1E1 010 1e-50 1e-40 +1 -0 0.1",
    BOOL: "true",
    HALF: "0.1 0.7 -0.7 65520 1e-7 1e-10 0.99999999 0x1.fffp0 0x1p16",
    DOUBLE: "0.1 0x1.8p1 0x1.123456789abcdefp-3 1e-320 0x1p-1074",
    LONG: "0777777777777 0xffffffffffffffff -9223372036854775808",
    SHORT: "0xffff -0100000 077777",
}
# spirv-opt leaves the old default for these, without a word.
NO_VALUES = {
    INT: "08 0x 16u 1.0 0b1 true +0xffffffff 020000000000 2147483648 --1",
    UINT: "-1 -0 4294967296",
    FLOAT: "0x10 0x1.8 0x1p 1e39 inf nan 0.5f 1e . +-1",
    BOOL: "1 TRUE",
    HALF: "65536",
    SHORT: "32768 0x10000",
}


def defaults(binary):
    return sorted(re.findall(r"%\w+ = OpSpecConstant(?!Op).*", listing(binary)))


class Numbers(drop_in.Case):
    def setUp(self):
        super().setUp()
        self.module = module("defaults.comp")

    def check(self, pairs):
        ours = defaults(self.optimised(self.module, FLAG, pairs))
        self.assertEqual(ours, defaults(self.optimised(self.module, FLAG, pairs, program=THEIRS)))
        self.assertNotEqual(ours, defaults(self.module))

    def test_values(self):
        for constant, values in TAKEN.items():
            for value in values.split():
                with self.subTest(constant=constant, value=value):
                    self.check(f"{constant}:{value}")

    def test_random_floats(self):
        dice = random.Random(1)
        for _ in range(20):
            decimal = [f"{dice.uniform(-9, 9):.12f}e{dice.randint(-7, 3)}" for _ in range(3)]
            binary = [f"0x1.{dice.getrandbits(60):015x}p{dice.randint(-26, 15)}" for _ in range(3)]
            for half, single, double in (decimal, binary):
                pairs = f"{HALF}:{half} {FLOAT}:{single} {DOUBLE}:{double}"
                with self.subTest(pairs):
                    self.check(pairs)

    def test_ids(self):
        for pairs in ("010:1", "0x8:1", "+8:1", "0:1\f1:2\v"):
            with self.subTest(pairs):
                self.check(pairs)

    def test_what_spirv_opt_cannot_read_is_an_error(self):
        for constant, values in NO_VALUES.items():
            for pair in (f"{constant}:{value}" for value in values.split()):
                with self.subTest(pair):
                    theirs = self.optimised(self.module, FLAG, pair, program=THEIRS)
                    self.assertEqual(defaults(theirs), defaults(self.module))
                    done = self.call(FLAG, pair, "-o", "-", stdin=self.module)
                    self.assertEqual((done.returncode, done.stdout), (1, b""))
                    self.assertIn(b"is no value", done.stderr)

    def test_flags_are_taken_or_refused_alike(self):
        values = {
            FLAG: ["08:1", "0:1 0:2", "8:1 010:2", "4294967296:1"],
            "--scalar-replacement": ["", "010", "0x10", "-1", "1.5"],
            "--loop-unroll-partial": ["0", "2x", "0x2", "-1"],
            "--loop-fission": ["0", "x", "200"],
            "--loop-fusion": ["0", "2"],
            "--loop-peeling-threshold": ["0", "2"],
            "--max-id-bound": ["10", "4194303", "0x400000", "-1"],
        }
        for flag in (f"{name}={value}" for name in values for value in values[name]):
            with self.subTest(flag):
                ours = self.call(flag, "-o", "-", stdin=self.module)
                theirs = self.call(flag, "-o", "-", stdin=self.module, program=THEIRS)
                self.assertEqual(ours.returncode, theirs.returncode)

    def test_descriptor_sets_are_decimal(self):
        switched = self.optimised(self.module, "--switch-descriptorset=00:010")
        self.assertIn("DescriptorSet 10", listing(switched))
        done = self.call("--switch-descriptorset=0:0x1", "-o", "-", stdin=self.module)
        self.assertEqual(done.returncode, 1)

    def test_the_output_does_not_replace_the_flags(self):
        flags = self.folder / "flags.txt"
        flags.write_text("-O\n")
        done = self.call("-Oconfig=flags.txt", "-o", "flags.txt", stdin=self.module)
        self.assertEqual((done.returncode, flags.read_text()), (1, "-O\n"))


if __name__ == "__main__":
    unittest.main()
