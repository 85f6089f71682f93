"""The table on the terminal, and bench.csv."""

import csv
from pathlib import Path
from statistics import median

from freshet_study.folders import prepare_folder
from freshet_study.peers.contestant import Outcome, Row
from freshet_study.tables import to_cell

# Those of `freshet bench`, then the three that only peers fill.
COLUMNS = [
    *("application", "kernel", "variant", "size", "precision", "ranks", "threads"),
    *("team_size", "vector_length", "tile_columns", "tile_rows", "launch_bounds"),
    *("repetition", "seconds", "bytes", "flops", "peak_memory_bytes", "device_memory_bytes", "check", "verified"),
    *("device", "host", "backend", "version", "commit", "compiler", "flags", "kokkos", "mpi", "date"),
    *("compile_seconds", "transfer_seconds", "source_lines"),
]
LINE = "  {:<22}{:>10}{:>11}{:>11}{:>13}{:>9}{:>7}{:>12}"


class BenchCsv:
    """Written anew after each problem, so an interrupted run keeps what it has measured."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "bench.csv"
        self.rows: list[Row] = []
        prepare_folder(folder)
        self.add([])

    def add(self, outcomes: list[Outcome]) -> None:
        for outcome in outcomes:
            verdict = {"verified": "true"} if outcome.verified else {"verified": "false", "seconds": ""}
            for repetition, seconds in enumerate(outcome.seconds, 1):
                self.rows.append(outcome.cells | {"repetition": repetition, "seconds": seconds} | verdict)
        with self.path.open("w", newline="") as file:
            columns = dict.fromkeys([*COLUMNS, *(name for row in self.rows for name in row)])
            writer = csv.DictWriter(file, list(columns), lineterminator="\n")
            writer.writeheader()
            writer.writerows({name: to_cell(value) for name, value in row.items()} for row in self.rows)


def print_outcomes(outcomes: list[Outcome]) -> None:
    """The last column is an application's best time over that of Freshet's fastest variant."""
    ours = [min(each.seconds) for each in outcomes if each.verified and each.cells["application"] == "freshet"]
    headings = "best ms", "median ms", "compile s", "transfer ms", "peak MB", "lines", "/ freshet" if ours else ""
    print(LINE.format("", *headings).rstrip())
    for outcome in outcomes:
        cells = outcome.cells
        is_peer = cells["application"] != "freshet"
        name = cells["application"] if is_peer else f"freshet {cells['variant']}"
        if not outcome.verified:
            print(f"  {name:<22}FAILED: a wrong result, with the check value {cells['check']}")
            continue
        best = min(outcome.seconds)
        line = LINE.format(
            name,
            f"{1e3 * best:.4g}",
            f"{1e3 * median(outcome.seconds):.4g}",
            f"{cells['compile_seconds']:.2f}" if is_peer else "-",
            f"{1e3 * cells['transfer_seconds']:.1f}" if is_peer else "-",
            f"{float(cells['peak_memory_bytes'] or 'nan') / 1e6:.0f}",
            cells.get("source_lines", "-"),
            f"{best / min(ours):.2f}" if ours else "",
        )
        print(line.rstrip())
