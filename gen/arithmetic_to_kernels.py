#!/usr/bin/env python3
"""Turn the definitions of arithmetic into the interpreter's kernels; see src/interp/kernels.h.

They are translated as for the evaluator, but with the host's float primitives, and each is then
wrapped in a loop over lanes. That is done twice: with formats of 32 bits, and with any.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from arithmetic_definitions import FIXED_WIDTHS, Operation, read
from arithmetic_to_c import TRANSCENDENTALS, Translator, main, slot_kind

WORD_FORMATS = {"float": "BURIN_FLOAT32", "bool": "BURIN_BOOLEAN", "unsigned": "BURIN_INTEGER32"}
RENAMINGS = {
    r"burin_float_(?!abs|negate|bias)(\w+)\(": r"burin_host_\1(",
    rf"burin_({'|'.join(TRANSCENDENTALS)})\(": r"burin_host_\1(",
    r"burin_(evaluation|matching_component)\b": r"burin_kernel_\1",
    r"burin_component\(": "burin_kernel_component(e, ",
    r"static uint64_t": "static inline uint64_t",
}
MATCHING_COMPONENT = r"burin_kernel_matching_component\(e, \(e->operands \+ (\d)\)\)"
USES_POSITION = r"e->(operands \+|result->rows|row|column)"

# The copies of the registers tell the compiler that no store changes them.
KERNEL = """static BURIN_FLATTEN void {name}(const burin_batch *batch, uint64_t slot,
    uint64_t lanes, burin_kernel_status *status)
{{
    const burin_register operands[] = {{{operands}}};
    const burin_register result = *batch->result;
    burin_for_mask(lane, lanes) {{
        burin_kernel_evaluation evaluation = {{batch, operands, &result, .slot = slot + lane}};
        burin_kernel_evaluation *e = &evaluation;
        bool is_done = {takes};
{writes}
        if (BURIN_RARELY(!is_done))
            status->declined |= burin_lane_bit((unsigned)lane);
        else if (BURIN_RARELY(e->unknown != 0))
            status->doubtful |= burin_lane_bit((unsigned)lane);
{tracks}    }}
}}
"""
WRITES_ONE = "        is_done = is_done && burin_kernel_write(e, {format}, 0, {member}(e));"
WRITES_ALL = """        uint32_t k = 0;
        for (e->column = 0; e->column < result.columns; e->column++)
            for (e->row = 0; is_done && e->row < result.rows; e->row++, k++)
                is_done = burin_kernel_write(e, {format}, k, {member}(e));"""
TRACKS_ROUNDING = "        status->rounded |= (uint64_t)(e->floats.rounded != 0) << lane;\n"


class AnyWidthTranslator(Translator):
    suffix = "any_width"
    tracks = TRACKS_ROUNDING

    def cell_format(self, slot: str, register: str) -> str:
        """The format that an operand is checked in, or a result is written in."""
        is_float = slot_kind(slot) == "float"
        return f"({register})->format" if is_float else f"burin_kernel_integer({register})"


class WordTranslator(AnyWidthTranslator):
    suffix = "words"
    tracks = ""

    def format_of(self, slot: str, own: str, operation: Operation) -> str:
        return WORD_FORMATS[slot_kind(slot)]

    def cell_format(self, slot: str, register: str) -> str:
        return WORD_FORMATS[slot_kind(slot)]


@dataclass
class Kernel:
    name: str
    code: str
    is_componentwise: bool


def fits_words(operation: Operation) -> bool:
    slots = [operation.result, *operation.operands]
    return all(FIXED_WIDTHS.get(slot[1], 32) == 32 for slot in slots)


def translate(translator: AnyWidthTranslator, operation: Operation) -> Kernel:
    # No function is shared, since operands are read in two ways.
    translator.instances.clear()
    first = len(translator.functions)
    (member,) = translator.members(operation)
    code = "\n".join(translator.functions[first:])
    for pattern, replacement in RENAMINGS.items():
        code = re.sub(pattern, replacement, code)

    direct = re.sub(MATCHING_COMPONENT, r"e->matching[\1]", code)
    is_componentwise = not re.search(USES_POSITION, direct)
    check = "burin_kernel_read" if is_componentwise else "burin_kernel_takes_all"
    name = f"{operation.definition.name}_of_{translator.suffix}"
    indices = range(len(operation.operands))
    wrapper = KERNEL.format(
        name=name,
        operands=", ".join(f"*batch->operands[{i}]" for i in indices),
        takes=" && ".join(
            f"{check}(e, {i}, {translator.cell_format(operation.operands[i], f'operands + {i}')})"
            for i in indices
        ),
        writes=(WRITES_ONE if is_componentwise else WRITES_ALL).format(
            format=translator.cell_format(operation.result, "&result"), member=member.code
        ),
        tracks=translator.tracks,
    )
    return Kernel(name, f"{direct if is_componentwise else code}\n{wrapper}", is_componentwise)


def generate(path: Path, ir: Path) -> str:
    definitions, operations = read(path, ir)
    of_words, of_any_width = WordTranslator(definitions), AnyWidthTranslator(definitions)
    of_any_width.functions = of_words.functions  # They are numbered together.
    parts, rows = [], []
    for operation in operations:
        if len(operation.definition.members) > 1:
            continue
        wide = translate(of_any_width, operation)
        words = (
            translate(of_words, operation) if fits_words(operation) else Kernel("NULL", "", False)
        )
        parts += [words.code, wide.code]
        fields = f"{words.name}, {wide.name}, {str(wide.is_componentwise).lower()}"
        rows.append(f"    [BURIN_OP_{operation.identifier}] = {{{fields}}},\n")
    return "\n".join(
        [
            f'/* Generated from gen/{path.name}. */\n#include "interp/kernels.h"\n',
            *parts,
            f"const burin_kernel_row burin_kernels[BURIN_OP_COUNT] = {{\n{''.join(rows)}}};\n",
        ]
    )


if __name__ == "__main__":
    main(generate, __doc__)
