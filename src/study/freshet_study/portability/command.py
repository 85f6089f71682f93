"""Score performance portability: the harmonic and arithmetic means of efficiency over platforms."""

import argparse
from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from freshet_study.portability import charts
from freshet_study.portability.scores import CONFIDENCE, DEFAULTS, Contest, contests
from freshet_study.section import Chart, Section, Table, add_out_option, save, show
from freshet_study.timings import Timings
from freshet_study.timings.selection import add_results_options, selected

PANELS = 6  # Of one figure.
KINDS = {"application": "", "architectural": "arch_"}  # With the prefix of their columns.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_results_options(parser)
    add = parser.add_argument
    add("--merge-variants", action="store_true", help="enter Freshet once, with its fastest variant on each platform")
    add("--json", action="store_true", help="print the scores as a list of records")
    add_out_option(parser)


def run(options: argparse.Namespace) -> None:
    results = selected(options)
    found = contests(results, options.merge_variants)
    if not options.json:
        show(_section(found, results.platforms), options.out, results.alerts)
        return
    if options.out:
        save(_section(found, results.platforms), options.out)
    print(pd.concat(each.scores for each in found).to_json(orient="records", indent=2, double_precision=15))


def report_section(results: Timings) -> Section:
    return _section(contests(results, merge_variants=False), results.platforms)


def _section(found: Sequence[Contest], platforms: Sequence[str]) -> Section:
    scores = pd.concat((each.scores for each in found), ignore_index=True)
    entries = pd.concat((each.entries for each in found), ignore_index=True)
    supported = ["all" if names == platforms else ", ".join(names) or "none" for names in scores["supported"]]
    listed = scores.assign(platforms="all", supported=supported).dropna(axis=1, how="all")
    intervals = list(listed.filter(regex="_(low|high)$"))
    parts: list[str | Table | Chart] = [
        f"Platforms: {'; '.join(platforms)}. Every problem and size is scored over all of these.",
        Table(
            "portability",
            "The harmonic mean (Pennycook) is 0 if a platform is not supported. The arithmetic mean (Marowka) is over "
            "those supported. Both are of application efficiency, the best time on the platform over the "
            "application's own; arch_ marks those of architectural efficiency.",
            listed.drop(columns=intervals),
        ),
        *_caveats(found, scores, len(platforms)),
    ]
    if intervals:
        caption = f"{CONFIDENCE:.0%} bootstrap intervals of the means. With few repeats they are too narrow."
        parts.append(Table("portability_intervals", caption, listed[["problem", "application", *intervals]]))
    if gains := [_gains(each) for each in found if {DEFAULTS, "freshet tuned"} <= set(each.scores["application"])]:
        parts.append(Table("tuning", "Tuned against untuned: speed over that of Freshet's defaults.", pd.concat(gains)))
    caption = "The median time and the efficiency on each platform, and the ranks and threads that were compared."
    parts.append(Table("efficiencies", caption, entries.dropna(axis=1, how="all")))
    return Section("Performance portability", [*parts, *(_charts(found, scores) if len(platforms) > 1 else [])])


def _gains(contest: Contest) -> pd.DataFrame:
    times = contest.table("time")
    gains = (times.loc[DEFAULTS] / times).drop(DEFAULTS).rename(columns="on {}".format)
    return pd.DataFrame({"problem": contest.problem, "application": gains.index}, gains.index).join(gains)


def _caveats(found: Sequence[Contest], scores: pd.DataFrame, platforms: int) -> Iterator[str]:
    if platforms == 1:
        yield "With one platform the scores are plain efficiencies. Add results from another."
    if scores["arch_harmonic"].isna().any():
        yield (
            "Architectural efficiency is missing where a platform has no ceilings for the same ranks, threads and "
            "precision. Set 'ceilings: true' in the study, or give a table of times bytes and flops."
        )
    caveats = {
        "In these an architectural efficiency reaches its cap of 1, as it does if the data stay in the cache": [
            each.problem for each in found if (each.entries["arch_efficiency"] == 1).any()
        ],
        "These failed or were not measured on every platform, and so score 0 unless --platforms leaves those out": [
            f"{each.problem} ({', '.join(empty)})"
            for each in found
            if (empty := [name for name, count in each.table("time").count().items() if count == 0])
        ],
        "In these an application has no rival on some platform, where its efficiency is 1 by definition": [
            each.problem for each in found if (each.table("time").count() == 1).any()
        ],
        "These count as unsupported, as they did not run on the ranks and threads of their rivals; see --ranks": [
            f"{name} in {each.problem}" for each in found for name in each.absent
        ],
    }
    yield from (f"{caveat}: {'; '.join(affected)}." for caveat, affected in caveats.items() if affected)


def _charts(found: Sequence[Contest], scores: pd.DataFrame) -> Iterator[Chart]:
    problems = pd.DataFrame({name: getattr(each, name) for name in ("problem", "family", "extent")} for each in found)
    largest = problems["extent"].fillna(0).groupby(problems["family"]).transform(lambda sizes: sizes == sizes.max())
    scores = scores.merge(problems, on="problem")
    for kind, prefix in KINDS.items():
        known = scores.dropna(subset=f"{prefix}harmonic")
        tables = []
        for contest, is_largest in zip(found, largest, strict=True):
            entrants = known.loc[known["problem"] == contest.problem, "application"]
            if is_largest and len(entrants):
                tables.append((contest.problem, contest.table(f"{prefix}efficiency").loc[entrants]))
        families = [each for each in known.groupby("family", sort=False) if each[1]["extent"].nunique() > 1]
        families.sort(key=lambda each: -each[1]["application"].nunique())  # A lone application always scores 1.
        for start in range(0, len(families), PANELS):
            caption = (
                f"Portability by {kind} efficiency against problem size, with {CONFIDENCE:.0%} bootstrap intervals."
            )
            draw = partial(charts.against_size, families[start : start + PANELS], prefix, kind)
            yield Chart(_numbered(f"{prefix}portability_by_size", start), caption, draw, is_main=start == 0)
        for start in range(0, len(tables), PANELS):
            caption = f"Cascades of {kind} efficiency, for each problem at its largest size."
            draw = partial(charts.cascades, dict(tables[start : start + PANELS]), kind)
            yield Chart(_numbered(f"{prefix}cascade", start), caption, draw, is_main=start == 0 and not families)


def _numbered(name: str, start: int) -> str:
    return f"{name}_{start // PANELS + 1}" if start else name
