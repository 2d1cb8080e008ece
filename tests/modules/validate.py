"""Runs the module tests with a current spirv-val and spirv-dis, which can judge every module."""

import argparse
import sys
import types
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

import test_modes
import test_modules
import tools


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--burin", help="the command under test (build/burin)")
    parser.add_argument("--tools", metavar="DIR", required=True, help="holds the current tools")
    parser.add_argument("tests", nargs="*", help="such as Modules.test_optimised (all)")
    arguments = parser.parse_args()
    tools.use(arguments.burin, arguments.tools)
    test_modules.Modules.tools_are_current = True
    test_modes.Modes.tools_are_current = True
    suites = types.ModuleType("suites")
    suites.Modules, suites.Modes = test_modules.Modules, test_modes.Modes
    unittest.main(suites, argv=[sys.argv[0], *arguments.tests])


if __name__ == "__main__":
    main()
