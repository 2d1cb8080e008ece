"""burin variants: its outputs, its index, and the list that it reads."""

import json
import unittest
from pathlib import Path

from harness import LIT, CommandTest, compile_glsl, disassemble, files_under

GRID = [{"LIGHTS": lights, "SHADOWS": shadows} for lights in (0, 2) for shadows in (False, True)]


class VariantsTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.module = self.write("lit.spv", compile_glsl(LIT, "frag")).read_bytes()

    def build(self, listed, *flags, into="out"):
        """The index."""
        self.write("list.json", listed if isinstance(listed, str | bytes) else json.dumps(listed))
        self.burin("variants", *flags, "lit.spv", "list.json", "-o", into)
        return json.loads(Path(into, "lit.index.json").read_text())


class Outputs(VariantsTest):
    def test_each_has_the_bytes_that_opt_gives(self):
        for flags in [[], ["--freeze", "--strip-debug"], ["-Os"], ["--target=scalar"]]:
            for variant, constants in zip(self.build(GRID, *flags)["variants"], GRID, strict=True):
                with self.subTest(flags=flags, constants=constants):
                    self.assertEqual(variant["set"], constants)
                    sets = [f"--set={key}={json.dumps(value)}" for key, value in constants.items()]
                    expected = self.optimised(self.module, *flags, *sets)
                    self.assert_holds(f"out/{variant['file']}", expected)

    def test_equal_results_are_written_once(self):
        index = self.build(GRID, "--freeze", "--verify")
        dark, dark_with_shadows, lit, lit_with_shadows = (v["file"] for v in index["variants"])
        self.assertEqual(dark, dark_with_shadows)
        self.assertEqual(index["files"], [dark, lit, lit_with_shadows])
        self.assertEqual(files_under("out"), sorted([*index["files"], "lit.index.json"]))
        self.assertNotIn("OpSpecConstant", disassemble(Path("out", lit).read_bytes()))

    def test_the_module_is_read_once_and_threads_change_nothing(self):
        many = [{"LIGHTS": n % 5, "GAIN": n / 4} for n in range(24)]
        self.assertEqual(self.build(many, "-j1"), self.build(many, "-j6"))
        said = self.burin("variants", "--time-passes", "lit.spv", "list.json", "-o", "out").stderr
        self.assertRegex(said, r"\(read\) +1 ")

    def test_set_is_the_base_and_the_list_wins(self):
        listed = [{"name": "base", "set": {}}, {"name": "own", "set": {"0": 1}}]
        base, own = self.build(listed, "--set=LIGHTS=3")["variants"]
        self.assertEqual((base["name"], own["name"]), ("base", "own"))
        self.assert_holds(f"out/{base['file']}", self.optimised(self.module, "--set=LIGHTS=3"))
        self.assert_holds(f"out/{own['file']}", self.optimised(self.module, "--set=LIGHTS=1"))

    def test_values_are_rounded_once(self):
        # As a double, this lies exactly between two floats; as it is written, a little above.
        for text in ["1.0000000596046448", "-0.0", "1e-7", "3"]:
            (name,) = self.build(f'[{{"GAIN": {text}}}]')["files"]
            self.assert_holds(f"out/{name}", self.optimised(self.module, f"--set=GAIN={text}"))

    def test_as_c_arrays(self):
        files = self.build(GRID, "--emit=c", "--freeze")["files"]
        self.assertEqual(len(files), 3)
        for name in files:
            array = name.removesuffix(".h").replace(".", "_")
            self.assertIn(f"uint32_t {array}[]", Path("out", name).read_text())


class Lists(VariantsTest):
    def test_however_it_was_saved(self):
        text = json.dumps(
            [{"name": "é着🎨", "set": {"LIGHTS": 2}}], indent="\t", ensure_ascii=False
        )
        expected = self.build(text)
        for saved in [
            text.replace("\n", "\r\n").encode("utf-8-sig"),
            ("\ufeff" + text).encode("utf-16-le"),
            ("\ufeff" + text).encode("utf-16-be"),
        ]:
            self.assertEqual(self.build(saved), expected)
        for value in ["2.0", '"2"', '" 0x2 "']:
            self.assertEqual(self.build(text.replace("2", value))["files"], expected["files"])

    def test_mistakes_name_the_place_and_write_nothing(self):
        named = '{"name": "a", "set": {}}'
        for text, expected in {
            "": "line 1: not valid JSON",
            '[{"LIGHTS": 1},\n]': "line 2: not valid JSON",
            '[{"LIGHTS": 1, "LIGHTS": 2}]': "duplicate",
            "[]": "expected a list of one or more",
            '{"LIGHTS": 1}': "expected a list",
            "[{}, 3]": "[1]: expected an object",
            '[{"LIGHTS": [1]}]': "[0]: LIGHTS: expected a number",
            '[{"set": {"LIGHTS": null}}]': "[0]: set: LIGHTS: expected a number",
            '[{"sett": {}}]': "[0]: unknown key 'sett'; did you mean 'set'?",
            '[{"name": 1, "set": {}}]': "[0]: name: expected text",
            '[{"name": "a", "set": []}]': "[0]: set: expected an object",
            f"[{named}, {named}]": "[1]: name: expected a name of its own",
            '[{}, {"LIHGTS": 1}]': "[1]: no specialisation constant is called 'LIHGTS'",
            '[{"name": "x", "set": {"LIGHTS": 0.5}}]': "[0] 'x': '0.5' is no value for",
        }.items():
            with self.subTest(text):
                self.write("list.json", text)
                said = self.complaint("variants", "lit.spv", "list.json", "-o", "out")
                self.assertRegex(said, r"\Alist\.json: ")
                self.assertIn(expected, said)
                self.assertFalse(Path("out").exists())

    def test_the_index_cannot_replace_the_list(self):
        self.write("lit.index.json", "[{}]")
        said = self.complaint("variants", "lit.spv", "lit.index.json", "-o", ".")
        self.assertIn("would replace the input", said)
        self.assertEqual(files_under("."), ["in.spv", "lit.index.json", "lit.spv"])


if __name__ == "__main__":
    unittest.main()
