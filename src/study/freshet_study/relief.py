"""Shaded relief: the ground as a pale picture for water to be drawn over."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, Normalize

from freshet_study.fields import Array

TINTS = LinearSegmentedColormap.from_list("ground", ["#cfd8b8", "#e4dfc2", "#e6d5b8", "#f6f1ea"])
TOWARDS_THE_SUN = (-0.5, 0.5, 0.5**0.5)  # From the north-west, 45 degrees up, as map readers expect.
STEEP_SLOPE = 0.7  # Heights are scaled until the steeper ground has this slope, so that a plain shows its relief too.


def shaded_relief(bed: Array, pixel_size: float) -> Array:
    """RGBA, clear on inactive cells. Needs two pixels each way."""
    active = np.isfinite(bed)
    north, east = (np.nan_to_num(slope) for slope in np.gradient(bed, pixel_size))
    slopes = np.hypot(east, north)
    scale = STEEP_SLOPE / np.percentile(slopes[slopes > 0], 90) if slopes.any() else 1.0
    sun_x, sun_y, sun_z = TOWARDS_THE_SUN
    light = (sun_z - scale * (sun_x * east + sun_y * north)) / np.hypot(1, scale * slopes)

    colours: Array = TINTS(Normalize(np.nanmin(bed), np.nanmax(bed))(np.nan_to_num(bed)))
    colours[..., :3] *= 0.58 + 0.5 * np.clip(light, 0, 1)[..., np.newaxis]
    colours[..., 3] = active
    return np.clip(colours, 0, 1)
