"""The roofline model: ceilings from `stream` and `flops`, and how near each measurement comes to them."""

import numpy as np
import pandas as pd

GIGA = 1e9

# A ceiling holds for these alone. Bandwidth is the same in both precisions.
RESOURCES = ["platform", "ranks", "threads"]
ROOF = [*RESOURCES, "precision"]

CEILINGS = ("stream", "flops")
NOT_PLACED = (*CEILINGS, "halo", "allreduce")  # The last two measure the network.

# Further below both ceilings than this, a kernel is held back by something that the model leaves out.
NEAR = 0.5


def with_ceilings(rows: pd.DataFrame) -> pd.DataFrame:
    """Adds the `bandwidth` and `peak` that hold for each row, or NaN."""
    rated = rows.assign(bandwidth=rows["bytes"] / rows["seconds"], peak=rows["flops"] / rows["seconds"])
    stream = rated[rated["kernel"] == "stream"]
    largest = stream.groupby(RESOURCES)["bytes"].transform("max")
    stream = stream[stream["bytes"] > largest / 2]  # Smaller arrays may have stayed in the cache.
    bandwidth = stream.groupby(RESOURCES, as_index=False)["bandwidth"].max()
    peak = rated.query("kernel == 'flops' and variant == 'fma'").groupby(ROOF, as_index=False)["peak"].max()
    keys = rows[ROOF].replace({"precision": {"": "double"}})
    roofs = keys.merge(bandwidth, "left", RESOURCES).merge(peak, "left", ROOF).set_axis(rows.index)
    return rows.assign(bandwidth=roofs["bandwidth"], peak=roofs["peak"])


def placed(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows with ceilings gain their rates and architectural `efficiency`: NaN where a ceiling is missing."""
    rows = rows.assign(bytes_per_s=rows["bytes"] / rows["seconds"], flops_per_s=rows["flops"] / rows["seconds"])
    rows["of_bandwidth"] = rows["bytes_per_s"] / rows["bandwidth"]
    rows["of_peak"] = rows["flops_per_s"] / rows["peak"]
    efficiency = np.maximum(rows["of_bandwidth"], rows["of_peak"]).replace(0, np.nan)
    return rows.assign(efficiency=efficiency.mask(rows["kernel"].isin(NOT_PLACED)))


def bound_by(of_bandwidth: float, of_peak: float) -> str:
    if max(of_bandwidth, of_peak) < NEAR:
        return "neither"
    if of_peak > of_bandwidth:
        return "arithmetic"
    return "memory" if of_bandwidth <= 1 else "memory or cache"


def describe(rows: pd.DataFrame) -> str:
    """The roof that they share."""
    platform, ranks, threads, precision = rows.iloc[0][ROOF]
    return f"{platform}, {ranks} × {threads} (ranks × threads), {precision}"
