"""The three friction laws, from numbers and from fields, against their own formulas."""

import numpy as np
import pytest
from scipy.optimize import brentq

from .cases import GRAVITY, PERIODIC, SWEPT_SCHEMES, basin, formula
from .results import exactly
from .workspace import assert_mentions, warnings_in

# The friction slope over the square of the speed, as docs/case.md gives it.
RESISTANCE = {
    "manning": lambda n, depth: n**2 / depth ** (4 / 3),
    "darcy_weisbach": lambda f, depth: f / (8 * GRAVITY * depth),
    "chezy": lambda c, depth: 1 / (c**2 * depth),
}
COEFFICIENTS = {"manning": (0.03, 0.05), "darcy_weisbach": (0.1, 0.25), "chezy": (30, 18)}
each_law = pytest.mark.parametrize("law", RESISTANCE)


@each_law
@pytest.mark.parametrize("numerics", SWEPT_SCHEMES)
def test_a_current_slows_down_by_the_law_and_keeps_its_heading(work, law, numerics):
    coefficient, depth, seconds = COEFFICIENTS[law][0], 0.5, 30
    case = basin(4, 3, initial={"depth": depth, "velocity": [1.2, -1.6]}, boundaries=PERIODIC, scheme=numerics)
    results = work.run(case | {"friction": {"law": law, "coefficient": coefficient}, "time": {"end": seconds}})
    rate = GRAVITY * RESISTANCE[law](coefficient, depth) * 2
    expected = depth * np.array([1.2, -1.6]) / (1 + rate * seconds)
    # Each implicit step errs by the square of rate dt, which sums to less than rate dt.
    assert results.discharge[:, 0, 0] == pytest.approx(expected, rel=rate * results.mean_step)


@each_law
@pytest.mark.parametrize("form", ["number", "formula", "raster"])
def test_two_channels_reach_their_uniform_flow(work, law, form):
    southern, northern = COEFFICIENTS[law]
    northern = southern if form == "number" else northern
    coefficient = {
        "number": southern,
        "formula": formula(f"y < 2 ? {southern} : {northern}"),
        "raster": work.write_grid("rough.asc", np.repeat([[southern], [np.nan], [northern]], 50, axis=1), cell_size=2),
    }[form]
    discharge, slope = 0.5, 0.004
    inlets = [{"side": "west", "range": span, "type": "discharge", "value": 2 * discharge} for span in ([0, 2], [4, 6])]
    case = basin(50, 3, bed=formula(f"y == 3 ? nodata : -{slope} * x"), cell_size=2, time={"end": 900})
    case["boundaries"] = [*inlets, {"side": "east", "type": "normal"}]
    results = work.run(case | {"friction": {"law": law, "coefficient": coefficient}})
    for row, value in ((0, southern), (2, northern)):
        depth = brentq(lambda h, value=value: RESISTANCE[law](value, h) * (discharge / h) ** 2 - slope, 0.01, 10)
        # The bed falls 2 % of the depth in a cell, and a first-order scheme may err by half of that.
        assert results.depth[row, 25:] == pytest.approx(depth, rel=0.01)


@each_law
def test_the_strongest_friction_never_turns_the_flow_round(work, law):
    coefficient = {"manning": 100, "darcy_weisbach": 100, "chezy": 0.1}[law]
    film = {"depth": 1e-3, "velocity": [2, 0]}
    results = work.run(basin(initial=film, boundaries=PERIODIC, friction={"law": law, "coefficient": coefficient}))
    assert (results.discharge[0] >= 0).all()
    assert (results.discharge[0] < 2e-3 / 10).all()


@pytest.mark.parametrize(("law", "coefficient"), [("manning", 30), ("chezy", 0.03)])
def test_a_coefficient_of_another_law_gives_a_warning(work, law, coefficient):
    (warning,) = warnings_in(work.run(basin(friction={"law": law, "coefficient": coefficient})).log)
    assert_mentions(warning, "friction.coefficient", "another law")


def test_there_is_no_friction_unless_it_is_asked_for(work):
    results = work.run(basin(initial={"depth": 0.5, "velocity": [2, 0]}, boundaries=PERIODIC, time={"end": 30}))
    assert results.discharge[0] == exactly(1)
