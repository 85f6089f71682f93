"""Measures the table in docs/performance.md. Each round runs every row once, and ratios are taken within a round."""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]


@dataclass
class Row:
    name: str
    changes: str = ""
    case: str = "speed"
    ranks: int = 1
    threads: int = 1
    steps: int = 24
    beside: str = "double"

    def rate(self, program, folder):
        launcher = ["mpirun", "-np", str(self.ranks)] if self.ranks > 1 else []
        settings = [f"--set={change}" for change in (f"time.steps={self.steps}", *self.changes.split())]
        case = REPOSITORY / "inputs" / f"{self.case}.yaml"
        options = ["--out", folder, "--overwrite", "--progress=none", f"--kokkos-num-threads={self.threads}"]
        subprocess.run([*launcher, program, "run", case, *options, *settings], check=True, stdout=subprocess.DEVNULL)
        return json.loads((folder / "summary.json").read_text())["cell_updates_per_second"] / 1e6


@dataclass
class Peer:
    name: str
    command: str
    beside: str = "double"

    def rate(self, _program, _folder):
        output = subprocess.run(self.command, shell=True, check=True, stdout=subprocess.PIPE, text=True).stdout
        return float(output.split()[-1])


def dye(name):
    return json.dumps({"name": name, "initial": {"formula": "x/lx"}}, separators=(",", ":"))


def hundred_structures(*kinds):
    """All at work, on a million cells. A weir is 32 cells long, and an end has 29."""
    structures = []
    for n in range(100):
        x, y = 60.5 + 100 * (n % 10), 60.5 + 100 * (n // 10)
        ends = {"from": [x, y], "to": [x + 27, y + 11], "radius": 3}
        keys = {
            "weir": {"line": [[x, y], [x + 11, y + 30]], "crest": 0.6},
            "culvert": ends | {"diameter": 1},
            "pump": ends | {"discharge": 1},
        }
        structures.append({"type": kinds[n % len(kinds)], **keys[kinds[n % len(kinds)]]})
    return f"{MILLION} structures={json.dumps(structures, separators=(',', ':'))}"


MILLION = "domain.cells=[1024,1024]"
ROWS = [
    Row("double"),
    Row("single", "scheme.precision=single"),
    Row("cell", "tuning.step.variant=cell", steps=12),
    Row("split", "tuning.step.variant=split", steps=12),
    Row("roe", "scheme.flux=roe", steps=12),
    Row("order-2", "scheme.order=2", steps=12),
    Row("wind", "wind.velocity=[10,5]"),
    Row("tracer", f"tracers=[{dye('a')}]", steps=12),
    Row("4-tracers", f"tracers=[{','.join(map(dye, 'abcd'))}]", steps=12),
    Row("diffusion", f"tracers=[{dye('a')}] tracers.0.diffusion=0.1", steps=12),
    Row("particles", 'particles=[{"polygon":[[0,0],[2000,0],[2000,2000],[0,2000]],"spacing":2}]', steps=12),
    Row("million", MILLION, steps=200),
    Row("structures", hundred_structures("weir", "culvert", "pump"), steps=200, beside="million"),
    Row("weirs", hundred_structures("weir"), steps=200, beside="million"),
    Row("culverts", hundred_structures("culvert"), steps=200, beside="million"),
    Row("2-threads", threads=2),
    Row("strong", ranks=2),
    Row("weak", "domain.cells=[2048,4096]", ranks=2),
    Row("columns", "parallel.ranks=[2,1]", ranks=2, beside="strong"),
    Row("columns-overlap", "parallel.ranks=[2,1] parallel.overlap=true", ranks=2, beside="strong"),
    Row("flooded", "initial.level=25", "speed_valley"),
    Row("valley", "", "speed_valley", steps=100, beside="flooded"),
    Row("valley-every-cell", "tuning.step.skip_dry=false", "speed_valley", beside="flooded"),
    Row("half", "", "speed_half"),
    Row("half-2-ranks", "", "speed_half", ranks=2, beside="half"),
    Row("half-by-area", "parallel.balance=off", "speed_half", ranks=2, beside="half"),
    Row("surge-cut-once", "parallel.balance=start", "speed_surge", ranks=2, steps=2000, beside="surge-cut-once"),
    Row("surge", "", "speed_surge", ranks=2, steps=2000, beside="surge-cut-once"),
    Row("tenfold", "domain.cells=[6476,6476]", steps=6),
    Row("channel", "domain.cells=[8,65536]"),
    Row("channel-along-x", "domain.cells=[65536,8]"),
    Row("small", "domain.cells=[256,256]", steps=1000),
    Row("small-2-ranks", "domain.cells=[256,256]", ranks=2, steps=1000, beside="small"),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", default=".*", help="a regular expression for the names of the rows to run")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--program", default=REPOSITORY / "build/release/bin/freshet")
    peer_help = "another program, whose last word of output is its million cell updates a second"
    parser.add_argument("--peer", nargs=2, action="append", default=[], metavar=("NAME", "COMMAND"), help=peer_help)
    options = parser.parse_args()

    chosen = [row for row in ROWS if re.fullmatch(options.rows, row.name)] + [Peer(*peer) for peer in options.peer]
    needed = {row.beside for row in chosen}
    rows = [row for row in ROWS if row.name in needed and row not in chosen] + chosen
    with tempfile.TemporaryDirectory() as folder:
        rounds = [{row.name: row.rate(options.program, Path(folder)) for row in rows} for _ in range(options.rounds)]
    for row in chosen:
        ratios = [rates[row.name] / rates[row.beside] for rates in rounds]
        rate = statistics.median(rates[row.name] for rates in rounds)
        spread = f"{min(ratios):.3f} to {max(ratios):.3f}"
        print(f"{row.name:<20}{rate:8.1f} M/s {statistics.median(ratios):7.3f} x {row.beside} ({spread})")


if __name__ == "__main__":
    main()
