"""The table that every command reads."""

import pandas as pd
import pytest
from made_launches import summary, write_bench, write_run

from freshet_study.errors import BadInput
from freshet_study.timings import load
from freshet_study.timings.columns import samples


def test_studies_runs_and_benchmarks_come_into_one_table(tmp_path):
    write_run(tmp_path / "study/runs/a", summary(2.0, rank_grid=(1, 2)), {"solver::step": 1.5}, platform="gcc")
    write_run(tmp_path / "plain", summary(3.0))
    bench = write_bench(tmp_path / "bench", [{"seconds": 4.0}, {"seconds": 5.0}])
    found = load([tmp_path / "study", tmp_path / "plain", bench, tmp_path / "bench"])
    assert found.runs["seconds"].tolist() == [2, 3, 4, 5]
    assert found.runs["platform"].tolist() == ["gcc", "Chip", "Chip", "Chip"]
    assert found.runs.loc[0, ["bytes", "flops", "peak_memory_bytes"]].tolist() == [200, 400, 1000]
    assert found.timers[["name", "calls", "seconds"]].to_numpy().tolist() == [["solver::step", 20, 1.5]]


@pytest.mark.parametrize("change", [{"precision": "single"}, {"cells": (64, 32)}, {"steps": 11}, {"bed": 1}])
def test_different_problems_are_not_pooled(tmp_path, change):
    write_run(tmp_path / "a", summary())
    write_run(tmp_path / "b", summary(**change))
    with pytest.raises(BadInput, match="different problems or precisions"):
        samples(load([tmp_path]).runs)


def test_ranks_folders_and_implementations_do_not_make_another_problem(tmp_path):
    write_run(tmp_path / "a", summary(bed="/home/a/bed.tif"))
    write_run(tmp_path / "b", summary(bed="/scratch/bed.tif", rank_grid=(2, 2)))
    write_bench(tmp_path / "c", [{"variant": name} for name in ("heat2d", "heat2d_march", "heat3d")])
    assert load([tmp_path]).runs["problem"].factorize()[0].tolist() == [0, 0, 1, 1, 2]


def test_repetitions_within_a_launch_count_once_beside_other_launches(tmp_path):
    first = write_bench(tmp_path / "a", [{"seconds": seconds} for seconds in (1, 2, 9)])
    write_bench(tmp_path / "b", [{"seconds": 5}])
    assert samples(load([first]).runs).tolist() == [1, 2, 9]
    assert samples(load([tmp_path]).runs).tolist() == [2, 5]


def test_a_size_that_a_spreadsheet_gave_a_decimal_point_is_the_same_size(tmp_path):
    write_bench(tmp_path / "a", [{"size": 100.0}])
    assert load([tmp_path]).runs["problem"].tolist() == ["stencil heat2d 100 double"]


def test_what_failed_is_listed_and_left_out(tmp_path, capsys):
    write_run(tmp_path / "a", {"status": "failed", "error": "NaN"})
    (write_run(tmp_path / "b", summary(), repeat=1) / "exit_status").unlink()
    write_bench(tmp_path / "c", [{"seconds": 7}, {"size": 5, "seconds": None, "verified": "false"}])
    found = load([tmp_path])
    assert found.runs["seconds"].tolist() == [7]
    assert found.failures["reason"].tolist() == [
        "failed: NaN",
        "has not run to its end",
        "failed its check in stencil heat2d 5 double",
    ]
    assert "3 left out" in capsys.readouterr().err


def test_two_builds_under_one_name_are_pointed_out(tmp_path, capsys):
    for compiler in ("gcc", "clang"):
        write_bench(tmp_path / compiler, [{"compiler": compiler}])
    load([tmp_path])
    assert "differ in their compiler" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda table: table.drop(columns="precision"), "has no column 'precision'"),
        (lambda table: table.iloc[:0], "is an empty table"),
        (lambda table: table.assign(seconds="fast"), "text where a number belongs"),
        (lambda table: table.assign(seconds=-1), "not positive"),
        (lambda table: table.assign(kernel=""), "a row with no kernel"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(tmp_path, spoil, cause):
    path = write_bench(tmp_path / "bench", [{}])
    spoil(pd.read_csv(path)).to_csv(path, index=False)
    with pytest.raises(BadInput, match=f"{path.parent}.*{cause}"):
        load([path])


def test_a_folder_without_results_and_a_foreign_summary(tmp_path):
    with pytest.raises(BadInput, match="holds no summary.json or bench.csv"):
        load([tmp_path])
    write_run(tmp_path / "a", {"score": 1})
    with pytest.raises(BadInput, match="summary.json lacks 'loop_steps'"):
        load([tmp_path])
