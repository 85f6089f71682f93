"""Place each kernel under the measured ceilings of its platform, and say what bounds it."""

import argparse
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from freshet_study import counters, roofline_chart
from freshet_study.ceilings import GIGA, NEAR, NOT_PLACED, ROOF, bound_by, describe, placed
from freshet_study.errors import BadInput
from freshet_study.option_types import named_path
from freshet_study.section import Chart, Section, Table
from freshet_study.timings import Timings
from freshet_study.timings.columns import CONFIGURATION

SHARE_OF_LOOP = (0.05, 0.9)  # A smaller part of the solver is clutter, and a larger one is the whole again.
LEAST_COUNTED = 0.9  # Of the declared bytes, for the counted kernels to stand for the whole loop.
CURE = (
    "Set 'ceilings: true' in the study file, or also name the results of 'freshet bench stream flops' on the same "
    "device with the same ranks and threads."
)
READING = (
    "Ceilings are the best repetitions of stream and flops; a kernel's rates are its declared bytes and flops, or "
    f"those that a profiler measured, over its median time. 'neither' means below {NEAR:.0%} of both ceilings: the "
    "kernel waits for what the model leaves out, such as divisions, comparisons, latency or launches. Above the "
    "bandwidth, its data may fit in a cache."
)

Profiles = Sequence[tuple[str, Path]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    purpose = "CSV files of ncu or rocprof, each after the platform or the folder of the runs that it describes"
    parser.add_argument("--counters", metavar="[RUNS=]FILE", nargs="+", type=named_path, default=[], help=purpose)


def report_section(found: Timings, counted: Sequence[pd.DataFrame] = ()) -> Section:
    points = _points(found, counted)
    if points.empty:
        raise BadInput("the results hold no kernel to place under the ceilings. Add those of a run or a benchmark.")
    roofless = points[["bandwidth", "peak"]].isna().any(axis=1)
    missing = "; ".join(describe(rows) for _, rows in points[roofless].groupby(ROOF))
    if roofless.all():
        raise BadInput(f"stream and flops (fma) have not both been measured for {missing}. {CURE}")

    roofs = [rows for _, rows in points[~roofless].groupby(ROOF)]
    firsts = {rows["platform"].iloc[0]: rows for rows in reversed(roofs)}
    parts: list[str | Table | Chart] = [READING]
    if len(roofs) > 1:
        caption = "The roofline of each platform, on its fewest ranks. Each kernel at its largest size."
        parts.append(Chart("rooflines", caption, partial(roofline_chart.draw, list(firsts.values())[::-1]), True))
    for number, rows in enumerate(roofs, 1):
        name = f"roofline_{number}" if len(roofs) > 1 else "roofline"
        bandwidth, peak = rows.iloc[0][["bandwidth", "peak"]] / GIGA
        caption = f"{describe(rows)}: {bandwidth:.5g} GB/s and {peak:.5g} GFLOP/s"
        draw = partial(roofline_chart.draw, [rows])
        parts += [Chart(name, f"{caption}. Each kernel at its largest size.", draw, is_main=len(roofs) == 1)]
        parts += [Table(name, caption, _table(rows))]
    if (points["of_peak"] > 1).any():
        parts.append("A kernel beats the arithmetic ceiling. Measure flops again while nothing else runs.")
    if missing:
        parts.append(f"Left out, for want of ceilings: {missing}.")
    return Section("Roofline", parts)


def measured(found: Timings, profiles: Profiles) -> list[pd.DataFrame]:
    """Rows like those of the runs, with a profiler's bytes and flops."""
    names = dict.fromkeys(name for name, _ in profiles)
    return [rows for name in names for rows in _measured(found, name, [path for n, path in profiles if n == name])]


def _measured(found: Timings, name: str, paths: list[Path]) -> Iterator[pd.DataFrame]:
    runs = found.runs[~found.runs["kernel"].isin(NOT_PLACED)]
    if name:
        is_within = runs["run"].map(lambda run: Path(run).resolve().is_relative_to(Path(name).resolve()))
        runs = runs[is_within | (runs["platform"] == name) | (runs["study"] == name)]
    if (count := len(runs.drop_duplicates(list(CONFIGURATION)))) != 1:
        raise BadInput(
            f"--counters: {paths[0]} must describe one configuration, but '{name or 'the results'}' has {count}. "
            "Put the folder of its timed runs before it, as in FOLDER=FILE."
        )
    first = runs.iloc[0]
    launch = counters.per_launch(paths, first["precision"])
    timers = found.timers[found.timers["run"].isin(runs["run"]) & found.timers["name"].str.startswith("solver::")]
    timers = timers.groupby("name").median(numeric_only=True)
    calls = pd.Series(float(first["ranks"]), launch.index)
    if len(timers):  # The runs' own times are used where they have them, as a profiler slows the clock.
        launch = launch[launch.index.isin(timers.index)]
        calls = timers["calls"][launch.index]
    if launch.empty:
        raise BadInput(f"{paths[0]} has none of the kernels of {first['run']}. Profile the same case and variant.")
    costs = launch[["bytes", "flops"]].mul(calls, axis=0)
    seconds = timers["slowest_seconds"].reindex(launch.index).fillna(launch["seconds"] * calls / first["ranks"])
    declared = timers[["bytes", "flops"]].reindex(launch.index)
    parts = costs.assign(seconds=seconds, part=launch.index.str.removeprefix("solver::"))
    parts = parts.join((costs / declared).add_suffix("_over_declared"))
    yield runs[:1].drop(columns=parts.columns, errors="ignore").merge(parts.assign(counts="measured"), "cross")
    if len(timers) and declared["bytes"].sum() >= LEAST_COUNTED * timers["bytes"].sum():
        ratios = (costs.sum() / declared.sum()).add_suffix("_over_declared")
        yield runs.assign(part="", counts="measured", **costs.sum(), **ratios)


def _points(found: Timings, counted: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """A row for each configuration, and for each part of the solver's."""
    declared = pd.concat([found.runs.assign(part=""), _solver_parts(found)]).assign(counts="declared")
    rows = placed(pd.concat([declared, *counted], ignore_index=True))
    rows = rows[~rows["kernel"].isin(NOT_PLACED) & (rows["bytes"] + rows["flops"] > 0) & (rows["seconds"] > 0)]
    numbers = ["bytes", "flops", "bytes_per_s", "flops_per_s", "bandwidth", "peak", "of_bandwidth", "of_peak"]
    numbers += list(rows.filter(like="_over_declared"))
    rows = rows.replace({"precision": {"": "double"}})
    return rows.groupby([*CONFIGURATION, "kernel", "precision", "part", "counts"], as_index=False)[numbers].median()


def _solver_parts(found: Timings) -> pd.DataFrame:
    timers = found.timers[found.timers["name"].str.startswith("solver::") & (found.timers["flops"] > 0)]
    timers = timers.assign(seconds=timers["slowest_seconds"], part=timers["name"].str.removeprefix("solver::"))
    parts = timers.merge(found.runs, on="run", suffixes=("", "_in_all"))
    share = (parts["seconds"] / parts["seconds_in_all"]).groupby([parts[key] for key in (*CONFIGURATION, "part")])
    return parts[share.transform("median").between(*SHARE_OF_LOOP)] if len(parts) else parts


def _table(rows: pd.DataFrame) -> pd.DataFrame:
    labels = [name for name in ("application", "settings") if rows[name].nunique() > 1]
    table = rows[["problem", *labels, "variant", "part"]].assign(
        flops_per_byte=rows["flops"] / rows["bytes"],
        GFLOP_s=rows["flops_per_s"] / GIGA,
        GB_s=rows["bytes_per_s"] / GIGA,
        of_bandwidth=rows["of_bandwidth"],
        of_peak=rows["of_peak"],
        bound_by=list(map(bound_by, rows["of_bandwidth"], rows["of_peak"])),
    )
    return table.join(rows.filter(regex="counts|_over_declared")) if (rows["counts"] == "measured").any() else table
