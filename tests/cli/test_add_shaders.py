"""burin_add_shaders with a base directory. tests/install has the rest of that function."""

import subprocess
import unittest
from pathlib import Path

from harness import BURIN, EXAMPLES, CommandTest, compile_glsl, example, files_under

PROJECT = f"""cmake_minimum_required(VERSION 3.21)
project(game NONE)
set(BURIN_EXECUTABLE "{BURIN}")
include("{EXAMPLES.parent}/cmake/burin-shaders.cmake")
add_custom_target(game ALL)
add_custom_command(OUTPUT art/made/a.spv
  COMMAND ${{CMAKE_COMMAND}} -E copy ${{CMAKE_SOURCE_DIR}}/in.spv art/made/a.spv)
"""


class BaseDirectory(CommandTest):
    def configure(self, arguments):
        for name in ("art/sky/a.spv", "art/a.spv", "artless/a.spv"):
            self.write(name, example())
        for name in ("art/mesh/m.vert", "art/mesh/m.frag", "art/m.frag"):
            self.write(f"{name}.spv", compile_glsl("#version 450\nvoid main() {}", name[-4:]))
        self.write("CMakeLists.txt", f"{PROJECT}burin_add_shaders(game {arguments})\n")
        done = subprocess.run(["cmake", "-S.", "-Bbuild"], capture_output=True, text=True)
        return done.returncode, " ".join(done.stderr.split())

    def built(self, arguments):
        self.assertEqual(self.configure(arguments), (0, ""))
        subprocess.run(["cmake", "--build", "build"], capture_output=True, check=True)
        return files_under("build/shaders")

    def test_folders_are_kept_for_sources_and_generated_files(self):
        names = self.built("BASE_DIRECTORY art SHADERS art/sky/a.spv art/a.spv art/made/a.spv")
        self.assertEqual(names, ["a.spv", "made/a.spv", "sky/a.spv"])
        self.assert_holds("build/shaders/sky/a.spv", self.optimised(example()))

    def test_linked_stages_under_an_absolute_base(self):
        stages = "art/mesh/m.vert.spv art/mesh/m.frag.spv"
        names = self.built(f'LINK BASE_DIRECTORY "{Path.cwd()}/art/" SHADERS {stages}')
        self.assertEqual(names, ["mesh/m.frag.spv", "mesh/m.vert.spv"])

    def test_mistakes(self):
        for arguments, expected in {
            "BASE_DIRECTORY art SHADERS artless/a.spv": "is not under BASE_DIRECTORY art",
            "LINK BASE_DIRECTORY art SHADERS art/mesh/m.vert.spv art/m.frag.spv": "in one folder",
        }.items():
            with self.subTest(arguments):
                status, said = self.configure(arguments)
                self.assertEqual(status, 1)
                self.assertIn(expected, said)


if __name__ == "__main__":
    unittest.main()
