"""Time and efficiency as the resources grow, and where the time goes."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from freshet_study import style
from freshet_study.inference import Numbers
from freshet_study.scale.speed_up import LABELS
from freshet_study.timings.columns import PHASES

_PHASE_NAMES = [phase.removesuffix("_s") for phase in PHASES]
_MOST_SPLITS = 12


def in_natural_order(labels: pd.Series) -> pd.Series:
    """256 before 1024."""
    return labels.astype(str).str.replace(r"\d+", lambda digits: digits[0].zfill(20), regex=True)


def estimates(rows: pd.DataFrame, column: str) -> Numbers:
    values: Numbers = rows[[column, f"{column}_low", f"{column}_high"]].to_numpy()
    return values


def scaling(rows: pd.DataFrame, axis: str) -> Figure:
    """A colour for each platform, and a mark for each curve on it."""
    figure, (time, efficiency) = style.panels(2)
    platforms, kinds, marks = list(rows["platform"].unique()), {"": -1}, {}
    axis = "threads" if (rows["scaled_by"] == "threads").all() else axis
    is_shared = rows["shared_baseline"].nunique() == 1
    for place, (label, curve) in enumerate(_curves(rows)):
        first = curve.iloc[0]
        kind = kinds.setdefault(label.replace(first["platform"], "", 1) + ".", len(kinds) - 1)
        colour = style.PALETTE[
            (platforms.index(first["platform"]) if len(platforms) > 1 else place) % len(style.PALETTE)
        ]
        look = {"color": colour, "marker": style.MARKERS[kind % len(style.MARKERS)], "markersize": 4, "capsize": 2}
        curve = curve.dropna(subset=axis).drop_duplicates(axis, keep="last")  # Of part of a node, the most.
        if curve.empty:
            continue
        label += "" if is_shared else f" (against {first['shared_baseline']})"
        for axes, column in ((time, "seconds"), (efficiency, "shared_efficiency")):
            value, low, high = estimates(curve, column).T
            marks[label] = axes.errorbar(
                curve[axis].to_numpy(), value, np.nan_to_num([value - low, high - value]), **look
            )
        ideal = curve["seconds"] * curve["shared_efficiency"]
        time.plot(curve[axis].to_numpy(), ideal.to_numpy(), ":", color=colour, linewidth=0.8)
    counts = sorted(rows[axis].dropna().unique())
    for axes in (time, efficiency):
        axes.set_xscale("log", base=2)
        axes.set_xticks(counts, [f"{count:g}" for count in counts], rotation=45 if len(counts) > 8 else 0)
        axes.set_xlabel(axis.replace("gpus", "GPUs"))
    time.set(yscale="log", ylabel="seconds (dotted: ideal)")
    style.plain_ticks(time.yaxis)
    efficiency.axhline(1, linestyle=":", color=style.INK)
    against = f" against {rows['scaled_by'].iloc[0]} = {rows['shared_baseline'].iloc[0]}" if is_shared else ""
    efficiency.set(ylabel=f"efficiency{against}", ylim=(0, None))
    style.legend_beside(figure, marks)
    return figure


def phases(rows: pd.DataFrame) -> Figure:
    curves = _curves(rows)[:_MOST_SPLITS]
    figure, charts = style.panels(len(curves))
    for axes, (label, curve) in zip(charts, curves, strict=True):
        axis = curve["scaled_by"].iloc[0]
        shares = curve.pivot_table("share", axis, "part").reindex(columns=_PHASE_NAMES).fillna(0)
        for phase, bottom in (shares.cumsum(axis=1) - shares).items():
            axes.bar(shares.index.astype(str), shares[phase], bottom=bottom, label=phase)
        axes.set(title=label, xlabel=axis, ylabel="share of the loop")
        axes.tick_params("x", labelrotation=45 if len(shares) > 8 else 0)
    charts[-1].legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def _curves(rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """Each is labelled by what tells it from the others of its code. A weak one's size is that for each rank."""
    rows = rows.sort_values([*LABELS, "size"], key=in_natural_order)
    curves = [curve.sort_values(["ranks", "threads"]) for _, curve in rows.groupby("curve", sort=False)]
    firsts = pd.DataFrame([curve.iloc[0] for curve in curves]).reset_index(drop=True)
    labels = firsts["platform"] + (", " + firsts["application"] if firsts["application"].nunique() > 1 else "")
    for key in (*LABELS[4:], "size", "problem"):
        words = firsts[key].astype(str) + (" threads" if key == "threads" else "")
        labels = labels.mask((words.groupby(labels).transform("nunique") > 1) & (words != ""), labels + ", " + words)
    return list(zip(labels, curves, strict=True))
