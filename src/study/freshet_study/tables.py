"""Reads and writes CSV tables, and says what is wrong with them."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from freshet_study.errors import BadInput

# An apostrophe before these keeps a spreadsheet from taking them for formulas, here as in Freshet's own files.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
QUOTED = re.compile(r'"[^"]*"')


def read_table(path: Path, *, whole_lines_only: bool = False) -> pd.DataFrame:
    """Every cell as text, so that a gauge may be called 007 or NA. Titles, comments and empty rows are left out."""
    try:
        text = path.read_bytes().decode("utf-8-sig", errors="replace")
    except OSError as error:
        raise BadInput(f"cannot read {path} ({error.strerror})") from error
    if "\0" in text:
        raise BadInput(f"{path} holds NUL bytes, so it is binary or UTF-16. Save it as UTF-8 text.")
    if whole_lines_only:
        text = text[: text.rfind("\n") + 1]
    separator = _separator_of(text)
    try:
        records = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        rows = [row for row in records if "".join(row).strip() and not re.match(r"#(?!\d|[A-Z/]{2})", row[0])]
    except csv.Error as error:
        raise BadInput(f"{path} is not a CSV table: {error}") from error
    if not rows:
        return pd.DataFrame()
    titles = next((n for n, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    header, *body = ([from_cell(cell) for cell in row] for row in rows[titles:])
    columns = [name.strip() or f"column {n + 1}" for n, name in enumerate(header)]
    width = len(columns)
    if len(set(columns)) < width or any(any(row[width:]) for row in body):
        raise BadInput(f"{path} does not have one name for each column. Check its header, and use decimal points.")
    return pd.DataFrame([(row + [""] * width)[:width] for row in body], columns=columns, dtype=str)


def _separator_of(text: str) -> str:
    """The first that the last two rows both have. Commas come last, as they may be decimal marks."""
    rows = [row for row in QUOTED.sub("", text).splitlines() if not row.startswith("#") and re.search("[\t;,]", row)]
    return next((mark for mark in "\t;" if rows and all(mark in row for row in rows[-2:])), ",")


def to_cell(value: object) -> object:
    is_formula = isinstance(value, str) and FORMULA.match(value) and not NUMBER.fullmatch(value)
    return f"'{value}" if is_formula else value


def from_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def csv_bytes(table: pd.DataFrame) -> bytes:
    """With names kept as text."""
    cells = table.apply(lambda column: column.map(to_cell)).rename(columns=to_cell)
    return str(cells.to_csv(index=False)).encode()


def require_columns(table: pd.DataFrame, columns: Iterable[str], path: Path, cure: str = "") -> None:
    for column in columns:
        if column not in table:
            raise BadInput(f"{path} has no column '{column}'. {cure}".removesuffix(". "))


def as_numbers(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Empty cells become NaN, which is drawn as a gap. A comma may mark decimals, where the table leaves no doubt."""
    cells = table.replace(dict.fromkeys(("", "NA", "n/a", "N/A", "#N/A"), "nan"))
    texts = [str(cell) for cell in cells.to_numpy().ravel()]
    if with_comma := [text for text in texts if "," in text]:
        suspects = with_comma if all(map(THOUSANDS.fullmatch, with_comma)) else [text for text in texts if "." in text]
        if doubtful := next(filter(THOUSANDS.fullmatch, suspects), None):
            raise BadInput(f"{path}: '{doubtful}' may have decimals or thousands. Write all decimals with a point.")
        cells = cells.replace(",", ".", regex=True)
    try:
        return cells.astype(float)
    except ValueError as error:
        raise BadInput(f"{path} has text where a number belongs ({error})") from error


def split_by(table: pd.DataFrame, key: str, path: Path) -> dict[str, pd.DataFrame]:
    """A table of numbers for each name in the column `key`, in the file's order."""
    return {name: as_numbers(rows.drop(columns=key), path) for name, rows in table.groupby(key, sort=False)}
