"""What the libraries export, need and keep, as a program that links them finds out."""

import os
import re
import subprocess
import unittest
from pathlib import Path

TESTS = Path(__file__).parents[1]
HEADERS = TESTS.parent / "include/burin"

# No printing, exiting, locale or host arithmetic that differs between C libraries.
ALLOWED_IMPORTS = re.compile(
    r"malloc|free|mem(chr|cmp|cpy|move|set)|bcmp|str(n?cmp|len|r?chr|c?spn|str)|v?snprintf|bsearch"
    r"|strpbrk|fmin|fmax|ldexp|(floor|nearbyint|sqrt)f?|remainder|fe[gs]etenv"
)


def symbols(library, *flags):
    """Each symbol's name and section."""
    command = [os.environ["NM"], "--format=sysv", *flags, os.environ[library]]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = [line.split("|") for line in listing.splitlines() if "|" in line]
    return [(row[0].strip().split("@")[0], row[-1].strip()) for row in rows]


def names(library, *flags):
    """Leaves out the names that the compiler and the sanitizers add."""
    return {name for name, _ in symbols(library, *flags) if not name.startswith("_")}


class Symbols(unittest.TestCase):
    def test_shared_library_exports_exactly_the_public_functions(self):
        text = "".join(header.read_text() for header in HEADERS.glob("*.h"))
        declared = set(re.findall(r"^BURIN_API [^(]*?(\w+)\(", text, re.MULTILINE))
        self.assertIn("burin_optimize", declared)
        self.assertEqual(names("SHARED", "--dynamic", "--defined-only"), declared)

    def test_every_public_function_meets_a_failing_allocator(self):
        def called_in(paths):
            text = "".join(path.read_text() for path in paths)
            code = re.sub(r"/\*.*?\*/|typedef [^{;]*;", "", text, flags=re.DOTALL)
            return set(re.findall(r"\b(burin_\w+|spv[A-Z]\w+)\(", code))

        declared = called_in(HEADERS.glob("*.h"))
        self.assertLess({"burin_optimize", "spvOptimizerRun"}, declared)
        tests = [TESTS / "api/every_call.c", TESTS / "spirv_opt/allocation.c"]
        self.assertEqual(declared - called_in(tests), set())

    def test_static_library_prefixes_every_global(self):
        defined = names("STATIC", "--extern-only", "--defined-only")
        self.assertIn("burin_optimize", defined)
        self.assertEqual({name for name in defined if not name.startswith("burin_")}, set())

    def test_library_has_no_mutable_globals(self):
        found = symbols("STATIC", "--defined-only")
        self.assertTrue(any(section.startswith(".text") for _, section in found))
        writable = re.compile(r"\.t?bss|\.t?data(?!\.rel\.ro)|\*COM\*")
        mutable = [name for name, section in found if writable.match(section)]
        self.assertEqual([name for name in mutable if not name.startswith("_")], [])

    def test_library_asks_little_of_the_c_library(self):
        needed = names("SHARED", "--dynamic", "--undefined-only")
        self.assertIn("malloc", needed)
        self.assertEqual({name for name in needed if not ALLOWED_IMPORTS.fullmatch(name)}, set())


if __name__ == "__main__":
    unittest.main()
