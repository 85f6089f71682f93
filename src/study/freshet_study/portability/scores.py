"""From timings to each application's efficiencies and scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from freshet_study.ceilings import CEILINGS, placed
from freshet_study.errors import BadInput
from freshet_study.portability import metrics
from freshet_study.timings import Timings
from freshet_study.timings.columns import as_contenders, samples

RESAMPLES = 1000
CONFIDENCE = 0.95
DEFAULTS = "freshet default"
MEANS = {"harmonic": metrics.harmonic, "arithmetic": metrics.arithmetic}


@dataclass(frozen=True)
class Contest:
    """One problem."""

    problem: str
    family: str
    extent: float
    entries: pd.DataFrame  # For each application and platform: its `time`, both efficiencies and its resources.
    scores: pd.DataFrame  # For each application.
    absent: list[str]  # Those that ran on a platform, but not on the ranks and threads of their rivals.

    def table(self, column: str) -> pd.DataFrame:
        """A row for each application, and a column for each platform."""
        names = [self.entries[key].unique() for key in ("application", "platform")]
        return pd.DataFrame(self.entries[column].to_numpy().reshape(len(names[0]), -1), *names)


def contests(found: Timings, merge_variants: bool) -> list[Contest]:
    """Every problem is scored over the same platforms."""
    runs = placed(found.runs)
    # A problem that fits in the cache can pass the roof of memory, but an efficiency ends at 1.
    runs["arch_efficiency"] = runs["arch_efficiency"].fillna(runs["efficiency"].clip(upper=1))
    failed = found.failures[found.failures["problem"] != ""].assign(seconds=np.nan)
    is_carried = "carried" in {*runs["tuning"], *found.failures["tuning"]}
    rows = _entrants(as_contenders(pd.concat([runs, failed], ignore_index=True)), merge_variants, is_carried)
    is_lone_ceiling = rows["kernel"].isin(CEILINGS) & (rows.groupby("problem")["entrant"].transform("nunique") == 1)
    if is_lone_ceiling.all():
        raise BadInput("the results hold only ceilings, which are not scored. Add those of a run or a benchmark.")
    return [_contest(own, found.platforms) for _, own in rows[~is_lone_ceiling].groupby("problem", sort=False)]


def _entrants(rows: pd.DataFrame, merge_variants: bool, is_carried: bool) -> pd.DataFrame:
    """Defaults and tuning may choose another variant on each platform, and are one entrant all the same."""
    is_tuned = rows["knobs_of"] != ""
    defaults = rows["variant"].where(rows["tuning"] == "default").groupby(rows["problem"]).transform("nunique")
    is_default = (rows["tuning"] == "default") & ((defaults > 1) | is_tuned.groupby(rows["problem"]).transform("any"))
    names = (rows["application"] + " " + ("" if merge_variants else rows["variant"])).str.strip()
    names = names.mask(is_default, DEFAULTS).mask(is_tuned, "freshet with the knobs of " + rows["knobs_of"])
    tuned = rows[rows["tuning"] == "tuned"].assign(entrant="freshet tuned")
    rows = rows.assign(entrant=names)
    return pd.concat([rows[~is_tuned], tuned, rows[is_tuned & is_carried].sort_values("entrant")], ignore_index=True)


def _contest(rows: pd.DataFrame, platforms: Sequence[str]) -> Contest:
    """On each platform, each enters with its best settings, on the fewest ranks and threads that most had."""
    applications = list(rows["entrant"].unique())
    cells = pd.MultiIndex.from_product([applications, platforms], names=["application", "platform"])
    # The first of each is as measured, and the rest are the bootstrap's.
    times, arch = np.full((2, 1 + RESAMPLES, len(applications), len(platforms)), np.nan)
    resources, absent, random = {}, [], np.random.default_rng(0)
    for platform, here in rows.dropna(subset="seconds").groupby("platform"):
        resources[platform] = here.groupby(["ranks", "threads"])["entrant"].nunique().idxmax()
        alike = here[(here[["ranks", "threads"]] == resources[platform]).all(axis=1)]
        absent += [f"{name} on {platform}" for name in sorted(set(here["entrant"]) - set(alike["entrant"]))]
        for name, own in alike.groupby("entrant"):
            best = min((each for _, each in own.groupby(["variant", "settings"])), key=lambda r: samples(r).median())
            count = len(samples(best))
            draws = np.vstack([np.arange(count), random.integers(count, size=(RESAMPLES, count))])
            for table, column in ((times, "seconds"), (arch, "arch_efficiency")):
                values = samples(best, column)
                values = values.fillna(values.median() if values.notna().any() else np.nan).to_numpy()
                table[:, applications.index(name), platforms.index(platform)] = np.median(values[draws], axis=1)
    efficiency, supported = metrics.application_efficiency(times), np.isfinite(times[0])
    first = rows.iloc[0]
    scores = pd.DataFrame({"problem": first["problem"], "application": applications})
    # A platform without ceilings is unknown, which is not the same as unsupported.
    has_ceilings = supported.any(axis=1) & (np.isfinite(arch[0]) == supported).all(axis=1)
    is_repeated = (np.nan_to_num(times) != np.nan_to_num(times[0])).any()
    intervals = {}
    for prefix, table, known in (("", efficiency, True), ("arch_", arch, has_ceilings)):
        for name, mean in MEANS.items():
            values = np.where(known, mean(table), np.nan)
            scores[prefix + name] = values[0]
            for side, level in (("low", (1 - CONFIDENCE) / 2), ("high", (1 + CONFIDENCE) / 2)):
                intervals[f"{prefix}{name}_{side}"] = np.quantile(values[1:], level, axis=0) if is_repeated else np.nan
    scores["platforms"] = [list(platforms)] * len(applications)
    scores["supported"] = [[name for name, has in zip(platforms, row, strict=True) if has] for row in supported]
    columns = {"time": times[0].ravel(), "efficiency": efficiency[0].ravel(), "arch_efficiency": arch[0].ravel()}
    entries = pd.DataFrame(columns, cells).reset_index()
    entries.insert(0, "problem", first["problem"])
    entries[["ranks", "threads"]] = [resources.get(name, (np.nan, np.nan)) for name in entries["platform"]]
    return Contest(first["problem"], first["family"], first["extent"], entries, scores.assign(**intervals), absent)
