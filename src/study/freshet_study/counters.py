"""The bytes, flops and time of one launch of each kernel, from the CSV files of Nsight Compute and rocprof."""

import io
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from freshet_study.errors import BadInput
from freshet_study.similarity import nsight

_WAVE = 64  # rocprof counts an instruction once for all of a wavefront's lanes.
_OPERATIONS = {"add": 1, "mul": 1, "fma": 2}

# Each is a weighted sum of counters. The first that the files can give is taken.
_BYTES = [
    {"dram__bytes.sum": 1},
    {"dram__bytes_read.sum": 1, "dram__bytes_write.sum": 1},
    {"TCC_EA_RDREQ_sum": 64, "TCC_EA_RDREQ_32B_sum": -32, "TCC_EA_WRREQ_sum": 32, "TCC_EA_WRREQ_64B_sum": 32},
    {"FETCH_SIZE": 1024, "WRITE_SIZE": 1024},
]
_ROCPROF_1 = {
    "KernelName": "Kernel_Name",
    "Index": "Dispatch_Id",
    "BeginNs": "Start_Timestamp",
    "EndNs": "End_Timestamp",
}
_CURE = "docs/analysis.md has the commands that record them."


def per_launch(paths: Sequence[Path], precision: str) -> pd.DataFrame:
    """A row for each label. Several files are the ranks, or the passes that one list of counters needed."""
    rows = pd.concat(map(_metrics, paths))
    # Kernels that the profiler knew no label for have the name of Kokkos's launcher.
    rows = rows[~rows["label"].str.contains("Kokkos::|_parallel_launch_")]
    if rows.empty:
        raise BadInput(f"{paths[0]} has no kernel with a label. {_CURE}")
    means = rows.groupby([rows["label"].str.removeprefix("freshet::"), "metric"])["value"].mean().unstack()
    letter, bits = ("f", 32) if precision == "single" else ("d", 64)
    flops = [
        {f"{unit}__sass_thread_inst_executed_op_{letter}{name}_pred_on.sum": n for name, n in _OPERATIONS.items()}
        for unit in ("sm", "smsp")
    ]
    for names in (_OPERATIONS | {"trans": 1}, _OPERATIONS):
        flops.append({f"SQ_INSTS_VALU_{name.upper()}_F{bits}": _WAVE * n for name, n in names.items()})
    costs = pd.DataFrame({"seconds": means.reindex(columns=nsight.DURATION).mean(axis=1)})
    for quantity, sums in (("bytes", _BYTES), ("flops", flops)):
        weights = next((each for each in sums if set(each) <= set(means)), None)
        if weights is None:
            raise BadInput(f"{paths[0]} lacks counters for the {quantity} in {precision} precision. {_CURE}")
        costs[quantity] = means[list(weights)] @ pd.Series(weights)
    return costs[costs["bytes"] + costs["flops"] > 0]


def _metrics(path: Path) -> pd.DataFrame:
    """The `label`, `metric` and `value` of each launch."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if (rows := nsight.metrics_in(text, path)) is not None:
        rows = rows[rows["Metric Name"].str.endswith(".sum") | rows["Metric Name"].isin(nsight.DURATION)]
        return pd.DataFrame({"label": rows["label"], "metric": rows["Metric Name"], "value": nsight.values(rows, path)})
    try:
        table = pd.read_csv(io.StringIO(text)).rename(columns=_ROCPROF_1)
        launches = ["Kernel_Name", "Dispatch_Id"]
        wide = table.groupby(launches).first()
        if "Counter_Name" in table:
            wide = wide.join(table.groupby([*launches, "Counter_Name"])["Counter_Value"].sum().astype(float).unstack())
    except (KeyError, ValueError) as error:
        raise BadInput(f"{path} is no table of counters from 'ncu --csv' or rocprof ({error}). {_CURE}") from error
    if "End_Timestamp" in wide:
        wide[nsight.DURATION[0]] = 1e-9 * (wide["End_Timestamp"] - wide["Start_Timestamp"])
    values = wide.select_dtypes("number").droplevel(1).stack()
    return values.rename_axis(["label", "metric"]).reset_index(name="value")
