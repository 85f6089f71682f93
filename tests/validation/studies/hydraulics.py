"""Outlets, banks and embankments, against the formulas of open-channel flow."""

import math

import numpy as np

from validation.exact import GRAVITY
from validation.study import Curve, Measure, Reference, at_most, within

OUTLET_BEDS = {
    "lower": "-0.01 * x",
    "level": "-0.01 * min(x, 385)",
    "5 cm higher": "-0.01 * min(x, 385) + 0.05 * (x > 390)",
    "level for five cells": "-0.01 * min(x, 355)",
}
RIVER_DEPTH = (0.04 * 0.5 / math.sqrt(0.01)) ** 0.6

CHANNEL_WIDTH = 27.5 * math.sqrt(2)

# The unit discharge, the height of the crest, its width and that of each side, in cells of 2 m.
EMBANKMENTS = {
    "Crest of 1 cell": (0.5, 2, 1, 0),
    "Crest of 4 cells": (0.5, 2, 4, 0),
    "Crest of 4 cells, sides of 1 in 3": (0.5, 2, 4, 2),
    "Low crest of 1 cell, 2 m²/s": (2, 1, 1, 0),
    "Low crest of 4 cells, 2 m²/s": (2, 1, 4, 0),
}


def outlets(runner):
    for kind in ("open", "normal"):
        for name, bed in OUTLET_BEDS.items():
            run = runner.run("level_outlet", {"domain.bed": {"formula": bed}, "boundaries.1.type": kind})
            upstream = run.last_depth()[0, -11]
            yield Measure(f"`{kind}`, edge {name} (%)", 100 * (upstream / RIVER_DEPTH - 1), within(2), form="+.1f")


def oblique_channel(runner):
    for angle in (10, 25, 45):
        raised, walled = (_channel_depth(runner, angle, bank) for bank in ("5", "nodata"))
        yield Measure(f"{angle}°, raised banks: depth (m)", raised, form=".2f")
        yield Measure(f"{angle}°, no-data banks: deeper by (%)", 100 * (walled / raised - 1), at_most(5), form="+.1f")


def embankment(runner):
    for name, (discharge, height, crest, side) in EMBANKMENTS.items():
        from_crest = f"max(101 - x, x - {99 + 2 * crest}, 0)"
        bed = {"formula": f"{height} * max(1 - {from_crest} / {2 * side + 2}, 0)"}
        run = runner.run("embankment", {"domain.bed": bed, "boundaries.0.value": 2 * discharge})
        depth = run.last_depth()[0]
        head = depth[40] + (discharge / depth[40]) ** 2 / (2 * GRAVITY) - height
        weir_head = 1.5 * (discharge**2 / GRAVITY) ** (1 / 3)
        yield Measure(f"{name}: error of the head (%)", 100 * (head / weir_head - 1), within(10), form="+.1f")
        if height == 2:
            x, bed = run.field("x")[42:62], run.field("bed")[0]
            yield Curve(name, "x (m)", "level (m)", x, (bed + depth)[42:62], Reference("bed", x, bed[42:62]))


def _channel_depth(runner, angle, bank):
    """On the axis of a channel that enters the west side at y = 60 m, between 150 and 250 m along it."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    along, across = f"({cos} * x + {sin} * (y - 60))", f"({cos} * (y - 60) - {sin} * x)"
    half_inlet = CHANNEL_WIDTH / 2 / cos
    changes = {
        "domain.cells": [round(120 * cos), round(120 * sin) + 24],
        "domain.bed": {"formula": f"-0.001 * {along} + (abs({across}) < {CHANNEL_WIDTH / 2} ? 0 : {bank})"},
        "boundaries": [
            {"side": "west", "range": [60 - half_inlet, 60 + half_inlet], "type": "discharge", "value": 60},
            {"side": "east", "type": "critical"},
        ],
    }
    run = runner.run("oblique_channel", changes)
    x, y = run.centres()
    on_axis = (np.abs(cos * (y - 60) - sin * x) < 5) & (np.abs(cos * x + sin * (y - 60) - 200) < 50)
    return run.last_depth()[on_axis].mean()
