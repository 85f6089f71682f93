"""Cascade plots, and the scores against problem size."""

import math
import textwrap
from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from freshet_study import style
from freshet_study.portability import metrics


def cascades(efficiencies: dict[str, pd.DataFrame], kind: str) -> Figure:
    """A panel for each problem. The strip under it gives each application's order of platforms."""
    platforms = dict.fromkeys(name for table in efficiencies.values() for name in table.columns)
    letters = {name: chr(ord("A") + n) if len(platforms) <= 26 else str(n + 1) for n, name in enumerate(platforms)}
    key = textwrap.fill(
        "    ".join(f"{letter}: {name}".replace(" ", "\N{NO-BREAK SPACE}") for name, letter in letters.items()), 110
    )
    columns = min(2, len(efficiencies))
    rows = math.ceil(len(efficiencies) / columns)
    strip = 0.2 * max(len(table) for table in efficiencies.values())
    figure = Figure(figsize=(max(7.0, 5.0 * columns), rows * (2.7 + strip) + 0.4 + 0.15 * key.count("\n")))
    grid = figure.add_gridspec(2 * rows, columns, height_ratios=[2.1, strip] * rows)
    applications = list(dict.fromkeys(name for table in efficiencies.values() for name in table.index))
    for place, (problem, table) in enumerate(efficiencies.items()):
        row, column = divmod(place, columns)
        lines = figure.add_subplot(grid[2 * row, column], title=problem, ylabel=f"{kind} efficiency", axisbelow=True)
        _cascade(lines, figure.add_subplot(grid[2 * row + 1, column]), table, letters, applications)
    lines_mean = [Line2D([], [], color=style.INK, linestyle=kind, linewidth=1) for kind in ("-", "--")]
    figure.axes[0].legend(lines_mean, ["on that platform", "harmonic mean so far"], loc="best")
    figure.supxlabel(key, fontsize="medium")
    return figure


def _cascade(lines: Axes, strip: Axes, table: pd.DataFrame, letters: dict[str, str], applications: list[str]) -> None:
    counts = np.arange(len(table.columns)) + 1
    for row, (application, efficiencies) in enumerate(table.iterrows()):
        look = _look(applications.index(application))
        steps = metrics.cascade(efficiencies)
        lines.plot(counts, steps["efficiency"], clip_on=False, **look)
        lines.plot(counts, steps["harmonic"], linestyle="--", linewidth=1, color=look["color"])
        supported = steps.index[steps["efficiency"] > 0]
        bars = strip.barh(row, 0.94, 0.85, counts[: len(supported)] - 0.47, color=look["color"], alpha=0.3)
        strip.bar_label(bars, [letters[name] for name in supported], label_type="center")
        strip.plot(0.4, row, clip_on=False, **look)
    limits = (0.3, len(counts) + 0.5)
    lines.set(xlim=limits, xticks=counts, ylim=(0, 1.05))
    lines.grid()
    strip.set(xlim=limits, xticks=[], ylim=(len(table) - 0.5, -0.5), xlabel="platforms, from best to worst")
    strip.set_yticks(range(len(table)), table.index)
    strip.tick_params(length=0)
    strip.spines[:].set_visible(False)


def against_size(families: Sequence[tuple[str, pd.DataFrame]], prefix: str, kind: str) -> Figure:
    """A row for each family, with a panel for each mean. `prefix` picks the columns of the scores."""
    figure, panels = style.panels(2 * len(families), most_columns=2)
    applications = list(dict.fromkeys(name for _, scores in families for name in scores["application"]))
    marks = {}
    for axes, ((family, scores), mean) in zip(panels, product(families, ("harmonic", "arithmetic")), strict=True):
        for application, rows in scores.sort_values("extent").groupby("application", sort=False):
            look, column = _look(applications.index(application)), prefix + mean
            sizes, values, low, high = rows[["extent", column, f"{column}_low", f"{column}_high"]].to_numpy().T
            (marks[application],) = axes.plot(sizes, values, clip_on=False, **look)
            axes.fill_between(sizes, low, high, color=look["color"], alpha=0.2, linewidth=0)
        axes.set(title=family, xscale="log", xlabel="size", ylabel=f"{mean} mean of\n{kind} efficiency", ylim=(0, 1.05))
        style.plain_ticks(axes.xaxis)
    style.legend_beside(figure, marks)
    return figure


def _look(index: int) -> dict[str, object]:
    """Markers differ too, for print in grey."""
    colour, marker = (choices[index % len(choices)] for choices in (style.PALETTE, style.MARKERS))
    return {"color": colour, "marker": marker, "markersize": 4}
