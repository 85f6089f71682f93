"""A machine's queues, and the choice of one for a job's nodes and walltime."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from freshet_study.errors import BadInput
from freshet_study.yaml_file import YamlValue

WALLTIME = re.compile(r"\d+:[0-5]\d:[0-5]\d")

_LIMITS = ("fewest_nodes", "most_nodes", "most_jobs")


@dataclass(frozen=True)
class Queue:
    name: str  # Empty for the site's default.
    fewest_nodes: int = 1
    most_nodes: float = math.inf
    most_jobs: float = math.inf  # That one user may have waiting or running.
    most_walltime: str = ""

    def takes(self, nodes: int, walltime: str) -> bool:
        in_time = not self.most_walltime or hours_in(walltime) <= hours_in(self.most_walltime)
        return in_time and self.fewest_nodes <= nodes <= self.most_nodes

    def __str__(self) -> str:
        most = "or more" if self.most_nodes == math.inf else f"to {self.most_nodes}"
        return f"{self.name} takes {self.fewest_nodes} {most} nodes" + (
            f" for up to {self.most_walltime}" if self.most_walltime else ""
        )


def read_queues(entry: YamlValue) -> list[Queue]:
    return [_queue(item) for item in entry.one_or_more()]


def queue_for(queues: Sequence[Queue], nodes: int, walltime: str, asked: str) -> Queue:
    """The first that takes the job. One that is asked for by name, and is not among them, has no known limits."""
    candidates = [queue for queue in queues if asked in ("", queue.name)] or [Queue(asked)]
    for queue in candidates:
        if queue.takes(nodes, walltime):
            return queue
    raise BadInput(
        f"no queue takes a job of {nodes} nodes for {walltime}: {'; '.join(map(str, candidates))}. "
        "Change --walltime or --queue, or leave those runs out with --most-ranks."
    )


def longest_allowed(queues: Sequence[Queue], nodes: int, walltime: str, asked: str) -> str:
    """That time, or else the most that a queue for those nodes gives."""
    limits = [
        each.most_walltime or walltime for each in queues if asked in ("", each.name) and each.takes(nodes, "0:0:0")
    ]
    return min(walltime, max(limits, key=hours_in, default=walltime), key=hours_in)


def _queue(entry: YamlValue) -> Queue:
    if not entry.as_one_line().startswith("{"):
        return Queue(entry.text())
    keys = entry.mapping(("name", *_LIMITS, "most_walltime"), ["name"])
    walltime = keys["most_walltime"].text() if "most_walltime" in keys else ""
    if walltime and not WALLTIME.fullmatch(walltime):
        keys["most_walltime"].fail(f"'{walltime}' is not H:MM:SS", "Write it like 24:00:00.")
    limits = {key: keys[key].count() for key in _LIMITS if key in keys}
    queue = Queue(keys["name"].text(), most_walltime=walltime, **limits)
    if queue.fewest_nodes > queue.most_nodes:
        entry.fail("fewest_nodes is above most_nodes", "Exchange them.")
    return queue


def hours_in(walltime: str) -> float:
    return sum(int(part) / 60.0**place for place, part in enumerate(walltime.split(":")))
