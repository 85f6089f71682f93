"""`freshet-study difference`: the change in peak level, and the land that is newly wet or dry."""

import h5py
import numpy as np
import pandas as pd
import pytest
from made_results import change_fields, valley, write_fields, write_series
from matplotlib.colors import to_rgba
from osgeo import gdal

from freshet_study import fields
from freshet_study.change import Change
from freshet_study.cli import main
from freshet_study.difference import CLASS_COLOURS, change_map

NAN = np.nan
# The water rises from 1 to 1.25 m. B has a building at the second cell, a dredged third, and a hole in its mask.
BED_A = np.array([[0, 0, 0.5, 0.995], [1.1, 3, NAN, 0]])
BED_B = np.array([[0, 9, -2, 0.995], [1.1, 3, NAN, NAN]])

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def write_runs(folder, before=BED_A, after=BED_B, level=1.25):
    for name, bed, height in (("a", before, 1), ("b", after, level)):
        (folder / name).mkdir()
        write_fields(folder / name, bed, height)
        write_series(folder / name)
    return folder / "a", folder / "b"


def difference(a, b, *options):
    assert main(["difference", str(a), str(b), *options]) == 0
    change, classes = (gdal.Open(str(b / f"difference/{name}_change.tif")) for name in ("level", "extent"))
    table = pd.read_csv(b / "difference/difference.csv", index_col="quantity")
    return change.ReadAsArray()[::-1], classes.ReadAsArray()[::-1].tolist(), table


@pytest.mark.parametrize("absent", ["max_level", "max_depth", "bed"])
def test_the_change_and_the_classes(tmp_path, absent):
    a, b = write_runs(tmp_path)
    change_fields(b, max_level=np.where(BED_B < 1.25, 1.25, NAN))
    change_fields(b, **{absent: None})
    change, classes, table = difference(a, b)
    np.testing.assert_allclose(change, [[0.25, NAN, 0.25, NAN], [NAN] * 4])
    assert classes == [[1, 3, 1, 2], [2, 0, 255, 3]]
    assert table["value"].tolist() == [4, 8, 8, 8, 0.25, 0.25]
    raster = gdal.Open(str(b / "difference/extent_change.tif"))
    assert raster.GetGeoTransform() == (1000, 2, 0, 5004, 0, -2)
    assert (raster.GetRasterBand(1).GetNoDataValue(), raster.GetMetadataItem("class_2")) == (255, "newly wet")
    assert (b / "difference/level_change.png").exists()


def test_the_threshold_decides_what_is_wet(tmp_path):
    a, b = write_runs(tmp_path)
    assert difference(a, b, "--wet-depth", "0")[1] == [[1, 3, 1, 1], [2, 0, 255, 3]]
    (a / "summary.json").write_text('{"status": "finished", "case": {"output": {"arrival_depth": 0.2}}}')
    assert difference(a, b)[1] == [[1, 3, 1, 2], [0, 0, 255, 3]]


@pytest.mark.parametrize("bed", [valley(1, 9), np.full((4, 4), 5.0)], ids=["one row", "dry"])
def test_a_run_does_not_differ_from_itself(tmp_path, bed):
    change, _, table = difference(*write_runs(tmp_path, bed, bed, level=1))
    np.testing.assert_array_equal(change, np.where(bed < 1, 0, NAN))
    assert table.loc[["newly wet", "newly dry"], "value"].tolist() == [0, 0]


def test_extremes_and_single_cells_survive_bands_and_pixels(tmp_path, monkeypatch):
    monkeypatch.setattr(fields, "CELLS_PER_READ", 600)
    monkeypatch.setattr(fields, "MOST_PIXELS_ALONG_A_SIDE", 100)
    bed = np.zeros((300, 20))
    a, b = write_runs(tmp_path, bed, bed)
    depth = np.ones_like(bed)
    depth[200, 3], depth[200, 4], depth[299, 19] = 1.5, 0.25, 0
    change_fields(b, max_depth=depth)
    change, _, table = difference(a, b)
    np.testing.assert_array_equal(change, np.where(depth > 0, depth - 1, NAN))
    assert table.loc["greatest change"].tolist() == [0.5, "m", 1007, 5401]
    assert table.loc["least change"].tolist() == [-0.75, "m", 1009, 5401]
    with fields.open_fields(a / "fields.h5") as before, fields.open_fields(b / "fields.h5") as after:
        (axes,) = change_map(after, Change(before, after, 0.01).outcome(), {}).axes
    assert axes.child_axes[0].get_ylabel() == "change (m)\nmaximum 0.5\nminimum -0.75"
    assert tuple(axes.images[0].get_array()[-1, -1]) == to_rgba(CLASS_COLOURS["newly dry"])


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"x": 1003 + 2.0 * np.arange(4)}, "4 x 2 cells of 2 m from (1002, 5000)"),
        ({"bed": None}, "Add max_level"),
        ({"max_depth": np.full((2, 4), NAN)}, "not written its maxima"),
        ({"max_depth": np.full((2, 4), 0.1)}, "not written its maxima"),
    ],
)
def test_runs_that_cannot_be_compared_are_refused(tmp_path, capsys, variables, words):
    a, b = write_runs(tmp_path)
    (b / "summary.json").unlink()
    change_fields(b, **variables)
    assert main(["difference", str(a), str(b)]) == 2
    assert words in capsys.readouterr().err
    assert not (b / "difference").exists()


def test_a_paused_run_is_compared_with_a_warning(tmp_path, capsys):
    a, b = write_runs(tmp_path)
    (b / "summary.json").write_text('{"status": "paused"}')
    assert difference(a, b)[0][0, 0] == 0.25
    assert "has not finished" in capsys.readouterr().err


def test_the_same_numbers_in_another_crs_are_refused(tmp_path, capsys):
    runs = write_runs(tmp_path)
    for run, crs in zip(runs, ("EPSG:32755", "EPSG:32756"), strict=True):
        with h5py.File(run / "fields.h5", "a") as file:
            file.create_dataset("crs", data=0).attrs["crs_wkt"] = crs
    assert main(["difference", *map(str, runs)]) == 2
    assert "differ in their CRS" in capsys.readouterr().err
