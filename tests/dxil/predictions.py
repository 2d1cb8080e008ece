"""Runs a compute shader's DXIL on the trials of burin-predict, and compares with the interpreter.

tests/webgpu/predict.c describes the trials. Integers must match, and so must every byte that the
shader should leave alone."""

import json
import struct
import subprocess
from collections import namedtuple

from dawn import RERUNS, RERUNS_FOR_NOISE, Answer, beside_burin
from executor import WAVE_SIZE, Run, ShaderError, UnsupportedError, execute

Result = namedtuple(
    "Result", "kind set binding item address size is_float value high known known_high spread"
)
BUFFER, IMAGE = 0, 1
TEXEL_BYTES = 16
FLOAT_CODES = {2: "<e", 4: "<f", 8: "<d"}
# The spread is how far errors of a few units in the last place moved a result.
SPREADS_ALLOWED = 16
RELATIVE_ERROR = {2: 2**-10, 4: 2**-20, 8: 2**-48}


class DifferenceError(Exception):
    pass


def predict(folder, source, reruns):
    """Returns the trials of the one entry point, or why there are none, and their data."""
    data = folder / "trials.bin"
    command = [beside_burin("burin-predict"), source, data, str(WAVE_SIZE), str(reruns), "0"]
    entry, *others = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    if others or entry["model"] != "GLCompute":
        return [], "it is not a lone compute shader", b""
    return entry["trials"], entry["reason"], data.read_bytes()


def part(data, start, size):
    return data[start : start + size]


def resources_of(trial, data):
    bound = {key: {"bytes": part(data, *place)} for key, place in trial["buffers"].items()}
    for key, t in trial["textures"].items():
        bound[key] = {"size": t["size"], "levels": t["levels"], "bytes": part(data, *t["texels"])}
    for key, sampler in trial["samplers"].items():
        bound[key] = bound.get(key, {}) | sampler
    return bound


def locate(result, resource):
    """Returns where a result is, and the bytes that may change with it."""
    address = int(result.address)
    if result.kind == BUFFER:
        return address, slice(address, address + int(result.size))
    # As burin_texel_address() packs them.
    texel, channel = address // 32, address % 32 // 8
    x, y, z = texel % 2**22, texel // 2**22 % 2**14, texel // 2**36
    width, height, _ = resource["size"]
    start = ((z * height + y) * width + x) * TEXEL_BYTES
    return start + 4 * channel, slice(start, start + TEXEL_BYTES)


def compare_result(result, data, at, key):
    size = int(result.size)
    if result.is_float:
        right, got = result.value, struct.unpack_from(FLOAT_CODES[size], data, at)[0]
        error = SPREADS_ALLOWED * result.spread + RELATIVE_ERROR[size] * abs(right)
        agrees = abs(got - right) <= error
    else:
        right = int(result.value) | int(result.high) << 32
        got = int.from_bytes(part(data, at, size), "little")
        agrees = not (got ^ right) & (int(result.known) | int(result.known_high) << 32)
    if not agrees:
        raise DifferenceError(f"byte {at} of {key} should be {right} and is {got}")


def compare(trial, data, bound):
    """Returns how many defined values agree."""
    before = resources_of(trial, data)
    expected = {key: bytearray(r["bytes"]) for key, r in before.items() if "bytes" in r}
    compared = 0
    for row in struct.iter_unpack(f"<{len(Result._fields)}d", part(data, *trial["results"])):
        result = Result(*row)
        key = f"{result.set:.0f}.{result.binding:.0f}.{result.item:.0f}"
        if result.kind not in (BUFFER, IMAGE):
            continue
        if key not in bound:
            raise UnsupportedError("burin-predict does not bind an image that only atomics use")
        after = bound[key]["bytes"]
        at, changed = locate(result, bound[key])
        expected[key][changed] = after[changed]
        if result.known or result.known_high:
            compare_result(result, after, at, key)
            compared += 1
    for key, right in expected.items():
        if right != (after := bound[key]["bytes"]):
            at = next(i for i, byte in enumerate(right) if byte != after[i])
            raise DifferenceError(f"byte {at} of {key} should be left alone")
    return compared


def check_once(folder, source, translation, reruns):
    trials, reason, data = predict(folder, source, reruns)
    if not trials:
        return Answer("unchecked", reason)
    bound = [resources_of(trial, data) for trial in trials]
    pairs = list(zip(trials, bound, strict=True))
    runs = [Run(translation.place(r, t["groups"]), t["groups"]) for t, r in pairs]
    try:
        execute(folder, translation.container, runs)
        return Answer("same", compared=sum(compare(t, data, r) for t, r in pairs))
    except UnsupportedError as error:
        return Answer("unchecked", str(error))
    except (ShaderError, DifferenceError) as error:
        return Answer("different", str(error))


def check(folder, source, translation):
    """The reruns that measure what may differ are slow, so they wait until something does."""
    for reruns in (0, RERUNS, RERUNS_FOR_NOISE):
        answer = check_once(folder, source, translation, reruns)
        if answer.verdict != "different":
            break
    return answer
