"""Speed-ups and their intervals, on made-up times with known answers."""

import numpy as np
import pandas as pd
import pytest
from made_launches import summary, write_bench, write_run
from scipy import stats

from freshet_study.scale.findings import report_section
from freshet_study.scale.speed_up import parts_of_runs, ratio, typical, whole_runs
from freshet_study.timings import load


def test_intervals_hold_the_truth_95_times_in_100():
    random, trials = np.random.default_rng(1), 600
    hits = np.zeros(2)
    for _ in range(trials):
        slow, fast = pd.Series(3 * random.lognormal(0, 0.1, 5)), pd.Series(random.lognormal(0, 0.2, 4))
        hits += [estimate.low < 3 < estimate.high for estimate in (typical(slow), ratio(slow, fast))]
    least, most = stats.binom.interval(0.99, trials, 0.95)
    assert all(least <= count <= most for count in hits)


def test_strong_scaling_is_split_by_phase_and_kernel(tmp_path):
    for ranks in (2, 8):
        for repeat, noise in enumerate((1 / 1.1, 1, 1.1)):
            phases = {"compute_s": 16 / ranks, "halo_s": 0.5, "reduction_s": ranks / 8, "output_s": 1.25}
            phases = {name: seconds * noise for name, seconds in phases.items()}
            contents = summary(sum(phases.values()), rank_grid=(1, ranks), phases=phases)
            timers = {"solver::step": 12 / ranks, "solver::boundary": 0.4, "solver::set_up": 99}
            write_run(tmp_path / f"{ranks}-{repeat}", contents, timers, experiment="e", scaling="strong")
    found = load([tmp_path])
    base, wide = whole_runs(found.runs).itertuples()
    assert (base.seconds, base.speed_up, base.efficiency) == pytest.approx((10, 1, 1))
    assert (wide.speed_up, wide.efficiency) == pytest.approx((10 / 4.75, 10 / 4.75 / 4))
    assert wide.speed_up_high / wide.speed_up == pytest.approx(1.1 ** (2.776445 * (2 / 3) ** 0.5))  # t, 4 degrees
    parts = parts_of_runs(found).query("ranks == 8").set_index("part")
    assert parts["speed_up"].to_dict() == pytest.approx(
        {"compute": 4, "halo": 1, "reduction": 0.25, "output": 1, "solver::step": 4, "solver::boundary": 1}
    )
    assert parts.loc["output", "share"] == pytest.approx(1.25 / 4.75)


def test_weak_scaling_counts_the_work_and_keeps_precisions_apart(tmp_path):
    for precision, slowdown in (("double", 1.25), ("single", 2)):
        for ranks, seconds in ((1, 1), (4, slowdown)):
            contents = summary(seconds, cells=(64, 64 * ranks), rank_grid=(1, ranks), precision=precision)
            write_run(tmp_path / f"{precision}{ranks}", contents, experiment="e", scaling="weak")
    for ranks, seconds in ((1, 1), (4, 5)):  # The work of all pairs grows as the square.
        row = {"kernel": "nbody", "size": 10 * ranks, "ranks": ranks, "seconds": seconds, "flops": ranks**2}
        write_bench(tmp_path / f"z{ranks}", [row], experiment="n", scaling="weak")
    assert whole_runs(load([tmp_path]).runs)["efficiency"].tolist() == pytest.approx([1, 0.8, 1, 0.5, 1, 0.8])
    assert any("single repeat" in part for part in report_section(load([tmp_path])).parts if isinstance(part, str))


def test_strong_scaling_gives_no_speed_up_between_different_problems(tmp_path):
    for ranks in (1, 2):
        write_run(tmp_path / str(ranks), summary(rank_grid=(1, ranks), steps=ranks), experiment="e", scaling="strong")
    assert whole_runs(load([tmp_path]).runs)["speed_up"].isna().tolist() == [True, True]


@pytest.mark.parametrize(("scaling", "efficiency"), [("strong", 0.8), ("weak", 0.625)])
def test_threads_scale_as_ranks_do(tmp_path, scaling, efficiency):
    for threads, seconds in ((1, 1), (4, 1 / 3.2 if scaling == "strong" else 1.6)):
        contents = summary(seconds, cells=(64, 64 * (threads if scaling == "weak" else 1)))
        contents["provenance"]["placements"][0]["threads"] = threads
        write_run(tmp_path / str(threads), contents, experiment="e", scaling=scaling)
    assert whole_runs(load([tmp_path]).runs)["efficiency"].tolist() == pytest.approx([1, efficiency])
    assert report_section(load([tmp_path])).parts[3].draw().axes[0].get_xlabel() == "threads"
