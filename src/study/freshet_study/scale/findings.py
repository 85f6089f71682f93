"""Show strong and weak scaling across machines and codes: times, speed-ups and efficiencies."""

import argparse
import functools

import pandas as pd

from freshet_study.errors import BadInput
from freshet_study.scale import charts, speed_up
from freshet_study.scale.speed_up import CONFIDENCE, LABELS
from freshet_study.section import Chart, Section, Table, as_text
from freshet_study.timings import Timings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--against", choices=("ranks", "gpus", "nodes"), default="ranks", help="in the scaling figures")


def report_section(found: Timings, axis: str = "ranks") -> Section:
    return section_of(speed_up.whole_runs(found.runs), speed_up.parts_of_runs(found), found.failure_table(), axis)


def section_of(whole: pd.DataFrame, split: pd.DataFrame, failures: pd.DataFrame, axis: str = "ranks") -> Section:
    parts: list[str | Table | Chart] = [
        f"Times are geometric means over the repeats, with {CONFIDENCE:.0%} confidence intervals in brackets. "
        "Speed-up and efficiency are against a curve's own fewest ranks or threads. Where these baselines differ, only "
        "shared_efficiency can be compared: it is against the fewest that all the curves have, and is the one drawn."
    ]
    if (whole["repeats"] == 1).any():
        parts.append("What has a single repeat has no interval. Set 'repeats' in the study file to 2 or more.")
    if (unplaced := whole[(whole["scaling"] != "") & whole[axis].isna()]).size:
        names = "; ".join(dict.fromkeys(unplaced["application"] + " on " + unplaced["platform"]))
        if not whole[axis].notna().any():
            raise BadInput(f"--against: the {axis} are not known for {names}. Draw against ranks.")
        parts.append(f"The figures leave out runs whose {axis} are not known: {names}.")
    for number, ((name, scaling), rows) in enumerate(whole.groupby(["experiment", "scaling"], sort=False), 1):
        title = f"{name or 'Runs outside a study'}: {f'{scaling} scaling' if scaling else 'a sweep'}"
        parts.append(_table(f"scale_{number}", title, rows))
        if not scaling or rows[axis].isna().all():
            continue
        parts.append(Chart(f"scale_{number}", title, functools.partial(charts.scaling, rows, axis), is_main=True))
        if len(split) and len(own := split[(split["experiment"] == name) & (split["scaling"] == scaling)]):
            caption = f"{name}, by phase and kernel; compute contains the kernels"
            parts.append(_table(f"scale_{number}_parts", caption, own))
            draw = functools.partial(charts.phases, own)
            parts.append(Chart(f"scale_{number}_parts", f"{name}: where the time goes", draw))
    if len(failures):
        parts.append(Table("scale_failures", "Runs that are missing from these tables", failures))
    return Section("Scaling", parts)


def _table(name: str, title: str, rows: pd.DataFrame) -> Table:
    """Labels that all rows share go in the caption."""
    labels = [*LABELS[2:], "size", "part", "ranks", "baseline", "repeats"]
    if rows.groupby([*LABELS, "size"])["problem"].nunique().max() > 1:
        labels.insert(0, "problem")
    labels = [label for label in labels if label in rows]
    varying = [label for label in labels if rows[label].nunique() > 1]
    shared = [f"{label} {rows[label].iloc[0]}" for label in labels if label not in varying and rows[label].iloc[0]]
    rows = rows.sort_values(varying, key=charts.in_natural_order, kind="stable") if varying else rows
    shown = rows[varying + (["share"] if "share" in rows else [])].copy()
    for column in ("seconds", "speed_up", "efficiency", *(["shared_efficiency"] if "baseline" in varying else [])):
        if column in rows and rows[column].notna().any():
            shown[column] = [_with_interval(*numbers) for numbers in charts.estimates(rows, column)]
    return Table(name, f"{title} ({', '.join(shared)})", shown)


def _with_interval(value: float, low: float, high: float) -> str:
    return f"{as_text(value)} [{as_text(low)}, {as_text(high)}]" if low < high else as_text(value)
