"""Damage to a checkpoint is refused, and a restart says what the earlier results have lost."""

import shutil

import h5py
import numpy as np
import pytest

from .all_physics import all_physics
from .results import FRAMES
from .workspace import assert_mentions, warnings_in

PAUSE = {"time.steps": 41, "output.checkpoint_every": 1000}


def flood(work):
    return all_physics(work) | {"particles": [{"polygon": [[4, 4], [20, 4], [20, 20]], "spacing": 2}]}


@pytest.fixture(scope="module")
def paused_once(module_work):
    return module_work.run(flood(module_work), PAUSE, ranks=2).folder


@pytest.fixture
def paused(work, paused_once):
    return shutil.copytree(paused_once, work.new_folder())


def test_one_changed_bit_in_any_dataset_is_noticed(work, paused):
    checkpoint = paused / "checkpoint.h5"
    whole = checkpoint.read_bytes()
    with h5py.File(checkpoint) as file:
        places = {name: item.id.get_offset() + item.nbytes // 16 * 8 for name, item in file.items()}
    assert {"record", "particles", "arrival_time", "max_depth", "infiltrated_depth"} <= set(places)
    for place in places.values():
        checkpoint.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        assert_mentions(work.refusal(flood(work), out=paused, flags=["--restart"]), "damaged")


def test_lost_maxima_are_not_taken_for_none(work, paused):
    with h5py.File(paused / "checkpoint.h5", "r+") as file:
        del file["max_depth"]
    assert_mentions(work.refusal(flood(work), out=paused, flags=["--restart"]), "damaged")


@pytest.mark.parametrize(
    ("name", "share"),
    [("budget.csv", 0.6), ("gauges.csv", 0.99), ("lines.csv", None), ("fields.h5", None), ("particles.h5", None)],
)
def test_a_restart_that_leaves_a_gap_says_so(work, paused, name, share):
    whole = (paused / name).read_bytes()
    (paused / name).unlink()
    if share:
        (paused / name).write_bytes(whole[: int(share * len(whole))])
    (warning,) = (each for each in warnings_in(work.restart(flood(work), out=paused).log) if "gap" in each)
    assert name in warning


def test_an_undamaged_restart_has_no_gap(work, paused):
    assert "gap" not in "".join(warnings_in(work.restart(flood(work), out=paused).log))


@pytest.mark.parametrize("ranks", [1, 2])
def test_the_finished_frames_of_a_torn_file_are_kept(work, paused, ranks):
    with h5py.File(paused / "fields.h5", "r+") as file:
        file["depth"].resize(len(file["time"]) + 1, axis=0)
    continued = work.restart(flood(work), out=paused, ranks=ranks)
    unbroken = work.run(flood(work))
    continued.assert_same_fields(unbroken, unbroken.fields)


def test_after_a_write_has_failed_every_frame_opens(work):
    out = work.new_folder()
    arguments = work.arguments(flood(work), {"time.end": 1e6}, out)
    work.call(*arguments, status=1, wrapper=["prlimit", "--fsize=900000"], environment={"PMIX_MCA_gds": "hash"})
    with h5py.File(out / "fields.h5") as file:
        assert len(file["time"]) > 3
        for name in FRAMES:
            assert len(file[name]) == len(file["time"])
            assert np.isfinite(file[name][:]).any(axis=(1, 2)).all()
