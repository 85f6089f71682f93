"""The change in the peak water from one run to another on the same grid, worked out in bands."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from freshet_study.fields import Array, Fields
from freshet_study.peaks import read_peaks

CLASSES = {"dry in both": 0, "wet in both": 1, "newly wet": 2, "newly dry": 3}
NO_DATA = 255

Extreme = tuple[float, float, float]  # A value, and its x and y.


@dataclass(frozen=True)
class Outcome:
    areas: dict[str, float]  # Of each class, in m2.
    greatest: Extreme
    least: Extreme
    change: Array  # In pixels, each with the change of its cells that is furthest from 0.
    pixels: dict[str, NDArray[np.bool_]]  # Those with any cell of each class.


@dataclass(frozen=True)
class Change:
    before: Fields
    after: Fields
    wet_depth: float

    def rows(self, window: slice) -> tuple[Array, NDArray[np.uint8]]:
        """The change in level, and the classes. A cell that is inactive in one run only is dry in that one."""
        a, b = (read_peaks(fields, window, self.wet_depth) for fields in (self.before, self.after))
        both = a.is_wet & b.is_wet
        conditions = {"wet in both": both, "newly wet": b.is_wet, "newly dry": a.is_wet}
        conditions["dry in both"] = a.is_active | b.is_active
        classes = np.select(list(conditions.values()), [CLASSES[name] for name in conditions], NO_DATA)
        return np.where(both, b.level - a.level, np.nan), classes.astype(np.uint8)

    def outcome(self) -> Outcome:
        grid = self.after
        areas = dict.fromkeys(CLASSES, 0.0)
        extremes: list[Extreme] = []
        changes = []
        pixels: dict[str, list[Array]] = {name: [] for name in CLASSES}
        for window in grid.bands():
            change, classes = self.rows(window)
            for name, code in CLASSES.items():
                areas[name] += np.count_nonzero(classes == code) * grid.cell_size**2
                pixels[name].append(grid.coarsened((classes == code).astype(float), np.fmax))
            for place in (np.nanargmax(change), np.nanargmin(change)) if np.isfinite(change).any() else ():
                row, column = divmod(int(place), grid.shape[1])
                extremes.append((float(change[row, column]), *grid.centre_of(window.start + row, column)))
            high, low = grid.coarsened(change, np.fmax), grid.coarsened(change, np.fmin)
            changes.append(np.where(high > -low, high, low))
        extremes = extremes or [(np.nan, np.nan, np.nan)]
        masks = {name: np.vstack(bands) > 0 for name, bands in pixels.items()}
        return Outcome(areas, max(extremes), min(extremes), np.vstack(changes), masks)
