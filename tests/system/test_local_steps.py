"""Local time steps make fewer updates, and give the flood that global steps give."""

import functools

import numpy as np
import pytest

from validation.mechanics import speeds

from .all_physics import FORCINGS, all_physics
from .cases import GRAVITY, PERIODIC, basin, dam_break, formula, scheme, swept
from .test_same_bits import execution, odd_knobs
from .workspace import assert_mentions, warnings_in

LOCAL = {"time.stepping": "local"}
SCHEMES = [scheme(flux, 1, precision) for flux in ("hllc", "roe") for precision in ("double", "single")]
KERNELS = ("levels", "hold", "seams", "seam_waves")
PIT = "max(0, 1 - ((x - 330)^2 + (y - 270)^2) / 90^2)"
HILLS = f"0.03 * abs(y - 270) + 0.01 * x + 0.4 * sin(x / 9) * cos(y / 7) - 30 * {PIT}"


def catchment(**sections):
    """Rain runs off hills into a deep lake, which sets the step. The sides are no multiples of a block."""
    case = basin(
        151,
        113,
        bed=formula(f"abs(x - 400) < 22 && abs(y - 390) < 70 ? nodata : {HILLS}"),
        cell_size=5,
        initial={"level": 0},
        friction={"coefficient": 0.04},
        rain={"rate": [[0, 200], [130, 20]]},
        infiltration={"model": "green_ampt", "conductivity": 5, "suction": 0.05, "moisture_deficit": 0.2},
        wind={"velocity": [[[0, 5], [200, 15]], 3]},
        sources=[{"name": "pipe", "at": [602, 402], "discharge": [[0, 0], [100, 3]]}],
        boundaries=[
            {"name": "outlet", "side": "west", "type": "open"},
            {"name": "river", "side": "east", "range": [250, 290], "type": "discharge", "value": [[0, 0], [60, 40]]},
            *PERIODIC[2:],
        ],
        time={"end": 200},
        output={"fields_every": 70, "series_every": 25, "gauges": [{"name": "slope", "at": [500, 270]}]},
    )
    return case | sections


def updates(results):
    return results.summary["computed_cell_updates"]


def relative_l1(values, expected):
    return np.nansum(np.abs(values - expected)) / np.nansum(np.abs(expected))


@pytest.fixture(scope="module")
def reference(module_work):
    @functools.cache
    def run(**numerics):
        return module_work.run(catchment(scheme=numerics), LOCAL)

    return run


@pytest.mark.parametrize("numerics", swept(SCHEMES, keep=(0, -1)))
def test_the_flood_is_that_of_global_steps_in_half_the_updates(work, reference, numerics):
    local, plain = reference(**numerics), work.run(catchment(scheme=numerics))
    assert updates(local) < 0.5 * updates(plain)
    hills = plain.fields["bed"] > 0
    for name in ("max_depth", "max_speed"):
        assert relative_l1(local.fields[name][hills], plain.fields[name][hills]) < 0.03
    assert local.net("outlet") == pytest.approx(plain.net("outlet"), rel=0.02)
    assert local.totals["infiltration_m3"] == pytest.approx(plain.totals["infiltration_m3"], rel=0.01)
    for name in ("river", "pipe"):
        assert local.net(name) == pytest.approx(plain.net(name), rel=1e-5)


@pytest.mark.parametrize("numerics", swept(SCHEMES))
@pytest.mark.parametrize(
    ("changes", "launch"),
    [
        execution("march-3x2-odd", [3, 2], variant="march", tile=[21, 5], vector_length=3, kernels=odd_knobs(KERNELS)),
        execution("cell-3-ranks", 3, variant="cell", skip_dry=False),
        execution("split-2-threads", threads=2, variant="split"),
    ],
)
def test_how_it_is_executed_changes_no_bit(work, reference, numerics, changes, launch):
    results = work.run(catchment(scheme=numerics), work.suited(changes) | LOCAL, **launch)
    results.assert_same_bits(reference(**numerics))


def test_restarts_checkpoints_moves_and_traces_change_no_bit(work, reference):
    case = catchment(scheme=SCHEMES[0].values[0])
    out = work.run(case, LOCAL | {"time.steps": 411, "output.checkpoint_every": 7.7}, ranks=2).folder
    continued = work.restart(case, LOCAL | {"parallel.balance_every": 9, "output.trace": True}, out=out, ranks=3)
    continued.assert_same_bits(reference(**case["scheme"]))
    assert continued.summary["loop_steps"] < continued.summary["steps"] - 410


@pytest.mark.parametrize("forcing", swept([pytest.param(name, id=name) for name in FORCINGS], keep=(1,)))
def test_all_physics_on_any_ranks(work, forcing):
    case = all_physics(work, forcing, 83, 71)
    case.pop("tracers", None)
    work.run(case, LOCAL, ranks=4).assert_same_bits(work.run(case, LOCAL))


@pytest.mark.parametrize("flux", ["hllc", "roe"])
def test_a_lake_stays_at_rest(work, flux):
    shelf = formula(f"-0.2 + 0.25 * sin(x / 9) * cos(y / 7) - 30 * {PIT}")
    case = basin(151, 113, bed=shelf, cell_size=5, initial={"level": 0}, friction={"coefficient": 0.03})
    results = work.run(case | {"time": {"end": 100}, "scheme": {"flux": flux}}, LOCAL)
    assert updates(results) < 0.4 * results.summary["steps"] * results.depth.size
    assert np.abs(results.depth - results.fields["depth"][0]).max() < 1e-12
    assert np.abs(results.discharge).max() < 1e-11


@pytest.mark.parametrize("numerics", swept(SCHEMES, keep=(0, -1)))
@pytest.mark.parametrize("film", [0, 0.01], ids=["dry", "wet"])
def test_a_front_runs_into_slow_blocks_as_it_would_with_global_steps(work, numerics, film):
    column = formula(f"(x - 30)^2 + (y - 40)^2 < 20^2 ? 4 : {film}")
    case = basin(250, 170, initial={"depth": column}, friction={"coefficient": 0.01}, scheme=numerics, time={"end": 20})
    local, plain = work.run(case, LOCAL), work.run(case)
    assert updates(local) < 0.7 * local.summary["steps"] * local.depth.size
    assert relative_l1(local.depth, plain.depth) < 0.03
    assert speeds(local.fields)[-1].max() == pytest.approx(speeds(plain.fields)[-1].max(), rel=0.05)
    assert local.fields["max_speed"].max() < 2 * np.sqrt(GRAVITY * 4)
    work.run(case, LOCAL | {"tuning.step.skip_dry": False}, ranks=2).assert_same_bits(local)


def test_a_cloudburst_wakes_sleeping_blocks(work):
    case = catchment(rain={"rate": [[0, 0], [50, 500]]}, boundaries=[], sources=[], time={"end": 100})
    del case["infiltration"]
    local, plain = work.run(case, LOCAL), work.run(case)
    hills = plain.fields["bed"] > 0
    assert relative_l1(local.depth[hills], plain.depth[hills]) < 0.03


@pytest.mark.parametrize(
    ("sections", "cause"), [({"scheme": {"order": 2}}, "order 2"), ({"tracers": [{"name": "dye"}]}, "tracers")]
)
def test_what_they_cannot_do_is_refused(work, sections, cause):
    assert_mentions(work.refusal(dam_break(**sections), LOCAL), "time.stepping", cause, "global")


def test_a_stall_is_reported(work):
    case = work.case_file(dam_break(time={"end": 2, "min_step": 0.13, "stepping": "local"}))
    assert_mentions(work.error("run", case, "--out", work.new_folder(), status=1), "stalled", "time.min_step")


@pytest.mark.parametrize("stepping", ["global", "local"])
def test_step_limit_is_the_step_of_each_cells_own_waves(work, stepping):
    case = basin(40, 3, bed=formula("x / 10 - 3"), initial={"level": 0}, time={"end": 5, "stepping": stepping})
    results = work.run(case, {"output.variables": ["depth", "step_limit"]})
    wet, limit = results.depth > 0, results.fields["step_limit"]
    assert limit[wet] == pytest.approx(0.45 / np.sqrt(GRAVITY * results.depth[wet]), rel=1e-9)
    assert np.isnan(limit[~wet]).all()


def test_step_limit_is_written_only_on_request_and_may_be_asked_for_at_a_restart(work):
    paused = work.run(dam_break(), {"time.steps": 3, "output.checkpoint_every": 100})
    assert "step_limit" not in paused.fields
    continued = work.restart(dam_break(), {"output.variables": ["max_depth", "step_limit"]}, out=paused.folder)
    assert any("kept no maxima" in warning for warning in warnings_in(continued.log))
    assert 0 < np.nanmin(continued.fields["step_limit"]) <= 0.45 / np.sqrt(GRAVITY)


def test_a_tracer_may_still_be_called_step_limit(work):
    case = dam_break(tracers=[{"name": "step_limit", "initial": 2}], output={"variables": ["step_limit"]})
    assert work.run(case).fields["step_limit"][-1].max() == 2
