"""Turns a study into launches of freshet, in the order to run them."""

import functools
import hashlib
import itertools
import math
import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from freshet_study.errors import BadInput
from freshet_study.problem_identity import ONLY_SPEED, digest
from freshet_study.scale.configuration import Configuration, Launch
from freshet_study.scale.growth import Size, grown
from freshet_study.scale.machine import Machine
from freshet_study.scale.study_file import CASE_KEYS, Experiment, Study
from freshet_study.scale.tuning import with_tuning
from freshet_study.timings.launches import RIVAL, SEARCH
from freshet_study.yaml_file import read_yaml

CEILING_VARIANTS = {"stream": ["triad", "copy"], "flops": ["fma"]}
LARGEST_CEILING = 2_000_000_000  # That freshet bench accepts.


def launches_of(study: Study, machine: Machine, default_program: Path, elsewhere: Sequence[Path] = ()) -> list[Launch]:
    """Each round runs everything once, in an order of its own, so that a machine's drift favours nothing."""
    planned = [item for experiment in study.experiments for item in _expanded(experiment, machine, default_program)]
    on_one_node = [item for item in planned if machine.nodes_for(item.ranks) == 1 and item.kernel != RIVAL]
    everything = {item.folder: item for item in [*with_tuning(planned, elsewhere), *_ceilings(study, on_one_node)]}
    distinct = [item for item in everything.values() if item.kernel != SEARCH]
    searches = [Launch(item, 1) for item in everything.values() if item.kernel == SEARCH]
    return searches + [
        Launch(configuration, repeat)
        for repeat in range(1, study.repeats + 1)
        for configuration in random.Random(repeat).sample(distinct, len(distinct))
    ]


def fingerprint(file: Path) -> str:
    return _fingerprint_at(file, file.stat().st_mtime_ns)


@functools.cache
def _fingerprint_at(file: Path, _modified: int) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()[:16]


def _expanded(experiment: Experiment, machine: Machine, default_program: Path) -> Iterator[Configuration]:
    by_threads = len(experiment.ranks) == 1
    options_for = run_options if experiment.case else bench_options
    in_case = _size_and_steps(experiment.case) if experiment.case else {}
    for platform, size, ranks, given_threads, values in itertools.product(
        experiment.platforms,
        experiment.sizes or [()],
        experiment.ranks,
        experiment.threads or [0],
        itertools.product(*experiment.swept.values()),
    ):
        chosen = dict(zip(experiment.swept, values, strict=True))
        threads = given_threads or platform.threads or machine.threads
        growth = ranks * (threads if by_threads else 1)
        whole = (
            grown(size, growth, experiment.kernel, chosen.get("variant", "")) if experiment.scaling == "weak" else size
        )
        options = options_for(experiment.fixed | chosen, whole)
        settings = {key: value for key, value in experiment.fixed.items() if _changes_only_speed(key)} | chosen
        stated = in_case | experiment.fixed | chosen
        sides = whole or tuple(map(int, re.findall(r"\d+", stated.get("domain.cells", "0"))))
        configuration = Configuration(
            experiment=experiment.name,
            scaling=experiment.scaling,
            kernel=experiment.kernel,
            platform=platform,
            program=platform.program or default_program,
            case=experiment.case,
            ranks=ranks,
            threads=threads,
            options=options,
            settings=" ".join(f"{k}={v}" for k, v in settings.items() if k not in ("variant", "precision")),
            series=digest(experiment.scaling, size, experiment.fixed, chosen),
            name=experiment.problem,
            cells=math.prod(sides),
            steps=int(steps) if (steps := stated.get("time.steps", "")).isdecimal() else 0,
            stated_seconds=experiment.seconds,
            tuning_seconds=experiment.tune,
            search=digest(experiment.name, ranks, given_threads, options),
        )
        yield configuration
        if experiment.has_rival and ranks == 1:
            yield _rival(experiment, configuration, sides)


def _size_and_steps(case: Path) -> dict[str, str]:
    """As the case file has them. It is freshet that judges that file."""
    stated = {}
    for section, key in (("domain", "cells"), ("time", "steps")):
        with suppress(BadInput, KeyError):
            stated[f"{section}.{key}"] = read_yaml(case).mapping()[section].mapping()[key].as_one_line()
    return stated


def _rival(experiment: Experiment, ours: Configuration, sides: Size) -> Configuration:
    if len(set(sides)) != 1 or not ours.cells * ours.steps:
        experiment.entry.fail(f"{RIVAL} takes a square grid and a number of steps", "Give 'size' and time.steps.")
    program = ours.platform.rival or ours.program.parent.with_name(RIVAL)
    if not program.is_file():
        cure = f"Build the target {RIVAL}, or name it in the platform's key '{RIVAL}'."
        experiment.entry.fail(f"there is no {program}", cure)
    options = [str(sides[0]), str(ours.steps)]
    return replace(ours, kernel=RIVAL, program=program, options=options, settings="", series="", name="")


def _changes_only_speed(key: str) -> bool:
    return key == "tune" or any(part in ONLY_SPEED for part in key.split("."))


def run_options(choices: dict[str, str], size: Size) -> list[str]:
    values = {CASE_KEYS["size"]: str(list(size))} if size else {}
    for key, value in choices.items():
        values[CASE_KEYS.get(key, key)] = f"[{value.replace('x', ', ')}]" if key == "tile" else value
    return ["--progress", "none", *(word for key, value in values.items() for word in ("--set", f"{key}={value}"))]


def bench_options(choices: dict[str, str], size: Size) -> list[str]:
    options = ["--size", str(size[0])] if size else []
    for key, value in choices.items():
        flags = {"repetitions": ["--repeat"], "tune": ["--tune", "--budget"]}.get(key, [f"--{key.replace('_', '-')}"])
        options += [*flags, *(value.split("x") if key == "tile" else [value])]
    return options


def _ceilings(study: Study, planned: list[Configuration]) -> Iterator[Configuration]:
    """A ceiling holds only for the ranks and threads that it was measured with."""
    for (kernel, size), item in itertools.product(study.ceilings.items(), planned):
        options = [
            "--size",
            str(min(size * item.ranks, LARGEST_CEILING)),
            "--repeat",
            "5",
            "--precision",
            "double",
            "single",
        ]
        options += ["--variant", *CEILING_VARIANTS[kernel]]
        yield Configuration(
            f"ceiling_{kernel}", "", kernel, item.platform, item.program, None, item.ranks, item.threads, options
        )
