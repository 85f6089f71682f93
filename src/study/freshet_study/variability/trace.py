"""Reads trace.csv."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from freshet_study.errors import BadInput
from freshet_study.tables import require_columns
from freshet_study.timings.columns import PHASES

TIMES = ["seconds", *PHASES]
NUMBERS = ["rank", "step", *TIMES]
LEAST_STEPS = 5


@dataclass(frozen=True)
class Trace:
    name: str
    times: pd.DataFrame  # A row for each step. times["compute_s"] has a column for each rank.
    hosts: pd.Series  # By rank.


def read_trace(path: Path, name: str, warm_up: int) -> list[Trace]:
    """One for each placement of the ranks, which a restart may change. Each loses its first `warm_up` steps."""
    rows = _rows(path)
    placed = pd.util.hash_pandas_object(rows[["rank", "host"]], index=False).groupby(rows["step"]).sum()
    stretches = rows.groupby(rows["step"].map((placed != placed.shift(fill_value=0)).cumsum()))
    traces = []
    for _, stretch in stretches:
        times = stretch.pivot(index="step", columns="rank", values=TIMES).iloc[warm_up:]
        if len(times) >= LEAST_STEPS:  # This also drops a step that a killed run wrote for only some ranks.
            traces.append(Trace(name, times, stretch.groupby("rank")["host"].first()))
    if not traces:
        raise BadInput(f"{path} has too few steps to tell their spread. Trace at least {warm_up + LEAST_STEPS}.")
    if len(traces) == 1:
        return traces
    return [Trace(f"{name} from step {each.times.index[0]}", each.times, each.hosts) for each in traces]


def _rows(path: Path) -> pd.DataFrame:
    """Parsed straight to numbers, because a large run has millions of rows."""
    contents = path.read_bytes()
    try:  # A killed run may leave half a line.
        rows = pd.read_csv(io.BytesIO(contents[: contents.rfind(b"\n") + 1]), dtype={"host": str}, na_filter=False)
    except pd.errors.EmptyDataError:
        rows = pd.DataFrame()
    except ValueError as error:
        raise BadInput(f"{path} is not a CSV table ({str(error).strip()}). Name a trace.csv.") from error
    if rows.empty:
        raise BadInput(f"{path} is an empty table. Run the case again with output.trace: true.")
    require_columns(rows, ["host", *NUMBERS], path)
    numbers = rows[NUMBERS].apply(pd.to_numeric, errors="coerce")
    faults = ~(np.isfinite(numbers) & (numbers >= 0))
    faults["seconds"] |= numbers["seconds"] == 0
    faults["step"] |= numbers.duplicated(["rank", "step"])
    if faults.any(axis=None):
        row, column = faults.stack().idxmax()
        raise BadInput(
            f"{path}:{row + 2}: {column} is '{rows.loc[row, column]}'. Times must be positive numbers, and a rank "
            "has one row for each step. Remove that step, or run the case again."
        )
    return numbers.astype({"rank": int, "step": int}).assign(host=rows["host"])
