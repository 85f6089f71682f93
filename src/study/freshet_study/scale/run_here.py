"""Runs launches one after another, on this machine or inside an allocation."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from freshet_study.errors import BadInput, Failure
from freshet_study.scale.configuration import Launch
from freshet_study.scale.machine import Machine
from freshet_study.scale.results_folder import SCRIPT
from freshet_study.scale.study_file import Experiment
from freshet_study.timings.launches import exit_status, why_unfinished

TIMED_OUT = ("124", "137")  # The statuses of timeout(1), after SIGTERM and after SIGKILL.


def check_experiment(experiment: Experiment, program: Path) -> None:
    """Lets freshet refuse a misspelt key, kernel or variant now, and not in the middle of the study."""
    if experiment.case:
        values = experiment.fixed | {key: items[0] for key, items in experiment.swept.items() if "." in key}
        ended = _ask(program, "check", str(experiment.case), *(f"--set={key}={value}" for key, value in values.items()))
        # The case's own size may be too large for one rank, which is no fault of the study.
        if ended.returncode == 2 and "--set" in ended.stderr:
            experiment.entry.fail("freshet refuses it", ended.stderr.strip())
        return
    listed = re.findall(r"^(\w+) .*\n((?:  .*\n)*)", _ask(program, "bench", "--list").stdout, re.MULTILINE)
    if not listed:
        return  # It may start only under its launcher.
    catalogue = {kernel: [line.split()[0] for line in lines.splitlines()] for kernel, lines in listed}
    keys = experiment.entry.mapping()
    variants = catalogue[keys["kernel"].choice(catalogue)]
    for variant in keys["variant"].one_or_more() if "variant" in keys else []:
        variant.choice(variants)


def find_program(given: str | None, needed: bool = True) -> Path:
    found = shutil.which(given or "freshet", path=os.pathsep.join([os.getenv("FRESHET_BIN", ""), *os.get_exec_path()]))
    if needed and not found:
        raise BadInput(f"there is no program '{given or 'freshet'}'. Build it, and name it with --program.")
    return Path(found or "freshet").resolve()


def run_all(launches: list[Launch], machine: Machine, out: Path) -> None:
    with interruptible("Give the same command again to go on from here."):
        for number, launch in enumerate(launches, 1):
            folder = out / launch.folder
            print(f"[{number}/{len(launches)}] {launch.folder}", file=sys.stderr, flush=True)
            run_script(folder, machine)
            if reason := why_unfinished(folder):
                print(f"  {reason}", file=sys.stderr)


@contextmanager
def interruptible(cure: str) -> Iterator[None]:
    """Turns SIGINT and SIGTERM into a Failure."""
    earlier_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        raise Failure(f"interrupted. {cure}") from None
    finally:
        signal.signal(signal.SIGTERM, earlier_handler)


def run_script(folder: Path, machine: Machine) -> None:
    script = f"{machine.setup}\nexec bash {shlex.quote(str(folder / SCRIPT))}"
    with subprocess.Popen(["bash", "-c", script], start_new_session=True) as child:
        try:
            child.wait()
        except KeyboardInterrupt:
            _signal_group(child.pid, signal.SIGTERM)
            child.wait()
            raise
        if exit_status(folder) in TIMED_OUT:  # Only the launcher was ended, and it may have left its ranks.
            _signal_group(child.pid, signal.SIGKILL)


def _signal_group(leader: int, number: signal.Signals) -> None:
    with suppress(ProcessLookupError):
        os.killpg(leader, number)


def _ask(program: Path, *arguments: str) -> "subprocess.CompletedProcess[str]":
    try:
        return subprocess.run(
            [program, *arguments], capture_output=True, text=True, errors="replace", stdin=subprocess.DEVNULL
        )
    except OSError as error:
        raise BadInput(f"cannot run {program} ({error.strerror}). Name a built freshet.") from error
