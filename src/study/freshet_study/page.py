"""Sections as one HTML page that needs no other file. It is built as a tree, so no text can become markup."""

import base64
import gzip
from collections.abc import Callable, Sequence
from importlib import resources
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from pandas.api.types import is_numeric_dtype

from freshet_study.section import Chart, Listing, Section, Table, save_chart
from freshet_study.tables import csv_bytes

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
MOST_OPEN_ROWS = 24
MOST_ROWS = 300
MOST_UNBROKEN = 60  # Characters in a cell.
MOST_PLAIN_BYTES = 2**20


def render(title: str, sections: Sequence[Section], figures: Path, progress: Callable[[str], object] = str) -> str:
    """Also leaves each chart in the folder `figures`."""
    charts = [part for section in sections for part in section.parts if isinstance(part, Chart)]
    page = Element("html", lang="en")
    head = SubElement(page, "head")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": POLICY})
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    SubElement(head, "title").text = title
    SubElement(head, "style").text = (resources.files("freshet_study") / "page.css").read_text(encoding="utf-8")

    body = SubElement(page, "body")
    SubElement(body, "h1").text = title
    contents = SubElement(body, "nav")
    for number, section in enumerate(sections, 1):
        SubElement(contents, "a", href=f"#section-{number}").text = section.title
        parent = SubElement(body, "section", id=f"section-{number}")
        SubElement(parent, "h2").text = section.title
        for part in section.parts:
            if isinstance(part, Table):
                _add_table(parent, part)
            elif isinstance(part, Chart):
                progress(f"drawing figure {charts.index(part) + 1} of {len(charts)}: {part.name}")
                _add_chart(parent, part, figures)
            elif isinstance(part, Listing):
                SubElement(_add_fold(parent, part.caption, is_open=False), "pre").text = part.text
            else:
                SubElement(parent, "p").text = part
    return "<!DOCTYPE html>\n" + tostring(page, encoding="unicode", method="html")


def _add_fold(parent: Element, caption: str, is_open: bool) -> Element:
    details = SubElement(parent, "details", {"open": ""} if is_open else {})
    SubElement(details, "summary").text = caption
    return SubElement(details, "div")


def _add_table(parent: Element, table: Table) -> None:
    count = len(table.rows)
    grid = SubElement(_add_fold(parent, table.caption, is_open=count <= MOST_OPEN_ROWS), "table")
    alignments = [{"class": "number"} if is_numeric_dtype(kind) else {} for kind in table.rows.dtypes]
    for tag, rows in (("th", [table.rows.columns]), ("td", table.cells(MOST_ROWS))):
        for row in rows:
            line = SubElement(grid, "tr")
            for text, alignment in zip(row, alignments, strict=True):
                cell = SubElement(line, tag, {"class": "long"} if len(str(text)) > MOST_UNBROKEN else alignment)
                cell.text = str(text)

    name, kind, contents = f"{table.name}.csv", "text/csv", csv_bytes(table.rows)
    if len(contents) > MOST_PLAIN_BYTES:
        name, kind, contents = f"{name}.gz", "application/gzip", gzip.compress(contents)
    link = SubElement(parent, "a", href=_data_address(kind, contents), download=name)
    link.text = f"{name} ({count} rows{f'; the page shows {MOST_ROWS}' if count > MOST_ROWS else ''})"


def _add_chart(parent: Element, chart: Chart, folder: Path) -> None:
    picture, _ = save_chart(chart, folder / chart.name)
    figure = SubElement(parent, "figure")
    SubElement(figure, "img", src=_data_address("image/png", picture.read_bytes()), alt=chart.caption)
    SubElement(figure, "figcaption").text = chart.caption


def _data_address(kind: str, contents: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(contents).decode()}"
