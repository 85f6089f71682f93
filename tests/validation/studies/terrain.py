"""Balance and conservation over uneven ground, where the answer is known without a formula."""

import numpy as np
from osgeo import gdal

from validation.exact import GRAVITY, MM_PER_HOUR
from validation.study import Measure, at_least, below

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


def big_tujunga(runner):
    yield from _storm(runner.run("big_tujunga"))


def big_tujunga_soil(runner):
    yield from _storm(runner.run("big_tujunga_soil"))


def _storm(run):
    summary = run.summary()
    yield Measure("Steps", summary["steps"], form=".0f")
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
    whole = gdal.Open(str(runner.data / "big_tujunga/dem.tif"))
    path = runner.folder / "big_tujunga_corner.tif"
    gdal.Translate(str(path), whole, srcWin=[0, whole.RasterYSize - CORNER_CELLS, CORNER_CELLS, CORNER_CELLS])
    return {"domain.bed": str(path)}
