"""From files to one table, with a row for each profile and a column for each feature that all of them have."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import pandas as pd

from freshet_study import timings
from freshet_study.errors import BadInput
from freshet_study.similarity import perf_stat, timers
from freshet_study.similarity.nsight import read_nsight
from freshet_study.similarity.profile import Profile


@dataclass(frozen=True)
class Vectors:
    table: pd.DataFrame
    source: str
    left_out: list[str]  # Features that some profile lacks.
    is_telling: bool = True  # Whether a small angle says that two programs are alike.


def read_profiles(inputs: Sequence[tuple[str, Path]], by_kernel: bool) -> list[Profile]:
    """An input without a name is called after its file, with the folder if two files have one name."""
    stems = [path.stem for name, path in inputs if not name]
    profiles = []
    for name, path in inputs:
        name = name or (path.stem if path.stem and stems.count(path.stem) == 1 else str(path))
        found = _read(path, name, by_kernel)
        for profile in found:
            needs_prefix = by_kernel and len(inputs) > 1 and profile.name != name
            label = f"{name}: {profile.name}" if needs_prefix else profile.name
            profiles.append(Profile(label, profile.source, profile.features))
    return profiles


def _read(path: Path, name: str, by_kernel: bool) -> list[Profile]:
    if not path.is_file() or path.name in ("bench.csv", "timers.csv"):
        loaded = timings.load([path.parent if path.name == "timers.csv" else path])
        return list(timers.kernel_rates(loaded)) if by_kernel else timers.time_shares(loaded, path, name)
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if launches := read_nsight(text, path, name, by_kernel=by_kernel):
        return launches
    if profile := perf_stat.read_perf_stat(text, path, name):
        return [profile]
    raise BadInput(
        f"{path} {'holds no counters' if text.strip() else 'is empty'}. "
        "Write it with 'perf stat -x, -o FILE' or 'ncu --csv --log-file FILE', or name a results folder."
    )


def as_vectors(profiles: Sequence[Profile], patterns: Sequence[str], equalise: bool) -> Vectors:
    """Profiles of one name, such as ranks and repeats, are averaged."""
    names = list(dict.fromkeys(profile.name for profile in profiles))
    if len(names) < 2:
        raise BadInput(f"similarity needs two profiles, but found {len(names)}. Name another, or add --by-kernel.")
    first = profiles[0]
    if other := next((each for each in profiles if each.source != first.source), None):
        raise BadInput(f"'{first.name}' has {first.source}, but '{other.name}' has {other.source}. Measure both alike.")
    table = pd.DataFrame([each.features for each in profiles]).set_axis([each.name for each in profiles])
    if first.source == timers.SHARES:  # A kernel that did not run took no time, but a missing counter is unknown.
        table = table.fillna(0)
    table = table.groupby(level=0, sort=False).mean()
    chosen = table[[name for name in table if any(fnmatchcase(name, pattern) for pattern in patterns)]]
    shared = chosen.dropna(axis=1)
    if len(shared.columns) < 2:
        raise BadInput(
            f"an angle needs two features that every profile has, but they share {len(shared.columns)}. "
            f"Record the same counters in each, and let --counters match some of: {', '.join(table.columns[:20])}."
        )
    if (silent := (shared == 0).all(axis=1)).any():
        raise BadInput(f"every feature of '{silent.idxmax()}' is 0, so it has no direction. Choose other counters.")
    if equalise or first.source == timers.RATES:  # Bytes and flops have no common unit.
        shared = (shared / shared.max()).fillna(0)
    left_out = list(chosen.columns.difference(shared.columns))
    if first.source.startswith(perf_stat.SOURCE) and (~shared.columns.str.fullmatch(perf_stat.SOFTWARE)).sum() < 2:
        return Vectors(shared, first.source.replace("hardware counters", "software events"), left_out, False)
    return Vectors(shared, first.source, left_out)
