"""Asks the batch system what energy each launch used, and keeps the answer beside the launch."""

import json
import sys
from pathlib import Path

import pandas as pd

from freshet_study.errors import Failure
from freshet_study.scale.queues import hours_in
from freshet_study.scale.schedulers import answer_to
from freshet_study.timings.launches import ENERGY_FILE

JOULES_IN_A_KWH = 3.6e6
MOST_JOULES = 2.0**63  # Slurm prints a value that it lacks as nearly 2^64.

Accounts = dict[str, tuple[float, float]]  # Joules and seconds, by job or step.


def with_energy(runs: pd.DataFrame) -> pd.DataFrame:
    runs = runs.copy()
    jobs = runs.loc[runs["joules"].isna(), "batch_job"].str.extract(r"^(slurm|pbs) (\w[\w.\[\]-]*)$").dropna()
    for system, names in jobs.groupby(0)[1]:
        try:
            accounts = (_of_slurm if system == "slurm" else _of_pbs)(sorted(set(names)))
        except (Failure, LookupError, ValueError) as error:
            print(f"freshet-study: there is no energy to add: {str(error).partition('. ')[0]}", file=sys.stderr)
            continue
        for row, name in names.items():
            joules, seconds = accounts.get(name, (0, 0))
            if 0 < joules < MOST_JOULES and seconds > 0:
                energy = {"joules": joules, "accounted_seconds": seconds}
                Path(runs.loc[row, "run"], ENERGY_FILE).write_text(json.dumps(energy) + "\n", encoding="utf-8")
                runs.loc[row, list(energy)] = [joules, seconds]
    return runs


def _of_slurm(steps: list[str]) -> Accounts:
    jobs = ",".join(dict.fromkeys(step.partition(".")[0] for step in steps))
    text = answer_to("sacct", "--noheader", "--parsable2", "--format=JobIDRaw,ConsumedEnergyRaw,ElapsedRaw", "-j", jobs)
    rows = (line.split("|") for line in text.splitlines())
    return {name: (float(joules or 0), float(seconds or 0)) for name, joules, seconds in rows}


def _of_pbs(jobs: list[str]) -> Accounts:
    """It knows only whole jobs."""
    found = json.loads(answer_to("qstat", "-x", "-f", "-F", "json", *jobs))["Jobs"]
    used = {name: job["resources_used"] for name, job in found.items() if "energy" in job.get("resources_used", {})}
    return {
        name: (JOULES_IN_A_KWH * float(each["energy"]), 3600 * hours_in(each["walltime"]))
        for name, each in used.items()
    }
