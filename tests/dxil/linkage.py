"""Reads the signatures of DXIL containers, and holds two stages to Direct3D's rules for linking.

As a program, it takes a file in which each line names the SPIR-V modules of one pipeline, between
tabs and relative to that file. It translates each pipeline together and apart, and prints what
does not link:

    BURIN=build/burin python3 tests/dxil/linkage.py PIPELINES.tsv
"""

import struct
import sys
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).resolve().parent.parent / "support"))

import tools

PIXEL, VERTEX, GEOMETRY, HULL, DOMAIN, MESH, AMPLIFICATION = 0, 1, 2, 3, 4, 13, 14
ORDER = (AMPLIFICATION, MESH, VERTEX, HULL, DOMAIN, GEOMETRY, PIXEL)
UNPACKED = 0xFFFFFFFF

# The rasteriser supplies these if no stage writes them.
GENERATED = {"SV_PrimitiveID", "SV_IsFrontFace", "SV_ShadingRate"}
DEFAULTED = {"SV_RenderTargetArrayIndex", "SV_ViewportArrayIndex"}


class Element(NamedTuple):
    name: str
    index: int
    stream: int
    system_value: int
    type: int
    row: int
    mask: int
    usage: int  # What an input always reads, or an output never writes.

    def layout(self):
        return self[:-1]


def parts_of(container):
    count = struct.unpack_from("<I", container, 28)[0]
    parts = {}
    for start in struct.unpack_from(f"<{count}I", container, 32):
        name, size = struct.unpack_from("<4sI", container, start)
        parts[name.decode()] = container[start + 8 : start + 8 + size]
    return parts


def elements_of(part):
    count, start = struct.unpack_from("<2I", part) if part else (0, 0)
    for at in range(start, start + 32 * count, 32):
        stream, name, index, *rest = struct.unpack_from("<6I2B", part, at)
        yield Element(part[name : part.index(0, name)].decode(), index, stream, *rest)


class Stage:
    def __init__(self, container):
        parts = parts_of(container)
        self.kind = struct.unpack_from("<I", parts["DXIL"])[0] >> 16
        self.info = struct.unpack_from("<4I", parts["PSV0"], 4)
        self.inputs, self.outputs, self.per_group = (
            list(elements_of(parts.get(name))) for name in ("ISG1", "OSG1", "PSG1")
        )


def faults_of_input(read, producer):
    is_mesh = producer.kind == MESH
    outputs = producer.outputs + (producer.per_group if is_mesh else [])
    written = next((e for e in outputs if e[:3] == read[:3]), None)
    if not written:
        if read.name not in GENERATED | DEFAULTED:
            yield "is not written"
        return
    if (written.system_value, written.type) != (read.system_value, read.type):
        yield "has another type"
    if not is_mesh and written.row != read.row:
        yield "is in another row"
    if read.mask & ~written.mask:
        yield "has more components than are written"
    elif read.usage & written.usage:
        yield "is always read and never written"


def faults_between(producer, consumer):
    for read in consumer.inputs:
        if read.row != UNPACKED:
            yield from (f"{read.name}{read.index} {x}" for x in faults_of_input(read, producer))
    if producer.kind == HULL:
        if [e.layout() for e in producer.per_group] != [e.layout() for e in consumer.per_group]:
            yield "the patch constants differ"
        if [e.layout() for e in producer.outputs] != [e.layout() for e in consumer.inputs]:
            yield "the control points differ"
        if producer.info[1:3] != (consumer.info[0], consumer.info[2]):
            yield "the patch's size or the domain differs"
    if producer.kind == AMPLIFICATION and producer.info[0] != consumer.info[2]:
        yield "the payloads differ in size"


def in_order(containers):
    return sorted(map(Stage, containers), key=lambda stage: ORDER.index(stage.kind))


def faults(containers):
    return [fault for pair in pairwise(in_order(containers)) for fault in faults_between(*pair)]


def translate_together(modules, folder, flags=()):
    out = Path(tempfile.mkdtemp(dir=folder))
    tools.run("BURIN", "translate", "--to=dxil", *flags, *modules, "-o", out)
    return [path.read_bytes() for path in sorted(out.glob("*.dxil"))]


def translate_apart(modules, folder, flags=()):
    out = Path(tempfile.mkdtemp(dir=folder))
    for number, module in enumerate(modules):
        tools.run("BURIN", "translate", "--to=dxil", *flags, module, "-o", out / f"{number}.dxil")
    return [path.read_bytes() for path in sorted(out.glob("*.dxil"))]


def main(listing):
    totals = Counter()
    for line in listing.read_text().splitlines():
        modules = [listing.parent / name for name in line.split("\t")]
        for how, translate in ("together", translate_together), ("apart", translate_apart):
            with tempfile.TemporaryDirectory() as folder:
                try:
                    found = faults(translate(modules, folder, ["--freeze"]))
                except tools.ToolError:
                    totals[f"{how}: refused"] += 1
                    continue
            totals[f"{how}: {'do not link' if found else 'link'}"] += 1
            if found:
                print(f"{modules[0]}, {how}: {'; '.join(found)}")
    print(*(f"{what}: {count}" for what, count in sorted(totals.items())), sep="\n")
    return any("not" in what for what in totals)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
