"""A results folder: its summary and series, as docs/output.md describes them."""

import json
from contextlib import AbstractContextManager, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from freshet_study.dates import date_at, parse_date
from freshet_study.errors import BadInput
from freshet_study.fields import Fields, open_fields
from freshet_study.tables import as_numbers, read_table, require_columns, split_by

BUDGET_TERMS = ("rain_m3", "inflow_m3", "outflow_m3", "infiltration_m3")
DEFAULT_WET_DEPTH = 0.01
NO_START = datetime(1970, 1, 1)


class Results:
    """Whatever is absent reads as empty, so that a run can be drawn while it goes on, or after it was killed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.fields_path = folder / "fields.h5"
        if not folder.is_dir():
            raise BadInput(f"{folder} is not a folder. Name the folder that 'freshet run' wrote.")
        if not any((folder / name).exists() for name in ("fields.h5", "budget.csv", "gauges.csv")):
            raise BadInput(f"{folder} holds no results. Name the folder that 'freshet run' wrote.")

    def summary(self) -> dict[str, Any]:
        path = self.folder / "summary.json"
        if not path.exists():
            return {}
        try:
            return dict(json.loads(path.read_text(encoding="utf-8")))
        except (OSError, TypeError, ValueError) as error:
            raise BadInput(f"cannot read {path} ({error}). Remove it to draw the rest.") from error

    def fields(self) -> AbstractContextManager[Fields]:
        if not self.fields_path.exists():
            raise BadInput(f"there is no {self.fields_path}. Run the case with an output.fields_every other than 0.")
        return open_fields(self.fields_path)

    @property
    def is_finished(self) -> bool:
        return self.summary().get("status") == "finished"

    @cached_property
    def wet_depth(self) -> float:
        depth = self._setting("output", "arrival_depth")
        return DEFAULT_WET_DEPTH if depth is None else float(depth)

    @cached_property
    def start(self) -> datetime | None:
        """The date of time 0. A run that has not ended has no summary to tell it."""
        if text := self._setting("time", "start"):
            return parse_date(str(text), self.folder / "summary.json")
        path = self.folder / "budget.csv"
        if path.exists() and len(rows := read_table(path, whole_lines_only=True)) and {"time_s", "date"} <= set(rows):
            return date_at(parse_date(rows["date"][0], path), -as_numbers(rows[["time_s"]], path)["time_s"][0])
        with suppress(BadInput), self.fields() as fields:
            start = parse_date(fields.units("time").partition("since ")[2], self.fields_path)
            return None if start.replace(tzinfo=None) == NO_START else start
        return None

    def gauge_positions(self) -> dict[str, tuple[float, float]]:
        gauges = self._setting("output", "gauges")
        if not isinstance(gauges, list):
            return {}
        return {str(gauge["name"]): (float(gauge["at"][0]), float(gauge["at"][1])) for gauge in gauges}

    def gauges(self) -> dict[str, pd.DataFrame]:
        return self._named_series("gauges.csv", "gauge", "depth_m", "level_m")

    def lines(self) -> dict[str, pd.DataFrame]:
        return self._named_series("lines.csv", "line", "discharge_m3_s")

    def boundaries(self) -> dict[str, pd.DataFrame]:
        return self._named_series("boundaries.csv", "boundary", "inflow_m3_s", "outflow_m3_s")

    def structures(self) -> dict[str, pd.DataFrame]:
        return self._named_series("structures.csv", "structure", "discharge_m3_s", "level_from_m", "level_to_m")

    def budget(self) -> pd.DataFrame:
        path = self.folder / "budget.csv"
        return as_numbers(_read_series(path, "volume_m3", "error_m3", *BUDGET_TERMS), path)

    def _setting(self, section: str, key: str) -> Any:
        return self.summary().get("case", {}).get(section, {}).get(key)

    def _named_series(self, file_name: str, key: str, *columns: str) -> dict[str, pd.DataFrame]:
        path = self.folder / file_name
        table = _read_series(path, key, *columns)
        return {} if table.empty else split_by(table, key, path)


def _read_series(path: Path, *columns: str) -> pd.DataFrame:
    table = read_table(path, whole_lines_only=True) if path.exists() else pd.DataFrame()
    if len(table.columns) > 0:
        require_columns(table, ("time_s", *columns), path)
    return table.drop(columns="date", errors="ignore")
