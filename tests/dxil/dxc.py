"""Microsoft's validator, disassembler and HLSL compiler, from npm's `webgpu`, under Wine."""

import fcntl
import os
import select
import subprocess
from pathlib import Path

from paths import HERE

# isort: split
import wine
from dawn import PATIENCE_SECONDS, beside_burin, install

DIGEST = slice(4, 20)
QUIET = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class DxcError(AssertionError):
    pass


def prepare():
    """Returns the program and its environment. Both are kept beside the command under test."""
    home = beside_burin("dxc").resolve()
    home.mkdir(exist_ok=True)
    program, source = home / "dxc.exe", HERE / "dxc.c"
    environment = os.environ | wine.settings(home / "prefix")
    with (home / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
            subprocess.run(["wine", "wineboot", "--init"], env=environment, check=True, **QUIET)
            compiler = ["x86_64-w64-mingw32-gcc", "-Wall", "-Wextra", "-Werror"]
            subprocess.run([*compiler, source, "-o", program], check=True)
    return program, environment


class Dxc:
    """One process serves all requests, and is replaced if it crashes or hangs."""

    def __init__(self, folder):
        self.folder = Path(folder)
        program, self.environment = prepare()
        library = install() / "node_modules/webgpu/dist/win32-x64/dxcompiler.dll"
        self.command = ["wine", program, wine.with_drive(library)]
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def start(self):
        with (self.folder / "dxc.log").open("w") as log:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log}
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, env=self.environment, text=True, **pipes
            )

    def close(self):
        # Wine's services may hold the pipes open, so there is no end of output to wait for.
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()

    def ask(self, line, data):
        (self.folder / "request").write_bytes(data)
        print(line, file=self.process.stdin, flush=True)
        is_ready = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]
        verdict = is_ready and self.process.stdout.readline().strip()
        if not verdict:
            self.close()
            last_words = (self.folder / "dxc.log").read_text()[-300:]
            self.start()
            raise DxcError(f"DXC stopped: {last_words}")
        answer = (self.folder / "answer").read_bytes()
        if verdict != "ok":
            raise DxcError(answer.decode(errors="replace"))
        return answer

    def validate(self, container):
        """The container must be valid, and have the digest that the validator would give it."""
        unsigned = bytearray(container)
        unsigned[DIGEST] = bytes(len(container[DIGEST]))
        if self.ask("sign", unsigned)[DIGEST] != container[DIGEST]:
            raise DxcError("the digest is wrong")

    def disassemble(self, container):
        return self.ask("disassemble", container).rstrip(b"\0").decode(errors="replace")

    def compile(self, profile, source):
        return self.ask(profile, source.encode())
