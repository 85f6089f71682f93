"""Memory and results grow with the job, input past a limit costs little, and SIGTERM is always heeded."""

import signal
import time

import numpy as np
import pytest

from .cases import basin, dam_break, formula
from .workspace import HANG_SECONDS, assert_mentions, wait_until

MEGABYTE = 1e6


def peak_of(results):
    return results.summary["memory"]["peak_resident_bytes"]


def test_a_table_that_many_sources_share_is_held_and_stored_once(work):
    table = work.write("year.csv", "".join(f"{900 * n},{n % 7 / 100}\n" for n in range(35_040)))

    def run(count):
        sources = [{"at": [3, 3], "discharge": table}] * count
        return work.run(basin(sources=sources, output={"checkpoint_every": 1}))

    one, many = run(1), run(300)
    assert peak_of(many) - peak_of(one) < 0.2 * 300 * 35_040 * 16
    assert sum(file.stat().st_size for file in many.folder.iterdir()) < MEGABYTE
    assert work.run(many.summary["case"]).hash == many.hash


def test_each_rank_holds_only_its_own_particles(work):
    def run(spacing, ranks):
        particles = [{"polygon": [[0, 0], [40, 0], [40, 40], [0, 40]], "spacing": spacing}]
        case = basin(40, 40, initial={"depth": 1}, particles=particles, output={"checkpoint_every": 1})
        return work.run(case, ranks=ranks)

    on_two, on_six = (peak_of(run(0.04, ranks)) - peak_of(run(0.15, ranks)) for ranks in (2, 6))
    # Four more ranks, each with a million positions, would take this much more.
    assert on_six - on_two < 4 * 16 * MEGABYTE


def test_many_particles_restart_in_blocks(work):
    particles = [{"polygon": [[0, 0], [8, 0], [8, 4]], "spacing": 0.015}, {"points": [[3, 3]], "time": 0.3}]
    case = basin(initial={"depth": formula("1 + x / 9")}, particles=particles, time={"steps": 8})
    out = work.run(case, {"time.steps": 3, "output.checkpoint_every": 9}, ranks=3).folder
    continued, unbroken = work.restart(case, out=out, ranks=2), work.run(case)
    assert unbroken.particles["x"].shape[1] > 2**16
    assert continued.hash == unbroken.hash
    np.testing.assert_array_equal(continued.particles["x"][-1], unbroken.particles["x"][-1])


def test_sources_that_cannot_fit_are_refused(work):
    sources = [{"at": [1, 1], "radius": 1e4, "discharge": 1}] * 10_000
    assert_mentions(work.refusal(basin(3000, 3000, sources=sources)), "sources", "memory")


def test_endless_output_is_refused(work):
    assert_mentions(work.refusal(dam_break(output={"series_every": 1e-300}), {"time.steps": 2}), "series_every")


def test_sigterm_ends_a_long_set_up(work):
    case = basin(4000, 4000, bed=formula("+".join(f"sin(x * y + {n})" for n in range(400))))
    out = work.new_folder()
    with work.program.start(*work.arguments(case, {}, out)) as process:
        time.sleep(1)
        process.send_signal(signal.SIGTERM)
        process.communicate(timeout=HANG_SECONDS)
    assert process.returncode == -signal.SIGTERM
    assert not out.exists()


@pytest.mark.parametrize("key", ["series_every", "fields_every"])
def test_sigterm_ends_a_long_run_of_samples(work, key):
    out = work.new_folder()
    case = basin(2, 2, time={"end": 90}, output={key: 1e-6})  # Dry ground takes it in one step.
    with work.program.start(*work.arguments(case, {}, out)) as process:
        wait_until(lambda: out.exists() and sum(file.stat().st_size for file in out.glob("*.[ch]*[v5]")) > 1e5, process)
        process.send_signal(signal.SIGTERM)
        assert_mentions(process.communicate(timeout=HANG_SECONDS)[1], "left out")
