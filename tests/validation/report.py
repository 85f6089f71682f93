"""Keeps a study's measures in docs/data/validation.csv, draws its plot, and refreshes docs/validation.md."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator
from PIL import Image

from freshet_study import style
from freshet_study.fields import open_fields
from freshet_study.maps import Atlas
from validation.runner import REPOSITORY, SCHEMES, Run, Scheme
from validation.study import Curve, Measure, Outcome

PAGE = REPOSITORY / "docs/validation.md"
MEASURES = REPOSITORY / "docs/data/validation.csv"
IMAGES = REPOSITORY / "docs/images"
COLUMNS = ["study", "measure", *map(str, SCHEMES), "target"]


def publish(name: str, outcomes: dict[Scheme, Outcome]) -> None:
    """A scheme that was not run gets empty cells."""
    studies = _stored()
    studies[name] = [
        dict(zip(["study", "measure", *map(str, outcomes), "target"], [name, *row], strict=True))
        for row in _rows(outcomes)
    ]
    with MEASURES.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(row for rows in studies.values() for row in rows)
    if any(outcome.curves for outcome in outcomes.values()):
        with style.applied():
            save_small(_plot(outcomes), IMAGES / f"validation_{name}.png", dpi=90, colours=64)
    PAGE.write_text(refreshed(PAGE.read_text(encoding="utf-8")), encoding="utf-8")


def refreshed(page: str) -> str:
    """The page chooses its rows: between two markers, each names a study and a measure, and gets the stored figures."""
    stored = {(name, row["measure"]): row for name, rows in _stored().items() for row in rows}

    def row_for(name: str, measure: str) -> list[str]:
        if (name, measure) not in stored:
            raise SystemExit(f"{PAGE} shows '{measure}', which the study {name} does not measure. Change that row.")
        plot = f"validation_{name}.png"
        study = f"[{name}](images/{plot})" if (IMAGES / plot).exists() else name
        return [study, *(stored[name, measure][column] for column in COLUMNS[1:])]

    def refresh(block: re.Match[str]) -> str:
        chosen = re.findall(r"^\| \[?(\w+)\S* \| (.+?) \|", block[2], re.MULTILINE)[1:]
        return block[1] + _markdown(["Study", "Measure"], SCHEMES, [row_for(*key) for key in chosen]) + block[3]

    return re.sub(r"(<!-- measures -->\n)(.*?)(\n<!-- end -->)", refresh, page, flags=re.DOTALL)


def publish_map(name: str, run: Run) -> None:
    with style.applied(), open_fields(run.fields_path) as fields:
        save_small(Atlas(fields, {}).greatest_depth(), IMAGES / f"{name}.png", dpi=110, colours=128)


def table(outcomes: dict[Scheme, Outcome]) -> str:
    return _markdown([""], outcomes, _rows(outcomes))


def _stored() -> dict[str, list[dict[str, str]]]:
    studies = {}
    with MEASURES.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            studies.setdefault(row["study"], []).append(row)
    return studies


def _rows(outcomes: dict[Scheme, Outcome]) -> Iterator[list[str]]:
    for measures in zip(*(outcome.measures for outcome in outcomes.values()), strict=True):
        targets = dict.fromkeys(_target(measure) for measure in measures if measure.target)
        yield [measures[0].label, *map(_cell, measures, outcomes), ", ".join(targets)]


def _markdown(labels: list[str], schemes: Collection[Scheme], rows: Iterable[list[str]]) -> str:
    head = [*labels, *map(str, schemes), "Target"]
    first, *rest = (f"| {' | '.join(row)} |" for row in [head, *rows])
    return "\n".join([first, "|" + "---|" * len(labels) + "---:|" * len(schemes) + "---|", *rest])


def _cell(measure: Measure, scheme: Scheme) -> str:
    number = format(measure.value, measure.form) if measure.value else "0"
    return f"{number} (missed)" if measure.misses(scheme) else number


def _target(measure: Measure) -> str:
    return measure.target.words + (f" at order {measure.target_order}" if measure.target_order else "")


def _plot(outcomes: dict[Scheme, Outcome]) -> Figure:
    panels = list(zip(*(outcome.curves for outcome in outcomes.values()), strict=True))
    figure, charts = style.panels(len(panels))
    legend = {}
    for axes, curves in zip(charts, panels, strict=True):
        first = curves[0]
        if first.reference:
            look = {"ls": "", "marker": "s", "ms": 8} if first.scattered else {"lw": 4}
            axes.plot(first.reference.x, first.reference.y, color="#b9bfc4", label=first.reference.label, **look)
        for scheme, curve in zip(outcomes, curves, strict=True):
            axes.plot(curve.x, curve.y, label=str(scheme), **_look(scheme, curve))
        axes.set(title=first.title, xlabel=first.x_label, ylabel=first.y_label)
        if first.logarithmic:
            axes.set(xscale="log", yscale="log")
            axes.set_xticks(first.x, map(str, first.x))
            axes.xaxis.set_minor_locator(NullLocator())
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
            axes.yaxis.set_major_formatter("{x:.0e}")
            axes.yaxis.set_minor_locator(NullLocator())
        legend |= {line.get_label(): line for line in axes.get_lines()}
    figure.get_layout_engine().set(rect=(0, 0, 1, 1 - 0.3 / figure.get_figheight()))
    figure.legend(legend.values(), legend, loc="upper center", ncols=len(legend))
    return figure


def _look(scheme: Scheme, curve: Curve) -> dict:
    return {
        "color": style.PALETTE[SCHEMES.index(scheme)],
        "linestyle": "" if curve.scattered else {"hllc": "-", "roe": "--"}[scheme.flux],
        "linewidth": 1.1,
        "marker": {"hllc": "o", "roe": "x"}[scheme.flux] if curve.logarithmic or curve.scattered else "",
        "markersize": 4,
    }


def save_small(figure: Figure, path: Path, dpi: int, colours: int) -> None:
    """With a palette, since these pictures are kept in the repository."""
    picture = io.BytesIO()
    figure.savefig(picture, dpi=dpi)
    path.parent.mkdir(exist_ok=True)
    Image.open(picture).convert("RGB").quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)
