"""Weirs, culverts and pumps, beside their closed forms."""

import math

import numpy as np
import pytest
from scipy.optimize import brentq

from .cases import ALL_SCHEMES, GRAVITY, SWEPT_SCHEMES, Channel, basin, formula, rectangle, swept
from .results import exactly
from .workspace import assert_mentions

CLOSE = 0.05
POND = 40 * 40
LEVEE = {"name": "levee", "type": "weir", "line": [[40, 0], [40, 40]], "crest": 4}
ENDS = {"from": [30, 21], "to": [54, 21], "radius": 9}
PIPE = {"name": "pipe", "type": "culvert", **ENDS, "diameter": 1, "length": 20}
PUMP = {"name": "pump", "type": "pump", **ENDS, "discharge": 2}


def two_ponds(west, east, structures, end, wall="nodata", east_bed=0, **sections):
    """Each is 40 m square, and holds water to that level."""
    bed = formula(f"x < 40 ? 0 : x < 44 ? {wall} : {east_bed}")
    level = formula(f"x < 40 ? {west} : {east}")
    return basin(
        42, 20, bed=bed, cell_size=2, initial={"level": level}, structures=structures, time={"end": end}, **sections
    )


def levels(results):
    """The mean of each pond, in each frame."""
    level = results.fields["depth"] + results.fields["bed"]
    return level[:, :, :20].mean(axis=(1, 2)), level[:, :, 22:].mean(axis=(1, 2))


def readings(results, name):
    return results.table("structures").groupby("structure").get_group(name).set_index("time_s")


def drained_head(head, coefficient, length, area, time):
    return (head**-0.5 + coefficient * length * time / (2 * area)) ** -2


@pytest.mark.parametrize("numerics", swept(ALL_SCHEMES, keep=(0, 3)))
def test_a_pond_drains_over_a_weir(work, numerics):
    weir = LEVEE | {"coefficient": 1.5}
    case = two_ponds(4.3, -9, [weir], 200, wall=-5, east_bed=-5, scheme=numerics, output={"fields_every": 50})
    results = work.run(case)
    expected = drained_head(0.3, 1.5, 40, POND, results.fields["time"])
    assert levels(results)[0] - 4 == pytest.approx(expected, rel=CLOSE)
    rows = readings(results, "levee")
    assert list(rows) == ["structure", "discharge_m3_s", "level_from_m", "level_to_m"]
    assert rows.discharge_m3_s.values == pytest.approx(60 * (rows.level_from_m.values - 4) ** 1.5, rel=1e-3)


@pytest.mark.parametrize("line", [[[20, 0], [60, 40]], [[50, 40], [30, 0]]], ids=["45-degrees", "reversed"])
def test_a_slanting_weir_counts_its_true_length(work, line):
    (x0, y0), (x1, y1) = line
    behind = f"x < {x0} + {(x1 - x0) / (y1 - y0)} * (y - {y0}) + 0.01"
    shifted = [[x + 0.01, y] for x, y in line]
    case = basin(80, 40, bed=formula(f"{behind} ? 0 : -5"), initial={"depth": formula(f"{behind} ? 4.2 : 0")})
    results = work.run(case, {"structures": [LEVEE | {"line": shifted}], "time": {"end": 100}})
    pond = results.fields["bed"] == 0
    expected = drained_head(0.2, 1.705, math.dist(*line), pond.sum(), 100)
    assert results.depth[pond].mean() - 4 == pytest.approx(expected, rel=CLOSE)
    assert (np.sign(readings(results, "levee").discharge_m3_s) == np.sign(y1 - y0)).all()


@pytest.mark.parametrize("outlet", ["east", "south"])
@pytest.mark.parametrize("tail", [0.2, 0.45])
def test_a_drowned_weir_follows_villemonte(work, outlet, tail):
    channel = Channel(outlet)
    line = [[25, 0], [25, 2]] if outlet == "east" else [[0, 25], [2, 25]]
    case = channel.case(
        inlet={"type": "discharge", "value": 1},
        outlet={"type": "level", "value": 2 + tail},
        initial={"level": 2 + tail},
        friction={"coefficient": 0.03},
        structures=[LEVEE | {"line": line, "crest": 2}],
        time={"end": 1500},
    )
    head = brentq(lambda h: 1.705 * h**1.5 * (1 - (tail / h) ** 1.5) ** 0.385 - 0.5, tail, 2)
    assert channel.along(work.run(case).depth)[:24].mean() - 2 - tail == pytest.approx(head - tail, rel=CLOSE)


@pytest.mark.parametrize("numerics", SWEPT_SCHEMES)
def test_a_weir_under_the_ground_changes_nothing(work, numerics):
    case = two_ponds(2, 0.5, [], 20, wall="0.6 * sin(y)", scheme=numerics)
    work.run(case, {"structures": [LEVEE | {"crest": -1}]}).assert_same_fields(work.run(case), ["depth"])


@pytest.mark.parametrize("numerics", SWEPT_SCHEMES)
@pytest.mark.parametrize("inside", [0, 1.5, 3], ids=["dry", "lower", "level"])
def test_a_ring_levee_holds_still_water_on_rough_ground(work, numerics, inside):
    ring = [[20, 3.7], [36.3, 20], [20, 36.3], [3.7, 20], [20, 3.7]]
    case = basin(40, 40, bed=formula("0.5 + 0.4 * sin(x) * cos(2 * y)"), time={"end": 20}, scheme=numerics)
    case["structures"] = [LEVEE | {"line": ring}]
    within = "abs(x - 20) + abs(y - 20) < 16.3"
    crest = 2.9 if inside == 3 else 3.1
    results = work.run(case, {"initial.level": formula(f"{within} ? {inside} : 3"), "structures.levee.crest": crest})
    assert results.depth == pytest.approx(results.fields["depth"][0], abs=1e-9)
    assert results.fields["max_speed"].max() < 1e-9


@pytest.mark.parametrize("numerics", SWEPT_SCHEMES)
def test_weirs_on_rough_ground_make_no_energy(work, numerics):
    lines = np.random.default_rng(3).uniform(0, 40, (12, 2, 2)).tolist()
    weirs = [{"type": "weir", "line": line, "crest": 1 + 0.2 * n} for n, line in enumerate(lines)]
    bed = formula("0.05 * (40 - x) + 0.3 * sin(x) * cos(0.7 * y)")
    case = basin(40, 40, bed=bed, initial={"level": formula("x < 8 ? 4 : 0")}, structures=weirs, scheme=numerics)
    fields = work.run(case, {"time": {"end": 60}, "output.fields_every": 2}).fields
    h, q2 = fields["depth"], fields["discharge_x"] ** 2 + fields["discharge_y"] ** 2
    energy = (GRAVITY * h * (fields["bed"] + h / 2) + q2 / (2 * np.maximum(h, 1e-6))).sum(axis=(1, 2))
    assert (np.diff(energy) < 0).all()
    assert fields["max_speed"].max() < 2 * math.sqrt(GRAVITY * 4.3)


def test_a_breach_opens_when_its_crest_falls(work):
    breach = {"name": "breach", "type": "weir", "line": [[40, 16], [40, 24]], "crest": [[0, 4], [50, 4], [60, 0]]}
    lines = [{"name": "along", "points": LEVEE["line"]}]
    case = two_ponds(3, 0, [LEVEE, breach], 600, wall=0, friction={"coefficient": 0.1}, output={"lines": lines})
    results = work.run(case, {"output.series_every": 5})
    through = readings(results, "breach").discharge_m3_s
    assert (through.loc[:50] == 0).all()
    assert through[65] > 10
    assert (readings(results, "levee").discharge_m3_s == 0).all()
    assert results.line("along").values == exactly(through.values)
    assert results.depth == pytest.approx(3 * 20 / 42, abs=0.05)


def test_nothing_passes_a_dry_crest(work):
    tracers = [{"name": "salt", "initial": formula("x < 40"), "diffusion": 5}]
    particles = [{"polygon": rectangle(34, 1, 40, 39), "spacing": 1}]
    case = two_ponds(2, 1, [LEVEE], 30, wall=0, tracers=tracers, particles=particles, wind={"velocity": [30, 10]})
    results = work.run(case, {"initial.velocity": [1, 0], "scheme.order": 2})
    assert (results.fields["salt"][-1] == (results.centres[0] < 40)).all()
    assert results.particles["x"].max() < 40
    assert levels(results)[0] == exactly(2)


@pytest.mark.parametrize(
    "size", [{"diameter": 1}, {"diameter": None, "width": 1.5, "height": 0.8}], ids=["round", "box"]
)
@pytest.mark.parametrize("forwards", [True, False])
def test_a_drowned_culvert_levels_two_ponds_and_rests(work, size, forwards):
    area, perimeter = (math.pi / 4, math.pi) if size["diameter"] else (1.2, 4.6)
    losses = 1.5 + 2 * GRAVITY * 0.013**2 * 20 / (area / perimeter) ** (4 / 3)
    seconds = POND / (area * math.sqrt(2 * GRAVITY / losses))
    case = two_ponds(*((4, 3) if forwards else (3, 4)), [PIPE | size], 1.5 * seconds)
    results = work.run(case, {"output.fields_every": seconds / 4})
    west, east = levels(results)
    assert np.sqrt(abs(west - east))[:4] == pytest.approx([1, 0.75, 0.5, 0.25], rel=CLOSE)
    assert (west[-1], east[-1]) == pytest.approx((3.5, 3.5), abs=1e-4)
    flow = readings(results, "pipe").discharge_m3_s * (1 if forwards else -1)
    assert flow[0] == pytest.approx(POND / seconds, rel=0.001)
    assert (np.diff(flow.loc[: 0.95 * seconds]) < 0).all()
    assert flow.loc[1.1 * seconds :].abs().max() < 0.02 * flow[0]


def headwater_by_hds5(discharge, is_round):
    """Of a barrel 1 m high and wide, in the report's own terms."""
    intensity = 1.811 * discharge / (math.pi / 4 if is_round else 1)
    k, m, c, y = (0.0098, 2, 0.0398, 0.67) if is_round else (0.026, 1, 0.0347, 0.81)
    if intensity >= 4:
        return c * intensity**2 + y
    assert intensity <= 3.5

    def section(depth):
        angle = 2 * math.acos(1 - 2 * depth)
        return ((angle - math.sin(angle)) / 8, math.sin(angle / 2)) if is_round else (depth, 1)

    depth = brentq(lambda d: GRAVITY * section(d)[0] ** 3 / section(d)[1] - discharge**2, 1e-3, 0.999)
    return depth + section(depth)[0] / section(depth)[1] / 2 + k * intensity**m


@pytest.mark.parametrize("is_round", [True, False], ids=["round", "box"])
@pytest.mark.parametrize("discharge", [0.1, 1.2, 3.5])
def test_a_steep_culvert_is_ruled_by_its_inlet(work, is_round, discharge):
    size = {} if is_round else {"diameter": None, "width": 1, "height": 1}
    case = two_ponds(headwater_by_hds5(discharge, is_round), -9, [PIPE | size], 1, east_bed=-3)
    results = work.run(case)
    assert levels(results)[1][-1] + 3 == pytest.approx(discharge / POND, rel=0.02)


def test_a_flap_shuts_against_the_tide_and_a_raised_invert_keeps_the_rest(work):
    assert levels(work.run(two_ponds(3, 4, [PIPE | {"flap": True}], 50)))[0] == exactly(3)
    wide = PIPE | {"flap": True, "diameter": None, "width": 30, "height": 2, "invert": [0.5, 0]}
    west, _ = levels(work.run(two_ponds(1, 0, [wide], 900, east_bed=-3, friction={"coefficient": 0.1})))
    assert 0.5 < west[-1] < 0.51


@pytest.mark.parametrize("numerics", SWEPT_SCHEMES)
def test_huge_culverts_on_single_cells_neither_overshoot_nor_overdraw(work, numerics):
    huge = [PIPE | {"name": f"pipe_{n}", "radius": 0, "diameter": 30} for n in range(4)]
    case = two_ponds(1, 0, huge, 1500, friction={"coefficient": 0.05}, scheme=numerics)
    results = work.run(case, {"output.fields_every": 50})
    west, east = levels(results)
    assert (west - east > -1e-3).all()
    assert west[-1] == pytest.approx(0.5, abs=1e-3)


def test_a_culvert_pours_nothing_on_its_road(work):
    results = work.run(two_ponds(2, 0, [PIPE | {"to": [50, 21]}], 30, wall=3))
    assert results.fields["max_depth"][:, 20:22].max() == 0


def test_a_pump_lifts_its_discharge_until_nothing_is_left(work):
    case = two_ponds(0.5, 2, [PUMP | {"discharge": [[0, 0], [100, 4]]}], 2000, friction={"coefficient": 0.02})
    west, east = levels(work.run(case, {"output.fields_every": 100}))
    assert (east[1] - 2) * POND == pytest.approx(200, rel=1e-5)
    assert 0 <= west[-1] < 0.02


def test_a_pump_cycles_between_its_levels_and_a_restart_knows_that_it_runs(work):
    spring = [{"polygon": rectangle(0, 0, 40, 40), "discharge": 1}]
    pump = PUMP | {"discharge": 3, "start_level": 1.2, "stop_level": 1.1}
    case = two_ponds(1.1, 0, [pump], 600, sources=spring, output={"series_every": 2})
    whole = work.run(case)
    rows = readings(whole, "pump")
    switches = rows.index[1:][np.diff(rows.discharge_m3_s > 0)]
    assert switches.values == pytest.approx([160, 240, 400, 480], rel=CLOSE)
    assert rows.discharge_m3_s[200.0] == exactly(3)
    paused = work.run(case, {"time.steps": round(whole.summary["steps"] / 3), "output.checkpoint_every": 999})
    work.restart(case, out=paused.folder, ranks=2).assert_same_series(whole)


@pytest.mark.parametrize("order", [1, 2])
def test_tracers_go_with_the_water(work, order):
    back = PUMP | {"from": ENDS["to"], "to": [20, 11]}
    tracers = [{"name": "salt", "initial": formula("x < 40 ? 30 + y / 8 : 0")}, {"name": "all", "initial": 3}]
    case = two_ponds(4.3, 1, [LEVEE, PIPE, back], 60, wall=0, tracers=tracers, scheme={"order": order})
    results = work.run(case)
    amounts = results.table("budget").salt_amount
    assert amounts.values == pytest.approx(amounts[0], rel=1e-13)
    assert results.fields["all"][-1] == exactly(3)
    salt = results.fields["salt"][-1]
    assert 0 <= salt.min() < salt[:, 22:].mean() < salt.max() <= 35


def town(**sections):
    """Everything at once, across any cut, on ground that is mostly dry and lets local steps differ."""
    structures = [
        {"type": "weir", "line": [[30.3, 0], [71, 60], [66, 96]], "crest": [[0, 3], [12, 1]]},
        {"type": "weir", "line": [[0, 48], [128, 48]], "crest": 1.6},
        {"type": "culvert", "from": [20, 47], "to": [110, 70], "radius": 5, "diameter": 1.5},
        {"type": "culvert", "from": [64, 30], "to": [21, 49], "radius": 4, "width": 2, "height": 1},
        {"type": "pump", "from": [22, 50], "to": [120, 8], "discharge": 1, "start_level": 2, "stop_level": 1.9},
    ]
    return basin(
        128,
        96,
        bed=formula("0.3 * sin(0.2 * x) * cos(0.3 * y) + (x < 12 && y < 12 ? -30 : 0)"),
        initial={"level": formula("x < 35 ? 2.5 : -1")},
        friction={"coefficient": 0.03},
        boundaries=[{"name": "river", "side": "north", "type": "rating", "value": [[0, 0], [2, 20]]}],
        structures=structures,
        time={"end": 15},
        output={"variables": ["bed", "depth", "max_level", "max_hazard", "peak_time", "duration"], "series_every": 1},
        **sections,
    )


TRANSPORT = {
    "tracers": [{"name": "dye", "initial": formula("y / ly"), "diffusion": 0.3}],
    "particles": [{"polygon": rectangle(10, 10, 34, 90), "spacing": 4}],
}


@pytest.mark.parametrize(
    "changes",
    [
        TRANSPORT,
        {"time.stepping": "local"},
        pytest.param({"time.stepping": "local", "scheme.flux": "roe"}, marks=pytest.mark.full),
        TRANSPORT | {"scheme": {"order": 2, "precision": "single"}},
    ],
    ids=["transport", "local", "local-roe", "order-2"],
)
def test_ranks_knobs_and_restarts_change_no_bit(work, changes):
    whole = work.run(town(), changes)
    assert (whole.table("structures").groupby("structure").discharge_m3_s.agg(np.ptp) > 0.1).all()
    work.run(town(), changes | {"parallel.ranks": [2, 2]}, ranks=4).assert_same_bits(whole)
    work.run(
        town(), changes | {"tuning": {"step": {"variant": "split", "skip_dry": False}}}, threads=2
    ).assert_same_bits(whole)
    paused = work.run(town(), changes | {"time.steps": whole.summary["steps"] // 2, "output.checkpoint_every": 99})
    resumed = work.restart(town(), changes, out=paused.folder, ranks=3)
    resumed.assert_same_series(whole)
    resumed.assert_same_fields(whole, ["max_level", "max_hazard", "peak_time", "duration"])


def test_a_move_carries_the_structures_and_the_resolved_case_reruns(work):
    whole = work.run(town())
    moved = work.run(town(), {"parallel": {"ranks": [3, 1], "balance_every": 25}}, ranks=3)
    moved.assert_same_bits(whole)
    assert moved.summary["balance"]["moves"] > 0
    work.run(whole.summary["case"]).assert_same_bits(whole)


@pytest.mark.parametrize(
    ("structure", "cause"),
    [
        (LEVEE | {"line": [[400, 0], [400, 40]]}, "no two active cells"),
        (LEVEE | {"line": [[42, 0], [42, 40]]}, "no two active cells"),
        (LEVEE | {"coefficient": 0}, "coefficient"),
        (LEVEE | {"crest": None}, "crest"),
        (PIPE | {"to": [540, 21]}, "outside the domain"),
        (PIPE | {"to": [43, 21], "radius": 0}, "no active cell"),
        (PIPE | {"radius": 30}, "overlap"),
        (PIPE | {"diameter": -1}, "diameter"),
        (PIPE | {"width": 2}, "round or a box"),
        (PIPE | {"length": 0}, "length"),
        (PUMP | {"discharge": -2}, "discharge"),
        (PUMP | {"start_level": 1, "stop_level": 2}, "below start_level"),
        (PUMP | {"diameter": 1}, "diameter"),
    ],
)
def test_an_impossible_structure_is_refused_by_name(work, structure, cause):
    case = two_ponds(1, 1, [structure | {"name": "Mill Lane"}], 1)
    assert_mentions(work.refusal(case), "Mill Lane", cause, "case.yaml")
    assert_mentions(work.error("check", work.case_file(case)), "Mill Lane", cause)
