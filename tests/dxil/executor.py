"""Runs a container in burin-run-dxil. executor/main.c describes what it is given."""

import json
import subprocess
from dataclasses import dataclass, field

from dawn import PATIENCE_SECONDS, beside_burin

UNSUPPORTED = 3
WAVE_SIZE = 8


class ShaderError(AssertionError):
    """The shader did what Direct3D leaves undefined."""


class UnsupportedError(AssertionError):
    """The executor lacks an operation."""


@dataclass
class Run:
    """`resources` maps registers to their descriptions, in which `bytes` is the contents. The run
    replaces those, and fills `outputs`."""

    resources: dict
    groups: tuple = (0, 0, 0)
    invocations: list = field(default_factory=list)
    wave_size: int = WAVE_SIZE
    outputs: list = field(default_factory=list)


def execute(folder, container, runs, optimises=False):
    """Registers that have the same description share their memory."""
    data, places = bytearray(), {}
    described = {id(r): r for run in runs for r in run.resources.values() if "bytes" in r}
    for key, resource in described.items():
        places[key] = [len(data), len(resource["bytes"])]
        data += resource["bytes"] + bytes(-len(resource["bytes"]) % 8)
    request = [
        {
            "waveSize": run.wave_size,
            "groups": run.groups,
            "invocations": run.invocations,
            "resources": {k: r | {"bytes": places.get(id(r))} for k, r in run.resources.items()},
        }
        for run in runs
    ]
    files = [folder / "running.dxil", folder / "running.bin"]
    files[0].write_bytes(container)
    files[1].write_bytes(data)
    done = subprocess.run(
        [beside_burin("burin-run-dxil"), *files, *["--optimise"] * optimises],
        input=json.dumps(request),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
        check=False,
    )
    if done.returncode != 0:
        kind = UnsupportedError if done.returncode == UNSUPPORTED else ShaderError
        raise kind(done.stderr or f"the executor stopped with status {done.returncode}")
    data = files[1].read_bytes()
    for key, (start, size) in places.items():
        described[key]["bytes"] = data[start : start + size]
    for run, outputs in zip(runs, json.loads(done.stdout), strict=True):
        run.outputs = outputs
