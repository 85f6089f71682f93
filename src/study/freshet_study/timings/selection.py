"""The options that name results and choose among them, which all the analyses share."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from freshet_study.errors import BadInput
from freshet_study.option_types import count, named_path
from freshet_study.timings import Timings, load


def add_results_options(parser: argparse.ArgumentParser, with_ranks: bool = True) -> None:
    add = parser.add_argument
    add("results", metavar="[PLATFORM=]RESULTS", nargs="+", type=named_path, help="results folders, or tables of times")
    add("--experiments", metavar="NAME", nargs="+", help="use only these")
    add("--platforms", metavar="NAME", nargs="+", help="use only these")
    if with_ranks:
        add("--ranks", dest="only_ranks", metavar="N", nargs="+", type=count, help="use only the runs on so many")


def selected(options: argparse.Namespace, paths: Sequence[tuple[str, Path]] | None = None) -> Timings:
    """All the results have their say on hashes and ceilings first."""
    found = load(options.results if paths is None else paths)
    runs, failures = found.runs, found.failures
    choices = {
        "platform": options.platforms,
        "experiment": options.experiments,
        "ranks": vars(options).get("only_ranks"),
    }
    for column, wanted in choices.items():
        known = [str(value) for value in dict.fromkeys([*runs[column], *failures[column]]) if value]
        if unknown := [value for value in wanted or [] if str(value) not in known]:
            raise BadInput(f"no result has the {column} '{unknown[0]}'. Choose from: {', '.join(known)}.")
        if wanted:
            runs, failures = runs[runs[column].isin(wanted)], failures[failures[column].isin([*wanted, "", 0])]
    if runs.empty:
        raise BadInput(f"all that was chosen failed, such as {' '.join(failures[['run', 'reason']].iloc[0])}")
    timers = found.timers[found.timers["run"].isin(runs["run"])]
    platforms = list(dict.fromkeys(options.platforms or found.platforms))
    return replace(found, runs=runs, timers=timers, failures=failures, platforms=platforms)
