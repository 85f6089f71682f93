"""How long launches will take, so that a job asks for no more than it needs."""

import math
from collections.abc import Sequence
from pathlib import Path

from freshet_study.scale.configuration import Configuration, Launch
from freshet_study.scale.machine import Machine
from freshet_study.scale.results_folder import DURATION_FILE
from freshet_study.timings.launches import SEARCH, exit_status

START_SECONDS = 15  # For the launcher, MPI and the device.
KERNEL_SECONDS = 60
UNKNOWN_CASE_SECONDS = 600
SET_UP_RATE = 2e6  # Cells a second on one rank's host.
MARGIN, SPARE_SECONDS = 1.5, 300


def estimates(launches: Sequence[Launch], machine: Machine, timeout: int | None, out: Path) -> dict[Path, float]:
    """Seconds by folder. The largest finished launch of an experiment and platform corrects the guess for the rest."""
    guesses = {launch.folder: _guess(launch.configuration, machine) for launch in launches}
    kinds = {each.folder: (each.configuration.folder.parent, each.configuration.platform.name) for each in launches}
    corrections = {}
    for folder in sorted(guesses, key=guesses.__getitem__):
        if exit_status(out / folder) == "0" and (record := out / folder / DURATION_FILE).exists():
            corrections[kinds[folder]] = float(record.read_text(encoding="utf-8") or guesses[folder]) / guesses[folder]
    return {
        folder: min(START_SECONDS + guess * corrections.get(kinds[folder], 1), timeout or math.inf)
        for folder, guess in guesses.items()
    }


def walltime_for(seconds: float) -> str:
    minutes = math.ceil((MARGIN * seconds + SPARE_SECONDS) / 60)
    return f"{minutes // 60}:{minutes % 60:02}:00"


def _guess(configuration: Configuration, machine: Machine) -> float:
    cells = configuration.cells / configuration.ranks
    if configuration.kernel == SEARCH:
        return 1 + configuration.tuning_seconds + cells / SET_UP_RATE
    if configuration.stated_seconds:
        return configuration.stated_seconds
    if not configuration.case:
        return KERNEL_SECONDS + configuration.tuning_seconds
    rate = machine.cell_rate or machine.threads * 2e7
    return (
        cells * (1 / SET_UP_RATE + configuration.steps / rate) if cells * configuration.steps else UNKNOWN_CASE_SECONDS
    )
