"""Speeds and energy where the bed is rougher, or falls faster, than the water is deep."""

import numpy as np

from validation.mechanics import energies, free_fall_speed, greatest_rise, speeds
from validation.study import Curve, Measure, at_most, below

BOXES = {"rough_box": "Rough box", "steep_plane": "Steep plane", "rough_lake": "Rough lake"}
PIT_COLUMN = 2


def pit(runner):
    for precision in ("double", "single"):
        pond = speeds(runner.run("pit", {"scheme.precision": precision}).arrays())[:, 0, PIT_COLUMN]
        yield Measure(f"Speed in steady rain, {precision} (m/s)", pond[1], below(0.01), form=".0e")
        yield Measure(f"Nine hours later, {precision} (m/s)", pond[-1], below(1e-4), form=".0e")


def closed_boxes(runner):
    for case, name in BOXES.items():
        fields = runner.run(case).arrays()
        energy = energies(fields)
        yield Measure(f"{name}: greatest rise of energy (%)", 100 * greatest_rise(energy), at_most(1), form=".2f")
        fastest, free_fall = np.max(fields["max_speed"]), free_fall_speed(fields)
        yield Measure(f"{name}: greatest speed (m/s)", fastest, at_most(round(free_fall, 1)), form=".1f")
        yield Curve(name, "time (s)", "energy over the initial", fields["time"], energy / energy[0])
