"""What a flood study needs around the solver: losses, ratings, classes, earlier runs, maps and hydrographs."""

import numpy as np
import pandas as pd
import pytest

from .cases import SWEPT_SCHEMES, Channel, basin, buckets, dam_break, formula, in_buckets, manning_depth
from .results import exactly
from .workspace import assert_mentions

MAPS = ["max_level", "max_hazard", "peak_time", "duration"]
STATE = ["bed", "depth", "discharge_x", "discharge_y"]


@pytest.mark.parametrize("rain", [5, 60, 300])
def test_a_curve_number_leaves_its_runoff(work, rain):
    soil = {"model": "curve_number", "curve_number": formula("min(45 + 5 * x, 100)")}
    storm = {"rate": [[0, 3 * rain], [600, 0], [900, rain], [2700, 0]]}
    results = work.run(buckets(rain=storm, infiltration=soil, time={"end": 3000}, cell_size=1))
    retention = 25400 / np.minimum(45 + 5 * results.centres[0], 100) - 254
    excess = np.maximum(rain - 0.2 * retention, 0)
    assert results.depth == pytest.approx(
        in_buckets(results, excess**2 / (excess + retention) / 1000), abs=1e-12, nan_ok=True
    )


def test_a_curve_number_takes_nothing_from_a_river(work):
    soil = {"model": "curve_number", "curve_number": 50}
    assert work.run(dam_break(infiltration=soil)).totals["infiltration_m3"] == 0


def test_the_initial_loss_comes_before_the_continuing_one(work):
    soil = {"model": "initial_continuing", "initial": 15, "rate": 2.5}
    case = buckets(rain={"rate": 30}, infiltration=soil, time={"end": 7200}, output={"fields_every": 1500})
    depths = np.nanmax(work.run(case).fields["depth"], axis=(1, 2))
    assert depths[1] == 0
    assert depths[-1] == pytest.approx(1.5 * 27.5e-3, rel=1e-3)


@pytest.mark.parametrize("numerics", SWEPT_SCHEMES)
@pytest.mark.parametrize(
    ("outlet", "table", "level"),
    [
        ("east", [[10, 0], [11, 1], [12, 5]], 11.25),
        ("south", [[10, 0], [10.5, 1]], 11),
        ("west", [[11, 0], [11.01, 400]], 11),
    ],
    ids=["within", "beyond", "steep"],
)
def test_a_rating_holds_the_level_of_its_discharge(work, numerics, outlet, table, level):
    channel = Channel(outlet)
    ends = {"inlet": {"type": "discharge", "value": 2}, "outlet": {"type": "rating", "value": table}}
    case = channel.case(**ends, height=10, friction={"coefficient": 0.02}, time={"end": 1200}, scheme=numerics)
    results = work.run(case)
    assert 10 + channel.along(results.depth)[-1] == pytest.approx(level, abs=0.005)
    flows = results.table("boundaries").groupby("boundary")
    assert flows.get_group("outlet").outflow_m3_s.values[-10:] == pytest.approx(2, rel=1e-3)
    assert flows.get_group("inlet").inflow_m3_s.values == exactly(2)


def test_a_rating_backs_up_a_torrent(work):
    work.write("rating.csv", "level_m,discharge_m3_s\n0,0\n1.5,0\n2,4\n")
    channel = Channel(cells=100)
    ends = {"inlet": {"type": "discharge", "value": 2}, "outlet": {"type": "rating", "value": "rating.csv"}}
    results = work.run(channel.case(**ends, slope=0.04, friction={"coefficient": 0.02}, time={"end": 400}))
    depths = channel.along(results.depth)
    assert depths[-1] + 0.02 == pytest.approx(1.75, abs=0.01)
    assert depths[40] == pytest.approx(manning_depth(1, 0.02, 0.04), rel=0.05)


def test_a_rating_table_is_read_by_its_headings(work):
    case = Channel().case(outlet={"type": "rating", "value": "rating.csv"})
    work.write("rating.csv", "Q (m3/s),Stage (m)\n0,1\n4,2\n")
    assert work.run(case).summary["case"]["boundaries"][0]["value"] == [[1, 0], [2, 4]]
    work.write("rating.csv", "Stage (ft),Flow (cfs)\n1,0\n2,4\n")
    assert_mentions(work.refusal(case), "rating.csv:1", "ft")


def test_a_rating_in_the_wrong_order_is_refused(work):
    case = Channel().case(outlet={"type": "rating", "value": [[10, 5], [11, 2]]})
    assert_mentions(work.refusal(case), "out of order", "level first")


@pytest.mark.parametrize("classes", [{40: 1, 50: 2}, "classes.csv"], ids=["listed", "table"])
def test_classes_are_given_their_values_and_scaled(work, classes):
    cover = np.where(np.arange(96).reshape(8, 12) % 5 == 0, 40, 50)
    work.write("classes.csv", "class,name,depth\n40,crops,1\n50,town,2\n")
    depth = {"raster": work.write_grid("cover.asc", cover), "classes": classes, "scale": 1.5}
    case = basin(initial={"depth": depth}, time={"steps": 0})
    assert work.run(case).depth == exactly(np.where(cover == 40, 1.5, 3))
    assert_mentions(work.refusal(case, {"initial.depth.classes": {40: 1}}), "class 50")


def test_a_plain_number_can_be_scaled_from_the_command_line(work):
    case = dam_break(friction={"coefficient": 0.03})
    assert work.run(case, {"friction.coefficient.scale": 2}).hash == work.run(case, {"friction.coefficient": 0.06}).hash


def test_set_finds_an_item_by_its_name(work):
    sources = [{"name": name, "at": [2.5, 2.5], "discharge": 1} for name in ("north", "st. ann")]
    case = basin(sources=sources, time={"end": 2})
    assert work.run(case, {"sources.st. ann.discharge": 3}).net("st. ann") == exactly(6)
    assert_mentions(work.refusal(case, {"sources.nort.discharge": 3}), "nort", "north")


def test_a_case_starts_from_an_earlier_run(work):
    earlier = work.run(dam_break(output={"fields_every": 1}))
    file = str(earlier.folder / "fields.h5")
    for initial, frame in (({"from": file}, 2), ({"from": file, "time": 1}, 1)):
        later = work.run(dam_break(initial=initial), ranks=2)
        for name in STATE[1:]:
            np.testing.assert_array_equal(later.fields[name][0], earlier.fields[name][frame])
    assert_mentions(work.refusal(dam_break(initial={"from": file, "time": 1.2})), "no frame", "at 1 s")
    assert_mentions(work.refusal(basin(initial={"from": file})), "24", "12")
    message = work.refusal(dam_break(initial={"from": file}), out=earlier.folder, flags=["--overwrite"])
    assert "would replace" in message


def test_earlier_water_keeps_its_level_on_changed_ground(work):
    earlier = work.run(basin(initial={"level": 1}))
    case = basin(bed=formula("x / 8 - 0.2"), initial={"from": str(earlier.folder / "fields.h5")})
    results = work.run(case)
    assert results.depth == exactly(np.maximum(1 - results.fields["bed"], 0))


def test_the_maps_cover_every_step(work):
    case = dam_break(bed=formula("x > 20 ? 2 : 0.02 * x"), time={"end": 6}, friction={"coefficient": 0.02})
    maps = work.run(case, {"output.variables": MAPS + STATE}).fields
    frames = work.run(case, {"output.fields_every": 0.002}).fields
    depth, is_wet = frames["depth"], frames["max_depth"] > 1e-6
    assert maps["max_level"] == exactly(np.where(is_wet, frames["bed"] + frames["max_depth"], np.nan))
    hazard = np.hypot(frames["discharge_x"], frames["discharge_y"]).max(axis=0)
    assert maps["max_hazard"] == pytest.approx(hazard, abs=2e-3)
    assert maps["duration"] == pytest.approx(0.002 * (depth[1:] > 0.01).sum(axis=0), abs=0.2)
    assert (np.isnan(maps["peak_time"]) == ~is_wet).all()
    at_peak = np.take_along_axis(depth, np.nan_to_num(maps["peak_time"] / 0.002).round().astype(int)[None], axis=0)
    assert at_peak[0] == pytest.approx(frames["max_depth"], abs=2e-3)
    assert not set(MAPS) & set(frames)


def test_a_map_that_is_first_asked_for_at_a_restart_says_so(work):
    paused = work.run(dam_break(), {"time.end": 1, "output.checkpoint_every": 9})
    resumed = work.restart(dam_break(), {"output.variables": MAPS + STATE}, out=paused.folder)
    assert resumed.fields["duration"].max() == exactly(1)
    assert "maxima" in resumed.log


def test_gdal_puts_the_fields_in_their_place(work, all_readers):
    gdal = pytest.importorskip("osgeo.gdal")
    case = dam_break(origin=(382250, 6354260))
    results = work.run(case, {"domain.crs": "EPSG:32756"})
    dropped = gdal.Open(str(results.folder / "fields.nc"))
    layer = gdal.Open(next(name for name, _ in dropped.GetSubDatasets() if name.endswith("max_depth")))
    assert layer.GetGeoTransform() == (382250, 1, 0, 6354270, 0, -1)
    assert "56S" in layer.GetSpatialRef().GetName()
    np.testing.assert_array_equal(layer.ReadAsArray()[::-1], results.fields["max_depth"])


def test_a_file_of_the_users_is_not_taken_for_the_link(work):
    out = work.new_folder()
    out.mkdir()
    (out / "fields.nc").write_text("mine")
    assert "fields.nc is no link" in work.run(dam_break(), out=out, flags=["--overwrite"]).log
    assert (out / "fields.nc").read_text() == "mine"


def test_a_hydrograph_adds_up_to_the_budget_and_has_dates(work):
    tide = {"name": "sea", "side": "east", "type": "level", "value": [[0, 1], [100, 1.5], [200, 1]]}
    time = {"start": "2024-02-28T23:59:00Z", "end": 200}
    results = work.run(basin(initial={"level": 1}, boundaries=[tide], time=time, output={"series_every": 0.1}))
    rows = results.table("boundaries")
    assert 0.1 * rows.inflow_m3_s.sum() == pytest.approx(results.totals["inflow_m3"], rel=0.01)
    assert 0.1 * rows.outflow_m3_s.sum() == pytest.approx(results.totals["outflow_m3"], rel=0.01)
    for table in (rows, results.table("budget")):
        assert pd.Timestamp(table.date.iloc[-1]) == pd.Timestamp("2024-02-29T00:02:20Z")
