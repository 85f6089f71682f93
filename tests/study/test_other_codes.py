"""Other codes' times, from a table, beside Freshet's."""

import pytest
from analysis_tools import printed, records, write_times
from made_launches import summary, write_run

from freshet_study.scale.speed_up import whole_runs
from freshet_study.timings import load

HEADER = "problem,application,platform,fom"


def ours(folder, seconds=50, ranks=1, side=64, rows=None, **labels):
    contents = summary(seconds, (side, rows or side), (1, ranks))
    contents["provenance"]["placements"][0]["threads"] = 7
    return write_run(folder, contents, **{"platform": "x", "experiment": "flood"} | labels)


def harmonic(capsys, *arguments):
    return {(row["problem"], row["application"]): row["harmonic"] for row in records(capsys, "portability", *arguments)}


@pytest.mark.parametrize("column", ["ranks", "GPUs"])
def test_times_meet_on_equal_ranks(tmp_path, capsys, column):
    rows = [("flood", "other", "x", seconds, ranks) for seconds, ranks in ((100, 1), (13, 8), (2, 64))]
    paths = [ours(tmp_path / "ours"), write_times(tmp_path / "t.csv", rows, f"{HEADER},{column}")]
    assert harmonic(capsys, *paths) == {("flood", "freshet march"): 1, ("flood", "other"): 0.5}
    theirs = whole_runs(load(paths).runs).query("application == 'other'")
    assert theirs["speed_up"].tolist() == pytest.approx([1, 100 / 13, 50])


def test_more_ranks_alone_do_not_win(tmp_path, capsys):
    paths = [ours(tmp_path / "ours"), write_times(tmp_path / "t.csv", [("flood", "b", "x", 2, 64)], f"{HEADER},ranks")]
    assert harmonic(capsys, *paths) == {("flood", "freshet march"): 1, ("flood", "b"): 0}
    assert "b on x in flood" in " ".join(printed(capsys, "portability", *paths).split())


def test_a_size_chooses_among_the_problems_of_a_name(tmp_path, capsys):
    for side in (64, 128):
        ours(tmp_path / f"ours/{side}", side=side, name="dam")
    table = write_times(tmp_path / "t.csv", [("dam", "b", "x", 100)])
    assert "Add the columns size" in printed(capsys, "portability", tmp_path / "ours", table, status=2)
    write_times(table, [("dam", "b", "x", 100, 64), ("dam", "b", "x", 25, "128 X 128")], f"{HEADER},size")
    found = harmonic(capsys, tmp_path / "ours", table)
    assert (found["dam 64x64", "b"], found["dam 128x128", "freshet march"]) == (0.5, 0.5)


def test_weak_scaling_needs_no_sizes(tmp_path):
    for ranks in (1, 4):
        ours(tmp_path / f"ours/{ranks}", ranks=ranks, rows=64 * ranks, scaling="weak")
    rows = [("flood", "b", "x", seconds, ranks) for seconds, ranks in ((8, 1), (10, 4), (16, 16))]
    found = load([tmp_path / "ours", write_times(tmp_path / "t.csv", rows, f"{HEADER},ranks")])
    assert whole_runs(found.runs)["efficiency"].tolist() == pytest.approx([1, 1, 1, 0.8, 0.5])


@pytest.mark.parametrize("column", ["threads", "variant", "version", "compiler", "cluster", "device", "size"])
def test_rows_that_differ_in_a_column_that_matters_are_no_repeats(tmp_path, column):
    table = write_times(tmp_path / "t.csv", [("p", "a", "x", 1, 1), ("p", "a", "x", 9, 2)], f"{HEADER},{column}")
    assert whole_runs(load([table]).runs)["seconds"].tolist() == pytest.approx([1, 9])


@pytest.mark.parametrize(("column", "status"), [("procs", 2), ("nodes", 2), ("repeat", 0), ("Date", 0), ("notes", 0)])
def test_a_column_that_may_matter_is_refused_where_it_differs(tmp_path, capsys, column, status):
    table = write_times(tmp_path / "t.csv", [("p", "a", "x", 1, 1), ("p", "a", "x", 9, 2)], f"{HEADER},{column}")
    assert (column if status else "harmonic") in printed(capsys, "portability", table, status=status)


def test_a_table_alone_makes_a_report(tmp_path, capsys):
    rows = [("p", code, name, 8 / n, n, 80) for code in "ab" for name in "xy" for n in (1, 2)]
    table = write_times(tmp_path / "t.csv", rows, "problem,application,platform,seconds,ranks,joules")
    printed(capsys, "report", table, "--out", tmp_path)
    assert {path.stem for path in tmp_path.glob("report_figures/*.png")} == {"scale_1", "cascade"}
    assert "joules_in_loop" in (tmp_path / "report.html").read_text()
