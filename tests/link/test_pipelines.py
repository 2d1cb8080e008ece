"""Links each pipeline in pipelines/, and draws it before and after under the validation layer.

// LOCATIONS: 4 -> 1, 2 -> 2   what -O must leave of each interface
// TABLE: NAME BECAME          a row that the table must have
// FLAGS: ...                  more flags for `burin link`
// STATE: {...}                the pipeline state to give it
// TOPOLOGY, SAMPLES, VERTICES, CAPTURES: how it is drawn
// WIDENED: yes                it is drawn with 32 bits for 16, which lavapipe cannot pass on
"""

import re
import tempfile
import unittest
from pathlib import Path

import render
from render import tools

SOURCES = sorted((Path(__file__).resolve().parent / "pipelines").glob("*.glsl"))


def widened(stage, directory):
    """A 16-bit lane takes a whole component, so each stays in its place."""
    text = tools.run("BURIN", "print", stage).decode()
    text = re.sub(r"^(capability|extension) .*16.*$", "", text, flags=re.MULTILINE)
    text = re.sub(r"\b(f2f|s2s|u2u)\b", "copy", re.sub(r"\b([fiu])16", r"\g<1>32", text))
    output = directory / f"wide-{stage.name}"
    tools.run("BURIN", "opt", "--passes=", "-", "-o", output, stdin=text.encode())
    return output


class Pipeline:
    def __init__(self, source, directory):
        self.text = source.read_text()
        self.stages = render.stages_of(source.stem)
        self.scene = render.Scene(
            self.setting("TOPOLOGY", "triangles"),
            int(self.setting("SAMPLES", 1)),
            int(self.setting("VERTICES", 3)),
            bool(self.setting("CAPTURES", "")),
        )
        state = directory / f"{source.stem}.json"
        state.write_text(self.setting("STATE", "{}"))
        flags = [f"--state={state}", *self.setting("FLAGS", "").split()]
        results = [
            render.link(self.stages, directory / str(i), level, *flags)
            for i, level in enumerate(render.LEVELS)
        ]
        self.linked = [stages for stages, _ in results]
        self.table = results[0][1]
        if self.setting("WIDENED", ""):
            self.stages = [widened(stage, directory) for stage in self.stages]
            self.linked = [[widened(stage, stage.parent) for stage in one] for one in self.linked]

    def settings(self, name):
        return re.findall(rf"^// {name}: (.*)$", self.text, re.MULTILINE)

    def setting(self, name, otherwise):
        return next(iter(self.settings(name)), otherwise)

    def can_be_drawn(self):
        return "#ifdef MESH" not in self.text or render.has_mesh_shaders()


class Pipelines(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.pipelines = {path.stem: Pipeline(path, Path(scratch.name)) for path in SOURCES}

    def test_each_varying_has_the_expected_fate(self):
        for name, pipeline in self.pipelines.items():
            with self.subTest(name):
                counts = re.findall(r": (\d+) locations?, now (\d+)", pipeline.table)
                summary = ", ".join(f"{before} -> {after}" for before, after in counts)
                self.assertEqual(summary, pipeline.setting("LOCATIONS", None), pipeline.table)
                rows = [" ".join(line.split()[1:]) for line in pipeline.table.splitlines()]
                for row in pipeline.settings("TABLE"):
                    self.assertIn(row, rows, pipeline.table)

    def check_pictures(self, pipeline, original, *linked):
        self.assertGreater(len(set(original.values)), 20, "the picture shows too little")
        self.assertEqual(any(original.values[render.WORDS :]), pipeline.scene.captures)
        for picture in original, *linked:
            self.assertEqual(picture.error, "")
        for level, picture in zip(render.LEVELS, linked, strict=True):
            self.assertEqual(render.difference(original, picture), "", level)

    def test_pictures_stay_the_same_and_the_layer_is_content(self):
        jobs = [
            (stages, pipeline.scene)
            for pipeline in self.pipelines.values()
            for stages in [pipeline.stages, *pipeline.linked]
            if pipeline.can_be_drawn()
        ]
        pictures = iter(render.draw(jobs))
        for name, pipeline in self.pipelines.items():
            with self.subTest(name):
                if not pipeline.can_be_drawn():
                    print(f"{name}: validated, but not drawn: this lavapipe has no mesh shaders")
                    self.skipTest("no mesh shaders")
                self.check_pictures(pipeline, *(next(pictures) for _ in [0, *render.LEVELS]))

    def test_the_layer_and_the_pictures_notice_stages_that_do_not_fit(self):
        pipeline = self.pipelines["packing"]
        mixed = [pipeline.linked[0][0], pipeline.stages[1]]
        good, bad = render.draw([(pipeline.stages, pipeline.scene), (mixed, pipeline.scene)])
        self.assertRegex(bad.error, "(?i)location")
        self.assertNotEqual(render.difference(good, bad), "")


if __name__ == "__main__":
    unittest.main()
