"""Rooflines side by side, in which a kernel has the same mark in every panel."""

from collections.abc import Sequence
from itertools import cycle, product

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from freshet_study import style
from freshet_study.ceilings import GIGA, describe

_SERIES = ["application", "kernel", "variant", "counts", "part"]


def draw(roofs: Sequence[pd.DataFrame]) -> Figure:
    everything = pd.concat(roofs)
    looks = dict(
        zip(sorted(set(map(tuple, everything[_SERIES].to_numpy()))), cycle(product(style.MARKERS, style.PALETTE)))
    )
    intensities = (everything["flops"] / everything["bytes"]).replace([0, np.inf], np.nan)
    span = pd.concat([intensities, everything["peak"] / everything["bandwidth"]])
    left, right = span.min() / 3, span.max() * 3
    figure, panels = style.panels(len(roofs), most_columns=2)
    figure.set_size_inches(figure.get_size_inches() + (1.5, 0.9))
    marks = {}
    for axes, rows in zip(panels, roofs, strict=True):
        bandwidth, peak = rows.iloc[0][["bandwidth", "peak"]] / GIGA
        axes.sharey(panels[0])
        axes.set(
            xscale="log", yscale="log", xlabel="arithmetic intensity (flops a byte)", ylabel="GFLOP/s", ymargin=0.1
        )
        axes.set_title(f"{describe(rows)}\n{bandwidth:.5g} GB/s, {peak:.5g} GFLOP/s", fontsize="medium")
        axes.plot([left, peak / bandwidth, right], [left * bandwidth, peak, peak], color=style.INK)
        rows = rows[rows["flops"] > 0].sort_values(["flops", "flops_per_s"]).drop_duplicates(_SERIES, keep="last")
        rows = rows.assign(x=(rows["flops"] / rows["bytes"]).clip(upper=right))  # Some kernels move no bytes.
        for names, point in rows.set_index(_SERIES).iterrows():
            label = " ".join(filter(None, names[:3])).removeprefix("freshet ") + (f": {names[4]}" if names[4] else "")
            marker, colour = looks[names]
            (marks[label + " (measured)" * (names[3] == "measured")],) = axes.plot(
                point["x"], point["flops_per_s"] / GIGA, marker, color=colour, mfc="none" if names[4] else colour
            )
        style.plain_ticks(axes.xaxis, axes.yaxis)
    style.legend_beside(figure, dict(sorted(marks.items())))
    return figure
