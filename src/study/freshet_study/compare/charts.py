"""Ratios with their intervals, and growth with size."""

from itertools import cycle, product

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.figure import Figure

from freshet_study import style
from freshet_study.compare.pairs import TRAITS
from freshet_study.compare.verdicts import FASTER, SLOWER, TOO_FEW, UNCLEAR

LOOKS = {
    SLOWER: (style.MEASURED, ">"),
    FASTER: (style.WATER, "<"),
    UNCLEAR: (style.INK, "o"),
    TOO_FEW: ("#8a949b", "x"),
}


def ratios(table: pd.DataFrame, confidence: float) -> Figure:
    table = table.reset_index(drop=True)
    subjects = (table["problem"] + ", " + table["case"]).str.removesuffix(", ")
    labels = subjects + "\n" + table["candidate"] + " / " + table["baseline"]
    widest = max(len(line) for label in labels for line in label.splitlines())
    figure = Figure(figsize=(max(7.0, 4.5 + 0.06 * widest), 1.1 + 0.32 * len(table)))
    axes = figure.add_subplot(xscale="log", axisbelow=True, ylim=(len(table) - 0.5, -0.5))
    axes.axvline(1, color=style.INK, linewidth=0.8)
    for verdict, rows in table.groupby("verdict"):
        colour, marker = LOOKS[verdict]
        if len(bounded := rows.dropna(subset="low")):
            axes.hlines(bounded.index, bounded["low"], bounded["high"], colour)
        axes.plot(rows["ratio"], rows.index, marker, color=colour, markersize=5, label=verdict)
    low, high = axes.get_xlim()
    if high < 4 * low:
        axes.xaxis.set_major_locator(ticker.MaxNLocator(6))
    else:
        axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_locator(ticker.NullLocator())
    axes.set_xlabel(f"ratio of median times, with its {100 * confidence:g} % interval")
    axes.set_yticks(np.arange(len(table)), labels, fontsize="small")
    axes.grid()
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=4, columnspacing=0.8, handletextpad=0.1)
    return figure


def growth(costs: pd.DataFrame) -> Figure:
    """A panel for each family, as tall as its legend."""
    costs = costs.drop_duplicates(["problem", *TRAITS, "seconds"])  # It may have stood for several sides.
    families = {family: _curves(rows) for family, rows in costs.groupby("family", sort=False)}
    heights = [max(2.7, 0.8 + 0.18 * len(curves)) for curves in families.values()]
    widest = max(len(label) for curves in families.values() for label, _ in curves)
    figure = Figure(figsize=(max(7.0, 5 + 0.065 * widest), sum(heights)))
    panels = figure.subplots(len(families), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (family, curves) in zip(panels, families.items(), strict=True):
        for (label, series), (marker, colour) in zip(curves, cycle(product("os^Dv", style.PALETTE))):
            axes.loglog(series["extent"], series["unit_s"], marker=marker, color=colour, markersize=4, label=label)
        axes.set(title=family, xlabel="size", ylabel="median time (s)", axisbelow=True)
        axes.grid()
        style.plain_ticks(axes.xaxis, axes.yaxis)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
    return figure


def _curves(rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    varying = [trait for trait in TRAITS if rows[trait].nunique() > 1]
    curves = []
    for _, series in rows.sort_values("extent").groupby(["side", *TRAITS]):
        first = series.iloc[0]
        details = [f"{trait}={first[trait]}" for trait in varying if first[trait] not in ("", first["side"])]
        curves.append((f"{', '.join([first['side'], *details])}: slope {first['growth']:.2f}", series))
    return curves
