"""Tell whether a difference in time is real: from the first results to the others, or within one set."""

import argparse
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from freshet_study.compare import charts, verdicts
from freshet_study.compare.code_size import lines_of_code
from freshet_study.compare.pairs import TRAITS, Pair, entries, pair_up
from freshet_study.errors import BadInput, Failure
from freshet_study.option_types import between, named_path
from freshet_study.section import Chart, Section, Table, add_out_option, save, show
from freshet_study.timings import Timings
from freshet_study.timings.columns import as_contenders
from freshet_study.timings.other_codes import UNSUPPORTED
from freshet_study.timings.selection import add_results_options, selected

ALPHA = 0.05
USUAL_TRAITS = ("application", "platform", "variant", "settings")
ROWS_IN_A_FIGURE = 25
METHODS = {"holm": "Holm's method", "fdr": "the method of Benjamini and Hochberg"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_results_options(parser)
    add("--by", choices=TRAITS, help="pool the results, and compare the values of this column")
    add("--baseline", metavar="NAME", help="with --by, the value to compare with (default: freshet, or the first)")
    add("--alpha", type=between(0, 0.5), default=ALPHA, help="the accepted rate of false alarms (default: %(default)s)")
    add("--correction", choices=verdicts.CORRECTIONS, default="holm", help="for many comparisons (default: holm)")
    add("--source", metavar="NAME=FILE", nargs="+", type=named_path, default=[], help="count a side's lines of code")
    add("--fail-on-regression", action="store_true", help="exit with status 1 if a candidate is really slower")
    add("--tolerance", metavar="PERCENT", type=between(0, math.inf), default=0, help="a slowdown that still passes")
    add("--json", action="store_true", help="print the comparisons as a list of records")
    add_out_option(parser)


def run(options: argparse.Namespace) -> None:
    if options.baseline and not options.by:
        raise BadInput("--baseline names a value of the column in --by. Add --by, or put the baseline's folder first.")
    notes: list[str] = []
    if options.by or len(options.results) == 1:
        loaded = [selected(options)]
        pairs = _within(loaded[0].runs, [options.by] if options.by else USUAL_TRAITS, options.baseline)
    else:
        loaded = [selected(options, [path]) for path in options.results]
        pairs, notes = _between([path for _, path in options.results], [each.runs for each in loaded])
    table = _judged(pairs, options.alpha, options.correction)
    section = _section(pairs, table, notes, options.alpha, options.correction, _lines(options.source, pairs))
    if not options.json:
        show(section, options.out, [alert for each in loaded for alert in each.alerts])
    else:
        if options.out:
            save(section, options.out)
        print(table.to_json(orient="records", indent=2, double_precision=15))
    if options.fail_on_regression:
        _require_no_regression(table, [each.failures for each in loaded[1:] or loaded], options)


def report_section(found: Timings) -> Section:
    """A study makes many comparisons with few repeats, of which Holm's method would pass none."""
    pairs = _within(found.runs, USUAL_TRAITS, None)
    return _section(pairs, _judged(pairs, ALPHA, "fdr"), [], ALPHA, "fdr", {})


def _within(rows: pd.DataFrame, traits: Sequence[str], baseline: str | None) -> list[Pair]:
    pairs: dict[frozenset[tuple[object, ...]], Pair] = {}
    rows = as_contenders(rows)
    for trait in traits:
        sides = rows[trait].astype(str).replace("", "default")
        named = rows.assign(side=sides)[(rows["variant"] != "") | (trait != "variant")]
        names = list(named["side"].unique())
        if baseline and baseline not in names:
            raise BadInput(f"no result has the {trait} '{baseline}'. Choose --baseline from: {', '.join(names)}.")
        if len(names) > 1:
            for pair in pair_up(entries(named), [baseline] if baseline else ["freshet", "default", "march", *names]):
                both = (tuple(entry.facts[["problem", *TRAITS]]) for entry in (pair.baseline, pair.candidate))
                pairs.setdefault(frozenset(both), pair)
    if not pairs:
        raise BadInput(
            f"no problem here was measured with more than one {' or '.join(traits)}, so there is nothing to compare. "
            "Different sizes and precisions are different problems. Name a second folder, or another column with --by."
        )
    return list(pairs.values())


def _between(paths: Sequence[Path], tables: Sequence[pd.DataFrame]) -> tuple[list[Pair], list[str]]:
    """The pairs, and a note on what found no partner."""
    names = [f"{path} again" if path in paths[:place] else str(path) for place, path in enumerate(paths)]
    rows = as_contenders(pd.concat(table.assign(side=name) for name, table in zip(names, tables, strict=True)))
    # Two sets of results may give one plain name to different cases.
    found = entries(rows.assign(problem=rows["identity"].where(rows["kernel"] != "", rows["problem"])))
    pairs = list(pair_up(found, names[:1]))
    for name, table in zip(names[1:], tables[1:], strict=True):
        if not any(pair.candidate.side == name for pair in pairs):
            raise BadInput(
                f"{names[0]} and {name} share no measurement: one has '{tables[0]['problem'].iloc[0]}', the other "
                f"'{table['problem'].iloc[0]}'. Different problems or precisions are not compared: "
                "measure the same case or kernel, size and precision in both."
            )
    paired = {id(entry) for pair in pairs for entry in (pair.baseline, pair.candidate)}
    alone = dict.fromkeys(f"{each.facts['problem']} in {each.side}" for each in found if id(each) not in paired)
    return pairs, [f"Some configurations have no partner, and are left out: {'; '.join(alone)}."] if alone else []


def _judged(pairs: Sequence[Pair], alpha: float, correction: str) -> pd.DataFrame:
    table = verdicts.judge(pairs, alpha, correction)
    if table["low"].isna().all():
        facts = min(pairs[0].baseline, pairs[0].candidate, key=lambda entry: len(entry.times)).facts
        raise BadInput(
            f"{facts['run']} has a single repeat of '{facts['problem']}', which cannot tell a difference from noise. "
            f"Measure each side at least {verdicts.repeats_needed(len(pairs), alpha)} times."
        )
    return table


def _lines(sources: Sequence[tuple[str, Path]], pairs: Sequence[Pair]) -> Counter[str]:
    compared = [entry for pair in pairs for entry in (pair.baseline, pair.candidate)]
    known = sorted({name for entry in compared for name in (entry.side, entry.facts["application"])})
    lines: Counter[str] = Counter()
    for name, path in sources:
        if name not in known:
            raise BadInput(f"--source takes NAME=FILE, but '{name}' is not among the names: {', '.join(known)}.")
        lines[name] += lines_of_code(path)
    return lines


def _require_no_regression(table: pd.DataFrame, failures: Sequence[pd.DataFrame], options: argparse.Namespace) -> None:
    """A job must not pass because the test was blind, or because the candidate did not finish."""
    slower = table[(table["verdict"] == verdicts.SLOWER) & (table["ratio"] > 1 + options.tolerance / 100)]
    if len(slower):
        worst = slower.loc[slower["ratio"].idxmax()]
        raise Failure(
            f"{len(slower)} of {len(table)} comparisons show a regression. The worst: {worst['candidate']} takes "
            f"{worst['ratio']:.3f} times as long as {worst['baseline']} on '{worst['problem']}'."
        )
    for run, reason in pd.concat(failures)[["run", "reason"]].to_numpy():
        if reason != UNSUPPORTED:
            raise Failure(f"a regression cannot be ruled out: {run} {reason}")
    if (table["verdict"] == verdicts.TOO_FEW).any():
        needed = verdicts.repeats_needed(len(table), options.alpha)
        raise BadInput(f"there are too few repeats to find a regression. Measure each side at least {needed} times.")


def _section(
    pairs: Sequence[Pair], table: pd.DataFrame, notes: list[str], alpha: float, method: str, lines: Mapping[str, int]
) -> Section:
    caption = (
        f"ratio is the candidate's median time over the baseline's, with its own {100 * (1 - alpha):g} % bootstrap "
        "interval. delta is Cliff's: 1 if every time is slower, -1 if every one is faster. p is of the Mann-Whitney "
        f"test, and the verdict rests on its adjustment by {METHODS[method]}."
    )
    costs = verdicts.costs(pairs, lines)
    telling = [trait for trait in TRAITS if costs.groupby(["problem", "side"])[trait].nunique().max() > 1]
    beside = costs[["problem", "side", *telling, "seconds", "growth", "memory_mb", "lines"]]
    return Section(
        "Comparison",
        [
            Table("comparison", caption, table if table["case"].any() else table.drop(columns="case")),
            *notes,
            *_caveats(pairs, table, alpha),
            Table(
                "costs",
                "The median time and, where known, its growth (k in time ~ size^k), a rank's peak memory and the "
                "lines of code.",
                beside.drop_duplicates().dropna(axis=1, how="all"),
            ),
            *_charts(table, costs.dropna(subset="growth"), alpha),
        ],
    )


def _caveats(pairs: Sequence[Pair], table: pd.DataFrame, alpha: float) -> Iterator[str]:
    if (table["verdict"] == verdicts.TOO_FEW).any():
        yield (
            f"To find a lone difference among {len(table)} comparisons, the rank test needs at least "
            f"{verdicts.repeats_needed(len(table), alpha)} repeats on each side."
        )
    if any(pair.baseline.one_launch or pair.candidate.one_launch for pair in pairs):
        yield (
            "Some repeats come from a single launch, and so miss the noise between launches: a small difference "
            "may then look real. 'freshet-study scale' interleaves separate launches."
        )


def _charts(table: pd.DataFrame, growing: pd.DataFrame, alpha: float) -> Iterator[Chart]:
    for page, start in enumerate(range(0, len(table), ROWS_IN_A_FIGURE), 1):
        draw = partial(charts.ratios, table.iloc[start : start + ROWS_IN_A_FIGURE], 1 - alpha)
        yield Chart(f"ratios_{page}" if start else "ratios", "Each candidate's time over its baseline's.", draw)
    if len(growing):
        yield Chart(
            "growth", "Time against problem size. The solver's is of one step.", partial(charts.growth, growing)
        )
