"""Each type of boundary does what docs/case.md says, whichever way it faces."""

import math

import numpy as np
import pytest

from .cases import GRAVITY, PERIODIC, SIDES, SWEPT_SCHEMES, Channel, basin, dam_break, formula, manning_depth
from .results import exactly

ROUGH = {"coefficient": 0.03}
# A misplaced half cell of bed, or a wrong law, shows as several per cent in these cases.
ONE_PERCENT = 0.01


@pytest.fixture(params=SWEPT_SCHEMES)
def run(work, request):
    return lambda case, changes=None: work.run(case | {"scheme": request.param}, changes)


@pytest.fixture(params=SIDES)
def side(request):
    return request.param


def test_walls_let_nothing_pass_and_are_the_default(run):
    walled = run(dam_break(time={"end": 20}, boundaries=[{"side": side, "type": "wall"} for side in SIDES]))
    assert walled.totals["inflow_m3"] == walled.totals["outflow_m3"] == 0
    assert walled.depth.min() > 0
    assert walled.hash == run(dam_break(time={"end": 20})).hash


def test_a_ring_of_no_data_acts_as_the_walls_do(run):
    water = {"depth": formula("1 + 0.05 * x - 0.03 * y"), "velocity": [0.5, -0.3]}
    walled = run(basin(12, 8, initial=water, time={"end": 5}))
    ring = formula("x < 0 || x > 12 || y < 0 || y > 8 ? nodata : 0")
    ringed = run(basin(16, 12, bed=ring, origin=(-2, -2), initial=water, time={"end": 5}))
    np.testing.assert_array_equal(ringed.depth[2:-2, 2:-2], walled.depth)


def test_periodic_sides_have_no_seam(work, run):
    def flood(shift):
        bed, depth = np.roll(np.random.default_rng(2).uniform(0, 0.3, (2, 7, 9)), shift, axis=(1, 2))
        water = {"depth": work.write_grid("depth.asc", depth), "velocity": [0.7, -0.4]}
        return run(
            basin(9, 7, bed=work.write_grid("bed.asc", bed), initial=water, boundaries=PERIODIC, time={"end": 4})
        )

    np.testing.assert_array_equal(flood((3, 4)).depth, np.roll(flood((0, 0)).depth, (3, 4), axis=(0, 1)))


@pytest.mark.parametrize("kind", ["open", "normal"])
def test_uniform_flow_leaves_a_slope_undisturbed(run, side, kind):
    channel, discharge, slope = Channel(side, cell_size=2), 0.5, 0.004
    inlet = {"type": "discharge", "value": discharge * channel.width}
    results = run(channel.case(inlet=inlet, outlet={"type": kind}, slope=slope, friction=ROUGH, time={"end": 900}))
    expected = manning_depth(discharge, ROUGH["coefficient"], slope)
    assert channel.along(results.depth)[25:] == pytest.approx(expected, rel=ONE_PERCENT)


@pytest.mark.parametrize("kind", ["open", "critical", "normal"])
def test_nothing_flows_in_at_an_outlet(run, side, kind):
    channel = Channel(side)
    outlet = {"type": kind, "value": 0.01} if kind == "normal" else {"type": kind}
    receding = {"depth": 1, "velocity": channel.velocity(-2)}
    results = run(channel.case(outlet=outlet, slope=-0.01, initial=receding, friction=ROUGH, time={"end": 3}))
    assert results.totals["inflow_m3"] == 0


def test_a_current_passes_in_and_out_through_transmissive_sides(run, side):
    channel, passing = Channel(side), {"type": "transmissive"}
    current = {"depth": 1, "velocity": channel.velocity(2)}
    results = run(channel.case(inlet=passing, outlet=passing, initial=current, time={"end": 5}))
    assert results.depth == exactly(1)
    assert [results.net("inlet"), -results.net("outlet")] == exactly([2 * channel.width * 5] * 2)


def test_a_lake_leaves_over_a_free_fall_as_ritter_says(run, side):
    channel, seconds = Channel(side, cells=200, cell_size=0.25), 12
    results = run(channel.case(outlet={"type": "critical"}, initial={"depth": 1}, time={"end": seconds}))
    expected = 8 / 27 * math.sqrt(GRAVITY) * channel.width * seconds
    # The first cells to empty blur the fan: a few out of the 150 that it comes to span.
    assert -results.net("outlet") == pytest.approx(expected, rel=0.02)


def test_normal_takes_its_friction_slope_from_value(run, side):
    channel, discharge, slope = Channel(side, cells=10, cell_size=2), 0.2, 0.0005
    inlet = {"type": "discharge", "value": discharge * channel.width}
    results = run(
        channel.case(inlet=inlet, outlet={"type": "normal", "value": slope}, friction=ROUGH, time={"end": 900})
    )
    expected = manning_depth(discharge, ROUGH["coefficient"], slope)
    assert channel.along(results.depth)[-1] == pytest.approx(expected, rel=ONE_PERCENT)


def test_normal_gives_no_more_than_critical(run):
    def outflow(outlet):
        return run(Channel().case(outlet=outlet, initial={"depth": 1}, friction=ROUGH, time={"end": 10})).net("outlet")

    assert outflow({"type": "normal", "value": 1}) == exactly(outflow({"type": "critical"}))


@pytest.mark.parametrize("start", [0, 1.5], ids=["filling", "draining"])
@pytest.mark.parametrize(("kind", "value"), [("depth", 0.6), ("level", 100.6)])
def test_a_basin_settles_at_what_is_held(run, side, kind, value, start):
    channel = Channel(side, cells=6)
    case = channel.case(outlet={"type": kind, "value": value}, height=100, initial={"depth": start})
    results = run(case | {"friction": {"coefficient": 0.3}, "time": {"end": 600}})
    # Friction is quadratic, so the last sloshing dies only as 1 / t.
    assert results.depth == pytest.approx(0.6, rel=ONE_PERCENT)
    assert results.net("outlet") == exactly((results.depth - start).sum())


@pytest.mark.parametrize("kind", ["depth", "level"])
def test_a_short_basin_follows_a_slow_tide(work, run, kind):
    tide = work.write("tide.csv", "time_s,height_m\n0,1\n200,1.4\n400,0.8\n")
    case = Channel(cells=4).case(outlet={"type": kind, "value": tide}, initial={"depth": 1}, time={"end": 500})
    results = run(case, {"output.fields_every": 50})
    expected = np.interp(results.fields["time"], [0, 200, 400], [1, 1.4, 0.8])
    # The basin lags by the time that a wave takes to cross it and return, while the tide moves 3 mm/s.
    assert results.fields["depth"].mean(axis=(1, 2)) == pytest.approx(
        expected, abs=0.003 * 8 / math.sqrt(GRAVITY * 0.8)
    )


@pytest.mark.parametrize("kind", ["level", "wave"])
def test_still_water_stays_still_across_an_uneven_section(run, kind):
    boundaries = [{"side": side, "type": kind, "value": 10.3} for side in SIDES]
    bed = formula("10 + 0.5 * sin(x) * cos(0.7 * y)")
    results = run(basin(bed=bed, initial={"level": 10.3}, boundaries=boundaries, time={"steps": 100}))
    assert np.abs(results.discharge).max() < 1e-9  # the project's bound for a lake at rest


def test_a_wave_comes_in_whole_and_leaves_without_reflection(run, side):
    channel, depth, height, duration = Channel(side, cells=200, cell_size=0.5), 2, 0.01, 16
    speed = math.sqrt(GRAVITY * depth)
    pulse = [[t / 2, height * math.sin(math.pi * t / 2 / duration) ** 2] for t in range(2 * duration + 1)]
    case = channel.case(inlet={"type": "wave", "value": pulse}, height=-depth, initial={"level": 0})
    results = run(case | {"time": {"end": 1.5 * duration + 200 / speed}, "output": {"fields_every": duration}})
    levels = channel.along(results.fields["depth"]) - depth
    expected = np.interp(duration - (np.arange(200) + 0.5) * 0.5 / speed, *np.transpose(pulse))
    # First-order diffusion, c dx (1 - cfl) / 2, flattens this crest by 2 % by the time that all of it is inside.
    assert levels[1] == pytest.approx(expected, abs=0.04 * height)
    # It has been to the far wall and back. A held level would have sent all of it in again.
    assert np.abs(levels[-1]).max() < ONE_PERCENT * height


def test_discharge_enters_a_dry_channel_in_full(run, side):
    channel = Channel(side)
    results = run(channel.case(inlet={"type": "discharge", "value": 3}, time={"end": 5}, output={"series_every": 1}))
    budget = results.table("budget")
    assert budget.inlet_net_m3.to_numpy() == exactly(3 * budget.time_s.to_numpy())
    critical_depth = ((3 / channel.width) ** 2 / GRAVITY) ** (1 / 3)
    # A first step as long as dry ground allows would pile up metres; the water's energy head is 1.5 critical depths.
    assert results.fields["max_depth"].max() < 1.5 * critical_depth


def test_discharge_on_a_dry_section_goes_to_the_lowest_faces(work):
    inlet = [{"side": "west", "type": "discharge", "value": 1}]
    results = work.run(basin(bed=formula("abs(y - 3)"), boundaries=inlet))
    assert np.argwhere(results.depth > 0).tolist() == [[2, 0], [3, 0]]


def test_discharge_is_shared_as_depth_to_the_five_thirds(work):
    inlet = [{"side": "south", "type": "discharge", "value": 2}]
    results = work.run(basin(bed=formula("-1 - 0.25 * x"), initial={"level": 0}, boundaries=inlet))
    before, after = results.fields["depth"][:, 0]
    shares = before ** (5 / 3) / (before ** (5 / 3)).sum()
    # Shares are rounded to 22 bits, so that their sum is the same on any ranks.
    assert after - before == pytest.approx(2 * results.mean_step * shares, rel=2**-22)


def test_subcritical_inflow_takes_the_depth_from_inside(run, side):
    # The jet of 0.3 m is drowned: its conjugate depth is 1.1 m.
    channel = Channel(side)
    inlet, outlet = {"type": "discharge", "value": 1.5 * channel.width, "depth": 0.3}, {"type": "depth", "value": 2}
    flowing = {"depth": 2, "velocity": channel.velocity(0.75)}
    results = run(channel.case(inlet=inlet, outlet=outlet, initial=flowing, time={"end": 10}))
    assert results.depth == exactly(2)
    assert channel.discharge(results) == exactly(1.5)


def test_supercritical_inflow_enters_at_the_given_depth(run, side):
    channel = Channel(side)
    inlet = {"type": "discharge", "value": 2 * channel.width, "depth": [[0, 0.5], [10, 0.25]]}
    results = run(channel.case(inlet=inlet, outlet={"type": "open"}, time={"end": 60}))
    assert results.depth == exactly(0.25)
    assert channel.discharge(results) == exactly(2)


def test_supercritical_inflow_enters_at_critical_depth_by_default(run, side):
    channel, slope = Channel(side, cells=200, cell_size=0.1), 0.05
    inlet = {"type": "discharge", "value": 2 * channel.width}
    results = run(channel.case(inlet=inlet, outlet={"type": "open"}, slope=slope, time={"end": 40}))
    depth = channel.along(results.depth)
    head = channel.along(results.fields["bed"]) + depth + (2 / depth) ** 2 / (2 * GRAVITY)
    expected = slope * 20 + 1.5 * (2**2 / GRAVITY) ** (1 / 3)  # Bernoulli, from critical flow at the inlet
    assert head == pytest.approx(expected, rel=ONE_PERCENT)


def test_a_hydrograph_that_starts_from_nothing_is_not_stepped_over(run):
    hydrograph = [[0, 0], [20, 0], [30, 2], [50, 0]]
    results = run(Channel().case(inlet={"type": "discharge", "value": hydrograph}, friction=ROUGH, time={"end": 60}))
    assert results.net("inlet") == exactly(30)


@pytest.mark.parametrize("kind", ["level", "depth"])
def test_a_tide_that_rises_onto_dry_land_is_not_stepped_over(run, kind):
    tide = {"type": kind, "value": [[0, 0], [20, 0], [60, 0.5], [100, 0]]}
    results = run(Channel(cells=4).case(inlet=tide, friction=ROUGH, time={"end": 110}))
    peaks = results.fields["max_depth"]
    # The lag of a wave that crosses and returns, 4 s, at 12.5 mm/s.
    assert peaks[:, 0] == pytest.approx(0.5, abs=0.05)
    # The basin sloshes, which so few cells damp: on 64, the far end reaches 0.685 m.
    assert 0.45 < peaks.min() <= peaks.max() < 0.685
