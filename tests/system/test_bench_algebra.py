"""The kernels tensor, gemm, batched and cg, against NumPy's and SciPy's answers to docs/kernels-algebra.md."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

CG_TOLERANCE = {"double": 1e-10, "single": 1e-4}
WORD = {"double": 8, "single": 4}


def pattern(seed, *shape):
    hashed = (np.arange(np.prod(shape), dtype=np.uint32) + np.uint32(1000003 * seed)) * np.uint32(2654435761)
    hashed = (hashed ^ (hashed >> 15)) * np.uint32(2246822519)
    return (hashed >> 29).reshape(shape) - 4.0


def weighted_sum(result):
    for axis, length in enumerate(result.shape):
        result = np.tensordot(pattern(5 + axis, length) + 5, result, 1)
    return float(result)


def tensor(variant, n):
    """Each of these four gives the check value, the words moved and the flops."""
    a = pattern(1, n, n, n)
    if variant == "contraction":
        return weighted_sum(np.einsum("bka,kc->abc", a, pattern(2, n, n), optimize=True)), 2 * n**3 + n**2, 2 * n**4
    if variant == "transpose":
        return weighted_sum(a.T), 2 * n**3, 0
    active = np.maximum(a * pattern(3, n, n, n) + pattern(4, n), 0)
    return weighted_sum((active**2).sum(axis=2)), 2 * n**3 + n**2, 5 * n**3


def gemm(variant, n):
    inner, columns = {"square": (n, n), "skinny": (32, 32), "gemv": (n, 1)}[variant.split("_")[0]]
    a, b = pattern(1, n, inner), pattern(2, inner, columns)
    return weighted_sum(a @ b), a.size + b.size + n * columns, 2 * a.size * columns


def small_problems(operation, n):
    """The 37 results of one order, and the words and flops of one."""
    a, b = pattern(1, 37, n, n), pattern(2, 37, n, n)
    lower = np.tril(a, -1) + np.eye(n) * 2 ** (a % 4)
    triangle = n * (n + 1) // 2
    if operation == "gemm":
        return a @ b, 3 * n**2, 2 * n**3
    if operation == "trsm":
        return b, triangle + 2 * n**2, n**3
    return lower + np.triu(lower @ lower.transpose(0, 2, 1), 1), 2 * triangle, triangle * (2 * n + 1) // 3


def batched(variant, n):
    orders = np.arange(1 if "_mixed" in variant else n, n + 1)
    cycles = -(-(2**15) // (32 * (orders**2).sum()))
    order_of_matrix = np.repeat(np.tile(orders, cycles), 32)
    totals = np.zeros(3)
    for order in orders:
        results, words, flops = small_problems(variant.split("_")[0], order)
        samples = np.flatnonzero(order_of_matrix == order) % 37
        totals += (results[samples] ** 2).sum(), words * samples.size, flops * samples.size
    return totals


def cg(n):
    line = scipy.sparse.diags([-1, 2, -1], [-1, 0, 1], (n, n))
    matrix, b = scipy.sparse.kronsum(line, line).tocsr(), pattern(1, n * n) + 0.5
    # Conjugate gradients minimise the energy over the Krylov space, which gives x without their recurrences.
    basis = [b / np.linalg.norm(b)]
    while len(basis) < 20:
        basis = list(np.linalg.qr(np.transpose([*basis, matrix @ basis[-1]]))[0].T)
    krylov = np.array(basis)
    return (krylov @ b) @ np.linalg.solve(krylov @ (matrix @ krylov.T), krylov @ b)


@pytest.fixture
def bench(freshet, tmp_path):
    def run(kernel, sizes, *options, **how):
        arguments = ["--quick", "--repeat", 2, "--size", *sizes, "--precision", "double", "single", *options]
        freshet("bench", kernel, *arguments, "--out", tmp_path, **how)
        rows = pd.read_csv(tmp_path / "bench.csv", float_precision="round_trip").query("repetition == 2")
        assert set(zip(rows["size"], rows.precision, strict=True)) == set(itertools.product(sizes, WORD))
        assert rows.verified.all()
        return rows

    return run


def assert_as_defined(rows):
    for (kernel, variant, n), pair in rows.groupby(["kernel", "variant", "size"]):
        if kernel == "cg":
            check, flops = cg(n), 400 * n**2
        else:
            check, words, flops = {"tensor": tensor, "gemm": gemm, "batched": batched}[kernel](variant, n)
        for row in pair.itertuples():
            word = WORD[row.precision]
            if kernel == "cg":
                assert row.check == pytest.approx(check, rel=CG_TOLERANCE[row.precision]), row
                assert row.bytes == 20 * n**2 * {"fused": 8 * word, "csr": 15 * word + 24}.get(
                    variant, 19 * word + 24
                ), row
            else:
                assert (row.check, row.bytes) == (check, words * word), row
            assert row.flops == flops, row


# From less than one block to more than one panel, with remainders at every level.
SIZES = {"tensor": [1, 13, 32, 131], "gemm": [1, 7, 48, 301, 530], "batched": [1, 3, 4, 9, 16], "cg": [16, 67, 90]}


@pytest.mark.parametrize("kernel", SIZES)
def test_every_variant_solves_the_documented_problem(bench, kernel):
    assert_as_defined(bench(kernel, SIZES[kernel], threads=2))


@pytest.mark.parametrize(
    ("kernel", "ranks", "sizes"),
    [("tensor", 3, [2, 29]), ("gemm", 3, [2, 61]), ("batched", 3, [5, 33]), ("cg", 4, [17, 75])],
)
def test_ranks_share_one_problem_even_if_some_get_nothing(bench, kernel, ranks, sizes):
    assert_as_defined(bench(kernel, sizes, ranks=ranks))


@pytest.mark.parametrize(("kernel", "size"), [("tensor", 53), ("gemm", 141), ("batched", 6), ("cg", 53)])
def test_awkward_knobs_give_the_same_answers(bench, freshet, kernel, size):
    team_size = 1 if freshet.facts["backend"] == "Serial" else 2
    knobs = ["--team-size", team_size, "--vector-length", freshet.vector_length(3), "--tile", 37, 71]
    rows = bench(kernel, [size], *knobs, threads=2)
    assert_as_defined(rows)
    assert set(rows.tile_columns.dropna()) == {37}


def test_each_comparison_runs_or_names_its_option(freshet, tmp_path):
    listing = freshet("bench", "--list").stdout
    for kernel, variant in [
        ("gemm", "square_kokkos_kernels"),
        ("batched", "trsm_mixed_kokkos_kernels"),
        ("cg", "csr_kokkos_kernels"),
    ]:
        switched_off = re.search(rf"^ +{variant} +needs ", listing, re.MULTILINE) is not None
        done = freshet("bench", kernel, "--variant", variant, "--quick", "--out", tmp_path, status=2 * switched_off)
        assert "FRESHET_WITH_KOKKOS_KERNELS" in done.stderr if switched_off else variant in done.stdout


@pytest.mark.parametrize(
    ("kernel", "size", "cure"),
    [
        ("cg", 15, "at least 16"),
        ("batched", 65, "at most 64"),
        ("tensor", 40_000, "smaller --size"),
        ("gemm", 10**8, "smaller --size"),
    ],
)
def test_impossible_sizes_are_refused(freshet, tmp_path, kernel, size, cure):
    assert cure in freshet("bench", kernel, "--size", size, "--out", tmp_path, status=2).stderr
