"""The measurements that one model may be fitted to, and a check of it on those that it did not see."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from freshet_study.predict.model import KERNEL_TERMS, Grid, Model, Scheme, fit, reduction_rounds
from freshet_study.problem_identity import SOLVER
from freshet_study.timings.columns import samples

# Only size, ranks and the number of steps may differ within a model.
FAMILY = ["platform", "case", "variant", "precision", "threads", "settings"]
LEAST_SIZES = len(KERNEL_TERMS)


@dataclass(frozen=True)
class Evidence:
    title: str
    scheme: Scheme
    steps: pd.DataFrame  # `cells`, `rank_grid`, `ranks`, the median `seconds` of a step, and the counts of the terms.
    network: pd.DataFrame  # `ranks`, the median `seconds` of an exchange or a reduction, and the counts.

    def is_enough(self) -> bool:
        return bool(self.steps["cell"].nunique() >= LEAST_SIZES)

    def knows_network(self) -> bool:
        return len(self.network) > 0 or self.steps["ranks"].nunique() > 1

    def model(self) -> Model:
        return fit(self.scheme, self.steps, self.network)

    def check(self) -> pd.DataFrame:
        """Forecasts each size from the others, and each number of ranks from the others' runs and benchmarks."""
        rows = []
        for column, name in (("cells", "size"), ("ranks", "ranks")):
            for value in self.steps[column].unique():
                unseen = self.steps[column] == value
                network = self.network[self.network["ranks"] != value] if column == "ranks" else self.network
                rest = Evidence(self.title, self.scheme, self.steps[~unseen], network)
                if not rest.is_enough():
                    continue
                model = rest.model()
                for step in self.steps[unseen].itertuples():
                    forecast = model.step_seconds(step.cells, step.rank_grid)
                    error = 100 * (forecast / step.seconds - 1)
                    rows.append((name, str(step.cells), step.ranks, step.seconds, forecast, error))
        return pd.DataFrame(rows, columns=["unseen", "size", "ranks", "measured_s", "forecast_s", "error_percent"])


def evidence_in(runs: pd.DataFrame) -> Iterator[Evidence]:
    solver = runs[(runs["kernel"] == SOLVER) & runs["size"].str.contains("x")]
    for labels, family in solver.groupby(FAMILY):
        first = family.iloc[0]
        scheme = Scheme(word=4 if first["precision"] == "single" else 8, order=int(first["order"]))
        title = ", ".join(f"{name} {label}" for name, label in zip(FAMILY, labels, strict=True) if label)
        benchmarks = runs[(runs["platform"] == first["platform"]) & (runs["ranks"] > 1)]
        yield Evidence(title, scheme, _steps(family, scheme), _network(benchmarks))


def _steps(family: pd.DataFrame, scheme: Scheme) -> pd.DataFrame:
    rows = []
    for (size, columns, rank_rows), runs in family.groupby(["size", "rank_columns", "rank_rows"]):
        cells, ranks = Grid(*map(int, size.split("x"))), Grid(int(columns), int(rank_rows))
        seconds = (runs["seconds"] / runs["steps"]).median()
        labels = {"cells": cells, "rank_grid": ranks, "ranks": ranks.columns * ranks.rows}
        rows.append({**labels, "seconds": seconds, **scheme.counts(cells, ranks)})
    return pd.DataFrame(rows).sort_values(["cells", "ranks"], ignore_index=True)


def _network(runs: pd.DataFrame) -> pd.DataFrame:
    rows = []
    halo = runs[runs["kernel"] == "halo"]
    if (halo["variant"] == "direct").any():  # As the solver prefers.
        halo = halo[halo["variant"] == "direct"]
    # The widest ring is the likeliest to cross between nodes.
    for (_, ranks), alike in halo[halo["ranks"] == halo["ranks"].max()].groupby(["problem", "ranks"]):
        sent = alike["bytes"].iloc[0] / ranks
        rows.append({"ranks": ranks, "seconds": samples(alike).median(), "latency": 1, "byte": sent})
    sums = runs[runs["operation"] == "allreduce host"]
    for (_, ranks), alike in sums[sums["size"] == "1"].groupby(["problem", "ranks"]):
        rows.append({"ranks": ranks, "seconds": samples(alike).median(), "reduction": reduction_rounds(ranks)})
    return pd.DataFrame(rows, columns=["ranks", "seconds", "latency", "byte", "reduction"])
