"""Gathers the other suites' inputs as seeds: `seeds.py DIR` fills a folder for each fuzzer."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
TESTS = HERE.parent
sys.path.insert(0, str(TESTS / "support"))

import tools  # noqa: E402

# Larger ones make a fuzzer slow, and reach little more.
LARGEST_SEED = 6000


def text_cases():
    for path in sorted(TESTS.glob("*/*.bir")):
        shared, *cases = re.split(r"^; ----.*\n", path.read_text(), flags=re.MULTILINE)
        for number, case in enumerate(cases or [""]):
            text = re.sub(r"^;.*\n", "", shared + case, flags=re.MULTILINE)
            yield f"{path.parent.name}-{path.stem}-{number}", text


def gather_modules(folder):
    for name, text in text_cases():
        versioned = text if re.search(r"^burin \d", text, re.MULTILINE) else "burin 1\n" + text
        (folder / f"{name}.bir").write_text(versioned)
    for path in TESTS.glob("modules/binary/*.spv"):
        shutil.copy(path, folder)
    generate = [sys.executable, "-B", TESTS / "random/soak.py", "--generate", "--size=3"]
    subprocess.run([*generate, "--seeds=0:30", "--keep", folder], check=True, capture_output=True)
    shader = TESTS.parent / "examples/tint.frag"
    tools.run("GLSLANG", "-V", "-gV", shader.name, "-o", folder / "tint.spv", cwd=shader.parent)


def convert(modules, form, folder):
    """Some cases have no SPIR-V, so the command may fail on those."""
    command = [tools.path_of("BURIN"), "opt", "--passes=", f"--emit={form}", modules, "-o", folder]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1) or "Sanitizer" in done.stderr or not any(folder.iterdir()):
        sys.exit(done.stderr)


def settings(pattern):
    return [path.read_text() for path in sorted(HERE.glob(f"settings/{pattern}.json"))]


def gather_settings(folder):
    """settings.c describes the form."""
    names = [line.split()[0] for line in tools.run("BURIN", "targets").decode().splitlines()]
    targets = [tools.run("BURIN", "targets", name).decode() for name in names]
    targets += [json.dumps({"base": name}) for name in names]
    targets.append((TESTS / "cli/target-1.json").read_text())
    states = {"{}"}
    for path in [*TESTS.glob("passes/*.bir"), *TESTS.glob("link/pipelines/*.glsl")]:
        states.update(re.findall(r"(?:LINK|STATE): (\{.*)", path.read_text()))
    seeds = [("t", target, state, "{}") for target in targets for state in settings("state*")]
    seeds += [
        ("t", targets[i % len(targets)], state, "{}") for i, state in enumerate(sorted(states))
    ]
    seeds += [("t", target, "{}", *settings("bindings")) for target in targets]
    seeds += [("v", *settings("variants"))]
    seeds += [("c", inputs) for inputs in settings("run-compute") + settings("run-bytes")]
    seeds += [("p", *settings("run-pipeline")), ("f", *settings("run-fragment"))]
    for number, seed in enumerate(seeds):
        (folder / f"{number}.json").write_text("\0".join(seed))


def main(root):
    shutil.rmtree(root, ignore_errors=True)
    for name in ("spirv", "text", "binary", "settings"):
        (root / name).mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        modules = Path(scratch)
        gather_modules(modules)
        for form in ("spirv", "text", "binary"):
            convert(modules, form, root / form)
        # What burin writes is narrower than what it reads.
        for path in modules.iterdir():
            form = "spirv" if path.suffix == ".spv" else "text"
            shutil.copy(path, root / form / f"source-{path.name}")
    gather_settings(root / "settings")
    for path in root.glob("*/*"):
        if path.stat().st_size > LARGEST_SEED:
            path.unlink()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
