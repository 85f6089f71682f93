"""`freshet-study export`: GDAL finds the input's values, orientation and CRS in what it writes."""

import h5py
import numpy as np
import pytest
from made_results import change_fields, valley, write_fields, write_series
from osgeo import gdal

from freshet_study.cli import main
from system.binary_files import crs_of, write_geotiff


def export(folder, *options):
    assert main(["export", str(folder), *options]) == 0
    return {path.stem for path in (folder / "geotiff").iterdir()}


@pytest.mark.parametrize(("precision", "kind"), [("double", gdal.GDT_Float64), ("single", gdal.GDT_Float32)])
def test_the_bed_comes_back_as_it_went_in(freshet, tmp_path, precision, kind):
    heights = np.random.default_rng(2).uniform(100, 200, (300, 7)).astype("f4")
    heights[0, 1] = -9999
    transform = (376313.6554542635, 30, 0, 3807917.8276283755, 0, -30)
    write_geotiff(tmp_path / "dem.tif", heights, transform, crs=crs_of(32611))
    case = tmp_path / "case.yaml"
    case.write_text(f"{{domain: {{bed: dem.tif}}, time: {{steps: 0}}, scheme: {{precision: {precision}}}}}")
    freshet("run", case, "--out", tmp_path / "run")

    assert export(tmp_path / "run") >= {"bed", "depth_0000", "max_depth", "arrival_time"}
    raster = gdal.Open(str(tmp_path / "run/geotiff/bed.tif"))
    band = raster.GetRasterBand(1)
    np.testing.assert_array_equal(band.ReadAsArray(), np.where(heights == -9999, np.nan, heights))
    assert raster.GetGeoTransform() == pytest.approx(transform, rel=1e-15)
    assert raster.GetSpatialRef().GetAuthorityCode(None) == "32611"
    assert raster.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE") == "DEFLATE"
    assert (band.DataType, band.GetUnitType()) == (kind, "m")
    assert np.isnan(band.GetNoDataValue())


@pytest.mark.parametrize(
    ("options", "frames"),
    [([], [2]), (["--frame", "0"], [0]), (["--time", "10"], [1]), (["--frame", "all"], [0, 1, 2])],
)
def test_any_frame_of_any_variable(tmp_path, options, frames):
    write_fields(tmp_path, valley(8, 5))
    dye = np.arange(120.0).reshape(3, 8, 5)
    with h5py.File(tmp_path / "fields.h5", "a") as file:
        file.create_dataset("Dye", data=dye, compression="gzip")
        del file["bed"], file["depth"]
    assert export(tmp_path, "dye", "max_depth", *options) == {"max_depth", *(f"Dye_000{frame}" for frame in frames)}
    for frame in frames:
        raster = gdal.Open(str(tmp_path / f"geotiff/Dye_000{frame}.tif"))
        np.testing.assert_array_equal(raster.ReadAsArray(), dye[frame, ::-1])
        assert float(raster.GetMetadataItem("time_s")) == 10 * frame


@pytest.mark.parametrize(
    ("options", "words"),
    [(["speed"], "max_speed"), (["--frame", "3"], "0 to 2"), (["--time", "12"], "nearest is at 10 s")],
)
def test_what_the_run_lacks_is_refused(tmp_path, capsys, options, words):
    write_fields(tmp_path, valley(8, 5))
    assert main(["export", str(tmp_path), *options]) == 2
    assert words in capsys.readouterr().err
    assert not (tmp_path / "geotiff").exists()


def test_a_run_without_fields_is_refused(tmp_path, capsys):
    write_series(tmp_path)
    assert main(["export", str(tmp_path)]) == 2
    assert "fields_every" in capsys.readouterr().err


def test_the_maps_of_a_study_keep_their_units(tmp_path):
    write_fields(tmp_path, valley(8, 5))
    units = {"max_level": "m", "max_hazard": "m2 s-1", "peak_time": "s", "duration": "s"}
    values = np.where(np.eye(8, 5), np.nan, np.arange(40.0).reshape(8, 5))
    with h5py.File(tmp_path / "fields.h5", "a") as file:
        for name, unit in units.items():
            file.create_dataset(name, data=values).attrs["units"] = unit
    assert export(tmp_path) >= set(units)
    for name, unit in units.items():
        raster = gdal.Open(str(tmp_path / f"geotiff/{name}.tif"))
        assert raster.GetRasterBand(1).GetUnitType() == unit
        np.testing.assert_array_equal(raster.ReadAsArray(), values[::-1])


@pytest.mark.parametrize(("options", "film"), [([], [np.nan, np.nan]), (["--wet-depth", "0"], [7.005, 10])])
def test_level_and_speed_follow_from_a_frame(tmp_path, options, film):
    write_fields(tmp_path, np.array([[5.0, 6, 7, np.nan]]))
    depth, flow = np.zeros((2, 3, 1, 4))
    depth[1], flow[1] = [2, 0, 0.005, np.nan], [1, 0, 0.01, np.nan]
    change_fields(tmp_path, depth=depth, discharge_x=3 * flow, discharge_y=-4 * flow)
    assert export(tmp_path, "level", "Speed", "--frame", "1", *options) == {"level_0001", "speed_0001"}
    for name, unit, deep, shallow in zip(("level", "speed"), ("m", "m s-1"), (7, 2.5), film, strict=True):
        raster = gdal.Open(str(tmp_path / f"geotiff/{name}_0001.tif"))
        np.testing.assert_allclose(raster.ReadAsArray(), [[deep, np.nan, shallow, np.nan]])
        assert raster.GetRasterBand(1).GetUnitType() == unit


@pytest.mark.parametrize("time", ["2024-02-01T00:00:05", "2024-01-31 23:00:05Z", "2024-01-31T18:00:05.0-05:00"])
def test_a_date_chooses_a_frame(tmp_path, time):
    write_fields(tmp_path, valley(8, 5))
    write_series(tmp_path, start="2024-01-31T23:59:55+01:00")
    assert export(tmp_path, "depth", "--time", time) == {"depth_0001"}
    assert gdal.Open(str(tmp_path / "geotiff/depth_0001.tif")).GetMetadataItem("date") == "2024-02-01T00:00:05+01:00"


@pytest.mark.parametrize(
    ("start", "time", "words"),
    [
        (None, "2024-02-01", "the case has no start"),
        ("2024-02-01", "2024-02-01T00:00Z", "time.start has none"),
        ("2024-02-01", "01/02/2024", "not an ISO date"),
        ("2024-02-01", "2024-02-01 00:00:12", "which is 2024-02-01T00:00:10"),
    ],
)
def test_a_date_that_names_no_frame_is_refused(tmp_path, capsys, start, time, words):
    write_fields(tmp_path, valley(8, 5))
    write_series(tmp_path, start=start)
    assert main(["export", str(tmp_path), "--time", time]) == 2
    assert words in capsys.readouterr().err
