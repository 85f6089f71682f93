"""Pictures of the spread between runs, and of one trace."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from freshet_study import style
from freshet_study.variability.spread import step_parts
from freshet_study.variability.trace import Trace

MOST_COLUMNS = 400  # A longer trace is averaged over groups of steps.


def runs(labels: list[str], repeats: pd.Series) -> Figure:
    figure = Figure(figsize=(max(7.0, 4.0 + 0.06 * max(map(len, labels))), 0.9 + 0.22 * len(labels)))
    axes = figure.add_subplot(xlabel="time above the median (%)", ylim=(len(labels) - 0.5, -0.5), axisbelow=True)
    for row, times in enumerate(repeats):
        axes.plot(100 * (times / np.median(times) - 1), np.full(len(times), row), "o", color=style.WATER, alpha=0.5)
    axes.axvline(0, color=style.INK, linewidth=0.8)
    axes.set_yticks(range(len(labels)), labels, fontsize="small")
    axes.grid()
    return figure


def steps(trace: Trace) -> Figure:
    numbers = trace.times.index
    width = -(-len(numbers) // MOST_COLUMNS)
    groups = numbers[np.arange(len(numbers)) // width * width]
    parts = 1e3 * step_parts(trace).groupby(groups).mean().clip(lower=0)
    compute = trace.times["compute_s"].groupby(groups).mean()
    excess = 100 * (compute.div(compute.median(axis=1), axis=0) - 1)
    figure = Figure(figsize=(7, 4.8))
    above, below = figure.subplots(2, sharex=True)
    edges = np.r_[parts.index, numbers[-1] + 1] - 0.5
    above.stackplot(edges, np.vstack([parts, parts.iloc[-1]]).T, labels=parts.columns, step="post", linewidth=0)
    above.set(ylabel="time of a step (ms)", xlim=edges[[0, -1]])
    above.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=5, columnspacing=1, handlelength=1, borderaxespad=0.2)
    reach = max(10.0, np.nanpercentile(np.abs(excess), 99))
    ranks = np.arange(len(compute.columns) + 1) - 0.5
    mesh = below.pcolormesh(edges, ranks, excess.T, cmap="RdBu_r", vmin=-reach, vmax=reach, rasterized=True)
    label = f"computing time over\nthe median rank's (%)\nmaximum {excess.max().max():.3g}"
    figure.colorbar(mesh, ax=below, label=label, extend="both")
    below.set(xlabel="step", ylabel="rank")
    below.locator_params("y", integer=True, min_n_ticks=1)
    return figure
