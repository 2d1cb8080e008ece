"""Runs the command on text IR that is held in memory."""

import tools


def as_bytes(text):
    return text.encode() if isinstance(text, str) else text


def printed(module):
    """Takes text IR or SPIR-V."""
    return tools.run("BURIN", "print", "-", stdin=as_bytes(module)).decode()


def compiled(module):
    return tools.run("BURIN", "opt", "--passes=", "-", "-o", "-", stdin=as_bytes(module))


def validated(text):
    """Returns the disassembly of the text's SPIR-V, which must be valid."""
    module = compiled(text)
    tools.run("SPIRV_VAL", "-", stdin=module)
    return tools.run("SPIRV_DIS", "--no-color", "--no-indent", "-", stdin=module).decode()


def function(*lines):
    """Wraps statements, the first of which is then on line 2."""
    head = "func @f(%c: bool, %x: f32, %n: u32, %i: i32, %v: f32x4) {"
    return "\n".join([head, *lines, "}", ""])
