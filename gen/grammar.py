#!/usr/bin/env python3
"""Write the tables that come from Khronos's SPIR-V grammar.

Their output is checked in, because distributions' SPIRV-Headers are older than the shaders that
people ship. Run it again after changing pass_through_effects.txt, or after giving a SPIR-V
instruction a row of its own in ops.def.
"""

from __future__ import annotations

import argparse
import json
import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
IR = ROOT / "src/ir"
FIRST_ENUMERATION = 0x80  # Shape characters from here on are enumerations.
PLAIN_KINDS = {
    "IdRef": "i",
    "IdScope": "v",
    "IdMemorySemantics": "v",
    "LiteralInteger": "#",
    "LiteralFloat": "#",
    "LiteralString": "s",
}
# The enumerations that C code names the values of.
NAMED_KINDS = {
    "BuiltIn",
    "Capability",
    "Decoration",
    "ExecutionMode",
    "ExecutionModel",
    "FunctionControl",
    "ImageOperands",
    "MemoryAccess",
    "SelectionControl",
    "StorageClass",
}
# The instructions whose ids may be types or functions. Elsewhere an id is a value.
TAKE_ANY_ID = (
    "Type*",
    "Untyped*",
    "*SizeOf*",
    "*Length*",
    "AbortKHR",
    "CooperativeMatrixPerElementOpNV",
    "CooperativeMatrixReduceNV",
)
# Kernels only: no shader can declare the capabilities that these need.
KERNEL_CLASSES = {"Pipe", "Device-Side_Enqueue"}

Json = dict[str, Any]


def snake_case(name: str) -> str:
    name = name.replace("GroupNonUniform", "Subgroup").replace("DPd", "Dpd")
    name = re.sub(r"(?<![A-Z])([FISU])(Add|Sub|Mul|Min|Max|Incr|Decr)", split_type_letter, name)
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])", "_", name)
    return name.lower()


def split_type_letter(match: re.Match[str]) -> str:
    """Keeps the letter of FAdd with its word, as in `fadd`."""
    return match[1] + match[2].lower()


def c_shape(parts: list[str]) -> str:
    """Shape characters and BURIN_SHAPE_ macros as adjacent C strings."""
    text = " ".join(part if part.startswith("BURIN") else f'"{part}"' for part in parts)
    return text.replace('" "', "") or '""'


def shape(operands: list[Json], id_kind: str) -> list[str]:
    parts: list[str] = []
    for operand in operands:
        kind, quantifier = operand["kind"], operand.get("quantifier", "")
        if kind in ("IdResult", "IdResultType"):
            continue
        if quantifier and "?" not in parts:
            parts.append("?")
        plain = id_kind if kind == "IdRef" else PLAIN_KINDS.get(kind)
        parts.append(plain or f"BURIN_SHAPE_{snake_case(kind).upper()}")
        if quantifier == "*":
            parts.append("*")
    return parts


def read_effects() -> list[tuple[str, str]]:
    effects = []
    for line in (ROOT / "gen/pass_through_effects.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            patterns, properties = line.split(":")
            effects += [(pattern, properties.strip()) for pattern in patterns.split()]
    return effects


def pass_through_rows(grammar: Json) -> list[str]:
    own = set(map(int, re.findall(r"CORE\((\d+)\)", (IR / "ops.def").read_text())))
    effects = read_effects()
    rows = []
    for instruction in grammar["instructions"]:
        name, operands = instruction["opname"][2:], instruction.get("operands", [])
        matches = [properties for pattern, properties in effects if fnmatchcase(name, pattern)]
        properties = next((match for match in matches if match[0] != "+"), "ANY_EFFECT")
        additions = [match[1:].strip() for match in matches if match[0] == "+"]
        if sum("CATEGORY" in addition for addition in additions) > 1:
            raise SystemExit(f"pass_through_effects.txt gives {name} two categories")
        for_kernels = instruction["class"] in KERNEL_CLASSES or (
            instruction["class"] == "@exclude" and name.endswith(("INTEL", "ALTERA"))
        )
        if instruction["opcode"] in own or properties == "-" or for_kernels:
            continue
        kinds = [operand["kind"] for operand in operands]
        if "IdResultType" in kinds:
            properties = f"VALUE | {properties}"
        elif "IdResult" in kinds and properties != "TYPE":
            continue
        any_id = any(fnmatchcase(name, pattern) for pattern in TAKE_ANY_ID)
        parts = ["v"] * ("TEXTURE" in properties) + shape(operands, "i" if any_id else "v")
        properties = " | ".join(["PASS_THROUGH", properties, *additions])
        text = snake_case(name)
        encoding = f"CORE({instruction['opcode']})"
        rows.append(
            f'OP({text.upper()}, "{text}", {encoding}, UNTYPED({c_shape(parts)}), {properties})'
        )
    return rows


def enumerants(kind: Json) -> list[tuple[int, str, str]]:
    """Value, name and the shape of the parameters, by value."""
    return sorted(
        (int(str(one["value"]), 0), one["enumerant"], c_shape(parameter_shape(one)))
        for one in kind["enumerants"]
    )


def parameter_shape(enumerant: Json) -> list[str]:
    return [part for part in shape(enumerant.get("parameters", []), "i") if part not in "?*"]


def kinds_header(kinds: list[Json]) -> list[str]:
    lines = ["#ifndef BURIN_IR_KINDS_GENERATED_H", "#define BURIN_IR_KINDS_GENERATED_H", ""]
    for code, kind in enumerate(kinds, FIRST_ENUMERATION):
        macro = snake_case(kind["kind"]).upper()
        lines.append(f'#define BURIN_SHAPE_{macro} "\\{code:o}"')
        lines.append(f"#define BURIN_KIND_{macro} {code}")
    lines.append(f"#define BURIN_END_OF_ENUMERATIONS {FIRST_ENUMERATION + len(kinds)}")
    for kind in kinds:
        if kind["kind"] in NAMED_KINDS:
            prefix = f"BURIN_{snake_case(kind['kind']).upper()}"
            lines += ["", "enum {"]
            for value, name, _ in enumerants(kind):
                lines.append(f"    {prefix}_{snake_case(name).upper()} = {value},")
            lines.append("};")
    return [*lines, "", "#endif"]


def kinds_source(kinds: list[Json]) -> list[str]:
    lines, table = ['#include "ir/shape.h"'], []
    for kind in kinds:
        array, values = f"{snake_case(kind['kind'])}_values", enumerants(kind)
        lines += ["", f"static const burin_enumerant {array}[] = {{"]
        lines += [f'    {{{value}U, "{name}", {more}}},' for value, name, more in values]
        lines.append("};")
        is_mask = str(kind["category"] == "BitEnum").lower()
        takes_more = str(any(more != '""' for _, _, more in values)).lower()
        table.append(f'    {{"{kind["kind"]}", {array}, {len(values)}, {is_mask}, {takes_more}}},')
    return [*lines, "", "const burin_enumeration burin_enumerations[] = {", *table, "};"]


def opcode_names(grammar: Json) -> list[str]:
    return [f"OPCODE({one['opname']}, {one['opcode']})" for one in grammar["instructions"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar", type=Path, help="spirv.core.grammar.json")
    parser.add_argument("--check", action="store_true", help="fail if a table is out of date")
    args = parser.parse_args()
    grammar = json.loads(args.grammar.read_text())
    kinds = [kind for kind in grammar["operand_kinds"] if "enumerants" in kind]
    version = "{major_version}.{minor_version} revision {revision}".format(**grammar)
    banner = f"/* Written by gen/grammar.py from Khronos's grammar of SPIR-V {version}. */"
    for path, lines in {
        IR / "pass_through_generated.def": pass_through_rows(grammar),
        IR / "kinds_generated.h": kinds_header(kinds),
        IR / "kinds_generated.c": kinds_source(kinds),
        ROOT / "src/formats/spirv/opcodes_generated.def": opcode_names(grammar),
    }.items():
        text = "\n".join([banner, *lines, ""])
        if not args.check:
            path.write_text(text)
        elif path.read_text() != text:
            parser.exit(1, f"{path} is out of date\n")


if __name__ == "__main__":
    main()
