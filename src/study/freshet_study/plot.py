"""Draw a results folder: depth over shaded relief, the maxima, the series and an animation, and score it."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure

from freshet_study import charts, maps, scores, style
from freshet_study.animation import save_animation
from freshet_study.comparison import Comparison, compare
from freshet_study.folders import prepare_folder
from freshet_study.measurements import QUANTITIES, Measurements
from freshet_study.results import Results
from freshet_study.section import show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", metavar="RUN", type=Path, help="a folder written by 'freshet run'")
    parser.add_argument("--out", metavar="DIR", type=Path, help="where the pictures go (default: RUN/plots)")
    parser.add_argument(
        "--measured",
        metavar="CSV",
        type=Path,
        help="measurements to draw and to score the run against: rows like those of gauges.csv; the time, in seconds "
        "or as a date, followed by a column for each gauge, called NAME or NAME_m; or flood marks, as x_m,y_m,level_m",
    )
    parser.add_argument(
        "--measured-as",
        choices=QUANTITIES,
        default="level",
        help="what the measurements are, where the table leaves that open (default: level)",
    )


def run(options: argparse.Namespace) -> None:
    results = Results(options.results)
    folder = options.out or results.folder / "plots"
    # The tables come first, so that a bad one is refused before anything is written.
    comparison = compare(results, options.measured, options.measured_as) if options.measured else None
    with style.applied():
        figures = dict(_charts(results, comparison))
        if results.fields_path.exists():
            with results.fields() as fields:
                atlas = maps.Atlas(fields, results.gauge_positions(), results.start)
                for omission in atlas.omissions():
                    print(f"freshet-study: {results.fields_path} has {omission}", file=sys.stderr)
                _save(dict(atlas.figures()) | figures, folder)
                if atlas.depth_frames > 1:
                    save_animation(atlas, folder / "animation.gif")
                    print(folder / "animation.gif")
        else:
            print(f"freshet-study: there is no {results.fields_path}, so no maps are drawn", file=sys.stderr)
            _save(figures, folder)
    if comparison:
        if not results.is_finished:
            print(f"freshet-study: {results.folder} has not finished, so these scores may change", file=sys.stderr)
        show(scores.section_of(comparison), folder)


def _charts(results: Results, comparison: Comparison | None) -> Iterator[tuple[str, Figure]]:
    measured = comparison.measured if comparison and isinstance(comparison.measured, Measurements) else None
    if comparison and not measured:
        yield "marks", charts.marks(comparison.pairs, comparison.measured.quantity)
    if gauges := results.gauges():
        yield "gauges", charts.gauges(gauges, measured, results.start)
    if lines := results.lines():
        yield "lines", charts.lines(lines, results.start)
    if boundaries := results.boundaries():
        yield "boundaries", charts.boundaries(boundaries, results.start)
    if structures := results.structures():
        yield "structures", charts.structures(structures, results.start)
    if not (budget := results.budget()).empty:
        yield "budget", charts.budget(budget, results.start)


def _save(figures: dict[str, Figure], folder: Path) -> None:
    prepare_folder(folder)
    for name, figure in figures.items():
        path = folder / f"{name}.png"
        figure.savefig(path)
        print(path)
