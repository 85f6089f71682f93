"""Steady flow in MacDonald's channels."""

from validation.fullswof import beside_fullswof
from validation.macdonald import CHANNELS
from validation.study import Curve, Reference, mean_error


def macdonald(runner):
    for channel in CHANNELS:
        run = runner.run(channel.case)
        x, depth, expected = run.field("x"), run.last_depth()[0], channel.mean_depths()
        yield beside_fullswof(channel.label, channel.case, mean_error(depth, expected))
        yield Curve(channel.label, "x (m)", "depth (m)", x, depth, Reference("exact", x, expected))
