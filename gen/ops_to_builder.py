"""Generate the builder's macro for each operation, from the operation tables.

src/ir/builder.h describes the macros, and defines by hand those that do more than build one
instruction.
"""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

# Rows that have no place in a function's body, or that only control flow creates.
NOT_INSTRUCTIONS = {
    *("ANNOTATION", "DECLARATION", "TYPE", "CONSTANT", "SPECIALIZABLE"),
    *("MARKER", "BURIN_IS_JUMP", "BURIN_IS_DEBUG"),
}
# Rows whose functions are written by hand.
WITHOUT_MACRO = {
    *("undef", "param", "extract", "construct", "select", "deref"),
    *("load_register", "store_register"),
    "reflect",  # burin_reflect() is a public function; burin_alu() builds the operation.
}

# Operations without a signature whose type src/ir/infer.c infers.
INFERRED = {
    *("call", "copy", "insert", "shuffle", "load", "image", "sampled_image"),
    *("modf_store", "frexp_store", "interpolate_at_centroid", "interpolate_at_sample"),
    "interpolate_at_offset",
}

# Pass-through operations whose result has the type of one operand, or of what that points to.
LIKE_OPERAND = {
    0: ("dpd[xy]*", "fwidth*", "atomic_[!f]*", "atomic_f???_ext"),
    1: (
        *("subgroup_broadcast*", "subgroup_quad_broadcast", "subgroup_quad_swap"),
        *("subgroup_shuffle", "subgroup_shuffle_xor", "subgroup_shuffle_up"),
        "subgroup_shuffle_down",
    ),
    2: (
        *("subgroup_[if]add", "subgroup_[if]mul", "subgroup_[suf]min", "subgroup_[suf]max"),
        *("subgroup_bitwise_*", "subgroup_logical_*"),
    ),
}

HAS_RESULT = "BURIN_HAS_TYPE"
WORD_TYPE = "burin_uint_type((b)->m, 32, 1)"


def split_columns(text: str) -> list[str]:
    """Split at the commas that are outside parentheses and strings."""
    columns, depth = [""], 0
    for token in re.findall(r'"[^"]*"|.', text, re.S):
        depth += {"(": 1, ")": -1}.get(token, 0)
        if token == "," and not depth:
            columns.append("")
        else:
            columns[-1] += token
    return [column.strip() for column in columns]


def read_rows(path: Path, macro: str) -> Iterator[list[str]]:
    """The columns of each row, which may continue on indented lines."""
    for row in re.findall(rf"^{macro}\((.*(?:\n +.*)*)\)$", path.read_text(), re.M):
        yield split_columns(row)


def read_shorthands(ir: Path) -> dict[str, str]:
    text = (ir / "ops.c").read_text().replace("\\\n", " ")
    return dict(re.findall(r"^#define (\w+) (.*)", text, re.M))


def expand_words(text: str, shorthands: dict[str, str]) -> set[str]:
    """Every word of a row's properties, and every word that those stand for."""
    words = set(re.findall(r"\w+", re.sub(r"\w+\(\w+\)", "", text)))
    return words.union(*(expand_words(shorthands.get(word, ""), shorthands) for word in words))


def shape_and_signature(operands: str) -> tuple[str, str]:
    """In the shape, `#` stands for every kind of literal."""
    operands = re.sub(r"\bBURIN_SHAPE_\w+", '"#"', operands)
    strings = re.findall(r'"([^"]*)"', operands)
    if operands.startswith("UNTYPED"):
        return "".join(strings), ""
    if operands.startswith('"'):
        return "".join(strings[:-1]), strings[-1]
    return "v" * (len(strings) - 1), "".join(strings)


def signature_decides_type(signature: str) -> bool:
    kind, width, sizes = signature[0], signature[1], signature[2:4]
    operands = [signature[i : i + 4] for i in range(4, len(signature), 4)]
    bound = {size for operand in operands for size in operand[2:]}
    has_width = kind == "b" or width in "hsd" or signature[:2] in (each[:2] for each in operands)
    is_free = kind == "?" or (width == "*" and kind != "b")
    return has_width and not is_free and all(size in bound or size in ".1234" for size in sizes)


def operation_macro(identifier: str, name: str, operands: str, has_result: bool) -> str:
    shape, signature = shape_and_signature(operands)
    function = "build_with_literals" if "#" in shape else "build"
    like = [i for i, names in LIKE_OPERAND.items() if any(fnmatchcase(name, n) for n in names)]
    parameters, result = ["b"], "0"
    if has_result and like:
        function, result = "build_like", str(like[0])
    elif has_result and not (name in INFERRED or (signature and signature_decides_type(signature))):
        parameters, result = ["b", "type"], "type"

    names = [f"x{i}" for i in range(len(shape.partition("?")[0].rstrip("*")))]
    is_variadic = "?" in shape or "*" in shape or "BURIN_SHAPE_" in operands
    arguments = [result, *names]
    parameters += names
    # C11 wants an argument for `...`, so that takes in the last required one.
    if is_variadic and len(parameters) > 1:
        parameters[-1], arguments[-1] = "...", "__VA_ARGS__"
    elif is_variadic:
        parameters.append("...")
        arguments.append("__VA_ARGS__")
    pushed = f"BURIN_PUSH(b, BURIN_OP_{identifier}, {', '.join(arguments)})"
    return f"#define burin_{name}({', '.join(parameters)}) burin_{function}_pushed(b, {pushed})"


def operation_macros(ir: Path) -> Iterator[str]:
    shorthands = read_shorthands(ir)
    for table in ("ops.def", "back_end_ops.def", "pass_through_generated.def"):
        for identifier, quoted, _, operands, properties, *_ in read_rows(ir / table, "OP"):
            name, words = quoted.strip('"'), expand_words(properties, shorthands)
            if not (words & NOT_INSTRUCTIONS or name in WITHOUT_MACRO):
                operands = shorthands.get(operands, operands)
                yield operation_macro(identifier, name, operands, HAS_RESULT in words)


def intrinsic_macros(ir: Path) -> Iterator[str]:
    for row in read_rows(ir / "intrinsics.def", "INTRINSIC"):
        identifier, quoted, result, sources, literals, properties, _ = row
        if "DECLARATION" in properties:
            continue
        name = quoted.strip('"')
        names = re.findall(r"SRC\((\w+),", sources)
        is_inferred = result == "NOTHING" or sources.endswith("LIKE_RESULT)")
        typed = "0" if is_inferred else WORD_TYPE if result == "WORD" else "result_type"
        parameters = ", ".join(["b", *([typed] if typed == "result_type" else []), *names])
        pushed = f"BURIN_PUSH(b, {', '.join([f'BURIN_OP_{identifier}', typed, *names])})"
        indices = [each.lower() for each in re.findall(r"(?:INDEX|ENUM)\((\w+)\)", literals)]
        if not indices:
            yield f"#define burin_{name}({parameters}) burin_intrinsic_pushed(b, 0, {pushed})"
            continue
        # The indices are designated initializers. `end_` keeps their list from being empty.
        yield (
            f"typedef union {{ struct {{ uint32_t {', '.join(indices)}, end_; }} ; "
            f"uint32_t all[{len(indices) + 1}]; }} burin_{name}_indices;\n"
            f"#define burin_{name}(...) "
            f"BURIN_RESCAN(BURIN_BUILD_{identifier}(__VA_ARGS__, .end_ = 0))\n"
            f"#define BURIN_BUILD_{identifier}({parameters}, ...) "
            f"burin_intrinsic_pushed(b, (const burin_{name}_indices){{__VA_ARGS__}}.all, {pushed})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ir", type=Path, help="the folder that holds the operation tables")
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    lines = [
        "/* Generated by gen/ops_to_builder.py. Include ir/builder.h, which explains it. */",
        *operation_macros(options.ir),
        *intrinsic_macros(options.ir),
    ]
    options.output.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
