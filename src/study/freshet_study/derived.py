"""Variables that a run does not store, but that follow from any of its frames."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from freshet_study.fields import Array, Fields


@dataclass(frozen=True)
class Derived:
    units: str
    sources: tuple[str, ...]  # The depth is first.
    formula: Callable[..., Array]

    def rows(self, fields: Fields, window: slice, frame: int | None, wet_depth: float) -> Array:
        """NaN on dry cells."""
        depth, *others = (
            fields.rows(name, window, frame if fields.has_frames(name) else None) for name in self.sources
        )
        return self.formula(np.where(depth > wet_depth, depth, np.nan), *others)


DERIVED = {
    "level": Derived("m", ("depth", "bed"), np.add),
    "speed": Derived("m s-1", ("depth", "discharge_x", "discharge_y"), lambda depth, x, y: np.hypot(x, y) / depth),
}
