"""Output and memory follow the size of the input, and -Os never adds to it."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import growing
import spirv
import tools

SIZE = 400


class Growth(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def compile(self, glsl):
        tools.run("GLSLANG", "-V", self.write("in.vert", glsl), "-o", self.folder / "in.spv")
        return self.folder / "in.spv"

    def convert(self, source, *arguments, name="out.spv"):
        tools.run("BURIN", *arguments, source, "-o", self.folder / name)
        return self.folder / name

    def assert_fits(self, source, megabytes, steps):
        command = [os.environ["CONFINED"], str(megabytes), source, *steps]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True)
        self.assertEqual(done.stdout.split(), ["ok"] * len(steps))

    def assert_same(self, first, second):
        self.assertRegex(tools.run("BURIN", "verify", first, second).decode(), "^same")


class VariablesAndEdges(Growth):
    def test_output_and_memory(self):
        for shape in growing.SHADERS:
            with self.subTest(shape.__name__):
                source = self.compile(shape(SIZE))
                size = source.stat().st_size
                self.assertLess(self.convert(source, "opt").stat().st_size, 3 * size)
                self.assertLess(self.convert(source, "opt", "-Os").stat().st_size, size)
                for target in ("scalar", "vec4"):
                    lowered = self.convert(source, "lower", f"--target={target}", name="out.birb")
                    self.assertLess(lowered.stat().st_size, 3 * size)
                container = self.convert(source, "translate", "--to=dxil", name="out.dxil")
                self.assertLess(container.stat().st_size, 3 * size)
                self.assert_fits(source, 16, ["-O", "-Os", "link", "scalar", "dxil"])
                self.assert_fits(source, 48, ["portable", "vec4"])

    def test_what_stays_in_memory_computes_the_same(self):
        for shape in (growing.continues, growing.falling_cases, growing.returns, growing.else_ifs):
            with self.subTest(shape.__name__):
                source = self.compile(shape(150))
                tools.validate(self.convert(source, "opt"))
                self.assert_same(source, self.folder / "out.spv")

    def test_cheap_variables_are_promoted_beside_dear_ones(self):
        glsl = growing.cases(SIZE).removesuffix("}")
        source = self.compile(
            glsl + "uint sum = 0u; while (sum < d[1]) sum += d[sum]; d[1] = sum; }"
        )
        text = self.convert(source, "opt", name="out.bir").read_text()
        self.assertEqual(len(re.findall(r"= var$", text, re.MULTILINE)), SIZE)

    def test_a_modest_shader_is_promoted_in_full(self):
        for shape in (growing.cases, growing.dispatch_loop, growing.nested_loops):
            text = self.convert(self.compile(shape(40)), "opt", name="out.bir").read_text()
            self.assertNotRegex(text, r"(?m)= var$")

    def test_an_aggregate_that_has_been_promoted(self):
        source = self.convert(self.compile(growing.one_array_and_breaks(SIZE)), "opt")
        for target in ("scalar", "vec4"):
            lowered = self.convert(source, "lower", f"--target={target}", name="out.birb")
            self.assertLess(lowered.stat().st_size, 3 * source.stat().st_size)
            self.assert_same(source, lowered)

    def test_values_that_are_used_far_out_of_scope(self):
        text = self.write("in.bir", growing.exported_values(200, 100))
        source = self.convert(text, "opt", "--passes=", name="in.spv")
        self.assert_fits(source, 2, ["load"])
        for flag in ("--passes=", "-O"):
            tools.validate(self.convert(source, "opt", flag))
            self.assertLess((self.folder / "out.spv").stat().st_size, 2 * source.stat().st_size)
            self.assert_same(text, self.folder / "out.spv")


class EntryPoints(Growth):
    def test_initialisers(self):
        for text in (
            growing.entry_points(SIZE, "1.3"),
            growing.entry_points(SIZE, shared=True),
            growing.entry_points_with_a_helper(60),
        ):
            source = self.convert(self.write("in.bir", text), "opt", "--passes=", name="in.spv")
            lowered = self.convert(source, "opt", "--passes=lower-initializers")
            tools.validate(lowered)
            self.assertNotRegex(tools.disassemble(lowered), r"OpVariable \S+ \w+ %")
            self.assertLess(lowered.stat().st_size, 3 * source.stat().st_size)
            self.assert_same(source, lowered)

    def test_each_initialises_only_its_own_scratch_memory(self):
        passes = "--passes=explicit-layout,lower-explicit-io(modes=private)"
        text = growing.entry_points(50, "1.3")
        text = re.sub(r"(  %own = load (@own\d+)\n)", r"\1  store \2, %x\n", text)
        source = self.write("in.bir", text)
        lowered = self.convert(source, "opt", passes, name="out.bir")
        self.assertEqual(lowered.read_text().count("store_scratch"), 2 * 50)
        self.assert_same(source, lowered)

    def test_each_is_verified_with_all_that_it_uses(self):
        text = growing.entry_points(20)
        source = self.write("in.bir", text)
        for old, new, name in (
            ("= var 17\n", "= var 18\n", "main17"),
            ("@main5, LocalSize(2", "@main5, LocalSize(3", "main5"),
            ("%own, @step9\n", "%own, 3\n", "main9"),
            ('"main12"', '"other"', "main12"),
        ):
            with self.subTest(new):
                other = self.write("other.bir", text.replace(old, new))
                command = [tools.path_of("BURIN"), "verify", source, other]
                done = subprocess.run(command, capture_output=True, text=True, check=False)
                self.assertIn(f"different: in '{name}'", done.stdout + done.stderr)


class NoLarger(Growth):
    def assemble(self, text):
        source = self.write("in.spvasm", text)
        tools.run("SPIRV_AS", "--target-env", "vulkan1.1", source, "-o", self.folder / "in.spv")
        return self.folder / "in.spv"

    def test_the_library(self):
        source = self.assemble(growing.grouped_decorations(50))
        size = source.stat().st_size
        self.assertGreater(self.convert(source, "opt").stat().st_size, size)
        command = [os.environ["CONFINED"], "1", source, "shrink"]
        self.assertEqual(subprocess.check_output(command, text=True).split(), [str(size)] * 2)

    def drop_in(self, source, *flags):
        subprocess.run(
            [os.environ["DROP_IN"], *flags, source, "-o", self.folder / "out.spv"], check=True
        )
        return self.folder / "out.spv"

    def both(self, source, *flags):
        """What the command gives, and then the drop-in."""
        yield self.convert(source, "opt", "-Os", *flags)
        yield self.drop_in(
            source, "-Os", *(flag.replace("freeze", "freeze-spec-const") for flag in flags)
        )

    def test_options_that_change_nothing(self):
        source = self.assemble(growing.grouped_decorations(50))
        for flags in ([], ["--freeze"], ["--strip-debug"]):
            for output in self.both(source, *flags):
                self.assertEqual(output.read_bytes(), source.read_bytes())

    def test_either_byte_order(self):
        source = self.assemble(growing.grouped_decorations(50))
        native = source.read_bytes()
        source.write_bytes(spirv.to_bytes(spirv.to_words(native), ">"))
        self.assertEqual(self.convert(source, "opt", "-Os").read_bytes(), native)

    def test_what_was_asked_for_is_still_done(self):
        for debug in ('OpName %main "entry"', 'OpName %start "entry"'):
            source = self.assemble(growing.grouped_decorations(50, debug))
            for output in self.both(source, "--strip-debug"):
                tools.validate(output)
                self.assertNotIn(b"entry", output.read_bytes())
        text = growing.grouped_decorations(
            50, "OpDecorate %k SpecId 0", "%k = OpSpecConstant %float 2"
        )
        for output in self.both(self.assemble(text.replace("%v0 %v0", "%v0 %k")), "--freeze"):
            self.assertNotIn("SpecId", tools.disassemble(output))

    def test_the_drop_in_inlines_less_if_it_must(self):
        body = growing.each("d[d[@]] += x;", 20)
        calls = growing.each("f(@u);", 20)
        source = self.compile(f"{growing.HEAD}void f(uint x) {{{body}}} void main() {{{calls}}}")
        self.assertLess(self.drop_in(source, "-Os").stat().st_size, source.stat().st_size)
        self.assert_same(source, self.folder / "out.spv")

    def test_the_passes_alone_shrink_what_has_many_edges(self):
        for shape in (growing.cases, growing.returns, growing.returns_at_each_depth):
            for size in (10, 30, 100):
                with self.subTest(shape=shape.__name__, size=size):
                    source = self.compile(shape(size))
                    text = self.convert(source, "opt", "-Os", name="out.bir")
                    written = self.convert(text, "opt", "--passes=")
                    self.assertLess(written.stat().st_size, source.stat().st_size)


if __name__ == "__main__":
    unittest.main()
