"""What the command's tests share: a scratch directory, modules to put in it, and ways to run."""

import contextlib
import functools
import os
import pty
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

BURIN = os.environ["BURIN"]
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
NOBODY = 65534
# A fragment shader with a specialisation constant of each kind.
LIT = """#version 450
layout(constant_id = 0) const int LIGHTS = 1;
layout(constant_id = 1) const bool SHADOWS = false;
layout(constant_id = 2) const float GAIN = 2.0;
layout(binding = 0) uniform Scene { vec4 lights[4]; float shade; };
layout(location = 0) out vec4 colour;
void main() {
    vec4 sum = vec4(0.25);
    for (int i = 0; i < min(LIGHTS, 4); i++)
        sum += SHADOWS ? lights[i] * shade : lights[i];
    colour = sum * GAIN;
}"""


def tool(name, *arguments, stdin=None):
    done = subprocess.run([os.environ[name], *arguments], input=stdin, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout


@functools.cache
def compile_glsl(source, stage, *flags):
    with tempfile.TemporaryDirectory() as folder:
        shader, module = Path(folder, f"shader.{stage}"), Path(folder, "shader.spv")
        shader.write_text(source)
        tool("GLSLANG", "-V", *flags, shader, "-o", module)
        return module.read_bytes()


def example(name="tint.frag", *flags):
    return compile_glsl((EXAMPLES / name).read_text(), name.split(".")[-1], *flags)


def assemble(text):
    return tool("SPIRV_AS", "--target-env", "spv1.0", "-", "-o", "-", stdin=text.encode())


def disassemble(module):
    """Validates the module on the way."""
    tool("SPIRV_VAL", "-", stdin=module)
    return tool("SPIRV_DIS", "--no-indent", "-", stdin=module).decode()


def words_of(module):
    return list(struct.unpack(f"<{len(module) // 4}I", module))


def pack(words, order="<"):
    return struct.pack(f"{order}{len(words)}I", *words)


def offsets_of(module, opcode):
    """The word offset of each instruction with this opcode."""
    words, offset, found = words_of(module), 5, []
    while offset < len(words):
        if words[offset] & 0xFFFF == opcode:
            found.append(offset)
        offset += words[offset] >> 16
    return found


def files_under(folder):
    return sorted(
        str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file()
    )


class CommandTest(unittest.TestCase):
    """Each test runs in an empty directory, but for the module in.spv."""

    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.enterContext(contextlib.chdir(folder))
        self.write("in.spv", example())

    def write(self, name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def burin(self, *arguments, status=0, stdin=b"", program=BURIN, **options):
        """The finished process, with its standard error as text."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300} | options
        done = subprocess.run([program, *arguments], input=stdin, **options)
        done.stderr = (done.stderr or b"").decode()
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotIn("Sanitizer", done.stderr)
        return done

    def optimised(self, module, *flags):
        done = self.burin("opt", *flags, "-", "-o", "-", stdin=module)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def text_of(self, module):
        return self.burin("print", "-", stdin=module).stdout

    def complaint(self, *arguments, status=1, **options):
        """The one line that a failing command prints, without the command's name."""
        done = self.burin(*arguments, status=status, **options)
        self.assertRegex(done.stderr, r"\Aburin: [^\x00-\x1f\x7f-\x9f]+\n\Z")
        self.assertFalse(done.stdout)
        return done.stderr.removeprefix("burin: ").rstrip("\n")

    def on_terminal(self, *arguments, status=0, terminal="xterm"):
        """What the command shows on a terminal, which must fit in the terminal's buffer."""
        screen, device = pty.openpty()
        environment = os.environ | {"TERM": terminal}
        self.burin(*arguments, status=status, stdout=device, stderr=device, env=environment)
        os.close(device)
        shown = b""
        with contextlib.suppress(OSError):  # Linux ends a closed terminal's output with EIO.
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)
        return shown.decode()

    def unprivileged(self):
        """Options for burin() under which permissions count, as they do not for root."""
        if os.geteuid() != 0:
            return {}
        for path in [Path("."), *Path(".").rglob("*")]:
            os.chown(path, NOBODY, NOBODY)
        return {"program": "./" + shutil.copy(BURIN, "burin"), "user": NOBODY, "group": NOBODY}

    def assert_holds(self, name, content):
        self.assertEqual(Path(name).read_bytes(), content)
