"""Check a build on a new machine: verify it, time it, tune it and try both kinds of halo, in under ten minutes."""

import argparse
import math
import os
import shutil
from importlib import resources
from pathlib import Path

from freshet_study.errors import BadInput, Failure
from freshet_study.option_types import between, count
from freshet_study.page import render
from freshet_study.qualify import findings
from freshet_study.qualify.evidence import TUNING_TRIALS_FILE
from freshet_study.qualify.programme import Programme
from freshet_study.qualify.record import PASS, Qualification
from freshet_study.qualify.runner import WORK_FOLDER, Runner
from freshet_study.qualify.trials import CASE_FILE, SIZES
from freshet_study.scale import results_folder, run_here
from freshet_study.scale.configuration import TUNING_FILE
from freshet_study.scale.machine import Machine, read_machine, shipped_machines, with_launcher
from freshet_study.section import show
from freshet_study.timings.launches import LOG_FILE, QUALIFICATION_FILE

PAGE = "qualification.html"

_OWN_FILES = {PAGE, QUALIFICATION_FILE, LOG_FILE, CASE_FILE, TUNING_FILE, TUNING_TRIALS_FILE}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, seconds = parser.add_argument, between(0, math.inf)
    add("--launcher", metavar="TEXT", help="what goes before freshet, such as 'srun -n {{ranks}}' (default: mpirun)")
    add("--machine", help=f"take the launcher and modules from a machine file, or from {', '.join(shipped_machines())}")
    add("--ranks", metavar="N", type=count, help="one for each GPU or core (default: the machine's in a node, or 1)")
    add("--threads", metavar="N", type=count, help="in each rank (default: the machine's, or 1)")
    add("--platform", metavar="NAME", help="its name in reports (default: the machine's, or the device's)")
    add("--out", metavar="DIR", type=Path, default=Path("results/qualify"), help="the folder (default: %(default)s)")
    add("--overwrite", action="store_true", help="replace an earlier qualification in that folder")
    add("--program", metavar="FILE", help="the freshet to run")
    add("--budget", metavar="SECONDS", type=seconds, default=540, help="for all launches (default: %(default)s)")
    add("--tuning-budget", metavar="SECONDS", type=seconds, default=60, help="the most of it (default: %(default)s)")
    add("--sizes", metavar="N", type=count, nargs="+", default=SIZES, help="cells a side (default: %(default)s)")
    add("--timeout", metavar="SECONDS", type=count, help="when a launch counts as hung (default: by its forecast)")


def run(options: argparse.Namespace) -> None:
    machine = _machine(options)
    program = run_here.find_program(options.program)
    ranks, threads = options.ranks or machine.ranks_per_node or 1, options.threads or machine.threads
    found = Qualification(
        platform=options.platform or (machine.name if machine.name != "local" else ""),
        description=machine.description,
        launcher=machine.launcher.strip() if machine.launcher_for(ranks, threads) else "none",
        ranks=ranks,
        threads=threads,
    )
    out = options.out.absolute()
    _require_room(out, options.overwrite)
    with results_folder.claimed(out):
        for name in _OWN_FILES:
            (out / name).unlink(missing_ok=True)
        runner = Runner(found, machine, program, out, options.budget, options.timeout)
        runner.save()
        (out / CASE_FILE).write_bytes((resources.files("freshet_study.qualify") / CASE_FILE).read_bytes())
        try:
            with run_here.interruptible(f"{out / PAGE} has what was found until then."):
                Programme(runner, options.sizes, options.tuning_budget).carry_out()
            found.is_finished = True
        finally:
            runner.save()
            shutil.rmtree(out / WORK_FOLDER, ignore_errors=True)
            _publish(found, out)
    if found.verdict != PASS:
        raise Failure(f"these checks did not pass: {', '.join(found.unmet_checks())}. See {out / PAGE}.")


def _machine(options: argparse.Namespace) -> Machine:
    machine = read_machine(options.machine or "local")
    if machine.scheduler and machine.scheduler.job_variable not in os.environ:
        raise BadInput(
            f"--machine: {machine.name} has a scheduler, but {machine.scheduler.job_variable} is not set, so this is "
            "outside a job. Allocate one node, and give the command there."
        )
    return machine if options.launcher is None else with_launcher(machine, options.launcher)


def _require_room(out: Path, overwrite: bool) -> None:
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not (out / QUALIFICATION_FILE).is_file() or {path.name for path in out.iterdir()} - {*_OWN_FILES, WORK_FOLDER}:
        raise BadInput(f"{out} holds something other than a qualification. Name a new folder with --out.")
    if not overwrite:
        raise BadInput(f"{out} holds an earlier qualification. Name a new folder with --out, or add --overwrite.")
    (out / WORK_FOLDER).mkdir(exist_ok=True)  # The lock is on this.


def _publish(found: Qualification, out: Path) -> None:
    summary = findings.summary(found, out)
    title = f"Freshet on {findings.platform_of(found)}: {found.verdict.upper()}"
    page = render(title, [summary, *findings.details(found, out)], figures=out)
    (out / PAGE).write_text(page, encoding="utf-8", errors="replace")
    show(summary, None)
    print(out / PAGE)
