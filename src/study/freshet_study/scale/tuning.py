"""Tuned against untuned: a search on each platform, and runs with every platform's knobs on each."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from freshet_study.errors import BadInput
from freshet_study.problem_identity import SOLVER
from freshet_study.scale.configuration import TUNING_FILE, Configuration, Launch
from freshet_study.timings.launches import LABELS_FILE, SEARCH, read_json, why_unfinished

Knobs = dict[str, dict[str, Path]]  # By `search` and platform: a file, absolute or from the results folder.


def with_tuning(planned: Sequence[Configuration], elsewhere: Sequence[Path]) -> Iterator[Configuration]:
    """`elsewhere` are the results of this study on other machines."""
    searches = {
        item.folder: replace(item, kernel=SEARCH, tuning_file=item.platform.tuning)
        for item in planned
        if item.kernel == SOLVER and item.tuning_seconds
    }
    knobs = _found_in(elsewhere, list(searches.values()))
    for search in searches.values():
        knobs.setdefault(search.search, {})[search.platform.name] = Launch(search, 1).folder / TUNING_FILE
    yield from searches.values()
    for item in planned:
        yield item
        for name, file in knobs[item.search].items() if item.folder in searches else []:
            is_own = name == item.platform.name
            path = file if file.is_absolute() else Path(os.path.relpath(file, Launch(item, 1).folder))
            settings = f"{item.settings} tuning={'own' if is_own else name}".strip()
            yield replace(item, knobs_of=name, tuning_file=path, settings=settings)


def _found_in(folders: Sequence[Path], searches: Sequence[Configuration]) -> Knobs:
    knobs: Knobs = {}
    for folder in folders:
        done = [file.parent for file in sorted(folder.glob(f"tuning/*/*/1/{LABELS_FILE}"))]
        found = {place: read_json(place / LABELS_FILE) for place in done if not why_unfinished(place)}
        if not {labels["search"] for labels in found.values()} & {search.search for search in searches}:
            raise BadInput(f"--carry: {folder} has no finished tuning for this study. Run it there first, with 'tune'.")
        for place, labels in found.items():
            taken = [*knobs.setdefault(labels["search"], {}), *(search.platform.name for search in searches)]
            if labels["platform"] in taken:
                raise BadInput(
                    f"--carry: {folder} has the platform '{labels['platform']}' too. Name other machines' results, "
                    "and give each machine a file, and so a name, of its own."
                )
            knobs[labels["search"]][labels["platform"]] = (place / TUNING_FILE).resolve()
    return knobs
