#!/usr/bin/env python3
"""Turn the definitions of arithmetic into the interpreter's kernels; see src/interp/kernels.h.

They are translated as for the evaluator, but with fixed formats and the host's float primitives,
and each is then wrapped in a loop over lanes.
"""

from __future__ import annotations

import re
from pathlib import Path

from arithmetic_definitions import FIXED_WIDTHS, Operation, read
from arithmetic_to_c import Translator, main, slot_kind

FORMATS = {"float": "BURIN_FLOAT32", "bool": "BURIN_BOOLEAN", "unsigned": "BURIN_INTEGER32"}
# The primitives that src/interp/host_floats.h has. The others stay in software.
HOST_PRIMITIVES = (
    "add|subtract|multiply|divide|square_root|fused|compare|whole_below|whole_nearest|convert"
    "|from_signed|from_unsigned|to_integer|literal"
)
RENAMINGS = {
    rf"burin_float_({HOST_PRIMITIVES})\(": r"burin_host_\1(",
    r"burin_(evaluation|matching_component)\b": r"burin_kernel_\1",
    r"burin_component\(": "burin_kernel_component(e, ",
    r"static uint64_t": "static inline uint64_t",
}
MATCHING_COMPONENT = r"burin_kernel_matching_component\(e, \(e->operands \+ (\d)\)\)"

# The copy of the batch tells the compiler that no store changes it.
KERNEL = """static BURIN_FLATTEN uint64_t {name}(const burin_batch *given, uint64_t lanes)
{{
    const burin_batch batch = *given;
    uint64_t declined = 0;
{loops}
    return declined;
}}
"""
COMPONENTWISE_LOOPS = """    for (uint32_t k = 0; k < burin_kernel_size(&batch.result); k++)
        burin_for_mask(lane, lanes) {{
            burin_kernel_evaluation e = {{.lane = lane}};
            if (BURIN_RARELY(!({takes} && {write})))
                declined |= burin_lane_bit((unsigned)lane);
        }}"""
GENERAL_LOOPS = """    burin_for_mask(lane, lanes) {{
        burin_kernel_evaluation e = {{batch.operands, &batch.result, .lane = lane}};
        bool is_done = {takes};
        uint32_t k = 0;
        for (e.column = 0; e.column < batch.result.columns; e.column++)
            for (e.row = 0; is_done && e.row < batch.result.rows; e.row++, k++)
                is_done = {write};
        declined |= (uint64_t)!is_done << lane;
    }}"""


def format_of(slot: str) -> str:
    return FORMATS[slot_kind(slot)]


class KernelTranslator(Translator):
    def format_of(self, slot: str, own: str, operation: Operation) -> str:
        return format_of(slot)


def has_kernel(operation: Operation) -> bool:
    slots = [operation.result, *operation.operands]
    is_32_bit = all(FIXED_WIDTHS.get(slot[1], 32) == 32 for slot in slots)
    return is_32_bit and len(operation.definition.members) == 1


def kernel(translator: Translator, operation: Operation) -> tuple[str, str]:
    """The C of an operation's kernel, and its row of burin_kernels."""
    # No function is shared, since operands are read in two ways.
    translator.instances.clear()
    first = len(translator.functions)
    (member,) = translator.members(operation)
    code = "\n".join(translator.functions[first:])
    for pattern, replacement in RENAMINGS.items():
        code = re.sub(pattern, replacement, code)

    direct = re.sub(MATCHING_COMPONENT, r"e->matching[\1]", code)
    is_componentwise = not re.search(r"e->(operands|result|row|column)", direct)
    check = "read(&batch, &e, {}, {}, k)" if is_componentwise else "takes_all(&batch, {}, {}, lane)"
    takes = " && ".join(
        "burin_kernel_" + check.format(index, format_of(slot))
        for index, slot in enumerate(operation.operands)
    )
    write = f"burin_kernel_write(&batch, &e, {format_of(operation.result)}, k, {member.code}(&e))"
    loops = COMPONENTWISE_LOOPS if is_componentwise else GENERAL_LOOPS
    name = f"{operation.definition.name}_kernel"
    wrapper = KERNEL.format(name=name, loops=loops.format(takes=takes, write=write))
    row = f"    [BURIN_OP_{operation.identifier}] = {{{name}, {str(is_componentwise).lower()}}},\n"
    return f"{direct if is_componentwise else code}\n{wrapper}", row


def generate(path: Path, ir: Path) -> str:
    definitions, operations = read(path, ir)
    translator = KernelTranslator(definitions)
    kernels = [kernel(translator, operation) for operation in operations if has_kernel(operation)]
    rows = "".join(row for _, row in kernels)
    return "\n".join(
        [
            f'/* Generated from gen/{path.name}. */\n#include "interp/kernels.h"\n',
            *(code for code, _ in kernels),
            f"const burin_kernel burin_kernels[BURIN_OP_COUNT] = {{\n{rows}}};\n",
        ]
    )


if __name__ == "__main__":
    main(generate, __doc__)
