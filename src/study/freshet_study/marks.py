"""Flood marks: the highest water that was surveyed at some places or gauges, with no time."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from freshet_study.errors import BadInput
from freshet_study.measurements import QUANTITIES, TIME_COLUMNS, plain_name, with_plain_names
from freshet_study.tables import as_numbers

NAME_COLUMNS = ("gauge", "name", "id", "mark")
PLACE_COLUMNS = (["x_m", "y_m"], ["x", "y"], ["easting", "northing"])
QUALIFIER = "(observed|measured|surveyed|peak|max|water)"


@dataclass(frozen=True)
class Marks:
    quantity: str
    table: pd.DataFrame  # `name` and `measured`, and `x` and `y` unless the names are those of gauges.


def holds_marks(table: pd.DataFrame) -> bool:
    columns = set(map(plain_name, table.columns))
    is_placed = "gauge" in columns or plain_name(table.columns[0]) in NAME_COLUMNS or _place_columns(columns)
    return bool(is_placed) and not any(name in TIME_COLUMNS or name.startswith("time_") for name in columns)


def marks_from(table: pd.DataFrame, path: Path, preferred: str) -> Marks:
    table = with_plain_names(table, path)
    quantity, column = _value_column(list(table.columns), path, preferred)
    place = _place_columns(set(table.columns))
    marks = as_numbers(table[[column, *place]], path).set_axis(["measured", "x", "y"][: 1 + len(place)], axis=1)
    names = next((table[name] for name in NAME_COLUMNS if name in table), np.arange(1, len(table) + 1).astype(str))
    marks["name"] = list(map(str.strip, names))
    if not place and len(twice := marks.loc[marks["name"].duplicated(), "name"]):
        raise BadInput(f"{path} has several rows for '{twice.iloc[0]}' and no times. Keep the peak, or add time_s.")
    return Marks(quantity, marks)


def _place_columns(columns: set[str]) -> list[str]:
    return next((pair for pair in PLACE_COLUMNS if columns.issuperset(pair)), [])


def _value_column(columns: list[str], path: Path, preferred: str) -> tuple[str, str]:
    patterns = [(quantity, f"({QUALIFIER}_)*{quantity}(_m)?") for quantity in (preferred, *QUANTITIES)]
    for quantity, pattern in [*patterns, (preferred, f"{QUALIFIER}(_m)?")]:
        found = [column for column in columns if re.fullmatch(pattern, column)]
        if len(found) > 1:
            raise BadInput(f"{path}: the marks could be in {' or '.join(found)}. Keep one of these columns.")
        if found:
            return quantity, found[0]
    raise BadInput(f"{path} has no times, so it holds flood marks, but no column 'level_m' or 'depth_m'. Add one.")
