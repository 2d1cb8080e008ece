"""Every arithmetic operation, at every width, lowers to the list that docs/math.md gives for the
target `minimal`."""

import re
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "cli"))

import harness  # noqa: E402

WIDTHS = {"h": 16, "s": 32, "d": 64, "*": 32}
SIZES = {"n": 3, "m": 2, "k": 4, "*": 3}
MOVES = {"construct", "extract", "return"}


def signatures():
    """Each operation's name, and its result and operands as ops.def explains them."""
    source = (ROOT / "src/ir/ops.c").read_text().replace("\\\n", " ")
    shorthands = dict(re.findall(r'#define (\w+) +(\w+\(".*)', source))
    rows = (ROOT / "src/ir/ops.def").read_text()
    for name, operands in re.findall(r'^OP\(\w+, "(\w+)", \S+ (\w+(?:\(.*?\))?),', rows, re.M):
        text = shorthands.get(operands, operands)
        if re.match("UNARY|BINARY|TERNARY|QUATERNARY", text):
            yield name, re.findall(r'"(....)"', text)


def type_of(code, bits):
    kind, width, rows, columns = code
    scalar = "bool" if kind == "b" else f"{'u' if kind == 'i' else 'f'}{WIDTHS.get(width, bits)}"
    sizes = (SIZES.get(size, size) for size in (rows, columns) if size not in "1.")
    return scalar + "".join(f"x{size}" for size in sizes)


def function(name, codes, bits):
    """None if the operation has no such width, or its signature does not say enough."""
    types = [type_of(code, bits) for code in codes[1:] if "?" not in code]
    is_transcendental = re.fullmatch(r"a?(sin|cos|tan)h?2?|exp2?|log2?|pow|.*_log2", name)
    if name == "frexp":
        result = f"struct {{ {types[0]}, i32x3 }}"
    elif name == "modf" or name.endswith(("_carry", "_borrow", "_extended")):
        result = f"struct {{ {types[0]}, {types[0]} }}"
    elif "?" in "".join(codes) or name in ("u2u", "s2s", "f2f"):
        return None
    else:
        result = type_of(codes[0], bits)
    if (bits == 64 and is_transcendental) or (bits != 32 and name == "quantize_to_f16"):
        return None
    # An interface has no booleans, so they come and go as words.
    params = ", ".join(f"%w{i}: {each}" for i, each in enumerate(types)).replace("bool", "u32")
    steps = [
        f"%x{i} = ine %w{i}, 0" if "bool" in each else f"%x{i} = copy %w{i}"
        for i, each in enumerate(types)
    ]
    operands = ", ".join(f"%x{i}" for i in range(len(types)))
    named = f"${name}{bits}" if "struct" in result else result
    returned = named.replace("bool", "u32")
    steps.append(f"%r: {named} = {name} {operands}")
    steps.append(f"%s: {returned} = " + ("copy %r" if returned == named else "select %r, 1, 0"))
    head = [f"{named} = {result}"] if named != result else []
    head.append(f"func @{name}{bits}({params}) -> {returned} {{")
    return "\n".join([*head, *steps, "return %s\n}\n"])


class Minimal(harness.CommandTest):
    def test_only_the_listed_operations_remain(self):
        page = (ROOT / "docs/math.md").read_text()
        table = page[page.index("## What `minimal` computes") :].split("\n## ")[0]
        listed = set(re.findall(r"`(\w+)`", "".join(re.findall(r"^\|.*", table, re.M))))
        cases = [function(*row, bits) for row in signatures() for bits in (16, 32, 64)]
        cases = [case for case in cases if case]
        self.assertGreater(len(cases), 500)
        self.write("all.bir", "".join(cases).encode())
        for flags in ((), ("--float=exact",)):
            done = self.burin("lower", "--target=minimal", *flags, "all.bir", "-o", "-")
            found = set(re.findall(r"^ +(?:%\S+(?: \S+)? = )?(\w+) ", done.stdout.decode(), re.M))
            self.assertEqual(found - listed - MOVES, set())


if __name__ == "__main__":
    unittest.main()
