"""Balance and conservation over uneven ground, where the answer is known without a formula."""

from dataclasses import replace

import numpy as np
from osgeo import gdal

from validation.exact import GRAVITY, MM_PER_HOUR
from validation.mechanics import greatest_rise, speeds
from validation.study import Curve, Measure, at_least, at_most, below, within

ROWS = 643
CORNER_CELLS = 256
CELL_SIZE = 30


def lake_at_rest(runner):
    yield from _stillness(runner.run("lake_at_rest"))


def terrain_lake(runner):
    yield from _stillness(runner.run("big_tujunga_lake", _south_west_corner(runner)))


def terrain_rain(runner):
    run = runner.run("big_tujunga_closed", _south_west_corner(runner))
    summary, depth = run.summary(), run.field("depth")
    fallen = 50 * MM_PER_HOUR * summary["end_time_s"]
    yield Measure(
        "Mean depth against the rain, relative error", abs(depth[-1].mean() / fallen - 1), below(1e-11), form=".0e"
    )
    yield Measure("Least depth in any frame (m)", depth.min(), at_least(0), form=".2g")
    yield Measure("Greatest speed (m/s)", run.field("max_speed").max(), form=".1f")

    mean_step = summary["end_time_s"] / summary["steps"]
    pond_step = summary["case"]["time"]["cfl"] * CELL_SIZE / np.sqrt(GRAVITY * depth.max())
    yield Measure("Mean step (s)", mean_step, form=".2f")
    yield Measure("Mean step over that of the deepest pond at rest", mean_step / pond_step, at_least(0.5), form=".2f")


def terrain_storm(runner):
    changes = _part(runner, 300, 300, 120) | {"time.end": 21600, "output.fields_every": 3600}
    run = runner.run("big_tujunga", changes)
    first_order = replace(runner, scheme=runner.scheme._replace(order=1)).run("big_tujunga", changes)
    (time, outflow), (_, first_outflow) = run.outflow(), first_order.outflow()
    yield Measure("Steps", run.summary()["steps"], form=".0f")
    yield Measure("Peak outflow (m³/s)", outflow.max(), form=".1f")
    for name, measure in (("Peak", np.max), ("Volume", np.sum)):
        difference = 100 * (measure(outflow) / measure(first_outflow) - 1)
        yield Measure(f"{name} against order 1 (%)", difference, within(5), form="+.1f")
    swing = 100 * greatest_rise(outflow[outflow.argmax() :])
    yield Measure("Greatest rise on the recession (% of the peak)", swing, at_most(2), form=".1f")

    speed, first_speed = speeds(run.arrays()), speeds(first_order.arrays())
    depth = run.field("depth")
    ponds = depth[1] > 2
    yield Measure("Mean speed in ponds as the rain ends (m/s)", speed[1][ponds].mean(), form=".2f")
    difference = np.abs(speed[1] - first_speed[1])[ponds].mean()
    yield Measure("Its mean difference from order 1 (m/s)", difference, at_most(0.1), form=".2f")
    fastest = speed[-1][depth[-1] > 0.5].max()
    yield Measure("Five hours later: fastest cell over 0.5 m deep (m/s)", fastest, below(0.7), form=".3f")
    yield Curve("Through all four sides", "time (h)", "outflow (m³/s)", time / 3600, outflow)


def big_tujunga(runner):
    yield from _storm(runner.run("big_tujunga"))


def big_tujunga_soil(runner):
    yield from _storm(runner.run("big_tujunga_soil"))


def _storm(run):
    summary = run.summary()
    yield Measure("Steps", summary["steps"], at_most(13_000), form=".0f")
    for term in ("rain", "outflow", "infiltration", "final"):
        yield Measure(f"{term.capitalize()} volume (million m³)", summary["budget"][f"{term}_m3"] / 1e6, form=".2f")
    yield Measure("Greatest depth (m)", run.field("max_depth").max(), form=".1f")
    yield Measure("Greatest speed (m/s)", run.field("max_speed").max(), form=".1f")


def _stillness(run):
    depth = run.field("depth")
    discharge = np.hypot(run.field("discharge_x"), run.field("discharge_y")).max()
    yield Measure("Dry cells (%)", 100 * np.mean(depth[-1] == 0), form=".1f")
    yield Measure("Greatest discharge (m²/s)", discharge, below(1e-9), form=".0e")
    yield Measure("Greatest change of depth (m)", np.abs(depth[-1] - depth[0]).max(), form=".0e")


def _south_west_corner(runner):
    """Overrides that keep only the part of Big Tujunga around its outlet, where the canyon is deepest."""
    return _part(runner, 0, ROWS - CORNER_CELLS, CORNER_CELLS)


def _part(runner, column, row, cells):
    """Overrides that keep only a square of Big Tujunga, counted from the north-west."""
    path = runner.folder / f"big_tujunga_{column}_{row}_{cells}.tif"
    gdal.Translate(str(path), str(runner.data / "big_tujunga/dem.tif"), srcWin=[column, row, cells, cells])
    return {"domain.bed": str(path)}
