"""The study file, checked. docs/study.md describes it."""

import math
import re
from collections.abc import Callable, Sized
from dataclasses import dataclass, field
from pathlib import Path

from freshet_study.measurements import QUANTITIES
from freshet_study.problem_identity import SOLVER
from freshet_study.scale.growth import Size, weak_scaling_obstacle
from freshet_study.timings.launches import RIVAL
from freshet_study.yaml_file import YamlValue, read_yaml

KNOBS = ("team_size", "vector_length", "tile", "launch_bounds")
CASE_KEYS = {"size": "domain.cells", "precision": "scheme.precision"}
CASE_KEYS |= {key: f"tuning.step.{key}" for key in ("variant", *KNOBS)}
CEILING_SIZES = {"stream": 2**25, "flops": 2**20}
MOST_REPEATS = 1000
MOST_RUNS = 100_000
MOST_RANKS = 10_000_000

_COMMON_KEYS = (
    "scaling",
    "ranks",
    "threads",
    "size",
    "variant",
    "precision",
    *KNOBS,
    "platforms",
    "problem",
    "seconds",
)
_BENCH_COUNTS: tuple[str, ...] = ("repetitions", "tune")
_SOLVER_KEYS = ("case", *_COMMON_KEYS, "set", "sweep", "tune", "rival", "measured", "measured_as")
_KERNEL_KEYS = ("kernel", *_COMMON_KEYS, *_BENCH_COUNTS)


@dataclass(frozen=True)
class Platform:
    name: str
    program: Path | None = None
    description: str = ""
    threads: int | None = None
    environment: dict[str, str] = field(default_factory=dict)
    tuning: Path | None = None
    rival: Path | None = None


@dataclass(frozen=True)
class Experiment:
    name: str
    entry: YamlValue
    kernel: str
    case: Path | None
    scaling: str  # Empty for a sweep.
    platforms: list[Platform]
    ranks: list[int]
    threads: list[int]  # Here and in `sizes`, empty means the default.
    sizes: list[Size]
    swept: dict[str, list[str]]  # Variant, precision, knobs and keys of the case.
    fixed: dict[str, str]  # Keys of the case, or `repetitions` and `tune`.
    problem: str = ""
    seconds: int = 0  # Of one launch. Here and in the next, 0 is not given.
    tune: int = 0
    has_rival: bool = False
    measured: Path | None = None
    measured_as: str = "level"

    @property
    def configurations(self) -> int:
        axes: list[Sized] = [self.platforms, self.ranks, self.threads, self.sizes, *self.swept.values()]
        lengths: list[int] = [len(axis) or 1 for axis in axes]
        return math.prod(lengths) * (1 + self.has_rival + (len(self.platforms) if self.tune and self.case else 0))


@dataclass(frozen=True)
class Study:
    repeats: int
    timeout: int | None
    ceilings: dict[str, int]  # Each kernel's size on one rank.
    experiments: list[Experiment]


def read_study(path: Path, default_platform: str) -> Study:
    keys = read_yaml(path).mapping(("repeats", "timeout", "ceilings", "platforms", "experiments"), ["experiments"])
    platforms = {default_platform: Platform(default_platform)}
    if "platforms" in keys:
        platforms = {name: _platform(name, entry) for name, entry in _named(keys["platforms"]).items()}
    study = Study(
        repeats=keys["repeats"].count(MOST_REPEATS) if "repeats" in keys else 5,
        timeout=keys["timeout"].count() if "timeout" in keys else None,
        ceilings=_ceilings(keys["ceilings"]) if "ceilings" in keys else {},
        experiments=[_experiment(name, entry, platforms) for name, entry in _named(keys["experiments"]).items()],
    )
    runs = study.repeats * sum(item.configurations for item in study.experiments)
    if runs > MOST_RUNS:
        keys["experiments"].fail(f"these make {runs} runs, and the limit is {MOST_RUNS}", "Sweep fewer values.")
    if any(each.tuning for each in platforms.values()) and not any(
        each.tune and each.case for each in study.experiments
    ):
        keys["platforms"].fail("no experiment uses a tuning file", "Add 'tune: 60' to those that should.")
    return study


def _named(entry: YamlValue) -> dict[str, YamlValue]:
    entries = entry.mapping()
    if not entries:
        entry.fail("there are none", "Add one.")
    return entries


def _ceilings(entry: YamlValue) -> dict[str, int]:
    if entry.as_one_line().startswith("{"):
        return CEILING_SIZES | {kernel: size.count() for kernel, size in entry.mapping(CEILING_SIZES).items()}
    return CEILING_SIZES if entry.yes_or_no() else {}


def _platform(name: str, entry: YamlValue) -> Platform:
    keys = entry.mapping(("program", "description", "threads", "environment", "tuning", RIVAL))
    variables = keys["environment"].mapping() if "environment" in keys else {}
    for variable, value in variables.items():
        if not re.fullmatch(r"[A-Za-z_]\w*", variable, re.ASCII):
            value.fail("this cannot name a variable", "Use letters, digits and underscores.")
    return Platform(
        name,
        keys["program"].path() if "program" in keys else None,
        keys["description"].text() if "description" in keys else "",
        keys["threads"].count() if "threads" in keys else None,
        {variable: value.text() for variable, value in variables.items()},
        *(keys[key].path() if key in keys else None for key in ("tuning", RIVAL)),
    )


def _experiment(name: str, entry: YamlValue, platforms: dict[str, Platform]) -> Experiment:
    given = entry.mapping(dict.fromkeys(_SOLVER_KEYS + _KERNEL_KEYS))
    if ("case" in given) == ("kernel" in given):
        entry.fail("it must have either 'case' or 'kernel'", "Name a case file for the solver, or a suite kernel.")
    is_solver = "case" in given
    for key in given.keys() - set(_SOLVER_KEYS if is_solver else _KERNEL_KEYS):
        given[key].fail(f"this does not apply to {'the solver' if is_solver else 'a kernel'}", "Remove it.")

    def listed(key: str) -> list[YamlValue]:
        return given[key].one_or_more() if key in given else []

    fixed = {key: str(given[key].count()) for key in _BENCH_COUNTS if key in given and not is_solver}
    if "set" in given:
        fixed = {key: value.as_one_line() for key, value in given["set"].mapping().items()}
    experiment = Experiment(
        name=name,
        entry=entry,
        kernel=SOLVER if is_solver else given["kernel"].text(),
        case=given["case"].path() if is_solver else None,
        scaling=given["scaling"].choice(("strong", "weak")) if "scaling" in given else "",
        platforms=[platforms[item.choice(platforms)] for item in listed("platforms")] or list(platforms.values()),
        ranks=sorted({item.count(MOST_RANKS) for item in listed("ranks")}) or [1],
        threads=[item.count() for item in listed("threads")],
        sizes=[_size(item, is_solver) for item in listed("size")],
        swept=_swept(given),
        fixed=fixed,
        problem=given["problem"].text() if "problem" in given else "",
        seconds=given["seconds"].count() if "seconds" in given else 0,
        tune=given["tune"].count() if "tune" in given else 0,
        has_rival="rival" in given and bool(given["rival"].choice([RIVAL])),
        measured=given["measured"].path() if "measured" in given else None,
        measured_as=given["measured_as"].choice(QUANTITIES) if "measured_as" in given else "level",
    )
    if "measured_as" in given and "measured" not in given:
        given["measured_as"].fail("there are no measurements", "Name their table with 'measured'.")
    _check_scaling(experiment)
    for short, key in CASE_KEYS.items():
        if short in given and (key in fixed or key in experiment.swept):
            given[short].fail(f"{key} is given, but '{short}' sets this too", "Remove one of them.")
    return experiment


def _swept(given: dict[str, YamlValue]) -> dict[str, list[str]]:
    readers: dict[str, Callable[[YamlValue], object]] = {
        "variant": (lambda item: item.choice(("march", "cell", "split"))) if "case" in given else YamlValue.text,
        "precision": lambda item: item.choice(("double", "single")),
        "team_size": YamlValue.count,
        "vector_length": YamlValue.count,
        "tile": lambda item: "{}x{}".format(*_pair(item)),
        "launch_bounds": lambda item: item.choice(("roomy", "tight")),
    }
    swept = {
        key: [str(read(item)) for item in given[key].one_or_more()] for key, read in readers.items() if key in given
    }
    for key, values in (given["sweep"].mapping() if "sweep" in given else {}).items():
        if key in CASE_KEYS:
            values.fail("this is not a key of a case", "Move it out of 'sweep', into the experiment.")
        swept[key] = [item.as_one_line() for item in values.one_or_more()]
    return swept


def _size(entry: YamlValue, is_solver: bool) -> Size:
    if not is_solver:
        return (entry.count(),)
    return _pair(entry) if "x" in entry.text() else (entry.count(),) * 2


def _pair(entry: YamlValue) -> Size:
    match = re.fullmatch(r"([1-9]\d*) *x *([1-9]\d*)", entry.text())
    if not match:
        entry.fail(f"'{entry.text()}' is not columns by rows", "Write it like 256x16.")
    return int(match[1]), int(match[2])


def _check_scaling(experiment: Experiment) -> None:
    if experiment.scaling and len(experiment.ranks) < 2 and len(set(experiment.threads)) < 2:
        cure = "List them, as in 'ranks: [1, 2, 4]' or 'threads: [1, 2, 4]'."
        experiment.entry.fail("scaling needs two rank counts or more, or two thread counts", cure)
    if experiment.scaling != "weak":
        return
    if not experiment.sizes:
        experiment.entry.fail("weak scaling needs a size to grow from", "Give 'size' for one rank.")
    for variant in experiment.swept.get("variant", [""]):
        if obstacle := weak_scaling_obstacle(experiment.kernel, variant):
            experiment.entry.fail(*obstacle)
