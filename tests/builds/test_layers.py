"""Includes point one way through the layers of docs/architecture.md, and api/ is the top one."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "src"

# Each folder of src/ may include from itself and from these.
CORE = {"support", "ir", "target", "analysis"}
MAY_INCLUDE = {
    "support": set(),
    "ir": {"support"},
    "target": {"support", "ir"},
    "analysis": CORE,
    "formats": CORE,
    "interp": CORE,
    "passes": CORE,
    "pipeline": CORE | {"formats", "interp", "passes"},
    "api": CORE | {"formats", "interp", "passes", "pipeline"},
}


def sources():
    return sorted(path for path in SOURCES.rglob("*") if path.suffix in (".c", ".h", ".def"))


def layer_of(path):
    """The folder of src/ that holds a file, or for any other file its folder in the checkout."""
    return path.relative_to(SOURCES if SOURCES in path.parents else ROOT).parts[0]


def included_layers(path):
    for name in re.findall(r'^\s*#\s*include "([^"]+)"', path.read_text(), re.MULTILINE):
        beside = path.parent / name
        # A generated header is not in the checkout, and belongs to the folder in its name.
        if beside.exists() or "/" in name:
            yield name, layer_of((beside if beside.exists() else SOURCES / name).resolve())


class Layers(unittest.TestCase):
    maxDiff = None

    def test_every_folder_has_a_place(self):
        self.assertEqual({layer_of(path) for path in sources()}, set(MAY_INCLUDE))

    def test_includes_point_one_way(self):
        wrong = [
            f"{path.relative_to(ROOT)} includes {name}"
            for path in sources()
            for name, layer in included_layers(path)
            if layer not in {layer_of(path), "burin", *MAY_INCLUDE[layer_of(path)]}
        ]
        self.assertEqual(wrong, [])

    def test_public_functions_are_defined_in_api(self):
        headers = "".join(path.read_text() for path in (ROOT / "include/burin").glob("*.h"))
        public = set(re.findall(r"^BURIN_API [^(]*?(\w+)\(", headers, re.MULTILINE))
        text = "".join(path.read_text() for path in (SOURCES / "api").rglob("*.c"))
        defined = set(re.findall(r"^(?=\w)[^(\n]*?(\w+)\([^;{]*\)\n\{", text, re.MULTILINE))
        self.assertIn("burin_optimize", public)
        self.assertEqual(sorted(public - defined), [])


if __name__ == "__main__":
    unittest.main()
