"""Times, speed-ups and efficiencies, with confidence intervals.

Disturbances multiply a run's time, so means are geometric, and intervals are Student's and Welch's on the logarithms.
With the usual handful of repeats, a bootstrap's intervals would be too narrow.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from freshet_study.problem_identity import SOLVER
from freshet_study.timings import Timings
from freshet_study.timings.columns import PHASES, samples

CONFIDENCE = 0.95
LABELS = [
    "experiment",
    "scaling",
    "platform",
    "application",
    "operation",
    "variant",
    "precision",
    "threads",
    "settings",
]

_LEAST_SHARE = 0.01  # Of the loop, at some number of ranks, for a kernel to be listed.
_KERNEL_TIMERS = r"solver::(?!set_up$|balance$|compute$)|halo::(?!wait$)"  # The others are phases.


class Estimate(NamedTuple):
    value: float = np.nan
    low: float = np.nan
    high: float = np.nan

    def times(self, factor: float) -> "Estimate":
        return Estimate(*(number * factor for number in self))

    def named(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def typical(seconds: pd.Series) -> Estimate:
    if not (seconds > 0).all():
        return Estimate(float(seconds.mean()))
    logs = np.log(seconds)
    return _interval(logs.mean(), logs.var() / len(logs), len(logs) - 1)


def ratio(above: pd.Series, below: pd.Series) -> Estimate:
    if not ((above > 0).all() and (below > 0).all()):
        return Estimate()
    logs = [np.log(above), np.log(below)]
    variances = np.array([side.var() / len(side) for side in logs])
    freedom = 1.0
    if variances.sum() > 0:
        freedom = variances.sum() ** 2 / (variances**2 / [len(side) - 1 for side in logs]).sum()
    return _interval(logs[0].mean() - logs[1].mean(), variances.sum(), freedom)


def whole_runs(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each configuration."""
    runs = _in_curves(runs)
    rows = []
    for _, curve in runs.groupby("curve"):
        base = curve[curve["workers"] == curve["shared_baseline"]]
        for row, own in _scaled(curve, "seconds"):
            efficiency = _speed_up(own, base, "seconds").times(base["workers"].iloc[0] / own["workers"].iloc[0])
            rows.append(row | (efficiency if row["speed_up"] > 0 else Estimate()).named("shared_efficiency"))
    return pd.DataFrame(rows)


def parts_of_runs(timings: Timings) -> pd.DataFrame:
    """The same for each phase and kernel of the solver, averaged over the ranks."""
    timers = timings.timers[timings.timers["name"].str.match(_KERNEL_TIMERS)]
    kernels = timers.pivot(index="run", columns="name", values="seconds")
    runs = _in_curves(timings.runs[timings.runs["kernel"] == SOLVER]).join(kernels, on="run")
    rows = []
    for _, curve in runs.groupby("curve"):
        for part in (*PHASES, *kernels):
            shares = curve[part] / curve["seconds"]
            if shares.max() >= (0 if part in PHASES else _LEAST_SHARE):
                for row, own in _scaled(curve.fillna({part: 0}), part):
                    rows.append(row | {"part": part.removesuffix("_s"), "share": (own[part] / own["seconds"]).mean()})
    return pd.DataFrame(rows)


def _in_curves(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs of a `curve` differ only in their `workers`, ranks or else threads, and in a weak problem's size."""
    of_code = runs.groupby(LABELS[:4])
    by_threads = (of_code["ranks"].transform("nunique") == 1) & (of_code["threads"].transform("nunique") > 1)
    by_threads &= runs["scaling"] != ""
    runs = runs.assign(
        scaled_by=np.where(by_threads, "threads", "ranks"), workers=runs["threads"].where(by_threads, runs["ranks"])
    )
    # The default variant may change as the ranks' shares shrink.
    keys = runs[[*LABELS, "series"]].assign(
        threads=runs["threads"].mask(by_threads, 0),
        variant=runs["variant"].mask((runs["scaling"] != "") & runs["tuning"].astype(bool), ""),
        problem=runs["problem"].mask(runs["scaling"] == "weak", ""),
    )
    runs["curve"] = keys.groupby(list(keys), sort=False).ngroup()
    runs["baseline"] = runs.groupby("curve")["workers"].transform("min")
    scaled = runs[runs.groupby("curve")["workers"].transform("nunique") > 1]
    curves = scaled.groupby(LABELS[:2])["curve"].transform("nunique")
    shared = scaled["workers"].where(scaled.groupby([*LABELS[:2], "workers"])["curve"].transform("nunique") == curves)
    fewest = shared.groupby([scaled[key] for key in LABELS[:2]]).transform("min").reindex(runs.index)
    return runs.assign(shared_baseline=fewest.fillna(runs["baseline"]).astype(int))


def _scaled(curve: pd.DataFrame, column: str) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """The figures for each number of workers, and their rows."""
    fewest = curve[curve["workers"] == curve["baseline"]]
    for workers, rows in curve.groupby("workers"):
        first, seconds = rows.iloc[0], samples(rows, column)
        is_scaled = first["scaling"] and len(rows) < len(curve) and seconds.min() > 0
        speed_up = _speed_up(rows, fewest, column) if is_scaled else Estimate()
        figures = {
            **{name: first[name] for name in (*LABELS, "series", "problem", "size", "ranks")},
            "repeats": len(seconds),
            **typical(seconds).named("seconds"),
            **speed_up.named("speed_up"),
            **speed_up.times(first["baseline"] / workers).named("efficiency"),
            **{name: first[name] for name in ("nodes", "gpus", "curve", "scaled_by", "baseline", "shared_baseline")},
        }
        yield figures, rows


def _speed_up(rows: pd.DataFrame, base: pd.DataFrame, column: str) -> Estimate:
    if rows["workers"].iloc[0] == base["workers"].iloc[0]:
        return Estimate(1, 1, 1)
    growth = _work(rows) / _work(base) if rows["scaling"].iloc[0] == "weak" else 1
    return ratio(samples(base, column), samples(rows, column)).times(growth)


def _work(rows: pd.DataFrame) -> float:
    """Counted, because sizes are rounded and some kernels' work grows faster than their memory."""
    first = rows.iloc[0]
    if not first["kernel"]:
        return float(first["workers"])
    return float(first["cells"] * first["steps"] if first["kernel"] == SOLVER else first["flops"] or first["bytes"])


def _interval(centre: float, variance: float, freedom: float) -> Estimate:
    margin = special.stdtrit(freedom, (1 + CONFIDENCE) / 2) * np.sqrt(variance)
    return Estimate(*map(float, np.exp([centre, centre - margin, centre + margin])))
