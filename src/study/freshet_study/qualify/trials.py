"""The launches of a qualification. A problem depends only on its size and precision, so all machines share it."""

import math
from dataclasses import dataclass
from pathlib import Path

from freshet_study.scale.configuration import TUNING_FILE
from freshet_study.scale.plan import CEILING_VARIANTS, LARGEST_CEILING, run_options
from freshet_study.scale.study_file import CEILING_SIZES

SIZES = (128, 512, 2048, 8192)
VARIANTS = ("march", "cell", "split")
PRECISIONS = ("double", "single")
CASE_FILE = "speed.yaml"

# A GPU takes tens of milliseconds for these, and one core takes seconds.
_STEPS = {512: 1000, 2048: 200}
_USUAL_STEPS = 100
_STEPS_FOR_TUNING = 2000

# So that every rank, even a lone one, has a neighbour on every side.
_PERIODIC = "[" + ", ".join(f"{{side: {side}, type: periodic}}" for side in ("west", "east", "south", "north")) + "]"

# For each kernel: its size for each cell that the solver updates in a second, the least in all, and the most on a rank.
_CEILING_GROWTH = {"stream": (0.1, CEILING_SIZES["stream"], 2**27), "flops": (0.005, 2**16, 2**24)}


@dataclass(frozen=True)
class Problem:
    size: int
    precision: str = "double"
    is_periodic: bool = False

    @property
    def steps(self) -> int:
        return _STEPS.get(self.size, _USUAL_STEPS)

    @property
    def cells(self) -> int:
        return self.size**2

    def __str__(self) -> str:
        return f"{self.size}x{self.size} {self.precision}{' periodic' if self.is_periodic else ''}"


@dataclass(frozen=True)
class Trial:
    check: str  # start, verify, ceilings, speed, tune or halo.
    ranks: int
    subject: str
    arguments: list[str]  # Those of freshet.
    problem: Problem | None = None
    variant: str = ""
    halo: str = "auto"

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.check, self.subject, "on", counted_ranks(self.ranks)]))


def counted_ranks(ranks: int) -> str:
    return f"{ranks} rank{'s' if ranks > 1 else ''}"


def start(ranks: int) -> Trial:
    return Trial("start", ranks, "", ["info"])


def verify(ranks: int) -> Trial:
    return Trial("verify", ranks, "", ["verify"])


def ceiling_size(kernel: str, ranks: int, cell_updates_per_second: float) -> int:
    """A faster device has a larger cache, and needs more work to hide a launch."""
    growth, least, most_on_rank = _CEILING_GROWTH[kernel]
    size = min(max(growth * cell_updates_per_second, least), most_on_rank * ranks, LARGEST_CEILING)
    return 1 << int(math.log2(size))


def ceiling(kernel: str, ranks: int, size: int) -> Trial:
    precisions = PRECISIONS if kernel == "flops" else ["double"]  # Bandwidth is the same in both.
    options = ["--size", str(size), "--repeat", "5", "--precision", *precisions, "--variant", *CEILING_VARIANTS[kernel]]
    return Trial("ceilings", ranks, f"{kernel} {size}", ["bench", kernel, *options, "--out", "."])


def speed(out: Path, problem: Problem, ranks: int, variant: str, halo: str) -> Trial:
    arguments = _run(out, problem, halo, {"variant": variant})
    return Trial("speed", ranks, f"{problem} {variant}", arguments, problem, variant, halo)


def halo_exchange(out: Path, size: int, ranks: int, halo: str) -> Trial:
    """With `auto`, a lone rank copies its halo without MPI, and so gives the bits that the others must."""
    problem = Problem(size, is_periodic=True)
    arguments = _run(out, problem, halo, {"boundaries": _PERIODIC})
    return Trial(
        "halo", ranks, f"{size}x{size} {'without MPI' if halo == 'auto' else halo}", arguments, problem, "", halo
    )


def tune(out: Path, size: int, ranks: int, halo: str, seconds: float) -> Trial:
    values = {"domain.cells": [size, size], "time.steps": _STEPS_FOR_TUNING, "parallel.halo": halo}
    options = ["--budget", f"{seconds:.3g}", "--out", TUNING_FILE, *(f"--set={k}={v}" for k, v in values.items())]
    return Trial("tune", ranks, f"{size}x{size}", ["tune", str(out / CASE_FILE), *options], halo=halo)


def tuned(out: Path, problem: Problem, ranks: int, halo: str) -> Trial:
    arguments = [*_run(out, problem, halo, {}), "--tuning", str(out / TUNING_FILE)]
    return Trial("tune", ranks, f"{problem} tuned", arguments, problem, "", halo)


def _run(out: Path, problem: Problem, halo: str, choices: dict[str, str]) -> list[str]:
    values = {"precision": problem.precision, "time.steps": str(problem.steps), "parallel.halo": halo}
    options = run_options(values | choices, (problem.size, problem.size))
    return ["run", str(out / CASE_FILE), *options, "--out", ".", "--overwrite"]
