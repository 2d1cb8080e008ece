"""A project takes burin in through FetchContent, from a git repository of this working tree."""

import shutil
import unittest

import adopting
from adopting import ROOT, run


def unwanted(folder, names):
    """The tests, the history and any build, which may be the one that is running."""
    if folder != str(ROOT):
        return []
    builds = [name for name in names if (ROOT / name / "CMakeCache.txt").exists()]
    return [*builds, "tests", *(name for name in names if name.startswith("."))]


class Fetch(adopting.Case):
    def test_consumer(self):
        repository = self.folder / "burin"
        shutil.copytree(ROOT, repository, symlinks=True, ignore=unwanted)
        settings = ("user.name=Test", "user.email=test@example.invalid", "commit.gpgsign=false")
        git = ["git", *(word for setting in settings for word in ("-c", setting))]
        for arguments in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Add burin"]):
            run(*git, *arguments, cwd=repository)

        _, build = self.build_consumer(f"-DREPOSITORY={repository.as_uri()}", "-DCMAKE_C_FLAGS=-O0")
        self.assertNotIn(b"libburin", run("readelf", "--dynamic", build / "optimise"))
        self.assertIn("\nCMAKE_BUILD_TYPE:STRING=\n", (build / "CMakeCache.txt").read_text())
        run("cmake", "--install", build, "--prefix", self.folder / "prefix")
        self.assertFalse((self.folder / "prefix").exists(), "burin joined the project's install")


if __name__ == "__main__":
    unittest.main()
