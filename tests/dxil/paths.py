"""Importing this makes the modules of the suites that this one builds on importable."""

import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path += [str(HERE.parent / name) for name in ("support", "webgpu", "wgsl")]
