"""What Direct3D does differently from Vulkan is translated to valid DXIL with the right values.

values.py describes the cases in cases/. Their CHECK lines match DXC's disassembly."""

import shutil
import tempfile
import unittest
from pathlib import Path

from paths import HERE

# isort: split
import tools
import values
from dxc import Dxc
from translation import translate


class Traps(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.dxc = cls.enterClassContext(Dxc(cls.folder))
        shutil.copy(HERE / "words.glsl", cls.folder)

    def check_case(self, case):
        source, module, flags = case.build(self.folder)
        if message := case.directive("ERROR"):
            with self.assertRaisesRegex(tools.ToolError, f"(?s){message}.*\nexit 1 from"):
                translate(self.folder, module, flags)
            return
        translation = translate(self.folder, module, flags)
        self.dxc.validate(translation.container)
        has_patterns = case.directive("CHECK[-A-Z0-9]*")
        self.assertTrue(has_patterns or values.has_values(case), "the case checks nothing")
        if has_patterns:
            text = self.dxc.disassemble(translation.container)
            tools.run("FILECHECK", "--dump-input=never", source, stdin=text.encode())
        for optimises in (False, True) if values.has_values(case) else ():
            values.check_values(self, case, translation.container, translation.place, optimises)


values.add_tests(Traps, HERE / "cases")

if __name__ == "__main__":
    unittest.main()
