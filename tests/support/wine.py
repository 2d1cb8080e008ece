"""What the tests that run Windows programs share."""

from pathlib import Path


def settings(prefix):
    """Returns variables for the environment."""
    return {
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        # Wine would offer to download its .NET and HTML engines, add itself to the menus, and
        # wait in a debugger after a crash.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
        "LC_ALL": "C.UTF-8",
    }


def with_drive(path):
    return "Z:" + str(Path(path).resolve()).replace("/", "\\")
