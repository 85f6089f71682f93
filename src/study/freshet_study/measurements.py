"""Measurements at gauges over time, from a long or a wide table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import pandas as pd

from freshet_study.dates import looks_like_date, seconds_after
from freshet_study.errors import BadInput
from freshet_study.tables import as_numbers, read_table, require_columns

QUANTITIES = ("level", "depth")
TIME_COLUMNS = ("time_s", "time", "date", "datetime", "date_time", "timestamp")
OTHER_TIME_UNITS = re.compile(r"((t|time)_)?(ms|min|minutes?|h|hrs?|hours?|d|days?)")


@dataclass(frozen=True)
class Measurements:
    quantity: str
    series: dict[str, pd.Series]  # For each gauge, metres indexed by seconds.
    strangers: list[str]  # What else the table names.


def plain_name(column: str) -> str:
    """`Level (m)` is `level_m`."""
    return "_".join(re.findall(r"[^\W_]+", column.lower()))


def with_plain_names(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    plain = table.rename(columns=lambda column: plain_name(column) or column)
    if plain.columns.has_duplicates:
        raise BadInput(f"{path} has two columns called '{plain.columns[plain.columns.duplicated()][0]}'. Remove one.")
    return plain


def read_measured_table(path: Path) -> pd.DataFrame:
    table = read_table(path)
    if table.empty:
        raise BadInput(f"{path} has no rows")
    if OTHER_TIME_UNITS.fullmatch(plain_name(table.columns[0])):
        raise BadInput(f"{path}: the column '{table.columns[0]}' is not in seconds. Give time_s, or ISO dates.")
    return table


def read_measurements(path: Path, gauges: Sequence[str], quantity: str, start: datetime | None = None) -> Measurements:
    """Those of the given gauges that the table holds. `quantity` applies unless the table has only the other one."""
    if not gauges:
        raise BadInput(f"the run has no gauges to compare {path} with. Add output.gauges to the case.")
    table = _with_day_and_clock_joined(read_measured_table(path))
    is_long = "gauge" in map(plain_name, table.columns)
    read = _from_long_table if is_long else _from_wide_table
    measured = read(table, path, gauges, quantity, start)
    if not measured.series:
        raise BadInput(
            f"{path} names none of the run's gauges ({', '.join(gauges)}). "
            "It needs a column 'gauge', or a column NAME or NAME_m for each. Flood marks need x_m, y_m and no time."
        )
    return measured


def _with_day_and_clock_joined(table: pd.DataFrame) -> pd.DataFrame:
    """Loggers often give each a column."""
    day, clock = ({plain_name(column): column for column in table.columns}.get(name) for name in ("date", "time"))
    if not (day and clock and table[clock].str.match(r"\d\d?:").any()):
        return table
    dates = table[day].str.strip() + " " + table[clock].str.replace(r"^(\d):", r"0\1:", regex=True)
    return pd.concat([dates.rename("date"), table.drop(columns=[day, clock])], axis=1)


def _from_long_table(
    table: pd.DataFrame, path: Path, gauges: Sequence[str], preferred: str, start: datetime | None
) -> Measurements:
    table = with_plain_names(table, path)
    quantity = next((name for name in (preferred, *QUANTITIES) if f"{name}_m" in table), preferred)
    columns = [next((name for name in TIME_COLUMNS if name in table), "time_s"), f"{quantity}_m"]
    require_columns(table, columns, path)
    names = table["gauge"].where(table["gauge"].isin(gauges), table["gauge"].str.strip())
    by_gauge = dict(list(table[columns].groupby(names, sort=False)))
    series = {name: _series(rows, path, start) for name, rows in by_gauge.items() if name in gauges}
    return Measurements(quantity, series, [name for name in by_gauge if name not in gauges])


def _from_wide_table(
    table: pd.DataFrame, path: Path, gauges: Sequence[str], quantity: str, start: datetime | None
) -> Measurements:
    plain = {plain_name(column): column for column in table.columns}
    time = next((plain[name] for name in TIME_COLUMNS if name in plain), table.columns[0])
    others = table.columns.drop(time)
    # The exact spelling comes last, so it wins.
    spellings = {spell(column): column for spell in (plain_name, str.lower, str) for column in others}
    columns = {
        name: column
        for name in gauges
        for wanted in (name.lower(), f"{name.lower()}_m", name, f"{name}_m")
        if (column := spellings.get(wanted))
    }
    series = {name: _series(table[[time, column]], path, start) for name, column in columns.items()}
    strangers = [column for column in others if column not in columns.values() and table[column].any()]
    return Measurements(quantity, series, strangers)


def _series(cells: pd.DataFrame, path: Path, start: datetime | None) -> pd.Series:
    """From a column of seconds or dates and one of values."""
    time, value = cells.columns
    if not plain_name(time).startswith("date") and not any(map(looks_like_date, cells[time])):
        return as_numbers(cells, path).set_index(time)[value]
    place = f"{path}, column '{time}'"
    seconds = [seconds_after(start, text, place) if text.strip() else float("nan") for text in cells[time]]
    return as_numbers(cells[[value]], path)[value].set_axis(seconds)
