"""Tracers against analytic solutions, and their promises: conserved, bounded and passive."""

import numpy as np
import pytest
from scipy.special import erfc, erfcx

from .all_physics import all_physics
from .cases import (
    ALL_SCHEMES,
    MM_PER_HOUR,
    PERIODIC,
    Channel,
    basin,
    buckets,
    dam_break,
    formula,
    in_buckets,
    swept,
)
from .results import FRAMES, exactly
from .workspace import assert_mentions

ROUGH_BED = formula("0.3 * sin(x) * cos(0.7 * y) + 0.02 * x")
PUFF_DIFFUSION = 0.5
TERMS = ("amount", "inflow", "outflow", "infiltration")


def amount(results, name="dye"):
    return results.table("budget")[f"{name}_amount"].to_numpy()


def run_puff(work, cells, velocity, **sections):
    """A Gaussian puff of height 1 and variance 16, for 10 s on a periodic square of 64 m."""
    dye = {"name": "dye", "initial": formula("exp(-((x - 28)^2 + (y - 34)^2) / 32)"), "diffusion": PUFF_DIFFUSION}
    flow = {"initial": {"depth": 0.5, "velocity": velocity}, "boundaries": PERIODIC, "time": {"end": 10}}
    return work.run(basin(cells, cells, cell_size=64 / cells, tracers=[dye], **flow, **sections))


def exact_puff(results, velocity, seconds):
    x, y = results.centres
    variance = 16 + 2 * PUFF_DIFFUSION * seconds
    squared_distance = (x - 28 - seconds * velocity[0]) ** 2 + (y - 34 - seconds * velocity[1]) ** 2
    return 16 / variance * np.exp(-squared_distance / (2 * variance))


def puff_error(results, velocity):
    return np.abs(results.fields["dye"][-1] - exact_puff(results, velocity, 10)).max()


def upwind_puff(results, velocity):
    """What upwind advection and explicit diffusion do to each Fourier mode, in as many equal steps."""
    start, steps = exact_puff(results, velocity, 0), results.summary["loop_steps"]
    dx, dt = 64 / len(start), 10 / steps
    phases = np.meshgrid(*2 * [2 * np.pi * np.fft.fftfreq(len(start))])
    drift = sum(abs(u) * dt / dx * np.expm1(-1j * np.sign(u) * k) for u, k in zip(velocity, phases, strict=True))
    spread = sum(2 * PUFF_DIFFUSION * dt / dx**2 * (np.cos(k) - 1) for k in phases)
    gain = (1 + spread) * (1 + drift)
    return np.fft.ifft2(np.fft.fft2(start) * gain**steps).real


def test_diffusion_converges_at_second_order(work):
    coarse, fine = (puff_error(run_puff(work, cells, [0, 0]), [0, 0]) for cells in (32, 64))
    assert np.log2(coarse / fine) > 1.8
    assert fine < 0.005


@pytest.mark.parametrize("flux", ["hllc", "roe"])
def test_a_drifting_puff_converges_at_first_order(work, flux):
    velocity = [0.6, -0.3]
    coarse, fine = (run_puff(work, cells, velocity, scheme={"flux": flux}) for cells in (64, 128))
    assert np.log2(puff_error(coarse, velocity) / puff_error(fine, velocity)) > 0.8
    # The run's last step is shorter than the others.
    assert np.abs(fine.fields["dye"][-1] - upwind_puff(fine, velocity)).max() < 1e-4


@pytest.mark.parametrize("velocity", [[0.6, -0.3], [-0.3, 0.6]])
def test_at_order_2_a_drifting_puff_converges_at_second_order(work, velocity):
    coarse, fine = (puff_error(run_puff(work, cells, velocity, scheme={"order": 2}), velocity) for cells in (64, 128))
    assert np.log2(coarse / fine) > 1.8


@pytest.mark.parametrize("outlet", ["east", "south"])
def test_a_front_from_an_inlet_follows_the_solution_for_a_given_flux(work, outlet):
    """The solution of van Genuchten and Alves (1982) for an inlet of the third type."""
    speed, diffusion, seconds = 0.5, 0.5, 40
    channel = Channel(outlet, cells=240, cell_size=0.25)
    case = channel.case(
        inlet={"type": "discharge", "value": speed * channel.width},
        outlet={"type": "depth", "value": 1},
        initial={"depth": 1, "velocity": channel.velocity(speed)},
        tracers=[{"name": "dye", "diffusion": diffusion, "inflow": {"inlet": 3}}],
        time={"end": seconds},
    )
    results = work.run(case)
    x = (np.arange(channel.cells) + 0.5) * channel.cell_size
    spread = diffusion + speed * channel.cell_size / 2  # with that of upwinding
    behind, ahead = ((x + sign * speed * seconds) / np.sqrt(4 * spread * seconds) for sign in (-1, 1))
    peclet = speed**2 * seconds / spread
    tail = np.sqrt(peclet / np.pi) - (1 + speed * x / spread + peclet) / 2 * erfcx(ahead)
    exact = 3 * (erfc(behind) / 2 + tail * np.exp(-(behind**2)))
    assert channel.along(results.fields["dye"][-1]) == pytest.approx(exact, abs=0.01)
    assert amount(results)[-1] == pytest.approx(3 * speed * channel.width * seconds, rel=1e-6)  # a trace has left


@pytest.mark.parametrize("scheme", swept(ALL_SCHEMES, keep=(0, 1, 2, 6)))
def test_a_dam_break_over_dry_hills_conserves_and_bounds_its_tracers(work, scheme):
    patchy = {"name": "dye", "initial": formula("sin(2 * x) * sin(3 * y) > 0 ? 7 : 2"), "diffusion": 0.05}
    tracers = [patchy, {"name": "even", "initial": 0.3}]
    output = {"fields_every": 0.7, "series_every": 0.3}
    results = work.run(dam_break(bed=ROUGH_BED, tracers=tracers, scheme=scheme, output=output, time={"end": 10}))
    wet = results.fields["depth"] > 0
    dye, even = results.fields["dye"], results.fields["even"]
    assert 2 <= dye[wet].min() < dye[wet].max() <= 7
    assert (even[wet] == even.dtype.type(0.3)).all()
    assert not wet.all() and not dye[~wet].any()
    rounding = results.summary["steps"] * np.finfo(dye.dtype).eps
    assert amount(results) == pytest.approx((dye[0] * results.fields["depth"][0]).sum(dtype=float), rel=rounding)


def test_what_inflows_and_rain_bring_is_all_there(work):
    case = basin(
        20,
        10,
        bed=ROUGH_BED,
        boundaries=[{"name": "river", "side": "west", "type": "discharge", "value": 2}],
        sources=[{"name": name, "at": [15, 5], "radius": 2, "discharge": 0.5} for name in ("pipe", "clean")],
        rain={"rate": 360},
        tracers=[{"name": "dye", "rain": 10, "inflow": {"river": [[0, 0], [4, 8], [6, 0]], "pipe": 1e9}}],
        time={"end": 10},
    )
    assert amount(work.run(case))[-1] == exactly(2 * 24 + 0.5 * 10 * 1e9 + 360 * MM_PER_HOUR * 200 * 10 * 10)
    assert amount(work.run(case, {"tracers.0.inflow.pipe": 0}))[-1] == exactly(2 * 24 + 2)


@pytest.mark.parametrize("scheme", swept(ALL_SCHEMES, keep=(0, 2)))
def test_the_budget_books_all_that_comes_and_goes(work, scheme):
    case = all_physics(work)
    inflow = {opening["name"]: 3e9 for opening in case["boundaries"] + case["sources"] if "name" in opening}
    inflow |= {"east": 3e9}
    case["boundaries"][2]["name"] = "east"
    case["tracers"].append({"name": "even", "initial": 3e9, "rain": 3e9, "inflow": inflow})
    results = work.run(case, {"scheme": scheme})
    budget = results.table("budget")
    rounding = results.summary["steps"] * np.finfo(results.fields["depth"].dtype).eps
    for name in ("stain", "salt"):
        amount, brought, gone, soaked = (budget[f"{name}_{term}"].to_numpy() for term in TERMS)
        assert min(brought[-1], gone[-1], soaked[-1]) > 0
        assert amount == pytest.approx(amount[0] + brought - gone - soaked, abs=rounding * amount.max())
    # A tracer that is the same in all the water has the water's budget.
    volumes = (budget.volume_m3, budget.inflow_m3 + budget.rain_m3, budget.outflow_m3, budget.infiltration_m3)
    for term, volume in zip(TERMS, volumes, strict=True):
        assert budget[f"even_{term}"].to_numpy() == pytest.approx(3e9 * volume.to_numpy(), rel=rounding)


def test_soil_and_sinks_take_the_water_as_it_is(work):
    pump = {"polygon": [[0, 0], [6, 0], [6, 8], [0, 8]], "discharge": -1}
    dye = {"name": "dye", "initial": formula("1 + x")}
    case = buckets(initial={"depth": 0.1}, infiltration={"model": "constant", "rate": 3600}, time={"end": 10})
    results = work.run(case | {"sources": [pump], "tracers": [dye]})
    x, _ = results.centres
    np.testing.assert_array_equal(results.fields["dye"][-1], in_buckets(results, np.where(x > 6, 1 + x, 0)))


def test_strong_diffusion_shortens_the_step_and_stays_bounded(work):
    dye = {"name": "dye", "initial": formula("sin(pi * x) * sin(pi * y) > 0"), "diffusion": 50}
    results = work.run(basin(initial={"depth": 1}, tracers=[dye], time={"end": 1}))
    assert results.mean_step <= 1 / (4 * 50)
    assert results.fields["dye"][-1] == pytest.approx(0.5, abs=1e-4)


def test_tracers_and_particles_leave_the_water_alone(work):
    case = all_physics(work)
    work.run(case).assert_same_fields(work.run(case, {"tracers": None, "particles": None}), FRAMES)


def test_sleeping_through_dry_land_changes_no_bit(work):
    case = basin(
        150,
        40,
        bed=formula("-0.05 * x"),
        initial={"depth": formula("x < 10 && y < 15")},
        infiltration={"model": "constant", "rate": 20000},
        tracers=[{"name": "dye", "initial": formula("1 + y"), "diffusion": 0.01}],
        time={"end": 40},
        output={"fields_every": 5},
    )
    asleep = work.run(case)
    assert asleep.summary["computed_cell_updates"] < 0.7 * asleep.summary["cells"] * asleep.summary["steps"]
    asleep.assert_same_bits(work.run(case, {"tuning.step.skip_dry": False}))


def test_a_gauge_reads_its_cell_and_the_kernels_are_timed(work):
    output = {"gauges": [{"name": "g", "at": [9.5, 2.5]}], "fields_every": 0.5, "series_every": 0.5}
    dye = {"name": "dye", "initial": formula("x"), "diffusion": 0.1}
    results = work.run(dam_break(tracers=[dye], output=output, timers="kernels"))
    np.testing.assert_array_equal(results.gauge("g").dye_concentration, results.fields["dye"][:, 2, 9])
    assert results.fields["dye"][-1, 2, 9] > 0
    timers = results.table("timers").set_index("name")
    assert (timers.loc["freshet::solver::diffusion", ["seconds", "bytes"]] > 0).all()


def test_a_case_without_transport_launches_nothing_for_it(work):
    timed = " ".join(work.run(dam_break(), ranks=2).table("timers").name)
    assert not [kernel for kernel in ("diffusion", "particles", "courier") if kernel in timed]


@pytest.mark.parametrize(
    ("tracer", "fragments"),
    [
        ({"name": "depth"}, ("tracers.0.name", "taken")),
        ({"name": "=a/b"}, ("tracers.0.name", "letters")),
        ({"name": "dye", "inflow": {"nile": 1}}, ("tracers.0.inflow.nile", "no boundary or source")),
        ({"name": "dye", "diffusion": -1}, ("tracers.0.diffusion",)),
        ({"name": "dye", "initial": 1e30}, ("tracers.0.initial", "out of range")),
    ],
)
def test_a_bad_tracer_is_refused(work, tracer, fragments):
    assert_mentions(work.refusal(basin(tracers=[tracer])), *fragments)
