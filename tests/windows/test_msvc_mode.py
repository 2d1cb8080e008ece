"""The library and the commands pass Clang in MSVC mode, where GNU extensions and __GNUC__ are gone.

Microsoft's headers cannot be redistributed, so Wine's stand in."""

import json
import os
import shlex
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(os.environ["WINDOWS_BUILD"])
CLANG_CL = ["clang-14", "--driver-mode=cl", "--target=x86_64-pc-windows-msvc", "/std:c11", "/Zs"]
HEADERS = [
    "/imsvc/usr/include/wine/wine/msvcrt",
    "/imsvc/usr/include/wine/wine/windows",
    f"/imsvc{BUILD}/libraries/include",
]
# Every enumeration is a signed int here, which is harmless in a comparison but not in a bit-field.
STRICT = ["/W4", "/WX", "-Wvla", "-Wgnu", "-Wno-sign-compare", "-Wsigned-enum-bitfield"]
# Microsoft's <fenv.h> has this, and Wine's lacks it.
MISSING = ["-DFE_DFL_ENV=0"]


def problems_in(entry):
    words = shlex.split(entry["command"])
    for word in [word for word in words if word.startswith("@")]:
        words += shlex.split(Path(entry["directory"], word[1:]).read_text())
    flags = [word for word in words if word.startswith(("-I", "-D")) and word != "-DNDEBUG"]
    command = [*CLANG_CL, *HEADERS, *STRICT, *MISSING, *flags, "--", entry["file"]]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stderr or f"{entry['file']}: status {done.returncode}" if done.returncode else ""


class MsvcMode(unittest.TestCase):
    def test_every_source(self):
        entries = json.loads((BUILD / "compile_commands.json").read_text())
        self.assertIn("platform_windows.c", [Path(entry["file"]).name for entry in entries])
        with ThreadPoolExecutor(int(os.environ.get("JOBS", "2"))) as pool:
            problems = "".join(pool.map(problems_in, entries))
        self.assertFalse(problems, problems[:8000])


if __name__ == "__main__":
    unittest.main()
