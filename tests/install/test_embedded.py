"""How burin is compiled inside another project. Only the commands are looked at."""

import json
import re
import unittest

import adopting
from adopting import PROGRAM, ROOT, run

PROJECT = """cmake_minimum_required(VERSION 3.21)
project(game C)
{before}
add_subdirectory("{root}" burin)
add_executable(game "{program}")
target_link_libraries(game PRIVATE burin::burin)
"""


class Embedded(adopting.Case):
    def flags(self, *settings, before=""):
        """For burin's pass manager and for the project: the -O that counts, and whether NDEBUG."""
        text = PROJECT.format(before=before, root=ROOT, program=PROGRAM)
        (self.folder / "CMakeLists.txt").write_text(text)
        build = self.folder / "build"
        plain = ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_BUILD_TYPE=", "-DCMAKE_C_FLAGS="]
        run("cmake", "-S", self.folder, "-B", build, *plain, *settings)
        entries = json.loads((build / "compile_commands.json").read_text())

        def summary(name):
            (command,) = (each["command"] for each in entries if each["file"].endswith(name))
            levels = re.findall(r" (-O\w*)", command)
            return levels[-1] if levels else None, " -DNDEBUG" in command

        return summary("pipeline/manager.c"), summary("consumer/optimise.c")

    def test_no_build_type_optimises_burin_alone(self):
        wanted = (("-O2", True), (None, False))
        self.assertEqual(self.flags(), wanted)
        self.assertEqual(self.flags("-DCMAKE_C_FLAGS=-g -DMY-OPTION"), wanted)
        self.assertEqual(self.flags(before="add_compile_options($<$<CONFIG:Debug>:-O0>)"), wanted)
        cache = (self.folder / "build/CMakeCache.txt").read_text()
        self.assertIn("\nCMAKE_BUILD_TYPE:STRING=\n", cache)

    def test_a_build_type_is_followed(self):
        self.assertEqual(self.flags("-DCMAKE_BUILD_TYPE=Debug"), ((None, False), (None, False)))
        self.assertEqual(self.flags("-DCMAKE_BUILD_TYPE=MinSizeRel"), (("-Os", True),) * 2)

    def test_the_projects_own_level_is_used(self):
        wanted = (("-O1", True), ("-O1", False))
        self.assertEqual(self.flags("-DCMAKE_C_FLAGS=-g -O1"), wanted)
        for option in ("-O1", "$<$<COMPILE_LANGUAGE:C>:-O1>"):
            self.assertEqual(self.flags(before=f"add_compile_options({option})"), wanted)


if __name__ == "__main__":
    unittest.main()
