"""Rain from series, zones and grids falls where and when it should, and its totals are exact."""

import numpy as np
import pytest

from .binary_files import write_hdf5_rain, write_netcdf_rain
from .cases import DOUBLE_SCHEMES, GRAVITY, MM_PER_HOUR, basin, buckets, formula, in_buckets
from .results import exactly
from .workspace import assert_mentions, warnings_in

STORM = [[0, 36], [100.5, 0], [250, 72], [400, 0]]
STORM_DEPTH = (36 * 100.5 + 72 * 150) * MM_PER_HOUR

# Pixels of 3 m by 4 m over the 12 m by 8 m of the buckets, with a spare column in the west.
AXES = {"x": 100 + np.array([-1.5, 1.5, 4.5, 7.5, 10.5]), "y": 200 + np.array([2.0, 6.0]), "time": [0, 120, 300]}
RADAR = np.arange(1.0, 31.0).reshape(3, 2, 5)
DURATIONS = [120, 180, 300]
RADAR_CASE = buckets(origin=(100, 200), rain={"grid": "radar.nc", "resample": "nearest"}, time={"end": 600})
each_format = pytest.mark.parametrize("write", [write_netcdf_rain, write_hdf5_rain], ids=["netcdf", "hdf5"])


def assert_fell(results, rates=RADAR, durations=DURATIONS):
    pixels = np.tensordot(durations, rates, 1)[:, 1:] * MM_PER_HOUR
    assert results.depth == exactly(in_buckets(results, np.kron(pixels, np.ones((4, 3)))))


@pytest.mark.parametrize("numerics", DOUBLE_SCHEMES)
def test_a_series_is_stepwise_and_its_total_exact(work, numerics):
    results = work.run(basin(rain={"rate": STORM}, time={"end": 500}, output={"series_every": 50}, scheme=numerics))
    assert results.depth == exactly(STORM_DEPTH)
    budget = results.table("budget")
    expected = np.interp(budget.time_s, [0, 100.5, 250, 400], [0, 0.001005, 0.001005, STORM_DEPTH]) * 96
    assert budget.rain_m3.to_numpy() == exactly(expected)
    assert not warnings_in(results.log)


@pytest.mark.parametrize(
    ("rate", "millimetres"), [(36, 5), ([[200, 36], [300, 0]], 3), ([[-100, 99], [-50, 36], [100, 0]], 1)], ids=str
)
def test_a_number_and_the_end_values_hold(work, rate, millimetres):
    assert work.run(basin(rain={"rate": rate}, time={"end": 500})).depth == exactly(millimetres / 1000)


def test_no_rain_is_counted_on_no_data(work):
    results = work.run(buckets(rain={"rate": 36}, time={"end": 100}))
    assert results.totals["rain_m3"] == exactly(48 * 0.001)


@pytest.mark.parametrize("elsewhere", [None, 18], ids=["only-zones", "with-rate"])
def test_each_zone_gets_its_own_series(work, elsewhere):
    zones = np.full((8, 12), 7.0)
    zones[:3], zones[:, 9:] = 0, np.nan if elsewhere is None else 3
    work.write("storm.csv", "time_s,rate\n" + "".join(f"{time},{rate}\n" for time, rate in STORM))
    rain = {"zones": work.write_grid("zones.asc", zones), "rates": {7: "storm.csv", 0: 7.2}, "rate": elsewhere}
    results = work.run(buckets(rain=rain, time={"end": 500}))
    expected = np.select([zones == 7, zones == 0], [STORM_DEPTH, 0.001], (elsewhere or 0) * MM_PER_HOUR * 500)
    assert results.depth == exactly(in_buckets(results, expected))


def test_rain_in_one_zone_limits_the_step_on_dry_ground(work):
    rain = {"zones": formula("1 + (x > 9)"), "rates": {1: 0, 2: 100}}
    zoned = work.run(basin(rain=rain, time={"steps": 1, "end": 1e5}), ranks=2)
    assert zoned.mean_step * np.sqrt(GRAVITY * zoned.depth.max()) <= 0.5


@each_format
@pytest.mark.parametrize(("x_order", "y_order"), [(1, 1), (1, -1), (-1, 1)], ids=["ascending", "y-down", "x-down"])
def test_each_cell_takes_the_pixel_that_holds_its_centre(work, write, x_order, y_order):
    axes = AXES | {"x": AXES["x"][::x_order], "y": AXES["y"][::y_order]}
    write(work.folder / "radar.nc", RADAR[:, ::y_order, ::x_order], **axes)
    assert_fell(work.run(RADAR_CASE, {"parallel.ranks": [1, 2]}, ranks=2))


@each_format
@pytest.mark.parametrize(
    ("units", "per_mm_h"), [("mm/h", 1), ("mm/s", 1 / 3600), ("kg m-2 s-1", 1 / 3600), ("m/s", MM_PER_HOUR)]
)
def test_units_of_gridded_rain(work, write, units, per_mm_h):
    write(work.folder / "radar.nc", RADAR * per_mm_h, **AXES, units=units, name="precipitation")
    assert_fell(work.run(RADAR_CASE, {"rain.variable": "precipitation"}))


@each_format
def test_packed_and_missing_values(work, write):
    packed = RADAR.astype("i2")
    packed[0, 0, 1], packed[1, 1, 3] = -999, 9999
    marks = {"_FillValue": np.int16(-999), "missing_value": np.int16(9999)}
    write(work.folder / "radar.nc", packed, **AXES, scale_factor=0.25, add_offset=2.0, **marks)
    assert_fell(work.run(RADAR_CASE), np.where(packed == RADAR, RADAR * 0.25 + 2, 0))


def test_nan_and_a_fill_value_in_single_precision_mean_no_rain(work):
    rates = RADAR.astype("f4")
    rates[0, 0, 1], rates[2, 1, 2] = np.nan, 1e20
    write_hdf5_rain(work.folder / "radar.nc", rates, **AXES, missing_value=1e20)
    assert_fell(work.run(RADAR_CASE), np.where(rates == RADAR, RADAR, 0))


@pytest.mark.parametrize(("units", "seconds"), [("minutes", 60), ("hours", 3600), ("days", 86400)])
def test_time_units_and_start(work, units, seconds):
    time = 2 + np.array(AXES["time"]) / seconds
    write_netcdf_rain(work.folder / "radar.nc", RADAR, **AXES | {"time": time}, time_units=units)
    assert_fell(work.run(RADAR_CASE, {"rain.start": 2 + 150 / seconds}), durations=[0, 150, 450])


def test_the_start_date_finds_its_place_in_the_frames(work):
    write_netcdf_rain(work.folder / "radar.nc", RADAR, **AXES)
    assert_fell(work.run(RADAR_CASE, {"time.start": "2020-06-01T02:02:30+02:00"}), durations=[0, 150, 450])


def test_frames_and_a_series_with_dates_cannot_drift_apart(work):
    write_netcdf_rain(work.folder / "radar.nc", RADAR, **AXES)
    wind = {"velocity": [[["2020-06-01T00:05", 1], ["2020-06-02", 2]], 0]}
    assert_mentions(work.refusal(RADAR_CASE, {"wind": wind}), "2020-06-01T00:00:00", "time.start")


def test_only_rain_on_the_cells_themselves_needs_no_resampling(work):
    write_hdf5_rain(work.folder / "radar.nc", RADAR, **AXES)
    assert_mentions(work.refusal(RADAR_CASE, {"rain.resample": None}), "radar.nc", "rain.resample: nearest")
    centres = {"x": 100.5 + np.arange(12), "y": 200.5 + np.arange(8)}
    write_hdf5_rain(work.folder / "radar.nc", np.kron(RADAR[..., 1:], np.ones((4, 3))), **AXES | centres)
    assert_fell(work.run(RADAR_CASE, {"rain.resample": None}))


@pytest.mark.parametrize(
    ("fault", "mention"),
    [
        pytest.param({"name": "precipitation"}, "'rain'", id="no-such-variable"),
        pytest.param({"units": "K"}, "mm/h", id="unknown-units"),
        pytest.param({"x": AXES["x"] - 3}, "cover", id="too-small"),
        pytest.param({"x": AXES["x"][[0, 2, 1, 3, 4]]}, "x are not in order", id="shuffled-x"),
        pytest.param({"time": [0, 300, 120]}, "time are not in order", id="shuffled-time"),
        pytest.param({"rates": RADAR.transpose(0, 2, 1)}, "(time, y, x)", id="transposed"),
        pytest.param({"rates": RADAR[0]}, "(time, y, x)", id="no-time-axis"),
        pytest.param({"rates": -RADAR}, "_FillValue", id="negative"),
    ],
)
def test_a_faulty_rain_grid_is_refused(work, fault, mention):
    write_hdf5_rain(work.folder / "radar.nc", **{"rates": RADAR, **AXES, **fault})
    assert_mentions(work.refusal(RADAR_CASE), "radar.nc", mention)


def test_check_reads_the_later_frames_too(work):
    write_hdf5_rain(work.folder / "radar.nc", np.where(RADAR == 30, -1, RADAR), **AXES)
    assert_mentions(work.error("check", work.case_file(RADAR_CASE)), "radar.nc", "frame 2", "_FillValue")
