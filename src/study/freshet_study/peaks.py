"""The highest water of a run, from whichever of max_level, max_depth and bed it wrote."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from freshet_study.errors import BadInput
from freshet_study.fields import Array, Fields
from freshet_study.results import Results

CURE = "Add max_level and max_depth to output.variables, and run it again."
ROUNDING = 0.001  # Metres, of a level in single precision.


@dataclass(frozen=True)
class Peaks:
    """Of some rows of cells. What the run's variables cannot tell is NaN."""

    level: Array
    depth: Array
    is_wet: NDArray[np.bool_]
    is_active: NDArray[np.bool_]


def has_peak(fields: Fields, quantity: str) -> bool:
    return f"max_{quantity}" in fields or ("bed" in fields and ("max_level" in fields or "max_depth" in fields))


def require_written(results: Results, fields: Fields) -> None:
    """The maxima of a run that goes on, or was killed, are missing or older than its frames."""
    if results.is_finished:
        return
    is_stale = not fields.greatest("max_depth") > 0 if "max_depth" in fields else np.isnan(fields.greatest("max_level"))
    if not is_stale and "depth" in fields and len(fields.times) > 0 and has_peak(fields, "depth"):
        is_stale = any(
            (fields.rows("depth", window, len(fields.times) - 1) > _deepest(fields, window)).any()
            for window in fields.bands()
        )
    if is_stale:
        raise BadInput(f"{results.folder} has not written its maxima yet. Let it finish, or use --restart.")


def _deepest(fields: Fields, window: slice) -> Array:
    return np.nan_to_num(read_peaks(fields, window, 0).depth) + ROUNDING


def read_peaks(fields: Fields, window: slice, wet_depth: float) -> Peaks:
    unknown = np.full((len(range(fields.shape[0])[window]), fields.shape[1]), np.nan)
    bed, level, depth = (
        fields.rows(name, window).astype(float) if name in fields else unknown
        for name in ("bed", "max_level", "max_depth")
    )
    if "max_level" not in fields:
        level = bed + depth
    if "max_depth" not in fields:
        depth = level - bed
    if not has_peak(fields, "depth"):  # Only the solver's own word is left on what was wet.
        return Peaks(level, depth, np.isfinite(level), np.ones_like(level, dtype=bool))
    if "bed" in fields:  # The solver's max_level may leave out water that a smaller `wet_depth` counts.
        level = np.where(np.isnan(level), bed + depth, level)
    return Peaks(level, depth, depth > wet_depth, np.isfinite(depth) | np.isfinite(bed))
