"""Gridded rain as providers publish it falls at the right time and place, or is refused with the cause."""

import datetime

import cftime
import numpy as np
import pytest
from osgeo import osr

from .binary_files import crs_of, write_netcdf
from .results import exactly
from .workspace import assert_mentions, warnings_in

HOURS = "hours since 2024-02-01 00:00:00"
DEPTHS = np.array([30.0, 10, 0, 4])
ENDS = np.arange(1.0, 5)
HOURLY = np.c_[ENDS - 1, ENDS]
# In UTM 30 N, across the meridian of Greenwich. Every other cell is no-data, so each keeps its own rain.
SIZE, WEST, SOUTH, CELLS = 1000, 698_000, 5_700_000, 21
X, Y = (start + SIZE * (np.arange(CELLS) + 0.5) for start in (WEST, SOUTH))
IS_BUCKET = np.add.outer(np.arange(CELLS), np.arange(CELLS)) % 2 == 0

pytestmark = pytest.mark.usefixtures("all_readers")


def case_for(work, **keys):
    work.write("bed.prj", crs_of(32630).ExportToWkt())
    return {
        "domain": {"bed": work.write_grid("bed.asc", np.where(IS_BUCKET, 0, np.nan), SIZE, (WEST, SOUTH))},
        "rain": {"grid": "rain.nc", "resample": "nearest"} | keys,
        "time": {"start": "2024-02-01T00:00Z", "end": 4 * 3600},
        "output": {"series_every": 3600},
    }


def write_uniform(work, values, times, *, bounds=None, time=None, more=None, form="NETCDF4", **attributes):
    frames = np.asarray(values)[:, np.newaxis, np.newaxis] * np.ones((2, 2), np.asarray(values).dtype)
    variables = {
        "time": (("time",), times, {"units": HOURS} | (time or {}) | ({} if bounds is None else {"bounds": "ends"})),
        "lat": (("lat",), [52.0, 51.0], {"units": "degrees_north"}),
        "lon": (("lon",), [-1.0, 1.0], {"units": "degrees_east"}),
        "rain": (("time", "lat", "lon"), frames, {"units": "mm/h"} | attributes),
    }
    if bounds is not None:
        variables["ends"] = (("time", "two"), np.asarray(bounds, float), {})
    write_netcdf(work.folder / "rain.nc", variables | (more or {}), form)


def hourly_millimetres(results):
    return np.diff(results.table("budget").rain_m3) / (IS_BUCKET.sum() * SIZE**2) * 1000


BUCKETS_OF_TWO_HOURS = [[0, 1], [0, 2], [2, 3], [2, 4]]
FORECAST = {
    "time": (("time",), ENDS, {"units": "hours", "standard_name": "forecast_period"}),
    "valid": (("time",), ENDS + 24, {"units": "hours since 2024-01-31", "standard_name": "time"}),
}
TIMINGS = {
    "rates at the start": ({"values": DEPTHS, "times": ENDS - 1}, {}),
    "rates at the end": ({"values": DEPTHS, "times": ENDS, "bounds": HOURLY}, {}),
    "rates in the middle": ({"values": DEPTHS, "times": ENDS - 0.5, "bounds": HOURLY, "form": "NETCDF3_CLASSIC"}, {}),
    "metres": ({"values": DEPTHS / 1000, "times": ENDS, "bounds": HOURLY, "units": "m"}, {}),
    "mass": ({"values": DEPTHS, "times": ENDS, "units": "kg m**-2"}, {"stamp": "end"}),
    "units by the case": ({"values": DEPTHS / 25.4, "times": ENDS - 1}, {"units": "in/h"}),
    "running totals": ({"values": DEPTHS.cumsum(), "times": ENDS, "units": "mm"}, {"cumulative": True}),
    "totals from an empty frame": (
        {"values": [0, *DEPTHS.cumsum()], "times": [0, *ENDS], "bounds": np.c_[[0] * 5, [0, *ENDS]], "units": "mm"},
        {},
    ),
    "buckets": ({"values": [30.0, 40, 0, 4], "times": ENDS, "bounds": BUCKETS_OF_TWO_HOURS, "units": "mm"}, {}),
    "running means": ({"values": [30.0, 20, 0, 2], "times": ENDS, "bounds": BUCKETS_OF_TWO_HOURS}, {}),
    "steps of a forecast": (
        {"values": DEPTHS, "times": ENDS, "more": FORECAST, "coordinates": "valid"},
        {"stamp": "end"},
    ),
    "noise below zero": ({"values": [30, 10, -1e-6, 4], "times": ENDS - 1}, {}),
    "packed": (
        {"values": np.int16(DEPTHS * 8 - 100), "times": ENDS - 1, "scale_factor": 0.125, "add_offset": 12.5 - 1e-14},
        {},
    ),
}


@pytest.mark.parametrize("form", TIMINGS)
def test_each_hour_gets_its_rain(work, form):
    contents, keys = TIMINGS[form]
    write_uniform(work, **contents)
    results = work.run(case_for(work, **keys))
    assert hourly_millimetres(results) == exactly(DEPTHS)
    assert not warnings_in(results.log)
    assert work.run(results.summary["case"]).hash == results.hash


DOUBTS = {
    "depths without bounds": ({"values": DEPTHS, "times": ENDS - 1, "units": "mm"}, DEPTHS, "rain.stamp"),
    "GRIB": ({"values": DEPTHS, "times": ENDS, "units": "mm", "GRIB_stepType": "accum"}, DEPTHS, "that ends at"),
    "late moments": ({"values": [30.0, 0], "times": [2, 3]}, [30, 30, 30, 0], "held from time 0"),
    "late intervals": ({"values": [30.0], "times": [4], "bounds": [[3, 4]]}, [0, 0, 0, 30], "no rain falls"),
    "early intervals": ({"values": [30.0], "times": [1], "bounds": [[0, 1]]}, [30, 0, 0, 0], "no rain falls"),
    "a lost frame": ({"values": [3.0, 1, 4], "times": [1, 2, 4], "bounds": HOURLY[[0, 1, 3]]}, [3, 1, 0, 4], "7200 to"),
    "missing pixels": ({"values": [30, np.nan, 0, 4], "times": ENDS - 1}, [30, 0, 0, 4], "first at 3600 s"),
    "no units": ({"values": DEPTHS, "times": ENDS - 1, "units": ""}, DEPTHS, "mm/h is assumed"),
    "no dates": ({"values": DEPTHS, "times": ENDS - 1, "time": {"units": "h"}}, DEPTHS, "not dates"),
}


@pytest.mark.parametrize("doubt", DOUBTS)
def test_what_the_file_leaves_open_gives_a_warning(work, doubt):
    contents, expected, mention = DOUBTS[doubt]
    write_uniform(work, **contents)
    results = work.run(case_for(work))
    assert hourly_millimetres(results) == exactly(expected)
    assert_mentions(*warnings_in(results.log), mention)
    assert warnings_in(work.call("check", work.case_file(case_for(work))).stderr) == warnings_in(results.log)


@pytest.mark.parametrize(
    ("units", "per_mm_h"),
    [("kg m**-2 s**-1", 1 / 3600), ("kg/m^2/s", 1 / 3600), ("MM/HR", 1), ("mm/day", 24), ("mm/5min", 1 / 12)]
    + [("mm (day)-1", 24), ("mm of water per day", 24), ("m of water equivalent s**-1", 1 / 3.6e6)],
)
def test_spellings_of_units(work, units, per_mm_h):
    write_uniform(work, DEPTHS * per_mm_h, ENDS - 1, units=units)
    assert hourly_millimetres(work.run(case_for(work))) == exactly(DEPTHS)


@pytest.mark.parametrize(
    ("units", "calendar"),
    [
        ("hours since 2024-02-01 00", "standard"),
        ("days since 1900-01-01 00:00:00.0", "gregorian"),
        ("minutes since 2024-02-01 01:00:00 +01:00", "standard"),
        ("hours since 2024-02-01 00:00:00 GMT", "standard"),
        ("hours since 1-1-1 00:00:0.0", "standard"),
        ("hours since 0001-01-01 00:00:00", "proleptic_gregorian"),
    ],
)
def test_reference_dates(work, units, calendar):
    times = cftime.date2num([datetime.datetime(2024, 2, 1, hour) for hour in range(4)], units, calendar)
    write_uniform(work, DEPTHS, times, time={"units": units, "calendar": calendar})
    assert hourly_millimetres(work.run(case_for(work))) == exactly(DEPTHS)


UNFIT = {
    "day first": ({"time": {"units": "hours since 01-02-2024"}}, "rain.start"),
    "no such day": ({"time": {"units": "hours since 2024-02-31"}}, "rain.start"),
    "a model's calendar": ({"time": {"calendar": "360_day"}}, "360_day"),
    "months": ({"time": {"units": "months since 2024-02-01"}}, "months"),
    "peaks": ({"cell_methods": "area: mean time: maximum"}, "maximum"),
    "a period as a remark": ({"units": "mm (per day)", "bounds": HOURLY}, "rain.units"),
    "a scale as a remark": ({"units": "mm (tenths)", "bounds": HOURLY}, "rain.units"),
    "temperature": ({"units": "K"}, "rain.units"),
    "overlaps": ({"bounds": np.c_[ENDS - 2, ENDS]}, "overlap"),
    "falling totals": ({"bounds": np.c_[0 * ENDS, ENDS], "units": "mm"}, "may not fall"),
    "all in the past": ({"bounds": HOURLY - 9, "times": ENDS - 9}, "before the run"),
    "an ensemble": ({"more": {"rain": (("time", "member", "lat", "lon"), np.ones((4, 3, 2, 2)), {})}}, "one member"),
}


@pytest.mark.parametrize("fault", UNFIT)
def test_what_cannot_be_obeyed_is_refused(work, fault):
    contents, mention = UNFIT[fault]
    write_uniform(work, **{"values": DEPTHS, "times": ENDS - 1} | contents)
    assert_mentions(work.error("check", work.case_file(case_for(work))), "rain.grid", mention)


def test_the_cure_for_another_calendar_works(work):
    write_uniform(work, DEPTHS, ENDS + 99, time={"calendar": "noleap"})
    assert hourly_millimetres(work.run(case_for(work, start=100))) == exactly(DEPTHS)


def test_longitude_and_latitude_need_the_crs_of_the_bed(work):
    write_uniform(work, DEPTHS, ENDS - 1)
    case = case_for(work)
    (work.folder / "bed.prj").unlink()
    assert_mentions(work.refusal(case), "longitude", ".prj")


def transformed(x, y, source, target):
    ends = []
    for name in (source, target):
        ends.append(osr.SpatialReference())
        ends[-1].SetFromUserInput(name)
        ends[-1].SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    points = osr.CoordinateTransformation(*ends).TransformPoints(np.dstack(np.meshgrid(x, y)).reshape(-1, 2))
    return np.array(points).T[:2].reshape(2, len(y), len(x))


STEREOGRAPHIC = "+proj=stere +lat_0=90 +lat_ts=60 +lon_0=10 +x_0=500000 +y_0=0 +ellps=WGS84 +units=km"
AS_PARAMETERS = {
    "grid_mapping_name": "polar_stereographic",
    "latitude_of_projection_origin": 90.0,
    "standard_parallel": 60.0,
    "straight_vertical_longitude_from_pole": 10.0,
    "false_easting": 500.0,
    "false_northing": 0.0,
    "semi_major_axis": 6378137.0,
    "inverse_flattening": 298.257223563,
}
ROTATED = "+proj=ob_tran +o_proj=longlat +o_lon_p=0 +o_lat_p=40 +lon_0=10 +ellps=WGS84"
POLE = {
    "grid_mapping_name": "rotated_latitude_longitude",
    "grid_north_pole_latitude": 40.0,
    "grid_north_pole_longitude": -170.0,
}
CONE = "+proj=lcc +lat_1=50 +lat_0=50 +lon_0=8 +R=6371229 +units=km"
TANGENT = {
    "grid_mapping_name": "lambert_conformal_conic",
    "standard_parallel": 50.0,
    "latitude_of_projection_origin": 50.0,
    "longitude_of_central_meridian": 8.0,
    "earth_radius": 6371229.0,
}
KILOMETRES = [{"units": "km", "standard_name": f"projection_{axis}_coordinate"} for axis in "xy"]
DEGREES = [{"units": "degrees_east"}, {"units": "degrees_north"}]
ROTATED_DEGREES = [{"units": "degrees", "standard_name": f"grid_{axis}"} for axis in ("longitude", "latitude")]
# The CRS, the size of a pixel in it, what the axes say, and the grid mapping.
MAPS = {
    "degrees": ("EPSG:4326", 0.07, DEGREES, None),
    "the next zone": ("EPSG:32631", 4100, [{}, {}], {"crs_wkt": crs_of(32631).ExportToWkt()}),
    "parameters": (STEREOGRAPHIC, 4.1, KILOMETRES, AS_PARAMETERS),
    "a cone on a sphere": (CONE, 4.1, KILOMETRES, TANGENT),
    "a PROJ string": (STEREOGRAPHIC, 4.1, KILOMETRES, {"proj4": STEREOGRAPHIC.replace("=km", "=m")}),
    "a rotated pole": (ROTATED, 0.04, ROTATED_DEGREES, POLE),
}


def pixels_around_domain(crs, size):
    """Their x and y, rates that tell them apart, and the rate at each cell."""
    cell_x, cell_y = transformed(X, Y, "EPSG:32630", crs)
    x, y = (np.arange(along.min() - 1.3 * size, along.max() + 2 * size, size) for along in (cell_x, cell_y))
    rates = 1.0 + np.arange(len(y) * len(x)).reshape(len(y), len(x))
    return x, y, rates, rates[np.rint((cell_y - y[0]) / size).astype(int), np.rint((cell_x - x[0]) / size).astype(int)]


def millimetres_in_an_hour(work, variables, **options):
    write_netcdf(work.folder / "rain.nc", variables | {"time": (("time",), [0.0], {"units": HOURS})})
    results = work.run(case_for(work), {"time.end": 3600}, **options)
    assert not warnings_in(results.log)
    return results.depth[IS_BUCKET] * 1000


@pytest.mark.parametrize("name", MAPS)
@pytest.mark.parametrize("order", ["time y x", "x y time"])
def test_each_cell_takes_its_pixel_of_another_map(work, name, order):
    crs, size, (about_x, about_y), mapping = MAPS[name]
    x, y, rates, expected = pixels_around_domain(crs, size)
    frames = rates[np.newaxis, ::-1] if order == "time y x" else rates[np.newaxis, ::-1].T
    variables = {
        "x": (("x",), x, about_x),
        "y": (("y",), y[::-1], about_y),
        "rain": (tuple(order.split()), frames, {"units": "mm/h"} | ({"grid_mapping": "crs"} if mapping else {})),
    }
    variables |= {"crs": ((), 0, mapping)} if mapping else {}
    assert millimetres_in_an_hour(work, variables, ranks=2 if order == "time y x" else 1) == exactly(
        expected[IS_BUCKET]
    )


def test_a_global_grid_wraps_at_greenwich(work):
    longitudes = np.arange(0, 360, 0.125)
    variables = {
        "longitude": (("longitude",), longitudes, DEGREES[0]),
        "latitude": (("latitude",), [52.0, 51.0], DEGREES[1]),
        "rain": (("time", "height", "latitude", "longitude"), np.tile(longitudes + 1, (1, 1, 2, 1)), {"units": "mm/h"}),
    }
    expected = np.rint(transformed(X, Y, "EPSG:32630", "EPSG:4326")[0] * 8) / 8 % 360 + 1
    assert {1, 360.875} <= set(expected.flat)
    assert millimetres_in_an_hour(work, variables, ranks=2) == exactly(expected[IS_BUCKET])


def test_pixels_may_each_have_their_longitude_and_latitude(work):
    x, y, rates, _ = pixels_around_domain(STEREOGRAPHIC, 4.1)
    lon, lat = transformed(x, y, STEREOGRAPHIC, "EPSG:4326")
    cell_lon, cell_lat = (each[IS_BUCKET][:, np.newaxis] for each in transformed(X, Y, "EPSG:32630", "EPSG:4326"))
    nearest = np.hypot((lon.ravel() - cell_lon) * np.cos(np.radians(cell_lat)), lat.ravel() - cell_lat).argmin(axis=1)
    variables = {
        "lon": (("y", "x"), lon % 360, DEGREES[0]),
        "lat": (("y", "x"), lat, DEGREES[1]),
        "rain": (("time", "y", "x"), rates[np.newaxis], {"units": "mm/h", "coordinates": "lat lon"}),
    }
    assert millimetres_in_an_hour(work, variables, ranks=2) == exactly(rates.ravel()[nearest])
    write_netcdf(
        work.folder / "rain.nc", variables | {"lat": (("y", "x"), lat + 1, DEGREES[1]), "time": (("time",), [0.0], {})}
    )
    assert_mentions(work.refusal(case_for(work)), "do not cover")


def test_the_bounds_of_pixels_are_obeyed(work):
    edge = WEST + 3 * SIZE
    variables = {
        "x": (("x",), [WEST, WEST + 21_000.0], {"bounds": "x_ends"}),
        "x_ends": (("x", "two"), [[WEST, edge], [edge, WEST + 21_000.0]], {}),
        "y": (("y",), [SOUTH], {}),
        "crs": ((), 0, {"crs_wkt": crs_of(32630).ExportToWkt()}),
        "rain": (("time", "y", "x"), [[[5.0, 7.0]]], {"units": "mm/h", "grid_mapping": "crs"}),
    }
    assert millimetres_in_an_hour(work, variables) == exactly(np.tile(np.where(edge > X, 5, 7), (CELLS, 1))[IS_BUCKET])
