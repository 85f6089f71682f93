"""`freshet-study plot`: which pictures it makes of which results, and what it refuses."""

import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from made_results import change_fields, valley, write_fields, write_series
from PIL import Image

from freshet_study.cli import main

MAPS = {"depth.png", "max_depth.png", "max_speed.png", "arrival_time.png", "animation.gif"}

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def plot(folder, *options):
    assert main(["plot", str(folder), *map(str, options)]) == 0
    return {path.name for path in (folder / "plots").glob("*")}


def refusal(capsys, *arguments):
    assert main(["plot", *map(str, arguments)]) == 2
    return capsys.readouterr().err


def test_the_installed_command_draws_a_real_run(freshet, tmp_path):
    case = Path(__file__).parents[2] / "inputs/valley.yaml"
    freshet("run", case, "--out", tmp_path, "--set", "time.end=100")
    subprocess.run([freshet.path.with_name("freshet-study"), "plot", tmp_path], check=True)
    assert {path.name for path in (tmp_path / "plots").iterdir()} == MAPS | {
        f"{name}.png" for name in ("gauges", "lines", "boundaries", "budget")
    }
    with Image.open(tmp_path / "plots/animation.gif") as animation:
        assert animation.n_frames == 3


@pytest.mark.parametrize(
    ("bed", "level"),
    [
        pytest.param(valley(40, 1).T, 1, id="one row"),
        pytest.param(valley(40, 1), 1, id="one column"),
        pytest.param(valley(1, 1), 1, id="one cell"),
        pytest.param(valley(2, 600), 1, id="strip"),
        pytest.param(np.zeros((8, 8)), -1, id="level and dry"),
        pytest.param(np.where(np.eye(12), np.nan, valley(12, 12)), 1, id="no-data"),
    ],
)
def test_odd_grids_are_drawn(tmp_path, bed, level):
    write_fields(tmp_path, bed, level)
    assert plot(tmp_path) == MAPS


def test_one_frame_makes_no_animation(tmp_path):
    write_fields(tmp_path, valley(8, 8), times=[0.0])
    assert plot(tmp_path) == MAPS - {"animation.gif"}


@pytest.mark.parametrize(
    ("kept", "pictures"),
    [
        ("depth", {"depth.png", "animation.gif"}),
        ("max_speed", {"max_speed.png"}),
        ("dye", {"tracer_dye.png"}),
        ("step_limit", {"step_limit.png"}),
    ],
)
def test_what_the_file_has_is_drawn_and_the_rest_is_named(tmp_path, capsys, kept, pictures):
    write_fields(tmp_path, valley(8, 8))
    with h5py.File(tmp_path / "fields.h5", "a") as file:
        file["dye"] = file["depth"]
        file["step_limit"] = file["arrival_time"][()] + 0.5
        for name in set(file) - {"x", "y", "time", kept}:
            del file[name]
    assert plot(tmp_path) == pictures
    remarks = capsys.readouterr().err
    assert "no bed" in remarks
    assert "no max_depth" in remarks
    assert f"no {kept}" not in remarks


def test_series_are_drawn_without_fields(tmp_path, capsys):
    write_series(tmp_path, gauges=["007", "NA", "a$_$b"], lines=["weir"])
    assert plot(tmp_path) == {"gauges.png", "lines.png", "budget.png"}
    assert "no maps" in capsys.readouterr().err


def test_a_killed_run_is_drawn(tmp_path):
    write_series(tmp_path)
    (tmp_path / "summary.json").unlink()
    with (tmp_path / "budget.csv").open("a") as budget:
        budget.write("30,1e")
    assert plot(tmp_path) == {"budget.png"}


def test_out_names_the_folder(tmp_path):
    write_series(tmp_path)
    assert plot(tmp_path, "--out", tmp_path / "else/where") == set()
    assert (tmp_path / "else/where/budget.png").exists()


def test_a_folder_without_results_is_refused(tmp_path, capsys):
    assert "is not a folder" in refusal(capsys, tmp_path / "missing")
    assert "holds no results" in refusal(capsys, tmp_path)


@pytest.mark.parametrize("name", ["fields.h5", "summary.json", "gauges.csv", "budget.csv"])
def test_a_damaged_file_is_named(tmp_path, capsys, name):
    write_series(tmp_path)
    write_fields(tmp_path, valley(8, 8))
    (tmp_path / name).write_text("not\nwhat it should be\n")
    assert name in refusal(capsys, tmp_path)
    assert not (tmp_path / "plots").exists()


def test_an_unwritable_folder_is_refused(tmp_path, capsys):
    write_series(tmp_path)
    assert "--out" in refusal(capsys, tmp_path, "--out", tmp_path / "budget.csv/plots")


@pytest.mark.parametrize(
    ("gauges", "table", "words"),
    [
        ([], "time_s,a\n0,1\n", "has no gauges"),
        (["a"], None, "cannot read"),
        (["a"], "", "has no rows"),
        (["a"], "time_s,b_m\n0,1\n", "none of the run's gauges (a)"),
        (["a"], "time_s,a_m\n0,high\n", "'high'"),
        (["a"], "time_s\ta\n1,800\t1\n", "'1,800' may have decimals or thousands"),
        (["a"], "time_s;a\n1.800;0,5\n", "'1.800' may have decimals or thousands"),
        (["a"], "time_s,gauge,height\n0,a,1\n", "no column 'level_m'"),
    ],
)
def test_bad_measurements_are_refused(tmp_path, capsys, gauges, table, words):
    write_series(tmp_path, gauges)
    if table is not None:
        (tmp_path / "measured.csv").write_text(table)
    assert words in refusal(capsys, tmp_path, "--measured", tmp_path / "measured.csv")


@pytest.mark.parametrize("bed", [valley(8, 8), valley(1, 8), np.full((8, 8), 2.0)], ids=["map", "profile", "dry"])
def test_all_that_a_flood_study_writes_is_drawn(tmp_path, bed):
    write_fields(tmp_path, bed)
    where_wet = np.where(bed < 1, 1, np.nan)
    maps = {"max_level": where_wet, "max_hazard": 1.0 * (bed < 1), "peak_time": where_wet, "duration": 9.0 * (bed < 1)}
    change_fields(tmp_path, bed=None, max_depth=None, depth=None, max_speed=None, arrival_time=None, **maps)
    write_series(tmp_path, ["a"], ["b"], ["sea"], ["pipe"], start="2024-02-01T06:00+01:00")
    series = ("gauges", "lines", "boundaries", "structures", "budget")
    assert plot(tmp_path) == {f"{name}.png" for name in (*maps, *series)}
