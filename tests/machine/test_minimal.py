"""The operations that `minimal` leaves are those that docs/writing-a-back-end.md lists."""

import os
import re
import unittest
from pathlib import Path

from lowering import TESTS, LoweringTest, harness

ROOT = TESTS.parent
LINK_MODULES = Path(os.environ.get("LINK_MODULES", "build/tests/link")).resolve()
CONTROL = re.compile(
    r"(break|continue|repeat|yield)(_if|_unless)?|block|case|default|fallthrough|if|loop|return|"
    r"switch|unreachable"
)
# Modules that use a feature which the page calls optional.
OPTIONAL = re.compile(
    r"^capability (Ray|Cooperative|BFloat16|LongVector)|NonSemantic\.", re.MULTILINE
)


def table_of(page, heading):
    """The operations in the second column of the table under a heading."""
    section = (ROOT / "docs" / page).read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    cells = re.findall(r"^\|[^|]*\|(.*)\|$", section, re.MULTILINE)
    return set(re.findall(r"`(\w+)`", " ".join(cells)))


LISTED = table_of("writing-a-back-end.md", "The least that a back end must implement")
ARITHMETIC = table_of("math.md", "What `minimal` computes")


class Minimal(LoweringTest):
    def test_every_listed_operation_exists(self):
        header = (ROOT / "include/burin/ir_names.h").read_text()
        self.assertEqual([op for op in LISTED if f"BURIN_IR_OP_{op.upper()} " not in header], [])

    def test_nothing_else_is_left(self):
        Path("shaders").mkdir()
        for source in (TESTS / "run/shaders").iterdir():
            if source.suffix != ".glsl":
                module = f"shaders/{source.name}.spv"
                harness.tool("GLSLANG", "--target-env", "vulkan1.2", source, "-o", module)
        for module in [*(TESTS / "modules/binary").iterdir(), *LINK_MODULES.glob("*.spv")]:
            self.write(f"shaders/{module.name}", module.read_bytes())
        # The ray-tracing stages are refused.
        flags = ("--target=minimal", "--strip-debug", "-j1")
        self.burin("lower", *flags, "shaders", "-o", "lowered", status=1)
        left = set()
        for path in Path("lowered").iterdir():
            text = path.read_text()
            if OPTIONAL.search(text):
                continue
            body = text[text.find("\nfunc ") :]
            found = re.findall(r"^ +(?:%[^=\n(]*= )?([a-z]\w*)", body, re.MULTILINE)
            operations = {op for op in found if not CONTROL.fullmatch(op)}
            self.assertEqual(operations - LISTED - ARITHMETIC, set(), path.name)
            left |= operations
        self.assertGreater(len(left & LISTED), len(LISTED) // 2)


if __name__ == "__main__":
    unittest.main()
