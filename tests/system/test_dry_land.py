"""Dry and inactive land is not computed, and that changes no bit."""

import functools

import pytest

from .cases import ALL_SCHEMES, PERIODIC, basin, formula, swept
from .moving_flood import moving_flood

EVERY_CELL = {"tuning.step.skip_dry": False}


def computed_share(results):
    summary = results.summary
    return summary["computed_cell_updates"] / (summary["cells"] * summary["loop_steps"])


@pytest.fixture(scope="module")
def reference(module_work):
    return functools.cache(lambda **numerics: module_work.run(moving_flood(scheme=numerics), EVERY_CELL))


@pytest.mark.parametrize("numerics", swept(ALL_SCHEMES, keep=(0, 7)))
@pytest.mark.parametrize(
    ("step", "launch"),
    [
        ({"variant": "march"}, {}),
        ({"variant": "split"}, {}),
        ({"variant": "cell", "tile": [21, 5]}, {"ranks": 2}),
        pytest.param(
            {"variant": "march", "tile": [75, 50], "team_size": 2, "vector_length": 9},
            {"threads": 2},
            marks=pytest.mark.full,
        ),
    ],
    ids=["march", "split", "cell-2-ranks", "march-team"],
)
def test_skipping_changes_no_bit(work, reference, numerics, step, launch):
    skipping = work.run(moving_flood(scheme=numerics), {"tuning.step": work.suited(step)}, **launch)
    skipping.assert_same_bits(reference(**numerics))
    assert computed_share(reference(**numerics)) == 1
    assert computed_share(skipping) < 0.7


def test_land_goes_back_to_sleep(work):
    puddle = {"depth": formula("abs(x - 48) < 4 && abs(y - 48) < 4 ? 0.01 : 0")}
    case = basin(96, 96, initial=puddle, infiltration={"model": "constant", "rate": 3600})
    early, late = (work.run(case, {"time.steps": steps}).summary["computed_cell_updates"] for steps in (40, 80))
    assert late == early > 0


def test_a_puddle_wakes_the_blocks_within_eight_cells(work):
    pit = "abs(x - 52) < 1 && abs(y - 56) < 1"  # columns 51 and 52, rows 55 and 56
    case = basin(160, 160, bed=formula(f"{pit} ? 0 : 5"), initial={"level": 1}, time={"steps": 20})
    assert work.run(case).summary["computed_cell_updates"] == 20 * (2 * 16) * (3 * 16)


def test_inactive_land_sleeps_through_the_rain(work):
    case = basin(128, 64, bed=formula("x < 32 ? 0 : nodata"), rain={"rate": 100}, time={"steps": 20})
    results = work.run(case)
    assert computed_share(results) == 1 / 4
    declared = results.table("timers").set_index("name").bytes
    all_cells = work.run(case, EVERY_CELL).table("timers").set_index("name").bytes
    assert declared["freshet::solver::step"] == all_cells["freshet::solver::step"] / 4


def test_water_comes_round_a_periodic_side(work):
    water = {"depth": formula("x > 150 && y > 150"), "velocity": [5, 5]}
    case = basin(161, 161, initial=water, boundaries=PERIODIC, time={"steps": 90})
    skipping = work.run(case)
    skipping.assert_same_bits(work.run(case, EVERY_CELL))
    assert skipping.depth[20, 20] > 0
    assert computed_share(skipping) < 0.7


def test_a_restart_finds_the_water(work, reference):
    out = work.new_folder()
    work.run(moving_flood(), {"time.steps": 150, "output.checkpoint_every": 100}, out=out)
    work.restart(moving_flood(), out=out, ranks=2).assert_same_bits(reference())
