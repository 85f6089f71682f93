"""Charts of the series over time, and of flood marks. With a start, times are shown as dates."""

import sys
from collections.abc import Iterable
from datetime import datetime

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure

from freshet_study import dates, style
from freshet_study.fields import Array
from freshet_study.measurements import Measurements
from freshet_study.results import BUDGET_TERMS

MOST_PANELS = 48
MOST_NAMED_MARKS = 30
SECONDS_IN_A_DAY = 86400
DISCHARGE = "discharge (m³/s)"

Series = dict[str, pd.DataFrame]


def gauges(series: Series, measured: Measurements | None, start: datetime | None = None) -> Figure:
    """Depth and level differ by the bed, so one curve serves both, with an axis for each."""
    quantity = measured.quantity if measured else "depth"
    other = "level" if quantity == "depth" else "depth"
    records = measured.series if measured else {}
    measured_first = dict(sorted(series.items(), key=lambda item: item[0] not in records))
    figure, charts = _panel_for_each(measured_first, {f"{quantity}_m": "Freshet"}, f"{quantity} (m)", start)
    for name, axes in charts.items():
        rows = series[name]
        if np.isfinite(offsets := rows[f"{other}_m"] - rows[f"{quantity}_m"]).any():
            _add_shifted_axis(axes, offsets.median(), f"{other} (m)")
        if name in records:
            record = records[name].sort_index()
            record = record[(record.index >= rows["time_s"].min()) & (record.index <= rows["time_s"].max())]
            places = _on_time_axis(record.index.to_numpy(), rows, start)
            axes.plot(places, record.to_numpy(), ".", color=style.MEASURED, ms=3, label="measured")
            axes.legend()
    return figure


def lines(series: Series, start: datetime | None = None) -> Figure:
    return _panel_for_each(series, {"discharge_m3_s": "Freshet"}, DISCHARGE, start)[0]


def boundaries(series: Series, start: datetime | None = None) -> Figure:
    return _panel_for_each(series, {"inflow_m3_s": "inflow", "outflow_m3_s": "outflow"}, DISCHARGE, start)[0]


def structures(series: Series, start: datetime | None = None) -> Figure:
    """Each has its discharge, and its two levels beside that."""
    names = _first_few(series, MOST_PANELS // 2)
    figure, charts = style.panels(2 * len(names), most_columns=2 if len(names) <= 6 else 6, is_even=False)
    for name, flow, levels in zip(names, charts[::2], charts[1::2], strict=True):
        _draw(flow, series[name], {"discharge_m3_s": "discharge"}, start)
        _draw(levels, series[name], {"level_from_m": "from", "level_to_m": "to"}, start)
        flow.set(title=name, ylabel=DISCHARGE)
        levels.set(title=name, ylabel="level (m)")
        levels.legend()
    return figure


def budget(table: pd.DataFrame, start: datetime | None = None) -> Figure:
    named = [column for column in table if column.endswith("_net_m3")]
    contents = {
        "Water budget": ["volume_m3", *(term for term in BUDGET_TERMS if table[term].any())],
        **({"Net inflow by name": named} if named else {}),
        "Budget error": ["error_m3"],
    }
    figure, charts = style.panels(len(contents))
    for axes, (title, columns) in zip(charts, contents.items(), strict=True):
        labels = [column.removesuffix("_m3").removesuffix("_net") for column in columns]
        _draw(axes, table, {column: column for column in columns}, start)
        axes.set(title=title, ylabel="volume (m³)")
        if columns != ["error_m3"]:
            # Set afterwards, because a legend leaves out the names that start with an underscore.
            for text, label in zip(axes.legend(axes.lines, [" "] * len(labels)).texts, labels, strict=True):
                text.set_text(label)
    return figure


def marks(pairs: pd.DataFrame, quantity: str) -> Figure:
    scored = pairs[pairs["omission"] == ""]
    figure, (axes,) = style.panels(1)
    errors = scored["computed"] - scored["measured"]
    axes.axhline(0, color=style.INK, linewidth=0.8)
    axes.plot(scored["measured"].to_numpy(), errors.to_numpy(), "o", color=style.MEASURED)
    if len(scored) <= MOST_NAMED_MARKS:
        for name, *point in zip(scored["name"], scored["measured"], errors, strict=True):
            axes.annotate(name, point, (5, 4), textcoords="offset points", size=8)
    axes.margins(0.1)
    axes.set_title(f"Flood marks: {len(scored)} of {len(pairs)} scored")
    axes.set(xlabel=f"measured peak {quantity} (m)", ylabel="computed less measured (m)")
    return figure


def _first_few(names: Iterable[str], most: int) -> list[str]:
    names = list(names)
    if len(names) > most:
        print(f"freshet-study: drawing only the first {most} of {len(names)} series", file=sys.stderr)
    return names[:most]


def _panel_for_each(
    series: Series, curves: dict[str, str], label: str, start: datetime | None
) -> tuple[Figure, dict[str, Axes]]:
    names = _first_few(series, MOST_PANELS)
    figure, charts = style.panels(len(names), most_columns=3 if len(names) <= 12 else 6)
    for name, axes in zip(names, charts, strict=True):
        _draw(axes, series[name], curves, start)
        axes.set(title=name, ylabel=label)
        if len(curves) > 1:
            axes.legend()
    return figure, dict(zip(names, charts, strict=True))


def _add_shifted_axis(axes: Axes, shift: float, label: str) -> None:
    axes.secondary_yaxis("right", functions=(lambda y: y + shift, lambda y: y - shift)).set_ylabel(label)


def _draw(axes: Axes, table: pd.DataFrame, curves: dict[str, str], start: datetime | None) -> None:
    """`curves` has a label for each column."""
    places = _on_time_axis(table["time_s"].to_numpy(), table, start)
    for column, label in curves.items():
        axes.plot(places, table[column].to_numpy(), marker="o" if len(table) < 3 else None, label=label, zorder=3)
    if start is None:
        axes.set_xlabel(f"time ({style.time_unit(table['time_s'].max()).symbol})")
        return
    locator = AutoDateLocator(minticks=3, maxticks=7)
    axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
    axes.set_xlabel(f"date ({zone})" if (zone := dates.zone_of(start)) else "date", loc="left")
    if len(table) == 1:  # Or the axis would span centuries.
        axes.set_xlim(places[0] - 60 / SECONDS_IN_A_DAY, places[0] + 60 / SECONDS_IN_A_DAY)


def _on_time_axis(seconds: Array, table: pd.DataFrame, start: datetime | None) -> Array:
    if start is None:
        return seconds / style.time_unit(table["time_s"].max()).size
    return float(date2num(start.replace(tzinfo=None))) + seconds / SECONDS_IN_A_DAY
