"""Writes and submits a batch job for each number of nodes, so that no job holds nodes that it leaves idle."""

import shlex
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from freshet_study.scale.configuration import Launch
from freshet_study.scale.machine import Machine, filled
from freshet_study.scale.queues import Queue, hours_in, longest_allowed, queue_for
from freshet_study.scale.results_folder import SCRIPT
from freshet_study.scale.schedulers import Scheduler
from freshet_study.scale.walltime import walltime_for


@dataclass(frozen=True)
class Job:
    nodes: int
    launches: list[Launch]
    script: Path
    queue: Queue
    walltime: str
    seconds: float  # That its launches are expected to take.

    @property
    def receipt(self) -> Path:
        """Holds the number of the last submission."""
        return self.script.with_suffix(".number")


def jobs_for(
    launches: list[Launch], machine: Machine, out: Path, queue: str, walltime: str, seconds: dict[Path, float]
) -> list[Job]:
    """Without `walltime`, each asks for what its launches need."""
    by_nodes: dict[int, list[Launch]] = {}
    for launch in launches:
        by_nodes.setdefault(machine.nodes_for(launch.configuration.ranks), []).append(launch)
    jobs = []
    for nodes, own in sorted(by_nodes.items()):
        needed = sum(seconds[launch.folder] for launch in own)
        asked = walltime or longest_allowed(machine.queues, nodes, walltime_for(needed), queue)
        chosen = queue_for(machine.queues, nodes, asked, queue)
        jobs.append(Job(nodes, own, out / "jobs" / f"nodes-{nodes}.sh", chosen, asked, needed))
    return jobs


def print_costs(jobs: list[Job]) -> None:
    for job in jobs:
        short = ": it may run out of time, and be given again" if job.seconds > 3600 * hours_in(job.walltime) else ""
        print(f"{job.nodes} nodes for {job.walltime}: {len(job.launches)} runs of {job.seconds / 60:.0f} min{short}")
    expected = sum(job.nodes * job.seconds / 3600 for job in jobs)
    asked = sum(job.nodes * hours_in(job.walltime) for job in jobs)
    print(f"{expected:.2f} node-hours are expected, and {asked:.2f} are asked for")


def without_queued(jobs: list[Job], scheduler: Scheduler) -> list[Job]:
    submitted = {job.nodes: job.receipt.read_text(encoding="utf-8").strip() for job in jobs if job.receipt.exists()}
    unfinished = scheduler.unfinished_jobs() if submitted else []
    queued = {nodes: number for nodes, number in submitted.items() if number in unfinished}
    for number in queued.values():
        print(f"job {number} is still queued or running")
    return [job for job in jobs if job.nodes not in queued]


def within_limits(new: list[Job], all_jobs: list[Job]) -> list[Job]:
    """Those of the new jobs for which their queues have room, beside the study's other jobs."""
    places_taken = Counter(job.queue.name for job in all_jobs if job not in new)
    admitted = []
    for job in new:
        if places_taken[job.queue.name] < job.queue.most_jobs:
            places_taken[job.queue.name] += 1
            admitted.append(job)
        else:
            print(f"the job of {job.nodes} nodes is held back: {job.queue.name} takes {job.queue.most_jobs} at a time")
    return admitted


def write(job: Job, machine: Machine, out: Path, account: str) -> None:
    header = filled(
        machine.job,
        name=f"freshet-{job.nodes}",
        nodes=job.nodes,
        ranks_per_node=machine.ranks_per_node,
        account=account,
        queue=job.queue.name,
        walltime=job.walltime,
        log=shlex.quote(str(job.script.with_suffix(".log").resolve())),
    )
    lines = [header, machine.setup, f"cd {shlex.quote(str(out.resolve()))} || exit"]
    lines += [f"bash {launch.folder / SCRIPT}" for launch in job.launches]
    job.script.parent.mkdir(exist_ok=True)
    job.script.write_text("\n".join(lines) + "\n", encoding="utf-8")


def submit(job: Job, scheduler: Scheduler) -> None:
    number = scheduler.submit(job.script.resolve())
    job.receipt.write_text(number + "\n", encoding="utf-8")
    print(f"submitted {job.script} as job {number}, with {len(job.launches)} runs")
