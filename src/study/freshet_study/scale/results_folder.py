"""Lays out a study's results folder: a script and labels for each launch that is still to run."""

import fcntl
import json
import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from freshet_study.errors import BadInput
from freshet_study.scale.configuration import Launch
from freshet_study.scale.machine import Machine
from freshet_study.scale.plan import fingerprint
from freshet_study.timings.launches import ENERGY_FILE, LABELS_FILE, LOG_FILE, REFUSED, STATUS_FILE, read, read_json

SCRIPT = "run.sh"
DURATION_FILE = "wall_seconds"

_AS_CONFIGURED = ("experiment", "scaling", "series", "kernel", "settings", "name", "ranks", "threads", "search")
_SAME_ON_RESUMING = ("machine", "program", "case", "environment", "tuning_file")


@contextmanager
def claimed(out: Path) -> Iterator[None]:
    """Makes the folder, and holds it against a second command."""
    if out.exists() and not (out / "runs").is_dir() and (out.is_file() or any(out.iterdir())):
        raise BadInput(f"{out} holds something other than a study's results. Name a new folder with --out.")
    try:
        (out / "runs").mkdir(parents=True, exist_ok=True)
        descriptor = os.open(out / "runs", os.O_RDONLY)
    except OSError as error:
        raise BadInput(f"cannot write to {out} ({error.strerror}). Name another folder with --out.") from error
    try:
        with suppress(OSError):  # Not every parallel file system has locks.
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError as error:
                raise BadInput(
                    f"a study is running in {out}. Wait for it, or name another folder with --out."
                ) from error
        yield
    finally:
        os.close(descriptor)


def still_to_run(launches: list[Launch], machine: Machine, out: Path) -> list[Launch]:
    """Those that failed or are damaged are among them. Refuses to add to results that something else made."""
    remaining = []
    for launch in launches:
        folder = out / launch.folder
        rows = read(folder / LABELS_FILE)[0] if (folder / LABELS_FILE).exists() else [{"reason": "is new"}]
        if any(row.get("reason") and not row["reason"].startswith(REFUSED) for row in rows):
            remaining.append(launch)
            continue
        earlier, now = read_json(folder / LABELS_FILE), _labels(launch, machine)
        for key in _SAME_ON_RESUMING:
            if earlier.get(key) != now[key]:
                raise BadInput(
                    f"the {key} has changed since {folder} was run, and its results must not be mixed with new ones. "
                    "Name a new folder with --out."
                )
    return remaining


def prepare(launch: Launch, machine: Machine, timeout: int | None, out: Path) -> None:
    configuration, environment = launch.configuration, launch.configuration.platform.environment
    launcher = "" if configuration.is_copy else machine.launcher_for(configuration.ranks, configuration.threads)
    folder = out / launch.folder
    write_script(folder, launcher, configuration.command, configuration.threads, environment, timeout)
    (folder / LABELS_FILE).write_text(json.dumps(_labels(launch, machine), indent=2) + "\n", encoding="utf-8")


def write_script(
    folder: Path, launcher: str, command: list[str], threads: int, environment: dict[str, str], timeout: int | None
) -> None:
    words = [f"timeout --foreground --kill-after=10 {timeout}"] if timeout else []
    words += [launcher, shlex.join(command)]
    variables = environment | {"OMP_NUM_THREADS": str(threads)}
    exports = "\n".join(f"export {name}={shlex.quote(value)}" for name, value in variables.items())
    folder.mkdir(parents=True, exist_ok=True)
    script = f"""\
#!/usr/bin/env bash
cd "$(dirname "$0")" || exit
trap 'exit 130' INT TERM HUP  # an interrupted run leaves no status
rm -f {STATUS_FILE} {ENERGY_FILE}
{exports}
{" ".join(words)} >{LOG_FILE} 2>&1 </dev/null
ended=$?
echo $SECONDS >{DURATION_FILE}
echo $ended >{STATUS_FILE}
"""
    (folder / SCRIPT).write_text(script, encoding="utf-8")


def _labels(launch: Launch, machine: Machine) -> dict[str, Any]:
    configuration = launch.configuration
    knobs_of, file = configuration.knobs_of, configuration.tuning_file
    tuning = {"tuning": "tuned" if knobs_of == configuration.platform.name else "carried", "knobs_of": knobs_of}
    return {
        **{name: getattr(configuration, name) for name in _AS_CONFIGURED},
        "platform": configuration.platform.name,
        "description": configuration.platform.description or machine.description,
        "repeat": launch.repeat,
        "nodes": machine.nodes_for(configuration.ranks),
        "machine": machine.name,
        "program": fingerprint(configuration.program),
        "case": configuration.case and fingerprint(configuration.case),
        "environment": configuration.platform.environment,
        "tuning_file": fingerprint(file) if file and file.is_absolute() else None,
        **(tuning if knobs_of else {}),
    }
