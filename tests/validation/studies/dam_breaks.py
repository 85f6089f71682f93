"""Dam breaks on a level bed."""

from validation import exact
from validation.fullswof import beside_fullswof
from validation.study import SHARP_ORDER, Curve, Measure, Reference, convergence, mean_error

LENGTH = 10
END = 6
UPSTREAM = 0.005
DOWNSTREAM = 0.001


def dam_breaks(runner):
    yield from _refined(runner, "Stoker", lambda x: exact.stoker(x - LENGTH / 2, END, UPSTREAM, DOWNSTREAM))
    yield from _refined(runner, "Ritter", lambda x: exact.ritter(x - LENGTH / 2, END, UPSTREAM))

    yield beside_fullswof("Ritter, diagonal", "ritter_diagonal", _diagonal_error(runner, margin=0))
    yield Measure("Ritter, diagonal, sides 30 cells away: L1 (m)", _diagonal_error(runner, margin=30))


def dressler(runner):
    stored = runner.table("swashes/dressler_chezy.csv")
    depth = runner.run("dressler").last_depth()[0]
    yield Measure("Dressler: L1 (m)", mean_error(depth, stored.depth_m))
    yield _profile("Dressler at 40 s", stored.x_m, depth, Reference("Dressler", stored.x_m, stored.depth_m))


def _refined(runner, name, exact_depth):
    errors = {}
    for cells in (100, 400, 1600):
        run = runner.run(name.lower(), {"domain.cells": [cells, 1], "domain.cell_size": LENGTH / cells})
        x, depth = run.field("x"), run.last_depth()[0]
        errors[cells] = mean_error(depth, exact_depth(x))
        if cells == 400:
            yield _profile(f"{name}, {cells} cells", x, depth, Reference("exact", x, exact_depth(x)))
    yield from convergence(name, errors, SHARP_ORDER)


def _diagonal_error(runner, margin):
    """Over the case's own cells, on a grid with `margin` more on every side."""
    cells, cell_size, dam = 100, 0.0707106, 5.025
    grid = {"domain.cells": [cells + 2 * margin] * 2, "domain.origin": [-margin * cell_size] * 2}
    run = runner.run("ritter_diagonal", grid)
    expected = exact.ritter(sum(run.centres()) / 2**0.5 - dam, END, UPSTREAM)
    own = (slice(margin, margin + cells),) * 2
    return mean_error(run.last_depth()[own], expected[own])


def _profile(title, x, depth, reference):
    return Curve(title, "x (m)", "depth (m)", x, depth, reference)
