"""Runs -O on some shaders in a build of the library that counts its branches."""

import argparse
import ctypes
import subprocess
import sys
import tempfile
from pathlib import Path


def module_of(shader: Path, glslang: str) -> bytes:
    if shader.suffix == ".spv":
        return shader.read_bytes()
    with tempfile.NamedTemporaryFile() as output:
        flags = ["--quiet", "--target-env", "vulkan1.2", "-o", output.name]
        subprocess.run([glslang, *flags, shader], check=True)
        return Path(output.name).read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library")
    parser.add_argument("glslang")
    parser.add_argument("shaders", type=Path, nargs="+", help="GLSL or SPIR-V")
    options = parser.parse_args()
    burin = ctypes.CDLL(options.library)
    burin.burin_context_create.restype = ctypes.c_void_p
    context = ctypes.c_void_p(burin.burin_context_create(None))
    output = [ctypes.byref(ctypes.c_void_p()), ctypes.byref(ctypes.c_size_t())]
    for shader in options.shaders:
        module = module_of(shader, options.glslang)
        if burin.burin_optimize(context, None, module, ctypes.c_size_t(len(module) // 4), *output):
            sys.exit(f"{shader}: burin cannot optimise it")


if __name__ == "__main__":
    main()
