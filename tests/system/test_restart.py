"""A run that is stopped on purpose and continued equals the unbroken run in every bit."""

import shutil
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest

from .all_physics import FORCINGS, RAIN_BREAK, SECONDS, all_physics
from .cases import ALL_SCHEMES, basin, dam_break, swept
from .results import MAXIMA, contents
from .workspace import assert_mentions, warnings_in

PAUSE = {"time.steps": 41, "output.checkpoint_every": 1000}


@pytest.fixture(scope="module")
def unbroken(module_work):
    return module_work.run(all_physics(module_work))


@pytest.fixture(scope="module")
def paused_once(module_work):
    return module_work.run(all_physics(module_work), PAUSE)


@pytest.fixture
def paused(work, paused_once):
    """A results folder, stopped in mid-event, that the test may change."""
    return shutil.copytree(paused_once.folder, work.new_folder())


@pytest.mark.parametrize("forcing", FORCINGS)
@pytest.mark.parametrize("numerics", swept(ALL_SCHEMES, keep=(0, -1)))
def test_stopped_on_three_ranks_and_continued_on_two(work, forcing, numerics):
    case = all_physics(work, forcing) | {"scheme": numerics}
    out = work.run(case, PAUSE, ranks=3).folder
    continued = work.restart(case, {"tuning.step.variant": "split", "timers": "kernels"}, out=out, ranks=2)
    continued.assert_same_bits(work.run(case))
    assert continued.summary["loop_steps"] == continued.summary["steps"] - PAUSE["time.steps"]
    assert len(ElementTree.parse(out / "fields.xdmf").findall(".//Grid[Time]")) == len(continued.fields["time"])


def test_a_checkpoint_is_written_only_if_asked_for(unbroken, paused):
    assert "checkpoint.h5" not in contents(unbroken.folder)
    with h5py.File(paused / "checkpoint.h5") as file:
        assert file.attrs["format_version"] == 1


def test_a_chain_of_restarts(work, unbroken):
    case = all_physics(work)
    out = work.run(case, PAUSE | {"time.steps": 0}).folder
    for steps, ranks in ((1, 1), (1, 1), (35, 2), (70, 1)):
        assert work.restart(case, PAUSE | {"time.steps": steps}, out=out, ranks=ranks).summary["steps"] == steps
    work.restart(case, out=out).assert_same_bits(unbroken)


def test_restarting_twice_from_one_checkpoint_cuts_the_output_back(work, paused, unbroken):
    checkpoint = (paused / "checkpoint.h5").read_bytes()
    work.restart(all_physics(work), {"time.end": 2 * SECONDS}, out=paused)
    (paused / "checkpoint.h5").write_bytes(checkpoint)
    work.restart(all_physics(work), out=paused, ranks=2).assert_same_bits(unbroken)


def test_a_finished_run_can_be_restarted_to_no_effect(work, unbroken):
    out = work.run(all_physics(work), {"output.checkpoint_every": 5}).folder
    again = work.restart(all_physics(work), out=out)
    again.assert_same_bits(unbroken)
    assert again.summary["loop_steps"] == 0


def test_a_finished_run_can_be_extended(work, unbroken):
    # The unbroken run lands a step on the rain's break too, so it takes the same steps.
    out = work.run(all_physics(work), {"time.end": RAIN_BREAK, "output.checkpoint_every": 1000}).folder
    extended = work.restart(all_physics(work), out=out)
    assert (extended.hash, extended.totals) == (unbroken.hash, unbroken.totals)
    extended.assert_same_fields(unbroken, unbroken.fields)
    assert (np.diff(extended.table("budget").time_s) > 0).all()


@pytest.mark.parametrize("changes", [{"time.end": 1}, {"time.steps": 5}], ids=["end", "steps"])
def test_a_restart_cannot_end_before_its_checkpoint(work, paused, changes):
    assert_mentions(work.refusal(all_physics(work), changes, out=paused, flags=["--restart"]), "checkpoint", *changes)


def test_output_may_change_at_a_restart(work, paused, paused_once, unbroken):
    output = {"fields_every": 4, "series_every": 3, "gauges": [{"name": "new", "at": [5, 5]}]}
    continued = work.restart(all_physics(work), {"output": output}, out=paused)
    assert (continued.hash, continued.totals) == (unbroken.hash, unbroken.totals)
    continued.assert_same_fields(unbroken, MAXIMA)
    stop = paused_once.summary["end_time_s"]
    assert continued.gauge("new").index.tolist() == [time for time in (3, 6, 9, 12) if time > stop]
    assert continued.fields["time"].tolist() == [*np.arange(0, stop, 2.5), *(t for t in (4, 8, 12) if t > stop)]


@pytest.mark.parametrize(("before", "after"), [(0, 1), (1, 0)], ids=["on", "off"])
def test_fields_may_be_turned_on_or_off_at_a_restart(work, before, after):
    out = work.run(dam_break(), PAUSE | {"time.steps": 5, "output.fields_every": before}).folder
    work.call(*work.arguments(dam_break(), {"output.fields_every": after}, out, ["--restart"]))
    assert work.run(dam_break()).hash in (out / "summary.json").read_text()


def test_a_restart_survives_moving_the_case_and_its_files(work):
    case = basin(bed=work.write_grid("bed.asc", np.eye(8, 12)), rain={"rate": work.write("rain.csv", "0,900\n99,0\n")})
    case["time"] = {"end": 200}
    expected = work.run(case)
    out = work.run(case, PAUSE).folder
    moved = work.new_folder()
    moved.mkdir()
    for name in ("case.yaml", "bed.asc", "rain.csv"):
        (work.folder / name).rename(moved / name)
    work.restart(moved / "case.yaml", out=out).assert_same_bits(expected)


@pytest.mark.parametrize("damage", ["truncated", "overwritten", "emptied"])
def test_a_damaged_fields_file_is_set_aside(work, paused, unbroken, damage):
    whole = (paused / "fields.h5").read_bytes()
    damaged = {"truncated": whole[: len(whole) // 2], "overwritten": b"?" * len(whole), "emptied": b""}[damage]
    (paused / "fields.h5").write_bytes(damaged)
    continued = work.restart(all_physics(work), out=paused, ranks=2)
    assert (paused / "fields.damaged.h5").read_bytes() == damaged
    assert_mentions(" ".join(warnings_in(continued.log)), "fields.damaged.h5")
    continued.assert_same_series(unbroken)
    continued.assert_same_fields(unbroken, ("x", "y", "bed", *MAXIMA))
    np.testing.assert_array_equal(continued.fields["depth"][-3:], unbroken.fields["depth"][-3:])


def test_half_a_row_at_the_end_of_a_series_is_cut_off(work, paused, unbroken):
    for name in ("budget.csv", "gauges.csv", "lines.csv"):
        with (paused / name).open("a") as series:
            series.write("1")
    work.restart(all_physics(work), out=paused).assert_same_bits(unbroken)


@pytest.mark.parametrize(
    ("changes", "mention"),
    [
        ({"domain.cells": [38, 29]}, "another grid"),
        ({"domain.cell_size": 2.01}, "another grid"),
        ({"domain.origin": [0.1, 0]}, "another grid"),
        ({"scheme.precision": "single"}, "scheme"),
        ({"friction.coefficient": 0.04}, "friction"),
        ({"infiltration": None}, "infiltration"),
        ({"sources.1.discharge": 5}, "sources"),
        ({"boundaries.2.type": "wall"}, "boundaries"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_a_restart_of_another_case_is_refused(work, paused, changes, mention):
    assert_mentions(work.refusal(all_physics(work), changes, out=paused, flags=["--restart"]), "checkpoint", mention)


@pytest.mark.parametrize("field", ["bed", "friction"])
def test_a_raster_that_was_edited_since_the_checkpoint_is_refused(work, field):
    values = np.full((8, 12), 0.03)
    case = basin(
        bed=work.write_grid("bed.asc", values), friction={"coefficient": work.write_grid("friction.asc", values)}
    )
    out = work.run(case, {"output.checkpoint_every": 1}).folder
    values[7, 11] += 0.001
    work.write_grid(f"{field}.asc", values)
    assert_mentions(work.refusal(case, {"time.steps": 2}, out=out, flags=["--restart"], ranks=3), "other values")


@pytest.mark.parametrize("damage", ["missing", "truncated", "newer", "foreign"])
def test_an_unusable_checkpoint_is_refused(work, paused, damage):
    checkpoint = paused / "checkpoint.h5"
    if damage == "missing":
        checkpoint.unlink()
    elif damage == "truncated":
        checkpoint.write_bytes(checkpoint.read_bytes()[:-5000])
    elif damage == "foreign":
        shutil.copy(paused / "fields.h5", checkpoint)
    else:
        with h5py.File(checkpoint, "r+") as file:
            file.attrs.modify("format_version", 99)
    assert_mentions(work.refusal(all_physics(work), out=paused, flags=["--restart"], ranks=2), "checkpoint")
