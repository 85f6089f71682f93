"""Published benchmarks: a wave tank, a surveyed flood, and another solver's results."""

import numpy as np

from validation.study import Curve, Measure, Reference, at_most, below, mean_error, rms_error

WET_DEPTH = 0.001
SURVEY_RADIUS = 1.5


def monai(runner):
    run = runner.run("monai")
    measured = _monai_records(runner)
    for name, found, expected in _at_gauges(run, "level_m", measured):
        yield Measure(f"{name}: RMS (mm)", 1000 * rms_error(found, expected), below(5), form=".2f")
        yield Measure(f"{name}: error of the peak (%)", 100 * (found.max() / expected.max() - 1), form="+.1f")
        reference = Reference("measured", measured.time_s, 1000 * expected)
        yield Curve(name, "time (s)", "level (mm)", measured.time_s, 1000 * found, reference)

    y, bed, deepest = run.field("y"), run.field("bed"), run.field("max_depth")
    for _, place in runner.table("monai/runup_measured.csv").iterrows():
        row = np.abs(y - place.y_m).argmin()
        shore = np.flatnonzero(deepest[row] > WET_DEPTH).max()
        repeats = 1000 * place.filter(like="run")
        label = f"Run-up at y = {place.y_m:.2f} m (mm; measured {repeats.min():g} to {repeats.max():g})"
        yield Measure(label, 1000 * (bed + deepest)[row, shore], form=".1f")


def monai_wave(runner):
    run = runner.run("monai", {"boundaries.0.type": "wave"})
    for name, found, expected in _at_gauges(run, "level_m", _monai_records(runner)):
        yield Measure(f"{name}: RMS (mm)", 1000 * rms_error(found, expected), form=".2f")


def peak_levels_at(survey, run):
    x, y = run.centres()
    peak_level = run.field("bed") + run.field("max_depth")
    return [peak_level.flat[np.hypot(x - point.x_m, y - point.y_m).argmin()] for point in survey.itertuples()]


def merewether(runner):
    run = runner.run("merewether")
    survey = runner.table("merewether/peak_levels.csv").sort_values("id")
    x, y = run.centres()
    deepest = run.field("max_depth")
    peak_level = run.field("bed") + deepest
    in_cell, nearby = peak_levels_at(survey, run), []
    for point, level in zip(survey.itertuples(), in_cell, strict=True):
        distance = np.hypot(x - point.x_m, y - point.y_m)
        wet = (distance <= SURVEY_RADIUS) & (deepest > WET_DEPTH)
        nearby.append(peak_level[wet].mean() if wet.any() else level)
        label = f"Point {point.id}, surveyed at {point.observed_level_m:.2f} m: error (m)"
        yield Measure(label, level - point.observed_level_m, form="+.3f")
    for name, levels in (("in the point's cell", in_cell), (f"over wet cells within {SURVEY_RADIUS} m", nearby)):
        yield Measure(
            f"Mean absolute error, {name} (m)", mean_error(levels, survey.observed_level_m), at_most(0.2), form=".3f"
        )

    points = survey.id.astype(str).to_list()
    tuflow = Reference("TUFLOW, 1 m", points, survey.tuflow_1m_level_m - survey.observed_level_m)
    errors = in_cell - survey.observed_level_m
    yield Curve("Peak level less the surveyed one", "point", "error (m)", points, errors, tuflow, scattered=True)


def ea_test4(runner):
    reference = runner.table("ea_test4/reference_depth_dg2_5m.csv")
    hours = reference.time_s / 3600
    for name, found, expected in _at_gauges(runner.run("ea_test4"), "depth_m", reference):
        yield Measure(f"{name}: RMS (mm)", 1000 * rms_error(found, expected), below(10), form=".2f")
        yield Curve(name, "time (h)", "depth (m)", hours, found, Reference("LISFLOOD-FP DG2", hours, expected))


def _monai_records(runner):
    return runner.table("monai/gauges_measured.csv").query("10 <= time_s <= 22.5")


def _at_gauges(run, column, records):
    """Each gauge's name, its values at the times of the records, and the records."""
    for name, series in run.gauges().items():
        yield name, np.interp(records.time_s, series.time_s, series[column]), records[f"{name}_m"].to_numpy()
