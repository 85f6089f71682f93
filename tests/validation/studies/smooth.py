"""Two-dimensional flows with exact solutions, on finer and finer grids."""

from validation import exact
from validation.fullswof import beside_fullswof
from validation.study import SHARP_ORDER, Curve, Reference, at_least, convergence, mean_error

SMOOTH_ORDER = {1: at_least(0.9), 2: at_least(1.8)}
DRIFT = (1, 0.5)  # Of the vortex in its case file.

# Any bed that is symmetric about a standing vortex leaves its level and velocity as they are.
STANDING_OVER_A_HUMP = {
    "domain.bed": {"formula": "0.4 * exp(-(x^2 + y^2) / 2)"},
    "initial.velocity": [{"formula": f"{arm} * exp((1 - x^2 - y^2) / 2)"} for arm in ("-y", "x")],
}


def thacker(runner):
    errors = {}
    for cells in (50, 100, 200):
        run = runner.run("thacker", _square_grid(cells, side=4))
        x, y = run.centres()
        depth, expected = run.last_depth(), exact.thacker(x, y, run.field("time")[-1])
        errors[cells] = mean_error(depth, expected)
        if cells == 100:
            middle = cells // 2
            reference = Reference("exact", x[middle], expected[middle])
            yield Curve("Thacker, 100 cells, middle row", "x (m)", "depth (m)", x[middle], depth[middle], reference)
    yield from convergence("Thacker", errors, SHARP_ORDER)
    yield beside_fullswof("Thacker, FullSWOF_2D's grid", "thacker", errors[100])


def vortex(runner):
    yield from _refined_vortex(runner, "Drifting", {}, DRIFT)
    yield from _refined_vortex(runner, "Over a hump", STANDING_OVER_A_HUMP, drift=(0, 0))


def _refined_vortex(runner, name, overrides, drift):
    errors = {}
    for cells in (96, 192, 384):
        errors[cells] = vortex_error(run_vortex(runner, cells, overrides), drift)
    yield from convergence(name, errors, SMOOTH_ORDER[runner.scheme.order])


def run_vortex(runner, cells, overrides):
    return runner.run("vortex", overrides | _square_grid(cells, side=12))


def vortex_error(run, drift=DRIFT):
    x, y = run.centres()
    time = run.field("time")[-1]
    expected = exact.vortex_level(x - drift[0] * time, y - drift[1] * time)
    return mean_error(run.field("bed") + run.last_depth(), expected)


def _square_grid(cells, side):
    return {"domain.cells": [cells, cells], "domain.cell_size": side / cells}
