"""What the pictures hold: water in the right place, and the right numbers beside the gauges."""

from datetime import datetime

import h5py
import numpy as np
import pytest
from made_results import change_fields, valley, write_fields, write_series
from matplotlib.dates import num2date

from freshet_study import charts, fields, style
from freshet_study.maps import Atlas
from freshet_study.measurements import read_measurements
from freshet_study.relief import shaded_relief
from freshet_study.results import Results


def test_water_lies_in_the_valley_and_north_is_up(tmp_path):
    write_fields(tmp_path, valley(40, 60))
    with fields.open_fields(tmp_path / "fields.h5") as opened:
        (image,) = Atlas(opened, {}).greatest_depth().axes[0].images
    assert image.origin == "lower"
    assert list(image.get_extent()) == [1000, 1120, 5000, 5080]
    red, _, blue, _ = image.get_array()[:, 0].T
    assert list(np.flatnonzero(blue > red)) == list(range(6, 15))


def test_the_sun_stands_in_the_north_west():
    x, y = np.meshgrid(np.arange(-10.0, 11), np.arange(-10.0, 11))
    brightness = shaded_relief(-np.hypot(x, y), 1)[..., :3].sum(axis=-1)
    assert brightness[15, 5] > brightness[15, 15] > brightness[5, 15]


def test_a_big_grid_is_coarsened_without_losing_a_narrow_river(tmp_path, monkeypatch):
    monkeypatch.setattr(fields, "CELLS_PER_READ", 20_000)
    bed = np.full((50, 3001), 2.0)
    bed[31] = 0
    bed[0, 0] = np.nan
    write_fields(tmp_path, bed)
    with fields.open_fields(tmp_path / "fields.h5") as opened:
        depth = opened.depth(2)
    expected = np.zeros((17, 1001))
    expected[10] = 1
    np.testing.assert_array_equal(depth, expected)


@pytest.mark.parametrize(
    ("table", "label", "computed"),
    [
        ("time_s,a_m,other_m\n5,0.3,9\n15,0.7,9\n99,1,9\n", "level (m)", [5, 5.5, 6]),
        ("\ufeff# surveyed\nt; a\n15; 0.7\n5; 0.3\n", "level (m)", [5, 5.5, 6]),
        ("Survey\r\n\r\nTime;A_M;\r\n5;0,3;\r\n;;\r\n15;0,7;\r\n", "level (m)", [5, 5.5, 6]),
        ("time_s,gauge,depth_m,level_m\n5,a,9,0.3\n5,other,9,9\n15,a,9,0.7\n", "level (m)", [5, 5.5, 6]),
        ("time_s,gauge,depth_m\n5,a,0.3\n15,a,0.7\n", "depth (m)", [0, 0.5, 1]),
    ],
)
def test_measurements_stand_beside_their_gauge(tmp_path, table, label, computed):
    write_series(tmp_path, gauges=["unmeasured", "a"])
    (tmp_path / "measured.csv").write_text(table, encoding="utf-8")
    gauges = Results(tmp_path).gauges()
    figure = charts.gauges(gauges, read_measurements(tmp_path / "measured.csv", list(gauges), "level"))
    measured, unmeasured = figure.axes
    assert measured.get_ylabel() == label
    assert measured.lines[0].get_ydata().tolist() == computed
    assert measured.lines[1].get_xydata().tolist() == [[5, 0.3], [15, 0.7]]
    assert len(unmeasured.lines) == 1


def test_a_gauge_has_an_axis_of_levels_beside_its_depths(tmp_path):
    write_series(tmp_path, gauges=["a"])
    figure = charts.gauges(Results(tmp_path).gauges(), None)
    figure.draw_without_rendering()
    (depths,), (levels,) = figure.axes, figure.axes[0].child_axes
    assert (depths.get_ylabel(), levels.get_ylabel()) == ("depth (m)", "level (m)")
    assert levels.get_ylim() == pytest.approx(np.add(depths.get_ylim(), 5))


def test_boundaries_and_structures_are_drawn_against_dates(tmp_path):
    write_series(tmp_path, boundaries=["sea"], structures=["pipe", "weir"], start="2024-02-01T06:00+01:00")
    results = Results(tmp_path)
    (sea,) = charts.boundaries(results.boundaries(), results.start).axes
    flow, levels, *others = charts.structures(results.structures(), results.start).axes
    curves = {line.get_label(): line.get_ydata().tolist() for axes in (sea, flow, levels) for line in axes.lines}
    expected = {"inflow": [0, 10, 20], "outflow": [0, 5, 10], "discharge": [0, -10, -20]}
    assert curves == expected | {"from": [3, 13, 23], "to": [4, 14, 24]}
    assert [axes.get_title() for axes in others] == ["weir", "weir"]
    assert f"{num2date(sea.lines[0].get_xdata()[-1]):%F %T}" == "2024-02-01 06:00:20"
    assert sea.get_xlabel() == "date (UTC+01:00)"


def test_a_run_with_no_summary_still_knows_its_start(tmp_path):
    start = "2024-02-01T06:00:00+01:00"
    write_series(tmp_path, start=start)
    (tmp_path / "summary.json").unlink()
    assert Results(tmp_path).start.isoformat() == start
    write_fields(tmp_path, valley(8, 8))
    (tmp_path / "budget.csv").unlink()
    for since, expected in {start: datetime.fromisoformat(start), "1970-01-01": None}.items():
        with h5py.File(tmp_path / "fields.h5", "a") as file:
            file["time"].attrs["units"] = f"seconds since {since}"
        assert Results(tmp_path).start == expected


def test_colour_bars_state_the_true_maximum(tmp_path, monkeypatch):
    monkeypatch.setattr(fields, "MOST_PIXELS_ALONG_A_SIDE", 20)
    write_fields(tmp_path, valley(40, 60))
    spike = np.ones((40, 60))
    spike[10, 30] = 1234.56
    names = ("max_depth", "max_level", "max_speed", "max_hazard", "step_limit")
    times = ("arrival_time", "peak_time", "duration")
    change_fields(tmp_path, **dict.fromkeys(names + times, spike))
    with style.applied(), fields.open_fields(tmp_path / "fields.h5") as opened:
        figures = dict(Atlas(opened, {}, datetime(2024, 2, 1, 6)).figures())
    stated = {name: figure.axes[0].child_axes[0].get_ylabel().split("\n")[1] for name, figure in figures.items()}
    in_minutes = dict.fromkeys(times, "maximum 20.58")
    assert stated == {"depth": "maximum 1"} | dict.fromkeys(names, "maximum 1234.56") | in_minutes
    assert figures["depth"].axes[0].get_title("left") == "Depth at 2024-02-01 06:00:20"


@pytest.mark.parametrize("shape", [(40, 60), (4, 200), (200, 20)])
def test_no_label_covers_a_colour_bar_or_leaves_the_picture(tmp_path, shape):
    write_fields(tmp_path, valley(*shape))
    with style.applied(), fields.open_fields(tmp_path / "fields.h5") as opened:
        _, east, _, north = opened.extent
        figure = dict(Atlas(opened, {"the last bridge": (east, north)}, datetime(2024, 2, 1)).figures())["arrival_time"]
        figure.draw_without_rendering()
    (axes,), (bar,) = figure.axes, figure.axes[0].child_axes
    assert not axes.texts[0].get_window_extent().overlaps(bar.get_tightbbox())
    assert not bar.yaxis.label.get_window_extent().overlaps(bar.get_window_extent())
    assert all(figure.bbox.contains(*corner) for corner in bar.get_tightbbox().corners())
