"""How much times vary, and which part of the work makes them vary."""

import numpy as np
import pandas as pd

from freshet_study.timings.columns import CONFIGURATION, PHASES, samples
from freshet_study.variability.trace import Trace


def spread(times: pd.Series) -> dict[str, float]:
    median = times.median()
    return {"median_s": median, "cv_%": 100 * times.std() / times.mean(), "worst_%": 100 * (times.max() / median - 1)}


def variance_shares(parts: pd.DataFrame) -> pd.Series:
    """Each part's covariance with the total, over the total's variance. They add up to 1, and may be negative."""
    total = parts.sum(axis=1)
    varies = total.std() > 1e-9 * total.mean()  # Below that, it is rounding.
    return parts.apply(total.cov) / total.var() if varies else pd.Series(np.nan, parts.columns)


def step_parts(trace: Trace) -> pd.DataFrame:
    """A row for each step, whose parts add up to its time, averaged over the ranks.

    Time in MPI is not all the network's: a rank also waits there for slower ones. The rank that came last waited
    for nobody, so the least time that any rank spent in MPI is the network's, and the rest is imbalance.
    Ranks on one host use no network: that time is spent copying and synchronising within the node.
    """
    times = trace.times
    in_mpi = times["halo_s"] + times["reduction_s"]
    route = "network" if trace.hosts.nunique() > 1 else "mpi_in_node"
    parts = pd.DataFrame({"computation": times["compute_s"].mean(axis=1), route: in_mpi.min(axis=1)})
    parts["imbalance"] = in_mpi.mean(axis=1) - parts[route]
    parts["output"] = times["output_s"].mean(axis=1)
    return parts.assign(other=times["seconds"].mean(axis=1) - parts.sum(axis=1))


def between_runs(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each configuration that was repeated. `times` lists its repeats."""
    rows = []
    for key, group in runs.groupby(list(CONFIGURATION), sort=False):
        if len(times := samples(group)) < 2:
            continue
        row = dict(zip(CONFIGURATION, key, strict=True))
        row |= {"repeats": len(times), "of": "launches" if group["run"].nunique() > 1 else "one launch"}
        row |= spread(times) | {"times": times.to_numpy()}
        if len(times) > 2 and group[list(PHASES)].notna().all(axis=None):
            parts = pd.DataFrame({"computation": group["compute_s"], "mpi": group["halo_s"] + group["reduction_s"]})
            parts["rest"] = group["seconds"] - parts.sum(axis=1)
            row |= dict(100 * variance_shares(parts).add_suffix("_%"))
        rows.append(row)
    return pd.DataFrame(rows)
