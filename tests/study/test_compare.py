"""`freshet-study compare` and its statistics, on made-up times."""

from itertools import product

import numpy as np
import pytest
from analysis_tools import drawn, printed, records, table_of, write_times
from made_launches import summary, write_run
from made_rates import write_bench
from scipy import stats

from freshet_study import inference
from freshet_study.compare.code_size import lines_of_code
from freshet_study.compare.command import report_section
from freshet_study.timings import load

HEAT = {"kernel": "stencil", "variant": "heat2d"}
STEADY = 1 + np.arange(8) / 1000


def noisy(random, count=15):
    """Skewed, as times are, with a spread of 2 %."""
    return random.lognormal(0, 0.02, count)


def chance_limits(trials, rate):
    return stats.binom.interval(0.999, trials, rate)


def test_a_planted_change_of_5_percent_is_found_among_many_comparisons(tmp_path, capsys):
    random = np.random.default_rng(2)
    for side, planted in (("old", 1), ("new", 1.05)):
        rows = [(f"p{n}", "a", "x", t * (planted if n == 3 else 1)) for n in range(12) for t in noisy(random)]
        write_times(tmp_path / side, rows)
    found = records(capsys, "compare", tmp_path / "old", tmp_path / "new")
    assert [row["verdict"] for row in found] == ["slower" if n == 3 else "no clear difference" for n in range(12)]
    assert 1 < found[3]["low"] < 1.05 < found[3]["high"]


def test_5_percent_is_found_nearly_always():
    random = np.random.default_rng(3)
    found = sum(inference.rank_test(1.05 * noisy(random), noisy(random)).p <= 0.05 for _ in range(200))
    assert found >= 198


@pytest.mark.parametrize("correct", [inference.holm, inference.benjamini_hochberg])
@pytest.mark.parametrize("comparisons", [1, 4])
def test_no_change_raises_about_5_percent_of_false_alarms(correct, comparisons):
    random, trials = np.random.default_rng(4), 600
    alarms = sum(
        correct([inference.rank_test(noisy(random), noisy(random)).p for _ in range(comparisons)]).min() <= 0.05
        for _ in range(trials)
    )
    low, high = chance_limits(trials, 0.05)
    assert low <= alarms <= high


def test_the_interval_covers_the_true_ratio():
    random, trials = np.random.default_rng(5), 100
    intervals = [inference.ratio_interval(1.05 * noisy(random), noisy(random), 0.95) for _ in range(trials)]
    assert sum(low < 1.05 < high for low, high in intervals) >= chance_limits(trials, 0.95)[0]
    assert np.median([high - low for low, high in intervals]) < 0.05


def test_corrections_match_a_worked_example():
    assert inference.holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])
    assert inference.benjamini_hochberg([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.16 / 3, 0.04, 0.16 / 3, 0.5])


def test_ties_count_for_neither_side():
    assert inference.rank_test(np.array([2.0, 3, 3]), np.array([1.0, 3])).delta == pytest.approx((3 - 1) / 6)
    assert inference.rank_test(np.ones(9), np.ones(9)) == inference.RankTest(p=1, delta=0)
    assert inference.rank_test(np.full(3, 2.0), np.ones(3)).p == 0.1


@pytest.mark.parametrize(
    ("factor", "options", "status"),
    [(1, [], 0), (0.9, [], 0), (1.05, [], 1), (1.05, ["--tolerance", 8], 0), (1.1, ["--tolerance", 8], 1)],
)
def test_a_regression_fails_the_job(tmp_path, capsys, factor, options, status):
    folders = write_bench(tmp_path / "a", [HEAT], STEADY), write_bench(tmp_path / "b", [HEAT], factor * STEADY)
    text = printed(capsys, "compare", *folders, "--fail-on-regression", *options, status=status)
    assert (f"takes {factor:.3f} times as long" in text) == bool(status)


def test_a_job_does_not_pass_on_too_few_repeats(tmp_path, capsys):
    folders = write_bench(tmp_path / "a", [HEAT], STEADY[:3]), write_bench(tmp_path / "b", [HEAT], 2 * STEADY[:3])
    assert records(capsys, "compare", *folders)[0]["verdict"] == "too few repeats"
    assert "at least 4 times" in printed(capsys, "compare", *folders, "--fail-on-regression", status=2)


def test_a_job_does_not_pass_on_a_wrong_result(tmp_path, capsys):
    rows = [HEAT, HEAT | {"variant": "filter"}]
    old = write_bench(tmp_path / "a", rows, STEADY)
    new = write_bench(tmp_path / "b", [rows[0], rows[1] | {"verified": "false"}], STEADY, verified="true")
    assert "failed its check" in printed(capsys, "compare", old, new, "--fail-on-regression", status=1)


def test_launches_are_the_repeats_where_there_are_several(tmp_path, capsys):
    for side in "ab":
        for launch in range(4):
            write_bench(tmp_path / side / str(launch), [HEAT], STEADY + launch)
    assert records(capsys, "compare", tmp_path / "a", tmp_path / "b")[0]["repeats"] == "4, 4"


def test_machines_are_compared_variant_by_variant(tmp_path, capsys):
    rows = [HEAT | {"seconds": t} for t in STEADY] + [
        HEAT | {"variant": "heat2d_march", "seconds": 2 * t} for t in STEADY
    ]
    folders = write_bench(tmp_path / "a", rows, device="x"), write_bench(tmp_path / "b", rows, device="y", threads=8)
    found = records(capsys, "compare", *folders)
    assert [(row["case"], row["ratio"]) for row in found] == [("heat2d", 1), ("heat2d_march", 1)]
    assert found[0]["candidate"].endswith("(y, threads=8)")


def test_the_solver_grows_by_the_time_of_a_step(tmp_path):
    for platform, (side, steps), repeat in product("ab", [(64, 1000), (256, 100)], (1, 2)):
        contents = summary(seconds=1e-6 * side**2 * steps, cells=(side, side), steps=steps)
        write_run(tmp_path / f"{platform}{side}-{repeat}", contents, platform=platform)
    assert list(table_of(report_section(load([tmp_path])), "costs")["growth"]) == pytest.approx([1] * 4)


def test_a_peer_meets_the_fastest_variant_with_growth_memory_and_lines_beside_it(tmp_path):
    for size in (100, 200):
        times = STEADY * size**2
        write_bench(tmp_path / f"plain{size}", [HEAT], 3 * times, size=size)
        write_bench(tmp_path / f"march{size}", [HEAT | {"variant": "heat2d_march"}], times, size=size)
        peer = {"application": "numba", "source_lines": 40, "peak_memory_bytes": 5e6}
        write_bench(tmp_path / f"peer{size}", [HEAT], times * size / 50, size=size, **peer)
    section = report_section(load([tmp_path]))
    peers = table_of(section, "comparison").query("candidate == 'numba'")
    assert list(peers["baseline"]) == ["freshet (heat2d_march)"] * 2
    assert list(peers["ratio"]) == pytest.approx([2, 4])
    costs = table_of(section, "costs").groupby("side").first()
    assert list(costs.loc[["freshet", "numba"], "growth"]) == pytest.approx([2, 3])
    assert list(costs.loc["numba", ["memory_mb", "lines"]]) == [5, "40"]
    assert drawn(section, tmp_path / "out") == {"ratios", "growth"}


def test_lines_of_code_leave_out_comments(tmp_path, capsys):
    (source := tmp_path / "k.cpp").write_text('// a\nint a; /* b\n c */\n\nauto s = "/*";\nint d; // */\n')
    assert lines_of_code(source) == 3
    folder = write_bench(tmp_path / "a", [HEAT, HEAT | {"application": "jax"}], STEADY)
    text = printed(capsys, "compare", folder, "--source", f"freshet={source}", f"freshet={source}")
    assert any(line.split()[-3:] == ["freshet", "1", "6"] for line in text.splitlines())


@pytest.mark.parametrize(
    ("times", "changes", "cause"),
    [
        (STEADY, {"precision": "single"}, "Different problems or precisions"),
        (STEADY, {"size": 7}, "Different problems or precisions"),
        ([1], {}, "single repeat"),
        ([1, 0], {}, "not positive"),
    ],
)
def test_what_cannot_be_compared_is_refused(tmp_path, capsys, times, changes, cause):
    folders = write_bench(tmp_path / "a", [HEAT], STEADY), write_bench(tmp_path / "b", [HEAT], times, **changes)
    assert cause in printed(capsys, "compare", *folders, status=2)


def test_one_configuration_has_nothing_to_compare(tmp_path, capsys):
    assert "nothing to compare" in printed(capsys, "compare", write_bench(tmp_path / "a", [HEAT], STEADY), status=2)
