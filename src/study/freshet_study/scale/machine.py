"""A machine file: how to start ranks there, and how to ask for nodes. docs/machines.md describes it."""

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path

from freshet_study.errors import BadInput
from freshet_study.scale.queues import Queue, read_queues
from freshet_study.scale.schedulers import SCHEDULERS, Scheduler
from freshet_study.yaml_file import YamlValue, read_yaml

SHIPPED = Path(__file__).parent / "machines"

_BLANK = re.compile(r"\{\{ *(.*?) *\}\}")
_LAUNCH_BLANKS = ("ranks", "nodes", "ranks_per_node", "threads")
_JOB_BLANKS = ("name", "nodes", "ranks_per_node", "walltime", "account", "queue", "log")


@dataclass(frozen=True)
class Machine:
    name: str
    description: str
    scheduler: Scheduler | None
    ranks_per_node: int | None  # None: there is only one node.
    threads: int
    queues: list[Queue]
    setup: str
    launcher: str
    job: str
    cell_rate: int | None = None  # Cell updates a second on one rank, at the least.
    starts_one_rank_directly: bool = False

    def nodes_for(self, ranks: int) -> int:
        return math.ceil(ranks / (self.ranks_per_node or ranks))

    def launcher_for(self, ranks: int, threads: int) -> str:
        if ranks == 1 and self.starts_one_rank_directly:
            return ""
        nodes = self.nodes_for(ranks)
        values = {"ranks": ranks, "nodes": nodes, "ranks_per_node": math.ceil(ranks / nodes), "threads": threads}
        return filled(self.launcher, **values).strip()


def shipped_machines() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.yaml"))


def read_machine(name_or_path: str) -> Machine:
    path = SHIPPED / f"{name_or_path}.yaml" if name_or_path in shipped_machines() else Path(name_or_path)
    if not path.is_file():
        raise BadInput(f"--machine: there is no '{path}'. Name a file, or one of {', '.join(shipped_machines())}.")
    root = read_yaml(path)
    allowed = (
        "description",
        "scheduler",
        "ranks_per_node",
        "threads",
        "queue",
        "setup",
        "launcher",
        "job",
        "cell_rate",
    )
    keys = root.mapping(allowed, ["launcher"])
    if "scheduler" in keys or "job" in keys:
        root.mapping(required=["scheduler", "ranks_per_node", "job"])
    return Machine(
        name=path.stem,
        description=keys["description"].text() if "description" in keys else "",
        scheduler=SCHEDULERS[keys["scheduler"].choice(SCHEDULERS)] if "scheduler" in keys else None,
        ranks_per_node=keys["ranks_per_node"].count() if "ranks_per_node" in keys else None,
        threads=keys["threads"].count() if "threads" in keys else 1,
        queues=read_queues(keys["queue"]) if "queue" in keys else [],
        setup=keys["setup"].text() if "setup" in keys else "",
        launcher=_template(keys["launcher"], _LAUNCH_BLANKS, needed="ranks"),
        job=_template(keys["job"], _JOB_BLANKS, needed="nodes") if "job" in keys else "",
        cell_rate=keys["cell_rate"].count() if "cell_rate" in keys else None,
        starts_one_rank_directly=name_or_path == "local",
    )


def filled(template: str, **values: object) -> str:
    """A line with a blank that has no value is dropped, which leaves an account or a queue to the site's default."""
    lines = [line for line in template.splitlines() if all(values[name] for name in _BLANK.findall(line))]
    return _BLANK.sub(lambda blank: str(values[blank[1]]), "\n".join(lines))


def with_launcher(machine: Machine, launcher: str) -> Machine:
    if fault := _fault_in(launcher, _LAUNCH_BLANKS, needed="ranks"):
        raise BadInput("--launcher: {}. {}".format(*fault))
    return replace(machine, launcher=launcher, starts_one_rank_directly=False)


def _template(entry: YamlValue, blanks: tuple[str, ...], needed: str) -> str:
    if fault := _fault_in(entry.text(), blanks, needed):
        entry.fail(*fault)
    return entry.text()


def _fault_in(template: str, blanks: tuple[str, ...], needed: str) -> tuple[str, str] | None:
    """The problem and its cure, if there is one."""
    used = _BLANK.findall(template)
    for name in used:
        if name not in blanks:
            return "{{" + name + "}} is not known", f"Choose from {', '.join(blanks)}."
    if needed not in used:
        return "it does not use {{" + needed + "}}", "Put that where the number belongs."
    return None
