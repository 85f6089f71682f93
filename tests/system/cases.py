"""Small cases that several files of tests build on."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
import pytest

GRAVITY = 9.81
MM_PER_HOUR = 1e-3 / 3600
SIDES = ("west", "east", "south", "north")
OPPOSITE = {"west": "east", "east": "west", "south": "north", "north": "south"}
PERIODIC = [{"side": side, "type": "periodic"} for side in SIDES]


def scheme(flux="hllc", order=1, precision="double"):
    return pytest.param({"flux": flux, "order": order, "precision": precision}, id=f"{flux}{order}-{precision}")


DOUBLE_SCHEMES = [scheme(*choice) for choice in itertools.product(("hllc", "roe"), (1, 2))]
ALL_SCHEMES = [scheme(*choice) for choice in itertools.product(("hllc", "roe"), (1, 2), ("double", "single"))]


def swept(parameters, keep=(0,)):
    """All but those at the indices `keep` run only with --full."""
    kept = [parameters[index] for index in keep]
    return [one if one in kept else pytest.param(*one.values, id=one.id, marks=pytest.mark.full) for one in parameters]


SWEPT_SCHEMES = swept(DOUBLE_SCHEMES)


def formula(text):
    return {"formula": text}


def rectangle(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north]]


def basin(columns=12, rows=8, *, bed=0, cell_size=1, origin=(0, 0), **sections):
    """Walled, flat and dry, and run for one step, unless `sections` say otherwise."""
    domain = {"bed": bed, "cells": [columns, rows], "cell_size": cell_size, "origin": list(origin)}
    return {"domain": domain, "time": {"steps": 1}, **sections}


def buckets(columns=12, rows=8, **sections):
    """A chessboard of active and no-data cells, so that no water moves and each cell shows its own gains and losses."""
    return basin(columns, rows, bed=formula("sin(pi * x) * sin(pi * y) > 0 ? 0 : nodata"), **sections)


def in_buckets(results, values):
    """`values` as a run of `buckets` shows them."""
    return np.where(np.isnan(results.fields["bed"]), np.nan, values)


def dam_break(**sections):
    """Lopsided in x and y, so that swapped or mirrored axes show."""
    lake = {"depth": formula("x < 0.3 * lx && y < 0.6 * ly ? 1 : 0")}
    return basin(24, 10, **{"initial": lake, "time": {"end": 2}, **sections})


def manning_depth(discharge, coefficient, slope):
    return (discharge * coefficient / math.sqrt(slope)) ** 0.6


@dataclass
class Channel:
    """A straight channel that runs from the side `inlet` to the side `outlet`."""

    outlet: str = "east"
    cells: int = 50
    cell_size: float = 1
    cells_across: int = 2

    @property
    def inlet(self):
        return OPPOSITE[self.outlet]

    @property
    def width(self):
        return self.cells_across * self.cell_size

    @property
    def direction(self):
        return {"west": (-1, 0), "east": (1, 0), "south": (0, -1), "north": (0, 1)}[self.outlet]

    def velocity(self, speed):
        return [speed * component for component in self.direction]

    def case(self, *, inlet=None, outlet=None, slope=0, height=0, **sections):
        """`inlet` and `outlet` are boundaries less their side and name. The bed is at `height` at the outlet."""
        to_go = {"west": "x", "east": "(lx - x)", "south": "y", "north": "(ly - y)"}[self.outlet]
        cells = (self.cells, self.cells_across) if self.direction[0] else (self.cells_across, self.cells)
        ends = {"inlet": inlet, "outlet": outlet}
        boundaries = [{"name": name, "side": getattr(self, name), **end} for name, end in ends.items() if end]
        bed = formula(f"{height} + {slope} * {to_go}")
        return basin(*cells, bed=bed, cell_size=self.cell_size, boundaries=boundaries, **sections)

    def along(self, field):
        """The mean across the channel, with the last index running from inlet to outlet."""
        profile = field.mean(axis=-2 if self.direction[0] else -1)
        return profile[..., :: sum(self.direction)]

    def discharge(self, results):
        return self.along(np.tensordot(self.direction, results.discharge, 1))
