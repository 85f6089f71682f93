"""Speeds and energy of the frames in a fields file, which any mapping of its variables stands for."""

import numpy as np

from validation.exact import GRAVITY

DRY_DEPTH = 1e-6


def speeds(fields):
    """Indexed [frame, row, column]."""
    depth = fields["depth"].astype(float)
    discharge = np.hypot(fields["discharge_x"], fields["discharge_y"])
    return np.where(depth > DRY_DEPTH, discharge / np.maximum(depth, DRY_DEPTH), 0)


def energies(fields):
    """Kinetic and potential, above the lowest bed, for each frame."""
    depth, height = fields["depth"].astype(float), fields["bed"] - np.nanmin(fields["bed"])
    return np.nansum(depth * (speeds(fields) ** 2 / 2 + GRAVITY * (height + depth / 2)), axis=(1, 2))


def greatest_rise(values):
    """From any value to a later one, as a share of the first value."""
    return float((values - np.minimum.accumulate(values)).max() / values[0])


def free_fall_speed(fields):
    """Of water that sets off at the front of a dam break, u + 2c, and then falls from the highest bed to the lowest."""
    start = np.nanmax(speeds(fields)[0] + 2 * np.sqrt(GRAVITY * fields["depth"][0]))
    return float(np.sqrt(start**2 + 2 * GRAVITY * (np.nanmax(fields["bed"]) - np.nanmin(fields["bed"]))))
