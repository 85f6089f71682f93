"""Launches trials within a time budget. Each is recorded as it ends, and its bulky files are removed."""

import math
import shlex
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path

from freshet_study.qualify import evidence, record
from freshet_study.qualify.record import FAIL, LEFT_OUT, Outcome, Qualification
from freshet_study.qualify.trials import Trial
from freshet_study.scale import results_folder, run_here
from freshet_study.scale.configuration import TUNING_FILE
from freshet_study.scale.machine import Machine
from freshet_study.timings.columns import Row
from freshet_study.timings.launches import LOG_FILE, exit_status

WORK_FOLDER = "runs"

_MARGIN = 1.5  # A launch starts only if this many times its forecast is left.
_PATIENCE = 4  # It counts as hung after this many times its forecast,
_LEAST_WAIT = 45  # but not before so many seconds,
_WAIT_WITHOUT_FORECAST = 135  # which must allow for compiling kernels on first use.
_MOST_LOGGED = 8000  # Characters of one launch.


class Runner:
    def __init__(
        self, found: Qualification, machine: Machine, program: Path, out: Path, budget: float, timeout: int | None
    ) -> None:
        self.found = found
        self.out = out
        self._machine = machine
        self._program = program
        self._budget = budget
        self._timeout = timeout
        self._start = time.monotonic()

    def seconds_left(self) -> float:
        return self._budget - (time.monotonic() - self._start)

    def has_time_for(self, forecast: float | None, reserve: float = 0) -> bool:
        return _MARGIN * (forecast or 0) + 1 <= self.seconds_left() - reserve

    def attempt(self, trial: Trial, forecast: float | None = None, is_optional: bool = False) -> Outcome:
        outcome = Outcome(trial.name, trial.check, trial.ranks, LEFT_OUT, problem=str(trial.problem or ""))
        outcome = replace(outcome, halo=trial.halo, is_optional=is_optional)
        if self.has_time_for(forecast):
            print(f"[{self._budget - self.seconds_left():3.0f} s] {trial.name}", file=sys.stderr, flush=True)
            outcome = self._launch(trial, outcome, forecast)
        else:
            outcome = replace(outcome, detail="too little of the budget was left")
        self.found.outcomes.append(outcome)
        self.save()
        outcome = self.found.judged()[-1]
        if outcome.result == FAIL:
            print(f"  failed: {outcome.detail}", file=sys.stderr)
        return outcome

    def save(self) -> None:
        self.found.seconds = self._budget - self.seconds_left()
        record.save(self.found, self.out)

    def _launch(self, trial: Trial, outcome: Outcome, forecast: float | None) -> Outcome:
        usual_wait = max(_LEAST_WAIT, _PATIENCE * forecast) if forecast else _WAIT_WITHOUT_FORECAST
        patience = self._timeout or math.ceil(usual_wait)
        limit = max(1, min(patience, int(self.seconds_left())))
        folder = self.out / WORK_FOLDER / trial.name.replace(" ", "_")
        launcher = self._machine.launcher_for(trial.ranks, self.found.threads)
        command = [str(self._program), *trial.arguments]
        results_folder.write_script(folder, launcher, command, self.found.threads, {}, limit)
        began = time.monotonic()
        run_here.run_script(folder, self._machine)
        seconds = time.monotonic() - began

        status = exit_status(folder)
        log = (folder / LOG_FILE).read_text(encoding="utf-8", errors="replace") if (folder / LOG_FILE).exists() else ""
        rows: list[Row] = []
        if status == "0":
            result, detail, rows = evidence.of_success(trial, folder, log)
        elif status not in run_here.TIMED_OUT or seconds < limit:
            result, detail = evidence.of_refusal(trial, status, log)
        elif limit < min(patience, _PATIENCE * (forecast or math.inf)):
            result, detail = LEFT_OUT, "the budget ran out"
        else:
            result, detail = FAIL, f"it hung, and was ended after {limit} s (see --timeout)"

        self.found.warnings += [text for text in evidence.warnings_in(log) if text not in self.found.warnings]
        self._log(trial, f"{launcher} {shlex.join(command)}", "" if rows else log)
        for name in (TUNING_FILE, evidence.TUNING_TRIALS_FILE):
            if (folder / name).exists():
                (folder / name).replace(self.out / name)
        shutil.rmtree(folder, ignore_errors=True)
        return replace(
            outcome, result=result, detail=detail, seconds=seconds, rows=[r | self._labels(trial) for r in rows]
        )

    def _labels(self, trial: Trial) -> dict[str, str]:
        settings = [f"parallel.halo={trial.halo}"] if trial.halo != "auto" else []
        settings += ["tuned"] if trial.check == "tune" else []
        labels = {"experiment": trial.check, "settings": " ".join(settings)}
        labels |= {"platform": self.found.platform, "description": self.found.description}
        return {name: value for name, value in labels.items() if value}

    def _log(self, trial: Trial, command: str, output: str) -> None:
        if len(output) > _MOST_LOGGED:
            output = f"{output[: _MOST_LOGGED // 2]}\n[...]\n{output[-_MOST_LOGGED // 2 :]}"
        with (self.out / LOG_FILE).open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"== {trial.name}\n{command}\n{output}\n")
