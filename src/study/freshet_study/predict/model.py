"""The time of one step, as a sum of costs that are each a fitted price times a count. docs/study.md lists them."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import optimize

KERNEL_TERMS = ["launch", "cell", "boundary"]
NETWORK_TERMS = ["latency", "byte", "reduction"]
TERMS = [*KERNEL_TERMS, *NETWORK_TERMS, "waiting"]

_HALO_FIELDS = 3


class Grid(NamedTuple):
    """Of cells, or of ranks."""

    columns: int
    rows: int

    def __str__(self) -> str:
        return f"{self.columns}x{self.rows}"


@dataclass(frozen=True)
class Scheme:
    word: int  # Bytes in a value.
    order: int  # Also the depth of the halo.

    def counts(self, cells: Grid, ranks: tuple[Any, Any]) -> dict[str, Any]:
        """The most that any rank has of each. The columns or rows of ranks may be an array."""
        across, up = ranks
        columns, rows = -(-cells.columns // across), -(-cells.rows // up)
        halo_cells = np.minimum(across - 1, 2) * rows + np.minimum(up - 1, 2) * columns
        return {
            "launch": 1,
            "cell": 1.0 * columns * rows,
            "boundary": (1 + (across == 1)) * rows + (1 + (up == 1)) * columns,
            "latency": 1 * (across * up > 1),
            "byte": self.order * _HALO_FIELDS * self.word * halo_cells,
            "reduction": reduction_rounds(across * up),
            # The slowest of n ranks with normal noise lags by a multiple of sqrt(ln n).
            "waiting": np.sqrt(np.log(across * up)) * columns * rows,
        }


def reduction_rounds(ranks: Any) -> Any:
    return np.ceil(np.log2(ranks))


@dataclass(frozen=True)
class Model:
    scheme: Scheme
    prices: dict[str, float]  # Seconds for one of each term.

    def costs(self, cells: Grid, ranks: tuple[Any, Any]) -> dict[str, Any]:
        return {term: count * self.prices[term] for term, count in self.scheme.counts(cells, ranks).items()}

    def step_seconds(self, cells: Grid, ranks: Grid) -> float:
        return float(sum(self.costs(cells, ranks).values()))

    def shortest_steps(self, cells: Grid, most_ranks: int) -> pd.Series:
        """For every number of ranks that the grid can be cut for."""
        best = np.full(most_ranks + 1, np.inf)
        for few in range(1, math.isqrt(most_ranks) + 1):
            many = np.arange(few, most_ranks // few + 1)
            for across, up in ((few, many), (many, few)):
                seconds = sum(self.costs(cells, (across, up)).values())
                fits = (across <= cells.columns) & (up <= cells.rows)
                best[few * many] = np.minimum(best[few * many], np.where(fits, seconds, np.inf))
        return pd.Series(best)[np.isfinite(best)]

    def best_rank_grid(self, cells: Grid, ranks: int) -> Grid | None:
        """None if none fits. Of equals, the one with the longest rows, which are contiguous."""
        grids = [Grid(columns, ranks // columns) for columns in range(1, ranks + 1) if ranks % columns == 0]
        fitting = [grid for grid in grids if grid.columns <= cells.columns and grid.rows <= cells.rows]
        # The halo breaks the tie that a price of 0 leaves.
        return min(
            fitting,
            key=lambda grid: (self.step_seconds(cells, grid), self.scheme.counts(cells, grid)["byte"]),
            default=None,
        )


def fit(scheme: Scheme, steps: pd.DataFrame, network: pd.DataFrame) -> Model:
    """Least squares of the relative errors, with no price below 0. Both tables have `seconds` and counts of terms."""
    terms = KERNEL_TERMS
    if steps["ranks"].nunique() > 1:
        terms = TERMS
    elif len(network):  # On one number of ranks, only benchmarks can tell the network from the kernels.
        terms = KERNEL_TERMS + NETWORK_TERMS
    measured = pd.concat([steps, network], ignore_index=True)
    counts = measured.reindex(columns=terms).fillna(0).div(measured["seconds"], axis=0).astype(float)
    scales = counts.max().replace(0, 1)
    prices, _ = optimize.nnls((counts / scales).to_numpy(), [1.0] * len(counts))
    return Model(scheme, dict.fromkeys(TERMS, 0.0) | dict(prices / scales))
