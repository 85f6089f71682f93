"""Decides which measurements are set against which."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from freshet_study.inference import Numbers
from freshet_study.timings.columns import CONFIGURATION, samples

TRAITS = [column for column in CONFIGURATION if column != "problem"]


@dataclass(frozen=True)
class Measured:
    """One configuration of one problem. `side` is the folder, or the platform or variant, that it stands for."""

    side: str
    facts: pd.Series  # Its first row, with the median of its memory.
    times: Numbers
    one_launch: bool


@dataclass(frozen=True)
class Pair:
    baseline: Measured
    candidate: Measured
    case: str  # The traits that they share, where other pairs of the problem have other ones.

    def label(self, entry: Measured) -> str:
        """The side, and whatever else sets it apart from its opponent."""
        differing = [trait for trait in TRAITS if self.baseline.facts[trait] != self.candidate.facts[trait]]
        details = [text for trait in differing if (text := _describe(entry, trait)) and text != entry.side]
        return f"{entry.side} ({', '.join(details)})" if details else entry.side


def entries(rows: pd.DataFrame) -> list[Measured]:
    """`rows` has the column `side`."""
    found = []
    for _, group in rows.groupby(["side", *CONFIGURATION], sort=False):
        facts = group.iloc[0].copy()
        facts["peak_memory_bytes"] = group["peak_memory_bytes"].dropna().median()
        one_launch = bool(facts["kernel"]) and group["run"].nunique() == 1 and len(group) > 1
        found.append(Measured(facts["side"], facts, samples(group).to_numpy(), one_launch))
    return found


def pair_up(found: Sequence[Measured], baselines: Sequence[str]) -> Iterator[Pair]:
    """In each problem, every other side against the first of `baselines` that has it."""
    problems: dict[str, dict[str, list[Measured]]] = {}
    for entry in found:
        problems.setdefault(entry.facts["problem"], {}).setdefault(entry.side, []).append(entry)
    for sides in problems.values():
        if first := next((side for side in baselines if side in sides), None):
            reference = sides.pop(first)
            for candidates in sides.values():
                yield from _match(reference, candidates)


def _match(baselines: list[Measured], candidates: list[Measured]) -> Iterator[Pair]:
    """A trait in which the sides have no value in common is part of what is compared. The others must agree."""
    held = [trait for trait in TRAITS if _values(baselines, trait) & _values(candidates, trait)]
    telling = [trait for trait in held if len(_values(baselines + candidates, trait)) > 1]
    for candidate in candidates:
        matching = [each for each in baselines if all(each.facts[trait] == candidate.facts[trait] for trait in held)]
        if matching:
            fastest = min(matching, key=lambda each: pd.Series(each.times).median())
            yield Pair(fastest, candidate, ", ".join(filter(None, (_describe(candidate, each) for each in telling))))


def _values(found: list[Measured], trait: str) -> set[object]:
    return {entry.facts[trait] for entry in found}


def _describe(entry: Measured, trait: str) -> str:
    return f"{trait}={entry.facts[trait]}" if trait in ("ranks", "threads") else str(entry.facts[trait])
