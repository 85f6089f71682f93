"""Input that is allowed, but is seldom meant, gives a warning from `run` and from `check`."""

import numpy as np
import pytest

from .cases import basin, formula
from .workspace import assert_mentions, warnings_in

DIAMONDS = [[[x, 1], [x + 1, 2], [x, 3], [x - 1, 2]] for x in (2, 5, 9)]


def source_in(polygon):
    return {"sources": [{"polygon": polygon, "discharge": 1}]}


def labelled(work):
    rows = "".join(f"house {n},{x},{y}\n" for n, outline in enumerate(DIAMONDS) for x, y in outline)
    return source_in(work.write("houses.csv", "building,x_m,y_m\n" + rows))


def roughness(values):
    return lambda work: {"friction": {"coefficient": work.write_grid("n.asc", np.resize(values, (8, 12)))}}


SLIPS = {
    "classes for roughness": (roughness([11, 21, 40]), "11 to 40"),
    "small classes": (roughness([1, 2, 3]), "land cover"),
    "a zero too many": (lambda _: {"friction": {"coefficient": 0.003}}, "smoother"),
    "Manning's n for Chezy's C": (lambda _: {"friction": {"law": "chezy", "coefficient": 0.03}}, "another law"),
    "labelled outlines": (labelled, "3 labels"),
    "closed outlines": (lambda _: source_in([point for ring in DIAMONDS for point in [*ring, ring[0]]]), "goes on"),
    "open outlines": (lambda _: source_in([[1, 1], [4, 1], [2, 5], [7, 1], [11, 2], [9, 7]]), "crosses itself"),
    "a depth for a level": (lambda _: {"bed": 300, "initial": {"level": 2}}, "far below"),
    "another datum": (lambda _: {"boundaries": [{"side": "west", "type": "level", "value": 302}]}, "far above"),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_gives_one_warning(work, slip):
    sections, mention = SLIPS[slip]
    case = basin(**sections(work))
    (warning,) = warnings_in(work.run(case, ranks=2).log)
    assert mention in warning
    assert warnings_in(work.call("check", work.case_file(case)).stderr) == [warning]


def test_buildings_a_deep_sea_and_a_closed_outline_are_no_slips(work):
    sections = roughness([0.03, 0.03, 3])(work) | source_in([*DIAMONDS[0], DIAMONDS[0][0]])
    assert not warnings_in(work.run(basin(bed=-4000, initial={"level": 0.5}, **sections)).log)


def test_an_outlet_that_stays_dry_is_named(work):
    outlets = [{"side": side, "type": "open"} for side in ("west", "east")]
    case = basin(bed=formula("x"), initial={"level": 2}, boundaries=outlets, time={"end": 5})
    assert_mentions(*warnings_in(work.run(case).log), "boundaries.1", "no water reached")


def test_check_prints_the_range_of_each_field_and_series(work):
    case = basin(bed=formula("x"), rain={"rate": [[0, 5], [60, 0]]}, **roughness([0.02, 0.05])(work))
    report = work.call("check", work.case_file(case)).stdout
    assert_mentions(report, "domain.bed: 0.5 to 11.5 m", "friction.coefficient: 0.02 to 0.05", "rain.rate: 0 to 5")
