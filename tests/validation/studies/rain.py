"""Rain that runs off a plane, and rain that soaks in."""

import numpy as np

from validation import exact
from validation.exact import MM_PER_HOUR
from validation.study import Curve, Measure, Reference, at_most

# For each way that the plane may fall: its cells, and the distance above its foot.
PLANES = {
    "east": ([100, 1], "lx - x"),
    "west": ([100, 1], "x"),
    "north": ([1, 100], "ly - y"),
    "south": ([1, 100], "y"),
}
PLANE_LENGTH = 300
PLANE_SLOPE = 0.015

PLOT_AREA = 16
SOILS = {
    "horton": ("Horton", lambda time: exact.horton(time, 50 * MM_PER_HOUR, 100 * MM_PER_HOUR, 10 * MM_PER_HOUR, 0.001)),
    "green_ampt": ("Green-Ampt", lambda time: exact.green_ampt(time, 50 * MM_PER_HOUR, 6.5 * MM_PER_HOUR, 0.167, 0.34)),
}


def sheet_flow(runner):
    mean_errors, worst_errors = [], []
    for side, (cells, above_foot) in PLANES.items():
        bed = {"formula": f"{PLANE_SLOPE} * ({above_foot})"}
        run = runner.run("sheet_flow", {"domain.cells": cells, "domain.bed": bed, "boundaries.0.side": side})
        below_top = PLANE_LENGTH - run.field("bed").ravel() / PLANE_SLOPE
        depth = run.last_depth().ravel()
        expected = exact.sheet_depth(below_top, 22.04 * MM_PER_HOUR, PLANE_SLOPE, manning=0.12)
        error = np.abs(depth - expected)
        mean_errors.append(error.sum() / expected.sum())
        worst_errors.append((error / expected)[below_top > PLANE_LENGTH / 2].max())
        if side in ("east", "west"):
            x = run.field("x")
            reference = Reference("kinematic wave", x, 1000 * expected)
            yield Curve(f"Falling to the {side}", "x (m)", "depth (mm)", x, 1000 * depth, reference)
    yield Measure("L1 over mean depth (%)", 100 * max(mean_errors), at_most(3), form=".2f")
    yield Measure("Worst cell of the lower half (%)", 100 * max(worst_errors), at_most(3), form=".2f")


def infiltration(runner):
    for case, (name, exact_total) in SOILS.items():
        budget = runner.run(case).budget()
        time, total = budget.time_s.to_numpy(), budget.infiltration_m3.to_numpy() / PLOT_AREA
        expected = exact_total(time)
        rate, expected_rate = (np.diff(depth) / np.diff(time) / MM_PER_HOUR for depth in (total, expected))
        for what, ratio in (("total", total[1:] / expected[1:]), ("rate", rate / expected_rate)):
            yield Measure(
                f"{name}, worst error of the {what} (%)", 100 * np.abs(ratio - 1).max(), at_most(1), form=".2g"
            )
        minutes = (time[1:] + time[:-1]) / 120
        yield Curve(name, "time (min)", "rate (mm/h)", minutes, rate, Reference("exact", minutes, expected_rate))
