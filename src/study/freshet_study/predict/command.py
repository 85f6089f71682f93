"""Forecast the time of a step, the best rank grid and the end of strong scaling, from a fitted model."""

import argparse
import functools
import math
import re
from collections.abc import Iterator, Sequence

import pandas as pd
from matplotlib.figure import Figure

from freshet_study import style
from freshet_study.errors import BadInput
from freshet_study.predict.evidence import LEAST_SIZES, Evidence, evidence_in
from freshet_study.predict.model import NETWORK_TERMS, Grid, Model
from freshet_study.section import Chart, Section, Table
from freshet_study.timings import Timings

RANKS = tuple(2**power for power in range(13))
TARGET_PERCENT = 15
LEAST_EFFICIENCY = 0.5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--size", type=_grid, nargs="+", default=(), help="cells a side, or like 8192x4096 (default: the most measured)"
    )
    parser.add_argument("--ranks", metavar="N", type=_ranks, nargs="+", default=RANKS, help="default: 1 2 4 ... 4096")


def report_section(found: Timings, sizes: Sequence[Grid] = (), ranks: Sequence[int] = RANKS) -> Section:
    families = list(evidence_in(found.runs))
    usable = [evidence for evidence in families if evidence.is_enough()]
    if not usable:
        raise BadInput(
            f"a model needs the solver timed on {LEAST_SIZES} sizes or more, with one "
            "case, variant and precision. List them under 'size' in the study file."
        )
    parts: list[str | Table | Chart] = ["These are forecasts from a fitted model, except where they say 'measured'."]
    if len(usable) < len(families):
        parts.append(f"{len(families) - len(usable)} sets of runs have no model, as they cover too few sizes.")
    for number, evidence in enumerate(usable, 1):
        parts += _findings(f"predict_{number}", evidence, sizes, ranks)
    return Section("Forecasts", parts)


def forecasts(model: Model, cells: Grid, ranks: Sequence[int]) -> pd.DataFrame:
    rows = []
    alone = model.step_seconds(cells, Grid(1, 1))
    for count in sorted(set(ranks)):
        if grid := model.best_rank_grid(cells, count):
            costs = model.costs(cells, grid)
            seconds = sum(costs.values())
            network = sum(costs[term] for term in NETWORK_TERMS)
            rows.append((count, str(grid), seconds, alone / seconds / count, network / seconds))
    if not rows:
        raise BadInput(f"--ranks: a grid of {cells} cells cannot be cut for that many. Give fewer, or a larger --size.")
    columns = ["ranks", "best_rank_grid", "forecast_step_s", "forecast_efficiency", "forecast_network_share"]
    return pd.DataFrame(rows, columns=columns)


def _findings(
    name: str, evidence: Evidence, sizes: Sequence[Grid], ranks: Sequence[int]
) -> Iterator[str | Table | Chart]:
    model = evidence.model()
    yield Table(f"{name}_model", f"The model of {evidence.title}", _parameters(model))
    check = evidence.check()
    if len(check):
        errors = check["error_percent"].abs()
        caption = (
            "Its check, on sizes and rank counts that were left out of the fit in turn: "
            f"{(errors <= TARGET_PERCENT).sum()} of {len(errors)} forecasts are within {TARGET_PERCENT}%, "
            f"and the worst is off by {errors.max():.1f}%"
        )
        yield Table(f"{name}_check", caption, check)
    else:
        yield "It is unchecked: there are too few sizes to leave one out."
    if not evidence.knows_network():
        yield "Nothing here measures the network, so other rank counts are left out. Time halo and allreduce."
        ranks = [int(evidence.steps["ranks"].iloc[0])]
    for cells in sizes or [max(evidence.steps["cells"], key=math.prod)]:
        table = forecasts(model, cells, ranks)
        measured = evidence.steps[evidence.steps["cells"] == cells].groupby("ranks")["seconds"].min()
        table["measured_step_s"] = table["ranks"].map(measured).astype(float)
        caption = f"Forecast for {cells} cells, from runs on at most {evidence.steps['ranks'].max()} ranks"
        yield Table(f"{name}_{cells}", caption, table)
        if len(table) > 1:
            yield _end_of_scaling(model.shortest_steps(cells, int(table["ranks"].max())))
            yield Chart(f"{name}_{cells}", caption, functools.partial(_chart, table))


def _parameters(model: Model) -> pd.DataFrame:
    prices = model.prices

    def rate(term: str) -> float:
        return 1 / prices[term] if prices[term] > 0 else math.nan

    rows = [
        ("kernel rate", rate("cell") / 1e6, "million cells a second on a rank"),
        ("launch cost", prices["launch"] * 1e6, "µs a step"),
        ("boundary cost", prices["boundary"] * 1e9, "ns for a cell on the domain's edge"),
        ("latency", prices["latency"] * 1e6, "µs an exchange"),
        ("bandwidth", rate("byte") / 1e9, "GB/s from a rank"),
        ("reduction", prices["reduction"] * 1e6, "µs for each doubling of the ranks"),
        ("waiting", prices["waiting"] * 1e9, "ns a cell, times sqrt(ln ranks)"),
    ]
    return pd.DataFrame(rows, columns=["parameter", "fitted", "unit"])


def _end_of_scaling(seconds: pd.Series) -> str:
    """From every number of ranks, and not only those that the table lists."""
    is_poor = seconds[1] / seconds / seconds.index < LEAST_EFFICIENCY
    most, fastest, last_good = seconds.index[-1], seconds.idxmin(), is_poor.index[~is_poor][-1]
    end = f"stays above {LEAST_EFFICIENCY:.0%} up to {most}"
    if last_good < most:
        end = f"falls below {LEAST_EFFICIENCY:.0%} at {last_good + 1}"
    dips = is_poor.index[is_poor & (is_poor.index < last_good)]
    early = f" Counts that cut the grid badly, such as primes, fall below it from {dips[0]}." if len(dips) else ""
    turn = f"is shortest on {fastest}" if fastest < most else f"is still shrinking at {most}"
    return f"Forecast: efficiency {end} ranks, and the step {turn}.{early}"


def _chart(table: pd.DataFrame) -> Figure:
    figure, (axes,) = style.panels(1)
    ranks, seconds = table["ranks"].to_numpy(), table["forecast_step_s"].to_numpy()
    axes.loglog(ranks, seconds, "--", color=style.WATER, label="forecast")
    axes.plot(ranks, seconds * table["forecast_efficiency"].to_numpy(), ":", color=style.INK, label="ideal")
    if table["measured_step_s"].notna().any():
        axes.plot(ranks, table["measured_step_s"].to_numpy(), "o", color=style.MEASURED, label="measured")
    axes.set_xticks(ranks, [str(count) for count in ranks])
    axes.set_xticks([], minor=True)
    style.plain_ticks(axes.yaxis)
    axes.set(title="Forecast", xlabel="ranks", ylabel="seconds a step")
    axes.legend()
    return figure


def _grid(text: str) -> Grid:
    match = re.fullmatch(r"([1-9]\d{0,9})(?:x([1-9]\d{0,9}))?", text)
    if not match:
        raise argparse.ArgumentTypeError(f"'{text}' is not a size. Write it like 8192 or 8192x4096.")
    return Grid(int(match[1]), int(match[2] or match[1]))


def _ranks(text: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,5}", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of ranks. Give 1 to 999999.")
    return int(text)
