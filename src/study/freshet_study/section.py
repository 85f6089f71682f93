"""What a command found, in the one form that both the terminal and the report show."""

import argparse
import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from freshet_study import style
from freshet_study.folders import prepare_folder
from freshet_study.tables import csv_bytes

PAPER_DOTS_PER_INCH = 200


@dataclass(frozen=True)
class Table:
    name: str  # The stem of its file: the program's own word, never a user's.
    caption: str
    rows: pd.DataFrame  # The index is not shown.
    digits: int = 3

    def cells(self, most_rows: int | None = None) -> list[list[str]]:
        rows = self.rows.iloc[:most_rows].itertuples(index=False)
        return [[as_text(value, self.digits) for value in row] for row in rows]


@dataclass(frozen=True)
class Chart:
    name: str  # As for a table.
    caption: str
    draw: Callable[[], Figure]  # Called in the shared style, and only if the picture is wanted.
    is_main: bool = False  # The report opens with it.


@dataclass(frozen=True)
class Listing:
    """A file's text, line for line. Only the report shows it."""

    caption: str
    text: str


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[str | Table | Chart | Listing]  # A string is a paragraph of plain text.


def as_text(value: object, digits: int = 3) -> str:
    if value is None or value is pd.NA or (isinstance(value, float) and math.isnan(value)):
        return "-"
    if isinstance(value, float):
        return f"{value:.0f}" if 10**digits <= abs(value) < 1e7 else f"{value:.{digits}g}"
    return str(value)


def add_out_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, help="also save the tables (CSV) and figures (PNG, PDF)")


def show(section: Section, out: Path | None, alerts: Sequence[str] = ()) -> None:
    """Prints the text and tables, and with `out` saves the tables and charts there."""
    for part in (*alerts, section.title, *section.parts):
        if isinstance(part, str):
            print(textwrap.fill(part, 100), end="\n\n")
        elif isinstance(part, Table):
            text = pd.DataFrame(part.cells(), columns=part.rows.columns).to_string(index=False)
            print(textwrap.fill(part.caption, 100), text if len(part.rows) else "(none)", sep="\n", end="\n\n")
    if out is not None:
        for path in save(section, out):
            print(path)


def save(section: Section, folder: Path) -> list[Path]:
    prepare_folder(folder)
    paths = []
    for part in section.parts:
        if isinstance(part, Table):
            paths.append(folder / f"{part.name}.csv")
            paths[-1].write_bytes(csv_bytes(part.rows))
        elif isinstance(part, Chart):
            paths += save_chart(part, folder / part.name)
    return paths


def save_chart(chart: Chart, stem: Path) -> list[Path]:
    """As PNG and as PDF, in that order."""
    paths = [stem.with_name(f"{stem.name}.{suffix}") for suffix in ("png", "pdf")]
    with style.applied():
        figure = chart.draw()
        figure.set_dpi(PAPER_DOTS_PER_INCH)
        # Laying out is most of the work, so it is done once, and not again for each file.
        figure.get_layout_engine().execute(figure)
    with style.applied({"figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
        for path in paths:
            figure.savefig(path, dpi=PAPER_DOTS_PER_INCH)
    return paths
