"""The model, on a made-up GPU cluster whose costs are known. It hides its halos' transfer, as the model does not."""

import math

import numpy as np
import pandas as pd
import pytest
from made_launches import summary, write_bench, write_run

from freshet_study.cli import main
from freshet_study.predict.command import forecasts
from freshet_study.predict.evidence import evidence_in
from freshet_study.predict.model import TERMS, Grid, Model, Scheme
from freshet_study.timings import load

RATE, LAUNCH, LATENCY, BANDWIDTH, ROUND = 20e9, 25e-6, 12e-6, 20e9, 2.5e-6


def true_step(side, across, up):
    columns, rows = side / across, side / up
    compute = columns * rows / RATE
    if across * up == 1:
        return LAUNCH + compute
    transfer = 24 * (min(across - 1, 2) * rows + min(up - 1, 2) * columns) / BANDWIDTH
    return LAUNCH + max(compute, transfer) + LATENCY + ROUND * math.log2(across * up)


def measure(folder, rank_grids, sides=(512, 1024, 4096, 8192), benchmarks=True):
    random = np.random.default_rng(0)

    def noisy(seconds):
        return seconds * random.lognormal(0, 0.03)

    for side in sides:
        for grid in rank_grids:
            for repeat in range(3):
                contents = summary(noisy(10 * true_step(side, *grid)), (side, side), grid)
                write_run(folder / f"{side}-{grid}-{repeat}", contents)
    if benchmarks:
        rows = [
            {"kernel": "halo", "variant": "direct", "size": size, "ranks": 8, "bytes": 16 * size * 8}
            | {"seconds": noisy(LATENCY + 16 * size / BANDWIDTH)}
            for size in (1, 256, 65536, 1048576)
        ]
        rows += [{"kernel": "allreduce", "variant": "host", "size": 1, "ranks": 8, "seconds": noisy(3 * ROUND)}]
        write_bench(folder / "network", rows)
    return folder


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    return measure(tmp_path_factory.mktemp("cluster"), [(1, 1), (1, 2), (2, 4)])


@pytest.fixture(scope="module")
def evidence(measured):
    (evidence,) = evidence_in(load([measured]).runs)
    return evidence


def test_the_machine_s_figures_are_recovered(evidence):
    prices = evidence.model().prices
    found = [1 / prices["cell"], prices["launch"], prices["latency"], 1 / prices["byte"], prices["reduction"]]
    assert found == pytest.approx([RATE, LAUNCH, LATENCY, BANDWIDTH, ROUND], rel=0.1)  # Three times the noise.


@pytest.mark.parametrize("side", [2048, 16384, 65536])
def test_forecasts_for_unseen_sizes_and_up_to_4096_ranks_are_within_15_percent(evidence, side):
    table = forecasts(evidence.model(), Grid(side, side), [4, 32, 256, 1000, 4096])
    truth = [true_step(side, *map(int, grid.split("x"))) for grid in table["best_rank_grid"]]
    assert table["forecast_step_s"].tolist() == pytest.approx(truth, rel=0.15)


def test_the_check_does_not_see_what_it_forecasts(evidence):
    assert evidence.check()["error_percent"].abs().max() < 15
    for unseen, column, value in (("size", "cells", Grid(4096, 4096)), ("ranks", "ranks", 2)):
        chosen = evidence.steps[column] == value
        slowed = evidence.steps.assign(seconds=evidence.steps["seconds"].mask(chosen, 9.0))
        before, after = (
            type(evidence)("", evidence.scheme, steps, evidence.network).check().query(f"unseen == '{unseen}'")
            for steps in (evidence.steps, slowed)
        )
        changed = after["measured_s"] == 9
        assert changed.sum() == chosen.sum()
        assert after["forecast_s"][changed].tolist() == before["forecast_s"][changed].tolist()


def test_the_best_rank_grid_has_the_shortest_halo():
    model = Model(Scheme(8, 1), dict.fromkeys(TERMS, 1e-9))
    assert model.best_rank_grid(Grid(4096, 4096), 64) == (8, 8)
    assert model.best_rank_grid(Grid(16384, 1024), 64) == (32, 2)
    assert model.best_rank_grid(Grid(4, 4), 7) is None


def test_the_command_marks_forecasts_and_finds_the_end_of_scaling(measured, tmp_path, capsys):
    assert main(["predict", str(measured), "--size", "10000", "--out", str(tmp_path)]) == 0
    assert "Forecast: efficiency falls below 50% at " in capsys.readouterr().out
    table = pd.read_csv(tmp_path / "predict_1_10000x10000.csv")
    assert table["forecast_step_s"].notna().all() and table["measured_step_s"].isna().all()
    assert (tmp_path / "predict_1_10000x10000.png").exists()


def test_the_solver_s_own_runs_can_stand_in_for_the_benchmarks(tmp_path):
    measure(tmp_path, [(1, 1), (1, 2), (4, 4)], benchmarks=False)
    (evidence,) = evidence_in(load([tmp_path]).runs)
    assert evidence.model().step_seconds(Grid(16384, 16384), Grid(8, 16)) == pytest.approx(
        true_step(16384, 8, 16), 0.15
    )


def test_a_network_that_was_never_measured_is_not_forecast(tmp_path, capsys):
    assert main(["predict", str(measure(tmp_path, [(1, 1)], benchmarks=False))]) == 0
    said = capsys.readouterr().out
    assert "Nothing here measures the network" in said
    assert "64x64" not in said


def test_other_cases_and_precisions_do_not_make_up_for_too_few_sizes(tmp_path, capsys):
    measure(tmp_path, [(1, 1)], sides=(512, 1024))
    write_run(tmp_path / "single", summary(precision="single"))
    write_run(tmp_path / "other", summary(bed=3))
    assert main(["predict", str(tmp_path)]) == 2
    assert "3 sizes or more" in capsys.readouterr().err


@pytest.mark.parametrize("listed", [[1, 4096], [2, 100, 1000]])
def test_the_end_of_scaling_does_not_depend_on_the_rank_counts_that_are_listed(measured, evidence, capsys, listed):
    model, cells = evidence.model(), Grid(10000, 10000)
    steps = {n: model.step_seconds(cells, model.best_rank_grid(cells, n)) for n in range(1, 1001)}
    end = 1 + max(n for n, seconds in steps.items() if steps[1] / seconds / n >= 0.5)
    assert end not in (64, 100, 128) and 64 < end < 128
    assert main(["predict", str(measured), "--size", "10000", "--ranks", *map(str, listed)]) == 0
    assert f"falls below 50% at {end} ranks" in capsys.readouterr().out
