"""Reads CSV tables, and says what is wrong with them."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from freshet_study.errors import BadInput


def read_table(path: Path, *, whole_lines_only: bool = False) -> pd.DataFrame:
    """Every cell as text, so that a gauge may be called 007 or NA. Commas, semicolons or tabs separate them."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise BadInput(f"cannot read {path} ({error.strerror})") from error
    if whole_lines_only:
        text = text[: text.rfind("\n") + 1]
    rows = [row for row in text.splitlines() if row.strip() and not row.startswith("#")]
    if not rows:
        return pd.DataFrame()
    separator = max(",;\t", key=rows[0].count)
    try:
        return pd.read_csv(
            io.StringIO("\n".join(rows)), sep=separator, dtype=str, keep_default_na=False, skipinitialspace=True
        ).rename(columns=str.strip)
    except (ValueError, csv.Error) as error:
        raise BadInput(f"{path} is not a CSV table: {str(error).strip()}") from error


def require_columns(table: pd.DataFrame, columns: Iterable[str], path: Path) -> None:
    for column in columns:
        if column not in table:
            raise BadInput(f"{path} has no column '{column}'")


def as_numbers(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Empty cells become NaN, which is drawn as a gap."""
    try:
        return table.replace({"": "nan", "NA": "nan"}).astype(float)
    except ValueError as error:
        raise BadInput(f"{path} has text where a number belongs ({error})") from error


def split_by(table: pd.DataFrame, key: str, path: Path) -> dict[str, pd.DataFrame]:
    """A table of numbers for each name in the column `key`, in the file's order."""
    return {name: as_numbers(rows.drop(columns=key), path) for name, rows in table.groupby(key, sort=False)}
