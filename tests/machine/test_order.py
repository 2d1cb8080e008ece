"""What must hold at machine level, beyond what the interpreter sees."""

import json
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))

import tools  # noqa: E402

BUFFER = """
$Block = struct [Block] { u32 [Offset(0)], u32 [Offset(4)] }
@buffer: ptr<StorageBuffer, $Block> = var [DescriptorSet(0), Binding(0)]
"""


def lowered(source, **keys):
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder) / "target.json"
        target.write_text(json.dumps({"burin_target": 1, "base": "scalar", **keys}))
        flags = [f"--target={target}", "--verify", "--emit=text", "-o", "-"]
        return tools.run("BURIN", "lower", *flags, "-", stdin=source.encode()).decode()


class Order(unittest.TestCase):
    def test_an_atomic_alone_makes_writes_available(self):
        text = lowered(
            """spirv 1.5
            capability Shader
            capability VulkanMemoryModel
            memory_model Logical, Vulkan
            entry_point Fragment, @main, "main", @buffer
            execution_mode @main, OriginUpperLeft"""
            + BUFFER
            + """func @main() {
              %data = deref @buffer, 0
              %flag = deref @buffer, 1
              store %data, 5, NonPrivatePointer
              atomic_store %flag, 5u, 0x2044u, 1u
            }"""
        )
        self.assertRegex(text, "store_ssbo .*access=coherent")
        self.assertNotIn("MakeAvailable", text)


if __name__ == "__main__":
    unittest.main()
