"""The library builds for Windows, and a program links either form of it. Nothing is run."""

import re
import unittest

import adopting
from adopting import PROGRAM, run

PREFIX = "x86_64-w64-mingw32-"


def describe(path):
    return run(f"{PREFIX}objdump", "-p", path).decode()


class MinGW(adopting.Case):
    def test_libraries(self):
        prefix = adopting.cross_build("mingw", self.folder, "-DCMAKE_BUILD_TYPE=None")
        dll = describe(prefix / "bin/libburin.dll")
        names = dll.partition("[Ordinal/Name Pointer] Table")[2].partition("\n\n")[0]
        self.assertEqual(set(re.findall(r"\] (\w+)", names)), adopting.public_functions())
        self.assertEqual(set(re.findall(r"DLL Name: (\S+)", dll)), {"KERNEL32.dll", "msvcrt.dll"})

        for library, imports in (("libburin.a", False), ("libburin.dll.a", True)):
            program = self.folder / "optimise.exe"
            run(
                f"{PREFIX}gcc",
                f"-I{prefix}/include",
                PROGRAM,
                prefix / "lib" / library,
                "-o",
                program,
            )
            self.assertEqual("libburin.dll" in describe(program), imports)


if __name__ == "__main__":
    unittest.main()
