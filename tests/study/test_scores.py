"""Scores against gauges and flood marks, for one run and for a calibration. The expected values are worked out here."""

import json

import numpy as np
import pandas as pd
import pytest
from made_results import change_fields, write_fields, write_series

from freshet_study import scores
from freshet_study.cli import main
from freshet_study.comparison import compare
from freshet_study.errors import BadInput
from freshet_study.results import Results
from freshet_study.scale import command

SCORES = ["scored", "left_out", "mean_error_m", "rmse_m", "nash_sutcliffe"]


@pytest.fixture
def run(tmp_path):
    """Its gauges rise evenly from 5 to 6 m in 20 s. Its maps have a peak level of 1 m."""
    write_series(tmp_path, gauges=["a", "b"], start="2024-02-01T06:00+01:00")
    write_fields(tmp_path, np.array([[0, 0.5], [2, np.nan]]))
    return tmp_path


def scored(run, text, quantity="level"):
    (run / "measured.csv").write_text(text, encoding="utf-8")
    return scores.section_of(compare(Results(run), run / "measured.csv", quantity)).parts[0].rows.set_index("name")


def test_gauges_are_scored_and_gaps_are_counted(run, capsys):
    (run / "measured.csv").write_text("time_s,a,b,c\n0,5.1,4,1\n5,,,1\n15,5.55,6,1\n99,7,NA,1\n")
    assert main(["plot", str(run), "--measured", str(run / "measured.csv")]) == 0
    table = pd.read_csv(run / "plots/scores.csv", index_col="name")
    # The errors are -0.1 and 0.2 at a, and 1 and -0.25 at b. The measurements lie 0.225 and 1 from their means.
    expected = [
        [2, 2, 0.05, (0.05 / 2) ** 0.5, 1 - 0.05 / 0.10125],
        [2, 2, 0.375, (1.0625 / 2) ** 0.5, 1 - 1.0625 / 2],
        [4, 4, 0.2125, (1.1125 / 4) ** 0.5, 1 - 1.1125 / 2.10125],
    ]
    np.testing.assert_allclose(table.loc[["a", "b", "overall"], SCORES], expected)
    assert table.loc["overall", "note"] == "3 missing; 1 outside the run's time"
    assert "no such gauges: c." in capsys.readouterr().out


@pytest.mark.parametrize(
    "text",
    [
        "date,a\n2024-02-01T06:00:05,5\n2024-02-01T05:00:15Z,5.5\n",
        "\ufeffDate;Gauge;Level (m)\r\n2024-02-01 06:00:05;a;5\r\n2024-02-01 07:00:15+02:00;a;5,5\r\n",
        "date,time,a_m\n2024-02-01,6:00:05,5\n2024-02-01,06:00:15,5.5\n",
        "time_s,gauge,level_m,date\n5,a,5,2024-02-01T06:00:05\n15,a,5.5,2024-02-01T06:00:15\n",
        "A (m),Time (s)\n5,5.0E+00\n5.5,150.0E-01\n",
    ],
)
def test_times_may_be_dates_or_seconds(run, text):
    assert scored(run, text).loc["a", SCORES].tolist() == pytest.approx([2, 0, 0.25, 0.25, 0])


def test_marks_that_cannot_be_scored_say_why(run):
    marks = "=a,1001,5001,0.9\nb,1003,5001,1.3\nc,1001,5003,2\nd,1003,5003,2\ne,999,5001,2\nf,1001,5001,\n"
    (run / "marks.csv").write_text("id,x_m,y_m,observed_level_m,other_model_level_m\n" + marks)
    assert main(["plot", str(run), "--measured", str(run / "marks.csv")]) == 0
    table = pd.read_csv(run / "plots/scores.csv", index_col="name")
    assert table.loc["overall", SCORES].tolist() == pytest.approx([2, 4, -0.1, 0.05**0.5, 1 - 0.1 / 0.08])
    assert table.loc["c":"f", "note"].tolist() == ["1 dry", "1 on an inactive cell", "1 off the grid", "1 missing"]
    assert table.loc["'=a", "computed_m"] == 1
    assert (run / "plots/marks.png").exists()


@pytest.mark.parametrize("absent", ["max_level", "max_depth", "bed"])
def test_marks_take_the_peak_from_any_two_variables(run, absent):
    change_fields(run, max_level=np.array([[1, 1], [np.nan, np.nan]]))
    change_fields(run, **{absent: None})
    assert scored(run, "X;Y;Peak depth (m)\n1003;5001;0,2\n").loc["1", "computed_m"] == 0.5
    assert scored(run, "x,y,peak\n1003,5001,0.2\n").loc["1", "computed_m"] == 1


def test_marks_at_gauges_fall_back_on_their_rows(run):
    assert scored(run, "gauge,level_m\na,2\nz,2\n")["note"].tolist() == ["", "1 not a gauge", "1 not a gauge"]
    assert scored(run, "gauge,level_m\na,2\n").loc["a", "computed_m"] == 1
    (run / "fields.h5").unlink()
    assert scored(run, "gauge,level_m\na,2\n").loc["a", "computed_m"] == 6


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("date,a\n2024-02-01,5\n", "the case has no start"),
        ("date,a\n01/02/2024,5\n", "not an ISO date"),
        ("date,a\n45323.25,5\n", "not an ISO date"),
        ("time (h),a\n1,5\n", "not in seconds"),
        ("when,gauge,level_m\n1,a,5\n2,a,6\n", "several rows for 'a'"),
        ("x_m,y_m,level_ft\n1,1,5\n", "no column 'level_m'"),
        ("x_m,y_m,level_m,peak_level_m\n1,1,5,5\n", "Keep one"),
        ("x_m,y_m,level_m\n1,1,5\n", "no map of the peak level"),
    ],
)
def test_what_cannot_be_scored_is_refused(tmp_path, text, words):
    write_series(tmp_path, gauges=["a"])
    with pytest.raises(BadInput, match=words):
        scored(tmp_path, text)


def test_a_calibration_ranks_a_sweep_without_mpirun(freshet, tmp_path, monkeypatch):
    (tmp_path / "mpirun").write_text("#!/bin/sh\nexit 9\n")
    (tmp_path / "mpirun").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setattr(command, "save", lambda *_: None)
    lake = {"domain": {"bed": {"formula": "x"}, "cells": [4, 2], "cell_size": 1}, "time": {"steps": 2}}
    (tmp_path / "lake.yaml").write_text(json.dumps(lake))
    (tmp_path / "marks.csv").write_text("x_m,y_m,peak\n0.5,0.5,1\n2.5,0.5,3\n")
    experiment = "{case: lake.yaml, sweep: {initial.level: [1, 2, 4]}, measured: marks.csv, measured_as: level}"
    (tmp_path / "study.yaml").write_text(f"repeats: 2\nexperiments: {{lake: {experiment}}}")
    scale = ["scale", str(tmp_path / "study.yaml"), "--out", str(tmp_path / "out"), "--program", str(freshet.path)]
    assert main(scale) == 0
    table = pd.read_csv(tmp_path / "out/calibration.csv")
    # The upper mark stays dry below a level of 2.5 m, which is its ground.
    assert table["settings"].tolist() == [f"initial.level={level}" for level in (1, 2, 4)]
    np.testing.assert_allclose(table["rmse_with_dry_m"] ** 2, [0.125, 0.625, 5])
    np.testing.assert_allclose(table[["left_out", "rmse_m"]], [[1, 0], [1, 1], [0, 5**0.5]], atol=1e-12)

    (tmp_path / "marks.csv").write_text("x_m,y_m,peak\n0.5,0.5,2\n2.5,0.5,7\n")
    assert main([*scale, "--collect"]) == 0
    table = pd.read_csv(tmp_path / "out/calibration.csv")
    assert table["settings"].tolist() == [f"initial.level={level}" for level in (4, 2, 1)]
