"""One way to run one problem, and the folder of each of its launches."""

import re
from dataclasses import dataclass
from pathlib import Path

from freshet_study.problem_identity import SOLVER, digest
from freshet_study.scale.study_file import Platform
from freshet_study.timings.launches import RIVAL, SEARCH

TUNING_FILE = "tuning.yaml"


@dataclass(frozen=True)
class Configuration:
    experiment: str
    scaling: str
    kernel: str
    platform: Platform
    program: Path
    case: Path | None
    ranks: int
    threads: int
    options: list[str]
    settings: str = ""
    series: str = ""  # The same for configurations that differ only in their ranks.
    name: str = ""  # The problem's plain name.
    cells: int = 0  # Here and in the next three, 0 is none or unknown.
    steps: int = 0
    stated_seconds: int = 0
    tuning_seconds: int = 0
    search: str = ""  # The same on every platform and machine.
    knobs_of: str = ""  # The platform that `tuning_file` was made for.
    tuning_file: Path | None = None

    @property
    def is_copy(self) -> bool:
        """A platform's own tuning file takes the place of a search, where other machines can find it."""
        return self.kernel == SEARCH and self.tuning_file is not None

    @property
    def command(self) -> list[str]:
        if self.is_copy:
            return ["cp", str(self.tuning_file), TUNING_FILE]
        if self.kernel == SEARCH:
            words = ["tune", self.case, *self.options[2:], "--budget", self.tuning_seconds, "--out", TUNING_FILE]
        elif self.kernel == SOLVER:
            knobs = ["--carried-tuning", str(self.tuning_file)] if self.tuning_file else []
            words = ["run", self.case, *self.options, *knobs, "--out", ".", "--overwrite"]
        else:
            words = [*self.options] if self.kernel == RIVAL else ["bench", self.kernel, *self.options, "--out", "."]
        return [str(word) for word in (self.program, *words)]

    @property
    def folder(self) -> Path:
        parts = [self.experiment, self.platform.name, self.kernel, self.threads, self.options, self.series]
        name = f"{_plain(self.platform.name)}-{self.ranks}-{digest(*parts, *filter(None, [self.knobs_of]))}"
        return Path("tuning" if self.kernel == SEARCH else "runs", _plain(self.experiment), name)


@dataclass(frozen=True)
class Launch:
    configuration: Configuration
    repeat: int

    @property
    def folder(self) -> Path:
        """From the results folder."""
        return self.configuration.folder / str(self.repeat)


def _plain(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:60]
