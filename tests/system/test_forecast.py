"""A restart takes forcing that differs only after its checkpoint, and nothing that would misdate the results."""

import numpy as np
import pytest

from .binary_files import write_netcdf_rain
from .cases import basin
from .results import exactly
from .workspace import assert_mentions

TIME = {"start": "2020-06-01T00:00Z", "end": 60}
OUTPUT = {"checkpoint_every": 1000, "series_every": 30}
LONGER = {"time.end": 120}
AREA = 12 * 8


def table(work, rows):
    return work.write("series.csv", "".join(f"{time},{value}\n" for time, value in rows))


def as_table(work, rates):
    # Long enough to be named, and not written out.
    return {"rate": table(work, [(second, rates[second // 30]) for second in range(30 * len(rates))])}


def as_list(_, rates):
    return {"rate": [[30 * n, rate] for n, rate in enumerate(rates)]}


def as_grid(work, rates):
    frames = np.multiply.outer(rates, np.ones((3, 2)))
    axes = {"x": [3, 9], "y": [1, 4, 7], "time": 30 * np.arange(len(rates))}
    write_netcdf_rain(work.folder / f"rain_{len(rates)}.nc", frames, **axes, units="mm/h")
    return {"grid": f"rain_{len(rates)}.nc", "resample": "nearest"}


@pytest.mark.parametrize("form", [as_table, as_list, as_grid])
@pytest.mark.parametrize("earlier", [[36, 72], [36, 72, 72], [36, 72, 5]], ids=str)
def test_rain_may_change_after_the_checkpoint_but_not_before(work, form, earlier):
    out = work.run(basin(rain=form(work, earlier), time=TIME, output=OUTPUT), ranks=2).folder
    swapped = basin(rain=form(work, [72, 36, 0, 18]), time=TIME, output=OUTPUT)
    assert_mentions(work.refusal(swapped, LONGER, out=out, flags=["--restart"]), "rain", "before")
    case = basin(rain=form(work, [36, 72, 0, 18]), time=TIME, output=OUTPUT)
    continued = work.restart(case, LONGER, out=out)
    assert continued.totals["rain_m3"] == exactly(126 * 30 / 3.6e6 * AREA)
    assert continued.hash == work.run(case, LONGER).hash


def spring(work, discharge, salt):
    sources = [{"name": "spring", "at": [3, 3], "discharge": table(work, discharge)}]
    return basin(sources=sources, tracers=[{"name": "salt", "inflow": {"spring": salt}}], time=TIME, output=OUTPUT)


def test_a_line_through_the_checkpoint_belongs_to_the_past(work):
    out = work.run(spring(work, [(0, 0), (90, 0.3)], 1)).folder
    steeper = spring(work, [(0, 0), (90, 0.6)], 1)
    assert_mentions(work.refusal(steeper, LONGER, out=out, flags=["--restart"]), "sources.0.discharge")
    case = spring(work, [(0, 0), (60, 0.2), (120, 0)], [[0, 1], [60, 1], [61, 100]])
    budget = work.restart(case, LONGER, out=out).table("budget").iloc[-1]
    assert budget.inflow_m3 == exactly(12)
    assert budget.salt_inflow == exactly(budget.salt_amount)


def test_the_start_may_be_written_otherwise_but_not_moved(work):
    case = basin(rain={"rate": 36}, time=TIME, output=OUTPUT)
    out = work.run(case).folder
    for start in ("2020-06-01T00:01Z", None):
        message = work.refusal(case, LONGER | {"time.start": start}, out=out, flags=["--restart"])
        assert_mentions(message, "misdate", "time.start: 2020-06-01T00:00:00Z")
    assert work.restart(case, LONGER | {"time.start": "2020-06-01T02:00+02:00"}, out=out).summary["end_time_s"] == 120
