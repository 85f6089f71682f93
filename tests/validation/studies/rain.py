"""Rain that runs off a plane, and rain that soaks in."""

import numpy as np

from validation import exact
from validation.exact import MM_PER_HOUR
from validation.study import Curve, Measure, Reference, at_most, within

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
    yield Measure("L1 over mean depth (%)", 100 * max(mean_errors), at_most(1.5), form=".2f")
    yield Measure("Worst cell of the lower half (%)", 100 * max(worst_errors), at_most(1.5), form=".2f")


def v_catchment(runner):
    run = runner.run("v_catchment")
    time, outflow = run.outflow()
    steady = 10.8 * MM_PER_HOUR * 1620 * 1000
    yield Measure("Outflow after 90 minutes (m³/s)", outflow[time == 5400][0], form=".3f")
    yield Measure("Peak outflow against the rain's (%)", 100 * (outflow.max() / steady - 1), within(2), form="+.2f")
    # The sheet runs down the plane's own fall, at an angle, so its path is longer than the way from the ridge.
    slope = np.hypot(0.05, 0.02)
    x, y = run.centres()
    sheet = (np.abs(x) > 100) & (np.abs(x) < 400) & (y > 200) & (y < 500)
    expected = exact.sheet_depth((810 - np.abs(x)) * slope / 0.05, 10.8 * MM_PER_HOUR, slope, manning=0.015)
    depth = run.field("depth")[run.field("time") == 5400][0]
    yield Measure(
        "Depth on the planes, worst error (%)", 100 * np.abs(depth / expected - 1)[sheet].max(), at_most(3), form=".2f"
    )
    rain = Reference("rain", [0, 90, 90, 180], [steady, steady, 0, 0])
    yield Curve("At the outlet", "time (min)", "outflow (m³/s)", time / 60, outflow, rain)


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
