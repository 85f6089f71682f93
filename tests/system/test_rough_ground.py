"""Trapped water comes to rest, outlets let water go, and walls reflect it without dragging."""

import math

import numpy as np
import pytest

from validation.mechanics import speeds

from .cases import ALL_SCHEMES, GRAVITY, SIDES, SWEPT_SCHEMES, Channel, basin, formula, manning_depth, swept
from .results import exactly
from .workspace import assert_mentions, warnings_in

ROUGH = {"coefficient": 0.03}

each_scheme = pytest.mark.parametrize("numerics", SWEPT_SCHEMES)


@pytest.mark.parametrize("numerics", swept(ALL_SCHEMES, keep=(0, -1)))
@pytest.mark.parametrize("wall", ["", " + (x > 150 + y / 2 ? nodata : 0)"], ids=["box", "stairs"])
def test_ponds_lie_still_under_drizzle(work, numerics, wall):
    ground = formula("rint(-0.05 * x + 3 * sin(x * y))" + wall)
    case = basin(bed=ground, cell_size=30, initial={"depth": 0.5}, friction=ROUGH, rain={"rate": 1}, scheme=numerics)
    results = work.run(case | {"time": {"end": 7200}})
    # A pond passes on at most the rain of the whole box, 0.024 m3/s, which is under 1 mm/s through one of its cells.
    assert speeds(results.fields)[-1][results.depth > 1].max() < 0.02


@each_scheme
@pytest.mark.parametrize("friction", [{"friction": ROUGH}, {}], ids=["rough", "frictionless"])
@pytest.mark.parametrize("edge", [-0.2, -1e-4, 0, 0.2])
def test_an_open_side_holds_no_lake(work, numerics, friction, edge):
    lake = basin(20, 2, bed=formula(f"x > 19 ? {edge} : 0"), initial={"level": 1}, scheme=numerics, **friction)
    results = work.run(lake | {"boundaries": [{"side": "east", "type": "open"}], "time": {"end": 600}})
    assert (results.fields["bed"] + results.depth).max() < max(edge, 0) + 0.03


@each_scheme
def test_a_lake_leaves_by_a_side_that_the_ground_falls_along(work, numerics):
    lake = basin(bed=formula("0.02 * x"), initial={"level": 1}, friction=ROUGH, scheme=numerics)
    results = work.run(lake | {"boundaries": [{"side": "north", "type": "open"}], "time": {"end": 300}})
    assert results.totals["final_m3"] < 0.01 * results.totals["initial_m3"]


@each_scheme
@pytest.mark.parametrize("angle", [0, 30, 90, 225])
def test_uniform_flow_passes_open_sides_exactly(work, numerics, angle):
    heading = np.round([math.cos(math.radians(angle)), math.sin(math.radians(angle))], 15)
    slope, discharge = 0.002, 0.5
    depth = manning_depth(discharge, ROUGH["coefficient"], slope)
    current = {"depth": depth, "velocity": (discharge / depth * heading).tolist()}
    upstream = {"west": heading[0] > 0, "east": heading[0] < 0, "south": heading[1] > 0, "north": heading[1] < 0}
    sides = [{"side": side, "type": "transmissive" if upstream[side] else "open"} for side in SIDES]
    plane = formula(f"-{slope} * ({heading[0]} * x + ({heading[1]}) * y)")
    case = basin(40, 40, bed=plane, initial=current, friction=ROUGH, boundaries=sides, scheme=numerics)
    results = work.run(case | {"time": {"steps": 5}})
    # The first cells feel no slope at order 1, and news of that travels a cell in each stage.
    rows = np.s_[:] if heading[1] == 0 else np.s_[12:] if heading[1] > 0 else np.s_[:-12]
    columns = np.s_[:] if heading[0] == 0 else np.s_[12:] if heading[0] > 0 else np.s_[:-12]
    assert results.depth[rows, columns] == exactly(depth)


@each_scheme
def test_a_current_on_level_ground_without_friction_leaves_as_it_is(work, numerics):
    inlet, current = {"type": "discharge", "value": 1}, {"depth": 1, "velocity": [0.5, 0]}
    case = Channel().case(inlet=inlet, outlet={"type": "open"}, initial=current, scheme=numerics, time={"end": 40})
    assert work.run(case).depth == exactly(1)


def test_a_flood_leaves_a_level_reach(work):
    reach = basin(50, 1, bed=formula("max(0, 0.01 * (450 - x))"), cell_size=10, friction={"coefficient": 0.04})
    reach |= {"sources": [{"at": [5, 5], "discharge": [[0, 10], [1800, 10], [1801, 0]]}], "time": {"end": 7200}}
    for kind in ("open", "normal"):
        results = work.run(reach | {"boundaries": [{"side": "east", "type": kind}]})
        assert results.fields["max_depth"][0, -1] < 1.1 * manning_depth(1, 0.04, 0.01)
        assert results.totals["final_m3"] < 0.002 * results.totals["inflow_m3"]
        assert warnings_in(results.log) == []


def test_normal_warns_where_the_bed_gives_it_no_slope(work):
    case = basin(bed=formula("y > 5 ? 0 : -0.01 * x"), friction=ROUGH, boundaries=[{"side": "east", "type": "normal"}])
    for log in (work.run(case, ranks=2).log, work.call("check", work.case_file(case)).stderr):
        (warning,) = warnings_in(log)
        assert_mentions(warning, "boundaries.0", "3 of", "0.0001", "Give the slope")
    assert warnings_in(work.run(case, {"boundaries.0.value": 0.01}).log) == []


@pytest.mark.parametrize("ranks", [[3, 1], [1, 3], [2, 2]], ids=str)
def test_the_ground_at_the_rim_is_the_same_for_any_cut(work, ranks):
    """Stretches of the bed, and the corners of stairs, reach into other ranks' cells."""
    ground = formula("abs(x - y - 4) < 1.2 && y > 3 ? nodata : -0.01 * x - 0.02 * y + 0.002 * sin(x * y)")
    outlets = [{"side": "east", "type": "normal"}, {"side": "north", "type": "open"}]
    case = basin(16, 12, bed=ground, initial={"depth": 0.3}, friction=ROUGH, boundaries=outlets, time={"end": 5})
    work.run(case, {"parallel.ranks": ranks}, ranks=math.prod(ranks)).assert_same_bits(work.run(case))


@each_scheme
def test_a_narrow_channel_at_a_low_angle_runs_no_deeper_between_no_data(work, numerics):
    """Its banks have treads four cells long."""

    def depth(bank):
        ground = formula(f"-0.001 * x + (abs(y - 20 - x / 4) < 10.3 ? 0 : {bank})")
        ends = [{"side": "west", "range": [10, 30], "type": "discharge", "value": 30}, {"side": "east", "type": "open"}]
        channel = basin(80, 28, bed=ground, cell_size=5, friction=ROUGH, boundaries=ends, scheme=numerics)
        return work.run(channel | {"time": {"end": 1200}}).depth[9, 20]

    assert depth("nodata") < 1.05 * depth(5)


@pytest.mark.parametrize("numerics", swept(ALL_SCHEMES, keep=(0, -1)))
def test_the_short_cut_for_gentle_ground_changes_no_bit(work, numerics):
    """`march` takes it until it meets the hollows and crests in the north-east."""
    ground = formula("0.005 * sin(x) * cos(y) + (x > 300 && y > 8 ? 0.9 * sin(x * y) : 0)")
    water = {"level": formula("1 + 0.2 * sin(x / 9)"), "velocity": [0.5, -0.3]}
    case = basin(400, 16, bed=ground, initial=water, scheme=numerics, time={"steps": 30})
    work.run(case, {"tuning.step.variant": "march"}).assert_same_bits(work.run(case, {"tuning.step.variant": "cell"}))


@each_scheme
@pytest.mark.parametrize("angle", [0, 45])
def test_a_wave_that_meets_a_wall_head_on_doubles_and_returns(work, numerics, angle):
    cos, sin, height = math.cos(math.radians(angle)), math.sin(math.radians(angle)), 0.01
    along = f"({cos} * x + {sin} * y)"
    hump = f"{height} * exp(-(({along} - 130) / 25)^2)"
    speed = f"{math.sqrt(GRAVITY)} * {hump}"
    wave = {"depth": formula(f"1 + {hump}"), "velocity": [formula(f"{share} * {speed}") for share in (cos, sin)]}
    strip = f"abs({cos} * y - {sin} * x) < 100"
    cells = (280, 280) if angle else (200, 2)
    case = basin(*cells, bed=formula(f"{along} < 190 && {strip} ? 0 : nodata"), initial=wave, scheme=numerics)
    results = work.run(case | {"time": {"end": 90 / math.sqrt(GRAVITY)}})
    on_axis = [np.diag(field) if angle else field[0] for field in (results.fields["max_depth"], results.depth)]
    peak, last = (depth[~np.isnan(depth)] - 1 for depth in on_axis)
    # First-order diffusion, c dx (1 - cfl) / 2, takes 5 % off this crest on its way there, and 7 % by the end.
    assert peak[-1] == pytest.approx(2 * height, rel=0.07)
    assert last.max() == pytest.approx(height, rel=0.1)
