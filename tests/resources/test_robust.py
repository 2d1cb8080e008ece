"""lower-robust-access, by the values that shaders then compute. `burin run` fails if an access is
still out of range."""

import unittest

import resources

BUFFERS = """#version 450
layout(binding = 0) buffer A { uint fixed_[2]; uint a[]; };
layout(binding = 1) buffer R { uint loaded, added, member, local; };
layout(push_constant) uniform P { int i; };
void main() {
    loaded = a[i];
    added = atomicAdd(a[i], 100);
    member = fixed_[i];
    uint table[3] = uint[](7, 8, 9);
    local = table[i];
}
"""

IMAGES = """#version 450
layout(binding = 0, rg32f) uniform image2D two;
layout(binding = 1) uniform sampler2D map;
layout(binding = 2, r32ui) uniform uimage2D counts;
layout(binding = 3) buffer R { vec4 loaded, fetched; uint added; };
layout(push_constant) uniform P { int x, level; };
void main() {
    loaded = imageLoad(two, ivec2(x, 0));
    fetched = texelFetchOffset(map, ivec2(x - 1, 0), level, ivec2(1, 0));
    added = imageAtomicAdd(counts, ivec2(x, 0), 1);
}
"""


class Robust(resources.Case):
    def outcome(self, source, method, **bound):
        name = self.opt(
            self.add("a.comp", source), f"--passes=lower-robust-access(method={method})"
        )
        found = self.results(name, **bound)
        return [value for key, value in found.items() if key.startswith("R.")]

    def test_buffers(self):
        for method, index, elements, wanted in [
            ("guard", 1, [3, 4], "4 4 2 8"),
            ("guard", 2, [3, 4], "0 0 0 9"),
            ("guard", -1, [3, 4], "0 0 0 7"),
            ("guard", 2**30, [3, 4], "0 0 0 9"),  # Its offset in bytes would wrap to 0.
            ("clamp", 5, [3, 4], "4 4 2 9"),
            ("clamp", -(2**31), [3, 4], "3 3 1 7"),
            ("clamp", 0, [], "0 0 1 7"),
        ]:
            with self.subTest(method, index=index):
                bound = {"A": [[1, 2], elements], "R": {}, "P": index}
                self.assertEqual(self.outcome(BUFFERS, method, **bound), wanted.split())

    def test_images(self):
        colours = {"size": [2, 1], "texels": [[1, 2, 3, 4], [5, 6, 7, 8]]}
        bound = {"two": colours, "map": colours, "counts": colours, "R": {}}
        last = ["(5.0, 6.0, 0.0, 1.0)", "(5.0, 6.0, 7.0, 8.0)", "5"]
        nothing = "(0.0, 0.0, 0.0, 0.0)"
        for method, pushed, wanted in [
            ("guard", [1, 0], last),
            ("guard", [2, 0], ["(0.0, 0.0, 0.0, 1.0)", nothing, "0"]),
            ("guard", [1, 1], [last[0], nothing, "5"]),
            ("clamp", [9, 9], last),
        ]:
            with self.subTest(method, pushed=pushed):
                self.assertEqual(self.outcome(IMAGES, method, P=pushed, **bound), wanted)

    def test_verify_ends_an_invented_array_at_its_length(self):
        name = self.add("a.comp", BUFFERS.replace("loaded = a[i]", "loaded = a[i * 999]"))
        done = self.call("verify", name, self.opt(name, "--passes=lower-robust-access"))
        self.assertIn("same:", done.stdout)

    def test_a_target_asks_for_it(self):
        (self.folder / "t.json").write_text(
            '{"burin_target": 1, "unchecked": ["buffers", "arrays"]}'
        )
        name = self.opt(self.add("a.comp", BUFFERS), "--target=t.json")
        self.assertEqual(self.results(name, A=[[1, 2], []], R={}, P=7)["R.local"], "9")


if __name__ == "__main__":
    unittest.main()
