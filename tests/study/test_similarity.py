"""`freshet-study similarity`, on made-up counts in the layouts of perf stat and Nsight Compute."""

import math

import pandas as pd
import pytest
from analysis_tools import printed
from made_rates import write_bench

from freshet_study.similarity import angles, timers
from freshet_study.similarity.vectors import as_vectors, read_profiles
from freshet_study.timings import Timings

PLAIN = "200,,cycles,9,100.00,,\n300,,instructions,9,100.00,1.50,insn per cycle\n40,,cache-misses,9,100.00,,\n"
HALVES = "100,,cycles,9,100.00,,\n150,,instructions,9,100.00,,\n20,,cache-misses,9,100.00,,\n"


def prefixed(*prefixes):
    return "".join(prefix + line for prefix in prefixes for line in HALVES.splitlines(keepends=True))


def profiles_of(tmp_path, text, by_kernel=False):
    (path := tmp_path / "counters.csv").write_text(text)
    return {each.name: each.features.to_dict() for each in read_profiles([("", path)], by_kernel)}


def write_counts(folder, **profiles):
    for name, counts in profiles.items():
        (folder / f"{name}.csv").write_text("".join(f"{n},,e{k},9,100.00,,\n" for k, n in enumerate(counts)))
    return [folder / f"{name}.csv" for name in profiles]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("# started on Mon Jan  5 10:00:00 2026\n\n0.98,msec,task-clock,9,100.00,,\n" + PLAIN, id="-o"),
        pytest.param("step 1, t = 0.5\nRésumé: done\n" + PLAIN, id="with the program's output"),
        pytest.param("0,98;msec;task-clock;9;100,00;;\n" + PLAIN.replace(",", ";").replace(".", ","), id="German"),
        pytest.param(PLAIN.replace(",9,", ",1.63%,9,"), id="-r"),
        pytest.param(PLAIN.replace(",9,", ":u,9,"), id="unprivileged"),
        pytest.param(PLAIN + "<not supported>,,branches,0,100.00,,\n<not counted>,,x,0,0.00,,\n", id="uncounted"),
        pytest.param(PLAIN + ",,,,,0.35,stalled cycles per insn\n", id="second metric"),
        pytest.param(PLAIN + PLAIN, id="--append"),
        pytest.param(prefixed("     0.100136150,", "     0.200236150,"), id="-I"),
        pytest.param(prefixed("     0.1,") + "         summary,7,,cycles,9,100.00,,\n", id="-I --summary"),
        pytest.param(prefixed("CPU0,", "CPU1,"), id="-A"),
        pytest.param(prefixed("     0.100167590,S0,2,", "     0.100167590,S1,2,"), id="-I --per-socket"),
        pytest.param(prefixed("S0-D0-C0,1,", "S0-D0-C1,1,"), id="--per-core"),
        pytest.param(prefixed("freshet-41,", "freshet-42,"), id="--per-thread"),
    ],
)
def test_every_layout_of_perf_gives_the_same_rates(tmp_path, text):
    assert profiles_of(tmp_path, text) == {"counters": {"instructions": 1.5, "cache-misses": 0.2}}


def test_a_raw_event_keeps_its_commas(tmp_path):
    found = profiles_of(tmp_path, PLAIN + "20,,cpu/event=0xc7,umask=0x40/,9,100.00,,\n")
    assert found["counters"]["cpu/event=0xc7,umask=0x40/"] == 0.1


def quoted(*rows):
    return "==PROF== Connected to process 7\n" + "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


METRICS = ["sm__cycles_elapsed.avg", "dram__bytes.sum", "smsp__inst_executed.sum", "launch__grid_size"]
DETAILS = ["ID", "Kernel Name", "Block Size", "Section Name", "Metric Name", "Metric Unit", "Metric Value"]
LAUNCHES = [
    ("step<a, b>(int)", ["1,000", "2.50", "4,000", "8"], "Kbyte"),
    ("rain()", ["500", "500", "n/a", "8"], "byte"),
    ("step<a, b>(int)", ["1,000", "0.01", "2,000", "8"], "Mbyte"),
]


def test_nsights_details_and_raw_pages_agree(tmp_path):
    details = quoted(
        [*DETAILS, "Rule Name", "Rule Description"],
        *(
            [n, kernel, "(256, 1, 1)", "Command line profiler metrics", *metric]
            for n, (kernel, values, unit) in enumerate(LAUNCHES)
            for metric in zip(METRICS, ["cycle", unit, "inst", ""], values, strict=True)
        ),
        [2, "rain()", "(256, 1, 1)", "SpeedOfLight", "", "", "", "SOLBottleneck", "Advice, at length."],
    )
    raw = quoted(
        ["ID", "Kernel Name", "CC", *METRICS],
        ["", "", "", "cycle", "Kbyte", "inst", ""],
        [0, "step<a, b>(int)", "9.0", "1,000", "2.50", "4,000", "8"],
        [1, "rain()", "9.0", "500", "0.50", "n/a", "8"],
        [2, "step<a, b>(int)", "9.0", "1,000", "10", "2,000", "8"],
    )
    for text in (details, raw):
        kernels = profiles_of(tmp_path, text, by_kernel=True)
        assert kernels["step<a, b>(int)"] == {"dram__bytes.sum": 6.25, "smsp__inst_executed.sum": 3}
        assert math.isnan(kernels["rain()"]["smsp__inst_executed.sum"])
        assert profiles_of(tmp_path, text)["counters"]["dram__bytes.sum"] == 13000 / 2500


def test_nsights_percentages_are_weighted_by_duration(tmp_path):
    launches = [("usecond", "250", "80"), ("ms", "0.75", "40")]
    metrics = [
        [n, "k", "", "GPU Speed Of Light Throughput", *metric]
        for n, (unit, duration, share) in enumerate(launches)
        for metric in (("Duration", unit, duration), ("Memory Throughput", "%", share))
    ]
    metrics.append([0, "k", "", "Memory Workload Analysis", "Memory Throughput", "Gbyte/second", "900.10"])
    assert profiles_of(tmp_path, quoted(DETAILS, *metrics))["counters"] == pytest.approx({"Memory Throughput": 0.5})


def test_known_angles():
    matrix = angles.angles(pd.DataFrame([[1, 0], [7, 7], [0, 3], [0.1, 0.1]]))
    assert list(matrix[1]) == pytest.approx([45, 0, 45, 0], abs=1e-5)
    assert matrix.loc[0, 2] == pytest.approx(90)


def test_gaps_and_redundancies_are_named(tmp_path, capsys):
    files = write_counts(tmp_path, a=(9, 0, 0), twin=(90, 1, 0), b=(0, 9, 0), near=(1, 50, 0), far=(1, 0, 2))
    printed(capsys, "similarity", *files, "--parent", "near", "far", "--out", tmp_path / "out")
    gaps = pd.read_csv(tmp_path / "out/gaps.csv")
    assert gaps[["nearest", "verdict"]].to_numpy().tolist() == [["b", "covered"], ["a", "gap"]]
    assert gaps.loc[1, "degrees"] == pytest.approx(math.degrees(math.atan(2)))
    assert gaps.loc[1, "differs_by"] == "more e2"
    (group,) = pd.read_csv(tmp_path / "out/redundancies.csv").itertuples()
    assert {group.keep, group.stands_for} == {"a", "twin"}
    assert (tmp_path / "out/similarity.pdf").exists()


def test_files_of_one_name_are_averaged_and_missing_counters_left_out(tmp_path):
    first, second, other = write_counts(tmp_path, r0=(2, 0, 5), r1=(0, 4, 5), other=(1, 1))
    vectors = as_vectors(read_profiles([("p", first), ("p", second), ("", other)], False), ["*"], False)
    assert list(vectors.table.loc["p"]) == [1, 2]
    assert vectors.left_out == ["e2"]


def test_a_dominant_counter_is_pointed_out(tmp_path, capsys):
    files = write_counts(tmp_path, a=(1000, 1, 0), b=(1000, 0, 1))
    assert "e0 dominates" in printed(capsys, "similarity", *files)
    assert " 60\n" in printed(capsys, "similarity", *files, "--equalise")


def test_timers_are_labelled_as_such(tmp_path, capsys):
    rows = [{"kernel": "stream", "bytes": 1e9, "flops": 0}, {"kernel": "nbody", "bytes": 0, "flops": 1e9}]
    text = printed(capsys, "similarity", write_bench(tmp_path / "a", rows), "--by-kernel")
    assert "timers, not hardware counters" in text and " 90\n" in text


def test_time_shares_leave_out_timers_that_contain_others(tmp_path):
    rows = [("solver::step", 3, 1), ("solver::rain", 1, 1), ("solver::compute", 4, 0), ("run::loop", 5, 0)]
    runs = pd.DataFrame([{"run": "r", "kernel": "solver", "problem": "p", "platform": "x", "application": "freshet"}])
    runs = runs.assign(variant="march", ranks=1, threads=1, settings="")
    loaded = Timings(runs, pd.DataFrame(rows, columns=["name", "seconds", "bytes"]).assign(run="r"), pd.DataFrame())
    (profile,) = timers.time_shares(loaded, tmp_path, "mine")
    assert profile.features.to_dict() == {"solver::step": 0.75, "solver::rain": 0.25}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("       1,234      cycles\n", "holds no counters"),
        ("<not supported>,,cycles,0,100.00,,\n", "counted no event"),
        ("0,98,msec,task-clock,9,100,00,,\n" + PLAIN, "LC_ALL=C"),
        (quoted(DETAILS, *([0, "k", "", "", name, "", "2.508"] for name in METRICS)), "LC_ALL=C"),
        ("0,,e0,9,100.00,,\n0,,e1,9,100.00,,\n", "no direction"),
        ("1,,e0,9,100.00,,\n1,,x,9,100.00,,\n", "they share 1"),
        (PLAIN, "Measure both alike"),
    ],
)
def test_bad_counters_are_refused_with_their_cause(tmp_path, capsys, text, cause):
    (path := tmp_path / "bad.csv").write_text(text)
    assert cause in printed(capsys, "similarity", *write_counts(tmp_path, a=(1, 2)), path, status=2)


@pytest.mark.parametrize("more", ["", "<not supported>,,cycles,0,100.00,,\n", "7,,sched:sched_switch,9,100.00,,\n"])
def test_software_events_alone_give_no_verdict(tmp_path, capsys, more):
    for name in "ab":
        events = "9.5,msec,task-clock,9,100.00,,\n70,,page-faults,9,100.00,,\n3,,context-switches,9,100.00,,\n"
        (tmp_path / f"{name}.csv").write_text(events + more)
    said = printed(capsys, "similarity", tmp_path / "a.csv", tmp_path / "b.csv", "--parent", "a")
    assert "software events" in said and "no verdict" in said
    assert "hardware counters" not in said and "covered" not in said
