"""Reads the budget, the workload and the nodes. docs/analysis.md describes the file."""

import functools
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from freshet_study import energy, timings
from freshet_study.procure.model import Market
from freshet_study.timings.columns import CONFIGURATION, samples
from freshet_study.yaml_file import YamlValue, read_yaml

SELECTORS = ("platform", "application", "ranks")
NODE_KEYS = ("owned", "price", "most", "watts", "jobs_at_once", "seconds", "profile", *SELECTORS)
HOURS_IN_A_YEAR = 8766


@dataclass(frozen=True)
class Job:
    share: float
    problem: str  # What stands for it in a profile.
    runs: float  # Of that problem, in one job.


def read_market(path: Path) -> tuple[Market, str]:
    """With the file's own description."""
    root = read_yaml(path)
    keys = root.mapping(
        ("description", "budget", "power_limit_kw", "electricity", "workload", "nodes"), ("budget", "workload", "nodes")
    )
    jobs = {name: _job(name, entry) for name, entry in keys["workload"].mapping().items()}
    nodes = {name: entry.mapping(NODE_KEYS) for name, entry in keys["nodes"].mapping().items()}
    if not jobs:
        keys["workload"].fail("there is no job", "List each kind with its share.")
    if not any("price" in node for node in nodes.values()):
        keys["nodes"].fail("no node is for sale", "Give the candidates a price.")
    for name, entry in keys["nodes"].mapping().items():
        if "price" not in nodes[name] and "owned" not in nodes[name]:
            entry.fail("it is neither owned nor for sale", "Add 'owned' or 'price'.")

    def column(key: str, default: float, *, whole: bool = False) -> list[float]:
        return [_number(node[key], whole=whole) if key in node else default for node in nodes.values()]

    entries = list(keys["nodes"].mapping().values())
    read = functools.cache(lambda path: timings.load([path]))
    profiles = [_profile(entry, read) for entry in entries]
    kilowatts = (
        np.array([_watts(entry, profile, jobs) for entry, profile in zip(entries, profiles, strict=True)]) / 1000
    )
    market = Market(
        jobs=list(jobs),
        mix=np.array([job.share for job in jobs.values()]),
        nodes=list(nodes),
        rates=np.column_stack([_rates(entry, profile, jobs) for entry, profile in zip(entries, profiles, strict=True)]),
        owned=np.array(column("owned", 0.0, whole=True)),
        most=np.where(["price" in node for node in nodes.values()], column("most", math.inf, whole=True), 0.0),
        prices=np.array(column("price", 0)) + kilowatts * _lifetime_price_of_a_kilowatt(keys.get("electricity")),
        kilowatts=kilowatts,
        budget=_number(keys["budget"]),
        power_limit=_number(keys["power_limit_kw"]) if "power_limit_kw" in keys else math.inf,
    )
    if not market.allows(nothing := np.zeros(len(nodes))):
        cure = "Raise it, or lower 'owned' by the nodes that will be retired."
        keys["power_limit_kw"].fail(f"the present cluster already draws {market.power(nothing):g} kW", cure)
    for entry, rates in zip(keys["workload"].mapping().values(), market.rates, strict=True):
        if not rates.any():
            entry.fail("no node can run this job", "Give its seconds on at least one.")
    remarks = [keys["description"].text()] if "description" in keys else []
    for name, power in zip(nodes, kilowatts, strict=True):
        remarks += [] if "watts" in nodes[name] else [f"By its profile's energy, {name} draws {1000 * power:.0f} W."]
    return market, " ".join(remarks)


def _number(entry: YamlValue, *, whole: bool = False) -> float:
    """Above 0, but a whole number may be 0."""
    try:
        number = float(entry.text())
    except ValueError:
        number = math.nan
    if not (number >= 0 and number.is_integer() if whole else 0 < number < math.inf):
        wanted = "a whole number from 0 up" if whole else "a number above 0"
        entry.fail(f"'{entry.text()}' is not {wanted}", "Write it without a unit or commas, as in 2500000 or 2.5e6.")
    return number


def _job(name: str, entry: YamlValue) -> Job:
    if entry.node.id != "mapping":
        return Job(_number(entry), name, 1)
    keys = entry.mapping(("share", "problem", "runs"), ["share"])
    problem = keys["problem"].text() if "problem" in keys else name
    return Job(_number(keys["share"]), problem, _number(keys["runs"]) if "runs" in keys else 1)


def _lifetime_price_of_a_kilowatt(electricity: YamlValue | None) -> float:
    if electricity is None:
        return 0
    names = ("price_per_kwh", "years")
    return HOURS_IN_A_YEAR * math.prod(map(_number, electricity.mapping(names, names).values()))


def _watts(node: YamlValue, profile: pd.DataFrame, jobs: dict[str, Job]) -> float:
    """As given, or else the mean over the time that the workload would take there."""
    if "watts" in node.mapping():
        return _number(node.mapping()["watts"])
    used = profile.reindex([job.problem for job in jobs.values()]).assign(
        weight=[j.share * j.runs for j in jobs.values()]
    )
    used = used.dropna()
    if used.empty:
        node.fail("'watts' is missing", "Add it, or a profile that has the energy and nodes of one of the jobs.")
    return float(np.average(used["watts_per_node"], weights=used["weight"] * used["seconds"]))


def _rates(node: YamlValue, profile: pd.DataFrame, jobs: dict[str, Job]) -> list[float]:
    """In jobs an hour."""
    keys = node.mapping()
    given = keys["seconds"].mapping(jobs) if "seconds" in keys else {}
    measured = profile["seconds"].to_dict()
    at_once = _number(keys["jobs_at_once"]) if "jobs_at_once" in keys else 1
    seconds = []
    for name, job in jobs.items():
        if name in given:
            seconds.append(math.inf if given[name].text() == "never" else _number(given[name]))
        elif job.problem in measured:
            seconds.append(job.runs * measured[job.problem])
        else:
            problems = f" Its profile has: {'; '.join(measured)}." if measured else ""
            node.fail(
                f"it has no time for '{job.problem}'", f"Under 'seconds', give '{name}' one or 'never'.{problems}"
            )
    return [3600 * at_once / each for each in seconds]


def _profile(node: YamlValue, read: Callable[[Path], timings.Timings]) -> pd.DataFrame:
    """Each problem's median time and power in its fastest variant and settings. The time is infinite if it failed."""
    keys, columns = node.mapping(), ["seconds", "watts_per_node"]
    if "profile" not in keys:
        return pd.DataFrame(columns=columns)
    path = node.file.parent / Path(os.path.expandvars(keys["profile"].text())).expanduser()
    if not path.exists():
        keys["profile"].fail(f"there is no {path}", "Name a results folder or a table, from the folder of this file.")
    rows = pd.concat([read(path).runs, read(path).failures.query("problem != ''").assign(seconds=math.inf, joules=0)])
    for selector in SELECTORS:
        values = rows[selector].astype(str)
        if selector in keys:
            rows = rows[values == keys[selector].choice(list(values.unique()))]
        elif values.nunique() > 1:
            node.fail("its profile is ambiguous", f"Add '{selector}' with one of: {', '.join(values.unique())}.")
    repeats = rows.groupby([*CONFIGURATION, rows["seconds"].rename("failed") == math.inf])
    times = repeats.apply(lambda own: samples(own).median()).reset_index(name="seconds")
    table = times.merge(energy.per_configuration(rows), "left").sort_values("seconds")
    return table.drop_duplicates("problem").set_index("problem")[columns]
