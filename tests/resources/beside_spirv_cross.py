"""Compares `burin reflect` with `spirv-cross --reflect`, fact by fact.

By hand it takes a directory: python3 tests/resources/beside_spirv_cross.py shaders
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

from resources import tools

SCALARS = {
    "f32": ("float", ""),
    "f64": ("double", "d"),
    "f16": ("float16_t", "f16"),
    "i32": ("int", "i"),
    "u32": ("uint", "u"),
    "bool": ("bool", "b"),
} | {
    f"{s}{n}": (f"{w}{n}_t", f"{s}{n}")
    for s, w in (("i", "int"), ("u", "uint"))
    for n in (8, 16, 64)
}
STAGES = {
    "vert": "vertex",
    "tesc": "tessellation_control",
    "tese": "tessellation_evaluation",
    "geom": "geometry",
    "frag": "fragment",
    "comp": "compute",
    "rgen": "ray_generation",
    "rahit": "any_hit",
    "rchit": "closest_hit",
    "rmiss": "miss",
    "rint": "intersection",
    "rcall": "callable",
}
LISTS = {
    "ubos": "uniform_buffer",
    "ssbos": "storage_buffer",
    "textures": "combined_image_sampler",
    "separate_images": "sampled_image",
    "separate_samplers": "sampler",
    "images": "storage_image",
    "subpass_inputs": "input_attachment",
    "acceleration_structures": "acceleration_structure",
}
PLACES = ("offset", "matrix_stride", "row_major", "location", "input_attachment_index")


def glsl_name(item):
    scalar, prefix = SCALARS[item["type"]]
    rows, columns = item.get("components"), item.get("columns")
    if columns:
        return f"{prefix}mat{columns}" + ("" if rows == columns else f"x{rows}")
    return f"{prefix}vec{rows}" if rows else scalar


def our_lengths(item):
    return tuple(None if n.get("specialized") else n["length"] for n in item.get("array", []))


def their_lengths(item):
    pairs = zip(item.get("array", []), item.get("array_size_is_literal", []), strict=True)
    return tuple(length if is_literal else None for length, is_literal in pairs)[::-1]


def our_member(item):
    if item["type"] == "pointer":
        return "pointer", item.get("offset")
    kind = tuple(map(our_member, item["members"])) if "members" in item else glsl_name(item)
    stride = item.get("array", [{}])[0].get("stride")
    return kind, our_lengths(item), stride, *(item.get(key) for key in PLACES)


def their_member(item, types):
    if item.get("physical_pointer"):
        return "pointer", item.get("offset")
    kind = item["type"]
    if kind in types:
        kind = tuple(their_member(member, types) for member in types[kind]["members"])
    return kind, their_lengths(item), item.get("array_stride"), *(item.get(key) for key in PLACES)


def our_image(d):
    prefix = {"f32": ""}.get(d["sampled_type"], SCALARS[d["sampled_type"]][1])
    dimension = d["dimension"].replace("SubpassData", "")
    return prefix + dimension + "MS" * d["multisampled"] + "Array" * d["arrayed"]


def our_facts(ours):
    for entry in ours["entry_points"]:
        stage = entry["stage"] if entry["stage"] in STAGES.values() else "other"
        yield "entry point", entry["name"], stage
        if entry["stage"] == "compute":
            sides = (
                ("id", n["constant_id"]) if "constant_id" in n else n["length"]
                for n in entry["workgroup_size"]
            )
            yield "workgroup", entry["name"], *sides
    for d in ours["descriptors"]:
        kind = "texel_buffer" if "texel_buffer" in d["type"] else d["type"]
        where = kind, d["set"], d["binding"]
        yield "descriptor", *where, our_lengths(d), d["access"], d.get("input_attachment_index")
        if "members" in d:
            yield "block", *where, d["size"], *map(our_member, d["members"])
        if "dimension" in d:
            known = d["type"].startswith("storage") and d["format"] != "Unknown"
            form = re.sub("[^a-z0-9]", "", d["format"].lower()) if known else None
            yield "image", *where, our_image(d), form
    for block in ours["push_constants"]:
        yield "push constants", *map(our_member, block["members"])
    for constant in ours["constants"]:
        value = {"true": 1, "false": 0}.get(constant["default"], constant["default"])
        yield "constant", constant["id"], glsl_name(constant), f"{float(value):.5g}"
    # SPIRV-Cross gives these for the first entry point only, and leaves out built-ins.
    for key in ("inputs", "outputs"):
        for item in ours["entry_points"][0][key]:
            if not any("built_in" in part for part in [item, *item.get("members", [])]):
                # It gives no stride for the variable itself, where that means nothing.
                kind, lengths, _, *rest = our_member(item)
                yield key, (kind, lengths, None, *rest)


def their_descriptor(kind, d, types):
    is_storage = kind.startswith("storage")
    kind = "texel_buffer" if d["type"].endswith("Buffer") else kind
    where = kind, d.get("set", 0), d.get("binding", 0)
    accesses = ("none", "read", "write", "read_write")
    access = accesses[(not d.get("writeonly")) + 2 * (is_storage and not d.get("readonly"))]
    yield "descriptor", *where, their_lengths(d), access, d.get("input_attachment_index")
    if d["type"] in types:
        members = (their_member(member, types) for member in types[d["type"]]["members"])
        yield "block", *where, d["block_size"], *members
    elif kind not in ("sampler", "acceleration_structure"):
        image = re.sub("sampler|texture|image|subpassInput|Shadow", "", d["type"])
        form = re.sub("[^a-z0-9]", "", d["format"]) if "format" in d else None
        yield "image", *where, image, form


def their_facts(theirs):
    types = theirs.get("types", {})
    for entry in theirs["entryPoints"]:
        yield "entry point", entry["name"], STAGES.get(entry["mode"], "other")
        if entry["mode"] == "comp":
            pairs = zip(
                entry["workgroup_size"], entry["workgroup_size_is_spec_constant_id"], strict=True
            )
            yield "workgroup", entry["name"], *(("id", n) if is_id else n for n, is_id in pairs)
    for key, kind in LISTS.items():
        for d in theirs.get(key, []):
            yield from their_descriptor(kind, d, types)
    for block in theirs.get("push_constants", []):
        yield "push constants", *(their_member(m, types) for m in types[block["type"]]["members"])
    for constant in theirs.get("specialization_constants", []):
        value = f"{float(constant.get('default_value', 'nan')):.5g}"
        yield "constant", constant["id"], constant["type"], value
    for key in ("inputs", "outputs"):
        for item in theirs.get(key, []):
            yield key, their_member(item, types)


def differences(path):
    """The facts that only we state, and those that only SPIRV-Cross does; and how many agree."""
    their_json = json.loads(tools.run("SPIRV_CROSS", path, "--reflect"))
    our_json = json.loads(tools.run("BURIN", "reflect", "--json", path))
    theirs, ours = Counter(their_facts(their_json)), Counter(our_facts(our_json))
    # Debian 12's gives zeros for LocalSizeId.
    unread = {fact[:2] for fact in theirs if fact[0] == "workgroup" and fact[2:] == (0, 0, 0)}
    theirs, ours = (
        Counter(f for f in side.elements() if f[:2] not in unread) for side in (theirs, ours)
    )
    # Of several entry points, it may list only the first one's resources.
    if len(our_json["entry_points"]) > 1:
        first = our_json["entry_points"][0]
        own = {
            key: [our_json[key][i] for i in first[key]] for key in ("descriptors", "push_constants")
        }
        ours = ours & theirs | Counter(f for f in our_facts(our_json | own) if f[:2] not in unread)
    return list(ours - theirs), list(theirs - ours), (ours & theirs).total()


def main():
    totals = Counter()
    for path in sorted(Path(sys.argv[1]).rglob("*.spv")):
        try:
            ours, theirs, agreed = differences(path)
        except (AssertionError, ValueError) as error:
            print(f"{path}: not compared: {str(error)[-120:]!r}")
            totals["modules not compared"] += 1
            continue
        totals.update(
            {
                "modules that differ" if ours or theirs else "modules that agree": 1,
                "facts that agree": agreed,
            }
        )
        if ours or theirs:
            print(f"{path}: only burin: {ours}; only SPIRV-Cross: {theirs}")
    print(dict(totals))


if __name__ == "__main__":
    main()
