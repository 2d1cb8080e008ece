"""The executor gives known values for what Microsoft's compiler writes, and the harness refuses
what Microsoft's validator does. Nothing here depends on burin."""

import tempfile
import unittest
from pathlib import Path

from paths import HERE

# isort: split
import values
from dxc import DIGEST, Dxc, DxcError
from executor import Run, ShaderError, execute

SMALLEST = "[numthreads(1, 1, 1)] void main() {}"
MISALIGNED = """RWByteAddressBuffer b;
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { b.Store(2 * i, i); }"""
DIVERGENT_BARRIERS = """RWByteAddressBuffer b;
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
    if (i) { GroupMemoryBarrierWithGroupSync(); b.Store(0, 1); }
    else { b.Store(4, 1); DeviceMemoryBarrierWithGroupSync(); }
}"""


def place(bound, _groups):
    """A binding is a register of every class, and a set is a space."""
    keys = {key: key.split(".") for key in bound}
    return {f"{c}{at}.{space}": bound[key] for key, (space, at) in keys.items() for c in "tubs"}


class Calibration(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.dxc = cls.enterClassContext(Dxc(cls.folder))

    def check_case(self, case):
        self.assertTrue(values.has_values(case))
        for profile in case.directive("PROFILES", "cs_6_0 cs_6_6").split():
            container = self.dxc.compile(profile, case.text)
            values.check_values(self, case, container, place, optimises=profile.endswith("6"))

    def test_undefined_behaviour_is_a_fault(self):
        for source, message in ((MISALIGNED, "at address 2"), (DIVERGENT_BARRIERS, "barriers")):
            container = self.dxc.compile("cs_6_0", source)
            with self.assertRaisesRegex(ShaderError, message):
                execute(self.folder, container, [Run({}, (1, 1, 1))])

    def test_the_validator_checks_the_digest_and_the_parts(self):
        container = bytearray(self.dxc.compile("cs_6_0", SMALLEST))
        self.dxc.validate(container)
        container[DIGEST.start] ^= 1
        with self.assertRaisesRegex(DxcError, "digest"):
            self.dxc.validate(container)
        container[container.index(b"SFI0") + 8] ^= 1
        with self.assertRaisesRegex(DxcError, "Feature Info"):
            self.dxc.validate(container)


values.add_tests(Calibration, HERE / "calibration")

if __name__ == "__main__":
    unittest.main()
