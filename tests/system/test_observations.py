"""Gauges, lines, maxima and arrival times report what the water did."""

import numpy as np
import pytest
from scipy.integrate import trapezoid

from .cases import GRAVITY, MM_PER_HOUR, PERIODIC, SWEPT_SCHEMES, Channel, basin, dam_break, formula, rectangle
from .results import exactly


def test_a_gauge_reports_the_cell_that_holds_it(work):
    places = {"lake": (3.9, 2.1), "front": (9.1, 6.9), "dry corner": (24, 10)}
    gauges = [{"name": name, "at": list(at)} for name, at in places.items()]
    output = {"gauges": gauges, "series_every": 0.25, "fields_every": 0.25}
    results = work.run(dam_break(bed=formula("5 + 0.01 * x"), output=output), ranks=2)
    for name, (row, column) in zip(places, [(2, 3), (6, 9), (9, 23)], strict=True):
        gauge = results.gauge(name)
        depth, east, north = (results.fields[key][:, row, column] for key in ("depth", "discharge_x", "discharge_y"))
        assert gauge.depth_m.to_numpy() == exactly(depth)
        assert gauge.level_m.to_numpy() == exactly(depth + results.fields["bed"][row, column])
        wet = depth > 1e-3
        assert gauge.u_m_s[wet].to_numpy() == exactly(east[wet] / depth[wet])
        assert gauge.v_m_s[wet].to_numpy() == exactly(north[wet] / depth[wet])
        assert not gauge[["u_m_s", "v_m_s"]][depth == 0].to_numpy().any()


def test_gauges_from_a_file_keep_awkward_names(work):
    work.write("gauges.csv", 'Name;X_m;Y_m;note\nBrücke, links;1,5;2,5;a\n"the ""weir""";7,5;0,5;b\n')
    results = work.run(basin(initial={"depth": formula("x")}, output={"gauges": "gauges.csv"}))
    first = results.table("gauges").query("time_s == 0")
    assert dict(zip(first.gauge, first.depth_m, strict=True)) == {"Brücke, links": 1.5, 'the "weir"': 7.5}


@pytest.mark.parametrize("numerics", SWEPT_SCHEMES)
def test_lines_count_a_uniform_current_from_left_to_right(work, numerics):
    lines = {
        "northward": [[4, 1], [4, 7]],
        "southward": [[4, 7], [4, 1]],
        "eastward": [[2, 3], [11, 3]],
        "slanted": [[1, 1], [10, 5]],
        "through_centres": [[2, 1], [8, 7]],
        "along_centres": [[4.5, 1], [4.5, 7]],
        "bent": [[1, 6], [5.3, 1.2], [7.5, 6.5], [11, 2]],
        "closed": [[2, 2], [9, 3], [5, 7], [2, 2]],
    }
    output = {"lines": [{"name": name, "points": points} for name, points in lines.items()], "series_every": 0.5}
    current = {"depth": 2, "velocity": [0.5, -0.125]}
    results = work.run(
        basin(initial=current, boundaries=PERIODIC, time={"end": 1}, output=output, scheme=numerics), ranks=2
    )
    for name, points in lines.items():
        east, north = np.subtract(points[-1], points[0])
        assert results.line(name).to_numpy() == exactly([2 * (0.5 * north + 0.125 * east)] * 3), name


@pytest.mark.parametrize("numerics", SWEPT_SCHEMES)
def test_a_line_across_a_steady_river_gives_its_discharge(work, numerics):
    work.write("section.csv", "x_m,y_m\n8.2,-1\n11.7,5\n")
    river = Channel(cells=20, cells_across=4).case(
        inlet={"type": "discharge", "value": 3},
        outlet={"type": "critical"},
        slope=0.002,
        friction={"coefficient": 0.05},
    )
    output = {"lines": [{"name": "section", "points": "section.csv"}]}
    results = work.run(river | {"time": {"end": 400}, "output": output, "scheme": numerics})
    # The scheme's own flux is exact once the flow is steady, and the river has been flushed 25 times.
    assert results.line("section").iloc[-1] == pytest.approx(3, rel=1e-6)


def test_a_closed_line_counts_what_leaves_the_ground_inside(work):
    fence = rectangle(-1, -1, 9, 7)
    output = {"lines": [{"name": "fence", "points": [*fence, fence[0]]}], "series_every": 0.01}
    results = work.run(dam_break(time={"end": 4}, output=output))
    before, after = results.fields["depth"][:, :7, :9].sum(axis=(1, 2))
    discharge = results.line("fence")
    # Steps hold their first flux, while the rows between them are interpolated: half a step of the greatest flux.
    slack = discharge.max() * results.mean_step / 2
    assert trapezoid(discharge, discharge.index) == pytest.approx(before - after, abs=slack)


@pytest.mark.parametrize("numerics", SWEPT_SCHEMES)
def test_maxima_cover_every_step_and_the_initial_state(work, numerics):
    water = {
        "depth": formula("x < 4 ? 1 + 0.1 * y : 0"),
        "velocity": [formula("x < 1 ? 3 : 0"), formula("x < 1 ? 4 : 0")],
    }
    case = basin(24, 4, initial=water, friction={"coefficient": 0.1}, scheme=numerics)
    runs = [work.run(case, {"time.steps": steps}) for steps in range(6)]
    depths = np.array([run.depth for run in runs])
    speeds = np.array([np.hypot(*run.discharge) for run in runs]) / np.maximum(depths, 1e-6)
    maxima = runs[-1].fields
    np.testing.assert_array_equal(maxima["max_depth"], depths.max(axis=0))
    assert maxima["max_speed"] == exactly(speeds.max(axis=0))
    assert not maxima["max_depth"][:, -1].any()

    times = np.array([run.summary["end_time_s"] for run in runs])
    deep = depths > 0.01
    reached, first = deep.any(axis=0), deep.argmax(axis=0)
    np.testing.assert_array_equal(np.isnan(maxima["arrival_time"]), ~reached)
    assert (maxima["arrival_time"] <= times[first])[reached].all()
    assert (maxima["arrival_time"] >= times[np.maximum(first - 1, 0)])[reached].all()


@pytest.mark.parametrize("threshold", [None, 0.03])
def test_rising_water_arrives_when_it_passes_the_threshold(work, threshold):
    results = work.run(basin(rain={"rate": 360}, time={"end": 400}, output={"arrival_depth": threshold}))
    depth = threshold or 0.01
    one_step = 0.5 / np.sqrt(GRAVITY * depth)
    assert results.fields["arrival_time"] == pytest.approx(depth / (360 * MM_PER_HOUR), abs=one_step)
