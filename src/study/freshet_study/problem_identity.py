"""Names for problems. Two timings may be compared only if their problems have the same name."""

import hashlib
import json
import re
from pathlib import PurePath
from typing import Any

SOLVER = "solver"

# Every variant of these kernels does the same job. Elsewhere a variant is an operation, with a suffix for how.
_ONE_OPERATION = ("swe", "cg", "halo")
_IMPLEMENTATION = re.compile(r"_(march|openmp|blas|kokkos_kernels)$")

ONLY_SPEED = ("parallel", "tuning", "timers", "trace", "background")


def operation_of(kernel: str, variant: str) -> str:
    """`stencil heat2d` for both `heat2d` and `heat2d_march`."""
    return kernel if kernel in _ONE_OPERATION else f"{kernel} {_IMPLEMENTATION.sub('', variant)}"


def kernel_problem(kernel: str, variant: str, size: str, precision: str) -> str:
    return f"{operation_of(kernel, variant)} {size} {precision}"


def solver_problem(summary: dict[str, Any], size: str) -> str:
    """The digest tells cases apart. The cells and water in it tell apart rasters that share a name."""
    case = summary["case"]
    contents = [_portable(case), summary["active_cells"], f"{summary['budget']['initial_m3']:.5g}"]
    if (before := summary.get("steps", summary["loop_steps"]) - summary["loop_steps"]) > 0:  # It was restarted.
        contents.append(before)
    return f"{SOLVER} {size} {case['scheme']['precision']} {summary['loop_steps']} steps #{digest(contents)}"


def case_at_any_size(case: dict[str, Any]) -> str:
    """The same for runs that differ only in their cells and in how long they go on."""
    return digest(_portable(case) | {"domain": _portable(case["domain"]) | {"cells": None}, "time": None})


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:8]


def _portable(value: Any) -> Any:
    """A case without the keys that change only its speed, or the folders that differ from machine to machine."""
    if isinstance(value, dict):
        return {key: _portable(item) for key, item in value.items() if key not in ONLY_SPEED}
    if isinstance(value, list):
        return [_portable(item) for item in value]
    return PurePath(value).name if isinstance(value, str) and value.startswith("/") else value
