"""In WebAssembly, with another compiler, C library and size of pointer, -O gives the same bytes."""

import shutil
import unittest

import adopting
import tools
from adopting import BUILD, HERE, PROGRAM, ROOT, run


class Wasi(adopting.Case):
    def gather_modules(self):
        """The feature modules, and shaders that have much to fold."""
        folder = self.folder / "modules"
        shutil.copytree(ROOT / "tests/modules/binary", folder)
        for source in (ROOT / "tests/run/shaders").glob("*.comp"):
            output = folder / f"run-{source.name}.spv"
            tools.run("GLSLANG", "--target-env", "vulkan1.2", source, "-o", output)
        return folder, sorted(path.name for path in folder.iterdir())

    def test_same_bytes(self):
        # The test npm/build has cross-built the library.
        prefix = self.folder / "prefix"
        run("cmake", "--install", BUILD / "npm/wasm", "--prefix", prefix)
        program = self.folder / "optimise.wasm"
        library = [f"-I{prefix}/include", prefix / "lib/libburin.a", "-Wl,-z,stack-size=1048576"]
        run("clang-14", "--target=wasm32-wasi", "-Wl,--lto-O0", PROGRAM, *library, "-o", program)

        folder, names = self.gather_modules()
        tools.optimise("-O", folder, self.folder / "native")
        found = run("node", "--no-warnings", HERE / "run_wasi.mjs", program, *names, cwd=folder)
        self.assertGreater(len(names), 50)
        for name in names:
            wanted = (self.folder / "native" / name).read_bytes()
            self.assertEqual(found[: len(wanted)], wanted, name)
            found = found[len(wanted) :]
        self.assertEqual(found, b"")


if __name__ == "__main__":
    unittest.main()
