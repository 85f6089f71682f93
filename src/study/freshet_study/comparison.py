"""Sets what a run computed beside what was measured, at gauges over time or at flood marks."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from freshet_study import peaks
from freshet_study.errors import BadInput
from freshet_study.fields import Fields, open_fields
from freshet_study.marks import Marks, holds_marks, marks_from
from freshet_study.measurements import Measurements, read_measured_table, read_measurements
from freshet_study.results import Results

Reading = tuple[float, str]  # A computed value, and any reason not to score it.
DRY = "dry"  # The value is then that of the ground, or of the film on it.


@dataclass(frozen=True)
class Comparison:
    measured: Measurements | Marks
    pairs: pd.DataFrame  # `name`, `measured`, `computed`, and `omission`, which is why a pair cannot be scored.


def compare(results: Results, path: Path, quantity: str) -> Comparison:
    table = read_measured_table(path)
    measured: Measurements | Marks
    if holds_marks(table):
        measured = marks_from(table, path, quantity)
        pairs = measured.table.join(pd.DataFrame(_at_marks(results, measured, path), columns=["computed", "omission"]))
    else:
        gauges = results.gauges()
        measured = read_measurements(path, list(gauges), quantity, results.start)
        column = f"{measured.quantity}_m"
        parts = [_over_time(record, gauges[name], column).assign(name=name) for name, record in measured.series.items()]
        pairs = pd.concat(parts, ignore_index=True)
    pairs.loc[~np.isfinite(pairs["computed"]) & (pairs["omission"] == ""), "omission"] = "not computed"
    pairs.loc[~np.isfinite(pairs["measured"]), "omission"] = "missing"
    return Comparison(measured, pairs)


def _over_time(record: pd.Series, rows: pd.DataFrame, column: str) -> pd.DataFrame:
    times = record.index.to_numpy(float)
    rounding = 1e-9 * rows["time_s"].max()
    is_outside = (times < rows["time_s"].min() - rounding) | (times > rows["time_s"].max() + rounding)
    computed = np.interp(times, rows["time_s"], rows[column])
    omission = np.select([np.isnan(times), is_outside], ["missing", "outside the run's time"], "")
    return pd.DataFrame({"measured": record.to_numpy(), "computed": computed, "omission": omission})


def _at_marks(results: Results, marks: Marks, path: Path) -> list[Reading]:
    """The maps hold the peak over every step, so a gauge's rows, which may miss it, serve only where they cannot."""
    names, is_placed = marks.table["name"], "x" in marks.table
    gauges = {} if is_placed else results.gauges()
    if not is_placed and not names.isin(gauges).any():
        raise BadInput(f"{path} names none of the run's gauges ({', '.join(gauges)}). Give the marks x_m and y_m.")
    positions = results.gauge_positions()
    if results.fields_path.exists() and (is_placed or (positions and results.is_finished)):
        with open_fields(results.fields_path) as fields:
            if peaks.has_peak(fields, marks.quantity):
                peaks.require_written(results, fields)
                places = marks.table[["x", "y"]].to_numpy() if is_placed else map(positions.get, names)
                return [_in_cell(fields, place, marks.quantity, results.wet_depth) for place in places]
    if is_placed:
        raise BadInput(f"{results.folder} has no map of the peak {marks.quantity} for {path}. {peaks.CURE}")
    return [_at_gauge(gauges.get(name), marks.quantity, results.wet_depth) for name in names]


def _in_cell(fields: Fields, place: tuple[float, float] | None, quantity: str, wet_depth: float) -> Reading:
    if place is None:
        return np.nan, "not a gauge"
    if np.isnan(place).any():
        return np.nan, "missing"
    if (cell := fields.cell_at(*place)) is None:
        return np.nan, "off the grid"
    row, column = cell
    found = peaks.read_peaks(fields, slice(row, row + 1), wet_depth)
    if not found.is_active[0, column]:
        return np.nan, "on an inactive cell"
    values = found.level if quantity == "level" else found.depth
    return float(values[0, column]), "" if found.is_wet[0, column] else DRY


def _at_gauge(rows: pd.DataFrame | None, quantity: str, wet_depth: float) -> Reading:
    if rows is None:
        return np.nan, "not a gauge"
    return rows[f"{quantity}_m"].max(), "" if rows["depth_m"].max() > wet_depth else DRY
