"""Writes a study's table and plot into docs/validation.md, between that study's two markers."""

import io
import re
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
IMAGES = REPOSITORY / "docs/images"


def publish(name: str, outcomes: dict[Scheme, Outcome]) -> None:
    text = table(outcomes)
    if left_out := [str(scheme) for scheme in SCHEMES if scheme not in outcomes]:
        text += f"\n\nNot run: {'; '.join(left_out)}."
    if any(outcome.curves for outcome in outcomes.values()):
        with style.applied():
            _save_small(_plot(outcomes), IMAGES / f"validation_{name}.png", dpi=90, colours=64)
        text += f"\n\n![Plots of the study {name}](images/validation_{name}.png)"
    block = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    page, count = block.subn(lambda match: f"{match[1]}{text}\n{match[2]}", PAGE.read_text(encoding="utf-8"))
    if count != 1:
        raise SystemExit(f"{PAGE} needs one block from <!-- {name} --> to <!-- end -->")
    PAGE.write_text(page, encoding="utf-8")


def publish_map(name: str, run: Run) -> None:
    with style.applied(), open_fields(run.fields_path) as fields:
        _save_small(Atlas(fields, {}).greatest_depth(), IMAGES / f"{name}.png", dpi=110, colours=128)


def table(outcomes: dict[Scheme, Outcome]) -> str:
    rows = [["", *map(str, outcomes), "Target"]]
    rows.append(["---", *("---:" for _ in outcomes), "---"])
    for measures in zip(*(outcome.measures for outcome in outcomes.values()), strict=True):
        cells = map(_cell, measures, outcomes)
        targets = dict.fromkeys(_target(measure) for measure in measures if measure.target)
        rows.append([measures[0].label, *cells, ", ".join(targets)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(measure: Measure, scheme: Scheme) -> str:
    number = format(measure.value, measure.form) if measure.value else "0"
    return f"**{number} (missed)**" if measure.misses(scheme) else number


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


def _save_small(figure: Figure, path: Path, dpi: int, colours: int) -> None:
    """With a palette, since these pictures are kept in the repository."""
    picture = io.BytesIO()
    figure.savefig(picture, dpi=dpi)
    path.parent.mkdir(exist_ok=True)
    Image.open(picture).convert("RGB").quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)
