"""Translates modules to WGSL, runs that in Dawn, and compares it with the interpreter."""

import fcntl
import json
import os
import select
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "support"))

import tools  # noqa: E402

# Dawn does not accept Debian 12's lavapipe, so the default is the driver that Chromium brings.
SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json"
RERUNS = 12
# A hash of floats may cross a threshold in only one run of a hundred.
RERUNS_FOR_NOISE = 400
# A process stopped answering after about 2,000 shaders, so each is replaced well before that.
REQUESTS_EACH = 500
# Only turns a hang into a failure; nothing is timed.
PATIENCE_SECONDS = 120


@dataclass
class Answer:
    verdict: str  # same, different, unchecked, failed or untranslated
    text: str = ""
    compared: int = 0


@dataclass
class Translation:
    source: Path
    code: str
    reflection: dict
    is_frozen: bool


def beside_burin(name):
    return Path(tools.path_of("BURIN")).with_name(name)


def install():
    """Returns a folder that holds the npm package `webgpu`, as the lock file pins it."""
    folder = Path(os.environ.get("WEBGPU_PACKAGES", beside_burin("webgpu-packages"))).resolve()
    if "WEBGPU_PACKAGES" in os.environ:
        return folder
    lock = (HERE / "package-lock.json").read_text()
    folder.mkdir(exist_ok=True)
    with (folder / "installed.json").open("a+") as stamp:
        fcntl.flock(stamp, fcntl.LOCK_EX)  # The tests of DXIL install it too.
        stamp.seek(0)
        if stamp.read() != lock:
            stamp.truncate(0)
            for name in ("package.json", "package-lock.json"):
                (folder / name).write_bytes((HERE / name).read_bytes())
            quiet = ["--no-audit", "--no-fund", "--loglevel=error"]
            subprocess.run(["npm", "ci", "--ignore-scripts", *quiet], cwd=folder, check=True)
            stamp.write(lock)
    return folder


class Dawn:
    """One Node process serves all requests, and is replaced if it crashes or hangs."""

    def __init__(self, folder, driver=SWIFTSHADER):
        self.folder = Path(folder).resolve()
        self.driver = driver
        self.command = ["node", HERE / "runner.mjs", install()]
        # The interpreter cannot see every race between workgroups, so they must run in turn.
        (self.folder / "SwiftShader.ini").write_text("[Processor]\nThreadCount=1\n")
        self.environment = os.environ | {
            "VK_ICD_FILENAMES": os.path.abspath(driver),
            "MESA_SHADER_CACHE_DISABLE": "true",
            "LP_NUM_THREADS": "1",
            "GALLIVM_PERF": "nopt",  # Each shader runs only a few times.
        }
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def start(self):
        reading, writing = os.pipe()
        with (self.folder / "dawn.log").open("w") as log:
            files = {"stdin": subprocess.PIPE, "stdout": log, "stderr": log, "pass_fds": [writing]}
            command = [*self.command, str(writing)]
            self.process = subprocess.Popen(
                command, cwd=self.folder, env=self.environment, text=True, **files
            )
        os.close(writing)
        self.answers = os.fdopen(reading)
        self.requests = 0
        greeting = self.answers.readline()
        assert greeting, "Dawn did not start:\n" + (self.folder / "dawn.log").read_text()
        self.subgroup_size = json.loads(greeting)["subgroupSize"]

    def close(self):
        self.process.kill()
        self.process.communicate()
        self.answers.close()

    def ask(self, patience=PATIENCE_SECONDS, **request):
        if self.requests == REQUESTS_EACH:
            self.close()
            self.start()
        self.requests += 1
        print(json.dumps(request), file=self.process.stdin, flush=True)
        is_ready = select.select([self.answers], [], [], patience)[0]
        if line := is_ready and self.answers.readline():
            return Answer(**json.loads(line))
        self.close()
        last_words = (self.folder / "dawn.log").read_text()[-300:]
        self.start()
        return Answer("failed", f"Dawn stopped: {last_words}" if is_ready else "Dawn hung")

    def run_translator(self, sources, output, flags):
        """Returns the reflection, and whether the constants had to be frozen."""
        reflection = self.folder / "reflection.json"
        if not any(flag.startswith("--target") for flag in flags):
            flags = [*flags, f"--target={HERE / 'target.json'}"]
        command = ["translate", "--to=wgsl", *flags, *sources, "-o", output]
        command += ["--reflect", reflection]
        is_frozen = "--freeze" in flags
        try:
            tools.run("BURIN", *command)
        except tools.ToolError as error:
            if "--freeze" not in str(error):
                raise
            tools.run("BURIN", *command, "--freeze")
            is_frozen = True
        return json.loads(reflection.read_text()), is_frozen

    def translate(self, source, flags=()):
        output = self.folder / "shader.wgsl"
        reflection, is_frozen = self.run_translator([source], output, flags)
        return Translation(source, output.read_text(), reflection, is_frozen)

    def predict(self, translation, reruns):
        """Returns the part of a request that holds the trials, until the next call."""
        data = self.folder / "trials.bin"
        settings = (self.subgroup_size, reruns, int(not translation.is_frozen))
        command = [beside_burin("burin-predict"), translation.source, data, *map(str, settings)]
        entries = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        return {"reflection": translation.reflection, "entries": entries, "data": str(data)}

    def check(self, translation):
        """The reruns that measure what may differ are slow, so they wait until something does."""
        for reruns in (0, RERUNS, RERUNS_FOR_NOISE):
            answer = self.ask(code=translation.code, **self.predict(translation, reruns))
            if answer.verdict != "different":
                break
        return answer

    def link(self, sources):
        """Translates the stages together, and makes a render pipeline from the reflection."""
        output = self.folder / "stages"
        output.mkdir(exist_ok=True)
        for stale in output.iterdir():
            stale.unlink()
        reflection, _ = self.run_translator(sources, output, ())
        codes = [(output / source.with_suffix(".wgsl").name).read_text() for source in sources]
        return self.ask(codes=codes, reflection=reflection)
