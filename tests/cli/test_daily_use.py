"""Several inputs, further passes, ids, C arrays, FILE:ENTRY, and --set over many modules."""

import json
import re
import subprocess
import unittest
from pathlib import Path

from harness import (
    LIT,
    CommandTest,
    assemble,
    compile_glsl,
    disassemble,
    example,
    files_under,
    words_of,
)

TWO_ENTRIES = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %red "red" %first
OpEntryPoint Fragment %other "a/b:c" %second
OpExecutionMode %red OriginUpperLeft
OpExecutionMode %other OriginUpperLeft
OpDecorate %first Location 0
OpDecorate %second Location 1
%void = OpTypeVoid
%function = OpTypeFunction %void
%float = OpTypeFloat 32
%pointer = OpTypePointer Output %float
%first = OpVariable %pointer Output
%second = OpVariable %pointer Output
%one = OpConstant %float 1
%red = OpFunction %void None %function
%1 = OpLabel
OpStore %first %one
OpReturn
OpFunctionEnd
%other = OpFunction %void None %function
%2 = OpLabel
OpStore %second %one
OpReturn
OpFunctionEnd
"""
KERNELS = """
OpCapability Shader
OpExtension "SPV_KHR_non_semantic_info"
%set = OpExtInstImport "NonSemantic.ClspvReflection.1"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %a "a"
OpEntryPoint GLCompute %b "b"
OpExecutionMode %a LocalSize 1 1 1
OpExecutionMode %b LocalSize 1 1 1
%a_name = OpString "a"
%b_name = OpString "b"
%void = OpTypeVoid
%function = OpTypeFunction %void
%uint = OpTypeInt 32 0
%one = OpConstant %uint 1
%a = OpFunction %void None %function
%1 = OpLabel
OpReturn
OpFunctionEnd
%b = OpFunction %void None %function
%2 = OpLabel
OpReturn
OpFunctionEnd
%a_kernel = OpExtInst %void %set Kernel %a %a_name
%3 = OpExtInst %void %set PropertyRequiredWorkgroupSize %a_kernel %one %one %one
%b_kernel = OpExtInst %void %set Kernel %b %b_name
%4 = OpExtInst %void %set PropertyRequiredWorkgroupSize %b_kernel %one %one %one
"""


def lit():
    return compile_glsl(LIT, "frag")


class SeveralInputs(CommandTest):
    def test_files_and_directories_go_into_one_directory(self):
        self.write("a/lit.spv", lit())
        self.write("tree/deep/x.spv", example())
        self.burin("opt", "in.spv", "a/lit.spv", "tree", "-o", "out")
        self.assertEqual(files_under("out"), ["deep/x.spv", "in.spv", "lit.spv"])
        self.assert_holds("out/lit.spv", self.optimised(lit()))

    def test_a_bad_file_fails_alone(self):
        self.write("notes.txt", "not a module")
        said = self.burin("opt", "notes.txt", "missing", "in.spv", "-o", "out", status=1).stderr
        self.assertIn("2 failed", said)
        self.assertEqual(files_under("out"), ["in.spv"])

    def test_clashes_write_nothing(self):
        self.write("a/in.spv", lit())
        self.assertIn("would both be", self.complaint("opt", "in.spv", "a/in.spv", "-o", "out"))
        self.assertIn("not a directory", self.complaint("opt", "in.spv", "a", "-o", "in.spv"))
        self.assertEqual(files_under("."), ["a/in.spv", "in.spv"])
        self.assert_holds("in.spv", example())


class FurtherPasses(CommandTest):
    def ran(self, *flags):
        table = self.burin("opt", "--time-passes", *flags, "in.spv", "-o", "out.spv").stderr
        return [line.split()[0] for line in table.splitlines()[2:-2]]

    def test_they_run_in_the_order_given(self):
        usual = self.ran("-O")
        self.assertEqual(self.ran("-O", "--passes=strip-debug"), [*usual, "strip-debug"])
        self.assertEqual(self.ran("--passes=strip-debug", "-O"), ["strip-debug", *usual])

    def test_constants_are_set_once_and_verify_follows(self):
        self.write("lit.spv", lit())
        for flags in (["-Os", "--passes=strip-debug"], ["--passes=strip-debug", "-O"]):
            done = self.burin("opt", *flags, "--set=LIGHTS=0", "--verify", "lit.spv", "-o", "-")
            self.assertIn("same", done.stderr)
            self.assertNotRegex(disassemble(done.stdout), "OpName|OpLoopMerge")


class CanonicalIds(CommandTest):
    def test_only_the_numbers_change(self):
        for level in ("-O", "-Os"):
            plain = self.optimised(example(), level)
            renumbered = self.optimised(example(), level, "--canonicalize-ids")
            disassemble(renumbered)
            self.assertNotEqual(renumbered, plain)
            self.assertEqual(self.text_of(renumbered), self.text_of(plain))

    def test_similar_modules_share_their_ids(self):
        def vector_id(source, *flags):
            module = self.optimised(compile_glsl(source, "frag"), *flags)
            words = words_of(module)
            return words[words.index(4 << 16 | 23) + 1]  # The id of the first OpTypeVector.

        longer = LIT.replace("main() {", "main() { if (gl_FrontFacing) discard;")
        flag = "--canonicalize-ids"
        self.assertNotEqual(vector_id(LIT), vector_id(longer))
        self.assertEqual(vector_id(LIT, flag), vector_id(longer, flag))

    def test_linked_stages(self):
        self.write("lit.spv", lit())
        self.burin("link", "lit.spv", "-o", "plain")
        self.burin("link", "--canonicalize-ids", "lit.spv", "-o", "out")
        plain, renumbered = (Path(name, "lit.spv").read_bytes() for name in ("plain", "out"))
        disassemble(renumbered)
        self.assertNotEqual(renumbered, plain)

    def test_ir_has_no_ids(self):
        self.assertIn("is IR", self.complaint("opt", "--canonicalize-ids", "in.spv", "-o", "a.bir"))


class CArrays(CommandTest):
    def dumped(self, headers, array):
        """The bytes of an array, as a compiled program sees them."""
        includes = "".join(f'#include "{name}"\n' for name in headers)
        main = f"int main(void) {{ return !fwrite({array}, sizeof {array}, 1, stdout); }}"
        self.write("dump.c", f"{includes}#include <stdio.h>\n{main}\n")
        subprocess.run(["cc", "-Wall", "-pedantic", "-Werror", "dump.c", "-o", "dump"], check=True)
        return subprocess.check_output(["./dump"])

    def test_a_directory_of_headers_compiles_together(self):
        for name in ("a.spv", "sky/a.spv", "2 é*.spv", "default"):
            self.write(f"shaders/{name}", example())
        self.write("shaders/sea/a.spv", lit())
        self.burin("opt", "--emit=c", "shaders", "-o", "out")
        headers = [f"out/{name}" for name in files_under("out")]
        self.assertIn("out/sea/a.spv.h", headers)
        self.assertEqual(self.dumped(headers, "sea_a_spv"), self.optimised(lit()))

    def test_names(self):
        def name(*words, **options):
            text = self.burin("opt", "--emit=c", *words, **options).stdout.decode()
            return re.search(r"uint32_t (\w+)\[", text or Path(words[-1]).read_text())[1]

        self.assertEqual(name("in.spv", "-o", "include/blur.comp.h"), "blur_comp_spv")
        self.assertEqual(name("in.spv", "-o", "-"), "in_spv")
        self.assertEqual(name("-", "-o", "-", stdin=example()), "shader_spv")
        self.assertEqual(name("--array-name=blur", "in.spv", "-o", "-"), "blur")

    def test_linked_stages(self):
        self.burin("link", "in.spv", "-o", "plain")
        self.burin("link", "--emit=c", "in.spv", "-o", "out")
        self.assert_holds("plain/in.spv", self.dumped(["out/in.spv.h"], "in_spv"))

    def test_it_never_replaces_the_module(self):
        self.assertIn("would replace", self.complaint("opt", "--emit=c", "in.spv", "-o", "in.spv"))


class EntryPoints(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("two.spv", assemble(TWO_ENTRIES))

    def entries(self, name):
        return re.findall(r'OpEntryPoint.*"(.*)"', disassemble(Path(name).read_bytes()))

    def test_outputs_hold_only_that_one(self):
        for level in ("-O", "-Os", "--passes="):
            self.burin("opt", level, "two.spv:red", "two.spv:a/b:c", "-o", "out")
            self.assertEqual(self.entries("out/two.red.spv"), ["red"])
            self.assertEqual(self.entries("out/two.a_b_c.spv"), ["a/b:c"])

    def test_reflection_of_other_kernels_goes_with_them(self):
        self.write("kernels.spv", assemble(KERNELS))
        text = disassemble(self.burin("opt", "kernels.spv:b", "-o", "-").stdout)
        kept = re.findall(r"OpExtInst %void %\w+ (\w+)", text)
        self.assertEqual(kept, ["Kernel", "PropertyRequiredWorkgroupSize"])

    def test_every_command_takes_it(self):
        self.write("list.json", "[{}]")
        self.burin("lower", "--target=portable", "two.spv:red", "-o", "red.spv")
        self.assertEqual(self.entries("red.spv"), ["red"])
        self.assertNotIn(b"a/b:c", self.burin("print", "two.spv:red").stdout)
        self.assertNotIn(b"a/b:c", self.burin("report", "two.spv:red", "-o", "-").stdout)
        self.assertEqual(
            self.burin("run", "two.spv:red").stdout, self.burin("run", "red.spv").stdout
        )
        self.burin("verify", "two.spv:red", "red.spv")
        counts = json.loads(self.burin("stats", "--json", "two.spv", "two.spv:red").stdout)
        self.assertEqual(counts["before"]["operations"], 2 * counts["after"]["operations"])
        self.burin("variants", "two.spv:red", "list.json", "-o", "out")
        (name,) = json.loads(Path("out/two.red.index.json").read_text())["files"]
        self.assertEqual(self.entries(f"out/{name}"), ["red"])

    def test_mistakes(self):
        self.assertIn("the module has red, a/b:c", self.complaint("print", "two.spv:main"))
        for command in ("opt", "report"):
            self.assertIn("would replace", self.complaint(command, "two.spv:red", "-o", "two.spv"))
        self.assert_holds("two.spv", assemble(TWO_ENTRIES))


class ManyModules(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("shaders/plain.spv", example())
        self.write("shaders/z/lit.spv", lit())
        self.write("shaders/notes.txt", "not a module")

    def test_set_applies_where_the_constant_is(self):
        self.burin("opt", "--set=LIGHTS=3", "shaders", "-o", "out")
        self.assert_holds("out/plain.spv", self.optimised(example()))
        self.assert_holds("out/z/lit.spv", self.optimised(lit(), "--set=LIGHTS=3"))

    def test_a_constant_that_none_has_writes_nothing(self):
        said = self.complaint("opt", "--set=LIGHTS=3", "--set=LIHGTS=3", "shaders", "-o", "out")
        self.assertIn("no module has the specialisation constant 'LIHGTS'", said)
        self.assertFalse(Path("out").exists())

    def test_a_wrong_value_fails_the_modules_that_have_it(self):
        self.burin("opt", "--set=LIGHTS=half", "shaders", "-o", "out", status=1)
        self.assertEqual(files_under("out"), ["plain.spv"])

    def test_verify_with_set(self):
        self.burin("opt", "--set=LIGHTS=3", "--strip-debug", "shaders", "-o", "out")
        for pair in (["shaders/z/lit.spv", "out/z/lit.spv"], ["shaders", "out"]):
            self.burin("verify", "--set=LIGHTS=3", *pair)
            self.assertIn(b"different: ", self.burin("verify", "--set=0=2", *pair, status=1).stdout)
            self.assertIn("no module has", self.complaint("verify", "--set=9=2", *pair))
            self.assertIn("no value", self.burin("verify", "--set=0=x", *pair, status=1).stderr)

    def test_verify_two_directories(self):
        def lines(status):
            return (
                self.burin("verify", "shaders", "out", status=status).stdout.decode().splitlines()
            )

        self.burin("opt", "shaders", "-o", "out")
        self.assertEqual(lines(0), ["2 same, 0 different, 0 not checked, 0 failed"])
        Path("out/plain.spv").unlink()
        self.assertEqual(lines(3)[0], "plain.spv: not checked: out has no module of that name")
        self.write("out/z/lit.spv", compile_glsl(LIT.replace("* GAIN", "+ GAIN"), "frag"))
        self.assertRegex(lines(1)[1], "^z/lit.spv: different: ")
        self.write("out/z/lit.spv", lit()[:100])
        self.assertEqual(lines(1)[-1], "0 same, 0 different, 1 not checked, 1 failed")
        self.assertIn("is no directory", self.complaint("verify", "shaders", "in.spv"))
        self.assertIn("no module of the same name", self.complaint("verify", "shaders/z", "out"))


if __name__ == "__main__":
    unittest.main()
