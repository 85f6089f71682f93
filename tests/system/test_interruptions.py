"""After a time limit, a signal, a kill or a full disk, a restart still equals the unbroken run."""

import json
import random
import shutil
import signal
import subprocess
import time

import pytest

from .all_physics import all_physics
from .workspace import HANG_SECONDS, assert_mentions, errors_in, signal_ranks, wait_until

ENDLESS = {"time.end": 1e6}


def last_time(out):
    """Of the last whole row of the budget."""
    budget = out / "budget.csv"
    rows = budget.read_text().split("\n")[1:-1] if budget.exists() else []
    return float(rows[-1].split(",")[0]) if rows else 0


def assert_restart_equals_unbroken(work, out, *, fields_survive, ranks=1):
    ending = {"time.end": last_time(out) + 6}
    continued = work.restart(all_physics(work), ending, out=out, ranks=ranks)
    unbroken = work.run(all_physics(work), ending)
    assert_mentions(continued.log, "continuing from")
    continued.assert_same_series(unbroken)
    assert not (fields_survive and (out / "fields.damaged.h5").exists())
    continued.assert_same_fields(unbroken, unbroken.fields)


def assert_paused_cleanly(work, out):
    assert json.loads((out / "summary.json").read_text())["status"] == "paused"
    assert_restart_equals_unbroken(work, out, fields_survive=True)


@pytest.mark.parametrize("ranks", [1, 3])
def test_max_wall_pauses_the_run(work, ranks):
    results = work.run(all_physics(work), ENDLESS, flags=["--max-wall", "0:00:01"], ranks=ranks)
    assert_mentions(results.log, "--restart")
    assert_paused_cleanly(work, results.folder)


@pytest.mark.parametrize(
    ("number", "ranks", "through_mpirun"),
    [(signal.SIGUSR1, 1, False), (signal.SIGTERM, 1, False), (signal.SIGUSR1, 3, True), (signal.SIGTERM, 2, False)],
    ids=["usr1", "term", "usr1-to-mpirun", "term-to-ranks"],
)
def test_a_signal_pauses_the_run(work, number, ranks, through_mpirun):
    out = work.new_folder()
    with work.program.start(*work.arguments(all_physics(work), ENDLESS, out), ranks=ranks) as process:
        wait_until(lambda: last_time(out) > 1, process)
        if through_mpirun:
            process.send_signal(number)
        else:
            signal_ranks(process, number)
        log = process.communicate(timeout=HANG_SECONDS)
    assert process.returncode == 0, log
    assert_paused_cleanly(work, out)


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.full) for seed in range(4, 60))])
def test_a_kill_at_any_moment_leaves_a_usable_checkpoint(work, seed):
    out = work.new_folder()
    # A checkpoint every few steps makes most moments fall inside a write.
    arguments = work.arguments(all_physics(work), ENDLESS | {"output.checkpoint_every": 0.5}, out)
    with work.program.start(*arguments, ranks=1 + seed % 2) as process:
        wait_until((out / "checkpoint.h5").exists, process)
        time.sleep(random.Random(seed).uniform(0, 0.3))
        signal_ranks(process, signal.SIGKILL)
        process.communicate(timeout=HANG_SECONDS)
    assert_restart_equals_unbroken(work, out, fields_survive=False, ranks=1 + seed // 2 % 2)


def test_a_second_run_cannot_write_where_one_is_running(work):
    out = work.new_folder()
    arguments = work.arguments(all_physics(work), ENDLESS, out, ["--overwrite"])
    with work.program.start(*arguments) as process:
        wait_until(lambda: last_time(out) > 0, process)
        assert_mentions(work.error(*arguments), out.name, "another run")


def assert_write_failed_cleanly(work, out, **options):
    arguments = work.arguments(all_physics(work), ENDLESS | {"output.checkpoint_every": 2}, out)
    process = work.call(*arguments, status=1, **options)
    (message,) = errors_in(process)
    assert_mentions(message, out)
    assert "HDF5-DIAG" not in process.stderr
    assert_restart_equals_unbroken(work, shutil.copytree(out, work.new_folder()), fields_survive=False)


def test_a_limit_on_file_size_leaves_a_usable_checkpoint(work):
    # MPI would otherwise keep its own start-up data in files above the limit.
    launch = {"wrapper": ["prlimit", "--fsize=400000"], "environment": {"PMIX_MCA_gds": "hash"}}
    assert_write_failed_cleanly(work, work.new_folder(), **launch)


@pytest.fixture
def small_disk(work, kilobytes):
    disk = work.folder / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={kilobytes}k", "tmpfs", disk], check=False).returncode:
        pytest.skip("needs the right to mount a small tmpfs")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize(
    "kilobytes", [700, *(pytest.param(size, marks=pytest.mark.full) for size in range(704, 800, 12))]
)
def test_a_full_disk_leaves_a_usable_checkpoint(work, small_disk, ranks):
    assert_write_failed_cleanly(work, small_disk / "out", ranks=ranks)


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("kilobytes", [16, 80])
def test_a_disk_too_small_for_the_results_is_never_a_success(work, small_disk, ranks):
    process = work.call(*work.arguments(all_physics(work), {}, small_disk / "out"), ranks=ranks, status=None)
    assert process.returncode in (1, 2), process.stderr
    (message,) = errors_in(process)
    assert_mentions(message, small_disk)
