"""Profiles from Freshet's own timers, for machines that give no counters."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from freshet_study.errors import BadInput
from freshet_study.problem_identity import SOLVER
from freshet_study.similarity.profile import Profile
from freshet_study.timings import Timings
from freshet_study.timings.columns import CONFIGURATION

SHARES = "timers, not hardware counters: each kernel's share of the time"
RATES = "timers, not hardware counters: declared bytes and flops per second"
KINDS = ("platform", "application", "variant", "precision")
LEAST_SHARE = 0.02  # Of a run's kernel time. Below it are the clock and other bookkeeping.


def time_shares(timings: Timings, path: Path, name: str) -> list[Profile]:
    """One for each solver run. Repeats share a name."""
    kernels = _kernels(timings)
    if kernels.empty:
        raise BadInput(f"{path} has no solver run with timed kernels. Set 'timers: kernels', or add --by-kernel.")
    names = _names(timings.runs[timings.runs["kernel"] == SOLVER].set_index("run"), name)
    seconds = kernels.groupby(["run", "name"])["seconds"].sum()
    return [Profile(names[run], SHARES, times[run] / times.sum()) for run, times in seconds.groupby(level="run")]


def kernel_rates(timings: Timings) -> Iterator[Profile]:
    """One for each kernel of the solver or the suite, where it does the most work in each variant and precision."""
    runs = timings.runs
    solver = _kernels(timings).assign(seconds=lambda rows: rows["slowest_seconds"]).set_index(["run", "name"])
    solver = solver[solver["seconds"] > LEAST_SHARE * solver.groupby("run")["seconds"].transform("sum")]
    solver = solver.reset_index().merge(runs[["run", "precision", *CONFIGURATION]], on="run")
    suite = runs[~runs["kernel"].isin([SOLVER, ""])].assign(name=lambda rows: rows["kernel"] + " " + rows["variant"])
    rows = pd.concat([solver, suite], ignore_index=True).query("bytes > 0 or flops > 0")
    largest = rows.sort_values(["flops", "bytes"]).drop_duplicates(["name", *KINDS], keep="last")
    for kernel, group in rows.merge(largest[["name", *CONFIGURATION]]).groupby("name", sort=False):
        rates = group[["bytes", "flops"]].fillna(0).div(group["seconds"], axis=0)
        for name, rate in rates.groupby(_names(group, kernel, KINDS), sort=False).median().iterrows():
            yield Profile(name, RATES, rate)


def _kernels(timings: Timings) -> pd.DataFrame:
    """Timers that contain others declare no bytes. On a GPU, a kernel that was not fenced has no time."""
    timers = timings.timers
    rows = timers[timers["name"].str.match("solver::|halo::") & (timers["bytes"] > 0)]
    untimed = rows.loc[rows["seconds"].isna(), "run"]
    return rows[~rows["run"].isin(untimed) & (rows["seconds"] > 0)]


def _names(rows: pd.DataFrame, stem: str, columns: Sequence[str] = CONFIGURATION) -> pd.Series:
    """The stem, and whatever tells the rows' configurations apart."""
    telling = [column for column in columns if rows[column].nunique() > 1]
    words = rows[telling].astype(str)
    for column in words.columns.intersection(["ranks", "threads"]):
        words[column] = f"{column}=" + words[column]
    return pd.Series([" ".join(filter(None, [stem, *row])) for row in words.to_numpy()], rows.index)
