"""Wrong results, and rows that would pass for repeats."""

import pytest
from analysis_tools import printed
from made_launches import summary, write_run

from freshet_study.timings import load


def write(folder, state_hash="a", host="node1", device="Chip", knobs=None, **provenance):
    contents = summary() | {"state_hash": state_hash}
    contents["provenance"] = {"placements": [{"host": host, "threads": 1, "device": device}], **provenance}
    contents["knobs"]["kernels"]["step"] |= knobs or {}
    return write_run(folder, contents, **({"platform": "slurm", "experiment": "e"} if "runs" in folder.parts else {}))


def test_the_majority_is_right_and_the_rest_is_said_first(tmp_path, capsys):
    for n, state_hash in enumerate("aab"):
        write(tmp_path / str(n), state_hash, device=f"chip {n}")
    assert load([tmp_path]).runs["check"].tolist() == ["a", "a"]
    assert printed(capsys, "portability", tmp_path, "--platforms", "chip 1", "chip 2").startswith("WRONG RESULTS: 1")


def test_a_tie_is_flagged_and_kept(tmp_path):
    for n, state_hash in enumerate("ab"):
        write(tmp_path / str(n), state_hash)
    found = load([tmp_path])
    assert len(found.runs) == 2 and "a tie" in found.alerts[0]


@pytest.mark.parametrize(("change", "alerts"), [({"version": "2"}, 0), ({"commit": "def"}, 1)])
def test_another_version_is_neither_outvoted_nor_pooled(tmp_path, change, alerts):
    for n, state_hash in enumerate("aab"):
        write(tmp_path / str(n), state_hash, **{"version": "1", "commit": "abc"} | (change if n == 2 else {}))
    found = load([tmp_path])
    assert found.runs["settings"].factorize()[0].tolist() == [0, 0, 1]
    assert len(found.alerts) == alerts


def test_a_restart_is_another_problem_than_the_start(tmp_path):
    write_run(tmp_path / "a", summary() | {"steps": 10})
    write_run(tmp_path / "b", summary() | {"steps": 20, "state_hash": "other"})
    found = load([tmp_path])
    assert found.runs["problem"].nunique() == 2 and not found.alerts


@pytest.mark.parametrize("change", [{"host": "gpu07"}, {"device": "Other"}, {"mpi": "Cray"}, {"flags": "-O0"}])
def test_two_clusters_that_share_a_name_are_two_platforms(tmp_path, change):
    usual = {"mpi": "Open MPI", "flags": "-O3"}
    write(tmp_path / "one/runs/a", **usual)
    write(tmp_path / "two/runs/a", **usual | change)
    (write(tmp_path / "two/runs/b", **usual | change) / "exit_status").write_text("1")
    found = load([tmp_path])
    assert len(found.platforms) == 2 and "kept apart" in found.alerts[0]
    assert found.failures["platform"].tolist() == found.runs["platform"].tolist()[1:]
    assert load([(name, tmp_path / name) for name in ("one", "two")]).platforms == ["one", "two"]


def test_the_nodes_of_one_cluster_are_one_platform(tmp_path):
    for folder, host in (("one/runs/a", "node1"), ("one/runs/b", "rack2-3"), ("two/runs/a", "node207")):
        write(tmp_path / folder, host=host)
    assert load([tmp_path]).platforms == ["slurm"]


def test_runs_with_other_knobs_are_no_repeats(tmp_path):
    for n, size in enumerate((1, 1, 2)):
        write(tmp_path / str(n), knobs={"team_size": size})
    assert load([tmp_path]).runs["settings"].tolist() == ["team_size=1", "team_size=1", "team_size=2"]


@pytest.mark.parametrize("name", ["summary.json", "run.json", "timers.csv"])
@pytest.mark.parametrize("contents", [b"", b"{", b"[1]", b"\0\xff"])
def test_a_damaged_file_costs_one_launch(tmp_path, name, contents):
    write(tmp_path / "runs/a")
    (write(tmp_path / "runs/b") / name).write_bytes(contents)
    found = load([tmp_path])
    assert len(found.runs) == 1 and found.platforms == ["slurm"]
    assert name in found.failures["reason"].item()
