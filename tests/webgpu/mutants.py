"""Seeds WGSL with the mistakes that a translator could make."""

import re

SWAPS = {
    " + ": " - ",
    " - ": " + ",
    " * ": " + ",
    " / ": " * ",
    " % ": " / ",
    " & ": " | ",
    " | ": " & ",
    " ^ ": " | ",
    " << ": " >> ",
    " >> ": " << ",
    " < ": " >= ",
    " >= ": " < ",
    " > ": " <= ",
    " <= ": " > ",
    " == ": " != ",
    " != ": " == ",
    " && ": " || ",
    " || ": " && ",
    " += ": " -= ",
    "min(": "max(",
    "max(": "min(",
    "sin(": "cos(",
    "cos(": "sin(",
    "floor(": "ceil(",
    "sqrt(": "abs(",
    "normalize(": "abs(",
}


def next_component(match):
    return "." + {"x": "y", "y": "x", "z": "x", "w": "x"}[match[1]] + match[2]


ASSIGNMENT = r"(?m)^ +(?!let |var |for |if |const )\w[^;{}\n]* [-+*]?= [^;\n]*;$"

# A pattern, and what replaces one match of it.
KINDS = {
    "operator": ("|".join(map(re.escape, SWAPS)), lambda match: SWAPS[match[0]]),
    "float": (r"\b(\d+\.\d+)f\b", lambda match: f"{float(match[1]) * 1.5 + 0.5}f"),
    "integer": (r"(?<![\w.])(\d+)([ui])\b", lambda match: f"{int(match[1]) + 1}{match[2]}"),
    "swizzle": (r"\.([xyzw])([xyzw]{0,3})\b", next_component),
    "condition": (r"\bif (.*?) \{", lambda match: f"if !({match[1]}) {{"),
    "statement": (ASSIGNMENT, lambda _: ""),
}
FUNCTION_BODY = re.compile(r"(?ms)^(?:fn [^\n]*|\)[^\n]*)\{\n(.*?)^\}")


def mutate(code, rng):
    """Returns the kind of a random change to a function, the line as changed, and all the code."""
    sites = [
        (kind, match)
        for body in FUNCTION_BODY.finditer(code)
        for kind, (pattern, _) in KINDS.items()
        for match in re.compile(pattern).finditer(code, *body.span(1))
    ]
    if not sites:
        return None
    kind, match = rng.choice(sites)
    replacement = KINDS[kind][1](match)
    line = code.count("\n", 0, match.start()) + 1
    change = f"line {line}: {match[0].strip()[:60]!r} to {replacement.strip()[:60]!r}"
    return kind, change, code[: match.start()] + replacement + code[match.end() :]
