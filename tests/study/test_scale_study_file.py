"""What a study file asks for, and what is said when it cannot be understood."""

import re
from pathlib import Path

import pytest

from freshet_study.errors import BadInput
from freshet_study.scale.machine import read_machine
from freshet_study.scale.plan import launches_of
from freshet_study.scale.study_file import read_study


def planned(tmp_path, text):
    (tmp_path / "case.yaml").touch()
    (tmp_path / "study.yaml").write_text(text)
    return launches_of(read_study(tmp_path / "study.yaml", "here"), read_machine("frontier"), Path("freshet"))


def commands(tmp_path, experiment):
    launches = planned(tmp_path, f"repeats: 1\nexperiments: {{e: {{{experiment}}}}}")
    return sorted((item.configuration.ranks, " ".join(item.configuration.options)) for item in launches)


def test_each_round_runs_every_combination_once_in_an_order_of_its_own(tmp_path):
    launches = planned(
        tmp_path,
        "repeats: 3\nplatforms: {a: {}, b: {threads: 2}}\n"
        "experiments: {e: {case: case.yaml, variant: [cell, march], sweep: {scheme.order: [1, 2]}}}",
    )
    assert [launch.repeat for launch in launches] == [1] * 8 + [2] * 8 + [3] * 8
    rounds = [tuple(launch.configuration.folder for launch in launches[start : start + 8]) for start in (0, 8, 16)]
    assert len(set(rounds)) == 3
    assert all(len(set(one)) == 8 and set(one) == set(rounds[0]) for one in rounds)


def test_knobs_reach_the_solver_and_the_kernels(tmp_path):
    assert commands(
        tmp_path, "case: case.yaml, size: 8x4, precision: single, tile: 4x2, set: {a.b: {c: [1, 'x, y']}}"
    ) == [
        (
            1,
            '--progress none --set domain.cells=[8, 4] --set a.b={c: [1, "x, y"]} --set scheme.precision=single '
            "--set tuning.step.tile=[4, 2]",
        )
    ]
    assert commands(tmp_path, "kernel: cg, size: 1e3, tile: 4x2, team_size: 2, repetitions: 7, tune: 3") == [
        (1, "--size 1000 --repeat 7 --tune --budget 3 --team-size 2 --tile 4 2")
    ]


@pytest.mark.parametrize(
    ("problem", "size"),
    [
        ("case: case.yaml", "[200, 400]"),
        ("kernel: stream", "--size 800"),
        ("kernel: stencil, variant: heat2d_march", "--size 283"),
        ("kernel: stencil, variant: heat3d", "--size 200"),
        ("kernel: halo", "--size 100"),
    ],
)
def test_weak_scaling_grows_the_problem(tmp_path, problem, size):
    assert size in dict(commands(tmp_path, f"{problem}, scaling: weak, size: 100, ranks: [1, 8]"))[8]


def test_ceilings_are_measured_with_the_ranks_that_fit_a_node(tmp_path):
    launches = planned(
        tmp_path, "repeats: 1\nceilings: {stream: 10}\nexperiments: {e: {kernel: cg, ranks: [1, 8, 16]}}"
    )
    streams = [item.configuration for item in launches if item.configuration.kernel == "stream"]
    assert sorted((item.ranks, item.options[1]) for item in streams) == [(1, "10"), (8, "80")]


@pytest.mark.parametrize(
    ("experiment", "message"),
    [
        ("kernel: cg, rnks: 2", "experiments.e.rnks: 'rnks' is not known. Did you mean 'ranks'?"),
        ("kernel: cg, ranks: [1, 0]", "ranks: '0' is not a count"),
        ("kernel: cg, ranks: []", "the list is empty"),
        ("kernel: cg, size: 1, size: 2", "given twice"),
        ("kernel: cg, set: {a: 1}", "does not apply to a kernel"),
        ("kernel: cg, tile: [8, 8]", "Write it like 256x16"),
        ("kernel: cg, scaling: strong", "two rank counts"),
        ("kernel: cg, scaling: weak, ranks: [1, 2]", "needs a size"),
        ("kernel: gemm, scaling: weak, ranks: [1, 2], size: 8", "Name them in 'variant'"),
        ("kernel: cg, platforms: moon", "Choose from here"),
        ("case: absent.yaml", "there is no file"),
        ("case: '${NOT_SET}/a.yaml'", "NOT_SET is not set"),
        ("case: case.yaml, variant: marsh", "Did you mean 'march'?"),
        ("case: case.yaml, size: 8, set: {domain.cells: [4, 4]}", "'size' sets this too"),
        ("size: 8", "either 'case' or 'kernel'"),
        ("kernel: [cg", "not valid YAML"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, experiment, message):
    with pytest.raises(BadInput, match=f"study.yaml:2: .*{re.escape(message)}"):
        commands(tmp_path, experiment)


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
TEN = list(range(1, 11))
PAST_A_LIMIT = {
    "a loop": "ceilings: &a [*a]",
    "nested aliases": LAUGHS,
    "brackets": "ceilings: " + "[" * 5000,
    "a long list": "ceilings: [" + "1," * 200_000 + "]",
    "a large file": "#" * 10**6,
    "repeats": "repeats: 1e9\nexperiments: {e: {kernel: cg}}",
    "runs": "experiments: {e: {case: case.yaml, sweep: {" + "".join(f"k{n}: {TEN}, " for n in range(9)) + "}}}",
}


@pytest.mark.parametrize("excess", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(tmp_path, excess):
    with pytest.raises(BadInput, match=r"study\.yaml.*limit"):
        planned(tmp_path, PAST_A_LIMIT[excess])
