"""Show how times vary between runs, steps and ranks, what makes them vary, and which rank or node straggles."""

import argparse
import math
import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from freshet_study.errors import BadInput
from freshet_study.option_types import between
from freshet_study.section import Chart, Section, Table, add_out_option, show
from freshet_study.timings import Timings
from freshet_study.timings.columns import CONFIGURATION
from freshet_study.timings.selection import add_results_options, selected
from freshet_study.variability import charts, spread
from freshet_study.variability.stragglers import stragglers
from freshet_study.variability.trace import Trace, read_trace

EXCESS_PERCENT = 5
WARM_UP_STEPS = 2
ROWS_IN_A_FIGURE = 40

Part = str | Table | Chart


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_results_options(parser)
    add(
        "--excess",
        metavar="PERCENT",
        type=between(0, math.inf),
        default=EXCESS_PERCENT,
        help="how much slower than the others a straggler is, at least (default: %(default)s)",
    )
    add_out_option(parser)


def run(options: argparse.Namespace) -> None:
    files = [path for _, path in options.results if _is_trace(path)]
    others = [each for each in options.results if each[1] not in files]
    found = selected(options, others) if others else None
    show(section_of(found, files, options.excess), options.out, found.alerts if found else ())


def report_section(found: Timings) -> Section:
    """A trace may have millions of rows, so the report reads those of the first repeat."""
    traced = _traces_of(found.runs.drop_duplicates(list(CONFIGURATION)))
    return _section(spread.between_runs(found.runs), traced, EXCESS_PERCENT)


def section_of(found: Timings | None, files: Sequence[Path], excess_percent: float = EXCESS_PERCENT) -> Section:
    if found is None:
        return _section(pd.DataFrame(), files, excess_percent)
    return _section(spread.between_runs(found.runs), [*files, *_traces_of(found.runs)], excess_percent)


def _traces_of(runs: pd.DataFrame) -> list[Path]:
    return [path for run in runs["run"].unique() if (path := Path(run, "trace.csv")).exists()]


def _section(repeated: pd.DataFrame, files: Sequence[Path], excess_percent: float) -> Section:
    if repeated.empty and not files:
        raise BadInput(
            "the results have a single repeat of each measurement, and no trace.csv, so they show no spread. "
            "Set 'repeats' in the study file, or run the case with --set output.trace=true."
        )
    return Section("Variability", [*_between_runs(repeated), *_within_runs(files, excess_percent)])


def _is_trace(path: Path) -> bool:
    """A bench.csv or a summary may have another name, so anything else is told by its heading."""
    if not path.is_file() or path.suffix == ".json":
        return False
    with path.open("rb") as file:
        return not re.search(rb"(?i)kernel|platform", file.read(4096))


def _between_runs(table: pd.DataFrame) -> Iterator[Part]:
    if table.empty:
        yield "No measurement was repeated, so the spread from run to run is unknown."
        return
    constant = [column for column in CONFIGURATION[1:] if table[column].nunique() == 1]
    caption = "From run to run. cv is the standard deviation over the mean, and worst the slowest over the median."
    if "mpi_%" in table:
        caption += " The last columns divide the variance; mpi holds both messages and waiting for other ranks."
    yield Table("runs", caption, table.drop(columns=[*constant, "times"]))
    widest = table.nlargest(ROWS_IN_A_FIGURE, "cv_%")
    named = widest.assign(
        ranks="ranks=" + widest["ranks"].astype(str), threads="threads=" + widest["threads"].astype(str)
    )
    words = named[[column for column in CONFIGURATION if column not in constant]].to_numpy()
    labels = [", ".join(filter(None, row)) for row in words]
    caption = f"The repeats of {len(widest)} of the {len(table)} configurations, the most variable first."
    yield Chart("runs", caption, partial(charts.runs, labels, widest["times"]))


def _within_runs(files: Sequence[Path], excess_percent: float) -> Iterator[Part]:
    if not files:
        yield "There is no trace.csv. To see steps and ranks, run the case with --set output.trace=true."
        return
    paths = list(dict.fromkeys(path.resolve() for path in files))
    root = Path(os.path.commonpath([path.parent for path in paths])).parent
    names = [str(path.relative_to(root)).removesuffix("/trace.csv") for path in paths]
    traces: list[Trace] = []
    for path, name in zip(paths, names, strict=True):
        try:
            traces += read_trace(path, name, WARM_UP_STEPS)
        except BadInput as error:
            if not traces and path == paths[-1]:
                raise
            yield f"Left out: {error}"
    steps = pd.DataFrame(map(_step_spread, traces))
    yield Table("steps", f"From step to step, after {WARM_UP_STEPS} steps of warm-up.", steps)
    routes = {"network" if trace.hosts.nunique() > 1 else "mpi_in_node on one host": 0 for trace in traces}
    yield Table(
        "causes",
        "Each part's share of a step's time, and of its variance from step to step. The least time that any rank spent "
        f"in MPI is {' or '.join(routes)}; imbalance is the rest of that time, spent waiting for slower ranks.",
        pd.DataFrame(row for trace in traces for row in _causes(trace)),
    )
    if parallel := [trace for trace in traces if len(trace.hosts) > 1]:
        yield Table(
            "ranks", "From rank to rank: the mean computing time of a step.", pd.DataFrame(map(_ranks, parallel))
        )
        slow = pd.concat(stragglers(trace, excess_percent / 100).assign(run=trace.name) for trace in parallel)
        yield Table(
            "stragglers",
            f"Stragglers compute more than {excess_percent:g} % longer than the median of the others, beyond chance. "
            "One that keeps its rank from run to run may have more water; one that keeps its node, slower hardware.",
            slow[["run", *slow.columns.drop("run")]],
        )
    shown = traces[steps.sort_values(["ranks", "cv_%"]).index[-1]]
    yield Chart("trace", f"{shown.name}: the most variable trace on the most ranks.", partial(charts.steps, shown))


def _step_spread(trace: Trace) -> dict[str, object]:
    seconds = trace.times["seconds"].mean(axis=1)
    return {"run": trace.name, "ranks": len(trace.hosts), "steps": len(seconds), **spread.spread(seconds)}


def _causes(trace: Trace) -> Iterator[dict[str, object]]:
    parts = spread.step_parts(trace)
    for name, shares in (("time", parts.sum() / parts.sum().sum()), ("variance", spread.variance_shares(parts))):
        yield {"run": trace.name, "share_of": name, **(100 * shares).round(6).add_suffix("_%")}


def _ranks(trace: Trace) -> dict[str, object]:
    means = trace.times["compute_s"].mean()
    return {"run": trace.name, "nodes": trace.hosts.nunique(), **spread.spread(means), "slowest_rank": means.idxmax()}
