"""An invented study of four machines on up to 2048 ranks, with failures and gaps. No figure here was measured.

`freshet-study scale --dry-run` plans it, and each launch's results are then made up from its script.
"""

import hashlib
import json
import math
import re
from typing import NamedTuple

import numpy as np
import pandas as pd
from made_launches import summary

from freshet_study.cli import main

STUDY = """
repeats: 3
ceilings: true
experiments:
  strong: {case: case.yaml, problem: dam break, scaling: strong, size: 16384,
           ranks: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024]}
  weak: {case: case.yaml, scaling: weak, size: 6000, ranks: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048]}
  sizes: {case: case.yaml, size: [256, 1024, 4096], variant: [march, cell, split]}
  knobs: {case: case.yaml, problem: knobs, size: [512, 2048], tune: 60}
  traced: {case: case.yaml, ranks: 64, size: 32768, set: {output.trace: true}}
  halo: {kernel: halo, ranks: 64}
  allreduce: {kernel: allreduce, ranks: 64}
"""
STEPS = 500
LAUNCH_SECONDS, NODE_WATTS, SET_UP_SECONDS = 2e-5, 2000, 4
SLOWDOWNS = {"march": 1, "cell": 1.25, "split": 4}
TUNED_GAIN, CARRIED_GAIN = 1.25, 0.8


class Machine(NamedTuple):
    device: str
    backend: str
    rate: float
    ranks_per_node: int


MACHINES = {
    "frontier": Machine("MI250X", "HIP", 10e9, 8),
    "juwels-booster": Machine("A100", "Cuda", 12e9, 4),
    "jedi": Machine("GH200", "Cuda", 25e9, 4),
    "aurora": Machine("Max 1550", "SYCL", 8e9, 12),
}


def is_out_of_memory(labels, side):
    """Every variant fails at one size on one machine, and another cannot start its strong scaling from one rank."""
    if labels["platform"] == "aurora":
        return labels["experiment"] == "sizes" and side == 4096
    return labels["platform"] == "juwels-booster" and labels["experiment"] == "strong" and labels["ranks"] < 4


def has_broken_mpi(labels):
    return labels["platform"] == "frontier" and labels["experiment"] == "strong" and labels["ranks"] >= 512


def never_ran(labels):
    return labels["platform"] == "jedi" and labels["ranks"] > 128


def is_emptied(labels):
    return [labels[key] for key in ("platform", "experiment", "ranks", "repeat")] == ["jedi", "weak", 4, 2]


def step_seconds(machine, cells, ranks):
    return LAUNCH_SECONDS * (1 + math.log2(ranks) / 4) + cells / ranks / machine.rate


def write_study(root):
    """Gives the four results folders. `root/serghei.csv` has another code's times, which are three times ours."""
    (root / "case.yaml").write_text(f"time: {{steps: {STEPS}}}")
    (root / "study.yaml").write_text(STUDY)
    folders = [root / name for name in MACHINES]
    random = np.random.default_rng(0)
    for is_carrying in (False, True):
        for folder in folders:
            carry = ["--carry", *(str(other) for other in folders if other != folder)] if is_carrying else []
            options = ["--machine", folder.name, "--program", "true", "--out", str(folder), "--dry-run", *carry]
            assert main(["scale", str(root / "study.yaml"), *options]) == 0
            for script in sorted(folder.glob(f"{'runs' if is_carrying else 'tuning'}/*/*/*/run.sh")):
                _invent(script.parent, random)
    rows = [
        ("dam break", "SERGHEI", name, ranks, 3 * STEPS * step_seconds(machine, 16384**2, ranks), 9e13, 9e13)
        for name, machine in MACHINES.items()
        for ranks in (1, 4, 64, 1024)
    ]
    columns = ["problem", "application", "platform", "ranks", "fom", "bytes", "flops"]
    pd.DataFrame(rows, columns=columns).to_csv(root / "serghei.csv", index=False)
    return folders


def _invent(folder, random):
    labels, script = json.loads((folder / "run.json").read_text()), (folder / "run.sh").read_text()
    sides = tuple(map(int, found.groups())) if (found := re.search(r"cells=\[(\d+), (\d+)\]", script)) else (0, 0)
    if never_ran(labels):
        return
    (folder / "exit_status").write_text(f"{2 if is_out_of_memory(labels, sides[0]) else 0}\n")
    if labels["kernel"] == "tune":
        (folder / "tuning.yaml").write_text(f"tuning: {{}}  # {labels['platform']}")
    elif labels["kernel"] != "solver":
        _write_bench(folder, labels)
    elif is_emptied(labels):
        (folder / "summary.json").write_text("")
    elif not is_out_of_memory(labels, sides[0]):
        _write_run(folder, labels, sides, re.search(r"variant=(\w+)", script), random)


def _write_run(folder, labels, sides, variant, random):
    machine, ranks, cells = MACHINES[labels["platform"]], labels["ranks"], math.prod(sides)
    gain = {"tuned": TUNED_GAIN, "carried": CARRIED_GAIN}.get(labels.get("tuning"), 1)
    gain /= SLOWDOWNS[variant[1] if variant else "march"]
    seconds = STEPS * step_seconds(machine, cells, ranks) / gain * random.lognormal(0, 0.01)
    computing = min(seconds, STEPS * step_seconds(machine, cells / ranks, 1) / gain)
    phases = {"compute_s": computing, "halo_s": (seconds - computing) / 2, "reduction_s": (seconds - computing) / 2}
    across = 2 ** (int(math.log2(ranks)) // 2)
    contents = summary(seconds, sides, (across, ranks // across), STEPS, phases=phases | {"output_s": 0})
    contents["case"]["tuning"] = {"step": {"variant": variant[1]}} if variant else {}
    contents["knobs"]["variant"] = variant[1] if variant else "march"
    contents["state_hash"] = hashlib.sha1(f"{sides}{ranks if has_broken_mpi(labels) else ''}".encode()).hexdigest()[:16]
    hosts = [f"{labels['platform']}{rank // machine.ranks_per_node}" for rank in range(ranks)]
    places = [{"host": host, "threads": labels["threads"], "device": f"{machine.device} at 0"} for host in hosts]
    contents["provenance"] = {"version": "1", "backend": machine.backend, "date": "2026-01-01", "placements": places}
    (folder / "summary.json").write_text(json.dumps(contents))

    updates = STEPS * cells / ranks
    timers = {"solver::step": (0.9 * computing, 56 * updates, 168 * updates), "halo::pack": (phases["halo_s"], 8, 0)}
    timers |= {f"solver::other_{n}": (0.01 * computing, 8, 1) for n in range(10)}
    lines = [f",freshet::{name},{STEPS},{','.join(map(str, costs))}\n" for name, costs in timers.items()]
    rows = "".join(f"{rank}{line}" for rank in range(ranks) for line in lines)
    (folder / "timers.csv").write_text(f"rank,name,calls,seconds,bytes,flops\n{rows}")
    if labels["platform"] != "aurora":
        accounted = seconds + SET_UP_SECONDS
        energy = {"joules": NODE_WATTS * labels["nodes"] * accounted, "accounted_seconds": accounted}
        (folder / "energy.json").write_text(json.dumps(energy))
    if labels["experiment"] == "traced":
        step, rank = (index.ravel() for index in np.indices((STEPS, ranks)))
        compute = computing / STEPS * random.lognormal(0, 0.02, len(step))
        trace = {"rank": rank, "host": np.array(hosts)[rank], "step": step + 1, "seconds": 1.2 * seconds / STEPS}
        trace |= {"compute_s": compute, "halo_s": 1.2 * seconds / STEPS - compute, "reduction_s": 0, "output_s": 0}
        pd.DataFrame(trace).to_csv(folder / "trace.csv", index=False, float_format="%.6g")


def _write_bench(folder, labels):
    machine, ranks = MACHINES[labels["platform"]], labels["ranks"]
    usual = {"application": "freshet", "kernel": labels["kernel"], "ranks": ranks, "threads": labels["threads"]}
    usual |= {"size": 1, "seconds": 1.0, "bytes": 8, "flops": 0, "device": machine.device, "backend": machine.backend}
    own = {
        "stream": {"variant": "triad", "bytes": 100 * machine.rate * ranks},
        "flops": {"variant": "fma", "flops": 1000 * machine.rate * ranks},
        "halo": {"variant": "direct", "seconds": 1e-5},
        "allreduce": {"variant": "host", "seconds": 2e-5},
    }[labels["kernel"]]
    rows = [usual | own | {"precision": name, "repetition": n} for name in ("double", "single") for n in range(1, 6)]
    pd.DataFrame(rows).to_csv(folder / "bench.csv", index=False)
