"""Measure how alike programs or kernels behave, as the angle between their counters or timers."""

import argparse
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from freshet_study import style
from freshet_study.errors import BadInput
from freshet_study.option_types import between, named_path
from freshet_study.section import Chart, Section, Table, add_out_option, show
from freshet_study.similarity import angles, timers
from freshet_study.similarity.vectors import Vectors, as_vectors, read_profiles
from freshet_study.timings import Timings

WITHIN_DEGREES = 10
DOMINANT = 0.9  # Of the squared length of every vector.
MOST_NUMBERED = 24  # In a larger matrix the cells are too small for their numbers.
LONGEST_LABEL = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", metavar="[NAME=]PATH", nargs="+", type=named_path, help="perf stat -x or ncu --csv files, or results")
    add("--parent", metavar="NAME", nargs="+", default=[], help="the profiles that the others should stand for")
    add("--by-kernel", action="store_true", help="a profile for each kernel, not for each program")
    add("--counters", metavar="PATTERN", nargs="+", default=["*"], help="use only these, such as 'L1-*'")
    add("--equalise", action="store_true", help="divide each feature by its largest value, so that rare events count")
    add("--within", metavar="DEGREES", type=between(0, 90), default=WITHIN_DEGREES, help="alike (default: %(default)s)")
    add_out_option(parser)


def run(options: argparse.Namespace) -> None:
    vectors = as_vectors(read_profiles(options.inputs, options.by_kernel), options.counters, options.equalise)
    show(_section(vectors, options.parent, options.within), options.out)


def report_section(loaded: Timings) -> Section:
    """Of the kernels on the first platform, each in the configuration that does the most work."""
    runs = loaded.runs[loaded.runs["platform"] == loaded.runs["platform"].iloc[0]]
    runs = runs[(runs["ranks"] == runs["ranks"].min()) & (runs["precision"] == runs["precision"].min())]
    profiles = list(timers.kernel_rates(Timings(runs, loaded.timers, loaded.failures)))
    section = _section(as_vectors(profiles, ["*"], equalise=False), [], WITHIN_DEGREES)
    scope = (
        f"The kernels on {runs['platform'].iloc[0]}, in {runs['precision'].iloc[0]} precision, at their largest size."
    )
    return Section(section.title, [scope, *section.parts])


def _section(vectors: Vectors, parents: list[str], within: float) -> Section:
    names = list(vectors.table.index)
    suite = [name for name in names if name not in parents]
    if not set(parents) < set(names):
        raise BadInput(f"--parent must name some, but not all, of the profiles: {'; '.join(names)}.")
    matrix = angles.alike_together(angles.angles(vectors.table))
    nearest = angles.nearest(vectors.table, parents or names, suite)
    beyond, meaning = ("gap", "nothing in the suite") if parents else ("unique", "no other member")
    nearest["verdict"] = np.where(nearest["degrees"] > within, beyond, "covered") if vectors.is_telling else "unknown"
    numbered = matrix.round(2).set_axis([str(n + 1) for n in range(len(matrix))], axis=1)
    numbered.insert(0, "profile", [f"{n + 1}: {name}" for n, name in enumerate(matrix.index)])
    return Section(
        "Similarity",
        [
            f"From {vectors.source}. The {len(vectors.table.columns)} features: {', '.join(vectors.table.columns)}.",
            *_caveats(vectors),
            Table("angles", "Angles in degrees: 0 is the same behaviour, and 90 has nothing in common.", numbered),
            Table("gaps", f"The nearest member of the suite. '{beyond}': {meaning} is within {within:g}°.", nearest),
            Table(
                "redundancies",
                f"Groups whose members are all within {within:g}° of each other, so that one may stand for the rest.",
                angles.redundancies(matrix.loc[suite, suite], within).head(None if vectors.is_telling else 0),
            ),
            Chart("similarity", f"Angles between profiles, from {vectors.source}.", partial(_draw, matrix, vectors)),
        ],
    )


def _caveats(vectors: Vectors) -> Iterator[str]:
    if not vectors.is_telling:
        yield (
            "There is no verdict: fewer than two features come from the processor, and page faults and context "
            "switches do not say how a program computes. Measure where 'perf list hw' shows events."
        )
    if vectors.left_out:
        yield f"Left out, because not every profile has them: {', '.join(vectors.left_out)}."
    weights = (angles.directions(vectors.table) ** 2).min()
    if weights.max() > DOMINANT and vectors.source not in (timers.SHARES, timers.RATES):
        yield f"{weights.idxmax()} dominates every profile, so all angles are small. Try --equalise or --counters."
    if vectors.source == timers.RATES:
        yield "Each rate is divided by its largest value. These angles only tell arithmetic intensities apart."


def _draw(matrix: pd.DataFrame, vectors: Vectors) -> Figure:
    count = len(matrix)
    labels = [f"{_shortened(name)}  {n + 1}" for n, name in enumerate(matrix.index)]
    side = min(9.0, max(2.6, 0.3 * count))
    figure = Figure(figsize=(max(7.0, side + 1.4 + 0.07 * max(map(len, labels))), side + 0.8))
    axes = figure.add_subplot()
    widest = max(matrix.to_numpy().max(), WITHIN_DEGREES)
    image = axes.imshow(matrix, cmap="Blues_r", vmin=0, vmax=widest, aspect="auto")
    figure.colorbar(image, label=f"angle (degrees), maximum {matrix.to_numpy().max():.3g}", aspect=30)
    size = min(9.0, 50 * side / count)
    axes.set_xticks(range(count), [str(n + 1) for n in range(count)], fontsize=size)
    axes.set_yticks(range(count), labels, fontsize=size)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(True)
    if count <= MOST_NUMBERED:
        for (row, column), angle in np.ndenumerate(matrix):
            colour = "white" if angle < 0.4 * widest else style.INK
            axes.text(column, row, f"{angle:.0f}", ha="center", va="center", color=colour, fontsize="small")
    figure.supxlabel(f"From {vectors.source}", fontsize="medium")
    return figure


def _shortened(name: str) -> str:
    """A GPU kernel's name holds all its template arguments."""
    half = LONGEST_LABEL // 2
    return name if len(name) <= LONGEST_LABEL else f"{name[:half]}…{name[-half:]}"
