"""Which faces a side, a range or a polygon picks, and how the budget names them."""

import numpy as np
import pytest

from .cases import SIDES, basin, formula, rectangle
from .results import exactly

ORIGIN = (100, 200)
# No-data in columns 4 to 7 and rows 3 to 4.
HOLE = formula("x > 104 && x < 108 && y > 203 && y < 205 ? nodata : 0")
AROUND_HOLE = rectangle(103, 202, 109, 206)
SHORES = {"east": np.s_[3:5, 3], "west": np.s_[3:5, 8], "north": np.s_[2, 4:8], "south": np.s_[5, 4:8]}
EDGES = {"west": np.s_[:, 0], "east": np.s_[:, -1], "south": np.s_[0, :], "north": np.s_[-1, :]}
INLET = {"type": "discharge", "value": 1}


def cells(*slices):
    chosen = np.zeros((8, 12), bool)
    for part in slices:
        chosen[part] = True
    return chosen


@pytest.fixture
def wetted(work):
    """After one step on dry ground, only the cells behind an inlet's faces hold water."""
    return lambda *boundaries, bed=0: work.run(basin(bed=bed, origin=ORIGIN, boundaries=list(boundaries))).depth > 0


@pytest.mark.parametrize("side", SIDES)
def test_a_whole_side(wetted, side):
    np.testing.assert_array_equal(wetted({"side": side, **INLET}), cells(EDGES[side]))


@pytest.mark.parametrize(
    ("side", "span", "expected"),
    [
        ("west", [201.4, 204.4], np.s_[1:4, 0]),
        ("east", [205.6, 999], np.s_[6:, -1]),
        ("south", [102.6, 105.6], np.s_[0, 3:6]),
        ("north", [0, 100.7], np.s_[-1, 0]),
    ],
    ids=SIDES,
)
def test_a_range_holds_the_faces_whose_middles_lie_in_it(wetted, side, span, expected):
    np.testing.assert_array_equal(wetted({"side": side, "range": span, **INLET}), cells(expected))


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        pytest.param({"polygon": rectangle(99.9, 202, 100.1, 205)}, [np.s_[2:5, 0]], id="face-middles"),
        pytest.param({"polygon": rectangle(100.4, 202, 103, 205)}, [np.s_[2:5, 0]], id="cell-centres"),
        pytest.param({"polygon": rectangle(110, 205, 120, 210)}, [np.s_[5:, -1], np.s_[-1, 10:]], id="corner"),
        pytest.param({"polygon": rectangle(110, 205, 120, 210), "side": "north"}, [np.s_[-1, 10:]], id="corner-north"),
        pytest.param({"polygon": AROUND_HOLE}, SHORES.values(), id="outline"),
        *(pytest.param({"polygon": AROUND_HOLE, "side": s}, [SHORES[s]], id=f"outline-{s}") for s in SIDES),
    ],
)
def test_a_polygon(wetted, place, expected):
    np.testing.assert_array_equal(wetted(place | INLET, bed=HOLE), cells(*expected))


def test_a_polygon_from_a_file(work, wetted):
    work.write("shore.csv", "id,y_m,x_m\n" + "".join(f"{n},{y},{x}\n" for n, (x, y) in enumerate(AROUND_HOLE)))
    np.testing.assert_array_equal(wetted({"polygon": "shore.csv", **INLET}, bed=HOLE), cells(*SHORES.values()))


@pytest.mark.parametrize("order", [1, -1], ids=["side-first", "range-first"])
def test_a_range_takes_its_faces_from_a_whole_side(wetted, order):
    boundaries = [{"side": "west", **INLET}, {"side": "west", "range": [202, 205], "type": "wall"}]
    np.testing.assert_array_equal(wetted(*boundaries[::order]), cells(np.s_[:2, 0], np.s_[5:, 0]))


def test_a_later_boundary_takes_faces_from_an_earlier_one(wetted):
    earlier = {"side": "south", "range": [101, 108], **INLET}
    later = {"polygon": rectangle(105, 199, 110, 201), "type": "wall"}
    np.testing.assert_array_equal(wetted(earlier, later), cells(np.s_[0, 1:5]))


@pytest.mark.parametrize(
    "kind",
    [
        {"type": "open"},
        {"type": "transmissive"},
        {"type": "critical"},
        {"type": "normal"},
        {"type": "depth", "value": 0.7},
        {"type": "level", "value": 1.3},
        {"type": "wave", "value": 1.2},
        {"type": "discharge", "value": 4},
    ],
    ids=lambda kind: kind["type"],
)
@pytest.mark.parametrize("order", [1, pytest.param(2, marks=pytest.mark.full)])
def test_an_outline_of_no_data_acts_as_the_edge_of_the_grid_does(work, kind, order):
    dome = "-0.003 * ((x - 5)^2 + (y - 3)^2)"
    sections = {
        "initial": {"level": 1, "velocity": [formula("0.1 * (x - 5)"), formula("0.1 * (y - 3)")]},
        "friction": {"coefficient": 0.03},
        "boundaries": [{"name": "rim", "polygon": rectangle(-9, -9, 99, 99), **kind}],
        "time": {"end": 3},
        "scheme": {"order": order},
    }
    plain = work.run(basin(12, 8, bed=formula(dome), **sections))
    ring = formula(f"x < 0 || x > 12 || y < 0 || y > 8 ? nodata : {dome}")
    ringed = work.run(basin(14, 10, bed=ring, origin=(-1, -1), **sections))
    assert plain.net("rim") != 0
    assert ringed.net("rim") == exactly(plain.net("rim"))
    np.testing.assert_array_equal(ringed.depth[1:-1, 1:-1], plain.depth)


def test_each_name_gets_its_own_column_of_the_budget(work):
    boundaries = [
        {"name": "river", "side": "west", "type": "discharge", "value": 2},
        {"side": "north", "range": [2, 4], "type": "discharge", "value": 0.25},
        {"name": "weir", "side": "east", "type": "critical"},
    ]
    sources = [{"name": "pump", "at": [6, 4], "radius": 2, "discharge": -0.125}]
    case = basin(initial={"depth": 1}, boundaries=boundaries, sources=sources)
    budget = work.run(case | {"time": {"end": 4}, "output": {"series_every": 0.5}}).table("budget")
    assert list(budget.columns[7:]) == ["river_net_m3", "weir_net_m3", "pump_net_m3"]
    seconds = budget.time_s.to_numpy()
    assert budget.river_net_m3.to_numpy() == exactly(2 * seconds)
    assert budget.pump_net_m3.to_numpy() == exactly(-0.125 * seconds)
    assert budget.inflow_m3.to_numpy() == exactly(2.25 * seconds)
    assert budget.outflow_m3.to_numpy() == exactly(0.125 * seconds - budget.weir_net_m3.to_numpy())
