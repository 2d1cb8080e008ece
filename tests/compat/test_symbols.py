"""The library defines all that SPIRV-Tools' header declares. A function that it lacked would fall
through to SPIRV-Tools' own in a program that preloads it, and be given our objects.

With NEWER_TOOLS set to the bin folder of current SPIRV-Tools and glslang, this also checks against
that release's library, and runs its glslang with ours preloaded."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SHADERS = Path(__file__).resolve().parent.parent / "spirv_opt" / "shaders"
COMPAT = os.path.abspath(os.environ.get("COMPAT", "build/compat/libSPIRV-Tools-opt.so"))
INCLUDE = Path(os.environ.get("SPIRV_TOOLS_INCLUDE", "/usr/include"))
NEWER_TOOLS = os.environ.get("NEWER_TOOLS")

HLSL = """
struct Material { Texture2D map; SamplerState filter; };
Texture2D map;
SamplerState filter;
float4 shade(Material material, float2 uv) { return material.map.Sample(material.filter, uv); }
float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    Material material = {map, filter};
    return shade(material, uv);
}
"""


def run(*command, **environment):
    done = subprocess.run(
        command, capture_output=True, text=True, check=False, env=os.environ | environment
    )
    if done.returncode:
        raise AssertionError(f"{command}: {done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def exports(library):
    return {
        line.split(" ", 2)[2] for line in run("nm", "-DC", "--defined-only", library).splitlines()
    }


class Symbols(unittest.TestCase):
    def test_every_pass_of_the_header_is_defined(self):
        header = (INCLUDE / "spirv-tools" / "optimizer.hpp").read_text()
        declared = set(re.findall(r"PassToken (Create\w+)\(", header))
        self.assertGreater(len(declared), 70)
        defined = set(re.findall(r"spvtools::(Create\w+)\(", "\n".join(exports(COMPAT))))
        self.assertEqual(declared - defined, set())

    def test_libburin_and_the_core_library_are_not_interposed(self):
        unwanted = [
            name
            for name in exports(COMPAT)
            if re.match("burin_(?!optimizer_set_consumer)|spvBin", name)
        ]
        self.assertEqual(unwanted, [])


@unittest.skipUnless(NEWER_TOOLS, "Debian 12's glslang has SPIRV-Tools linked in statically")
class Preloaded(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_the_current_release_has_no_more_functions(self):
        public = r"spvtools::(Create\w+Pass|Optimizer::(PassToken::)?[\w~=]+)\(|spvOptimizer"
        theirs = exports(f"{NEWER_TOOLS}/../lib/libSPIRV-Tools-opt.so")
        wanted = {name for name in theirs if re.match(public, name)}
        self.assertGreater(len(wanted), 100)
        self.assertEqual(wanted - exports(COMPAT), set())

    def compiled(self, *arguments, preload=COMPAT):
        output = self.folder / "out.spv"
        said = run(
            f"{NEWER_TOOLS}/glslang", "-V", "--quiet", *arguments, "-o", output, LD_PRELOAD=preload
        )
        self.assertNotIn("error", said)
        return output.read_bytes()

    def check(self, flags, *arguments):
        """glslang's output is valid, and is what the command makes of its unoptimised one."""
        plain = self.folder / "plain.spv"
        plain.write_bytes(self.compiled(*[a for a in arguments if a != "-Os"], "-Od", preload=""))
        run(Path(COMPAT).parent.parent / "burin-spirv-opt", *flags, plain, "-o", plain)
        self.assertEqual(self.compiled(*arguments), plain.read_bytes())
        run(f"{NEWER_TOOLS}/spirv-val", "--target-env", "vulkan1.0", plain)

    def test_glsl_for_size(self):
        self.check(["-Os"], "-Os", SHADERS / "mediump.frag")

    def test_hlsl(self):
        source = self.folder / "material.hlsl"
        source.write_text(HLSL)
        arguments = ["-D", "-S", "frag", "-e", "main", "--auto-map-bindings", source]
        self.check(["--legalize-hlsl"], *arguments)
        self.check(["--legalize-hlsl", "-Os"], "-Os", *arguments)


if __name__ == "__main__":
    unittest.main()
