"""The look that all pictures share, and units that suit a flume as well as a catchment."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

INK = "#26323a"
WATER = "#1769aa"
GROUND = "#cdbf9f"
MEASURED = "#d1572a"
PALETTE = (WATER, MEASURED, "#2e9470", "#8c5aa8", "#d9a21b", "#56b4e9", "#7f6a55", "#d46a9f")
MARKERS = "osD^vPX"


@contextmanager
def applied(changes: dict[str, object] | None = None) -> Iterator[None]:
    settings = {
        "axes.edgecolor": "#8a949b",
        "axes.formatter.limits": (-4, 6),
        "axes.formatter.useoffset": False,
        "axes.labelcolor": INK,
        "axes.prop_cycle": matplotlib.cycler(color=PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 11,
        "figure.constrained_layout.use": True,
        "figure.dpi": 130,
        "font.size": 9,
        "grid.color": "#e6e9eb",
        "legend.frameon": False,
        "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
        "text.color": INK,
        "text.parse_math": False,  # Names come from the user, and may hold dollar signs.
        "xtick.color": INK,
        "ytick.color": INK,
    }
    with matplotlib.rc_context(settings | (changes or {})):
        yield


def panels(count: int, most_columns: int = 3, is_even: bool = True) -> tuple[Figure, list[Axes]]:
    """A figure of `count` charts in even rows, or else in full ones."""
    rows = math.ceil(count / most_columns)
    columns = math.ceil(count / rows) if is_even else most_columns
    figure = Figure(figsize=(max(7.0, 4.0 * columns), 0.6 + 2.7 * rows))
    charts = [figure.add_subplot(rows, columns, place + 1, axisbelow=True) for place in range(count)]
    for axes in charts:
        axes.grid()
    return figure, charts


def legend_beside(figure: Figure, marks: dict[str, Artist]) -> None:
    """Widens the figure to make room for it."""
    columns = 1 + len(marks) // int(5.5 * figure.get_figheight())
    room = columns * (0.6 + 0.062 * max(map(len, marks), default=0))
    figure.set_figwidth(figure.get_figwidth() + room)
    figure.set_layout_engine("constrained", rect=(0, 0, 1 - room / figure.get_figwidth(), 1))
    legend = figure.legend(marks.values(), [" "] * len(marks), loc="center right", fontsize=8, ncols=columns)
    for text, label in zip(legend.texts, marks, strict=True):  # Or names that start with an underscore are left out.
        text.set_text(label)


def plain_ticks(*axes: Axis) -> None:
    """For logarithmic axes, whose default is mathematical text, which the style turns off."""
    for axis in axes:
        axis.set_major_formatter("{x:g}")
        axis.set_minor_locator(NullLocator())
        low, high = sorted(axis.get_data_interval())
        if 0 < low <= high < 30 * low:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))


@dataclass(frozen=True)
class Unit:
    symbol: str
    size: float  # In seconds or metres.


def time_unit(duration: float) -> Unit:
    if duration >= 3 * 3600:
        return Unit("h", 3600)
    return Unit("min", 60) if duration >= 600 else Unit("s", 1)


def length_unit(length: float) -> Unit:
    return Unit("km", 1000) if length >= 5000 else Unit("m", 1)
