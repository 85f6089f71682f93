"""Every parameter of every soil model may be a field, and a cell takes in only what it holds."""

import numpy as np
import pytest
from scipy.special import lambertw

from .cases import MM_PER_HOUR, SWEPT_SCHEMES, buckets, formula, in_buckets
from .results import exactly

SECONDS = 600
SOILS = {
    "constant": {"rate": 500},
    "horton": {"initial_rate": 900, "final_rate": 400, "decay": 0.01},
    "green_ampt": {"conductivity": 400, "suction": 0.1, "moisture_deficit": 0.3},
}


def constant(rate):
    return rate * MM_PER_HOUR * SECONDS


def horton(initial_rate, final_rate, decay):
    return constant(final_rate) + (initial_rate - final_rate) * MM_PER_HOUR * -np.expm1(-decay * SECONDS) / decay


def green_ampt(conductivity, suction, moisture_deficit):
    """Solves F - S ln(1 + F / S) = K t, which holds under a pond."""
    storage = suction * moisture_deficit
    return -storage * (1 + lambertw(-np.exp(-1 - constant(conductivity) / storage), -1).real)


# Steps are 0.2 s here, so a first-order sum of a curve that changes over 100 s may err by 0.2 %.
@pytest.mark.parametrize(("model", "tolerance"), [(constant, 1e-10), (horton, 0.002), (green_ampt, 0.002)])
@pytest.mark.parametrize("numerics", SWEPT_SCHEMES)
def test_each_cell_under_a_pond_follows_its_own_soil(work, model, tolerance, numerics):
    random = np.random.default_rng(3)
    soil = {key: value * random.uniform(0.7, 1.3, (8, 12)) for key, value in SOILS[model.__name__].items()}
    infiltration = {"model": model.__name__} | {key: work.write_grid(f"{key}.asc", soil[key]) for key in soil}
    results = work.run(
        buckets(initial={"depth": 0.5}, infiltration=infiltration, time={"end": SECONDS}, scheme=numerics)
    )
    assert 0.5 - results.depth == pytest.approx(in_buckets(results, model(**soil)), rel=tolerance, nan_ok=True)


@pytest.mark.parametrize("model", SOILS)
def test_a_cell_takes_in_only_what_it_holds(work, model):
    puddles = {"depth": formula("x < 6 ? 0.001 * y : 0")}
    results = work.run(buckets(initial=puddles, infiltration={"model": model, **SOILS[model]}, time={"end": SECONDS}))
    assert results.totals["final_m3"] == 0
    assert results.totals["infiltration_m3"] == exactly(results.totals["initial_m3"])


@pytest.mark.parametrize("model", SOILS)
def test_light_rain_soaks_in_except_where_the_ground_is_sealed(work, model):
    soil = {key: formula(f"x < 6 ? 0 : {value}") for key, value in SOILS[model].items()}
    results = work.run(buckets(rain={"rate": 36}, infiltration={"model": model, **soil}, time={"end": SECONDS}))
    assert results.depth == exactly(in_buckets(results, np.where(results.centres[0] < 6, constant(36), 0)))
