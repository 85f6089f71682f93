"""Sources put their discharge where docs/case.md says, and sinks take only what is there."""

import numpy as np
import pytest

from .cases import GRAVITY, PERIODIC, SWEPT_SCHEMES, basin, buckets, formula, in_buckets, rectangle
from .results import exactly

EVERYWHERE = rectangle(-1, -1, 99, 99)
L_SHAPE = [[102, 202], [120, 202], [120, 206], [108, 206], [108, 214], [102, 214]]


@pytest.mark.parametrize(
    ("place", "holds"),
    [
        pytest.param({"at": [107.9, 204.1]}, lambda x, y: (x == 107) & (y == 205), id="point"),
        pytest.param({"at": [107.9, 204.1], "radius": 0.1}, lambda x, y: (x == 107) & (y == 205), id="tiny-circle"),
        pytest.param({"at": [116.5, 203], "radius": 6}, lambda x, y: np.hypot(x - 116.5, y - 203) <= 6, id="circle"),
        pytest.param(
            {"polygon": L_SHAPE},
            lambda x, y: (x > 102) & (y > 202) & ((x < 120) & (y < 206) | (x < 108) & (y < 214)),
            id="concave-polygon",
        ),
    ],
)
def test_discharge_is_spread_evenly_over_the_active_cells(work, place, holds):
    bed = formula("x > 118 && y > 204 ? nodata : 0")
    results = work.run(basin(bed=bed, cell_size=2, origin=(100, 200), sources=[{**place, "discharge": 3}]))
    active = ~np.isnan(results.fields["bed"])
    chosen = holds(*results.centres)[active]
    assert results.depth[active] == exactly(chosen * 3 * results.mean_step / (4 * chosen.sum()))


@pytest.mark.parametrize("numerics", SWEPT_SCHEMES)
def test_a_source_brings_no_momentum(work, numerics):
    case = basin(initial={"depth": 1, "velocity": [0.5, -0.25]}, boundaries=PERIODIC, time={"end": 10}, scheme=numerics)
    results = work.run(case | {"sources": [{"polygon": EVERYWHERE, "discharge": 9.6}]})
    assert results.depth == exactly(2)
    assert results.discharge[0] == exactly(0.5)
    assert results.discharge[1] == exactly(-0.25)


def test_a_sink_does_not_speed_up_what_it_leaves(work):
    case = basin(initial={"depth": 1, "velocity": [0.5, 0]}, boundaries=PERIODIC, time={"end": 12})
    results = work.run(case | {"sources": [{"polygon": EVERYWHERE, "discharge": -9.6}]})
    assert results.fields["max_speed"] == exactly(0.5)


@pytest.mark.parametrize("numerics", SWEPT_SCHEMES)
def test_a_hydrograph_on_dry_ground_is_not_stepped_over(work, numerics):
    hydrograph = work.write("burst.csv", "time_s,discharge\n0,0\n20,0\n30,2\n50,0\n")
    source = {"name": "burst", "at": [6, 4], "discharge": hydrograph}
    results = work.run(basin(sources=[source], time={"end": 60}, scheme=numerics))
    assert results.net("burst") == exactly(30)


def test_a_source_on_dry_ground_limits_the_first_step(work):
    results = work.run(basin(sources=[{"at": [6, 4], "discharge": 50}], time={"steps": 1, "end": 1000}))
    courant = results.mean_step * np.sqrt(GRAVITY * results.depth.max())
    assert 0 < courant <= 0.5


@pytest.mark.parametrize("numerics", SWEPT_SCHEMES)
def test_a_sink_takes_only_what_is_there(work, numerics):
    pump = {"name": "pump", "polygon": EVERYWHERE, "discharge": -0.48}  # 10 mm/s from each of 48 cells
    results = work.run(
        buckets(initial={"depth": formula("0.02 * x")}, sources=[pump], time={"end": 10}, scheme=numerics)
    )
    before = results.fields["depth"][0]
    assert results.depth == exactly(np.maximum(before - 0.1, 0))
    assert results.net("pump") == exactly(-np.nansum(np.minimum(before, 0.1)))
    assert results.totals["inflow_m3"] == 0


def test_sinks_on_one_cell_share_what_is_there(work):
    pumps = [{"name": name, "at": [0.5, 0.5], "discharge": -5} for name in ("first", "second")]
    results = work.run(buckets(initial={"depth": 0.25}, sources=pumps, time={"end": 2}))
    assert results.depth[0, 0] == 0
    assert results.net("first") + results.net("second") == exactly(-0.25)


def test_overlapping_sources_add_up(work):
    sources = [{"polygon": EVERYWHERE, "discharge": 0.48}, {"polygon": rectangle(0, 0, 6, 8), "discharge": 0.48}]
    results = work.run(buckets(sources=sources, time={"end": 10}), threads=2)
    assert results.depth == exactly(in_buckets(results, np.where(results.centres[0] < 6, 0.3, 0.1)))
