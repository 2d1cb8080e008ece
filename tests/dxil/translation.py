"""Translates a module, and binds its resources as an application would: by the reflection."""

import json
from dataclasses import dataclass

import tools
from values import buffer

LETTERS = {"srv": "t", "uav": "u", "cbv": "b", "sampler": "s"}
DRAW_WORDS = 16


def register(view, element=0):
    return f"{LETTERS[view['class']]}{view['register'] + element}.{view['space']}"


@dataclass
class Translation:
    container: bytes
    reflection: dict

    def place(self, bound, groups):
        """The keys of `bound` are SET.BINDING, SET.BINDING.ELEMENT, `push`, and `draw` for a
        dictionary of the values that Direct3D lacks."""
        placed = {}
        for key in bound.keys() - {"push", "draw"}:
            group, binding, element = (*map(int, key.split(".")), 0)[:3]
            for view in self.reflection["bindings"]:
                is_inside = element < view["count"] or not view["count"]
                if (view["set"], view["binding"]) == (group, binding) and is_inside:
                    placed[register(view, element)] = bound[key]
        if "push" in bound and (view := self.reflection.get("push_constants")):
            placed[register(view)] = bound["push"]
        if view := self.reflection.get("draw_values"):
            words = [0] * DRAW_WORDS
            for name, offset in view["offsets"].items():
                value = groups if name == "workgroup_count" else [bound["draw"][name]]
                words[offset // 4 : offset // 4 + len(value)] = value
            placed[register(view)] = buffer(words)
        return placed


def translate(folder, source, flags=()):
    """Of a module that has several entry points, it returns the first by name."""
    output = folder / "translated"
    output.mkdir(exist_ok=True)
    for stale in output.iterdir():
        stale.unlink()
    files = ["-o", output / "shader.dxil", "--reflect", output / "shader.json"]
    tools.run("BURIN", "translate", "--to=dxil", "--freeze", *flags, source, *files)
    container = min(output.glob("*.dxil"))
    reflection = json.loads(container.with_suffix(".json").read_text())
    return Translation(container.read_bytes(), reflection["d3d12"])
