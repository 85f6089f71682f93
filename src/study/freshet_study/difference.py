"""Map and export the change in peak level from run A to run B, and the land that is newly wet or newly dry."""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from freshet_study import peaks, style
from freshet_study.change import CLASSES, NO_DATA, Change, Outcome
from freshet_study.errors import BadInput
from freshet_study.fields import Fields
from freshet_study.folders import prepare_folder
from freshet_study.option_types import add_wet_depth_option
from freshet_study.results import Results
from freshet_study.section import Section, Table, show
from freshet_study.views import Scale, top_of, view_of

CLASS_COLOURS = {"newly wet": "#b5179e", "newly dry": "#2e9e44"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("before", metavar="A", type=Path, help="a folder written by 'freshet run'")
    parser.add_argument("after", metavar="B", type=Path, help="another, on the same grid")
    parser.add_argument("--out", metavar="DIR", type=Path, help="where the files go (default: B/difference)")
    add_wet_depth_option(parser)


def run(options: argparse.Namespace) -> None:
    from freshet_study.geotiff import Layer, crs_of, write_geotiff  # Here, so that other commands need not load GDAL.

    runs = Results(options.before), Results(options.after)
    wet_depth = max(each.wet_depth for each in runs) if options.wet_depth is None else options.wet_depth
    folder = options.out or options.after / "difference"
    with runs[0].fields() as before, runs[1].fields() as after:
        for results, fields in zip(runs, (before, after), strict=True):
            _check_peaks(results, fields)
        _require_same_grid(before, after, options)
        if before.crs_wkt and after.crs_wkt and crs_of(before) != crs_of(after):
            raise BadInput(f"{options.before} and {options.after} differ in their CRS. Run both on the same bed.")
        change = Change(before, after, wet_depth)
        outcome = change.outcome()
        prepare_folder(folder)
        title = f"Peak level, {options.after} less {options.before}"
        show(Section(title, [_table(outcome, wet_depth)]), folder)
        with style.applied():
            change_map(after, outcome, runs[1].gauge_positions()).savefig(folder / "level_change.png")
        print(folder / "level_change.png")
        legend = {f"class_{code}": name for name, code in CLASSES.items()}
        for layer in (
            Layer("level_change", "m", "float64", lambda window: change.rows(window)[0]),
            Layer("extent_change", "", "uint8", lambda window: change.rows(window)[1], legend, NO_DATA),
        ):
            write_geotiff(folder / f"{layer.name}.tif", after if after.crs_wkt else before, layer)
            print(folder / f"{layer.name}.tif")


def change_map(fields: Fields, outcome: Outcome, gauges: dict[str, tuple[float, float]]) -> Figure:
    reach = top_of(np.abs(outcome.change), fields)
    view = view_of(fields, Scale("change (m)", colormaps["RdBu_r"], reach, bottom=-reach), gauges)
    view.show("Change in peak level", outcome.change, np.ones_like(outcome.change))
    view.state_extremes(outcome.greatest[0], outcome.least[0])
    view.mark({name: (colour, outcome.pixels[name]) for name, colour in CLASS_COLOURS.items()})
    return view.figure


def _check_peaks(results: Results, fields: Fields) -> None:
    if not peaks.has_peak(fields, "level"):
        raise BadInput(f"{results.fields_path} has neither max_level nor bed and max_depth. {peaks.CURE}")
    if not peaks.has_peak(fields, "depth"):
        print(f"freshet-study: {results.folder} has no depths, so it is wet where it has a max_level", file=sys.stderr)
    peaks.require_written(results, fields)
    if not results.is_finished:
        print(f"freshet-study: {results.folder} has not finished, so its peaks may be too low", file=sys.stderr)


def _require_same_grid(before: Fields, after: Fields, options: argparse.Namespace) -> None:
    if before.shape != after.shape or not np.allclose(before.extent, after.extent, 0, 1e-3 * before.cell_size):
        raise BadInput(
            f"the grids differ: {options.before} has {_grid(before)}, and {options.after} has {_grid(after)}. "
            "Run both with the same extent and domain.cell_size, and change the ground with domain.edits."
        )


def _grid(fields: Fields) -> str:
    west, _, south, _ = fields.extent
    return f"{fields.shape[1]} x {fields.shape[0]} cells of {fields.cell_size:.10g} m from ({west:.10g}, {south:.10g})"


def _table(outcome: Outcome, wet_depth: float) -> Table:
    rows: list[tuple[object, ...]] = [(name, area, "m2") for name, area in outcome.areas.items()]
    for name, (value, *place) in {"greatest change": outcome.greatest, "least change": outcome.least}.items():
        rows.append((name, value, "m", *place))
    table = pd.DataFrame(rows, columns=["quantity", "value", "unit", "x_m", "y_m"])
    caption = f"Wet is deeper than {wet_depth:g} m. Levels are compared where both are wet."
    return Table("difference", caption, table, digits=5)
