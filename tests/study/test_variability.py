"""`freshet-study variability`, on made-up traces of ranks that wait for each other."""

import numpy as np
import pandas as pd
import pytest
from analysis_tools import drawn, printed, table_of
from made_rates import write_bench

from freshet_study.timings import load
from freshet_study.variability import spread
from freshet_study.variability.command import report_section, section_of

STEPS, RANKS = 200, 16


def made_trace(seed=0, slowdown=1.0, noise=0.03, jitter=0.0):
    """Four ranks to a node. The network takes 0.2 of a step, and `jitter` more on average."""
    random = np.random.default_rng(seed)
    compute = random.lognormal(0, noise, (STEPS, RANKS)) * slowdown
    network = 0.2 + random.exponential(jitter, (STEPS, 1))
    waiting = compute.max(axis=1, keepdims=True) - compute
    step, rank = np.indices(compute.shape)
    columns = {"rank": rank, "step": step + 1, "seconds": compute + waiting + network, "compute_s": compute}
    columns |= {"halo_s": waiting / 2 + network, "reduction_s": waiting / 2, "output_s": 0 * compute}
    rows = pd.DataFrame({name: values.ravel() for name, values in columns.items()})
    return rows.assign(host="n" + (rows["rank"] // 4).astype(str))


def analyse(tmp_path, rows):
    rows.to_csv(tmp_path / "trace.csv", index=False)
    return section_of(None, [tmp_path / "trace.csv"])


def slowed(ranks, factor, steps=slice(None)):
    slowdown = np.ones((STEPS, RANKS))
    slowdown[steps, ranks] = factor
    return slowdown


def test_a_planted_straggler_is_found_and_the_network_is_not_blamed(tmp_path):
    section = analyse(tmp_path, made_trace(slowdown=slowed([5], 1.3)))
    found = table_of(section, "stragglers")
    assert list(found["who"]) == ["rank 5 on n1"]
    assert found["excess_%"].iloc[0] == pytest.approx(30, abs=1)
    time, variance = table_of(section, "causes").to_dict("records")
    assert time["network_%"] == pytest.approx(100 * 0.2 / 1.5, abs=0.2)
    assert variance["network_%"] == 0
    assert drawn(section, tmp_path) == {"trace"}


def test_a_slow_node_is_named(tmp_path):
    found = table_of(analyse(tmp_path, made_trace(slowdown=slowed([8, 9, 10, 11], 1.08))), "stragglers")
    assert sorted(found["who"]) == ["node n2", *sorted(f"rank {rank} on n2" for rank in range(8, 12))]


def test_a_rank_that_is_slow_now_and_then_is_found(tmp_path):
    rows = made_trace(slowdown=slowed([2], 2, slice(None, None, 10)))
    assert list(table_of(analyse(tmp_path, rows), "stragglers")["who"]) == ["rank 2 on n0"]


@pytest.mark.parametrize("seed", range(5))
def test_noise_and_one_hiccup_make_no_straggler(tmp_path, seed):
    assert table_of(analyse(tmp_path, made_trace(seed, slowed([2], 100, 50), noise=0.3)), "stragglers").empty


def test_a_noisy_network_is_blamed(tmp_path):
    variance = table_of(analyse(tmp_path, made_trace(noise=0.001, jitter=0.1)), "causes").iloc[1]
    assert variance["network_%"] == pytest.approx(100, abs=1)


def test_a_restart_on_fewer_ranks_and_a_torn_end_are_taken_as_they_are(tmp_path):
    made_trace().query("step <= 100 or rank < 8").to_csv(path := tmp_path / "trace.csv", index=False)
    path.write_bytes(path.read_bytes()[:-200])
    steps = table_of(section_of(None, [path]), "steps")
    assert steps[["ranks", "steps"]].to_numpy().tolist() == [[16, 98], [8, 97]]


def test_the_spread_between_launches(tmp_path):
    for launch, seconds in enumerate((9, 10, 11)):
        write_bench(tmp_path / str(launch), [{"kernel": "nbody"}], (seconds, seconds, 99))
    section = report_section(load([tmp_path]))
    assert list(table_of(section, "runs").loc[0, ["repeats", "median_s", "cv_%", "worst_%"]]) == pytest.approx(
        [3, 10, 10, 10]
    )
    assert drawn(section, tmp_path / "out") == {"runs"}


def test_the_variance_between_runs_is_divided():
    runs = pd.DataFrame({"run": list("abc"), "compute_s": [1, 4, 7], "halo_s": [1, 2, 3], "seconds": [2, 6, 10]})
    runs = runs.assign(reduction_s=0, output_s=0, problem="p", platform="x", application="a", variant="v")
    row = spread.between_runs(runs.assign(ranks=2, threads=1, settings="")).iloc[0]
    assert list(row[["computation_%", "mpi_%", "rest_%"]]) == pytest.approx([75, 25, 0])


def test_a_single_repeat_is_refused(tmp_path, capsys):
    folder = write_bench(tmp_path / "a", [{"kernel": "nbody"}])
    assert "single repeat" in printed(capsys, "variability", folder, status=2)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda rows: rows.drop(columns="halo_s"), "no column 'halo_s'"),
        (lambda rows: rows.iloc[:0], "empty table"),
        (lambda rows: rows.query("step < 4"), "too few steps"),
        (lambda rows: rows.assign(compute_s=-1), "trace.csv:2: compute_s is '-1'"),
        (lambda rows: pd.concat([rows, rows]), "one row for each step"),
    ],
)
def test_a_bad_trace_is_refused_with_its_cause(tmp_path, capsys, spoil, cause):
    spoil(made_trace()).to_csv(path := tmp_path / "trace.csv", index=False)
    assert cause in printed(capsys, "variability", path, status=2)


def test_on_one_host_the_time_in_mpi_is_the_nodes_own(tmp_path, capsys):
    causes = table_of(analyse(tmp_path, made_trace(noise=0.001, jitter=0.1).assign(host="alone")), "causes")
    assert causes["mpi_in_node_%"].iloc[1] == pytest.approx(100, abs=1)
    assert "network" not in printed(capsys, "variability", tmp_path / "trace.csv")
