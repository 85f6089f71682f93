"""Run a study file: scaling, sweeps and calibrations, here or through a batch system. Repeat it to resume."""

import argparse
import re
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from freshet_study import timings
from freshet_study.errors import BadInput, Failure
from freshet_study.scale import accounting, calibration, results_folder, run_here, run_in_batch, speed_up, walltime
from freshet_study.scale.configuration import Launch
from freshet_study.scale.findings import section_of
from freshet_study.scale.machine import Machine, read_machine, shipped_machines
from freshet_study.scale.plan import launches_of
from freshet_study.scale.queues import WALLTIME
from freshet_study.scale.study_file import Study, read_study
from freshet_study.section import save, show
from freshet_study.tables import csv_bytes
from freshet_study.timings.launches import REFUSED
from freshet_study.timings.vetting import WRONG_HASH


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", metavar="STUDY.yaml", type=Path)
    parser.add_argument("--out", metavar="DIR", type=Path, help="the results folder (default: results/STUDY)")
    parser.add_argument("--program", metavar="FILE", help="the freshet to run, where the study names none")
    parser.add_argument("--machine", default="local", help=f"a machine file, or one of {', '.join(shipped_machines())}")
    parser.add_argument("--most-ranks", metavar="N", type=int, help="leave out the runs that need more ranks")
    parser.add_argument("--account", type=_name, default="", help="the project that batch jobs are charged to")
    parser.add_argument("--queue", type=_name, default="", help="their queue (default: the machine's for their size)")
    parser.add_argument(
        "--walltime", metavar="H:MM:SS", type=_walltime, help="for each job (default: fitted to its runs)"
    )
    parser.add_argument("--carry", metavar="DIR", nargs="+", type=Path, default=[], help="try these studies' knobs too")
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--dry-run", action="store_true", help="write the scripts, but run and submit nothing")
    only.add_argument("--collect", action="store_true", help="only show the results so far")


def run(options: argparse.Namespace) -> None:
    out = options.out or Path("results", options.study.stem)
    if options.collect or _carry_out(options, out):
        _collect(out)


def _carry_out(options: argparse.Namespace, out: Path) -> bool:
    """Whether it is time to collect."""
    for option, path in {"--out": out, "--program": options.program or "", "STUDY": options.study}.items():
        if re.search(r"[\x00-\x1f]", str(Path(path).resolve())):
            raise BadInput(f"{option}: {str(path)!r} would break a line of a script. Use a path with no line break.")
    machine = read_machine(options.machine)
    study = read_study(options.study, default_platform=machine.name)
    calibration.check_tables(study)
    launches = _planned(study, machine, options)
    with results_folder.claimed(out):
        remaining = results_folder.still_to_run(launches, machine, out)
        seconds = walltime.estimates(launches, machine, study.timeout, out)
        batch = remaining if machine.scheduler else []
        jobs = run_in_batch.jobs_for(batch, machine, out, options.queue, options.walltime, seconds)
        print(f"{len(launches)} runs in {out}, of which {len(launches) - len(remaining)} are done", flush=True)
        with suppress(shutil.SameFileError):
            shutil.copyfile(options.study, out / "study.yaml")
        calibration.record(study, out)
        if machine.scheduler:
            new = run_in_batch.without_queued(jobs, machine.scheduler)
            run_in_batch.print_costs(new)
            for job in new if options.dry_run else run_in_batch.within_limits(new, jobs):
                for launch in job.launches:
                    results_folder.prepare(launch, machine, study.timeout, out)
                run_in_batch.write(job, machine, out, options.account)
                if options.dry_run:
                    print(f"wrote {job.script}")
                else:
                    run_in_batch.submit(job, machine.scheduler)
            if jobs:
                print("When the jobs have ended, add --collect to this command, or repeat it to run what is missing.")
            return not jobs
        for launch in remaining:
            results_folder.prepare(launch, machine, study.timeout, out)
        if options.dry_run:
            work = sum(machine.nodes_for(each.configuration.ranks) * seconds[each.folder] for each in remaining)
            print(f"{work / 3600:.2f} node-hours are expected, at the most")
        else:
            run_here.run_all(remaining, machine, out)
        return not options.dry_run


def _planned(study: Study, machine: Machine, options: argparse.Namespace) -> list[Launch]:
    is_needed = any(not platform.program for item in study.experiments for platform in item.platforms)
    program = run_here.find_program(options.program, is_needed)
    if not machine.scheduler:  # A login node may be unable to start freshet.
        for experiment in study.experiments:
            run_here.check_experiment(experiment, experiment.platforms[0].program or program)
    launches = launches_of(study, machine, program, options.carry)
    if options.most_ranks is not None:
        launches = [launch for launch in launches if launch.configuration.ranks <= options.most_ranks]
    if not launches:
        raise BadInput(f"--most-ranks: every run of {options.study} needs more than {options.most_ranks}. Raise it.")
    return launches


def _collect(out: Path) -> None:
    if not (out / "runs").is_dir():
        raise BadInput(f"{out} holds no study to collect. Name its results folder with --out.")
    try:
        found = timings.load([out])
        found = replace(found, runs=accounting.with_energy(found.runs))
    except BadInput as error:
        raise Failure(str(error)) from error
    whole, split = speed_up.whole_runs(found.runs), speed_up.parts_of_runs(found)
    for name, table in {"runs": found.runs, "scaling": whole, "kernels": split}.items():
        (out / f"{name}.csv").write_bytes(csv_bytes(table))
    section = section_of(whole, split, found.failure_table())
    show(section, None, found.alerts)
    save(section, out / "figures")
    if ranking := calibration.section_of(found.runs, out):
        show(ranking, out)
    print(f"results are in {out}")
    failed = found.failures[~found.failures["reason"].str.startswith(REFUSED)].drop_duplicates("run")
    if wrong := failed["reason"].str.startswith(WRONG_HASH).sum():
        raise Failure(
            f"{wrong} of the runs gave a wrong result. Mend the cause, and remove their folders to repeat them."
        )
    if len(failed):
        raise Failure(
            f"{len(failed)} of the runs failed or have not run. Give the command without --collect to try them "
            "again, or remove their folders if the study no longer has them."
        )


def _name(text: str) -> str:
    if not re.fullmatch(r"(\w[\w.,:@+/-]*)?", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not one name. Use letters, digits and . , : @ + / - _ only.")
    return text


def _walltime(text: str) -> str:
    if not WALLTIME.fullmatch(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not H:MM:SS. Write it like 0:30:00.")
    return text
