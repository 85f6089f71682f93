"""MacDonald's steady channels: choose the depth, then integrate the momentum balance for the bed that carries it.

`PYTHONPATH=tests python3 -m validation.macdonald` rewrites inputs/beds/.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.integrate import cumulative_trapezoid

from validation.exact import GRAVITY

BEDS = Path(__file__).resolve().parents[2] / "inputs/beds"
CRITICAL_DEPTH = (4 / GRAVITY) ** (1 / 3)  # Of 2 m2/s.
SAMPLES_PER_CELL = 3000  # A multiple of 3, so that the jump at 200/3 m falls between two samples.


def subcritical_depth(x):
    return CRITICAL_DEPTH * (1 + np.exp(-16 * (x / 1000 - 0.5) ** 2) / 2)


def supercritical_depth(x):
    return CRITICAL_DEPTH * (1 - np.exp(-36 * (x / 1000 - 0.5) ** 2) / 5)


def jump_depth(x):
    past_jump = x / 100 - 2 / 3
    before = CRITICAL_DEPTH * (4 / 3 - x / 100) - 0.009 * x * past_jump
    after = CRITICAL_DEPTH * np.polyval([0.674202, 0.674202, -21.7112, 14.492, 1.4305], past_jump)
    return np.where(past_jump < 0, before, after)


def manning(n):
    return lambda depth, discharge: (n * discharge) ** 2 / depth ** (10 / 3)


def darcy_weisbach(f):
    return lambda depth, discharge: f * discharge**2 / (8 * GRAVITY * depth**3)


@dataclass(frozen=True)
class Channel:
    case: str
    label: str
    stored: str  # The file of SWASHES's own solution.
    cells: int
    cell_size: float
    depth: Callable
    friction_slope: Callable
    inflow: float  # m2/s
    rain: float = 0  # m/s

    def mean_depths(self):
        return self._cell_means(self.depth(self._samples()))

    def mean_beds(self):
        """From d(q^2/h + g h^2/2)/dx = -g h (dz/dx + friction slope), with the bed at 0 at the outlet."""
        x = self._samples()
        depth, discharge = self.depth(x), self.inflow + self.rain * x
        momentum_flux = discharge**2 / depth + GRAVITY * depth**2 / 2
        # This flux is continuous across the jump, which the head is not.
        fall = np.gradient(momentum_flux, x) / (GRAVITY * depth) + self.friction_slope(depth, discharge)
        fallen = cumulative_trapezoid(fall, x, initial=0)
        return self._cell_means(fallen[-1] + fall[-1] * x[0] - fallen)

    @property
    def bed_path(self):
        return BEDS / f"{self.case}.asc"

    def write_bed(self):
        header = f"ncols {self.cells}\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize {self.cell_size}\n"
        self.bed_path.write_text(header + " ".join(f"{bed:.8f}" for bed in self.mean_beds()) + "\n")

    def _samples(self):
        return (np.arange(self.cells * SAMPLES_PER_CELL) + 0.5) * self.cell_size / SAMPLES_PER_CELL

    def _cell_means(self, samples):
        return samples.reshape(self.cells, -1).mean(axis=1)


LONG = {"cells": 200, "cell_size": 5, "depth": subcritical_depth}
CHANNELS = (
    Channel(
        "macdonald_subcritical",
        "Subcritical",
        "macdonald_long_subcritical_manning",
        **LONG,
        friction_slope=manning(0.033),
        inflow=2,
    ),
    Channel(
        "macdonald_rain_manning",
        "Rain, Manning",
        "macdonald_rain_subcritical_manning",
        **LONG,
        friction_slope=manning(0.033),
        inflow=1,
        rain=0.001,
    ),
    Channel(
        "macdonald_rain_darcy",
        "Rain, Darcy-Weisbach",
        "macdonald_rain_subcritical_darcy",
        **LONG,
        friction_slope=darcy_weisbach(0.093),
        inflow=1,
        rain=0.001,
    ),
    Channel(
        "macdonald_rain_supercritical",
        "Rain, supercritical",
        "macdonald_rain_supercritical_darcy",
        cells=500,
        cell_size=2,
        depth=supercritical_depth,
        friction_slope=darcy_weisbach(0.065),
        inflow=2.5,
        rain=0.001,
    ),
    Channel(
        "macdonald_jump",
        "Jump",
        "macdonald_short_shock_manning",
        cells=100,
        cell_size=1,
        depth=jump_depth,
        friction_slope=manning(0.0328),
        inflow=2,
    ),
)

if __name__ == "__main__":
    for channel in CHANNELS:
        channel.write_bed()
