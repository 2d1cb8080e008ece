"""`burin link` as a user meets it: arguments, files, entry points, state, reports and mistakes."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import render
from render import tools

BURIN = os.path.abspath(os.environ.get("BURIN", "build/burin"))

MODELS = {
    "vert": ("Vertex", []),
    "tesc": ("TessellationControl", ["OutputVertices(3)"]),
    "tese": ("TessellationEvaluation", ["Triangles"]),
    "frag": ("Fragment", ["OriginUpperLeft"]),
    "comp": ("GLCompute", ["LocalSize(1, 1, 1)"]),
}


def stage_text(kind, *variables, name="main"):
    """An entry point that only declares `NAME: TYPE = var [...]` for each variable."""
    model, modes = MODELS[kind]
    listed = "".join(f", @{variable.split(':')[0]}" for variable in variables)
    lines = [f'entry_point {model}, @{kind}, "{name}"{listed}']
    lines += [f"execution_mode @{kind}, {mode}" for mode in modes]
    return "\n".join([*lines, *(f"@{one}" for one in variables), f"func @{kind}() {{", "}", ""])


def output(kind, notes="Location(2)", name="made"):
    return f"{name}: ptr<Output, {kind}> = var [{notes}]"


def input_(kind, notes="Location(2)", name="taken"):
    return f"{name}: ptr<Input, {kind}> = var [{notes}]"


class Command(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.here = Path(scratch.name)

    def write(self, name, text):
        path = self.here / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return name

    def stages(self, name):
        for stage in render.stages_of(name):
            (self.here / stage.name).write_bytes(stage.read_bytes())
        return [stage.name for stage in render.stages_of(name)]

    def run_link(self, *arguments):
        command = [BURIN, "link", *arguments]
        return subprocess.run(command, cwd=self.here, capture_output=True, text=True, check=False)

    def link(self, *arguments, into="out"):
        done = self.run_link(*arguments, "-o", into)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def written(self, directory="out"):
        return {path.name: path.read_bytes() for path in (self.here / directory).iterdir()}

    def refused(self, *arguments, status=1):
        done = self.run_link(*arguments, "-o", "out")
        self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
        self.assertEqual(done.stderr.count("\n"), 1, done.stderr)
        self.assertFalse((self.here / "out").exists())
        return done.stderr.removeprefix("burin: ").strip()

    def mismatch(self, made, taken):
        return self.refused(
            self.write("v.bir", stage_text("vert", *made)),
            self.write("f.bir", stage_text("frag", *taken)),
        )

    def test_the_order_of_the_arguments_makes_no_difference(self):
        stages = self.stages("tessellation")
        forwards = self.link(*stages)
        shuffled = self.link(*stages[2:], *reversed(stages[:2]), into="other")
        self.assertEqual(set(self.written()), set(stages))
        self.assertEqual(self.written(), self.written("other"))
        self.assertEqual(forwards.stdout, shuffled.stdout)

    def test_stages_may_be_linked_in_place_and_again(self):
        stages = self.stages("packing")
        self.assertIn("7 locations, now 4", self.link(*stages, into=".").stdout)
        self.assertIn("4 locations, now 4", self.link(*stages, into=".").stdout)

    def test_an_interface_whose_other_side_is_missing_keeps_its_numbers(self):
        def variables(path, storage):
            lines = tools.run("BURIN", "print", self.here / path).decode().splitlines()
            return [line for line in lines if line.startswith("@") and f"<{storage}," in line]

        vert, tesc, tese, frag = self.stages("tessellation")
        for given, open_sides in (
            ((tesc, tese), ((tesc, "Input"), (tese, "Output"))),
            ((vert, tese, frag), ((vert, "Output"), (tese, "Input"), (frag, "Output"))),
            ((vert, tesc, frag), ((tesc, "Output"), (frag, "Input"))),
            ((frag,), ((frag, "Input"),)),
        ):
            self.link(*given)
            for stage, storage in open_sides:
                self.assertEqual(variables(stage, storage), variables(f"out/{stage}", storage))

    def test_the_example_in_the_manual(self):
        manual = (Path(__file__).resolve().parents[2] / "docs/linking.md").read_text()
        sources = re.findall(r"```glsl\n(.*?)```", manual, re.DOTALL)
        for name, source in zip(("mesh.vert", "plain.frag"), sources, strict=True):
            tools.run("GLSLANG", "-V", self.write(name, source), "-o", f"{name}.spv", cwd=self.here)
        table = self.link("mesh.vert.spv", "plain.frag.spv").stdout
        self.assertIn(f" -o linked\n{table}```", manual)

    def test_quiet_and_json(self):
        stages = self.stages("feedback")
        quiet = self.link("--quiet", *stages)
        self.assertEqual(quiet.stdout + quiet.stderr, "")
        report = json.loads(self.link("--json", *stages).stdout)
        self.assertEqual(report["stages"][0], {"stage": "vertex", "file": f"out/{stages[0]}"})
        (interface,) = report["interfaces"]
        self.assertEqual((interface["locations_before"], interface["locations_after"]), (5, 3))
        rows = {row["name"]: row for row in interface["varyings"]}
        self.assertEqual(rows["captured"]["pinned"], "transform feedback")
        self.assertEqual(rows["unused"]["components"], [{"became": "unread"}] * 4)
        self.assertEqual(
            rows["b"]["components"][1], {"became": "varying", "location": 0, "component": 3}
        )

    def test_names_from_a_module_stay_text(self):
        name = r'"\x1b[2J\xff"'
        stages = (
            self.write("v.bir", stage_text("vert", output("f32", name=name))),
            self.write("f.bir", stage_text("frag")),
        )
        self.assertIn(r"\x1b[2J\xff", self.link(*stages).stdout)
        report = json.loads(self.link("--json", *stages).stdout)
        self.assertEqual(report["interfaces"][0]["varyings"][0]["name"], r"\x1b[2J\xff")

    def test_flags_of_opt_apply(self):
        stages = self.stages("pinned")
        self.assertIn("extent is not known", self.link(*stages).stdout)
        self.assertIn("sized[2]", self.link("--set", "SIZE=3", *stages).stdout)
        self.assertIn("beside", self.link("-Os", "--strip-debug", *stages).stdout)
        self.assertNotIn(b"beside", b"".join(self.written().values()))
        done = self.link("--print-after=compact-varyings", "--time-passes", "--emit=text", *stages)
        self.assertIn("; pinned.frag.spv after pack-varyings\nburin 1\n", done.stderr)
        self.assertRegex(done.stderr, r"propagate-varyings +\d")
        self.assertTrue(all(text.startswith(b"burin 1") for text in self.written().values()))

    def test_a_setting_must_be_for_some_stage(self):
        message = self.refused("--set", "SIZES=3", *self.stages("pinned"))
        self.assertEqual(message, "no stage has a specialisation constant called 'SIZES'")

    def test_a_module_with_several_entry_points(self):
        parts = (
            stage_text("vert", output("f32"), name="shade::vs"),
            stage_text("frag", input_("f32"), name="../fs"),
            stage_text("comp"),
        )
        self.write("all.bir", "".join(parts))
        self.link("--emit=spirv", "all.bir")
        self.assertEqual(set(self.written()), {"all.shade__vs.bir", "all..._fs.bir"})
        for name in self.written():
            tools.validate(self.here / "out" / name)
        self.link("--emit=spirv", "all.bir:../fs", "all.bir:shade::vs", into="picked")
        self.assertEqual(self.written(), self.written("picked"))

    def test_entry_points_with_one_name(self):
        self.link(self.write("both.bir", stage_text("vert") + stage_text("frag")))
        self.assertEqual(set(self.written()), {"both.main.vert.bir", "both.main.frag.bir"})

    def test_an_entry_point_that_is_not_there(self):
        self.write("v.bir", stage_text("vert", name="vs"))
        self.assertEqual(
            self.refused("v.bir:main"),
            "v.bir: no graphics entry point is called 'main'; there is 'vs'",
        )
        self.assertIn("nothing to link", self.refused(self.write("c.bir", stage_text("comp"))))

    def test_an_input_with_no_output(self):
        self.assertEqual(
            self.mismatch([output("f32", "Location(1)")], [input_("f32x2")]),
            "location 2: the f32x2 input 'taken' of f.bir has no output in v.bir",
        )

    def test_types_that_clash(self):
        for made, taken, place in (
            ("f32x2", "i32x2", "location 2"),
            ("u32", "i32", "location 2"),
            ("f64", "f32", "location 2"),
            ("f32x3", "f32x4", "location 2, component 3"),
        ):
            self.assertEqual(
                self.mismatch([output(made)], [input_(taken)]),
                f"{place}: the {taken} input 'taken' of f.bir does not match the {made} output "
                "'made' of v.bir",
            )

    def test_patch_data_does_not_match_data_for_each_vertex(self):
        message = self.refused(
            self.write("c.bir", stage_text("tesc", output("array<f32, 3>"))),
            self.write("e.bir", stage_text("tese", input_("f32", "Location(2), Patch"))),
        )
        self.assertIn("the patch f32 input 'taken' of e.bir does not match the f32 output", message)

    def test_outputs_that_overlap(self):
        both = [output("f32x2"), output("f32", "Location(2), Component(1)", "other")]
        self.assertIn("'other' of v.bir overlaps the f32x2 output 'made'", self.mismatch(both, []))

    def test_stages_that_no_pipeline_has(self):
        vert, _ = self.stages("packing")
        self.assertEqual(
            self.refused(vert, self.write("v.bir", stage_text("vert"))),
            f"{vert} and v.bir are both vertex shaders; a pipeline has one of each stage",
        )
        self.assertIn("no pipeline has both", self.refused(vert, *self.stages("mesh")))

    def test_two_outputs_with_one_name(self):
        stages = [self.write(f"{kind}/main.bir", stage_text(kind)) for kind in ("vert", "frag")]
        self.assertIn("would both be written to out/main.bir", self.refused(*stages))

    def test_a_file_that_cannot_be_read(self):
        vert, _ = self.stages("packing")
        self.assertIn("none.spv: cannot read", self.refused(vert, "none.spv"))
        (self.here / "cut.spv").write_bytes((self.here / vert).read_bytes()[:100])
        self.assertRegex(self.refused(vert, "cut.spv"), r"^cut.spv: word \d+")

    def test_no_stage_is_replaced_unless_all_can_be(self):
        vert, frag = self.stages("packing")
        self.write(f"out/{vert}", "old")
        (self.here / "out" / frag).mkdir()
        done = self.run_link(vert, frag, "-o", "out")
        self.assertEqual(done.returncode, 1)
        self.assertIn(f"out/{frag}: cannot write", done.stderr)
        self.assertEqual((self.here / "out" / vert).read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.here / "out")), [frag, vert])

    def test_mistakes_in_the_arguments(self):
        self.assertIn("no input", self.refused(status=2))
        self.assertIn("standard input", self.refused("-", status=2))
        self.assertIn("only one of", self.refused("a", "--quiet", "--json", status=2))
        self.assertIn("-o DIRECTORY", self.run_link("a", "-o", "-").stderr)

    def test_state_as_people_save_it(self):
        stages = self.stages("points")
        self.assertNotIn("unread", self.link(*stages).stdout)
        self.write("s.json", '\ufeff{\r\n\t"topology": "Points",\r\n\t"attachments": ["RGBA"]\r\n}')
        self.assertIn("unread", self.link("--state", "s.json", *stages).stdout)

    def test_mistakes_in_the_state(self):
        stages = self.stages("points")
        for text, message in (
            ('{"topologie": "points"}', "did you mean 'topology'"),
            ('{"topology": "quads"}', '"triangles" or "patches", not "quads"'),
            ('{"polygon_mode": 0}', "'polygon_mode' is \"fill\""),
            ('{"attachments": "rgba"}', "is a list"),
            (json.dumps({"attachments": [""] * 33}), "up to 32"),
            ('{"attachments": ["rgba", "xyz"]}', "attachments[1] is a write mask"),
            ('{"alpha_to_coverage": "no"}', "true or false"),
            ("{", "line 1: not valid JSON"),
        ):
            self.assertIn(message, self.refused("--state", self.write("s.json", text), *stages))


if __name__ == "__main__":
    unittest.main()
