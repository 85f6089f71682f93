"""Between walls, with no friction and no forcing, no scheme makes energy or outruns a free fall, whatever the bed."""

import numpy as np
import pytest

from validation.mechanics import energies, free_fall_speed, greatest_rise

from .cases import ALL_SCHEMES, GRAVITY, basin, swept

BEDS = ("rough", "steep", "stepped", "rough_slope", "bowl", "rounded")
QUICK_SEEDS, ALL_SEEDS = 12, 72
SEEDS = [pytest.param(seed, marks=() if seed < QUICK_SEEDS else pytest.mark.full) for seed in range(ALL_SEEDS)]
# The dregs of a cell stay in it a little longer than they should, and gather speed meanwhile.
SPEED_OVER_FREE_FALL = 1.25


def random_bed(dice, kind):
    """In units of the fall over a cell."""
    y, x = np.indices(dice.integers((1, 3), 25)) + 0.5
    angle = dice.uniform(0, 2 * np.pi)
    plane, noise = x * np.cos(angle) + y * np.sin(angle), dice.uniform(-1, 1, x.shape)
    return {
        "rough": noise,
        "steep": plane,
        "stepped": 2 * np.floor(plane / dice.integers(2, 5)),
        "rough_slope": plane + dice.uniform(0, 2) * noise,
        "bowl": ((x - x.mean()) ** 2 + (y - y.mean()) ** 2) / max(x.shape),
        "rounded": np.rint(2 * np.sin(dice.uniform(0.2, 1) * x) * np.cos(dice.uniform(0.2, 1) * y) + noise),
    }[kind]


def random_box(work, seed):
    """Films and lakes, even or patchy, still or moving, and some among no-data cells."""
    dice = np.random.default_rng(seed)
    cell_size = float(dice.choice([0.1, 1, 30]))
    fall = cell_size * 10 ** dice.uniform(-2, 0.3)
    bed = fall * random_bed(dice, BEDS[seed % len(BEDS)])
    chance, column = dice.uniform(size=bed.shape), np.indices(bed.shape)[1]
    deepest = max(fall * 10 ** dice.uniform(-3.5, 1), 1e-4)
    depth = (
        deepest * [np.ones_like(bed), chance, column < column.mean(), (chance < 0.3) | (column == 0)][dice.integers(4)]
    )
    velocity = dice.uniform(-1, 1, 2) * dice.choice([0, 0, 1, 3]) * np.sqrt(GRAVITY * deepest)
    if seed % 5 == 4:
        bed[(dice.uniform(size=bed.shape) < 0.15) & (column > 0)] = np.nan

    crossing = max(bed.shape) * cell_size / np.sqrt(2 * GRAVITY * (np.nanmax(bed) - np.nanmin(bed) + 2 * deepest))
    return basin(
        *bed.shape[::-1],
        bed=work.write_grid("bed.asc", bed, cell_size),
        cell_size=cell_size,
        initial={"depth": work.write_grid("depth.asc", depth, cell_size), "velocity": velocity.tolist()},
        time={"end": float(8 * crossing)},
        output={"fields_every": float(crossing / 8)},
    )


@pytest.mark.parametrize("numerics", swept(ALL_SCHEMES, keep=(0, 2, 4, 6)))
@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_box_makes_no_energy(work, seed, numerics):
    results = work.run(random_box(work, seed) | {"scheme": numerics})
    assert greatest_rise(energies(results.fields)) <= 0.01
    assert np.nanmax(results.fields["max_speed"]) <= SPEED_OVER_FREE_FALL * free_fall_speed(results.fields)
    # Water that fell freely would cross the box 8 times, in some 400 steps, after 130 short ones at the start.
    assert results.summary["steps"] < 1500
