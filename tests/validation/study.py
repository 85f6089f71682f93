"""What a study is: a function that runs cases with one scheme, and yields measures and curves."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from validation.runner import SCHEMES, Runner, Scheme

BUDGET_TOLERANCE = 1e-10


class Target(NamedTuple):
    words: str
    is_met_by: Callable[[float], bool]


def below(limit: float) -> Target:
    return Target(f"< {limit:g}", lambda value: value < limit)


def at_most(limit: float) -> Target:
    return Target(f"≤ {limit:g}", lambda value: value <= limit)


def within(limit: float) -> Target:
    return Target(f"± {limit:g}", lambda value: abs(value) <= limit)


def at_least(limit: float) -> Target:
    return Target(f"≥ {limit:g}", lambda value: value >= limit)


@dataclass(frozen=True)
class Measure:
    """One cell of a table."""

    label: str
    value: float
    target: Target | None = None
    target_order: int | None = None  # The target holds for this order alone.
    form: str = ".2e"

    def misses(self, scheme: Scheme) -> bool:
        applies = self.target is not None and self.target_order in (None, scheme.order)
        return applies and not self.target.is_met_by(self.value)


class Reference(NamedTuple):
    label: str
    x: ArrayLike
    y: ArrayLike


@dataclass(frozen=True)
class Curve:
    """One scheme's line in the panel called `title`."""

    title: str
    x_label: str
    y_label: str
    x: ArrayLike
    y: ArrayLike
    reference: Reference | None = None
    logarithmic: bool = False
    scattered: bool = False


@dataclass(frozen=True)
class Outcome:
    measures: list[Measure]
    curves: list[Curve]


@dataclass(frozen=True)
class Study:
    examine: Callable[[Runner], Iterable[Measure | Curve]]
    needs_data: bool = False
    schemes: tuple[Scheme, ...] = SCHEMES
    quick_schemes: tuple[Scheme, ...] = SCHEMES  # Those that the tests run without --full.

    @property
    def name(self) -> str:
        return self.examine.__name__

    def outcome(self, runner: Runner) -> Outcome:
        found = list(self.examine(runner))
        budget = Measure("Budget, relative error", max(runner.budget_errors), at_most(BUDGET_TOLERANCE), form=".0e")
        return Outcome(
            measures=[*(item for item in found if isinstance(item, Measure)), budget],
            curves=[item for item in found if isinstance(item, Curve)],
        )


def mean_error(found: ArrayLike, expected: ArrayLike) -> float:
    return float(np.mean(np.abs(np.subtract(found, expected))))


def rms_error(found: ArrayLike, expected: ArrayLike) -> float:
    return float(np.sqrt(np.mean(np.subtract(found, expected) ** 2)))


def observed_orders(errors: dict[int, float]) -> np.ndarray:
    """Between each grid and the next finer; `errors` is keyed by the cells along a side."""
    return -np.diff(np.log(list(errors.values()))) / np.diff(np.log(list(errors)))


def convergence(name: str, errors: dict[int, float], order_target: Target) -> Iterator[Measure | Curve]:
    """The errors on a series of grids, and the least order between two neighbours in it."""
    for cells, error in errors.items():
        yield Measure(f"{name}, {cells} cells: L1 (m)", error)
    yield Measure(f"{name}: least observed order", observed_orders(errors).min(), order_target, form=".2f")
    yield Curve(f"{name}, refined", "cells", "L1 (m)", list(errors), list(errors.values()), logarithmic=True)


# At a shock or a shoreline, 1/2 is the order in L1 that theory promises a monotone scheme.
SHARP_ORDER = at_least(0.5)
