"""The contents of the .deb, unpacked outside the checkout and used as their user would."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import adopting
import tools
from adopting import BUILD, PROGRAM, ROOT, SHADER, optimised, run


def files_below(folder):
    """Without the folders, since the library's has the architecture in it only below /usr."""
    return sorted(path.name for path in folder.rglob("*") if not path.is_dir())


class Package(adopting.Case):
    @classmethod
    def setUpClass(cls):
        scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        # For make, CPack would first build everything, under the feet of the other tests.
        built = ["--config", BUILD / "CPackConfig.cmake", "-D", "CPACK_CMAKE_GENERATOR=Ninja"]
        run("cpack", *built, "-B", scratch, cwd=scratch)
        (cls.package,) = scratch.glob("burin_*.deb")
        run("dpkg-deb", "--extract", cls.package, scratch / "root")
        cls.prefix = scratch / "root/usr"
        cls.libraries = next(cls.prefix.rglob("libburin.so")).parent
        cls.burin = cls.prefix / "bin/burin"

    def test_install_gives_the_same_files(self):
        run("cmake", "--install", BUILD, "--prefix", self.folder)
        self.assertEqual(files_below(self.folder), files_below(self.prefix))
        self.assertEqual(
            run(self.folder / "bin/burin", "opt", SHADER, "-o", "-"), optimised(SHADER)
        )

    def test_package_names_what_it_needs(self):
        needs = run("dpkg-deb", "--field", self.package, "Depends").decode()
        self.assertEqual(re.findall(r"(lib[a-z]+)", needs), ["libc", "libjansson", "libpng"])

    def test_commands(self):
        self.assertEqual(run(self.burin, "opt", SHADER, "-o", "-"), optimised(SHADER))
        stripped = run(self.prefix / "bin/burin-spirv-opt", "--strip-debug", SHADER, "-o", "-")
        self.assertEqual(stripped, optimised(SHADER, "--passes=strip-debug"))

    def test_libraries_have_sonames_and_export_only_their_own(self):
        header = (self.prefix / "include/burin/spirv_opt.h").read_text()
        calls = set(re.findall(r"^\w[^(;]*?\b(spv[A-Z]\w+|burin_\w+)\(", header, re.MULTILINE))
        for name, wanted in (("burin", adopting.public_functions()), ("burin-spirv-opt", calls)):
            path = self.libraries / f"lib{name}.so"
            dynamic = run("readelf", "--dynamic", path).decode()
            self.assertIn(f"soname: [lib{name}.so.0]", dynamic)
            self.assertNotIn("PATH", dynamic)
            exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", path)
            self.assertEqual(set(exported.decode().split()), wanted)

    def test_each_header_stands_alone_in_c_and_cpp(self):
        headers = sorted((self.prefix / "include/burin").iterdir())
        self.assertEqual(files_below(ROOT / "include"), [path.name for path in headers])
        strict = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only"]
        run("cc", "-std=c11", *strict, "-xc", *headers)
        run("c++", "-std=c++11", *strict, "-xc++", *headers)
        after = ["-include", "spirv-tools/libspirv.h", self.prefix / "include/burin/spirv_opt.h"]
        run("cc", "-std=c11", *strict, *after)

    def test_pkg_config_serves_cpp_and_static_links(self):
        def flags(*options):
            path = str(self.libraries / "pkgconfig")
            return (
                run("pkg-config", *options, "--cflags", "--libs", PKG_CONFIG_PATH=path)
                .decode()
                .split()
            )

        program = self.folder / "optimise"
        for compiler, more in (
            (["c++", "-xc++"], flags("burin", "burin-spirv-opt")),
            (["cc", "-static"], flags("--static", "burin")),
        ):
            run(*compiler, PROGRAM, *more, "-o", program)
            self.assertEqual(
                run(program, SHADER, LD_LIBRARY_PATH=str(self.libraries)), optimised(SHADER)
            )

    def test_cmake_package_rebuilds_just_what_changed(self):
        source, build = self.build_consumer(f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assertIn(b"libburin.so.0", run("readelf", "--dynamic", build / "optimise"))
        outputs = [Path(path) for path in (build / "outputs.txt").read_text().split(";")]
        self.assertEqual([path.name for path in outputs], ["a shader.spv", "compiled.spv"])
        outputs += (build / "linked").iterdir()

        def rebuilt(*changed, flags=None):
            before = {path: path.stat().st_mtime_ns for path in outputs}
            if flags:
                run("cmake", f"-DSHADER_FLAGS={flags}", build)
            for path in changed:
                os.utime(path)
            run("cmake", "--build", build)
            return {path.name for path in outputs if path.stat().st_mtime_ns != before[path]}

        pair = {"pair.vert.spv", "pair.frag.spv"}
        self.assertEqual(rebuilt(), set())
        self.assertEqual(rebuilt(source / "a shader.spv"), {"a shader.spv"})
        self.assertEqual(rebuilt(source / "tint.frag"), {"compiled.spv"})
        self.assertEqual(rebuilt(source / "pair.frag.spv"), pair)
        self.assertEqual(rebuilt(source / "state.json"), pair)
        self.assertEqual(rebuilt(self.burin), {path.name for path in outputs})
        self.assertEqual(rebuilt(flags="--strip-debug"), {"a shader.spv", "compiled.spv"})
        self.assertEqual(outputs[0].read_bytes(), optimised(SHADER, "--strip-debug"))

    def test_cmake_function_refuses_to_overwrite(self):
        for name in ("a.spv", "b/a.spv"):
            (self.folder / name).parent.mkdir(exist_ok=True)
            shutil.copy(SHADER, self.folder / name)
        for arguments in ("SHADERS a.spv b/a.spv", "OUTPUT_DIRECTORY .. SHADERS a.spv"):
            (self.folder / "CMakeLists.txt").write_text(
                "cmake_minimum_required(VERSION 3.21)\nproject(clash C)\n"
                "find_package(burin REQUIRED)\n"
                f"add_custom_target(game)\nburin_add_shaders(game {arguments})\n"
            )
            with self.assertRaisesRegex(tools.ToolError, "would overwrite"):
                run(
                    "cmake", "-S.", "-Bbuild", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=self.folder
                )

    def test_layer_manifest_finds_its_library(self):
        (manifest,) = (self.prefix / "share/vulkan/explicit_layer.d").iterdir()
        library = manifest.parent / json.loads(manifest.read_text())["layer"]["library_path"]
        exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", library)
        self.assertEqual(exported, b"vkNegotiateLoaderLayerInterfaceVersion\n")

    def test_man_pages_hold_every_word_of_the_help(self):
        for name in ("burin", "burin-spirv-opt"):
            page = self.prefix / f"share/man/man1/{name}.1"
            command = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=500n", page]
            done = subprocess.run(command, capture_output=True, text=True, check=True)
            self.assertEqual(done.stderr, "")
            text = run(self.prefix / "bin" / name, "--help").decode()
            for command in re.findall(r"^  burin (\w+)", text, re.MULTILINE):
                text += run(self.burin, command, "--help").decode()
            missing = {word.strip(".") for word in text.split()} - {
                w.strip(".") for w in done.stdout.split()
            }
            self.assertEqual(missing - {"Usage:", "Flags:", "Examples:"}, set())

    def complete(self, *words):
        script = self.prefix / "share/bash-completion/completions" / words[0]
        function = "_" + words[0].replace("-", "_")
        call = f'COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); {function}; echo "${{COMPREPLY[@]}}"'
        return run("bash", "-c", f'source "$0"; {call}', script, *words).decode().split()

    def test_completion(self):
        self.assertEqual(self.complete("burin", "ver"), ["verify"])
        self.assertEqual(self.complete("burin", "opt", "--strip"), ["--strip-debug"])
        self.assertEqual(self.complete("burin", "verify", "--strip"), [])
        self.assertEqual(self.complete("burin", "opt", "--float", "="), ["exact"])
        self.assertEqual(self.complete("burin", "opt", "--emit=t"), ["--emit=text"])
        self.assertEqual(self.complete("burin", "opt", "--passes", "=", "cse,swe"), ["cse,sweep"])
        self.assertEqual(self.complete("burin", "opt", "sh"), [])
        self.assertEqual(self.complete("burin-spirv-opt", "--preserve-b"), ["--preserve-bindings"])

    def test_completion_offers_every_flag_of_the_help(self):
        commands = [word for word in self.complete("burin", "") if word[0] != "-"]
        offered = {flag for name in commands for flag in self.complete("burin", name, "--")}
        helps = "".join(run(self.burin, name, "--help").decode() for name in commands)
        self.assertEqual(set(re.findall(r"(?<![\w-])--[a-z-]+", helps)), offered - {"--help"})


if __name__ == "__main__":
    unittest.main()
