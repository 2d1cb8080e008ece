"""The page that `burin report` writes, as headless Chromium shows it."""

import html
import json
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from harness import CommandTest, compile_glsl

PROBE = Path(__file__).with_name("probe.js").read_text()
INTRUDER = (
    "</script><script>intruded=1</script><img src=x onerror=intruded=1><b class=intruder><!--"
)
SHADER = f"""#version 450
layout(location = 0) in float given;
layout(location = 0) out float colour;
float root(float x) {{
    return sqrt(x); // {INTRUDER} {{DATA}}
}}
void main() {{
    float wasted = exp(gl_FragCoord.x);
    colour = root(given * 1.0);
}}
"""
# The page is a local file, and the browser is to look for nothing else.
BROWSER_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--window-size=1500,900"),
    "--host-resolver-rules=MAP * ~NOTFOUND",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


class Report(CommandTest):
    def browse(self, module, *flags, fragment=""):
        self.assertEqual(self.burin("report", *flags, module, "-o", "page.html").stderr, "")
        page = Path("page.html").read_text()
        probed = self.write("probed.html", page.replace("</body>", f"<script>{PROBE}</script>"))
        command = [os.environ["CHROMIUM"], *BROWSER_FLAGS, "--user-data-dir=profile", "--dump-dom"]
        done = subprocess.run(
            [*command, probed.resolve().as_uri() + fragment], capture_output=True, timeout=300
        )
        found = re.search(r"<body><pre>(.*)</pre>", done.stdout.decode(), re.DOTALL)
        self.assertTrue(found, f"a script failed, or the browser did: {done.stderr[-2000:]}")
        seen = json.loads(html.unescape(found[1]))
        self.assertEqual((seen["intruders"], seen["fetched"]), (0, 0))
        return seen

    def operations(self, module):
        done = self.burin("stats", "--json", "-", stdin=module)
        return json.loads(done.stdout)["counts"]["operations"]

    def test_strip_debug_leaves_nothing_of_the_source(self):
        source = """#version 450
        // a hidden remark
        layout(constant_id = 0) const float hidden_constant = 1;
        layout(binding = 0) uniform HiddenBlock { float hidden_member; } hidden_block;
        layout(location = 0) out float hidden_output;
        float hidden_function(float hidden_parameter) { return sqrt(hidden_parameter); }
        void main() {
            hidden_output = hidden_function(hidden_block.hidden_member * hidden_constant);
        }
        """
        for debug in ("-g", "-gV", "-gVS"):
            self.write("in.spv", compile_glsl(source, "frag", debug))
            for flags in ([], ["--passes="], ["--set", "hidden_constant=2.5"], ["--target=scalar"]):
                with self.subTest(debug=debug, flags=flags):
                    self.burin("report", "--strip-debug", *flags, "in.spv", "-o", "page.html")
                    page = Path("page.html").read_text()
                    self.assertNotRegex(page, r"hidden_|hidden remark|HiddenBlock|shader\.frag")
                    self.assertIn("sqrt", page)
        self.assertEqual(self.browse("in.spv", "--strip-debug")["opened"], "all passes")

    def test_a_shader_with_its_source(self):
        module = compile_glsl(SHADER, "frag", "-gVS")
        name = "<img src=x onerror=intruded=1>.spv"
        seen = self.browse(self.write(name, module))
        steps = seen["steps"]
        self.assertEqual((seen["name"], seen["opened"]), (name, "all passes"))

        with self.subTest("the chart"):
            before, after = self.operations(module), self.operations(self.optimised(module))
            first, *passes, last = seen["chart"]
            self.assertEqual((first["cells"], first["share"]), (["input", str(before), ""], 100))
            self.assertEqual(last["cells"][:2], ["all passes", str(after)])
            self.assertAlmostEqual(last["share"], 100 * after / before, places=3)
            self.assertIn(f"{before} → {after}", seen["totals"][0])
            changed = {each["cells"][0]: each["changed"] for each in passes}
            self.assertEqual((changed["inline"], changed["lower-copies"]), (True, False))
            self.assertRegex(passes[0]["cells"][2], r"\A[\d.]+ [µm]s\Z")

        with self.subTest("the diffs"):
            self.assertTrue(seen["sideBySide"])
            self.assertLess(seen["folded"], seen["unfolded"])
            self.assertTrue(any("call @" in line for line in steps["inline"]["gone"]))
            self.assertTrue(any(" = exp " in line for line in steps["shrink-vectors"]["gone"]))
            self.assertEqual(steps["shrink-vectors"]["added"], [])
            self.assertEqual(seen["above"], "shrink-vectors")
            shown = [line for (line,) in steps["input"]["rows"]]
            for step in ("inline", "simplify", "shrink-vectors"):
                self.assertEqual([left for left, _ in steps[step]["rows"] if left], shown)
                shown = [right for _, right in steps[step]["rows"] if right]

        with self.subTest("the rules"):
            ((rule, count),) = seen["rules"]
            counted = self.burin("opt", "--rule-stats", name, "-o", "/dev/null").stderr
            self.assertRegex(counted, rf"\n{rule} +{count} ")
            self.assertEqual((seen["ofRule"], steps["simplify"]["fired"]), ("simplify", [rule]))

        with self.subTest("the source"):
            self.assertEqual(seen["source"]["lit"], ["5" + SHADER.splitlines()[4]])
            self.assertIn("shader.frag:5, inlined at line 9", seen["source"]["place"])
            self.assertIn("8    float wasted = exp(gl_FragCoord.x);", seen["source"]["faint"])
            self.assertTrue(any(line.startswith("store @colour") for line in seen["litCode"]))
            self.assertEqual(len(set(seen["picked"])), 1)
            self.assertGreaterEqual(len(seen["picked"]), 3)

    def test_core_lines_and_a_link_to_a_step(self):
        module = self.write("core.spv", compile_glsl(SHADER, "frag", "-g"))
        seen = self.browse(module, "--passes=inline,vars-to-ssa", fragment="#1")
        self.assertEqual(seen["opened"], "inline")
        self.assertEqual(seen["source"]["lit"], ["5" + SHADER.splitlines()[4]])

    def test_a_long_module_with_odd_names(self):
        dead = "".join(f"  %d{i} = iadd %x, {i}\n" for i in range(1600))
        text = f"""@file = string "{INTRUDER}\\xff"
            source GLSL, 450, @file, "bad \\xff\\r\\n{INTRUDER}é"
            @n: u32 = spec_const 4 [SpecId(0)]
            func @"{INTRUDER}"(%x: u32, %y: f32) -> u32 {{
              {dead}
              %"{INTRUDER}" = sqrt %y !line(@file, 2, 0)
              return @n
            }}"""
        seen = self.browse(self.write("odd.bir", text), "--passes=dce", "--set", "0=9")
        self.assertIn("return 9", seen["steps"]["specialise"]["added"])
        self.assertEqual(len(seen["steps"]["dce"]["gone"]), 1601)
        self.assertIn(INTRUDER, seen["steps"]["dce"]["gone"][-1])
        self.assertEqual(seen["source"]["faint"], ["1bad \\xff", f"2{INTRUDER}é"])

    def test_mistakes(self):
        before = Path("in.spv").read_bytes()
        self.assertIn(
            "would replace the module", self.complaint("report", "in.spv", "-o", "./in.spv")
        )
        self.assert_holds("in.spv", before)
        self.assertIn("is a directory", self.complaint("report", ".", "-o", "page.html"))
        self.assertIn("no output", self.complaint("report", "in.spv", status=2))
        self.write("page.html", "as it was")
        self.assertIn("cannot read", self.complaint("report", "gone.spv", "-o", "page.html"))
        self.complaint("report", "in.spv", "--set", "nothing=1", "-o", "page.html")
        self.assert_holds("page.html", b"as it was")


if __name__ == "__main__":
    unittest.main()
