"""How well a run matches measurements: the mean error, the RMSE and the Nash-Sutcliffe efficiency."""

from dataclasses import replace

import numpy as np
import pandas as pd

from freshet_study.comparison import DRY, Comparison
from freshet_study.marks import Marks
from freshet_study.section import Section, Table


def overall(comparison: Comparison) -> dict[str, object]:
    return _scores(comparison.pairs, isinstance(comparison.measured, Marks))


def overall_with_dry(comparison: Comparison) -> dict[str, object]:
    """As if the water stood at the ground on the marks that it did not reach."""
    pairs = comparison.pairs
    omissions = pairs["omission"].mask((pairs["omission"] == DRY) & pairs["computed"].notna(), "")
    return overall(replace(comparison, pairs=pairs.assign(omission=omissions)))


def section_of(comparison: Comparison) -> Section:
    pairs, measured = comparison.pairs, comparison.measured
    remarks = []
    if isinstance(measured, Marks):
        pairs = pairs.assign(computed=pairs["computed"].where(pairs["omission"] != DRY))
        rows = [
            {"name": mark.name, "measured_m": mark.measured, "computed_m": mark.computed} | _scores(pairs.iloc[[n]])
            for n, mark in enumerate(pairs.itertuples())
        ]
    else:
        rows = [{"name": name} | _scores(own) for name, own in pairs.groupby("name", sort=False)]
        if measured.strangers:
            remarks.append(f"Not scored, as the run has no such gauges: {', '.join(measured.strangers)}.")
    table = pd.DataFrame([*rows, {"name": "overall"} | overall(comparison)])
    caption = f"Errors are the computed {measured.quantity} less the measured one."
    return Section("Scores", [Table("scores", caption, table, digits=5), *remarks])


def _scores(pairs: pd.DataFrame, are_marks: bool = False) -> dict[str, object]:
    scored = pairs[pairs["omission"] == ""]
    errors = scored["computed"] - scored["measured"]
    # Each gauge varies about its own mean, or the fall of the land between gauges would pass for skill.
    values = scored["measured"].groupby(np.zeros(len(scored)) if are_marks else scored["name"])
    variation = (values.var(ddof=0) * values.size()).sum()
    omissions = pairs.loc[pairs["omission"] != "", "omission"].value_counts()
    return {
        "scored": len(scored),
        "left_out": len(pairs) - len(scored),
        "mean_error_m": errors.mean(),
        "rmse_m": np.sqrt((errors**2).mean()),
        "nash_sutcliffe": 1 - (errors**2).sum() / variation if variation > 0 else np.nan,
        "note": "; ".join(f"{count} {reason}" for reason, count in omissions.items()),
    }
