"""What a step launches and waits for, and what goes on behind it."""

import pytest

from .all_physics import all_physics
from .cases import PERIODIC, basin, formula

STEPS = 640
WAVES = {"initial": {"depth": formula("1 + 0.1 * sin(x + y)")}, "time": {"steps": STEPS}}


def calls(results, rank=0):
    timers = results.table("timers").query(f"rank == {rank}")
    return dict(zip(timers.name.str.removeprefix("freshet::"), timers.calls, strict=True))


@pytest.mark.parametrize("boundaries", [[], PERIODIC, [{"side": "west", "type": "discharge", "value": 1}]], ids=len)
def test_a_lone_rank_queues_many_steps_for_each_visit_to_the_host(work, boundaries):
    counts = calls(work.run(basin(40, 40, boundaries=boundaries, **WAVES)))
    assert counts["solver::step"] == counts["solver::clock"] == STEPS
    assert counts["solver::fetch"] <= 2 + STEPS / 64
    assert counts.keys().isdisjoint({"grid::reduction", "halo::wait"})


def test_steps_that_were_queued_in_vain_change_nothing(work):
    # As the water soaks away the steps grow, so fewer are needed than the last one suggests.
    case = basin(20, 20, initial={"depth": formula("1 + 0.1 * x")}, infiltration={"model": "constant", "rate": 5e5})
    case |= {"time": {"end": 14}, "output": {"series_every": 2.3, "fields_every": 4.1}}
    queued = work.run(case)
    assert calls(queued)["solver::clock"] > queued.summary["steps"]
    queued.assert_same_bits(work.run(case, ranks=2))


@pytest.mark.parametrize("order", [1, 2])
def test_ranks_need_one_reduction_and_one_exchange_a_step(work, order):
    counts = calls(work.run(basin(40, 40, scheme={"order": order}, **WAVES), {"parallel.halo": "staged"}, ranks=2))
    assert counts["grid::reduction"] == counts["solver::fetch"] == 1 + STEPS
    assert counts["solver::frame"] == STEPS
    assert counts["halo::pack"] == 1 + STEPS
    assert counts["halo::stage"] == counts["halo::pack"] + counts["halo::unpack"]


@pytest.mark.parametrize(
    ("changes", "environment"),
    [
        ({"output.background": False}, {}),
        ({}, {"FRESHET_MPI_FUNNELED": "1"}),
        ({"parallel.io_hints": {"cb_nodes": 1, "romio_cb_write": "enable"}}, {}),
    ],
    ids=["foreground", "funneled", "hints"],
)
def test_frames_are_the_same_however_they_are_written(work, changes, environment):
    case = all_physics(work)
    work.run(case, changes, ranks=2, environment=environment).assert_same_bits(work.run(case))
