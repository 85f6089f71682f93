"""A NaN or a stalled step stops the run with status 1, names the cell and the time, and leaves readable output."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import xarray

from .cases import GRAVITY, SWEPT_SCHEMES, basin, formula, scheme
from .workspace import assert_mentions

OUTPUT = {"fields_every": 1, "series_every": 1, "gauges": [{"name": "corner", "at": [0, 0]}]}
CULPRIT = "x == 9.5 && y == 6.5"


def failure(work, case, changes=None, **options):
    """The message and the time of the failure, after checking what is left behind."""
    out = work.new_folder()
    message = work.error(*work.arguments(case | {"output": OUTPUT}, changes, out), status=1, **options)
    summary = json.loads((out / "summary.json").read_text())
    assert summary.keys() == {"status", "error", "steps", "end_time_s", "ranks", "case", "provenance"}
    assert (summary["status"], summary["error"]) == ("failed", message)
    seconds = summary["end_time_s"]
    assert float(re.search(r"([-+.e\d]+) s\b", message)[1]) == pytest.approx(seconds, rel=1e-5)  # six digits are shown

    times = list(range(int(seconds) + 1))
    with xarray.open_dataset(out / "fields.h5", engine="netcdf4", decode_times=False) as fields:
        assert fields.time.values.tolist() == times
        assert np.isfinite(fields.depth).all()
    assert len(ElementTree.parse(out / "fields.xdmf").findall(".//Grid[Time]")) == len(times)
    for series in ("budget.csv", "gauges.csv"):
        assert pd.read_csv(out / series).time_s.tolist() == times
    return message, seconds


@pytest.mark.parametrize("ranks", [1, 3])
def test_an_absurd_velocity_is_named_at_once(work, ranks):
    case = basin(initial={"depth": 1, "velocity": [formula(f"{CULPRIT} ? 1e30 : 0"), 0]}, time={"end": 10})
    message, seconds = failure(work, case, ranks=ranks)
    assert_mentions(message, "column 9, row 6", "x = 9.5, y = 6.5")
    assert seconds == 0


@pytest.mark.parametrize("variant", ["march", "cell", "split"])
@pytest.mark.parametrize("numerics", [scheme(precision="single"), scheme("roe", 2, "single")])
def test_an_overflow_stops_the_run_at_the_first_nan(work, variant, numerics):
    # The square of this speed is too large for a float, and min_step is too small to catch it first.
    water = {"depth": 1, "velocity": [formula(f"{CULPRIT} ? 1e25 : 0"), 0]}
    case = basin(initial=water, time={"steps": 50, "min_step": 1e-40}, scheme=numerics)
    message, seconds = failure(work, case, {"tuning.step.variant": variant}, ranks=2)
    assert "NaN" in message
    column, row = map(int, re.search(r"column (\d+), row (\d+)", message).groups())
    assert abs(column - 9) + abs(row - 6) <= 2 * numerics["order"]  # as far as one step reaches
    assert seconds < 1e-25


@pytest.mark.parametrize("numerics", SWEPT_SCHEMES)
@pytest.mark.parametrize("ranks", [1, 3])
def test_a_step_that_stalls_in_mid_run_names_the_deepening_pit(work, ranks, numerics):
    case = basin(bed=formula(f"{CULPRIT} ? 0 : 100"), sources=[{"at": [9.5, 6.5], "discharge": 1}], scheme=numerics)
    stalls_at = 5.5  # metres of water, and so seconds
    min_step = 0.2 / np.sqrt(GRAVITY * stalls_at)
    message, seconds = failure(work, case | {"time": {"end": 60, "cfl": 0.2, "min_step": float(min_step)}}, ranks=ranks)
    assert_mentions(message, "column 9, row 6", "min_step")
    assert seconds == pytest.approx(stalls_at, abs=2 * min_step)


def test_a_short_step_that_only_lands_on_a_break_is_no_stall(work):
    rain = {"rate": [[0, 10], [1, 20], [1 + 1e-9, 0]]}
    results = work.run(basin(initial={"depth": 1}, rain=rain, time={"end": 1 + 2e-9, "min_step": 0.01}))
    assert results.summary["status"] == "finished"
