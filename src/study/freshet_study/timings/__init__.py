"""Reads results once, into the one table that every analysis shares. docs/study.md describes its columns."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from freshet_study.ceilings import with_ceilings
from freshet_study.errors import BadInput
from freshet_study.timings import launches, naming, other_codes, vetting
from freshet_study.timings.columns import FAILURE, Row, tidy

_TIMER_NUMBERS = ("calls", "seconds", "slowest_seconds", "bytes", "flops")


@dataclass(frozen=True)
class Timings:
    runs: pd.DataFrame  # A row for each solver run, repetition of a kernel, and time of another code.
    timers: pd.DataFrame  # A row for each solver run and timer, over all ranks. `run` joins it to `runs`.
    failures: pd.DataFrame  # What is known of the launches that have no valid time, with the `reason`.
    platforms: Sequence[str] = ()  # With those on which everything failed.
    alerts: Sequence[str] = ()  # What a reader must know before any figure.

    def failure_table(self) -> pd.DataFrame:
        return self.failures[list(FAILURE)]


def load(paths: Iterable[Path | tuple[str, Path]]) -> Timings:
    """Folders are searched at any depth. A name beside a path is its platform's."""
    records, timers = _read([path if isinstance(path, tuple) else ("", path) for path in paths])
    rows, mixed = vetting.with_distinct_platforms(tidy(records))
    rows, wrong = vetting.with_hashes_judged(rows)
    rows = vetting.with_distinct_settings(naming.with_plain_names(other_codes.joined(rows)))
    runs, failures = (rows[kept].reset_index(drop=True) for kept in (rows["reason"] == "", rows["reason"] != ""))
    failed = failures[failures["reason"] != other_codes.UNSUPPORTED]
    first = " ".join(failed[["run", "reason"]].iloc[0]) if len(failed) else "no results were named"
    alerts = [*wrong, *mixed]
    if runs.empty:
        raise BadInput(f"there is no finished run to read: {first}")
    for message in [*alerts, *([f"{failed['run'].nunique()} left out, such as {first}"] if len(failed) else [])]:
        print(f"freshet-study: warning: {message}", file=sys.stderr)
    timers = timers[timers["run"].isin(runs["run"])]
    costs = timers[timers["name"].str.startswith("solver::")].groupby("run")[["bytes", "flops"]].sum()
    runs = runs.fillna({column: runs["run"].map(costs[column]) for column in costs}).drop(columns="reason")
    return Timings(with_ceilings(runs), timers, failures, list(filter(None, rows["platform"].unique())), alerts)


def _read(paths: Sequence[tuple[str, Path]]) -> tuple[list[Row], pd.DataFrame]:
    sources = {source.resolve(): (source, name, path) for name, path in paths for source in launches.sources_in(path)}
    rows: list[Row] = []
    timers: list[Row] = []
    for source, name, path in sources.values():
        if source == path and other_codes.is_table_of_times(path):
            found = other_codes.read(path)
        else:
            found, its_timers = launches.read(source, is_asked_for=source == path)
            timers += its_timers
        rows += [row | {"given_platform": name} for row in found]
    table = pd.DataFrame(timers, columns=["run", "name", *_TIMER_NUMBERS])
    return rows, table.astype(dict.fromkeys(_TIMER_NUMBERS, float))
