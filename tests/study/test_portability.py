"""`freshet-study portability`, on made-up times."""

from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from analysis_tools import drawn, printed, records, write_times
from made_launches import summary, write_run
from made_rates import CEILINGS, write_bench

from freshet_study.portability import metrics
from freshet_study.portability.command import report_section
from freshet_study.timings import load

HEADER = "problem,application,platform,fom"


def scores(capsys, *arguments, prefix=""):
    return {
        (row["problem"], row["application"]): (row[f"{prefix}harmonic"], row[f"{prefix}arithmetic"])
        for row in records(capsys, "portability", *arguments)
    }


@pytest.fixture
def field(tmp_path):
    """Whole times, so that there are ties, with a sixth of the rows missing."""
    random = np.random.default_rng(1)
    rows = [
        (*names, int(random.integers(1, 12)), int(random.integers(1, 101)) / 100)
        for names in product("pqrstu", "abcde", "wxyz")
        if random.random() > 1 / 6
    ]
    return write_times(tmp_path / "field.csv", rows, f"{HEADER},arch_efficiency")


def test_the_scores_match_a_calculation_in_fractions(field, capsys):
    times = {tuple(row[:3]): row[3] for row in pd.read_csv(field).itertuples(index=False)}
    found = scores(capsys, field)
    assert set(found) == {key[:2] for key in times}
    for (problem, application), pair in found.items():
        platforms = {key[2] for key in times if key[0] == problem}
        efficiencies = [
            Fraction(min(time for key, time in times.items() if key[::2] == (problem, platform)), own)
            for platform in platforms
            if (own := times.get((problem, application, platform)))
        ]
        harmonic = len(platforms) / sum(1 / e for e in efficiencies) if len(efficiencies) == len(platforms) else 0
        assert pair == pytest.approx((float(harmonic), float(sum(efficiencies) / len(efficiencies))), abs=1e-14)
    assert 0 < sum(harmonic == 0 for harmonic, _ in found.values()) < len(found)


def test_the_scores_match_p3analysis(field, capsys):
    theirs = pytest.importorskip("p3analysis.metrics", reason="Intel's p3analysis is not installed")
    by_application, by_architecture = scores(capsys, field), scores(capsys, field, prefix="arch_")
    for problem, rows in pd.read_csv(field).groupby("problem"):
        efficiencies = theirs.application_efficiency(rows).assign(**{"arch eff": rows["arch_efficiency"]})
        means = efficiencies.groupby("application")["app eff"].mean()
        for application, row in theirs.pp(efficiencies).set_index("application").iterrows():
            assert by_application[problem, application] == pytest.approx((row["app pp"], means[application]), abs=1e-14)
            assert by_architecture[problem, application][0] == pytest.approx(row["arch pp"], abs=1e-14)


@pytest.mark.parametrize("gap", [[], [("p", "a", "z", "")], [("p", "a", "z", "N/A")]])
def test_an_unsupported_platform_zeroes_only_the_harmonic_mean(tmp_path, capsys, gap):
    rows = [("p", "a", "x", 2), ("p", "a", "y", 1), *(("p", "b", platform, 1) for platform in "xyz"), *gap]
    path = write_times(tmp_path / "t.csv", rows)
    assert scores(capsys, path) == {("p", "a"): (0, 0.75), ("p", "b"): (1, 1)}
    assert scores(capsys, path, "--platforms", "x", "y")["p", "a"] == pytest.approx((2 / 3, 0.75))
    assert records(capsys, "portability", path)[0]["supported"] == ["x", "y"]


def test_repeats_enter_by_their_median(tmp_path, capsys):
    path = write_times(tmp_path / "t.csv", [*(("p", "a", "x", t) for t in (1, 4, 90, "")), ("p", "b", "x", 2)])
    assert scores(capsys, path)["p", "a"] == (0.5, 0.5)


def test_precisions_and_sizes_are_kept_apart(tmp_path, capsys):
    rows = [("p", "a", "x", 1, "single", 8), ("p", "b", "x", 2, "double", 8), ("p", "a", "x", 9, "double", 16)]
    found = scores(capsys, write_times(tmp_path / "t.csv", rows, f"{HEADER},precision,size"))
    assert found == {("p single", "a"): (1, 1), ("p double 8", "b"): (1, 1), ("p double 16", "a"): (1, 1)}


def test_a_problem_that_a_platform_never_tried_is_pointed_out(tmp_path, capsys):
    path = write_times(tmp_path / "t.csv", [("p", "a", "x", 1), ("p", "a", "y", 1), ("q", "a", "x", 1)])
    assert "not measured on every platform" in printed(capsys, "portability", path)
    assert scores(capsys, path)["q", "a"] == (0, 1)
    assert scores(capsys, path, "--platforms", "x")["q", "a"] == (1, 1)


def heat(variant, seconds, **more):
    return {"kernel": "stencil", "variant": variant, "seconds": seconds, "bytes": 10e9, "flops": 1e9, **more}


def test_folders_give_both_kinds_of_efficiency(tmp_path, capsys):
    write_bench(tmp_path / "x", [*CEILINGS, heat("heat2d", 4), heat("heat2d_march", 2)], device="x")
    write_bench(tmp_path / "y", [*CEILINGS, heat("heat2d", 2), heat("heat2d_march", 8)], device="y")
    problem = "stencil heat2d 100 double"
    assert scores(capsys, tmp_path)[problem, "freshet heat2d"] == pytest.approx((2 / 3, 0.75))
    assert scores(capsys, tmp_path, prefix="arch_")[problem, "freshet heat2d"] == pytest.approx((1 / 3, 0.375))
    assert scores(capsys, tmp_path, "--merge-variants")[problem, "freshet"] == (1, 1)


def test_missing_ceilings_are_unknown_and_not_zero(tmp_path, capsys):
    write_bench(tmp_path / "x", [*CEILINGS, heat("heat2d", 4)], device="x")
    write_bench(tmp_path / "y", [heat("heat2d", 2)], device="y")
    assert scores(capsys, tmp_path, prefix="arch_")["stencil heat2d 100 double", "freshet heat2d"] == (None, None)


def test_more_ranks_do_not_win_the_contest(tmp_path, capsys):
    write_bench(tmp_path / "x", [heat("heat2d", 4), heat("heat2d", 1, ranks=4), heat("heat2d_march", 2)])
    assert scores(capsys, tmp_path)["stencil heat2d 100 double", "freshet heat2d"] == (0.5, 0.5)


def test_the_cascade_runs_from_best_to_worst():
    steps = metrics.cascade(pd.Series({"x": 0.5, "y": np.nan, "z": 1.0}))
    assert list(steps.index) == ["z", "x", "y"]
    assert list(steps["harmonic"]) == pytest.approx([1, 2 / 3, 0])


def test_sizes_add_a_figure(tmp_path):
    rows = [("p", "a", "x", 1, 8), ("p", "a", "x", 2, 16), ("p", "$b$", "y", 2, 16)]
    section = report_section(load([write_times(tmp_path / "t.csv", rows, f"{HEADER},size")]))
    assert drawn(section, tmp_path) == {"cascade", "portability_by_size"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty table"),
        (f"{HEADER}\n", "empty table"),
        ("problem,application,fom\np,a,1\n", "no column 'platform'"),
        ("problem,application,platform,time\np,a,x,1\n", "no column 'fom'"),
        (f"{HEADER}\np,a,x,1\np,b,x,0\n", "row 2 of the data (p, b, x): fom is '0'"),
        (f"{HEADER}\np,a,x,-1\n", "fom is '-1'"),
        (f"{HEADER}\np,a,x,inf\n", "fom is 'inf'"),
        (f"{HEADER}\np,a,x,3 ms\n", "fom is '3 ms'"),
        (f"{HEADER}\np,a,x,1,5\n", "one name for each column"),
        (f"{HEADER}\np,,x,1\n", "application is empty"),
        (f"{HEADER}\np,a,gpu,1\np,b,GPU,1\n", "Spell it one way"),
        (f"{HEADER}\np,a,x,\n", "has no time"),
        (f"{HEADER},arch_efficiency\np,a,x,1,55\n", "a fraction"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, capsys, text, cause):
    (path := tmp_path / "t.csv").write_text(text)
    message = printed(capsys, "portability", path, status=2)
    assert cause in message and str(path) in message


def test_the_interval_is_that_of_the_median_of_a_resample(tmp_path, capsys):
    """Of five times, the least is a resample's median with a chance of 5.8 %, and so is the greatest."""
    rows = [*(("p", "a", "x", t) for t in (2, 3, 4, 5, 8)), ("p", "a", "y", 1), ("p", "b", "x", 1), ("p", "b", "y", 1)]
    found = records(capsys, "portability", write_times(tmp_path / "t.csv", rows))[0]
    assert [found["harmonic_low"], found["harmonic"], found["harmonic_high"]] == pytest.approx([2 / 9, 2 / 5, 2 / 3])
    assert [found["arithmetic_low"], found["arithmetic_high"]] == pytest.approx([9 / 16, 3 / 4])


def test_a_default_that_differs_between_platforms_is_one_entrant(tmp_path, capsys):
    for platform, variant in (("x", "march"), ("y", "cell")):
        contents = summary()
        contents["case"]["tuning"], contents["knobs"]["variant"] = {}, variant
        write_run(tmp_path / platform, contents, platform=platform)
    assert [(name, pair) for (_, name), pair in scores(capsys, tmp_path).items()] == [("freshet default", (1, 1))]


def test_a_platform_with_nothing_but_failures_stays_in_the_set(tmp_path, capsys):
    write_run(tmp_path / "x", summary(), platform="x")
    (write_run(tmp_path / "y", summary(), platform="y") / "exit_status").write_text("1")
    assert list(scores(capsys, tmp_path).values()) == [(0, 1)]
