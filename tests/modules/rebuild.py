"""Builds binary/ from source/. The binaries are checked in because this needs a glslang and a
spirv-as that are newer than Debian 12's."""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import catalogue
import spirv
import tools


def build(module):
    if module.source.suffix == ".spvasm":
        tools.run("SPIRV_AS", "--target-env", module.version, module.source, "-o", module.binary)
    else:
        tools.run("GLSLANG", *catalogue.glslang_flags(module), module.source, "-o", module.binary)
    tools.validate(module.binary, module.target)
    if module.is_big_endian:
        module.binary.write_bytes(spirv.to_bytes(spirv.to_words(module.binary.read_bytes()), ">"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", metavar="DIR", required=True, help="holds the current tools")
    tools.use(directory=parser.parse_args().tools)
    errors = []
    for module in catalogue.modules():
        try:
            build(module)
        except (tools.ToolError, OSError) as error:
            errors.append(f"{module.source.name}: {error}")
    sys.exit("\n\n".join(errors) or None)


if __name__ == "__main__":
    main()
