"""The two questions put to a batch system: take this job, and which of my jobs are still there?"""

import getpass
import subprocess
from dataclasses import dataclass
from pathlib import Path

from freshet_study.errors import Failure


@dataclass(frozen=True)
class Scheduler:
    submitter: tuple[str, ...]  # Followed by a script; prints the job's number.
    lister: tuple[str, ...]  # Followed by a user's name; prints a number a line.
    job_variable: str  # Set inside a job.

    def submit(self, script: Path) -> str:
        numbers = _job_numbers(*self.submitter, str(script))
        if not numbers:
            raise Failure(f"{self.submitter[0]} printed no job number for {script}. Check the queue by hand.")
        return numbers[-1]

    def unfinished_jobs(self) -> list[str]:
        return _job_numbers(*self.lister, getpass.getuser())


SCHEDULERS = {
    "slurm": Scheduler(("sbatch", "--parsable"), ("squeue", "--noheader", "--format=%i", "--user"), "SLURM_JOB_ID"),
    "pbs": Scheduler(("qsub",), ("qselect", "-u"), "PBS_JOBID"),
}


def _job_numbers(*command: str) -> list[str]:
    # Slurm may add ";cluster" to the number, and PBS adds ".server".
    words = (line.strip().replace(";", ".").split(".")[0] for line in answer_to(*command).splitlines())
    return [word for word in words if word.isdigit()]


def answer_to(*command: str) -> str:
    try:
        ended = subprocess.run(command, capture_output=True, text=True, errors="replace", stdin=subprocess.DEVNULL)
    except FileNotFoundError as error:
        raise Failure(
            f"there is no {command[0]} here. Use a login node, or only write the jobs with --dry-run."
        ) from error
    if ended.returncode != 0:
        raise Failure(
            f"'{' '.join(command)}' failed: {ended.stderr.strip()}\nMend that, and give the same command again."
        )
    return ended.stdout
