"""freshet bench: its options, bench.csv, and the kernels' answers against NumPy's. Nothing here depends on a time."""

import csv
import math
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from .workspace import assert_mentions, errors_in

KERNELS = [
    "stream",
    "flops",
    "monte_carlo",
    "nbody",
    "stencil",
    "tensor",
    "gemm",
    "batched",
    "cg",
    "swe",
    "halo",
    "allreduce",
]
LAUNCHED = ["stream", "flops", "monte_carlo", "nbody", "stencil", "swe", "halo"]
BOTH_PRECISIONS = ["--precision", "double", "single"]


def odd_knobs(work):
    return ["--team-size", 2, "--vector-length", work.program.vector_length(5), "--tile", 23, 3]


def read_rows(folder):
    with (folder / "bench.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def bench(work, *arguments, **options):
    out = work.new_folder()
    work.call("bench", *arguments, "--out", out, **options)
    rows = read_rows(out)
    assert {row["verified"] for row in rows} == {"true"}
    return rows


def by_problem(rows, column):
    return {(row["kernel"], row["variant"], row["precision"]): float(row[column]) for row in rows}


def random_bits(count):
    z = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def uniform(*shape):
    return (random_bits(math.prod(shape)) >> np.uint64(40)).reshape(shape) / 2**24


def pi_from(n):
    x, y = uniform(n), (random_bits(n) & np.uint64(0xFFFFFF)) / 2**24
    return 4 * np.count_nonzero(x * x + y * y < 1) / n


def accelerations(n):
    position, mass = np.hsplit(uniform(n, 4), [3])
    d = position[None] - position[:, None]
    return (mass * d / ((d * d).sum(axis=2, keepdims=True) + 2**-10) ** 1.5).sum(axis=1)


def heat(n, dimensions):
    u = 1
    for q in (3, 4, 5)[:dimensions]:
        u = np.multiply.outer(np.sin(np.pi * (1 + n // (2 * q)) * np.arange(1, n + 1) / (n + 1)), u)
    for _ in range(8):
        u = u + ndimage.laplace(u, mode="constant") / 8
    return u


def filtered(n):
    return ndimage.correlate(uniform(n, n), (1 + 7 * np.arange(25) % 25).reshape(5, 5) / 256, mode="constant")


@pytest.fixture(scope="module")
def quick(module_work):
    """The table and the rows of one run of everything."""
    process = module_work.call("bench", "--quick", threads=2)
    return process.stdout, read_rows(module_work.folder / "results/bench")


def test_quick_runs_and_verifies_all_that_is_listed(work, quick):
    listed = set()
    for line in work.call("bench", "--list").stdout.splitlines():
        if not line.startswith(" "):
            kernel = line.split()[0]
        elif "needs" not in line:
            listed.add((kernel, line.split()[0]))
    table, rows = quick
    assert {kernel for kernel, _ in listed} >= set(KERNELS)
    assert {(row["kernel"], row["variant"]) for row in rows} == listed
    assert {row["verified"] for row in rows} == {"true"}
    assert all(re.search(f"^{kernel} +{variant} ", table, re.MULTILINE) for kernel, variant in listed)
    assert not any(work.folder.iterdir()), "--list should write nothing"


def test_the_columns_are_those_in_the_manual(quick):
    manual = (Path(__file__).parents[2] / "docs/kernels.md").read_text().split("## bench.csv")[1].split("\n## ")[0]
    documented = [name for cell in re.findall(r"^\| (`.*?) \|", manual, re.MULTILINE) for name in cell.split(", ")]
    assert [f"`{column}`" for column in quick[1][0]] == documented


def test_every_row_is_filled_in(work, quick):
    facts = work.program.facts
    for row in quick[1]:
        assert (row["application"], row["ranks"], row["threads"]) == (
            "freshet",
            "1",
            "1" if work.program.on_gpu else "2",
        )
        assert float(row["seconds"]) > 0
        assert (int(row["bytes"]) + int(row["flops"]) > 0) == (row["variant"] != "generator")
        assert int(row["peak_memory_bytes"]) > 0
        assert all(row[name] == facts[name] for name in ("backend", "commit", "compiler", "kokkos", "mpi"))
        assert row["flags"] == "'" + facts["flags"]  # or a spreadsheet would take the dash for a formula
        assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", row["date"])


def test_there_is_a_row_for_each_choice_and_repetition(work):
    choices = ["--variant", "triad", "dot", "--size", 100, 1000, *BOTH_PRECISIONS, "--repeat", 2]
    rows = bench(work, "stream", *choices, ranks=2)
    found = [(row["variant"], row["size"], row["precision"], row["repetition"], row["bytes"]) for row in rows]
    assert sorted(found) == sorted(
        (variant, str(size), precision, repetition, str(arrays * word * size))
        for variant, arrays in (("triad", 3), ("dot", 2))
        for size in (100, 1000)
        for precision, word in (("double", 8), ("single", 4))
        for repetition in "12"
    )
    assert {(row["ranks"], row["flops"]) for row in rows if row["size"] == "100"} == {("2", "200")}


def test_peak_memory_is_each_problems_own(work):
    large, small = bench(work, "stream", "--variant", "copy", "--size", 5_000_000, 10, "--repeat", 1)
    assert int(large["device_memory_bytes"]) == 120_000_000
    assert int(large["peak_memory_bytes"]) - int(small["peak_memory_bytes"]) == pytest.approx(120e6, rel=0.1)


def test_one_thread_takes_more_elements_than_the_largest_tile(work):
    choices = ["--variant", "dot", "--size", 2**24 + 1, "--precision", "single", "--repeat", 1]
    [row] = bench(work, "stream", *choices, threads=1)
    assert int(row["tile_columns"]) <= 2**24


@pytest.mark.parametrize(
    ("size", "is_odd", "ranks"), [(1, False, 1), (3, False, 3), (70, False, 1), (70, True, 1), (37, True, 3)]
)
def test_the_answers_are_those_of_the_definitions(work, size, is_odd, ranks):
    arguments = ["--size", size, *BOTH_PRECISIONS, "--repeat", 2, *(odd_knobs(work) if is_odd else [])]
    found = by_problem(bench(work, "nbody", "stencil", *arguments, ranks=ranks, threads=2), "check")
    results = {
        "all_pairs": accelerations(size),
        "filter": filtered(size),
        "heat2d": heat(size, 2),
        "heat3d": heat(size, 3),
    }
    assert len(found) == 12
    for (_, variant, precision), value in found.items():
        expected = (results[variant.removesuffix("_march")] ** 2).sum()
        assert value == pytest.approx(expected, rel=1e-11 if precision == "double" else 1e-5, abs=0)


def test_a_large_particle_problem_is_right_beyond_its_sample(work):
    [row] = bench(work, "nbody", "--size", 1201, "--repeat", 1, ranks=2)
    assert float(row["check"]) == pytest.approx((accelerations(1201) ** 2).sum(), rel=1e-12)


def test_ranks_and_knobs_change_no_bit_of_pi(work):
    samples = 1_000_003
    arguments = ["monte_carlo", "--size", samples, *BOTH_PRECISIONS, "--repeat", 1]
    alone = by_problem(bench(work, *arguments), "check")
    assert by_problem(bench(work, *arguments, *odd_knobs(work), ranks=3, threads=2), "check") == alone
    assert random_bits(1)[0] == 0xE220A8397B1DCDAF  # the published first output of SplitMix64
    assert alone["monte_carlo", "pi", "double"] == pi_from(samples)
    assert pi_from(samples) == pytest.approx(math.pi, abs=4 * math.sqrt(math.pi * (4 - math.pi) / samples))


def test_every_kernel_takes_the_knobs_and_the_ranks(work, quick):
    rows = bench(work, *LAUNCHED, "allreduce", "--quick", "--repeat", 1, *odd_knobs(work), ranks=3, threads=2)
    for row in rows:
        knobs = [row[name] for name in ("team_size", "vector_length", "tile_columns", "tile_rows")]
        has_knobs = row["kernel"] != "allreduce" and not row["variant"].endswith("_openmp")
        assert knobs == (["2", str(work.program.vector_length(5)), "23", "3"] if has_knobs else [""] * 4)
    alone = by_problem(quick[1], "check")
    for problem, value in by_problem(rows, "check").items():
        if problem[0] in ("stream", "flops", "swe"):
            assert value == alone[problem]


def test_ranks_may_be_left_without_work(work):
    rows = bench(work, "stream", "flops", "monte_carlo", "nbody", "halo", "--size", 1, "--repeat", 1, ranks=3)
    assert {row["ranks"] for row in rows} == {"3"}


def test_the_variants_of_the_step_agree_and_count_their_own_traffic(quick):
    rows = {row["variant"]: row for row in quick[1] if row["kernel"] == "swe"}
    assert len({row["check"] for row in rows.values()}) == 1
    cell_updates = 8 * int(rows["march"]["size"]) ** 2
    assert 56 <= int(rows["march"]["bytes"]) / cell_updates < 2 * 56 < int(rows["split"]["bytes"]) / cell_updates


def test_tuning_keeps_the_given_knobs_and_the_answer(work, quick):
    out = work.new_folder()
    kernels = ["stream", "stencil", "swe", "allreduce", "--variant", "dot", "heat2d_march", "cell", "host"]
    process = work.call("bench", *kernels, "--quick", "--tune", "--vector-length", 16, "--out", out, ranks=2)
    rows = [row for row in read_rows(out) if row["kernel"] != "allreduce"]
    assert process.stdout.count("(tuned: ") == 3
    assert {(row["verified"], row["vector_length"]) for row in rows} == {("true", "16")}
    untuned = by_problem(quick[1], "check")
    for problem, value in by_problem(rows, "check").items():
        assert value == pytest.approx(untuned[problem], rel=1e-12)


@pytest.fixture(scope="module")
def spoiler(tmp_path_factory):
    library = tmp_path_factory.mktemp("tool") / "array_spoiler.so"
    source = Path(__file__).with_name("array_spoiler.cpp")
    subprocess.run([os.environ.get("CXX", "c++"), "-std=c++17", "-shared", "-fPIC", source, "-o", library], check=True)
    return library


@pytest.mark.parametrize(
    ("kernel", "variant", "launch", "array"),
    [
        ("stream", "triad", "suite::stream", "suite::z"),
        ("stream", "dot", "suite::stream", "suite::total"),
        ("flops", "fma", "suite::flops", "suite::sums"),
        ("monte_carlo", "pi", "suite::monte_carlo", "suite::total"),
        ("nbody", "all_pairs", "suite::nbody", "suite::accelerations"),
        ("stencil", "heat2d_march", "suite::heat", "suite::u"),
        ("stencil", "filter", "suite::filter", "suite::v"),
        ("halo", "staged", "halo::pack", "halo::values"),
    ],
)
def test_a_wrong_result_fails_and_gets_no_time(work, spoiler, kernel, variant, launch, array):
    out = work.new_folder()
    fault = {"SPOIL_AFTER": f"freshet::{launch}", "SPOIL_ARRAY": f"freshet::{array}", "KOKKOS_TOOLS_LIBS": str(spoiler)}
    choices = [kernel, "allreduce", "--variant", variant, "host", "--quick", "--precision", "double"]
    process = work.call(
        "bench", *choices, "--out", out, status=1, environment=fault, ranks=2 if kernel == "nbody" else 1
    )
    assert {(row["kernel"], row["verified"], bool(row["seconds"])) for row in read_rows(out)} == {
        (kernel, "false", False),
        ("allreduce", "true", True),
    }
    assert re.search(f"^{kernel} .* FAILED: off by", process.stdout, re.MULTILINE)
    [message] = errors_in(process)
    assert_mentions(message, "1 of 2 checks")


@pytest.mark.parametrize(
    ("arguments", "ranks", "mentions"),
    [
        ("streem", 2, ["'streem'", "stream"]),
        ("stream --variant filter", 1, ["--variant", "'filter'", "triad"]),
        ("stream --size 0", 1, ["--size"]),
        ("stream --size many", 1, ["--size"]),
        ("stream --size 10 100000000000000", 1, ["--size", "too large", "at most"]),
        ("stencil --variant filter --size 10 9000000", 2, ["--size", "9000000", "smaller"]),
        ("stencil --size 30000", 1, ["--size", "heat3d", "at most"]),
        ("stencil --size 1", 2, ["--size", "2 ranks"]),
        ("swe --size 900000000", 1, ["--size", "of memory"]),
        ("stream --precision half", 1, ["--precision", "single"]),
        ("stream --budget 5", 1, ["--budget", "--tune"]),
        ("stream --tune --budget nan", 1, ["--budget"]),
        ("stream --repeat 0", 1, ["--repeat"]),
        ("stream --tile 8", 1, ["--tile"]),
        ("stream --tile 8 0", 1, ["--tile"]),
        ("stream --team-size 999", 2, ["team_size 999", "Give 1 to"]),
        ("stencil --quick --variant heat2d_march --tile 5000 8", 2, ["tile [5000, 8]", "scratch"]),
    ],
)
def test_a_bad_request_is_refused_and_leaves_earlier_results(work, arguments, ranks, mentions):
    work.write("bench.csv", "earlier")
    assert_mentions(work.error("bench", *arguments.split(), "--out", ".", ranks=ranks), *mentions)
    assert (work.folder / "bench.csv").read_text() == "earlier"


def test_a_folder_that_cannot_be_written_is_refused(work):
    taken = work.write("taken", "")
    assert_mentions(work.error("bench", "--quick", "--out", taken, ranks=2), "taken", "--out")


def test_a_new_run_replaces_the_file(work):
    work.write("bench.csv", "earlier\n" * 1000)
    work.call("bench", "nbody", "--quick", "--repeat", 1, "--out", ".")
    assert [row["kernel"] for row in read_rows(work.folder)] == ["nbody"]
